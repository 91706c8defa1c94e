//! Advice in Flux's terms: its annotations, and the Kustomization's `prune` and `ignore`.

use super::Advice;
use super::gitops::{self, Tried};
use crate::clients::{Action, Failure, FluxError, Manner, Pointer, Policy, Reason, Step};
use crate::explain::{Code, Finding, Severity, outline};
use crate::manifests::InputName;
use crate::rehearsal::stage::Stage;
use crate::typed::locate;
use crate::value::Value;

pub(super) struct Flux;

impl Advice for Flux {
    fn server_side_option(&self) -> &'static str {
        "server-side apply"
    }

    fn about_run(&self, stage: &Stage) -> Vec<Finding> {
        gitops::assumptions(stage)
    }

    fn about_step(&self, stage: &Stage, step: &Step, findings: &mut Vec<Finding>) {
        if step
            .action
            .delivery()
            .is_some_and(|delivery| matches!(delivery.manner, Manner::Patch(_)))
        {
            let message = format!(
                "Flux takes over what kubectl wrote to {}, and the run stops before the apply. \
                 The next apply removes whatever of that the manifest lacks.",
                step.key
            );
            *findings =
                vec![Finding::warning(Code::ObjectSkipped, message).at((InputName::Config, None))];
            return;
        }
        for finding in findings {
            match (finding.code, &step.action) {
                (Code::FieldsTaken, _) => fields_taken(stage, step, finding),
                (Code::ImmutableField, Action::Sent(_)) => {
                    let forced =
                        annotate(stage, step, Policy::Force, "Delete it and create it again");
                    finding.fixes.extend(forced.map(|tried| tried.fix));
                }
                (Code::ObjectRecreated, _) => recreated(step, finding),
                (Code::ObjectPruned, _) if step.manifest.is_some() => {
                    finding.message +=
                        " It is to be re-created under `force`, and the run stops before that.";
                }
                (Code::ObjectPruned, _) => {
                    let policy = Policy::PruneDisabled;
                    finding.fixes.extend(gitops::spare_from_pruning(
                        stage,
                        step,
                        (policy.key(), policy.value()),
                    ));
                }
                (Code::ObjectLeftBehind, Action::Kept(Reason::NoPruning)) => {
                    finding.fixes.extend(gitops::start_pruning(
                        stage,
                        step,
                        "`prune: true` in the Kustomization",
                    ));
                }
                (Code::ObjectRefused, Action::Refused(Failure::Flux(error))) => {
                    finding.message += cause(error)
                }
                _ => {}
            }
        }
    }
}

fn annotate(stage: &Stage, step: &Step, policy: Policy, purpose: &str) -> Option<Tried> {
    gitops::annotate_manifest(stage, step, (policy.key(), policy.value()), purpose)
}

/// What Flux's own message leaves unsaid.
fn cause(error: &FluxError) -> &'static str {
    match error {
        FluxError::NoNamespace => {
            ". Give it a namespace, or give the Kustomization a `targetNamespace`."
        }
        FluxError::NeverReady => {
            ". Flux waits for a definition or a class even if an annotation has it skipped."
        }
        FluxError::IgnoredPathMissing(_) => {
            ". To ignore a field that would change, Flux writes its live value over the \
             manifest's, which has none."
        }
        _ => "",
    }
}

fn recreated(step: &Step, finding: &mut Finding) {
    finding.message +=
        " Under `force`, Flux does so whenever the server refuses an apply as invalid.";
    let sequel = match step.action.failure() {
        None => "",
        Some(Failure::Flux(FluxError::CleanupOfDeleted)) => {
            finding.severity = Severity::Error;
            " It then tries to take over kubectl's fields of the deleted object, and fails. The \
             object is gone until the next reconciliation."
        }
        Some(_) => {
            " The new object is refused too, so the object is gone until its manifest is mended."
        }
    };
    finding.message += sequel;
}

fn fields_taken(stage: &Stage, step: &Step, finding: &mut Finding) {
    let handover = step
        .action
        .delivery()
        .map(|delivery| &delivery.handover.owners[..])
        .unwrap_or_default();
    let mut candidates = vec![ignore(stage, step, finding)];
    if finding
        .owners
        .iter()
        .any(|owner| handover.iter().any(|taken| taken.is_same(owner)))
    {
        finding.message += " Flux takes over all that was written with kubectl, and keeps only \
                            what the manifest has.";
        candidates.insert(
            0,
            annotate(stage, step, Policy::Merge, "Leave kubectl's fields alone"),
        );
    }
    gitops::offer_sparing(stage, step, finding, candidates);
}

fn ignore(stage: &Stage, step: &Step, finding: &Finding) -> Option<Tried> {
    let lost = outline(&gitops::losses(stage, step, finding, &step.action)?);
    let request = stage.requests.get(step.manifest?)?.as_ref()?;
    let found = locate(request.stored.as_ref()?, &lost, request.kind().ty());
    let paths = found
        .0
        .iter()
        .map(|found| Pointer::to(&found.location).to_string().into());
    // The name is a regular expression.
    let name = step.key.name.replace('.', "[.]");
    let target = Value::map([
        ("kind", step.key.kind.clone().into()),
        ("name", name.into()),
    ]);
    let rule = Value::map([("paths", Value::list(paths)), ("target", target)]);
    let title = "Leave those fields as they are, with a rule in the Kustomization's `ignore`";
    gitops::edit_settings(stage, step, title.into(), |settings| {
        vec![gitops::appending(settings, &["spec", "ignore"], rule)]
    })
}
