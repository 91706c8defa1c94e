//! The built-in kinds, read on first use from `builtin.table`, which `make table` generates.
//!
//! ```text
//! kind <apiVersion> <Kind> <plural> <type> [namespaced] [status] [scale]
//! type <name> [atomic]
//!  <field> <expression> [pointer|nullable|always] [patch=<strategies>] [patch-key=<field>] [default=<json>]
//! ```
//!
//! An expression is a scalar's word, `@name` for a struct, `{}T` for a map, `[]T` for an atomic list, `[=]T` for a set
//! or `[a,b]T` for a keyed list. `!` before a struct or map makes it atomic, and `~` granular.

use std::sync::LazyLock;

use super::definitions::Definitions;
use super::resource::{Catalog, Origin, Resource, ScalePaths, Version};
use super::types::{Field, GoType, Identity, MapType, PatchStrategy, Presence, Scalar, Type, TypeId, TypeRef, Types};
use crate::text::parse_json;
use crate::value::Str;

pub(crate) struct Table {
    pub catalog: Catalog,
    definitions: Definitions,
    words: Vec<(&'static str, TypeId)>,
    scale: Resource,
}

pub(crate) fn builtin() -> &'static Table {
    static TABLE: LazyLock<Table> = LazyLock::new(|| Table::parse(include_str!("builtin.table")));
    &TABLE
}

/// The word for each leaf type, what the field manager takes it for, and its Go type.
const WORDS: [(&str, Option<Scalar>, GoType); 15] = [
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
    ("schema-or", None, GoType::SchemaOr),
];

impl Table {
    /// A struct by its OpenAPI name, less the leading `io.k8s.`.
    pub fn definition(&self, name: &str) -> Option<TypeId> {
        self.definitions.get(name)
    }

    /// A leaf type by its word in the table.
    pub fn word(&self, word: &str) -> TypeId {
        self.words.iter().find(|entry| entry.0 == word).map_or(TypeId::DEDUCED, |entry| entry.1)
    }

    /// A struct that the engine itself relies on.
    pub fn named(&self, name: &str) -> TypeRef<'_> {
        self.catalog.types.get(self.definition(name).unwrap_or(TypeId::DEDUCED))
    }

    /// The body of the scale subresource, which is no resource of its own.
    pub fn scale(&self) -> (&Resource, &Version) {
        (&self.scale, &self.scale.versions[0])
    }

    pub fn object_meta(&self) -> TypeId {
        self.definition("apimachinery.pkg.apis.meta.v1.ObjectMeta").unwrap_or(TypeId::DEDUCED)
    }

    fn parse(text: &'static str) -> Table {
        let scale = Resource::new(Origin::BuiltIn, "autoscaling/v1", "Scale", "");
        let mut table =
            Table { scale, catalog: Catalog::default(), definitions: Definitions::default(), words: Vec::new() };
        let types = &mut table.catalog.types;
        types.add(Type { name: "__untyped_atomic_".into(), ..Type::untyped(true) });
        types.add(Type { name: "__untyped_deduced_".into(), ..Type::untyped(false) });
        table.words = WORDS.map(|(word, scalar, go)| (word, leaf(types, word, scalar, go))).into();

        let mut blocks = text.split("\ntype ");
        let kinds = blocks.next().unwrap_or_default();
        let blocks: Vec<(&str, &str)> = blocks.map(|block| block.split_once('\n').unwrap_or((block, ""))).collect();
        table.definitions =
            Definitions::reserve(types, blocks.iter().map(|(header, _)| header.trim_end_matches(" atomic")));
        for (header, body) in blocks {
            let fields: Vec<Field> = body.lines().filter_map(|line| table.field(line)).collect();
            let rest = fields.is_empty().then_some(TypeId::DEDUCED);
            let (name, map) =
                (header.trim_end_matches(" atomic"), MapType::new(fields, rest, header.ends_with(" atomic")));
            if let Some(id) = table.definition(name) {
                table
                    .catalog
                    .types
                    .replace(id, Type { name: Str::constant(name), go: GoType::Struct, ..Type::of_map(map) });
            }
        }
        table.definitions.finish(&mut table.catalog.types);
        for line in kinds.lines() {
            table.kind(&line.split(' ').collect::<Vec<_>>());
        }
        let scale = table.definition("api.autoscaling.v1.Scale").unwrap_or(TypeId::DEDUCED);
        table.scale.versions.push(Version::new("autoscaling/v1", scale));
        table
    }

    fn field(&mut self, line: &str) -> Option<Field> {
        let mut words = line.split_ascii_whitespace();
        let mut field = Field::new(words.next()?, self.expression(words.next()?));
        field.presence = Presence::OmitZero;
        for word in words {
            match word.split_once('=').unwrap_or((word, "")) {
                ("pointer", _) => field.presence = Presence::Pointer,
                ("nullable", _) => field.presence = Presence::Nullable,
                ("always", _) => field.presence = Presence::Always,
                ("patch", strategies) => field.patch = PatchStrategy::parse(strategies, None),
                ("patch-key", key) => field.patch.merge_key = Some(key.into()),
                (_, json) => field.default = parse_json(json).ok(),
            }
        }
        Some(field)
    }

    fn expression(&mut self, text: &str) -> TypeId {
        let ty = if let Some(name) = text.strip_prefix('@') {
            return self.definition(name).unwrap_or(TypeId::DEDUCED);
        } else if let Some(rest) = text.strip_prefix(['!', '~']) {
            let original = self.expression(rest);
            return self.definitions.variant(&mut self.catalog.types, original, text.starts_with('!'));
        } else if let Some(rest) = text.strip_prefix("{}") {
            Type::of_map(MapType::new(Vec::new(), Some(self.expression(rest)), false))
        } else if let Some((keys, rest)) = text.strip_prefix('[').and_then(|rest| rest.split_once(']')) {
            let identity = match keys {
                "" => Identity::Atomic,
                "=" => Identity::Set,
                _ => Identity::Keys(keys.split(',').map(Str::from).collect()),
            };
            Type::of_list(self.expression(rest), identity)
        } else {
            return self.word(text);
        };
        self.catalog.types.add(ty)
    }

    fn kind(&mut self, words: &[&str]) {
        let ["kind", api_version, kind, plural, definition, flags @ ..] = words else { return };
        let mut version = Version::new(api_version, self.definition(definition).unwrap_or(TypeId::DEDUCED));
        version.status = Some(flags.contains(&"status"));
        version.scale = flags.contains(&"scale").then(ScalePaths::conventional);
        let mut resource = Resource::new(Origin::BuiltIn, api_version, kind, plural);
        resource.namespaced = Some(flags.contains(&"namespaced"));
        self.catalog.add_version(resource, version);
    }
}

fn leaf(types: &mut Types, word: &'static str, scalar: Option<Scalar>, go: GoType) -> TypeId {
    let ty = match (word, scalar) {
        (_, Some(scalar)) => Type::of_scalar(scalar),
        ("any-object", _) => Type::of_map(MapType::new(Vec::new(), Some(TypeId::DEDUCED), false)),
        _ => Type::untyped(word == "raw"),
    };
    types.add(Type { name: Str::constant(word), go, ..ty })
}
