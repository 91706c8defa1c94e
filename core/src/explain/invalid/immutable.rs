//! A change that the server does not allow.

use super::Refused;
use crate::explain::code::Code;
use crate::explain::difference;
use crate::explain::finding::Finding;
use crate::explain::leaf_words::deeds;
use crate::explain::words::{listed, tail};
use crate::explain::workloads::cost_of_deleting;
use crate::fieldset::Path;
use crate::kinds::FieldError;
use crate::text::TextEdit;
use crate::value::{Location, Step, Value};

impl Refused<'_, '_> {
    pub(super) fn immutable(&self, error: &FieldError, path: &Path) -> Finding {
        let (case, old, sent) = (self.case, self.in_live.value(path), self.in_body.get(path));
        let new = self.object.at(&error.location);
        let leaves = old.zip(new).map(|(old, new)| case.inside(path, old, new));
        let changed = match (old.zip(new), leaves.unwrap_or_default()) {
            (Some((old, new)), leaves) if leaves.is_empty() && old.is_scalar() => {
                match case.show_both(path, old, new) {
                    [old, new] if old == new => String::new(),
                    [old, new] => format!("changes it from {old} to {new}"),
                }
            }
            (Some((old, new)), leaves) if leaves.is_empty() => {
                let names = difference::leaves(old, new).into_iter();
                let names = listed(names.map(|leaf| leaf.name(path)));
                if names.is_empty() {
                    names
                } else {
                    format!("changes {names}")
                }
            }
            (_, leaves) => deeds(path, &leaves, "s"),
        };
        let mut message = match error.detail.as_str() {
            "field is immutable" => format!("{} cannot change once the object exists.", tail(path)),
            detail => format!(
                "The server does not let {} change in this way: {}.",
                tail(path),
                detail
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_end_matches('.')
            ),
        };
        if !changed.is_empty() {
            message += &format!(" This write {changed}.");
        } else if sent.is_none() {
            message += &format!(
                " It is not in {}, and leaving it out removes it.",
                case.the_body()
            );
        }
        message += " Force cannot help. Keep the value, or delete the object and create it again.";
        message.extend(cost_of_deleting(&case.resolved.address.key).map(|cost| format!(" {cost}")));
        let mut finding = self.start(Code::ImmutableField, message, path);
        if let Some(sent) = sent {
            case.offer(
                &mut finding,
                case.edit_body("Leave it out", &[case.omission(&sent.location)])
                    .filter(|_| path.len() > 1),
            );
        }
        let by_keys = path
            .iter()
            .map(|element| element.as_field().cloned().map(Step::Key))
            .collect::<Option<Vec<_>>>()
            .map(Location);
        if let Some((old, place)) = old
            .zip(sent.map(|sent| sent.location.clone()).or(by_keys))
            .filter(|_| path.len() > 1 || old.is_some_and(Value::is_scalar) || changed.is_empty())
        {
            case.offer(
                &mut finding,
                case.edit_body(
                    "Keep the current value",
                    &[TextEdit::Set(place, old.clone())],
                ),
            );
        }
        Finding {
            current: old.cloned(),
            wanted: self.object.at(&error.location).cloned(),
            ..finding
        }
    }
}
