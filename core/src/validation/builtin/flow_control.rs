//! FlowSchemas and PriorityLevelConfigurations.

use super::rbac;
use crate::kinds::names;
use crate::text::parse_json;
use crate::validation::common::{declarative, labels, lists};
use crate::validation::{Field, Report};

pub(super) fn schema(report: &mut Report, schema: &Field, old: &Field) {
    labels::known_finalizers(report, schema);
    let (name, spec) = (schema.value["metadata"]["name"].text(), schema.at("spec"));
    let precedence = spec.at("matchingPrecedence");
    match precedence.int() {
        ..=0 => report.invalid_int(&precedence, "must be a positive value"),
        10_001.. => report.invalid(&precedence, "must not be greater than 10000"),
        1 if name != "exempt" => report.invalid(
            &precedence,
            "only the schema named 'exempt' may have matchingPrecedence 1",
        ),
        _ => {}
    }
    if let Some(method) = spec.get("distinguisherMethod") {
        const METHODS: [&str; 2] = ["ByNamespace", "ByUser"];
        let kind = method.at("type");
        if !METHODS.contains(&kind.text()) {
            report.unsupported(&kind.with(method.value), &METHODS);
        }
    }
    let level = spec.at("priorityLevelConfiguration.name");
    if level.is_blank() {
        report.required(&level, "must reference a priority level");
    }
    report.optional_form(&level, names::dns_subdomain);
    for one in spec.at("rules").items() {
        rule(report, &one);
    }
    if let Some(json) = mandatory_schema(name) {
        fixed(report, &spec, name, &json);
    }
    status(report, schema, old);
}

/// The spec of a schema that every server has.
fn mandatory_schema(name: &str) -> Option<String> {
    let (settings, groups): (_, &[&str]) = match name {
        "exempt" => (r#""matchingPrecedence":1"#, &["masters"]),
        "catch-all" => (
            r#""matchingPrecedence":10000,"distinguisherMethod":{"type":"ByUser"}"#,
            &["unauthenticated", "authenticated"],
        ),
        _ => return None,
    };
    let subject = |group| format!(r#"{{"kind":"Group","group":{{"name":"system:{group}"}}}}"#);
    let subjects: Vec<String> = groups.iter().map(subject).collect();
    const EVERYTHING: &str = r#"
        "resourceRules":[{"verbs":["*"],"apiGroups":["*"],"resources":["*"],"namespaces":["*"],
            "clusterScope":true}],
        "nonResourceRules":[{"verbs":["*"],"nonResourceURLs":["*"]}]"#;
    Some(format!(
        r#"{{{settings},"priorityLevelConfiguration":{{"name":"{name}"}},
            "rules":[{{"subjects":[{}],{EVERYTHING}}}]}}"#,
        subjects.join(",")
    ))
}

fn fixed(report: &mut Report, spec: &Field, name: &str, json: &str) {
    if parse_json(json).is_ok_and(|fixed| fixed != *spec.value) {
        let detail = format!("spec of '{name}' must equal the fixed value");
        report.invalid(spec, &detail);
    }
}

/// Both kinds have the same status.
pub(super) fn status(report: &mut Report, object: &Field, _: &Field) {
    let conditions = object.at("status.conditions");
    report.unique(&conditions, "type");
    for condition in conditions.items() {
        report.require(&condition.at("type"));
    }
}

fn at_least_one(report: &mut Report, rule: &Field, name: &str) {
    if rule.at(name).is_blank() {
        let detail = format!("{name} must contain at least one value");
        report.required(&rule.at(name), &detail);
    }
}

fn rule(report: &mut Report, rule: &Field) {
    at_least_one(report, rule, "subjects");
    for one in rule.at("subjects").items() {
        subject(report, &one);
    }
    let (of_resources, of_urls) = (rule.at("resourceRules"), rule.at("nonResourceRules"));
    if of_resources.is_blank() && of_urls.is_blank() {
        let detail = "at least one of resourceRules and nonResourceRules has to be non-empty";
        report.required(rule, detail);
    }
    for one in of_resources.items() {
        resource_rule(report, &one);
    }
    for one in of_urls.items() {
        verbs(report, &one);
        at_least_one(report, &one, "nonResourceURLs");
        let urls = one.at("nonResourceURLs");
        if !lists::lone_wildcard(report, &urls, "non-resource URLs") {
            urls.items().for_each(|url| url_pattern(report, &url));
        }
    }
}

fn subject(report: &mut Report, subject: &Field) {
    const KINDS: [&str; 3] = ["Group", "ServiceAccount", "User"];
    let kind = subject.at("kind");
    if !KINDS.contains(&kind.text()) {
        return report.unsupported(&kind, &KINDS);
    }
    for (of_kind, name) in KINDS.into_iter().zip(["group", "serviceAccount", "user"]) {
        let member = subject.at(name);
        match (kind.text() == of_kind, member.is_set()) {
            (true, true) if of_kind == "ServiceAccount" => service_account(report, &member),
            (true, true) => report.require_all(&member, &["name"]),
            (true, false) => {
                let detail = format!("{name} is required when subject kind is '{of_kind}'");
                report.required(&member, &detail);
            }
            (false, true) => {
                let detail = format!("{name} is forbidden when subject kind is not '{of_kind}'");
                report.forbidden(&member, &detail);
            }
            (false, false) => {}
        }
    }
}

fn service_account(report: &mut Report, account: &Field) {
    let (name, namespace) = (account.at("name"), account.at("namespace"));
    if name.text() != "*" {
        report.required_form(&name, names::dns_subdomain);
    }
    if namespace.is_blank() {
        report.required(&namespace, "must specify namespace for service account");
    }
    report.optional_form(&namespace, names::dns_label);
}

fn verbs(report: &mut Report, rule: &Field) {
    const VERBS: [&str; 9] = [
        "create",
        "delete",
        "deletecollection",
        "get",
        "list",
        "patch",
        "proxy",
        "update",
        "watch",
    ];
    at_least_one(report, rule, "verbs");
    let verbs = rule.at("verbs");
    if !lists::lone_wildcard(report, &verbs, "verbs")
        && verbs.items().any(|verb| !VERBS.contains(&verb.text()))
    {
        report.unsupported(&verbs, &VERBS);
    }
}

fn resource_rule(report: &mut Report, rule: &Field) {
    verbs(report, rule);
    rbac::groups_and_resources(report, rule);
    lists::lone_wildcard(report, &rule.at("apiGroups"), "api groups");
    lists::lone_wildcard(report, &rule.at("resources"), "resources");
    let namespaces = rule.at("namespaces");
    if namespaces.is_blank() && !rule.at("clusterScope").is_true() {
        let detail =
            "resource rules that are not cluster scoped must supply at least one namespace";
        report.required(&namespaces, detail);
    }
    if lists::lone_wildcard(report, &namespaces, "namespaces") {
        return;
    }
    for namespace in namespaces.items() {
        for complaint in names::dns_label(namespace.text()) {
            let detail =
                format!("each member of this list must be '*' or a DNS-1123 label; {complaint}");
            report.invalid(&namespace, &detail);
        }
    }
}

fn url_pattern(report: &mut Report, url: &Field) {
    let detail = match url.text() {
        "" => "must not be empty",
        path if !path.starts_with('/') => "must start with slash",
        path if path.contains(' ') => "must not contain white-space",
        path if path.contains("//") => "must not contain double slash",
        path if path.strip_suffix("/*").unwrap_or(path).contains('*') => {
            "wildcard can only do suffix matching"
        }
        _ => return,
    };
    report.invalid(url, detail);
}

pub(super) fn level(report: &mut Report, level: &Field, old: &Field) {
    const RESERVED: &str = "flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares";
    labels::known_finalizers(report, level);
    let annotations = level.at("metadata.annotations");
    if annotations.key(RESERVED).is_set() {
        let detail = format!("annotation '{RESERVED}' is forbidden");
        report.forbidden(&annotations.key(RESERVED).named(""), &detail);
    }
    let (name, spec) = (level.value["metadata"]["name"].text(), level.at("spec"));
    let [kind, limited, exempt] = ["type", "limited", "exempt"].map(|name| spec.at(name));
    if (name == "exempt") != (kind.text() == "Exempt") {
        report.invalid(&kind, "must be 'Exempt' if and only if `name` is 'exempt'");
    }
    match kind.text() {
        "Exempt" => {
            unwanted(report, &limited, "must be nil if the type is not Limited");
            shares(report, &exempt);
        }
        "Limited" => {
            unwanted(report, &exempt, "must be nil if the type is Limited");
            declarative::require(report, &limited, "must not be empty when type is Limited");
            if limited.is_set() {
                limits(report, &limited);
            }
        }
        _ => unknown_type(report, &kind, &["Exempt", "Limited"], &[exempt, limited]),
    }
    if kind.text() != "Limited" && spec.at("limited").is_set() && declarative::is_enforced(report) {
        response_by_tags(report, &spec.at("limited.limitResponse"));
    }
    if name == "exempt" && (kind.text() != "Exempt" || limited.is_set()) {
        let detail = "spec of 'exempt' except the 'spec.exempt' field must equal the fixed value";
        report.invalid(&spec, detail);
    } else if name == "catch-all" {
        let json = r#"{"type":"Limited","limited":{"nominalConcurrencyShares":5,
            "lendablePercent":0,"limitResponse":{"type":"Reject"}}}"#;
        fixed(report, &spec, name, json);
    }
    status(report, level, old);
}

/// Tags hold in a member that the type does not name, too.
fn response_by_tags(report: &mut Report, response: &Field) {
    let (kind, queuing) = (response.at("type"), response.at("queuing"));
    report.require(&kind);
    match kind.text() {
        "Queue" if queuing.is_set() => {}
        "Queue" => report.required(&queuing, ""),
        _ => unwanted(report, &queuing, ""),
    }
}

/// A member of a union that its type does not name.
fn unwanted(report: &mut Report, member: &Field, detail: &str) {
    if member.is_set() {
        report.forbidden(member, declarative::detail(report, detail));
    }
}

fn unknown_type(report: &mut Report, kind: &Field, supported: &[&str], members: &[Field]) {
    if !report.release().since(36) || report.require(kind) {
        report.unsupported(kind, supported);
    }
    if declarative::is_enforced(report) {
        members.iter().for_each(|one| unwanted(report, one, ""));
    }
}

fn shares(report: &mut Report, settings: &Field) {
    let nominal = settings.at("nominalConcurrencyShares");
    if nominal.int() < 0 {
        report.invalid(&nominal, "must be a non-negative integer");
    }
    report.range(&settings.at("lendablePercent"), 0, 100);
}

fn limits(report: &mut Report, limited: &Field) {
    shares(report, limited);
    let borrowing = limited.at("borrowingLimitPercent");
    if borrowing.int() < 0 {
        report.invalid(&borrowing, "if specified, must be a non-negative integer");
    }
    let (kind, queuing) = (
        limited.at("limitResponse.type"),
        limited.at("limitResponse.queuing"),
    );
    match kind.text() {
        "Reject" => {
            let detail = "must be nil if limited.limitResponse.type is not Limited";
            unwanted(report, &queuing, detail);
        }
        "Queue" if queuing.is_set() => queues(report, &queuing),
        "Queue" => {
            let detail = "must not be empty if limited.limitResponse.type is Limited";
            declarative::require(report, &queuing, detail);
        }
        _ => unknown_type(report, &kind, &["Queue", "Reject"], &[queuing]),
    }
}

fn queues(report: &mut Report, queuing: &Field) {
    let (queues, hand) = (queuing.at("queues"), queuing.at("handSize"));
    for number in [&queuing.at("queueLengthLimit"), &queues, &hand] {
        if number.int() <= 0 {
            report.invalid_int(number, "must be positive");
        }
    }
    let (deck_size, hand_size) = (queues.int(), hand.int());
    if deck_size > 10_000_000 {
        report.invalid(&queues, "must not be greater than 10000000");
    }
    // A hand is dealt from 60 bits of a hash.
    let deals = u32::try_from(hand_size).map(|size| deck_size.checked_pow(size));
    if hand_size > deck_size.max(0) {
        let detail = format!("should not be greater than queues ({deck_size})");
        report.invalid(&hand, &detail);
    } else if deals.is_ok_and(|deals| deals.is_none_or(|deals| deals > 1 << 60)) {
        let detail = format!(
            "required entropy bits of deckSize {deck_size} and handSize {hand_size} should not be \
             greater than 60"
        );
        report.invalid(&hand, &detail);
    }
}
