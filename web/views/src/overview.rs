//! A step that concerns several objects: one verdict for all of it, and a row for each.

use std::collections::BTreeMap;

use fieldlens::inspect::{Code, Finding, ObjectKey, Round, Turn};
use fieldlens::{DeployEffect, Severity};
use fieldlens_protocol::{ObjectRow, Overview, Tone};

use crate::advice::refusal;
use crate::pick::titled;
use crate::words::{clip, count};

/// What an object's row is sorted by, the gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Gravity {
    DataLost,
    Destroyed,
    Refused,
    Warned,
    /// It is created, although live objects were given.
    Unmatched,
    Restarted,
    Skipped,
    LeftBehind,
    Written,
    Unchanged,
    /// The step deletes what it has made itself, such as a hook.
    Transient,
}

/// An object's gravest turn in a step.
pub(crate) struct Entry {
    pub title: String,
    /// The position among the step's turns.
    pub turn: usize,
    gravity: Gravity,
}

fn findings(turn: &Turn) -> &[Finding] {
    turn.played
        .result
        .as_ref()
        .map_or(&[], |answer| &answer.findings)
}

fn gravity(round: &Round, turn: &Turn, has_dump: bool) -> Gravity {
    let warns = findings(turn)
        .iter()
        .any(|finding| finding.severity != Severity::Note);
    match turn.effect {
        DeployEffect::Deleted if round.before(&turn.key).is_none() => Gravity::Transient,
        DeployEffect::Deleted | DeployEffect::Recreated if turn.holds_data => Gravity::DataLost,
        DeployEffect::Deleted | DeployEffect::Recreated => Gravity::Destroyed,
        DeployEffect::Refused => Gravity::Refused,
        _ if warns => Gravity::Warned,
        DeployEffect::Created if has_dump => Gravity::Unmatched,
        _ if turn.restarts_pods => Gravity::Restarted,
        DeployEffect::Skipped => Gravity::Skipped,
        DeployEffect::Kept => Gravity::LeftBehind,
        DeployEffect::Unchanged => Gravity::Unchanged,
        _ => Gravity::Written,
    }
}

/// One for each object, the gravest first. `name` gives the key by which an object is titled.
pub(crate) fn entries(round: &Round, name: fn(&Turn) -> &ObjectKey, has_dump: bool) -> Vec<Entry> {
    let turns = round.result.as_ref().map_or(&[][..], |run| &run.turns);
    let titles = titled(turns.iter().map(name).cloned());
    let mut titles: BTreeMap<ObjectKey, String> = titles
        .into_iter()
        .map(|(title, key)| (key, title))
        .collect();
    let mut ranked: Vec<_> = turns
        .iter()
        .enumerate()
        .map(|(at, turn)| (gravity(round, turn, has_dump), at, turn))
        .collect();
    ranked.sort_by_key(|(gravity, ..)| *gravity);
    let entry = |(gravity, at, turn)| {
        Some(Entry {
            title: titles.remove(name(turn))?,
            turn: at,
            gravity,
        })
    };
    ranked.into_iter().filter_map(entry).collect()
}

/// `None` for a step that could not be made. `has_dump` says that the user gave live objects.
pub(crate) fn overview(round: &Round, entries: &[Entry], has_dump: bool) -> Option<Overview> {
    let run = round.result.as_ref().ok()?;
    let turns: Vec<&Turn> = entries
        .iter()
        .filter_map(|entry| run.turns.get(entry.turn))
        .collect();
    let ranked = |wanted: &[Gravity]| {
        entries
            .iter()
            .filter(|entry| wanted.contains(&entry.gravity))
            .count()
    };
    let having = |effect| turns.iter().filter(|turn| turn.effect == effect).count();
    let all = count(entries.len(), "object");
    let destroyed = ranked(&[Gravity::DataLost, Gravity::Destroyed]);
    let destroys = format!("destroys {}", count(destroyed, "object"));
    let warns = run
        .findings
        .iter()
        .any(|finding| finding.severity != Severity::Note);
    let (tone, title) = if run.has_failed {
        let cause = match having(DeployEffect::Refused) {
            0 => "the run stops".into(),
            _ if entries.len() == 1 => "its object is refused".into(),
            1 => format!("1 of {all} is refused"),
            refused => format!("{refused} of {all} are refused"),
        };
        let harm = if destroyed > 0 {
            format!(", and it {destroys}")
        } else {
            String::new()
        };
        (Tone::Error, format!("Fails: {cause}{harm}"))
    } else if destroyed > 0 {
        (Tone::Warning, format!("Goes through, and {destroys}"))
    } else if run
        .findings
        .iter()
        .any(|finding| finding.code == Code::NothingLive)
    {
        (
            Tone::Warning,
            "Goes through, but matches nothing live".into(),
        )
    } else if warns || ranked(&[Gravity::Warned]) > 0 {
        (Tone::Warning, "Goes through, with warnings".into())
    } else if has_dump && having(DeployEffect::Created) > 0 {
        let new = count(having(DeployEffect::Created), "object");
        (
            Tone::Warning,
            format!("Goes through, and creates {new} with no live match"),
        )
    } else {
        match having(DeployEffect::Created) + having(DeployEffect::Updated) {
            0 => (Tone::Good, "Goes through: changes nothing".into()),
            written if written == entries.len() => {
                (Tone::Good, format!("Goes through: writes {all}"))
            }
            written => (
                Tone::Good,
                format!("Goes through: writes {written} of {all}"),
            ),
        }
    };
    let tally = EFFECTS
        .iter()
        .map(|(effect, word)| (having(*effect), word.to_ascii_lowercase()));
    let tally: Vec<_> = tally
        .filter(|(many, _)| *many > 0)
        .map(|(many, word)| format!("{many} {word}"))
        .collect();
    let rows = entries
        .iter()
        .zip(turns)
        .map(|(entry, turn)| row(entry, turn, has_dump));
    Some(Overview {
        tone,
        title,
        tally: tally.join(" · "),
        rows: rows.collect(),
        is_audit: false,
    })
}

const EFFECTS: [(DeployEffect, &str); 8] = [
    (DeployEffect::Deleted, "Deleted"),
    (DeployEffect::Recreated, "Re-created"),
    (DeployEffect::Refused, "Refused"),
    (DeployEffect::Created, "Created"),
    (DeployEffect::Updated, "Updated"),
    (DeployEffect::Skipped, "Skipped"),
    (DeployEffect::Kept, "Left behind"),
    (DeployEffect::Unchanged, "Unchanged"),
];

fn row(entry: &Entry, turn: &Turn, has_dump: bool) -> ObjectRow {
    let tone = match entry.gravity {
        Gravity::DataLost | Gravity::Refused => Tone::Error,
        Gravity::Destroyed | Gravity::Warned | Gravity::Unmatched => Tone::Warning,
        Gravity::Restarted | Gravity::Written => Tone::Good,
        _ => Tone::Note,
    };
    let effect = EFFECTS
        .iter()
        .find(|(effect, _)| *effect == turn.effect)
        .map_or("", |(_, word)| word);
    let is_told =
        |finding: &&Finding| finding.severity != Severity::Note || finding.about.is_none();
    let message = match &turn.played.result {
        Ok(answer) => answer
            .findings
            .iter()
            .find(is_told)
            .map(|finding| finding.message.as_str()),
        Err(error) => Some(error.message.as_str()),
    };
    ObjectRow {
        title: entry.title.clone(),
        effect: effect.into(),
        tone,
        remark: remarks(turn, has_dump).join(" · "),
        message: clip(message.unwrap_or_default(), 240),
    }
}

fn remarks(turn: &Turn, has_dump: bool) -> Vec<String> {
    let Ok(answer) = &turn.played.result else {
        return vec!["cannot be used".into()];
    };
    let values = answer
        .changes
        .iter()
        .filter(|change| change.is_of_value())
        .count();
    let what = match (&answer.result, turn.effect) {
        (Err(status), _) => Some(refusal(status, &answer.findings)),
        (_, DeployEffect::Deleted | DeployEffect::Recreated) if turn.holds_data => {
            Some("holds data".into())
        }
        (_, DeployEffect::Created) if has_dump => Some("matches nothing live".into()),
        (_, DeployEffect::Updated) if values > 0 => Some(count(values, "field")),
        (_, DeployEffect::Updated) => Some("only owners".into()),
        _ => None,
    };
    what.into_iter()
        .chain(turn.restarts_pods.then(|| "Pods restart".into()))
        .collect()
}
