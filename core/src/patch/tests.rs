//! Where and why a patch fails, which the server does not say. What it does say is tested in
//! `tests/patches`.

use super::*;
use crate::release::Release;
use crate::value::Value;

fn yaml(text: &str) -> Value {
    crate::text::read(text).unwrap().remove(0).value
}

#[test]
fn a_json_patch_names_the_operation_and_member_at_fault() {
    use JsonFault::*;
    let target = yaml("{list: [1, 2], text: t, html: a<b}");
    for (operation, member, fault) in [
        ("{op: drop, path: /text}", "op", UnknownOperation),
        ("{op: remove, path: text}", "path", NoPointer),
        ("{op: add, path: /a/b/c}", "path", Missing("/a".into())),
        (
            "{op: move, from: /a, path: /b}",
            "from",
            Missing("/a".into()),
        ),
        (
            "{op: add, path: /text/a}",
            "path",
            NotAContainer("/text".into()),
        ),
        (
            "{op: remove, path: /list/3/a}",
            "path",
            BadIndex("/list/3".into(), 3),
        ),
        (
            "{op: test, path: /text, value: u}",
            "value",
            TestFailed("t".into()),
        ),
        (
            "{op: test, path: /html, value: a<b}",
            "value",
            TestSpelledDifferently,
        ),
    ] {
        let operations = [yaml("{op: add, path: /list/-, value: 3}"), yaml(operation)];
        let error = JsonPatchError {
            operation: 1,
            member,
            fault,
        };
        assert_eq!(
            json_patch(&target, &operations, &[1]),
            Err(error),
            "{operation}"
        );
    }
}

#[test]
fn moves_cannot_nest_without_bound() {
    let wrap = yaml(
        "[{op: add, path: /b, value: {}}, {op: move, from: /a, path: /b/a}, {op: move, from: /b, \
         path: /a}]",
    );
    let operations: Vec<Value> = wrap
        .items()
        .iter()
        .cycle()
        .take(MAX_OPERATIONS - 1)
        .cloned()
        .collect();
    let error = json_patch(&yaml("{a: 1}"), &operations, &[]).unwrap_err();
    assert_eq!(error.fault, JsonFault::TooDeep);
}

fn patch_pod(patch: &Value) -> Result<Value, StrategicError> {
    let table = Release::V1_34.table();
    let pod = table
        .catalog
        .types
        .get(table.definition("api.core.v1.Pod").unwrap());
    strategic_patch(
        &yaml("spec: {containers: [{name: a}, {name: b}]}"),
        patch,
        pod,
    )
}

#[test]
fn a_strategic_patch_names_the_place_at_fault() {
    for (patch, place) in [
        (
            "spec: {containers: [{name: a}, {image: x}]}",
            "spec.containers[1]",
        ),
        (
            "spec: {containers: [{name: b, $retainKeys: [name], image: x}]}",
            "spec.containers[0].$retainKeys",
        ),
        ("spec: {$patch: drop}", "spec.$patch"),
        (
            "spec: {$setElementOrder/containers: a}",
            "spec.$setElementOrder/containers",
        ),
    ] {
        assert_eq!(
            patch_pod(&yaml(patch)).unwrap_err().location.to_string(),
            place
        );
    }
}

#[test]
fn items_with_one_key_cannot_take_quadratic_time() {
    let mut item = yaml("{name: a}");
    item.set("image", "x".repeat(1 << 20));
    let mut patch = Value::Null;
    patch.set_in(&["spec", "containers"], vec![item; 100]);
    assert_eq!(
        patch_pod(&patch).unwrap_err().fault,
        StrategicFault::TooRepetitive
    );
}
