//! What is easier to pin down here than in a browser: redaction, picking and the report's quoting.

use super::model::{Document, Op, Write};
use super::redact::redact;
use super::schemas::Schemas;
use super::stage::Stage;
use super::{field, fix, report};
use crate::kinds::encode_base64;
use crate::text::read;

fn document(live: &str, steps: &[(Op, &str, &str)]) -> Document {
    let write = |&(op, manager, body): &(Op, &str, &str)| Write {
        op,
        manager: manager.into(),
        body: body.into(),
        ..Write::default()
    };
    Document { live: live.into(), steps: steps.iter().map(write).collect(), ..Document::default() }
}

fn play(document: Document) -> Stage {
    Stage::play(document, usize::MAX, &mut Schemas::default())
}

fn secret(rest: &str) -> String {
    format!("apiVersion: v1\nkind: Secret\nmetadata:\n  name: db\n{rest}\n")
}

fn config_map(name: &str, mode: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata:\n  mode: {mode}\n")
}

#[test]
fn no_secret_value_survives_redaction() {
    let copy = r#"{"apiVersion":"v1","kind":"Secret","stringData":{"a":"hunter2"}}"#;
    let annotated =
        |text: &str| secret(&format!("  annotations:\n    kubectl.kubernetes.io/last-applied-configuration: '{text}'"));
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
fn a_fix_to_a_picked_object_changes_nothing_else() {
    let json = |name: &str, mode: &str| {
        format!(
            r#"{{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {{"name": "{name}"}}, "data": {{"mode": "{mode}"}}}}"#
        )
    };
    let item = |name: &str, mode: &str| format!("- {}\n", config_map(name, mode).trim_end().replace('\n', "\n  "));
    let list = |items: String| format!("apiVersion: v1\nkind: List\nitems:\n{items}");
    type WithMode<'a> = &'a dyn Fn(&str) -> String;
    let cases: [(&str, WithMode); 4] = [
        ("documents", &|mode| {
            format!("# a\n{}---\n{}---\n{}", config_map("a", "x"), config_map("b", mode), config_map("c", "x"))
        }),
        ("List", &|mode| list([item("a", "x"), item("b", mode), item("c", "x")].concat())),
        ("JSON", &|mode| format!("[\n{},\n{},\n{}\n]\n", json("a", "x"), json("b", mode), json("c", "x"))),
        ("one line", &|mode| format!("[{}, {}]", json("a", "x"), json("b", mode))),
    ];
    for (name, text) in cases {
        let document =
            document("", &[(Op::Apply, "helm", &config_map("b", "fast")), (Op::Apply, "flux", &text("safe"))]);
        let stage = play(Document { pick: "ConfigMap b".into(), ..document });
        let matching = stage.findings[0].fixes.iter().position(|fix| fix.title.starts_with("Match")).unwrap();
        let fixed = &fix::apply(&stage, 0, matching).unwrap().0.steps[1].body;
        let values = |text: &str| read(text).unwrap().into_iter().map(|document| document.value).collect::<Vec<_>>();
        assert_eq!(values(fixed), values(&text("fast")), "{name}");
        assert!(name == "one line" || *fixed == text("fast"), "{name}: {fixed}");
    }
}

#[test]
fn dropping_a_field_is_answered_by_making_that_write() {
    let deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, labels: {own: x, both: x}}, spec: {replicas: 3, \
                      selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: i}, \
                      {name: d, image: i}]}}}}";
    let label = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, labels: {both: x, theirs: x}}}";
    let stage = play(document(
        "",
        &[(Op::Apply, "helm", deployment), (Op::Apply, "other", label), (Op::Apply, "helm", deployment)],
    ));
    let cases = [
        (".metadata.labels.own", "It is removed."),
        (".metadata.labels.both", "It stays as it is, owned by other."),
        (".metadata.labels.theirs", "Nothing happens"),
        (".spec.replicas", "It goes back to its default, `1`."),
        (r#".spec.template.spec.containers[name="d"].name"#, "That drops the whole item. It is removed."),
    ];
    for (path, expected) in cases {
        let (manager, effect) = field::details(&stage, path).unwrap().dropping.unwrap();
        assert!(manager == "helm" && effect.starts_with(expected), "{path}: {effect}");
    }
}

#[test]
fn a_report_keeps_the_users_text_as_text() {
    let first = config_map("a", "'<img src=x> @all'");
    let stage =
        play(document("", &[(Op::Apply, "`[a](b)", &first), (Op::Apply, "b", &(config_map("a", "x") + "# ```\n"))]));
    let report = report::markdown(&stage);
    for expected in ["1. apply by `` `[a](b) ``", r"\<img src=x\> \@all", "````yaml\n"] {
        assert!(report.contains(expected), "{expected} is not in:\n{report}");
    }
}
