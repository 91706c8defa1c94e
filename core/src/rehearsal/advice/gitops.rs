//! What the advice on Argo CD and on Flux has in common: fixes by an annotation, or by an edit to
//! the tool's settings.

use crate::clients::{Action, Deploy, Run, Step};
use crate::cluster::Cluster;
use crate::explain::{Code, Finding, Fix, annotate, data_in, restarts_pods};
use crate::fieldset::FieldSet;
use crate::ownership::{LAST_APPLIED, Managers};
use crate::rehearsal::stage::Stage;
use crate::request::Amendment;
use crate::text::{TextEdit, apply_edits};
use crate::typed::compare;
use crate::value::{Location, Value};

/// A fix, and the step's action once it is made.
pub(super) struct Tried {
    pub fix: Fix,
    pub action: Action,
}

/// An annotation's key and value.
pub(super) type Annotation<'a> = (&'a str, &'a str);

pub(super) fn assumptions(stage: &Stage) -> Vec<Finding> {
    stage
        .deployer
        .unknowns()
        .iter()
        .map(|message| Finding::warning(Code::Assumed, message))
        .collect()
}

fn tried(fix: Fix, mut run: Run) -> Option<Tried> {
    let action = run.steps.pop().filter(|_| !run.has_failed)?.action;
    Some(Tried { fix, action })
}

fn annotating((key, value): Annotation) -> [TextEdit; 1] {
    [TextEdit::Set(
        Location::of_keys(&["metadata", "annotations", key]),
        value.into(),
    )]
}

pub(super) fn annotate_manifest(
    stage: &Stage,
    step: &Step,
    annotation: Annotation,
    purpose: &str,
) -> Option<Tried> {
    let edits = annotating(annotation);
    let config = Some(stage.manifest(step)?.edited(&edits)?);
    let run = stage.rerun_step(step, |deploy, _| {
        deploy
            .manifests
            .iter_mut()
            .for_each(|item| item.body = apply_edits(&item.body, &edits));
    });
    let mut title = format!(
        "{purpose}, with the annotation `{}: {}`",
        annotation.0, annotation.1
    );
    if let Some(Step {
        action: Action::Recreated(_),
        before: Some(live),
        key,
        ..
    }) = run.steps.last()
    {
        let loss =
            data_in(key).or(restarts_pods(key, live, live, true).then_some("Its Pods go too."));
        title.extend(loss.map(|loss| format!(" · {}", loss.trim_end_matches('.'))));
    }
    tried(
        Fix::new(
            title,
            Amendment {
                config,
                ..Amendment::default()
            },
        ),
        run,
    )
}

/// An object that has left the manifests can only be annotated in the cluster.
pub(super) fn spare_from_pruning(
    stage: &Stage,
    step: &Step,
    annotation: Annotation,
) -> Option<Fix> {
    let edits = annotating(annotation);
    let live = Some(stage.live(&step.key)?.edited(&edits)?);
    let run = stage.rerun_step(step, |_, live| {
        *live = live.as_ref().map(|live| apply_edits(live, &edits))
    });
    let (object, (name, value)) = (step.before.as_ref()?, annotation);
    let fix = Fix {
        title: format!("Keep it, with the annotation `{name}: {value}` on the live object"),
        request: Amendment {
            live,
            ..Amendment::default()
        },
        command: annotate(&step.key, object, name, value),
    };
    tried(fix, run)
        .filter(|tried| matches!(tried.action, Action::Kept(_)))
        .map(|tried| tried.fix)
}

pub(super) fn start_pruning(stage: &Stage, step: &Step, setting: &str) -> Option<Fix> {
    // One step cannot show whether a run that fails would get as far as this object.
    (!stage.run.has_failed).then_some(())?;
    let run = stage.rerun_step(step, |deploy, _| deploy.flags.prune = Some(true));
    let title = format!("Delete it (with {setting}, which holds for every object)");
    let tried = tried(
        Fix::new(
            title,
            Amendment {
                prune: Some(true),
                ..Amendment::default()
            },
        ),
        run,
    )?;
    matches!(tried.action, Action::Deleted).then_some(tried.fix)
}

/// The edit that adds an item to a list of the settings, or makes the list.
pub(super) fn appending(settings: &Value, keys: &[&str], item: Value) -> TextEdit {
    match settings.get_in(keys).and_then(Value::as_list) {
        Some(items) => TextEdit::Set(Location::of_keys(keys).index(items.len()), item),
        None => TextEdit::Set(Location::of_keys(keys), Value::list([item])),
    }
}

/// Loads the tool anew from its edited Application or Kustomization, and runs the step with it.
pub(super) fn edit_settings(
    stage: &Stage,
    step: &Step,
    title: String,
    edits: impl FnOnce(&Value) -> Vec<TextEdit>,
) -> Option<Tried> {
    let settings = stage.settings()?;
    let edits = edits(&settings.value);
    let before = &stage.setup.workspace.cluster;
    let mut cluster = Cluster::new(before.release, stage.after.definitions.clone(), before.now);
    cluster.insert(apply_edits(&settings.value, &edits));
    cluster.insert(step.before.clone()?);
    let manifests = vec![stage.deploy.manifests.get(step.manifest?)?.clone()];
    let mut deploy = Deploy {
        manifests,
        ..stage.deploy_of(&step.key)
    };
    let run = stage
        .setup
        .tool
        .load(&cluster, &mut deploy)
        .ok()?
        .run(&mut cluster, &deploy);
    tried(
        Fix::new(
            title,
            Amendment {
                live: Some(settings.edited(&edits)?),
                ..Amendment::default()
            },
        ),
        run,
    )
}

/// The fields of a finding's owners that an action changes or removes. `None` if it is no plain
/// write.
pub(super) fn losses(
    stage: &Stage,
    step: &Step,
    finding: &Finding,
    action: &Action,
) -> Option<FieldSet> {
    let Action::Sent(delivery) = action else {
        return None;
    };
    let request = stage.requests.get(step.manifest?)?.as_ref()?;
    let before = request.stored.as_ref()?;
    let mut after = delivery.result.clone().ok()?;
    if before.get_in(&LAST_APPLIED).is_some() {
        after.copy_in(&LAST_APPLIED, before);
    }
    let delta = compare(before, &after, request.kind().ty());
    let managers = Managers::of(before).ok()?;
    let theirs = managers.0.iter().filter(|entry| {
        finding
            .owners
            .iter()
            .any(|owner| owner.is_same(&entry.owner))
    });
    Some(
        FieldSet::union_of(theirs.map(|entry| &entry.fields))
            .intersection(&delta.modified.union(&delta.removed)),
    )
}

/// Offers the fixes after which the owners of a `fields-taken` finding lose nothing.
pub(super) fn offer_sparing(
    stage: &Stage,
    step: &Step,
    finding: &mut Finding,
    candidates: Vec<Option<Tried>>,
) {
    for Tried { fix, action } in candidates.into_iter().flatten() {
        if losses(stage, step, finding, &action).is_some_and(|lost| lost.is_empty()) {
            finding.fixes.push(fix);
        }
    }
}
