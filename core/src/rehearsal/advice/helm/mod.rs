//! Why a Helm deploy stops, what cannot be known about it, and the ways out in Helm's own terms.

mod drift;
mod objects;

use std::any::Any;
use std::collections::BTreeSet;

use super::Advice;
use crate::clients::helm::{Basis, Helm, HelmError, History, Major, Obstacle, is_hook, record};
use crate::clients::{Action, Failure, Flags, Run, Step};
use crate::explain::{Code, Finding, Fix, listed};
use crate::manifests::InputName;
use crate::rehearsal::stage::Stage;
use crate::request::Amendment;
use crate::server::WriteEffect;

pub(super) struct HelmAdvice;

impl Advice for HelmAdvice {
    fn server_side_option(&self) -> &'static str {
        "--server-side=true"
    }

    fn about_run(&self, stage: &Stage) -> Vec<Finding> {
        let Some(helm) = helm_of(stage) else {
            return Vec::new();
        };
        let findings = [
            obstacle(stage, helm),
            large_record(helm),
            not_owned(stage),
            partial(stage, helm),
            unknown_release(stage, helm),
            guessed_name(helm),
            stays_client_side(stage, helm),
            hooks_not_run(stage),
        ];
        findings.into_iter().flatten().collect()
    }

    fn about_step(&self, stage: &Stage, step: &Step, findings: &mut Vec<Finding>) {
        if let Some(helm) = helm_of(stage) {
            objects::explain(stage, helm, step, findings);
            drift::explain(stage, helm, step, findings);
        }
    }
}

fn helm_of(stage: &Stage) -> Option<&Helm> {
    let deployer: &dyn Any = stage.deployer.as_ref();
    deployer.downcast_ref()
}

/// A fix that only sets flags.
fn with_flags(title: &str, flags: Flags) -> Fix {
    let Flags {
        server_side,
        force_conflicts,
        take_ownership,
        replace,
        ..
    } = flags;
    Fix::new(
        title,
        Amendment {
            server_side,
            force_conflicts,
            take_ownership,
            replace,
            ..Amendment::default()
        },
    )
}

fn rerun(stage: &Stage, fix: Flags) -> Run {
    stage.rerun(|deploy| deploy.flags = fix.or(deploy.flags))
}

fn is_not_owned(step: &Step) -> bool {
    matches!(
        step.action,
        Action::Refused(Failure::Helm(HelmError::NotOwned(..)))
    )
}

fn obstacle(stage: &Stage, helm: &Helm) -> Option<Finding> {
    let release = &helm.release;
    let obstacle = helm
        .obstacle(stage.deploy.flags)
        .filter(|_| is_stopped_by_no_object(&stage.run))?;
    let (cause, server_side) = match obstacle {
        Obstacle::Pending => {
            let message = format!(
                "Helm writes nothing: \"{obstacle}\". The last revision of {release} is still \
                 pending. If no Helm is at work on it, one was killed: run `helm rollback \
                 {release}`, or `helm uninstall {release}` if it has never been deployed."
            );
            return Some(Finding::error(Code::ReleaseBlocked, message).at((InputName::Live, None)));
        }
        Obstacle::NoDeployedRelease => {
            let message = format!(
                "Helm writes nothing: \"{release}\" {obstacle}. Its last revision is uninstalled \
                 or being uninstalled. Run `helm uninstall {release}` to drop its history, and \
                 install it anew."
            );
            return Some(Finding::error(Code::ReleaseBlocked, message).at((InputName::Live, None)));
        }
        Obstacle::RecordTooLarge => {
            let message = format!(
                "Helm fails before its first hook: \"{obstacle}\". {} Split the chart.",
                size_of_record(helm)
            );
            return Some(Finding::error(Code::ReleaseBlocked, message));
        }
        Obstacle::ForceWithoutApply => (
            "--force-conflicts is for server-side apply, and this release is patched",
            true,
        ),
        Obstacle::ReplaceWithApply => (
            "--force-replace is no apply, and this release is applied on the server",
            false,
        ),
    };
    let message = format!(
        "Helm fails after any first hooks: \"{obstacle}\". {cause} unless --server-side says \
         otherwise."
    );
    let mut finding = Finding::error(Code::InvalidOption, message).at((InputName::Request, None));
    let flags = Flags {
        server_side: Some(server_side),
        ..Flags::default()
    };
    if !is_stopped_by_no_object(&rerun(stage, flags)) {
        finding.fixes.push(with_flags(
            &format!("Add --server-side={server_side}"),
            flags,
        ));
    }
    Some(finding)
}

fn size_of_record(helm: &Helm) -> String {
    format!(
        "Helm records a release in one Secret, which holds 1024 KiB. These manifests take {} KiB \
         or more there, and the chart's own files are added to that.",
        helm.record_size >> 10
    )
}

fn large_record(helm: &Helm) -> Option<Finding> {
    (record::LARGE..=record::MAX_SIZE)
        .contains(&helm.record_size)
        .then(|| Finding::note(Code::NotChecked, size_of_record(helm)))
}

fn is_stopped_by_no_object(run: &Run) -> bool {
    run.has_failed && run.steps.iter().all(|step| step.action.failure().is_none())
}

fn not_owned(stage: &Stage) -> Option<Finding> {
    let names = listed(
        stage
            .run
            .steps
            .iter()
            .filter(|step| is_not_owned(step))
            .map(|step| step.key.to_string()),
    );
    if names.is_empty() {
        return None;
    }
    let message = format!(
        "Helm stops before it writes any object of the release, because it may not adopt what \
         exists without its metadata: {names}."
    );
    let mut finding = Finding::error(Code::NotAdopted, message);
    let flags = Flags {
        take_ownership: Some(true),
        ..Flags::default()
    };
    if !rerun(stage, flags).steps.iter().any(is_not_owned) {
        finding
            .fixes
            .push(with_flags("Adopt them all with --take-ownership", flags));
    }
    Some(finding)
}

/// Helm has no transaction, and undoes nothing unless it is asked to.
fn partial(stage: &Stage, helm: &Helm) -> Option<Finding> {
    let is_written = |step: &&Step| {
        let effect = step.action.delivery().map(|delivery| delivery.effect);
        let stays = stage.after.stored(&step.key).is_some();
        stays && matches!(effect, Some(WriteEffect::Created | WriteEffect::Updated))
    };
    let written = stage
        .run
        .steps
        .iter()
        .filter(is_written)
        .map(|step| step.key.to_string());
    let written = listed(written.collect::<BTreeSet<_>>());
    if !stage.run.has_failed || written.is_empty() {
        return None;
    }
    let option = if helm.major == Major::Three {
        "--atomic"
    } else {
        "--rollback-on-failure"
    };
    let message = format!(
        "Helm fails part-way. Without {option}, what it has written by then stays: {written}."
    );
    Some(Finding::error(Code::ReleasePartial, message))
}

fn unknown_release(stage: &Stage, helm: &Helm) -> Option<Finding> {
    let History::Upgrade {
        basis,
        last_was_applied,
        ..
    } = helm.history
    else {
        return None;
    };
    let (release, namespace) = (&helm.release, &stage.deploy.namespace);
    let method = if last_was_applied {
        "server-side"
    } else {
        "client-side"
    };
    let guess = match helm.major {
        Major::Three => String::new(),
        Major::Four => format!(
            " By the live objects' managedFields, the last deploy is taken to have been {method}."
        ),
    };
    let export = format!(
        "`kubectl get secret --namespace {namespace} --selector owner=helm,name={release} -o yaml`"
    );
    let finding = match basis {
        Basis::Record => return None,
        Basis::Given if helm.major == Major::Three => return None,
        Basis::Given => Finding::note(
            Code::LastReleaseUnknown,
            format!(
                "The dump has no Secret of the release {release}.{guess} Add {export} to be sure."
            ),
        ),
        Basis::Unknown => Finding::warning(
            Code::LastReleaseUnknown,
            format!(
                "The release {release} exists, and the dump does not say what it deployed last. \
                 So it cannot be known which objects Helm deletes or which fields its patches \
                 remove, and none are shown.{guess} Add {export} to the dump, or give the \
                 previous manifests."
            ),
        ),
    };
    Some(finding.at((InputName::Live, None)))
}

fn guessed_name(helm: &Helm) -> Option<Finding> {
    let message = format!(
        "The release is not named, and is taken to be \"{}\".",
        helm.release
    );
    helm.is_name_guessed
        .then(|| Finding::note(Code::ReleaseNameGuessed, message).at((InputName::Request, None)))
}

fn stays_client_side(stage: &Stage, helm: &Helm) -> Option<Finding> {
    let flags = stage.deploy.flags;
    let is_by_default =
        helm.major == Major::Four && flags.server_side.is_none() && !helm.is_server_side(flags);
    let message = "Helm 4 upgrades this release with patches, because its last revision was \
                   deployed that way. It moves to server-side apply only with --server-side=true.";
    is_by_default.then(|| Finding::note(Code::StaysClientSide, message))
}

fn hooks_not_run(stage: &Stage) -> Option<Finding> {
    let is_awaited = |step: &&Step| {
        let is_created = step
            .action
            .delivery()
            .is_some_and(|delivery| delivery.result.is_ok());
        let is_hook = stage
            .manifest(step)
            .is_some_and(|manifest| is_hook(manifest.document()));
        is_created && is_hook && (step.key.is_of("batch", "Job") || step.key.is_of("", "Pod"))
    };
    let names = listed(
        stage
            .run
            .steps
            .iter()
            .filter(is_awaited)
            .map(|step| step.key.to_string()),
    );
    let message = format!(
        "Helm waits for these hooks, which are taken to succeed and to change nothing: {names}."
    );
    (!names.is_empty()).then(|| Finding::note(Code::HookNotRun, message))
}
