//! The server's reply as text: the object, or the `Status` of a refusal.

use fieldlens::inspect::status_object;
use fieldlens::{Value, to_yaml};

use crate::stage::Stage;

pub(crate) fn text(stage: &Stage, as_json: bool) -> String {
    let value = match stage.outcome().map(|outcome| &outcome.result) {
        Some(Err(status)) => status_object(status),
        _ => stage
            .after()
            .map(|subject| subject.value().clone())
            .unwrap_or_default(),
    };
    if !as_json {
        return to_yaml(&value);
    }
    let mut out = String::new();
    indented_json(&mut out, &value, "\n");
    out + "\n"
}

/// `margin` is a line break and the indentation after it.
fn indented_json(out: &mut String, value: &Value, margin: &str) {
    let children: Vec<_> = match value {
        Value::Map(map) => map
            .iter()
            .map(|(key, member)| (Some(key), member))
            .collect(),
        Value::List(list) => list.iter().map(|item| (None, item)).collect(),
        _ => Vec::new(),
    };
    if children.is_empty() {
        return out.push_str(&value.to_string());
    }
    let ((open, close), inner) = (
        if value.as_map().is_some() {
            ("{", "}")
        } else {
            ("[", "]")
        },
        format!("{margin}  "),
    );
    for (index, (key, child)) in children.into_iter().enumerate() {
        out.extend([if index == 0 { open } else { "," }, &inner]);
        out.extend(key.map(|key| format!("{}: ", Value::from(key))));
        indented_json(out, child, &inner);
    }
    out.extend([margin, close]);
}
