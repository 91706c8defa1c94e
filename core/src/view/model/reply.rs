//! What the page draws. Texts are final, except that the page sets `quoted` words as code.

use serde::{Deserialize, Serialize};

use super::Document;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct View {
    pub steps: Vec<StepSummary>,
    /// The titles to pick from, where the texts hold several objects.
    pub objects: Vec<String>,
    pub picked: String,
    /// Which types are in use.
    pub schema_note: String,
    pub is_built_in: bool,
    /// The object as earlier steps left it.
    pub live: String,
    /// For each [`Pane`].
    pub marks: [Marks; 3],
    /// Why there is no answer. With neither, the boxes are empty.
    pub problem: Option<Problem>,
    pub answer: Option<Answer>,
}

/// One of the three editors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Pane {
    Schema,
    Live,
    Body,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Tone {
    Error,
    Warning,
    #[default]
    Note,
    Good,
}

/// A manager, with a colour that it keeps over all steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tag {
    pub name: String,
    pub colour: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StepSummary {
    pub writer: Option<Tag>,
    pub fate: Fate,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Fate {
    Accepted,
    Refused,
    Unreadable,
    /// It is empty, or comes after a step that cannot be read.
    NotRun,
}

impl Fate {
    pub fn label(self) -> &'static str {
        match self {
            Fate::Accepted => "accepted",
            Fate::Refused => "refused",
            Fate::Unreadable => "cannot be read",
            Fate::NotRun => "not run",
        }
    }
}

/// Lines and columns start at 1, and columns count UTF-16 units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Span {
    pub line: usize,
    pub column: usize,
    pub end_line: usize,
    pub end_column: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Spot {
    pub pane: Pane,
    pub span: Span,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Marks {
    pub squiggles: Vec<Squiggle>,
    pub badges: Vec<Badge>,
    pub folds: Vec<Fold>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Squiggle {
    pub span: Span,
    pub tone: Tone,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Badge {
    pub line: usize,
    pub text: String,
    pub hint: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Fold {
    pub line: usize,
    pub end_line: usize,
    pub label: String,
}

/// Input that cannot be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Problem {
    pub message: String,
    /// The step under which the text at fault is edited.
    pub step: usize,
    pub pane: Pane,
    /// Whether the fault is in how the step is sent, and not in its text.
    pub is_in_options: bool,
    pub span: Option<Span>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Answer {
    pub tone: Tone,
    pub title: String,
    pub detail: String,
    pub findings: Vec<Advice>,
    /// How many more there are.
    pub more_findings: usize,
    /// The refusal in the server's words.
    pub server_message: String,
    /// Warnings from a mere read, which has no findings.
    pub caveats: Vec<String>,
    /// Whether there is an object or a write, and not only a schema.
    pub has_views: bool,
    pub changes: usize,
}

/// A finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Advice {
    pub code: String,
    pub tone: Tone,
    pub path: String,
    pub message: String,
    /// Those that the message may name, in double quotes.
    pub managers: Vec<Tag>,
    pub spots: Vec<Spot>,
    pub fixes: Vec<Remedy>,
}

/// A fix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Remedy {
    pub title: String,
    pub command: Option<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Rows {
    /// Each manager, and how many lines it holds.
    pub legend: Vec<(Tag, usize)>,
    pub shared: usize,
    pub unowned: usize,
    /// How many pass the filter.
    pub total: usize,
    /// The first row that the write concerns.
    pub focus: usize,
    pub first: usize,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Row {
    pub text: String,
    pub path: String,
    /// The owners in words.
    pub owners: String,
    pub colours: Vec<usize>,
    /// How it merges.
    pub badge: String,
    /// What the write does to it.
    pub remark: String,
    pub sign: Option<Sign>,
    /// Whether it is only shown because it encloses a row that passes the filter.
    pub is_context: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Sign {
    Added,
    Changed,
    Removed,
    /// Its value stays, which is itself the news.
    Noted,
    Fault,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Changes {
    pub total: usize,
    pub is_refused: bool,
    pub changes: Vec<Delta>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Delta {
    pub path: String,
    pub effect: String,
    pub tone: Tone,
    pub message: String,
    pub before: Option<String>,
    pub after: Option<String>,
    pub owners_before: Vec<Tag>,
    pub owners_after: Vec<Tag>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Comparison {
    pub methods: Vec<String>,
    /// A heading, and a cell for each method. The first row holds the verdicts.
    pub rows: Vec<(String, Vec<Cell>)>,
    pub summary: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Cell {
    pub tone: Option<Tone>,
    pub value: String,
    pub remark: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Field {
    pub path: String,
    /// Each with how and when it came to own the field.
    pub owners: Vec<(Tag, String)>,
    /// Why nobody owns it.
    pub unowned: String,
    pub merging: String,
    /// What happened to it, and after how many steps.
    pub history: Vec<(usize, String)>,
    /// Who might drop it, and what would then happen.
    pub dropping: Option<(String, String)>,
    pub spots: Vec<Spot>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Shared {
    pub document: Document,
    /// What redaction did.
    pub note: String,
    pub scenario: String,
    /// The scenario, spelled so that it cannot end a script element.
    pub inline: String,
    pub report: String,
}
