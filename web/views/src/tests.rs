//! What is easier to pin down here than in a browser: picking, dropping and the report's quoting.

use fieldlens::Method;
use fieldlens::inspect::Player;
use fieldlens_protocol::{Document, Op, Saved, Write};

use crate::stage::Stage;
use crate::{field, fix, report};

pub(crate) const APPLY: Op = Op::Send(Method::Apply);

pub(crate) fn document(live: &str, steps: &[(Op, &str, &str)]) -> Document {
    let write = |&(op, manager, body): &(Op, &str, &str)| Write {
        op,
        manager: manager.into(),
        body: body.into(),
        ..Write::default()
    };
    Document {
        live: live.into(),
        steps: steps.iter().map(write).collect(),
        ..Document::default()
    }
}

pub(crate) fn play(document: Document) -> Stage {
    Stage::play(document, usize::MAX, &mut Player::default())
}

pub(crate) fn config_map(name: &str, mode: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}}}\ndata:\n  mode: {mode}\n")
}

#[test]
fn a_fix_to_a_picked_object_changes_nothing_else() {
    let json = |name: &str, mode: &str| {
        format!(
            r#"{{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {{"name": "{name}"}}, "data": {{"mode": "{mode}"}}}}"#
        )
    };
    let item = |name: &str, mode: &str| {
        format!(
            "- {}\n",
            config_map(name, mode).trim_end().replace('\n', "\n  ")
        )
    };
    let list = |items: String| format!("apiVersion: v1\nkind: List\nitems:\n{items}");
    type WithMode<'a> = &'a dyn Fn(&str) -> String;
    let cases: [(&str, WithMode); 4] = [
        ("documents", &|mode| {
            format!(
                "# a\n{}---\n{}---\n{}",
                config_map("a", "x"),
                config_map("b", mode),
                config_map("c", "x")
            )
        }),
        ("List", &|mode| {
            list([item("a", "x"), item("b", mode), item("c", "x")].concat())
        }),
        ("JSON", &|mode| {
            format!(
                "[\n{},\n{},\n{}\n]\n",
                json("a", "x"),
                json("b", mode),
                json("c", "x")
            )
        }),
        ("one line", &|mode| {
            format!("[{}, {}]", json("a", "x"), json("b", mode))
        }),
    ];
    for (name, text) in cases {
        let document = document(
            "",
            &[
                (APPLY, "helm", &config_map("b", "fast")),
                (APPLY, "flux", &text("safe")),
            ],
        );
        let stage = play(Document {
            pick: "ConfigMap b".into(),
            ..document
        });
        let matching = stage.findings[0]
            .fixes
            .iter()
            .position(|fix| fix.title.starts_with("Match"))
            .unwrap();
        let fixed = &fix::apply(&stage, 0, matching).unwrap().0.steps[1].body;
        let values = |text: &str| fieldlens::read(&text.into()).unwrap().objects;
        assert_eq!(values(fixed), values(&text("fast")), "{name}");
        assert!(
            name == "one line" || *fixed == text("fast"),
            "{name}: {fixed}"
        );
    }
}

#[test]
fn dropping_a_field_is_answered_by_making_that_write() {
    let deployment = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, labels: {own: \
                      x, both: x}}, spec: {replicas: 3, selector: {matchLabels: {a: b}}, \
                      template: {metadata: {labels: {a: b}}, spec: {containers: [{name: c, image: \
                      i}, {name: d, image: i}]}}}}";
    let label = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a, labels: {both: x, \
                 theirs: x}}}";
    let stage = play(document(
        "",
        &[
            (APPLY, "helm", deployment),
            (APPLY, "other", label),
            (APPLY, "helm", deployment),
        ],
    ));
    let cases = [
        (".metadata.labels.own", "It is removed."),
        (
            ".metadata.labels.both",
            "It stays as it is, owned by other.",
        ),
        (".metadata.labels.theirs", "Nothing happens"),
        (".spec.replicas", "It goes back to its default, `1`."),
        (
            r#".spec.template.spec.containers[name="d"].name"#,
            "That drops the whole item. It is removed.",
        ),
    ];
    for (path, expected) in cases {
        let (manager, effect) = field::details(&stage, path).unwrap().dropping.unwrap();
        assert!(
            manager == "helm" && effect.starts_with(expected),
            "{path}: {effect}"
        );
    }
}

#[test]
fn a_report_keeps_the_users_text_as_text() {
    let first = config_map("a", "'<img src=x> @all'");
    let stage = play(document(
        "",
        &[
            (APPLY, "`[a](b)", &first),
            (APPLY, "b", &(config_map("a", "x") + "# ```\n")),
        ],
    ));
    let report = report::markdown(&stage);
    for expected in [
        "1. apply by `` `[a](b) ``",
        r"\<img src=x\> \@all",
        "````yaml\n",
    ] {
        assert!(report.contains(expected), "{expected} is not in:\n{report}");
    }
}

#[test]
fn a_stored_op_is_one_word() {
    assert!(serde_json::from_str::<Op>(r#""send""#).is_err());
    let stored = r#"{"document": {"steps": [{"op": "kubectlApply"}, {"op": "schema"}, {}]}}"#;
    let saved: Saved = serde_json::from_str(stored).unwrap();
    let ops: Vec<Op> = saved.document.steps.iter().map(|write| write.op).collect();
    assert_eq!(ops, [Op::Send(Method::KubectlApply), Op::Schema, APPLY]);
    assert_eq!(
        serde_json::to_string(&ops).unwrap(),
        r#"["kubectlApply","schema","apply"]"#
    );
}

#[test]
fn a_write_that_deletes_the_object_says_so() {
    let live = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, finalizers: [a.io/b], \
                deletionTimestamp: '2025-01-01T00:00:00Z'}}";
    let patch = (
        Op::Send(Method::MergePatch),
        "admin",
        "{metadata: {finalizers: null}}",
    );
    let title = play(document(live, &[patch])).view().answer.unwrap().title;
    assert!(title.ends_with(": deletes the object"), "{title}");
}

#[test]
fn kinds_of_one_name_are_told_apart_by_their_group() {
    let gateway = |group| format!("apiVersion: {group}/v1\nkind: Gateway\nmetadata: {{name: a}}\n");
    let both = format!("{}---\n{}", gateway("a.io"), gateway("b.io"));
    let document = document(&gateway("a.io"), &[(APPLY, "helm", &both)]);
    let stage = play(Document {
        pick: "Gateway a (b.io)".into(),
        ..document
    });
    assert_eq!(stage.view().objects, ["Gateway a", "Gateway a (b.io)"]);
    assert_eq!(stage.after().unwrap().key().group(), "b.io");
    assert!(stage.before().is_none());
}
