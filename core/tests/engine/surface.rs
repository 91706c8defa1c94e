//! Every name that a release has promised. This stops compiling if one goes or changes its shape, so it only ever grows.

use fieldlens::{
    Amendment, Cache, Cause, Change, Comparison, Difference, Effect, FieldValidation, Finding, Fix, Input, InputError,
    InputName, List, Map, Method, Operation, Outcome, OwnedField, Owner, Ownership, Place, Reading, Request, Scenario,
    Schema, Severity, Status, StatusDetails, Step, Str, Subresource, Time, TimeError, Value, WriteOptions, lint, read,
    to_yaml,
};

macro_rules! fields {
    ($($type:ident { $($field:ident: $of:ty),* })*) => {$(
        let _ = |value: $type| { $(let _: &$of = &value.$field;)* };
    )*};
}

macro_rules! variants {
    ($($type:ident { $($variant:ident),* })*) => {$($(let _ = $type::$variant;)*)*};
}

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
    let _ = (Value::get, Value::as_str, Value::as_i64, Value::as_f64, Value::as_list, Value::as_map, Value::is_null);
    let _ = (Map::get, Map::iter, Map::len, Map::is_empty, List::default, Str::as_str);
    let _ = (Method::body_name, InputName::as_str, Subresource::as_str, Operation::as_str, FieldValidation::as_str);
};
