//! The functions that are named after a type.

use super::{Answer, Call, Evaluated, F, Fault, Meter, Timestamp, Val};
use crate::cel::typing::Tag;
use crate::kinds::parse_duration;

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], _: &mut Meter) -> Answer<'a> {
    let converted = operands
        .first()
        .and_then(|value| convert(call.function, value));
    converted.transpose()
}

/// `None` if the function has no overload for the value.
pub(in crate::cel) fn convert<'a>(function: F, value: &Val<'a>) -> Option<Evaluated<'a>> {
    let target = match function {
        F::Dyn => return Some(Ok(value.clone())),
        F::Type => return Some(Ok(Val::Type(value.tag()))),
        F::Bool => Tag::Bool,
        F::Bytes => Tag::Bytes,
        F::Double => Tag::Double,
        F::Duration => Tag::Duration,
        F::Int => Tag::Int,
        F::String => Tag::String,
        F::Timestamp => Tag::Timestamp,
        F::Uint => Tag::Uint,
        _ => return None,
    };
    let unconvertible = || {
        let (from, to) = (value.tag().name(), target.name());
        Err(format!("type conversion error from '{from}' to '{to}'").into())
    };
    let int = |number: Option<i64>| number.map(Val::Int).ok_or(Fault::new("integer overflow"));
    let uint = |number: Option<u64>| {
        (number.map(Val::Uint)).ok_or(Fault::new("unsigned integer overflow"))
    };
    Some(match (target, value) {
        _ if value.tag() == target => Ok(value.clone()),
        (_, Val::String(text)) => parse(target, text).unwrap_or_else(unconvertible),
        (Tag::Int, &Val::Uint(number)) => int(number.try_into().ok()),
        (Tag::Int, &Val::Double(number)) => {
            int((number.abs() < i64::MAX as f64).then_some(number as i64))
        }
        (Tag::Int, &Val::Duration(nanos)) => Ok(Val::Int(nanos)),
        (Tag::Int, Val::Timestamp(time)) => Ok(Val::Int(time.seconds)),
        (Tag::Uint, &Val::Int(number)) => uint(number.try_into().ok()),
        (Tag::Uint, &Val::Double(number)) => uint(
            (0.0..u64::MAX as f64)
                .contains(&number)
                .then_some(number as u64),
        ),
        (Tag::Double, &Val::Int(number)) => Ok(Val::Double(number as f64)),
        (Tag::Double, &Val::Uint(number)) => Ok(Val::Double(number as f64)),
        (Tag::Duration, Val::Int(_)) => unconvertible(),
        (Tag::Timestamp, &Val::Int(seconds)) => {
            Timestamp::default().moved_to(i128::from(seconds) * 1_000_000_000)
        }
        (Tag::String, Val::Bytes(bytes)) if str::from_utf8(bytes).is_err() => Err(Fault::new(
            "invalid UTF-8 in bytes, cannot convert to string",
        )),
        (Tag::String, Val::Bytes(_) | Val::Duration(_) | Val::Timestamp(_))
        | (Tag::String, Val::Bool(_) | Val::Int(_) | Val::Uint(_) | Val::Double(_))
        | (Tag::String, Val::Ip(_) | Val::Cidr(_)) => Ok(Val::text(&value.to_string())),
        _ => return None,
    })
}

fn parse<'a>(target: Tag, text: &str) -> Option<Evaluated<'a>> {
    Some(Ok(match (target, text) {
        (Tag::Bool, "1" | "t" | "T" | "true" | "True" | "TRUE") => Val::Bool(true),
        (Tag::Bool, "0" | "f" | "F" | "false" | "False" | "FALSE") => Val::Bool(false),
        (Tag::Bytes, _) => Val::Bytes(text.as_bytes().into()),
        (Tag::Int, _) => Val::Int(text.parse().ok()?),
        (Tag::Uint, _) if !text.starts_with('+') => Val::Uint(text.parse().ok()?),
        // Go also reads floats in hexadecimal.
        (Tag::Double, _) if text.contains(['x', 'X']) && text.contains(['p', 'P']) => {
            let is_number = text.trim_start_matches(['+', '-']).starts_with('0');
            return is_number.then_some(Err(Fault::Unknown));
        }
        (Tag::Double, _) => {
            let fits = |number: &f64| number.is_finite() || text.contains(['n', 'N']);
            Val::Double(text.parse().ok().filter(fits)?)
        }
        (Tag::Duration, _) => Val::Duration(parse_duration(text)?),
        (Tag::Timestamp, _) => {
            let time = Timestamp::parse(text).ok()?;
            return Some(time.moved_to(time.in_nanos()));
        }
        _ => return None,
    }))
}
