//! Playing a scenario, one step at a time.

use super::round::Round;
use super::server::Server;
use super::{Cache, Scenario, Step};
use crate::explain::Explained;
use crate::kinds::{Kind, Uncovered};
use crate::manifests::{ErrorCode, Input, InputError, InputName, Manifest, Schema, single};
use crate::patch::{json_patch, merge_patch};
use crate::release::Release;
use crate::report::Outcome;
use crate::request::{Endpoint, History, Method, Request};
use crate::server::{Caveat, StaleCache, Status, Subresource, WriteEffect};
use crate::value::{self, Value};

/// One step as it went.
#[derive(Clone, Debug)]
pub struct Played {
    /// The release that answered.
    pub release: Release,
    /// The schema in force, if there is one and it could be loaded.
    pub schema: Option<Schema>,
    /// The object that the step met: the scenario's own input until a write has been accepted.
    pub live: Option<Input>,
    /// Ready to run again, as it is or amended. `None` for a step that writes nothing, or whose
    /// schema, `readAt` or edits are at fault.
    pub request: Option<Request>,
    /// For a step that writes nothing, the object as it is then read, or a 404.
    pub result: Result<Explained, InputError>,
}

pub(super) type Loader<'a> = &'a mut dyn FnMut(&[Input]) -> Result<Schema, InputError>;

impl Scenario {
    /// One outcome for each step. A refused write changes nothing, and the next step goes on from
    /// there.
    ///
    /// A step that concerns several objects gives a `List` of the whole cluster, or the first
    /// refusal. What it wrote before or after that refusal stays written.
    ///
    /// An error's message names the step, and its line counts from the start of the input at fault.
    pub fn replay(&self, explain: bool) -> Result<Vec<Outcome>, InputError> {
        self.kubernetes.release()?;
        let in_step = |index: usize, error: InputError| InputError {
            message: format!("In step {}: {}", index + 1, error.message),
            ..error
        };
        let (load, explain) = (
            &mut |inputs: &[Input]| Schema::load(inputs.to_vec()),
            &|_| explain,
        );
        let steps: Box<dyn Iterator<Item = _>> = match self.is_on_cluster() {
            true => Box::new(self.rounds(load, explain).into_iter().map(Round::summed_up)),
            false => Box::new(self.walk(load, explain).map(|played| played.result)),
        };
        let outcome = |(index, result): (usize, Result<_, _>)| {
            result
                .map(Outcome::of)
                .map_err(|error| in_step(index, error))
        };
        steps.enumerate().map(outcome).collect()
    }

    /// Plays the steps as they are asked for. One whose input is at fault changes nothing, like a
    /// refused one. `load` is called once for each schema, and `explain` with each step's
    /// index.
    pub(crate) fn walk<'a>(
        &'a self,
        load: Loader<'a>,
        explain: &'a dyn Fn(usize) -> bool,
    ) -> impl Iterator<Item = Played> {
        let live = self.live.clone().filter(|live| !is_blank(live));
        let mut timeline = Timeline {
            server: self.server(),
            schema: self.load_schema(&self.schema, load),
            cache: self.cache,
            after: vec![live.clone()],
            versions: live.into_iter().collect(),
            is_written: false,
        };
        self.steps.iter().enumerate().map(move |(index, step)| {
            if let Some(inputs) = &step.schema {
                timeline.schema = self.load_schema(inputs, load);
            }
            timeline.play(step, explain(index))
        })
    }
}

pub(super) fn is_blank(input: &Input) -> bool {
    matches!(input, Input::Text(text) if text.trim().is_empty())
}

fn only_object(live: &Input) -> Result<Manifest, InputError> {
    single(Manifest::objects(live, InputName::Live)?, InputName::Live)
}

/// What the one object has been so far. Each step is a request of its own, which can be amended and
/// run again.
pub(super) struct Timeline {
    pub server: Server,
    pub schema: Result<Option<Schema>, InputError>,
    pub cache: Cache,
    /// The object at the start, and after each step so far.
    pub after: Vec<Option<Input>>,
    /// Each version of the object that has been stored, oldest first. Empty while there is no
    /// object.
    pub versions: Vec<Input>,
    /// Whether the object is a write's result, and no longer what somebody pasted.
    pub is_written: bool,
}

impl Timeline {
    pub fn play(&mut self, step: &Step, explain: bool) -> Played {
        self.cache = step.cache.unwrap_or(self.cache);
        let live = self.versions.last().cloned();
        let request = step
            .method
            .map(|method| self.request(step, method, explain));
        let result = match &request {
            Some(request) => request
                .as_ref()
                .map_err(InputError::clone)
                .and_then(Explained::run),
            None => self.read(),
        };
        if let (
            Some(_),
            Ok(Explained {
                result: Ok(object),
                effect,
                ..
            }),
        ) = (&request, &result)
        {
            self.store(object, *effect);
        }
        self.after.push(self.versions.last().cloned());
        Played {
            release: self.server.release,
            schema: self.schema.clone().unwrap_or_default(),
            live,
            request: request.and_then(Result::ok),
            result,
        }
    }

    fn store(&mut self, object: &Value, effect: WriteEffect) {
        self.is_written = true;
        match effect {
            WriteEffect::Deleted => return self.versions.clear(),
            // It is the same version, and from now on in the form in which the server returns it.
            WriteEffect::Unchanged => drop(self.versions.pop()),
            _ => {}
        }
        self.versions.push(object.clone().into());
    }

    fn request(&self, step: &Step, method: Method, explain: bool) -> Result<Request, InputError> {
        let schema = self.schema.clone()?;
        let read_at = step
            .read_at
            .or(step.has_edits().then(|| self.after.len() - 1));
        let read = read_at.map(|number| self.as_read_at(number)).transpose()?;
        let behind = self
            .versions
            .len()
            .checked_sub(self.cache.lag.saturating_add(1))
            .filter(|_| self.cache.lag > 0);
        let cached = behind
            .map(|index| only_object(&self.versions[index]))
            .transpose()?;
        let history = History {
            is_live_exact: self.is_written,
            read_version: read
                .as_ref()
                .filter(|_| !step.has_edits())
                .map(|read| read["metadata"]["resourceVersion"].text().into()),
            stale_cache: cached.map(|cached| StaleCache {
                object: cached.value,
                retries: self.cache.retry,
            }),
        };
        let body = match read {
            Some(read) if step.has_edits() => edited(self.server.release, read, step)?.into(),
            _ => step.body.clone(),
        };
        Ok(Request {
            schema,
            live: self.versions.last().cloned(),
            options: step.options.clone(),
            kubernetes: self.server.kubernetes.clone(),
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
            None => format!(
                "`readAt` is {number}, and must be an earlier step's number, or 0 for the start."
            ),
        };
        Err(InputError::new(
            ErrorCode::InvalidScenario,
            InputName::Scenario,
            message,
        ))
    }

    /// A read prunes and defaults what it returns and leaves storage alone, so a pruned field can
    /// come back.
    fn read(&mut self) -> Result<Explained, InputError> {
        let (release, schema) = (self.server.release, self.schema.clone()?);
        let Some(stored) = self.versions.last_mut() else {
            let missing = Status::new(404, "NotFound", "There is no object to read.".into());
            return Ok(self.server.read(Err(missing)));
        };
        let mut live = only_object(stored)?;
        let catalog = schema.as_ref().map(Schema::catalog);
        if let Err(Uncovered::Version { served, .. }) = Kind::find(
            release,
            catalog,
            live.value["apiVersion"].text(),
            live.kind(),
        ) && let Some(api_version) = served.first()
        {
            live.value.set("apiVersion", api_version.clone());
            *stored = live.value.clone().into();
        }
        let mut endpoint = Endpoint::new(release, schema.as_ref(), &live)?;
        endpoint.read(&live, self.is_written)?;
        endpoint.caveats.extend_from_slice(&self.server.caveats);
        let caveats = Caveat::of_schema(&endpoint.kind, Some(&live.value));
        Ok(Explained::read(
            release,
            Ok(endpoint.live.unwrap_or_default()),
            &caveats,
            &endpoint.caveats,
        ))
    }
}

/// What a client sends that has read the object, changed it in memory, and writes it back.
fn edited(release: Release, mut read: Value, step: &Step) -> Result<Value, InputError> {
    let edits = single(
        Manifest::documents(&step.body, InputName::Object)?,
        InputName::Object,
    )?;
    if step.options.subresource == Some(Subresource::Scale) {
        let (parent, scale) = (read, Kind::scale(release));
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
            let place = [
                value::Step::Index(error.operation),
                value::Step::Key(error.member.into()),
            ];
            let message = format!(
                "This edit's `{}` does not fit the object as it was read.",
                error.member
            );
            edits.error_at(ErrorCode::InvalidScenario, &place, message)
        }),
        _ => Err(edits.error(
            ErrorCode::InvalidScenario,
            &[],
            "Edits are a merge patch, or a JSON patch's list of operations.",
        )),
    }
}
