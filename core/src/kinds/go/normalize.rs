//! Decoding into Go types and encoding again: zero values come and go, scalars are respelled,
//! unknown fields drop out.

use std::cmp::Ordering;

use super::duration::{format_duration, parse_duration};
use super::{DecodeError, DecodeFault, Quantity, decode_base64, encode_base64};
use crate::kinds::Unchanged;
use crate::schema::{Field, GoType, MapType, Presence, TypeRef};
use crate::value::{Edit, Location, Map, Str, Time, Trail, Value};

/// The route by which a value reaches the Go type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Decoder {
    /// From a request's JSON.
    Json,
    /// From the result of a merge. Integers that are too large wrap around.
    Unstructured,
    /// From etcd, whose protobuf cannot tell an empty list from none.
    Storage,
}

/// The value as the Go type would write it. Fields that the type lacks are added to `unknown`.
pub(crate) fn normalize(
    value: &Value,
    unchanged: Unchanged,
    ty: TypeRef,
    decoder: Decoder,
    at: &Trail,
    unknown: &mut Vec<Location>,
) -> Result<Value, DecodeError> {
    let mut walk = Walk {
        decoder,
        unknown,
        error: None,
    };
    let normal = walk.value(value, unchanged, ty, at);
    walk.error
        .map_or_else(|| Ok(normal.unwrap_or_else(|| value.clone())), Err)
}

/// What the Go type writes when nothing is set.
pub(crate) fn zero(ty: TypeRef) -> Value {
    match ty.go {
        GoType::String => "".into(),
        GoType::Bool => false.into(),
        GoType::Int32 | GoType::Int64 | GoType::Float | GoType::IntOrString => 0.into(),
        GoType::Quantity => "0".into(),
        GoType::Duration => "0s".into(),
        GoType::Struct => normalize(
            &Value::empty_map(),
            Unchanged::NOTHING,
            ty,
            Decoder::Json,
            &Trail::Root,
            &mut Vec::new(),
        )
        .unwrap_or_default(),
        _ => Value::Null,
    }
}

fn is_zero(value: &Value) -> bool {
    match value {
        Value::Null | Value::Bool(false) | Value::Int(0) => true,
        Value::String(text) => text.is_empty(),
        _ => is_empty_container(value),
    }
}

fn is_empty_container(value: &Value) -> bool {
    value.as_list().is_some_and(|list| list.is_empty()) || value.as_map().is_some_and(Map::is_empty)
}

/// Each step returns `None` for a value that is normal already, so that such a value is never
/// copied.
struct Walk<'a> {
    decoder: Decoder,
    unknown: &'a mut Vec<Location>,
    error: Option<DecodeError>,
}

impl Walk<'_> {
    fn value(
        &mut self,
        value: &Value,
        unchanged: Unchanged,
        ty: TypeRef,
        at: &Trail,
    ) -> Option<Value> {
        let result = match (ty.go, value, &ty.map) {
            (GoType::String, Value::String(_), _) | (GoType::Raw, ..) => return None,
            _ if unchanged.covers(value) => return None,
            (GoType::Bytes, Value::Null, _) if self.decoder == Decoder::Storage => {
                return Some("".into());
            }
            (_, Value::Null, _) => return Some(zero(ty)).filter(|zero| !zero.is_null()),
            (GoType::SchemaOr(schema), ..) => return self.schema_or(value, ty.to(schema), at),
            (GoType::Struct | GoType::Plain, Value::Map(members), Some(map))
                if ty.go == GoType::Struct || map.rest.is_none() =>
            {
                return self.structure(members, unchanged, map, ty, at);
            }
            (GoType::Plain, Value::Map(members), Some(_)) => {
                return members
                    .rewrite(|key, member| match (ty.member(key), member) {
                        (ty, Value::String(_)) if ty.go == GoType::String => Edit::Keep,
                        (ty, _) => self
                            .value(member, unchanged.member(key), ty, &at.key(key))
                            .into(),
                    })
                    .map(Value::Map);
            }
            (GoType::Plain, Value::List(items), _) if ty.list.is_some() => {
                let item_type = ty.item();
                return items
                    .rewrite(|index, item| {
                        self.value(item, unchanged.item(index), item_type, &at.index(index))
                    })
                    .map(Value::List);
            }
            (GoType::Plain, ..) if ty.scalar.is_some() => return None,
            (GoType::Plain | GoType::Struct, ..) => Err(DecodeFault::Field(
                value.clone(),
                if ty.list.is_some() { "list" } else { "object" },
            )),
            (go, ..) => scalar(value, go, self.decoder),
        };
        match result {
            Ok(normal) => (normal != *value).then_some(normal),
            Err(fault) => {
                self.error.get_or_insert_with(|| DecodeError {
                    location: at.location(),
                    fault,
                });
                None
            }
        }
    }

    fn schema_or(&mut self, value: &Value, schema: TypeRef, at: &Trail) -> Option<Value> {
        let takes_flag = || matches!(at, Trail::Key(_, key) if key.starts_with("additional"));
        match value {
            Value::Map(_) => {}
            Value::Bool(_) if takes_flag() => return None,
            _ if takes_flag() => {
                self.error.get_or_insert_with(|| DecodeError {
                    location: at.location(),
                    fault: DecodeFault::NoSchemaOrFlag,
                });
            }
            // The others take a list too, and hold nothing if they are given anything else.
            _ if value.items().is_empty() => return Some(Value::Null),
            _ => return None,
        }
        // These types decode themselves, and keep quiet about unknown fields.
        let reported = self.unknown.len();
        let normal = value
            .as_map()
            .and_then(|_| self.value(value, Unchanged::NOTHING, schema, at));
        self.unknown.truncate(reported);
        normal
    }

    fn structure(
        &mut self,
        members: &Map,
        unchanged: Unchanged,
        map: &MapType,
        ty: TypeRef,
        at: &Trail,
    ) -> Option<Value> {
        let entries = members.entries();
        let (mut fields, mut read) = (&map.fields[..], 0);
        let mut changed: Option<Vec<(Str, Value)>> = None;
        loop {
            let order = match (fields.first(), entries.get(read)) {
                (None, None) => {
                    return changed.map(|entries| Value::Map(Map::from_sorted(entries)));
                }
                (Some(field), Some((name, _))) => field.name.cmp(name),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
            };
            // Most of a struct's fields are unset, and stay so.
            if let [field, rest @ ..] = fields
                && order.is_lt()
                && matches!(field.presence, Presence::Pointer | Presence::OmitZero)
            {
                fields = rest;
                continue;
            }
            let given = entries.get(read).filter(|_| order.is_ge());
            let (name, edit) = if order.is_le() {
                let field = fields.split_off_first()?;
                (
                    &field.name,
                    self.field(field, given.map(|entry| &entry.1), unchanged, ty, at),
                )
            } else {
                self.unknown.push(at.key(&entries[read].0).location());
                (&entries[read].0, Edit::Remove)
            };
            match (edit, &mut changed) {
                (Edit::Keep, None) => {}
                (Edit::Keep, Some(changed)) => changed.extend(given.cloned()),
                (Edit::Replace(new), _) => changed
                    .get_or_insert_with(|| entries[..read].to_vec())
                    .push((name.clone(), new)),
                (Edit::Remove, _) => drop(changed.get_or_insert_with(|| entries[..read].to_vec())),
            }
            read += usize::from(given.is_some());
        }
    }

    fn field(
        &mut self,
        field: &Field,
        given: Option<&Value>,
        parent: Unchanged,
        arena: TypeRef,
        at: &Trail,
    ) -> Edit {
        let Some(value) = given else {
            return match field.presence {
                Presence::Pointer | Presence::OmitZero => Edit::Keep,
                Presence::Nullable => Edit::Replace(Value::Null),
                Presence::Always => Edit::Replace(zero(arena.to(field.id))),
            };
        };
        let ty = arena.to(field.id);
        // Most of an object is this.
        if ty.go == GoType::String && matches!(value, Value::String(text) if !text.is_empty()) {
            return Edit::Keep;
        }
        let keeps_null = value.is_null() && field.presence != Presence::Always;
        let normal = if keeps_null {
            None
        } else {
            self.value(value, parent.member(&field.name), ty, &at.key(&field.name))
        };
        let result = normal.as_ref().unwrap_or(value);
        match field.presence {
            Presence::Pointer if result.is_null() => Edit::Remove,
            Presence::OmitZero if is_zero(result) => Edit::Remove,
            Presence::Nullable
                if self.decoder == Decoder::Storage
                    && ty.go == GoType::Plain
                    && is_empty_container(result) =>
            {
                Edit::Replace(Value::Null)
            }
            _ => normal.into(),
        }
    }
}

fn scalar(value: &Value, go: GoType, decoder: Decoder) -> Result<Value, DecodeFault> {
    let fits_32_bits = |number: &i64| i32::try_from(*number).is_ok();
    let integer = if go == GoType::Int64 {
        "int64"
    } else {
        "int32"
    };
    Ok(match (go, value) {
        (GoType::Bool, Value::Bool(_))
        | (GoType::Int64, Value::Int(_))
        | (GoType::Float, Value::Int(_) | Value::Float(_))
        | (GoType::IntOrString, Value::String(_)) => value.clone(),
        (GoType::Int32 | GoType::IntOrString, Value::Int(number)) if fits_32_bits(number) => {
            value.clone()
        }
        (GoType::Int32, Value::Int(number)) if decoder == Decoder::Unstructured => {
            Value::from(*number as i32)
        }
        (GoType::Int32 | GoType::Int64, Value::Float(number))
            if decoder == Decoder::Unstructured =>
        {
            if number.trunc() != *number {
                return Err(DecodeFault::Fraction(integer));
            }
            return scalar(&Value::Int(to_int64(*number)), go, decoder);
        }
        (GoType::Quantity, _) => Quantity::of(value)
            .map_err(DecodeFault::Quantity)?
            .to_string()
            .into(),
        (GoType::Bytes, Value::String(text)) => {
            encode_base64(&decode_base64(text).map_err(DecodeFault::Base64)?).into()
        }
        (GoType::Time | GoType::MicroTime, Value::String(text)) => {
            // A live object that was typed by hand may do without the decimals.
            let is_micro = go == GoType::MicroTime && decoder != Decoder::Storage;
            match Time::parse(text, is_micro).map_err(DecodeFault::Time)? {
                Time::ZERO => Value::Null,
                time if go == GoType::MicroTime => time.to_micro_string().into(),
                _ if text.len() == "2006-01-02T15:04:05Z".len() => value.clone(),
                time => time.to_string().into(),
            }
        }
        (GoType::Duration, Value::String(text)) => format_duration(
            parse_duration(text).ok_or_else(|| DecodeFault::Duration(text.clone()))?,
        )
        .into(),
        (GoType::IntOrString, _) => return Err(DecodeFault::Custom(value.clone(), "int32")),
        (GoType::Time | GoType::MicroTime | GoType::Duration, _) => {
            return Err(DecodeFault::Custom(value.clone(), "string"));
        }
        (GoType::Int32 | GoType::Int64, _) => {
            return Err(DecodeFault::Field(value.clone(), integer));
        }
        (GoType::Bool, _) => return Err(DecodeFault::Field(value.clone(), "bool")),
        (GoType::Float, _) => return Err(DecodeFault::Field(value.clone(), "float64")),
        (GoType::Bytes, _) => return Err(DecodeFault::Field(value.clone(), "[]uint8")),
        _ => return Err(DecodeFault::Field(value.clone(), "string")),
    })
}

/// Go's `int64(number)`. It leaves overflow to the processor, and x86-64 gives the least integer.
pub(crate) fn to_int64(number: f64) -> i64 {
    if number >= i64::MAX as f64 {
        i64::MIN
    } else {
        number as i64
    }
}
