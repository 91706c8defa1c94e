//! The parts of a write and of its answer that a front end shows or makes.

use crate::clients::Client;
use crate::explain::{Change, Effect};
use crate::fieldset::Path;
use crate::manifests::{ErrorCode, InputError, InputName};
use crate::ownership::{LAST_APPLIED, Managers, Owner, missing_from};
use crate::request::Method;
use crate::server::Status;
use crate::text::read;
use crate::value::{Escaping, Time, Value};

/// The manager that a method names when its user names none.
pub fn default_manager(method: Method) -> Option<&'static str> {
    match method.client() {
        Client::Kubectl(command) => Some(command.default_manager()),
        _ => None,
    }
}

/// The time of a step as it was typed, where none is allowed.
pub fn read_time(text: &str) -> Result<Option<Time>, InputError> {
    let typed = Some(text.trim()).filter(|text| !text.is_empty());
    typed.map(str::parse).transpose().map_err(|_| {
        let message = "The time must be empty, or an RFC 3339 time such as `2025-01-01T00:00:00Z`.";
        InputError::new(ErrorCode::InvalidScenario, InputName::Scenario, message)
    })
}

impl Change {
    /// Whether it is to a value of the user's, as against its owners or kubectl's copy of the
    /// config.
    pub fn is_of_value(&self) -> bool {
        self.effect != Effect::Kept
            && self.before != self.after
            && self.path != Path::of_fields(&LAST_APPLIED)
    }

    /// Those who owned the field, and no longer do.
    pub fn lost_owners(&self) -> Vec<Owner> {
        missing_from(&self.owners_before, &self.owners_after)
    }
}

/// A refusal as the server sends it.
pub fn status_object(status: &Status) -> Value {
    let json = serde_json::to_string(status).unwrap_or_default();
    let document = read(&json).unwrap_or_default().pop();
    let mut object = document.map(|document| document.value).unwrap_or_default();
    for (key, text) in [
        ("apiVersion", "v1"),
        ("kind", "Status"),
        ("status", "Failure"),
    ] {
        object.set(key, text);
    }
    object
}

/// The merge patch that makes a server store `new` in place of `old`, managedFields included.
pub fn repair_patch(old: &Value, new: &Value) -> Value {
    let mut patch = difference(old, new);
    patch.remove_in(&["metadata", "resourceVersion"]);
    // The server takes a missing list for an unchanged one. One empty entry is how to say none.
    if patch.get_in(&Managers::KEYS).is_some_and(Value::is_null) {
        patch.set_in(&Managers::KEYS, Value::list([Value::empty_map()]));
    }
    patch
}

fn difference(old: &Value, new: &Value) -> Value {
    let (Value::Map(before), Value::Map(after)) = (old, new) else {
        return new.clone();
    };
    let removed = before.iter().filter(|(key, _)| after.get(key).is_none());
    let changed = after
        .iter()
        .filter(|(key, value)| before.get(key) != Some(value));
    let removals = removed.map(|(key, _)| (key, Value::Null));
    Value::map(removals.chain(changed.map(|(key, value)| (key, difference(&old[key], value)))))
}

/// Each document of a text as a line of JSON in which `<`, `>` and `&` are escaped, as Go writes
/// it.
pub fn html_safe_json(text: &str) -> String {
    let documents = read(text).unwrap_or_default();
    documents
        .iter()
        .map(|document| document.value.to_json(Escaping::Html) + "\n")
        .collect()
}
