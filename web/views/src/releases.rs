//! The table that compares releases.

use fieldlens::inspect::{AcrossReleases, Divergence, Ending};
use fieldlens::{Aspect, Value};
use fieldlens_protocol::{Cell, Comparison, Tone};

use crate::comparison::MAX_ROWS;
use crate::stage::Stage;
use crate::words::{clip, count, excerpt};

pub(crate) fn table(stage: &Stage) -> Result<Comparison, String> {
    let of_deploy = || {
        let run = stage.focus.as_ref()?.round().result.as_ref().ok()?;
        AcrossReleases::of_deploy(run, stage.deployed()?)
    };
    let across = stage.current().request.as_ref();
    let AcrossReleases {
        endings,
        divergences,
    } = across
        .map(AcrossReleases::of_request)
        .or_else(of_deploy)
        .ok_or("This view sends one write to each release. Pick a step that has one.")?;
    let shown = stage.current().release.to_string();
    let is_shown = |ending: &Ending| ending.release.to_string() == shown;
    let own = endings.iter().position(is_shown).unwrap_or(0);

    let row = |divergence: &Divergence| {
        let path = divergence.path.as_deref().unwrap_or_default();
        let heading = match divergence.aspect {
            Aspect::Field => path.into(),
            Aspect::Owners => format!("Owners of {path}"),
            Aspect::Warning => "Warning".into(),
            // The first row has the verdict and the effect.
            _ => return None,
        };
        let cells = (0..endings.len()).map(|at| cell(divergence, &endings, at, own));
        Some((heading, cells.collect()))
    };
    let verdicts = ("Verdict".to_owned(), endings.iter().map(verdict).collect());
    let rows = divergences.iter().take(MAX_ROWS).filter_map(row);
    let found = match divergences.len() {
        0 => "It ends the same on all of them.".into(),
        all @ ..=MAX_ROWS => format!("They differ on {}.", count(all, "point")),
        all => format!("They differ on {all} points, of which these are the first {MAX_ROWS}."),
    };
    let heading = |ending: &Ending| match is_shown(ending) {
        true => format!("{shown} (chosen)"),
        false => ending.release.to_string(),
    };
    Ok(Comparison {
        columns: endings.iter().map(heading).collect(),
        rows: [verdicts].into_iter().chain(rows).collect(),
        summary: format!("The same write to the same object, on each Kubernetes release. {found}"),
    })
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
