//! Lists of `metav1.Condition`.

use crate::kinds::names;
use crate::validation::{Field, Report, Seen};

pub(in crate::validation) fn conditions(report: &mut Report, conditions: &Field) {
    let mut types = Seen::default();
    for (position, one) in conditions.items().enumerate() {
        let name = &one.value["type"];
        match types.repeat(name.text(), position) {
            Some(first) if report.release().since(37) => {
                report.duplicate_as(&one, name.text().into(), &conditions.item(first));
            }
            Some(first) => report.repeated(conditions, "type", position, first),
            None => {}
        }
        condition(report, &one);
    }
}

pub(in crate::validation) fn condition(report: &mut Report, condition: &Field) {
    let (name, status) = (condition.at("type"), condition.at("status"));
    let names_blanks = report.release().since(37);
    if names_blanks && name.is_blank() {
        report.required(&name, "is required");
    } else {
        report.qualified_name(&name);
    }
    if !names_blanks || report.require(&status) {
        report.one_of(&status, &["False", "True", "Unknown"]);
    }
    let generation = condition.at("observedGeneration");
    if generation.int() < 0 {
        report.invalid(&generation, "must be greater than or equal to zero");
    }
    report.require(&condition.at("lastTransitionTime"));
    report.required_form(&condition.at("reason"), reason);
    report.max_bytes(&condition.at("reason"), 1024);
    report.max_bytes(&condition.at("message"), 32 * 1024);
}

pub(in crate::validation) fn reason(text: &str) -> Vec<String> {
    if names::is_made_of(text, b"_,:")
        && text.starts_with(|first: char| first.is_ascii_alphabetic())
        && !text.ends_with([',', ':'])
    {
        return Vec::new();
    }
    let examples = [
        "my_name",
        "MY_NAME",
        "MyName",
        "ReasonA,ReasonB",
        "ReasonA:ReasonB",
    ];
    vec![format!(
        "a condition reason must start with alphabetic character, optionally followed by a string \
         of alphanumeric characters or '_,:', and must end with an alphanumeric character or '_' {}",
        names::hint(&examples, "[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?")
    )]
}
