//! From a fix of one write to a fix of the rehearsal: a flag of the tool, or an edit to one of the
//! files.

use std::cell::Cell;

use super::stage::Stage;
use super::{Files, advice};
use crate::batch::Sources;
use crate::explain::{Finding, Fix};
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
