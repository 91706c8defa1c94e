//! The object's values, as their schema types them.

use super::{Evaluated, Fault, List, Map, Val};
use crate::cel::Declared;
use crate::cel::library::Timestamp;
use crate::cel::typing::Tag;
use crate::kinds::{decode_base64, formats};
use crate::value::{Value, go_type};

/// Validation has refused a new value that does not fit its schema, but an old one may be anything.
pub(in crate::cel) fn read<'a>(value: &'a Value, node: Declared<'a>) -> Evaluated<'a> {
    let (tag, is_untyped) = (node.outer_tag(), node.is_untyped());
    let is = |wanted: Tag| is_untyped || tag == Some(wanted);
    let expected = match value {
        Value::Null if is_untyped || node.schema.nullable => return Ok(Val::Null),
        Value::Null => {
            return Err(Fault::new(
                "invalid data, got null for schema with nullable=false",
            ));
        }
        Value::Bool(flag) if is(Tag::Bool) => return Ok(Val::Bool(*flag)),
        Value::Int(number) if is(Tag::Int) || is(Tag::Dyn) => return Ok(Val::Int(*number)),
        Value::Int(number) if is(Tag::Double) => return Ok(Val::Double(*number as f64)),
        Value::Float(number) if is(Tag::Double) => return Ok(Val::Double(*number)),
        Value::String(text) if is(Tag::String) || is(Tag::Dyn) => {
            return Ok(Val::String(text.clone()));
        }
        Value::String(text) if is(Tag::Bytes) => return bytes(text),
        Value::String(text) if is(Tag::Timestamp) => return timestamp(text, node.is_date()),
        Value::String(text) if is(Tag::Duration) => {
            return formats::duration(text).map(Val::Duration).ok_or_else(|| {
                format!("Invalid duration {text}: unable to parse {text} as duration").into()
            });
        }
        Value::List(items) if is(Tag::List) => return Ok(Val::List(List::Data(items, node))),
        Value::Map(_) if is(Tag::Object) || is(Tag::Map) => {
            return Ok(Val::Map(Map::Data(value, node)));
        }
        _ => match tag {
            None => return Ok(Val::Preserved(value)),
            Some(Tag::Dyn) => "XIntOrString value to be either a string or integer",
            Some(Tag::Object | Tag::Map) => "a map for the provided schema with type=object",
            Some(Tag::List) => "an array for the provided schema with type=array",
            Some(Tag::Double) => "float",
            Some(Tag::Int) => "int",
            Some(Tag::Bool) => "bool",
            Some(_) => "string",
        },
    };
    Err(match expected.contains(' ') {
        true => format!("invalid data, expected {expected}"),
        false => format!("invalid data, expected {expected}, got {}", go_type(value)),
    }
    .into())
}

/// The format demands the standard alphabet, and a rule then reads the text in the one for URLs.
fn bytes<'a>(text: &str) -> Evaluated<'a> {
    let swapped = text.chars().map(|character| match character {
        '-' => '+',
        '_' => '/',
        '+' | '/' => '!',
        other => other,
    });
    match decode_base64(&swapped.collect::<String>()) {
        Ok(bytes) => Ok(Val::Bytes(bytes.into())),
        Err(at) => Err(format!(
            "Invalid byte formatted string {text}: illegal base64 data at input byte {at}"
        )
        .into()),
    }
}

fn timestamp<'a>(text: &str, is_date: bool) -> Evaluated<'a> {
    let parsed = match text {
        _ if is_date => Timestamp::parse(&format!("{text}T00:00:00Z")),
        "" => Timestamp::parse("1970-01-01T00:00:00Z"),
        // The last layout that the server tries has no zone.
        _ => Timestamp::parse(text).or_else(|_| Timestamp::parse(&format!("{text}Z"))),
    };
    parsed.map(Val::Timestamp).map_err(|_| {
        let (format, layout) = match is_date {
            true => ("date", "2006-01-02"),
            false => ("date-time", "2006-01-02T15:04:05"),
        };
        let fault = text.parse::<crate::value::Time>().err();
        let fault = fault.map_or_else(String::new, |fault| fault.to_string());
        let fault = fault.replace("2006-01-02T15:04:05Z07:00", layout);
        format!("Invalid {format} formatted string {text}: {fault}").into()
    })
}
