//! At least one error for each way in which a write is refused.

use super::case::{Case, with_ancestors};
use super::misfits::Expected;
use super::words::{brief, names, tail};
use super::{Amendment, Finding, Fix, Severity, conflicts, invalid, patches};
use crate::fieldset::FieldSet;
use crate::kinds::{DecodeError, DecodeFault};
use crate::ownership::{ManagerError, Managers, Owner, Role, VersionError};
use crate::request::Method;
use crate::schema::Scalar;
use crate::server::{BadRequest, Refusal, Strictness, Subresource};
use crate::text::TextEdit;
use crate::typed::TypeErrors;
use crate::value::{Location, Quoted, Value};

/// An error at a member of the body's metadata, which is mended by leaving that member out.
fn in_metadata(case: &Case, code: &str, key: &str, message: String) -> Finding {
    let at = Location::of_keys(&["metadata", key]);
    let mut finding = Finding::error(code, message).about(&format_args!(".{at}")).at(case.in_body(&at));
    let risk = if code == "stale-resource-version" && !case.method().is_server_side_apply() {
        ", and overwrite whatever was written since"
    } else {
        ""
    };
    if case.body().value.at(&at).is_some() {
        case.offer(&mut finding, case.edit_body(format!("Leave out {key}{risk}"), &[case.omission(&at)]));
    }
    finding
}

/// An error that is mended by sending the same body in another way.
fn resend(case: &Case, code: &str, message: &str, title: &str, amendment: Amendment) -> Finding {
    let mut finding = Finding::error(code, message).at((crate::manifests::InputName::Request, None));
    case.offer(&mut finding, Some(Fix::new(title, amendment)));
    finding
}

pub(super) fn findings(case: &Case, refusal: &Refusal) -> Vec<Finding> {
    let (body, live) = (case.the_body(), &case.before["metadata"]);
    let with_current_version = |mut finding: Finding| {
        let edit = TextEdit::Set(Location::of_keys(&["metadata", "resourceVersion"]), live["resourceVersion"].clone());
        case.offer(
            &mut finding,
            case.edit_body("Use the current resourceVersion, once you have checked what changed", &[edit]),
        );
        finding
    };
    vec![match refusal {
        Refusal::FieldManager(error) => return field_manager(case, error, Severity::Error),
        Refusal::Invalid(_, errors) => return invalid::findings(case, errors),
        Refusal::Unallocatable(error) => return invalid::findings(case, std::slice::from_ref(error)),
        Refusal::InvalidPatchResult(_, why) | Refusal::BadRequest(BadRequest::Undecodable(_, _, why)) => {
            return undecodable(case, why);
        }
        Refusal::BadRequest(BadRequest::DuplicateKeys(_)) => return repeated_keys(case),
        Refusal::Unconvertible(_, error) => bad_value(case, error),
        Refusal::BadRequest(BadRequest::ManagedFieldsInApply) => {
            let message = "The config has metadata.managedFields, as `kubectl get` output does. An apply may not: the server keeps that list itself.";
            in_metadata(case, "managed-fields-in-config", "managedFields", message.into())
        }
        Refusal::BadRequest(
            error @ (BadRequest::WrongType(..) | BadRequest::WrongName(..) | BadRequest::WrongNamespace),
        ) => {
            let message = format!(
                "A write must keep an object's apiVersion, kind, name and namespace, and {body} does not: {error}."
            );
            Finding::error("wrong-identity", message).at(case.in_body(&[]))
        }
        Refusal::BadRequest(BadRequest::MissingReplicas(at)) => Finding::error(
            "missing-field",
            format!("The object has no {at} yet, so a write to its scale must set spec.replicas."),
        )
        .at(case.in_body(&[])),
        Refusal::InvalidOptions(_, errors) => {
            let each = errors.iter().map(|error| match error.field.as_str() {
                "force" => {
                    let message = "Only an apply can be forced. A patch never conflicts: it takes what it changes.";
                    resend(case, "invalid-option", message, "Do not force", Amendment { force: Some(false), ..Amendment::default() })
                }
                "fieldManager" => {
                    let message = "An apply needs a manager's name, under which the server records its fields. Any name must be printable and at most 128 bytes long.";
                    resend(case, "invalid-manager", message, "Use the name \"me\"", Amendment { manager: Some("me".into()), ..Amendment::default() })
                }
                _ => Finding::error("invalid-option", format!("{error}.")).at((crate::manifests::InputName::Request, None)),
            });
            let mut each: Vec<Finding> = each.collect();
            each.dedup();
            return each;
        }
        Refusal::StaleResourceVersion(_) => {
            let message = format!(
                "The object has been written since it was read: it is at resourceVersion {}, and {body} names another. This 409 is a failed \
                 precondition and not a conflict between owners, so force cannot cure it. Read the object again and redo the change{}.",
                brief(&live["resourceVersion"]),
                if case.method().is_server_side_apply() { ", or leave resourceVersion out" } else { "" }
            );
            let finding = with_current_version(in_metadata(case, "stale-resource-version", "resourceVersion", message));
            Finding {
                current: live.get("resourceVersion").cloned(),
                wanted: case.body().value["metadata"].get("resourceVersion").cloned(),
                ..finding
            }
        }
        Refusal::MissingResourceVersion(_) => {
            let message = format!(
                "An update of this kind must name the resourceVersion that it was read at, and {body} has none. `kubectl replace` fills it in."
            );
            with_current_version(in_metadata(case, "missing-resource-version", "resourceVersion", message))
        }
        Refusal::MalformedResourceVersion(text) => in_metadata(
            case,
            "invalid-resource-version",
            "resourceVersion",
            format!("A resourceVersion is a number that the server gave out, and {} is not.", Quoted(text)),
        ),
        Refusal::ResourceVersionOnCreate => in_metadata(
            case,
            "invalid-resource-version",
            "resourceVersion",
            "A new object cannot have a resourceVersion: the server assigns it.".into(),
        ),
        Refusal::UidOfMissingObject(..) | Refusal::UidPrecondition { .. } => {
            let message = format!(
                "The uid in {body} is that of another object, or of an earlier one with this name. The server takes it as a precondition."
            );
            in_metadata(case, "wrong-uid", "uid", message)
        }
        Refusal::NotFound(_) => {
            let message = "The object does not exist, and this write cannot create it. Give the live object, or create it with an apply or a create to the main resource.";
            Finding::error("not-found", message).at(case.in_live(&[]))
        }
        Refusal::NoSuchSubresource(subresource, _) => {
            let message = match (case.method(), subresource) {
                (Method::Create, _) => "An object cannot be created through a subresource.".to_owned(),
                (_, Subresource::Status) if !case.kind.is_builtin() => {
                    format!(
                        "{} has no status subresource: its CRD lacks `subresources: {{status: {{}}}}`. Write status to the main resource.",
                        case.kind.name
                    )
                }
                _ => format!(
                    "{} has no {} subresource. Write to the main resource.",
                    case.kind.name,
                    subresource.as_str()
                ),
            };
            Finding::error("no-such-subresource", message).at((crate::manifests::InputName::Request, None))
        }
        Refusal::AlreadyExists { .. } => Finding::error(
            "already-exists",
            "The object exists, and a create never changes one. Apply, patch or update it.",
        )
        .at(case.in_body(&Location::of_keys(&["metadata", "name"]))),
        Refusal::StrategicPatchOfCustomResource => {
            let message = "Only built-in kinds take a strategic merge patch. For a custom resource use a merge patch, which replaces lists whole, or an apply, which merges keyed lists.";
            resend(
                case,
                "strategic-patch-unsupported",
                message,
                "Send it as a merge patch",
                Amendment { method: Some(Method::MergePatch), ..Amendment::default() },
            )
        }
        Refusal::JsonPatch(error) => patches::json(case, error),
        Refusal::StrategicPatch(error) => patches::strategic(case, error),
        Refusal::Kubectl(error) => patches::kubectl(case, error),
        Refusal::TooManyOperations(_) => {
            Finding::error("invalid-patch", format!("{refusal}. Split the patch.")).at(case.in_body(&[]))
        }
        Refusal::BadRequest(error) => {
            Finding::error("invalid-patch", format!("The patch cannot be read: {error}.")).at(case.in_body(&[]))
        }
    }]
}

/// Why the field manager gave up: as errors for an apply, and as warnings for an update, which goes ahead without it.
pub(super) fn field_manager(case: &Case, error: &ManagerError, severity: Severity) -> Vec<Finding> {
    match error.root() {
        ManagerError::Conflicts(found) => conflicts::findings(case, found),
        ManagerError::Untypable { role, object, errors } => {
            let in_live =
                matches!(role, Role::LiveInApply | Role::LiveInUpdate) || matches!(error, ManagerError::Untracked(_));
            let source = case.resolved.live.as_ref().filter(|_| in_live).unwrap_or(case.body());
            errors.0.iter().map(|error| Finding { severity, ..case.misfit(error, object, source, severity) }).collect()
        }
        ManagerError::Version(_, error) => vec![Finding { severity, ..owner_version(case, error) }],
        ManagerError::LostKey(TypeErrors(errors)) => {
            let each = errors.iter().map(|error| {
                let message = format!(
                    "Pruning would take the key from an item of {} and leave the rest, because another manager owns the item but not its key. \
                     Put the item back in the config.",
                    tail(&error.path)
                );
                Finding::error("key-pruned", message).about(&error.path).at(case.in_live(&error.location))
            });
            each.collect()
        }
        other => {
            let message = format!("The live object's managedFields are damaged, so no apply can run: {other}.");
            let mut finding = Finding::new("invalid-managed-fields", severity, message)
                .at(case.in_live(&Location::of_keys(&Managers::KEYS)));
            case.offer(&mut finding, case.remove_owners("Remove the damaged entries".into(), &[]));
            vec![finding]
        }
    }
}

fn owner_version(case: &Case, error: &VersionError) -> Finding {
    let (VersionError::Removed(version) | VersionError::Malformed(version) | VersionError::Untypable(version, _)) =
        error;
    let owners =
        case.owners_before.0.iter().map(|entry| entry.owner.clone()).filter(|owner| owner.api_version == *version);
    let owners: Vec<Owner> = owners.collect();
    let rule = format!(
        "{} is recorded in managedFields in {version}, and each write converts the object to every owner's version.",
        names(&owners)
    );
    let mut finding = match error {
        VersionError::Untypable(_, errors) => {
            let message = format!(
                "{rule} In that version the object does not fit the schema: {errors}. The field may be a default of {}, which no config mentions.",
                case.kind.api_version
            );
            Finding::error("owner-version-misfit", message)
                .about(&errors.0.first().map(|error| error.path.to_string()).unwrap_or_default())
        }
        _ => Finding::error(
            "owner-in-removed-version",
            format!(
                "{rule} The CRD no longer has that version, so every apply fails, forced or not, until the entry is mended."
            ),
        ),
    };
    let entries = case.resolved.live.as_ref().map_or(&[][..], |live| live.value["metadata"]["managedFields"].items());
    let index = entries.iter().position(|entry| entry["apiVersion"].text() == version.as_str()).unwrap_or(0);
    finding = finding.at(case.in_live(&Location::of_keys(&Managers::KEYS).index(index).key("apiVersion")));
    if let [owner] = &owners[..] {
        case.offer(&mut finding, case.move_owner(owner));
    }
    case.offer(&mut finding, case.remove_owners(format!("Drop the entries in {version}"), &owners));
    Finding { owners, ..finding }
}

pub(super) fn repeated_keys(case: &Case) -> Vec<Finding> {
    let severity = if case.answer.result.is_err() { Severity::Error } else { Severity::Warning };
    case.body()
        .duplicates
        .iter()
        .map(|duplicate| super::notices::repeated_key(duplicate, case.body().name, severity))
        .collect()
}

/// Findings for fields that the server drops from the object that it decodes.
pub(super) fn unknown_fields(
    case: &Case,
    unknown: &[&Location],
    severity: Severity,
    consequence: &str,
) -> Vec<Finding> {
    let object = case.trace().requested.as_ref().unwrap_or(&case.body().value);
    let paths: Vec<_> = unknown.iter().map(|location| case.path(object, location)).collect();
    let in_body = case.find_in_body(&paths.iter().cloned().collect());
    let each = paths.iter().zip(unknown).map(|(path, location)| {
        case.undeclared(
            case.body(),
            path,
            in_body.get(path).map_or(location, |found| &found.location),
            severity,
            consequence,
        )
    });
    each.collect()
}

fn undecodable(case: &Case, why: &Strictness) -> Vec<Finding> {
    match why {
        Strictness::Always(error) => vec![bad_value(case, error)],
        Strictness::Strict { duplicates, unknown } => {
            let mut findings = if duplicates.is_empty() { Vec::new() } else { repeated_keys(case) };
            findings.extend(unknown_fields(
                case,
                &unknown.iter().collect::<Vec<_>>(),
                Severity::Error,
                "Strict field validation refuses unknown fields.",
            ));
            findings
        }
    }
}

/// A value that the kind's Go type cannot hold.
pub(super) fn bad_value(case: &Case, error: &DecodeError) -> Finding {
    let path = case.path(case.trace().requested.as_ref().unwrap_or(&case.body().value), &error.location);
    let in_body = case.find_in_body(&with_ancestors(&FieldSet::of_path(&path)));
    let at = Location(in_body.nearest(&path).to_vec());
    let expected = match &error.fault {
        DecodeFault::Field(_, "string" | "[]uint8") | DecodeFault::Custom(_, "string") | DecodeFault::NotAString(_) => {
            Some(Expected::Scalar(Scalar::String))
        }
        DecodeFault::Field(_, "bool") => Some(Expected::Scalar(Scalar::Boolean)),
        DecodeFault::Field(_, "list") => Some(Expected::List),
        DecodeFault::Field(_, "object") => Some(Expected::Map),
        DecodeFault::Field(value, _) if value.as_f64().is_none() => Some(Expected::Scalar(Scalar::Numeric)),
        _ => None,
    };
    if let Some((expected, value)) = expected.zip(in_body.value(&path)) {
        return case.wrong_type(case.body(), &path, &at, value, expected);
    }
    let form = match &error.fault {
        DecodeFault::Quantity(_) => "a quantity, such as 500m, 2 or 128Mi".into(),
        DecodeFault::Time(_) => "a time in RFC 3339, such as 2025-01-31T12:00:00Z".into(),
        DecodeFault::Duration(_) => "a duration, such as 90s or 1h30m".into(),
        DecodeFault::Base64(_) if super::secret::is_secret(case) => "base64. Plain text goes under stringData".into(),
        DecodeFault::Base64(_) => "base64".into(),
        DecodeFault::Custom(_, "int32") => "a whole number of 32 bits or a string".into(),
        DecodeFault::Fraction(integer)
        | DecodeFault::Field(Value::Int(_) | Value::Float(_), integer @ ("int32" | "int64")) => {
            format!("a whole number that fits an {integer}")
        }
        _ => "of another type".to_owned(),
    };
    let mut finding =
        Finding::error("invalid-value", format!("{} must be {form}.", tail(&path))).about(&path).at(case.in_body(&at));
    if in_body.get(&path).is_some() {
        case.offer(&mut finding, case.edit_body("Leave it out", &[case.omission(&at)]));
    }
    Finding { wanted: in_body.value(&path).cloned(), ..finding }
}
