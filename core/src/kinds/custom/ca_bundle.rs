//! The certificate of a CRD's conversion webhook.

use crate::kinds::go::decode_base64;

/// Whether a `caBundle` is set and holds no PEM certificate, which keeps the server from
/// establishing the CRD.
pub(crate) fn is_bad_ca_bundle(bundle: &str) -> bool {
    let text = String::from_utf8(decode_base64(bundle).unwrap_or_default()).unwrap_or_default();
    let blocks = text
        .split("-----BEGIN CERTIFICATE-----")
        .skip(1)
        .filter_map(|rest| rest.split_once("-----END CERTIFICATE-----"));
    // A certificate is a DER sequence, and far longer than a placeholder.
    let mut certificates =
        blocks.filter_map(|(body, _)| decode_base64(&body.replace([' ', '\t'], "")).ok());
    !bundle.is_empty() && !certificates.any(|der| der.len() > 64 && der[0] == 0x30)
}
