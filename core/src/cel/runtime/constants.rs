//! What the server works out once, when it compiles. It then costs nothing, and an error in it is
//! an error of the CRD.

use super::{Entries, Fault, Val};
use crate::cel::functions::Function;
use crate::cel::library;
use crate::cel::syntax::{Form, Tree};
use crate::schema::{Pattern, pattern_fault};

pub(in crate::cel) fn fold_constants(tree: &mut Tree) -> Result<(), Fault> {
    for id in 0..tree.nodes.len() {
        let children = &tree.nodes[id].children;
        let last = children
            .get(1)
            .and_then(|&child| tree.constant(child))
            .cloned();
        let known = children
            .iter()
            .map_while(|&child| tree.constant(child).cloned());
        let known = Some(known.collect::<Vec<_>>()).filter(|known| known.len() == children.len());
        let node = &mut tree.nodes[id];
        let folded = match (&mut node.form, known, last) {
            (Form::List, Some(items), _) => Ok(Val::list(items)),
            (Form::Map, Some(parts), _) => map(&parts),
            (Form::Call(call), Some(operands), _) if call.function.is_conversion() => {
                let converted = library::convert(call.function, &operands[0]);
                converted.unwrap_or_else(|| Err(library::no_overload(call, &operands)))
            }
            (Form::Call(call), _, Some(Val::List(list)))
                if call.function == Function::In && list.len() == 0 =>
            {
                Ok(Val::Bool(false))
            }
            (Form::Call(call), _, Some(Val::String(source))) => {
                if let Function::Matches | Function::Find | Function::FindAll = call.function {
                    if let Some(fault) = pattern_fault(&source) {
                        return Err(fault.into());
                    }
                    call.pattern = Some(Pattern::new(source));
                }
                continue;
            }
            _ => continue,
        };
        node.form = Form::Constant(folded?);
    }
    Ok(())
}

fn map(parts: &[Val<'static>]) -> Result<Val<'static>, Fault> {
    let mut entries = Entries::default();
    for pair in parts.chunks_exact(2) {
        entries.insert(pair[0].clone(), pair[1].clone())?;
    }
    Ok(entries.into_map())
}
