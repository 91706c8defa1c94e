//! A dump with no config.

use fieldlens_protocol::{Answer, Document, Pane, Tone};

use crate::tests::{APPLY, config_map, document, play};
use crate::{audit, fix};

/// A ConfigMap whose one key these managers own, each by its operation.
fn owned(name: &str, owners: &[(&str, &str)]) -> String {
    let mut text = format!(
        "apiVersion: v1\nkind: ConfigMap\ndata: {{mode: x}}\nmetadata:\n  name: {name}\n  \
         resourceVersion: '7'\n  managedFields:\n"
    );
    for (manager, operation) in owners {
        text += &format!(
            "  - {{manager: {manager}, operation: {operation}, apiVersion: v1, fieldsType: FieldsV1, \
             fieldsV1: {{f:data: {{f:mode: {{}}}}}}}}\n"
        );
    }
    text
}

fn sound(name: &str) -> String {
    owned(name, &[("ci", "Apply")])
}

fn stale(name: &str) -> String {
    owned(name, &[("ci", "Apply"), ("helm", "Update")])
}

fn dump(live: &str, pick: &str) -> Document {
    Document {
        pick: pick.into(),
        ..document(live, &[(APPLY, "me", "")])
    }
}

fn answer(live: &str, pick: &str) -> Answer {
    play(dump(live, pick)).view().answer.unwrap()
}

fn codes(answer: &Answer) -> Vec<&str> {
    answer.findings.iter().map(|one| &*one.code).collect()
}

#[test]
fn a_repair_in_a_list_removes_its_finding_and_leaves_the_other_items() {
    let item = |text: String| format!("- {}\n", text.trim_end().replace('\n', "\n  "));
    let start = format!("apiVersion: v1\nkind: List\nitems:\n{}", item(sound("a")));
    let end = format!("# kept\n{}", item(sound("c")));
    let live = format!("{start}{}{end}", item(stale("b")));
    let whole = answer(&live, "");
    let rows = whole.overview.unwrap().rows;
    let rows: Vec<_> = rows.iter().map(|row| (&*row.title, &*row.remark)).collect();
    assert_eq!(whole.tone, Tone::Warning);
    assert_eq!(
        rows,
        [
            ("ConfigMap b", "stale owner"),
            ("ConfigMap a", ""),
            ("ConfigMap c", "")
        ]
    );
    assert_eq!(answer(&live, "ConfigMap a").findings, []);
    let spot = answer(&live, "ConfigMap b").findings[0].spots[0];
    assert_eq!((spot.pane, spot.span.line), (Pane::Live, 14));

    let (fixed, _) = fix::apply(&play(dump(&live, "ConfigMap b")), 0, 0).unwrap();
    assert!(fixed.live.starts_with(&start) && fixed.live.ends_with(&end));
    assert_eq!(answer(&fixed.live, "").tone, Tone::Good);
    assert!(audit::script(&play(dump(&fixed.live, ""))).is_err());
}

#[test]
fn a_lone_object_has_its_findings_until_there_is_a_write() {
    assert_eq!(codes(&answer(&stale("a"), "")), ["stale-owner"]);
    let written = document(&stale("a"), &[(APPLY, "ci", &config_map("a", "x"))]);
    assert!(play(written).audit.is_none());
}

#[test]
fn a_dump_that_could_not_be_audited_is_never_green() {
    let bare = answer(
        &format!("{}---\n{}", config_map("a", "x"), config_map("b", "x")),
        "",
    );
    assert_eq!(
        (bare.tone, codes(&bare)),
        (Tone::Warning, vec!["managed-fields-missing"])
    );
    let twice = answer(&[sound("a"), sound("b"), stale("b")].join("---\n"), "");
    assert_eq!(twice.tone, Tone::Warning);
    assert_eq!(twice.overview.unwrap().rows[0].remark, "defined twice");
}

#[test]
fn a_crd_in_the_schema_box_is_new_only_if_the_dump_has_the_old_one() {
    let crd = |field: &str| {
        format!(
            "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: \
             pools.example.com}}, spec: {{group: example.com, scope: Cluster, names: {{plural: pools, \
             kind: Pool}}, versions: [{{name: v1, served: true, storage: true, schema: {{openAPIV3Schema: \
             {{type: object, properties: {{{field}: {{type: string}}}}}}}}}}]}}}}\n"
        )
    };
    let pool = "{apiVersion: example.com/v1, kind: Pool, metadata: {name: p}, zone: east}\n";
    let audited = |other: String| {
        let mut document = dump(&format!("{pool}---\n{other}---\n{}", sound("a")), "");
        document.schema = crd("region");
        play(document).view().answer.unwrap()
    };
    let (installed, new) = (audited(sound("b")), audited(crd("zone")));
    assert_eq!((installed.tone, codes(&installed)), (Tone::Warning, vec![]));
    assert_eq!(
        (new.tone, codes(&new)),
        (Tone::Error, vec!["breaking-crd-change"])
    );
    assert_eq!(new.findings[0].spots[0].pane, Pane::Schema);
}

#[test]
fn no_object_of_a_kind_without_a_schema_is_shown_as_sound() {
    let pool = |name| {
        let text = sound(name).replace("ConfigMap", "Pool");
        text.replace("apiVersion: v1", "apiVersion: example.com/v1")
    };
    let live = [pool("a"), pool("b"), sound("c")].join("---\n");
    let rows = answer(&live, "").overview.unwrap().rows;
    let remark = |title: &str| &rows.iter().find(|row| row.title == title).unwrap().remark;
    assert_eq!(
        ["Pool a", "Pool b", "ConfigMap c"].map(remark),
        ["no schema", "no schema", ""]
    );
}
