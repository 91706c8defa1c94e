//! The table that compares methods.

use fieldlens::inspect::{AcrossMethods, Attempt, Unsuited};
use fieldlens::{Difference, Method, Value};
use fieldlens_protocol::{Cell, Comparison, Op, Tone};

use crate::advice::refusal;
use crate::stage::Stage;
use crate::words::{clip, count, excerpt_beside, is_scalar};

pub(crate) const MAX_ROWS: usize = 100;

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
    let AcrossMethods {
        attempts,
        differences,
    } = AcrossMethods::of(request).map_err(|error| error.message)?;
    let accepted = attempts.iter().filter(|one| is_accepted(one)).count();
    let is_any_refused = attempts.iter().any(|one| matches!(one.result, Ok(Err(_))));
    let (mut rows, mut disputed, mut lost) = (Vec::new(), 0, 0);
    let mut losses = vec![0; attempts.len()];
    for difference in &differences {
        let Difference { before, values, .. } = difference;
        let is_agreed = values.is_empty()
            || values.len() == accepted && values.iter().all(|one| one.1 == values[0].1);
        // A plain value that all of them set alike is what the writer asked for. Where one is
        // refused, that value may be why.
        let is_plain = before
            .as_ref()
            .is_none_or(|old| is_scalar(old) && !is_any_refused);
        if is_agreed && !values.is_empty() && is_plain {
            continue;
        }
        let cells: Vec<Cell> = attempts.iter().map(|one| cell(difference, one)).collect();
        for (cell, losses) in cells.iter().zip(&mut losses) {
            *losses += usize::from(is_loss(cell));
        }
        disputed += usize::from(!is_agreed);
        lost += usize::from(is_agreed && cells.iter().any(is_loss));
        rows.push((difference.path.clone(), cells));
    }

    let mut summary = String::from("The same manifest, sent in five ways. ");
    summary += &match (accepted, disputed) {
        (0, _) => "None is accepted.".into(),
        (1, _) => "Only one is accepted.".into(),
        (_, 0) => "Those that are accepted leave the same values.".into(),
        _ => format!(
            "Those that are accepted disagree on {}.",
            count(disputed, "field")
        ),
    };
    if lost > 0 && accepted > 1 {
        summary += &format!(" All of them lose {}.", count(lost, "field"));
    }
    if rows.len() > MAX_ROWS {
        summary += &format!(" These are the first {MAX_ROWS} of {} rows.", rows.len());
        rows.truncate(MAX_ROWS);
    }
    let verdicts = attempts.iter().zip(losses);
    let verdicts = verdicts
        .map(|(one, losses)| verdict(one, losses, stage))
        .collect();
    rows.insert(0, ("Verdict".into(), verdicts));
    let heading = |attempt| heading(attempt, request.method);
    Ok(Comparison {
        columns: attempts.iter().map(heading).collect(),
        rows,
        summary,
    })
}

fn is_accepted(attempt: &Attempt) -> bool {
    matches!(attempt.result, Ok(Ok(_)))
}

fn is_loss(cell: &Cell) -> bool {
    cell.tone == Some(Tone::Warning)
}

fn heading(attempt: &Attempt, own: Method) -> String {
    let name = match if attempt.is_own { own } else { attempt.method } {
        Method::Apply => "Server-side apply",
        Method::KubectlServerSideApply => "Server-side apply by kubectl",
        Method::KubectlApply => "Client-side apply",
        Method::StrategicPatch => "Strategic patch",
        Method::MergePatch => "Merge patch",
        Method::Update => "Replace by update",
        _ => "Replace",
    };
    [name, if attempt.is_own { " (this step)" } else { "" }].concat()
}

fn verdict(attempt: &Attempt, losses: usize, stage: &Stage) -> Cell {
    let (tone, remark, reason) = match &attempt.result {
        Ok(Ok(_)) if losses == 0 => (Some(Tone::Good), "✓ Accepted".into(), ""),
        Ok(Ok(_)) => {
            let remark = format!("✓ Accepted, and loses {}", count(losses, "field"));
            (Some(Tone::Warning), remark, "")
        }
        Ok(Err(status)) => {
            let findings: &[_] = if attempt.is_own { &stage.findings } else { &[] };
            let remark = format!("✕ Refused: {}", refusal(status, findings));
            (Some(Tone::Error), remark, status.message.as_str())
        }
        Err(unsuited) => {
            let why = match unsuited {
                Unsuited::Partial => "It needs the whole object, and this text is only a part.",
                Unsuited::Directives => "Only a strategic patch reads this text's directives.",
                Unsuited::Subresource => "It cannot write to a subresource.",
                Unsuited::Unreadable(error) => &error.message,
            };
            (None, format!("Not compared. {why}"), "")
        }
    };
    Cell {
        tone,
        value: clip(reason, 240),
        remark,
    }
}

fn cell(difference: &Difference, attempt: &Attempt) -> Cell {
    let mut values = difference.values.iter();
    let value = values.find(|one| one.0 == attempt.method).map(|one| &one.1);
    let size = |value: &Value| {
        let items = value.as_list().map(|list| list.len());
        items.or(value.as_map().map(|map| map.len()))
    };
    let (tone, remark) = match (&difference.before, value) {
        _ if !is_accepted(attempt) => (None, "–"),
        _ if difference.lost_by.contains(&attempt.method) => (Some(Tone::Warning), "lost"),
        (_, None) => (None, "not set"),
        (None, Some(_)) => (Some(Tone::Note), "added"),
        (Some(before), Some(value)) if before == value => (None, "kept"),
        (Some(before), Some(value)) if size(value) < size(before) => {
            (Some(Tone::Warning), "partly lost")
        }
        _ => (Some(Tone::Note), "changed"),
    };
    // Five copies of a whole item that stays as it is would bury the differences.
    let value = value.filter(|value| is_scalar(value) || difference.before.as_ref() != Some(value));
    Cell {
        tone,
        value: value
            .map(|value| clip(&excerpt_beside(value, difference.before.as_ref()), 240))
            .unwrap_or_default(),
        remark: remark.into(),
    }
}
