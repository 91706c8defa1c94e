//! A fix, carried over from a request to the document.

use fieldlens::inspect::{Object, repair_patch};
use fieldlens::{Amendment, Method, Value, to_yaml};
use fieldlens_protocol::{Document, Op, Write};

use crate::convert;
use crate::stage::Stage;

/// The document after the fix, and where the fixed step is in it.
pub(crate) fn apply(stage: &Stage, finding: usize, number: usize) -> Result<(Document, usize), String> {
    let fix = stage.findings.get(finding).and_then(|finding| finding.fixes.get(number));
    fix.and_then(|fix| amend(stage, &fix.request)).ok_or_else(|| "This fix no longer fits the text.".into())
}

fn amend(stage: &Stage, amendment: &Amendment) -> Option<(Document, usize)> {
    let (mut document, step) = (stage.document.clone(), stage.step);
    if let Some(inputs) = &amendment.schema {
        *document.schema_at_mut(step) = convert::joined(inputs);
    }
    let write = &mut document.steps[step];
    if let Some(body) = [&amendment.config, &amendment.object, &amendment.patch].into_iter().flatten().next() {
        write.body = stage.choice.widen(Some(step), &write.body, body)?;
        // The fix is to the whole object that the edits made, resourceVersion included.
        if std::mem::take(&mut write.edits) {
            write.read_at = None;
        }
    }
    write.force = amendment.force.unwrap_or(write.force);
    write.manager = amendment.manager.as_ref().unwrap_or(&write.manager).clone();
    write.op = amendment.method.map_or(write.op, Op::Send);
    write.edits &= write.op.takes_edits();
    match &amendment.live {
        Some(live) if document.meets_given_live(step) => {
            document.live = stage.choice.widen(None, &document.live, live)?
        }
        Some(live) => {
            // Earlier steps made this object, so the repair becomes a step too.
            let repair = repair(stage.before()?.value(), Object::read(live, &stage.types())?.value());
            let later = document.steps[step..].iter_mut().filter_map(|write| write.read_at.as_mut());
            later.filter(|steps| **steps >= step).for_each(|steps| *steps = steps.saturating_add(1));
            let schema = document.steps[step].schema.take();
            document.steps.insert(step, Write { schema, ..repair });
            return Some((document, step + 1));
        }
        None => {}
    }
    Some((document, step))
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
