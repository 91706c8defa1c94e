//! From the text of an expression to its tree.

mod issues;
mod lexer;
mod macros;
mod parser;

pub(super) use issues::Issues;
pub(super) use parser::parse;

use super::Rejection;
use super::functions::Function;
use super::runtime::Val;
use super::typing::Tag;
use crate::schema::Pattern;
use crate::value::Str;

/// Every walk of a tree, of a type or of a value that the expression builds recurses, so this
/// bounds the stack.
const MAX_DEPTH: usize = 200;
/// Some macros repeat their receiver, so a chain of them doubles with each link. This is how
/// often a walk may meet a node, on average.
const MAX_VISITS: usize = 64;

/// The variable in which a macro gathers its result. No expression can spell it.
pub(super) const ACCUMULATOR: &str = "@result";

/// The position of a node in its [`Tree`].
pub(super) type Id = usize;

/// Children come before their parents.
#[derive(Debug, Default)]
pub(super) struct Tree {
    pub nodes: Vec<Node>,
    pub root: Id,
}

#[derive(Debug)]
pub(super) struct Node {
    /// The byte of the source that errors point to.
    pub at: usize,
    pub form: Form,
    pub children: Vec<Id>,
    /// Whether this is an item or a map's value written with `?`, which is left out if it is none.
    pub is_optional: bool,
    depth: usize,
    weight: usize,
}

#[derive(Debug)]
pub(super) enum Form {
    Constant(Val<'static>),
    Name(Str),
    Select(Str, Selection),
    /// A receiver is the first child.
    Call(Box<Call>),
    List,
    /// Keys and values alternate.
    Map,
    /// The construction of a protocol buffer.
    Message(Str),
    /// What a macro expands to. The children are the range, the accumulator's first value, the
    /// condition, the step and the result.
    Loop(Box<Variables>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Selection {
    Plain,
    /// `a.?b`
    Optional,
    /// `has(a.b)`
    Presence,
}

#[derive(Clone, Debug)]
pub(super) struct Variables {
    pub accumulator: Str,
    /// An item or a key, or an index or a key and then its value. A mere binding has none.
    pub iterated: Vec<Str>,
}

/// The checker fills in all but the first two.
#[derive(Debug)]
pub(super) struct Call {
    pub name: Str,
    pub is_member: bool,
    pub function: Function,
    /// Whether one overload alone fits. If several do, the server charges a flat cost.
    pub is_resolved: bool,
    /// What the first overload that fits gives, which decides the sum of an empty list.
    pub result: Tag,
    /// A regular expression that is a constant.
    pub pattern: Option<Pattern>,
}

impl Tree {
    fn add(&mut self, at: usize, form: Form, children: &[Id]) -> Result<Id, Rejection> {
        let (mut depth, mut weight) = (0, 1);
        for child in children.iter().map(|&child| &self.nodes[child]) {
            // The body of a loop can wrap what its range has built.
            depth = match form {
                Form::Loop(_) => depth + child.depth,
                _ => depth.max(child.depth + 1),
            };
            weight = child.weight.saturating_add(weight);
        }
        if depth > MAX_DEPTH || weight > MAX_VISITS * (self.nodes.len() + 1) {
            return Err(Rejection::Unknown);
        }
        self.nodes.push(Node {
            at,
            form,
            children: children.to_vec(),
            is_optional: false,
            depth,
            weight,
        });
        Ok(self.nodes.len() - 1)
    }

    fn call(
        &mut self,
        at: usize,
        name: &str,
        is_member: bool,
        operands: &[Id],
    ) -> Result<Id, Rejection> {
        let call = Call {
            name: name.into(),
            is_member,
            function: Function::Dyn,
            is_resolved: false,
            result: Tag::Dyn,
            pattern: None,
        };
        self.add(at, Form::Call(Box::new(call)), operands)
    }

    pub fn constant(&self, id: Id) -> Option<&Val<'static>> {
        match &self.nodes[id].form {
            Form::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The text of a name such as `format` or `google.protobuf.Duration`.
    pub fn dotted_name(&self, id: Id) -> Option<String> {
        let node = &self.nodes[id];
        match &node.form {
            Form::Name(name) => Some(name.trim_start_matches('.').to_owned()),
            Form::Select(field, Selection::Plain) => {
                Some(self.dotted_name(node.children[0])? + "." + field)
            }
            _ => None,
        }
    }
}
