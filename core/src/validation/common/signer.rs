//! The names of certificate signers, and of the trust bundles that they publish.

use crate::kinds::names::{self, NameCheck};
use crate::validation::{Field, Report};
use crate::value::Quoted;

/// A domain and a path, as in `example.com/signer-name`.
pub(in crate::validation) fn name(report: &mut Report, signer: &Field) {
    if !report.require(signer) {
        return;
    }
    let parts = signer.text().split_once('/');
    let Some((domain, path)) = parts.filter(|(_, path)| !path.contains('/')) else {
        let detail =
            "must be a fully qualified domain and path of the form 'example.com/signer-name'";
        return report.invalid(signer, detail);
    };
    if domain.len() > 253 {
        report.too_long(signer, 253);
    }
    first_bad_label(report, signer, domain, names::dns_label);
    if !domain.contains('.') {
        let detail = "should be a domain with at least two segments separated by dots";
        report.invalid_as(signer, domain.into(), detail);
    }
    first_bad_label(report, signer, path, names::dns_subdomain);
    report.max_bytes(signer, 571);
}

fn first_bad_label(report: &mut Report, signer: &Field, part: &str, form: NameCheck) {
    if let Some(label) = part.split('.').find(|label| !form(label).is_empty()) {
        for complaint in form(label) {
            let detail = format!("validating label {}: {complaint}", Quoted(label));
            report.invalid_as(signer, part.into(), &detail);
        }
    }
}

pub(in crate::validation) fn is_of_kubernetes(signer: &str) -> bool {
    let domain = signer.split('/').next().unwrap_or_default();
    domain == "kubernetes.io" || domain.ends_with(".kubernetes.io")
}

/// The complaints about a bundle's name, which starts with its signer's if it has one.
pub(in crate::validation) fn bundle_name(name: &str, signer: &str) -> Vec<String> {
    let prefix = signer.replace('/', ":") + ":";
    match name.strip_prefix(&prefix) {
        _ if signer.is_empty() && name.contains(':') => {
            vec!["ClusterTrustBundle without signer name must not have \":\" in its name".into()]
        }
        _ if signer.is_empty() => names::dns_subdomain(name),
        Some(rest) => names::dns_subdomain(rest),
        None => vec![format!(
            "ClusterTrustBundle for signerName {signer} must be named with prefix {prefix}"
        )],
    }
}
