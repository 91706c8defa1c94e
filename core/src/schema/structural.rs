//! A custom resource's OpenAPI schema, as pruning, defaulting and validation read it.
//!
//! It stands beside the merge types because the server keeps the two apart too: they disagree on
//! `metadata`, on whether `x-kubernetes-preserve-unknown-fields` is inherited, and on what an
//! object without properties holds.

use super::cache::Cache;
use super::keywords::{declared_identity, reference};
use super::pattern::Pattern;
use super::types::Identity;
use crate::value::{List, Probe, Str, Value};

#[derive(Debug, Default)]
pub(crate) struct Structural {
    /// `type`, or `integer,string` for int-or-string. Empty allows anything.
    pub type_name: Str,
    pub nullable: bool,
    pub default: Option<Value>,
    /// Sorted by name.
    pub properties: Vec<(Str, Structural)>,
    pub additional: Additional,
    pub items: Option<Box<Structural>>,
    /// Only for sets and keyed lists.
    pub identity: Option<Identity>,
    pub preserve_unknown_fields: bool,
    pub embedded_resource: bool,
    pub constraints: Option<Box<Constraints>>,
    /// Whether anything below has a default, so that defaulting can pass over the rest.
    pub defaults_below: bool,
    /// Whether a list here or below has markers for which the server refuses the CRD.
    pub has_list_fault: bool,
    /// Whether there is a CEL rule here or below.
    pub has_rules: bool,
}

/// `additionalProperties`.
#[derive(Debug, Default)]
pub(crate) enum Additional {
    #[default]
    Unset,
    Allowed(bool),
    Schema(Box<Structural>),
}

/// The keywords that restrict values. Most nodes have none.
#[derive(Debug, Default)]
pub(crate) struct Constraints {
    pub format: Str,
    pub required: List,
    pub allowed: List,
    pub minimum: Option<Bound>,
    pub maximum: Option<Bound>,
    pub multiple_of: Option<f64>,
    pub length: Count,
    pub items: Count,
    pub properties: Count,
    pub pattern: Option<Pattern>,
    pub all_of: Vec<Structural>,
    pub any_of: Vec<Structural>,
    pub one_of: Vec<Structural>,
    pub not: Option<Structural>,
    /// The CEL rules of `x-kubernetes-validations`.
    pub rules: List,
    /// The same, for each release that has come to run them.
    pub compiled: Cache,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Bound {
    pub limit: f64,
    pub exclusive: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Count {
    pub min: Option<i64>,
    pub max: Option<i64>,
}

impl Structural {
    pub fn parse(schema: &Value) -> Structural {
        if reference(schema).is_some() {
            // Published documents refer only to ObjectMeta, which has its own rules.
            return Structural {
                preserve_unknown_fields: true,
                ..Structural::default()
            };
        }
        let child = |schema: &Value| Box::new(Structural::parse(schema));
        let int_or_string = schema["x-kubernetes-int-or-string"].is_true();
        let node = Structural {
            type_name: if int_or_string {
                "integer,string"
            } else {
                schema["type"].text()
            }
            .into(),
            nullable: schema["nullable"].is_true(),
            default: schema
                .get("default")
                .filter(|default| !default.is_null())
                .cloned(),
            properties: schema["properties"]
                .entries()
                .iter()
                .map(|(name, of)| (name.clone(), Structural::parse(of)))
                .collect(),
            additional: match &schema["additionalProperties"] {
                Value::Bool(allowed) => Additional::Allowed(*allowed),
                values @ Value::Map(_) => Additional::Schema(child(values)),
                _ => Additional::Unset,
            },
            items: schema.get("items").map(child),
            identity: declared_identity(schema).filter(|identity| *identity != Identity::Atomic),
            preserve_unknown_fields: schema["x-kubernetes-preserve-unknown-fields"].is_true(),
            embedded_resource: schema["x-kubernetes-embedded-resource"].is_true(),
            constraints: Constraints::parse(schema),
            defaults_below: false,
            has_list_fault: false,
            has_rules: false,
        };
        let defaults_below = node
            .children()
            .any(|child| child.default.is_some() || child.defaults_below);
        let has_list_fault = super::list_fault(schema).is_some()
            || node.children().any(|child| child.has_list_fault);
        let has_rules = (node.constraints.as_ref()).is_some_and(|own| !own.rules.is_empty())
            || node.children().any(|child| child.has_rules);
        Structural {
            has_rules,
            defaults_below,
            has_list_fault,
            ..node
        }
    }

    fn children(&self) -> impl Iterator<Item = &Structural> {
        self.properties
            .iter()
            .map(|(_, child)| child)
            .chain(self.values())
            .chain(self.items.as_deref())
    }

    pub fn property<'n>(&self, name: impl Into<Probe<'n>>) -> Option<&Structural> {
        let index = name
            .into()
            .search(&self.properties, |property| &property.0)
            .ok()?;
        Some(&self.properties[index].1)
    }

    /// The schema of members that are not among the properties.
    pub fn values(&self) -> Option<&Structural> {
        match &self.additional {
            Additional::Schema(values) => Some(values),
            _ => None,
        }
    }

    pub fn member<'n>(&self, name: impl Into<Probe<'n>>) -> Option<&Structural> {
        self.property(name).or_else(|| self.values())
    }
}

impl Constraints {
    fn parse(schema: &Value) -> Option<Box<Constraints>> {
        let mut found = Constraints::default();
        let mut any = false;
        let bound = |limit: &Value, exclusive| {
            Some(Bound {
                limit: limit.as_f64()?,
                exclusive: schema[exclusive].is_true(),
            })
        };
        for (keyword, value) in schema.entries() {
            let list = || value.as_list().cloned().unwrap_or_default();
            let schemas = || value.items().iter().map(Structural::parse).collect();
            match keyword.as_str() {
                "format" => found.format = value.text().into(),
                "required" => found.required = list(),
                "enum" => found.allowed = list(),
                "minimum" => found.minimum = bound(value, "exclusiveMinimum"),
                "maximum" => found.maximum = bound(value, "exclusiveMaximum"),
                "multipleOf" => found.multiple_of = value.as_f64(),
                "minLength" => found.length.min = value.as_i64(),
                "maxLength" => found.length.max = value.as_i64(),
                "minItems" => found.items.min = value.as_i64(),
                "maxItems" => found.items.max = value.as_i64(),
                "minProperties" => found.properties.min = value.as_i64(),
                "maxProperties" => found.properties.max = value.as_i64(),
                "pattern" => found.pattern = Some(Pattern::new(value.text().into())),
                "allOf" => found.all_of = schemas(),
                "anyOf" => found.any_of = schemas(),
                "oneOf" => found.one_of = schemas(),
                "not" => found.not = Some(Structural::parse(value)),
                "x-kubernetes-validations" => found.rules = list(),
                _ => continue,
            }
            any = true;
        }
        any.then(|| Box::new(found))
    }
}
