//! Puts a placeholder in the place of each value.
//!
//! Each distinct value gets one, encoded or not as its place demands, so that the same writes still
//! conflict and the same ones do not. What was invalid stays invalid.

use std::collections::HashSet;

use super::copies::Replacement;
use super::forms::stand_in;
use super::learn::{json_copy, stored_bytes};
use super::pieces::pieces;
use super::place::{Place, Role};
use super::targets::Targets;
use super::walk::{Hider, MAX_NESTING, walk};
use super::{Secrets, base64};
use crate::clients::helm::record;
use crate::kinds::encode_base64;
use crate::text::parse_json;
use crate::value::{Escaping, Value};

/// The members of a Helm release that say what it is, and of its `info` and its hooks. The rest
/// goes: the chart, its values, and the notes and messages that are rendered from them.
const RELEASE_MEMBERS: [&str; 5] = ["name", "namespace", "version", "apply_method", "labels"];
const INFO_MEMBERS: [&str; 4] = ["status", "first_deployed", "last_deployed", "deleted"];
const HOOK_MEMBERS: [&str; 7] = [
    "name",
    "kind",
    "path",
    "events",
    "weight",
    "delete_policies",
    "last_run",
];

#[derive(Default)]
pub(super) struct Redactor {
    pub secrets: Secrets,
    /// The numbers of the values that have been replaced.
    pub replaced: HashSet<usize>,
    pub withheld: usize,
    pub comments_left_out: bool,
    nesting: usize,
}

impl Redactor {
    /// The text with a placeholder for each copy of a known value, or `None` if it has none.
    pub fn replace_copies(&mut self, text: &str) -> Option<String> {
        self.secrets
            .copies
            .replace(text, &mut Replacement::StandIn(&mut self.replaced))
    }

    fn inside<T>(&mut self, redact: impl FnOnce(&mut Redactor) -> Option<T>) -> Option<T> {
        if self.nesting >= MAX_NESTING {
            return None;
        }
        self.nesting += 1;
        let redacted = redact(self);
        self.nesting -= 1;
        redacted
    }

    /// The copy is redacted as the object is and written as kubectl writes it, so that the two
    /// still agree.
    fn copy(&mut self, text: &str, role: Role) -> Option<Value> {
        let (copy, place) = json_copy(text, role)?;
        let redacted = walk(self, &copy, place, None).unwrap_or(copy);
        let end = if text.ends_with('\n') { "\n" } else { "" };
        Some((redacted.to_json(Escaping::Html) + end).into())
    }

    fn placeholder(&mut self, value: &Value, role: Role) -> Value {
        let (bytes, is_decoded) = stored_bytes(value, role);
        let number = self.secrets.number(&bytes);
        self.replaced.insert(number);
        let text = if role == Role::Garbled {
            // No name or key may have a space in it.
            format!("redacted {number}")
        } else if let Some(release) = self.inside(|this| this.release(&bytes, number)) {
            release
        } else if is_json_object(&bytes) {
            // A pull secret is refused unless it is JSON.
            format!("{{\"redacted\":{number}}}")
        } else {
            stand_in(number)
        };
        let is_packed = role == Role::Manifest && base64::decode_unpadded(value.text()).is_some();
        match value {
            Value::Int(_) => Value::Int(number as i64),
            Value::Float(_) => Value::Float(number as f64 + 0.5),
            _ if is_decoded || is_packed => encode_base64(text.as_bytes()).into(),
            _ => text.into(),
        }
    }

    /// A Helm release stays readable, since it tells what was deployed last.
    fn release(&mut self, value: &[u8], number: usize) -> Option<String> {
        let release = record::in_value(value)?;
        let mut kept = self.with_manifest(&release, &RELEASE_MEMBERS);
        kept.set("info", self.only(&release["info"], &INFO_MEMBERS));
        let hooks = release["hooks"].items().iter();
        kept.set(
            "hooks",
            Value::list(hooks.map(|hook| self.with_manifest(hook, &HOOK_MEMBERS))),
        );
        // Releases that differ only in what is dropped still differ.
        kept.set("redacted", number as i64);
        Some(record::encode_payload(&kept))
    }

    fn only(&mut self, map: &Value, keys: &[&str]) -> Value {
        let kept = Value::map(
            keys.iter()
                .filter_map(|key| Some((*key, map.get(key)?.clone()))),
        );
        walk(self, &kept, Place::Open, None).unwrap_or(kept)
    }

    fn with_manifest(&mut self, map: &Value, keys: &[&str]) -> Value {
        let mut kept = self.only(map, keys);
        let pieces = pieces(map["manifest"].text());
        let mut targets = Targets::new(None);
        targets.add_text(&pieces);
        kept.set("manifest", self.pieces(&pieces, &targets));
        kept
    }
}

fn is_json_object(bytes: &[u8]) -> bool {
    let text = str::from_utf8(bytes).unwrap_or_default();
    text.trim_start().starts_with('{') && parse_json(text).is_ok()
}

impl Hider for Redactor {
    fn value(&mut self, value: &Value, role: Role, _: bool) -> Option<Value> {
        if matches!(value, Value::Bool(_)) || value.as_str() == Some("") {
            return None;
        }
        let copy = match role {
            Role::ToolAnnotation => return walk(self, value, Place::Open, None),
            Role::Annotation | Role::Manifest => self.inside(|this| this.copy(value.text(), role)),
            _ => None,
        };
        Some(copy.unwrap_or_else(|| self.placeholder(value, role)))
    }

    fn text(&mut self, text: &str, _: bool) -> Option<String> {
        self.replace_copies(text)
    }

    fn nesting(&self) -> usize {
        self.nesting
    }
}
