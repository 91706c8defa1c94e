//! Gives each node its type, and each call its function and overloads.

use std::collections::HashSet;

use super::unifier::{Unifier, most_general};
use super::{Checked, PolicyScope, Read, Tag, Type, literals};
use crate::cel::declared::{is_reserved, unescape};
use crate::cel::functions::Function;
use crate::cel::runtime::Val;
use crate::cel::syntax::{Form, Id, Issues, Selection, Tree, Variables};
use crate::cel::{Environment, Rejection, Signature};
use crate::value::{Location, Str};

/// The server adds the nanoseconds of its clock.
const SELF_TYPE: &str = "selfType";

struct Checker<'t, 'a> {
    tree: &'t mut Tree,
    environment: Environment,
    unifier: Unifier<'a>,
    issues: Issues,
    /// `self`, `oldSelf` and then the variables of the loops around, the innermost last.
    scope: Vec<(Str, Type<'a>)>,
    checked: Checked<'a>,
    /// By node, the part of the object that it names, unless its parent names a part of that.
    reads: Vec<Option<Read>>,
    /// Whether the expression names something that the server knows and this checker does not, such
    /// as a protocol buffer.
    has_opaque: bool,
    /// `None` in a CRD's rule.
    policy: Option<PolicyScope<'t>>,
}

pub(in crate::cel) fn check<'a>(
    source: &str,
    tree: &mut Tree,
    signature: Signature<'a>,
    environment: Environment,
) -> Result<Checked<'a>, Rejection> {
    let subject = Type::declared(signature.subject, SELF_TYPE);
    let old = match signature.is_old_optional {
        true => subject.clone().wrapped(Tag::Optional),
        false => subject.clone(),
    };
    let scope = vec![("self".into(), subject), ("oldSelf".into(), old)];
    check_with(source, tree, scope, None, environment)
}

pub(in crate::cel) fn check_in_policy(
    source: &str,
    tree: &mut Tree,
    policy: PolicyScope,
    environment: Environment,
) -> Result<Checked<'static>, Rejection> {
    check_with(source, tree, policy.names(), Some(policy), environment)
}

fn check_with<'a>(
    source: &str,
    tree: &mut Tree,
    scope: Vec<(Str, Type<'a>)>,
    policy: Option<PolicyScope>,
    environment: Environment,
) -> Result<Checked<'a>, Rejection> {
    let (count, root) = (tree.nodes.len(), tree.root);
    let mut checker = Checker {
        tree,
        environment,
        unifier: Unifier::new(count),
        issues: Issues::default(),
        scope,
        checked: Checked {
            types: vec![Type::of(Tag::Dyn); count],
            overloads: vec![Vec::new(); count],
            reads: Vec::new(),
            undefined_type: None,
        },
        reads: vec![None; count],
        has_opaque: false,
        policy,
    };
    checker.check(root);
    let mut checked = checker.checked;
    for found in &mut checked.types {
        *found = checker.unifier.resolve(found, true);
    }
    if checker.unifier.has_given_up() || checker.has_opaque {
        return Err(Rejection::Unknown);
    }
    checker.issues.finish(source)?;
    literals::check(checker.tree, &checked.types).finish(source)?;
    let mut seen = [HashSet::new(), HashSet::new()];
    let reads = checker.reads.into_iter().flatten();
    let is_new = |read: &Read| seen[usize::from(read.is_old)].insert(read.location.clone());
    checked.reads = reads.filter(is_new).collect();
    Ok(checked)
}

pub(super) fn mismatch(wanted: &Type, found: &Type) -> String {
    format!("expected type '{wanted}' but found '{found}'")
}

impl<'a> Checker<'_, 'a> {
    fn fail(&mut self, id: Id, message: String) -> Type<'a> {
        self.issues.add(self.tree.nodes[id].at, message);
        Type::of(Tag::Error)
    }

    fn undeclared(&mut self, id: Id, name: &str) -> Type<'a> {
        self.has_opaque |= name.starts_with("google.protobuf.")
            || self.policy.is_some_and(|policy| policy.is_opaque(name));
        let message = format!("undeclared reference to '{name}' (in container '')");
        self.fail(id, message)
    }

    fn check(&mut self, id: Id) -> Type<'a> {
        if self.unifier.has_given_up() {
            return Type::of(Tag::Error);
        }
        let children = self.tree.nodes[id].children.clone();
        let found = match &self.tree.nodes[id].form {
            Form::Constant(Val::Type(tag)) => Type::of(*tag).wrapped(Tag::Type),
            Form::Constant(value) => Type::of(value.tag()),
            Form::Name(name) => self.name(id, &name.clone()),
            Form::Select(field, selection) => {
                self.select(id, children[0], &field.clone(), *selection)
            }
            Form::Call(call) => self.call(id, &call.name.clone(), call.is_member, &children),
            Form::List => self.collection(Tag::List, &children),
            Form::Map => self.collection(Tag::Map, &children),
            Form::Message(name) => self.undeclared(id, &name.clone()),
            Form::Loop(variables) => self.repeat(&variables.clone(), &children),
        };
        self.checked.types[id] = found.clone();
        found
    }

    /// Turns a name such as `int` or `net.IP` into the constant that it stands for.
    fn type_name(&mut self, id: Id) -> Option<Type<'a>> {
        let name = self.tree.dotted_name(id)?;
        let tag = match name.as_str() {
            "duration" | "timestamp" => {
                let message = format!("reference to undefined type: {name}");
                self.checked.undefined_type.get_or_insert(message.into());
                if name == "duration" {
                    Tag::Duration
                } else {
                    Tag::Timestamp
                }
            }
            name => Tag::named(name)?,
        };
        let node = &mut self.tree.nodes[id];
        (node.form, node.children) = (Form::Constant(Val::Type(tag)), Vec::new());
        Some(Type::of(tag).wrapped(Tag::Type))
    }

    fn name(&mut self, id: Id, written: &str) -> Type<'a> {
        let name = written.trim_start_matches('.');
        let Some(position) = self.scope.iter().rposition(|(known, _)| known == name) else {
            return (self.type_name(id)).unwrap_or_else(|| self.undeclared(id, written));
        };
        if position < 2 {
            self.reads[id] = Some(Read {
                is_old: position == 1,
                location: Location::default(),
            });
        }
        self.tree.nodes[id].form = Form::Name(name.into());
        self.scope[position].1.clone()
    }

    fn select(&mut self, id: Id, operand: Id, field: &str, selection: Selection) -> Type<'a> {
        if let Some(found) = self.type_name(id) {
            return found;
        }
        let outer = self.check(operand);
        let outer = self.unifier.resolve(&outer, false);
        let target = outer.unwrapped();
        let key = unescape(field).filter(|_| target.tag == Tag::Object);
        self.read_further(id, operand, key.as_deref().unwrap_or(field));
        let found = match (&target.object, target.tag) {
            (Some((name, _)), _) if self.policy.is_some() => {
                match self.policy.and_then(|policy| policy.field(name, field)) {
                    Some(found) => {
                        self.has_opaque |= found.tag == Tag::Error;
                        found
                    }
                    None => self.fail(id, format!("undefined field '{field}'")),
                }
            }
            (Some((name, object)), _) => {
                let escaped = match is_reserved(field) {
                    true => format!("__{field}__"),
                    false => field.to_owned(),
                };
                match object.field(&escaped) {
                    Some(node) => Type::declared(node, &format!("{name}.{escaped}")),
                    None => self.fail(id, format!("undefined field '{field}'")),
                }
            }
            (_, Tag::Map) => target.parameters[1].clone(),
            (_, tag) if tag.is_struct() => {
                self.fail(id, format!("unexpected failed resolution of '{target}'"))
            }
            _ => {
                if !self.open_up(target) {
                    let message = format!("type '{target}' does not support field selection");
                    self.fail(id, message);
                }
                Type::of(Tag::Dyn)
            }
        };
        match selection {
            Selection::Presence => Type::of(Tag::Bool),
            Selection::Plain if outer.tag != Tag::Optional => found,
            _ => found.wrapped(Tag::Optional),
        }
    }

    fn read_further(&mut self, id: Id, operand: Id, key: &str) {
        self.reads[id] = self.reads[operand].take().map(|read| Read {
            location: read.location.key(key),
            ..read
        });
    }

    /// Whether a value of the type may turn out to be anything. A variable then stands for `dyn`.
    fn open_up(&mut self, found: &Type<'a>) -> bool {
        matches!(found.tag, Tag::Dyn | Tag::Error | Tag::Variable(_))
            && self.unifier.fit(&Type::of(Tag::Dyn), found)
    }

    fn call(&mut self, id: Id, name: &str, mut is_member: bool, mut operands: &[Id]) -> Type<'a> {
        let arguments = operands[usize::from(is_member)..].iter();
        let mut given: Vec<Type> = arguments.map(|&argument| self.check(argument)).collect();
        let mut name = name.trim_start_matches('.').to_owned();
        if is_member {
            // In `sets.contains(a, b)`, the receiver is part of the function's name.
            let prefix = self.tree.dotted_name(operands[0]);
            match prefix.map(|prefix| prefix + "." + &name) {
                Some(whole) if Function::named(&whole, self.environment).is_some() => {
                    (name, is_member, operands) = (whole, false, &operands[1..]);
                }
                _ => given.insert(0, self.check(operands[0])),
            }
        }
        let Some(function) = Function::named(&name, self.environment) else {
            return self.undeclared(id, &name);
        };
        let result = match function {
            Function::And | Function::Or => self.logical(operands, &given),
            _ => self.overload(id, function, is_member, &given),
        };
        let node = &mut self.tree.nodes[id];
        node.children = operands.to_vec();
        if let Form::Call(call) = &mut node.form {
            (call.name, call.is_member) = (name.as_str().into(), is_member);
            call.function = function;
        }
        match (
            function,
            operands.get(1).and_then(|&key| self.tree.constant(key)),
        ) {
            (Function::Value, _) if is_member => self.reads[id] = self.reads[operands[0]].take(),
            (Function::Index | Function::OptionalIndex, Some(Val::String(key))) => {
                self.read_further(id, operands[0], &key.clone());
            }
            _ => {}
        }
        result.unwrap_or_else(|| {
            let types = given.iter().map(|one| self.unifier.resolve(one, true));
            let mut types: Vec<String> = types.map(|one| one.to_string()).collect();
            let receiver = if is_member {
                types.remove(0) + "."
            } else {
                String::new()
            };
            let types = types.join(", ");
            self.fail(
                id,
                format!("found no matching overload for '{name}' applied to '{receiver}({types})'"),
            )
        })
    }

    fn logical(&mut self, operands: &[Id], given: &[Type<'a>]) -> Option<Type<'a>> {
        let (wanted, mut result) = (Type::of(Tag::Bool), Type::of(Tag::Bool));
        for (&operand, found) in operands.iter().zip(given) {
            if !self.unifier.fit(found, &wanted) {
                result = self.fail(operand, mismatch(&wanted, found));
            }
        }
        Some(result)
    }

    /// The result of the overloads that fit, or `dyn` if they disagree.
    fn overload(
        &mut self,
        id: Id,
        function: Function,
        is_member: bool,
        given: &[Type<'a>],
    ) -> Option<Type<'a>> {
        let (mut fitting, mut result) = (Vec::new(), None::<Type>);
        for overload in function.overloads(self.environment) {
            if overload.starts_with('.') != is_member {
                continue;
            }
            let count = usize::from(overload.contains('A')) + usize::from(overload.contains('B'));
            let mut wanted = Type::listed(&overload, self.unifier.reserve(count));
            let gives = wanted.pop()?;
            if !self.unifier.fit_all(given, &wanted) {
                continue;
            }
            let gives = self.unifier.resolve(&gives, false);
            if let Form::Call(call) = &mut self.tree.nodes[id].form {
                call.is_resolved = fitting.is_empty();
                if call.is_resolved {
                    call.result = gives.tag;
                }
            }
            fitting.push(wanted);
            result = Some(match result {
                Some(earlier) if earlier != gives => Type::of(Tag::Dyn),
                _ => gives,
            });
        }
        self.checked.overloads[id] = fitting;
        result
    }

    fn collection(&mut self, tag: Tag, children: &[Id]) -> Type<'a> {
        let width = if tag == Tag::Map { 2 } else { 1 };
        let mut joined: Vec<Type> = Vec::new();
        for (index, &child) in children.iter().enumerate() {
            let mut found = self.check(child);
            if self.tree.nodes[child].is_optional {
                if !matches!(found.tag, Tag::Optional | Tag::Dyn) {
                    self.fail(
                        child,
                        mismatch(&found.clone().wrapped(Tag::Optional), &found),
                    );
                }
                found = found.unwrapped().clone();
            }
            match joined.get_mut(index % width) {
                None => joined.push(found),
                Some(so_far) if self.unifier.fit(so_far, &found) => {
                    *so_far = most_general(so_far, &found).clone();
                }
                Some(so_far) => *so_far = Type::of(Tag::Dyn),
            }
        }
        joined.resize_with(width, || self.unifier.variable());
        self.unifier.resolve(&Type::new(tag, joined), false)
    }

    fn repeat(&mut self, variables: &Variables, parts: &[Id]) -> Type<'a> {
        let (range, sum) = (self.check(parts[0]), self.check(parts[1]));
        let range = self.unifier.resolve(&range, false);
        let pair = match (range.tag, &range.parameters[..]) {
            (Tag::List, [item]) if variables.iterated.len() == 1 => vec![item.clone()],
            (Tag::List, [item]) => vec![Type::of(Tag::Int), item.clone()],
            (Tag::Map, entry) => entry.to_vec(),
            _ if self.open_up(&range) => vec![Type::of(Tag::Dyn); 2],
            _ => {
                let message = format!(
                    "expression of type '{range}' cannot be range of a comprehension (must be \
                     list, map, or dynamic)"
                );
                vec![self.fail(parts[0], message); 2]
            }
        };
        let outside = self.scope.len();
        self.scope
            .push((variables.accumulator.clone(), sum.clone()));
        self.scope
            .extend(variables.iterated.iter().cloned().zip(pair));
        self.check(parts[2]);
        let step = self.check(parts[3]);
        if !self.unifier.fit(&sum, &step) {
            self.fail(parts[3], mismatch(&sum, &step));
        }
        self.scope.truncate(outside + 1);
        let result = self.check(parts[4]);
        self.scope.truncate(outside);
        self.unifier.resolve(&result, false)
    }
}
