//! The table that compares releases.

use fieldlens::inspect::{AcrossReleases, Divergence, Ending, RELEASES, RunAcrossReleases};
use fieldlens::{Aspect, Value};
use fieldlens_protocol::{Cell, Comparison, Tone};

use crate::comparison::MAX_ROWS;
use crate::stage::Stage;
use crate::words::{clip, count, excerpt};

type Row = (String, Vec<Cell>);

pub(crate) fn table(stage: &Stage) -> Result<Comparison, String> {
    let chosen = stage.current().release;
    let own = RELEASES.iter().position(|one| *one == chosen).unwrap_or(0);
    let focus = stage.focus.as_ref();
    let run = focus.and_then(|focus| focus.round().result.as_ref().ok());
    let (subject, verdicts, mut rows, points) = match run {
        Some(run) if stage.is_overview() => {
            let whole = RunAcrossReleases::of(run);
            let mut rows = Vec::new();
            // Verdicts come first, so that no number of fields can crowd one out.
            for are_verdicts in [true, false] {
                for (key, across) in &whole.objects {
                    let each = across.divergences.iter();
                    let each = each.filter(|one| is_of_whole(one) == are_verdicts);
                    rows.extend(each.map(|one| row(&format!("{key}: "), one, across, own)));
                }
            }
            // A tool can fail without a difference in any object.
            let is_split = whole.failures.iter().any(|one| *one != whole.failures[own]);
            let points = rows.len().max(is_split.into());
            (
                "step to the same objects",
                run_verdicts(&whole),
                rows,
                points,
            )
        }
        _ => {
            let across = (stage.current().request.as_ref())
                .map(AcrossReleases::of_request)
                .or_else(|| AcrossReleases::of_deploy(run?, stage.deployed()?))
                .ok_or("This view sends one write to each release. Pick a step that has one.")?;
            // The first row has the verdict and the effect.
            let details = across.divergences.iter().filter(|one| !is_of_whole(one));
            let rows = details.map(|one| row("", one, &across, own)).collect();
            let verdicts = across.endings.iter().map(verdict).collect();
            let points = across.divergences.len();
            ("write to the same object", verdicts, rows, points)
        }
    };
    rows.truncate(MAX_ROWS);
    rows.insert(0, ("Verdict".into(), verdicts));
    let found = match points {
        0 => "It ends the same on all of them.".into(),
        all @ ..=MAX_ROWS => format!("They differ on {}.", count(all, "point")),
        all => format!("They differ on {all} points, of which these are the first {MAX_ROWS}."),
    };
    let mut columns: Vec<String> = RELEASES.iter().map(ToString::to_string).collect();
    columns[own] += " (chosen)";
    Ok(Comparison {
        columns,
        rows,
        summary: format!("The same {subject}, on each Kubernetes release. {found}"),
    })
}

fn is_of_whole(divergence: &Divergence) -> bool {
    matches!(divergence.aspect, Aspect::Verdict | Aspect::Effect)
}

/// `prefix` starts its heading.
fn row(prefix: &str, divergence: &Divergence, across: &AcrossReleases, own: usize) -> Row {
    let (path, endings) = (divergence.path.as_deref(), &across.endings);
    let path = path.unwrap_or_default();
    let heading = match divergence.aspect {
        Aspect::Field => format!("{prefix}{path}"),
        Aspect::Owners => format!("{prefix}Owners of {path}"),
        Aspect::Warning => format!("{prefix}Warning"),
        _ => format!("{prefix}Verdict"),
    };
    let cell = |at| match is_of_whole(divergence) {
        true => verdict(&endings[at]),
        false => cell(divergence, endings, at, own),
    };
    (heading, (0..endings.len()).map(cell).collect())
}

fn run_verdicts(whole: &RunAcrossReleases) -> Vec<Cell> {
    let verdict = |(at, has_failed): (usize, &bool)| {
        let endings = whole.objects.iter().map(|(_, across)| &across.endings[at]);
        let (tone, remark) = match endings.filter(|one| one.refusal.is_some()).count() {
            _ if !has_failed => (Tone::Good, "✓ Goes through".into()),
            0 => (Tone::Error, "✕ Fails".into()),
            refused => (
                Tone::Error,
                format!("✕ Fails: {} refused", count(refused, "object")),
            ),
        };
        Cell {
            tone: Some(tone),
            value: String::new(),
            remark,
        }
    };
    whole.failures.iter().enumerate().map(verdict).collect()
}

fn verdict(ending: &Ending) -> Cell {
    match &ending.refusal {
        None => Cell {
            tone: Some(Tone::Good),
            value: String::new(),
            remark: format!("✓ {}", <&str>::from(ending.effect)),
        },
        Some(status) => Cell {
            tone: Some(Tone::Error),
            value: clip(&status.message, 240),
            remark: "✕ Refused".into(),
        },
    }
}

/// A cell is coloured where it differs from that of the chosen release, which is at `own`.
fn cell(divergence: &Divergence, endings: &[Ending], at: usize, own: usize) -> Cell {
    let (aspect, value) = (divergence.aspect, &divergence.values[at]);
    let is_moot = aspect != Aspect::Warning && endings[at].refusal.is_some();
    let (remark, text) = match (aspect, value) {
        _ if is_moot => ("–", String::new()),
        (Aspect::Field, None) => ("not set", String::new()),
        (Aspect::Field, Some(value)) => ("", excerpt(value)),
        (Aspect::Owners, None) => ("nobody", String::new()),
        (_, None) => ("none", String::new()),
        (_, Some(Value::String(warning))) => ("", warning.to_string()),
        (_, Some(owners)) => {
            let names: Vec<&str> = owners
                .as_list()
                .into_iter()
                .flat_map(|all| all.iter())
                .filter_map(Value::as_str)
                .collect();
            ("", names.join("\n"))
        }
    };
    Cell {
        tone: (!is_moot && *value != divergence.values[own]).then_some(Tone::Warning),
        value: clip(&text, 240),
        remark: remark.into(),
    }
}
