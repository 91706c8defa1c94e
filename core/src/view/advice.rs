//! The verdict, and the findings under it.

use super::marks::Finder;
use super::model::{Advice, Answer, Op, Pane, Remedy, Span, Spot, Tone};
use super::stage::{Stage, pane};
use super::subject::Subject;
use super::words::{count, labels};
use crate::explain::{Change, Effect, Finding, Severity};
use crate::outcome::Outcome;
use crate::ownership::LAST_APPLIED;
use crate::server::Status;

const MAX_FINDINGS: usize = 50;

pub(super) fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Error => Tone::Error,
        Severity::Warning => Tone::Warning,
        Severity::Note => Tone::Note,
    }
}

/// `None` while there is nothing to answer.
pub(super) fn answer(stage: &Stage, finder: &Finder) -> Option<Answer> {
    let gravest =
        stage.findings.iter().map(|finding| finding.severity).min().filter(|severity| *severity != Severity::Note);
    let mut answer = Answer {
        tone: gravest.map_or(Tone::Good, tone),
        findings: stage.findings.iter().take(MAX_FINDINGS).map(|finding| advice(stage, finder, finding)).collect(),
        more_findings: stage.findings.len().saturating_sub(MAX_FINDINGS),
        has_views: stage.outcome().is_some() || stage.after().is_some(),
        changes: stage.outcome().map_or(0, |outcome| outcome.changes.len()),
        ..Answer::default()
    };
    (answer.title, answer.detail) = match (stage.outcome(), stage.after()) {
        (Some(Outcome { result: Err(status), .. }), _) => {
            (answer.tone, answer.server_message) = (Tone::Error, status.message.clone());
            let cause = match (status.code, stage.findings.first().map(|finding| finding.code.as_str())) {
                (409, Some("lagging-cache")) => "the server's cache is behind".into(),
                (409, Some("stale-resource-version")) => "the resourceVersion does not match".into(),
                // The status says nothing more of these than that the server failed.
                (500, Some(code)) => code.replace('-', " "),
                _ => refusal(status),
            };
            (format!("Refused: {cause}"), format!("{} · nothing would be written", status.code))
        }
        (Some(outcome), _) => accepted(stage, outcome),
        (None, Some(subject)) => {
            answer.caveats = stage.current().result.iter().flat_map(|read| read.warnings.clone()).collect();
            answer.tone = gravest.map_or(if answer.caveats.is_empty() { Tone::Note } else { Tone::Warning }, tone);
            read(stage, subject)
        }
        (None, None) => {
            stage.current().schema.as_ref()?;
            let title = match stage.findings.len() {
                0 => "The schema has no known problem".into(),
                findings => format!("The schema has {}", count(findings, "finding")),
            };
            (title, "checked for lists that will not merge as meant, and for broken conversion".into())
        }
    };
    Some(answer)
}

pub(super) fn refusal(status: &Status) -> String {
    let causes = status.details.as_ref().map_or(&[][..], |details| &details.causes);
    match (status.code, status.reason.as_str()) {
        (409, "AlreadyExists") => "the object exists already".into(),
        (409, _) if causes.is_empty() => "a precondition fails".into(),
        (409, _) => count(causes.chunk_by(|a, b| a.field == b.field).count(), "conflict"),
        (422, _) if causes.is_empty() => "the request is invalid".into(),
        (422, _) => count(causes.chunk_by(|a, b| a.field == b.field).count(), "invalid field"),
        (404, _) => "not found".into(),
        (415, _) => "this kind does not take this type of patch".into(),
        (400, _) => "bad request".into(),
        _ => "the server cannot carry out this write".into(),
    }
}

/// Whether a change is to a value of the user's, as against its owners or kubectl's copy of the config.
pub(super) fn is_of_value(change: &Change) -> bool {
    let is_copy = change.path.starts_with(".metadata.annotations") && change.path.ends_with(LAST_APPLIED[2]);
    change.effect != Effect::Kept && change.before != change.after && !is_copy
}

fn accepted(stage: &Stage, outcome: &Outcome) -> (String, String) {
    let warnings = stage.findings.iter().filter(|finding| finding.severity != Severity::Note).count();
    let verdict =
        if warnings == 0 { "Accepted".into() } else { format!("Accepted with {}", count(warnings, "warning")) };
    let values = outcome.changes.iter().filter(|change| is_of_value(change)).count();
    let owners =
        outcome.changes.iter().filter(|change| labels(&change.owners_before) != labels(&change.owners_after)).count();
    let version = |subject: &Subject| subject.value["metadata"]["resourceVersion"].clone();
    let (effect, detail) = match (stage.before(), values) {
        (None, _) => ("creates the object".into(), "201 Created"),
        (Some(_), 1..) => (format!("changes {}", count(values, "field")), "200 OK"),
        (Some(_), 0) if owners > 0 => ("changes only owners".into(), "200 OK"),
        (before, 0) if before.map(version) == stage.after().map(version) => {
            ("changes nothing".into(), "200 OK · the resourceVersion stays")
        }
        (_, 0) => ("changes no field".into(), "200 OK"),
    };
    (format!("{verdict}: {effect}"), detail.into())
}

fn read(stage: &Stage, subject: &Subject) -> (String, String) {
    match (stage.write().op, stage.write().schema.is_some()) {
        (Op::Schema, true) => {
            ("The schema changes".into(), "nothing is written · this is the object as it is now read".into())
        }
        (Op::Schema, false) => ("Nothing is written".into(), "this is the object as it is now read".into()),
        _ => (format!("Who owns what in {}", subject.title()), "select a line, or paste a write to try it".into()),
    }
}

fn advice(stage: &Stage, finder: &Finder, finding: &Finding) -> Advice {
    let own = || {
        let (line, column) = (finding.line?, finding.column?);
        let span = Span { line, column, end_line: finding.end_line?, end_column: finding.end_column? };
        Some(Spot { pane: pane(finding.input?), span })
    };
    let related = finding.related.iter().map(|place| Spot {
        pane: pane(place.input),
        span: Span { line: place.line, column: place.column, end_line: place.end_line, end_column: place.end_column },
    });
    let is_in_view = |spot: &Spot| match spot.pane {
        Pane::Schema => true,
        Pane::Live => stage.document.meets_given_live(stage.step) && stage.choice.keeps_positions(None),
        Pane::Body => stage.choice.keeps_positions(Some(stage.step)),
    };
    let mut spots: Vec<Spot> = own().into_iter().chain(related).filter(is_in_view).collect();
    // An object that earlier steps made or edits describe reaches the engine as a value, which has no lines.
    let panes = finding.input.map(pane).into_iter().chain(finding.current.as_ref().map(|_| Pane::Live));
    if let Some((path, kind)) = finding.path.as_ref().zip(stage.after().and_then(Subject::kind)) {
        for pane in panes {
            if spots.iter().all(|spot| spot.pane != pane) {
                spots.extend(finder.spot(pane, kind.ty(), path));
            }
        }
    }
    Advice {
        code: finding.code.clone(),
        tone: tone(finding.severity),
        path: finding.path.clone().unwrap_or_default(),
        message: finding.message.clone(),
        managers: finding
            .owners
            .iter()
            .map(|owner| owner.manager.as_str())
            .chain([stage.writer()])
            .map(|name| stage.tag(name))
            .collect(),
        spots,
        fixes: finding
            .fixes
            .iter()
            .map(|fix| Remedy { title: fix.title.clone(), command: fix.command.clone() })
            .collect(),
    }
}
