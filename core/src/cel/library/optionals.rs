//! Functions that make and take optional values.

use super::{Answer, Call, F, Fault, Meter, Val};
use crate::cel::runtime::{List, Map};
use crate::value::Time;

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], meter: &mut Meter) -> Answer<'a> {
    Ok(Some(match (call.function, operands) {
        (F::OptionalNone, []) => Val::optional(None),
        (F::OptionalOfNonZero, [value]) if is_zero(value) => Val::optional(None),
        (F::OptionalOf | F::OptionalOfNonZero, [value]) => Val::optional(Some(value.clone())),
        (F::HasValue, [Val::Optional(value)]) => Val::Bool(value.is_some()),
        (F::Value, [Val::Optional(Some(value))]) => (**value).clone(),
        (F::Value, [Val::Optional(None)]) => return Err(Fault::new("optional.none() dereference")),
        (F::First | F::Last, [Val::List(list)]) => {
            let last = list.len().checked_sub(1);
            let index = last.map(|last| if call.function == F::Last { last } else { 0 });
            Val::optional(index.map(|index| list.get(index)).transpose()?)
        }
        (F::Unwrap | F::UnwrapItems, [Val::List(list)]) => {
            let mut present = Vec::new();
            for item in list.to_vec(meter)? {
                let Val::Optional(item) = item else {
                    return Ok(None);
                };
                present.extend(item.as_deref().cloned());
            }
            Val::list(present)
        }
        _ => return Ok(None),
    }))
}

/// A list or a map that comes with a schema never counts as zero.
fn is_zero(value: &Val) -> bool {
    match value {
        Val::List(List::Data(_, node)) | Val::Map(Map::Data(_, node)) if !node.is_untyped() => {
            false
        }
        Val::String(_) | Val::Bytes(_) | Val::List(_) | Val::Map(_) => value.size() == 0,
        Val::Timestamp(time) => (time.seconds, time.nanos) == (Time::ZERO.unix_seconds(), 0),
        Val::Null | Val::Bool(false) | Val::Duration(0) => true,
        _ => value.whole() == Some(0),
    }
}
