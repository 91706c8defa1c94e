//! From a fix of one write to a fix of the rehearsal: a flag of the tool, or an edit to one of the
//! files.

use std::cell::Cell;
use std::collections::HashSet;

use super::stage::Stage;
use super::{Files, advice};
use crate::batch::Sources;
use crate::clients::{Flags, Step};
use crate::explain::{Finding, Fix, listed};
use crate::manifests::{File, Input, InputName, Manifest};

/// A write's fix may force it or apply it on the server. A tool has those only as options for the
/// whole run.
pub(super) fn in_tools_terms(stage: &Stage, finding: &mut Finding) {
    let advice = advice::of(stage.setup.tool);
    for Fix { title, request, .. } in &mut finding.fixes {
        request.force_conflicts = request.force.take().or(request.force_conflicts);
        request.server_side = request.method.take().map(|_| true).or(request.server_side);
        let options = [
            (request.force_conflicts, advice.force_option()),
            (request.server_side, advice.server_side_option()),
        ];
        for (_, option) in options.into_iter().filter(|(flag, _)| *flag == Some(true)) {
            *title += &format!(" (with {option}, which holds for every object)");
        }
    }
}

/// A fix is tried on its own object, and a flag holds for the others too. So each set of flags is
/// also tried on the whole release, once.
pub(super) fn name_refusals(stage: &Stage, finding: &mut Finding) {
    for Fix { title, request, .. } in &mut finding.fixes {
        let of_fix = Flags {
            server_side: request.server_side,
            force_conflicts: request.force_conflicts,
            take_ownership: request.take_ownership,
            replace: request.replace,
            prune: request.prune,
        };
        let flags = of_fix.or(stage.deploy.flags);
        if flags == stage.deploy.flags {
            continue;
        }
        let mut known = stage.refused_under.borrow_mut();
        let index = known.iter().position(|(other, _)| *other == flags);
        let index = index.unwrap_or_else(|| {
            known.push((flags, newly_refused(stage, flags)));
            known.len() - 1
        });
        if !known[index].1.is_empty() {
            *title += &format!(" · then refused: {}", known[index].1);
        }
    }
}

/// The objects that are refused under other flags, and were not, or for another reason.
fn newly_refused(stage: &Stage, flags: Flags) -> String {
    let refusal = |step: &Step| {
        Some(format!(
            "{} {}",
            step.key,
            step.action.failure()?.to_status()
        ))
    };
    let known: HashSet<String> = stage.run.steps.iter().filter_map(refusal).collect();
    let run = stage.rerun(|deploy| deploy.flags = flags);
    let is_new = |step: &&Step| refusal(step).is_some_and(|one| !known.contains(&one));
    listed(
        run.steps
            .iter()
            .filter(is_new)
            .map(|step| step.key.to_string()),
    )
}

/// Puts an object's edited text back into its file, so that a fix can be tried by amending the
/// rehearsal.
pub(super) struct Editor<'a> {
    files: &'a Files,
    /// A fix of any object may edit the tool's settings instead.
    settings: Option<&'a Manifest>,
    /// How many more bytes may be copied. Each fix reads and holds a whole file, so only so many
    /// can be had.
    budget: Cell<usize>,
}

impl<'a> Editor<'a> {
    pub fn new(files: &'a Files, settings: Option<&'a Manifest>) -> Editor<'a> {
        Editor {
            files,
            settings,
            budget: Cell::new(8 << 20),
        }
    }

    /// Leaves out the fixes that cannot be put back.
    pub fn widen(&self, finding: &mut Finding, sources: Sources) {
        finding
            .fixes
            .retain_mut(|fix| self.widen_fix(fix, sources).is_some());
    }

    fn widen_fix(&self, Fix { request, .. }: &mut Fix, sources: Sources) -> Option<()> {
        let schema = request
            .schema
            .take()
            .map(|inputs| inputs.into_iter().next());
        let edits = [
            (request.config.take(), sources.body),
            (request.live.take(), sources.live),
            (schema.flatten(), sources.schema),
        ];
        for (edited, manifest) in edits {
            let Some(edited) = edited else { continue };
            (self.budget.get() > 0).then_some(())?;
            let edited = Manifest::objects(&edited, InputName::Input).ok()?.pop()?;
            let settings = self
                .settings
                .filter(|settings| settings.key() == edited.key());
            let origin = settings.or(manifest)?.origin.as_ref()?;
            let (files, inputs): (&[File], _) = match origin.input() {
                InputName::Live => (&self.files.live, &mut request.dump),
                InputName::Schema => (&self.files.schema, &mut request.schema),
                _ => (&self.files.manifests, &mut request.manifests),
            };
            let inputs =
                inputs.get_or_insert_with(|| files.iter().map(|file| file.input.clone()).collect());
            let input = inputs.get_mut(origin.index)?;
            let size = if let Input::Text(text) = input {
                text.len()
            } else {
                0
            };
            // The last copy may pass the budget, so that even the largest file gets one fix.
            self.budget.set(self.budget.get().saturating_sub(size));
            *input = origin.file_with(&edited.value)?;
        }
        Some(())
    }
}
