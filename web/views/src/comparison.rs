//! The table that compares methods.

use fieldlens::{Difference, Method, Outcome};
use fieldlens_protocol::{Cell, Comparison, Op, Tone};

use crate::advice::refusal;
use crate::stage::Stage;
use crate::words::{clip, count, excerpt, is_scalar};

pub(crate) const MAX_ROWS: usize = 100;

fn heading(method: Method) -> &'static str {
    match method {
        Method::Apply => "Server-side apply",
        Method::KubectlApply => "Client-side apply",
        Method::StrategicPatch => "Strategic patch",
        Method::MergePatch => "Merge patch",
        _ => "Replace",
    }
}

pub(crate) fn table(stage: &Stage) -> Result<Comparison, String> {
    if stage.write().op.is_deploy() {
        return Err(
            "A tool has its own way to write. To compare, choose a method for this step.".into(),
        );
    }
    let request = stage
        .current()
        .request
        .as_ref()
        .filter(|_| stage.write().op != Op::Send(Method::JsonPatch));
    let request =
        request.ok_or("This view sends one manifest in five ways. Pick a step that has one.")?;
    if stage.before().is_none() {
        return Err(
            "The methods only differ on an object that exists. Paste a live object, or pick a \
             later step."
                .into(),
        );
    }
    let mut request = request.clone();
    request.explain = false;
    let comparison = request.compare().map_err(|error| {
        format!(
            "This view sends one whole manifest in five ways, and cannot use this step's text. {}",
            error.message
        )
    })?;
    let (outcomes, differences) = (&comparison.outcomes, &comparison.differences);
    let verdict = |(_, outcome): &(Method, Outcome)| match &outcome.result {
        Ok(_) => Cell {
            tone: Some(Tone::Good),
            value: String::new(),
            remark: "✓ Accepted".into(),
        },
        Err(status) => Cell {
            tone: Some(Tone::Error),
            value: String::new(),
            remark: format!("✕ Refused: {}", refusal(status, &[])),
        },
    };
    let row = |difference: &Difference| {
        let cell = |(method, outcome): &(Method, Outcome)| {
            let value = difference
                .values
                .iter()
                .find(|(other, _)| other == method)
                .map(|(_, value)| value);
            let (tone, remark) = match (&difference.before, value) {
                _ if outcome.result.is_err() => (None, "–"),
                _ if difference.lost_by.contains(method) => (Some(Tone::Warning), "lost"),
                (_, None) => (None, "not set"),
                (None, Some(_)) => (Some(Tone::Note), "added"),
                (Some(before), Some(value)) if before == value => (None, "kept"),
                _ => (Some(Tone::Note), "changed"),
            };
            // Five copies of a whole item that stays as it is would bury the differences.
            let value =
                value.filter(|value| is_scalar(value) || difference.before.as_ref() != Some(value));
            Cell {
                tone,
                value: value
                    .map(|value| clip(&excerpt(value), 240))
                    .unwrap_or_default(),
                remark: remark.into(),
            }
        };
        (difference.path.clone(), outcomes.iter().map(cell).collect())
    };
    let verdicts = ("Verdict".to_owned(), outcomes.iter().map(verdict).collect());
    let found = match differences.len() {
        0 => "Those that are accepted leave the same values.".into(),
        1..=MAX_ROWS => format!(
            "Those that are accepted disagree on {}.",
            count(differences.len(), "field")
        ),
        all => format!(
            "Those that are accepted disagree on {all} fields, of which these are the first \
             {MAX_ROWS}."
        ),
    };
    Ok(Comparison {
        columns: outcomes
            .iter()
            .map(|(method, _)| heading(*method).into())
            .collect(),
        rows: [verdicts]
            .into_iter()
            .chain(differences.iter().take(MAX_ROWS).map(row))
            .collect(),
        summary: format!("The same manifest, sent in five ways. {found}"),
    })
}
