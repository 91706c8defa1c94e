use super::*;
use crate::server::{PatchType, Verb};
use crate::text::read;

fn yaml(text: &str) -> Value {
    read(text).unwrap().remove(0).value
}

fn cluster(objects: &[&str]) -> Cluster {
    let mut cluster = Cluster::new(
        Release::V1_34,
        Definitions::default(),
        Time::from_unix_seconds(0),
    );
    for object in objects.iter().map(|text| yaml(text)) {
        cluster.definitions.learn(&object);
        cluster.insert(object);
    }
    cluster
}

fn address(cluster: &Cluster, text: &str) -> Address {
    let object = yaml(text);
    cluster
        .address(
            &cluster.key_of(&object, "prod"),
            object["apiVersion"].text(),
        )
        .unwrap()
}

fn apply(cluster: &mut Cluster, text: &str) -> Answer {
    cluster.write(
        &address(cluster, text),
        &Write::new(Verb::Apply, "me", yaml(text)),
    )
}

fn keys(cluster: &Cluster) -> Vec<String> {
    cluster.objects().map(|(key, _)| key.to_string()).collect()
}

const NAMESPACE: &str = "{apiVersion: v1, kind: Namespace, metadata: {name: prod}}";
const SETTINGS: &str = "{apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: prod}}";
const BOX: &str = "{apiVersion: example.com/v1, kind: Box, metadata: {name: a}, spec: {}}";
const CRD: &str = "
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: boxes.example.com}
spec:
  group: example.com
  scope: Cluster
  names: {kind: Box, plural: boxes}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: \
                   integer, default: 3}}}}}
";

#[test]
fn an_object_is_told_by_group_kind_namespace_and_name_and_not_by_version() {
    let key = |api_version: &str, namespace: &str| {
        ObjectKey::of(&yaml(&format!(
            "{{apiVersion: {api_version}, kind: A, metadata: {{name: a, namespace: \
             '{namespace}'}}}}"
        )))
    };
    assert_eq!(key("a.io/v1", "x"), key("a.io/v2", "x"));
    assert!(key("a.io/v1", "x").may_be(&key("a.io/v1", "")));
    assert!(!key("a.io/v1", "x").may_be(&key("b.io/v1", "x")));
    assert!(!key("a.io/v1", "x").may_be(&key("a.io/v1", "y")));
}

#[test]
fn only_a_write_that_changes_something_takes_the_next_revision() {
    let mut cluster = cluster(&[
        "{apiVersion: v1, kind: Secret, metadata: {name: a, namespace: prod, resourceVersion: \
         '41'}}",
    ]);
    let answers = [SETTINGS, SETTINGS, NAMESPACE].map(|text| apply(&mut cluster, text));
    let versions = answers
        .each_ref()
        .map(|answer| answer.result.as_ref().unwrap()["metadata"]["resourceVersion"].text());
    assert_eq!(versions, ["42", "42", "43"]);
    let effects = answers.map(|answer| answer.effect);
    assert_eq!(
        effects,
        [
            WriteEffect::Created,
            WriteEffect::Unchanged,
            WriteEffect::Created
        ]
    );
}

#[test]
fn a_crd_describes_its_kind_once_it_is_written_and_takes_its_objects_along() {
    let mut cluster = cluster(&[SETTINGS]);
    apply(&mut cluster, CRD).result.unwrap();
    assert_eq!(
        apply(&mut cluster, BOX).result.unwrap()["spec"],
        yaml("{size: 3}")
    );
    assert!(keys(&cluster).contains(&"Box a".to_owned()));
    cluster.delete(&address(&cluster, CRD));
    assert_eq!(keys(&cluster), ["ConfigMap prod/a"]);
}

#[test]
fn a_namespace_takes_along_what_is_in_it() {
    let mut cluster = cluster(&[NAMESPACE, SETTINGS, &SETTINGS.replace("prod", "test")]);
    assert_eq!(
        cluster.delete(&address(&cluster, NAMESPACE)).effect,
        WriteEffect::Deleted
    );
    assert_eq!(keys(&cluster), ["ConfigMap test/a"]);
}

#[test]
fn finalizers_hold_an_object_until_a_write_removes_the_last() {
    let mut cluster =
        cluster(&[&SETTINGS.replace("name: a", "name: a, finalizers: [example.com/hold]")]);
    let address = address(&cluster, SETTINGS);
    let marked = cluster.delete(&address).result.unwrap();
    assert_eq!(
        marked["metadata"]["deletionTimestamp"].text(),
        "1970-01-01T00:00:00Z"
    );
    let release = Write::new(
        Verb::Patch(PatchType::Merge),
        "me",
        yaml("{metadata: {finalizers: null}}"),
    );
    assert_eq!(
        cluster.write(&address, &release).effect,
        WriteEffect::Deleted
    );
    assert_eq!(
        cluster
            .delete(&address)
            .result
            .unwrap_err()
            .to_status()
            .code,
        404
    );
}
