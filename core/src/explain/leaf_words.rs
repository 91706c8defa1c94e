//! The leaves at which two values differ, in words.

use super::case::Case;
use super::difference::{Leaf, brief_beside, leaves};
use super::words::{brief, listed, tail};
use crate::fieldset::Element;
use crate::value::Value;

impl Case<'_> {
    /// Two values for one sentence, each cut so that it shows how it differs from the other.
    pub fn show_both(&self, path: &[Element], old: &Value, new: &Value) -> [String; 2] {
        match self.may_quote_secret() {
            true => [self.show(path, old), self.show(path, new)],
            false => [brief_beside(old, new), brief_beside(new, old)],
        }
    }

    /// What differs inside two lists or two maps. Nothing, if they may hold a Secret's value.
    pub fn inside<'v>(&self, path: &[Element], old: &'v Value, new: &'v Value) -> Vec<Leaf<'v>> {
        let is_public = |value| !self.may_quote_secret() || self.show(path, value) == brief(value);
        let are_alike = old.type_name() == new.type_name() && !old.is_scalar();
        match are_alike && is_public(old) && is_public(new) {
            true => leaves(old, new),
            false => Vec::new(),
        }
    }
}

impl Leaf<'_> {
    /// `containers[name="web"].image`, for a leaf of the value at `path`.
    pub fn name(&self, path: &[Element]) -> String {
        format!("{}{}", tail(path), self.path)
    }

    /// The name, with the value that one side has.
    pub fn entry(&self, path: &[Element]) -> String {
        let value = self.new.or(self.old).map(brief).unwrap_or_default();
        format!("{}: {value}", self.name(path))
    }

    /// The name, with both values.
    pub fn both(&self, path: &[Element], between: [&str; 2]) -> String {
        let (old, new) = (
            self.old.unwrap_or(&Value::Null),
            self.new.unwrap_or(&Value::Null),
        );
        let ([first, second], name) = (between, self.name(path));
        let (old, new) = (brief_beside(old, new), brief_beside(new, old));
        format!("{name} {first} {old} {second} {new}")
    }

    pub fn verb(&self) -> &'static str {
        match (self.old, self.new) {
            (_, None) => "delete",
            (None, _) => "add",
            (Some(Value::List(old)), Some(Value::List(new))) if old.len() == new.len() => "reorder",
            _ => "change",
        }
    }
}

/// `delete a and change b from 1 to 2`, with `ending` after each verb. What is lost comes first,
/// since a long list is cut short.
pub(super) fn deeds(path: &[Element], leaves: &[Leaf], ending: &str) -> String {
    let (lost, rest): (Vec<&Leaf>, Vec<&Leaf>) = leaves.iter().partition(|leaf| leaf.new.is_none());
    listed(lost.into_iter().chain(rest).map(|leaf| {
        let is_named = matches!(leaf.path.last(), Some(Element::Key(_)));
        let object = match leaf.verb() {
            "change" => leaf.both(path, ["from", "to"]),
            verb if verb == "reorder" || is_named => leaf.name(path),
            _ => {
                let value = leaf.new.or(leaf.old).map(brief).unwrap_or_default();
                format!("{} ({value})", leaf.name(path))
            }
        };
        format!("{}{ending} {object}", leaf.verb())
    }))
}

/// `a: 1 and b: 2`.
pub(super) fn entries(path: &[Element], leaves: &[Leaf]) -> String {
    listed(leaves.iter().map(|leaf| leaf.entry(path)))
}

/// `a is "2" here and "2000m" there`, for each leaf.
pub(super) fn spellings(path: &[Element], leaves: &[Leaf]) -> String {
    let between = ["is stored as", "and written as"];
    listed(leaves.iter().map(|leaf| leaf.both(path, between)))
}
