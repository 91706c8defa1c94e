//! FieldsV1, the form that a set takes in `metadata.managedFields`.

use std::fmt;

use super::{Element, FieldSet, Node, RecentTrees};
use crate::text::parse_json;
use crate::value::{Escaping, JsonWriter, Map, Quoted, Str, Value};

/// The key that marks a node with children as a member.
const ITSELF: Str = Str::constant(".");

/// Why a FieldsV1 tree cannot be read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum FieldsError {
    NotAnObject,
    BadKey(Str),
}

impl fmt::Display for FieldsError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            FieldsError::NotAnObject => f.write_str("every value in fieldsV1 must be an object"),
            FieldsError::BadKey(key) => write!(f, "{} is not a path element", Quoted(key)),
        }
    }
}

/// The server reads a key's numbers as floats. That shows from a million up, where Go prints
/// `1e+06`.
fn through_float(value: &Value) -> Option<Value> {
    value
        .as_i64()
        .filter(|number| number.unsigned_abs() >= 1_000_000)
        .map(|number| Value::Float(number as f64))
}

/// `None` for a kind of element from a later version, which the server skips.
fn decode_element(key: &Str) -> Result<Option<Element>, FieldsError> {
    let bad = || FieldsError::BadKey(key.clone());
    let (Some(b':'), Some(rest)) = (key.as_bytes().get(1), key.get(2..)) else {
        return Err(bad());
    };
    let json = || parse_json(rest).map_err(|_| bad());
    Ok(Some(match key.as_bytes()[0] {
        b'f' => Element::Field(rest.into()),
        b'i' => Element::Index(rest.parse().map_err(|_| bad())?),
        b'v' => Element::Value(json().map(|value| through_float(&value).unwrap_or(value))?),
        b'k' => Element::Key(match json()? {
            Value::Map(key) => key
                .rewrite(|_, value| through_float(value).into())
                .unwrap_or(key),
            Value::Null => Map::default(),
            _ => return Err(bad()),
        }),
        _ => return Ok(None),
    }))
}

fn encode_element(element: &Element, out: &mut JsonWriter) {
    let (prefix, value) = match element {
        Element::Field(name) => {
            out.raw("f:");
            return out.raw(name);
        }
        Element::Key(key) => ("k:", Value::Map(key.clone())),
        Element::Value(value) => ("v:", value.clone()),
        Element::Index(index) => ("i:", Value::Int(*index)),
    };
    out.raw(prefix);
    out.value(&value);
}

struct Decoder {
    /// Whether encoding the set would give back the tree read so far.
    canonical: bool,
    scratch: JsonWriter,
}

impl Decoder {
    fn tree(&mut self, tree: &Value) -> Result<FieldSet, FieldsError> {
        if !matches!(tree, Value::Map(_) | Value::Null) {
            return Err(FieldsError::NotAnObject);
        }
        self.canonical &= !tree.is_null();
        let mut nodes = Vec::with_capacity(tree.entries().len());
        // The items of a list mostly have the same fields, and then share one set.
        let mut last = (&Value::empty_map(), FieldSet::default());
        for (key, subtree) in tree.entries() {
            if *key == ITSELF {
                self.canonical &= tree.entries().len() > 1 && *subtree == Value::empty_map();
                continue;
            }
            let Some(element) = decode_element(key)? else {
                self.canonical = false;
                continue;
            };
            if element.as_field().is_none() {
                self.scratch.clear();
                encode_element(&element, &mut self.scratch);
                self.canonical &= key.as_bytes() == self.scratch.as_bytes();
            }
            let is_leaf = subtree.as_map().is_some_and(Map::is_empty);
            if !is_leaf && subtree != last.0 {
                last = (subtree, self.tree(subtree)?);
            }
            let children = if is_leaf {
                FieldSet::default()
            } else {
                last.1.clone()
            };
            let member = children.is_empty()
                || subtree
                    .as_map()
                    .is_some_and(|map| map.find((&ITSELF).into()).is_some());
            nodes.push(Node {
                element,
                member,
                children,
            });
        }
        Ok(FieldSet::from_nodes(nodes))
    }
}

impl FieldSet {
    /// The set, and whether the tree is spelled exactly as [`FieldSet::to_fields_v1`] would spell
    /// it.
    pub fn from_fields_v1(tree: &Value) -> Result<(FieldSet, bool), FieldsError> {
        RecentTrees::decode(tree, |tree| {
            let mut decoder = Decoder {
                canonical: tree.get(".").is_none(),
                scratch: JsonWriter::new(Escaping::FieldsV1),
            };
            Ok((decoder.tree(tree)?, decoder.canonical))
        })
    }

    pub fn to_fields_v1(&self) -> Value {
        fn encode(
            set: &FieldSet,
            member: bool,
            stack: &mut Vec<(Str, Value)>,
            key: &mut JsonWriter,
        ) -> Value {
            let start = stack.len();
            if member && !set.is_empty() {
                stack.push((ITSELF, Value::empty_map()));
            }
            let mut last: Option<&Node> = None;
            for node in set.nodes() {
                let is_alike = last.replace(node).is_some_and(|last| {
                    last.member == node.member && last.children == node.children
                });
                let subtree = match stack.last() {
                    Some((_, subtree)) if is_alike => subtree.clone(),
                    _ => encode(&node.children, node.member, stack, key),
                };
                key.clear();
                encode_element(&node.element, key);
                stack.push((key.as_str().into(), subtree));
            }
            Value::Map(Map::from_stack(stack, start, &mut |_| ()))
        }
        encode(
            self,
            false,
            &mut Vec::new(),
            &mut JsonWriter::new(Escaping::FieldsV1),
        )
    }
}
