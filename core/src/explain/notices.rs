//! A finding for each of the server's warnings, and for each caveat.

use super::case::Case;
use super::code::Code;
use super::decoding::{repeated_key, unknown_fields};
use super::finding::{Finding, Severity, Spot};
use super::{caveats, field_manager, invalid, webhook};
use crate::clients::{ClientCaveat, Tool};
use crate::manifests::{InputName, Manifest};
use crate::ownership::ManagerError;
use crate::release::Approximation;
use crate::request::InputCaveat;
use crate::server::{Caveat, Warning};
use crate::value::{Location, Quoted};

pub(crate) fn repeated_keys_in(object: &Manifest) -> impl Iterator<Item = Finding> {
    object
        .duplicates
        .iter()
        .map(|duplicate| repeated_key(duplicate, object.name, Severity::Warning))
}

/// Where the release that answers is not quite the server that was asked for.
pub(crate) fn about_server(approximations: &[Approximation]) -> Vec<Finding> {
    let finding = |one| Finding::warning(caveats::of_approximation(one), one.to_string());
    approximations.iter().map(finding).collect()
}

/// What can be said of objects before anything is done with them.
pub(crate) fn about_objects(objects: &[Manifest]) -> Vec<Finding> {
    let locator = std::cell::LazyCell::new(|| objects.first().map(Manifest::locator));
    let mut findings = Vec::new();
    for object in objects {
        findings.extend(repeated_keys_in(object));
        let is_from_server =
            !object.metadata("uid").is_empty() || !object.metadata("resourceVersion").is_empty();
        if is_from_server && InputCaveat::of_owners(&object.value).is_some() {
            let span = locator
                .as_ref()
                .and_then(|locator| locator.nearest(object, &Location::of_keys(&["metadata"])));
            findings.push(
                Finding::warning(
                    Code::ManagedFieldsMissing,
                    InputCaveat::ManagedFieldsMissing.to_string(),
                )
                .at((object.name, span)),
            );
        }
    }
    findings
}

pub(super) fn findings(case: &Case) -> Vec<Finding> {
    let (mut findings, mut unknown, mut advice) = (Vec::new(), Vec::new(), Vec::new());
    let mut ratcheted = Vec::new();
    for warning in &case.delivery.warnings {
        match warning {
            Warning::Deprecated(text) => {
                let spot = case.in_body(&Location::of_keys(&["apiVersion"]));
                findings.push(
                    Finding::note(Code::DeprecatedApi, format!("The server warns: {text}."))
                        .at(spot),
                );
            }
            Warning::UnknownField(location) => unknown.push(location),
            Warning::DuplicateKey(duplicate) | Warning::DuplicateField(duplicate) => {
                findings.push(repeated_key(duplicate, case.body().name, Severity::Warning));
            }
            Warning::Advice(one) => advice.push(one),
            Warning::Ratcheted(one) => ratcheted.push(one),
            Warning::DuplicateOwnerReferences { .. } => {
                let message = "metadata.ownerReferences has the same entry twice. The server \
                               keeps the first.";
                let spot = case.in_body(&in_metadata("ownerReferences"));
                findings.push(Finding::warning(Code::DuplicateOwnerReference, message).at(spot));
            }
        }
    }
    findings.extend(invalid::warnings(case, &advice));
    for mut finding in invalid::warnings(case, &ratcheted) {
        if case.may_quote_secret() {
            finding.message = "The server warns that a value breaks a CEL rule.".into();
        }
        finding.message += " It passes only because this write leaves the value as it is.";
        findings.push(finding);
    }
    findings.extend(
        case.delivery
            .caveats
            .iter()
            .flat_map(|caveat| of_server(case, caveat)),
    );
    findings.extend(
        case.delivery
            .client_caveats
            .iter()
            .map(|caveat| of_client(case, caveat)),
    );
    findings.extend(
        case.resolved
            .caveats
            .iter()
            .map(|caveat| of_input(case, caveat)),
    );
    findings.extend(unknown_fields(
        case,
        &unknown,
        Severity::Warning,
        "The server drops it, with a warning.",
    ));
    findings
}

const IN_SCHEMA: Spot = (InputName::Schema, None);

fn in_metadata(key: &str) -> Location {
    Location::of_keys(&["metadata", key])
}

fn of_server(case: &Case, caveat: &Caveat) -> Vec<Finding> {
    let finding = |severity| Finding::new(caveats::of_server(caveat), severity, caveat.to_string());
    let (warning, note) = (|| finding(Severity::Warning), || finding(Severity::Note));
    vec![match caveat {
        Caveat::ManagedFieldsErased(error) | Caveat::UpdateNotTracked(error) => {
            return erased(case, warning(), error);
        }
        Caveat::Deleted => warning().at(case.in_live(&in_metadata("deletionTimestamp"))),
        Caveat::NoSchema(..) | Caveat::SchemaRefused => warning().at(IN_SCHEMA),
        Caveat::KeyedWithoutSchema(path) => warning().about(path).at(IN_SCHEMA),
        Caveat::PartialSchema(_) | Caveat::CrdNeeded => note().at(IN_SCHEMA),
        Caveat::RulesNotChecked(_) | Caveat::PatternNotChecked(..) => note().at(IN_SCHEMA),
        Caveat::InvalidCaBundle(_) => webhook::on_write(case, warning().at(IN_SCHEMA)),
        Caveat::NotChecked(location, _) => note().at(case.in_body(location)),
        Caveat::NotModelled(_)
        | Caveat::NotAllocated(_)
        | Caveat::LaggingCache { retried: true } => note(),
        Caveat::LaggingCache { retried: false } => finding(Severity::Error),
        Caveat::BlindConversion(..) => warning(),
        Caveat::LiveAbridged(first, _) => note().at(case.in_live(&first.location)),
        Caveat::RequestTooLarge(_) | Caveat::ObjectTooLarge(_) => warning().at(case.in_body(&[])),
    }]
}

/// The loss of all owners, with the place and the fixes of its first cause, and then each of its
/// causes.
fn erased(case: &Case, mut erased: Finding, error: &ManagerError) -> Vec<Finding> {
    let causes = field_manager::findings(case, error, Severity::Warning);
    if !case.may_quote_secret() {
        let effect = match erased.code {
            Code::UpdateNotTracked => {
                "keeps the old managedFields, telling only its own log. The writer owns nothing that it \
                 changed, and an apply fails until the cause is gone"
            }
            _ => {
                "erases all managedFields, telling only its own log. Later updates stay untracked, \
                 and the next apply gives every field to \"before-first-apply\". From 1.37 the \
                 server keeps the old entries instead"
            }
        };
        erased.message = format!(
            "The write succeeds, but the server cannot record it and {effect}. The log says: {error}"
        );
    }
    if let Some(cause) = causes.first() {
        erased = Finding {
            code: erased.code,
            message: erased.message,
            fixes: Vec::new(),
            ..cause.clone()
        };
        cause
            .fixes
            .iter()
            .for_each(|fix| case.offer(&mut erased, Some(fix.clone())));
    }
    erased.owners = case
        .owners_before
        .0
        .iter()
        .map(|entry| entry.owner.clone())
        .collect();
    [erased].into_iter().chain(causes).collect()
}

fn of_client(case: &Case, caveat: &ClientCaveat) -> Finding {
    let finding = |severity| Finding::new(caveats::of_client(caveat), severity, caveat.to_string());
    match caveat {
        ClientCaveat::PairingNotModelled(list) => finding(Severity::Note).at(case.in_body(list)),
        ClientCaveat::NoLastApplied => {
            finding(Severity::Note).at(case.in_live(&in_metadata("annotations")))
        }
        ClientCaveat::MigrationFailed(_) => finding(Severity::Warning),
    }
}

fn of_input(case: &Case, caveat: &InputCaveat) -> Finding {
    let warning = Finding::warning(caveats::of_input(caveat), caveat.to_string());
    match caveat {
        InputCaveat::ManagedFieldsMissing => {
            warning.at(case.in_live(&Location::of_keys(&["metadata"])))
        }
        InputCaveat::DroppedFromLive(location) => {
            warning.about(location).at(case.in_live(location))
        }
        InputCaveat::SchemaUnused(_) => Finding {
            severity: Severity::Note,
            ..warning
        }
        .at(IN_SCHEMA),
        InputCaveat::Approximated(_) => warning,
        InputCaveat::LaterCopiesIgnored => warning.at(case.in_body(&[])),
        InputCaveat::InputsSwapped => warning.at(case.in_body(&in_metadata("managedFields"))),
    }
}

/// One write says little of what the tool that deploys an object would do: it adds metadata, and
/// has its own ways to write.
pub(super) fn deployed_by_tool(case: &Case) -> Option<Finding> {
    let is_lone_config =
        case.resolved.parsed.client.tool().is_none() && case.body().name == InputName::Config;
    let (tool, release) = Tool::of(case.resolved.stored.as_ref()?)
        .filter(|_| is_lone_config && case.writer.subresource.is_empty())?;
    let message = format!(
        "{name} deploys this object, as part of {}. This answer is for one plain write, and \
         {name} writes in its own way. To see what its next deploy would do, rehearse it: \
         `fieldlens rehearse --tool {}`.",
        Quoted(release),
        tool.word(),
        name = tool.name()
    );
    let mark = Location::of_keys(tool.marks().first()?);
    Some(Finding::note(Code::DeployedByTool, message).at(case.in_live(&mark)))
}
