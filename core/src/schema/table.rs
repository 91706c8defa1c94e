//! A release's built-in kinds, read from the text that `make release` generates.
//!
//! ```text
//! kind <apiVersion> <Kind> <plural> <type> [namespaced] [status] [scale]
//! type <name> [atomic]
//!  <field> <expression> [pointer|nullable|always] [patch=<strategies>] [patch-key=<field>] [default=<json>]
//! ```
//!
//! An expression is a scalar's word, `@name` for a struct, `{}T` for a map, `[]T` for an atomic
//! list, `[=]T` for a set or `[a,b]T` for a keyed list. `!` before a struct or map makes it atomic,
//! and `~` granular.

use std::fmt;
use std::sync::Arc;

use super::definitions::Definitions;
use super::resource::{Catalog, Origin, Resource, ScalePaths, Version};
use super::types::{
    Field, GoType, Identity, MapType, PatchStrategy, Presence, Scalar, Type, TypeId, Types,
};
use crate::text::parse_json;
use crate::value::Str;

pub(crate) struct Table {
    pub catalog: Arc<Catalog>,
    names: Names,
    object_meta: TypeId,
    scale: TypeId,
}

/// What a table may not hold: a word that means nothing, or the name of a type that it does not
/// define.
#[derive(Debug, PartialEq)]
pub(crate) struct TableError(String);

impl fmt::Display for TableError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "the table of built-in types has no meaning for `{}`",
            self.0
        )
    }
}

/// The structs by their names, and the leaf types by their words.
struct Names {
    definitions: Definitions,
    words: Vec<(&'static str, TypeId)>,
}

/// The word for each leaf type, what the field manager takes it for, and its Go type.
const WORDS: [(&str, Option<Scalar>, GoType); 14] = [
    ("string", Some(Scalar::String), GoType::String),
    ("boolean", Some(Scalar::Boolean), GoType::Bool),
    ("int32", Some(Scalar::Numeric), GoType::Int32),
    ("int64", Some(Scalar::Numeric), GoType::Int64),
    ("number", Some(Scalar::Numeric), GoType::Float),
    ("bytes", Some(Scalar::String), GoType::Bytes),
    ("duration", Some(Scalar::String), GoType::Duration),
    ("quantity", Some(Scalar::Any), GoType::Quantity),
    ("int-or-string", None, GoType::IntOrString),
    ("time", Some(Scalar::Any), GoType::Time),
    ("micro-time", Some(Scalar::Any), GoType::MicroTime),
    ("raw", None, GoType::Raw),
    ("any", None, GoType::Raw),
    ("any-object", None, GoType::Raw),
];

impl Table {
    /// A struct by its OpenAPI name, less the leading `io.k8s.`.
    pub fn definition(&self, name: &str) -> Option<TypeId> {
        self.names.definitions.get(name)
    }

    /// A leaf type by its word in the table.
    pub fn word(&self, word: &str) -> TypeId {
        self.names.word(word).unwrap_or(TypeId::DEDUCED)
    }

    pub fn object_meta(&self) -> TypeId {
        self.object_meta
    }

    pub(super) fn scale(&self) -> TypeId {
        self.scale
    }

    /// Lines that are about neither a kind nor a type are passed over.
    pub fn parse(lines: impl Iterator<Item = &'static str>) -> Result<Table, TableError> {
        let lines: Vec<&str> = lines.collect();
        let blocks: Vec<(&str, &[&str])> = lines
            .chunk_by(|_, next| next.starts_with(' '))
            .filter_map(|block| Some((block[0].strip_prefix("type ")?, &block[1..])))
            .collect();

        let mut catalog = Catalog::default();
        let types = &mut catalog.types;
        let mut names = Names::reserve(
            types,
            blocks
                .iter()
                .map(|(header, _)| header.trim_end_matches(" atomic")),
        )?;
        for (header, body) in blocks {
            let name = header.trim_end_matches(" atomic");
            let fields = body
                .iter()
                .map(|line| names.field(types, line))
                .collect::<Result<Vec<_>, _>>()?;
            let rest = fields.is_empty().then_some(TypeId::DEDUCED);
            let map = MapType::new(fields, rest, header.ends_with(" atomic"));
            let ty = Type {
                name: Str::constant(name),
                go: GoType::Struct,
                ..Type::of_map(map)
            };
            types.replace(names.definition(name)?, ty);
        }
        names.definitions.finish(types);
        for line in lines.iter().filter(|line| line.starts_with("kind ")) {
            let (resource, version) = names.kind(line)?;
            catalog.add_version(resource, version);
        }
        Ok(Table {
            catalog: Arc::new(catalog),
            object_meta: names.definition("apimachinery.pkg.apis.meta.v1.ObjectMeta")?,
            scale: names.definition("api.autoscaling.v1.Scale")?,
            names,
        })
    }
}

impl Names {
    fn reserve<'a>(
        types: &mut Types,
        structs: impl Iterator<Item = &'a str>,
    ) -> Result<Names, TableError> {
        // These two come first, as `TypeId::ATOMIC` and `TypeId::DEDUCED`.
        types.add(Type {
            name: "__untyped_atomic_".into(),
            ..Type::untyped(true)
        });
        types.add(Type {
            name: "__untyped_deduced_".into(),
            ..Type::untyped(false)
        });
        let words = WORDS
            .map(|(word, scalar, go)| (word, leaf(types, word, scalar, go)))
            .into();
        let mut names = Names {
            definitions: Definitions::reserve(types, structs),
            words,
        };
        let schema = names
            .definition("apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps")?;
        names.words.push((
            "schema-or",
            leaf(types, "schema-or", None, GoType::SchemaOr(schema)),
        ));
        Ok(names)
    }

    fn definition(&self, name: &str) -> Result<TypeId, TableError> {
        self.definitions
            .get(name)
            .ok_or_else(|| TableError(name.into()))
    }

    fn word(&self, word: &str) -> Result<TypeId, TableError> {
        let found = self.words.iter().find(|entry| entry.0 == word);
        found
            .map(|entry| entry.1)
            .ok_or_else(|| TableError(word.into()))
    }

    fn field(&mut self, types: &mut Types, line: &str) -> Result<Field, TableError> {
        let mut words = line.split_ascii_whitespace();
        let (name, expression) = words
            .next()
            .zip(words.next())
            .ok_or_else(|| TableError(line.into()))?;
        let mut field = Field::new(name, self.expression(types, expression)?);
        field.presence = Presence::OmitZero;
        for word in words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("pointer", _) => field.presence = Presence::Pointer,
                ("nullable", _) => field.presence = Presence::Nullable,
                ("always", _) => field.presence = Presence::Always,
                ("patch", strategies) => field.patch = PatchStrategy::parse(strategies, None),
                ("patch-key", key) => field.patch.merge_key = Some(key.into()),
                ("default", json) => {
                    field.default = Some(parse_json(json).map_err(|_| TableError(word.into()))?)
                }
                _ => return Err(TableError(word.into())),
            }
        }
        Ok(field)
    }

    fn expression(&mut self, types: &mut Types, text: &str) -> Result<TypeId, TableError> {
        let ty = if let Some(name) = text.strip_prefix('@') {
            return self.definition(name);
        } else if let Some(rest) = text.strip_prefix(['!', '~']) {
            let original = self.expression(types, rest)?;
            return Ok(self
                .definitions
                .variant(types, original, text.starts_with('!')));
        } else if let Some(rest) = text.strip_prefix("{}") {
            Type::of_map(MapType::new(
                Vec::new(),
                Some(self.expression(types, rest)?),
                false,
            ))
        } else if let Some((keys, rest)) =
            text.strip_prefix('[').and_then(|rest| rest.split_once(']'))
        {
            let identity = match keys {
                "" => Identity::Atomic,
                "=" => Identity::Set,
                _ => Identity::Keys(keys.split(',').map(Str::from).collect()),
            };
            Type::of_list(self.expression(types, rest)?, identity)
        } else {
            return self.word(text);
        };
        Ok(types.add(ty))
    }

    fn kind(&self, line: &str) -> Result<(Resource, Version), TableError> {
        let words: Vec<&str> = line.split(' ').collect();
        let [
            "kind",
            api_version,
            kind,
            plural,
            definition,
            ref flags @ ..,
        ] = words[..]
        else {
            return Err(TableError(line.into()));
        };
        let mut resource = Resource::new(Origin::BuiltIn, api_version, kind, plural);
        let mut version = Version::new(api_version, self.definition(definition)?);
        (resource.namespaced, version.status) = (Some(false), Some(false));
        for flag in flags {
            match *flag {
                "namespaced" => resource.namespaced = Some(true),
                "status" => version.status = Some(true),
                "scale" => version.scale = Some(ScalePaths::conventional()),
                // Whether it is served is for the release to say.
                "off" => {}
                gate if gate.starts_with("gate=") => {}
                other => return Err(TableError(other.into())),
            }
        }
        Ok((resource, version))
    }
}

fn leaf(types: &mut Types, word: &'static str, scalar: Option<Scalar>, go: GoType) -> TypeId {
    let ty = match (word, scalar) {
        (_, Some(scalar)) => Type::of_scalar(scalar),
        ("any-object", _) => Type::of_map(MapType::new(Vec::new(), Some(TypeId::DEDUCED), false)),
        _ => Type::untyped(word == "raw"),
    };
    types.add(Type {
        name: Str::constant(word),
        go,
        ..ty
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_in_a_table_is_an_error_that_names_it() {
        const SOUND: &str = "kind v1 Toy toys toy namespaced
type toy
 size int32 pointer default=1
 meta @apimachinery.pkg.apis.meta.v1.ObjectMeta
type apimachinery.pkg.apis.meta.v1.ObjectMeta
type api.autoscaling.v1.Scale
type apiextensions-apiserver.pkg.apis.apiextensions.v1.JSONSchemaProps";
        assert!(Table::parse(SOUND.lines()).is_ok());
        for (right, wrong) in [
            ("namespaced", "namespace"),
            ("int32", "int16"),
            ("pointer", "ptr"),
            ("default=1", "default={"),
        ] {
            let error = Table::parse(SOUND.replace(right, wrong).leak().lines()).err();
            assert_eq!(error, Some(TableError(wrong.into())));
        }
        let error = Table::parse(SOUND.replace("@apimachinery", "@api").leak().lines()).err();
        assert_eq!(
            error,
            Some(TableError("api.pkg.apis.meta.v1.ObjectMeta".into()))
        );
    }
}
