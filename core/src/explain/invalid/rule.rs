//! A CEL rule that does not hold: the rule, what it read, and who put that there.

use super::{NO_FORCE, Refused};
use crate::explain::code::Code;
use crate::explain::finding::Finding;
use crate::explain::words::{listed, tail};
use crate::fieldset::Path;
use crate::kinds::{BrokenRule, FieldError, Reading};
use crate::text::TextEdit;
use crate::value::{Location, Value};

const MAX_QUOTED_CHARACTERS: usize = 300;

fn place(rule: &BrokenRule, reading: &Reading) -> Location {
    Location([&rule.subject[..], &reading.location[..]].concat())
}

/// On one line, and cut short if need be.
fn quoted(source: &str) -> String {
    let line = source.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(MAX_QUOTED_CHARACTERS) {
        Some((end, _)) => format!("`{}…`", &line[..end]),
        None => format!("`{line}`"),
    }
}

impl Refused<'_, '_> {
    pub(super) fn broken_rule(
        &self,
        error: &FieldError,
        rule: &BrokenRule,
        path: &Path,
    ) -> Finding {
        let case = self.case;
        let read: Vec<Path> = rule
            .reads
            .iter()
            .map(|one| self.path(&place(rule, one)))
            .collect();
        let subject = match self.path(&rule.subject) {
            subject if subject.is_empty() => "The object".into(),
            subject => tail(&subject),
        };
        let mut message = format!("{subject} breaks the CRD's rule {}", quoted(&rule.source));
        let detail = error.detail.lines().next().unwrap_or_default();
        if !(detail.is_empty() || detail.starts_with("failed rule: ") || case.may_quote_secret()) {
            message += &format!(": {}", detail.trim_end_matches('.'));
        }
        message.push('.');
        if !read.is_empty() {
            let values = rule.reads.iter().zip(&read).map(|(reading, path)| {
                let root = if reading.is_old { "oldSelf" } else { "self" };
                let dot = if reading.location.is_empty() { "" } else { "." };
                let value = reading.value.as_ref();
                let shown = value.map_or("not set".into(), |value| case.show(path, value));
                format!("{root}{dot}{} is {shown}", reading.location)
            });
            message += &format!(" Here {}.", listed(values));
        }
        let finding = self.start(Code::BrokenRule, message, path);
        let mut finding = finding.see("The rule", case.rule_in_schema(rule));
        if case.can_try() {
            let inputs = Refused::new(case, self.object, &read.iter().cloned().collect());
            if !inputs.blame_read(&mut finding, rule, &read) {
                self.blame_leftover(&mut finding, error, path);
            }
            inputs.offer_edits(&mut finding, rule, &read);
        }
        finding
    }

    /// Names the first value that the rule read and the body does not have, or better, the first
    /// without which the write passes.
    fn blame_read(&self, finding: &mut Finding, rule: &BrokenRule, read: &[Path]) -> bool {
        let is_there = |(reading, _): &(&Reading, _)| !reading.is_old && reading.value.is_some();
        let paths = rule.reads.iter().zip(read).filter(is_there);
        let suspects: Vec<&Path> = paths
            .map(|(_, path)| path)
            .filter(|path| self.is_leftover(path))
            .collect();
        let is_cause = |suspect: &&&Path| {
            self.offer_removal(finding, std::slice::from_ref(**suspect), &[]);
            !finding.fixes.is_empty()
        };
        let Some(suspect) = suspects.iter().find(is_cause).or(suspects.first()) else {
            return false;
        };
        finding.owners = self.holders(suspect);
        finding.message += &format!(
            " {} is not in {}, and stays: {}. {NO_FORCE}",
            tail(suspect),
            self.case.the_body(),
            self.why_it_stays(&finding.owners)
        );
        if let Some(found) = self.in_live.get(suspect) {
            let spot = self.case.in_live(&found.location);
            *finding = finding.clone().see("What is left over", spot);
        }
        true
    }

    /// For each value that the rule read in the body: to keep the stored one, or to leave it out.
    fn offer_edits(&self, finding: &mut Finding, rule: &BrokenRule, read: &[Path]) {
        let case = self.case;
        let is_transition = rule.reads.iter().any(|reading| reading.is_old);
        let paths = rule.reads.iter().zip(read);
        for (_, path) in paths.filter(|(reading, path)| !reading.is_old && path.len() > 1) {
            let Some(sent) = self.in_body.get(path) else {
                continue;
            };
            let is_other = |old: &&Value| is_transition && *old != sent.value;
            let fix = match self.in_live.value(path).filter(is_other) {
                Some(old) => case.edit_body(
                    format!("Keep the current {}", tail(path)),
                    &[TextEdit::Set(sent.location.clone(), old.clone())],
                ),
                None => case.edit_body(
                    format!("Leave out {}", tail(path)),
                    &[case.omission(&sent.location)],
                ),
            };
            case.offer(finding, fix);
        }
    }
}
