//! What a validator finds, and the server's ways of saying it.
//!
//! An error is named by its field's path in the server's messages, and located where the value is.
//! Explanations and fixes rest on that location, and on the error's [`Nature`].

use super::common::in_memory;
use super::{Advice, Candidate, Field, Seen, Verdict};
use crate::kinds::{FieldError, Nature, Reason, difference, names};
use crate::release::{Gate, Release};
use crate::value::{Location, Value};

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

    /// How many errors there are so far.
    pub fn count(&self) -> usize {
        self.verdict.errors.len()
    }

    /// Whether `check` finds an error. Nothing that it finds is kept.
    pub fn would_fail(&self, check: &dyn Fn(&mut Report)) -> bool {
        let mut trial = Report::new(self.candidate);
        check(&mut trial);
        trial.count() > 0
    }

    fn push(&mut self, field: &Field, error: FieldError) -> &mut FieldError {
        let position = self.count();
        self.verdict.errors.push(error.named(field.name()));
        &mut self.verdict.errors[position]
    }

    /// Adds an error, and hands it back for a caller that knows its nature.
    pub fn add(
        &mut self,
        reason: Reason,
        field: &Field,
        shown: Option<Value>,
        detail: &str,
    ) -> &mut FieldError {
        let error = FieldError::new(reason, field.location(), shown, detail);
        self.push(field, error)
    }

    pub fn required(&mut self, field: &Field, detail: &str) {
        self.add(Reason::Required, field, None, detail);
    }

    /// Demands that the field is not blank, and says whether that is so.
    pub fn require(&mut self, field: &Field) -> bool {
        let is_blank = field.is_blank();
        if is_blank {
            self.required(field, "");
        }
        !is_blank
    }

    pub fn require_all(&mut self, parent: &Field, names: &[&str]) {
        for name in names {
            self.require(&parent.at(name));
        }
    }

    pub fn forbidden(&mut self, field: &Field, detail: &str) {
        self.add(Reason::Forbidden, field, None, detail);
    }

    /// Forbids each of these fields that is set.
    pub fn forbid_all(&mut self, parent: &Field, names: &[&str], detail: &str) {
        for field in names.iter().filter_map(|name| parent.get(name)) {
            self.forbidden(&field, detail);
        }
    }

    /// Shows the field's value, or `""` if it is unset.
    pub fn invalid(&mut self, field: &Field, detail: &str) {
        self.invalid_as(field, shown(field), detail);
    }

    /// Shows a number, which is 0 if unset.
    pub fn invalid_int(&mut self, field: &Field, detail: &str) {
        self.invalid_as(field, field.int().into(), detail);
    }

    /// Shows `null` if the field is unset, as for a pointer, a list or a map.
    pub fn invalid_pointer(&mut self, field: &Field, detail: &str) {
        self.invalid_as(field, in_memory::value(self, field), detail);
    }

    pub fn invalid_as(&mut self, field: &Field, shown: Value, detail: &str) {
        self.add(Reason::Invalid, field, Some(shown), detail);
    }

    pub fn not_found(&mut self, field: &Field) {
        self.add(Reason::NotFound, field, Some(shown(field)), "");
    }

    /// One error for each complaint about the field's value.
    pub fn complain(&mut self, field: &Field, complaints: Vec<String>) {
        for complaint in complaints {
            self.invalid(field, &complaint);
        }
    }

    /// One error for each complaint that `form` has about the field's text.
    pub fn form(&mut self, field: &Field, form: names::NameCheck) {
        self.complain(field, form(field.text()));
    }

    pub fn required_form(&mut self, field: &Field, form: names::NameCheck) {
        if self.require(field) {
            self.form(field, form);
        }
    }

    /// An empty text passes.
    pub fn optional_form(&mut self, field: &Field, form: names::NameCheck) {
        if !field.is_blank() {
            self.form(field, form);
        }
    }

    /// The form of a label's key.
    pub fn qualified_name(&mut self, field: &Field) {
        self.complain(field, names::qualified_name(field.text(), self.release()));
    }

    pub fn label_value(&mut self, field: &Field) {
        self.complain(field, names::label_value(field.text(), self.release()));
    }

    /// `supported` is in the order in which the server lists it.
    pub fn unsupported(&mut self, field: &Field, supported: &[&str]) {
        let supported: Vec<Value> = supported.iter().map(|text| Value::from(*text)).collect();
        let error = FieldError::not_supported(field.location(), &shown(field), &supported);
        self.push(field, error);
    }

    pub fn one_of(&mut self, field: &Field, supported: &[&str]) {
        if !supported.contains(&field.text()) {
            self.unsupported(field, supported);
        }
    }

    pub fn required_one_of(&mut self, field: &Field, supported: &[&str]) {
        if self.require(field) {
            self.one_of(field, supported);
        }
    }

    /// For a pointer: unset passes, and `""` does not.
    pub fn optional_one_of(&mut self, field: &Field, supported: &[&str]) {
        if field.is_set() {
            self.one_of(field, supported);
        }
    }

    pub fn non_negative(&mut self, field: &Field) {
        if field.int() < 0 {
            self.invalid(field, "must be greater than or equal to 0");
        }
    }

    pub fn all_non_negative(&mut self, parent: &Field, names: &[&str]) {
        for name in names {
            self.non_negative(&parent.at(name));
        }
    }

    /// An unset number counts as 0.
    pub fn range(&mut self, field: &Field, min: i64, max: i64) {
        if !(min..=max).contains(&field.int()) {
            let detail = format!("must be between {min} and {max}, inclusive");
            self.invalid_int(field, &detail);
        }
    }

    pub fn port_number(&mut self, field: &Field) {
        self.range(field, 1, 65535);
    }

    pub fn port_number_or_name(&mut self, field: &Field) {
        match field.value {
            Value::String(_) => self.form(field, names::port_name),
            _ => self.port_number(field),
        }
    }

    pub fn too_long(&mut self, field: &Field, max: usize) {
        self.push(field, FieldError::too_long(field.location(), max as i64));
    }

    pub fn max_bytes(&mut self, field: &Field, max: usize) {
        if field.text().len() > max {
            self.too_long(field, max);
        }
    }

    /// Says whether the list or map is within the limit.
    pub fn max_items(&mut self, field: &Field, max: usize) -> bool {
        if field.len() > max {
            let error = FieldError::too_many(field.location(), field.len() as i64, max as i64);
            self.push(field, error);
        }
        field.len() <= max
    }

    /// The field's value is that of `first` too.
    pub fn duplicate(&mut self, field: &Field, first: &Field) {
        self.duplicate_as(field, shown(field), first);
    }

    pub fn duplicate_as(&mut self, field: &Field, shown: Value, first: &Field) -> &mut FieldError {
        let error = FieldError::duplicate(field.location(), shown, first.location());
        self.push(field, error)
    }

    /// No two items may have one text in the field `key`. With no key, the items are the texts.
    pub fn unique(&mut self, list: &Field, key: &str) {
        let mut seen = Seen::default();
        for (position, item) in list.value.items().iter().enumerate() {
            let text = if key.is_empty() { item } else { &item[key] }.text();
            if let Some(first) = seen.repeat(text, position) {
                self.repeated(list, key, position, first);
            }
        }
    }

    /// The item at `position` has the same `key` as the one at `first`, or with no key is the same.
    pub fn repeated(&mut self, list: &Field, key: &str, position: usize, first: usize) {
        let (item, first) = (list.item(position), list.item(first));
        if key.is_empty() {
            self.duplicate(&item, &first);
        } else {
            self.duplicate(&item.at(key), &first.at(key));
        }
    }

    /// Marks the last error as one that removing any of these values would mend.
    pub fn clash(&mut self, members: &[&Field]) {
        let members = members.iter().map(|member| member.location()).collect();
        self.mark(Nature::Clash(members));
    }

    /// The same, for those fields of a struct that are set.
    pub fn clash_among(&mut self, parent: &Field, names: &[&str]) {
        let members = names.iter().filter_map(|name| parent.get(name));
        self.mark(Nature::Clash(members.map(|one| one.location()).collect()));
    }

    /// Marks the last error as one that any of these texts would mend, where the server does not
    /// list them as supported values.
    pub fn choice(&mut self, texts: &[&str]) {
        self.mark(Nature::Choice(
            texts.iter().map(|text| Value::from(*text)).collect(),
        ));
    }

    /// Gives the last error its nature.
    pub fn mark(&mut self, nature: Nature) {
        if let Some(error) = self.verdict.errors.last_mut() {
            error.nature = nature;
        }
    }

    /// Forbids all but the first of these fields that are set, and gives that one's name.
    pub fn union<'n>(
        &mut self,
        parent: &Field,
        names: &[&'n str],
        detail: &str,
    ) -> Option<&'n str> {
        let mut set = names.iter().filter(|name| !parent.value[**name].is_null());
        let first = *set.next()?;
        for name in set {
            self.forbidden(&parent.at(name), detail);
            self.clash_among(parent, &[first, name]);
        }
        Some(first)
    }

    /// The first place at which a field means something else than `old`: a quantity is its amount,
    /// and an empty list is none.
    pub fn change(&self, new: &Field, old: &Value) -> Option<Location> {
        if new.value.is_same(old) {
            return None;
        }
        let mut location = new.location();
        let ty = self.candidate.kind.ty().at(&location);
        let steps = difference(new.value, old, ty)?;
        location.0.extend(steps.into_iter().rev());
        Some(location)
    }

    pub fn differs(&self, new: &Field, old: &Field) -> bool {
        self.change(new, old.value).is_some()
    }

    pub fn immutable(&mut self, new: &Field, old: &Field) {
        self.immutable_as(new, old, "field is immutable");
    }

    /// An unset field is shown as `""` if it had a text, which is right unless it is a pointer.
    pub fn immutable_as(&mut self, new: &Field, old: &Field, detail: &str) {
        if self.differs(new, old) {
            let shown = match old.value {
                Value::String(_) => shown(new),
                _ => new.value.clone(),
            };
            self.add(Reason::Invalid, new, Some(shown), detail).nature = Nature::Immutable;
        }
    }

    /// Forbids a change to a struct, and points at its first field that changed.
    pub fn frozen(&mut self, new: &Field, old: &Field, detail: &str) {
        if let Some(mut location) = self.change(new, old.value) {
            let error = self.add(Reason::Forbidden, new, None, detail);
            location.0.truncate(error.location.len() + 1);
            (error.location, error.nature) = (location, Nature::Immutable);
        }
    }

    /// Gives a caveat for something that the server checks here. Each question is asked once.
    pub fn not_checked(&mut self, field: &Field, question: &'static str) {
        let questions = &mut self.verdict.unchecked.questions;
        if questions.iter().all(|(_, asked)| *asked != question) {
            questions.push((field.location(), question));
        }
    }

    /// A warning of the usual form, `path: text`.
    pub fn warn(&mut self, field: &Field, text: &str) {
        self.advise(field, format!("{}: {text}", field.name()));
    }

    /// A warning about a field, in any other form.
    pub fn advise(&mut self, field: &Field, text: String) {
        let location = field.location();
        self.verdict.warnings.push(Advice {
            location,
            ..text.into()
        });
    }

    /// Whether there are more warnings than an answer can carry.
    pub fn has_enough_warnings(&self) -> bool {
        self.verdict.warnings.len() > 1000
    }
}

fn shown(field: &Field) -> Value {
    if field.is_set() {
        field.value.clone()
    } else {
        "".into()
    }
}
