//! Field selectors, and the fields that each kind lets them name.

use super::json_path;
use super::resource::Resource;
use crate::value::{Quoted, Value};

/// What a kind has besides its name and its namespace. A label is its field's path, unless another
/// follows `=`. After `?` comes what stands for a field that is unset.
const SELECTABLE: [(&str, &str, &str); 14] = [
    (
        "",
        "Event",
        "involvedObject.kind involvedObject.namespace involvedObject.name \
      involvedObject.uid involvedObject.apiVersion involvedObject.resourceVersion \
      involvedObject.fieldPath reason reportingComponent source=source.component type",
    ),
    ("", "Namespace", "status.phase"),
    ("", "Node", "spec.unschedulable?false"),
    (
        "",
        "Pod",
        "spec.nodeName spec.host=spec.nodeName spec.restartPolicy spec.schedulerName \
      spec.serviceAccountName spec.hostNetwork?false status.phase status.podIP \
      status.podIPs=none status.nominatedNodeName",
    ),
    ("", "ReplicationController", "status.replicas?0"),
    ("", "Secret", "type"),
    ("", "Service", "spec.clusterIP spec.type"),
    ("apps", "ReplicaSet", "status.replicas?0"),
    ("batch", "Job", "status.successful=status.succeeded?0"),
    (
        "certificates.k8s.io",
        "CertificateSigningRequest",
        "spec.signerName",
    ),
    (
        "certificates.k8s.io",
        "ClusterTrustBundle",
        "spec.signerName",
    ),
    (
        "certificates.k8s.io",
        "PodCertificateRequest",
        "spec.signerName spec.podName spec.nodeName",
    ),
    (
        "events.k8s.io",
        "Event",
        "regarding.kind regarding.namespace regarding.name regarding.uid \
      regarding.apiVersion regarding.resourceVersion regarding.fieldPath reason \
      reportingController type",
    ),
    (
        "resource.k8s.io",
        "ResourceSlice",
        "spec.nodeName spec.driver spec.pool.name",
    ),
];

struct Term {
    path: String,
    unset: &'static str,
    value: String,
    is_negated: bool,
}

#[derive(Default)]
pub(super) struct FieldSelector(Vec<Term>);

impl FieldSelector {
    /// The error is in the server's words.
    pub fn parse(text: &str, resource: &Resource) -> Result<FieldSelector, String> {
        let mut is_escaped = false;
        let ends_term = |character: char| {
            let ends = character == ',' && !is_escaped;
            is_escaped = character == '\\' && !is_escaped;
            ends
        };
        let mut terms = Vec::new();
        for term in text.split(ends_term).filter(|term| !term.is_empty()) {
            let Some((label, value)) = term.split_once('=') else {
                return Err(format!(
                    "invalid selector: '{text}'; can't understand '{term}'"
                ));
            };
            let (label, value, is_negated) = match label.strip_suffix('!') {
                Some(label) => (label, value, true),
                None => (label, value.strip_prefix('=').unwrap_or(value), false),
            };
            let (value, (path, unset)) = (unescape(value)?, field(resource, label)?);
            terms.push(Term {
                path: format!(".{path}"),
                unset,
                value,
                is_negated,
            });
        }
        Ok(FieldSelector(terms))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, object: &Value) -> bool {
        self.0.iter().all(|term| {
            let found = json_path::find(object, &term.path)
                .first()
                .map(|value| json_path::print(value));
            (found.as_deref().unwrap_or(term.unset) == term.value) != term.is_negated
        })
    }
}

/// The path that a label stands for, and its value where it is unset.
fn field<'a>(resource: &Resource, label: &'a str) -> Result<(&'a str, &'static str), String> {
    let own = SELECTABLE
        .iter()
        .find(|(group, kind, _)| resource.is(group, kind));
    for entry in own.iter().flat_map(|(_, _, entries)| entries.split(' ')) {
        let (entry, unset) = entry.split_once('?').unwrap_or((entry, ""));
        let (known, path) = entry.split_once('=').unwrap_or((entry, entry));
        if known == label {
            return Ok((path, unset));
        }
    }
    let mut declared = resource.defined_version()["selectableFields"]
        .items()
        .iter();
    // The kinds that have no list of their own take a namespace even where there is none.
    let is_generic = own.is_none() && resource.is_builtin;
    if label == "metadata.name"
        || label == "metadata.namespace" && (resource.is_namespaced || is_generic)
        || declared.any(|field| field["jsonPath"].text().strip_prefix('.') == Some(label))
    {
        Ok((label, ""))
    } else if is_generic {
        let known = r#"only "metadata.name", "metadata.namespace""#;
        Err(format!(
            "{} is not a known field selector: {known}",
            Quoted(label)
        ))
    } else if resource.is("batch", "Job") {
        Err(format!(
            "field label {} not supported for Job",
            Quoted(label)
        ))
    } else {
        Err(format!("field label not supported: {label}"))
    }
}

fn unescape(value: &str) -> Result<String, String> {
    let (mut text, mut rest) = (String::new(), value.chars());
    while let Some(character) = rest.next() {
        text.push(match character {
            '\\' => match rest.next() {
                Some(escaped @ ('\\' | ',' | '=')) => escaped,
                other => {
                    let other = String::from_iter(other);
                    return Err(format!(
                        "invalid field selector: invalid escape sequence: \\{other}"
                    ));
                }
            },
            '=' => return Err("invalid field selector: unescaped character in value: 61".into()),
            _ => character,
        });
    }
    Ok(text)
}
