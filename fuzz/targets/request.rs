//! Any request ends, explaining does not change its outcome, a refusal has an error finding, and a fix removes its own.
//!
//! An input is JSON: `{method, body, live, schema, manager, force, subresource, fieldValidation}`.
#![no_main]

use fieldlens::{
    FieldValidation, Input, Method, Ownership, Request, Schema, Severity, Time, Value, to_yaml,
};
use fieldlens_fuzz::{Random, mutate, parse};

const METHODS: [&str; 9] = [
    "apply",
    "create",
    "update",
    "mergePatch",
    "jsonPatch",
    "strategicPatch",
    "kubectlApply",
    "kubectlServerSideApply",
    "kubectlReplace",
];

fn request(data: &[u8]) -> Option<Request> {
    fn option<T: serde::de::DeserializeOwned>(value: &Value) -> Option<T> {
        serde_json::from_str(&value.to_string()).ok()
    }
    let case = parse(data)?;
    let input = |name: &str| -> Option<Input> {
        let value = case.get(name).filter(|value| !value.is_null())?;
        Some(match data.len() % 4 {
            0 => to_yaml(value).into(),
            1 => value.to_string().into(),
            _ => value.clone().into(),
        })
    };
    let mut request = Request::new(
        option(&case["method"]).unwrap_or(Method::Apply),
        input("body")?,
    );
    request.schema = input("schema")
        .map(|schema| Schema::load([schema]))
        .transpose()
        .ok()?;
    request.live = input("live");
    request.options.manager = option(&case["manager"]);
    request.options.force = option(&case["force"]).unwrap_or(false);
    request.options.subresource = option(&case["subresource"]);
    request.options.field_validation = match case["fieldValidation"].as_str() {
        Some("Ignore") => Some(FieldValidation::Ignore),
        Some("Strict") => Some(FieldValidation::Strict),
        _ => None,
    };
    request.options.now = Some(Time::from_unix_seconds(1_800_000_000));
    Some(request)
}

/// Changes that keep a request whole, and that edits of single nodes would hardly ever make.
fn vary(case: &mut serde_json::Value, random: &mut Random) {
    let Some(case) = case.as_object_mut() else {
        return;
    };
    let member = |name: &str| case.get(name).cloned().unwrap_or_default();
    let (name, value) = match random.below(16) {
        0..3 => ("method", METHODS[random.below(METHODS.len())].into()),
        3 => ("body", member("live")),
        4 => (
            "manager",
            member("live")
                .pointer("/metadata/managedFields/0/manager")
                .cloned()
                .unwrap_or_default(),
        ),
        _ => return,
    };
    case.insert(name.into(), value);
}

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    mutate(data, size, max_size, seed, vary)
});

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some(mut request) = request(data) else {
        return;
    };
    let plain = request
        .run()
        .map(|outcome| (outcome.result, outcome.warnings));
    request.explain = true;
    let explained = request.run();
    assert_eq!(
        plain,
        explained
            .clone()
            .map(|outcome| (outcome.result, outcome.warnings))
    );

    if let Some(Ok(ownership)) = request
        .live
        .as_ref()
        .map(|live| Ownership::of(live, request.schema.as_ref()))
    {
        let _ = (
            ownership.fields(),
            ownership.annotate(),
            ownership.extract(request.options.manager.as_deref().unwrap_or("")),
        );
    }
    let Ok(outcome) = explained else { return };
    let has_error = outcome
        .findings
        .iter()
        .any(|finding| finding.severity == Severity::Error);
    assert!(
        outcome.result.is_ok() || has_error,
        "no error finding for {:?}",
        outcome.result
    );
    if let Some((finding, fix)) = outcome
        .findings
        .iter()
        .find_map(|finding| Some((finding, finding.fixes.last()?)))
    {
        let retried = fix
            .amend(&request)
            .and_then(|retry| retry.run())
            .expect("a fix cannot be run");
        assert!(
            !retried
                .findings
                .iter()
                .any(|left| (&left.code, &left.path) == (&finding.code, &finding.path))
        );
    }
    if data.len() % 7 == 0 {
        request.explain = false;
        let _ = request.compare();
    }
});
