//! Values that cannot stand together: the members of a union, or items with one name.

use super::{NO_FORCE, Refused};
use crate::explain::code::Code;
use crate::explain::finding::Finding;
use crate::explain::words::{among, listed, tail};
use crate::fieldset::Path;
use crate::kinds::{FieldError, Reason};
use crate::ownership::Owner;
use crate::text::TextEdit;
use crate::value::Location;

impl Refused<'_, '_> {
    pub(super) fn repeated(&self, path: &Path) -> Finding {
        let (case, copies) = (self.case, self.in_body.all(path));
        let message = format!(
            "{} is in the list more than once, and the schema says that its items are unique.",
            tail(path)
        );
        let mut finding = Finding::error(Code::DuplicateKey, message)
            .about(path)
            .at(case.in_body(&copies[1].location));
        let later: Vec<TextEdit> = copies
            .iter()
            .skip(1)
            .take_while(|_| case.can_try())
            .map(|copy| TextEdit::Remove(copy.location.clone()))
            .collect();
        case.offer(&mut finding, case.edit_body("Keep only the first", &later));
        finding.see(
            "The first item with this key",
            case.in_body(&copies[0].location),
        )
    }

    pub(super) fn clash(&self, error: &FieldError, members: &[Location]) -> Finding {
        let case = self.case;
        let paths: Vec<Path> = members.iter().map(|member| self.path(member)).collect();
        let (leftovers, sent): (Vec<Path>, Vec<Path>) =
            (paths.iter().cloned()).partition(|path| self.is_leftover(path));
        let is_union = error.reason != Reason::Duplicate;
        let all = listed(members.iter().map(|member| {
            let path = self.path(member);
            match self
                .object
                .at(member)
                .filter(|value| is_union && value.is_scalar())
            {
                Some(value) => format!("{}: {}", among(&path, &paths), case.show(&path, value)),
                None if is_union || path.last().is_some_and(|last| last.as_field().is_none()) => {
                    tail(&path)
                }
                None => tail(&path[..path.len().saturating_sub(1)]),
            }
        }));
        let mut message = match &error.value {
            _ if is_union => format!("{all} cannot stand together ({}).", error.detail),
            Some(value) => {
                format!(
                    "{all} both have {}, which must be unique.",
                    case.show(&self.path(&error.location), value)
                )
            }
            None => format!("{all} repeat a value that must be unique."),
        };
        // Two items that clash over a name are left over whole.
        let whole = |path: &Path| {
            (1..=path.len())
                .map(|length| Path::from(&path[..length]))
                .rfind(|prefix| {
                    prefix.last().is_some_and(|last| last.as_field().is_none())
                        && self.is_leftover(prefix)
                })
        };
        let leftovers: Vec<Path> = leftovers
            .into_iter()
            .map(|path| whole(&path).filter(|_| !is_union).unwrap_or(path))
            .collect();
        let owners: Vec<Owner> = leftovers
            .iter()
            .flat_map(|path| self.holders(path))
            .collect();
        if let Some(first) = leftovers.first() {
            let rekeyed = if is_union {
                ""
            } else {
                " An item with another key is another item, so changing a key adds one."
            };
            let absence = if self.in_body.get(first).is_some() {
                "is null, which deletes nothing, in"
            } else {
                "is not in"
            };
            message += &format!(
                "{rekeyed} {} {absence} {}, and stays: {}. {NO_FORCE}",
                among(first, if is_union { &paths } else { &[] }),
                case.the_body(),
                self.why_it_stays(&owners)
            );
        }
        let path = sent
            .last()
            .cloned()
            .unwrap_or_else(|| self.path(&error.location));
        let mut finding = self.start(
            if is_union {
                Code::UnionConflict
            } else {
                Code::DuplicateValue
            },
            message,
            &path,
        );
        for found in leftovers.iter().filter_map(|path| self.in_live.get(path)) {
            finding = finding.see("What is left over", case.in_live(&found.location));
        }
        if leftovers.is_empty() {
            for found in members
                .iter()
                .filter(|_| is_union)
                .filter_map(|member| self.in_body.get(&self.path(member)))
            {
                case.offer(
                    &mut finding,
                    case.edit_body(
                        format!("Leave out {}", among(&found.path, &paths)),
                        &[TextEdit::Remove(found.location.clone())],
                    ),
                );
            }
        } else {
            self.offer_removal(&mut finding, &leftovers, if is_union { &sent } else { &[] });
            // A list may not be left empty, so its last item has to be replaced instead.
            if let ([old], Some(new), true) = (
                &leftovers[..],
                self.in_body
                    .get(&path[..leftovers[0].len().min(path.len())]),
                finding.fixes.is_empty() && !is_union,
            ) && let Some(found) = self.in_live.get(old)
            {
                let places = [
                    (found.location.clone(), None),
                    (found.location.clone(), Some(new.value.clone())),
                ];
                case.offer(
                    &mut finding,
                    case.patch_live(
                        format!(
                            "Replace {} with {} in the live object",
                            tail(old),
                            tail(&new.path)
                        ),
                        &places,
                    ),
                );
            }
        }
        Finding { owners, ..finding }
    }
}
