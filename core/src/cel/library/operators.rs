//! Arithmetic, comparison, membership and size.

use super::{Answer, Call, Evaluated, F, Fault, Meter, Val, lists};
use crate::cel::runtime::{compare, concatenate, equal, is_equal};

const OVERFLOW: &str = "integer overflow";

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], meter: &mut Meter) -> Answer<'a> {
    let overflow = || Fault::new(OVERFLOW);
    Ok(Some(match (call.function, operands) {
        (F::Not, [Val::Bool(flag)]) => Val::Bool(!flag),
        (F::Equal, [a, b]) => Val::Bool(equal(a, b, meter)?),
        (F::NotEqual, [a, b]) => Val::Bool(!is_equal(a, b, meter)?),
        (F::Less | F::LessOrEqual | F::Greater | F::GreaterOrEqual, [a, _])
            if !lists::ORDERED.contains(&a.tag()) =>
        {
            return Ok(None);
        }
        (F::Less, [a, b]) => Val::Bool(compare(a, b)?.is_lt()),
        (F::LessOrEqual, [a, b]) => Val::Bool(compare(a, b)?.is_le()),
        (F::Greater, [a, b]) => Val::Bool(compare(a, b)?.is_gt()),
        (F::GreaterOrEqual, [a, b]) => Val::Bool(compare(a, b)?.is_ge()),
        (F::In, [item, Val::List(list)]) => Val::Bool(lists::contains(list, item, meter)?),
        (F::In, [key, Val::Map(map)]) => Val::Bool(map.find(key).transpose()?.is_some()),
        (F::Size, [sized @ (Val::String(_) | Val::Bytes(_) | Val::List(_) | Val::Map(_))]) => {
            Val::Int(sized.size() as i64)
        }
        (F::Negate, [Val::Int(number)]) => Val::Int(number.checked_neg().ok_or_else(overflow)?),
        (F::Negate, [Val::Double(number)]) => Val::Double(-number),
        (F::Add, [Val::String(a), Val::String(b)]) => Val::text(&(a.to_string() + b)),
        (F::Add, [Val::Bytes(a), Val::Bytes(b)]) => Val::Bytes([&a[..], b].concat().into()),
        (F::Add, [Val::List(a), Val::List(b)]) => concatenate(a, b, meter)?,
        (F::Add | F::Subtract | F::Multiply | F::Divide | F::Modulo, [a, b]) => {
            return arithmetic(call.function, a, b).transpose();
        }
        _ => return Ok(None),
    }))
}

pub(super) fn arithmetic<'a>(operator: F, a: &Val, b: &Val) -> Option<Evaluated<'a>> {
    // Wide enough for any result but a product, so that overflow shows in narrowing it.
    let exact = |a: i128, b: i128| match (operator, b) {
        (F::Add, _) => Ok(a + b),
        (F::Subtract, _) => Ok(a - b),
        (F::Multiply, _) => Ok(a.saturating_mul(b)),
        (F::Divide, 0) => Err(Fault::new("division by zero")),
        (F::Modulo, 0) => Err(Fault::new("modulus by zero")),
        (F::Modulo, _) if (a, b) != (i64::MIN.into(), -1) => Ok(a % b),
        _ => Ok(a / b),
    };
    let signed = |result: Result<i128, Fault>| i64::try_from(result?).or(Err(Fault::new(OVERFLOW)));
    Some(match (operator, a, b) {
        (_, &Val::Int(a), &Val::Int(b)) => signed(exact(a.into(), b.into())).map(Val::Int),
        (_, &Val::Uint(a), &Val::Uint(b)) => exact(a.into(), b.into()).and_then(|result| {
            let result = u64::try_from(result).map(Val::Uint);
            result.or(Err(Fault::new("unsigned integer overflow")))
        }),
        (F::Add, Val::Double(a), Val::Double(b)) => Ok(Val::Double(a + b)),
        (F::Subtract, Val::Double(a), Val::Double(b)) => Ok(Val::Double(a - b)),
        (F::Multiply, Val::Double(a), Val::Double(b)) => Ok(Val::Double(a * b)),
        (F::Divide, Val::Double(a), Val::Double(b)) => Ok(Val::Double(a / b)),
        (F::Add | F::Subtract, &Val::Duration(a), &Val::Duration(b)) => {
            signed(exact(a.into(), b.into())).map(Val::Duration)
        }
        (F::Subtract, Val::Timestamp(a), Val::Timestamp(b)) => {
            signed(exact(a.in_nanos(), b.in_nanos())).map(Val::Duration)
        }
        (F::Add | F::Subtract, Val::Timestamp(time), &Val::Duration(span))
        | (F::Add, &Val::Duration(span), Val::Timestamp(time)) => {
            exact(time.in_nanos(), span.into()).and_then(|nanos| time.moved_to(nanos))
        }
        _ => return None,
    })
}
