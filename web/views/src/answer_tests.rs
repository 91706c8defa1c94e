//! Comparisons, schema changes, counts, searches and scenario files.

use fieldlens::inspect::Player;
use fieldlens::{Method, Tool};
use fieldlens_protocol::{Comparison, Document, Filter, Op, Pane, Tone, Write};

use crate::stage::Stage;
use crate::tests::{APPLY, config_map, document, play};
use crate::{changes, comparison, field, import, releases, rows};

const MERGE: Op = Op::Send(Method::MergePatch);
const WIDGET: &str = "{apiVersion: a.io/v1, kind: Widget, metadata: {name: w}, spec: {size: 1, \
                      ports: [{name: http, port: 80}]}}";
const SIZE: &str = "size: {type: integer},";
const KEYED: &str = "x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name],";

fn crd(size: &str, markers: &str) -> String {
    format!(
        "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: \
         widgets.a.io}}, spec: {{group: a.io, scope: Namespaced, names: {{kind: Widget, plural: \
         widgets}}, versions: [{{name: v1, served: true, storage: true, schema: \
         {{openAPIV3Schema: {{type: object, properties: {{spec: {{type: object, properties: \
         {{{size} ports: {{type: array, {markers} items: {{type: object, required: [name], \
         properties: {{name: {{type: string}}, port: {{type: integer}}}}}}}}}}}}}}}}}}}}]}}}}"
    )
}

fn deployment(env: &[&str]) -> String {
    let env = Vec::from_iter(env.iter().map(|name| format!("{{name: {name}, value: x}}")));
    format!(
        "{{apiVersion: apps/v1, kind: Deployment, metadata: {{name: a}}, spec: {{selector: \
         {{matchLabels: {{a: b}}}}, template: {{metadata: {{labels: {{a: b}}}}, spec: \
         {{containers: [{{name: web, image: i, env: [{}]}}, {{name: proxy, image: j, env: \
         [{{name: OTHER}}]}}]}}}}}}}}",
        env.join(", ")
    )
}

fn example(text: &str, step: usize) -> Stage {
    let document = import(text.into()).unwrap().document;
    Stage::play(document, step, &mut Player::default())
}

fn remarks<'a>(table: &'a Comparison, heading: &str) -> Vec<&'a str> {
    let row = table.rows.iter().find(|row| row.0.ends_with(heading));
    let (_, cells) = row.unwrap_or_else(|| panic!("{heading} is not in {table:#?}"));
    cells.iter().map(|cell| cell.remark.as_str()).collect()
}

#[test]
fn a_steps_own_column_is_its_result() {
    let text = include_str!("../../../examples/client-side-to-server-side.yaml");
    for (step, remark) in [(2, "kept"), (3, "lost")] {
        let stage = example(text, step);
        let has_key = stage.after().unwrap().value()["data"].get("legacy-login");
        assert_eq!(has_key.is_some(), remark == "kept");
        let table = comparison::table(&stage).unwrap();
        assert!(table.columns[0].ends_with("(this step)"));
        assert_eq!(remarks(&table, "legacy-login")[0], remark);
    }
}

#[test]
fn a_stale_update_is_refused_in_its_own_column() {
    let text = include_str!("../../../examples/replace-races-another-write.yaml");
    let table = comparison::table(&example(text, 2)).unwrap();
    assert!(table.columns[4].ends_with("(this step)"));
    let own = &table.rows[0].1[4];
    assert_eq!(own.remark, "✕ Refused: the resourceVersion does not match");
    assert!(own.value.contains("the object has been modified"));
}

#[test]
fn what_every_method_drops_has_a_row() {
    let with_args = |args: &str| deployment(&[]).replace("image: i", &format!("image: i, {args}"));
    let (two, one) = (with_args("args: [a, b]"), with_args("args: [a]"));
    let kubectl = Op::Send(Method::KubectlApply);
    let stage = play(document("", &[(kubectl, "", &two), (kubectl, "", &one)]));
    let table = comparison::table(&stage).unwrap();
    assert_eq!(remarks(&table, ".args"), ["partly lost"; 5]);
    assert!(table.summary.ends_with("All of them lose 1 field."));
    let mut verdicts = table.rows[0].1.iter();
    assert!(verdicts.all(|cell| cell.tone == Some(Tone::Warning)));
}

#[test]
fn a_method_is_not_refused_for_a_body_that_is_not_meant_for_it() {
    let (first, strategic) = (deployment(&["A"]), Op::Send(Method::StrategicPatch));
    let verdicts = |op, body: &str| {
        let stage = play(document("", &[(APPLY, "a", &first), (op, "a", body)]));
        let table = comparison::table(&stage).unwrap();
        let first_word = |remark: &&str| remark.split(' ').next().unwrap().to_owned();
        Vec::from_iter(remarks(&table, "Verdict").iter().map(first_word))
    };
    let partial = verdicts(MERGE, "spec: {replicas: 2}");
    assert_eq!(partial[2..], ["✓", "✓", "Not"]);
    assert!(!partial.contains(&"✕".into()), "{partial:?}");
    let directive = "spec: {template: {spec: {containers: [{name: proxy, $patch: delete}]}}}";
    assert_eq!(
        verdicts(strategic, directive),
        ["Not", "Not", "✓", "Not", "Not"]
    );
}

fn with_schema_change(first: String, then: String, last: &[(Op, &str, &str)]) -> Document {
    let steps = [&[(APPLY, "helm", WIDGET)], last, &[(Op::Schema, "", "")]];
    let mut document = document("", &steps.concat());
    document.schema = first;
    document.steps.last_mut().unwrap().schema = Some(then);
    document
}

#[test]
fn a_schema_change_lists_what_it_costs() {
    let cases = [
        (crd(SIZE, KEYED), ".spec.ports", "Owners lost"),
        (crd("", ""), ".spec.size", "Pruned"),
    ];
    for (then, path, effect) in cases {
        let stage = play(with_schema_change(crd(SIZE, ""), then, &[]));
        let [change] = &changes::list(&stage, 10).changes[..] else {
            panic!("{path}: {:?}", changes::list(&stage, 10));
        };
        assert_eq!((&*change.path, &*change.effect), (path, effect));
        assert_eq!(change.owners_before[0].name, "helm");
        assert_eq!(change.owners_after, []);
        let answer = stage.view().answer.unwrap();
        assert_eq!((answer.tone, answer.changes), (Tone::Warning, 1));
        assert_eq!(answer.findings[0].path, path);
    }
    let harmless = crd(&format!("{SIZE} new: {{type: string}},"), KEYED);
    let stage = play(with_schema_change(crd(SIZE, KEYED), harmless, &[]));
    let answer = stage.view().answer.unwrap();
    assert_eq!((answer.changes, answer.findings.len()), (0, 0));
}

#[test]
fn a_schema_change_warns_of_objects_that_are_not_in_view() {
    for op in [APPLY, Op::Deploy(Tool::Helm4)] {
        let mut document = with_schema_change(crd(SIZE, KEYED), crd("", KEYED), &[]);
        document.steps[0].op = op;
        document.steps[0].body = format!("{}---\n{WIDGET}", config_map("a", "x"));
        let view = play(document).view();
        assert!(view.picked.starts_with("ConfigMap"));
        let [finding] = &view.answer.as_ref().unwrap().findings[..] else {
            panic!("{:?}", view.answer);
        };
        assert!(finding.message.starts_with("In Widget") && finding.message.contains(".spec.size"));
    }
}

#[test]
fn a_refused_step_is_in_no_fields_history() {
    let rival = WIDGET.replace("80", "81");
    let refused = [(APPLY, "flux", rival.as_str())];
    let stage = play(with_schema_change(crd(SIZE, ""), crd("", KEYED), &refused));
    for path in [".spec.size", r#".spec.ports[name="http"].port"#] {
        let history = field::details(&stage, path).unwrap().history;
        let steps = Vec::from_iter(history.iter().map(|(step, _)| *step));
        assert_eq!(steps, [1, 3], "{path}: {history:?}");
    }
}

#[test]
fn conflicts_are_counted_by_field() {
    let data = |a: &str, b: &str| format!("{}  other: {b}\n", config_map("c", a));
    let shared = data("x", "x");
    for (last, title) in [
        (data("z", "x"), "Refused: 1 conflict"),
        (data("z", "z"), "Refused: 2 conflicts"),
    ] {
        let steps = [("a", &shared), ("b", &shared), ("c", &last)];
        let stage = play(document("", &steps.map(|(by, body)| (APPLY, by, &**body))));
        assert_eq!(stage.view().answer.unwrap().title, title);
        let table = comparison::table(&stage).unwrap();
        assert_eq!(remarks(&table, "Verdict")[0], format!("✕ {title}"));
    }
}

#[test]
fn a_set_of_objects_that_are_not_atomic_is_only_said_to_be_refused() {
    let stage = play(Document {
        schema: crd(SIZE, "x-kubernetes-list-type: set,"),
        ..document("", &[(APPLY, "helm", WIDGET)])
    });
    let messages = Vec::from_iter(stage.findings.iter().map(|one| one.message.as_str()));
    let all = messages.join("\n");
    assert!(
        all.contains("refuses the CRD") && !all.contains("accepts"),
        "{all}"
    );
}

#[test]
fn a_path_is_found_as_people_write_it() {
    let stage = play(document("", &[(APPLY, "a", &deployment(&["A", "DEBUG"]))]));
    let debug = &["- name: DEBUG", "value: x"][..];
    let other = &["- env:", "- name: OTHER"][..];
    let cases = [
        ("env.DEBUG", debug),
        ("env.deb", debug),
        ("env[name=DEBUG]", debug),
        (r#"env[name="DEBUG"]"#, debug),
        ("containers[0].env[1]", debug),
        ("/spec/template/spec/containers/0/env/1", debug),
        ("containers[1].env", other),
        ("containers.proxy.env", other),
        ("{.spec.template.spec.containers[1].name}", &["name: proxy"]),
        ("containers[*].env.A.value", &["value: x"]),
        ("containers[2].env", &[]),
    ];
    for (search, expected) in cases {
        let filter = Filter {
            search: search.into(),
            holder: None,
        };
        let rows = rows::window(&stage, &filter, 0).rows;
        let found = rows.iter().filter(|row| !row.is_context);
        let found = Vec::from_iter(found.map(|row| row.text.trim()));
        assert_eq!(found, expected, "{search}");
    }
}

#[test]
fn a_scenario_file_reopens_as_it_was_saved() {
    let (one, other) = (config_map("a", "x"), config_map("b", "x"));
    let several = format!("{one}---\n{other}");
    let with = |change: fn(&mut Write)| {
        let mut document = document(&one, &[(APPLY, "helm", &one)]);
        change(&mut document.steps[0]);
        document
    };
    let cases = [
        document(&one, &[(APPLY, "me", "")]),
        document(&several, &[(APPLY, "me", "")]),
        document(&one, &[(MERGE, "admin", ""), (APPLY, "helm", &one)]),
        document(&several, &[(APPLY, "helm", &several)]),
        document("", &[(Op::Deploy(Tool::Helm4), "", "")]),
        with(|write| write.now = "yesterday".into()),
        with(|write| write.body = "a: [".into()),
        with(|write| write.schema = Some(crd("", ""))),
    ];
    for saved in cases {
        let stage = play(saved.clone());
        let file = stage.export().to_yaml();
        let mut opened = import(file.clone()).unwrap().document;
        if opened.steps.is_empty() {
            opened.steps.push(Write::blank());
        }
        assert_eq!(
            (&opened.live, &opened.steps),
            (&saved.live, &saved.steps),
            "{file}"
        );
        let verdict = |stage: &Stage| stage.view().answer.map(|answer| answer.tone);
        assert_eq!(verdict(&play(opened)), verdict(&stage), "{file}");
    }
}

#[test]
fn an_overview_compares_each_of_its_objects_across_releases() {
    let autoscaler = "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: \
                      {name: h}, spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, \
                      kind: Deployment, name: a}, behavior: {scaleUp: {tolerance: 10m}}}}";
    let chart = format!("{}---\n{autoscaler}", config_map("a", "x"));
    for op in [APPLY, Op::Deploy(Tool::Helm4)] {
        let table = releases::table(&play(document("", &[(op, "me", &chart)]))).unwrap();
        assert_eq!(remarks(&table, "Verdict"), ["✓ Goes through"; 4]);
        // The field's gate is on by default from 1.35.
        let tolerance = remarks(&table, "h: .spec.behavior.scaleUp.tolerance");
        assert_eq!(tolerance, ["not set", "", "", ""]);
        assert!(table.rows.iter().all(|row| !row.0.contains("ConfigMap")));

        let broken = chart.replace("mode: x", "mode: [1]");
        let table = releases::table(&play(document("", &[(op, "me", &broken)]))).unwrap();
        assert_eq!(remarks(&table, "Verdict"), ["✕ Fails: 1 object refused"; 4]);
    }
}

#[test]
fn a_refusal_on_another_release_is_not_crowded_out() {
    let autoscaler = |at| {
        format!(
            "{{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {{name: \
             h{at}}}, spec: {{maxReplicas: 5, scaleTargetRef: {{apiVersion: apps/v1, kind: \
             Deployment, name: a}}, behavior: {{scaleUp: {{tolerance: 10m}}}}}}}}\n---\n"
        )
    };
    // Only 1.35 has `workloadRef`.
    let pod = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {workloadRef: {name: a, \
               podGroup: b}, containers: [{name: c, image: d}]}}";
    let chart = String::from_iter((0..comparison::MAX_ROWS).map(autoscaler)) + pod;
    let table = releases::table(&play(document("", &[(APPLY, "me", &chart)]))).unwrap();
    assert_eq!(
        remarks(&table, "p: Verdict"),
        ["✕ Refused", "✓ created", "✕ Refused", "✕ Refused"]
    );
}

#[test]
fn managed_fields_alone_are_not_taken_for_an_object() {
    let entry = "{manager: scaler, operation: Update, apiVersion: apps/v1, fieldsType: FieldsV1, \
                 fieldsV1: {f:spec: {f:replicas: {}}}}";
    let view = play(document(entry, &[(APPLY, "me", "")])).view();
    assert_eq!(view.schema_note, "only for custom resources");
    let title = &view.answer.as_ref().unwrap().title;
    assert_eq!(title, "Who owns what in these managedFields");
}

#[test]
fn each_object_of_a_dump_has_its_managed_fields_folded() {
    let chart = [config_map("a", "x"), config_map("b", "x")].join("---\n");
    let deploy = (Op::Deploy(Tool::Kubectl), "", chart.as_str());
    let worked_out = play(document("", &[deploy, deploy])).view();
    let dump = &worked_out.live;
    let lines = (1..).zip(dump.lines());
    let keys = lines.filter(|(_, line)| line.ends_with("managedFields:"));
    let expected = Vec::from_iter(keys.map(|(number, _)| number));
    assert_eq!(expected.len(), 2);
    for view in [&worked_out, &play(document(dump, &[deploy])).view()] {
        let folds = view.marks[Pane::Live as usize].folds.iter();
        assert_eq!(Vec::from_iter(folds.map(|fold| fold.line)), expected);
    }
}
