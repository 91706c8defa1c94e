//! What is hidden in output.

use super::{config_map, leaks, object, secret};
use crate::fieldset::Element;
use crate::redact::detect::may_be_secret;
use crate::redact::{Secrets, is_hidden};
use crate::value::Value;

#[test]
fn a_mask_says_which_value_differs() {
    let with = |annotation: &str, a: &str, b: &str| {
        let metadata =
            format!("  labels: {{app: web}}\n  annotations: {{helm.sh/hook: {annotation}}}");
        object(&secret(&format!(
            "{metadata}\ntype: Opaque\ndata: {{a: {a}, b: {b}}}"
        )))
    };
    let masked = Secrets::default().mask(
        &with("x", "YQ==", "Yg=="),
        Some(&with("x", "Yw==", "Yg==")),
        "old",
    );
    assert_eq!(masked, with("'***'", "'*** (old)'", "'***'"));
}

#[test]
fn a_mask_reaches_secrets_that_were_never_learnt() {
    let cases = [
        "{apiVersion: core/v1, kind: Secret, data: {a: hunter2}}",
        "{apiVersion: v1, kind: Service, data: {a: aHVudGVyMg==}}",
        "{apiVersion: example.com/v1, kind: Box, data: {a: aHVudGVyMg==}}",
        "{kind: Template, objects: [{kind: Secret, stringData: {a: hunter2}}]}",
        "{kind: SecretList, items: [{data: {a: aHVudGVyMg==}}]}",
        "{kind: ConfigMap, data: {a: '{kind: Secret, data: {a: aHVudGVyMg==}}'}}",
        "{kind: Secret, metadata: {managedFields: [{fieldsV1: {'f:a:hunter2': {}}}]}}",
        "[{op: add, path: /data/a, value: aHVudGVyMg==}]",
    ];
    for case in cases {
        let secrets = Secrets::default();
        assert!(secrets.concerns(&object(case)), "{case}");
        assert!(
            !leaks(&secrets.mask(&object(case), None, "").to_string()),
            "{case}"
        );
    }
}

#[test]
fn other_objects_are_left_alone() {
    let mut secrets = Secrets::default();
    secrets.learn(&object(&secret("stringData: {a: hunter2}")));
    let cases = [
        "{apiVersion: v1, kind: ConfigMap, data: {a: YWJj}}",
        "{apiVersion: example.com/v1, kind: Secret, spec: {size: large}}",
        "{apiVersion: example.com/v1, kind: Box, data: {size: huge}}",
        "{kind: Pod, metadata: {ownerReferences: [{apiVersion: v1, kind: Secret, name: db}]}}",
    ];
    for case in cases.map(object) {
        assert!(!may_be_secret(&case) && !secrets.concerns(&case), "{case}");
        assert!(secrets.mask(&case, None, "").is_same(&case));
    }
    assert!(secrets.concerns(&object(&config_map("a", "hunter2"))));
}

#[test]
fn a_field_is_hidden_by_its_place() {
    let (secret, other) = (object(&secret("")), object(&config_map("a", "b")));
    let holder = object("{kind: Template, objects: [{kind: Secret, metadata: {name: a}}]}");
    let cases = [
        (&secret, "data a", true),
        (&secret, "metadata stringData a", true),
        (&secret, "metadata annotations a", true),
        (&secret, "", true),
        (&secret, "metadata labels a", false),
        (&secret, "type", false),
        (&other, "data a", false),
        (&other, "", false),
        (&holder, "objects 0 data a", true),
        (&holder, "objects 0 metadata name", false),
    ];
    for (object, path, expected) in cases {
        let element = |key: &str| {
            key.parse()
                .map_or(Element::Field(key.into()), Element::Index)
        };
        let elements: Vec<Element> = path.split_whitespace().map(element).collect();
        assert_eq!(
            is_hidden(object, &elements, &Value::from("x")),
            expected,
            "{path}"
        );
    }
    assert!(is_hidden(
        &holder,
        &[Element::Field("objects".into())],
        &holder["objects"]
    ));
}
