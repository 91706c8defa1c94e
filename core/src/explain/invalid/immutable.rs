//! A change that the server does not allow.

use super::Refused;
use crate::explain::code::Code;
use crate::explain::finding::Finding;
use crate::explain::sets::outline;
use crate::explain::words::{listed, tail};
use crate::fieldset::Path;
use crate::kinds::FieldError;
use crate::text::TextEdit;
use crate::typed::compare;
use crate::value::{Location, Step};

impl Refused<'_, '_> {
    pub(super) fn immutable(&self, error: &FieldError, path: &Path) -> Finding {
        let (case, old, sent) = (self.case, self.in_live.value(path), self.in_body.get(path));
        let changed = old.zip(self.object.at(&error.location)).map(|(old, new)| {
            let delta = compare(
                old,
                new,
                self.in_live
                    .get(path)
                    .map_or(case.kind.ty(), |found| found.ty),
            );
            outline(&delta.written().union(&delta.removed)).paths()
        });
        let changed = listed(
            changed
                .into_iter()
                .flatten()
                .map(|inner| format!("{}{inner}", tail(path))),
        );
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
            message += &format!(" This write changes {changed}.");
        } else if sent.is_none() {
            message += &format!(
                " It is not in {}, and leaving it out removes it.",
                case.the_body()
            );
        }
        message += " Keep the value, or delete the object and create it again. Force cannot help.";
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
            .filter(|_| path.len() > 1 || changed.is_empty())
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
