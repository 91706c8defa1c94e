//! Gets and lists. The pages of one list all show the revision of the first, for as long as the
//! journal reaches back to it.

use std::collections::HashMap;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use super::failure::Failure;
use super::fields::FieldSelector;
use super::labels::{LabelSelector, selector_text};
use super::route::Call;
use super::storage::shown;
use super::{Cluster, Response};
use crate::cluster::{Address, ObjectKey};
use crate::kinds::FieldError;
use crate::server::{Subresource, Target, shown_scale};
use crate::text::parse_json;
use crate::value::{Location, Quoted, Value};

/// The objects that a list, a watch or the delete of a collection is about.
pub(super) struct Selection {
    pub address: Address,
    labels: LabelSelector,
    fields: FieldSelector,
}

impl Selection {
    pub fn of(call: &Call) -> Result<Selection, Failure> {
        let labels =
            LabelSelector::parse(call.query.text("labelSelector"), call.address.kind.release);
        let fields = FieldSelector::parse(call.query.text("fieldSelector"), &call.resource);
        Ok(Selection {
            address: call.address.clone(),
            labels: labels.map_err(Failure::bad_request)?,
            fields: fields.map_err(Failure::bad_request)?,
        })
    }

    pub fn covers(&self, key: &ObjectKey) -> bool {
        let own = &self.address.key;
        key.is_of(&own.group, &own.kind)
            && (own.namespace.is_empty() || own.namespace == key.namespace)
            && (own.name.is_empty() || own.name == key.name)
    }

    /// A stored object as it is shown, if the selectors pick it.
    pub fn pick(&self, stored: &Value) -> Result<Option<Value>, Failure> {
        if !self.labels.matches(stored) {
            return Ok(None);
        }
        Ok(Some(shown(&self.address.kind, stored)?).filter(|object| self.fields.matches(object)))
    }
}

/// `None` if it is left out, and 0 for any.
pub(super) fn resource_version(call: &Call) -> Result<Option<u64>, String> {
    match call.query.text("resourceVersion") {
        "" => Ok(None),
        text => text.parse().map(Some).map_err(|_| {
            let text = Quoted(text);
            format!("resourceVersion: Invalid value: {text}: strconv.ParseUint: parsing {text}: invalid syntax")
        }),
    }
}

/// What `resourceVersionMatch` may go with.
pub(super) fn check_list_options(call: &Call, is_watch: bool) -> Result<(), Failure> {
    const MATCH: &str = "resourceVersionMatch";
    const INITIAL: &str = "sendInitialEvents";
    let query = &call.query;
    let (matching, version) = (query.text(MATCH), query.text("resourceVersion"));
    let (has_match, has_initial) = (!matching.is_empty(), query.flag(INITIAL).is_some());
    let forbid = |is_wrong: bool, field: &str, why: &str| {
        is_wrong.then(|| FieldError::forbidden(Location::of_keys(&[field]), why))
    };
    let among = |supported: &[&str]| {
        let is_wrong = has_match && !supported.contains(&matching);
        let supported: Vec<Value> = supported.iter().map(|word| Value::from(*word)).collect();
        is_wrong.then(|| {
            FieldError::not_supported(Location::of_keys(&[MATCH]), &matching.into(), &supported)
        })
    };
    let with_continue = forbid(
        has_match && !query.text("continue").is_empty(),
        MATCH,
        "resourceVersionMatch is forbidden when continue is provided",
    );
    let errors = if is_watch {
        vec![
            forbid(
                has_initial && matching != "NotOlderThan",
                MATCH,
                "sendInitialEvents requires setting resourceVersionMatch to NotOlderThan",
            ),
            forbid(
                has_match && !has_initial,
                MATCH,
                "resourceVersionMatch is forbidden for watch unless sendInitialEvents is provided",
            ),
            among(&["NotOlderThan"]),
            with_continue,
        ]
    } else {
        vec![
            forbid(
                has_match && version.is_empty(),
                MATCH,
                "resourceVersionMatch is forbidden unless resourceVersion is provided",
            ),
            with_continue,
            among(&["Exact", "NotOlderThan", ""]),
            forbid(
                matching == "Exact" && version == "0",
                MATCH,
                "resourceVersionMatch \"exact\" is forbidden for resourceVersion \"0\"",
            ),
            forbid(
                has_initial,
                INITIAL,
                "sendInitialEvents is forbidden for list",
            ),
        ]
    };
    Failure::check_options("ListOptions", errors.into_iter().flatten().collect())
}

/// A `continue` token's revision, and the least key of its page.
fn read_token(token: &str) -> Result<(u64, String), Failure> {
    let json = URL_SAFE_NO_PAD
        .decode(token)
        .ok()
        .and_then(|bytes| String::from_utf8(bytes).ok());
    let token = json
        .and_then(|json| parse_json(&json).ok())
        .unwrap_or_default();
    match (token["rv"].as_i64(), token["start"].as_str()) {
        (Some(revision @ 1..), Some(start)) => Ok((revision as u64, start.into())),
        _ => Err(Failure::bad_request(
            "invalid continue token: continue key is not valid",
        )),
    }
}

fn token(revision: u64, last_key: &str) -> String {
    let token = Value::map([
        ("v", "meta.k8s.io/v1".into()),
        ("rv", (revision as i64).into()),
        ("start", format!("{last_key}\0").into()),
    ]);
    URL_SAFE_NO_PAD.encode(token.to_string())
}

impl Cluster {
    pub(super) fn get(&self, call: &mut Call) -> Result<Response, Failure> {
        let wanted = resource_version(call).map_err(|why| Failure::new(500, "", why))?;
        self.check_reached(wanted.unwrap_or(0))?;
        let live = self
            .store
            .get(&call.address)?
            .ok_or_else(|| call.not_found())?;
        self.respond(call, 200, call.address.kind.codec().shown(live))
    }

    /// Answers with an object, or with its `Scale`.
    pub(super) fn respond(
        &self,
        call: &Call,
        code: u16,
        object: Value,
    ) -> Result<Response, Failure> {
        let value = match call.subresource {
            Some(Subresource::Scale) => {
                let mut scale = shown_scale(&call.address.kind, &object).map_err(|why| {
                    Failure::new(
                        500,
                        "InternalError",
                        format!("Internal error occurred: {why}"),
                    )
                    .because("", &why, "")
                })?;
                let selector = selector_text(&object["spec"]["selector"]);
                if call.resource.is_builtin && !selector.is_empty() {
                    scale.set_in(&["status", "selector"], selector);
                }
                scale
            }
            _ => call.view.object(&call.resource, object, self.store.now),
        };
        Ok(call.view.respond(code, &value))
    }

    pub(super) fn list(&self, call: &mut Call) -> Result<Response, Failure> {
        let (items, metadata) = self.page(call)?;
        let list = call
            .view
            .list(&call.resource, items, metadata, self.store.now);
        Ok(call.view.respond(200, &list))
    }

    /// The objects of a list, and its metadata.
    pub(super) fn page(&self, call: &Call) -> Result<(Vec<Value>, Value), Failure> {
        let selection = Selection::of(call)?;
        let limit = call.query.number("limit")?.filter(|limit| *limit > 0);
        check_list_options(call, false)?;
        let wanted = resource_version(call)
            .map_err(|why| Failure::bad_request(format!("invalid resource version: {why}")))?;
        // Any version is served from the server's cache, which does not page.
        let limit = limit.filter(|_| wanted != Some(0));
        let (revision, start) = self.start_of_page(call, wanted.unwrap_or(0), limit.is_some())?;
        let mut rest = self.snapshot(&selection, revision);
        rest.retain(|(key, _)| *key >= start);
        let mut rest = rest.into_iter();
        let mut metadata = Value::map([("resourceVersion", revision.to_string().into())]);
        let mut items = Vec::new();
        while let Some((key, stored)) = rest.next() {
            items.extend(selection.pick(stored)?);
            if limit == Some(items.len() as i64) && rest.len() > 0 {
                metadata.set("continue", token(revision, &key));
                if selection.labels.is_empty() && selection.fields.is_empty() {
                    metadata.set("remainingItemCount", rest.len() as i64);
                }
                break;
            }
        }
        Ok((items, metadata))
    }

    fn start_of_page(
        &self,
        call: &Call,
        wanted: u64,
        is_paged: bool,
    ) -> Result<(u64, String), Failure> {
        let (token, matching) = (
            call.query.text("continue"),
            call.query.text("resourceVersionMatch"),
        );
        let is_exact = matching == "Exact" || matching.is_empty() && is_paged && wanted > 0;
        let (revision, start) = match token {
            "" if is_exact => (wanted, String::new()),
            "" => (self.revision().max(wanted), String::new()),
            _ if wanted > 0 => {
                let message = "specifying resource version is not allowed when using continue";
                return Err(Failure::bad_request(message));
            }
            _ => read_token(token)?,
        };
        self.check_reached(revision)?;
        match token {
            _ if revision >= self.journal.changes.forgotten => Ok((revision, start)),
            "" => Err(Failure::expired(
                "The resourceVersion for the provided list is too old.",
            )),
            _ => Err(Failure::expired(
                "The provided continue parameter is too old to display a consistent list result. \
                 You can start a new list without the continue parameter.",
            )),
        }
    }

    pub(super) fn check_reached(&self, revision: u64) -> Result<(), Failure> {
        let current = self.revision();
        if revision <= current {
            return Ok(());
        }
        let message =
            format!("Timeout: Too large resource version: {revision}, current: {current}");
        let failure = Failure::new(504, "Timeout", message).about(Target::default());
        Err(failure.because("ResourceVersionTooLarge", "Too large resource version", ""))
    }

    /// The stored objects as of a revision, under their keys in etcd, which give a list its order.
    pub(super) fn snapshot<'a>(
        &'a self,
        selection: &'a Selection,
        revision: u64,
    ) -> Vec<(String, &'a Value)> {
        let own = &selection.address.key;
        let name = |key: &ObjectKey| match own.namespace == key.namespace {
            true => key.name.to_string(),
            false => format!("{}/{}", key.namespace, key.name),
        };
        let mut objects = HashMap::new();
        for (key, object) in self.store.list(&own.group, &own.kind) {
            objects.extend(selection.covers(key).then(|| (name(key), object)));
        }
        let undone = self.journal.changes.since(revision).rev();
        for change in undone.filter(|change| selection.covers(&change.key)) {
            match &change.before {
                Some(before) => objects.insert(name(&change.key), before),
                None => objects.remove(&name(&change.key)),
            };
        }
        let mut objects = Vec::from_iter(objects);
        objects.sort_by(|a, b| a.0.cmp(&b.0));
        objects
    }
}
