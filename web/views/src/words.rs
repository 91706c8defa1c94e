//! The words for values, owners and merge rules that several views share.

use fieldlens::inspect::{Code, Merging, Object, first_difference};
use fieldlens::{Operation, Owner, Str, Value, to_yaml};

/// How a value merges in a word or three, or nothing for the usual ways.
pub(crate) fn merge_badge(merging: &Merging) -> String {
    match merging {
        Merging::Scalar | Merging::Map => String::new(),
        Merging::AtomicMap | Merging::AtomicList => "atomic".into(),
        Merging::Set => "set".into(),
        Merging::Keyed(keys) => format!("keyed by {}", all_of(keys)),
    }
}

/// How a value merges, in a sentence.
pub(crate) fn merge_rule(merging: &Merging) -> String {
    const WHOLE: &str =
        "so it is owned and replaced as one value, and two managers cannot each have a part of it.";
    match merging {
        Merging::Scalar => "A single value. Managers that apply the same value share it, and one \
                            that applies another conflicts."
            .into(),
        Merging::AtomicMap => format!("An atomic map, {WHOLE}"),
        Merging::Map => "A map that merges key by key, so each key can have its own owners.".into(),
        Merging::AtomicList => format!("An atomic list, {WHOLE}"),
        Merging::Set => {
            "A set: items are told apart by their value, and each can have its own owners.".into()
        }
        Merging::Keyed(keys) => {
            format!(
                "A list whose items are told apart by {}, so each item can have its own owners.",
                all_of(keys)
            )
        }
    }
}

fn all_of(keys: &[Str]) -> String {
    keys.join(" and ")
}

/// `immutable field`.
pub(crate) fn code_words(code: Code) -> String {
    <&str>::from(code).replace('-', " ")
}

/// `Deployment web`.
pub(crate) fn title(object: &Object) -> String {
    if object.is_sketch() {
        return "managedFields".into();
    }
    let key = object.key();
    format!("{} {}", key.kind(), key.name())
}

pub(crate) fn is_scalar(value: &Value) -> bool {
    !matches!(value, Value::Null | Value::List(_) | Value::Map(_))
}

pub(crate) fn manager_name(name: &str) -> &str {
    if name.is_empty() { "(no name)" } else { name }
}

/// `helm`, `kubectl-edit · update`, `autoscaler · scale`.
fn label(owner: &Owner) -> String {
    let name = manager_name(&owner.manager);
    match (owner.subresource.as_str(), owner.operation) {
        ("", Operation::Apply) => name.into(),
        ("", Operation::Update) => format!("{name} · update"),
        (subresource, _) => format!("{name} · {subresource}"),
    }
}

/// By name, since the server's order changes with every write.
pub(crate) fn labels(owners: &[Owner]) -> String {
    let mut labels: Vec<String> = owners.iter().map(label).collect();
    labels.sort();
    if labels.is_empty() {
        "nobody".into()
    } else {
        labels.join(", ")
    }
}

pub(crate) fn clip(text: &str, characters: usize) -> String {
    text.char_indices()
        .nth(characters)
        .map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// A value in a few words.
pub(crate) fn brief(value: &Value) -> String {
    let yaml = is_scalar(value)
        .then(|| to_yaml(value))
        .filter(|yaml| yaml.lines().count() == 1);
    clip(yaml.unwrap_or_else(|| value.to_string()).trim_end(), 48)
}

/// The same, at its first difference from another if the start of it would not show that.
pub(crate) fn brief_beside(value: &Value, other: Option<&Value>) -> String {
    let start = brief(value);
    let other = other.filter(|_| start.ends_with('…'));
    let part = other.and_then(|other| first_difference(value, other));
    part.unwrap_or(start)
}

const LINES: usize = 14;
const COLUMNS: usize = 200;

/// A value in a few lines.
pub(crate) fn excerpt(value: &Value) -> String {
    stretch(&to_yaml(value), 0, 0)
}

/// The same, from just before its first difference from another.
pub(crate) fn excerpt_beside(value: &Value, other: Option<&Value>) -> String {
    let (own, other) = (to_yaml(value), other.map(to_yaml).unwrap_or_default());
    let same = own.chars().zip(other.chars()).take_while(|(a, b)| a == b);
    let (line, column) = same.fold((0, 0), |(line, column), (one, _)| match one {
        '\n' => (line + 1, 0),
        _ => (line, column + 1),
    });
    let past = |at: usize, room: usize| match own != other && at >= room * 3 / 4 {
        true => at - room / 4,
        false => 0,
    };
    stretch(&own, past(line, LINES), past(column, COLUMNS))
}

/// Long lines start at a column, and the text at a line.
fn stretch(yaml: &str, line: usize, column: usize) -> String {
    let cut = |text: &str| match text.char_indices().nth(column) {
        Some((start @ 1.., _)) => format!("…{}", clip(&text[start..], COLUMNS)),
        _ => clip(text, COLUMNS),
    };
    let earlier = (line > 0).then(|| format!("… {}", count(line, "earlier line")));
    let more = yaml
        .lines()
        .skip(line)
        .count()
        .checked_sub(LINES)
        .filter(|more| *more > 0)
        .map(|more| format!("… {}", count(more, "more line")));
    earlier
        .into_iter()
        .chain(yaml.lines().skip(line).take(LINES).map(cut))
        .chain(more)
        .collect::<Vec<_>>()
        .join("\n")
}

pub(crate) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_value_is_shown_where_it_differs() {
        let lines = |changed: &str| {
            let line = |number| format!("{number} {}\n", if number == 23 { changed } else { "" });
            Value::from((1..=40).map(line).collect::<String>().replace(" \n", "\n"))
        };
        let wide = |end: &str| Value::from("x".repeat(500) + end);
        for (old, new) in [(lines("off"), lines("on!")), (wide("off"), wide("on!"))] {
            assert!(excerpt_beside(&old, Some(&new)).contains("off"));
            assert!(excerpt_beside(&new, Some(&old)).contains("on!"));
            assert!(brief_beside(&new, Some(&old)).contains("on!"));
        }
    }
}
