//! Values as JSON or flow YAML, laid out like the text around them.

use super::emit::{is_block, write_atom};
use super::quote::Quoting;
use crate::value::{Escaping, Value};

#[derive(Clone, Copy)]
pub(super) struct FlowStyle<'a> {
    pub is_json: bool,
    /// Whether keys have quotes that they do not need.
    pub quotes_keys: bool,
    /// What follows a comma or colon within a line: a space, or nothing.
    pub space: &'a str,
    /// One level of indentation.
    pub unit: &'a str,
    pub line_break: &'a str,
}

impl FlowStyle<'_> {
    pub fn write_key(&self, out: &mut String, key: &str) {
        let is_simple = || {
            key.bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"-_./".contains(&byte))
        };
        if self.quotes_keys || !is_simple() || Quoting::of_key(key) != Quoting::Plain {
            self.write(out, &key.into(), None);
        } else {
            out.push_str(key);
        }
    }

    /// Appends an item, or with a key a member.
    pub fn write_entry(
        &self,
        out: &mut String,
        key: Option<&str>,
        value: &Value,
        margin: Option<&str>,
    ) {
        if let Some(key) = key {
            self.write_key(out, key);
            out.extend([":", self.space]);
        }
        self.write(out, value, margin);
    }

    /// Appends the value on one line, or, given the margin of the line that it starts on, with a
    /// line for each entry.
    pub fn write(&self, out: &mut String, value: &Value, margin: Option<&str>) {
        let is_compact_json = self.is_json && margin.is_none() && self.space.is_empty();
        match value {
            _ if is_block(value) && !is_compact_json => {
                let inner = margin.map(|margin| [margin, self.unit].concat());
                let members = value
                    .entries()
                    .iter()
                    .map(|(key, member)| (Some(key.as_str()), member));
                let (open, close) = if value.as_map().is_some() {
                    ("{", "}")
                } else {
                    ("[", "]")
                };
                for (index, (key, child)) in members
                    .chain(value.items().iter().map(|item| (None, item)))
                    .enumerate()
                {
                    out.push_str(if index == 0 { open } else { "," });
                    match &inner {
                        Some(inner) => out.extend([self.line_break, inner]),
                        None if index > 0 => out.push_str(self.space),
                        None => {}
                    }
                    self.write_entry(out, key, child, inner.as_deref());
                }
                out.extend(
                    margin
                        .into_iter()
                        .flat_map(|margin| [self.line_break, margin])
                        .chain([close]),
                );
            }
            _ if self.is_json => out.push_str(&value.to_json(Escaping::Minimal)),
            Value::String(text) => Quoting::Double.write(out, text),
            _ => write_atom(out, value),
        }
    }
}
