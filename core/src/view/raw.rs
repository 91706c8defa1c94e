//! The server's reply as text: the object, or the `Status` of a refusal.

use super::stage::Stage;
use crate::server::Status;
use crate::text::{read, to_yaml};
use crate::value::Value;

pub(super) fn text(stage: &Stage, as_json: bool) -> String {
    let value = match stage.outcome().map(|outcome| &outcome.result) {
        Some(Err(status)) => failure(status),
        _ => stage.after().map(|subject| subject.value.clone()).unwrap_or_default(),
    };
    if !as_json {
        return to_yaml(&value);
    }
    let mut out = String::new();
    indented_json(&mut out, &value, "\n");
    out + "\n"
}

fn failure(status: &Status) -> Value {
    let json = serde_json::to_string(status).unwrap_or_default();
    let mut value = read(&json).unwrap_or_default().pop().map(|document| document.value).unwrap_or_default();
    for (key, text) in [("apiVersion", "v1"), ("kind", "Status"), ("status", "Failure")] {
        value.set(key, text);
    }
    value
}

/// `margin` is a line break and the indentation after it.
fn indented_json(out: &mut String, value: &Value, margin: &str) {
    let members = value.entries().iter().map(|(key, member)| (Some(key), member));
    let children: Vec<_> = members.chain(value.items().iter().map(|item| (None, item))).collect();
    if children.is_empty() {
        return out.push_str(&value.to_string());
    }
    let ((open, close), inner) =
        (if value.as_map().is_some() { ("{", "}") } else { ("[", "]") }, format!("{margin}  "));
    for (index, (key, child)) in children.into_iter().enumerate() {
        out.extend([if index == 0 { open } else { "," }, &inner]);
        out.extend(key.map(|key| format!("{}: ", Value::from(key.as_str()))));
        indented_json(out, child, &inner);
    }
    out.extend([margin, close]);
}
