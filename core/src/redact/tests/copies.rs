//! Copies of a known value outside its Secret.

use super::{config_map, object, redacted, secret};
use crate::kinds::encode_base64;
use crate::redact::Secrets;
use crate::value::{Escaping, Quoted, Value};

fn knowing(values: &[&str]) -> Secrets {
    let mut secrets = Secrets::default();
    for value in values {
        let data = Value::map([("a", Value::from(*value))]);
        secrets.learn(&Value::map([
            ("kind", "Secret".into()),
            ("stringData", data),
        ]));
    }
    secrets
}

#[test]
fn a_copy_keeps_its_form() {
    let base64 = |text: &str| encode_base64(text.as_bytes());
    let header = |password: &str| format!("Basic {}", base64(&format!("me:{password}")));
    let cases = [
        ("hunter2", "hunter2".into(), "redacted-1".into()),
        (
            "hunter2",
            "db://me:hunter2@db/app".into(),
            "db://me:redacted-1@db/app".into(),
        ),
        ("hunter2", base64("hunter2"), base64("redacted-1")),
        ("hunter2", header("hunter2"), header("redacted-1")),
        ("hunter2", "b # or hunter2".into(), "b # left out".into()),
        (r#""hunter2\n""#, "hunter2".into(), "redacted-1".into()),
        (
            "hunter@2",
            "db://me:hunter%402@db".into(),
            "db://me:redacted-1@db".into(),
        ),
        ("'7351902'", "7351902".into(), "1000001".into()),
    ];
    for (value, copy, expected) in cases {
        let secret = secret(&format!("stringData: {{a: {value}}}"));
        let [other, _] = redacted([&(config_map("a", &copy) + "immutable: true\n"), &secret]);
        assert_eq!(other, config_map("a", &expected) + "immutable: true\n");
    }
}

#[test]
fn short_values_and_those_in_names_or_kubernetes_words_are_not_sought() {
    let values = "{a: admin, b: postgres, c: password, d: frontend, e: Always, f: Update}";
    let other = "kind: StatefulSet\nmetadata: {name: postgres-0, labels: {tier: frontend}}\nspec: \
                 {user: admin, image: postgres, tier: frontend, password: x,\n  key: password, \
                 policy: Always, type: RollingUpdate}\n";
    let [secret, shared] = redacted([&secret(&format!("stringData: {values}")), other]);
    assert_eq!(shared, other);
    assert_eq!(secret.matches("redacted-").count(), 6);
}

#[test]
fn prose_loses_a_value_however_it_is_quoted() {
    let value = "a\"b<c>'d\\e\u{7}f";
    let secrets = knowing(&[value]);
    let json = Value::from(value).to_json(Escaping::Html);
    let cases = [
        (value.to_owned(), "***"),
        (encode_base64(value.as_bytes()), "***"),
        (Quoted(value).to_string(), r#""***""#),
        (Quoted(&json).to_string(), r#""\"***\"""#),
        (json.replace('\'', r"'\''"), r#""***""#),
    ];
    for (quoted, expected) in cases {
        assert_eq!(
            secrets.scrub(&format!("not {quoted}.")),
            format!("not {expected}.")
        );
    }
}

#[test]
fn the_longest_value_wins() {
    let secrets = knowing(&["hunter2", "hunter2-a", "hunter2-long"]);
    assert_eq!(
        secrets.scrub("hunter2-long hunter2-b hunter1"),
        "*** ***-b hunter1"
    );
}

#[test]
fn many_values_with_one_prefix_are_all_found() {
    let values: Vec<String> = (0..10_000)
        .map(|number| format!("token-{number}-x"))
        .collect();
    let secrets = knowing(&values.iter().map(String::as_str).collect::<Vec<_>>());
    let (mut other, mut expected) = (object(&config_map("a", "b")), object(&config_map("a", "b")));
    expected.set_in(&["data", "mode"], "token-0 ***");
    for value in values {
        other.set_in(&["data", "mode"], format!("token-0 {value}"));
        assert_eq!(secrets.mask(&other, None, ""), expected);
    }
}
