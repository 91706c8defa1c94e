//! From the object that a writer wants to the one that is stored: preconditions, the kind's rules, and versions.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Exchange, Refusal, Subresource, Target, Verb, Warning};
use crate::kinds::Kind;
use crate::ownership::Managers;
use crate::value::{Location, Step, Value};

const RESOURCE_VERSION: [&str; 2] = ["metadata", "resourceVersion"];
/// Manifests from old clusters have it. It counts as a change until the last moment, and is never stored.
const SELF_LINK: [&str; 2] = ["metadata", "selfLink"];

/// Zero for none.
fn resource_version(object: &Value) -> Result<u64, Refusal> {
    match object["metadata"]["resourceVersion"].text() {
        "" => Ok(0),
        text => text
            .parse()
            .ok()
            .filter(|_| !text.starts_with('+'))
            .ok_or_else(|| Refusal::MalformedResourceVersion(text.into())),
    }
}

/// In an update, a uid is a precondition. `live` is null for an object that the update would create.
pub(super) fn check_uid(kind: &Kind, body: &Value, live: &Value) -> Result<(), Refusal> {
    let (sent, stored) = (body["metadata"]["uid"].text(), live["metadata"]["uid"].text());
    if sent.is_empty() || sent == stored {
        return Ok(());
    }
    let named = if live.is_null() { body } else { live };
    let target = Target::resource(kind, named);
    let prefix = match (kind.group(), target.kind.as_str()) {
        ("", "services") => "services/specs".into(),
        ("", "endpoints") => "services/endpoints".into(),
        ("", "nodes") => "minions".into(),
        ("", "replicationcontrollers") => "controllers".into(),
        ("networking.k8s.io", "ingresses") => "ingress".into(),
        (group, plural) if !kind.is_builtin() || group.starts_with("api") => format!("{group}/{plural}"),
        (_, plural) => plural.to_owned(),
    };
    let parts = ["/registry", &prefix, named["metadata"]["namespace"].text(), &target.name];
    let key = parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("/");
    Err(Refusal::UidPrecondition { target: Box::new(target), key, sent: sent.into(), stored: stored.into() })
}

/// The object with the old one's managedFields, if the two lists differ in their times at most.
fn with_old_times(new: &Value, old: &Value) -> Option<Value> {
    let same_entry = |(a, b): (&Value, &Value)| {
        crate::value::zip_entries(a.entries(), b.entries()).all(|(key, a, b)| key == "time" || a == b)
    };
    let (after, before) = (new["metadata"]["managedFields"].items(), old["metadata"]["managedFields"].items());
    let mut object = (after.len() == before.len() && after.iter().zip(before).all(same_entry)).then(|| new.clone())?;
    object.copy_in(&Managers::KEYS, old);
    Some(object)
}

impl Exchange<'_> {
    /// `existing` is an object of the same name, which a create finds only when it comes to store its own.
    pub(super) fn create(
        &mut self,
        kind: &Kind,
        mut object: Value,
        existing: Option<&Value>,
    ) -> Result<Value, Refusal> {
        let sent_version = resource_version(&object);
        if self.write.verb != Verb::Create {
            sent_version.clone()?;
        }
        self.invent_identity(&mut object);
        kind.prepare_create(&mut object, self.trace.decoded.as_ref().unwrap_or(&Value::Null), self.write.now);
        self.validate(kind, &object, None)?;
        if self.write.verb == Verb::Create && sent_version.is_ok_and(|version| version != 0) {
            return Err(Refusal::ResourceVersionOnCreate);
        }
        if let Some(existing) = existing {
            let terminating = !existing["metadata"]["deletionTimestamp"].is_null();
            let generated = !object["metadata"]["generateName"].text().is_empty();
            return Err(Refusal::AlreadyExists { target: Target::resource(kind, existing), terminating, generated });
        }
        object.set_in(&RESOURCE_VERSION, "1");
        object.remove_in(&SELF_LINK);
        self.read_back(kind, &object).map(|stored| kind.shown(stored))
    }

    /// The server's uids and generated names are random. These are derived from the request, so that answers repeat.
    fn invent_identity(&self, object: &mut Value) {
        let mut hasher = DefaultHasher::new();
        (object["kind"].text(), self.write.namespace, object["metadata"]["name"].text(), self.write.now.unix_seconds())
            .hash(&mut hasher);
        let hash = hasher.finish();
        let prefix = object["metadata"]["generateName"].text();
        if object["metadata"]["name"].text().is_empty() && !prefix.is_empty() {
            let suffix =
                hash.to_le_bytes().map(|byte| char::from(b"bcdfghjklmnpqrstvwxz2456789"[usize::from(byte) % 27]));
            let name: String = prefix.chars().take(58).chain(suffix.into_iter().take(5)).collect();
            object.set_in(&["metadata", "name"], name);
        }
        object.set_in(
            &["metadata", "uid"],
            format!("{:08x}-0000-4000-8000-{:012x}", hash >> 32, hash & 0xFFFF_FFFF_FFFF),
        );
        object.set_in(&["metadata", "creationTimestamp"], self.write.now.to_string());
    }

    pub(super) fn update(&mut self, kind: &Kind, mut object: Value, live: &Value) -> Result<Value, Refusal> {
        if object.get_in(&RESOURCE_VERSION) != live.get_in(&RESOURCE_VERSION) {
            match resource_version(&object)? {
                0 if kind.allows_unconditional_update() => {}
                0 => return Err(Refusal::MissingResourceVersion(Target::resource(kind, live))),
                sent if resource_version(live).is_ok_and(|stored| stored == sent) => {}
                _ => return Err(Refusal::StaleResourceVersion(Target::resource(kind, live))),
            }
            object.copy_in(&RESOURCE_VERSION, live);
        }
        match self.write.subresource {
            Some(Subresource::Status) => kind.prepare_status_update(&mut object, live, self.write.now),
            _ => {
                kind.prepare_update(&mut object, live, self.sent());
                self.count_respelling(kind, &mut object, live);
            }
        }
        for (key, fixed) in [
            ("uid", false),
            ("creationTimestamp", true),
            ("deletionTimestamp", true),
            ("deletionGracePeriodSeconds", false),
        ] {
            let is_unset =
                matches!(&object["metadata"][key], Value::Null) || object["metadata"][key].as_str() == Some("");
            if !live["metadata"][key].is_null()
                && (fixed || is_unset)
                && object["metadata"][key] != live["metadata"][key]
            {
                object.copy_in(&["metadata", key], live);
            }
        }
        self.validate(kind, &object, Some(live))?;

        let mut stored = self.read_back(kind, &object)?;
        // A write that would only move times in managedFields is no write. A custom resource is compared before pruning.
        let compared = if kind.is_builtin() { &stored } else { &object };
        let is_main = self.write.subresource.is_none();
        let shown = |object| if is_main { kind.shown(object) } else { object };
        if with_old_times(compared, live).is_some_and(|object| kind.is_equivalent(&object, &shown(live.clone())))
            && !kind.has_fine_time(self.sent(), &object, !is_main)
        {
            stored.copy_in(&Managers::KEYS, live);
        }
        if stored.get_in(&SELF_LINK).is_some() {
            stored.copy_in(&SELF_LINK, live);
        }
        if stored == *live {
            return Ok(shown(stored));
        }
        let is_due = !live["metadata"]["deletionTimestamp"].is_null()
            && live["metadata"]["deletionGracePeriodSeconds"].as_i64().unwrap_or(0) == 0;
        if is_due && !kind.has_finalizers(&stored) {
            self.warnings.push(Warning::Deleted);
        } else {
            stored.set_in(&RESOURCE_VERSION, resource_version(live).unwrap_or(0).wrapping_add(1).to_string());
        }
        Ok(shown(stored))
    }

    /// The object as its writer spelled it. A scale write spells none of it.
    fn sent(&self) -> &Value {
        let is_whole = self.write.subresource != Some(Subresource::Scale);
        self.trace.requested.as_ref().filter(|_| is_whole).unwrap_or(&Value::Null)
    }

    /// `1.0` in place of `1` is a new generation of a custom resource, though both are stored as `1`.
    fn count_respelling(&self, kind: &Kind, object: &mut Value, live: &Value) {
        let is_counted = |place: &Location| match place.first() {
            Some(Step::Key(key)) => key != "metadata" && !(kind.has_status && key == "status"),
            _ => false,
        };
        let mut places = self.write.whole_floats.iter().filter(|place| is_counted(place));
        if self.write.subresource.is_none() && places.any(|place| object.at(place).is_some()) {
            let generation = live["metadata"]["generation"].as_i64().unwrap_or(0);
            object.set_in(&["metadata", "generation"], generation.saturating_add(1));
        }
    }

    fn validate(&mut self, kind: &Kind, object: &Value, live: Option<&Value>) -> Result<(), Refusal> {
        self.trace.validated = Some(object.clone());
        let allocations = kind.allocations(object, live.unwrap_or(&Value::Null)).map_err(Refusal::Unallocatable)?;
        let (errors, unchecked) =
            kind.validate(object, live, self.sent(), self.write.subresource == Some(Subresource::Status));
        self.warnings.extend(unchecked.rules.map(Warning::RulesNotChecked));
        self.warnings.extend(unchecked.text.map(|(location, pattern)| Warning::PatternNotChecked(location, pattern)));
        if !errors.is_empty() {
            return Err(Refusal::Invalid(Target::kind(kind, object), errors));
        }
        self.warnings.extend((!allocations.is_empty()).then_some(Warning::NotAllocated(allocations)));
        Ok(())
    }

    fn read_back(&mut self, kind: &Kind, object: &Value) -> Result<Value, Refusal> {
        kind.stored(object, &mut Vec::new()).map_err(|error| Refusal::Unconvertible(object.clone(), error))
    }
}
