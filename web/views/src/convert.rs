//! Between a scenario and the page's document, in which every input is one text.

use fieldlens::inspect::{html_safe_json, read_time};
use fieldlens::{Deploy, FieldValidation, Input, Kubernetes, Scenario, Step, Subresource, to_yaml};
use fieldlens_protocol::{Cache, Document, Flag, Op, Write};

pub(crate) fn text(input: &Input) -> String {
    match input {
        Input::Text(text) => text.to_string(),
        Input::Value(value) => to_yaml(value),
        _ => String::new(),
    }
}

/// Several inputs as one text of several documents.
pub(crate) fn joined(inputs: &[Input]) -> String {
    inputs
        .iter()
        .map(text)
        .reduce(|all, next| format!("{}\n---\n{next}", all.trim_end_matches('\n')))
        .unwrap_or_default()
}

pub(crate) fn document(scenario: &Scenario) -> Document {
    let server = scenario.kubernetes.clone();
    Document {
        kubernetes: server.version.unwrap_or_default(),
        feature_gates: server.feature_gates.unwrap_or_default(),
        runtime_config: server.runtime_config.unwrap_or_default(),
        title: scenario.title.clone(),
        lesson: scenario.lesson.clone(),
        schema: joined(&scenario.schema),
        live: scenario.live.as_ref().map(text).unwrap_or_default(),
        cluster: scenario.cluster,
        pick: String::new(),
        cache: Some(scenario.cache)
            .filter(|cache| *cache != fieldlens::Cache::default())
            .map(cache),
        steps: scenario.steps.iter().map(write).collect(),
    }
}

fn cache(cache: fieldlens::Cache) -> Cache {
    Cache {
        lag: cache.lag,
        retry: cache.retry,
    }
}

fn write(step: &Step) -> Write {
    let mut write = Write {
        op: step.method.map_or(Op::Schema, Op::Send),
        note: step.note.clone(),
        schema: step.schema.as_deref().map(joined),
        cache: step.cache.map(cache),
        body: text(&step.body),
        edits: step.edits,
        manager: step.options.manager.clone().unwrap_or_default(),
        force: step.options.force,
        subresource: step
            .options
            .subresource
            .map_or("", |subresource| subresource.as_str())
            .into(),
        read_at: step.read_at,
        namespace: step.options.namespace.clone().unwrap_or_default(),
        field_validation: step
            .options
            .field_validation
            .as_ref()
            .map_or("", FieldValidation::as_str)
            .into(),
        now: step
            .options
            .now
            .map(|now| now.to_string())
            .or_else(|| step.unfinished_time.clone())
            .unwrap_or_default(),
        target: step.target.clone().unwrap_or_default(),
        ..Write::default()
    };
    if let Some(deploy) = &step.deploy {
        write.op = Op::Deploy(deploy.tool);
        write.release = deploy.release.clone().unwrap_or_default();
        write.previous = deploy.previous.as_ref().map(text).unwrap_or_default();
        write.set_flag(Flag::ServerSide, deploy.server_side);
        write.set_flag(Flag::ForceConflicts, deploy.force_conflicts);
        write.set_flag(Flag::TakeOwnership, deploy.take_ownership);
        write.set_flag(Flag::Replace, deploy.replace);
        write.set_flag(Flag::Prune, deploy.prune);
    }
    write
}

/// The scenario to play, in which a step whose body is still empty only reads the object.
pub(crate) fn scenario(document: &Document) -> Scenario {
    let mut scenario = whole(document);
    for (step, write) in scenario.steps.iter_mut().zip(&document.steps) {
        if write.body.trim().is_empty() {
            (step.method, step.deploy, step.target) = (None, None, None);
        }
    }
    scenario
}

/// The scenario for a file, from which [`document`] gets all of it back. Writes to several objects
/// replay only on a cluster, where a patch must name the one that is `picked`.
pub(crate) fn file(document: &Document, picked: Option<&str>) -> Scenario {
    let mut scenario = whole(document);
    let writes = (document.steps.iter()).any(|write| !write.body.trim().is_empty());
    if let Some(picked) = picked.filter(|_| writes && !scenario.cluster) {
        scenario.cluster = true;
        let partial = scenario.steps.iter_mut().filter(|step| step.needs_target());
        partial.for_each(|step| step.target = given(picked));
    }
    if document.steps == [Write::blank()] {
        scenario.steps.clear();
    }
    scenario
}

pub fn server(document: &Document) -> Kubernetes {
    let mut server = Kubernetes::default();
    server.version = given(&document.kubernetes);
    server.feature_gates = given(&document.feature_gates);
    server.runtime_config = given(&document.runtime_config);
    server
}

fn whole(document: &Document) -> Scenario {
    let mut scenario = Scenario::default();
    scenario.title.clone_from(&document.title);
    scenario.lesson.clone_from(&document.lesson);
    scenario.kubernetes = server(document);
    scenario.schema.extend(input(&document.schema));
    scenario.live = input(&document.live);
    scenario.cache = document.cache.map(server_cache).unwrap_or_default();
    scenario.cluster = document.is_on_cluster();
    for write in &document.steps {
        let mut step = step(write);
        step.target = given(&write.target).filter(|_| scenario.cluster && step.needs_target());
        scenario.steps.push(step);
    }
    scenario
}

fn step(write: &Write) -> Step {
    let mut step = Step::default();
    step.note.clone_from(&write.note);
    step.schema = write
        .schema
        .as_deref()
        .map(|text| input(text).into_iter().collect());
    step.cache = write.cache.map(server_cache);
    step.method = write.op.method();
    step.deploy = deploy(write);
    step.body = write.body.as_str().into();
    step.edits = write.has_edits();
    step.read_at = write.read_at;

    let mut subresources = [Subresource::Status, Subresource::Scale].into_iter();
    let options = &mut step.options;
    options.manager = given(&write.manager);
    options.namespace = given(write.namespace.trim());
    options.subresource = subresources.find(|one| one.as_str() == write.subresource);
    options.field_validation = given(&write.field_validation)
        .as_deref()
        .map(FieldValidation::from);
    options.force = write.force && write.op.can_force();
    options.now = read_time(&write.now).unwrap_or_default();
    step.unfinished_time = given(write.now.trim()).filter(|_| options.now.is_none());
    step
}

fn deploy(write: &Write) -> Option<Deploy> {
    let Op::Deploy(tool) = write.op else {
        return None;
    };
    let mut deploy = Deploy::new(tool);
    deploy.release = given(write.release.trim());
    deploy.previous = input(&write.previous);
    deploy.server_side = write.flag(Flag::ServerSide);
    deploy.force_conflicts = write.flag(Flag::ForceConflicts);
    deploy.take_ownership = write.flag(Flag::TakeOwnership);
    deploy.replace = write.flag(Flag::Replace);
    deploy.prune = write.flag(Flag::Prune);
    Some(deploy)
}

fn given(text: &str) -> Option<String> {
    (!text.is_empty()).then(|| text.to_owned())
}

fn input(text: &str) -> Option<Input> {
    (!text.trim().is_empty()).then(|| text.into())
}

fn server_cache(Cache { lag, retry }: Cache) -> fieldlens::Cache {
    let mut cache = fieldlens::Cache::default();
    (cache.lag, cache.retry) = (lag, retry);
    cache
}

/// A scenario file that can stand inside an HTML script element. JSON can escape `<`, where a
/// literal block cannot.
pub(crate) fn inline(file: &str) -> String {
    if !file.contains("</") && !file.contains("<!") {
        return file.to_owned();
    }
    html_safe_json(file)
}
