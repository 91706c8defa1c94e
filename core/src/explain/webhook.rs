//! Conversion webhooks that break a CRD, or serve no purpose.

use super::Finding;
use super::lint::{Fault, Remedy};
use super::schema_edits::Document;
use crate::kinds::decode_base64;
use crate::text::TextEdit;
use crate::value::{Location, Value};

fn is_pem_certificate(bundle: &str) -> bool {
    let text = String::from_utf8_lossy(&decode_base64(bundle).unwrap_or_default()).into_owned();
    let blocks = text
        .split("-----BEGIN CERTIFICATE-----")
        .skip(1)
        .filter_map(|rest| rest.split_once("-----END CERTIFICATE-----"));
    // A certificate is a DER sequence, and far longer than a placeholder.
    blocks
        .filter_map(|(body, _)| decode_base64(&body.replace([' ', '\t'], "")).ok())
        .any(|der| der.len() > 64 && der[0] == 0x30)
}

pub(super) fn faults(document: Document<'_>) -> Vec<Fault<'_>> {
    let (spec, at) = (&document.pasted.value["spec"], Location::of_keys(&["spec", "conversion"]));
    if spec["conversion"]["strategy"].text() != "Webhook" {
        return Vec::new();
    }
    let none = || {
        Remedy::Edit(
            "Use strategy: None".into(),
            vec![TextEdit::Set(at.clone(), Value::map([("strategy", "None".into())]))],
        )
    };
    let mut faults = Vec::new();
    let places = [at.key("webhook").key("clientConfig").key("caBundle"), at.key("webhookClientConfig").key("caBundle")];
    for place in places {
        if document
            .pasted
            .value
            .at(&place)
            .is_some_and(|bundle| !bundle.text().is_empty() && !is_pem_certificate(bundle.text()))
        {
            let message = "The conversion webhook's caBundle is not a PEM certificate in base64. A placeholder such as `Cg==`, which is a line break, \
                           works only if something replaces it. Until then a 1.34 server never establishes the CRD, and 1.22 answered every request \
                           for the kind with \"error resolving resource\". If the versions differ in name only, no webhook is needed.";
            let remedies = vec![
                none(),
                Remedy::Edit(
                    "Remove the caBundle, for an injector to fill in".into(),
                    vec![TextEdit::Remove(place.clone())],
                ),
            ];
            faults.push(Fault {
                finding: Finding::error("invalid-ca-bundle", message).about(&format_args!(".{place}")),
                document,
                at: place,
                remedies,
            });
        }
    }
    if spec["versions"].items().len() <= 1 {
        let message =
            "The CRD has one version, so its conversion webhook has nothing to convert and can only break things.";
        let finding = Finding::warning("needless-webhook", message).about(&format_args!(".{at}"));
        faults.push(Fault { finding, document, at: at.key("strategy"), remedies: vec![none()] });
    }
    faults
}
