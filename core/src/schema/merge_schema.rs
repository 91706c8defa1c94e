//! structured-merge-diff's own schema language: a list of `types`.

use super::definitions::Definitions;
use super::error::{SchemaError, SchemaFault};
use super::openapi::resource_fields;
use super::resource::{Catalog, Origin, Resource, Version};
use super::table::Table;
use super::types::{Field, Identity, ListType, MapType, Scalar, Type, TypeId, Types};
use crate::value::{Str, Trail, Value};

pub(super) fn is_merge_schema(document: &Value) -> bool {
    document.get("kind").is_none()
        && document["types"]
            .items()
            .first()
            .is_some_and(|first| first.get("name").is_some())
}

/// Each map type can be an object's root. A kind gets the one whose name ends in its own, or else
/// the first.
pub(super) fn read_merge_schema(
    catalog: &mut Catalog,
    table: &Table,
    document: &Value,
) -> Result<(), SchemaError> {
    let entries = document["types"].items();
    let definitions = Definitions::reserve(
        &mut catalog.types,
        entries.iter().map(|entry| entry["name"].text()),
    );
    let mut reader = Reader {
        types: &mut catalog.types,
        definitions,
    };
    let mut roots = Vec::new();
    for (index, entry) in entries.iter().enumerate() {
        let name = entry["name"].text();
        let ty = Type {
            name: name.into(),
            ..reader.atom(entry, &Trail::Root.key("types").index(index))?
        };
        if let Some(map) = &ty.map {
            let fields = map
                .fields
                .iter()
                .cloned()
                .chain(resource_fields(table))
                .collect();
            let root = reader
                .types
                .add(Type::of_map(MapType::new(fields, map.rest, false)));
            roots.push((name.rsplit('.').next().unwrap_or(name), root));
        }
        if let Some(id) = reader.definitions.get(name) {
            reader.types.replace(id, ty);
        }
    }
    reader.definitions.finish(reader.types);
    if roots.is_empty() {
        return Err(SchemaFault::Missing("map").at(&Trail::Root.key("types").index(0)));
    }
    catalog
        .resources
        .extend(roots.into_iter().map(|(kind, root)| Resource {
            versions: vec![Version::new("", root)],
            ..Resource::new(Origin::MergeSchema, "", kind, "")
        }));
    Ok(())
}

struct Reader<'a> {
    types: &'a mut Types,
    definitions: Definitions,
}

impl Reader<'_> {
    fn reference(&mut self, reference: &Value, at: &Trail) -> Result<TypeId, SchemaError> {
        let id = match reference["namedType"].as_str() {
            Some("__untyped_atomic_") => TypeId::ATOMIC,
            Some("__untyped_deduced_") => TypeId::DEDUCED,
            Some(name) => self
                .definitions
                .get(name)
                .ok_or_else(|| SchemaFault::UnknownType(name.into()).at(at))?,
            None => {
                let ty = self.atom(reference, at)?;
                self.types.add(ty)
            }
        };
        Ok(match reference["elementRelationship"].as_str() {
            Some(relationship) => {
                self.definitions
                    .variant(self.types, id, relationship == "atomic")
            }
            None => id,
        })
    }

    fn atom(&mut self, atom: &Value, at: &Trail) -> Result<Type, SchemaError> {
        let scalar = atom.get("scalar").map(|scalar| match scalar.text() {
            "numeric" => Ok(Scalar::Numeric),
            "string" => Ok(Scalar::String),
            "boolean" => Ok(Scalar::Boolean),
            "untyped" => Ok(Scalar::Any),
            _ => Err(SchemaFault::Unsupported(
                scalar.clone(),
                "numeric, string, boolean or untyped",
            )
            .at(&at.key("scalar"))),
        });
        let ty = Type {
            scalar: scalar.transpose()?,
            list: atom
                .get("list")
                .map(|list| self.list(list, &at.key("list")))
                .transpose()?,
            map: atom
                .get("map")
                .map(|map| self.map(map, &at.key("map")))
                .transpose()?,
            ..Type::default()
        };
        match (&ty.scalar, &ty.list, &ty.map) {
            (None, None, None) => {
                Err(SchemaFault::Missing("scalar`, `list`, `map` or `namedType").at(at))
            }
            _ => Ok(ty),
        }
    }

    fn list(&mut self, list: &Value, at: &Trail) -> Result<ListType, SchemaError> {
        let identity = match (list["elementRelationship"].text(), list["keys"].items()) {
            ("associative", []) => Identity::Set,
            ("associative", keys) => {
                Identity::Keys(keys.iter().map(|key| Str::from(key.text())).collect())
            }
            _ => Identity::Atomic,
        };
        Ok(ListType {
            item: self.reference(&list["elementType"], &at.key("elementType"))?,
            identity,
        })
    }

    fn map(&mut self, map: &Value, at: &Trail) -> Result<MapType, SchemaError> {
        let mut fields = Vec::new();
        for (index, field) in map["fields"].items().iter().enumerate() {
            let id = self.reference(&field["type"], &at.key("fields").index(index).key("type"))?;
            let default = field
                .get("default")
                .filter(|default| !default.is_null())
                .cloned();
            fields.push(Field {
                default,
                ..Field::new(field["name"].text(), id)
            });
        }
        let rest = map
            .get("elementType")
            .map(|rest| self.reference(rest, &at.key("elementType")))
            .transpose()?;
        Ok(MapType::new(
            fields,
            rest,
            map["elementRelationship"].text() == "atomic",
        ))
    }
}
