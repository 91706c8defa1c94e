//! From the object that a writer wants to the one that is stored: preconditions, the kind's rules,
//! and versions.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::{Caveat, Exchange, Refusal, Subresource, Target, Verb, Warning, WriteEffect};
use crate::kinds::{Codec, Kind, next_generation};
use crate::ownership::Managers;
use crate::validation::{Candidate, Verdict, abridged, advice, validate};
use crate::value::{Location, Step, Value};

const RESOURCE_VERSION: [&str; 2] = ["metadata", "resourceVersion"];
/// Manifests from old clusters have it. It counts as a change until the last moment, and is never
/// stored.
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

/// In an update, a uid is a precondition. `live` is null for an object that the update would
/// create.
pub(super) fn check_uid(kind: &Kind, body: &Value, live: &Value) -> Result<(), Refusal> {
    let (sent, stored) = (
        body["metadata"]["uid"].text(),
        live["metadata"]["uid"].text(),
    );
    if sent.is_empty() || sent == stored {
        return Ok(());
    }
    let named = if live.is_null() { body } else { live };
    let target = Target::resource(kind, named);
    let prefix = kind.strategy().storage_prefix();
    let parts = [&prefix, named["metadata"]["namespace"].text(), &target.name];
    let key = parts
        .into_iter()
        .filter(|part| !part.is_empty())
        .collect::<Vec<_>>()
        .join("/");
    Err(Refusal::UidPrecondition {
        target: Box::new(target),
        key: format!("/registry/{key}"),
        sent: sent.into(),
        stored: stored.into(),
    })
}

/// The object with the old one's managedFields, if the two lists differ in their times at most.
fn with_old_times(new: &Value, old: &Value) -> Option<Value> {
    let same_entry = |(a, b): (&Value, &Value)| {
        crate::value::zip_entries(a.entries(), b.entries())
            .all(|(key, a, b)| key == "time" || a == b)
    };
    let (after, before) = (
        new["metadata"]["managedFields"].items(),
        old["metadata"]["managedFields"].items(),
    );
    let mut object = (after.len() == before.len() && after.iter().zip(before).all(same_entry))
        .then(|| new.clone())?;
    object.copy_in(&Managers::KEYS, old);
    Some(object)
}

pub(crate) fn generated_name(prefix: &str, entropy: u64) -> String {
    let letter = |byte: u8| char::from(b"bcdfghjklmnpqrstvwxz2456789"[usize::from(byte) % 27]);
    let suffix = entropy.to_le_bytes().map(letter).into_iter().take(5);
    prefix.chars().take(58).chain(suffix).collect()
}

pub(crate) fn uid_from(entropy: u64) -> String {
    let (high, low) = (entropy >> 32, entropy & 0xFFFF_FFFF_FFFF);
    format!("{high:08x}-0000-4000-8000-{low:012x}")
}

impl Exchange<'_> {
    /// `existing` is an object of the same name, which a create finds only when it comes to store
    /// its own.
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
        // An earlier release wipes these only in a plain create.
        if kind.release.since(37) {
            object.remove_in(&["metadata", "deletionTimestamp"]);
            object.remove_in(&["metadata", "deletionGracePeriodSeconds"]);
        }
        self.invent_identity(&mut object);
        let sent = self.trace.decoded.as_ref().unwrap_or(&Value::Null);
        kind.strategy()
            .prepare_for_create(&mut object, sent, self.context.now);
        self.validate(kind, &object, None)?;
        if self.write.verb == Verb::Create && sent_version.is_ok_and(|version| version != 0) {
            return Err(Refusal::ResourceVersionOnCreate);
        }
        if let Some(existing) = existing {
            let terminating = !existing["metadata"]["deletionTimestamp"].is_null();
            let generated = !object["metadata"]["generateName"].text().is_empty();
            return Err(Refusal::AlreadyExists {
                target: Target::resource(kind, existing),
                terminating,
                generated,
            });
        }
        object.set_in(&RESOURCE_VERSION, self.context.revision.to_string());
        object.remove_in(&SELF_LINK);
        let codec = kind.codec();
        read_back(&*codec, &object).map(|stored| codec.shown(stored))
    }

    /// The server's uids and generated names are random. These are derived from the request, so
    /// that answers repeat.
    fn invent_identity(&self, object: &mut Value) {
        let mut hasher = DefaultHasher::new();
        (
            object["kind"].text(),
            self.context.namespace,
            object["metadata"]["name"].text(),
            self.context.now.unix_seconds(),
        )
            .hash(&mut hasher);
        let prefix = object["metadata"]["generateName"].text();
        let is_generated = object["metadata"]["name"].text().is_empty() && !prefix.is_empty();
        // Within a second, creates differ in their moment or in how many writes came before.
        let moment = (self.context.now.micros(), self.context.revision);
        if is_generated && moment != (0, 1) {
            moment.hash(&mut hasher);
        }
        let hash = hasher.finish();
        if is_generated {
            object.set_in(&["metadata", "name"], generated_name(prefix, hash));
        }
        object.set_in(
            &["metadata", "uid"],
            uid_from(self.context.entropy.unwrap_or(hash)),
        );
        object.set_in(
            &["metadata", "creationTimestamp"],
            self.context.now.to_string(),
        );
    }

    pub(super) fn update(
        &mut self,
        kind: &Kind,
        mut object: Value,
        live: &Value,
    ) -> Result<(Value, WriteEffect), Refusal> {
        if object.get_in(&RESOURCE_VERSION) != live.get_in(&RESOURCE_VERSION) {
            match resource_version(&object)? {
                0 if kind.strategy().allows_unconditional_update() => {}
                0 => {
                    return Err(Refusal::MissingResourceVersion(Target::resource(
                        kind, live,
                    )));
                }
                sent if resource_version(live).is_ok_and(|stored| stored == sent) => {}
                _ => return Err(Refusal::StaleResourceVersion(Target::resource(kind, live))),
            }
            object.copy_in(&RESOURCE_VERSION, live);
        }
        kind.update_strategy(self.is_status()).prepare_for_update(
            &mut object,
            live,
            self.sent(),
            self.context.now,
        );
        self.count_respelling(kind, &mut object, live);
        for (key, fixed) in [
            ("uid", false),
            ("creationTimestamp", true),
            ("deletionTimestamp", true),
            ("deletionGracePeriodSeconds", false),
        ] {
            let is_unset = matches!(&object["metadata"][key], Value::Null)
                || object["metadata"][key].as_str() == Some("");
            if !live["metadata"][key].is_null()
                && (fixed || is_unset)
                && object["metadata"][key] != live["metadata"][key]
            {
                object.copy_in(&["metadata", key], live);
            }
        }
        self.validate(kind, &object, Some(live))?;

        self.store(kind, &object, live)
    }

    fn store(
        &self,
        kind: &Kind,
        object: &Value,
        live: &Value,
    ) -> Result<(Value, WriteEffect), Refusal> {
        let (codec, is_main) = (
            kind.codec_over(Some(live)),
            self.write.subresource.is_none(),
        );
        let mut stored = read_back(&*codec, object)?;
        let shown = |object| if is_main { codec.shown(object) } else { object };
        // A write that would only move times in managedFields is no write.
        let untimed = with_old_times(codec.compared(object, &stored), live);
        if untimed.is_some_and(|untimed| codec.is_equivalent(&untimed, &shown(live.clone())))
            && !codec.has_fine_time(self.sent(), object, if is_main { "spec" } else { "status" })
        {
            stored.copy_in(&Managers::KEYS, live);
        }
        if stored.get_in(&SELF_LINK).is_some() {
            stored.copy_in(&SELF_LINK, live);
        }
        let is_due = !live["metadata"]["deletionTimestamp"].is_null()
            && live["metadata"]["deletionGracePeriodSeconds"]
                .as_i64()
                .unwrap_or(0)
                == 0;
        let effect = if stored == *live {
            WriteEffect::Unchanged
        } else if is_due && !kind.strategy().has_finalizers(&stored) {
            WriteEffect::Deleted
        } else {
            stored.set_in(&RESOURCE_VERSION, self.context.revision.to_string());
            WriteEffect::Updated
        };
        Ok((shown(stored), effect))
    }

    fn is_status(&self) -> bool {
        self.write.subresource == Some(Subresource::Status)
    }

    /// The object as its writer spelled it. A scale write spells none of it, and nor does an apply
    /// that changes nothing.
    fn sent(&self) -> &Value {
        let is_whole = self.write.subresource != Some(Subresource::Scale);
        self.trace
            .requested
            .as_ref()
            .filter(|_| is_whole && !self.is_as_stored)
            .unwrap_or(&Value::Null)
    }

    /// `1.0` in place of `1` is a new generation of a custom resource, though both are stored as
    /// `1`.
    fn count_respelling(&self, kind: &Kind, object: &mut Value, live: &Value) {
        let is_counted = |place: &Location| match place.first() {
            Some(Step::Key(key)) => key != "metadata" && !(kind.has_status && key == "status"),
            _ => false,
        };
        let mut places = self
            .write
            .spelling
            .whole_floats
            .iter()
            .filter(|place| is_counted(place));
        if self.write.subresource.is_none() && places.any(|place| object.at(place).is_some()) {
            object.set_in(&["metadata", "generation"], next_generation(live));
        }
    }

    fn validate(
        &mut self,
        kind: &Kind,
        object: &Value,
        live: Option<&Value>,
    ) -> Result<(), Refusal> {
        self.trace.validated = Some(object.clone());
        let allocations = kind
            .strategy()
            .allocations(object, live.unwrap_or(&Value::Null));
        let allocations = allocations.map_err(Refusal::Unallocatable)?;
        let candidate = Candidate {
            kind,
            new: object,
            old: live,
            sent: self.sent(),
            is_status: self.is_status(),
        };
        let Verdict {
            mut errors,
            warnings,
            ratcheted,
            unchecked,
        } = validate(candidate);
        let mut forgiven = abridged::forgive(candidate, &mut errors).into_iter();
        let ratcheted = advice::as_sent(ratcheted, false).into_iter();
        self.warnings.extend(ratcheted.map(Warning::Ratcheted));
        let warnings = advice::as_sent(warnings, !errors.is_empty());
        self.warnings
            .extend(warnings.into_iter().map(Warning::Advice));
        if let Some(first) = forgiven.next() {
            let caveat = Caveat::LiveAbridged(Box::new(first), forgiven.len());
            self.caveats.push(caveat);
        }
        self.caveats
            .extend(unchecked.rules.map(Caveat::RulesNotChecked));
        self.caveats.extend(
            unchecked
                .text
                .map(|(location, pattern)| Caveat::PatternNotChecked(location, pattern)),
        );
        for (location, question) in unchecked.questions {
            self.caveats.push(Caveat::NotChecked(location, question));
        }
        let floats = &self.write.spelling.whole_floats;
        self.caveats
            .extend(Caveat::of_custom(kind, object, live.is_none(), floats));
        if !errors.is_empty() {
            return Err(Refusal::Invalid(Target::kind(kind, object), errors));
        }
        self.caveats
            .extend((!allocations.is_empty()).then_some(Caveat::NotAllocated(allocations)));
        Ok(())
    }
}

fn read_back(codec: &dyn Codec, object: &Value) -> Result<Value, Refusal> {
    codec
        .stored(object, &mut Vec::new())
        .map_err(|error| Refusal::unconvertible(object, None, error))
}
