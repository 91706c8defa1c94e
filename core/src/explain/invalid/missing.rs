//! A field that is required, or a value that the merge leaves empty.

use super::{NO_FORCE, Refused};
use crate::explain::code::Code;
use crate::explain::finding::Finding;
use crate::explain::words::tail;
use crate::fieldset::Path;
use crate::kinds::FieldError;
use crate::text::TextEdit;
use crate::value::{Location, Step, Value};

impl Refused<'_, '_> {
    pub(super) fn missing(&self, error: &FieldError, path: &Path, parent: &Path) -> Finding {
        let case = self.case;
        let detail = if error.detail.is_empty() {
            String::new()
        } else {
            format!(" ({})", error.detail)
        };
        // The outermost part that the body does not have, if the missing field lies in one.
        let mut prefixes = (1..=parent.len()).map(|length| Path::from(&path[..length]));
        let leftover = prefixes.clone().find(|prefix| {
            self.is_leftover(prefix) && prefix.last().is_some_and(|last| last.as_field().is_none())
        });
        let Some(leftover) = leftover.or_else(|| {
            // A struct that must have one of several fields is blamed itself.
            let is_there =
                (self.object.at(&error.location)).is_some_and(|value| value.as_map().is_some());
            let holder = if is_there {
                Some(path.clone())
            } else {
                prefixes.next_back()
            };
            holder.filter(|holder| self.is_leftover(holder))
        }) else {
            let mut message = format!(
                "{} is required{detail}, and the object would not have it.",
                tail(path)
            );
            let dropped = self
                .in_live
                .get(path)
                .filter(|_| self.in_body.get(path).is_none());
            if dropped.is_some() {
                message += &format!(
                    " It is there now, and this write removes it because {} leaves it out.",
                    case.the_body()
                );
            }
            let mut finding = self.start(Code::MissingField, message, path);
            if let (Some(old), Some(place)) = (
                dropped,
                self.in_body
                    .get(parent)
                    .map(|found| &found.location)
                    .or(parent.is_empty().then_some(&Location::default())),
            ) && let Some(Step::Key(key)) = old.location.last()
            {
                case.offer(
                    &mut finding,
                    case.edit_body(
                        "Put it back",
                        &[TextEdit::Set(place.key(key), old.value.clone())],
                    ),
                );
            }
            self.blame_leftover(&mut finding, error, path);
            return finding;
        };
        let owners = self.holders(&leftover);
        let lack = if leftover == *path {
            "is incomplete".into()
        } else {
            format!("lacks the required {}", tail(path))
        };
        let message = format!(
            "{} is not in {}, but part of it stays: {}. What is left {lack}{detail}. {NO_FORCE}",
            tail(&leftover),
            case.the_body(),
            self.why_it_stays(&owners),
        );
        let mut finding = self.start(Code::LeftoverItem, message, &leftover);
        self.offer_removal(&mut finding, &[leftover], &[]);
        Finding { owners, ..finding }
    }

    pub(super) fn emptied(&self, path: &Path) -> Finding {
        let (case, name) = (self.case, tail(path));
        let message = format!(
            "{} no longer sets anything in {name}, so the last thing in it is pruned. The server \
             leaves null in place of the emptied value, and then refuses that null. {NO_FORCE}",
            case.who()
        );
        let mut finding = self.start(Code::EmptiedObject, message, path);
        if let Some(sent) = self.in_body.get(path) {
            case.offer(
                &mut finding,
                case.edit_body(
                    format!("Leave out {name} altogether"),
                    &[case.omission(&sent.location)],
                ),
            );
        }
        if let Some(found) = self
            .in_live
            .get(path)
            .filter(|found| found.value.as_map().is_some() || found.value.as_list().is_some())
        {
            let empty = if found.value.as_list().is_some() {
                Value::list([])
            } else {
                Value::empty_map()
            };
            case.offer(
                &mut finding,
                case.patch_live(
                    format!("Empty {name} in the live object first"),
                    &[(found.location.clone(), Some(empty))],
                ),
            );
        }
        finding
    }
}
