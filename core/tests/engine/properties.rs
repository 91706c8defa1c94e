//! What holds after any sequence of writes.

use fieldlens::{Input, Method, Ownership, Request, Schema, Value, read};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::{Value as Json, json};

use crate::support::{exchanges, to_input, to_json};

const SCHEMA: &str = "
type: object
properties:
  spec:
    type: object
    properties:
      text: {type: string, default: d}
      map: &map {type: object, additionalProperties: {type: string}}
      whole: {<<: *map, x-kubernetes-map-type: atomic}
      list: &list {type: array, items: {type: string}}
      set: &set {<<: *list, x-kubernetes-list-type: set}
      open: {type: object, x-kubernetes-preserve-unknown-fields: true}
      keyed:
        type: array
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [name, zone]
        items: {type: object, properties: {name: {type: string}, zone: {type: string, default: z}, \
                      map: *map, set: *set}}
";

/// Few, so that writers meet, and awkward for YAML and FieldsV1.
const WORDS: &[&str] = &["a", "no", "1.0", "<b> # c", "two\nlines\n", "é: \"\u{2028}"];

fn text() -> impl Strategy<Value = Json> {
    select(WORDS).prop_map(Json::from)
}

fn names() -> impl Strategy<Value = Vec<&'static str>> {
    subsequence(WORDS, 1..4).prop_shuffle()
}

fn map(values: impl Strategy<Value = Json>) -> impl Strategy<Value = Json> {
    btree_map(select(WORDS), values, 1..3).prop_map(|entries| entries.into_iter().collect())
}

fn spec() -> impl Strategy<Value = Json> {
    let keyed = (names(), map(text()), names()).prop_map(|(names, map, set)| {
        let items = names.iter().enumerate().map(|(index, name)| match index {
            0 => json!({"name": name, "map": map}),
            _ => json!({"name": name, "zone": "z", "set": set}),
        });
        items.collect::<Json>()
    });
    let fields = (
        text(),
        map(text()),
        map(text()),
        names(),
        names(),
        map(map(text())),
        keyed,
    );
    (fields, subsequence(&["text", "map", "whole", "list", "set", "open", "keyed"], 1..7)).prop_map(|(fields, kept)| {
        let (text, map, whole, list, set, open, keyed) = fields;
        let all =
            json!({"text": text, "map": map, "whole": whole, "list": list, "set": set, "open": open, "keyed": keyed});
        kept.into_iter().map(|key| (key, all[key].clone())).collect()
    })
}

/// Calls `check` with each accepted write of seeded random sequences, and the object that it
/// leaves.
fn after_random_writes(check: impl Fn(&Request, &Value)) {
    let schema = Schema::load([SCHEMA.into()]).unwrap();
    let methods = select(&[Method::Apply, Method::Apply, Method::MergePatch]);
    let writes = vec((methods, select(&["one", "two", "a\nb: #"]), spec()), 1..7);
    let config = Config {
        cases: 150,
        failure_persistence: None,
        ..Config::default()
    };
    let accepted = std::cell::Cell::new(0);
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let result = runner.run(&writes, |writes| {
        let mut live = None;
        for (method, manager, spec) in writes {
            let body =
                json!({"apiVersion": "example.com/v1", "kind": "Widget", "metadata": {"name": "a"}, "spec": spec});
            let mut request = Request::new(method, to_input(&body));
            (request.schema, request.live) = (Some(schema.clone()), live.clone());
            (request.options.manager, request.options.force) = (Some(manager.into()), method == Method::Apply);
            if let Ok(object) = request.run().unwrap().result {
                check(&request, &object);
                accepted.set(accepted.get() + 1);
                live = Some(object.into());
            }
        }
        Ok(())
    });
    result.unwrap();
    assert!(accepted.get() > 200, "too few writes were accepted to tell");
}

/// The object after an apply without force by the same manager.
fn reapplied(request: &Request, object: &Value, config: Input) -> Json {
    let mut again = request.clone();
    (
        again.body,
        again.live,
        again.options.force,
        again.options.now,
    ) = (config, Some(object.clone().into()), false, None);
    to_json(&again.run().unwrap().result.unwrap())
}

#[test]
fn applying_twice_changes_nothing() {
    after_random_writes(|request, object| {
        if request.method == Method::Apply {
            assert_eq!(
                reapplied(request, object, request.body.clone()),
                to_json(object)
            );
        }
    });
}

#[test]
fn applying_what_an_applier_owns_changes_nothing() {
    after_random_writes(|request, object| {
        if request.method == Method::Apply {
            let ownership = Ownership::of(&object.clone().into(), request.schema.as_ref()).unwrap();
            let config = ownership.extract(request.options.manager.as_deref().unwrap());
            assert_eq!(
                reapplied(request, object, config.into())["spec"],
                to_json(object)["spec"]
            );
        }
    });
}

#[test]
fn an_annotated_object_reads_back_as_the_object() {
    let check = |request: &Request, object: &Value| {
        let text = Ownership::of(&object.clone().into(), request.schema.as_ref())
            .unwrap()
            .annotate();
        let mut expected = to_json(object);
        expected["metadata"]
            .as_object_mut()
            .unwrap()
            .remove("managedFields");
        assert_eq!(
            to_json(&read(&text.as_str().into()).unwrap().objects[0]),
            expected,
            "{text}"
        );
    };
    after_random_writes(check);
    for exchange in ["merging", "managers", "custom"]
        .into_iter()
        .flat_map(exchanges)
    {
        exchange
            .request
            .run()
            .unwrap()
            .result
            .iter()
            .for_each(|object| check(&exchange.request, object));
    }
}
