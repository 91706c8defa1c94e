//! Runs a schema's CEL rules on a value, each with the old value at its place.

use std::cell::OnceCell;
use std::sync::Arc;

use super::ratchet::{OldItems, is_unchanged};
use super::rule::{Compiled, compile, complaint, follow};
use crate::cel::{Declared, Environment, Fault, Meter, Program, Rejection};
use crate::kinds::{BrokenRule, FieldError, Nature, Reading, Reason};
use crate::release::Release;
use crate::schema::{Constraints, Structural};
use crate::validation::{Advice, Field, Report};
use crate::value::{Quoted, Value};

/// What all the rules of one write may cost.
pub(in crate::validation) const BUDGET: i64 = 10_000_000;
const MAX_MESSAGE_BYTES: usize = 5 * 1024;
/// How many of the values that a rule names are kept for its explanation.
const MAX_READINGS: usize = 16;
const OUT_OF_BUDGET: &str =
    "failed due to running out of cost budget, no further validation rules will be run";
const OVER_LIMIT: &str = "no further validation rules will be run due to call cost exceeds limit";

/// The rules of one node, as one release compiles them.
struct Programs {
    release: Release,
    /// Each rule's own, and that of its `messageExpression`.
    each: Vec<(Compiled, Option<Compiled>)>,
}

fn programs(constraints: &Constraints, node: Declared, release: Release) -> Arc<Programs> {
    let environment = Environment {
        release,
        is_new: false,
    };
    let both = |rule: &Value| {
        let has_message = !rule["messageExpression"].text().is_empty();
        let message = has_message.then(|| compile(rule, true, node, environment));
        (compile(rule, false, node, environment), message)
    };
    constraints.compiled.find_or_add(
        |known: &Programs| known.release == release,
        || Programs {
            release,
            each: constraints.rules.iter().map(both).collect(),
        },
    )
}

/// A value and the stored one at its place. A rule that it breaks is forgiven if the two are equal.
struct Pair<'a> {
    new: &'a Value,
    old: &'a Value,
    schema: &'a Structural,
    is_equal: OnceCell<bool>,
}

impl Pair<'_> {
    fn is_unchanged(&self) -> bool {
        *(self.is_equal).get_or_init(|| is_unchanged(self.new, self.old, self.schema))
    }
}

pub(in crate::validation) struct Run<'r, 'a> {
    pub report: &'r mut Report<'a>,
    /// Negative once the server has stopped.
    pub budget: i64,
    meter: Meter,
    /// Whether an unchanged value may go on breaking a rule.
    ratchets: bool,
}

/// One rule on one value.
struct Trial<'a> {
    field: &'a Field<'a>,
    old: Option<&'a Value>,
    node: Declared<'a>,
    rule: &'a Value,
    index: usize,
}

impl<'r, 'a> Run<'r, 'a> {
    pub fn new(report: &'r mut Report<'a>, budget: i64, ratchets: bool) -> Run<'r, 'a> {
        let meter = Meter::new(report.release());
        Run {
            report,
            budget,
            meter,
            ratchets,
        }
    }

    pub fn start(&mut self, field: &Field, old: Option<&Value>, node: Declared) {
        self.value(field, old, node, None);
    }

    /// Where no old value can be told to be the same one, the `nearest` pair above decides on
    /// ratcheting.
    fn value(
        &mut self,
        field: &Field,
        old: Option<&Value>,
        node: Declared,
        nearest: Option<&Pair>,
    ) {
        let schema = node.schema;
        if self.budget < 0 || !schema.has_rules || !field.is_set() {
            return;
        }
        let own = old.map(|old| Pair {
            new: field.value,
            old,
            schema,
            is_equal: OnceCell::new(),
        });
        let (nearest, old) = (own.as_ref().or(nearest), old.filter(|old| !old.is_null()));
        if let Some(constraints) = schema
            .constraints
            .as_deref()
            .filter(|own| !own.rules.is_empty())
        {
            self.rules(field, old, node, constraints, nearest);
        }
        // A value that was stored under another version may be a list in place of a map, or the reverse.
        let (of_list, of_map) = match schema.items {
            Some(_) => (node.element(), None),
            None => (None, node.element()),
        };
        for (name, member) in field.entries() {
            let before = old.and_then(|old| old.get(name));
            if let Some(values) = of_map {
                self.value(&member, before, values, nearest);
            } else if let Some(inner) = node.property(name)
                && inner.schema.has_rules
                && inner.is_typed()
            {
                self.value(&member.named(name), before, inner, nearest);
            }
        }
        if let Some(inner) = of_list.filter(|inner| inner.schema.has_rules) {
            let old_items = OldItems::new(old, schema);
            for item in field.items() {
                self.value(&item, old_items.matching(item.value), inner, nearest);
            }
        }
    }

    fn rules(
        &mut self,
        field: &Field,
        old: Option<&Value>,
        node: Declared,
        constraints: &Constraints,
        nearest: Option<&Pair>,
    ) {
        let programs = programs(constraints, node, self.report.release());
        for (index, (program, message)) in programs.each.iter().enumerate() {
            let rule = &constraints.rules[index];
            let trial = Trial {
                field,
                old,
                node,
                rule,
                index,
            };
            match program {
                _ if self.budget < 0 => return,
                _ if index == 0 && self.budget == 0 => {
                    self.stop(&trial, None, &format!("validation {OUT_OF_BUDGET}"));
                }
                _ if rule["rule"].text().trim().is_empty() => {}
                Ok(program) if node.is_typed() => self.rule(&trial, program, message, nearest),
                _ => match program
                    .as_ref()
                    .err()
                    .and_then(|fault| complaint(fault, false))
                {
                    Some(fault) => {
                        let error = trial.failure(None, &format!("rule compile error: {fault}"));
                        self.report.verdict.errors.push(error);
                    }
                    None => self.leave_unchecked(field),
                },
            }
        }
    }

    fn leave_unchecked(&mut self, field: &Field) {
        let first = &mut self.report.verdict.unchecked.rules;
        first.get_or_insert_with(|| field.location());
    }

    fn stop(&mut self, trial: &Trial, program: Option<&Program>, detail: &str) {
        self.report
            .verdict
            .errors
            .push(trial.failure(program, detail));
        self.budget = -1;
    }

    /// Runs an expression and pays for it. `None` if the budget cannot.
    fn evaluate(&mut self, trial: &Trial, program: &Program) -> Option<Result<Value, Fault>> {
        let result = program.run(trial.node, trial.field.value, trial.old, &mut self.meter);
        self.budget = self.budget.saturating_sub_unsigned(self.meter.cost);
        (self.budget >= 0).then_some(result)
    }

    fn rule(
        &mut self,
        trial: &Trial,
        program: &Program,
        message: &Option<Compiled>,
        nearest: Option<&Pair>,
    ) {
        let is_transition = program.uses_old();
        if is_transition && trial.old.is_none() && !trial.rule["optionalOldSelf"].is_true() {
            return;
        }
        let detail = match self.evaluate(trial, program) {
            Some(Ok(Value::Bool(true))) => return,
            Some(Err(Fault::Unknown)) => return self.leave_unchecked(trial.field),
            None => return self.stop(trial, Some(program), &format!("validation {OUT_OF_BUDGET}")),
            Some(Err(Fault::CostLimit)) => {
                self.budget = -1;
                format!("'operation cancelled: actual cost limit exceeded': {OVER_LIMIT} for")
            }
            Some(Err(Fault::Error(fault))) if fault.starts_with("no such overload") => format!(
                "'{fault}': call arguments did not match a supported operator, function or macro \
                 signature for"
            ),
            Some(Err(Fault::Error(fault))) => format!("{fault} evaluating"),
            Some(Err(Fault::Panic(fault))) => format!("internal error: {fault} evaluating"),
            Some(Ok(_)) => {
                let error = self.refusal(trial, program, message);
                if self.ratchets && !is_transition && nearest.is_some_and(Pair::is_unchanged) {
                    let (text, location) = (error.to_string(), error.location);
                    self.report.verdict.ratcheted.push(Advice {
                        text,
                        location,
                        precedes_validation: true,
                    });
                } else {
                    self.report.verdict.errors.push(error);
                }
                return;
            }
        };
        let error = trial.failure(Some(program), &format!("{detail} rule: {}", trial.title()));
        self.report.verdict.errors.push(error);
    }

    /// The error for a rule that does not hold, as its `message`, `reason` and `fieldPath` shape it.
    fn refusal(
        &mut self,
        trial: &Trial,
        program: &Program,
        message: &Option<Compiled>,
    ) -> FieldError {
        let (rule, value) = (trial.rule, trial.field.value);
        let detail = match self.message(trial, message) {
            Some(text) => text,
            None if rule["message"].text().is_empty() => format!("failed rule: {}", trial.title()),
            None => trial.title().into(),
        };
        let mut error = trial.failure(Some(program), &detail);
        if let Some((below, name)) = follow(rule["fieldPath"].text(), trial.node.schema)
            && !below.is_empty()
        {
            error.field = match error.location.is_empty() {
                true => name,
                false => format!("{}.{name}", error.field),
            };
            error.location.0.extend(below.0);
        }
        if self.budget < 0 {
            return error;
        }
        if self.report.release().since(35) {
            error.value = value.is_scalar().then(|| value.clone());
        }
        match rule["reason"].text() {
            "FieldValueForbidden" => (error.reason, error.value) = (Reason::Forbidden, None),
            "FieldValueRequired" => (error.reason, error.value) = (Reason::Required, None),
            "FieldValueDuplicate" => (error.reason, error.detail) = (Reason::Duplicate, "".into()),
            _ => {}
        }
        error
    }

    /// What `messageExpression` gives, if that is one short line, or else why the server stopped.
    fn message(&mut self, trial: &Trial, message: &Option<Compiled>) -> Option<String> {
        let result = match message.as_ref()? {
            Ok(program) => self.evaluate(trial, program),
            Err(Rejection::Unknown) => Some(Err(Fault::Unknown)),
            Err(_) => return None,
        };
        match result {
            None => Some(format!("messageExpression evaluation {OUT_OF_BUDGET}")),
            Some(Err(Fault::CostLimit)) => {
                self.budget = -1;
                let source = Quoted(trial.rule["messageExpression"].text());
                Some(format!("{OVER_LIMIT} for messageExpression: {source}"))
            }
            Some(Ok(message)) => {
                let text = message.text().trim();
                let fits = (1..=MAX_MESSAGE_BYTES).contains(&text.len()) && !text.contains('\n');
                fits.then(|| text.into())
            }
            Some(Err(Fault::Unknown)) => {
                self.leave_unchecked(trial.field);
                None
            }
            Some(Err(Fault::Error(_) | Fault::Panic(_))) => None,
        }
    }
}

impl Trial<'_> {
    /// What the server calls the rule.
    fn title(&self) -> &str {
        match self.rule["message"].text() {
            "" => self.rule["rule"].text(),
            message => message,
        }
        .trim()
    }

    /// An error that shows the name of the value's type, as all do before 1.35.
    fn failure(&self, program: Option<&Program>, detail: &str) -> FieldError {
        let type_name = self.node.schema.type_name.as_str();
        let shown = if type_name.contains(',') {
            ""
        } else {
            type_name
        };
        let location = self.field.location();
        let reads = program
            .iter()
            .flat_map(|program| &program.reads)
            .map(|read| {
                let whole = if read.is_old {
                    self.old
                } else {
                    Some(self.field.value)
                };
                let value = whole.and_then(|whole| whole.at(&read.location));
                Reading {
                    is_old: read.is_old,
                    location: read.location.clone(),
                    value: value.cloned(),
                }
            });
        let broken = BrokenRule {
            source: self.rule["rule"].text().trim().into(),
            subject: location.clone(),
            index: self.index,
            reads: reads.take(MAX_READINGS).collect(),
        };
        let error = FieldError::invalid(location, shown, detail).of(Nature::Rule(Box::new(broken)));
        match self.field.name() {
            name if name.is_empty() => error,
            name => error.named(name),
        }
    }
}
