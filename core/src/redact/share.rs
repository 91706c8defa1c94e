//! Takes Secret values out of inputs before they are shared.

use super::detect::finds_secret;
use super::layout::{self, LEFT_OUT};
use super::learn::Learner;
use super::pieces::{Piece, has_repeated_keys, pieces};
use super::place::Place;
use super::placeholders::Redactor;
use super::signs::{declares_secret, secret_beside_objects};
use super::targets::Targets;
use super::walk::{Hider, walk};
use crate::manifests::Input;
use crate::text::Document;
use crate::value::{MAX_DEPTH, Value};

/// The bracket stays open, so that what could not be read still cannot.
const WITHHELD: &str = "# Left out: this could not be read, and may have held Secret values.\n[\n";
const WITHHELD_VALUE: &str = "Left out, for being nested too deeply to be searched";

/// Inputs without their Secret values, and what was done to them.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Redaction {
    /// The inputs, in their order. Text is still text, and a value is still a value.
    pub inputs: Vec<Input>,
    /// How many distinct values were replaced.
    pub values: usize,
    /// How many stretches of text were left out, for being unreadable and perhaps secret.
    pub withheld: usize,
    /// Whether comments or commands were left out, for being near a Secret or quoting a value.
    pub comments_left_out: bool,
}

/// Replaces whatever may be a Secret's value, and every copy of one, by a placeholder.
///
/// Give all the inputs that belong together in one call. Equal values then get equal placeholders,
/// so that a request gets the same verdict as before.
///
/// ```
/// let secret = "{apiVersion: v1, kind: Secret, metadata: {name: db}, stringData: {pw: hunter2}}";
/// let redaction = fieldlens::redact(&[secret.into(), "Log in with hunter2.".into()]);
/// assert_eq!(redaction.values, 1);
/// assert_eq!(redaction.inputs[1], "Log in with redacted-1.".into());
/// ```
pub fn redact(inputs: &[Input]) -> Redaction {
    redact_with(inputs, None, &mut [])
}

/// [`redact`] for a caller that knows more. `picked_kind` is the kind of the object that patches
/// are for, where the inputs hold several. `notes` are prose, and lose only copies of values.
pub fn redact_with(
    inputs: &[Input],
    picked_kind: Option<&str>,
    notes: &mut [&mut String],
) -> Redaction {
    let parts: Vec<Part> = inputs.iter().map(Part::of).collect();
    let mut targets = Targets::new(picked_kind);
    for part in &parts {
        match part {
            Part::Text(pieces) => targets.add_text(pieces),
            Part::Value(value) => targets.add(std::iter::once(*value), true),
            Part::TooDeep => {}
        }
    }

    let mut redactor = Redactor::default();
    let mut learner = Learner {
        secrets: &mut redactor.secrets,
        nesting: 0,
    };
    for part in &parts {
        match part {
            Part::Text(pieces) => learner.pieces(pieces, &targets),
            Part::Value(value) => learner.document(value, targets.of(value)),
            Part::TooDeep => {}
        }
    }

    let inputs = parts
        .iter()
        .map(|part| redactor.input(part, &targets))
        .collect();
    for note in notes {
        if let Some(redacted) = redactor.replace_copies(note) {
            **note = redacted;
        }
    }
    Redaction {
        inputs,
        values: redactor.replaced.len(),
        withheld: redactor.withheld,
        comments_left_out: redactor.comments_left_out,
    }
}

/// An input, read once for all passes.
enum Part<'a> {
    Text(Vec<Piece<'a>>),
    Value(&'a Value),
    TooDeep,
}

impl Part<'_> {
    fn of(input: &Input) -> Part<'_> {
        match input {
            Input::Text(text) => Part::Text(pieces(text)),
            Input::Value(value) if value.is_deeper_than(MAX_DEPTH) => Part::TooDeep,
            Input::Value(value) => Part::Value(value),
        }
    }
}

impl Redactor {
    fn input(&mut self, part: &Part, targets: &Targets) -> Input {
        match part {
            Part::Text(pieces) => self.pieces(pieces, targets).into(),
            Part::Value(value) => {
                let redacted = walk(self, value, Place::Document(targets.of(value)), None);
                redacted.unwrap_or_else(|| (*value).clone()).into()
            }
            Part::TooDeep => {
                self.withheld += 1;
                Value::from(WITHHELD_VALUE).into()
            }
        }
    }

    pub(super) fn pieces(&mut self, pieces: &[Piece], targets: &Targets) -> String {
        let mut out = String::new();
        for piece in pieces {
            let redacted = match &piece.documents {
                Some(documents) => self.documents(piece.text, documents, targets),
                None if piece.is_suspect(targets.usual()) => {
                    self.withheld += 1;
                    Some(WITHHELD.into())
                }
                None => None,
            };
            // What is written afresh needs a line of its own.
            let needs_line = redacted.is_some() && piece.separator.ends_with(' ');
            out += if needs_line { "---\n" } else { piece.separator };
            // No edit reaches a copy in prose, in an anchor or under a repeated key.
            let text = redacted.as_deref().unwrap_or(piece.text);
            out += self.replace_copies(text).as_deref().unwrap_or(text);
        }
        out
    }

    /// `None` if the text has nothing to do with Secrets.
    fn documents(&mut self, text: &str, old: &[Document], targets: &Targets) -> Option<String> {
        let mut new = Vec::new();
        for Document { value, .. } in old {
            let place = Place::Document(targets.of(value));
            let redacted = walk(self, value, place, None);
            let is_near = redacted.is_none() && finds_secret(value, place, self.nesting());
            new.push(if is_near {
                Some(value.clone())
            } else {
                redacted
            });
        }
        let is_beside = secret_beside_objects(text).is_some();
        let copies = &self.secrets.copies;
        let is_shadowed = has_repeated_keys(old) && declares_secret(text);
        let is_touched = is_beside || is_shadowed || new.iter().any(Option::is_some);
        if !is_touched && !copies.is_in(text) {
            return None;
        }
        let redacted = layout::rewrite(text, old, &new, &|text| is_beside || copies.is_in(text));
        self.comments_left_out |= redacted.contains(LEFT_OUT);
        Some(redacted)
    }
}
