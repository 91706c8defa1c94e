//! A default must be something that the server would store as it is.

use super::keywords::is_meta_field;
use super::nodes::any_node;
use super::rules::{DEFAULTS_BUDGET, validate_default};
use crate::kinds::{FieldError, Reason};
use crate::schema::{Additional, Structural};
use crate::validation::custom::{invariants, values};
use crate::validation::{Field, Report};
use crate::value::{Location, Step, Trail, Value};

/// The schema as defaults are checked against it, if there are any.
fn read(root: &Value) -> Option<Structural> {
    any_node(root, &|node| !node["default"].is_null()).then(|| {
        let mut schema = Structural::parse(root);
        forget_int_or_string(&mut schema, root);
        schema.embedded_resource = true;
        schema
    })
}

/// The marker says nothing of a default's type, though it does of an object's.
fn forget_int_or_string(schema: &mut Structural, source: &Value) {
    schema.type_name = source["type"].text().into();
    for (name, property) in &mut schema.properties {
        forget_int_or_string(property, &source["properties"][name.as_str()]);
    }
    if let Some(items) = &mut schema.items {
        forget_int_or_string(items, &source["items"]);
    }
    if let Additional::Schema(values) = &mut schema.additional {
        forget_int_or_string(values, &source["additionalProperties"]);
    }
}

/// Whether pruning would take anything from a value. `preserves` reaches from a list into its items.
fn has_unknown_fields(value: &Value, schema: Option<&Structural>, preserves: bool) -> bool {
    let preserves = preserves || schema.is_some_and(|schema| schema.preserve_unknown_fields);
    let items = schema.and_then(|schema| schema.items.as_deref());
    let is_unknown = |name: &str, member| match schema {
        Some(schema) if schema.embedded_resource && is_meta_field(name) => false,
        Some(schema)
            if schema.property(name).is_some()
                || !matches!(schema.additional, Additional::Unset) =>
        {
            has_unknown_fields(member, schema.member(name), false)
        }
        _ => !preserves,
    };
    (value.items().iter()).any(|item| has_unknown_fields(item, items, preserves))
        || (value.entries().iter()).any(|(name, member)| is_unknown(name, member))
}

pub(super) fn has_unpruned(root: &Value) -> bool {
    fn below(schema: &Structural) -> bool {
        let is_unpruned = |default| has_unknown_fields(default, Some(schema), false);
        let is_own = |name| !(schema.embedded_resource && is_meta_field(name));
        schema.default.as_ref().is_some_and(is_unpruned)
            || schema.items.as_deref().is_some_and(below)
            || (schema.properties.iter()).any(|(name, inner)| is_own(name) && below(inner))
    }
    read(root).is_some_and(|schema| below(&schema))
}

pub(super) fn validate(report: &mut Report, root: &Field, allows_unpruned: bool) {
    if let Some(schema) = read(root.value) {
        let mut walk = Walk {
            report,
            allows_unpruned,
            budget: DEFAULTS_BUDGET,
        };
        walk.node(root, &schema, None);
    }
}

/// The way from a resource down into its `apiVersion`, `kind` or `metadata`.
#[derive(Clone, Copy)]
struct InMeta<'a> {
    resource: &'a Structural,
    trail: &'a Trail<'a>,
}

impl InMeta<'_> {
    /// The least resource that has this value here.
    fn around(&self, value: &Value) -> Value {
        let wrap = |inner, step: &Step| match step {
            Step::Key(key) => Value::map([(key.as_str(), inner)]),
            Step::Index(_) => Value::list([inner]),
        };
        let mut resource = self.trail.location().iter().rfold(value.clone(), wrap);
        for (key, name) in [("apiVersion", "validation/v1"), ("kind", "Validation")] {
            if resource.get(key).is_none() {
                resource.set(key, name);
            }
        }
        resource
    }
}

struct Walk<'r, 'a> {
    report: &'r mut Report<'a>,
    allows_unpruned: bool,
    /// What is left for the rules on the defaults that are yet to come.
    budget: i64,
}

impl Walk<'_, '_> {
    /// The server does not look at defaults under `additionalProperties`.
    fn node(&mut self, field: &Field, schema: &Structural, meta: Option<InMeta>) {
        let meta = meta.filter(|_| !schema.embedded_resource);
        if self.budget < 0 {
            return;
        }
        if schema.default.is_some() {
            self.default(field, schema, meta);
        }
        if !schema.defaults_below {
            return;
        }
        let (resource, above) = meta.map_or((schema, &Trail::Root), |m| (m.resource, m.trail));
        if let Some(items) = &schema.items {
            let trail = &above.index(0);
            let inner = meta.map(|_| InMeta { resource, trail });
            self.node(&field.at("items"), items, inner);
        }
        let properties = field.at("properties");
        for (name, property) in &schema.properties {
            let trail = &above.key(name);
            let is_in_meta = meta.is_some() || schema.embedded_resource && is_meta_field(name);
            let inner = is_in_meta.then_some(InMeta { resource, trail });
            self.node(&properties.key(name), property, inner);
        }
    }

    /// Each stage after pruning waits for the one before it to pass.
    fn default(&mut self, field: &Field, schema: &Structural, meta: Option<InMeta>) {
        let default = field.at("default");
        if let Some(meta) = meta {
            let faults = self.resource_faults(&meta.around(default.value), meta.resource);
            let texts: Vec<String> = faults.iter().map(FieldError::to_string).collect();
            if !texts.is_empty() {
                let detail = match &texts[..] {
                    [only] => format!("must result in valid metadata: {only}"),
                    _ => format!("must result in valid metadata: [{}]", texts.join(", ")),
                };
                return self.report.invalid(&default, &detail);
            }
        } else {
            if !self.allows_unpruned && has_unknown_fields(default.value, Some(schema), false) {
                self.report
                    .invalid(&default, "must not have unknown fields");
            }
            let faults = self.resource_faults(default.value, schema);
            if !faults.is_empty() {
                let joint = if default.value.as_list().is_some() {
                    ""
                } else {
                    "."
                };
                return self.adopt(&default, joint, faults);
            }
        }
        let mut faults = Vec::new();
        let release = self.report.release();
        let unchecked = values::validate_default(default.value, schema, release, &mut faults);
        if let Some((location, pattern)) = unchecked.text {
            let found = &mut self.report.verdict.unchecked.text;
            found.get_or_insert((within(&default, &location), pattern));
        }
        if schema.values().is_some() {
            faults.iter_mut().for_each(name_with_dot);
        }
        if faults.is_empty() {
            validate_default(
                self.report,
                field,
                schema.embedded_resource,
                &mut self.budget,
            );
        }
        self.adopt(&default, ".", faults);
    }

    /// The faults of the resources embedded in a value. One that cannot be decoded hides the rest.
    fn resource_faults(&self, value: &Value, schema: &Structural) -> Vec<FieldError> {
        let faults = invariants::check(value, schema, self.report.release()).embedded;
        let is_undecodable = |fault: &&FieldError| {
            let is_metadata = fault.location.last() == Some(&Step::Key("metadata".into()));
            let is_text = fault.value.as_ref().and_then(Value::as_str).is_some();
            fault.reason == Reason::Invalid && (is_metadata || !is_text && is_type_meta(fault))
        };
        match faults.iter().find(is_undecodable) {
            Some(first) => vec![first.clone()],
            None => faults,
        }
    }

    /// Takes over errors whose paths start at the default.
    fn adopt(&mut self, default: &Field, joint: &str, faults: Vec<FieldError>) {
        for fault in faults {
            let field = match fault.field.as_str() {
                "<nil>" => default.name(),
                inner => format!("{}{joint}{inner}", default.name()),
            };
            let location = within(default, &fault.location);
            let error = FieldError::new(fault.reason, location, fault.value, fault.detail);
            self.report.verdict.errors.push(error.named(field));
        }
    }
}

/// In a message, the path below a default that is a free-form map starts with a dot.
fn name_with_dot(fault: &mut FieldError) {
    let start = usize::from(fault.detail.starts_with('"'));
    let names_place = start == 1 || fault.detail.contains(" in body ");
    if names_place && !fault.location.is_empty() {
        fault.detail.insert(start, '.');
    }
}

fn is_type_meta(fault: &FieldError) -> bool {
    matches!(fault.location.last(), Some(Step::Key(key)) if is_meta_field(key))
}

fn within(default: &Field, inner: &Location) -> Location {
    let mut location = default.location();
    location.0.extend(inner.iter().cloned());
    location
}
