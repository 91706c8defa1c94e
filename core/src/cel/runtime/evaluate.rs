//! Walks a checked tree, and counts what the server would charge on the way.

use std::sync::Arc;

use super::{Entries, Evaluated, Fault, List, Map, Meter, Val};
use crate::cel::functions::Function;
use crate::cel::syntax::{ACCUMULATOR, Call, Form, Id, Selection, Tree, Variables};
use crate::cel::{Declared, cost, library};

struct Evaluator<'a, 'm> {
    tree: &'a Tree,
    /// The innermost last. One that holds an error fails only what reads it.
    variables: Vec<(&'a str, Evaluated<'a>)>,
    meter: &'m mut Meter,
}

pub(in crate::cel) fn evaluate<'a>(
    tree: &'a Tree,
    variables: Vec<(&'a str, Evaluated<'a>)>,
    meter: &mut Meter,
) -> Evaluated<'a> {
    meter.cost = 0;
    let mut evaluator = Evaluator {
        tree,
        variables,
        meter,
    };
    evaluator.value(tree.root)
}

/// Lets an error pass as a value, unless it ends the evaluation.
fn survived(result: Evaluated) -> Result<Evaluated, Fault> {
    match result {
        Err(fault) if fault.is_final() => Err(fault),
        result => Ok(result),
    }
}

impl<'a> Evaluator<'a, '_> {
    /// Whether a node selects from another, or indexes it.
    fn is_step(&self, id: Id) -> bool {
        match &self.tree.nodes[id].form {
            Form::Select(_, selection) => *selection != Selection::Presence,
            Form::Call(call) => matches!(call.function, Function::Index | Function::OptionalIndex),
            _ => false,
        }
    }

    /// A variable with all the steps from it costs one, and each step one more.
    fn value(&mut self, id: Id) -> Evaluated<'a> {
        let result = survived(self.part(id))?;
        if self.is_step(id) || matches!(self.tree.nodes[id].form, Form::Name(_)) {
            self.meter.charge(1)?;
        }
        result
    }

    /// The value of a node that a chain of steps starts at or passes through.
    fn part(&mut self, id: Id) -> Evaluated<'a> {
        self.meter.work(1)?;
        let node = &self.tree.nodes[id];
        let children = &node.children[..];
        match &node.form {
            Form::Constant(value) => Ok(value.clone()),
            Form::Name(name) => {
                let variable = self.variables.iter().rfind(|(known, _)| name == known);
                Ok(match variable.ok_or(Fault::Unknown)?.1.clone()? {
                    Val::Optional(Some(inner)) => Val::optional(Some(self.unwrapped(&inner))),
                    other => other,
                })
            }
            Form::Select(field, selection) => {
                let operand = self.part(children[0])?;
                self.step(
                    children[0],
                    operand,
                    &Val::String(field.clone()),
                    *selection,
                )
            }
            Form::Call(call) => self.call(call, children),
            Form::List => self.collection(children, true),
            Form::Map => self.collection(children, false),
            Form::Loop(variables) => self.repeat(variables, children),
            Form::Message(_) => Err(Fault::Unknown),
        }
    }

    /// What an optional holds, once it was read from a variable or given by a call. Older servers
    /// drop its schema there, so a null counts as set and an escaped name is not found.
    fn unwrapped(&self, inner: &Val<'a>) -> Val<'a> {
        match *inner {
            _ if self.meter.release.since(37) => inner.clone(),
            Val::Map(Map::Data(value, _)) => Val::Map(Map::Data(value, Declared::untyped())),
            Val::List(List::Data(items, _)) => Val::List(List::Data(items, Declared::untyped())),
            _ => inner.clone(),
        }
    }

    fn step(&mut self, from: Id, outer: Val<'a>, key: &Val, selection: Selection) -> Evaluated<'a> {
        self.meter.text(key.bytes())?;
        let is_required = selection == Selection::Plain && !matches!(outer, Val::Optional(_));
        let outer = match outer {
            Val::Optional(Some(inner)) if self.is_step(from) => (*inner).clone(),
            Val::Optional(Some(inner)) => self.unwrapped(&inner),
            other => other,
        };
        let found = match (&outer, key.whole()) {
            (Val::Map(map), _) => map.find(key),
            (Val::List(list), Some(index)) => {
                let index = usize::try_from(index).ok().filter(|at| *at < list.len());
                index.map(|index| list.get(index))
            }
            (Val::List(_), None) => Some(Err(match key {
                Val::Double(_) | Val::Uint(_) => format!("unsupported index value {key} in list"),
                _ => format!("unsupported index type '{}' in list", key.tag().name()),
            }
            .into())),
            _ => None,
        };
        if found.is_some() || is_required || selection == Selection::Presence {
            self.meter.charge(1)?;
        }
        match found.transpose()? {
            found if selection == Selection::Presence => Ok(Val::Bool(found.is_some())),
            found if !is_required => Ok(Val::optional(found)),
            Some(found) => Ok(found),
            None if matches!(outer, Val::List(_)) => {
                Err(format!("index out of bounds: {key}").into())
            }
            None => Err(format!("no such key: {key}").into()),
        }
    }

    fn call(&mut self, call: &'a Call, operands: &[Id]) -> Evaluated<'a> {
        match (call.function, operands) {
            (Function::And | Function::Or, _) => {
                self.logical(call.function == Function::Or, operands)
            }
            (Function::Conditional, &[condition, then, otherwise]) => {
                match self.value(condition)? {
                    Val::Bool(holds) => self.part(if holds { then } else { otherwise }),
                    _ => Err(Fault::no_overload()),
                }
            }
            (Function::Index | Function::OptionalIndex, &[operand, key]) => {
                let selection = match call.function {
                    Function::Index => Selection::Plain,
                    _ => Selection::Optional,
                };
                match self.part(operand)? {
                    none @ Val::Optional(None) => Ok(none),
                    outer => {
                        let key = self.part(key)?;
                        self.step(operand, outer, &key, selection)
                    }
                }
            }
            (Function::OrOptional | Function::OrValue, &[optional, otherwise]) => {
                match self.value(optional)? {
                    Val::Optional(None) => self.value(otherwise),
                    Val::Optional(Some(value)) if call.function == Function::OrValue => {
                        Ok((*value).clone())
                    }
                    some @ Val::Optional(_) => Ok(some),
                    _ if self.meter.release.since(37) => Err(Fault::no_overload()),
                    other => Ok(other),
                }
            }
            _ => self.strict(call, operands),
        }
    }

    /// Either side decides if it is `decisive`, though the other be an error.
    fn logical(&mut self, decisive: bool, operands: &[Id]) -> Evaluated<'a> {
        let mut result = Ok(Val::Bool(!decisive));
        for &operand in operands {
            match survived(self.value(operand))? {
                Ok(Val::Bool(holds)) if holds == decisive => return Ok(Val::Bool(decisive)),
                Ok(Val::Bool(_)) => {}
                other => result = result.and(other).and(Err(Fault::no_overload())),
            }
        }
        result
    }

    /// A call that needs all its operands.
    fn strict(&mut self, call: &'a Call, ids: &[Id]) -> Evaluated<'a> {
        let (mut operands, mut fault) = (Vec::with_capacity(ids.len()), None);
        for &id in ids {
            let operand = survived(self.value(id))?.unwrap_or_else(|error| {
                fault.get_or_insert(error);
                Val::Null
            });
            self.meter.text(operand.bytes())?;
            operands.push(operand);
        }
        let result = survived(match (call.function, fault) {
            (Function::NotStrictlyFalse, _) => {
                Ok(Val::Bool(!matches!(operands[0], Val::Bool(false))))
            }
            (_, Some(fault)) => Err(fault),
            (Function::Append | Function::Insert, None) => self.accumulate(&mut operands),
            (_, None) => library::call(call, &operands, self.meter),
        })?;
        // The server turns a constant list into a set, and charges nothing for looking in it.
        let is_free = call.function == Function::In
            && matches!(self.tree.constant(ids[1]), Some(Val::List(list))
                if list.get(0).is_ok_and(|first| first.tag().is_primitive()));
        if !is_free {
            let shown = result.as_ref().unwrap_or(&Val::Null);
            let cost = cost::of_call(call, &operands, shown, self.meter)?;
            self.meter.charge(cost)?;
        }
        result
    }

    /// Adds to a macro's result in place, which takes it out of its variable first.
    fn accumulate(&mut self, operands: &mut Vec<Val<'a>>) -> Evaluated<'a> {
        self.meter.items(4)?;
        let mut variables = self.variables.iter_mut();
        if let Some((_, held)) = variables.rfind(|(name, _)| *name == ACCUMULATOR) {
            *held = Ok(Val::Null);
        }
        // The empty list or map that a loop starts from is a constant, and stays shared.
        match (operands.remove(0), &operands[..]) {
            (Val::List(List::Built(mut items, _)), [Val::List(addition)]) => {
                let mut items = Arc::get_mut(&mut items)
                    .map(std::mem::take)
                    .unwrap_or_default();
                items.push(addition.get(0)?);
                Ok(Val::list(items))
            }
            (Val::Map(Map::Built(mut entries)), addition) => {
                let entries = Arc::get_mut(&mut entries).map(std::mem::take);
                let mut entries = entries.unwrap_or_default();
                let mut insert = |key: &Val<'a>, value| match entries.insert(key.clone(), value)? {
                    true => Ok(()),
                    false => Err(Fault::from(format!(
                        "insert failed: key {key} already exists"
                    ))),
                };
                match addition {
                    [key, value] => insert(key, value.clone())?,
                    [Val::Map(map)] => {
                        self.meter.items(map.len().saturating_mul(4))?;
                        for (key, value) in (0..map.len()).filter_map(|index| map.entry(index)) {
                            insert(&key, value?)?;
                        }
                    }
                    _ => return Err(Fault::no_overload()),
                }
                Ok(entries.into_map())
            }
            _ => Err(Fault::Unknown),
        }
    }

    fn collection(&mut self, children: &[Id], is_list: bool) -> Evaluated<'a> {
        self.meter
            .charge(if is_list { cost::LIST } else { cost::MAP })?;
        self.meter.items(children.len())?;
        let (mut items, mut entries) = (Vec::new(), Entries::default());
        for part in children.chunks(if is_list { 1 } else { 2 }) {
            let key = if is_list {
                Val::Null
            } else {
                self.value(part[0])?
            };
            let id = part[part.len() - 1];
            let value = match (self.value(id)?, self.tree.nodes[id].is_optional) {
                (value, false) => value,
                (Val::Optional(Some(value)), true) => (*value).clone(),
                (Val::Optional(None), true) => continue,
                (_, true) => return Err(Fault::Unknown),
            };
            if is_list {
                items.push(value);
            } else {
                self.meter.items(1 + key.bytes() / 8)?;
                entries.insert(key, value)?;
            }
        }
        Ok(if is_list {
            Val::list(items)
        } else {
            entries.into_map()
        })
    }

    fn repeat(&mut self, variables: &'a Variables, parts: &[Id]) -> Evaluated<'a> {
        let range = self.value(parts[0])?;
        let count = match &range {
            Val::List(list) => list.len(),
            Val::Map(map) => map.len(),
            other => {
                let mut name = other.tag().name().to_owned();
                name[..1].make_ascii_uppercase();
                return Err(match variables.iterated.len() {
                    2 => format!("unsupported comprehension range type: types.{name}"),
                    _ => format!("got 'types.{name}', expected iterable type"),
                }
                .into());
            }
        };
        let (first, outside) = (survived(self.value(parts[1]))?, self.variables.len());
        self.variables.push((&variables.accumulator, first));
        for index in 0..count {
            let (key, value) = match &range {
                Val::List(list) if variables.iterated.len() == 1 => {
                    (list.get(index), Ok(Val::Null))
                }
                Val::List(list) => (Ok(Val::Int(index as i64)), list.get(index)),
                Val::Map(map) => match map.entry(index) {
                    Some((key, value)) => (Ok(key), value),
                    None => return Err(Fault::Unknown),
                },
                _ => break,
            };
            if let Ok(Val::Bool(false)) = survived(self.value(parts[2]))? {
                break;
            }
            let names = variables.iterated.iter().map(|name| name.as_str());
            self.variables.extend(names.zip([key, value]));
            let sum = survived(self.value(parts[3]))?;
            self.variables.truncate(outside + 1);
            self.variables[outside].1 = sum;
        }
        let result = self.value(parts[4]);
        self.variables.truncate(outside);
        result
    }
}
