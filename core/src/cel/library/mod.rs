//! What each function does.
//!
//! An operand of type `dyn` may turn out to be anything, so each library matches on the values. It
//! gives `None` for those that none of its overloads takes.

mod conversions;
mod formats;
mod formatting;
mod lists;
mod network;
mod operators;
mod optionals;
mod quantity;
mod regex;
mod semver;
mod strings;
mod time;

pub(super) use conversions::convert;
pub(super) use formats::pattern_size;
pub(super) use formatting::Clause;
pub(super) use network::Cidr;
pub(super) use quantity::Amount;
pub(super) use semver::Version;
pub(super) use time::Timestamp;

use super::functions::Function as F;
use super::runtime::{Evaluated, Fault, Meter, Val};
use super::syntax::Call;

type Answer<'a> = Result<Option<Val<'a>>, Fault>;
type Library = for<'a> fn(&Call, &[Val<'a>], &mut Meter) -> Answer<'a>;

const LIBRARIES: [Library; 11] = [
    operators::call,
    strings::call,
    regex::call,
    optionals::call,
    lists::call,
    conversions::call,
    time::call,
    network::call,
    quantity::call,
    semver::call,
    formats::call,
];

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], meter: &mut Meter) -> Evaluated<'a> {
    for library in LIBRARIES {
        if let Some(result) = library(call, operands, meter)? {
            return Ok(result);
        }
    }
    Err(no_overload(call, operands))
}

/// How much the server says depends on how it finds the function.
pub(super) fn no_overload(call: &Call, operands: &[Val]) -> Fault {
    let name = &call.name;
    let is_operator = !name.starts_with(char::is_alphabetic);
    // Whether the first operand's type has the operation at all, or at least takes calls by name.
    let is_asked = match (call.function, operands.first()) {
        (_, Some(Val::String(_) | Val::Duration(_) | Val::Timestamp(_))) => true,
        (F::Size | F::Matches | F::Sort, _) | (F::Modulo, Some(Val::Double(_))) => false,
        (F::Negate, Some(first)) => matches!(first, Val::Bool(_)),
        (_, Some(Val::Int(_) | Val::Uint(_) | Val::Double(_))) => true,
        (function, first) => {
            function == F::Add && matches!(first, Some(Val::List(_) | Val::Bytes(_)))
        }
    };
    match call.function {
        F::Contains | F::StartsWith | F::EndsWith | F::In | F::Not => Fault::no_overload(),
        _ if call.pattern.is_some() => Fault::no_overload(),
        function if is_operator || matches!(function, F::Size | F::Matches | F::Sort) => {
            match is_asked {
                true => Fault::no_overload(),
                false => format!("no such overload: {name}").into(),
            }
        }
        _ => {
            let types: Vec<&str> = operands.iter().map(|one| one.tag().name()).collect();
            format!("no such overload: {name}({})", types.join(", ")).into()
        }
    }
}

fn texts<'a>(parts: &mut dyn Iterator<Item = &str>, meter: &mut Meter) -> Evaluated<'a> {
    let mut items = Vec::new();
    for part in parts {
        meter.items(1)?;
        items.push(Val::text(part));
    }
    Ok(Val::list(items))
}
