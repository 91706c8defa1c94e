//! Matches a request's inputs: which live object the body is for, of which kind it is, and in which
//! namespace.

use super::caveat::InputCaveat;
use super::endpoint::{Endpoint, identifying};
use super::parsed::Parsed;
use super::resolved::Resolved;
use crate::clients::{Client, Manner};
use crate::cluster::{Address, ObjectKey};
use crate::kinds::Kind;
use crate::manifests::{InputError, InputName, Manifest, pair, single};
use crate::release::Release;
use crate::server::{StaleCache, Subresource, Verb};
use crate::value::{Time, Value};

impl Parsed {
    pub fn resolve(self) -> Result<Resolved, InputError> {
        let (release, approximations) = self.kubernetes.configure()?;
        let (manner, has_copies) = (self.client.manner(), self.has_copies());
        let (live, mut body) = self.pair(has_copies)?;
        self.history.add_read_version(&mut body.value, manner);
        let Endpoint {
            mut kind,
            live: mut stored,
            mut caveats,
        } = self.endpoint(release, live.as_ref(), &body)?;
        caveats.extend(approximations.into_iter().map(InputCaveat::Approximated));
        if live.is_none() && !manner.is_patch() && manner != Manner::Create {
            identifying(&body, &["metadata", "name"])?;
        }
        kind.has_status |= kind.version().status.is_none()
            && self.options.subresource == Some(Subresource::Status);
        caveats.extend(has_copies.then_some(InputCaveat::LaterCopiesIgnored));

        let namespace = self.namespace(&kind, live.as_ref(), &body);
        let name = live.as_ref().unwrap_or(&body).metadata("name");
        let key = ObjectKey {
            name: name.into(),
            namespace: namespace.into(),
            ..ObjectKey::first_of(kind.group(), &kind.name)
        };
        if let Some(stored) = &mut stored {
            complete_identity(stored, &body.value, namespace);
            let has_owners =
                |object: &Value| !object["metadata"]["managedFields"].items().is_empty();
            let is_swapped =
                body.name == InputName::Config && has_owners(&body.value) && !has_owners(stored);
            caveats.extend(is_swapped.then_some(InputCaveat::InputsSwapped));
        }
        Ok(Resolved {
            now: self
                .options
                .now
                .unwrap_or_else(|| just_after(stored.as_ref())),
            stale_cache: self.stale_cache(&kind, stored.as_ref()),
            address: Address { kind, key },
            parsed: self,
            live,
            body,
            stored,
            caveats,
            edits_text: true,
            lists_changes: true,
            lists_new_values: true,
        })
    }

    fn is_scale(&self) -> bool {
        self.options.subresource == Some(Subresource::Scale)
    }

    /// The server reads the first value of an apply's JSON, and no more.
    fn has_copies(&self) -> bool {
        let [first, later @ ..] = &self.bodies[..] else {
            return false;
        };
        matches!(self.client, Client::Api(Verb::Apply))
            && !later.is_empty()
            && later.iter().all(|later| later.is_copy_of(first))
    }

    fn pair(&self, has_copies: bool) -> Result<(Option<Manifest>, Manifest), InputError> {
        let (lives, mut bodies) = (self.lives.clone(), self.bodies.clone());
        if let ([live], [_, ..]) = (&lives[..], &bodies[..]) {
            live.check_whole()?;
        }
        if self.client.manner().is_patch() {
            let live = (!lives.is_empty())
                .then(|| single(lives, InputName::Live))
                .transpose()?;
            return Ok((live, single(bodies, self.body_name())?));
        }
        if has_copies {
            bodies.truncate(1);
        }
        pair(lives, bodies, self.body_name(), self.is_scale())
    }

    fn endpoint(
        &self,
        release: Release,
        live: Option<&Manifest>,
        body: &Manifest,
    ) -> Result<Endpoint, InputError> {
        let is_patch = self.client.manner().is_patch();
        let has_type = !body.kind().is_empty() && !body.value["apiVersion"].text().is_empty();
        let typed = match live {
            Some(live) if is_patch || self.is_scale() || !has_type => live,
            // Nothing says what the missing object is, and the answer is 404 whatever it is.
            None if self.is_scale() || is_patch && !has_type => {
                return Ok(Endpoint {
                    kind: Kind::unknown(release),
                    live: None,
                    caveats: Vec::new(),
                });
            }
            _ => body,
        };
        let mut endpoint = Endpoint::new(release, self.schema.as_ref(), typed)?;
        live.into_iter()
            .try_for_each(|live| endpoint.read(live, self.history.is_live_exact))?;
        Ok(endpoint)
    }

    /// Empty for a kind that has none. Where the schema does not say, the objects do.
    fn namespace<'a>(
        &'a self,
        kind: &Kind,
        live: Option<&'a Manifest>,
        body: &'a Manifest,
    ) -> &'a str {
        let of_objects = live
            .into_iter()
            .chain([body])
            .map(|object| object.metadata("namespace"));
        let named = of_objects
            .chain(self.options.namespace.as_deref())
            .find(|namespace| !namespace.is_empty());
        let is_namespaced = match (kind.resource().namespaced, live) {
            (Some(known), _) => known,
            (None, Some(live)) if !live.metadata("uid").is_empty() => {
                !live.metadata("namespace").is_empty()
            }
            (None, _) => named.is_some(),
        };
        if is_namespaced {
            named.unwrap_or("default")
        } else {
            ""
        }
    }

    /// The cached object as the endpoint reads it.
    fn stale_cache(&self, kind: &Kind, live: Option<&Value>) -> Option<StaleCache> {
        let cache = self.history.stale_cache.as_ref()?;
        let mut object = kind.codec().stored(&cache.object, &mut Vec::new()).ok()?;
        if let Some(live) = live {
            complete_identity(&mut object, &Value::Null, "");
            ["uid", "namespace"]
                .iter()
                .for_each(|key| object.copy_in(&["metadata", key], live));
        }
        Some(StaleCache {
            object,
            retries: cache.retries,
        })
    }
}

/// A live object that was written by hand lacks what the server assigns. It is taken to agree with
/// the body on those.
fn complete_identity(live: &mut Value, body: &Value, namespace: &str) {
    if !namespace.is_empty() && live["metadata"]["namespace"].is_null() {
        live.set_in(&["metadata", "namespace"], namespace);
    }
    for key in ["resourceVersion", "uid"] {
        if live["metadata"][key].is_null() && !body["metadata"][key].text().is_empty() {
            live.copy_in(&["metadata", key], body);
        }
    }
    if live["metadata"]["resourceVersion"].is_null() {
        live.set_in(&["metadata", "resourceVersion"], "1");
    }
}

/// A second after the last write that an object records.
pub(crate) fn just_after(live: Option<&Value>) -> Time {
    const FIRST_WRITE: i64 = 1_735_689_600;
    let metadata = &live.unwrap_or(&Value::Null)["metadata"];
    let times = metadata["managedFields"]
        .items()
        .iter()
        .map(|entry| &entry["time"])
        .chain([&metadata["creationTimestamp"]]);
    let last = times
        .filter_map(|time| time.as_str()?.parse::<Time>().ok())
        .max();
    Time::from_unix_seconds(last.map_or(FIRST_WRITE, |last| last.unix_seconds() + 1))
}
