//! What the server demands of literals once an expression has its types: that the items of a list
//! or map are alike, and that durations, timestamps, patterns and format strings are well formed.

use super::checker::mismatch;
use super::{Tag, Type};
use crate::cel::functions::Function;
use crate::cel::library::{self, Clause};
use crate::cel::runtime::{Fault, Val};
use crate::cel::syntax::{Call, Form, Id, Issues, Tree};
use crate::schema::pattern_fault;

struct Literals<'t, 'a> {
    tree: &'t Tree,
    types: &'t [Type<'a>],
    issues: Issues,
}

pub(super) fn check(tree: &Tree, types: &[Type]) -> Issues {
    let mut literals = Literals {
        tree,
        types,
        issues: Issues::default(),
    };
    literals.visit(tree.root, false);
    literals.issues
}

impl Literals<'_, '_> {
    fn fail(&mut self, id: Id, message: String) {
        self.issues.add(self.tree.nodes[id].at, message);
    }

    /// The arguments of `format` may be of mixed types.
    fn visit(&mut self, id: Id, mut may_mix: bool) {
        let node = &self.tree.nodes[id];
        match &node.form {
            Form::List if !may_mix => self.alike(&node.children, 1),
            Form::Map if !may_mix => self.alike(&node.children, 2),
            Form::Call(call) => {
                may_mix |= call.function == Function::Format;
                self.call(id, call, &node.children);
            }
            _ => {}
        }
        for &child in &node.children {
            self.visit(child, may_mix);
        }
    }

    fn alike(&mut self, children: &[Id], width: usize) {
        let (tree, types) = (self.tree, self.types);
        let type_of = |id: Id| match tree.nodes[id].is_optional {
            true => types[id].unwrapped(),
            false => &types[id],
        };
        for (index, &child) in children.iter().enumerate() {
            let (first, found) = (type_of(children[index % width]), type_of(child));
            if first != found {
                self.fail(child, mismatch(first, found));
                if width == 1 {
                    return;
                }
            }
        }
    }

    fn call(&mut self, id: Id, call: &Call, operands: &[Id]) {
        let tree = self.tree;
        let Some(&argument) = operands.get(usize::from(call.is_member)) else {
            return;
        };
        let is_invalid = match (call.function, tree.constant(argument)) {
            (Function::Duration | Function::Timestamp, Some(value)) => {
                let converted = library::convert(call.function, value);
                matches!(converted, Some(Err(Fault::Error(_))))
            }
            // In the form with no receiver, the server takes the text for the pattern.
            (Function::Matches, Some(Val::String(source))) => pattern_fault(source).is_some(),
            _ => false,
        };
        if is_invalid {
            self.fail(argument, format!("invalid {} argument", call.name));
        }
        let list = &tree.nodes[argument];
        if let (Function::Format, Some(Val::String(template)), Form::List) =
            (call.function, tree.constant(operands[0]), &list.form)
            && let Err((at, message)) = self.template(id, template, &list.children)
        {
            self.fail(at, message);
        }
    }

    fn template(&self, id: Id, mut rest: &str, arguments: &[Id]) -> Result<(), (Id, String)> {
        let mut used = 0;
        while let Some(clause) = Clause::next(&mut rest, &mut String::new(), used, arguments.len())
        {
            let clause = clause.map_err(|message| (id, message))?;
            self.argument(clause, arguments[used])?;
            used += 1;
        }
        if used < arguments.len() {
            let given = arguments.len();
            let message = format!(
                "too many arguments supplied to string.format (expected {used}, got {given})"
            );
            return Err((id, message));
        }
        Ok(())
    }

    fn argument(&self, clause: Clause, id: Id) -> Result<(), (Id, String)> {
        let (node, found) = (&self.tree.nodes[id], &self.types[id]);
        if found.tag != Tag::Dyn && !clause.takes(found.tag) {
            let name = found
                .object_name()
                .map_or(found.tag.name(), |name| name.as_str());
            return Err((id, clause.refusal(name)));
        }
        match node.form {
            Form::List | Form::Map => {
                (node.children.iter()).try_for_each(|&child| self.argument(clause, child))
            }
            _ => Ok(()),
        }
    }
}
