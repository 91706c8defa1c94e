//! Equality as the server has it for Go structs: a quantity is its amount, and an empty list or map
//! is none.

use super::Quantity;
use crate::schema::{GoType, TypeRef};
use crate::value::{Step, Value, zip_entries};

/// The first place at which two normalised values differ in meaning, innermost step first.
pub(crate) fn difference(a: &Value, b: &Value, ty: TypeRef) -> Option<Vec<Step>> {
    let within = |mut steps: Vec<Step>, step| {
        steps.push(step);
        steps
    };
    let ty = match ty.go {
        GoType::SchemaOr(schema) => ty.to(schema),
        _ => ty,
    };
    match (a, b) {
        _ if a.is_same(b) => None,
        _ if ty.go == GoType::Raw => (a != b).then(Vec::new),
        (Value::Map(_), Value::Map(_)) => {
            zip_entries(a.entries(), b.entries()).find_map(|(key, a, b)| {
                let steps = difference(
                    a.unwrap_or(&Value::Null),
                    b.unwrap_or(&Value::Null),
                    ty.member(key),
                )?;
                Some(within(steps, Step::Key(key.clone())))
            })
        }
        (Value::List(a), Value::List(b)) if a.len() == b.len() => {
            (a.iter().zip(b.iter()).enumerate()).find_map(|(index, (a, b))| {
                Some(within(difference(a, b, ty.item())?, Step::Index(index)))
            })
        }
        _ if ty.go == GoType::Quantity
            && Quantity::compare_values(a, b).is_some_and(|order| order.is_eq()) =>
        {
            None
        }
        (Value::Null, other) | (other, Value::Null)
            if ty.go == GoType::Plain
                && !other.is_scalar()
                && other.items().len() + other.entries().len() == 0 =>
        {
            None
        }
        _ => Some(Vec::new()),
    }
}
