//! OpenAPI validation: types, and the keywords that restrict values.

use super::numbers::is_nearly_whole;
use super::ratchet::{OldItems, is_unchanged};
use crate::kinds::formats::{Verdict, check_format, is_known_format};
use crate::kinds::{FieldError, Nature, Reason, Unchecked, to_int64};
use crate::release::Release;
use crate::schema::{Additional, Constraints, Count, Structural};
use crate::value::{Location, Quoted, Trail, Value};

/// Validates the part of an object that lies at `base`.
pub(crate) fn validate(
    new: &Value,
    old: Option<&Value>,
    schema: &Structural,
    base: &Trail,
    release: Release,
    errors: &mut Vec<FieldError>,
) -> Unchecked {
    let mut validator = Validator {
        release,
        keeps_formats: false,
        base: base.location(),
        errors: Vec::new(),
        unchecked: Unchecked::default(),
    };
    validator.value(new, None, schema, base);
    // Matching old and new values costs time, and matters only if something is wrong.
    if !validator.errors.is_empty() && old.is_some() {
        validator.errors.clear();
        validator.value(new, old.map(|value| Old { value, schema }), schema, base);
    }
    errors.append(&mut validator.errors);
    validator.unchecked
}

/// Validates a CRD's default. For that the server drops no format from the schema, and an unknown
/// one still changes how a wrong type is judged.
pub(crate) fn validate_default(
    default: &Value,
    schema: &Structural,
    release: Release,
    errors: &mut Vec<FieldError>,
) -> Unchecked {
    let mut validator = Validator {
        release,
        keeps_formats: true,
        base: Location::default(),
        errors: Vec::new(),
        unchecked: Unchecked::default(),
    };
    validator.value(default, None, schema, &Trail::Root);
    errors.append(&mut validator.errors);
    validator.unchecked
}

/// The stored value at the same place, with its structural schema: a branch of `oneOf` does not say
/// how lists are keyed.
#[derive(Clone, Copy)]
struct Old<'a> {
    value: &'a Value,
    schema: &'a Structural,
}

/// Each check returns a score that grows with how much it looked at. Of the failed branches of
/// `anyOf` or `oneOf`, the server reports the one with the highest.
pub(super) struct Validator {
    pub release: Release,
    keeps_formats: bool,
    base: Location,
    pub errors: Vec<FieldError>,
    unchecked: Unchecked,
}

impl Validator {
    /// A place as the messages name it.
    pub fn name(&self, at: &Trail) -> Location {
        Location(at.location()[self.base.len()..].to_vec())
    }

    pub fn fail(
        &mut self,
        reason: Reason,
        at: &Trail,
        shown: &Value,
        complaint: std::fmt::Arguments,
    ) {
        let detail = format!("{} in body {complaint}", self.name(at));
        self.errors.push(FieldError::new(
            reason,
            at.location(),
            Some(shown.clone()),
            detail,
        ));
    }

    /// For an error that names its place only in its words.
    pub fn fail_at_base(&mut self, at: &Trail, detail: String) {
        self.errors.push(FieldError {
            location: at.location(),
            ..FieldError::invalid(self.base.clone(), "", detail)
        });
    }

    /// The format, unless the server ignores it. From 1.36 it must suit the type.
    pub fn format<'s>(&self, schema: &'s Structural) -> &'s str {
        let format = schema.constraints.as_ref().map_or("", |own| &own.format);
        let is_kept = match schema.type_name.as_str() {
            _ if self.keeps_formats => true,
            "integer" if self.release.since(36) => matches!(format, "int32" | "int64"),
            "number" if self.release.since(36) => matches!(format, "float" | "double"),
            "object" | "array" | "boolean" if self.release.since(36) => false,
            _ => is_known_format(format, self.release),
        };
        if is_kept { format } else { "" }
    }

    fn wrong_type(&mut self, at: &Trail, expected: &str, found: &str) {
        self.fail(
            Reason::TypeInvalid,
            at,
            &found.into(),
            format_args!("must be of type {expected}: {}", Quoted(found)),
        );
    }

    fn value(&mut self, value: &Value, old: Option<Old>, schema: &Structural, at: &Trail) -> u32 {
        let from = self.errors.len();
        let constraints = schema.constraints.as_deref();
        let mut score = self.kind(value, schema, at);
        if !value.is_null() {
            score +=
                4 + constraints.map_or(0, |constraints| self.branches(value, old, constraints, at));
        }
        score += match (value, constraints) {
            (Value::String(text), Some(constraints)) => self.string(value, text, constraints, at),
            (Value::Int(_) | Value::Float(_), _) => {
                self.number(value, schema, at);
                0
            }
            (Value::List(items), _) => self.list(items, old, schema, at),
            (Value::Map(_), _) => self.map(value, old, schema, at),
            _ => 0,
        };
        if let Some(Constraints { allowed, .. }) = constraints
            && !allowed.is_empty()
            && !allowed.iter().any(|one| is_choice(value, one))
        {
            self.errors
                .push(FieldError::not_supported(at.location(), value, allowed));
        }
        if self.errors.len() > from
            && old.is_some_and(|old| is_unchanged(value, old.value, old.schema))
        {
            self.errors.truncate(from);
        }
        score
    }

    fn kind(&mut self, value: &Value, schema: &Structural, at: &Trail) -> u32 {
        let (expected, found) = (schema.type_name.as_str(), value.type_name());
        let fits = expected == found
            || matches!(
                (expected, found),
                ("number", "integer") | ("integer,string", "integer" | "string")
            )
            || matches!(value, Value::Float(number) if expected.starts_with("integer") && is_nearly_whole(*number))
            || value.is_null() && schema.nullable;
        if fits {
            return 2;
        }
        let format = Some(self.format(schema)).filter(|format| !format.is_empty());
        match (format, value) {
            (Some(format), Value::Bool(_) | Value::Map(_)) => self.wrong_type(at, format, ""),
            (Some(format), Value::Int(_)) => self.wrong_type(at, format, "int64"),
            (Some(format), Value::Float(_)) => self.wrong_type(at, format, "float64"),
            (Some(_), Value::String(_) | Value::List(_)) if !expected.starts_with(['i', 'n']) => {
                return 2;
            }
            _ if expected.is_empty() => return 0,
            _ => self.wrong_type(at, expected, found),
        }
        1
    }

    fn string(&mut self, value: &Value, text: &str, constraints: &Constraints, at: &Trail) -> u32 {
        let length = || text.chars().count() as i64;
        if let Some(max) = constraints.length.max.filter(|&max| length() > max) {
            self.errors.push(FieldError::too_long(at.location(), max));
        } else if let Some(min) = constraints.length.min.filter(|&min| length() < min) {
            self.fail(
                Reason::Invalid,
                at,
                value,
                format_args!("should be at least {min} chars long"),
            );
        } else if let Some(pattern) = &constraints.pattern {
            match pattern.matches(text) {
                Some(true) => {}
                Some(false) => self.fail(
                    Reason::Invalid,
                    at,
                    value,
                    format_args!("should match '{}'", pattern.source),
                ),
                None => {
                    _ = self
                        .unchecked
                        .text
                        .get_or_insert_with(|| (at.location(), pattern.source.clone()))
                }
            }
        }
        match check_format(&constraints.format, text, self.release) {
            Verdict::Ignored => return 0,
            Verdict::Valid => {}
            Verdict::Invalid => self.wrong_type(at, &constraints.format, text),
            Verdict::Unknown => {
                self.unchecked
                    .text
                    .get_or_insert_with(|| (at.location(), constraints.format.clone()));
            }
        }
        1
    }

    fn count(&mut self, count: usize, limits: Count, noun: &str, at: &Trail) {
        let count = count as i64;
        if let Some(min) = limits.min.filter(|&min| count < min) {
            self.fail(
                Reason::Invalid,
                at,
                &count.into(),
                format_args!("should have at least {min} {noun}"),
            );
        }
        if let Some(max) = limits.max.filter(|&max| count > max) {
            self.errors
                .push(FieldError::too_many(at.location(), count, max));
        }
    }

    fn list(&mut self, items: &[Value], old: Option<Old>, schema: &Structural, at: &Trail) -> u32 {
        let mut score = 0u32;
        if let Some(item_schema) = &schema.items {
            let before = old.and_then(|old| {
                Some((
                    OldItems::new(Some(old.value), old.schema),
                    old.schema.items.as_deref()?,
                ))
            });
            for (index, item) in items.iter().enumerate() {
                let old = before.as_ref().and_then(|(items, schema)| {
                    Some(Old {
                        value: items.matching(item)?,
                        schema,
                    })
                });
                score = score.saturating_add(self.value(item, old, item_schema, &at.index(index)));
            }
        }
        if let Some(constraints) = &schema.constraints {
            self.count(items.len(), constraints.items, "items", at);
        }
        score.min(MAX_SCORE)
    }

    fn map(&mut self, value: &Value, old: Option<Old>, schema: &Structural, at: &Trail) -> u32 {
        let mut score = 0u32;
        if let Some(constraints) = &schema.constraints {
            self.count(
                value.entries().len(),
                constraints.properties,
                "properties",
                at,
            );
        }
        for (name, member) in value.entries() {
            if let Some(member_schema) = schema.member(name) {
                let old = old.and_then(|old| {
                    Some(Old {
                        value: old.value.get(name)?,
                        schema: old.schema.member(name)?,
                    })
                });
                score = score.saturating_add(self.value(member, old, member_schema, &at.key(name)));
            } else if matches!(schema.additional, Additional::Allowed(false)) {
                let detail = format!("{}.{name} in body is a forbidden property", self.name(at));
                self.errors
                    .push(FieldError::invalid(at.location(), name.clone(), detail));
            }
        }
        let required = schema
            .constraints
            .iter()
            .flat_map(|constraints| constraints.required.iter())
            .map(Value::text);
        for name in required.filter(|name| value.get(name).is_none()) {
            self.errors
                .push(FieldError::required(at.key(name).location(), ""));
        }
        score.min(MAX_SCORE)
    }

    /// Validates against one branch, keeping its errors apart.
    fn attempt(
        &mut self,
        value: &Value,
        old: Option<Old>,
        branch: &Structural,
        at: &Trail,
    ) -> (u32, Vec<FieldError>) {
        let from = self.errors.len();
        (
            self.value(value, old, branch, at),
            self.errors.split_off(from),
        )
    }

    fn fail_branches(&mut self, at: &Trail, complaint: &str) {
        let detail = format!("{} must {complaint}", Quoted(&self.name(at).to_string()));
        self.fail_at_base(at, detail);
    }

    fn branches(
        &mut self,
        value: &Value,
        old: Option<Old>,
        constraints: &Constraints,
        at: &Trail,
    ) -> u32 {
        let mut score = 0;
        for (branches, only_one) in [(&constraints.any_of, false), (&constraints.one_of, true)] {
            let mut results: Vec<_> = branches
                .iter()
                .map(|branch| self.attempt(value, old, branch, at))
                .collect();
            let passed = results
                .iter()
                .filter(|(_, errors)| errors.is_empty())
                .count();
            if only_one && passed > 1 {
                self.fail_branches(
                    at,
                    &format!(
                        "validate one and only one schema (oneOf). Found {passed} valid \
                         alternatives"
                    ),
                );
                let met = branches
                    .iter()
                    .zip(&results)
                    .filter(|(_, (_, errors))| errors.is_empty());
                let required =
                    met.filter_map(|(branch, _)| branch.constraints.as_ref()?.required.first());
                let members: Vec<Location> = required
                    .map(|name| at.key(name.text()).location())
                    .collect();
                // Where each alternative requires a field of its own, the schema is a union of
                // those fields.
                if value.as_map().is_some()
                    && members.len() == passed
                    && members[0] != members[1]
                    && let Some(error) = self.errors.last_mut()
                {
                    error.nature = Nature::Clash(members);
                }
            } else if let Some((points, _)) = results.iter().find(|(_, errors)| errors.is_empty()) {
                score += points;
            } else if let Some((points, errors)) =
                results.iter_mut().rev().max_by_key(|(points, _)| *points)
            {
                let wanted = if only_one {
                    "one and only one schema (oneOf). Found none valid"
                } else {
                    "at least one schema (anyOf)"
                };
                self.fail_branches(at, &format!("validate {wanted}"));
                self.errors.append(errors);
                score += *points;
            }
        }
        let mut failed = 0;
        for branch in &constraints.all_of {
            let from = self.errors.len();
            score = (score + self.value(value, old, branch, at)).min(MAX_SCORE);
            failed += usize::from(self.errors.len() > from);
        }
        if failed > 0 {
            let none = if failed == constraints.all_of.len() {
                ". None validated"
            } else {
                ""
            };
            self.fail_branches(at, &format!("validate all the schemas (allOf){none}"));
        }
        if constraints
            .not
            .as_ref()
            .is_some_and(|branch| self.attempt(value, old, branch, at).1.is_empty())
        {
            self.fail_branches(at, "not validate the schema (not)");
        }
        score.min(MAX_SCORE)
    }
}

/// The server converts a number to the Go type of each `enum` member before it compares them, so
/// 1.5 is 1.
fn is_choice(value: &Value, member: &Value) -> bool {
    match (value, member) {
        (Value::Null, _) => false,
        (Value::Float(number), Value::Int(whole)) => to_int64(*number) == *whole,
        _ => value == member,
    }
}

/// Keeps sums of scores from overflowing.
const MAX_SCORE: u32 = 1 << 24;
