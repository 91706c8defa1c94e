//! `format`, whose clauses are like those of `printf`.

use super::{F, Fault, Meter, Val, convert};
use crate::cel::runtime::List;
use crate::cel::typing::Tag;
use crate::value::Quoted;

/// The server's own rounding gives out at some point beyond this.
const MAX_PRECISION: usize = 20;

#[derive(Clone, Copy)]
pub(in crate::cel) struct Clause {
    verb: char,
    precision: usize,
}

impl Clause {
    /// Takes the next clause from a template, and copies the text before it to `out`. The clause is
    /// for the argument `index` of `count`.
    pub fn next(
        rest: &mut &str,
        out: &mut String,
        index: usize,
        count: usize,
    ) -> Option<Result<Clause, String>> {
        loop {
            let (text, after) = rest.split_once('%')?;
            *out += text;
            *rest = after.strip_prefix('%').unwrap_or(after);
            if !after.starts_with('%') {
                break;
            }
            out.push('%');
        }
        Some(if index >= count {
            Err(format!("index {index} out of range"))
        } else if rest.is_empty() {
            Err("unexpected end of string".into())
        } else {
            Clause::parse(rest)
                .map_err(|fault| format!("could not parse formatting clause: {fault}"))
        })
    }

    fn parse(rest: &mut &str) -> Result<Clause, String> {
        let mut precision = 6;
        if let Some(after) = rest.strip_prefix('.') {
            *rest = after.trim_start_matches(|digit: char| digit.is_ascii_digit());
            precision = match &after[..after.len() - rest.len()] {
                _ if rest.is_empty() => Err("could not find end of precision specifier"),
                "" => Err(
                    "error while converting precision to integer: strconv.Atoi: parsing \
                           \"\": invalid syntax",
                ),
                digits => Ok(digits.parse().unwrap_or(usize::MAX)),
            }
            .map_err(|fault| format!("error while parsing precision: {fault}"))?;
        }
        let verb = char::from(rest.bytes().next().unwrap_or_default());
        if !"sdfebxXo".contains(verb) {
            return Err(format!("unrecognized formatting clause \"{verb}\""));
        }
        *rest = &rest[1..];
        Ok(Clause { verb, precision })
    }

    pub fn takes(self, tag: Tag) -> bool {
        match (self.verb, tag) {
            ('s', _) => !tag.is_struct() && !matches!(tag, Tag::Optional | Tag::Ip | Tag::Cidr),
            ('f' | 'e', _) => matches!(tag, Tag::Double | Tag::String),
            (_, Tag::Int | Tag::Uint) | ('b', Tag::Bool) => true,
            (verb, _) => matches!((verb, tag), ('x' | 'X', Tag::String | Tag::Bytes)),
        }
    }

    pub fn refusal(self, type_name: &str) -> String {
        let rule = match self.verb {
            's' => {
                "string clause can only be used on strings, bools, bytes, ints, doubles, maps, \
                 lists, types, durations, and timestamps"
            }
            'd' => "decimal clause can only be used on integers",
            'o' => "octal clause can only be used on integers",
            'f' => "fixed-point clause can only be used on doubles",
            'e' => "scientific clause can only be used on doubles",
            'b' => "only integers and bools can be formatted as binary",
            _ => "only integers, byte buffers, and strings can be formatted as hex",
        };
        format!("error during formatting: {rule}, was given {type_name}")
    }

    fn apply(self, value: &Val, meter: &mut Meter) -> Result<String, Fault> {
        let whole = |sign: &str, size: u64| match self.verb {
            'b' => format!("{sign}{size:b}"),
            'o' => format!("{sign}{size:o}"),
            'd' => format!("{sign}{size}"),
            _ => format!("{sign}{size:x}"),
        };
        let hex = |bytes: &[u8]| bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        let mut text = match (self.verb, value) {
            _ if !self.takes(value.tag()) => return Err(self.refusal(value.tag().name()).into()),
            ('s', _) => plain(value, meter)?,
            ('f', &Val::Double(number))
                if number.is_finite() && self.precision <= MAX_PRECISION =>
            {
                grouped(&format!("{number:.*}", self.precision))
            }
            ('f' | 'e', Val::String(text))
                if !["NaN", "Infinity", "-Infinity"].contains(&text.as_str()) =>
            {
                return Err(self.refusal("string").into());
            }
            // These come out in the typography of a locale.
            ('f' | 'e', _) => return Err(Fault::Unknown),
            (_, &Val::Int(number)) => {
                whole(if number < 0 { "-" } else { "" }, number.unsigned_abs())
            }
            (_, &Val::Uint(number)) => whole("", number),
            (_, &Val::Bool(flag)) => whole("", flag.into()),
            (_, Val::String(text)) => hex(text.as_bytes()),
            (_, Val::Bytes(bytes)) => hex(bytes),
            _ => return Err(Fault::Unknown),
        };
        if self.verb == 'X' {
            text.make_ascii_uppercase();
        }
        Ok(text)
    }
}

pub(super) fn format(mut rest: &str, arguments: &List, meter: &mut Meter) -> Result<String, Fault> {
    let (mut out, mut index) = (String::new(), 0);
    while let Some(clause) = Clause::next(&mut rest, &mut out, index, arguments.len()) {
        let text = clause?.apply(&arguments.get(index)?, meter)?;
        meter.text(text.len())?;
        (out, index) = (out + &text, index + 1);
    }
    Ok(out + rest)
}

/// A decimal number with commas between its thousands.
fn grouped(number: &str) -> String {
    let mut text = number.to_owned();
    let mut at = number.find('.').unwrap_or(number.len());
    while at > 3 + usize::from(number.starts_with('-')) {
        at -= 3;
        text.insert(at, ',');
    }
    text
}

/// What `%s` makes of a value.
fn plain(value: &Val, meter: &mut Meter) -> Result<String, Fault> {
    let mut parts = Vec::new();
    let text = match value {
        Val::List(list) => {
            for item in list.items() {
                parts.push(literal(&item?, meter)?);
            }
            format!("[{}]", parts.join(", "))
        }
        Val::Map(map) => {
            let mut sorted = Vec::new();
            for index in 0..map.len() {
                let (key, member) = map.entry(index).ok_or(Fault::Unknown)?;
                let key = literal(&key, meter)?;
                parts.push(format!("{key}:{}", literal(&member?, meter)?));
                sorted.push((key, index));
            }
            sorted.sort();
            sorted.dedup_by(|later, first| later.0 == first.0);
            let parts: Vec<&str> = sorted
                .iter()
                .map(|(_, index)| parts[*index].as_str())
                .collect();
            format!("{{{}}}", parts.join(", "))
        }
        Val::Bytes(_) if !matches!(convert(F::String, value), Some(Ok(_))) => {
            return Err(Fault::Unknown);
        }
        Val::Preserved(_) => return Err(Fault::Unknown),
        _ => value.to_string(),
    };
    meter.text(32 + text.len())?;
    Ok(text)
}

/// What it makes of one inside a list or a map.
fn literal(value: &Val, meter: &mut Meter) -> Result<String, Fault> {
    let (tag, text) = (value.tag(), plain(value, meter)?);
    Ok(match value {
        Val::String(_) => Quoted(&text).to_string(),
        Val::Bytes(_) => format!("b{}", Quoted(&text)),
        Val::Duration(_) => format!("duration(\"{text}\")"),
        Val::Timestamp(_) => format!("timestamp(\"{text}\")"),
        Val::Double(number) if number.is_finite() => format!("{number:.6}"),
        Val::Double(_) => Quoted(&text).to_string(),
        _ if tag.is_struct() || matches!(tag, Tag::Optional | Tag::Ip | Tag::Cidr) => {
            let name = tag.name();
            return Err(
                format!("error during formatting: no formatting function for {name}").into(),
            );
        }
        _ => text,
    })
}
