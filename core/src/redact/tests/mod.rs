mod copies;
mod damage;
mod masking;
mod packed;
mod sharing;
mod verdicts;

use super::redact;
use crate::manifests::Input;
use crate::text::read;
use crate::value::Value;

fn secret(rest: &str) -> String {
    format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n{rest}\n")
}

fn config_map(name: &str, mode: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata:\n  mode: {mode}\n")
}

fn object(text: &str) -> Value {
    read(text).unwrap().remove(0).value
}

fn text_of(input: &Input) -> String {
    match input {
        Input::Text(text) => text.to_string(),
        Input::Value(value) => value.to_string(),
    }
}

fn redacted<const N: usize>(texts: [&str; N]) -> [String; N] {
    let inputs = redact(&texts.map(Input::from)).inputs;
    std::array::from_fn(|index| text_of(&inputs[index]))
}

/// Whether a text has `hunter2` in it, plain or in base64.
fn leaks(text: &str) -> bool {
    text.contains("hunter2") || text.contains("aHVudGVyM")
}
