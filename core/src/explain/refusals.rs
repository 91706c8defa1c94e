//! At least one error for each way in which a write is refused.

use super::case::Case;
use super::code::Code;
use super::finding::{Finding, Fix, Severity};
use super::words::brief;
use super::{decoding, field_manager, identity, invalid, patches};
use crate::clients::Manner;
use crate::manifests::InputName;
use crate::request::{Amendment, Method};
use crate::server::{BadRequest, Denial, Refusal, Subresource};
use crate::text::TextEdit;
use crate::value::{Location, Quoted};

/// An error at a member of the body's metadata, which is mended by leaving that member out.
fn in_metadata(case: &Case, code: Code, key: &str, message: String) -> Finding {
    let at = Location::of_keys(&["metadata", key]);
    let mut finding = Finding::error(code, message)
        .about(&at)
        .at(case.in_body(&at));
    let risk = if code == Code::StaleResourceVersion && !case.manner().is_server_side_apply() {
        ", and overwrite whatever was written since"
    } else {
        ""
    };
    if case.body().value.at(&at).is_some() {
        case.offer(
            &mut finding,
            case.edit_body(format!("Leave out {key}{risk}"), &[case.omission(&at)]),
        );
    }
    finding
}

/// An error that is mended by sending the same body in another way.
fn resend(case: &Case, code: Code, message: &str, title: &str, amendment: Amendment) -> Finding {
    let mut finding = Finding::error(code, message).at((InputName::Request, None));
    case.offer(&mut finding, Some(Fix::new(title, amendment)));
    finding
}

pub(super) fn findings(case: &Case, refusal: &Refusal) -> Vec<Finding> {
    let (body, live) = (case.the_body(), &case.before["metadata"]);
    let with_current_version = |mut finding: Finding| {
        let edit = TextEdit::Set(
            Location::of_keys(&["metadata", "resourceVersion"]),
            live["resourceVersion"].clone(),
        );
        case.offer(
            &mut finding,
            case.edit_body(
                "Use the current resourceVersion, once you have checked what changed",
                &[edit],
            ),
        );
        finding
    };
    vec![match refusal {
        Refusal::FieldManager(error) => {
            return field_manager::findings(case, error, Severity::Error);
        }
        Refusal::Invalid(_, errors) => return invalid::findings(case, errors),
        Refusal::Unallocatable(error) => {
            return invalid::findings(case, std::slice::from_ref(error));
        }
        Refusal::InvalidPatchResult(_, why)
        | Refusal::BadRequest(BadRequest::Undecodable(_, _, why)) => {
            return decoding::undecodable(case, why);
        }
        Refusal::BadRequest(BadRequest::DuplicateKeys { .. }) => {
            return decoding::repeated_keys(case);
        }
        Refusal::Unconvertible(_, error) => decoding::bad_value(case, error),
        Refusal::BadRequest(BadRequest::ManagedFieldsInApply) => {
            let message = "The config has metadata.managedFields, as `kubectl get` output does. \
                           An apply may not: the server keeps that list itself.";
            in_metadata(
                case,
                Code::ManagedFieldsInConfig,
                "managedFields",
                message.into(),
            )
        }
        Refusal::BadRequest(
            error @ (BadRequest::WrongType(..)
            | BadRequest::WrongName(..)
            | BadRequest::WrongNamespace),
        ) => identity::wrong(case, error),
        Refusal::BadRequest(BadRequest::MissingReplicas(at)) => Finding::error(
            Code::MissingField,
            format!("The object has no {at} yet, so a write to its scale must set spec.replicas."),
        )
        .at(case.in_body(&[])),
        Refusal::InvalidOptions(_, errors) => {
            let each = errors.iter().map(|error| match error.field.as_str() {
                "force" => {
                    let message = "Only an apply can be forced. A patch never conflicts: it takes \
                                   what it changes.";
                    resend(
                        case,
                        Code::InvalidOption,
                        message,
                        "Do not force",
                        Amendment {
                            force: Some(false),
                            ..Amendment::default()
                        },
                    )
                }
                "fieldManager" => {
                    let message = "An apply needs a manager's name, under which the server \
                                   records its fields. Any name must be printable and at most 128 \
                                   bytes long.";
                    resend(
                        case,
                        Code::InvalidManager,
                        message,
                        "Use the name \"me\"",
                        Amendment {
                            manager: Some("me".into()),
                            ..Amendment::default()
                        },
                    )
                }
                _ => Finding::error(Code::InvalidOption, format!("{error}."))
                    .at((InputName::Request, None)),
            });
            let mut each: Vec<Finding> = each.collect();
            each.dedup();
            return each;
        }
        Refusal::StaleResourceVersion(_) => {
            let message = format!(
                "The object has been written since it was read: it is at resourceVersion {}, and \
                 {body} names another. This 409 is a failed precondition and not a conflict \
                 between owners, so force cannot cure it. Read the object again and redo the \
                 change{}.",
                brief(&live["resourceVersion"]),
                if case.manner().is_server_side_apply() {
                    ", or leave resourceVersion out"
                } else {
                    ""
                }
            );
            let finding = with_current_version(in_metadata(
                case,
                Code::StaleResourceVersion,
                "resourceVersion",
                message,
            ));
            Finding {
                current: live.get("resourceVersion").cloned(),
                wanted: case.body().value["metadata"]
                    .get("resourceVersion")
                    .cloned(),
                ..finding
            }
        }
        Refusal::MissingResourceVersion(_) => {
            let message = format!(
                "An update of this kind must name the resourceVersion that it was read at, and \
                 {body} has none. `kubectl replace` fills it in."
            );
            with_current_version(in_metadata(
                case,
                Code::MissingResourceVersion,
                "resourceVersion",
                message,
            ))
        }
        Refusal::MalformedResourceVersion(text) => in_metadata(
            case,
            Code::InvalidResourceVersion,
            "resourceVersion",
            format!(
                "A resourceVersion is a number that the server gave out, and {} is not.",
                Quoted(text)
            ),
        ),
        Refusal::ResourceVersionOnCreate => in_metadata(
            case,
            Code::InvalidResourceVersion,
            "resourceVersion",
            "A new object cannot have a resourceVersion: the server assigns it.".into(),
        ),
        Refusal::UidOfMissingObject(..) | Refusal::UidPrecondition { .. } => {
            let message = format!(
                "The uid in {body} is that of another object, or of an earlier one with this \
                 name. The server takes it as a precondition."
            );
            in_metadata(case, Code::WrongUid, "uid", message)
        }
        Refusal::Denied(denial) => {
            let Denial { service, claim, .. } = &**denial;
            let message = format!(
                "{} belongs to {} when this is written. Choose another, or leave it out to be \
                 given one. To rename a Service, delete the old one before the deploy.",
                claim.value(service),
                denial.holder.as_deref().unwrap_or("the cluster")
            );
            let location = claim.location();
            // The merge may have moved a port.
            let is_there = case.body().value.at(&location) == Some(claim.value(service));
            Finding::error(Code::AlreadyAllocated, message)
                .about(&case.path(service, &location))
                .at(case.in_body(if is_there { &location } else { &[] }))
        }
        Refusal::DefinitionTerminating(_) => {
            let message = "Its CRD is being deleted, so the server creates no more of its kind.";
            Finding::error(Code::BeingDeleted, message).at(case.in_body(&[]))
        }
        Refusal::NotFound(_) => {
            let message = "The object does not exist, and this write cannot create it. Give the \
                           live object, or create it with an apply or a create to the main \
                           resource.";
            Finding::error(Code::NotFound, message).at(case.in_live(&[]))
        }
        Refusal::NoSuchSubresource(subresource, _) => {
            let message = match (case.manner(), subresource) {
                (Manner::Create, _) => {
                    "An object cannot be created through a subresource.".to_owned()
                }
                (_, Subresource::Status) if !case.kind.is_builtin() => {
                    format!(
                        "{} has no status subresource: its CRD lacks `subresources: {{status: \
                         {{}}}}`. Write status to the main resource.",
                        case.kind.name
                    )
                }
                _ => format!(
                    "{} has no {} subresource. Write to the main resource.",
                    case.kind.name,
                    subresource.as_str()
                ),
            };
            Finding::error(Code::NoSuchSubresource, message).at((InputName::Request, None))
        }
        Refusal::AlreadyExists { .. } => Finding::error(
            Code::AlreadyExists,
            "The object exists, and a create never changes one. Apply, patch or update it.",
        )
        .at(case.in_body(&Location::of_keys(&["metadata", "name"]))),
        Refusal::StrategicPatchOfCustomResource => {
            let message = "Only built-in kinds take a strategic merge patch. For a custom \
                           resource use a merge patch, which replaces lists whole, or an apply, \
                           which merges keyed lists.";
            resend(
                case,
                Code::StrategicPatchUnsupported,
                message,
                "Send it as a merge patch",
                Amendment {
                    method: Some(Method::MergePatch),
                    ..Amendment::default()
                },
            )
        }
        Refusal::JsonPatch(error) => patches::json(case, error),
        Refusal::StrategicPatch(error) => patches::strategic(case, error),
        Refusal::Unreadable(error) => {
            let message =
                format!("A server could not have stored the live object: {error}. Fetch it again.");
            Finding::error(Code::InvalidValue, message).at(case.in_live(&error.location))
        }
        Refusal::TooManyOperations(_) => {
            Finding::error(Code::InvalidPatch, format!("{refusal}. Split the patch."))
                .at(case.in_body(&[]))
        }
        Refusal::BadRequest(error) => Finding::error(
            Code::InvalidPatch,
            format!("The patch cannot be read: {error}."),
        )
        .at(case.in_body(&[])),
    }]
}
