//! The certificate of a CRD's conversion webhook.

use crate::kinds::go::decode_base64;

/// Why the server finds no certificate in a `caBundle` that is set, in its own words. That keeps it
/// from establishing the CRD.
pub(crate) fn ca_bundle_fault(bundle: &str) -> Option<&'static str> {
    let bytes = decode_base64(bundle).unwrap_or_default();
    let text = String::from_utf8(bytes).unwrap_or_default();
    let blocks: Vec<Block> = text
        .split("-----BEGIN ")
        .skip(1)
        .filter_map(block)
        .collect();
    let certificates = || blocks.iter().filter(|block| block.label == "CERTIFICATE");
    if bundle.is_empty() || certificates().any(|block| is_certificate(&block.bytes)) {
        None
    } else if certificates().next().is_some() {
        Some("failed to parse certificate: x509: malformed certificate")
    } else if !blocks.is_empty() && text.trim_end().ends_with("-----") {
        Some("no valid certificate authority data seen")
    } else {
        Some("unable to parse bytes as PEM block")
    }
}

struct Block<'a> {
    label: &'a str,
    bytes: Vec<u8>,
}

/// A PEM block, from after its `BEGIN`.
fn block(text: &str) -> Option<Block<'_>> {
    let (label, rest) = text.split_once("-----")?;
    let (body, _) = rest.split_once(&format!("-----END {label}-----"))?;
    let bytes = decode_base64(&body.replace([' ', '\t'], "")).ok()?;
    Some(Block { label, bytes })
}

/// A certificate is one DER sequence, which starts with another. What they hold is not looked at.
fn is_certificate(der: &[u8]) -> bool {
    match der {
        [0x30, 0x81, length, rest @ ..] => {
            rest.len() == usize::from(*length) && rest.starts_with(&[0x30])
        }
        [0x30, 0x82, high, low, rest @ ..] => {
            rest.len() == usize::from(u16::from_be_bytes([*high, *low]))
                && rest.starts_with(&[0x30])
        }
        _ => false,
    }
}
