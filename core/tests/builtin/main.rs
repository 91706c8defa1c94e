//! Built-in kinds, one rule a case. `tests/differential/cases.mjs` holds a real server to the same
//! expectations.

#![cfg(test)]

use fieldlens::{Input, Method, Request, Subresource, Value, read};

const METHODS: [(&str, Method); 6] = [
    ("apply", Method::Apply),
    ("create", Method::Create),
    ("update", Method::Update),
    ("merge", Method::MergePatch),
    ("strategic", Method::StrategicPatch),
    ("json", Method::JsonPatch),
];

fn items(value: &Value) -> &[Value] {
    value.as_list().map_or(&[], |list| list)
}

fn with(map: &Value, more: &[(&str, Value)]) -> Value {
    let members = more.iter().cloned().chain(
        map.as_map()
            .into_iter()
            .flat_map(|map| map.iter().map(|(k, v)| (k, v.clone()))),
    );
    Value::Map(members.map(|(key, value)| (key.into(), value)).collect())
}

fn request(case: &Value, step: &Value, live: Option<Value>) -> Request {
    let (name, method) = METHODS
        .into_iter()
        .find(|(name, _)| step.get(name).is_some())
        .unwrap();
    let (api_version, kind) = case["kind"].as_str().unwrap().split_once(' ').unwrap();
    let mut body = step[name].clone();
    if matches!(method, Method::Apply | Method::Create | Method::Update) {
        body = with(
            &body,
            &[("apiVersion", api_version.into()), ("kind", kind.into())],
        );
        let metadata = with(&body["metadata"], &[("name", "x".into())]);
        body = with(
            &Value::Map([("metadata".into(), metadata)].into_iter().collect()),
            &members(&body),
        );
    }
    let mut request = Request::new(method, Input::Value(body));
    request.live = live.map(Input::Value);
    request.options.manager = Some(step["by"].as_str().unwrap_or("a").into());
    request.options.force = step["force"] == true.into();
    request.options.subresource = step["to"].as_str().map(|to| {
        if to == "status" {
            Subresource::Status
        } else {
            Subresource::Scale
        }
    });
    request
}

fn members(map: &Value) -> Vec<(&str, Value)> {
    map.as_map()
        .unwrap()
        .iter()
        .map(|(key, value)| (key, value.clone()))
        .collect()
}

/// Whether `found` has all that `expected` has. A `null` stands for an absent field, and `{}` for
/// an empty map.
fn has(found: &Value, expected: &Value) -> bool {
    match (found, expected) {
        (Value::Map(_), Value::Map(map)) if !map.is_empty() => {
            map.iter().all(|(key, value)| has(&found[key], value))
        }
        (Value::List(a), Value::List(b)) => {
            a.len() == b.len() && a.iter().zip(b.iter()).all(|(a, b)| has(a, b))
        }
        _ => found == expected,
    }
}

/// The answer to a case's last step.
fn play(case: &Value) -> Result<Value, String> {
    let (last, earlier) = items(&case["steps"]).split_last().unwrap();
    let run = |live, step| {
        request(case, step, live)
            .run()
            .unwrap()
            .result
            .map_err(|status| status.message)
    };
    let live = earlier.iter().fold(None, |live, step| {
        Some(run(live, step).unwrap_or_else(|message| panic!("{}: {message}", case["title"])))
    });
    run(live, last)
}

#[test]
fn each_case_gets_the_servers_answer() {
    let file = read(&include_str!("cases.yaml").into())
        .unwrap()
        .objects
        .remove(0);
    let mut faults = Vec::new();
    for case in items(&file["cases"]) {
        match (play(case), case["refused"].as_str()) {
            (Ok(object), None) if has(&object, &case["stored"]) => {}
            (Err(message), Some(words)) if message.contains(words) => {}
            (Ok(object), _) => faults.push(format!("{}: {object}", case["title"])),
            (Err(message), _) => faults.push(format!("{}: {message}", case["title"])),
        }
    }
    assert!(!items(&file["cases"]).is_empty());
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

fn warnings_of(config: &str, live: Option<&str>) -> Result<Vec<String>, String> {
    let mut request = Request::new(Method::Apply, config);
    (request.options.manager, request.live) = (Some("a".into()), live.map(Input::from));
    let outcome = request.run().unwrap();
    outcome
        .result
        .map(|_| outcome.warnings)
        .map_err(|status| status.message)
}

#[test]
fn values_that_the_server_allocates_are_named() {
    let service = "{apiVersion: v1, kind: Service, metadata: {name: x}, spec: {type: NodePort, \
                   ports: [{port: 80}]}}";
    let warnings = warnings_of(service, None).unwrap();
    assert!(
        matches!(&warnings[..], [one] if one.contains("allocates spec.clusterIP, spec.ports[0].nodePort")),
        "{warnings:?}"
    );
}

#[test]
fn a_kind_without_rules_says_so() {
    let node = "{apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: x}}";
    assert!(
        warnings_of(node, None).unwrap()[0]
            .starts_with("The defaults and validation of CSINode are not modelled")
    );
}

#[test]
fn a_fault_of_an_abridged_live_object_is_not_blamed_on_the_write() {
    let config =
        "{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {paused: true}}";
    let live = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: x}, spec: {replicas: 3}}";
    assert!(warnings_of(config, Some(live)).is_ok());
    assert!(
        warnings_of(config, None)
            .unwrap_err()
            .contains("spec.selector: Required value")
    );
}
