//! Playing a scenario, one step at a time.

use super::{Cache, Scenario, Step};
use crate::kinds::{Kind, Uncovered};
use crate::manifests::{Input, InputError, InputName, Manifest, Schema, single};
use crate::outcome::Outcome;
use crate::patch::{json_patch, merge_patch};
use crate::request::{Endpoint, History, Method, Request};
use crate::server::{Status, Subresource, Warning};
use crate::value::{self, Value};

/// One step as it went.
#[derive(Clone, Debug)]
pub(crate) struct Played {
    /// The schema in force, if there is one and it could be loaded.
    pub schema: Option<Schema>,
    /// The object that the step met: the scenario's own input until a write has been accepted.
    pub live: Option<Input>,
    /// Ready to run again, as it is or amended. `None` for a step that writes nothing, or whose schema, `readAt` or
    /// edits are at fault.
    pub request: Option<Request>,
    /// For a step that writes nothing, the object as it is then read, or a 404.
    pub result: Result<Outcome, InputError>,
}

type Loader<'a> = &'a mut dyn FnMut(&[Input]) -> Result<Schema, InputError>;

impl Scenario {
    /// One outcome for each step. A refused write changes nothing, and the next step goes on from there.
    ///
    /// An error's message names the step, and its line counts from the start of the input at fault.
    pub fn replay(&self, explain: bool) -> Result<Vec<Outcome>, InputError> {
        let in_step = |index: usize, error: InputError| InputError {
            message: format!("In step {}: {}", index + 1, error.message),
            ..error
        };
        let (load, explain) = (&mut |inputs: &[Input]| Schema::load(inputs.to_vec()), &|_| explain);
        let steps = self.walk(load, explain).enumerate();
        steps.map(|(index, played)| played.result.map_err(|error| in_step(index, error))).collect()
    }

    /// Plays the steps as they are asked for. One whose input is at fault changes nothing, like a refused one.
    /// `load` is called once for each schema, and `explain` with each step's index.
    pub(crate) fn walk<'a>(
        &'a self,
        load: Loader<'a>,
        explain: &'a dyn Fn(usize) -> bool,
    ) -> impl Iterator<Item = Played> {
        let live = self.live.clone().filter(|live| !is_blank(live));
        let mut cluster = Cluster {
            schema: load_schema(&self.schema, load),
            cache: self.cache,
            after: vec![live.clone()],
            versions: live.into_iter().collect(),
            is_written: false,
        };
        self.steps.iter().enumerate().map(move |(index, step)| {
            if let Some(inputs) = &step.schema {
                cluster.schema = load_schema(inputs, load);
            }
            cluster.play(step, explain(index))
        })
    }
}

fn is_blank(input: &Input) -> bool {
    matches!(input, Input::Text(text) if text.trim().is_empty())
}

fn load_schema(inputs: &[Input], load: Loader) -> Result<Option<Schema>, InputError> {
    let inputs: Vec<Input> = inputs.iter().filter(|input| !is_blank(input)).cloned().collect();
    if inputs.is_empty() { Ok(None) } else { load(&inputs).map(Some) }
}

fn only_object(live: &Input) -> Result<Manifest, InputError> {
    single(Manifest::objects(live, InputName::Live)?, InputName::Live)
}

struct Cluster {
    schema: Result<Option<Schema>, InputError>,
    cache: Cache,
    /// The object at the start, and after each step so far.
    after: Vec<Option<Input>>,
    /// Each version of the object that has been stored, oldest first. Empty while there is no object.
    versions: Vec<Input>,
    /// Whether the object is a write's result, and no longer what somebody pasted.
    is_written: bool,
}

impl Cluster {
    fn play(&mut self, step: &Step, explain: bool) -> Played {
        self.cache = step.cache.unwrap_or(self.cache);
        let live = self.versions.last().cloned();
        let request = step.method.map(|method| self.request(step, method, explain));
        let result = match &request {
            Some(request) => request.as_ref().map_err(InputError::clone).and_then(Request::run),
            None => self.read(),
        };
        if let (Some(_), Ok(Outcome { result: Ok(object), warnings, .. })) = (&request, &result) {
            self.store(object, warnings.contains(&Warning::Deleted.to_string()));
        }
        self.after.push(self.versions.last().cloned());
        Played { schema: self.schema.clone().unwrap_or_default(), live, request: request.and_then(Result::ok), result }
    }

    fn store(&mut self, object: &Value, is_deleted: bool) {
        let version = |object: &Value| object["metadata"]["resourceVersion"].clone();
        let previous = self.versions.last().and_then(|live| only_object(live).ok());
        if previous.is_some_and(|previous| version(&previous.value) == version(object)) {
            self.versions.pop();
        }
        self.versions.push(object.clone().into());
        self.is_written = true;
        if is_deleted {
            self.versions.clear();
        }
    }

    fn request(&self, step: &Step, method: Method, explain: bool) -> Result<Request, InputError> {
        let schema = self.schema.clone()?;
        let read_at = step.read_at.or(step.has_edits().then(|| self.after.len() - 1));
        let read = read_at.map(|number| self.as_read_at(number)).transpose()?;
        let behind = self.versions.len().checked_sub(self.cache.lag.saturating_add(1)).filter(|_| self.cache.lag > 0);
        let history = History {
            is_live_exact: self.is_written,
            read_version: read
                .as_ref()
                .filter(|_| !step.has_edits())
                .map(|read| read["metadata"]["resourceVersion"].text().into()),
            cached: behind.map(|index| only_object(&self.versions[index])).transpose()?.map(|cached| cached.value),
            retries: self.cache.retry,
        };
        let body = match read {
            Some(read) if step.has_edits() => edited(read, step)?.into(),
            _ => step.body.clone(),
        };
        Ok(Request {
            schema,
            live: self.versions.last().cloned(),
            options: step.options.clone(),
            explain,
            history,
            ..Request::new(method, body)
        })
    }

    fn as_read_at(&self, number: usize) -> Result<Value, InputError> {
        let message = match self.after.get(number) {
            Some(Some(live)) => {
                let mut object = only_object(live)?.value;
                if object["metadata"]["resourceVersion"].is_null() {
                    object.set_in(&["metadata", "resourceVersion"], "1");
                }
                return Ok(object);
            }
            Some(None) if number == 0 => "There was no object to read at the start.".into(),
            Some(None) => format!("There was no object to read after step {number}."),
            None => format!("`readAt` is {number}, and must be an earlier step's number, or 0 for the start."),
        };
        Err(InputError::new("invalid-scenario", InputName::Scenario, None, message))
    }

    /// A read prunes and defaults what it returns and leaves storage alone, so a pruned field can come back.
    fn read(&mut self) -> Result<Outcome, InputError> {
        let schema = self.schema.clone()?;
        let outcome = |result, warnings| Outcome { result, warnings, changes: Vec::new(), findings: Vec::new() };
        let Some(stored) = self.versions.last_mut() else {
            let message = "There is no object to read.".into();
            return Ok(outcome(
                Err(Status { code: 404, reason: "NotFound".into(), message, details: None }),
                Vec::new(),
            ));
        };
        let mut live = only_object(stored)?;
        let found = Kind::find(schema.as_ref().map(Schema::catalog), live.value["apiVersion"].text(), live.kind());
        if let Err(Uncovered::Version(resource)) = found
            && let Some(served) = resource.versions.iter().find(|version| version.served)
        {
            live.value.set("apiVersion", served.api_version.clone());
            *stored = live.value.clone().into();
        }
        let endpoint = Endpoint::new(schema.as_ref(), &live, Some(&live))?;
        let warnings = endpoint.warnings.iter().filter(|warning| !(self.is_written && warning.doubts_live()));
        Ok(outcome(Ok(endpoint.live.unwrap_or_default()), warnings.map(ToString::to_string).collect()))
    }
}

/// What a client sends that has read the object, changed it in memory, and writes it back.
fn edited(mut read: Value, step: &Step) -> Result<Value, InputError> {
    let edits = single(Manifest::documents(&step.body, InputName::Object)?, InputName::Object)?;
    if step.options.subresource == Some(Subresource::Scale) {
        let (parent, scale) = (read, Kind::scale());
        read = Value::map([
            ("apiVersion", scale.api_version.into()),
            ("kind", scale.name.into()),
            ("spec", Value::empty_map()),
        ]);
        ["name", "namespace", "uid", "resourceVersion"]
            .iter()
            .for_each(|key| read.copy_in(&["metadata", key], &parent));
    }
    match &edits.value {
        Value::Map(_) => Ok(merge_patch(&read, &edits.value)),
        Value::List(operations) => json_patch(&read, operations, &[]).map_err(|error| {
            let place = [value::Step::Index(error.operation), value::Step::Key(error.member.into())];
            let message = format!("This edit's `{}` does not fit the object as it was read.", error.member);
            edits.error_at("invalid-scenario", &place, message)
        }),
        _ => {
            Err(edits.error("invalid-scenario", &[], "Edits are a merge patch, or a JSON patch's list of operations."))
        }
    }
}
