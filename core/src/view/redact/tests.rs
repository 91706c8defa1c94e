use super::super::model::Op;
use super::super::tests::{config_map, document};
use super::redact;
use crate::kinds::encode_base64;
use crate::text::read;

fn secret(rest: &str) -> String {
    format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n{rest}\n")
}

#[test]
fn no_secret_value_survives_redaction() {
    let copy = r#"{"apiVersion":"v1","kind":"Secret","stringData":{"a":"hunter2"}}"#;
    let annotated =
        |text: &str| secret(&format!("  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: '{text}'"));
    let commented: String = secret("stringData:\n  a: hunter2").lines().map(|line| format!("# {line}\n")).collect();
    let cases = [
        ("data", Op::Apply, secret("data: {a: aHVudGVyMg==}")),
        ("stringData", Op::Apply, secret("stringData:\n  a: |\n    hunter2")),
        ("broken base64", Op::Apply, secret("data: {a: hunter2}")),
        ("misspelt member", Op::Apply, secret("stringdata: {a: hunter2}")),
        ("wrong shape", Op::Apply, secret("stringData: [hunter2]")),
        ("last-applied", Op::Update, annotated(copy)),
        ("last-applied cut short", Op::Update, annotated(&copy[..copy.len() - 2])),
        ("comment", Op::Apply, secret("# was hunter2\nstringData: {a: other}")),
        ("comment and no values", Op::Apply, secret("# stringData: {a: hunter2}")),
        ("repeated key", Op::Apply, secret("stringData: {a: hunter2, a: other}")),
        ("anchor", Op::Apply, secret("stringData: {a: &x hunter2, b: *x}")),
        (
            "among other documents",
            Op::Apply,
            format!("{}---\n{}", config_map("a", "b"), secret("stringData: {a: hunter2}")),
        ),
        ("in a List", Op::Apply, format!(r#"{{"apiVersion":"v1","kind":"List","items":[{copy}]}}"#)),
        ("in a SecretList", Op::Apply, "{apiVersion: v1, kind: SecretList, items: [{data: {a: aHVudGVyMg==}}]}".into()),
        (
            "after its command",
            Op::Apply,
            format!(
                "$ kubectl create secret generic db --from-literal=b=hunter2 -o yaml\n{}",
                secret("data: {a: YQ==}")
            ),
        ),
        ("merge patch", Op::MergePatch, "stringData: {a: hunter2}".into()),
        ("JSON patch of a key", Op::JsonPatch, "[{op: test, path: /data/a, value: aHVudGVyMg==}]".into()),
        ("JSON patch of the map", Op::JsonPatch, "[{op: add, path: /stringData, value: {a: hunter2}}]".into()),
        (
            "JSON patch of an annotation",
            Op::JsonPatch,
            format!("[{{op: add, path: /metadata/annotations/a~1b, value: '{copy}'}}]"),
        ),
        ("taken for a comment", Op::Apply, secret("stringData:\n  a: #hunter2\n  b: c")),
        ("taken for an anchor", Op::Apply, secret("stringData:\n  a: &hunter2\n  b: c")),
        ("taken for a tag", Op::Apply, secret("stringData:\n  a: !hunter2\n  b: c")),
        ("behind a merge key", Op::Apply, secret("stringData: {<<: {a: hunter2}, a: other}")),
        ("in a repeated map", Op::Apply, secret("stringData: {a: hunter2}\nstringData: {b: other}")),
        ("after JSON", Op::Apply, format!("{} hunter2", copy.replace("hunter2", "other"))),
        ("after a separator", Op::Apply, format!("--- # hunter2\n{}", secret("data: {a: YQ==}"))),
        ("with no separator", Op::Apply, secret("stringData: {a: hunter2}") + &config_map("a", "b")),
        ("old line breaks", Op::Apply, secret("# hunter2\ndata: {a: YQ==}").replace('\n', "\r")),
        (
            "after a command with no prompt",
            Op::Apply,
            format!("kubectl create secret generic db --from-literal=b=hunter2\n{}", secret("data: {a: YQ==}")),
        ),
        (
            "before a command, in a block",
            Op::Apply,
            secret("stringData:\n  a: |\n    other\n$ kubectl create secret generic db --from-literal=b=hunter2"),
        ),
        (
            "in another document's comment",
            Op::Apply,
            format!("{}---\n{}", config_map("a", "b # hunter2"), secret("stringData: {a: hunter2}")),
        ),
        ("commented out", Op::Apply, commented.clone()),
        ("commented out, after another object", Op::Apply, config_map("a", "b") + &commented),
        ("commented out, inside another object", Op::Apply, config_map("a", "b") + &commented + "immutable: true\n"),
        (
            "a command before another object",
            Op::Apply,
            format!("$ kubectl create secret generic db --from-literal=b=hunter2\n{}", config_map("a", "b")),
        ),
        ("unreadable", Op::Apply, secret("stringData: {a: hunter2")),
        ("unreadable patch", Op::MergePatch, "data: {a: aHVudGVyMg==".into()),
    ];
    for (name, op, body) in cases {
        for live in [secret(""), String::new()] {
            let mut document = document(&live, &[(op, "a", &body)]);
            redact(&mut document);
            let text = &document.steps[0].body;
            assert!(!text.contains("hunter2") && !text.contains("aHVudGVyMg"), "{name}: {text}");
            assert!(read(text).is_ok(), "{name}: {text}");
        }
    }
}

#[test]
fn redaction_keeps_equal_values_equal_and_the_layout_as_typed() {
    let first = secret("stringData: {b: swordfish,   a: hunter2, empty: \"\"}");
    let mut document = document("", &[(Op::Apply, "a", &first), (Op::Apply, "b", &secret("data:\n  c: aHVudGVyMg=="))]);
    assert!(redact(&mut document).starts_with("2 Secret values"));
    assert_eq!(document.steps[0].body, secret("stringData: {b: \"redacted-2\",   a: \"redacted-1\", empty: \"\"}"));
    assert_eq!(document.steps[1].body, secret(&format!("data:\n  c: {}", encode_base64(b"redacted-1"))));
}

#[test]
fn redaction_leaves_other_kinds_alone() {
    let steps = [(Op::MergePatch, "a", "data: {a: b} # why"), (Op::MergePatch, "a", "data: {secretName: [")];
    let original = document(&config_map("a", "b"), &steps);
    let mut redacted = original.clone();
    redact(&mut redacted);
    assert_eq!(redacted, original);
}

#[test]
fn redaction_changes_only_values_and_the_comments_near_them() {
    let other = "kind: ConfigMap   # why\napiVersion: v1\nmetadata: &m {name: a}\ndata: {run: 'a && $(b)'}\n";
    let chart = |value: &str, comment: &str| {
        let secret = secret(&format!("  labels: {{a: 'b #c'}} {comment}\n\nstringData:\n    z:   {value} {comment}"));
        format!("---\n# Source: app/templates/a.yaml\n{other}---\n{comment}\n{secret}")
    };
    let item = |value: &str| format!("  - {{kind: Secret, apiVersion: v1, stringData: {{a: \"{value}\"}}}}\n");
    type With<'a> = &'a dyn Fn(&str, &str) -> String;
    let cases: [(&str, With); 7] = [
        ("a chart", &chart),
        ("CRLF", &|value, comment| chart(value, comment).replace('\n', "\r\n")),
        ("a fence", &|value, comment| format!("```yaml\n{}```\n", chart(value, comment))),
        ("many Secrets", &|value, comment| chart(value, comment).repeat(30)),
        ("a List", &|value, _| format!("kind: List\napiVersion: v1\nitems:\n{}", item(value).repeat(30))),
        ("JSON", &|value, _| format!("{{\n\t\"kind\": \"Secret\",\n\t\"stringData\": {{\"a\": \"{value}\"}}\n}}")),
        ("a value that is also a name", &|value, _| {
            secret(&format!("  namespace: hunter2\nstringData:\n      a: {value}"))
        }),
    ];
    for (name, text) in cases {
        let mut document = document("", &[(Op::Apply, "a", &text("hunter2", "# was swordfish"))]);
        redact(&mut document);
        assert_eq!(document.steps[0].body, text("redacted-1", "# left out"), "{name}");
    }
}

#[test]
fn a_secret_that_is_written_afresh_leaves_its_neighbours_as_typed() {
    let other = config_map("a", "  b # why");
    let text = format!("{other}---\n{}", secret("  name: db\nstringData: {a: hunter2}"));
    let mut document = document("", &[(Op::Apply, "a", &text)]);
    redact(&mut document);
    assert_eq!(document.steps[0].body, format!("{other}---\n{}", secret("stringData:\n  a: redacted-1")));
}
