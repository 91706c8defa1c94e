//! What the user edits. Links and drafts store it, so its JSON may only grow:
//! tests/browser/fixtures holds samples.

use fieldlens::{InputName, Method, Tool};
use serde::de::value::{Error, StrDeserializer};
use serde::{Deserialize, Serialize};

/// A scenario as it stands in the editors, where any text may be empty or half typed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    /// One line.
    pub title: String,
    /// Plain paragraphs.
    pub lesson: String,
    /// The version of the server. Empty stands for 1.34.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub kubernetes: String,
    /// The value of its `--feature-gates`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub feature_gates: String,
    /// The value of its `--runtime-config`.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub runtime_config: String,
    /// The schema at the start.
    pub schema: String,
    /// What the cluster has at the start.
    pub live: String,
    /// Whether it plays on a cluster even if no step is a deploy.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub cluster: bool,
    /// The title of the object to work on, where the texts hold several. Empty for the overview.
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
    /// On a cluster, the title of the object that a patch, edits or a `Scale` are for.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub target: String,
    /// What a deploy calls its release.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub release: String,
    /// What a deploy's tool deployed last, where nothing else says.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub previous: String,
    /// The flags that a deploy does not leave to its tool.
    #[serde(skip_serializing_if = "Flags::is_empty")]
    pub flags: Flags,
}

/// A value for each [`Flag`] that is not left to the tool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Flags {
    #[serde(skip_serializing_if = "Option::is_none")]
    server_side: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    force_conflicts: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    take_ownership: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replace: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    prune: Option<bool>,
}

/// A flag of a deploy, as a rehearsal names it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Flag {
    /// The tool applies on the server.
    ServerSide,
    /// Its applies take fields from their owners.
    ForceConflicts,
    /// It adopts objects that are not its own.
    TakeOwnership,
    /// It replaces objects.
    Replace,
    /// It deletes what the manifests no longer have.
    Prune,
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
#[serde(rename_all = "camelCase", try_from = "String")]
pub enum Op {
    /// No write.
    Schema,
    /// A write to one object.
    #[serde(untagged)]
    Send(Method),
    /// A tool's run over all the objects of the body.
    #[serde(untagged)]
    Deploy(Tool),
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

impl Saved {
    /// A new document. It names the newest release, so that it keeps its answer when there is a
    /// newer one.
    pub fn blank() -> Saved {
        let mut saved = Saved::default();
        saved.document.kubernetes = crate::releases().pop().unwrap_or_default();
        saved
    }
}

impl Flag {
    /// Each of them.
    pub const ALL: [Flag; 5] = [
        Flag::ServerSide,
        Flag::ForceConflicts,
        Flag::TakeOwnership,
        Flag::Replace,
        Flag::Prune,
    ];
}

impl Flags {
    fn is_empty(&self) -> bool {
        *self == Flags::default()
    }

    fn slot(&mut self, flag: Flag) -> &mut Option<bool> {
        match flag {
            Flag::ServerSide => &mut self.server_side,
            Flag::ForceConflicts => &mut self.force_conflicts,
            Flag::TakeOwnership => &mut self.take_ownership,
            Flag::Replace => &mut self.replace,
            Flag::Prune => &mut self.prune,
        }
    }
}

/// Serde would read untagged variants through a tree of its own, whose code is large.
impl TryFrom<String> for Op {
    type Error = Error;

    fn try_from(word: String) -> Result<Op, Error> {
        if word == "schema" {
            return Ok(Op::Schema);
        }
        let word = StrDeserializer::<Error>::new(&word);
        let method = Method::deserialize(word).map(Op::Send);
        method.or_else(|_| Tool::deserialize(word).map(Op::Deploy))
    }
}

impl Default for Op {
    fn default() -> Op {
        Op::Send(Method::Apply)
    }
}

impl Op {
    /// Its name in a list or a sentence.
    pub fn label(self) -> &'static str {
        let method = match self {
            Op::Send(method) => method,
            Op::Schema => return "schema change",
            Op::Deploy(Tool::Helm3) => return "Helm 3",
            Op::Deploy(Tool::Helm4) => return "Helm 4",
            Op::Deploy(Tool::ArgoCd) => return "Argo CD",
            Op::Deploy(Tool::Flux) => return "Flux",
            Op::Deploy(_) => return "kubectl",
        };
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

    /// Whether it is a tool's run.
    pub fn is_deploy(self) -> bool {
        matches!(self, Op::Deploy(_))
    }

    /// What its body is, if it writes to one object.
    pub fn body_name(self) -> Option<InputName> {
        self.method().map(Method::body_name)
    }

    /// Whether it is a server-side apply.
    pub fn can_force(self) -> bool {
        matches!(
            self,
            Op::Send(Method::Apply | Method::KubectlServerSideApply)
        )
    }

    /// Whether its body may hold only the edits to what was read.
    pub fn takes_edits(self) -> bool {
        matches!(self, Op::Send(Method::Update | Method::KubectlReplace))
    }
}

impl Write {
    /// The step of a document that has none.
    pub fn blank() -> Write {
        Write {
            manager: crate::PLACEHOLDER_MANAGER.into(),
            ..Write::default()
        }
    }

    /// Whether its body holds only edits. The option waits, unused, while the method takes none.
    pub fn has_edits(&self) -> bool {
        self.edits && self.op.takes_edits()
    }

    /// A flag's value, unless it is left to the tool.
    pub fn flag(&self, flag: Flag) -> Option<bool> {
        let mut flags = self.flags;
        *flags.slot(flag)
    }

    /// Sets a flag, or leaves it to the tool.
    pub fn set_flag(&mut self, flag: Flag, value: Option<bool>) {
        *self.flags.slot(flag) = value;
    }

    /// `update scale`.
    pub fn verb(&self) -> String {
        let force = if self.force && self.op.can_force() {
            "forced "
        } else {
            ""
        };
        let schema = self.schema.as_ref().map_or("", |_| ", new schema");
        match (self.op, &self.schema) {
            (Op::Schema, None) => if self.cache.is_some() {
                "cache change"
            } else {
                "read"
            }
            .into(),
            (Op::Schema, Some(_)) => self.op.label().into(),
            (Op::Deploy(_), _) => format!("{} deploy{schema}", self.op.label()),
            (op, _) => {
                let verb = format!("{force}{} {}", op.label(), self.subresource);
                [verb.trim_end(), schema].concat()
            }
        }
    }
}

impl Document {
    /// Whether each step meets all the objects that the one before left, and not only the picked
    /// one.
    pub fn is_on_cluster(&self) -> bool {
        self.cluster || self.steps.iter().any(|write| write.op.is_deploy())
    }

    /// The oldest version of links and drafts whose readers understand it.
    pub fn version(&self) -> u32 {
        let has_flags = !self.feature_gates.is_empty() || !self.runtime_config.is_empty();
        if has_flags || !["", "1.34"].contains(&self.kubernetes.as_str()) {
            3
        } else if self.is_on_cluster() {
            2
        } else {
            1
        }
    }

    /// The step that brought in the schema which is in force at a step.
    pub fn schema_change(&self, step: usize) -> Option<usize> {
        self.steps
            .iter()
            .take(step + 1)
            .rposition(|write| write.schema.is_some())
    }

    /// The schema in force at a step.
    pub fn schema_at(&self, step: usize) -> &str {
        self.schema_change(step)
            .and_then(|change| self.steps[change].schema.as_ref())
            .unwrap_or(&self.schema)
    }

    /// The same, to be edited.
    pub fn schema_at_mut(&mut self, step: usize) -> &mut String {
        self.steps
            .iter_mut()
            .take(step + 1)
            .rev()
            .find_map(|write| write.schema.as_mut())
            .unwrap_or(&mut self.schema)
    }

    /// Whether a step meets the live object as it was given, no write having come before.
    pub fn meets_given_live(&self, step: usize) -> bool {
        self.steps
            .iter()
            .take(step)
            .all(|write| write.op == Op::Schema)
    }
}
