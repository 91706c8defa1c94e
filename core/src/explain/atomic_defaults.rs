//! Why a tool that compares the config with the live object finds them different after its own
//! write.

use super::case::Case;
use super::code::Code;
use super::finding::Finding;
use super::leaf_words::entries;
use super::words::tail;
use crate::clients::Tool;
use crate::text::{TextEdit, apply_edits};
use crate::typed::compare;
use crate::value::Value;

/// Helm, kubectl and Flux are not misled: they compare nothing, or ask the server for a dry run.
fn comparer(case: &Case) -> Option<&'static str> {
    let manager = case.writer.manager.to_ascii_lowercase();
    let of_live = case.resolved.stored.as_ref().and_then(Tool::of);
    let tool = case.resolved.parsed.client.tool();
    match tool.or(of_live.map(|(tool, _)| tool)) {
        Some(Tool::ArgoCd) => Some("Argo CD"),
        _ if manager.starts_with("argocd") => Some("Argo CD"),
        _ if manager.starts_with("terraform") => Some("Terraform"),
        _ => None,
    }
}

/// The tools know the defaults of built-in kinds, but not a CRD's.
pub(super) fn findings(case: &Case, result: &Value) -> Vec<Finding> {
    let is_config = !case.manner().is_patch() && case.writer.subresource.is_empty();
    let Some(tool) = comparer(case).filter(|_| is_config && !case.kind.is_builtin()) else {
        return Vec::new();
    };
    let set = compare(&case.body().value, result, case.kind.ty()).modified;
    let stored = case.find(Some(result), &set);
    // A patch may also leave what others have added, which is no default.
    let refilled = case.kind.codec().defaulted(case.body().value.clone());
    let findings = case.find_in_body(&set).0.into_iter().filter_map(|sent| {
        let (path, value) = (&sent.path, stored.value(&sent.path)?);
        let filled = case.inside(path, sent.value, value);
        let is_default = filled.iter().all(|leaf| leaf.old.is_none());
        if filled.is_empty() || !is_default || refilled.at(&sent.location) != Some(value) {
            return None;
        }
        let mut message = format!(
            "The server fills in defaults inside {}: {}. It is atomic, so {tool} compares it whole \
             and finds it different from the config after every write.",
            tail(path),
            entries(path, &filled),
        );
        if tool == "Argo CD" {
            message += " The application stays out of sync unless the config spells the defaults \
                        out, or it is compared with ServerSideDiff=true.";
        }
        let mut finding = Finding::note(Code::DefaultsInAtomic, message)
            .about(path)
            .at(case.in_body(&sent.location));
        if case.can_try() {
            let body = &case.body().value;
            let whole = TextEdit::Set(sent.location.clone(), value.clone());
            let edits = TextEdit::between(body, &apply_edits(body, &[whole]));
            let fix = case.edit_body("Write the defaults into the config", &edits);
            case.offer(&mut finding, fix);
        }
        Some(Finding {
            current: Some(value.clone()),
            wanted: Some(sent.value.clone()),
            ..finding
        })
    });
    findings.collect()
}
