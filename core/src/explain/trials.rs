//! Tries a fix before it is offered: the same client is run on a copy of the cluster, and its
//! answer is explained.

use std::borrow::Cow;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

use super::code::Code;
use super::finding::{About, Finding, Fix, Severity};
use super::side_effects::{SideEffects, outcome};
use crate::clients::{Delivery, Failure, Tool};
use crate::fieldset::{Element, FieldSet, Path};
use crate::ownership::ManagerError;
use crate::request::{Amendment, Resolved};
use crate::server::Refusal;
use crate::text::Parse;
use crate::typed::losses;
use crate::value::Value;

/// What tells a finding from the others.
type Key = (Code, Option<About>);

fn key_of(finding: &Finding) -> Key {
    (finding.code, finding.about.clone())
}

/// Whether two findings are the same but for the keys of the items that they are in.
fn is_rekeyed(old: &Key, new: &Key) -> bool {
    let (Some(About::Field(was)), Some(About::Field(is))) = (&old.1, &new.1) else {
        return false;
    };
    let is_alike = |(a, b)| a == b || matches!((a, b), (&Element::Key(_), &Element::Key(_)));
    old.0 == new.0 && was.len() == is.len() && was.iter().zip(is.iter()).all(is_alike)
}

/// Sorted.
struct Keys(Vec<Key>);

impl Keys {
    fn of(findings: Vec<Finding>) -> Keys {
        let each = findings
            .into_iter()
            .map(|finding| (finding.code, finding.about));
        let mut keys: Vec<Key> = each.collect();
        keys.shrink_to_fit();
        keys.sort();
        Keys(keys)
    }

    fn has(&self, finding: &Finding) -> bool {
        self.0.binary_search(&key_of(finding)).is_ok()
    }
}

/// Works out the findings of a write, without their fixes.
pub(super) type Judge = fn(&Resolved, &Delivery) -> Vec<Finding>;

/// A trial costs as much as the write, and its fix holds a copy of the text. So the number of
/// trials is bounded, and the larger the inputs, the fewer findings get fixes.
pub(super) struct Budget(Cell<usize>);

pub(super) struct Trials {
    judge: Judge,
    budget: Budget,
    /// Building a fix costs about as much as reading the text, even if it comes to nothing or was
    /// tried before.
    offers: Budget,
    searches: Budget,
    /// The errors of the request itself.
    errors: Keys,
    /// What the request itself leaves, if it gets as far as to tell.
    outcome: Option<Value>,
    /// Each amendment so far, with what comes of it, or `None` if it is no good for any finding.
    tried: RefCell<Vec<(Amendment, Option<Retry>)>>,
    /// The reading of the text that was edited last, which is tried next.
    pub edited: Cell<Option<Arc<Parse>>>,
}

struct Retry {
    /// The findings that are left.
    left: Keys,
    /// The fields of the live object that it changes or removes, if it gets as far as to tell.
    touched: FieldSet,
    besides: SideEffects,
    /// An error that the request's own refusal had hidden.
    revealed: Option<Code>,
}

impl Retry {
    /// What the fix does that its title does not say yet.
    fn rest_of_title(&self, finding: &Finding, fix: &Fix) -> String {
        let is_said = fix.request.live.is_some() || finding.code == Code::Conflict;
        let own = match &finding.about {
            Some(About::Field(path)) => Some(path),
            _ => None,
        };
        let revealed = self.revealed.map(<&str>::from);
        let revealed = revealed.map(|code| format!(" · another error then shows ({code})"));
        let of_own = own
            .filter(|_| !is_said)
            .map_or("", |path| self.besides.of_field(path));
        format!(
            "{of_own}{}{}",
            self.besides.beyond(&own.cloned().into_iter().collect()),
            revealed.unwrap_or_default()
        )
    }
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

impl Trials {
    /// `known` are the findings of the request itself, and `furthest` is its delivery, forced if
    /// it conflicts.
    pub fn new(
        resolved: &Resolved,
        furthest: &Delivery,
        mut known: Vec<Finding>,
        judge: Judge,
    ) -> Trials {
        known.retain(|finding| finding.severity == Severity::Error);
        let bytes =
            resolved.body.value.weight() + resolved.stored.as_ref().map_or(0, Value::weight);
        let budget = Budget::for_bytes(bytes);
        Trials {
            judge,
            offers: Budget(Cell::new(5 * budget.0.get())),
            budget,
            searches: Budget(Cell::new(100)),
            errors: Keys::of(known),
            outcome: outcome(resolved, furthest),
            tried: RefCell::default(),
            edited: Cell::default(),
        }
    }

    pub fn has_room(&self) -> bool {
        !self.budget.is_spent() && !self.offers.is_spent()
    }

    /// Whether to look through the schema for another fix. A search that finds nothing uses up no
    /// trial, so searches are counted by themselves.
    pub fn may_search(&self) -> bool {
        self.has_room() && self.searches.spend().is_some()
    }

    /// `forced` is the delivery of the same request when forced, if that is known already.
    pub fn offer(
        &self,
        resolved: &Resolved,
        delivery: &Delivery,
        forced: Option<&Delivery>,
        finding: &mut Finding,
        fix: Option<Fix>,
    ) {
        self.offers.spend();
        let Some(mut fix) = fix else { return };
        let mut tried = self.tried.borrow_mut();
        let index = match tried
            .iter()
            .position(|(amendment, _)| *amendment == fix.request)
        {
            Some(index) => index,
            None if self.budget.spend().is_none() => return,
            None => {
                tried.push((
                    fix.request.clone(),
                    self.retry(resolved, delivery, forced, &fix.request, finding),
                ));
                tried.len() - 1
            }
        };
        if let Some(retry) = tried[index]
            .1
            .as_ref()
            .filter(|retry| !retry.left.has(finding))
        {
            let rest = retry.rest_of_title(finding, &fix);
            // The fix of a cause is offered again for what it causes.
            if !fix.title.ends_with(&rest) {
                fix.title += &rest;
            }
            // Room for four, which a first push takes, would be most of the memory of ten thousand
            // findings.
            finding.fixes.reserve_exact(1);
            finding.fixes.push(fix);
        }
    }

    fn retry(
        &self,
        resolved: &Resolved,
        delivery: &Delivery,
        forced: Option<&Delivery>,
        amendment: &Amendment,
        finding: &Finding,
    ) -> Option<Retry> {
        let amended = resolved
            .amended(amendment, self.edited.take().as_ref())
            .ok()?;
        let only_forces = *amendment
            == Amendment {
                force: Some(true),
                ..Amendment::default()
            };
        let again = forced
            .filter(|_| only_forces)
            .map_or_else(|| Cow::Owned(amended.execute()), Cow::Borrowed);
        if matches!(again.result, Err(Failure::NotWritten)) || strips_marks(resolved, &again) {
            return None;
        }
        let findings = (self.judge)(&amended, &again);
        let (left, revealed) = self.compare(findings, amendment);
        // Another method is no step towards mending the request, so it has to go all the way.
        if revealed.is_some() && (!hides_later_errors(delivery) || amendment.method.is_some()) {
            return None;
        }
        let after = again
            .result
            .as_ref()
            .ok()
            .or(again.trace.apply.pruned.as_ref());
        let stages = resolved.stored.as_ref().zip(after);
        let touched = stages
            .map(|(before, after)| losses(before, after, resolved.kind().ty()))
            .unwrap_or_default();
        let with = (!only_forces).then(|| outcome(&amended, &again)).flatten();
        let besides = with.map(|with| {
            let mut effects = SideEffects::of(resolved, &amended, self.outcome.as_ref(), &with);
            if let Some(About::Field(own)) = &finding.about
                && amendment.body().is_some()
                && finding.code != Code::Conflict
            {
                effects.add_within_atomic(own, &amended, &with);
            }
            effects
        });
        Some(Retry {
            left,
            touched,
            besides: besides.unwrap_or_default(),
            revealed,
        })
    }

    /// What is left of the request's findings after an amendment, and the first error that is new.
    ///
    /// An edit to an item's key, such as a port's `protocol`, changes the path of each other error
    /// in that item. Those are still the old errors.
    fn compare(&self, findings: Vec<Finding>, amendment: &Amendment) -> (Keys, Option<Code>) {
        let is_new = |one: &&Finding| one.severity == Severity::Error && !self.errors.has(one);
        let new: Vec<Key> = findings.iter().filter(is_new).map(key_of).collect();
        let mut left = Keys::of(findings);
        let may_have_moved = amendment.body().is_some() && !new.is_empty();
        let is_gone = |old: &&Key| may_have_moved && left.0.binary_search(old).is_err();
        let gone: Vec<&Key> = self.errors.0.iter().filter(is_gone).collect();
        let revealed = (new.iter()).find(|new| !gone.iter().any(|old| is_rekeyed(old, new)));
        let moved = (gone.into_iter()).filter(|old| new.iter().any(|new| is_rekeyed(old, new)));
        left.0.extend(moved.cloned());
        left.0.sort();
        (left, revealed.map(|(code, _)| *code))
    }

    /// Whether an amendment has been tried, and what came of it passes a test.
    fn passes(&self, amendment: &Amendment, test: &dyn Fn(&Retry) -> bool) -> bool {
        let tried = self.tried.borrow();
        let found = tried.iter().find(|(other, _)| other == amendment);
        found
            .and_then(|(_, retry)| retry.as_ref())
            .is_some_and(test)
    }

    /// Whether an amendment that has been tried leaves no finding about a field, or anything in it.
    pub fn clears(&self, amendment: &Amendment, about: &About) -> bool {
        let is_within = |other: &About| match (other, about) {
            (About::Field(other), About::Field(path)) => other.starts_with(path),
            _ => other == about,
        };
        self.passes(amendment, &|retry| {
            let mut left = retry.left.0.iter().filter_map(|(_, about)| about.as_ref());
            !left.any(is_within)
        })
    }

    pub fn cures(&self, amendment: &Amendment, finding: &Finding) -> bool {
        self.passes(amendment, &|retry| !retry.left.has(finding))
    }

    /// Whether the live value at a path is changed or removed after an amendment that has been
    /// tried.
    pub fn touches(&self, amendment: &Amendment, path: &Path) -> bool {
        self.passes(amendment, &|retry| retry.touched.node_at(path).is_some())
    }
}

/// Whether a write leaves the object without the metadata by which its deploy tool knows it. The
/// tool would then refuse to touch the object, or lose track of it. A rehearsal is free to: its
/// tool may be taking the object over.
fn strips_marks(resolved: &Resolved, delivery: &Delivery) -> bool {
    let (None, Some(live), Ok(after)) = (
        resolved.parsed.client.tool(),
        &resolved.stored,
        &delivery.result,
    ) else {
        return false;
    };
    let marks = Tool::of(live).map_or(&[][..], |(tool, _)| tool.marks());
    marks
        .iter()
        .any(|mark| live.get_in(mark).is_some() && after.get_in(mark).is_none())
}

/// Whether the write stopped before it was merged or validated, so that errors on a retry were
/// there all along.
fn hides_later_errors(delivery: &Delivery) -> bool {
    let got_far = matches!(
        delivery.refusal(),
        Some(Refusal::Invalid(..) | Refusal::FieldManager(ManagerError::Conflicts(_)))
    );
    delivery.result.is_err() && !got_far
}
