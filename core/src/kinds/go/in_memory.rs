//! What a Go struct remembers of a request although its JSON does not show it.
//!
//! In a few places the server compares structs in memory, with `reflect.DeepEqual`: above all
//! atomic lists, when it records an update. There a value that is stored unchanged can still count
//! as changed.

use super::Quantity;
use crate::schema::{GoType, TypeRef};
use crate::value::{Location, Trail, Value, zip_entries};

/// Adds the places at which `sent` leaves a struct unlike the one that storage gives for `kept`,
/// its final form.
pub(crate) fn in_memory_differences(
    sent: &Value,
    kept: &Value,
    ty: TypeRef,
    at: &Trail,
    found: &mut Vec<Location>,
) {
    for (index, (sent, kept)) in sent.items().iter().zip(kept.items()).enumerate() {
        in_memory_differences(sent, kept, ty.item(), &at.index(index), found);
    }
    if sent.as_map().is_none() || ty.go == GoType::Raw {
        return;
    }
    let ty = match ty.go {
        GoType::SchemaOr(schema) => ty.to(schema),
        _ => ty,
    };
    let (is_struct, parent) = (ty.go == GoType::Struct, kept);
    for (key, sent, kept) in zip_entries(sent.entries(), kept.entries()) {
        let member = ty.member(key);
        let differs = match (member.go, sent, kept) {
            (GoType::Quantity, None, _) => is_struct,
            (GoType::Quantity, Some(sent), Some(kept)) => {
                !Quantity::is_read_back(sent, kept.text(), is_struct)
            }
            (GoType::Time, Some(Value::String(time)), _) => has_fraction(time),
            // In a LimitRange, defaulting makes these maps, so storage too gives them empty and not
            // nil.
            (_, _, None) if key.starts_with("default") && parent["type"].text() == "Container" => {
                false
            }
            // It holds nothing, where storage gives nil.
            (GoType::SchemaOr(_), Some(sent), None | Some(Value::Null)) => !sent.is_null(),
            // Empty, where storage gives nil.
            (GoType::Plain, Some(sent), None) => {
                ty.field(key).is_some() && (*sent == Value::list([]) || *sent == Value::empty_map())
            }
            (_, Some(sent), Some(kept)) if !sent.is_scalar() => {
                in_memory_differences(sent, kept, member, &at.key(key), found);
                false
            }
            _ => false,
        };
        found.extend(differs.then(|| at.key(key).location()));
    }
}

pub(crate) fn has_fraction(time: &str) -> bool {
    let fraction = time.split_once(['.', ',']).map_or("", |(_, rest)| rest);
    fraction
        .bytes()
        .take_while(u8::is_ascii_digit)
        .any(|digit| digit != b'0')
}
