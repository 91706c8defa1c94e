//! Bodies in Kubernetes' protobuf, read into the JSON that the same Go struct would have made.

use std::collections::BTreeMap;

use super::wire;
use crate::kinds::{Kind, encode_base64};
use crate::schema::{GoType, TypeRef};
use crate::text::parse_json;
use crate::value::{MAX_DEPTH, Str, Time, Value};

type Read<T> = Result<T, String>;

/// One occurrence of a field.
#[derive(Clone, Copy)]
enum Datum<'a> {
    Number(u64),
    Bytes(&'a [u8]),
}

fn malformed<T>(why: &str) -> Read<T> {
    Err(format!("proto: {why}"))
}

fn varint(bytes: &mut &[u8]) -> Read<u64> {
    let mut number = 0;
    for shift in (0..64).step_by(7) {
        let byte = take(bytes, 1)?[0];
        number |= u64::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Ok(number);
        }
    }
    malformed("integer overflow")
}

fn take<'a>(bytes: &mut &'a [u8], count: u64) -> Read<&'a [u8]> {
    let split = usize::try_from(count)
        .ok()
        .and_then(|count| bytes.split_at_checked(count));
    let (taken, rest) = split.ok_or("unexpected EOF")?;
    *bytes = rest;
    Ok(taken)
}

impl<'a> Datum<'a> {
    fn number(self) -> Read<u64> {
        match self {
            Datum::Number(number) => Ok(number),
            Datum::Bytes(_) => malformed("wrong wireType for a number"),
        }
    }

    fn bytes(self) -> Read<&'a [u8]> {
        match self {
            Datum::Bytes(bytes) => Ok(bytes),
            Datum::Number(_) => malformed("wrong wireType for a string or a message"),
        }
    }

    fn text(self) -> Read<Str> {
        Ok(String::from_utf8_lossy(self.bytes()?).as_ref().into())
    }
}

/// Each field's occurrences, by its number.
struct Message<'a>(BTreeMap<u64, Vec<Datum<'a>>>);

impl<'a> Message<'a> {
    fn read(datum: Datum<'a>) -> Read<Message<'a>> {
        let (mut fields, bytes) = (BTreeMap::<u64, Vec<_>>::new(), &mut datum.bytes()?);
        let fixed = |bytes: &[u8]| {
            bytes
                .iter()
                .rev()
                .fold(0, |sum, byte| sum << 8 | u64::from(*byte))
        };
        while !bytes.is_empty() {
            let tag = varint(bytes)?;
            let datum = match tag & 7 {
                _ if tag >> 3 == 0 => return malformed("illegal tag 0"),
                0 => Datum::Number(varint(bytes)?),
                1 => Datum::Number(fixed(take(bytes, 8)?)),
                2 => Datum::Bytes(varint(bytes).and_then(|length| take(bytes, length))?),
                5 => Datum::Number(fixed(take(bytes, 4)?)),
                _ => return malformed("illegal wireType"),
            };
            fields.entry(tag >> 3).or_default().push(datum);
        }
        Ok(Message(fields))
    }

    fn all(&self, number: u64) -> &[Datum<'a>] {
        self.0.get(&number).map_or(&[], Vec::as_slice)
    }

    /// A string or a message, which is empty if it is left out.
    fn part(&self, number: u64) -> Datum<'a> {
        self.all(number)
            .last()
            .copied()
            .unwrap_or(Datum::Bytes(&[]))
    }

    fn integer(&self, number: u64) -> Read<i64> {
        let last = self.all(number).last();
        Ok(last.map_or(Ok(0), |datum| datum.number())? as i64)
    }

    fn texts(&self, number: u64) -> Read<Value> {
        let texts = self
            .all(number)
            .iter()
            .map(|datum| datum.text().map(Value::from));
        Ok(texts.collect::<Read<Vec<_>>>()?.into())
    }
}

/// The type and the message in the envelope that every body has.
fn unwrap(body: &[u8]) -> Read<(Str, Str, Datum<'_>)> {
    let rest = body.strip_prefix(b"k8s\0").ok_or(
        "provided data does not appear to be a protobuf message, expected prefix [107 56 115 0]",
    )?;
    let envelope = Message::read(Datum::Bytes(rest))?;
    let names = Message::read(envelope.part(1))?;
    Ok((
        names.part(1).text()?,
        names.part(2).text()?,
        envelope.part(2),
    ))
}

pub(in crate::http) fn object(body: &[u8], kind: &Kind) -> Read<Value> {
    let (api_version, name, message) = unwrap(body)?;
    let is_own = |sent: &Str, own: &Str| sent.is_empty() || sent == own;
    if !is_own(&api_version, &kind.api_version) || !is_own(&name, &kind.name) {
        let own = &kind.name;
        return Err(format!(
            "{name} in version \"{api_version}\" cannot be handled as a {own}"
        ));
    }
    let mut object = Reader(wire::numbers(kind.release)).value(message, kind.ty(), 0)?;
    object.set("apiVersion", kind.api_version.clone());
    object.set("kind", kind.name.clone());
    Ok(object)
}

/// They are no part of any kind, and so are not in the table.
pub(in crate::http) fn delete_options(body: &[u8]) -> Read<Value> {
    let (message, mut options) = (Message::read(unwrap(body)?.2)?, Value::empty_map());
    if !message.all(1).is_empty() {
        options.set("gracePeriodSeconds", message.integer(1)?);
    }
    let preconditions = Message::read(message.part(2))?;
    for (number, name) in [(1, "uid"), (2, "resourceVersion")] {
        if let Some(datum) = preconditions.all(number).last() {
            options.set_in(&["preconditions", name], datum.text()?);
        }
    }
    if !message.all(3).is_empty() {
        options.set("orphanDependents", message.integer(3)? != 0);
    }
    if let Some(datum) = message.all(4).last() {
        options.set("propagationPolicy", datum.text()?);
    }
    options.set("dryRun", message.texts(5)?);
    Ok(options)
}

/// With the lines of [`wire::numbers`].
struct Reader(Vec<(&'static str, &'static str)>);

impl Reader {
    fn value(&self, datum: Datum, ty: TypeRef, depth: usize) -> Read<Value> {
        if depth >= MAX_DEPTH {
            return Err(format!(
                "fieldlens reads at most {MAX_DEPTH} levels of nesting"
            ));
        }
        let message = || Message::read(datum);
        Ok(match ty.go {
            GoType::String => datum.text()?.into(),
            GoType::Bytes => encode_base64(datum.bytes()?).into(),
            GoType::Bool => (datum.number()? != 0).into(),
            GoType::Int32 => (datum.number()? as i32).into(),
            GoType::Int64 => (datum.number()? as i64).into(),
            GoType::Float => match f64::from_bits(datum.number()?) {
                number if number.is_finite() => Value::number(number),
                _ => return malformed("a number is not finite"),
            },
            GoType::Quantity if datum.bytes()?.is_empty() => "0".into(),
            GoType::Quantity => message()?.part(1).text()?.into(),
            GoType::IntOrString => match message()? {
                union if union.integer(1)? == 0 => (union.integer(2)? as i32).into(),
                union => union.part(3).text()?.into(),
            },
            GoType::Duration => format!("{}ns", message()?.integer(1)?).into(),
            GoType::Time | GoType::MicroTime if datum.bytes()?.is_empty() => Value::Null,
            GoType::Time | GoType::MicroTime => time(&message()?, ty.go)?,
            GoType::Raw => raw(&message()?.part(1).text()?, depth)?,
            GoType::Struct => self.structure(&message()?, ty, depth)?,
            // A list has a message of its own where it is a map's value.
            GoType::Plain => self.field(message()?.all(1), "", ty, depth)?,
            GoType::SchemaOr(_) => self.schema_or(datum, "dependencies", ty, depth)?,
        })
    }

    fn structure(&self, message: &Message, ty: TypeRef, depth: usize) -> Read<Value> {
        let found = self.0.binary_search_by(|line| line.0.cmp(ty.name.as_str()));
        let numbers = found.map_or("", |index| self.0[index].1).split(' ');
        let fields = ty.map.iter().flat_map(|map| map.fields.iter());
        let (mut members, mut embedded) = (Vec::new(), BTreeMap::new());
        for (field, path) in fields.zip(numbers) {
            let (within, number) = path.rsplit_once('.').unwrap_or(("", path));
            if !within.is_empty() && !embedded.contains_key(within) {
                let mut outer = within.split('.').map(|number| number.parse().unwrap_or(0));
                let first = Message::read(message.part(outer.next().unwrap_or(0)))?;
                let inner =
                    outer.try_fold(first, |outer, number| Message::read(outer.part(number)))?;
                embedded.insert(within, inner);
            }
            let data = embedded
                .get(within)
                .unwrap_or(message)
                .all(number.parse().unwrap_or(0));
            if !data.is_empty() {
                let value = self.field(data, &field.name, ty.to(field.id), depth + 1)?;
                members.extend((!value.is_null()).then(|| (field.name.as_str(), value)));
            }
        }
        Ok(Value::map(members))
    }

    /// A field from all of its occurrences.
    fn field(&self, data: &[Datum], name: &str, ty: TypeRef, depth: usize) -> Read<Value> {
        match (ty.go, data.last()) {
            (GoType::Plain, _) if ty.list.is_some() => self.list(data, ty.item(), depth),
            (GoType::Plain, _) => {
                let (mut entries, member) = (Vec::new(), ty.member(""));
                for datum in data {
                    let entry = Message::read(*datum)?;
                    let value = self.value(entry.part(2), member, depth + 1)?;
                    entries.push((entry.part(1).text()?, value));
                }
                Ok(Value::Map(entries.into_iter().collect()))
            }
            (GoType::SchemaOr(_), Some(last)) => self.schema_or(*last, name, ty, depth),
            (_, Some(last)) => self.value(*last, ty, depth),
            (_, None) => Ok(Value::Null),
        }
    }

    fn list(&self, data: &[Datum], item: TypeRef, depth: usize) -> Read<Value> {
        let mut items = Vec::new();
        for datum in data {
            match (*datum, item.go) {
                (Datum::Bytes(mut packed), GoType::Int32 | GoType::Int64) => {
                    while !packed.is_empty() {
                        let number = Datum::Number(varint(&mut packed)?);
                        items.push(self.value(number, item, depth + 1)?);
                    }
                }
                _ => items.push(self.value(*datum, item, depth + 1)?),
            }
        }
        Ok(items.into())
    }

    /// Three unions in a CRD's schema have one type in the table, and are told by their field.
    fn schema_or(&self, datum: Datum, name: &str, ty: TypeRef, depth: usize) -> Read<Value> {
        let GoType::SchemaOr(schema) = ty.go else {
            return Ok(Value::Null);
        };
        let (union, schema) = (Message::read(datum)?, ty.to(schema));
        let is_flag = name.starts_with("additional");
        match union.all(if is_flag { 2 } else { 1 }).last() {
            Some(datum) => self.value(*datum, schema, depth),
            None if is_flag => Ok((union.integer(1)? != 0).into()),
            None if name == "items" => self.list(union.all(2), schema, depth),
            None => union.texts(2),
        }
    }
}

fn time(message: &Message, go: GoType) -> Read<Value> {
    // The years 1 to 9999, which are those that RFC 3339 can spell.
    let (seconds, nanos) = (message.integer(1)?, message.integer(2)?);
    if !(Time::ZERO.unix_seconds()..253_402_300_800).contains(&seconds) {
        return malformed("a time is out of range");
    }
    let text = Time::from_unix_seconds(seconds).to_string();
    let micros = nanos.clamp(0, 999_999_999) / 1000;
    Ok(match go {
        GoType::MicroTime => format!("{}.{micros:06}Z", text.trim_end_matches('Z')).into(),
        _ => text.into(),
    })
}

fn raw(json: &str, depth: usize) -> Read<Value> {
    match parse_json(json) {
        _ if json.is_empty() => Ok(Value::Null),
        Ok(value) if !value.is_deeper_than(MAX_DEPTH - depth) => Ok(value),
        _ => malformed("a field that holds JSON cannot be read"),
    }
}
