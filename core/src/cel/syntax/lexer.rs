//! The tokens of an expression, and the values of its literals.

use super::Issues;
use crate::cel::runtime::Val;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    /// Punctuation, and the four keywords.
    Symbol,
    Name,
    /// A field's name in backticks.
    QuotedName,
    Int,
    Uint,
    Double,
    /// A string, or bytes.
    Text,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Token<'s> {
    pub class: Class,
    pub text: &'s str,
    pub at: usize,
}

impl Token<'_> {
    pub fn is_name(self) -> bool {
        matches!(self.class, Class::Name | Class::QuotedName)
    }
}

/// What stands at the start of a text, and how long it is. What is no token reaches as far as the
/// first character that does not fit.
type Scan = Result<(Class, usize), usize>;

/// Like the server's lexer, this drops what is no token and goes on.
pub(super) fn tokens<'s>(source: &'s str, issues: &mut Issues) -> Vec<Token<'s>> {
    let (mut found, mut rest) = (Vec::new(), source);
    loop {
        rest = rest.trim_start_matches([' ', '\t', '\r', '\n', '\x0c']);
        let at = source.len() - rest.len();
        if rest.is_empty() {
            let (class, text) = (Class::End, "<EOF>");
            found.push(Token { class, text, at });
            return found;
        }
        if rest.starts_with("//") {
            rest = rest.trim_start_matches(|character| character != '\n');
            continue;
        }
        let length = match scan(rest.as_bytes()) {
            Ok((class, length)) => {
                let text = &rest[..length];
                found.push(Token { class, text, at });
                length
            }
            Err(fitting) => {
                let length = fitting + rest[fitting..].chars().next().map_or(0, char::len_utf8);
                let text = &rest[..length];
                issues.add(
                    at,
                    format!("Syntax error: token recognition error at: '{text}'"),
                );
                length
            }
        };
        rest = &rest[length..];
    }
}

/// Where the run of bytes of a kind that starts at `from` ends.
fn run(text: &[u8], from: usize, fits: fn(&u8) -> bool) -> usize {
    from + text.iter().skip(from).take_while(|byte| fits(byte)).count()
}

fn scan(text: &[u8]) -> Scan {
    let prefix = prefix(text).0;
    match text {
        [b'\'' | b'"', ..] => string(text),
        _ if matches!(text.get(prefix), Some(b'\'' | b'"')) => {
            string(text).or(Ok((Class::Name, prefix)))
        }
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            let length = run(text, 0, |b| b.is_ascii_alphanumeric() || *b == b'_');
            match &text[..length] {
                b"true" | b"false" | b"null" | b"in" => Ok((Class::Symbol, length)),
                _ => Ok((Class::Name, length)),
            }
        }
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => Ok(number(text)),
        [b'`', ..] => {
            let end = run(text, 1, |b| {
                b.is_ascii_alphanumeric() || b"_.-/ ".contains(b)
            });
            match text.get(end) {
                Some(b'`') if end > 1 => Ok((Class::QuotedName, end + 1)),
                _ => Err(end),
            }
        }
        [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
            Ok((Class::Symbol, 2))
        }
        [b'=' | b'&' | b'|', ..] => Err(1),
        [first, ..] if b"<>[]{}().,-!?:+*/%".contains(first) => Ok((Class::Symbol, 1)),
        _ => Err(0),
    }
}

fn number(text: &[u8]) -> (Class, usize) {
    let digits = |from| run(text, from, u8::is_ascii_digit);
    let (mut class, mut end) = (Class::Int, digits(0));
    if matches!(text, [b'0', b'x', digit, ..] if digit.is_ascii_hexdigit()) {
        end = run(text, 2, u8::is_ascii_hexdigit);
    } else {
        if let [b'.', b'0'..=b'9', ..] = text[end..] {
            (class, end) = (Class::Double, digits(end + 1));
        }
        if let [b'e' | b'E', b'0'..=b'9', ..] | [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] =
            text[end..]
        {
            (class, end) = (Class::Double, digits(end + 2));
        }
    }
    match text.get(end) {
        Some(b'u' | b'U') if class == Class::Int => (Class::Uint, end + 1),
        _ => (class, end),
    }
}

/// The length of what may stand before a quote, and whether it makes the literal raw.
fn prefix(text: &[u8]) -> (usize, bool) {
    let length = usize::from(matches!(text, [b'b' | b'B', ..]));
    let is_raw = matches!(text.get(length), Some(b'r' | b'R'));
    (length + usize::from(is_raw), is_raw)
}

/// The code that the escape after a backslash stands for, and its length.
fn escape(text: &[u8]) -> Result<(u32, usize), usize> {
    const LETTERS: &[u8] = b"abtnvfr";
    let (from, end, radix) = match text.first() {
        Some(&symbol @ (b'"' | b'\'' | b'\\' | b'?' | b'`')) => return Ok((symbol.into(), 1)),
        Some(b'0'..=b'3') => (0, 3, 8),
        Some(b'x' | b'X') => (1, 3, 16),
        Some(b'u') => (1, 5, 16),
        Some(b'U') => (1, 9, 16),
        letter => {
            let position = LETTERS.iter().position(|known| Some(known) == letter);
            return position.map(|index| (7 + index as u32, 1)).ok_or(0);
        }
    };
    let mut code = 0;
    for at in from..end {
        let digit = text.get(at).and_then(|&b| char::from(b).to_digit(radix));
        code = code * radix + digit.ok_or(at)?;
    }
    Ok((code, end))
}

fn string(text: &[u8]) -> Scan {
    let (start, is_raw) = prefix(text);
    let triple = [text[start]; 3];
    let closed_by = |quote: &[u8]| {
        let mut at = start + quote.len();
        while !text[at..].starts_with(quote) {
            at += match text.get(at) {
                None => return Err(at),
                Some(b'\n' | b'\r') if quote.len() == 1 => return Err(at),
                Some(b'\\') if !is_raw => 1 + escape(&text[at + 1..]).map_err(|n| at + 1 + n)?.1,
                _ => 1,
            };
        }
        Ok((Class::Text, at + quote.len()))
    };
    if text[start..].starts_with(&triple) {
        closed_by(&triple).or(Ok((Class::Text, start + 2)))
    } else {
        closed_by(&triple[..1])
    }
}

/// The value of a literal, or what is wrong with it.
pub(super) fn literal(token: Token, sign: &str) -> Result<Val<'static>, &'static str> {
    let whole = || {
        let digits = token.text.trim_end_matches(['u', 'U']);
        let (digits, radix) = digits.strip_prefix("0x").map_or((digits, 10), |d| (d, 16));
        u64::from_str_radix(digits, radix).ok()
    };
    match token.class {
        Class::Int => whole()
            .and_then(|size| match sign {
                "" => i64::try_from(size).ok(),
                _ => 0i64.checked_sub_unsigned(size),
            })
            .map(Val::Int)
            .ok_or("invalid int literal"),
        Class::Uint => whole().map(Val::Uint).ok_or("invalid uint literal"),
        Class::Double => match format!("{sign}{}", token.text).parse::<f64>() {
            Ok(number) if number.is_finite() => Ok(Val::Double(number)),
            _ => Err("invalid double literal"),
        },
        Class::Text => unquote(token.text),
        _ if token.text == "null" => Ok(Val::Null),
        _ => Ok(Val::Bool(token.text == "true")),
    }
}

fn unquote(literal: &str) -> Result<Val<'static>, &'static str> {
    let is_bytes = literal.starts_with(['b', 'B']);
    let (start, is_raw) = prefix(literal.as_bytes());
    let quoted = literal[start..].replace("\r\n", "\n").replace('\r', "\n");
    let quoted = quoted.as_bytes();
    let quote = if quoted.len() >= 6 && quoted[0] == quoted[1] {
        3
    } else {
        1
    };
    let (mut rest, mut bytes) = (&quoted[quote..quoted.len() - quote], Vec::new());
    while let [first, tail @ ..] = rest {
        rest = tail;
        if *first != b'\\' || is_raw {
            bytes.push(*first);
            continue;
        }
        let (code, length) = escape(rest).or(Err("unable to unescape string"))?;
        rest = &rest[length..];
        match char::from_u32(code) {
            _ if is_bytes && length > 3 => return Err("unable to unescape string"),
            _ if is_bytes => bytes.push(code as u8),
            Some(character) => bytes.extend(character.encode_utf8(&mut [0; 4]).bytes()),
            None => return Err("invalid unicode code point"),
        }
    }
    Ok(if is_bytes {
        Val::Bytes(bytes.into())
    } else {
        Val::text(&String::from_utf8_lossy(&bytes))
    })
}
