//! The annotations that mean something to the server on a pod, most of them forerunners of fields.

use super::{CONTAINER_LISTS, each_container, tolerations};
use crate::kinds::Nature;
use crate::release::Gate;
use crate::validation::builtin::volume_source::descending_path;
use crate::validation::common::json;
use crate::validation::{Field, Report, Seen};
use crate::value::{JsonParser, Quoted, Value, zip_entries};

pub(super) const MIRROR: &str = "kubernetes.io/config.mirror";
pub(super) const SECCOMP_POD: &str = "seccomp.security.alpha.kubernetes.io/pod";
/// A container's name follows each of these two.
pub(super) const SECCOMP: &str = "container.seccomp.security.alpha.kubernetes.io/";
pub(super) const APP_ARMOR: &str = "container.apparmor.security.beta.kubernetes.io/";
const TOLERATIONS: &str = "scheduler.alpha.kubernetes.io/tolerations";
const DELETION_COST: &str = "controller.kubernetes.io/pod-deletion-cost";

/// `old` is the pod or template before the write, or `null`.
pub(super) fn check(report: &mut Report, annotations: &Field, spec: &Value, old: &Value) {
    let containers =
        std::cell::LazyCell::new(|| CONTAINER_LISTS.map(|list| Seen::of(&spec[list], "name")));
    for (key, annotation) in annotations.entries() {
        if key == MIRROR && spec["nodeName"].text().is_empty() {
            let detail = "must set spec.nodeName if mirror pod annotation is set";
            report.invalid(&annotation, detail);
        } else if key == TOLERATIONS && !annotation.is_blank() {
            encoded_tolerations(report, &annotation, &old["spec"]);
        } else if key == DELETION_COST && report.is_on(Gate::PodDeletionCost) {
            let was_cost = old["metadata"]["annotations"].get(key).is_none_or(is_cost);
            if was_cost && !is_cost(annotation.value) {
                report.invalid(&annotation, "must be a 32bit integer");
            }
        } else if key == SECCOMP_POD || key.starts_with(SECCOMP) {
            seccomp(report, &annotation.named(key));
        } else if let Some(name) = key.strip_prefix(APP_ARMOR) {
            if !containers.iter().any(|names| names.has(name)) {
                report.invalid_as(&annotation, name.into(), "container not found");
            }
            if !annotation.is_blank() && profile(annotation.text()).is_none() {
                let detail = format!(
                    "invalid AppArmor profile name: {}",
                    Quoted(annotation.text())
                );
                report.invalid(&annotation, &detail);
            }
        }
    }
}

fn is_cost(value: &Value) -> bool {
    let text = value.text();
    text == "0" || !text.starts_with(['+', '0']) && text.parse::<i32>().is_ok()
}

/// The type and the local name of the profile that an annotation stands for.
pub(super) fn profile(annotation: &str) -> Option<(&str, &str)> {
    match annotation {
        "unconfined" => Some(("Unconfined", "")),
        "runtime/default" => Some(("RuntimeDefault", "")),
        _ => Some(("Localhost", annotation.strip_prefix("localhost/")?)),
    }
}

fn seccomp_profile(annotation: &str) -> Option<(&str, &str)> {
    match annotation {
        "docker/default" => profile("runtime/default"),
        _ => profile(annotation),
    }
}

fn seccomp(report: &mut Report, annotation: &Field) {
    match seccomp_profile(annotation.text()) {
        Some((_, path)) => descending_path(report, &annotation.with(&path.into())),
        None => report.invalid(annotation, "must be a valid seccomp profile"),
    }
}

fn decode_tolerations(text: &str) -> Result<Value, String> {
    if let Some(fault) = json::syntax_fault(text.as_bytes()) {
        return Err(fault);
    }
    let list = JsonParser::new(text).next_value().unwrap_or_default();
    let misfit = |value: &Value, target: &str| {
        let found = match value.type_name() {
            "integer" => "number",
            "boolean" => "bool",
            other => other,
        };
        Err(format!("json: cannot unmarshal {found} into Go {target}"))
    };
    if list.as_list().is_none() && !list.is_null() {
        return misfit(&list, "value of type []core.Toleration");
    }
    let mut tolerations = Vec::new();
    for item in list.items() {
        if item.as_map().is_none() && !item.is_null() {
            return misfit(item, "value of type core.Toleration");
        }
        let mut toleration = Value::empty_map();
        for (key, value) in item.entries().iter().filter(|(_, value)| !value.is_null()) {
            // Go matches a struct's fields whatever their case.
            let (name, field, ty) = match key.to_ascii_lowercase().as_str() {
                "key" => ("key", "Key", "string"),
                "value" => ("value", "Value", "string"),
                "operator" => ("operator", "Operator", "core.TolerationOperator"),
                "effect" => ("effect", "Effect", "core.TaintEffect"),
                "tolerationseconds" => ("tolerationSeconds", "TolerationSeconds", "int64"),
                _ => continue,
            };
            if value.type_name() != if ty == "int64" { "integer" } else { "string" } {
                return misfit(
                    value,
                    &format!("struct field Toleration.{field} of type {ty}"),
                );
            }
            toleration.set(name, value.clone());
        }
        tolerations.push(toleration);
    }
    Ok(tolerations.into())
}

fn encoded_tolerations(report: &mut Report, annotation: &Field, old: &Value) {
    let list = match decode_tolerations(annotation.text()) {
        Ok(list) => list,
        Err(problem) => {
            return report.invalid_as(&annotation.named(""), TOLERATIONS.into(), &problem);
        }
    };
    let before = report.count();
    tolerations::check(report, &annotation.named(TOLERATIONS).with(&list), old);
    for error in &mut report.verdict.errors[before..] {
        error.location = annotation.location();
    }
}

/// Where a profile is given both ways, the two must say the same.
pub(super) fn agree_with_fields(report: &mut Report, annotations: &Field, spec: &Field) {
    let is_profile = |key: &str| key.starts_with("container.") || key == SECCOMP_POD;
    if !annotations.entries().any(|(key, _)| is_profile(key)) {
        return;
    }
    let whole = spec.at("securityContext");
    if let Some(annotation) = annotations.value.get(SECCOMP_POD) {
        let annotated = seccomp_profile(annotation.text());
        agree(report, "seccomp", &whole.at("seccompProfile"), annotated);
    }
    let is_windows = spec.at("os.name").text() == "windows";
    each_container(spec, &mut |container| {
        let annotation = |prefix: &str| {
            let key = format!("{prefix}{}", container.at("name").text());
            annotations.value.get(&key).map(Value::text)
        };
        let context = container.at("securityContext");
        if let Some(annotation) = annotation(SECCOMP) {
            let annotated = seccomp_profile(annotation);
            agree(report, "seccomp", &context.at("seccompProfile"), annotated);
        }
        if let Some(annotation) = annotation(APP_ARMOR).filter(|_| !is_windows) {
            let own = context.at("appArmorProfile");
            let inherited = whole.at("appArmorProfile").blaming(&own);
            let field = if own.is_set() { &own } else { &inherited };
            agree(report, "apparmor", field, profile(annotation));
        }
    });
}

fn agree(report: &mut Report, noun: &str, field: &Field, annotated: Option<(&str, &str)>) {
    let (ty, name) = (field.at("type"), field.at("localhostProfile"));
    let (blamed, part) = match (ty.text(), annotated.unwrap_or_default()) {
        ("Localhost", ("Localhost", other)) if name.value.as_str() != Some(other) => {
            (&name, "profile")
        }
        (own @ ("Localhost" | "RuntimeDefault" | "Unconfined"), (other, _)) if own != other => {
            (&ty, "type")
        }
        _ => return,
    };
    let detail = format!("{noun} {part} in annotation and field must match");
    report.forbidden(blamed, &detail);
}

/// Those that a Pod keeps for life.
pub(super) fn unchanged(report: &mut Report, annotations: &Field, old: &Value) {
    if annotations.value.is_same(old) {
        return;
    }
    let entries = zip_entries(annotations.value.entries(), old.entries());
    for (key, _, old) in entries.filter(|(_, new, old)| new != old) {
        let noun = match key.as_str() {
            MIRROR => "mirror pod annotation",
            key if key.starts_with(APP_ARMOR) => "AppArmor annotations",
            _ => continue,
        };
        let verb = if old.is_none() {
            "add"
        } else {
            "remove or update"
        };
        report.forbidden(&annotations.key(key), &format!("may not {verb} {noun}"));
        report.mark(Nature::Immutable);
    }
}
