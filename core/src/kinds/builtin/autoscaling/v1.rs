//! `autoscaling/v1`, which has one field for CPU and keeps the rest of `v2` as JSON in annotations.

use crate::kinds::Quantity;
use crate::kinds::builtin::rule::{alternatives, at, has, put};
use crate::release::Release;
use crate::text::parse_json;
use crate::value::{Escaping, Value};

const METRICS: &str = "autoscaling.alpha.kubernetes.io/metrics";
const BEHAVIOR: &str = "autoscaling.alpha.kubernetes.io/behavior";
const CURRENT_METRICS: &str = "autoscaling.alpha.kubernetes.io/current-metrics";
const CONDITIONS: &str = "autoscaling.alpha.kubernetes.io/conditions";
pub(super) const SPEC_ANNOTATIONS: [&str; 2] = [METRICS, BEHAVIOR];
pub(super) const STATUS_ANNOTATIONS: [&str; 2] = [CURRENT_METRICS, CONDITIONS];

/// The sources of a metric, a path in `v2`, and its name in `v1`. A `*` is `target` in a spec and
/// `current` in a status.
const FIELDS: &[(&str, &str, &str)] = &[
    ("object", "describedObject", "target"),
    ("object|pods|external", "metric.name", "metricName"),
    ("object|pods", "metric.selector", "selector"),
    ("external", "metric.selector", "metricSelector"),
    ("resource|containerResource", "name", "name"),
    ("containerResource", "container", "container"),
    ("object|external", "*.value", "*Value"),
    ("object", "*.averageValue", "averageValue"),
    (
        "pods|resource|containerResource|external",
        "*.averageValue",
        "*AverageValue",
    ),
    (
        "resource|containerResource",
        "*.averageUtilization",
        "*AverageUtilization",
    ),
];

/// The quantities that `v1` writes even when they are unset.
const NEVER_UNSET: &[(&str, &str)] = &[
    ("object", "targetValue"),
    ("pods", "targetAverageValue"),
    ("object|external", "currentValue"),
    ("pods|resource|containerResource", "currentAverageValue"),
];

/// One order of keys that agrees with every Go struct in the annotations.
const KEY_ORDER: &str = "type|status|lastTransitionTime|reason|message|observedGeneration|object|pods|resource|containerResource|external|\
    target|kind|name|apiVersion|metricName|metricSelector|targetValue|currentValue|targetAverageUtilization|\
    currentAverageUtilization|targetAverageValue|currentAverageValue|selector|averageValue|container|matchLabels|\
    matchExpressions|key|operator|values|ScaleUp|ScaleDown|StabilizationWindowSeconds|SelectPolicy|Policies|Tolerance|\
    Type|Value|PeriodSeconds";

fn write_as_go(out: &mut String, value: &Value) {
    let (brackets, members): (_, Vec<(&str, &Value)>) = match value {
        Value::List(items) => (['[', ']'], items.iter().map(|item| ("", item)).collect()),
        Value::Map(map) => (
            ['{', '}'],
            alternatives(KEY_ORDER)
                .filter_map(|key| Some((key, map.get(key)?)))
                .collect(),
        ),
        _ => return out.push_str(&value.to_json(Escaping::Html)),
    };
    out.push(brackets[0]);
    for (index, (key, member)) in members.into_iter().enumerate() {
        out.extend((index > 0).then_some(","));
        out.extend(if key.is_empty() {
            [""; 3]
        } else {
            ["\"", key, "\":"]
        });
        if key == "matchLabels" {
            out.push_str(&member.to_json(Escaping::Html))
        } else {
            write_as_go(out, member)
        }
    }
    out.push(brackets[1]);
}

/// `side` is `target` or `current`.
pub(super) fn cpu_metric(side: &str, utilization: Value) -> Value {
    let mut amount = Value::map([("averageUtilization", utilization)]);
    if side == "target" {
        amount.set("type", "Utilization");
    }
    Value::map([
        ("type", "Resource".into()),
        (
            "resource",
            Value::map([("name", "cpu".into()), (side, amount)]),
        ),
    ])
}

fn cpu_utilization<'a>(metric: &'a Value, side: &str) -> Option<&'a Value> {
    let is_cpu = metric["type"].text() == "Resource" && metric["resource"]["name"].text() == "cpu";
    metric["resource"][side]
        .get("averageUtilization")
        .filter(|_| is_cpu)
}

/// The quantity fields of one source that are unset, as zero.
fn with_zeros(mut fields: Value, source: &str, side: &str) -> Value {
    for (sources, key) in NEVER_UNSET {
        if key.starts_with(side)
            && alternatives(sources).any(|one| one == source)
            && !has(&fields, key)
        {
            fields.set(key, "0");
        }
    }
    fields
}

fn convert_metric(metric: &Value, side: &str, to_v1: bool) -> Value {
    let mut converted = Value::map([("type", metric["type"].text().into())]);
    for source in alternatives("object|pods|resource|containerResource|external")
        .filter(|source| has(metric, source))
    {
        let given = if to_v1 {
            metric[source].clone()
        } else {
            with_zeros(metric[source].clone(), source, side)
        };
        let mut fields = Value::empty_map();
        for (_, v2, v1) in FIELDS
            .iter()
            .filter(|(sources, ..)| alternatives(sources).any(|one| one == source))
        {
            let (from, to) = if to_v1 { (v2, v1) } else { (v1, v2) };
            let value = at(&given, &from.replace('*', side));
            let amount = v1
                .ends_with("Value")
                .then(|| Quantity::of(value).ok())
                .flatten();
            if !value.is_null() {
                let value =
                    amount.map_or_else(|| value.clone(), |amount| amount.to_string().into());
                fields.set_in(&to.replace('*', side).split('.').collect::<Vec<_>>(), value);
            }
        }
        if to_v1 {
            fields = with_zeros(fields, source, side);
        } else if side == "target" {
            let unit = match source {
                _ if has(&fields, "target.averageUtilization") => "Utilization",
                "object" if !has(&fields, "target.averageValue") => "Value",
                "external" if has(&fields, "target.value") => "Value",
                _ => "AverageValue",
            };
            fields.set_in(&["target", "type"], unit);
        }
        converted.set(source, fields);
    }
    converted
}

/// The behaviour is written from a Go type without JSON names: in capitals, and with `null` for
/// what is unset.
fn convert_behavior(value: &Value, to_v1: bool, level: usize) -> Value {
    const LEVELS: [&str; 3] = [
        "ScaleUp|ScaleDown",
        "StabilizationWindowSeconds|SelectPolicy|Policies|Tolerance",
        "Type|Value|PeriodSeconds",
    ];
    match (value, LEVELS.get(level)) {
        (Value::List(items), _) => Value::list(
            items
                .iter()
                .map(|item| convert_behavior(item, to_v1, level)),
        ),
        (Value::Map(map), Some(names)) => {
            let mut converted = Value::empty_map();
            for name in alternatives(names) {
                let given = map.iter().find(|(key, _)| key.eq_ignore_ascii_case(name));
                let member = given
                    .map(|(_, member)| convert_behavior(member, to_v1, level + 1))
                    .unwrap_or_default();
                if to_v1 {
                    converted.set(name, member);
                } else {
                    put(
                        &mut converted,
                        &(name[..1].to_ascii_lowercase() + &name[1..]),
                        member,
                    );
                }
            }
            converted
        }
        _ => value.clone(),
    }
}

pub(super) fn drop_annotations(scaler: &mut Value) {
    for key in SPEC_ANNOTATIONS.into_iter().chain(STATUS_ANNOTATIONS) {
        scaler.remove_in(&["metadata", "annotations", key]);
    }
    if scaler["metadata"]["annotations"].entries().is_empty() {
        scaler.remove_in(&["metadata", "annotations"]);
    }
}

pub(super) fn from_v2(v2: &Value) -> Value {
    let mut v1 = v2.clone();
    drop_annotations(&mut v1);
    let mut take = |half, key| v1.remove_in(&[half, key]).unwrap_or_default();
    let (metrics, behavior) = (take("spec", "metrics"), take("spec", "behavior"));
    let (current, conditions) = (
        take("status", "currentMetrics"),
        take("status", "conditions"),
    );
    if let Some(target) = metrics
        .items()
        .iter()
        .find_map(|metric| cpu_utilization(metric, "target"))
    {
        v1.set_in(&["spec", "targetCPUUtilizationPercentage"], target.clone());
    }
    if let Some(now) = current
        .items()
        .iter()
        .rev()
        .find_map(|metric| cpu_utilization(metric, "current"))
    {
        v1.set_in(&["status", "currentCPUUtilizationPercentage"], now.clone());
    }
    let others = metrics
        .items()
        .iter()
        .filter(|metric| cpu_utilization(metric, "target").is_none());
    for (key, value) in [
        (
            METRICS,
            Value::list(others.map(|metric| convert_metric(metric, "target", true))),
        ),
        (BEHAVIOR, convert_behavior(&behavior, true, 0)),
        (
            CURRENT_METRICS,
            Value::list(
                current
                    .items()
                    .iter()
                    .map(|metric| convert_metric(metric, "current", true)),
            ),
        ),
        (CONDITIONS, conditions),
    ] {
        if has(&value, "") {
            let mut text = String::new();
            write_as_go(&mut text, &value);
            v1.set_in(&["metadata", "annotations", key], text);
        }
    }
    v1
}

/// Beside an average, the value that `v1` cannot leave unset means nothing.
fn drop_zero_value(metric: &mut Value) {
    let target = &metric["object"]["target"];
    if has(target, "averageValue") && target["value"].text() == "0" {
        metric.remove_in(&["object", "target", "value"]);
    }
}

/// An annotation that is not JSON is dropped in silence, as on the server.
pub(super) fn to_v2(v1: &Value, release: Release) -> Value {
    let annotation =
        |key| parse_json(v1["metadata"]["annotations"][key].text()).unwrap_or_default();
    let metrics_in = |key, side| -> Vec<Value> {
        annotation(key)
            .items()
            .iter()
            .map(|metric| convert_metric(metric, side, false))
            .collect()
    };
    let mut v2 = v1.clone();
    drop_annotations(&mut v2);
    let (mut metrics, mut current) = (
        metrics_in(METRICS, "target"),
        metrics_in(CURRENT_METRICS, "current"),
    );
    if release.since(36) {
        metrics.iter_mut().for_each(drop_zero_value);
    }
    let target = v2
        .remove_in(&["spec", "targetCPUUtilizationPercentage"])
        .filter(|target| !target.is_null());
    metrics.extend(
        target
            .or(metrics.is_empty().then_some(80.into()))
            .map(|target| cpu_metric("target", target)),
    );
    let now = v2
        .remove_in(&["status", "currentCPUUtilizationPercentage"])
        .filter(|now| !now.is_null() && current.is_empty());
    current.extend(now.map(|now| cpu_metric("current", now)));
    let behavior = Some(convert_behavior(&annotation(BEHAVIOR), false, 0))
        .filter(|rules| !rules.entries().is_empty());
    for (half, key, value) in [
        ("spec", "metrics", metrics.into()),
        ("spec", "behavior", behavior.unwrap_or_default()),
        ("status", "currentMetrics", current.into()),
        (
            "status",
            "conditions",
            annotation(CONDITIONS).items().to_vec().into(),
        ),
    ] {
        if has(&value, "") {
            v2.set_in(&[half, key], value);
        }
    }
    v2
}
