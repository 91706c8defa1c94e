//! The causes of a 422, and above all those that the merge itself brought about.

use super::case::Case;
use super::code::Code;
use super::finding::{Finding, Fix};
use super::misfits::Expected;
use super::sets::{outline, with_ancestors};
use super::words::{listed, names, tail};
use crate::clients::Manner;
use crate::fieldset::Path;
use crate::kinds::{FieldError, Nature, Reason};
use crate::ownership::{LAST_APPLIED, Owner};
use crate::schema::Scalar;
use crate::server::PatchType;
use crate::text::TextEdit;
use crate::typed::{Located, compare};
use crate::value::{Location, Step, Value};

const NO_FORCE: &str = "Force cannot help: it settles conflicts, and this is not one.";

/// The object that was refused, and its places in the inputs.
struct Refused<'a, 'c> {
    case: &'a Case<'c>,
    object: &'a Value,
    in_body: Located<'a>,
    in_live: Located<'a>,
}

pub(super) fn findings(case: &Case, errors: &[FieldError]) -> Vec<Finding> {
    let object = case
        .trace()
        .validated
        .as_ref()
        .filter(|_| !case.is_scale())
        .unwrap_or(&case.body().value);
    let places = errors
        .iter()
        .flat_map(|error| [&error.location].into_iter().chain(members(error)));
    let set = with_ancestors(&places.map(|location| case.path(object, location)).collect());
    let refused = Refused {
        case,
        object,
        in_body: case.find_in_body(&set),
        in_live: case.find(case.resolved.stored.as_ref(), &set),
    };
    // The remark that CEL rules were skipped is no fault of its own.
    let is_remark = |error: &&FieldError| {
        error.location.is_empty() && error.value == Some(Value::Null) && errors.len() > 1
    };
    errors
        .iter()
        .filter(|error| !is_remark(error))
        .map(|error| refused.finding(error))
        .collect()
}

fn members(error: &FieldError) -> &[Location] {
    match &error.nature {
        Nature::Clash(members) => members,
        _ => &[],
    }
}

impl<'a> Refused<'a, '_> {
    fn path(&self, location: &[Step]) -> Path {
        self.case.path(self.object, location)
    }

    /// Whether a value came from the live object or a default, and not from the body.
    fn is_leftover(&self, path: &Path) -> bool {
        let merges = !matches!(
            self.case.manner(),
            Manner::Create | Manner::Update | Manner::Patch(PatchType::Json)
        );
        let is_unsaid = |sent: &Value| sent.is_null() && self.case.manner().is_server_side_apply();
        merges && self.in_body.value(path).is_none_or(is_unsaid) && self.in_live.get(path).is_some()
    }

    fn holders(&self, path: &Path) -> Vec<Owner> {
        self.case
            .others(self.case.owners_after.owners_where(path, |_| true))
    }

    fn why_it_stays(&self, holders: &[Owner]) -> String {
        match (holders, self.case.manner().is_server_side_apply()) {
            (_, false) => "a patch leaves alone what it does not mention".into(),
            ([], _) => "nobody owns it, as with a default, and an apply removes only what its own \
                        manager set"
                .into(),
            _ => format!(
                "it is owned by {}, and an apply removes only what its own manager alone set",
                names(holders)
            ),
        }
    }

    fn start(&self, code: Code, message: String, path: &Path) -> Finding {
        let spot = match (self.in_body.get(path), self.in_live.get(path)) {
            (None, Some(found)) if self.is_leftover(path) => self.case.in_live(&found.location),
            _ => self.case.in_body(self.in_body.nearest(path)),
        };
        Finding::error(code, message).about(path).at(spot)
    }

    fn finding(&self, error: &FieldError) -> Finding {
        let (case, path) = (self.case, self.path(&error.location));
        let value = self.object.at(&error.location);
        let parent = Path::from(&path[..path.len().saturating_sub(1)]);
        let was_emptied = value.is_some_and(Value::is_null)
            && self.in_body.value(&path).is_none_or(|sent| !sent.is_null());
        match (&error.nature, error.reason) {
            (Nature::Clash(_), Reason::Duplicate) if self.in_body.all(&path).len() > 1 => {
                self.repeated(&path)
            }
            (Nature::Clash(members), _) => self.clash(error, members),
            (Nature::Immutable, _) => self.immutable(error, &path),
            (_, Reason::TypeInvalid | Reason::NotSupported)
                if was_emptied
                    && case.manner().is_server_side_apply()
                    && self.in_live.get(&path).is_some() =>
            {
                self.emptied(&path)
            }
            (_, Reason::Required) => self.missing(error, &path, &parent),
            (_, Reason::TooLong)
                if case.manner() == Manner::ClientSideApply
                    && error.location == Location::of_keys(&LAST_APPLIED[..2]) =>
            {
                let message = "Client-side apply copies the whole config into an annotation, and \
                               annotations may hold 256 KiB in all. Server-side apply (`kubectl \
                               apply --server-side`) needs no such copy.";
                let mut finding = self.start(Code::LastAppliedTooLarge, message.into(), &path);
                case.offer(&mut finding, Some(Fix::server_side()));
                finding
            }
            _ => self.plain(error, &path, value),
        }
    }

    fn plain(&self, error: &FieldError, path: &Path, value: Option<&Value>) -> Finding {
        let (case, sent) = (self.case, self.in_body.get(path));
        if let Some(sent) = sent.filter(|sent| {
            error.reason == Reason::TypeInvalid
                && sent.ty.scalar == Some(Scalar::String)
                && sent.value.is_scalar()
                && sent.value.as_str().is_none()
        }) {
            return case.wrong_type(
                case.body(),
                path,
                &sent.location,
                sent.value,
                Expected::Scalar(Scalar::String),
            );
        }
        let subject = if path.is_empty() {
            "the object".into()
        } else {
            tail(path)
        };
        let verdict = if case.may_quote_secret() {
            FieldError {
                value: None,
                ..error.clone()
            }
            .body()
        } else {
            error.body()
        };
        let mut message = format!(
            "The server refuses {subject}. {}.",
            verdict.trim_end_matches('.')
        );
        let mut owners = Vec::new();
        if value.is_some_and(Value::is_null) && case.manner().is_server_side_apply() {
            message += " In an apply, null is a value and deletes nothing: to remove a field, \
                        leave it out.";
        } else if self.is_leftover(path) {
            owners = self.holders(path);
            message += &format!(
                " It is not in {}: the server validates the merged object, and {}. {NO_FORCE}",
                case.the_body(),
                self.why_it_stays(&owners)
            );
        } else if sent.is_some_and(|sent| Some(sent.value) != value && !sent.value.is_scalar()) {
            message += &format!(
                " The server validates the merged object, which has more here than {}.",
                case.the_body()
            );
        }
        let mut finding = self.start(Code::InvalidValue, message, path);
        if let Some(sent) = sent.filter(|_| !path.is_empty()) {
            case.offer(
                &mut finding,
                case.edit_body("Leave it out", &[case.omission(&sent.location)]),
            );
        } else if self.is_leftover(path) {
            self.offer_removal(&mut finding, std::slice::from_ref(path), &[]);
        }
        Finding {
            owners,
            wanted: value.cloned(),
            ..finding
        }
    }

    fn missing(&self, error: &FieldError, path: &Path, parent: &Path) -> Finding {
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
            prefixes
                .next_back()
                .filter(|parent| self.is_leftover(parent))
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
            return finding;
        };
        let owners = self.holders(&leftover);
        let message = format!(
            "{} is not in {}, but part of it stays: {}. What is left lacks the required \
             {}{detail}. {NO_FORCE}",
            tail(&leftover),
            case.the_body(),
            self.why_it_stays(&owners),
            tail(path)
        );
        let mut finding = self.start(Code::LeftoverItem, message, &leftover);
        self.offer_removal(&mut finding, &[leftover], &[]);
        Finding { owners, ..finding }
    }

    fn repeated(&self, path: &Path) -> Finding {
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

    fn clash(&self, error: &FieldError, members: &[Location]) -> Finding {
        let case = self.case;
        let (leftovers, sent): (Vec<Path>, Vec<Path>) = members
            .iter()
            .map(|member| self.path(member))
            .partition(|path| self.is_leftover(path));
        let is_union = error.reason != Reason::Duplicate;
        let all = listed(members.iter().map(|member| {
            let path = self.path(member);
            match self
                .object
                .at(member)
                .filter(|value| is_union && value.is_scalar())
            {
                Some(value) => format!("{}: {}", tail(&path), case.show(&path, value)),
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
                tail(first),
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
                        format!("Leave out {}", tail(&found.path)),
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
                    case.patch_live(format!("Replace {} in the live object", tail(old)), &places),
                );
            }
        }
        Finding { owners, ..finding }
    }

    /// Offers to take leftovers out of the live object. Where the object would be invalid without
    /// them, or would get them back as defaults, `instead` are set in the same patch.
    fn offer_removal(&self, finding: &mut Finding, leftovers: &[Path], instead: &[Path]) {
        let case = self.case;
        let removals = leftovers
            .iter()
            .filter_map(|path| Some((self.in_live.get(path)?.location.clone(), None)));
        let replacements = instead.iter().filter_map(|path| {
            let (last, parent) = path.split_last()?;
            Some((
                self.in_live.get(parent)?.location.key(last.as_field()?),
                Some(self.in_body.value(path)?.clone()),
            ))
        });
        let title = format!(
            "Remove {} from the live object",
            listed(leftovers.iter().map(|path| tail(path)))
        );
        case.offer(
            finding,
            case.fold_predecessors(
                &leftovers
                    .iter()
                    .flat_map(|path| self.holders(path))
                    .collect::<Vec<_>>(),
            ),
        );
        case.offer(
            finding,
            case.patch_live(title, &removals.chain(replacements).collect::<Vec<_>>()),
        );
    }

    fn emptied(&self, path: &Path) -> Finding {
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

    fn immutable(&self, error: &FieldError, path: &Path) -> Finding {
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
