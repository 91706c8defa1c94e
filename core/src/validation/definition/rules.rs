//! The CEL rules of a CRD that is being written: their fields, whether they compile, and what they
//! may cost.

use std::collections::BTreeSet;

use super::nodes::{any_node, each_child, each_node, schemas};
use super::structural::unreadable;
use crate::cel::{Declared, Environment, Rejection};
use crate::kinds::{FieldError, Reason};
use crate::schema::Structural;
use crate::validation::custom::rule::{Compiled, compile, complaint, follow};
pub(super) use crate::validation::custom::rules::BUDGET as DEFAULTS_BUDGET;
use crate::validation::custom::rules::Run;
use crate::validation::{Field, Report};
use crate::value::{Location, Value};

const RULES: &str = "x-kubernetes-validations";
const MAX_RULE_COST: u64 = 10_000_000;
const MAX_SCHEMA_COST: u64 = 100_000_000;
/// How many rules are blamed when all together cost too much.
const MAX_BLAMED: usize = 4;

const REASONS: [&str; 4] = [
    "FieldValueDuplicate",
    "FieldValueForbidden",
    "FieldValueInvalid",
    "FieldValueRequired",
];

/// What the rules of one version's schema are judged in the light of.
#[derive(Clone, Copy)]
pub(super) struct RuleContext<'a> {
    /// The stored CRD, or `null`. An expression that it has already may use the newest libraries.
    pub old_definition: &'a Value,
    /// Whether the stored CRD has this very schema, which lifts the cost limit of a single rule.
    pub is_unchanged: bool,
    /// Whether the schema is structural and its defaults are valid. If not, nothing is compiled.
    pub is_structural: bool,
}

/// Adds every error about `x-kubernetes-validations` in an `openAPIV3Schema`. It comes after the
/// schema's other checks, because a rule is not compiled if `report` has an error at its node or
/// below.
pub(super) fn validate_rules(report: &mut Report, root: &Field, context: RuleContext) {
    if !any_node(root.value, &|node| !node[RULES].items().is_empty()) {
        return;
    }
    let mut stored = Vec::new();
    for schema in schemas(&context.old_definition["spec"]) {
        each_node(&Field::root(schema), &mut |node| {
            stored.push(node.value[RULES].clone());
        });
    }
    let texts = |key| {
        stored
            .iter()
            .flat_map(Value::items)
            .map(|rule| rule[key].text())
            .collect()
    };
    let errors = report.verdict.errors.iter();
    let mut faulty: Vec<Location> = errors.map(|error| error.location.clone()).collect();
    faulty.sort();
    let mut walk = Walk {
        faulty,
        stored: [texts("rule"), texts("messageExpression")],
        report,
        context,
        total: 0,
        dearest: Vec::new(),
    };
    let schema = Structural::parse(root.value);
    let place = Place {
        node: Declared::new(&schema, true),
        is_in_rule: false,
        copies: Some(1),
        uncorrelated: None,
        inherited_fault: None,
    };
    walk.node(root, Some(place));
    if walk.total > MAX_SCHEMA_COST {
        let errors = &mut walk.report.verdict.errors;
        errors.extend(walk.dearest.into_iter().map(|(_, error)| error));
        let subject =
            "x-kubernetes-validations estimated rule cost total for entire OpenAPIv3 schema";
        (walk.report).forbidden(root, &excess(subject, walk.total, MAX_SCHEMA_COST));
    }
}

/// Runs the rules of `schema`, a node of an `openAPIV3Schema`, on its `default`, which has passed
/// every other check. Once `budget` is negative, the server looks at no further default.
pub(super) fn validate_default(
    report: &mut Report,
    schema: &Field,
    is_resource_root: bool,
    budget: &mut i64,
) {
    let (structural, default) = (Structural::parse(schema.value), schema.at("default"));
    let (count, available) = (report.count(), *budget);
    // First as an update that changes nothing, and then as a create.
    for old in [Some(default.value), None] {
        if report.count() == count {
            let mut run = Run::new(report, available, false);
            run.start(&default, old, Declared::new(&structural, is_resource_root));
            *budget = run.budget.min(*budget);
        }
    }
}

/// Where a node stands, for one whose rules can run.
#[derive(Clone, Copy)]
struct Place<'a> {
    node: Declared<'a>,
    /// Whether a node above has rules, and so has settled this one's type.
    is_in_rule: bool,
    /// How many values an object can have here, if the schema bounds that.
    copies: Option<u64>,
    /// The outermost list whose items have no old values.
    uncorrelated: Option<&'a Field<'a>>,
    /// Why the types above give this node none.
    inherited_fault: Option<&'static str>,
}

struct Walk<'r, 'a> {
    report: &'r mut Report<'a>,
    context: RuleContext<'r>,
    /// Where the schema's other checks have found errors.
    /// Sorted.
    faulty: Vec<Location>,
    /// The stored CRD's rules, and its message expressions.
    stored: [BTreeSet<&'r str>; 2],
    total: u64,
    /// The costliest expressions, each with the error that would blame it.
    dearest: Vec<(u64, FieldError)>,
}

impl Walk<'_, '_> {
    /// Says whether the fields of all rules here and below are sound.
    fn node(&mut self, schema: &Field, place: Option<Place>) -> bool {
        let (rules, mut is_sound) = (schema.at(RULES), true);
        each_child(schema, &mut |keyword, name, child| {
            is_sound &= self.node(
                child,
                place.and_then(|place| place.below(schema, keyword, name)),
            );
        });
        let count = self.report.count();
        // The server lets any `fieldPath` pass in a schema that it cannot read.
        let is_readable = rules.is_set() && unreadable(schema.value).is_none();
        let branch = (is_readable && place.is_none()).then(|| Structural::parse(schema.value));
        let own = place.map(|place| place.node.schema).or(branch.as_ref());
        for rule in rules.items() {
            check_fields(self.report, &rule, own.filter(|_| is_readable));
        }
        is_sound &= self.report.count() == count;
        let may_compile = is_sound && self.context.is_structural && rules.len() > 0;
        if let Some(place) = place.filter(|_| may_compile && !self.has_fault(schema)) {
            match place.fault() {
                None => rules.items().for_each(|rule| self.rule(&rule, place)),
                Some(detail) => drop(self.report.add(Reason::Internal, &rules, None, detail)),
            }
        }
        is_sound
    }

    fn has_fault(&self, schema: &Field) -> bool {
        let location = schema.location();
        let next = self
            .faulty
            .get(self.faulty.partition_point(|fault| *fault < location));
        next.is_some_and(|fault| fault.starts_with(&location))
    }

    fn rule(&mut self, rule: &Field, place: Place) {
        let source = rule.at("rule");
        let uses_old = match self.compile(rule, &source, false, place) {
            Ok(program) => {
                let copies = place.copies.unwrap_or_else(|| place.node.most_copies());
                self.count(&source, "rule", program.estimate.saturating_mul(copies));
                if let Some(message) = rule.filled("messageExpression")
                    && let Ok(program) = self.compile(rule, &message, true, place)
                {
                    self.count(&message, "messageExpression", program.estimate);
                }
                program.uses_old()
            }
            Err(Rejection::Instantiation { uses_old, .. }) => uses_old,
            Err(Rejection::Unknown) => return,
            Err(_) => false,
        };
        if let Some(list) = place.uncorrelated.filter(|_| uses_old) {
            let detail =
                "oldSelf cannot be used on the uncorrelatable portion of the schema within";
            self.report
                .invalid(&source, &format!("{detail} {}", list.name()));
        }
        if let Some(flag) = rule.get("optionalOldSelf").filter(|_| !uses_old) {
            self.report
                .invalid(&flag, "may not be set if oldSelf is not used in rule");
        }
    }

    fn compile(
        &mut self,
        rule: &Field,
        source: &Field,
        is_message: bool,
        place: Place,
    ) -> Compiled {
        let environment = Environment {
            release: self.report.release(),
            is_new: !self.stored[usize::from(is_message)].contains(source.text()),
        };
        let compiled = compile(rule.value, is_message, place.node, environment);
        match compiled
            .as_ref()
            .map_err(|fault| complaint(fault, is_message))
        {
            Ok(_) => {}
            Err(Some(detail)) => self
                .report
                .invalid_as(source, as_in_go(rule.value), &detail),
            Err(None) => {
                let first = &mut self.report.verdict.unchecked.rules;
                first.get_or_insert_with(|| source.location());
            }
        }
        compiled
    }

    fn count(&mut self, source: &Field, subject: &str, cost: u64) {
        if cost > MAX_RULE_COST && !self.context.is_unchanged {
            let detail = excess(&format!("estimated {subject} cost"), cost, MAX_RULE_COST);
            self.report.forbidden(source, &detail);
        }
        self.total = self.total.saturating_add(cost);
        if cost >= MAX_SCHEMA_COST / 100 {
            let detail = "contributed to estimated rule cost total exceeding cost limit for entire \
                          OpenAPIv3 schema";
            let blame = FieldError::forbidden(source.location(), detail).named(source.name());
            let position = self.dearest.partition_point(|(other, _)| *other >= cost);
            self.dearest.insert(position, (cost, blame));
            self.dearest.truncate(MAX_BLAMED);
        }
    }
}

impl<'a> Place<'a> {
    /// Why the server cannot compile rules here.
    fn fault(self) -> Option<&'static str> {
        let own = "internal error: failed to construct type information for \
                   x-kubernetes-validations rules: unable to convert structural schema to CEL \
                   declarations";
        self.inherited_fault
            .or((!self.node.is_typed()).then_some(own))
    }

    /// `None` under `allOf` and the like.
    fn below(self, parent: &'a Field<'a>, keyword: &str, name: &str) -> Option<Place<'a>> {
        let (own, schema) = (parent.value, self.node.schema);
        let is_in_rule = self.is_in_rule || !own[RULES].items().is_empty();
        let node = match keyword {
            "properties" => {
                let settled = self.node.property(name).filter(|_| is_in_rule);
                settled.unwrap_or(Declared::new(schema.property(name)?, false))
            }
            "items" | "additionalProperties" => self.node.element()?,
            _ => return None,
        };
        let each = match own["type"].text() {
            "array" => own["maxItems"].as_i64(),
            "object" if !own["additionalProperties"].is_null() => own["maxProperties"].as_i64(),
            _ => Some(1),
        };
        let copies = self.copies.zip(each);
        let is_unkeyed = match keyword {
            "items" => own["x-kubernetes-list-type"].text() != "map",
            "properties" => (own.get("x-kubernetes-map-type"))
                .is_some_and(|marker| !matches!(marker.text(), "atomic" | "granular")),
            _ => false,
        };
        // Under a rule, the type of an element is taken from its parent's, which must have elements.
        let is_stray = keyword != "properties" && !self.node.has_elements();
        let stray = is_stray.then_some("failed to convert to declType for CEL validation rules");
        Some(Place {
            inherited_fault: self.fault().or(stray).filter(|_| is_in_rule),
            node,
            is_in_rule,
            copies: copies.map(|(copies, each)| copies.saturating_mul(each.max(0) as u64)),
            uncorrelated: self.uncorrelated.or(is_unkeyed.then_some(parent)),
        })
    }
}

fn check_fields(report: &mut Report, rule: &Field, schema: Option<&Structural>) {
    let is_white = |field: &Field| !field.is_blank() && field.text().trim().is_empty();
    let has_breaks = |text: &str| text.contains(['\n', '\r']);
    let (source, message, path) = (rule.at("rule"), rule.at("message"), rule.at("fieldPath"));
    if source.text().trim().is_empty() {
        report.required(&source, "rule is not specified");
    } else if is_white(&message) {
        report.invalid(&message, "must be non-empty if specified");
    } else if has_breaks(message.text().trim()) {
        report.invalid(&message, "must not contain line breaks");
    } else if has_breaks(source.text().trim()) && message.is_blank() {
        report.required(
            &message,
            "message must be specified if rule contains line breaks",
        );
    }
    if let Some(expression) = rule.get("messageExpression").filter(is_white) {
        report.required(
            &expression,
            "messageExpression must be non-empty if specified",
        );
    }
    report.optional_one_of(&rule.at("reason"), &REASONS);
    if is_white(&path) {
        report.invalid(&path, "must be non-empty if specified");
    }
    if has_breaks(path.text()) {
        report.invalid(&path, "must not contain line breaks");
    }
    if schema.is_some_and(|schema| follow(path.text(), schema).is_none()) {
        report.invalid(&path, "must be a valid path");
    }
}

/// A rule under the names of its Go struct, as a message shows it.
fn as_in_go(rule: &Value) -> Value {
    let text = |key| Value::from(rule[key].text());
    Value::map([
        ("Rule", text("rule")),
        ("Message", text("message")),
        ("MessageExpression", text("messageExpression")),
        ("Reason", rule["reason"].clone()),
        ("FieldPath", text("fieldPath")),
        ("OptionalOldSelf", rule["optionalOldSelf"].clone()),
    ])
}

fn excess(subject: &str, cost: u64, limit: u64) -> String {
    let factor = match cost as f64 / limit as f64 {
        factor if factor > 100.0 => "more than 100".into(),
        factor => format!("{factor:.*}", if factor < 1.5 { 6 } else { 1 }),
    };
    format!(
        "{subject} exceeds budget by factor of {factor}x (try simplifying the rule, or adding \
         maxItems, maxProperties, and maxLength where arrays, maps, and strings are declared)"
    )
}
