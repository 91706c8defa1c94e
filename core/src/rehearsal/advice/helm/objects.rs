//! What Helm does to an object as a whole: adoption, deletion, hooks and `crds/`.

use super::{is_not_owned, with_flags};
use crate::clients::helm::{
    BEFORE_CREATION, DELETE_POLICY, Helm, HelmError, KEEP, RELEASE_NAME, RESOURCE_POLICY, is_hook,
    ownership_marks,
};
use crate::clients::{Action, Command, Delivery, Failure, Flags, Reason, Run, Step, Submission};
use crate::cluster::Cluster;
use crate::explain::{About, Code, Finding, Fix, Severity, data_in, kubectl, listed};
use crate::fieldset::Path;
use crate::manifests::InputName;
use crate::ownership::ManagerError;
use crate::rehearsal::stage::Stage;
use crate::request::Amendment;
use crate::schema::is_crd;
use crate::server::{PatchType, Refusal, Verb, Write};
use crate::text::TextEdit;
use crate::value::{Escaping, Location, Value};

pub(super) fn explain(stage: &Stage, helm: &Helm, step: &Step, findings: &mut Vec<Finding>) {
    let is_hook = stage
        .manifest(step)
        .is_some_and(|manifest| is_hook(manifest.document()));
    let replacement = match &step.action {
        Action::Refused(Failure::Helm(HelmError::NotOwned(..))) => {
            Some((Code::ObjectRefused, adoption(stage, helm, step)))
        }
        Action::Refused(Failure::Helm(HelmError::RemovedApi { version, .. })) => {
            Some((Code::ObjectRefused, removed_api(step, version)))
        }
        Action::Skipped(Reason::CrdsOnUpgrade | Reason::CrdExists) => {
            stale_crd(stage, step).map(|finding| (Code::ObjectSkipped, finding))
        }
        Action::Sent(delivery)
            if is_hook && matches!(delivery.refusal(), Some(Refusal::AlreadyExists { .. })) =>
        {
            Some((Code::AlreadyExists, leftover_hook(stage, step)))
        }
        Action::Sent(delivery) if is_hook && has_conflicts(delivery) => {
            Some((Code::Conflict, hook_conflict(stage, step)))
        }
        _ => None,
    };
    if !is_hook {
        overruled_marks(stage, helm, findings);
    }
    if let Some((code, finding)) = replacement {
        findings.retain(|other| other.code != code);
        findings.push(finding);
    }
    for finding in findings
        .iter_mut()
        .filter(|one| matches!(one.code, Code::ObjectPruned | Code::ObjectRecreated))
    {
        if !is_hook {
            finding.fixes.extend(keep(stage, step));
            continue;
        }
        finding.message += " It is a hook, and its delete policy asks for that.";
        if data_in(&step.key).is_none() {
            finding.severity = Severity::Note;
        }
    }
}

fn has_conflicts(delivery: &Delivery) -> bool {
    matches!(
        delivery.refusal(),
        Some(Refusal::FieldManager(ManagerError::Conflicts(_)))
    )
}

/// A chart's own value for one of Helm's marks never reaches the server.
fn overruled_marks(stage: &Stage, helm: &Helm, findings: &mut [Finding]) {
    for (keys @ [.., name], value) in ownership_marks(&helm.release, &stage.deploy.namespace) {
        let about = Some(About::Field(Path::of_fields(&keys)));
        for finding in findings
            .iter_mut()
            .filter(|one| one.code == Code::NotApplied && one.about == about)
        {
            finding.message = format!("Helm sets {name} to \"{value}\", whatever the chart says.");
            finding.severity = Severity::Note;
        }
    }
}

fn last_action(run: &Run) -> Option<&Action> {
    run.steps.last().map(|step| &step.action)
}

fn adoption(stage: &Stage, helm: &Helm, step: &Step) -> Finding {
    let (key, release) = (&step.key, &helm.release);
    let owner = step.before.as_ref().map_or("", |live| {
        live["metadata"]["annotations"][RELEASE_NAME].text()
    });
    let whose = match owner {
        "" => String::new(),
        own if own == release.as_str() => String::new(),
        other => format!(
            " It belongs to the release {other:?}, which would go on to update and delete it."
        ),
    };
    let message = format!(
        "{key} exists and is new to the release, so Helm wants it to have the label \
         app.kubernetes.io/managed-by: Helm and annotations that name the release \"{release}\" \
         in \"{}\". Once adopted, it gets the chart's values in place of its own.{whose}",
        stage.deploy.namespace
    );
    let mut finding = Finding::error(Code::NotAdopted, message).at((InputName::Live, None));

    let attempt =
        |flags: Flags| stage.rerun_step(step, |deploy, _| deploy.flags = flags.or(deploy.flags));
    let taking = Flags {
        take_ownership: Some(true),
        ..Flags::default()
    };
    let forcing = Flags {
        force_conflicts: Some(true),
        ..taking
    };
    let taken = attempt(taking);
    if taken.has_failed && !attempt(forcing).has_failed {
        let title = "Adopt it and take its fields (with --take-ownership --force-conflicts, which \
                     hold for every object)";
        finding.fixes.push(with_flags(title, forcing));
    }
    if !taken.steps.iter().any(is_not_owned) {
        finding.fixes.push(with_flags(
            "Adopt it (with --take-ownership, which holds for every object)",
            taking,
        ));
    }
    let marks = ownership_marks(release, &stage.deploy.namespace);
    let is_adopted = |run: &Run| !run.steps.iter().any(is_not_owned);
    finding.fixes.extend(repair(
        stage,
        step,
        "Give the live object Helm's label and annotations",
        &marks,
        is_adopted,
    ));
    finding
}

/// The annotation is too late in the new chart, which no longer has the object.
fn keep(stage: &Stage, step: &Step) -> Option<Fix> {
    // One that has become a hook is deleted as that first, whatever its policy.
    let is_lost =
        |other: &Step| other.key == step.key && matches!(other.action, Action::Recreated(_));
    if step.before.as_ref().is_some_and(is_hook) && stage.run.steps.iter().any(is_lost) {
        return None;
    }
    let title = "Keep it: annotate the live object with helm.sh/resource-policy=keep";
    let is_kept = |run: &Run| matches!(last_action(run), Some(Action::Kept(Reason::KeepPolicy)));
    let mut fix = repair(stage, step, title, &[(RESOURCE_POLICY, KEEP)], is_kept)?;
    if !step.key.is_of("", "Namespace") && !step.before.as_ref().is_some_and(is_crd) {
        return Some(fix);
    }
    let dropped = stage.dropped();
    let contents = (stage.after.log().iter()).filter(|event| {
        let policy = (event.before.as_ref()).and_then(|live| live.get_in(&RESOURCE_POLICY));
        event.deleted_with.as_ref() == Some(&step.key)
            && policy.is_none_or(|policy| policy.text() != KEEP)
            && dropped.contains(&event.key)
    });
    match listed(contents.map(|event| event.key.to_string())).as_str() {
        "" => {}
        names => fix.title += &format!(" · Helm still deletes {names}, unless annotated too"),
    }
    Some(fix)
}

/// A command that sets labels or annotations on the live object, if Helm's run after it
/// `is_mended`.
fn repair(
    stage: &Stage,
    step: &Step,
    title: &str,
    entries: &[([&str; 3], &str)],
    is_mended: impl Fn(&Run) -> bool,
) -> Option<Fix> {
    let given = stage.live(&step.key)?;
    let before = &stage.setup.workspace.cluster;
    let address = before
        .address(&step.key, given.value["apiVersion"].text())
        .ok()?;
    let live = before.get(&address).ok()??;
    let mut patch = Value::Null;
    for (keys, value) in entries {
        patch.set_in(keys, *value);
    }
    let write = Write::new(
        Verb::Patch(PatchType::Merge),
        "kubectl-patch",
        patch.clone(),
    );
    let repaired = Cluster::of_one(&address, Some(live.clone()), before.now)
        .write(&address, &write)
        .result
        .ok()?;
    let run = stage.rerun_step(step, |_, object| *object = Some(repaired.clone()));
    if !is_mended(&run) {
        return None;
    }
    let ending = if run.has_failed {
        " · it is then refused for another reason"
    } else {
        ""
    };

    let patch = patch.to_json(Escaping::Minimal);
    let command = kubectl(
        "patch",
        &address.kind,
        &live,
        &["--type=merge", "-p", &patch],
    )?;
    let request = Amendment {
        live: Some(given.edited(&TextEdit::between(&live, &repaired))?),
        ..Amendment::default()
    };
    Some(Fix {
        command: Some(command),
        ..Fix::new(format!("{title}{ending}"), request)
    })
}

fn removed_api(step: &Step, version: &str) -> Finding {
    let message = format!(
        "The last release has {} as {version}, which this cluster does not serve. Helm reads the \
         old manifests first, so no change to the chart helps: the release's record has to be \
         rewritten, as the mapkubeapis plugin does.",
        step.key
    );
    Finding::error(Code::ReleaseBlocked, message).at((InputName::Live, None))
}

fn leftover_hook(stage: &Stage, step: &Step) -> Finding {
    let message = format!(
        "The hook {} exists already. Helm creates a hook each time, and first deletes the old one \
         only by the policy {BEFORE_CREATION}.",
        step.key
    );
    let mut finding = Finding::error(Code::AlreadyExists, message).at((InputName::Config, None));
    finding.fixes.extend(delete_first(stage, step));
    finding
}

fn hook_conflict(stage: &Stage, step: &Step) -> Finding {
    let message = format!(
        "The hook {} exists already, with values that another owner has set. Helm never forces a \
         hook, not even with --force-conflicts, and first deletes the old one only by the policy \
         {BEFORE_CREATION}.",
        step.key
    );
    let mut finding = Finding::error(Code::Conflict, message).at((InputName::Config, None));
    finding.fixes.extend(delete_first(stage, step));
    finding
}

fn delete_first(stage: &Stage, step: &Step) -> Option<Fix> {
    let manifest = stage.manifest(step)?;
    let policies = match manifest.value.get_in(&DELETE_POLICY)?.text().trim() {
        "" => BEFORE_CREATION.to_owned(),
        others => format!("{BEFORE_CREATION},{others}"),
    };
    let run = stage.rerun_step(step, |deploy, _| {
        deploy
            .manifests
            .iter_mut()
            .for_each(|hook| hook.body.set_in(&DELETE_POLICY, policies.as_str()));
    });
    let config = manifest.edited(&[TextEdit::Set(
        Location::of_keys(&DELETE_POLICY),
        policies.into(),
    )])?;
    let title = format!(
        "Add {BEFORE_CREATION} to its helm.sh/hook-delete-policy · deletes the one that exists{}",
        data_in(&step.key).map_or(String::new(), |loss| format!(
            " · {}",
            loss.trim_end_matches('.')
        ))
    );
    (!run.has_failed).then(|| {
        Fix::new(
            title,
            Amendment {
                config: Some(config),
                ..Amendment::default()
            },
        )
    })
}

/// A CRD of `crds/` that Helm passes over although the cluster's is another, or is missing.
fn stale_crd(stage: &Stage, step: &Step) -> Option<Finding> {
    let item = stage.deploy.manifests.get(step.manifest?)?;
    let address = item.address(&stage.after).ok()?;
    let live = stage.after.get(&address).ok()?;
    let mut cluster = Cluster::of_one(&address, live.clone(), stage.after.now);
    let submission = Submission {
        force: true,
        ..Submission::new(address, item.body.clone())
    };
    let applied = Command::ServerSideApply
        .send(&mut cluster, &submission)
        .result;
    let state = match (live, applied) {
        (Some(live), Ok(applied)) if live["spec"] == applied["spec"] => return None,
        (Some(_), _) => "differs from the cluster's",
        (None, _) => "is not in the dump",
    };
    let message = format!(
        "{} {state}, and Helm leaves it so: it writes crds/ only on an install. Apply it first, \
         with `kubectl apply --server-side --force-conflicts`.",
        step.key
    );
    Some(Finding::warning(Code::CrdNotUpgraded, message).at((InputName::Config, None)))
}
