//! Functions on strings. Positions count characters.

use super::{Answer, Call, F, Fault, Meter, Val, formatting, texts};

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], meter: &mut Meter) -> Answer<'a> {
    let [Val::String(text), rest @ ..] = operands else {
        return Ok(None);
    };
    let text = text.as_str();
    // A negative limit is none.
    let limit = |given: &[Val]| match given {
        [Val::Int(limit @ 0..)] => Some(usize::try_from(*limit).unwrap_or(usize::MAX)),
        [] | [Val::Int(_)] => Some(usize::MAX),
        _ => None,
    };
    Ok(Some(match (call.function, rest) {
        (F::Contains, [Val::String(part)]) => Val::Bool(text.contains(part.as_str())),
        (F::StartsWith, [Val::String(part)]) => Val::Bool(text.starts_with(part.as_str())),
        (F::EndsWith, [Val::String(part)]) => Val::Bool(text.ends_with(part.as_str())),
        (F::LowerAscii, []) => Val::text(&text.to_ascii_lowercase()),
        (F::UpperAscii, []) => Val::text(&text.to_ascii_uppercase()),
        (F::Trim, []) => Val::text(text.trim()),
        (F::Quote, []) => Val::text(&quoted(text)),
        (F::CharAt, &[Val::Int(index)]) => {
            let tail = &text[byte_of(text, index)?..];
            Val::text(&tail[..byte_of(tail, 1).unwrap_or(0)])
        }
        (F::Substring, &[Val::Int(start)]) => Val::text(&text[byte_of(text, start)?..]),
        (F::Substring, &[Val::Int(start), Val::Int(end)]) if start > end => {
            return Err(format!("invalid substring range. start: {start}, end: {end}").into());
        }
        (F::Substring, &[Val::Int(start), Val::Int(end)]) => {
            Val::text(&text[byte_of(text, start)?..byte_of(text, end)?])
        }
        (F::IndexOf | F::LastIndexOf, [Val::String(part), from @ ..]) => {
            let from = match from {
                [] => None,
                [Val::Int(from)] => Some(*from),
                _ => return Ok(None),
            };
            let is_last = call.function == F::LastIndexOf;
            Val::Int(position(text, part, from, is_last, meter)?)
        }
        (F::Replace, [Val::String(old), Val::String(new), count @ ..]) => {
            let Some(count) = limit(count) else {
                return Ok(None);
            };
            let found = text.matches(old.as_str()).take(count).count();
            meter.text(found.saturating_mul(new.len()))?;
            Val::text(&text.replacen(old.as_str(), new, count))
        }
        (F::Split, [Val::String(separator), count @ ..]) => match limit(count) {
            None => return Ok(None),
            Some(count) if separator.is_empty() => texts(&mut characters(text, count), meter)?,
            Some(count) => texts(&mut text.splitn(count, separator.as_str()), meter)?,
        },
        (F::Format, [Val::List(arguments)]) => {
            Val::text(&formatting::format(text, arguments, meter)?)
        }
        _ => return Ok(None),
    }))
}

fn out_of_range(index: i64) -> Fault {
    format!("index out of range: {index}").into()
}

/// Where a character starts. One past the last is the end.
fn byte_of(text: &str, index: i64) -> Result<usize, Fault> {
    let mut starts = text.char_indices().map(|(at, _)| at).chain([text.len()]);
    let start = usize::try_from(index)
        .ok()
        .and_then(|index| starts.nth(index));
    start.ok_or_else(|| out_of_range(index))
}

fn position(
    text: &str,
    part: &str,
    from: Option<i64>,
    is_last: bool,
    meter: &Meter,
) -> Result<i64, Fault> {
    let length = text.chars().count() as i64;
    let start = match from {
        None if part.is_empty() => return Ok(if is_last { length } else { 0 }),
        Some(from) if part.is_empty() && !meter.release.since(37) => return Ok(from),
        Some(from @ ..0) => return Err(out_of_range(from)),
        Some(from) if part.is_empty() => return Ok(from.min(length)),
        Some(from) if from >= length => return Ok(-1),
        Some(from) => byte_of(text, from)?,
        None if is_last => text.len(),
        None => 0,
    };
    let found = if is_last {
        let mut end = text.len().min(start + part.len());
        while !text.is_char_boundary(end) {
            end -= 1;
        }
        text[..end].rfind(part)
    } else {
        text[start..].find(part).map(|at| start + at)
    };
    Ok(found.map_or(-1, |at| text[..at].chars().count() as i64))
}

/// Each character on its own, but for the last of `limit` parts, which has the rest.
fn characters(text: &str, limit: usize) -> impl Iterator<Item = &str> {
    let starts = text.char_indices().take(limit).enumerate();
    starts.map(move |(index, (at, character))| match index + 1 == limit {
        true => &text[at..],
        false => &text[at..at + character.len_utf8()],
    })
}

fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' => out.extend(['\\', character]),
            '\x07'..='\r' => out.extend(['\\', b"abtnvfr"[character as usize - 7].into()]),
            _ => out.push(character),
        }
    }
    out + "\""
}
