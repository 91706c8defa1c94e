//! A fix, carried over from a request to the document.

use fieldlens::inspect::{Object, repair_patch};
use fieldlens::{Amendment, Method, Value, to_yaml};
use fieldlens_protocol::{Document, Flag, Op, Write};

use crate::focus::Focus;
use crate::stage::Stage;
use crate::{audit, convert};

/// The document after the fix, and where the fixed step is in it.
pub(crate) fn apply(
    stage: &Stage,
    finding: usize,
    number: usize,
) -> Result<(Document, usize), String> {
    let fix = stage
        .findings
        .get(finding)
        .and_then(|finding| finding.fixes.get(number));
    let amended = fix.and_then(|fix| match stage.on_cluster().and_then(Focus::turn) {
        Some(turn) => amend(stage, &turn.widened(&fix.request)?),
        None => amend(stage, &fix.request),
    });
    amended.ok_or_else(|| "This fix no longer fits the text.".into())
}

fn amend(stage: &Stage, amendment: &Amendment) -> Option<(Document, usize)> {
    let (mut document, step) = (stage.document.clone(), stage.step);
    if let Some(inputs) = &amendment.schema {
        *document.schema_at_mut(step) = convert::joined(inputs);
    }
    set_server(&mut document, amendment);
    let write = &mut document.steps[step];
    let body = [&amendment.config, &amendment.object, &amendment.patch]
        .into_iter()
        .flatten()
        .next();
    if let Some(inputs) = &amendment.manifests {
        write.body = convert::joined(inputs);
    } else if let Some(body) = body {
        write.body = stage.choice.widen(Some(step), &write.body, body)?;
        // The fix is to the whole object that the edits made, resourceVersion included.
        if write.has_edits() {
            (write.edits, write.read_at) = (false, None);
        }
    }
    set_options(write, amendment);

    let dump = amendment.dump.iter().flatten().next();
    let Some(live) = amendment.live.as_ref().or(dump) else {
        return Some((document, step));
    };
    if document.meets_given_live(step) {
        document.live = match dump {
            Some(dump) => convert::text(dump),
            None if stage.audit.is_some() => audit::repaired(stage, live)?,
            None => stage.choice.widen(None, &document.live, live)?,
        };
        return Some((document, step));
    }
    // Earlier steps made these objects, so each repair becomes a step too.
    let repairs: Vec<Write> = match stage.on_cluster() {
        Some(focus) => {
            let each = focus.round().repairs(live).into_iter();
            each.map(|(key, old, new)| Write {
                target: key.to_string(),
                ..repair(&old, &new)
            })
            .collect()
        }
        None => vec![repair(
            stage.before()?.value(),
            Object::read(live, &stage.types())?.value(),
        )],
    };
    let added = repairs.len();
    let later = document.steps[step..]
        .iter_mut()
        .filter_map(|write| write.read_at.as_mut());
    later
        .filter(|steps| **steps >= step)
        .for_each(|steps| *steps = steps.saturating_add(added));
    let schema = document.steps[step].schema.take();
    document.steps.splice(step..step, repairs);
    document.steps[step].schema = schema;
    Some((document, step + added))
}

fn set_server(document: &mut Document, amendment: &Amendment) {
    let texts = [
        (&mut document.kubernetes, &amendment.kubernetes),
        (&mut document.feature_gates, &amendment.feature_gates),
        (&mut document.runtime_config, &amendment.runtime_config),
    ];
    for (text, new) in texts {
        if let Some(new) = new {
            text.clone_from(new);
        }
    }
}

fn set_options(write: &mut Write, amendment: &Amendment) {
    write.force = amendment.force.unwrap_or(write.force);
    write.manager = amendment.manager.as_ref().unwrap_or(&write.manager).clone();
    write.op = amendment.method.map_or(write.op, Op::Send);
    write.edits &= write.op.takes_edits();
    let flags = [
        (Flag::ServerSide, amendment.server_side),
        (Flag::ForceConflicts, amendment.force_conflicts),
        (Flag::TakeOwnership, amendment.take_ownership),
        (Flag::Replace, amendment.replace),
        (Flag::Prune, amendment.prune),
    ];
    for (flag, value) in flags {
        write.set_flag(flag, value.or(write.flag(flag)));
    }
}

fn repair(old: &Value, new: &Value) -> Write {
    let patch = repair_patch(old, new);
    let note = "This does what the fix's command does.".into();
    Write {
        op: Op::Send(Method::MergePatch),
        manager: "kubectl-patch".into(),
        note,
        body: to_yaml(&patch),
        ..Write::default()
    }
}
