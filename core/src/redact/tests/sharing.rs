//! What `redact` takes out of a text, and what it leaves.

use super::{config_map, leaks, object, redacted, secret, text_of};
use crate::kinds::encode_base64;
use crate::manifests::Input;
use crate::redact::{may_hold_secret, redact, redact_with};
use crate::text::read;
use crate::value::Value;

#[test]
fn no_secret_value_survives_redaction() {
    let copy = r#"{"apiVersion":"v1","kind":"Secret","stringData":{"a":"hunter2"}}"#;
    let annotated = |text: &str| {
        secret(&format!(
            "  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: '{text}'"
        ))
    };
    let commented: String = secret("stringData:\n  a: hunter2")
        .lines()
        .map(|line| format!("# {line}\n"))
        .collect();
    let cases = [
        ("data", secret("data: {a: aHVudGVyMg==}")),
        ("stringData", secret("stringData:\n  a: |\n    hunter2")),
        ("broken base64", secret("data: {a: hunter2}")),
        ("misspelt member", secret("stringdata: {a: hunter2}")),
        ("wrong shape", secret("stringData: [hunter2]")),
        ("last-applied", annotated(copy)),
        ("last-applied cut short", annotated(&copy[..copy.len() - 2])),
        ("comment", secret("# was hunter2\nstringData: {a: other}")),
        (
            "comment and no values",
            secret("# stringData: {a: hunter2}"),
        ),
        ("repeated key", secret("stringData: {a: hunter2, a: other}")),
        ("anchor", secret("stringData: {a: &x hunter2, b: *x}")),
        (
            "among other documents",
            format!(
                "{}---\n{}",
                config_map("a", "b"),
                secret("stringData: {a: hunter2}")
            ),
        ),
        (
            "in a List",
            format!(r#"{{"apiVersion":"v1","kind":"List","items":[{copy}]}}"#),
        ),
        (
            "in a SecretList",
            "{apiVersion: v1, kind: SecretList, items: [{data: {a: aHVudGVyMg==}}]}".into(),
        ),
        (
            "after its command",
            format!(
                "$ kubectl create secret generic db --from-literal=b=hunter2 -o yaml\n{}",
                secret("data: {a: YQ==}")
            ),
        ),
        ("merge patch", "stringData: {a: hunter2}".into()),
        (
            "JSON patch of a key",
            "[{op: test, path: /data/a, value: aHVudGVyMg==}]".into(),
        ),
        (
            "JSON patch of the map",
            "[{op: add, path: /stringData, value: {a: hunter2}}]".into(),
        ),
        (
            "JSON patch of an annotation",
            format!("[{{op: add, path: /metadata/annotations/a~1b, value: '{copy}'}}]"),
        ),
        (
            "taken for a comment",
            secret("stringData:\n  a: #hunter2\n  b: c"),
        ),
        (
            "taken for an anchor",
            secret("stringData:\n  a: &hunter2\n  b: c"),
        ),
        (
            "taken for a tag",
            secret("stringData:\n  a: !hunter2\n  b: c"),
        ),
        (
            "behind a merge key",
            secret("stringData: {<<: {a: hunter2}, a: other}"),
        ),
        (
            "in a repeated map",
            secret("stringData: {a: hunter2}\nstringData: {b: other}"),
        ),
        (
            "after JSON",
            format!("{} hunter2", copy.replace("hunter2", "other")),
        ),
        (
            "after a separator",
            format!("--- # hunter2\n{}", secret("data: {a: YQ==}")),
        ),
        (
            "with no separator",
            secret("stringData: {a: hunter2}") + &config_map("a", "b"),
        ),
        (
            "old line breaks",
            secret("# hunter2\ndata: {a: YQ==}").replace('\n', "\r"),
        ),
        (
            "after a command with no prompt",
            format!(
                "kubectl create secret generic db --from-literal=b=hunter2\n{}",
                secret("data: {a: YQ==}")
            ),
        ),
        (
            "before a command, in a block",
            secret(
                "stringData:\n  a: |\n    other\n$ kubectl create secret generic db \
                 --from-literal=b=hunter2",
            ),
        ),
        (
            "in another document's comment",
            format!(
                "{}---\n{}",
                config_map("a", "b # hunter2"),
                secret("stringData: {a: hunter2}")
            ),
        ),
        ("commented out", commented.clone()),
        (
            "commented out, after another object",
            config_map("a", "b") + &commented,
        ),
        (
            "commented out, inside another object",
            config_map("a", "b") + &commented + "immutable: true\n",
        ),
        (
            "a command before another object",
            format!(
                "$ kubectl create secret generic db --from-literal=b=hunter2\n{}",
                config_map("a", "b")
            ),
        ),
        ("under metadata", secret("  stringData:\n    a: hunter2")),
        (
            "under labels",
            secret("  labels:\n    stringData:\n      a: hunter2"),
        ),
        (
            "among labels",
            secret("  labels:\n    stringData:\n    a: hunter2"),
        ),
        (
            "in an annotation",
            secret("  annotations: {example.com/token: hunter2}"),
        ),
        ("in a key", secret("stringData: {a:hunter2}")),
        (
            "misspelt kind",
            "kind: Secert\ndata: {a: aHVudGVyMg==}".into(),
        ),
        (
            "in another object",
            format!("kind: Bundle\nspec: {{manifests: [{copy}]}}"),
        ),
        ("in a string", config_map("a", &format!("'{copy}'"))),
        (
            "in a block",
            config_map("a", "|\n    kind: Secret\n    data: {a: aHVudGVyMg==}"),
        ),
        (
            "cut-off list",
            r#"{"kind":"SecretList","items":[{"data":{"a":"aHVudGVyMg=="},"ty"#.into(),
        ),
        (
            "cut off before its kind",
            r#"{"apiVersion":"v1","data":{"a":"aHVudGVyMg=="},"#.into(),
        ),
        ("unreadable", secret("stringData: {a: hunter2")),
        ("unreadable patch", "data: {a: aHVudGVyMg==".into()),
    ];
    for (name, body) in cases {
        for live in [secret(""), String::new()] {
            let [_, text] = redacted([&live, &body]);
            assert!(!leaks(&text), "{name}: {text}");
            assert_eq!(read(&text).is_ok(), read(&body).is_ok(), "{name}: {text}");
        }
        assert!(may_hold_secret(&body), "{name}");
    }
}

#[test]
fn redaction_keeps_equal_values_equal_and_the_layout_as_typed() {
    let first = secret("stringData: {b: swordfish,   a: hunter2, empty: \"\"}");
    let second = secret("data:\n  c: aHVudGVyMg==");
    let redaction = redact(&[first.into(), second.into()]);
    assert_eq!(
        (
            redaction.values,
            redaction.withheld,
            redaction.comments_left_out
        ),
        (2, 0, false)
    );
    let expected = [
        secret(r#"stringData: {b: "redacted-2",   a: "redacted-1", empty: ""}"#),
        secret(&format!("data:\n  c: {}", encode_base64(b"redacted-1"))),
    ];
    assert_eq!(redaction.inputs, expected.map(Input::from));
}

#[test]
fn redaction_leaves_other_kinds_alone() {
    let reference = "kind: Gateway\nspec: {tls: {refs: [{kind: Secret, name: tls-cert}]}} # why";
    let schema = "type: object\nproperties: {stringData: {type: object}} # why";
    let broken = "kind: Pod\nspec: {volumes: [{secret: {secretName: a}";
    let live = config_map("a", "b");
    let patches = ["data: {a: b} # why", "data: {secretName: ["];
    let texts = [
        &live,
        patches[0],
        patches[1],
        reference,
        schema,
        broken,
        "Why a Secret conflicts",
    ];
    assert_eq!(redacted(texts), texts);
    assert_eq!(redacted([broken]), [broken]);
    assert!(
        [&live, reference, schema, broken]
            .iter()
            .all(|text| !may_hold_secret(text))
    );
}

#[test]
fn redaction_changes_only_values_and_the_comments_near_them() {
    let other = "kind: ConfigMap   # why\napiVersion: v1\nmetadata: &m {name: a}\ndata: {run: 'a \
                 && $(b)'}\n";
    let chart = |value: &str, comment: &str| {
        let secret = secret(&format!(
            "  labels: {{a: 'b #c'}} {comment}\n\nstringData:\n    z:   {value} {comment}"
        ));
        format!("---\n# Source: app/templates/a.yaml\n{other}---\n{comment}\n{secret}")
    };
    let item = |value: &str| {
        format!("  - {{kind: Secret, apiVersion: v1, stringData: {{a: \"{value}\"}}}}\n")
    };
    type With<'a> = &'a dyn Fn(&str, &str) -> String;
    let cases: [(&str, With); 7] = [
        ("a chart", &chart),
        ("CRLF", &|value, comment| {
            chart(value, comment).replace('\n', "\r\n")
        }),
        ("a fence", &|value, comment| {
            format!("```yaml\n{}```\n", chart(value, comment))
        }),
        ("many Secrets", &|value, comment| {
            chart(value, comment).repeat(30)
        }),
        ("a List", &|value, _| {
            format!(
                "kind: List\napiVersion: v1\nitems:\n{}",
                item(value).repeat(30)
            )
        }),
        ("JSON", &|value, _| {
            format!("{{\n\t\"kind\": \"Secret\",\n\t\"stringData\": {{\"a\": \"{value}\"}}\n}}")
        }),
        ("a value that is also a name", &|value, _| {
            secret(&format!(
                "  namespace: hunter2\nstringData:\n      a: {value}"
            ))
        }),
    ];
    for (name, text) in cases {
        let [shared] = redacted([&text("hunter2", "# was swordfish")]);
        assert_eq!(shared, text("redacted-1", "# left out"), "{name}");
    }
}

#[test]
fn a_secret_that_is_written_afresh_leaves_its_neighbours_as_typed() {
    let other = config_map("a", "  b # why");
    let text = format!(
        "{other}---\n{}",
        secret("  name: db\nstringData: {a: hunter2}")
    );
    let [shared] = redacted([&text]);
    assert_eq!(
        shared,
        format!("{other}---\n{}", secret("stringData:\n  a: redacted-1"))
    );
}

#[test]
fn an_unreadable_secret_costs_only_its_own_document() {
    let (before, after) = (config_map("a", "b # why"), config_map("c", "hunter2"));
    let text = format!(
        "{before}---\n{}---\n{after}",
        secret("stringData: {a: hunter2")
    );
    let redaction = redact(&[text.into()]);
    let shared = text_of(&redaction.inputs[0]);
    assert_eq!(redaction.withheld, 1);
    assert!(
        shared.starts_with(&before) && shared.contains("name: c"),
        "{shared}"
    );
    assert!(!leaks(&shared) && read(&shared).is_err(), "{shared}");
}

#[test]
fn objects_that_run_together_still_do() {
    let text = |value: &str| secret(&format!("stringData:\n  a: {value}")) + &config_map("a", "b");
    assert_eq!(redacted([&text("hunter2")]), [text("redacted-1")]);
}

#[test]
fn a_value_stays_a_value() {
    let with = |value: &str| Input::Value(object(&secret(&format!("stringData: {{a: {value}}}"))));
    assert_eq!(redact(&[with("hunter2")]).inputs, [with("redacted-1")]);

    let deep = (0..300).fold(Value::from("hunter2"), |inner, _| Value::list([inner]));
    let redaction = redact(&[deep.into()]);
    assert!(redaction.withheld == 1 && !leaks(&text_of(&redaction.inputs[0])));
}

#[test]
fn notes_lose_only_copies() {
    let mut note = "With kind: Secret and stringData: hunter2 is stored encoded.".to_owned();
    redact_with(
        &[secret("data: {a: aHVudGVyMg==}").into()],
        None,
        &mut [&mut note],
    );
    assert_eq!(
        note,
        "With kind: Secret and stringData: redacted-1 is stored encoded."
    );
}

#[test]
fn redacting_twice_changes_nothing_more() {
    let members: String = (10..22)
        .map(|number| format!("  k{number}: hunter{number}\n"))
        .collect();
    let [once] = redacted([&secret(&format!("stringData:\n{members}"))]);
    assert_eq!(redacted([&once]), [once.as_str()]);
}
