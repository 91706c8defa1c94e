//! Objects by [`ObjectKey`], CRDs, a revision and a clock: get, list, write, delete, and a log of
//! what happened.
//!
//! Values are shared, so a copy of a cluster costs only its index. A single write is made to a
//! cluster of one object.

mod definitions;
mod holders;
mod key;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

pub(crate) use definitions::{Definitions, Unserved};
use holders::Holders;
pub use key::ObjectKey;

use crate::kinds::Kind;
use crate::release::Release;
use crate::server::{self, Answer, Context, Refusal, StaleCache, Target, Write, WriteEffect};
use crate::value::{Time, Value};

#[derive(Clone)]
pub(crate) struct Cluster {
    pub release: Release,
    pub definitions: Definitions,
    /// The time of the next write. It stands still unless it is set.
    pub now: Time,
    /// What the server's cache has of the object of the next write, if that is out of date.
    pub stale_cache: Option<StaleCache>,
    objects: BTreeMap<ObjectKey, Stored>,
    holders: Holders,
    /// The greatest `resourceVersion` so far.
    revision: u64,
    log: Vec<Event>,
}

#[derive(Clone)]
struct Stored {
    object: Value,
    /// The kind whose endpoint returns the object just as it is, which spares a read the work of
    /// decoding it.
    read_as: Option<Kind>,
}

/// What a request's URL names: one object, in one version of its kind.
#[derive(Clone, Debug)]
pub(crate) struct Address {
    pub kind: Kind,
    pub key: ObjectKey,
}

/// A write or a delete, whether or not it changed anything.
#[derive(Clone)]
pub(crate) struct Event {
    pub key: ObjectKey,
    /// The object that the request met.
    pub before: Option<Value>,
    /// For an object that went along with its Namespace or its CRD, that one's key.
    pub deleted_with: Option<ObjectKey>,
}

/// Whether an object has been deleted, and is waiting for its finalizers.
pub(crate) fn is_terminating(object: &Value) -> bool {
    !object["metadata"]["deletionTimestamp"].is_null()
}

impl Cluster {
    pub fn new(release: Release, definitions: Definitions, now: Time) -> Cluster {
        Cluster {
            release,
            definitions,
            now,
            stale_cache: None,
            objects: BTreeMap::new(),
            holders: Holders::default(),
            revision: 0,
            log: Vec::new(),
        }
    }

    /// A cluster that serves the address's kind, and has there `live` as a read returns it.
    pub fn of_one(address: &Address, live: Option<Value>, now: Time) -> Cluster {
        let kind = &address.kind;
        let mut cluster = Cluster::new(
            kind.release,
            Definitions::only(Some(kind.catalog().clone())),
            now,
        );
        if let Some(live) = live {
            cluster.insert_as_read(address, live);
        }
        cluster
    }

    /// Puts in an object that was there all along, such as one of a dump. This is no write.
    pub fn insert(&mut self, object: Value) {
        self.put(
            ObjectKey::of(&object),
            Stored {
                object,
                read_as: None,
            },
        );
    }

    /// The same, for an object that is as a read of its address returns it.
    pub fn insert_as_read(&mut self, address: &Address, object: Value) {
        self.put(
            address.key.clone(),
            Stored {
                object,
                read_as: Some(address.kind.clone()),
            },
        );
    }

    /// Takes an object out as if it had never been there. This is no delete.
    pub fn forget(&mut self, key: &ObjectKey) -> Option<Value> {
        let object = self.objects.remove(key)?.object;
        self.holders.exchange(key, Some(&object), None);
        Some(object)
    }

    fn put(&mut self, key: ObjectKey, stored: Stored) {
        let version = stored.object["metadata"]["resourceVersion"].text().parse();
        self.revision = self.revision.max(version.unwrap_or(0));
        let before = self.objects.get(&key).map(|old| &old.object);
        self.holders.exchange(&key, before, Some(&stored.object));
        self.objects.insert(key, stored);
    }

    /// Where an object is to be found in an API version, as a client learns it from discovery.
    pub fn address(&self, key: &ObjectKey, api_version: &str) -> Result<Address, Unserved> {
        let mut kind = self
            .definitions
            .find(self.release, api_version, &key.kind)?;
        if kind.absence.is_some() {
            return Err(Unserved::Absent(Box::new(kind)));
        }
        kind.infer_status(self.stored(key));
        Ok(Address {
            kind,
            key: key.clone(),
        })
    }

    /// An error if the kind is known to be missing from discovery: only a manifest has its CRD, and
    /// no object of it is here.
    pub fn installed(&self, key: &ObjectKey) -> Result<(), Unserved> {
        let is_missing =
            self.definitions.is_expected(key) && self.list(&key.group, &key.kind).next().is_none();
        if is_missing {
            Err(Unserved::NotInstalled)
        } else {
            Ok(())
        }
    }

    /// The key of the object that a manifest stands for, when a client puts it in `namespace`
    /// unless it names its own.
    ///
    /// Where nothing says whether the kind is namespaced, it is taken to be, unless its object is
    /// here without one.
    pub fn key_of(&self, manifest: &Value, namespace: &str) -> ObjectKey {
        let key = ObjectKey::of(manifest);
        let kind = self
            .definitions
            .find(self.release, manifest["apiVersion"].text(), &key.kind);
        let is_namespaced = kind.ok().and_then(|kind| kind.resource().namespaced);
        match is_namespaced.unwrap_or_else(|| self.stored(&key.in_namespace("")).is_none()) {
            false => key.in_namespace(""),
            true if key.namespace.is_empty() => key.in_namespace(namespace),
            true => key,
        }
    }

    /// An object in whichever version it was last written or found in.
    pub fn stored(&self, key: &ObjectKey) -> Option<&Value> {
        self.objects.get(key).map(|stored| &stored.object)
    }

    /// The Namespace that an object is in, if that is here.
    pub fn namespace_of(&self, key: &ObjectKey) -> Option<&Value> {
        self.stored(&ObjectKey::of_namespace(&key.namespace))
    }

    /// The CRD that defines an object's kind, if that is here.
    pub fn crd_of(&self, key: &ObjectKey) -> Option<&Value> {
        self.stored(&self.definitions.key_of_crd(key)?)
    }

    /// Every object, as [`Cluster::stored`] gives it, in the order of the keys.
    pub fn objects(&self) -> impl Iterator<Item = (&ObjectKey, &Value)> {
        self.objects
            .iter()
            .map(|(key, stored)| (key, &stored.object))
    }

    /// Those of one kind, in every namespace.
    pub fn list<'a>(
        &'a self,
        group: &'a str,
        kind: &'a str,
    ) -> impl Iterator<Item = (&'a ObjectKey, &'a Value)> {
        let from = self.objects.range(ObjectKey::first_of(group, kind)..);
        from.take_while(move |(key, _)| key.is_of(group, kind))
            .map(|(key, stored)| (key, &stored.object))
    }

    /// A read prunes, defaults and converts what it returns, and leaves storage alone.
    pub fn get(&self, address: &Address) -> Result<Option<Value>, Refusal> {
        let Some(Stored { object, read_as }) = self.objects.get(&address.key) else {
            return Ok(None);
        };
        if read_as.as_ref() == Some(&address.kind) {
            return Ok(Some(object.clone()));
        }
        address
            .kind
            .codec()
            .stored(object, &mut Vec::new())
            .map(Some)
            .map_err(Refusal::Unreadable)
    }

    pub fn write(&mut self, address: &Address, write: &Write) -> Answer {
        let cache = self.stale_cache.take();
        self.serve(address, cache.as_ref(), |cluster, context, live| {
            cluster.admitted(address, server::write(context, live, write), false)
        })
    }

    /// The answer, unless another object stands in the way of its write.
    fn admitted(&self, address: &Address, answer: Answer, is_dry_run: bool) -> Answer {
        let Address { kind, key } = address;
        let crd = self.crd_of(key);
        let refusal = match &answer.result {
            Ok(_) if crd.is_some_and(is_terminating) && answer.effect == WriteEffect::Created => {
                Some(Refusal::DefinitionTerminating(Target::named(
                    kind, &key.name,
                )))
            }
            Ok(object) if key.is_of("", "Service") => (self.holders)
                .denial(key, self.stored(key), object, is_dry_run)
                .map(Refusal::from),
            _ => None,
        };
        refusal.map_or(answer, |refusal| {
            Answer::plain(Err(refusal), WriteEffect::Refused)
        })
    }

    /// The answer to a write that is not stored.
    pub fn dry_run(&self, address: &Address, write: &Write) -> Answer {
        match self.get(address) {
            Ok(live) => {
                let answer = Cluster::of_one(address, live, self.now).write(address, write);
                self.admitted(address, answer, true)
            }
            Err(refusal) => Answer::plain(Err(refusal), WriteEffect::Refused),
        }
    }

    /// For a client that waits until the object is gone. Its finalizers are taken to come to an
    /// end.
    pub fn delete_and_wait(&mut self, address: &Address) {
        self.delete(address);
        self.forget(&address.key);
    }

    /// A Namespace takes all that is in it along, and a CRD every object of its kind.
    pub fn delete(&mut self, address: &Address) -> Answer {
        let Address { kind, key } = address;
        let answer = self.serve(address, None, |_, context, live| match live {
            Some(live) => server::delete(context, live),
            None => Answer::plain(
                Err(Refusal::NotFound(Target::named(kind, &key.name))),
                WriteEffect::Refused,
            ),
        });
        let contents: Vec<ObjectKey> = match answer.result.as_ref().map(Definitions::defined_by) {
            Ok(Some(defined)) => self
                .list(&defined.group, &defined.kind)
                .map(|(key, _)| key.clone())
                .collect(),
            Ok(None) if key.is_of("", "Namespace") => self
                .objects
                .keys()
                .filter(|other| other.namespace == key.name)
                .cloned()
                .collect(),
            _ => Vec::new(),
        };
        for content in contents {
            let before = self.forget(&content);
            self.log.push(Event {
                key: content,
                before,
                deleted_with: Some(key.clone()),
            });
        }
        answer
    }

    /// From now on a client's requests are sent all at once, so an address or a port that one
    /// Service gives up is not free in time for another.
    pub fn start_race(&mut self) {
        self.holders.racing = Some(Vec::new());
    }

    /// The client waits for those requests, and until what they delete is gone.
    pub fn end_race(&mut self) {
        for (key, before) in self.holders.racing.take().unwrap_or_default() {
            let now = self.objects.get(&key).map(|stored| &stored.object);
            let now = now.filter(|object| !is_terminating(object));
            self.holders.exchange(&key, Some(&before), now);
        }
    }

    /// Every request so far, oldest first.
    pub fn log(&self) -> &[Event] {
        &self.log
    }

    /// Has `handle` answer a request against the stored object, and stores what comes of it.
    fn serve(
        &mut self,
        address: &Address,
        cache: Option<&StaleCache>,
        handle: impl FnOnce(&Cluster, &Context, Option<&Value>) -> Answer,
    ) -> Answer {
        let Address { kind, key } = address;
        let revision = self.revision.wrapping_add(1);
        let context = Context {
            kind,
            namespace: &key.namespace,
            now: self.now,
            revision,
            cache,
            entropy: None,
        };
        let (before, answer) = match self.get(address) {
            Ok(live) => (live.clone(), handle(self, &context, live.as_ref())),
            Err(refusal) => (None, Answer::plain(Err(refusal), WriteEffect::Refused)),
        };
        let mut key = key.clone();
        match (&answer.result, answer.effect) {
            (Ok(object), WriteEffect::Created | WriteEffect::Updated) => {
                // The server chooses the name of an object that has only a `generateName`.
                key.name = object["metadata"]["name"].text().into();
                self.definitions.learn(object);
                self.put(
                    key.clone(),
                    Stored {
                        object: object.clone(),
                        read_as: None,
                    },
                );
            }
            (_, WriteEffect::Deleted) => drop(self.forget(&key)),
            _ => {}
        }
        self.log.push(Event {
            key,
            before,
            deleted_with: None,
        });
        answer
    }
}
