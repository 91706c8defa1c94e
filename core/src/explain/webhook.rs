//! Conversion webhooks that break a CRD, or serve no purpose.

use super::case::Case;
use super::code::Code;
use super::finding::Finding;
use super::schema_edits::{Document, Remedy, SchemaProblem, documents};
use crate::kinds::ca_bundle_fault;
use crate::manifests::InputName;
use crate::text::TextEdit;
use crate::value::{Location, Value};

pub(super) fn faults(document: Document<'_>) -> Vec<SchemaProblem<'_>> {
    let (spec, at) = (
        &document.manifest.value["spec"],
        Location::of_keys(&["spec", "conversion"]),
    );
    if spec["conversion"]["strategy"].text() != "Webhook" {
        return Vec::new();
    }
    let none = || {
        Remedy::Edit(
            "Use strategy: None".into(),
            vec![TextEdit::Set(
                at.clone(),
                Value::map([("strategy", "None".into())]),
            )],
        )
    };
    let mut faults = Vec::new();
    let places = [
        at.key("webhook").key("clientConfig").key("caBundle"),
        at.key("webhookClientConfig").key("caBundle"),
    ];
    for place in places {
        if document
            .manifest
            .value
            .at(&place)
            .is_some_and(|bundle| ca_bundle_fault(bundle.text()).is_some())
        {
            let message = "The conversion webhook's caBundle is not a PEM certificate in base64. \
                           A placeholder such as `Cg==`, which is a line break, works only if \
                           something replaces it. Until then a 1.34 server never establishes the \
                           CRD, and 1.22 answered every request for the kind with \"error \
                           resolving resource\". If the versions differ in name only, no webhook \
                           is needed.";
            let remedies = vec![
                none(),
                Remedy::Edit(
                    "Remove the caBundle, for an injector to fill in".into(),
                    vec![TextEdit::Remove(place.clone())],
                ),
            ];
            faults.push(SchemaProblem {
                finding: Finding::error(Code::InvalidCaBundle, message).about(&place),
                document,
                at: place,
                remedies,
            });
        }
    }
    if spec["versions"].items().len() <= 1 {
        let message = "The CRD has one version, so its conversion webhook has nothing to convert \
                       and can only break things.";
        let finding = Finding::warning(Code::NeedlessWebhook, message).about(&at);
        faults.push(SchemaProblem {
            finding,
            document,
            at: at.key("strategy"),
            remedies: vec![none()],
        });
    }
    faults
}

/// The same fault as a warning on a write, which was worked out as if the CRD were served.
pub(super) fn on_write(case: &Case, mut finding: Finding) -> Finding {
    let all = case
        .resolved
        .parsed
        .schema
        .iter()
        .filter(|_| case.can_try())
        .flat_map(documents);
    let own = all.filter(|document| document.is_crd_of(case)).last();
    if let Some(fault) = own.and_then(|document| faults(document).into_iter().next()) {
        finding = finding.at((InputName::Schema, fault.document.span(fault.at.clone())));
        fault
            .remedies
            .iter()
            .for_each(|remedy| case.offer(&mut finding, remedy.fix(fault.document)));
    }
    finding
}
