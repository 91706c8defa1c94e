//! Between a scenario and the page's document, in which every input is one text.

use super::model::{Cache, Document, Op, Write};
use crate::manifests::{Input, InputError, InputName};
use crate::request::{Method, WriteOptions};
use crate::scenario::{self, Scenario, Step};
use crate::server::{FieldValidation, Subresource};
use crate::text::{read, to_yaml};
use crate::value::{Escaping, Time};

const OPS: [(Op, Method); 9] = [
    (Op::Apply, Method::Apply),
    (Op::Create, Method::Create),
    (Op::Update, Method::Update),
    (Op::MergePatch, Method::MergePatch),
    (Op::JsonPatch, Method::JsonPatch),
    (Op::StrategicPatch, Method::StrategicPatch),
    (Op::KubectlApply, Method::KubectlApply),
    (Op::KubectlServerSideApply, Method::KubectlServerSideApply),
    (Op::KubectlReplace, Method::KubectlReplace),
];

pub(super) fn op(method: Option<Method>) -> Op {
    OPS.iter().find(|row| Some(row.1) == method).map_or(Op::Schema, |row| row.0)
}

pub(super) fn method(op: Op) -> Option<Method> {
    OPS.iter().find(|row| row.0 == op).map(|row| row.1)
}

pub(super) fn text(input: &Input) -> String {
    match input {
        Input::Text(text) => text.to_string(),
        Input::Value(value) => to_yaml(value),
    }
}

/// Several inputs as one text of several documents.
pub(super) fn joined(inputs: &[Input]) -> String {
    inputs
        .iter()
        .map(text)
        .reduce(|all, next| format!("{}\n---\n{next}", all.trim_end_matches('\n')))
        .unwrap_or_default()
}

pub(super) fn document(scenario: &Scenario) -> Document {
    let cache = |cache: scenario::Cache| Cache { lag: cache.lag, retry: cache.retry };
    let write = |step: &Step| Write {
        op: op(step.method),
        note: step.note.clone(),
        schema: step.schema.as_deref().map(joined),
        cache: step.cache.map(cache),
        body: text(&step.body),
        edits: step.edits,
        manager: step.options.manager.clone().unwrap_or_default(),
        force: step.options.force,
        subresource: step.options.subresource.map_or("", |subresource| subresource.as_str()).into(),
        read_at: step.read_at,
        namespace: step.options.namespace.clone().unwrap_or_default(),
        field_validation: step.options.field_validation.as_ref().map_or("", FieldValidation::as_str).into(),
        now: step.options.now.map(|now| now.to_string()).unwrap_or_default(),
    };
    Document {
        title: scenario.title.clone(),
        lesson: scenario.lesson.clone(),
        schema: joined(&scenario.schema),
        live: scenario.live.as_ref().map(text).unwrap_or_default(),
        pick: String::new(),
        cache: Some(scenario.cache).filter(|cache| *cache != scenario::Cache::default()).map(cache),
        steps: scenario.steps.iter().map(write).collect(),
    }
}

/// A step whose body is still empty only reads the object.
pub(super) fn scenario(document: &Document) -> Scenario {
    let cache = |cache: Cache| scenario::Cache { lag: cache.lag, retry: cache.retry };
    let given = |text: &str| Some(text.to_owned()).filter(|text| !text.is_empty());
    let input = |text: &String| (!text.trim().is_empty()).then(|| Input::from(text.as_str()));
    let step = |write: &Write| Step {
        note: write.note.clone(),
        schema: write.schema.as_ref().map(|text| input(text).into_iter().collect()),
        cache: write.cache.map(cache),
        method: method(write.op).filter(|_| !write.body.trim().is_empty()),
        body: write.body.as_str().into(),
        edits: write.edits,
        read_at: write.read_at,
        options: WriteOptions {
            manager: given(&write.manager),
            namespace: given(write.namespace.trim()),
            subresource: [Subresource::Status, Subresource::Scale]
                .into_iter()
                .find(|one| one.as_str() == write.subresource),
            field_validation: given(&write.field_validation).as_deref().map(FieldValidation::from),
            force: write.force && write.op.can_force(),
            now: write.now.trim().parse().ok(),
        },
    };
    Scenario {
        title: document.title.clone(),
        lesson: document.lesson.clone(),
        open: None,
        schema: input(&document.schema).into_iter().collect(),
        live: input(&document.live),
        cache: document.cache.map(cache).unwrap_or_default(),
        steps: document.steps.iter().map(step).collect(),
    }
}

/// A scenario has no way to hold a time that is half typed, so [`scenario`] leaves it out and this reports it.
pub(super) fn time_error(write: &Write) -> Option<InputError> {
    let is_faulty = write.op != Op::Schema && !write.now.trim().is_empty() && write.now.trim().parse::<Time>().is_err();
    let message = "The time must be empty, or an RFC 3339 time such as `2025-01-01T00:00:00Z`.";
    is_faulty.then(|| InputError::new(ErrorCode::InvalidScenario, InputName::Scenario, message))
}

/// A scenario file that can stand inside an HTML script element. JSON can escape `<`, where a literal block cannot.
pub(super) fn inline(file: &str) -> String {
    if !file.contains("</") && !file.contains("<!") {
        return file.to_owned();
    }
    read(file).iter().flatten().map(|document| document.value.to_json(Escaping::Html) + "\n").collect()
}
