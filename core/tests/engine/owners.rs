//! Reading an object's owners where the schema is missing, or is of another version than the owner
//! wrote.

use fieldlens::{Method, Ownership, Request, Value};

const WIDGET: &str = r#"apiVersion: example.com/v1
kind: Widget
metadata:
  name: a
  managedFields:
  - manager: one
    operation: Apply
    apiVersion: example.com/v1
    fieldsType: FieldsV1
    fieldsV1: {f:spec: {f:selector: {}, f:ports: {'k:{"name":"a"}': {.: {}, f:name: {}, f:port: {}}}}}
  - manager: two
    operation: Apply
    apiVersion: example.com/v1
    fieldsType: FieldsV1
    fieldsV1: {f:spec: {f:tags: {'v:"x"': {}}, f:ports: {'k:{"name":"b"}': {.: {}, f:name: {}}}}}
spec: {selector: {app: web}, tags: [x, w], ports: [{name: a, port: 80}, {name: b}]}
"#;

fn value(text: &str) -> Value {
    fieldlens::read(&text.into()).unwrap().objects.remove(0)
}

#[test]
fn with_no_schema_items_are_told_apart_as_managed_fields_do_it() {
    let ownership = Ownership::of(&WIDGET.into(), None).unwrap();
    assert_eq!(
        ownership.extract("one")["spec"],
        value("{selector: {app: web}, ports: [{name: a, port: 80}]}")
    );
    assert_eq!(
        ownership.extract("two")["spec"],
        value("{tags: [x], ports: [{name: b}]}")
    );
    let annotated = ownership.annotate();
    let owner_of = |text: &str| {
        annotated
            .lines()
            .find(|line| line.contains(text))
            .unwrap()
            .split("# ")
            .nth(1)
    };
    assert_eq!(
        ["port: 80", "name: b", "- x", "- w"].map(owner_of),
        [Some("one"), Some("two"), Some("two"), None]
    );
}

#[test]
fn a_config_is_extracted_in_the_version_that_its_manager_wrote() {
    let spec = "{maxReplicas: 3, targetCPUUtilizationPercentage: 50, scaleTargetRef: {apiVersion: apps/v1, \
                kind: Deployment, name: web}}";
    let head = "kind: HorizontalPodAutoscaler, metadata: {name: a}";
    let mut first = Request::new(
        Method::Apply,
        format!("{{apiVersion: autoscaling/v1, {head}, spec: {spec}}}"),
    );
    first.options.manager = Some("one".into());
    let mut second = Request::new(
        Method::Apply,
        format!("{{apiVersion: autoscaling/v2, {head}}}"),
    );
    second.options.manager = Some("two".into());
    second.live = Some(first.run().unwrap().result.unwrap().into());

    let config = Ownership::of(&second.run().unwrap().result.unwrap().into(), None)
        .unwrap()
        .extract("one");
    assert_eq!(
        (config["apiVersion"].as_str(), &config["spec"]),
        (Some("autoscaling/v1"), &value(spec))
    );
}

#[test]
fn an_object_without_owners_is_annotated_with_the_reason() {
    let ownership = Ownership::of(
        &"{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}".into(),
        None,
    )
    .unwrap();
    assert!(ownership.annotate().starts_with("# No managedFields"));
}
