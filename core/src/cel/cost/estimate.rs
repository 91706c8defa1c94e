//! The most that an expression can cost, from the sizes that its schema allows.

use super::paths::{Path, Paths, Step};
use crate::cel::Declared;
use crate::cel::functions::Function;
use crate::cel::runtime::Val;
use crate::cel::syntax::{Call, Form, Id, Selection, Tree, Variables};
use crate::cel::typing::{Checked, Tag};
use crate::release::Release;

/// The length of a string, or the number of items.
#[derive(Clone, Copy)]
pub(super) struct Size {
    pub min: u64,
    pub max: u64,
}

impl Size {
    pub const UNKNOWN: Size = Size::up_to(u64::MAX);

    pub const fn up_to(max: u64) -> Size {
        Size { min: 0, max }
    }

    pub fn exactly(size: u64) -> Size {
        Size {
            min: size,
            max: size,
        }
    }

    pub fn union(self, other: Size) -> Size {
        Size {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    pub fn plus(self, other: Size) -> Size {
        Size {
            min: self.min.saturating_add(other.min),
            max: self.max.saturating_add(other.max),
        }
    }

    pub fn times(self, other: Size) -> Size {
        Size {
            min: self.min.saturating_mul(other.min),
            max: self.max.saturating_mul(other.max),
        }
    }
}

/// The sizes of what is in a list or map that the expression builds.
#[derive(Clone, Copy)]
struct Entries {
    is_list: bool,
    key: Size,
    value: Size,
}

/// What is known of a node or a variable so far.
#[derive(Clone, Copy, Default)]
struct Facts {
    path: Path,
    size: Option<Size>,
    entries: Option<Entries>,
}

pub(super) struct Estimator<'t> {
    pub tree: &'t Tree,
    pub checked: &'t Checked<'t>,
    pub release: Release,
    paths: Paths<'t>,
    facts: Vec<Facts>,
    variables: Vec<(&'t str, Facts)>,
}

pub(in crate::cel) fn estimate(
    tree: &Tree,
    checked: &Checked,
    subject: Declared,
    release: Release,
) -> u64 {
    let mut estimator = Estimator {
        tree,
        checked,
        release,
        paths: Paths::new(subject, release),
        facts: vec![Facts::default(); tree.nodes.len()],
        variables: Vec::new(),
    };
    estimator.cost(tree.root)
}

impl<'t> Estimator<'t> {
    fn variable(&self, id: Id) -> Option<Facts> {
        let Form::Name(name) = &self.tree.nodes[id].form else {
            return None;
        };
        let mut variables = self.variables.iter();
        variables
            .rfind(|(known, _)| name == known)
            .map(|(_, facts)| *facts)
    }

    /// `None` if nothing bounds it.
    pub fn known_size(&mut self, id: Id) -> Option<Size> {
        let node = &self.tree.nodes[id];
        let written = match &node.form {
            Form::Constant(Val::Type(_)) => None,
            Form::Constant(value) => Some(value.size()),
            Form::List => Some(node.children.len() as u64),
            Form::Map => Some(node.children.len() as u64 / 2),
            _ => None,
        };
        let facts = &mut self.facts[id];
        facts.size = (facts.size.or(written.map(Size::exactly)))
            .or_else(|| self.paths.size(facts.path, false).map(Size::up_to));
        let mut found = &self.checked.types[id];
        while found.tag == Tag::Optional {
            found = found.unwrapped();
        }
        let is_scalar = matches!(
            found.tag,
            Tag::Bool | Tag::Int | Tag::Uint | Tag::Double | Tag::Duration | Tag::Timestamp
        );
        (facts.size.or(is_scalar.then(|| Size::exactly(1)))).or_else(|| self.variable(id)?.size)
    }

    pub fn size(&mut self, id: Id) -> Size {
        self.known_size(id).unwrap_or(Size::UNKNOWN)
    }

    /// The size of a list's items, as far as the schema tells.
    pub fn element_size(&self, id: Id) -> Size {
        (self.paths.size(self.facts[id].path, true)).map_or(Size::UNKNOWN, Size::up_to)
    }

    fn total(&mut self, ids: &[Id]) -> u64 {
        ids.iter()
            .fold(0, |sum, &id| self.cost(id).saturating_add(sum))
    }

    fn cost(&mut self, id: Id) -> u64 {
        let node = &self.tree.nodes[id];
        let children = &node.children[..];
        self.facts[id] = Facts::default();
        match &node.form {
            Form::Name(_) | Form::Constant(Val::Type(_)) => {
                self.facts[id] = match self.variable(id) {
                    Some(facts) => Facts {
                        size: None,
                        ..facts
                    },
                    None => Facts {
                        path: self.paths.append(Path::default(), Step::Position),
                        ..Facts::default()
                    },
                };
                1
            }
            Form::Constant(_) | Form::Message(_) => 0,
            Form::Select(_, Selection::Presence) => self.total(children),
            Form::Select(_, Selection::Optional) => self.total(children).saturating_add(1),
            Form::Select(field, Selection::Plain) => {
                let cost = self.total(children);
                self.extend(id, children[0], Step::Name(field));
                let tag = self.checked.types[children[0]].tag;
                cost.saturating_add(matches!(tag, Tag::Map | Tag::Object).into())
            }
            Form::Call(call) => self.call(id, call, children),
            Form::List => self.collection(id, true).saturating_add(super::LIST),
            Form::Map => self.collection(id, false).saturating_add(super::MAP),
            Form::Loop(variables) => self.repeat(id, variables, children),
        }
    }

    fn extend(&mut self, id: Id, operand: Id, step: Step<'t>) {
        self.facts[id].path = self.paths.append(self.facts[operand].path, step);
    }

    fn copy_sizes(&mut self, id: Id, from: Id) {
        self.facts[id].size = self.known_size(from);
        self.facts[id].entries = self.facts[from].entries;
    }

    fn collection(&mut self, id: Id, is_list: bool) -> u64 {
        let (mut cost, mut sizes) = (0, [None::<Size>; 2]);
        for (index, &child) in self.tree.nodes[id].children.iter().enumerate() {
            cost = self.cost(child).saturating_add(cost);
            let size = self.size(child);
            let so_far = &mut sizes[if is_list { 1 } else { index % 2 }];
            *so_far = Some(so_far.unwrap_or(size).union(size));
        }
        let [key, value] = sizes.map(|size| size.unwrap_or(Size::exactly(0)));
        self.facts[id].entries = Some(Entries {
            is_list,
            key: if is_list { Size::exactly(1) } else { key },
            value,
        });
        cost
    }

    /// Gives a node the entries of two others, if both are known.
    fn merge_entries(&mut self, id: Id, a: Id, b: Id) {
        let both = self.facts[a].entries.zip(self.facts[b].entries);
        self.facts[id].entries = both.map(|(a, b)| Entries {
            key: a.key.union(b.key),
            value: a.value.union(b.value),
            ..a
        });
    }

    fn call(&mut self, id: Id, call: &Call, operands: &[Id]) -> u64 {
        // The receiver comes last, and each size is fixed before the next path can overwrite it.
        let (receiver, arguments) = operands.split_at(call.is_member.into());
        let mut costs = Vec::new();
        for &operand in arguments.iter().chain(receiver) {
            costs.push(self.cost(operand));
            self.known_size(operand);
        }
        let all = costs.iter().fold(0, |sum, cost| cost.saturating_add(sum));
        match (call.function, operands) {
            (Function::And | Function::Or, _) => return all,
            (Function::Conditional, &[_, then, otherwise]) => {
                self.facts[id].size = Some(self.size(then).union(self.size(otherwise)));
                self.merge_entries(id, then, otherwise);
                return costs[0].saturating_add(costs[1].max(costs[2]));
            }
            (Function::Dyn, &[operand]) => self.copy_sizes(id, operand),
            (Function::Add | Function::Append, &[a, b]) => self.merge_entries(id, a, b),
            _ => {}
        }
        let (mut most, mut size) = (0, None::<Size>);
        for overload in &self.checked.overloads[id] {
            let (cost, result) = self.overload(call, overload, operands);
            most = cost.max(most);
            size = result.map(|new| new.union(size.unwrap_or(new))).or(size);
            if call.function == Function::Index && overload[0].tag != Tag::Optional {
                size = self.facts[operands[0]].entries.map(|entries| entries.value);
                self.extend(id, operands[0], Step::Element);
            }
            size = size.or_else(|| self.known_size(id));
        }
        self.facts[id].size = size.or(self.facts[id].size);
        all.saturating_add(most)
    }

    fn repeat(&mut self, id: Id, variables: &'t Variables, parts: &[Id]) -> u64 {
        let &[range, first, condition, step, result] = parts else {
            return 0;
        };
        let (mut cost, outside) = (self.total(&[range, first]), self.variables.len());
        let size = self.known_size(first);
        let accumulator = Facts {
            size,
            ..self.facts[first]
        };
        self.variables.push((&variables.accumulator, accumulator));
        if variables.iterated.is_empty() {
            cost = self.cost(result).saturating_add(cost);
            self.copy_sizes(id, result);
            self.variables.truncate(outside);
            return cost;
        }
        let Facts { path, entries, .. } = self.facts[range];
        let is_list = entries.map_or(self.checked.types[range].tag == Tag::List, |e| e.is_list);
        for (index, name) in variables.iterated.iter().enumerate() {
            let is_value = index == 1 || is_list && variables.iterated.len() == 1;
            let step = match (is_value, is_list) {
                (true, _) => Step::Element,
                (false, true) => Step::Position,
                (false, false) => Step::Key,
            };
            let facts = Facts {
                path: self.paths.append(path, step),
                size: entries.map(|entries| if is_value { entries.value } else { entries.key }),
                entries: None,
            };
            self.variables.push((name, facts));
        }
        let each = self.total(&[condition, step]);
        self.variables.truncate(outside + 1);
        cost = self.cost(result).saturating_add(cost);
        self.variables.truncate(outside);
        let count = self.size(range);
        if let Form::Constant(_) = self.tree.nodes[first].form {
            self.facts[id].size = size;
        } else {
            self.facts[id].size = Some(count);
            self.facts[id].entries = self.facts[step].entries;
        }
        cost.saturating_add(count.max.saturating_mul(each))
    }
}
