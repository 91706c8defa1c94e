//! Requests and responses, and the reading of a URL.

use super::Watch;
use super::failure::Failure;
use crate::value::{Quoted, Value};

/// An HTTP request. A header that it lacks is empty.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Request<'a> {
    /// `GET`, `PATCH` and so on.
    pub method: &'a str,
    /// The URL's path and query, percent-encoded.
    pub target: &'a str,
    /// The `Content-Type` header.
    pub content_type: &'a str,
    /// The `Accept` header.
    pub accept: &'a str,
    /// The `User-Agent` header, which names the manager of a write that has no `fieldManager`.
    pub user_agent: &'a str,
    /// The whole body.
    pub body: &'a [u8],
}

impl<'a> Request<'a> {
    /// The most that a body may hold, as on a real server. Nobody need read past one byte more.
    pub const MAX_BODY_BYTES: usize = 3 << 20;

    /// A request with no headers and no body.
    pub fn new(method: &'a str, target: &'a str) -> Request<'a> {
        Request {
            method,
            target,
            ..Request::default()
        }
    }
}

/// An HTTP response.
#[non_exhaustive]
pub struct Response {
    /// The status code.
    pub code: u16,
    /// Names are in lower case, and `warning` may come several times.
    pub headers: Vec<(&'static str, String)>,
    /// The whole body, unless there is a watch.
    pub body: Vec<u8>,
    /// What gives the body of a watch, piece by piece.
    pub watch: Option<Watch>,
}

pub(super) const JSON: &str = "application/json";

impl Response {
    pub(super) fn new(code: u16, content_type: &str, body: Vec<u8>) -> Response {
        Response {
            code,
            headers: vec![("content-type", content_type.into())],
            body,
            watch: None,
        }
    }

    pub(super) fn json(code: u16, value: &Value) -> Response {
        Response::new(code, JSON, line(value))
    }

    /// A header cannot hold a control character, so the server leaves such a warning out. Past
    /// a budget for them all, it cuts each one short and drops the last.
    pub(super) fn warned(mut self, warnings: &[String]) -> Response {
        const BUDGET: usize = 4 << 10;
        let length = |text: &String| text.chars().count();
        let most = if warnings.iter().map(length).sum::<usize>() > BUDGET {
            256
        } else {
            BUDGET
        };
        let mut written = 0;
        for text in warnings {
            if written >= BUDGET {
                break;
            }
            let text: String = text.chars().take(most).collect();
            let quoted = text.replace('\\', "\\\\").replace('"', "\\\"");
            let header = ("warning", format!("299 - \"{quoted}\""));
            if !text.contains(char::is_control) && !self.headers.contains(&header) {
                written += length(&text);
                self.headers.push(header);
            }
        }
        self
    }
}

pub(super) fn line(value: &Value) -> Vec<u8> {
    let mut text = value.to_json(crate::value::Escaping::Html);
    text.push('\n');
    text.into_bytes()
}

/// `None` for a malformed escape.
pub(super) fn unescape(text: &str) -> Option<String> {
    let (mut bytes, mut rest) = (Vec::new(), text.bytes());
    while let Some(byte) = rest.next() {
        let mut digit = || char::from(rest.next()?).to_digit(16);
        bytes.push(match byte {
            b'%' => (digit()? * 16 + digit()?) as u8,
            _ => byte,
        });
    }
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// A URL's parameters. As in Go, one that cannot be read is dropped.
pub(super) struct Query(Vec<(String, String)>);

impl Query {
    pub fn parse(text: &str) -> Query {
        let part = |text: &str| unescape(&text.replace('+', " "));
        let pairs = text.split('&').filter(|pair| !pair.contains(';'));
        let pairs = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        Query(
            pairs
                .filter_map(|(name, value)| part(name).zip(part(value)))
                .collect(),
        )
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let named = self.0.iter().filter(move |pair| pair.0 == name);
        named.map(|pair| pair.1.as_str())
    }

    pub fn text<'a>(&'a self, name: &'a str) -> &'a str {
        self.all(name).next().unwrap_or_default()
    }

    /// Anything but `0` and `false` is true, even nothing.
    pub fn flag(&self, name: &str) -> Option<bool> {
        let word = self.all(name).next()?;
        Some(word != "0" && !word.eq_ignore_ascii_case("false"))
    }

    pub fn number(&self, name: &str) -> Result<Option<i64>, Failure> {
        let Some(text) = self.all(name).next() else {
            return Ok(None);
        };
        let fault = || format!("strconv.ParseInt: parsing {}: invalid syntax", Quoted(text));
        let number = text.parse().map_err(|_| Failure::bad_request(fault()))?;
        Ok(Some(number))
    }
}
