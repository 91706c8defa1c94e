//! Types, and their names in messages.

use std::fmt;

use crate::cel::Declared;
use crate::value::Str;

/// A type without its parameters, which is all that a value knows of its own.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::cel) enum Tag {
    Dyn,
    /// The type of what has been reported already. It fits anywhere.
    Error,
    Null,
    Bool,
    Int,
    Uint,
    Double,
    String,
    Bytes,
    Duration,
    Timestamp,
    List,
    Map,
    Optional,
    Type,
    Ip,
    Cidr,
    Url,
    Quantity,
    Semver,
    Format,
    Object,
    /// A type yet to be inferred, by its number.
    Variable(u32),
}

/// Each type's word in the table of functions, and its name in CEL.
const NAMES: [(Tag, &str, &str); 21] = [
    (Tag::Dyn, "dyn", "dyn"),
    (Tag::Error, "error", "!error!"),
    (Tag::Null, "null", "null_type"),
    (Tag::Bool, "bool", "bool"),
    (Tag::Int, "int", "int"),
    (Tag::Uint, "uint", "uint"),
    (Tag::Double, "double", "double"),
    (Tag::String, "string", "string"),
    (Tag::Bytes, "bytes", "bytes"),
    (Tag::Duration, "duration", "google.protobuf.Duration"),
    (Tag::Timestamp, "timestamp", "google.protobuf.Timestamp"),
    (Tag::List, "list", "list"),
    (Tag::Map, "map", "map"),
    (Tag::Optional, "optional", "optional_type"),
    (Tag::Type, "type", "type"),
    (Tag::Ip, "ip", "net.IP"),
    (Tag::Cidr, "cidr", "net.CIDR"),
    (Tag::Url, "url", "kubernetes.URL"),
    (Tag::Quantity, "quantity", "kubernetes.Quantity"),
    (Tag::Semver, "semver", "kubernetes.Semver"),
    (Tag::Format, "format", "kubernetes.NamedFormat"),
];

impl Tag {
    pub fn name(self) -> &'static str {
        let known = NAMES.iter().find(|(tag, ..)| *tag == self);
        known.map_or("object", |(.., name)| name)
    }

    /// The type that an expression can name so.
    pub fn named(name: &str) -> Option<Tag> {
        let (tag, ..) = NAMES.iter().find(|(.., known)| *known == name)?;
        Some(*tag).filter(|tag| *tag != Tag::Dyn && !tag.is_struct())
    }

    pub fn is_struct(self) -> bool {
        matches!(
            self,
            Tag::Object | Tag::Url | Tag::Quantity | Tag::Semver | Tag::Format
        )
    }

    pub fn is_primitive(self) -> bool {
        matches!(
            self,
            Tag::Bool | Tag::Int | Tag::Uint | Tag::Double | Tag::String
        )
    }

    pub fn is_variable(self) -> bool {
        matches!(self, Tag::Variable(_))
    }

    fn arity(self) -> usize {
        match self {
            Tag::Map => 2,
            Tag::List | Tag::Optional | Tag::Type => 1,
            _ => 0,
        }
    }
}

#[derive(Clone)]
pub(in crate::cel) struct Type<'a> {
    pub tag: Tag,
    pub parameters: Vec<Type<'a>>,
    /// An object's name and schema. Two objects are of one type only if they are at one place in
    /// the schema, which the name spells.
    pub object: Option<(Str, Declared<'a>)>,
}

impl<'a> Type<'a> {
    pub fn new(tag: Tag, parameters: Vec<Type<'a>>) -> Type<'a> {
        Type {
            tag,
            parameters,
            object: None,
        }
    }

    /// With `dyn` for any parameters.
    pub fn of(tag: Tag) -> Type<'a> {
        Type::new(tag, vec![Type::new(Tag::Dyn, Vec::new()); tag.arity()])
    }

    pub fn wrapped(self, tag: Tag) -> Type<'a> {
        Type::new(tag, vec![self])
    }

    pub fn declared(node: Declared<'a>, name: &str) -> Type<'a> {
        match (node.outer_tag().unwrap_or(Tag::Dyn), node.element()) {
            (Tag::List, Some(items)) => {
                Type::declared(items, &format!("{name}.@idx")).wrapped(Tag::List)
            }
            (Tag::Map, Some(values)) => {
                let values = Type::declared(values, &format!("{name}.@elem"));
                Type::new(Tag::Map, vec![Type::of(Tag::String), values])
            }
            (tag, _) => Type {
                object: (tag == Tag::Object).then(|| (name.into(), node)),
                ..Type::of(tag)
            },
        }
    }

    /// The types in an overload's text. Its `A` and `B` become the variables from `first` on.
    pub fn listed(overload: &str, first: u32) -> Vec<Type<'a>> {
        // Read backwards, each type finds its parameters on the stack.
        let mut stack = Vec::new();
        for word in overload.rsplit(|c: char| !c.is_ascii_alphabetic()) {
            let tag = match NAMES.iter().find(|(_, known, _)| *known == word) {
                Some((tag, ..)) => *tag,
                None if word.is_empty() => continue,
                None => Tag::Variable(first + u32::from(word == "B")),
            };
            let parameters = (0..tag.arity()).filter_map(|_| stack.pop()).collect();
            stack.push(Type::new(tag, parameters));
        }
        stack.reverse();
        stack
    }

    /// What an optional holds, or else the type itself.
    pub fn unwrapped(&self) -> &Type<'a> {
        match self.tag {
            Tag::Optional => &self.parameters[0],
            _ => self,
        }
    }

    pub fn object_name(&self) -> Option<&Str> {
        self.object.as_ref().map(|(name, _)| name)
    }
}

impl PartialEq for Type<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.tag == other.tag
            && self.parameters == other.parameters
            && self.object_name() == other.object_name()
    }
}

impl fmt::Display for Type<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tag {
            Tag::Null => f.write_str("null"),
            Tag::Duration => f.write_str("duration"),
            Tag::Timestamp => f.write_str("timestamp"),
            Tag::Variable(number) => write!(f, "_var{number}"),
            tag => f.write_str(self.object_name().map_or(tag.name(), Str::as_str)),
        }?;
        match &self.parameters[..] {
            [one] => write!(f, "({one})"),
            [key, value] => write!(f, "({key}, {value})"),
            _ => Ok(()),
        }
    }
}
