//! What a validator finds, and the server's ways of saying it.

use super::{Candidate, Field, Verdict};
use crate::kinds::{FieldError, Reason};
use crate::release::{Gate, Release};
use crate::value::Value;

pub(super) struct Report<'a> {
    pub candidate: Candidate<'a>,
    pub verdict: Verdict,
}

impl<'a> Report<'a> {
    pub fn new(candidate: Candidate<'a>) -> Report<'a> {
        Report {
            candidate,
            verdict: Verdict::default(),
        }
    }

    pub fn release(&self) -> Release {
        self.candidate.kind.release
    }

    pub fn is_on(&self, gate: Gate) -> bool {
        self.release().is_on(gate)
    }

    /// Adds an error, and hands it back for a caller that knows its nature.
    pub fn add(
        &mut self,
        reason: Reason,
        field: &Field,
        shown: Option<Value>,
        detail: &str,
    ) -> &mut FieldError {
        let errors = &mut self.verdict.errors;
        let position = errors.len();
        errors.push(FieldError::new(reason, field.location(), shown, detail).named(field.name()));
        &mut errors[position]
    }

    pub fn required(&mut self, field: &Field, detail: &str) {
        self.add(Reason::Required, field, None, detail);
    }

    pub fn forbidden(&mut self, field: &Field, detail: &str) {
        self.add(Reason::Forbidden, field, None, detail);
    }

    /// Shows the field's value, or `""` if it is unset.
    pub fn invalid(&mut self, field: &Field, detail: &str) {
        self.add(Reason::Invalid, field, Some(shown(field)), detail);
    }

    /// One error for each complaint that `form` has about the field's text.
    pub fn form(&mut self, field: &Field, form: fn(&str) -> Vec<String>) {
        for complaint in form(field.text()) {
            self.invalid(field, &complaint);
        }
    }

    /// `supported` is in the order in which the server lists it.
    pub fn one_of(&mut self, field: &Field, supported: &[&str]) {
        if !supported.contains(&field.text()) {
            let supported: Vec<Value> = supported.iter().map(|text| Value::from(*text)).collect();
            let error = FieldError::not_supported(field.location(), &shown(field), &supported);
            self.verdict.errors.push(error.named(field.name()));
        }
    }

    pub fn non_negative(&mut self, field: &Field) {
        if field.int() < 0 {
            self.invalid(field, "must be greater than or equal to 0");
        }
    }

    /// A warning of the usual form, `path: text`.
    pub fn warn(&mut self, field: &Field, text: &str) {
        self.verdict
            .warnings
            .push(format!("{}: {text}", field.name()));
    }
}

fn shown(field: &Field) -> Value {
    if field.is_set() {
        field.value.clone()
    } else {
        "".into()
    }
}
