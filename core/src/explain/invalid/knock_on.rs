//! Errors that only follow from another, and go when that is mended.

use super::Refused;
use crate::explain::code::Code;
use crate::explain::finding::Finding;
use crate::explain::words::listed;
use crate::kinds::{FieldError, Reason};
use crate::value::Location;

/// Each error is compared with each other one, so more than this are left as they are.
const MAX_ERRORS: usize = 50;

impl Refused<'_, '_> {
    /// Takes out the finding of each error that follows from another, and mentions it in that one's.
    /// There is a finding for each of the errors.
    pub(super) fn fold(&self, errors: &[&FieldError], findings: Vec<Finding>) -> Vec<Finding> {
        if !(2..=MAX_ERRORS).contains(&errors.len()) {
            return findings;
        }
        let all = || 0..errors.len();
        let leads_to = |cause: usize, effect: usize| {
            let (first, second) = (&findings[cause], &findings[effect]);
            self.hides_a_name(errors[cause], errors[effect])
                || is_for_want_of_a_selector(errors[cause], errors[effect])
                || self.is_mended_with(first, second)
                    && (cause < effect || !self.is_mended_with(second, first))
        };
        let mut causes: Vec<Option<usize>> = vec![None; errors.len()];
        for effect in all() {
            // A finding that has taken in another stays, so nothing is lost along a chain.
            if !causes.contains(&Some(effect)) {
                let is_free = |cause: &usize| *cause != effect && causes[*cause].is_none();
                causes[effect] = all().filter(is_free).find(|&cause| leads_to(cause, effect));
            }
        }
        let each = findings.into_iter().zip(all());
        let kept = each.filter(|(_, at)| causes[*at].is_none());
        let told = kept.map(|(mut finding, at)| {
            let effects = all().filter(|&effect| causes[effect] == Some(at));
            let fields = listed(effects.map(|effect| errors[effect].field.clone()));
            if !fields.is_empty() {
                finding.message +=
                    &format!(" The server's complaint about {fields} follows from this.");
            }
            finding
        });
        told.collect()
    }

    /// The server leaves a faulty item out of the names that it knows, and then misses it.
    fn hides_a_name(&self, cause: &FieldError, effect: &FieldError) -> bool {
        let name = effect.value.as_ref().filter(|name| name.is_scalar());
        let is_named = |length| {
            let item = self.object.at(&cause.location[..length]);
            item.and_then(|item| item.get("name")) == name
        };
        let in_volumes = |length: &usize| {
            let list = Location(cause.location[..length - 1].to_vec()).to_string();
            list.ends_with(".volumes")
        };
        effect.reason == Reason::NotFound
            && cause.reason != Reason::NotFound
            && name.is_some()
            && (1..=cause.location.len()).filter(in_volumes).any(is_named)
    }

    /// Whether removing the leftover that one finding blames also ends the other.
    fn is_mended_with(&self, cause: &Finding, effect: &Finding) -> bool {
        let blames_leftover = !cause.owners.is_empty()
            || matches!(cause.code, Code::UnionConflict | Code::LeftoverItem);
        let mut repairs = cause.fixes.iter().filter(|fix| fix.request.live.is_some());
        // A repair that removes a whole item ends faults in it that have causes of their own.
        let is_same_cause = effect.owners.is_empty() || effect.owners == cause.owners;
        blames_leftover && is_same_cause && repairs.any(|fix| self.case.cures(fix, effect))
    }
}

fn is_for_want_of_a_selector(cause: &FieldError, effect: &FieldError) -> bool {
    cause.reason == Reason::Required
        && cause.field == "spec.selector"
        && effect.detail == "`selector` does not match template `labels`"
}
