//! managedFields without their object, as a bug report quotes them.

use super::error::{ErrorCode, InputError};
use super::input::Input;
use super::manifest::Manifest;
use crate::ownership::{Managers, is_sketch, sketch};
use crate::text;
use crate::value::{FIELDS_KEY, Value};

/// A sketch of the object, if the input is its managedFields, some of their entries, or a part of
/// it that has them and no `kind`.
pub(super) fn sketch_of(input: &Input) -> Option<Value> {
    let part = match input {
        Input::Value(value) => part_in(value),
        Input::Text(text) if text.contains(FIELDS_KEY) => match text::unwrapped(text)[..] {
            [only] => part_in(&read(only).or_else(|| read(&mended(only)?))?),
            _ => None,
        },
        Input::Text(_) => None,
    };
    part.as_ref().map(sketch)
}

fn read(text: &str) -> Option<Value> {
    let mut documents = text::read(text).ok()?;
    documents
        .pop()
        .filter(|_| documents.is_empty())
        .map(|document| document.value)
}

/// Undoes what selecting a part of a file does: JSON loses the brackets around it, and YAML the
/// indentation of its first line.
fn mended(text: &str) -> Option<String> {
    let text = text.trim_ascii();
    let members = text.trim_end_matches(',');
    Some(match text.bytes().next()? {
        b'"' => format!("{{{members}}}"),
        b'{' => format!("[{members}]"),
        _ => {
            let second = text.lines().nth(1)?;
            let dash = text.len() - text.trim_start_matches(['-', ' ']).len();
            let indent = second.len() - second.trim_ascii_start().len();
            " ".repeat(indent.checked_sub(dash)?) + text
        }
    })
}

/// As much of an object as the value is.
fn part_in(value: &Value) -> Option<Value> {
    let is_entry = |entry: &Value| entry.get(FIELDS_KEY).is_some();
    let mut part = Value::empty_map();
    match value {
        Value::List(_) => part.set_in(&Managers::KEYS, value.clone()),
        _ if is_entry(value) => part.set_in(&Managers::KEYS, Value::list([value.clone()])),
        _ if value.get("managedFields").is_some() => part.set("metadata", value.clone()),
        _ => part = value.clone(),
    }
    let has_entries = part.get_in(&Managers::KEYS)?.items().iter().any(is_entry);
    (has_entries && value.get("kind").is_none()).then_some(part)
}

impl Manifest {
    /// Owners are all that a sketch can tell.
    pub fn check_whole(&self) -> Result<(), InputError> {
        let message = "The live object has managedFields and no `kind`. That shows who owns what, \
                       but a write needs all of it: paste it as `kubectl get -o yaml \
                       --show-managed-fields` prints it.";
        match is_sketch(&self.value) {
            true => Err(self.error(ErrorCode::MissingIdentity, &[], message)),
            false => Ok(()),
        }
    }
}
