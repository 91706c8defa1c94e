//! A schema and a value to try expressions on, for tests and for the fuzzer.

use std::sync::OnceLock;

use super::{Declared, Environment, Meter, Program, Signature};
use crate::release::Release;
use crate::schema::Structural;
use crate::value::Value;

fn sample() -> (Structural, Value) {
    let parse = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_default();
    let schema = r#"{"type": "object", "properties": {
        "i": {"type": "integer"}, "s": {"type": "string"},
        "either": {"x-kubernetes-int-or-string": true},
        "at": {"type": "string", "format": "date-time"},
        "set": {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": "set"},
        "labels": {"type": "object", "additionalProperties": {"type": "string"}},
        "keyed": {"type": "array", "x-kubernetes-list-type": "map",
            "x-kubernetes-list-map-keys": ["name"],
            "items": {"type": "object", "properties": {"name": {"type": "string"}}}}}}"#;
    let value = r#"{"i": 7, "s": "naïve", "either": "50%", "at": "2024-02-29T23:30:00+01:00",
        "set": ["a", "b"], "labels": {"a": "b"}, "keyed": [{"name": "a"}, {}]}"#;
    (Structural::parse(&parse(schema)), parse(value))
}

/// Compiles a rule and runs it, and describes how that ends.
pub(crate) fn try_out(source: &str, release: Release) -> String {
    static SAMPLE: OnceLock<(Structural, Value)> = OnceLock::new();
    let (schema, value) = SAMPLE.get_or_init(sample);
    let signature = Signature {
        subject: Declared::new(schema, true),
        is_old_optional: false,
        is_message: false,
    };
    let is_new = false;
    match Program::compile(source, signature, Environment { release, is_new }) {
        Err(rejection) => format!("{rejection:?}"),
        Ok(program) => {
            let result = program.run(
                signature.subject,
                value,
                Some(value),
                &mut Meter::new(release),
            );
            result.map_or_else(|fault| format!("{fault:?}"), |value| value.to_string())
        }
    }
}
