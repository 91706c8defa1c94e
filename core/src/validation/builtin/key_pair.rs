//! The warning about a TLS Secret whose certificate and key cannot be loaded.

use crate::kinds::decode_base64;
use crate::validation::{Field, Report};

pub(super) fn warnings(report: &mut Report, data: &Field, old: &Field) {
    let (certificate, key) = (data.key("tls.crt"), data.key("tls.key"));
    if let Some(fault) = certificate_fault(&block_types(&certificate)) {
        report.advise(&certificate, format!("tls: {fault}"));
    } else if let Some(fault) = key_fault(&block_types(&key)) {
        report.advise(&key, format!("tls: {fault}"));
    } else if certificate.value != old.key("tls.crt").value || key.value != old.key("tls.key").value
    {
        let question = "whether the certificate and key can be parsed and belong together. If \
                        not, the server stores them and warns";
        report.not_checked(data, question);
    }
}

/// The type of each well-formed PEM block in a Secret's entry.
fn block_types(entry: &Field) -> Vec<String> {
    let bytes = decode_base64(entry.text()).unwrap_or_default();
    let text = String::from_utf8_lossy(&bytes);
    let (mut types, mut open, mut body) = (Vec::new(), None, String::new());
    for line in text.lines().map(|line| line.trim_end_matches([' ', '\t'])) {
        let marker = |start| line.strip_prefix(start)?.strip_suffix("-----");
        if let Some(name) = marker("-----BEGIN ") {
            open = Some(name);
            body.clear();
        } else if line.starts_with("-----END ") {
            let closed = open.take().filter(|name| marker("-----END ") == Some(name));
            let closed = closed.filter(|_| decode_base64(&body).is_ok());
            types.extend(closed.map(String::from));
        } else if !(body.is_empty() && line.contains(':')) {
            // Headers come before the body.
            body.extend(line.chars().filter(|one| !matches!(one, ' ' | '\t')));
        }
    }
    types
}

fn is_key(name: &str) -> bool {
    name == "PRIVATE KEY" || name.ends_with(" PRIVATE KEY")
}

fn certificate_fault(types: &[String]) -> Option<String> {
    Some(match types {
        _ if types.iter().any(|name| name == "CERTIFICATE") => return None,
        [] => "failed to find any PEM data in certificate input".into(),
        [only] if only.ends_with("PRIVATE KEY") => {
            "failed to find certificate PEM data in certificate input, but did find a private key; \
             PEM inputs may have been switched"
                .into()
        }
        _ => skipped("\"CERTIFICATE\" PEM block in certificate", types),
    })
}

fn key_fault(types: &[String]) -> Option<String> {
    Some(match types {
        _ if types.iter().any(|name| is_key(name)) => return None,
        [] => "failed to find any PEM data in key input".into(),
        [only] if only == "CERTIFICATE" => {
            "found a certificate rather than a key in the PEM for the private key".into()
        }
        _ => skipped(
            "PEM block with type ending in \"PRIVATE KEY\" in key",
            types,
        ),
    })
}

fn skipped(wanted: &str, types: &[String]) -> String {
    format!(
        "failed to find {wanted} input after skipping PEM blocks of the following types: [{}]",
        types.join(" ")
    )
}
