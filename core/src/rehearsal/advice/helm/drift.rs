//! Values of a custom resource that Helm's patch does not put right, since it compares only the two
//! manifests.

use super::with_flags;
use crate::clients::helm::{Helm, Major};
use crate::clients::{Action, Flags, Manner, Step};
use crate::explain::{Code, Finding};
use crate::manifests::InputName;
use crate::rehearsal::stage::Stage;
use crate::value::{Location, Value};

const REPLACING: Flags = Flags {
    server_side: Some(false),
    force_conflicts: None,
    take_ownership: None,
    replace: Some(true),
    prune: None,
};
const APPLYING: Flags = Flags {
    server_side: Some(true),
    force_conflicts: Some(true),
    replace: None,
    ..REPLACING
};

pub(super) fn explain(stage: &Stage, helm: &Helm, step: &Step, findings: &mut Vec<Finding>) {
    let (Action::Sent(delivery), Some(manifest)) = (&step.action, stage.manifest(step)) else {
        return;
    };
    let Ok(stored) = &delivery.result else { return };
    let is_custom = stage
        .after
        .release
        .built_in()
        .resource(&step.key.group, &step.key.kind)
        .is_none();
    if !is_custom || delivery.manner != Manner::ClientSideApply {
        return;
    }
    let mut places = Vec::new();
    unmet(&manifest.value, stored, &Location::default(), &mut places);
    if places.is_empty() {
        return;
    }
    let result = |flags: Flags| {
        let run = stage.rerun_step(step, |deploy, _| deploy.flags = flags.or(deploy.flags));
        run.steps.last()?.action.delivery()?.result.clone().ok()
    };
    let replace_option = if helm.major == Major::Three {
        "--force"
    } else {
        "--server-side=false --force-replace"
    };
    let ways = [
        (
            "Apply it",
            "--server-side=true --force-conflicts",
            APPLYING,
            result(APPLYING),
        ),
        (
            "Replace it whole",
            replace_option,
            REPLACING,
            result(REPLACING),
        ),
    ];
    let locator = manifest.locator();
    let drifts = places.iter().filter_map(|at| {
        let wanted = manifest.value.at(at)?;
        let meets = |object: &Value| object.at(at).is_some_and(|value| has(value, wanted));
        let working = ways
            .iter()
            .filter(|(.., result)| result.as_ref().is_some_and(meets));
        let fixes = working.map(|(way, options, flags, _)| {
            with_flags(&format!("{way} (with {options}, for every object)"), *flags)
        });
        let message = format!(
            "The live .{at} is not what the manifest says, and Helm leaves it so. It patches a \
             custom resource only where the chart has changed since the last release."
        );
        let spot = (InputName::Config, locator.nearest(manifest, at));
        let finding = Finding::warning(Code::DriftKept, message)
            .about(at)
            .at(spot);
        let (current, wanted) = (stored.at(at).cloned(), Some(wanted.clone()));
        Some(Finding {
            current,
            wanted,
            fixes: fixes.collect(),
            ..finding
        })
    });
    // What no way of writing gets stored is the server's doing, and has its own finding.
    let drifts: Vec<Finding> = drifts.filter(|finding| !finding.fixes.is_empty()).collect();
    if !drifts.is_empty() {
        findings.retain(|finding| finding.code != Code::NotApplied);
    }
    findings.extend(drifts);
}

/// The places outside lists at which `stored` lacks what is `wanted`.
fn unmet(wanted: &Value, stored: &Value, at: &Location, places: &mut Vec<Location>) {
    for (key, value) in wanted
        .entries()
        .iter()
        .filter(|(key, value)| !has(&stored[key.as_str()], value))
    {
        match value {
            Value::Map(_) => unmet(value, &stored[key.as_str()], &at.key(key), places),
            _ => places.push(at.key(key)),
        }
    }
}

/// Defaults may add to any map, also inside a list.
fn has(stored: &Value, wanted: &Value) -> bool {
    match wanted {
        Value::Null => true,
        Value::Map(map) => map.iter().all(|(key, value)| has(&stored[key], value)),
        Value::List(items) => {
            let stored = stored.items();
            stored.len() == items.len()
                && stored
                    .iter()
                    .zip(items.iter())
                    .all(|(stored, item)| has(stored, item))
        }
        _ => stored == wanted,
    }
}
