//! What only one tool's user needs to hear, and fixes in that tool's own terms. Each tool has a
//! file.

mod argocd;
mod flux;
mod gitops;
mod helm;
mod kubectl;

use super::stage::Stage;
use crate::clients::{Step, Tool};
use crate::explain::Finding;

/// A fix is offered only after [`Stage::rerun`] or [`Stage::rerun_step`] has shown that it works.
/// One that edits a step's manifest or its live object gives that object's own text as `config` or
/// `live`, which `fixes` puts back into its file.
pub(super) trait Advice {
    /// How the tool's user makes it force its applies.
    fn force_option(&self) -> &'static str {
        "--force-conflicts"
    }

    /// How the tool's user makes it apply on the server.
    fn server_side_option(&self) -> &'static str;

    /// Findings about the run as a whole: errors for why it stops, and whatever cannot be known.
    fn about_run(&self, _stage: &Stage) -> Vec<Finding> {
        Vec::new()
    }

    /// Adds to the findings of one step, or to their fixes. It is asked only when the rehearsal is
    /// to be explained.
    fn about_step(&self, _stage: &Stage, _step: &Step, _findings: &mut Vec<Finding>) {}
}

pub(super) fn of(tool: Tool) -> &'static dyn Advice {
    match tool {
        Tool::Helm3 | Tool::Helm4 => &helm::HelmAdvice,
        Tool::ArgoCd => &argocd::ArgoCd,
        Tool::Flux => &flux::Flux,
        Tool::Kubectl => &kubectl::Kubectl,
    }
}
