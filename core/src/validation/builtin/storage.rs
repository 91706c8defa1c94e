//! StorageClasses, VolumeAttributesClasses and CSIDrivers.

use crate::kinds::Nature;
use crate::release::Gate;
use crate::validation::common::{declarative, in_memory, labels, lists, node_selector};
use crate::validation::{Field, Report};
use crate::value::Value;

pub(super) fn class(report: &mut Report, class: &Field, old: &Field) {
    labels::known_finalizers(report, class);
    driver_name(report, &class.at("provisioner"));
    parameters(report, &class.at("parameters"));
    if let Some(policy) = class.filled("reclaimPolicy") {
        report.one_of(&policy, &["Delete", "Retain"]);
    }
    let binding = class.at("volumeBindingMode");
    report.one_of(&binding, &["Immediate", "WaitForFirstConsumer"]);
    topologies(report, &class.at("allowedTopologies"));
    if !old.is_set() {
        return;
    }
    for name in ["parameters", "provisioner", "reclaimPolicy"] {
        if report.release().since(36) {
            declarative::immutable(report, &class.at(name), &old.at(name));
        } else {
            no_updates(report, class, old, name);
        }
    }
    declarative::immutable(report, &binding, &old.at("volumeBindingMode"));
}

pub(super) fn attributes_class(report: &mut Report, class: &Field, old: &Field) {
    labels::known_finalizers(report, class);
    driver_name(report, &class.at("driverName"));
    let given = class.at("parameters");
    parameters(report, &given);
    if given.is_blank() {
        report.required(&given, "must contain at least one key/value pair");
    }
    if old.is_set() {
        no_updates(report, class, old, "driverName");
        no_updates(report, class, old, "parameters");
    }
}

fn no_updates(report: &mut Report, class: &Field, old: &Field, name: &str) {
    let field = class.at(name);
    if in_memory::differs(report, &field, &old.at(name)) {
        report.forbidden(&field, &format!("updates to {name} are forbidden."));
        report.mark(Nature::Immutable);
    }
}

fn driver_name(report: &mut Report, name: &Field) {
    if report.require(name) {
        report.qualified_name(&name.with(&name.text().to_ascii_lowercase().into()));
    }
}

fn parameters(report: &mut Report, parameters: &Field) {
    const MAX_BYTES: usize = 256 << 10;
    if parameters.len() > 512 {
        return report.too_long(parameters, 512);
    }
    let mut size = 0;
    for (key, value) in parameters.entries() {
        size += key.len() + value.text().len();
        if key.is_empty() {
            report.invalid_as(&value.named(""), "".into(), "field can not be empty.");
        }
    }
    if size > MAX_BYTES {
        report.too_long(parameters, MAX_BYTES);
    }
}

fn topologies(report: &mut Report, terms: &Field) {
    let mut meanings = Vec::new();
    for term in terms.items() {
        let (expressions, mut meaning) = (term.at("matchLabelExpressions"), Vec::new());
        for expression in expressions.items() {
            let (key, values) = (expression.at("key"), expression.at("values"));
            report.require(&values);
            report.unique(&values, "");
            report.qualified_name(&key);
            if let Some(advice) = node_selector::deprecation(key.text()) {
                report.warn(&key, &advice);
            }
            let mut set: Vec<&Value> = values.value.items().iter().collect();
            set.sort();
            set.dedup();
            meaning.push((key.text().into(), Value::list(set.into_iter().cloned())));
        }
        report.unique(&expressions, "key");
        if meaning.is_empty() {
            // The server compares each term with blanks too, so an empty one repeats itself.
            report.duplicate_as(&expressions, "".into(), &expressions);
            report.mark(Nature::Plain);
        }
        let meaning = Value::Map(meaning.into_iter().collect());
        meanings.push(Value::map([("meaning", meaning)]));
    }
    let meanings = Value::from(meanings);
    for (term, first) in lists::repeats(&terms.with(&meanings), &["meaning"]) {
        report.duplicate_as(&term.at("matchLabelExpressions"), "".into(), &first);
        report.clash(&[&first, &term]);
    }
}

pub(super) fn driver(report: &mut Report, driver: &Field, old: &Field) {
    labels::known_finalizers(report, driver);
    let (spec, old) = (driver.at("spec"), old.at("spec"));
    report.optional_one_of(
        &spec.at("fsGroupPolicy"),
        &["File", "None", "ReadWriteOnceWithFSType"],
    );
    tokens(report, &spec, &old);
    let modes = spec.at("volumeLifecycleModes");
    for mode in modes.items() {
        report.one_of(&mode.named(""), &["Persistent", "Ephemeral"]);
    }
    let period = spec.at("nodeAllocatableUpdatePeriodSeconds");
    if period.is_set() && period.int() < 10 {
        report.invalid(&period, "must be greater than or equal to 10 seconds");
    }
    if old.is_set() {
        // The server misspells this one.
        let attach = spec.at("attachRequired").named("attachedRequired");
        report.immutable(&attach, &old.at("attachRequired"));
        report.immutable(&modes, &old.at("volumeLifecycleModes"));
    }
}

fn tokens(report: &mut Report, spec: &Field, old: &Field) {
    let requests = spec.at("tokenRequests");
    let mut audiences = crate::validation::Seen::default();
    for (position, request) in requests.items().enumerate() {
        if let Some(first) = audiences.repeat(request.value["audience"].text(), position) {
            report.repeated(&requests, "audience", position, first);
        } else if let Some(lifetime) = request.get("expirationSeconds") {
            if lifetime.int() < 600 {
                report.invalid(&lifetime, "may not specify a duration less than 10 minutes");
            } else if lifetime.int() > 1 << 32 {
                let detail = "may not specify a duration larger than 2^32 seconds";
                report.invalid(&lifetime, detail);
            }
        }
    }
    let in_secrets = spec.at("serviceAccountTokenInSecrets");
    if in_secrets.is_set() && requests.is_blank() {
        let detail = "serviceAccountTokenInSecrets is set but no tokenRequests are specified";
        report.invalid(&in_secrets, detail);
    } else if !in_secrets.is_set()
        && !requests.is_blank()
        && report.is_on(Gate::CSIServiceAccountTokenSecrets)
        && report.differs(&requests, &old.at("tokenRequests"))
    {
        let text = "spec.serviceAccountTokenInSecrets is unset; if supported by this CSI driver, \
                    set to true to prevent possible logging of tokens in volume attributes";
        report.advise(&requests, text.into());
    }
}
