//! Collects the values of Secrets, and the words that are never rewritten.

use super::pieces::{Piece, has_repeated_keys, pieces, stretches};
use super::place::{Place, Role, Target};
use super::signs::{declares_secret, possible_values, secret_beside_objects, shows_secret};
use super::suspect::{decoded_text, has_payload};
use super::targets::Targets;
use super::walk::{Hider, MAX_NESTING, walk};
use super::{Secrets, base64};
use crate::clients::helm::record;
use crate::kinds::decode_base64;
use crate::text::{Format, read};
use crate::value::Value;

pub(super) struct Learner<'a> {
    pub secrets: &'a mut Secrets,
    pub nesting: usize,
}

/// A scalar as the Secret would store it, and whether it was written in valid base64.
pub(super) fn stored_bytes(value: &Value, role: Role) -> (Vec<u8>, bool) {
    let Some(text) = value.as_str() else {
        return (value.to_string().into_bytes(), false);
    };
    let decoded = (role == Role::Encoded)
        .then(|| decode_base64(text).ok())
        .flatten();
    decoded.map_or_else(|| (text.into(), false), |bytes| (bytes, true))
}

/// The object of which a string is a copy in JSON, as kubectl and several deploy tools keep one in
/// an annotation, and its place.
pub(super) fn json_copy(text: &str, role: Role) -> Option<(Value, Place)> {
    if !text.trim_start().starts_with('{') {
        return None;
    }
    let mut documents = read(text)
        .ok()
        .filter(|documents| !has_repeated_keys(documents))?;
    let copy = documents
        .pop()
        .filter(|copy| documents.is_empty() && copy.format == Format::Json)?;
    let is_object = copy.value.get("metadata").is_some() || has_payload(&copy.value);
    match role {
        Role::Manifest => Some((copy.value, Place::Document(Target::Unknown))),
        Role::Annotation if is_object => Some((copy.value, Place::Secret)),
        _ => None,
    }
}

/// A `---` or `...` that is indented too far continues the value above it, and so may all that
/// follows. This is the value as it was meant.
fn before_separator(text: &str) -> Option<&str> {
    let mut words = text.split_inclusive(char::is_whitespace);
    let mut end = words.next()?.len();
    for word in words {
        if matches!(word.trim_end(), "---" | "...") {
            return Some(text[..end].trim_end());
        }
        end += word.len();
    }
    None
}

impl Learner<'_> {
    pub fn document(&mut self, document: &Value, target: Target) {
        walk(self, document, Place::Document(target), None);
    }

    pub fn pieces(&mut self, pieces: &[Piece], targets: &Targets) {
        for piece in pieces {
            let documents = piece.documents.as_deref().unwrap_or_default();
            for document in documents {
                self.document(&document.value, targets.of(&document.value));
            }
            // The parser has dropped the values that a repeated key hides.
            if has_repeated_keys(documents) {
                let secrets = stretches(piece.text).filter(|text| declares_secret(text));
                secrets.for_each(|text| self.guess(text));
            }
            if piece.is_suspect(targets.usual()) {
                self.guess(piece.text);
            }
            if let Some(asides) = secret_beside_objects(piece.text) {
                self.guess(&asides);
            }
        }
    }

    /// Learns from a text that stands by itself.
    pub fn alone(&mut self, pieces: &[Piece]) {
        let mut targets = Targets::new(None);
        targets.add_text(pieces);
        self.pieces(pieces, &targets);
    }

    fn manifests(&mut self, text: &str) {
        self.alone(&pieces(text));
    }

    fn guess(&mut self, text: &str) {
        possible_values(text)
            .into_iter()
            .for_each(|value| self.seek_either_way(value));
    }

    /// For a value that has strayed, and so may come from `data` as well as from `stringData`.
    fn seek_either_way(&mut self, value: &str) {
        // It may have taken the end of a flow map along.
        let value = if value.contains('{') {
            value
        } else {
            value.trim_end_matches(['}', ','])
        };
        self.secrets.seek(value.as_bytes());
        if let Some(decoded) = decoded_text(value) {
            self.secrets.seek(decoded.as_bytes());
        }
    }

    fn inside(&mut self, learn: impl FnOnce(&mut Learner)) {
        if self.nesting < MAX_NESTING {
            learn(&mut Learner {
                secrets: self.secrets,
                nesting: self.nesting + 1,
            });
        }
    }

    fn secret_value(&mut self, value: &Value, role: Role) {
        let (bytes, is_decoded) = stored_bytes(value, role);
        if let Some(release) = record::in_value(&bytes) {
            let hooks = release["hooks"].items().iter();
            for holder in hooks.chain([&release]) {
                self.inside(|learner| learner.manifests(holder["manifest"].text()));
            }
            return;
        }
        self.secrets.seek(&bytes);
        let text = str::from_utf8(&bytes).unwrap_or_default();
        if shows_secret(text) {
            self.inside(|learner| learner.manifests(text));
        }
        if !is_decoded {
            self.seek_either_way(text);
            if let Some(own) = before_separator(text) {
                self.secret_value(&own.into(), role);
            }
            // A member with no space after its colon continues the string before it.
            let is_member = |word: &str| word.trim_end_matches(':').contains(':');
            let is_file_or_url =
                text.contains('\n') || text.starts_with('{') || text.contains("://");
            if !is_file_or_url && text.split_whitespace().any(is_member) {
                self.members(text);
            }
        }
    }

    /// For members that have run together, as in `user:me password:hunter2`.
    fn members(&mut self, text: &str) {
        let Some((_, rest)) = text.split_once([':', '=']) else {
            return;
        };
        let words = rest.split_whitespace();
        let values = words.map(|word| word.split_once(':').map_or(word, |(_, value)| value));
        for value in values.chain([rest]) {
            self.seek_either_way(value.trim_matches(['"', '\'', ' ']));
        }
    }

    fn copy(&mut self, text: &str, role: Role) {
        let unpacked = base64::unpack(text).ok().flatten();
        let text = unpacked.as_deref().unwrap_or(text);
        if let Some((copy, place)) = json_copy(text, role) {
            self.inside(|learner| drop(walk(learner, &copy, place, None)));
        } else if shows_secret(text) {
            self.inside(|learner| learner.manifests(text));
        }
    }
}

impl Hider for Learner<'_> {
    fn value(&mut self, value: &Value, role: Role, _: bool) -> Option<Value> {
        match role {
            Role::Plain | Role::Encoded => self.secret_value(value, role),
            Role::Annotation | Role::Manifest => self.copy(value.text(), role),
            Role::Garbled => self.members(value.text()),
            Role::Foreign | Role::ToolAnnotation => {}
        }
        None
    }

    fn word(&mut self, word: &str) {
        self.secrets.copies.spare(word);
    }

    fn nesting(&self) -> usize {
        self.nesting
    }
}
