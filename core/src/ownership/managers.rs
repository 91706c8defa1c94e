//! The `metadata.managedFields` list.

use std::{cmp::Ordering, fmt};

use serde::{Deserialize, Serialize};

use crate::fieldset::{Element, FieldSet, FieldsError};
use crate::value::{Escaping, Quoted, Str, Time, Value};

/// How a manager came to own its fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Operation {
    /// By server-side apply: it owns what its last config mentioned.
    Apply,
    /// By any other write: it owns what it changed.
    Update,
}

/// One entry of `metadata.managedFields`, less its fields.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Owner {
    /// The name that the writer gave.
    pub manager: Str,
    /// Apply and Update entries of one manager are separate owners.
    pub operation: Operation,
    /// The version that the owned paths are in.
    pub api_version: Str,
    /// `status`, `scale`, or empty for the main resource.
    #[serde(default, skip_serializing_if = "str::is_empty")]
    #[cfg_attr(feature = "typescript", ts(as = "Option<_>"))]
    pub subresource: Str,
    /// When the owner last changed a value. An applier that never has, has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub time: Option<Time>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub owner: Owner,
    pub fields: FieldSet,
    /// The set as it was read, so that an unchanged one need not be encoded again.
    encoded: Option<(FieldSet, Value)>,
}

/// The decoded list. No two entries have one identity.
#[derive(Clone, Debug, Default)]
pub(crate) struct Managers(pub Vec<Entry>);

/// Why the server cannot read a managedFields list.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum EntryError {
    Operation,
    ApiVersion,
    FieldsType(usize, Str),
    Fields(usize, FieldsError),
}

impl Operation {
    /// `Apply` or `Update`.
    pub fn as_str(self) -> &'static str {
        match self {
            Operation::Apply => "Apply",
            Operation::Update => "Update",
        }
    }
}

impl Owner {
    /// An updater is a new owner in each API version. An applier stays the same one.
    pub(super) fn identity(&self) -> (&Str, Operation, &str, &Str) {
        let version = if self.operation == Operation::Update {
            self.api_version.as_str()
        } else {
            ""
        };
        (&self.manager, self.operation, version, &self.subresource)
    }

    pub(crate) fn is_same(&self, other: &Owner) -> bool {
        self.identity() == other.identity()
    }

    /// The identity as the JSON that the server sorts owners by, in conflicts and when it merges
    /// old updaters.
    pub(super) fn sort_key(&self) -> String {
        let (manager, operation, version, subresource) = self.identity();
        let members = [
            ("manager", manager.as_str()),
            ("operation", operation.as_str()),
            ("apiVersion", version),
            ("subresource", subresource),
        ];
        let members = members.iter().filter(|(_, text)| !text.is_empty());
        let members: Vec<_> = members
            .map(|(key, text)| format!("\"{key}\":{}", Value::from(*text).to_json(Escaping::Html)))
            .collect();
        format!("{{{}}}", members.join(","))
    }

    pub(super) fn seconds(&self) -> i64 {
        self.time.map_or(0, Time::unix_seconds)
    }

    fn list_order(&self, other: &Owner) -> Ordering {
        let rest = |a: &Owner, b: &Owner| {
            (&a.manager, &a.api_version, &a.subresource).cmp(&(
                &b.manager,
                &b.api_version,
                &b.subresource,
            ))
        };
        (self.operation, self.seconds())
            .cmp(&(other.operation, other.seconds()))
            .then_with(|| rest(self, other))
    }

    /// The owner's members of a managedFields entry.
    pub(crate) fn to_value(&self) -> Value {
        let time = self.time.map(|time| time.to_string()).unwrap_or_default();
        let members = [
            ("apiVersion", self.api_version.as_str()),
            ("manager", &self.manager),
            ("operation", self.operation.as_str()),
            ("subresource", &self.subresource),
            ("time", &time),
        ];
        Value::map(
            members
                .into_iter()
                .filter(|(_, text)| !text.is_empty())
                .map(|(key, text)| (key, text.into())),
        )
    }
}

/// As the server names an owner in a conflict.
impl fmt::Display for Owner {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", Quoted(&self.manager))?;
        if !self.subresource.is_empty() {
            write!(f, " with subresource {}", Quoted(&self.subresource))?;
        }
        if self.operation == Operation::Update {
            write!(f, " using {}", self.api_version)?;
        }
        Ok(())
    }
}

impl Entry {
    pub fn new(owner: Owner, fields: FieldSet) -> Entry {
        Entry {
            owner,
            fields,
            encoded: None,
        }
    }

    fn decode(index: usize, entry: &Value) -> Result<Entry, EntryError> {
        let operation = match entry["operation"].text() {
            "Apply" => Operation::Apply,
            "Update" => Operation::Update,
            _ => return Err(EntryError::Operation),
        };
        let text = |key| Str::from(entry[key].text());
        if text("apiVersion").is_empty() {
            return Err(EntryError::ApiVersion);
        }
        if text("fieldsType") != "FieldsV1" {
            return Err(EntryError::FieldsType(index, text("fieldsType")));
        }
        let (fields, canonical) = FieldSet::from_fields_v1(&entry["fieldsV1"])
            .map_err(|error| EntryError::Fields(index, error))?;
        let time = entry["time"].as_str().and_then(|time| time.parse().ok());
        let owner = Owner {
            manager: text("manager"),
            operation,
            api_version: text("apiVersion"),
            subresource: text("subresource"),
            time,
        };
        Ok(Entry {
            owner,
            encoded: canonical.then(|| (fields.clone(), entry["fieldsV1"].clone())),
            fields,
        })
    }

    fn encode(&self) -> Value {
        let mut entry = self.owner.to_value();
        entry.set("fieldsType", "FieldsV1");
        match &self.encoded {
            Some((fields, tree)) if *fields == self.fields => entry.set("fieldsV1", tree.clone()),
            _ => entry.set("fieldsV1", self.fields.to_fields_v1()),
        }
        entry
    }
}

impl Managers {
    pub const KEYS: [&str; 2] = ["metadata", "managedFields"];

    /// Of entries with one identity, the last counts.
    pub fn decode(list: &Value) -> Result<Managers, EntryError> {
        let entries = list
            .items()
            .iter()
            .enumerate()
            .map(|(index, entry)| Entry::decode(index, entry));
        let mut entries = entries.collect::<Result<Vec<_>, _>>()?;
        entries.reverse();
        entries.sort_by(|a, b| a.owner.identity().cmp(&b.owner.identity()));
        entries.dedup_by(|a, b| a.owner.is_same(&b.owner));
        Ok(Managers(entries).sorted())
    }

    pub fn of(object: &Value) -> Result<Managers, EntryError> {
        Managers::decode(&object["metadata"]["managedFields"])
    }

    /// What anybody owns.
    pub fn fields(&self) -> FieldSet {
        FieldSet::union_of(self.0.iter().map(|entry| &entry.fields))
    }

    /// An object without its managedFields, and those.
    pub fn split(object: &Value) -> (Value, Value) {
        let mut object = object.clone();
        let list = object.remove_in(&Managers::KEYS).unwrap_or_default();
        (object, list)
    }

    /// In the server's order: appliers first, then by time.
    pub fn sorted(mut self) -> Managers {
        self.0.sort_by(|a, b| a.owner.list_order(&b.owner));
        self
    }

    pub fn encode(&self) -> Value {
        Value::list(self.clone().sorted().0.iter().map(Entry::encode))
    }

    /// Makes this the object's list. With no entries, the object has none.
    pub fn write_to(&self, object: &mut Value) {
        if self.0.is_empty() {
            object.remove_in(&Managers::KEYS);
        } else {
            object.set_in(&Managers::KEYS, self.encode());
        }
    }

    pub fn get(&self, owner: &Owner) -> Option<&Entry> {
        self.0.iter().find(|entry| entry.owner.is_same(owner))
    }

    /// Replaces the entry of the same identity, or adds one.
    pub fn put(&mut self, owner: Owner, fields: FieldSet) {
        match self.0.iter_mut().find(|entry| entry.owner.is_same(&owner)) {
            Some(entry) => (entry.owner, entry.fields) = (owner, fields),
            None => self.0.push(Entry::new(owner, fields)),
        }
    }

    pub fn drop_empty(&mut self) {
        self.0.retain(|entry| !entry.fields.is_empty());
    }

    /// The API versions that entries are in, each once.
    pub fn versions(&self) -> Vec<Str> {
        let mut versions: Vec<Str> = self
            .0
            .iter()
            .map(|entry| entry.owner.api_version.clone())
            .collect();
        versions.sort();
        versions.dedup();
        versions
    }

    /// The owners of exactly this path.
    pub fn owners_of(&self, path: &[Element]) -> Vec<Owner> {
        self.0
            .iter()
            .filter(|entry| entry.fields.contains(path))
            .map(|entry| entry.owner.clone())
            .collect()
    }
}

impl fmt::Display for EntryError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            EntryError::Operation => f.write_str("operation must be `Apply` or `Update`"),
            EntryError::ApiVersion => f.write_str("apiVersion must not be empty"),
            EntryError::FieldsType(index, found) if found.is_empty() => {
                write!(f, "missing fieldsType in managed fields entry {index}")
            }
            EntryError::FieldsType(index, found) => {
                write!(
                    f,
                    "invalid fieldsType {} in managed fields entry {index}",
                    Quoted(found)
                )
            }
            EntryError::Fields(index, error) => {
                write!(
                    f,
                    "error decoding set in managed fields entry {index}: {error}"
                )
            }
        }
    }
}
