//! The latest writes, each with all that it takes to explain it later.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Cluster;
use super::failure::Failure;
use super::fights::{self, Taken};
use super::resource::Resource;
use super::route::Call;
use super::storage::Window;
use super::write::Sent;
use crate::batch::{Diff, Presenter, Sources};
use crate::cluster::{Address, ObjectKey};
use crate::explain::{self, Explained};
use crate::report::{Caveat, Change, Finding};
use crate::server::{self, Status, Verb, WriteEffect};
use crate::value::{Time, Value};

/// Which writes are wanted. A member that is unset picks them all.
#[derive(Clone, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable, rename = "HistoryCall"))]
#[serde(default)]
#[non_exhaustive]
pub struct HistoryOptions {
    /// Only the writes after the one with this [`sequence`](Write::sequence).
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub since: u64,
    /// The objects' kind.
    pub kind: Option<String>,
    /// Their namespace.
    pub namespace: Option<String>,
    /// Their name.
    pub name: Option<String>,
    /// Whether to work out changes, findings and fixes.
    pub explain: bool,
}

impl HistoryOptions {
    pub(super) fn picks(&self, key: &ObjectKey) -> bool {
        let is =
            |wanted: &Option<String>, own: &str| wanted.as_ref().is_none_or(|wanted| wanted == own);
        is(&self.kind, &key.kind)
            && is(&self.namespace, &key.namespace)
            && is(&self.name, &key.name)
    }
}

/// A request to change or delete one object, and what came of it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Write {
    /// Its number among the cluster's writes, from 1.
    #[cfg_attr(feature = "typescript", ts(type = "number"))]
    pub sequence: u64,
    /// When it came.
    pub time: Time,
    /// Its `fieldManager`, or else the program in its `User-Agent`.
    pub manager: String,
    /// `apply`, `create`, `update`, `patch` or `delete`.
    #[cfg_attr(
        feature = "typescript",
        ts(type = r#""apply" | "create" | "update" | "patch" | "delete""#)
    )]
    pub verb: &'static str,
    /// Such as `status` or `scale`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subresource: Option<&'static str>,
    /// Whether it was only tried, so that its effect was not stored.
    pub dry_run: bool,
    /// The version that it was sent to.
    pub api_version: String,
    /// The object's kind.
    pub kind: String,
    /// None for a kind that is not namespaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The object's name.
    pub name: String,
    /// What happened to the object. A delete that only marks it is `updated`.
    pub effect: WriteEffect,
    /// Why it was refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// The server's own warnings.
    pub warnings: Vec<String>,
    /// Each point on which a real server's answer may differ.
    pub caveats: Vec<Caveat>,
    /// With `explain`: what it changed, or would have changed had it not been refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    /// Any `field-fight`, and with `explain` all else that went wrong or may surprise.
    pub findings: Vec<Finding>,
    /// @internal
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
}

pub(super) struct Entry {
    pub sequence: u64,
    pub time: Time,
    pub resource: Arc<Resource>,
    pub address: Address,
    pub manager: String,
    pub verb: &'static str,
    pub subresource: Option<&'static str>,
    pub is_dry_run: bool,
    /// None for a delete, for a write to `finalize`, and for a request that could not be read.
    pub sent: Option<Sent>,
    /// The object that it met.
    pub before: Option<Value>,
    pub result: Result<Value, Failure>,
    pub effect: WriteEffect,
    pub warnings: Vec<String>,
    pub caveats: Vec<server::Caveat>,
    /// Whether the body and `before` alone lead to the same answer.
    pub can_replay: bool,
    pub taken: Vec<Taken>,
    pub fights: Vec<explain::Finding>,
}

pub(super) struct History {
    pub entries: Window<Entry>,
    /// The revision at the start. An object that has no later one is still as it was given.
    pub start: u64,
}

pub(super) fn word_for(verb: Verb) -> &'static str {
    match verb {
        Verb::Apply => "apply",
        Verb::Create => "create",
        Verb::Update => "update",
        Verb::Patch(_) => "patch",
    }
}

impl Cluster {
    /// The latest writes, oldest first, refused ones and dry runs among them. Secrets' values are
    /// not masked.
    pub fn history(&self, options: &HistoryOptions) -> Vec<Write> {
        let (presenter, mut writes) = (Presenter::new(None, []), Vec::new());
        for entry in self.history.entries.since(options.since) {
            if options.picks(&entry.address.key) {
                writes.push(self.present(entry, &presenter, options.explain));
            }
        }
        writes
    }

    pub(super) fn present(&self, entry: &Entry, presenter: &Presenter, explains: bool) -> Write {
        let (request, explained) = self.explained(entry, explains);
        let Explained {
            warnings, caveats, ..
        } = &explained;
        let warnings = warnings.iter().map(|text| presenter.prose(text)).collect();
        let caveats = caveats
            .iter()
            .map(|(code, text)| Caveat::new(*code, presenter.prose(text)))
            .collect();
        let sources = Sources {
            body: entry.sent.as_ref().map(|sent| &sent.body),
            ..request.as_ref().map(Sources::of).unwrap_or_default()
        };
        let written = presenter.written(explained, entry.before.as_ref(), sources);
        let key = &entry.address.key;
        Write {
            sequence: entry.sequence,
            time: entry.time,
            manager: entry.manager.clone(),
            verb: entry.verb,
            subresource: entry.subresource,
            dry_run: entry.is_dry_run,
            api_version: entry.resource.api_version.to_string(),
            kind: key.kind.to_string(),
            namespace: Some(key.namespace.to_string()).filter(|name| !name.is_empty()),
            name: key.name.to_string(),
            effect: entry.effect,
            status: written.status,
            warnings,
            caveats,
            changes: explains.then_some(written.changes),
            findings: written.findings,
            diff: written.diff,
        }
    }

    /// An entry for a write that is about to be tried.
    pub(super) fn entry(
        &self,
        resource: &Arc<Resource>,
        address: &Address,
        manager: &str,
        verb: &'static str,
        is_dry_run: bool,
    ) -> Entry {
        Entry {
            sequence: 0,
            time: self.store.now,
            resource: resource.clone(),
            address: address.clone(),
            manager: manager.into(),
            is_dry_run,
            verb,
            subresource: None,
            sent: None,
            before: None,
            result: Ok(Value::Null),
            effect: WriteEffect::Refused,
            warnings: Vec::new(),
            caveats: Vec::new(),
            can_replay: false,
            taken: Vec::new(),
            fights: Vec::new(),
        }
    }

    /// A write that was refused before it met an object, as for its body or its options. Other
    /// requests leave no entry.
    pub(super) fn record_unread(&mut self, call: &Call, mut failure: Failure) {
        let verb = match call.request.method {
            "DELETE" => "delete",
            "POST" | "PUT" | "PATCH" => call.verb().map_or("patch", word_for),
            _ => return,
        };
        // A reader's words may quote a value, which nothing could mask without the body.
        if failure.0.code == 400 && call.resource.is("", "Secret") {
            failure = Failure::bad_request("the request cannot be read");
        }
        let (manager, is_dry_run) = (call.manager(), !call.query.text("dryRun").is_empty());
        self.record(Entry {
            subresource: call.subresource_name,
            result: Err(failure),
            ..self.entry(&call.resource, &call.address, &manager, verb, is_dry_run)
        });
    }

    pub(super) fn record(&mut self, mut entry: Entry) {
        let entries = &mut self.history.entries;
        entry.sequence = entries.last() + 1;
        entry.taken = fights::taken_by(&entry);
        entry.fights = fights::findings(&entry, entries);
        let body = entry
            .sent
            .as_ref()
            .map_or(0, |sent| sent.body.value.weight() + sent.body.text().len());
        let result = match &entry.result {
            Ok(object) => object.weight(),
            // Its causes say the same again.
            Err(failure) => 2 * failure.0.message.len(),
        };
        let warnings: usize = entry.warnings.iter().map(String::len).sum();
        let size = body + result + warnings + entry.before.as_ref().map_or(0, Value::weight);
        entries.push(entry, size);
    }
}
