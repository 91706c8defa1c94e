//! The one way in which an object is stored or removed, and the journal of the latest changes.

use std::collections::VecDeque;

use super::Cluster;
use super::failure::Failure;
use crate::cluster::{Address, ObjectKey};
use crate::kinds::Kind;
use crate::server::Refusal;
use crate::value::Value;

pub(super) const RESOURCE_VERSION: [&str; 2] = ["metadata", "resourceVersion"];

pub(super) const TEMPLATE_GENERATION: &str = "deprecated.daemonset.template.generation";

/// How much of its past a cluster keeps, both for watches and as its history.
const MAX_REMEMBERED: usize = 5_000;
const MAX_REMEMBERED_BYTES: usize = 32 << 20;

/// What stands for etcd's quota. Sizes are those of the JSON.
const MAX_STORED_BYTES: usize = 256 << 20;
/// etcd's limit. Built-in kinds reach it as protobuf, for which they are allowed twice as much.
const MAX_OBJECT_BYTES: usize = 3 << 19;

/// The latest of some items, which are numbered one after the other.
pub(super) struct Window<T> {
    items: VecDeque<(T, usize)>,
    bytes: usize,
    /// The number of the last item that is no longer here.
    pub forgotten: u64,
}

impl<T> Window<T> {
    pub fn after(forgotten: u64) -> Window<T> {
        Window {
            items: VecDeque::new(),
            bytes: 0,
            forgotten,
        }
    }

    pub fn last(&self) -> u64 {
        self.forgotten + self.items.len() as u64
    }

    pub fn push(&mut self, item: T, bytes: usize) {
        while self.items.len() >= MAX_REMEMBERED || self.bytes + bytes > MAX_REMEMBERED_BYTES {
            let Some((_, freed)) = self.items.pop_front() else {
                break;
            };
            (self.bytes, self.forgotten) = (self.bytes - freed, self.forgotten + 1);
        }
        self.bytes += bytes;
        self.items.push_back((item, bytes));
    }

    /// Those after a number that are still here.
    pub fn since(&self, number: u64) -> impl DoubleEndedIterator<Item = &T> {
        let start = number.clamp(self.forgotten, self.last()) - self.forgotten;
        self.items.range(start as usize..).map(|(item, _)| item)
    }
}

pub(super) struct Change {
    pub revision: u64,
    pub key: ObjectKey,
    pub before: Option<Value>,
    pub after: Option<Value>,
}

pub(super) struct Journal {
    /// A change's number is its revision.
    pub changes: Window<Change>,
    pub stored_bytes: usize,
}

/// An object that has nothing but its type, as Go's zero value of it.
pub(super) fn blank(kind: &Kind) -> Value {
    let mut object = kind.codec().zero();
    object.set("apiVersion", kind.api_version.clone());
    object.set("kind", kind.name.clone());
    // In the server's own form of a workload these are plain numbers, which cannot be unset.
    if kind.is_builtin() && kind.version().scale.is_some() {
        object.set_in(&["spec", "replicas"], 0);
    } else if kind.is_builtin() && kind.name == "DaemonSet" {
        object.set_in(&["metadata", "annotations", TEMPLATE_GENERATION], "0");
    }
    object
}

/// A stored object as a kind's endpoint shows it.
pub(super) fn shown(kind: &Kind, object: &Value) -> Result<Value, Failure> {
    if kind.is_builtin() && object["apiVersion"].text() == kind.api_version.as_str() {
        return Ok(kind.codec().shown(object.clone()));
    }
    let codec = kind.codec();
    let read = codec.stored(object, &mut Vec::new());
    Ok(codec.shown(read.map_err(Refusal::Unreadable)?))
}

impl Cluster {
    pub(super) fn revision(&self) -> u64 {
        self.journal.changes.last()
    }

    pub(super) fn check_room(&self, address: &Address, object: &Value) -> Result<(), Failure> {
        let (size, old) = (object.weight(), self.store.stored(&address.key));
        let limit = MAX_OBJECT_BYTES << usize::from(address.kind.is_in_client_go());
        let message = if size > limit {
            "etcdserver: request is too large"
        } else if self.journal.stored_bytes + size > MAX_STORED_BYTES
            && size > old.map_or(0, Value::weight)
        {
            "etcdserver: mvcc: database space exceeded"
        } else {
            return Ok(());
        };
        Err(Failure::new(500, "", message))
    }

    /// Stores an object under the next revision, and returns it so.
    pub(super) fn commit(&mut self, address: &Address, mut object: Value) -> Value {
        object.set_in(&RESOURCE_VERSION, (self.revision() + 1).to_string());
        self.change(&address.key, Some(&object));
        self.place(address, object.clone());
        object
    }

    pub(super) fn remove(&mut self, key: &ObjectKey) {
        self.change(key, None);
        self.store.forget(key);
    }

    /// A Service is given its address and ports after it was read, so it is read anew each time.
    pub(super) fn place(&mut self, address: &Address, object: Value) {
        if address.key.is_of("", "Service") {
            self.store.insert(object);
        } else {
            self.store.insert_as_read(address, object);
        }
    }

    fn change(&mut self, key: &ObjectKey, after: Option<&Value>) {
        let before = self.store.stored(key).cloned();
        let size = self.index(key, before.as_ref(), after);
        self.note_work(key, before.as_ref(), after);
        let change = Change {
            revision: self.revision() + 1,
            key: key.clone(),
            before,
            after: after.cloned(),
        };
        self.journal.changes.push(change, size);
    }

    /// Keeps in step what is derived from the objects. Returns the size of the larger one.
    pub(super) fn index(
        &mut self,
        key: &ObjectKey,
        before: Option<&Value>,
        after: Option<&Value>,
    ) -> usize {
        let [old, new] = [before, after].map(|object| object.map_or(0, Value::weight));
        self.journal.stored_bytes = (self.journal.stored_bytes + new).saturating_sub(old);
        let [before, after] = [before, after].map(|object| object.unwrap_or(&Value::Null));
        if key.is_of("", "Service") {
            self.pools.exchange(before, after);
        }
        if let Some(graph) = &mut self.graph {
            graph.exchange(key, before, after);
        }
        old.max(new)
    }
}
