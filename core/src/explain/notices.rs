//! A finding for each warning: the server's own, and those about what this engine cannot know.

use super::case::Case;
use super::{Finding, Severity, refusals};
use crate::manifests::{InputName, Manifest};
use crate::server::Warning;
use crate::text::{Duplicate, Span};
use crate::value::{Location, Step};

pub(super) fn repeated_key(duplicate: &Duplicate, input: InputName, severity: Severity) -> Finding {
    let rule = if severity == Severity::Error {
        "Strict field validation refuses that"
    } else {
        "The last value wins, and the earlier one is lost"
    };
    let length = match duplicate.location.last() {
        Some(Step::Key(key)) => key.encode_utf16().count(),
        _ => 1,
    };
    let mut span = Span { start: duplicate.position, end: duplicate.position };
    span.end.column += length;
    let finding = Finding::new("repeated-key", severity, format!("{} is given twice. {rule}.", duplicate.location));
    finding.about(&format_args!(".{}", duplicate.location)).at((input, Some(span)))
}

/// What can be said of objects before anything is done with them.
pub(crate) fn about_objects(objects: &[Manifest]) -> Vec<Finding> {
    let locator = std::cell::LazyCell::new(|| objects.first().map(Manifest::locator));
    let mut findings = Vec::new();
    for object in objects {
        findings
            .extend(object.duplicates.iter().map(|duplicate| repeated_key(duplicate, object.name, Severity::Warning)));
        let is_from_server = !object.metadata("uid").is_empty() || !object.metadata("resourceVersion").is_empty();
        if is_from_server && object.value["metadata"]["managedFields"].items().is_empty() {
            let span = locator.as_ref().and_then(|locator| locator.nearest(object, &Location::of_keys(&["metadata"])));
            findings.push(
                Finding::warning("managed-fields-missing", Warning::ManagedFieldsMissing.to_string())
                    .at((object.name, span)),
            );
        }
    }
    findings
}

pub(super) fn findings(case: &Case) -> Vec<Finding> {
    let (mut findings, mut unknown) = (Vec::new(), Vec::new());
    let (schema, metadata) = ((InputName::Schema, None), Location::of_keys(&["metadata"]));
    for warning in &case.answer.warnings {
        let warn = |code| Finding::warning(code, warning.to_string());
        let note = |code| Finding::note(code, warning.to_string());
        findings.push(match warning {
            Warning::UnknownField(location) => {
                unknown.push(location);
                continue;
            }
            Warning::DuplicateKey(duplicate) | Warning::DuplicateField(duplicate) => repeated_key(duplicate, case.body().name, Severity::Warning),
            Warning::ManagedFieldsErased(error) => {
                let mut causes = refusals::field_manager(case, error, Severity::Warning);
                let message = format!(
                    "The write succeeds, but the server cannot record it and erases all managedFields, telling only its own log. Later updates \
                     stay untracked, and the next apply gives every field to \"before-first-apply\". Servers after 1.34 may keep the old entries \
                     instead. The log says: {error}"
                );
                let mut erased = Finding::warning("managed-fields-erased", if super::secret::is_secret(case) { warning.to_string() } else { message });
                if let Some(cause) = causes.first() {
                    erased = Finding { code: erased.code, message: erased.message, fixes: Vec::new(), ..cause.clone() };
                    cause.fixes.iter().for_each(|fix| case.offer(&mut erased, Some(fix.clone())));
                }
                erased.owners = case.owners_before.0.iter().map(|entry| entry.owner.clone()).collect();
                findings.push(erased);
                findings.append(&mut causes);
                continue;
            }
            Warning::DuplicateOwnerReferences(_) => {
                Finding::warning("duplicate-owner-reference", "metadata.ownerReferences has the same entry twice. The server keeps the first.")
                    .at(case.in_body(&metadata.key("ownerReferences")))
            }
            Warning::ManagedFieldsMissing => warn("managed-fields-missing").at(case.in_live(&metadata)),
            Warning::Deleted => warn("object-deleted").at(case.in_live(&metadata.key("deletionTimestamp"))),
            Warning::DroppedFromLive(location) => warn("dropped-from-live").about(&format_args!(".{location}")).at(case.in_live(location)),
            Warning::NoSchema(..) => warn("no-schema").at(schema),
            Warning::KeyedWithoutSchema(path) => warn("keyed-without-schema").about(path).at(schema),
            Warning::SchemaRefused => warn("schema-refused").at(schema),
            Warning::SchemaUnused(_) => note("schema-unused").at(schema),
            Warning::PartialSchema(_) | Warning::CrdNeeded => note("partial-schema").at(schema),
            Warning::NotModelled(_) => note("not-modelled"),
            Warning::PairingNotModelled(list) => note("not-modelled").at(case.in_body(list)),
            Warning::RulesNotChecked(_) | Warning::PatternNotChecked(..) => note("not-checked").at(schema),
            Warning::BlindConversion(..) => warn("conversion-not-modelled"),
            Warning::RequestTooLarge(_) | Warning::ObjectTooLarge(_) => warn("too-large").at(case.in_body(&[])),
            Warning::NotAllocated(_) => note("not-allocated"),
            Warning::LaggingCache { retried: true } => note("lagging-cache"),
            Warning::LaggingCache { retried: false } => Finding::error("lagging-cache", warning.to_string()),
            Warning::InvalidCaBundle => super::webhook::on_write(case, warning.to_string()),
            Warning::NoLastApplied => note("no-last-applied").at(case.in_live(&metadata.key("annotations"))),
            Warning::MigrationFailed(_) => warn("migration-failed"),
            Warning::LaterCopiesIgnored => warn("later-copies-ignored").at(case.in_body(&[])),
            Warning::InputsSwapped => warn("inputs-swapped").at(case.in_body(&metadata.key("managedFields"))),
        });
    }
    findings.extend(refusals::unknown_fields(
        case,
        &unknown,
        Severity::Warning,
        "The server drops it, with a warning.",
    ));
    findings
}
