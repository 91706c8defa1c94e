//! What the user edits. Links and drafts store it, so its JSON may only grow: tests/browser/fixtures holds samples.

use serde::{Deserialize, Serialize};

/// A scenario as it stands in the editors, where any text may be empty or half typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Document {
    pub title: String,
    pub lesson: String,
    pub schema: String,
    pub live: String,
    /// The title of the object to work on, where the texts hold several.
    pub pick: String,
    pub cache: Option<Cache>,
    pub steps: Vec<Write>,
}

/// One step. The members are those of a scenario's step, with empty text for none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(crate) struct Write {
    pub op: Op,
    pub note: String,
    /// The schema from this step on.
    pub schema: Option<String>,
    pub cache: Option<Cache>,
    pub body: String,
    pub edits: bool,
    pub manager: String,
    pub force: bool,
    /// `status`, `scale` or empty.
    pub subresource: String,
    /// The writer read the object after this many steps, and not just now.
    pub read_at: Option<usize>,
    pub namespace: String,
    pub field_validation: String,
    pub now: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cache {
    pub lag: usize,
    pub retry: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) enum Op {
    #[default]
    Apply,
    Create,
    Update,
    MergePatch,
    JsonPatch,
    StrategicPatch,
    KubectlApply,
    KubectlServerSideApply,
    KubectlReplace,
    /// No write.
    Schema,
}

/// A document, and where its reader is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Saved {
    pub document: Document,
    #[serde(default)]
    pub step: usize,
    /// The name of a tab.
    #[serde(default)]
    pub view: String,
}

impl Op {
    pub fn label(self) -> &'static str {
        match self {
            Op::Apply => "apply",
            Op::Create => "create",
            Op::Update => "update",
            Op::MergePatch => "merge patch",
            Op::JsonPatch => "JSON patch",
            Op::StrategicPatch => "strategic patch",
            Op::KubectlApply => "kubectl apply",
            Op::KubectlServerSideApply => "kubectl apply --server-side",
            Op::KubectlReplace => "kubectl replace",
            Op::Schema => "schema change",
        }
    }

    pub fn can_force(self) -> bool {
        matches!(self, Op::Apply | Op::KubectlServerSideApply)
    }

    pub fn takes_edits(self) -> bool {
        matches!(self, Op::Update | Op::KubectlReplace)
    }
}

impl Write {
    /// `update scale`.
    pub fn verb(&self) -> String {
        let force = if self.force && self.op.can_force() { "forced " } else { "" };
        match (self.op, &self.schema) {
            (Op::Schema, None) => if self.cache.is_some() { "cache change" } else { "read" }.into(),
            (Op::Schema, Some(_)) => self.op.label().into(),
            (op, _) => format!("{force}{} {}", op.label(), self.subresource).trim_end().into(),
        }
    }
}

impl Document {
    /// The step that brought in the schema which is in force at a step.
    pub fn schema_change(&self, step: usize) -> Option<usize> {
        self.steps.iter().take(step + 1).rposition(|write| write.schema.is_some())
    }

    pub fn schema_at(&self, step: usize) -> &str {
        self.schema_change(step).and_then(|change| self.steps[change].schema.as_ref()).unwrap_or(&self.schema)
    }

    pub fn schema_at_mut(&mut self, step: usize) -> &mut String {
        self.steps.iter_mut().take(step + 1).rev().find_map(|write| write.schema.as_mut()).unwrap_or(&mut self.schema)
    }

    /// Whether a step meets the live object as it was given, no write having come before.
    pub fn meets_given_live(&self, step: usize) -> bool {
        self.steps.iter().take(step).all(|write| write.op == Op::Schema)
    }
}
