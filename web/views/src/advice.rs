//! The verdict, and the findings under it.

use std::collections::BTreeSet;

use fieldlens::inspect::{Code, Explained, Finding, Object};
use fieldlens::{DeployEffect, Severity, Status, WriteEffect};
use fieldlens_protocol::{Advice, Answer, Op, Pane, Remedy, Spot, Tone};

use crate::audit;
use crate::marks::{Finder, span};
use crate::overview::overview;
use crate::stage::{Stage, pane};
use crate::words::{code_words, count, labels, title};

const MAX_FINDINGS: usize = 50;
const UNMATCHED: &str = "None of the live objects has this API group, kind, name and namespace. \
                         If this one exists already, add it to them.";

pub(crate) fn tone(severity: Severity) -> Tone {
    match severity {
        Severity::Error => Tone::Error,
        Severity::Warning => Tone::Warning,
        Severity::Note => Tone::Note,
    }
}

/// `None` while there is nothing to answer.
pub(crate) fn answer(stage: &Stage, finder: &Finder) -> Option<Answer> {
    if stage.audit.is_some() {
        let mut answer = match stage.is_overview() {
            true => with_findings(stage, finder),
            false => about_one(stage, finder)?,
        };
        audit::add_overview(stage, &mut answer);
        return Some(answer);
    }
    let many = stage
        .focus
        .as_ref()
        .filter(|focus| !focus.entries.is_empty());
    let Some(mut whole) =
        many.and_then(|focus| overview(focus.round(), &focus.entries, stage.has_dump()))
    else {
        return about_one(stage, finder);
    };
    let mut answer = if stage.is_overview() {
        let (tone, title, detail) = (whole.tone, whole.title.clone(), whole.tally.clone());
        Answer {
            tone,
            title,
            detail,
            ..with_findings(stage, finder)
        }
    } else {
        whole.rows.clear();
        about_one(stage, finder)?
    };
    // One object's success is no good news while the step fails.
    if whole.tone == Tone::Error && answer.tone == Tone::Good {
        answer.tone = Tone::Note;
    }
    Some(Answer {
        overview: Some(whole),
        ..answer
    })
}

fn with_findings(stage: &Stage, finder: &Finder) -> Answer {
    let shown = stage.findings.iter().take(MAX_FINDINGS);
    Answer {
        findings: shown
            .map(|finding| advice(stage, finder, finding))
            .collect(),
        more_findings: stage.findings.len().saturating_sub(MAX_FINDINGS),
        ..Answer::default()
    }
}

fn about_one(stage: &Stage, finder: &Finder) -> Option<Answer> {
    let gravest = stage
        .findings
        .iter()
        .map(|finding| finding.severity)
        .min()
        .filter(|severity| *severity != Severity::Note);
    let mut answer = Answer {
        tone: gravest.map_or(Tone::Good, tone),
        has_views: stage.outcome().is_some() || stage.after().is_some(),
        changes: stage
            .outcome()
            .map_or(stage.retyped.len(), |outcome| outcome.changes.len()),
        ..with_findings(stage, finder)
    };
    (answer.title, answer.detail) = match (stage.outcome(), stage.after()) {
        (
            Some(Explained {
                result: Err(status),
                ..
            }),
            _,
        ) => {
            (answer.tone, answer.server_message) = (Tone::Error, status.message.clone());
            let cause = refusal(status, &stage.findings);
            (
                format!("Refused: {cause}"),
                format!("{} · nothing would be written", status.code),
            )
        }
        (Some(outcome), _) => match stage.deployed().and_then(|turn| without_write(turn.effect)) {
            Some((title, detail)) => {
                answer.tone = gravest.map_or(Tone::Note, tone);
                (title.into(), detail.into())
            }
            None if outcome.effect == WriteEffect::Created
                && stage.has_dump()
                && !is_replacement(stage) =>
            {
                answer.tone = gravest.map_or(Tone::Warning, tone);
                answer.caveats.push(UNMATCHED.into());
                let (title, detail) = accepted(stage, outcome);
                (format!("{title}, since it matches nothing live"), detail)
            }
            None => accepted(stage, outcome),
        },
        (None, Some(subject)) => {
            let caveats = stage.current().result.iter().flat_map(|read| &read.caveats);
            answer.caveats = caveats.map(|(_, message)| message.clone()).collect();
            answer.tone = gravest.map_or(
                if answer.caveats.is_empty() {
                    Tone::Note
                } else {
                    Tone::Warning
                },
                tone,
            );
            read(stage, subject)
        }
        (None, None) => {
            stage.current().schema.as_ref()?;
            let title = match stage.findings.len() {
                0 => "The schema has no known problem".into(),
                findings => format!("The schema has {}", count(findings, "finding")),
            };
            (
                title,
                "checked for lists that will not merge as meant, and for broken conversion".into(),
            )
        }
    };
    Some(answer)
}

/// Why a write is refused, in a few words. The findings may be left out.
pub(crate) fn refusal(status: &Status, findings: &[Finding]) -> String {
    match (status.code, findings.first().map(|finding| finding.code)) {
        (409, Some(Code::LaggingCache)) => "the server's cache is behind".into(),
        (409, Some(Code::AlreadyExists)) => "the object exists already".into(),
        (409, Some(Code::StaleResourceVersion)) => "the resourceVersion does not match".into(),
        (_, Some(Code::ObjectRefused)) => "the tool does not send it".into(),
        // The status says nothing more of these than that the server failed.
        (500, Some(code)) => code_words(code),
        _ => by_status(status),
    }
}

fn by_status(status: &Status) -> String {
    let causes = status
        .details
        .as_ref()
        .map_or(&[][..], |details| &details.causes);
    // The server has a cause for each owner of a field, and the page a finding for each field.
    let fields = BTreeSet::from_iter(causes.iter().map(|cause| cause.field.as_str())).len();
    match status.code {
        409 if causes.is_empty() => "a precondition fails".into(),
        409 => count(fields, "conflict"),
        422 if causes.is_empty() => "the request is invalid".into(),
        422 => count(fields, "invalid field"),
        404 => "not found".into(),
        415 => "this kind does not take this type of patch".into(),
        400 => "bad request".into(),
        _ => "the server cannot carry out this write".into(),
    }
}

/// Whether an earlier step had the object, and deleted it.
fn is_replacement(stage: &Stage) -> bool {
    stage.states[..=stage.step].iter().any(Option::is_some)
}

/// The verdict on an object to which a tool does something else than write.
fn without_write(effect: DeployEffect) -> Option<(&'static str, &'static str)> {
    match effect {
        DeployEffect::Deleted => Some(("Deleted", "this is the object as it was")),
        DeployEffect::Recreated => Some(("Deleted and created anew", "this is the new object")),
        DeployEffect::Kept => Some(("Left behind", "the manifests no longer have it")),
        DeployEffect::Skipped => Some(("Skipped", "the tool does not get to write it")),
        _ => None,
    }
}

fn warnings(stage: &Stage) -> usize {
    let all = stage.findings.iter();
    all.filter(|one| one.severity != Severity::Note).count()
}

fn accepted(stage: &Stage, outcome: &Explained) -> (String, String) {
    let warnings = warnings(stage);
    let verdict = if warnings == 0 {
        "Accepted".into()
    } else {
        format!("Accepted with {}", count(warnings, "warning"))
    };
    let values = outcome
        .changes
        .iter()
        .filter(|change| change.is_of_value())
        .count();
    let owners = outcome
        .changes
        .iter()
        .filter(|change| labels(&change.owners_before) != labels(&change.owners_after))
        .count();
    let (effect, detail) = match outcome.effect {
        WriteEffect::Created => ("creates the object".into(), "201 Created"),
        WriteEffect::Deleted => (
            "deletes the object".into(),
            "200 OK · its last finalizer is gone",
        ),
        WriteEffect::Unchanged => (
            "changes nothing".into(),
            "200 OK · the resourceVersion stays",
        ),
        _ if values > 0 => (format!("changes {}", count(values, "field")), "200 OK"),
        _ if owners > 0 => ("changes only owners".into(), "200 OK"),
        _ => ("changes no field".into(), "200 OK"),
    };
    (format!("{verdict}: {effect}"), detail.into())
}

fn read(stage: &Stage, subject: &Object) -> (String, String) {
    match (stage.write().op, stage.write().schema.is_some()) {
        (Op::Schema, true) => (
            match warnings(stage) {
                0 => "The schema changes".into(),
                warnings => format!("The schema changes, with {}", count(warnings, "warning")),
            },
            "nothing is written · this is the object as it is now read".into(),
        ),
        (Op::Schema, false) => (
            "Nothing is written".into(),
            "this is the object as it is now read".into(),
        ),
        _ if subject.is_sketch() => (
            "Who owns what in these managedFields".into(),
            "for the values, or to try a write, paste the whole object".into(),
        ),
        _ => (
            format!("Who owns what in {}", title(subject)),
            "select a line, or paste a write to try it".into(),
        ),
    }
}

fn advice(stage: &Stage, finder: &Finder, finding: &Finding) -> Advice {
    let own = finding
        .spot
        .and_then(|(input, place)| Some((input, place?)));
    let related = finding
        .related
        .iter()
        .map(|(_, input, place)| (*input, *place));
    let placed = own.into_iter().chain(related).map(|(input, place)| Spot {
        pane: pane(input),
        span: span(place),
    });
    let is_in_view = |spot: &Spot| match spot.pane {
        Pane::Schema => true,
        Pane::Live => {
            stage.document.meets_given_live(stage.step) && stage.choice.keeps_positions(None)
        }
        Pane::Body | Pane::Previous => stage.choice.keeps_positions(Some(stage.step)),
    };
    let mut spots: Vec<Spot> = placed.filter(is_in_view).collect();
    // An object that earlier steps made or edits describe reaches the engine as a value, which has
    // no lines.
    let panes = finding
        .spot
        .map(|(input, _)| pane(input))
        .into_iter()
        .chain(finding.current.as_ref().map(|_| Pane::Live));
    if let Some((about, object)) = finding.about.as_ref().zip(stage.after()) {
        for pane in panes {
            if spots.iter().all(|spot| spot.pane != pane) {
                spots.extend(finder.spot(pane, about, object));
            }
        }
    }
    Advice {
        code: <&str>::from(finding.code).into(),
        tone: tone(finding.severity),
        path: finding
            .about
            .as_ref()
            .map(ToString::to_string)
            .unwrap_or_default(),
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
            .map(|fix| Remedy {
                title: fix.title.clone(),
                command: fix.command.clone(),
            })
            .collect(),
    }
}
