//! A watch is a place in the journal. Nothing is queued for it, so a reader that is slow or gone
//! costs nothing, and one that falls out of the journal is told to list again.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use super::failure::Failure;
use super::message::{JSON, line};
use super::read::{Selection, check_list_options, resource_version};
use super::resource::Resource;
use super::route::Call;
use super::storage::{Change, RESOURCE_VERSION, blank};
use super::view::{Form, View};
use super::{Cluster, Response};
use crate::value::{Time, Value};

const MAX_WATCHES: usize = 1_000;
/// A piece ends with the first event that takes it past this.
const PIECE_BYTES: usize = 64 << 10;
/// Bookmarks come sooner than a real server's when there is news, since the journal is shorter.
const BOOKMARK_IF_BEHIND: Duration = Duration::from_secs(1);
const BOOKMARK_IF_IDLE: Duration = Duration::from_secs(60);

/// The body of a response that goes on. Drop it to stop watching.
///
/// ```
/// use fieldlens::Time;
/// use fieldlens::http::{Cluster, ClusterOptions, Request};
///
/// let now = Time::default();
/// let mut cluster = Cluster::new(&ClusterOptions::default(), now)?;
/// let request = Request::new("GET", "/api/v1/namespaces?watch=1&timeoutSeconds=5");
/// let mut watch = cluster.handle(&request, now).watch.ok_or("refused")?;
/// let events = watch.poll(&cluster, Default::default()).ok_or("ended")?;
/// assert_eq!(String::from_utf8(events)?.lines().count(), 4);
/// assert_eq!(watch.poll(&cluster, watch.due()), None);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Watch {
    selection: Selection,
    resource: Arc<Resource>,
    view: View,
    /// The stored objects that have yet to be sent as added.
    initial: VecDeque<Value>,
    marks_end_of_initial: bool,
    /// The last revision that has been looked at.
    cursor: u64,
    /// The last revision that the reader has been told of, and when.
    told: (u64, Duration),
    has_bookmarks: bool,
    has_sent_columns: bool,
    timeout: Duration,
    has_ended: bool,
    _counted: Arc<()>,
}

impl Cluster {
    pub(super) fn watch(&self, call: &mut Call) -> Result<Response, Failure> {
        let selection = Selection::of(call)?;
        let timeout = call
            .query
            .number("timeoutSeconds")?
            .filter(|seconds| *seconds > 0);
        check_list_options(call, true)?;
        let from = resource_version(call)
            .map_err(|why| Failure::new(500, "", why))?
            .unwrap_or(0);
        if call.view.is_yaml {
            return Err(Failure::new(
                406,
                "NotAcceptable",
                "a watch is only served as application/json",
            ));
        }
        if Arc::strong_count(&self.watches) > MAX_WATCHES {
            let message = format!("fieldlens serves at most {MAX_WATCHES} watches at a time");
            return Err(Failure::new(429, "TooManyRequests", message));
        }
        let asks_initial = call.query.flag("sendInitialEvents");
        let has_initial = asks_initial.unwrap_or(from == 0);
        let mut initial = VecDeque::new();
        if has_initial {
            self.check_reached(from)?;
            initial.extend(
                self.snapshot(&selection, self.revision())
                    .into_iter()
                    .map(|(_, object)| object.clone()),
            );
        }
        let cursor = if has_initial || from == 0 {
            self.revision()
        } else {
            from
        };
        let has_bookmarks = call.query.flag("allowWatchBookmarks") == Some(true);
        let mut response = Response::new(200, JSON, Vec::new());
        response.watch = Some(Watch {
            selection,
            resource: call.resource.clone(),
            view: call.view,
            initial,
            marks_end_of_initial: has_bookmarks && asks_initial == Some(true),
            cursor,
            told: (cursor, Duration::ZERO),
            has_bookmarks,
            has_sent_columns: false,
            timeout: timeout.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds as u64)),
            has_ended: false,
            _counted: self.watches.clone(),
        });
        Ok(response)
    }
}

impl Watch {
    /// The next piece of the body, or `None` at its end. `elapsed` is the time since the request.
    ///
    /// After an empty piece, there is no more until the cluster has handled a write, or the time
    /// has come that [`due`](Watch::due) gives.
    pub fn poll(&mut self, cluster: &Cluster, elapsed: Duration) -> Option<Vec<u8>> {
        let mut piece = Vec::new();
        if !self.has_ended
            && let Err(failure) = self.advance(cluster, elapsed, &mut piece)
        {
            piece.extend(event("ERROR", failure.to_value()));
            self.has_ended = true;
        }
        Some(piece).filter(|piece| !piece.is_empty() || !self.has_ended)
    }

    /// When to poll again even if nothing has been written, as the time since the request.
    pub fn due(&self) -> Duration {
        let (revision, time) = self.told;
        let wait = match self.has_bookmarks {
            true if revision < self.cursor => BOOKMARK_IF_BEHIND,
            true => BOOKMARK_IF_IDLE,
            false => Duration::MAX,
        };
        self.timeout.min(time.saturating_add(wait))
    }

    fn advance(
        &mut self,
        cluster: &Cluster,
        elapsed: Duration,
        piece: &mut Vec<u8>,
    ) -> Result<(), Failure> {
        let (changes, now) = (&cluster.journal.changes, cluster.store.now);
        while let Some(stored) = self.initial.pop_front() {
            if let Some(object) = self.selection.pick(&stored)? {
                piece.extend(event("ADDED", self.shown(object, now)));
            }
            if piece.len() > PIECE_BYTES {
                return Ok(());
            }
        }
        if std::mem::take(&mut self.marks_end_of_initial) {
            piece.extend(self.bookmark(true));
        }
        if self.cursor < changes.forgotten {
            let (cursor, oldest) = (self.cursor, changes.forgotten);
            return Err(Failure::expired(format!(
                "too old resource version: {cursor} ({oldest})"
            )));
        }
        for change in changes.since(self.cursor) {
            self.cursor = change.revision;
            if let Some((kind, object)) = self.event_of(change)? {
                piece.extend(event(kind, self.shown(object, now)));
                self.told = (self.cursor, elapsed);
            }
            if piece.len() > PIECE_BYTES {
                return Ok(());
            }
        }
        if self.has_bookmarks && elapsed >= self.due() {
            piece.extend(self.bookmark(false));
            self.told = (self.cursor, elapsed);
        }
        // The server ends the watches of a custom kind whose definition changes or goes.
        let Resource {
            api_version,
            plural,
            definition,
            ..
        } = &*self.resource;
        let served = cluster.resources.at(api_version, plural);
        self.has_ended = elapsed >= self.timeout
            || served.is_none_or(|now| now.definition["spec"] != definition["spec"]);
        Ok(())
    }

    /// An object that comes into the selection is added, and one that leaves it is deleted.
    fn event_of(&self, change: &Change) -> Result<Option<(&'static str, Value)>, Failure> {
        if !self.selection.covers(&change.key) {
            return Ok(None);
        }
        let pick = |object: &Option<Value>| {
            object
                .as_ref()
                .map_or(Ok(None), |object| self.selection.pick(object))
        };
        Ok(match (pick(&change.before)?, pick(&change.after)?) {
            (None, None) => None,
            (None, Some(after)) => Some(("ADDED", after)),
            (Some(_), Some(after)) => Some(("MODIFIED", after)),
            (Some(mut before), None) => {
                before.set_in(&RESOURCE_VERSION, change.revision.to_string());
                Some(("DELETED", before))
            }
        })
    }

    fn shown(&mut self, object: Value, now: Time) -> Value {
        let mut shown = self.view.object(&self.resource, object, now);
        if matches!(self.view.form, Form::Table(_))
            && std::mem::replace(&mut self.has_sent_columns, true)
        {
            shown.set("columnDefinitions", Value::Null);
        }
        shown
    }

    fn bookmark(&self, ends_initial: bool) -> Vec<u8> {
        let mut metadata = Value::map([("resourceVersion", self.cursor.to_string().into())]);
        if ends_initial {
            metadata.set_in(&["annotations", "k8s.io/initial-events-end"], "true");
        }
        let object = match self.view.form {
            Form::Table(_) => self.view.meta("Table", metadata),
            Form::Metadata => self.view.meta("PartialObjectMetadata", metadata),
            Form::Whole => {
                let mut object = blank(&self.selection.address.kind);
                object.set("metadata", metadata);
                object
            }
        };
        event("BOOKMARK", object)
    }
}

/// The type comes first, as it does from the server.
fn event(kind: &str, object: Value) -> Vec<u8> {
    let mut json = line(&object);
    json.pop();
    [
        b"{\"type\":\"",
        kind.as_bytes(),
        b"\",\"object\":",
        &json,
        b"}\n",
    ]
    .concat()
}
