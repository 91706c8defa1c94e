//! HorizontalPodAutoscalers. The server checks both versions in the form of `v2`.

use crate::kinds::{Nature, names};
use crate::release::Gate;
use crate::validation::common::{declarative, labels, resources};
use crate::validation::{Field, Report};
use crate::value::{Location, Step, Value};

/// Each source's field and type, in the order in which the server looks for one.
const SOURCES: [(&str, &str); 5] = [
    ("object", "Object"),
    ("external", "External"),
    ("pods", "Pods"),
    ("resource", "Resource"),
    ("containerResource", "ContainerResource"),
];

pub(super) fn autoscaler(report: &mut Report, scaler: &Field, old: &Field) {
    labels::known_finalizers(report, scaler);
    let (new, old) = (in_v2(report, scaler), in_v2(report, old));
    spec(
        report,
        &Field::root(&new).at("spec"),
        &Field::root(&old).at("spec"),
    );
    locate_in_v1(report, scaler, &new);
}

pub(super) fn status(report: &mut Report, scaler: &Field, _: &Field) {
    labels::known_finalizers(report, scaler);
    let converted = in_v2(report, scaler);
    let status = scaler.at("status").with(&converted["status"]);
    for condition in status.at("conditions").items() {
        report.non_negative(&condition.at("observedGeneration"));
    }
    report.all_non_negative(&status, &["currentReplicas", "desiredReplicas"]);
}

fn is_v1(scaler: &Field) -> bool {
    scaler.value["apiVersion"].text() == "autoscaling/v1"
}

fn in_v2(report: &Report, scaler: &Field) -> Value {
    match report.candidate.kind.in_version("autoscaling/v2") {
        Some(v2) if is_v1(scaler) => v2.codec().converted(scaler.value),
        _ => scaler.value.clone(),
    }
}

/// In `v1`, the last metric has a field if it is that of CPU, and the rest is in annotations.
fn locate_in_v1(report: &mut Report, scaler: &Field, v2: &Value) {
    if !is_v1(scaler) {
        return;
    }
    let cpu = scaler.at("spec.targetCPUUtilizationPercentage");
    let last = Step::Index(v2["spec"]["metrics"].items().len().saturating_sub(1));
    for error in &mut report.verdict.errors {
        error.location = match &error.location[..] {
            [_, Step::Key(key), index, ..]
                if key == "metrics" && *index == last && cpu.is_set() =>
            {
                cpu.location()
            }
            [_, Step::Key(key), ..] if key == "metrics" || key == "behavior" => {
                let annotation = format!("autoscaling.alpha.kubernetes.io/{key}");
                Location::of_keys(&["metadata", "annotations", &annotation])
            }
            _ => continue,
        };
        error.nature = Nature::Plain;
    }
}

fn spec(report: &mut Report, spec: &Field, old: &Field) {
    replicas(report, spec, old);
    let (target, old_target) = (spec.at("scaleTargetRef"), old.at("scaleTargetRef"));
    reference(report, &target);
    let is_same = |key: &str| target.value[key] == old_target.value[key];
    if !(old.is_set() && is_same("apiVersion") && is_same("kind")) {
        let needs_group = target.at("kind").text() != "ReplicationController";
        api_version(report, &target.at("apiVersion"), needs_group);
    }
    let any_version = old.at("metrics").items().any(|metric| {
        let version = metric.at("object.describedObject.apiVersion");
        metric.at("type").text() == "Object" && version.text().matches('/').count() > 1
    });
    let metrics = spec.at("metrics");
    for one in metrics.items() {
        metric(report, &one, any_version);
    }
    let needs_no_pods = |one: Field| matches!(one.at("type").text(), "Object" | "External");
    if spec.value["minReplicas"] == 0.into() && !metrics.items().any(needs_no_pods) {
        let detail = "must specify at least one Object or External metric to support scaling to \
                      zero replicas";
        report.forbidden(&metrics, detail);
    }
    for direction in ["behavior.scaleUp", "behavior.scaleDown"] {
        if let Some(rules) = spec.get(direction) {
            scaling_rules(report, &rules);
        }
    }
}

fn replicas(report: &mut Report, spec: &Field, old: &Field) {
    let (min, max) = (spec.at("minReplicas"), spec.at("maxReplicas"));
    if report.is_on(Gate::HPAScaleToZero) || old.value["minReplicas"] == 0.into() {
        report.non_negative(&min);
    } else if min.int() < 1 {
        report.invalid_int(&min, "must be greater than or equal to 1");
    }
    match max.int() {
        1.. => {}
        _ if !report.release().since(36) => report.invalid_int(&max, "must be greater than 0"),
        0 => declarative::require(report, &max, "must be set and greater than 0"),
        _ => report.invalid_int(&max, "must be greater than or equal to 1"),
    }
    if max.int() < min.int() {
        report.invalid_int(&max, "must be greater than or equal to `minReplicas`");
        report.clash(&[&min, &max]);
    }
}

fn reference(report: &mut Report, reference: &Field) {
    report.required_form(&reference.at("kind"), names::path_segment);
    report.required_form(&reference.at("name"), names::path_segment);
}

fn api_version(report: &mut Report, version: &Field, needs_group: bool) {
    let text = version.text();
    if text.matches('/').count() > 1 {
        report.invalid(version, &format!("unexpected GroupVersion string: {text}"));
    } else if needs_group && text.find('/').unwrap_or(0) == 0 {
        report.invalid(version, "apiVersion must specify API group");
    }
}

fn metric(report: &mut Report, metric: &Field, any_version: bool) {
    let kind = metric.at("type");
    if kind.is_blank() {
        report.required(&kind, "must specify a metric source type");
    }
    let types = [
        "ContainerResource",
        "External",
        "Object",
        "Pods",
        "Resource",
    ];
    report.one_of(&kind, &types);
    let is_set = |name: &str| metric.at(name).is_set();
    if let Some((name, _)) = SOURCES.iter().find(|(name, _)| is_set(name)) {
        source(report, &metric.at(name), name, any_version);
    }
    let has_several = SOURCES.iter().filter(|(name, _)| is_set(name)).count() > 1;
    for (name, of_type) in SOURCES {
        let source = metric.at(name);
        if kind.text() == of_type && !source.is_set() {
            let detail = "must populate information for the given metric source";
            report.required(&source, detail);
        } else if kind.text() != of_type && source.is_set() && has_several {
            report.forbidden(&source, "must populate the given metric source only");
            report.clash_among(metric, &SOURCES.map(|(name, _)| name));
        }
    }
}

fn source(report: &mut Report, source: &Field, name: &str, any_version: bool) {
    let must_specify = |report: &mut Report, field: &Field, what: &str| {
        if field.is_blank() {
            report.required(field, &format!("must specify a {what}"));
        }
        !field.is_blank()
    };
    if let Some(object) = source.get("describedObject") {
        reference(report, &object);
        if !any_version {
            api_version(report, &object.at("apiVersion"), false);
        }
    }
    if let "object" | "external" | "pods" = name {
        let metric = source.at("metric.name");
        must_specify(report, &metric, "metric name");
        report.form(&metric, names::path_segment);
    } else {
        let (resource, container) = (source.at("name"), source.at("container"));
        let is_named = must_specify(report, &resource, "resource name");
        if name == "containerResource" {
            if is_named {
                resources::container_name(report, resource.text(), &resource);
            }
            must_specify(report, &container, "container");
            report.optional_form(&container, names::dns_label);
        }
    }
    target(report, &source.at("target"), name);
}

fn target(report: &mut Report, target: &Field, source: &str) {
    let kind = target.at("type");
    if kind.is_blank() {
        report.required(&kind, "must specify a metric target type");
    }
    const TYPES: [&str; 3] = ["Utilization", "Value", "AverageValue"];
    if !TYPES.contains(&kind.text()) {
        report.invalid(&kind, "must be either Utilization, Value, or AverageValue");
        report.choice(&TYPES);
    }
    let [value, average, utilization] =
        ["value", "averageValue", "averageUtilization"].map(|name| target.at(name));
    // `v1` shows a zero for an object metric that has only an average. It is not in storage.
    let is_only_shown = report.candidate.sent.is_null() && average.is_set() && value.text() == "0";
    for amount in [&value, &average].into_iter().skip(is_only_shown.into()) {
        if amount.is_set() && resources::sign(amount).is_le() {
            report.invalid(amount, "must be positive");
        }
    }
    if utilization.is_set() && utilization.int() < 1 {
        report.invalid(&utilization, "must be greater than 0");
    }
    match source {
        "object" if !value.is_set() && !average.is_set() => {
            report.required(&average, "must set either a target value or averageValue");
        }
        "pods" if !average.is_set() => {
            report.required(&average, "must specify a positive target averageValue");
        }
        "external" => {
            let words = ["a target value for metric", "a per-pod target"];
            exactly_one(report, &value, &average, words);
        }
        "resource" | "containerResource" => {
            let words = ["a target raw value", "a target utilization"];
            exactly_one(report, &average, &utilization, words);
        }
        _ => {}
    }
}

fn exactly_one(report: &mut Report, first: &Field, second: &Field, [one, other]: [&str; 2]) {
    if !first.is_set() && !second.is_set() {
        report.required(second, &format!("must set either {one} or {other}"));
    } else if first.is_set() && second.is_set() {
        report.forbidden(first, &format!("may not set both {one} and {other}"));
        report.clash(&[first, second]);
    }
}

fn scaling_rules(report: &mut Report, rules: &Field) {
    let window = rules.at("stabilizationWindowSeconds");
    match window.int() {
        ..0 => report.invalid(&window, "must be greater than or equal to zero"),
        3601.. => report.invalid(&window, "must be less than or equal to 3600"),
        _ => {}
    }
    report.optional_one_of(&rules.at("selectPolicy"), &["Disabled", "Max", "Min"]);
    let policies = rules.at("policies");
    // Defaulting fills in a list that is missing, and not one that is empty.
    let sent = report.candidate.sent.at(&policies.location());
    if policies.is_blank() || sent == Some(&Value::list([])) {
        report.required(&policies, "must specify at least one Policy");
    }
    for policy in policies.items() {
        report.one_of(&policy.at("type"), &["Percent", "Pods"]);
        let period = policy.at("periodSeconds");
        for number in [&policy.at("value"), &period] {
            if number.int() <= 0 {
                report.invalid_int(number, "must be greater than zero");
            }
        }
        if period.int() > 1800 {
            report.invalid(&period, "must be less than or equal to 1800");
        }
    }
    resources::non_negative(report, &rules.at("tolerance"));
}
