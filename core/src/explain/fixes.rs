//! Tries a fix before it is offered: the amended request is run and explained, exactly as its user would run it.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};

use super::case::Case;
use super::{Amendment, Finding, Fix, Severity};
use crate::manifests::{Input, InputName};
use crate::ownership::ManagerError;
use crate::request::Resolved;
use crate::server::Refusal;
use crate::text::TextEdit;
use crate::value::{Location, Step, Value};

/// A finding's code and path, which tell it from the others.
type Key = (String, Option<String>);

/// What a retry was found to have: all findings and, among those, the errors. Both are sorted.
struct Retry {
    all: Vec<Key>,
    errors: Vec<Key>,
}

/// A trial costs as much as the write, and its fix holds a copy of the text. So the number of trials is bounded, and
/// the larger the inputs, the fewer findings get fixes.
pub(super) struct Budget(Cell<usize>);

pub(super) struct Trials {
    budget: Budget,
    /// Building a fix costs about as much as reading the text, even if it comes to nothing or was tried before.
    offers: Budget,
    searches: Budget,
    /// The errors of the request itself, sorted.
    errors: Vec<Key>,
    tried: RefCell<Vec<(Amendment, Option<Retry>)>>,
}

impl Budget {
    pub fn for_bytes(bytes: usize) -> Budget {
        Budget(Cell::new(((2 << 20) / bytes.max(1)).clamp(4, 60)))
    }

    pub fn is_spent(&self) -> bool {
        self.0.get() == 0
    }

    pub fn spend(&self) -> Option<()> {
        self.0.get().checked_sub(1).map(|left| self.0.set(left))
    }
}

fn keys<'a>(findings: impl Iterator<Item = &'a Finding>) -> Vec<Key> {
    let mut keys: Vec<Key> = findings.map(|finding| (finding.code.clone(), finding.path.clone())).collect();
    keys.sort();
    keys
}

fn errors(findings: &[Finding]) -> Vec<Key> {
    keys(findings.iter().filter(|finding| finding.severity == Severity::Error))
}

impl Trials {
    /// `known` are the findings of the request itself.
    pub fn new(resolved: &Resolved, known: Vec<Finding>) -> Trials {
        let bytes = resolved.body.value.weight() + resolved.endpoint.live.as_ref().map_or(0, Value::weight);
        let budget = Budget::for_bytes(bytes);
        Trials {
            offers: Budget(Cell::new(5 * budget.0.get())),
            budget,
            searches: Budget(Cell::new(100)),
            errors: errors(&known),
            tried: RefCell::default(),
        }
    }
}

impl Fix {
    pub(super) fn new(title: impl Into<String>, request: Amendment) -> Fix {
        Fix { title: title.into(), request, command: None }
    }
}

impl Case<'_> {
    /// Whether it is worth building another fix.
    pub fn can_try(&self) -> bool {
        self.trials.as_ref().is_some_and(|trials| !trials.budget.is_spent() && !trials.offers.is_spent())
    }

    /// Whether to look through the schema for another fix. A search that finds nothing uses up no trial, so searches
    /// are counted by themselves.
    pub fn may_search(&self) -> bool {
        self.can_try() && self.trials.as_ref().is_some_and(|trials| trials.searches.spend().is_some())
    }

    /// A fix that edits the body.
    pub fn edit_body(&self, title: impl Into<String>, edits: &[TextEdit]) -> Option<Fix> {
        let edited: Option<Input> = Some(self.can_try().then(|| self.body().edited(edits))??);
        let amendment = match self.body().name {
            InputName::Object => Amendment { object: edited, ..Amendment::default() },
            InputName::Patch => Amendment { patch: edited, ..Amendment::default() },
            _ => Amendment { config: edited, ..Amendment::default() },
        };
        Some(Fix::new(title, amendment))
    }

    /// The edit that takes a place out of the body, with any maps that held nothing else: left as `{}`, they would
    /// still be a claim.
    pub fn omission(&self, location: &[Step]) -> TextEdit {
        let is_only_child = |length: &usize| {
            let parent = self.body().value.at(&location[..*length]);
            matches!(location[*length - 1], Step::Key(_))
                && parent.is_some_and(|parent| parent.entries().len() + parent.items().len() == 1)
        };
        let length = (1..location.len()).rev().take_while(is_only_child).last().unwrap_or(location.len());
        TextEdit::Remove(Location(location[..length].to_vec()))
    }

    /// Adds the fix to the finding if retrying with it removes the finding, and brings no new error in its place.
    pub fn offer(&self, finding: &mut Finding, fix: Option<Fix>) {
        let Some(trials) = &self.trials else { return };
        trials.offers.spend();
        let Some(fix) = fix else { return };
        let mut tried = trials.tried.borrow_mut();
        let index = match tried.iter().position(|(amendment, _)| *amendment == fix.request) {
            Some(index) => index,
            None if trials.budget.spend().is_none() => return,
            None => {
                let retry = self.retry(&fix).filter(|retry| {
                    self.hides_later_errors()
                        || retry.errors.iter().all(|error| trials.errors.binary_search(error).is_ok())
                });
                tried.push((fix.request.clone(), retry));
                tried.len() - 1
            }
        };
        let key = (finding.code.clone(), finding.path.clone());
        if tried[index].1.as_ref().is_some_and(|retry| retry.all.binary_search(&key).is_err()) {
            // Room for four, which a first push takes, would be most of the memory of ten thousand findings.
            finding.fixes.reserve_exact(1);
            finding.fixes.push(fix);
        }
    }

    fn retry(&self, fix: &Fix) -> Option<Retry> {
        let mut request = fix.amend(self.resolved.request).ok()?;
        request.options.now = Some(self.resolved.now);
        let resolved = match fix.request.live {
            Some(_) => Resolved::new(&request).ok()?,
            None => Resolved::with_lives(&request, self.resolved.lives.clone()).ok()?,
        };
        let only_forces = fix.request == Amendment { force: Some(true), ..Amendment::default() };
        let answer = self.forced.filter(|_| only_forces).map_or_else(|| Cow::Owned(resolved.execute()), Cow::Borrowed);
        let findings = super::findings(&Case::new(&resolved, &answer, None));
        Some(Retry { all: keys(findings.iter()), errors: errors(&findings) })
    }

    /// Whether the server stopped before it merged or validated, so that errors on a retry were there all along.
    fn hides_later_errors(&self) -> bool {
        !matches!(
            self.answer.result,
            Ok(_) | Err(Refusal::Invalid(..) | Refusal::FieldManager(ManagerError::Conflicts(_)))
        )
    }
}
