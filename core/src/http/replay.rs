//! Writes of the history made again: one to explain it, or those to one object as a scenario.

use super::Cluster;
use super::history::{Entry, HistoryOptions};
use super::write::Sent;
use crate::clients::Client;
use crate::explain::{Code, Explained, Finding, Severity};
use crate::manifests::{Input, InputName, Manifest, Schema};
use crate::request::{InputCaveat, Method, Parsed, Resolved, WriteOptions};
use crate::scenario::{Scenario, Step};
use crate::server::{Caveat, PatchType, Subresource, Verb, WriteEffect};
use crate::value::Value;

impl Entry {
    /// With what only the URL said.
    fn body(&self, sent: &Sent) -> Manifest {
        let mut body = sent.body.clone();
        if matches!(sent.verb, Verb::Create | Verb::Update)
            && sent.options.subresource != Some(Subresource::Scale)
        {
            for (key, own) in [
                ("apiVersion", &self.resource.api_version),
                ("kind", &self.resource.kind),
            ] {
                if body.value[key].text().is_empty() {
                    body.value.set(key, own.clone());
                    body.input = body.value.clone().into();
                }
            }
        }
        body
    }

    fn options(&self, sent: &Sent) -> WriteOptions {
        let namespace = &self.address.key.namespace;
        WriteOptions {
            namespace: (!namespace.is_empty()).then(|| namespace.to_string()),
            now: Some(self.time),
            ..sent.options.clone()
        }
    }

    fn definition(&self) -> Option<Manifest> {
        let crd = Some(&self.resource.definition).filter(|crd| !crd.is_null());
        Some(Manifest::of_value(crd?.clone(), InputName::Schema))
    }
}

impl Cluster {
    fn request_of(&self, entry: &Entry) -> Option<Resolved> {
        let (sent, kind) = (
            entry.sent.as_ref().filter(|_| entry.can_replay)?,
            &entry.address.kind,
        );
        let schema = entry
            .definition()
            .map(|crd| Schema::of_catalog(kind.release, kind.catalog().clone(), &[&crd]));
        let mut parsed = Parsed::new(Client::Api(sent.verb), schema, entry.options(sent));
        parsed.kubernetes = self.kubernetes.clone();
        parsed.history.is_live_exact = true;
        parsed.lives.extend(
            entry
                .before
                .clone()
                .map(|live| Manifest::of_value(live, InputName::Live)),
        );
        parsed.bodies.push(entry.body(sent));
        parsed.resolve().ok()
    }

    /// Whether a write met an object as it was given, and that had no owners to conflict with.
    fn lacks_owners(&self, entry: &Entry) -> bool {
        let metadata = &entry.before.as_ref().unwrap_or(&Value::Null)["metadata"];
        let revision = metadata["resourceVersion"].text().parse();
        revision.is_ok_and(|revision: u64| revision <= self.history.start)
            && metadata["managedFields"].is_null()
            && entry
                .sent
                .as_ref()
                .is_some_and(|sent| sent.verb != Verb::Create)
            && !entry.address.key.is_of("", "Namespace")
    }

    /// The answer as it was, and if it `explains`, with the changes and findings of the same write
    /// made again.
    pub(super) fn explained(&self, entry: &Entry, explains: bool) -> (Option<Resolved>, Explained) {
        let result = entry.result.clone().map_err(|failure| *failure.0);
        // What a lone write leaves open, this cluster has chosen.
        let is_open = |caveat: &Caveat| !matches!(caveat, Caveat::NotAllocated(_));
        let caveats: Vec<Caveat> = entry
            .caveats
            .iter()
            .filter(|caveat| is_open(caveat))
            .cloned()
            .collect();
        let of_inputs = Vec::from_iter(
            self.lacks_owners(entry)
                .then_some(InputCaveat::ManagedFieldsMissing),
        );
        let mut explained = Explained::read(self.store.release, result, &caveats, &of_inputs);
        (explained.effect, explained.warnings) = (entry.effect, entry.warnings.clone());
        let mut request = explains.then(|| self.request_of(entry)).flatten();
        if let Some(request) = &mut request {
            request.caveats = of_inputs;
            let mut delivery = request.execute();
            delivery.caveats.retain(is_open);
            if let Ok(again) = Explained::new(request, delivery, true) {
                (explained.changes, explained.findings) = (again.changes, again.findings);
            }
        }
        let key = &entry.address.key;
        if let Err(status) = &explained.result
            && explains
            && explained.findings.is_empty()
        {
            // The server's words may quote a value.
            let why = if key.is_of("", "Secret") {
                &status.reason
            } else {
                &status.message
            };
            let part = entry.subresource.map(|name| format!("the {name} of "));
            let (verb, part) = (entry.verb, part.unwrap_or_default());
            let message = format!("The server refuses to {verb} {part}{key}: {why}.");
            explained
                .findings
                .push(Finding::error(Code::ObjectRefused, message));
        }
        let after_errors = explained
            .findings
            .iter()
            .take_while(|one| one.severity == Severity::Error)
            .count();
        for fight in entry.fights.iter().rev() {
            explained.findings.insert(after_errors, fight.clone());
        }
        (request, explained)
    }

    /// The writes to the last object that the options pick, for the playground or for
    /// [`Scenario::replay`]. It is `None` if there is no such write.
    ///
    /// A scenario has no deletes, so it holds the last stretch of writes that has none.
    pub fn scenario(&self, options: &HistoryOptions) -> Option<Scenario> {
        let mut entries: Vec<(&Entry, &Sent)> = Vec::new();
        for entry in self.history.entries.since(options.since).rev() {
            let key = &entry.address.key;
            let is_other = entries
                .first()
                .is_some_and(|(last, _)| last.address.key != *key);
            if entry.is_dry_run || is_other || !options.picks(key) {
                continue;
            }
            // A replay allocates no address, so it starts with the Service that has one.
            let allocates = key.is_of("", "Service") && entry.effect == WriteEffect::Created;
            let is_stored = !matches!(entry.effect, WriteEffect::Refused | WriteEffect::Unchanged);
            let is_gap = entry.sent.is_none() && is_stored
                || allocates
                || entry.effect == WriteEffect::Deleted;
            match &entry.sent {
                _ if is_gap && !entries.is_empty() => break,
                Some(sent) if entry.can_replay => entries.push((entry, sent)),
                _ => {}
            }
        }
        entries.reverse();
        let (first, _) = entries.first()?;
        let schema = |entry: &Entry| Vec::from_iter(entry.definition().map(|crd| crd.input));
        let mut scenario = Scenario {
            title: format!("The writes to {}", first.address.key),
            kubernetes: self
                .kubernetes
                .overridden(self.store.release.to_string().as_str().into()),
            schema: schema(first),
            live: first.before.clone().map(Input::from),
            ..Scenario::default()
        };
        // The `resourceVersion` after each step, and first that at the start.
        let version = |object: Option<&Value>| {
            object.unwrap_or(&Value::Null)["metadata"]["resourceVersion"].clone()
        };
        let (mut versions, mut definition) = (
            vec![version(first.before.as_ref())],
            &first.resource.definition,
        );
        for (entry, sent) in &entries {
            let mut step = step(entry, sent, &versions);
            if entry.resource.definition["spec"] != definition["spec"] {
                (step.schema, definition) = (Some(schema(entry)), &entry.resource.definition);
            }
            scenario.steps.push(step);
            versions.push(version(
                entry.result.as_ref().ok().or(entry.before.as_ref()),
            ));
        }
        Some(scenario)
    }
}

/// A replay makes up its own uid and counts its own versions, so a step must not name the
/// cluster's.
fn step(entry: &Entry, sent: &Sent, versions: &[Value]) -> Step {
    let (manifest, live) = (
        entry.body(sent),
        entry.before.as_ref().unwrap_or(&Value::Null),
    );
    let mut body = manifest.value.clone();
    let read = body["metadata"]
        .get("resourceVersion")
        .filter(|_| sent.verb != Verb::Create);
    let read_at = read.and_then(|read| versions.iter().rposition(|version| version == read));
    if read_at.is_some() {
        body.remove_in(&["metadata", "resourceVersion"]);
    }
    if body["metadata"]
        .get("uid")
        .is_some_and(|uid| *uid == live["metadata"]["uid"])
    {
        body.remove_in(&["metadata", "uid"]);
    }
    if sent.verb == Verb::Patch(PatchType::Json) && body.as_list().is_some() {
        let holds = |operation: &Value| {
            let field = operation["path"]
                .text()
                .strip_prefix("/metadata/")
                .unwrap_or_default();
            matches!(field, "uid" | "resourceVersion")
                && operation["value"] == live["metadata"][field]
        };
        body = Value::list(
            body.items()
                .iter()
                .filter(|operation| !holds(operation))
                .cloned(),
        );
    }
    let method = match sent.verb {
        Verb::Apply => Method::Apply,
        Verb::Create => Method::Create,
        Verb::Update => Method::Update,
        Verb::Patch(PatchType::Merge) => Method::MergePatch,
        Verb::Patch(PatchType::Json) => Method::JsonPatch,
        Verb::Patch(PatchType::Strategic) => Method::StrategicPatch,
    };
    // Only its text has a body's repeated keys.
    let has_repeats = !manifest.duplicates.is_empty() && body == manifest.value;
    Step {
        read_at,
        options: entry.options(sent),
        ..Step::write(
            method,
            if has_repeats {
                manifest.input
            } else {
                body.into()
            },
        )
    }
}
