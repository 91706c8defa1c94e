//! What the user edits. Links and drafts store it, so its JSON may only grow: tests/browser/fixtures holds samples.

use fieldlens::{InputName, Method};
use serde::{Deserialize, Serialize};

/// A scenario as it stands in the editors, where any text may be empty or half typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    /// One line.
    pub title: String,
    /// Plain paragraphs.
    pub lesson: String,
    /// The schema at the start.
    pub schema: String,
    /// What the cluster has at the start.
    pub live: String,
    /// The title of the object to work on, where the texts hold several.
    pub pick: String,
    /// The server's cache at the start.
    pub cache: Option<Cache>,
    /// In order.
    pub steps: Vec<Write>,
}

/// One step. The members are those of a scenario's step, with empty text for none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Write {
    /// What it does.
    pub op: Op,
    /// What happens here, for the reader.
    pub note: String,
    /// The schema from this step on.
    pub schema: Option<String>,
    /// The server's cache from this step on.
    pub cache: Option<Cache>,
    /// The config, object or patch.
    pub body: String,
    /// Whether the body holds only the edits to what was read.
    pub edits: bool,
    /// The field manager.
    pub manager: String,
    /// Whether an apply takes fields from their owners.
    pub force: bool,
    /// `status`, `scale` or empty.
    pub subresource: String,
    /// The writer read the object after this many steps, and not just now.
    pub read_at: Option<usize>,
    /// Where objects go that name none.
    pub namespace: String,
    /// `Strict`, `Warn`, `Ignore` or empty.
    pub field_validation: String,
    /// The time, as it was typed.
    pub now: String,
}

/// The copy of the object against which the server first tries a write.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cache {
    /// How many stored versions it is behind.
    pub lag: usize,
    /// Whether a write that fails against it is tried again.
    pub retry: bool,
}

/// What a step does. Its JSON is one word.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Op {
    /// No write.
    Schema,
    /// A write to one object.
    #[serde(untagged)]
    Send(Method),
}

/// A document, and where its reader is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    /// What the editors hold.
    pub document: Document,
    /// The index of the open step.
    #[serde(default)]
    pub step: usize,
    /// The name of a tab.
    #[serde(default)]
    pub view: String,
}

impl Default for Op {
    fn default() -> Op {
        Op::Send(Method::Apply)
    }
}

impl Op {
    /// Its name in a list or a sentence.
    pub fn label(self) -> &'static str {
        let Op::Send(method) = self else { return "schema change" };
        match method {
            Method::Apply => "apply",
            Method::Create => "create",
            Method::Update => "update",
            Method::MergePatch => "merge patch",
            Method::JsonPatch => "JSON patch",
            Method::StrategicPatch => "strategic patch",
            Method::KubectlApply => "kubectl apply",
            Method::KubectlServerSideApply => "kubectl apply --server-side",
            Method::KubectlReplace => "kubectl replace",
            _ => "write",
        }
    }

    /// How it sends its body, if it writes to one object.
    pub fn method(self) -> Option<Method> {
        match self {
            Op::Send(method) => Some(method),
            _ => None,
        }
    }

    /// What its body is, if it has one.
    pub fn body_name(self) -> Option<InputName> {
        self.method().map(Method::body_name)
    }

    /// Whether it is a server-side apply.
    pub fn can_force(self) -> bool {
        matches!(self, Op::Send(Method::Apply | Method::KubectlServerSideApply))
    }

    /// Whether its body may hold only the edits to what was read.
    pub fn takes_edits(self) -> bool {
        matches!(self, Op::Send(Method::Update | Method::KubectlReplace))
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

    /// The schema in force at a step.
    pub fn schema_at(&self, step: usize) -> &str {
        self.schema_change(step).and_then(|change| self.steps[change].schema.as_ref()).unwrap_or(&self.schema)
    }

    /// The same, to be edited.
    pub fn schema_at_mut(&mut self, step: usize) -> &mut String {
        self.steps.iter_mut().take(step + 1).rev().find_map(|write| write.schema.as_mut()).unwrap_or(&mut self.schema)
    }

    /// Whether a step meets the live object as it was given, no write having come before.
    pub fn meets_given_live(&self, step: usize) -> bool {
        self.steps.iter().take(step).all(|write| write.op == Op::Schema)
    }
}
