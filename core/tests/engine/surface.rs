//! A program written against the Rust API of 0.1.0. It may grow, and what is here does not change.

use std::borrow::Borrow;
use std::error::Error;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::ops::Deref;
use std::panic::{RefUnwindSafe, UnwindSafe};

use fieldlens::{
    Amendment, Cache, Cause, Change, Comparison, Difference, Effect, FieldValidation, Finding, Fix,
    Input, InputError, InputName, List, Map, Method, Operation, Outcome, OwnedField, Owner,
    Ownership, Place, Reading, Request, Scenario, Schema, Severity, Status, StatusDetails, Step,
    Str, Subresource, Time, TimeError, Value, WriteOptions, lint, read, to_yaml,
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::json;

macro_rules! fields {
    ($($type:ident { $($field:ident: $of:ty),* })*) => {$(
        let _ = |value: $type| { $(let _: &$of = &value.$field;)* };
    )*};
}

macro_rules! variants {
    ($($type:ident { $($variant:ident),* })*) => {$($(let _ = $type::$variant;)*)*};
}

macro_rules! implement {
    ($([$($bounds:tt)*] for $types:tt)*) => {$({
        fn check<T: $($bounds)*>() {}
        implement!(@each check $types);
    })*};
    (@each $check:ident [$($type:ty),*]) => {$($check::<$type>();)*};
}

trait Plain: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Clone + Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Plain for T {}

type Read<T> = Result<T, InputError>;

const _: fn() = || {
    fields! {
        Request { method: Method, body: Input, schema: Option<Schema>, live: Option<Input> }
        Request { options: WriteOptions, explain: bool }
        WriteOptions { manager: Option<String>, namespace: Option<String>, subresource: Option<Subresource> }
        WriteOptions { field_validation: Option<FieldValidation>, force: bool, now: Option<Time> }
        Outcome { result: Result<Value, Status>, warnings: Vec<String>, changes: Vec<Change>, findings: Vec<Finding> }
        Status { code: u16, reason: String, message: String, details: Option<StatusDetails> }
        StatusDetails { name: String, group: String, kind: String, causes: Vec<Cause> }
        Cause { reason: String, message: String, field: String }
        InputError { code: String, message: String, input: InputName, line: Option<usize>, column: Option<usize> }
        Finding { code: String, severity: Severity, message: String, path: Option<String>, input: Option<InputName> }
        Finding { line: Option<usize>, column: Option<usize>, end_line: Option<usize>, end_column: Option<usize> }
        Finding { related: Vec<Place>, owners: Vec<Owner>, current: Option<Value>, wanted: Option<Value> }
        Finding { causes: Vec<String>, fixes: Vec<Fix> }
        Place { message: String, input: InputName, line: usize, column: usize, end_line: usize, end_column: usize }
        Fix { title: String, request: Amendment, command: Option<String> }
        Amendment { config: Option<Input>, object: Option<Input>, patch: Option<Input>, live: Option<Input> }
        Amendment { schema: Option<Vec<Input>>, force: Option<bool>, manager: Option<String>, method: Option<Method> }
        Change { path: String, effect: Effect, reason: String, message: String, before: Option<Value> }
        Change { after: Option<Value>, owners_before: Vec<Owner>, owners_after: Vec<Owner> }
        Owner { manager: Str, operation: Operation, api_version: Str, subresource: Str, time: Option<Time> }
        OwnedField { path: String, owners: Vec<Owner> }
        Reading { objects: Vec<Value>, findings: Vec<Finding> }
        Comparison { outcomes: Vec<(Method, Outcome)>, differences: Vec<Difference> }
        Difference { path: String, message: String, before: Option<Value>, values: Vec<(Method, Value)> }
        Difference { lost_by: Vec<Method> }
        Scenario { title: String, lesson: String, open: Option<usize>, schema: Vec<Input>, live: Option<Input> }
        Scenario { cache: Cache, steps: Vec<Step> }
        Cache { lag: usize, retry: bool }
        Step { note: String, schema: Option<Vec<Input>>, cache: Option<Cache>, method: Option<Method>, body: Input }
        Step { edits: bool, read_at: Option<usize>, options: WriteOptions }
    }
    variants! {
        Method { Apply, Create, Update, MergePatch, JsonPatch, StrategicPatch }
        Method { KubectlApply, KubectlServerSideApply, KubectlReplace }
        InputName { Schema, Live, Config, Object, Patch, Scenario, Input, Request }
        Effect { Added, Changed, Removed, Reset, TakenOver, Shared, Kept }
        Value { Null, Bool, Int, Float, String, List, Map }
        FieldValidation { Ignore, Warn, Strict, Unsupported }
        Severity { Error, Warning, Note }
        Subresource { Status, Scale }
        Operation { Apply, Update }
        Input { Text, Value }
    }
    let _: fn(Method, Input) -> Request = Request::new;
    let _: fn(&Request) -> Read<Outcome> = Request::run;
    let _: fn(&Request) -> Read<Comparison> = Request::compare;
    let _: fn(&Fix, &Request) -> Read<Request> = Fix::amend;
    let _: fn(Vec<Input>) -> Read<Schema> = Schema::load;
    let _: fn(&[u8], InputName) -> Read<Input> = Input::from_bytes;
    let _: fn(&str, InputName) -> Read<Input> = Input::from_json;
    let _: fn(&Input) -> Read<Scenario> = Scenario::parse;
    let _: fn(&Scenario, bool) -> Read<Vec<Outcome>> = Scenario::replay;
    let _: fn(&Scenario) -> String = Scenario::to_yaml;
    let _: fn(Method, Input) -> Step = Step::write;
    let _: fn(Vec<Input>) -> Step = Step::schema_change;
    let _: fn(&Input) -> Read<Reading> = read;
    let _: fn(&Schema) -> Vec<Finding> = lint;
    let _: fn(&Value) -> String = to_yaml;
    let _: fn(i64) -> Time = Time::from_unix_seconds;
    let _: fn(&str) -> Result<Time, TimeError> = str::parse;
    let _ = |live: &Input| -> Read<(Vec<OwnedField>, String, Value)> {
        Ownership::of(live, None).map(|owned| (owned.fields(), owned.annotate(), owned.extract("")))
    };
    let _ = (
        Value::get,
        Value::as_str,
        Value::as_i64,
        Value::as_f64,
        Value::as_list,
        Value::as_map,
        Value::is_null,
    );
    let _ = (
        Map::get,
        Map::iter,
        Map::len,
        Map::is_empty,
        List::default,
        Str::as_str,
    );
    let _ = (
        Method::body_name,
        InputName::as_str,
        Subresource::as_str,
        Operation::as_str,
        FieldValidation::as_str,
    );
};

const _: fn() = || {
    implement! {
        [Clone + Debug + Send + Sync + 'static] for [Request, Schema]
        [Plain + PartialEq] for [Outcome, Comparison, WriteOptions]
        [Plain + PartialEq + Serialize] for [Reading, Difference, OwnedField]
        [Plain + PartialEq + Serialize + DeserializeOwned] for [Finding, Fix, Amendment, Change, Input, Scenario, Step]
        [Plain + Eq + Serialize + DeserializeOwned] for [Status, StatusDetails, Cause, Place, Owner, InputError]
        [Plain + Eq + Copy + Serialize + DeserializeOwned] for [Method, Subresource, InputName, Effect]
        [Plain + Ord + Copy + Serialize + DeserializeOwned] for [Severity, Operation, Time]
        [Plain + Ord + Display + Serialize + DeserializeOwned] for [Value, Str]
        [Plain + Eq] for [OwnedField, FieldValidation, TimeError]
        [Plain + Eq + Copy] for [Cache]
        [Plain + Ord + FromIterator<(Str, Value)>] for [Map]
        [Plain + Ord + FromIterator<Value> + From<Vec<Value>> + Deref<Target = [Value]>] for [List]
        [Default] for [Value, Str, List, Map, Time, WriteOptions, FieldValidation, Amendment, StatusDetails]
        [Default] for [Scenario, Step, Cache]
        [Error] for [InputError, Status, TimeError]
        [Display] for [Owner, Time]
        [for<'a> From<&'a str>] for [Value, Str, Input, FieldValidation]
        [From<String>] for [Value, Str, Input]
        [From<Value>] for [Input]
        [From<bool> + From<i32> + From<i64> + From<Str> + From<List> + From<Vec<Value>> + From<Map>] for [Value]
        [Hash + Deref<Target = str> + AsRef<str> + Borrow<str> + PartialEq<str> + for<'a> PartialEq<&'a str>] for [Str]
    }

    // These enums are not `non_exhaustive`, so a new variant would break a caller's match.
    let _ = |severity: Severity| match severity {
        Severity::Error | Severity::Warning | Severity::Note => (),
    };
    let _ = |operation: Operation| match operation {
        Operation::Apply | Operation::Update => (),
    };
    let _ = |value: Value| match value {
        Value::Null | Value::Bool(_) | Value::Int(_) | Value::Float(_) => (),
        Value::String(_) | Value::List(_) | Value::Map(_) => (),
    };
    let _ = [
        Value::Bool(true),
        Value::Int(1_i64),
        Value::Float(1_f64),
        Value::String(Str::default()),
    ];
    let _ = [Value::List(List::default()), Value::Map(Map::default())];
    let _ = (
        Input::Value(Value::Null),
        Input::Text("".into()),
        FieldValidation::Unsupported(String::new()),
    );
};

const NOW: &str = "2025-06-01T00:00:00Z";
const SET: &str = "{type: object, properties: {refs: {type: array, x-kubernetes-list-type: set, \
                   items: {type: object}}}}";

fn config(mode: &str) -> String {
    format!("apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: demo}}\ndata:\n  mode: {mode}\n")
}

fn apply(manager: &str, mode: &str) -> Request {
    let mut request = Request::new(Method::Apply, config(mode));
    request.options.manager = Some(manager.into());
    request.options.now = NOW.parse().ok();
    request.explain = true;
    request
}

fn live() -> Input {
    to_yaml(&apply("helm", "fast").run().unwrap().result.unwrap()).into()
}

fn conflicting() -> Request {
    let mut request = apply("argo", "safe");
    request.live = Some(live());
    request
}

fn helm() -> serde_json::Value {
    json!({"manager": "helm", "operation": "Apply", "apiVersion": "v1", "time": NOW})
}

/// Whether the JSON has at least the members of the pattern, since a later release may add some.
fn covers(actual: &serde_json::Value, pattern: &serde_json::Value) -> bool {
    use serde_json::Value::{Array, Object};
    match (actual, pattern) {
        (Object(all), Object(some)) => some
            .iter()
            .all(|(key, one)| all.get(key).is_some_and(|own| covers(own, one))),
        (Array(all), Array(some)) => some
            .iter()
            .all(|one| all.iter().any(|own| covers(own, one))),
        _ => actual == pattern,
    }
}

#[track_caller]
fn writes(value: &impl Serialize, pattern: serde_json::Value) {
    let actual = serde_json::to_value(value).unwrap();
    assert!(
        covers(&actual, &pattern),
        "{actual}\nshould have\n{pattern}"
    );
}

#[track_caller]
fn round_trips<T: Serialize + DeserializeOwned + PartialEq + Debug>(
    value: &T,
    pattern: serde_json::Value,
) {
    writes(value, pattern);
    assert_eq!(
        &serde_json::from_str::<T>(&serde_json::to_string(value).unwrap()).unwrap(),
        value
    );
}

/// Reads JSON that 0.1.0 wrote, and finds all of it there again.
#[track_caller]
fn reads<T: Serialize + DeserializeOwned + PartialEq + Debug>(stored: serde_json::Value) -> T {
    let value = serde_json::from_value(stored.clone()).unwrap();
    round_trips(&value, stored);
    value
}

#[test]
fn a_conflict_is_explained_and_each_fix_ends_it() -> Result<(), Box<dyn Error + Send + Sync>> {
    let request = conflicting();
    let Outcome {
        result,
        changes,
        findings,
        ..
    } = request.run()?;
    let status = result.unwrap_err();
    assert_eq!(
        status.to_string(),
        r#"Apply failed with 1 conflict: conflict with "helm": .data.mode"#
    );
    let cause = json!({"reason": "FieldManagerConflict", "message": "conflict with \"helm\"", "field": ".data.mode"});
    round_trips(
        &status,
        json!({"code": 409, "reason": "Conflict", "details": {"causes": [cause]}}),
    );
    round_trips(
        &findings,
        json!([{
            "code": "conflict", "severity": "error", "path": ".data.mode", "current": "fast", "wanted": "safe",
            "input": "config", "line": 5, "column": 3, "endLine": 5, "endColumn": 13, "owners": [helm()],
            "related": [{"input": "live", "line": 3, "column": 3, "endLine": 3, "endColumn": 13}],
            "fixes": [{"request": {"force": true}}, {"request": {"config": config("fast")}}],
        }]),
    );
    round_trips(
        &changes,
        json!([{
            "path": ".data.mode", "effect": "taken-over", "reason": "forced", "before": "fast", "after": "safe",
            "ownersBefore": [helm()], "ownersAfter": [{"manager": "argo"}],
        }]),
    );
    assert_eq!(findings[0].owners[0].to_string(), r#""helm""#);
    for fix in &findings[0].fixes {
        fix.amend(&request)?.run()?.result?;
    }
    Ok(())
}

#[test]
fn stored_json_still_reads() {
    let place = json!({"message": "m", "input": "live", "line": 1, "column": 2, "endLine": 3, "endColumn": 4});
    let request = json!({
        "config": "a: b", "object": {"a": 1}, "patch": [], "live": "a: b", "schema": ["a: b"],
        "force": true, "manager": "helm", "method": "mergePatch",
    });
    reads::<Vec<Finding>>(json!([
        {"code": "my-own-code", "severity": "note", "message": "m", "fixes": []},
        {
            "code": "conflict", "severity": "error", "message": "m", "related": [place], "causes": ["my-own-cause"],
            "fixes": [{"title": "t", "request": request, "command": "c"}, {"title": "t", "request": {}}],
        },
    ]));
    reads::<Change>(json!({
        "path": ".a", "effect": "kept", "reason": "my-own-reason", "message": "m", "ownersBefore": [],
        "ownersAfter": [{"manager": "hpa", "operation": "Update", "apiVersion": "v1", "subresource": "scale"}],
    }));
    reads::<Vec<Status>>(json!([
        {"code": 500, "message": "m"},
        {"code": 422, "reason": "Invalid", "message": "m", "details": {"name": "a", "group": "apps", "kind": "A"}},
    ]));
    reads::<InputError>(json!({"code": "bad-key", "message": "m", "input": "config"}));
    reads::<Vec<Method>>(json!([
        "apply",
        "create",
        "update",
        "mergePatch",
        "jsonPatch",
        "strategicPatch"
    ]));
    reads::<Vec<Method>>(json!([
        "kubectlApply",
        "kubectlServerSideApply",
        "kubectlReplace"
    ]));
    reads::<Vec<InputName>>(json!([
        "schema", "live", "config", "object", "patch", "scenario", "input", "request"
    ]));
    reads::<Vec<Effect>>(json!([
        "added",
        "changed",
        "removed",
        "reset",
        "taken-over",
        "shared",
        "kept"
    ]));
    reads::<Vec<Subresource>>(json!(["status", "scale"]));
    assert!(reads::<Vec<Severity>>(json!(["error", "warning", "note"])).is_sorted());
}

#[test]
fn values_are_json() {
    let value: Value = reads(json!({"a": [null, true, i64::MAX, 0.5], "b": {"c": "d"}}));
    assert_eq!(
        value.to_string(),
        r#"{"a":[null,true,9223372036854775807,0.5],"b":{"c":"d"}}"#
    );
    assert_eq!(to_yaml(&value["b"]), "c: d\n");
    assert_eq!(
        value["b"]
            .as_map()
            .unwrap()
            .iter()
            .collect::<Vec<(&str, &Value)>>(),
        [("c", &"d".into())]
    );
    assert_eq!(value["a"].as_list().unwrap()[3].as_f64(), Some(0.5));
    assert!(value["absent"]["too"].is_null() && value.get("absent").is_none());
    round_trips(&Time::from_unix_seconds(0), json!("1970-01-01T00:00:00Z"));
    writes(
        &read(&"a: 1\na: 2".into()).unwrap(),
        json!({"objects": [{"a": 2}], "findings": [{"code": "repeated-key"}]}),
    );
}

#[test]
fn unusable_input_is_an_error_with_a_place() {
    let error = Request::new(Method::Create, "a:\n\tb: c")
        .run()
        .unwrap_err();
    round_trips(
        &error,
        json!({"code": "bad-indentation", "input": "object", "line": 2, "column": 1}),
    );
    assert_eq!(
        error.to_string(),
        format!("object, line 2, column 1: {}", error.message)
    );
    assert_eq!(
        Input::from_bytes(b"a: \xff", InputName::Live)
            .unwrap_err()
            .code,
        "bad-encoding"
    );
    assert!("noon".parse::<Time>().is_err());
}

#[test]
fn methods_are_compared() {
    let mut request = conflicting();
    request.body = config("safe").replace("mode", "other").into();
    let Comparison {
        outcomes,
        differences,
        ..
    } = request.compare().unwrap();
    assert!(
        outcomes
            .iter()
            .any(|(method, outcome)| *method == Method::MergePatch && outcome.result.is_ok())
    );
    writes(
        &differences,
        json!([{"path": ".data.mode", "before": "fast", "values": {"apply": "fast"}, "lostBy": ["kubectlReplace"]}]),
    );
}

#[test]
fn an_ownership_borrows_its_schema_and_not_its_object() {
    fn inspect<'a>(schema: Option<&'a Schema>) -> Ownership<'a> {
        Ownership::<'a>::of(&live(), schema).unwrap()
    }
    let schema = Schema::load([SET.into()]).unwrap();
    round_trips(
        &lint(&schema),
        json!([{"code": "set-of-objects", "input": "schema"}]),
    );
    let ownership: Ownership<'static> = inspect(None);
    writes(
        &ownership.fields(),
        json!([{"path": ".data.mode", "owners": [helm()]}]),
    );
    assert!(ownership.annotate().contains("mode: fast  # helm"));
    assert_eq!(
        ownership.extract("helm")["data"]["mode"].as_str(),
        Some("fast")
    );
}

#[test]
fn a_scenario_is_built_written_and_replayed() {
    let mut scenario = Scenario::default();
    for (manager, mode) in [("helm", "fast"), ("argo", "safe")] {
        let mut step = Step::write(Method::Apply, config(mode));
        step.options.manager = Some(manager.into());
        scenario.steps.push(step);
    }
    round_trips(
        &scenario,
        json!({"version": 1, "steps": [{"op": "apply", "manager": "helm", "config": config("fast")}]}),
    );
    assert_eq!(
        Scenario::parse(&scenario.to_yaml().into()).unwrap(),
        scenario
    );
    let accepted: Vec<bool> = scenario
        .replay(false)
        .unwrap()
        .iter()
        .map(|outcome| outcome.result.is_ok())
        .collect();
    assert_eq!(accepted, [true, false]);
}
