//! Merge types from OpenAPI schema objects, whether they stand in a CRD or in a cluster's document.

use super::definitions::Definitions;
use super::error::{SchemaError, SchemaFault};
use super::keywords::{declared_identity, reference};
use super::table::Table;
use super::types::{
    Field, GoType, Identity, ListType, MapType, PatchStrategy, Scalar, Type, TypeId, Types,
};
use crate::value::{Trail, Value};

pub(super) struct Reader<'a> {
    pub table: &'a Table,
    pub types: &'a mut Types,
    pub definitions: Definitions,
}

/// What a schema object inherits from those around it.
#[derive(Clone, Copy, Default)]
pub(super) struct Context<'a> {
    pub preserve_unknown_fields: bool,
    /// Whether this is a whole object, with `apiVersion`, `kind` and `metadata`.
    pub resource: bool,
    /// The built-in type of the same name, which knows what OpenAPI leaves out.
    pub builtin: Option<&'a Type>,
}

impl Reader<'_> {
    pub fn type_id(
        &mut self,
        schema: &Value,
        context: Context,
        at: &Trail,
    ) -> Result<TypeId, SchemaError> {
        let Some(name) = reference(schema) else {
            let ty = self.read(schema, context, at)?;
            return Ok(self.types.add(ty));
        };
        let known = name
            .strip_prefix("io.k8s.")
            .and_then(|name| self.table.definition(name));
        let id = self
            .definitions
            .get(name)
            .or(known)
            .ok_or_else(|| SchemaFault::UnknownType(name.into()).at(at))?;
        Ok(match map_atomicity(schema, at)? {
            Some(atomic) => self.definitions.variant(self.types, id, atomic),
            None => id,
        })
    }

    pub fn read(
        &mut self,
        schema: &Value,
        mut context: Context,
        at: &Trail,
    ) -> Result<Type, SchemaError> {
        if schema.as_map().is_none() {
            return Err(SchemaFault::NotAnObject.at(at));
        }
        context.preserve_unknown_fields |= schema["x-kubernetes-preserve-unknown-fields"].is_true();
        context.resource |= schema["x-kubernetes-embedded-resource"].is_true();
        let declared = schema["type"].items().first().unwrap_or(&schema["type"]);
        let ty = match declared.text() {
            "object" => Type::of_map(self.map(schema, context, at)?),
            "array" => Type {
                list: Some(self.list(schema, context, at)?),
                ..Type::default()
            },
            "integer" | "number" => Type::of_scalar(Scalar::Numeric),
            "boolean" => Type::of_scalar(Scalar::Boolean),
            "string" if matches!(schema["format"].text(), "" | "byte") => {
                Type::of_scalar(Scalar::String)
            }
            "string" => Type::of_scalar(Scalar::Any),
            _ if !declared.is_null() && declared.as_str() != Some("") => {
                return Err(
                    SchemaFault::Unsupported(declared.clone(), "a JSON type").at(&at.key("type"))
                );
            }
            _ => Type {
                list: Some(self.list(schema, context, at)?),
                map: Some(self.map(schema, context, at)?),
                ..Type::of_scalar(Scalar::Any)
            },
        };
        Ok(Type {
            go: context.builtin.map_or(GoType::Plain, |builtin| builtin.go),
            ..ty
        })
    }

    fn child(
        &mut self,
        schema: &Value,
        parent: Context,
        known: Option<TypeId>,
        at: &Trail,
    ) -> Result<TypeId, SchemaError> {
        let builtin = known.map(|id| self.table.catalog.types.get(id).definition());
        self.type_id(
            schema,
            Context {
                resource: false,
                builtin,
                ..parent
            },
            at,
        )
    }

    fn map(
        &mut self,
        schema: &Value,
        context: Context,
        at: &Trail,
    ) -> Result<MapType, SchemaError> {
        let known = context.builtin.and_then(|builtin| builtin.map.as_ref());
        let mut fields = if context.resource && known.is_none() {
            resource_fields(self.table)
        } else {
            Vec::new()
        };
        for (name, property) in schema["properties"].entries() {
            let known = known.and_then(|known| known.field(name));
            let id = self.child(
                property,
                context,
                known.map(|field| field.id),
                &at.key("properties").key(name),
            )?;
            let (strategies, merge_key) = (
                &property["x-kubernetes-patch-strategy"],
                &property["x-kubernetes-patch-merge-key"],
            );
            fields.push(Field {
                // OpenAPI v2 is published without defaults, though the server keys lists with them.
                default: property
                    .get("default")
                    .filter(|default| !default.is_null())
                    .or(known.and_then(|field| field.default.as_ref()))
                    .cloned(),
                presence: known.map(|field| field.presence).unwrap_or_default(),
                patch: PatchStrategy::parse(strategies.text(), merge_key.as_str()),
                ..Field::new(name, id)
            });
        }
        let rest = match &schema["additionalProperties"] {
            Value::Null => {
                (context.preserve_unknown_fields || fields.is_empty()).then_some(TypeId::DEDUCED)
            }
            Value::Bool(allowed) => allowed.then_some(TypeId::DEDUCED),
            values => Some(self.child(
                values,
                context,
                known.and_then(|map| map.rest),
                &at.key("additionalProperties"),
            )?),
        };
        Ok(MapType::new(
            fields,
            rest,
            map_atomicity(schema, at)? == Some(true),
        ))
    }

    fn list(
        &mut self,
        schema: &Value,
        context: Context,
        at: &Trail,
    ) -> Result<ListType, SchemaError> {
        let known = context
            .builtin
            .and_then(|builtin| builtin.list.as_ref())
            .map(|list| list.item);
        let item = match schema.get("items") {
            Some(items) => self.child(items, context, known, &at.key("items"))?,
            None if schema["type"].is_null() => TypeId::ATOMIC,
            None => return Err(SchemaFault::Missing("items").at(at)),
        };
        let patch = PatchStrategy::parse(
            schema["x-kubernetes-patch-strategy"].text(),
            schema["x-kubernetes-patch-merge-key"].as_str(),
        );
        let identity = match (declared_identity(schema), &schema["x-kubernetes-list-type"]) {
            (Some(identity), _) => identity,
            (None, Value::Null) if patch.merge => patch
                .merge_key
                .map_or(Identity::Set, |key| Identity::Keys([key].into())),
            (None, Value::Null) => Identity::Atomic,
            // The server refuses such a CRD. Taken as a set, it still loads, and the linter can
            // offer keys.
            (None, declared) if declared.text() == "map" => Identity::Set,
            (None, declared) => {
                let fault = SchemaFault::Unsupported(declared.clone(), "atomic, set or map");
                return Err(fault.at(&at.key("x-kubernetes-list-type")));
            }
        };
        Ok(ListType { item, identity })
    }
}

/// The fields that every object has, whatever its schema says of them.
pub(super) fn resource_fields(table: &Table) -> Vec<Field> {
    let string = table.word("string");
    vec![
        Field::new("apiVersion", string),
        Field::new("kind", string),
        Field::new("metadata", table.object_meta()),
    ]
}

fn map_atomicity(schema: &Value, at: &Trail) -> Result<Option<bool>, SchemaError> {
    match schema.get("x-kubernetes-map-type") {
        None => Ok(None),
        Some(declared) if matches!(declared.text(), "atomic" | "granular") => {
            Ok(Some(declared.text() == "atomic"))
        }
        Some(other) => Err(
            SchemaFault::Unsupported(other.clone(), "atomic or granular")
                .at(&at.key("x-kubernetes-map-type")),
        ),
    }
}
