//! Calls that stand for loops and tests.
//!
//! Each expands to the very tree that the server builds, because its types, its errors and its cost
//! all follow from that tree.

use super::parser::{Parsed, Parser};
use super::{ACCUMULATOR, Form, Id, Selection, Tree, Variables};
use crate::cel::Rejection;
use crate::cel::runtime::Val;
use crate::value::Str;

#[derive(Clone, Copy, PartialEq)]
enum Macro {
    All,
    Exists,
    ExistsOne,
    Filter,
    ToList,
    ToMap,
    ToEntries,
    SortBy,
    OptionalMap,
    OptionalFlatMap,
}

impl Parser<'_> {
    /// `None` for an ordinary call.
    pub(super) fn expand(
        &mut self,
        at: usize,
        name: &str,
        is_member: bool,
        operands: &[Id],
    ) -> Result<Option<Id>, Rejection> {
        if let ("has", false, &[operand]) = (name, is_member, operands) {
            let node = &mut self.tree.nodes[operand];
            match &mut node.form {
                Form::Select(_, selection) if *selection != Selection::Optional => {
                    (*selection, node.at) = (Selection::Presence, at);
                }
                _ => self.complain(operand, "invalid argument to has() macro"),
            }
            return Ok(Some(operand));
        }
        let (true, [receiver, arguments @ ..]) = (is_member, operands) else {
            return Ok(None);
        };
        let (kind, count) = match (name, arguments.len()) {
            ("all", length @ (2 | 3)) => (Macro::All, length - 1),
            ("exists", length @ (2 | 3)) => (Macro::Exists, length - 1),
            ("exists_one" | "existsOne", length @ (2 | 3)) => (Macro::ExistsOne, length - 1),
            ("filter", 2) => (Macro::Filter, 1),
            ("map", 2 | 3) => (Macro::ToList, 1),
            ("transformList", 3 | 4) => (Macro::ToList, 2),
            ("transformMap", 3 | 4) => (Macro::ToMap, 2),
            ("transformMapEntry", 3 | 4) => (Macro::ToEntries, 2),
            ("sortBy", 2) if self.environment.has_library_of(34) => (Macro::SortBy, 1),
            ("optMap", 2) => (Macro::OptionalMap, 1),
            ("optFlatMap", 2) => (Macro::OptionalFlatMap, 1),
            _ => return Ok(None),
        };
        let (variables, body) = arguments.split_at(count);
        let Some(names) = self.variables(kind, name, variables) else {
            return Ok(Some(*receiver));
        };
        let form = &self.tree.nodes[*receiver].form;
        if kind == Macro::SortBy && matches!(form, Form::Constant(_) | Form::Map) {
            self.complain(
                *receiver,
                "sortBy can only be applied to a list, identifier, comprehension, call or select \
                 expression",
            );
        }
        let tree = &mut self.tree;
        let mut builder = Builder { tree, at };
        match kind {
            Macro::SortBy => builder.sort_by(*receiver, names, body),
            Macro::OptionalMap | Macro::OptionalFlatMap => {
                builder.optional_map(kind, *receiver, &names[0], body[0])
            }
            _ => builder.comprehension(kind, *receiver, names, body),
        }
        .map(Some)
    }

    fn complain(&mut self, id: Id, message: &str) {
        self.issues.add(self.tree.nodes[id].at, message.into());
    }

    fn variables(&mut self, kind: Macro, macro_name: &str, ids: &[Id]) -> Option<Vec<Str>> {
        let mut names = Vec::new();
        for &id in ids {
            let fault = match &self.tree.nodes[id].form {
                Form::Name(name) if names.contains(name) => {
                    format!("duplicate variable name: {name}")
                }
                Form::Name(name) if name == "__result__" => {
                    "iteration variable overwrites accumulator variable".into()
                }
                Form::Name(name) => {
                    names.push(name.clone());
                    continue;
                }
                _ => match (kind, ids.len()) {
                    (Macro::OptionalMap | Macro::OptionalFlatMap, _) => {
                        format!("{macro_name}() variable name must be a simple identifier")
                    }
                    (Macro::Filter | Macro::ToList | Macro::SortBy, 1) => {
                        "argument is not an identifier".into()
                    }
                    _ => "argument must be a simple name".into(),
                },
            };
            self.complain(id, &fault);
            return None;
        }
        Some(names)
    }
}

/// Adds nodes that all point to the macro's call.
struct Builder<'t> {
    tree: &'t mut Tree,
    at: usize,
}

impl Builder<'_> {
    fn leaf(&mut self, form: Form) -> Parsed {
        self.tree.add(self.at, form, &[])
    }

    fn name(&mut self, name: &str) -> Parsed {
        self.leaf(Form::Name(name.into()))
    }

    fn call(&mut self, name: &str, operands: &[Id]) -> Parsed {
        self.tree.call(self.at, name, false, operands)
    }

    fn repeat(&mut self, accumulator: &str, iterated: Vec<Str>, parts: [Id; 5]) -> Parsed {
        let variables = Variables {
            accumulator: accumulator.into(),
            iterated,
        };
        self.tree
            .add(self.at, Form::Loop(Box::new(variables)), &parts)
    }

    /// `body` is the predicate or the transform, or a filter and then the transform.
    fn comprehension(&mut self, kind: Macro, range: Id, names: Vec<Str>, body: &[Id]) -> Parsed {
        let (sum, last) = (self.name(ACCUMULATOR)?, body[body.len() - 1]);
        let mut condition = self.leaf(Form::Constant(Val::Bool(true)))?;
        let (mut filter, mut result) = ((body.len() > 1).then_some(body[0]), sum);
        let (first, mut step) = match kind {
            Macro::All | Macro::Exists => {
                let is_all = kind == Macro::All;
                let is_open = if is_all {
                    sum
                } else {
                    self.call("!_", &[sum])?
                };
                condition = self.call("@not_strictly_false", &[is_open])?;
                let operator = if is_all { "_&&_" } else { "_||_" };
                let step = self.call(operator, &[sum, last])?;
                (Form::Constant(Val::Bool(is_all)), step)
            }
            Macro::ExistsOne => {
                let one = self.leaf(Form::Constant(Val::Int(1)))?;
                (filter, result) = (Some(last), self.call("_==_", &[sum, one])?);
                (Form::Constant(Val::Int(0)), self.call("_+_", &[sum, one])?)
            }
            Macro::ToMap => {
                let key = self.name(&names[0])?;
                (Form::Map, self.call("cel.@mapInsert", &[sum, key, last])?)
            }
            Macro::ToEntries => (Form::Map, self.call("cel.@mapInsert", &[sum, last])?),
            _ => {
                let mut item = last;
                if kind == Macro::Filter {
                    (filter, item) = (Some(last), self.name(&names[0])?);
                }
                let addition = self.tree.add(self.at, Form::List, &[item])?;
                (Form::List, self.call("@append", &[sum, addition])?)
            }
        };
        if let Some(filter) = filter {
            step = self.call("_?_:_", &[filter, step, sum])?;
        }
        let first = self.leaf(first)?;
        self.repeat(ACCUMULATOR, names, [range, first, condition, step, result])
    }

    /// A loop over nothing, whose accumulator gives `value` a name in `body`.
    fn bind(&mut self, name: &str, value: Id, body: Id) -> Parsed {
        let (range, step) = (self.leaf(Form::List)?, self.name(name)?);
        let condition = self.leaf(Form::Constant(Val::Bool(false)))?;
        self.repeat(name, Vec::new(), [range, value, condition, step, body])
    }

    fn sort_by(&mut self, list: Id, names: Vec<Str>, body: &[Id]) -> Parsed {
        const INPUT: &str = "@input";
        let input = self.name(INPUT)?;
        let keys = self.comprehension(Macro::ToList, input, names, body)?;
        let operands = [input, keys];
        let sorted = (self.tree).call(self.at, "@sortByAssociatedKeys", true, &operands)?;
        self.bind(INPUT, list, sorted)
    }

    fn optional_map(&mut self, kind: Macro, optional: Id, name: &str, body: Id) -> Parsed {
        let has_value = self.tree.call(self.at, "hasValue", true, &[optional])?;
        let value = self.tree.call(self.at, "value", true, &[optional])?;
        let mut mapped = self.bind(name, value, body)?;
        if kind == Macro::OptionalMap {
            mapped = self.call("optional.of", &[mapped])?;
        }
        let none = self.call("optional.none", &[])?;
        self.call("_?_:_", &[has_value, mapped, none])
    }
}
