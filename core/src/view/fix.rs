//! A fix, carried over from a request to the document.

use super::convert;
use super::model::{Document, Op, Write};
use super::stage::Stage;
use super::subject::Subject;
use crate::explain::Amendment;
use crate::ownership::Managers;
use crate::text::to_yaml;
use crate::value::Value;

/// The document after the fix, and where the fixed step is in it.
pub(super) fn apply(stage: &Stage, finding: usize, number: usize) -> Result<(Document, usize), String> {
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
    write.op = amendment.method.map_or(write.op, |method| convert::op(Some(method)));
    write.edits &= write.op.takes_edits();
    match &amendment.live {
        Some(live) if document.meets_given_live(step) => {
            document.live = stage.choice.widen(None, &document.live, live)?
        }
        Some(live) => {
            // Earlier steps made this object, so the repair becomes a step too.
            let repair = repair(&stage.before()?.value, &Subject::read(live, &None)?.value);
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
    let mut patch = difference(old, new);
    patch.remove_in(&["metadata", "resourceVersion"]);
    // The server takes a missing list for an unchanged one. One empty entry is how to say none.
    if patch.get_in(&Managers::KEYS).is_some_and(Value::is_null) {
        patch.set_in(&Managers::KEYS, Value::list([Value::empty_map()]));
    }
    let note = "This does what the fix's command does.".into();
    Write { op: Op::MergePatch, manager: "kubectl-patch".into(), note, body: to_yaml(&patch), ..Write::default() }
}

/// The merge patch from one value to another.
fn difference(old: &Value, new: &Value) -> Value {
    let (Some(old), Some(new)) = (old.as_map(), new.as_map()) else { return new.clone() };
    let removed = old.iter().filter(|(key, _)| new.get(key).is_none()).map(|(key, _)| (key, Value::Null));
    let changed = new.iter().filter(|(key, value)| old.get(key) != Some(value));
    Value::map(
        removed.chain(changed.map(|(key, value)| (key, difference(old.get(key).unwrap_or(&Value::Null), value)))),
    )
}
