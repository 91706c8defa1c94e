//! A request whose inputs have been read and matched.

use super::endpoint::{Endpoint, identifying};
use super::{Method, Request, wire};
use crate::kinds::Kind;
use crate::kubectl;
use crate::manifests::{InputError, InputName, Manifest, pair, single};
use crate::patch::{JsonFault, StrategicFault};
use crate::server::{
    self, Answer, FieldValidation, KubectlError, PatchType, Refusal, StaleCache, Subresource, Target, Trace, Verb,
    Warning, Write,
};
use crate::value::{MAX_DEPTH, Step, Time, Value};

#[derive(Clone)]
pub(crate) struct Resolved<'a> {
    pub request: &'a Request,
    pub endpoint: Endpoint<'a>,
    pub live: Option<Manifest>,
    pub body: Manifest,
    pub force: bool,
    /// Empty for a kind that has none.
    pub namespace: String,
    pub now: Time,
    /// Every object of the live input, among which `live` is the one that the body is for.
    pub lives: Vec<Manifest>,
}

impl<'a> Resolved<'a> {
    pub fn new(request: &'a Request) -> Result<Resolved<'a>, InputError> {
        let lives = request.live.as_ref().map(|live| Manifest::objects(live, InputName::Live)).transpose()?;
        Resolved::with_lives(request, lives.unwrap_or_default())
    }

    /// For a request whose live input has been read before.
    pub fn with_lives(request: &'a Request, lives: Vec<Manifest>) -> Result<Resolved<'a>, InputError> {
        let (name, is_scale) = (request.method.body_name(), request.options.subresource == Some(Subresource::Scale));
        let mut has_copies = false;
        let (live, mut body) = if request.method.is_patch() {
            let live = (!lives.is_empty()).then(|| single(lives.clone(), InputName::Live)).transpose()?;
            (live, single(Manifest::documents(&request.body, name)?, name)?)
        } else {
            let mut bodies = Manifest::objects(&request.body, name)?;
            has_copies = request.method == Method::Apply
                && bodies.len() > 1
                && bodies[1..].iter().all(|later| later.is_copy_of(&bodies[0]));
            bodies.truncate(if has_copies { 1 } else { bodies.len() });
            pair(lives.clone(), bodies, name, is_scale)?
        };
        request.history.add_read_version(&mut body.value, request.method);
        let has_type = !body.kind().is_empty() && !body.value["apiVersion"].text().is_empty();
        let mut endpoint = match &live {
            Some(live) if request.method.is_patch() || is_scale || !has_type => {
                Endpoint::new(request.schema.as_ref(), live, Some(live))?
            }
            // Nothing says what the missing object is, and the answer is 404 whatever it is.
            None if is_scale || request.method.is_patch() && !has_type => {
                Endpoint { kind: Kind::scale(), live: None, warnings: Vec::new() }
            }
            _ => Endpoint::new(request.schema.as_ref(), &body, live.as_ref())?,
        };
        if live.is_none() && !request.method.is_patch() && request.method != Method::Create {
            identifying(&body, &["metadata", "name"])?;
        }
        endpoint.kind.has_status |=
            endpoint.kind.version.status.is_none() && request.options.subresource == Some(Subresource::Status);
        endpoint.warnings.retain(|warning| !(request.history.is_live_exact && warning.doubts_live()));
        endpoint.warnings.extend(has_copies.then_some(Warning::LaterCopiesIgnored));
        if let Some(live) = &mut endpoint.live {
            complete_identity(live, &body.value);
        }

        let named = [
            live.as_ref().map(|live| live.metadata("namespace")),
            Some(body.metadata("namespace")),
            request.options.namespace.as_deref(),
        ];
        let named = named.into_iter().flatten().find(|namespace| !namespace.is_empty());
        let is_namespaced = match (endpoint.kind.resource.namespaced, &live) {
            (Some(known), _) if !is_scale || live.is_some() => known,
            (_, Some(live)) if !live.metadata("uid").is_empty() => !live.metadata("namespace").is_empty(),
            _ => named.is_some(),
        };
        let namespace = if is_namespaced { named.unwrap_or("default") } else { "" }.to_owned();
        if let Some(live) =
            endpoint.live.as_mut().filter(|live| is_namespaced && live["metadata"]["namespace"].is_null())
        {
            live.set_in(&["metadata", "namespace"], namespace.as_str());
        }
        let now = request.options.now.unwrap_or_else(|| just_after(endpoint.live.as_ref()));
        Ok(Resolved { request, endpoint, live, body, force: request.options.force, namespace, now, lives })
    }

    /// The manager's name, given or implied.
    pub fn manager(&self) -> &str {
        let implied = self.request.method.kubectl_command().map_or("unknown", kubectl::Command::default_manager);
        self.request.options.manager.as_deref().filter(|name| !name.is_empty()).unwrap_or(implied)
    }

    pub fn execute(&self) -> Answer {
        let (request, Endpoint { kind, live, .. }) = (self.request, &self.endpoint);
        let verb = match request.method {
            Method::Apply | Method::KubectlApply | Method::KubectlServerSideApply => Verb::Apply,
            Method::Create => Verb::Create,
            Method::Update | Method::KubectlReplace => Verb::Update,
            Method::MergePatch => Verb::Patch(PatchType::Merge),
            Method::JsonPatch => Verb::Patch(PatchType::Json),
            Method::StrategicPatch => Verb::Patch(PatchType::Strategic),
        };
        let command = request.method.kubectl_command();
        let default_validation = if command.is_some() { &FieldValidation::Strict } else { &FieldValidation::Warn };
        let mut cached = request.history.cached.as_ref().and_then(|cached| kind.stored(cached, &mut Vec::new()).ok());
        if let (Some(cached), Some(live)) = (&mut cached, live) {
            complete_identity(cached, &Value::Null);
            ["uid", "namespace"].iter().for_each(|key| cached.copy_in(&["metadata", key], live));
        }
        let whole_floats = if kind.is_builtin() { Vec::new() } else { wire::whole_floats(&self.body, request.method) };
        let write = Write {
            verb,
            body: self.body.value.clone(),
            duplicates: &self.body.duplicates,
            respelled_tests: &wire::respelled_tests(&self.body, request.method),
            whole_floats: &whole_floats,
            manager: request.options.manager.as_deref().unwrap_or_default(),
            namespace: &self.namespace,
            subresource: request.options.subresource,
            field_validation: request.options.field_validation.as_ref().unwrap_or(default_validation),
            force: self.force,
            now: self.now,
            cache: cached.as_ref().map(|object| StaleCache { object, retries: request.history.retries }),
        };
        let mut answer = if kind.resource.plural.is_empty() && kind.is_builtin() {
            let target = Target { kind: "object".into(), name: self.body.metadata("name").into(), ..Target::default() };
            Answer { result: Err(Refusal::NotFound(target)), warnings: Vec::new(), trace: Trace::default() }
        } else if let Some(command) = command {
            kubectl::run(command, kind, live.as_ref(), &write)
        } else {
            server::write(kind, live.as_ref(), &write)
        };
        answer.warnings.extend(self.caveats(&answer));
        answer
    }

    /// An error if the answer is a refusal that comes of this engine's limits and not of the server's.
    pub fn check_limits(&self, answer: &Answer) -> Result<(), InputError> {
        match &answer.result {
            Err(Refusal::JsonPatch(error)) if error.fault == JsonFault::TooDeep => {
                let message =
                    format!("The patch nests the object more than {MAX_DEPTH} levels deep, which is the limit here.");
                Err(self.body.error_at("too-deep", &[Step::Index(error.operation)], message))
            }
            Err(Refusal::StrategicPatch(error) | Refusal::Kubectl(KubectlError::NoPatch(error)))
                if error.fault == StrategicFault::TooRepetitive =>
            {
                let message = "Too many items of this list have the same merge key. Write them as one item.";
                Err(self.body.error_at("too-large", &error.location, message))
            }
            _ => Ok(()),
        }
    }

    /// Where the answer may not be the server's, or the inputs may not be what was meant.
    fn caveats(&self, answer: &Answer) -> Vec<Warning> {
        let Endpoint { kind, live, warnings } = &self.endpoint;
        let mut warnings = warnings.clone();
        let entries = |object: &Value| object["metadata"]["managedFields"].items().to_vec();
        let owners = live.as_ref().map(entries).unwrap_or_default();
        if self.request.method.body_name() == InputName::Config
            && live.is_some()
            && owners.is_empty()
            && !entries(&self.body.value).is_empty()
        {
            warnings.push(Warning::InputsSwapped);
        }
        if kind.is_unmodelled() && !kind.resource.plural.is_empty() {
            warnings.push(Warning::NotModelled(kind.name.clone()));
        }
        if kind.converts_blindly() {
            let storage = kind
                .resource
                .versions
                .iter()
                .filter(|version| version.storage)
                .map(|version| version.api_version.as_str());
            let written = owners
                .iter()
                .chain(self.live.as_ref().map(|live| &live.value))
                .map(|object| object["apiVersion"].text());
            let other = storage
                .chain(written)
                .find(|version| *version != kind.api_version.as_str() && kind.resource.version(version).is_some());
            warnings.extend(other.map(|version| Warning::BlindConversion(version.into(), kind.is_builtin())));
        }
        warnings.extend(
            Some(self.body.value.weight())
                .filter(|bytes| *bytes > Warning::MAX_REQUEST_BYTES)
                .map(Warning::RequestTooLarge),
        );
        let stored = answer.result.as_ref().map_or(0, Value::weight);
        warnings.extend((stored > Warning::MAX_OBJECT_BYTES).then_some(Warning::ObjectTooLarge(stored)));
        warnings
    }
}

/// A live object that was written by hand lacks what the server assigns. It is taken to agree with the body on those.
fn complete_identity(live: &mut Value, body: &Value) {
    for key in ["resourceVersion", "uid"] {
        if live["metadata"][key].is_null() && !body["metadata"][key].text().is_empty() {
            live.copy_in(&["metadata", key], body);
        }
    }
    if live["metadata"]["resourceVersion"].is_null() {
        live.set_in(&["metadata", "resourceVersion"], "1");
    }
}

fn just_after(live: Option<&Value>) -> Time {
    const FIRST_WRITE: i64 = 1_735_689_600;
    let metadata = &live.unwrap_or(&Value::Null)["metadata"];
    let times =
        metadata["managedFields"].items().iter().map(|entry| &entry["time"]).chain([&metadata["creationTimestamp"]]);
    let last = times.filter_map(|time| time.as_str()?.parse::<Time>().ok()).max();
    Time::from_unix_seconds(last.map_or(FIRST_WRITE, |last| last.unix_seconds() + 1))
}
