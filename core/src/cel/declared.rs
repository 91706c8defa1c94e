//! A node of a CRD's schema as CEL sees it: its type, its fields' names and its sizes.

use std::sync::OnceLock;

use super::typing::Tag;
use crate::release::Release;
use crate::schema::{Constraints, Structural};

/// The most that a request may hold, from which sizes follow where a schema gives none.
const MAX_REQUEST_BYTES: u64 = 3 << 20;

const RESERVED: &str = "true false null in as break const continue else for function if import let \
                        loop package namespace return var void while";

/// What a field's name may hold that CEL's names may not, and the word that stands for it.
const ESCAPES: [(&str, &str); 4] = [
    ("__", "underscores"),
    (".", "dot"),
    ("-", "dash"),
    ("/", "slash"),
];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Declared<'a> {
    pub schema: &'a Structural,
    role: Role,
}

/// A resource has an `apiVersion`, a `kind` and two fields of `metadata`, whatever its schema says.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Plain,
    Resource,
    Metadata,
    TypeMeta,
    /// A name, and how long it can be.
    Name(u8),
    /// Data with no schema, as JSON has it.
    Untyped,
}

fn blank() -> &'static Structural {
    static BLANK: OnceLock<Structural> = OnceLock::new();
    BLANK.get_or_init(Structural::default)
}

pub(crate) fn is_reserved(name: &str) -> bool {
    RESERVED.split(' ').any(|word| word == name)
}

/// A field's name as a rule spells it, if a rule can.
pub(super) fn escape(name: &str) -> Option<String> {
    if is_reserved(name) {
        return Some(format!("__{name}__"));
    }
    let escaped = ESCAPES.iter().fold(name.to_owned(), |text, (raw, word)| {
        text.replace(raw, &format!("__{word}__"))
    });
    let is_word = escaped
        .bytes()
        .all(|b| b.is_ascii_alphanumeric() || b == b'_');
    (is_word && name.starts_with(|first: char| !first.is_ascii_digit())).then_some(escaped)
}

pub(super) fn unescape(escaped: &str) -> Option<String> {
    let (mut name, mut rest) = (String::new(), escaped);
    while let Some(start) = rest.find("__") {
        let after = &rest[start + 2..];
        let (word, tail) = after.split_at(after.find('_').unwrap_or(0));
        if word.is_empty() || !tail.starts_with("__") {
            name += &rest[..=start];
            rest = &rest[start + 1..];
            continue;
        }
        name += &rest[..start];
        name += match ESCAPES.iter().find(|(_, known)| *known == word) {
            Some((raw, _)) => raw,
            None if is_reserved(word) && word.len() + 4 == escaped.len() => word,
            None => return None,
        };
        rest = &tail[2..];
    }
    Some(name + rest)
}

impl<'a> Declared<'a> {
    pub fn new(schema: &'a Structural, is_root: bool) -> Declared<'a> {
        let has = |parent: &Structural, name: &str, type_name: &str| {
            let property = parent.property(name);
            property.is_some_and(|property| property.type_name == type_name)
        };
        let declares_all = || {
            let metadata = schema.property("metadata").unwrap_or(blank());
            has(schema, "apiVersion", "string")
                && has(schema, "kind", "string")
                && has(schema, "metadata", "object")
                && has(metadata, "name", "string")
                && has(metadata, "generateName", "string")
        };
        let role = if (is_root || schema.embedded_resource) && !declares_all() {
            Role::Resource
        } else {
            Role::Plain
        };
        Declared { schema, role }
    }

    pub(super) fn untyped() -> Declared<'a> {
        Declared {
            schema: blank(),
            role: Role::Untyped,
        }
    }

    pub(super) fn is_untyped(self) -> bool {
        self.role == Role::Untyped
    }

    fn constraints(self) -> Option<&'a Constraints> {
        let is_own = matches!(self.role, Role::Plain | Role::Resource);
        self.schema.constraints.as_deref().filter(|_| is_own)
    }

    /// The type, whether or not its items or values have one.
    pub(super) fn outer_tag(self) -> Option<Tag> {
        let format = self.constraints().map_or("", |own| own.format.as_str());
        Some(match (self.role, self.schema.type_name.as_str()) {
            (Role::Metadata, _) => Tag::Object,
            (Role::TypeMeta | Role::Name(_), _) => Tag::String,
            (_, "integer,string") => Tag::Dyn,
            (_, "array") => Tag::List,
            (_, "object") if self.schema.values().is_some() => Tag::Map,
            (_, "object") => Tag::Object,
            (_, "string") => match format {
                "byte" => Tag::Bytes,
                "duration" => Tag::Duration,
                "date" | "date-time" => Tag::Timestamp,
                _ => Tag::String,
            },
            (_, "boolean") => Tag::Bool,
            (_, "number") => Tag::Double,
            (_, "integer") => Tag::Int,
            _ => return None,
        })
    }

    pub fn has_elements(self) -> bool {
        matches!(self.outer_tag(), Some(Tag::List | Tag::Map))
    }

    /// Whether rules can see the node at all. One without a type is hidden from them.
    pub fn is_typed(self) -> bool {
        match self.outer_tag() {
            Some(Tag::List | Tag::Map) => self.element().is_some_and(Declared::is_typed),
            tag => tag.is_some(),
        }
    }

    pub(super) fn is_date(self) -> bool {
        self.constraints().is_some_and(|own| own.format == "date")
    }

    /// Whether the keys are fields, whose names are escaped and for which `null` is absence.
    pub(super) fn has_fields(self) -> bool {
        matches!(self.role, Role::Resource | Role::Metadata) || !self.schema.properties.is_empty()
    }

    /// A list's items, or a map's values.
    pub fn element(self) -> Option<Declared<'a>> {
        if self.is_untyped() {
            return Some(self);
        }
        let schema = self.schema.items.as_deref().or(self.schema.values())?;
        Some(Declared::new(schema, false))
    }

    /// A field, by its name in the object.
    pub fn property(self, name: &str) -> Option<Declared<'a>> {
        let own = self.schema.property(name);
        let capped = |longest: i64| {
            let given = own.and_then(|own| own.constraints.as_ref()?.length.max);
            Role::Name(given.unwrap_or(longest).clamp(0, longest) as u8)
        };
        let role = match (self.role, name) {
            (Role::Resource, "apiVersion" | "kind") => Role::TypeMeta,
            (Role::Resource, "metadata") => Role::Metadata,
            (Role::Metadata, "name") => capped(253),
            (Role::Metadata, "generateName") => capped(252),
            (Role::Metadata, _) => return None,
            _ => return Some(Declared::new(own?, false)),
        };
        let schema = own.unwrap_or(blank());
        Some(Declared { schema, role })
    }

    /// A field that has a type, by its escaped name.
    pub(super) fn field(self, escaped: &str) -> Option<Declared<'a>> {
        let name = unescape(escaped).filter(|name| escape(name).as_deref() == Some(escaped))?;
        let field = self.property(&name)?;
        (self.outer_tag() == Some(Tag::Object) && field.is_typed()).then_some(field)
    }

    /// The fewest bytes that a value takes as JSON.
    fn least_bytes(self) -> u64 {
        match self.outer_tag() {
            Some(Tag::Dyn | Tag::Int | Tag::Double) => 1,
            Some(Tag::Duration) => 3,
            Some(Tag::Bool) => 4,
            Some(Tag::Timestamp) if self.is_date() => 12,
            Some(Tag::Timestamp) => 21,
            Some(Tag::Object) => {
                let required = self.constraints().map_or(&[][..], |own| &own.required);
                let names =
                    std::collections::BTreeSet::from_iter(required.iter().map(|n| n.text()));
                let sizes = names.into_iter().filter_map(|name| {
                    let field = self.property(name).filter(|field| field.is_typed())?;
                    let has_default = field.role == Role::Plain && field.schema.default.is_some();
                    (!has_default).then(|| name.len() as u64 + field.least_bytes() + 4)
                });
                2 + sizes.sum::<u64>()
            }
            _ => 2,
        }
    }

    /// How many such values fit in a request.
    pub fn most_copies(self) -> u64 {
        MAX_REQUEST_BYTES / (self.least_bytes() + 1)
    }

    /// The size that the cost estimate assumes: bytes of a string, items of a list or a map.
    pub(super) fn most_elements(self, release: Release) -> u64 {
        const ROOM: u64 = MAX_REQUEST_BYTES - 2;
        let own = self.constraints();
        let limit = |pick: fn(&Constraints) -> Option<i64>| {
            own.and_then(pick).map(|limit| limit.max(0) as u64)
        };
        let fitting =
            |overhead| ROOM / (self.element().map_or(0, Declared::least_bytes) + overhead);
        let length = match self.role {
            Role::Name(longest) if release.since(37) => Some(longest.into()),
            _ => limit(|own| own.length.max),
        };
        // A character takes up to four bytes.
        let bytes = length.map(|length| length.wrapping_mul(4));
        match self.outer_tag() {
            Some(Tag::List) => limit(|own| own.items.max).unwrap_or_else(|| fitting(1)),
            Some(Tag::Map) => limit(|own| own.properties.max).unwrap_or_else(|| fitting(6)),
            Some(Tag::Bytes) => length.unwrap_or(ROOM),
            Some(Tag::Timestamp) if self.is_date() => 12,
            Some(Tag::Timestamp | Tag::Duration) => 32,
            Some(Tag::Dyn) => bytes.unwrap_or(ROOM),
            Some(Tag::String) => {
                let choices = own.into_iter().flat_map(|own| own.allowed.iter());
                let longest = choices.map(|choice| choice.text().len() as u64).max();
                bytes.or(longest).unwrap_or(ROOM)
            }
            _ => 0,
        }
    }
}
