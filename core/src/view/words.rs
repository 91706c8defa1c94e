//! The words for values, owners and merge rules that several views share.

use crate::ownership::{Operation, Owner};
use crate::schema::{Identity, Shape, TypeRef};
use crate::text::to_yaml;
use crate::value::Value;

/// How a value merges: a badge where that is worth one, and a sentence.
pub(super) fn merging(value: &Value, ty: TypeRef) -> (String, String) {
    const WHOLE: &str = "so it is owned and replaced as one value, and two managers cannot each have a part of it.";
    let (badge, sentence) = match ty.shape(value) {
        Shape::Scalar(_) => (
            "",
            "A single value. Managers that apply the same value share it, and one that applies another conflicts."
                .into(),
        ),
        Shape::Map(map) if map.atomic => ("atomic", format!("An atomic map, {WHOLE}")),
        Shape::Map(_) => ("", "A map that merges key by key, so each key can have its own owners.".into()),
        Shape::List(list) => match &list.identity {
            Identity::Atomic => ("atomic", format!("An atomic list, {WHOLE}")),
            Identity::Set => {
                ("set", "A set: items are told apart by their value, and each can have its own owners.".into())
            }
            Identity::Keys(keys) => {
                let keys = keys.iter().map(|key| key.as_str()).collect::<Vec<_>>().join(" and ");
                let sentence =
                    format!("A list whose items are told apart by {keys}, so each item can have its own owners.");
                return (format!("keyed by {keys}"), sentence);
            }
        },
    };
    (badge.into(), sentence)
}

pub(super) fn manager_name(name: &str) -> &str {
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
pub(super) fn labels(owners: &[Owner]) -> String {
    let mut labels: Vec<String> = owners.iter().map(label).collect();
    labels.sort();
    if labels.is_empty() { "nobody".into() } else { labels.join(", ") }
}

pub(super) fn clip(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or_else(|| text.into(), |(end, _)| format!("{}…", &text[..end]))
}

/// A value in a few words.
pub(super) fn brief(value: &Value) -> String {
    let yaml = value.is_scalar().then(|| to_yaml(value)).filter(|yaml| yaml.lines().count() == 1);
    clip(yaml.unwrap_or_else(|| value.to_string()).trim_end(), 48)
}

/// A value in a few lines.
pub(super) fn excerpt(value: &Value) -> String {
    const LINES: usize = 14;
    let yaml = to_yaml(value);
    let more = yaml
        .lines()
        .count()
        .checked_sub(LINES)
        .filter(|more| *more > 0)
        .map(|more| format!("… {}", count(more, "more line")));
    yaml.lines().take(LINES).map(|line| clip(line, 200)).chain(more).collect::<Vec<_>>().join("\n")
}

pub(super) fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
