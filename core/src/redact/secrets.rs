//! What is known from a set of objects, and the masking of output by it.

use std::borrow::Cow;
use std::collections::HashMap;

use super::copies::{Copies, Replacement};
use super::detect::{holding_secrets, may_be_secret};
use super::learn::Learner;
use super::pieces::pieces_of;
use super::place::{Place, Role, Target};
use super::walk::{Hider, walk};
use crate::text::Document;
use crate::value::Value;

pub(crate) const MASK: &str = "***";

/// The values of the Secrets among some objects.
///
/// Learn from all of the objects before masking any: the first search after something new has been
/// learnt goes through every name and key again.
#[derive(Default)]
pub(crate) struct Secrets {
    /// Each distinct value, numbered from 1 in the order in which they were met.
    numbers: HashMap<Vec<u8>, usize>,
    pub(super) copies: Copies,
}

impl Secrets {
    /// Takes note of the values of whatever may be a Secret in the object, and of its names.
    pub fn learn(&mut self, object: &Value) {
        Learner {
            secrets: self,
            nesting: 0,
        }
        .document(object, Target::Unknown);
    }

    /// The same for a text. It also finds what the parsed objects have lost: a Secret that is
    /// unreadable, commented out, or run together with the next object. `documents` are what it reads
    /// as, if it does.
    pub fn learn_text(&mut self, text: &str, documents: Option<Vec<Document>>) {
        Learner {
            secrets: self,
            nesting: 0,
        }
        .alone(&pieces_of(text, documents));
    }

    /// The object with `***` for whatever may be a Secret's value and for each copy of a known one.
    /// For a diff, what `other` has differently becomes `*** (label)`.
    pub fn mask(&self, object: &Value, other: Option<&Value>, label: &str) -> Value {
        self.masked(object, other, label)
            .unwrap_or_else(|| object.clone())
    }

    /// Whether the object may be a Secret, or [`mask`](Secrets::mask) would hide anything in it.
    pub fn concerns(&self, object: &Value) -> bool {
        may_be_secret(object) || self.masked(object, None, "").is_some()
    }

    /// The same for any of the stages of one write.
    pub fn concerns_any(&self, objects: &[&Value]) -> bool {
        let is_harmless = self.copies.is_empty()
            && !objects.iter().any(|object| may_be_secret(object))
            && holding_secrets(&mut objects.iter().copied()).is_empty();
        !is_harmless && objects.iter().any(|object| self.concerns(object))
    }

    /// A sentence or a command with `***` for each copy of a known value.
    pub fn scrub<'a>(&self, prose: &'a str) -> Cow<'a, str> {
        let scrubbed = self.copies.replace(prose, &mut Replacement::Mask(MASK));
        scrubbed.map_or(Cow::Borrowed(prose), Cow::Owned)
    }

    fn masked(&self, object: &Value, other: Option<&Value>, label: &str) -> Option<Value> {
        let mut masker = Masker {
            copies: &self.copies,
            labelled: format!("{MASK} ({label})"),
        };
        walk(&mut masker, object, Place::Document(Target::Unknown), other)
    }

    pub(super) fn number(&mut self, value: &[u8]) -> usize {
        let next = self.numbers.len() + 1;
        *self.numbers.entry(value.to_vec()).or_insert(next)
    }

    /// From now on, copies of this value are hidden.
    pub(super) fn seek(&mut self, value: &[u8]) {
        if !value.is_empty() && !self.numbers.contains_key(value) {
            let number = self.number(value);
            self.copies.seek(value, number);
        }
    }
}

struct Masker<'a> {
    copies: &'a Copies,
    labelled: String,
}

impl Masker<'_> {
    fn mask(&self, differs: bool) -> &str {
        if differs { &self.labelled } else { MASK }
    }
}

impl Hider for Masker<'_> {
    fn value(&mut self, _: &Value, _: Role, differs: bool) -> Option<Value> {
        Some(self.mask(differs).into())
    }

    fn reads_words(&self) -> bool {
        !self.copies.is_empty()
    }

    fn text(&mut self, text: &str, differs: bool) -> Option<String> {
        self.copies
            .replace(text, &mut Replacement::Mask(self.mask(differs)))
    }
}
