//! Rules for lists that several kinds have.

use crate::validation::{Field, Report, Seen};

/// Each item that has in all these fields what an earlier one has, with the first such.
pub(in crate::validation) fn repeats<'a>(
    list: &'a Field<'a>,
    keys: &[&str],
) -> Vec<(Field<'a>, Field<'a>)> {
    let identity = |item: Field| {
        keys.iter()
            .map(|key| item.value[*key].to_string() + ",")
            .collect()
    };
    let identities: Vec<String> = list.items().map(identity).collect();
    let (mut seen, mut repeats) = (Seen::default(), Vec::new());
    for (position, identity) in identities.iter().enumerate() {
        if let Some(first) = seen.repeat(identity, position) {
            repeats.push((list.item(position), list.item(first)));
        }
    }
    repeats
}

/// Refuses each such item, and shows it whole.
pub(in crate::validation) fn unique_by(report: &mut Report, list: &Field, keys: &[&str]) {
    for (item, first) in repeats(list, keys) {
        report.duplicate(&item, &first);
    }
}

/// No two items may have one `name`, apart from those that have none.
pub(in crate::validation) fn unique_names(report: &mut Report, list: &Field) {
    for (item, first) in repeats(list, &["name"]) {
        if let Some(name) = item.filled("name") {
            report.duplicate(&name, &first.at("name"));
        }
    }
}

pub(in crate::validation) fn has(list: &Field, text: &str) -> bool {
    list.items().any(|item| item.text() == text)
}

/// A list with `*` may have nothing else. Says whether it has one.
pub(in crate::validation) fn lone_wildcard(report: &mut Report, list: &Field, noun: &str) -> bool {
    let has_wildcard = has(list, "*");
    if has_wildcard && list.len() > 1 {
        let detail = format!("if '*' is present, must not specify other {noun}");
        report.invalid(list, &detail);
    }
    has_wildcard
}

/// The texts of a list, to look up.
pub(in crate::validation) fn texts<'a>(list: &Field<'a>) -> Seen<'a> {
    let mut seen = Seen::default();
    for (position, item) in list.value.items().iter().enumerate() {
        seen.repeat(item.text(), position);
    }
    seen
}
