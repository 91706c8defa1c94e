//! What the page draws. Texts are final, except that the page sets `quoted` words as code.

use serde::{Deserialize, Serialize};

use super::{Document, Flag, Tool};

/// The page at one step.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct View {
    /// The release that answers, such as `1.34`.
    pub release: String,
    /// One for each step.
    pub steps: Vec<StepSummary>,
    /// The titles to pick from, where the texts hold several objects.
    pub objects: Vec<String>,
    /// The title of the object that the answer is about.
    pub picked: String,
    /// Which types are in use.
    pub schema_note: String,
    /// Whether those are the release's own.
    pub is_built_in: bool,
    /// Whether the step's body is a `Scale`, which only that subresource takes.
    pub is_scale: bool,
    /// The object as earlier steps left it.
    pub live: String,
    /// For each [`Pane`].
    pub marks: [Marks; 4],
    /// Where that object starts in the editors, if their texts hold several.
    pub starts: Vec<Spot>,
    /// What the step's tool can be asked.
    pub flags: Vec<FlagOffer>,
    /// The titles of the objects that the step's patch, edits or `Scale` can be sent to.
    pub targets: Vec<String>,
    /// The tool to use in place of the step's method and manager.
    pub suggestion: Option<Suggestion>,
    /// Why there is no answer. With neither, the boxes are empty.
    pub problem: Option<Problem>,
    /// The verdict and its findings.
    pub answer: Option<Answer>,
}

/// A flag that a tool has.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FlagOffer {
    /// Which.
    pub flag: Flag,
    /// In the tool's own words.
    pub label: String,
    /// Whether the tool's records or settings may have it on, so that unset differs from off.
    pub has_default: bool,
}

/// The tool that the live objects belong to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Suggestion {
    /// Which.
    pub tool: Tool,
    /// The name of their release.
    pub release: String,
}

/// A step that concerns several objects or is a deploy, or a dump with no write.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Overview {
    /// The colour of the verdict.
    pub tone: Tone,
    /// The verdict on all of it.
    pub title: String,
    /// How many objects have each effect.
    pub tally: String,
    /// The gravest first. There are none while one of them is open.
    pub rows: Vec<ObjectRow>,
    /// Whether it is of a dump.
    pub is_audit: bool,
}

/// What a step does to one of its objects.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectRow {
    /// What to pick in order to open it.
    pub title: String,
    /// In a word or two.
    pub effect: String,
    /// How grave that is.
    pub tone: Tone,
    /// A few words more.
    pub remark: String,
    /// The start of its gravest finding.
    pub message: String,
}

/// One of the editors.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Pane {
    /// The schema.
    Schema,
    /// The live object.
    Live,
    /// The step's body.
    Body,
    /// What a deploy's tool deployed last.
    Previous,
}

/// How grave something is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    /// It fails.
    Error,
    /// It may do harm.
    Warning,
    /// It is neither good nor bad.
    #[default]
    Note,
    /// It goes as meant.
    Good,
}

/// A manager, with a colour that it keeps over all steps.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Tag {
    /// As it is shown.
    pub name: String,
    /// Its rank in order of appearance.
    pub colour: usize,
}

/// A step in the timeline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StepSummary {
    /// Who writes, if anybody does.
    pub writer: Option<Tag>,
    /// How it went.
    pub fate: Fate,
}

/// How a step went.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fate {
    /// It goes through.
    Accepted,
    /// The server or the client refuses it.
    Refused,
    /// One of its inputs cannot be used.
    Unreadable,
    /// It is empty, or comes after a step that cannot be read.
    NotRun,
}

impl Fate {
    /// The same in words.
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
pub struct Span {
    /// The first line.
    pub line: usize,
    /// The first column.
    pub column: usize,
    /// The last line.
    pub end_line: usize,
    /// The column just after the end.
    pub end_column: usize,
}

/// A place in an editor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Spot {
    /// The editor.
    pub pane: Pane,
    /// The place.
    pub span: Span,
}

/// What is drawn over an editor's text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks {
    /// Findings and faults.
    pub squiggles: Vec<Squiggle>,
    /// Merge rules.
    pub badges: Vec<Badge>,
    /// What starts out folded.
    pub folds: Vec<Fold>,
}

/// An underline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Squiggle {
    /// Where.
    pub span: Span,
    /// Its colour.
    pub tone: Tone,
    /// Shown on hover.
    pub message: String,
}

/// A word or two at the end of a line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Badge {
    /// From 1.
    pub line: usize,
    /// The words.
    pub text: String,
    /// Shown on hover.
    pub hint: String,
}

/// Lines that start out folded.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fold {
    /// The line that stays in view.
    pub line: usize,
    /// The last line that is hidden.
    pub end_line: usize,
    /// What stands in for them.
    pub label: String,
}

/// Input that cannot be used.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// The cause and the remedy.
    pub message: String,
    /// The step under which the text at fault is edited.
    pub step: usize,
    /// The editor that holds it.
    pub pane: Pane,
    /// Whether the fault is in how the step is sent, and not in its text.
    pub is_in_options: bool,
    /// The place, if it is known.
    pub span: Option<Span>,
}

/// The verdict, and the findings under it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Answer {
    /// Its colour.
    pub tone: Tone,
    /// The verdict.
    pub title: String,
    /// A few words beside it.
    pub detail: String,
    /// The gravest first.
    pub findings: Vec<Advice>,
    /// How many more there are.
    pub more_findings: usize,
    /// The refusal in the server's words.
    pub server_message: String,
    /// Warnings from a mere read, which has no findings.
    pub caveats: Vec<String>,
    /// Whether there is an object or a write, and not only a schema.
    pub has_views: bool,
    /// How many the Changes view lists.
    pub changes: usize,
    /// The whole step, of which the rest of the answer is about one object unless this has rows.
    pub overview: Option<Overview>,
}

/// A finding.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Advice {
    /// Its stable name.
    pub code: String,
    /// Its severity.
    pub tone: Tone,
    /// The field, or empty.
    pub path: String,
    /// What happened, why, and what to do.
    pub message: String,
    /// Those that the message may name, in double quotes.
    pub managers: Vec<Tag>,
    /// The places that take part.
    pub spots: Vec<Spot>,
    /// The likeliest first.
    pub fixes: Vec<Remedy>,
}

/// A fix.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Remedy {
    /// What it does.
    pub title: String,
    /// What makes the same repair on a cluster.
    pub command: Option<String>,
}

/// A window of the ownership view.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Rows {
    /// Each manager, and how many lines it holds.
    pub legend: Vec<(Tag, usize)>,
    /// How many lines have several owners.
    pub shared: usize,
    /// How many have none.
    pub unowned: usize,
    /// How many pass the filter.
    pub total: usize,
    /// The first row that the write concerns, or under a filter the first of all.
    pub focus: usize,
    /// The position of the first of `rows`.
    pub first: usize,
    /// At most [`WINDOW`](crate::WINDOW).
    pub rows: Vec<Row>,
}

/// A line of the object.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// YAML, with its indentation.
    pub text: String,
    /// The field that it shows.
    pub path: String,
    /// The owners in words.
    pub owners: String,
    /// Those of its owners.
    pub colours: Vec<usize>,
    /// How it merges.
    pub badge: String,
    /// What the write does to it.
    pub remark: String,
    /// The same as a sign.
    pub sign: Option<Sign>,
    /// Whether it is only shown because it encloses a row that passes the filter.
    pub is_context: bool,
}

/// What a write does to a line.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Sign {
    /// It is new.
    Added,
    /// It has another value.
    Changed,
    /// It is gone.
    Removed,
    /// Its value stays, which is itself the news.
    Noted,
    /// The write is refused because of it.
    Fault,
}

/// The start of the list of changes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Changes {
    /// How many there are in all.
    pub total: usize,
    /// Whether they only would have been made.
    pub is_refused: bool,
    /// Those that were asked for.
    pub changes: Vec<Delta>,
}

/// A change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delta {
    /// The field.
    pub path: String,
    /// What happens, in a word or two.
    pub effect: String,
    /// Its colour.
    pub tone: Tone,
    /// What happens and why.
    pub message: String,
    /// The old value, as YAML.
    pub before: Option<String>,
    /// The new one.
    pub after: Option<String>,
    /// Who owned it.
    pub owners_before: Vec<Tag>,
    /// Who owns it now.
    pub owners_after: Vec<Tag>,
}

/// One manifest, sent in several ways or to several releases. Or the managers of a dump.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Comparison {
    /// The column headings.
    pub columns: Vec<String>,
    /// A heading, and a cell for each column. The first row holds the verdicts.
    pub rows: Vec<(String, Vec<Cell>)>,
    /// The table in a sentence.
    pub summary: String,
}

/// What one method or release does to one field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cell {
    /// Its colour, if it is worth one.
    pub tone: Option<Tone>,
    /// The value that it leaves.
    pub value: String,
    /// Such as `kept` or `lost`.
    pub remark: String,
}

/// All about one field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Field {
    /// As its row has it.
    pub path: String,
    /// Each with how and when it came to own the field.
    pub owners: Vec<(Tag, String)>,
    /// Why nobody owns it.
    pub unowned: String,
    /// How it merges.
    pub merging: String,
    /// What happened to it, and after how many steps.
    pub history: Vec<(usize, String)>,
    /// Who might drop it, and what would then happen.
    pub dropping: Option<(String, String)>,
    /// Where it is in the editors.
    pub spots: Vec<Spot>,
}

/// A document in each form that can be handed on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shared {
    /// For a link.
    pub document: Document,
    /// What redaction did.
    pub note: String,
    /// A scenario file.
    pub scenario: String,
    /// The scenario, spelled so that it cannot end a script element.
    pub inline: String,
    /// Markdown.
    pub report: String,
}
