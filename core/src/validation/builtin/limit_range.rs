//! LimitRanges.

use std::collections::BTreeSet;

use crate::validation::common::{labels, resources};
use crate::validation::{Field, Report};

const RATIO: &str = "maxLimitRequestRatio";

pub(super) fn limit_range(report: &mut Report, range: &Field, _: &Field) {
    labels::known_finalizers(report, range);
    let limits = range.at("spec.limits");
    report.unique(&limits, "type");
    for one in limits.items() {
        limit(report, &one);
    }
}

fn limit(report: &mut Report, limit: &Field) {
    let kind = limit.at("type");
    let count = report.count();
    report.qualified_name(&kind);
    const STANDARD: [&str; 3] = ["Pod", "Container", "PersistentVolumeClaim"];
    let is_standard = STANDARD.contains(&kind.text());
    if report.count() == count && !is_standard && !kind.text().contains('/') {
        report.invalid(&kind, "must be a standard limit type or fully qualified");
        report.choice(&STANDARD);
    }
    let mut checked = limit.value.clone();
    if kind.text() == "Pod" {
        let defaults = ["default", "defaultRequest"];
        let detail = "may not be specified when `type` is 'Pod'";
        report.forbid_all(limit, &defaults, detail);
        defaults.iter().for_each(|key| drop(checked.remove(key)));
    }
    let has_size = limit.at("min.storage").is_set() || limit.at("max.storage").is_set();
    if kind.text() == "PersistentVolumeClaim" && !has_size {
        let detail =
            "either minimum or maximum storage value is required, but neither was provided";
        report.required(&limit.at("max").named("limits"), detail);
    }
    let limit = limit.with(&checked);
    let mut names = BTreeSet::new();
    let lists = ["max", "min", "default", "defaultRequest", RATIO].map(|key| limit.at(key));
    for (name, amount) in lists.iter().flat_map(Field::entries) {
        names.insert(name);
        match kind.text() {
            "Pod" | "Container" => resources::container_name(report, name, &amount),
            _ => resources::name(report, name, &amount),
        }
    }
    for name in names {
        let [max, min, default, request, ratio] = lists.each_ref().map(|list| list.key(name));
        order(report, [&min, &request, &default, &max]);
        if ratio.is_set() {
            ratio_within(report, &ratio, &min, &max);
        }
        let has_both = default.is_set() && request.is_set();
        if has_both
            && !resources::may_overcommit(name)
            && resources::compare(&default, &request).is_ne()
        {
            let detail = format!(
                "default value {} must equal to defaultRequest value {} in {name}",
                default.text(),
                request.text()
            );
            report.invalid(&request, &detail);
            report.clash(&[&default, &request]);
        }
    }
}

/// One resource's amounts may not fall from each to the next.
fn order(report: &mut Report, [min, request, default, max]: [&Field; 4]) {
    // The lesser and the greater with the server's words for them, the one that it blames, and the
    // one that it shows.
    for ((lesser, of_lesser), (greater, of_greater), blamed, shown) in [
        ((min, "min"), (max, "max"), min, min),
        ((min, "min"), (request, "default request"), request, request),
        ((request, "default request"), (max, "max"), request, request),
        (
            (request, "default request"),
            (default, "default limit"),
            request,
            request,
        ),
        ((min, "min"), (default, "default"), default, min),
        ((default, "default"), (max, "max"), default, max),
    ] {
        if lesser.is_set() && greater.is_set() && resources::compare(lesser, greater).is_gt() {
            let detail = format!(
                "{of_lesser} value {} is greater than {of_greater} value {}",
                lesser.text(),
                greater.text()
            );
            report.invalid_as(blamed, shown.value.clone(), &detail);
            report.clash(&[lesser, greater]);
        }
    }
}

fn ratio_within(report: &mut Report, ratio: &Field, min: &Field, max: &Field) {
    let millis = |amount: &Field| resources::millis(amount.text()).map(|millis| millis as f64);
    let Some(value) = millis(ratio).map(|millis| millis / 1000.0) else {
        return;
    };
    if value < 1.0 {
        report.invalid(ratio, &format!("ratio {} is less than 1", ratio.text()));
    }
    if let (Some(min), Some(max)) = (millis(min), millis(max))
        && value > max / min
    {
        let spread = match max / min {
            f64::NEG_INFINITY => "-Inf".into(),
            spread => six_places(spread),
        };
        let detail = format!("ratio {} is greater than max/min = {spread}", ratio.text());
        report.invalid(ratio, &detail);
    }
}

/// Go's `%f`. Rust's own way to a fixed precision would add kilobytes to the engine.
fn six_places(number: f64) -> String {
    let sign = if number.is_sign_negative() { "-" } else { "" };
    let whole = number.abs().trunc();
    let millionths = ((number.abs() - whole) * 1e6).round_ties_even() as u64;
    let whole = (whole as u64).saturating_add(millionths / 1_000_000);
    format!("{sign}{whole}.{:06}", millionths % 1_000_000)
}
