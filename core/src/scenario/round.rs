//! How one step of a scenario on a cluster went, object by object.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use super::server::Server;
use super::walk::Played;
use crate::cluster::ObjectKey;
use crate::explain::{Explained, Finding};
use crate::manifests::{InputError, InputName, Manifest, Schema};
use crate::rehearsal::{DeployEffect, Rehearsal};
use crate::server::{Status, WriteEffect};
use crate::value::{Str, Value};

/// All the objects of a cluster at one moment.
pub(crate) type Objects = Arc<BTreeMap<ObjectKey, Value>>;

/// One step on a cluster.
#[derive(Clone)]
pub struct Round {
    /// The schema in force, if there is one and it could be loaded.
    pub schema: Option<Schema>,
    /// A step whose input as a whole is at fault changes nothing.
    pub result: Result<Run, InputError>,
    pub(crate) server: Server,
    pub(crate) before: Objects,
    pub(crate) after: Objects,
}

/// What a step did.
#[derive(Clone, Default)]
pub struct Run {
    /// Whether the client would report a failure. Some objects may have been written all the same.
    pub has_failed: bool,
    /// The field manager that a deploy tool wrote as.
    pub manager: Option<Str>,
    /// In the order in which the client took them. A step that writes nothing has none.
    pub turns: Vec<Turn>,
    /// About the step as a whole.
    pub findings: Vec<Finding>,
    /// What a deploy was asked.
    pub(crate) rehearsal: Option<Rehearsal>,
}

/// What a step did to one object.
#[derive(Clone)]
pub struct Turn {
    /// Which object it is in the cluster.
    pub key: ObjectKey,
    /// The same as its manifest says it, which may leave out the namespace.
    pub named: ObjectKey,
    /// Input that cannot be used counts as refused.
    pub effect: DeployEffect,
    /// Whether data goes with the object when it is deleted.
    pub holds_data: bool,
    /// Whether its controller then replaces its Pods.
    pub restarts_pods: bool,
    /// Places and fixes are in the object's own stretch of each text. A deploy has no request.
    pub played: Played,
    pub(crate) body: Option<Manifest>,
    pub(crate) live: Option<Manifest>,
    /// The CRD, if it is one of several objects of a text.
    pub(crate) definition: Option<Manifest>,
}

impl Turn {
    /// The object that an input of its findings stands for.
    pub(crate) fn source(&self, input: InputName) -> Option<&Manifest> {
        match input {
            InputName::Live => self.live.as_ref(),
            InputName::Schema => self.definition.as_ref(),
            InputName::Request | InputName::Scenario => None,
            _ => self.body.as_ref(),
        }
    }
}

/// The objects that a key may mean, whatever their namespace if either lacks one.
pub(crate) fn namesakes<'a>(
    objects: &'a Objects,
    key: &ObjectKey,
) -> impl Iterator<Item = (&'a ObjectKey, &'a Value)> + use<'a> {
    let (unplaced, key) = (key.in_namespace(""), key.clone());
    let named = objects
        .range(unplaced.clone()..)
        .take_while(move |(other, _)| other.may_be(&unplaced));
    named.filter(move |(other, _)| other.may_be(&key))
}

/// The object at a key, or else the one that lacks only the namespace, having been written by hand.
pub(crate) fn look_up<'a>(objects: &'a Objects, key: &ObjectKey) -> Option<&'a Value> {
    objects
        .get(key)
        .or_else(|| objects.get(&key.in_namespace("")))
}

/// Objects as `kubectl get` prints several.
pub(crate) fn as_list<'a>(objects: impl Iterator<Item = &'a Value>) -> Value {
    let items = Value::list(objects.cloned());
    Value::map([
        ("apiVersion", "v1".into()),
        ("kind", "List".into()),
        ("items", items),
    ])
}

impl Run {
    /// The one turn of a write to one object.
    pub fn only_write(&self) -> Option<&Turn> {
        match &self.turns[..] {
            [only] if only.played.request.is_some() || only.played.result.is_err() => Some(only),
            _ => None,
        }
    }
}

impl Round {
    /// The step as one answer. For several objects, its object is a `List` of the whole cluster,
    /// and each object's findings say which it is.
    pub(crate) fn summed_up(self) -> Result<Explained, InputError> {
        let run = self.result?;
        if let Some(only) = run.only_write() {
            return only.played.result.clone();
        }
        let mut sum = self.server.read(Ok(as_list(self.after.values())));
        sum.findings = run.findings;
        let (mut refusal, mut said) = (None, HashSet::<_>::from_iter(sum.caveats.clone()));
        for Turn { key, played, .. } in run.turns {
            let Explained {
                result,
                warnings,
                caveats,
                findings,
                ..
            } = played.result?;
            refusal = refusal.or(result.err());
            sum.warnings.extend(warnings);
            sum.caveats.extend(
                caveats
                    .into_iter()
                    .filter(|caveat| said.insert(caveat.clone())),
            );
            sum.findings.extend(
                findings
                    .into_iter()
                    .map(|finding| of_one_among_many(&key, finding)),
            );
        }
        if run.has_failed {
            let stop = || Status::new(400, "BadRequest", "The tool stops by itself.".into());
            sum.result = Err(refusal.unwrap_or_else(stop));
        }
        sum.effect = match () {
            _ if run.has_failed => WriteEffect::Refused,
            _ if self.before == self.after => WriteEffect::Unchanged,
            _ if self.before.is_empty() => WriteEffect::Created,
            _ => WriteEffect::Updated,
        };
        Ok(sum)
    }
}

/// Places and fixes are of one object's own text, which a caller of `replay` does not have.
pub(super) fn of_one_among_many(key: &ObjectKey, finding: Finding) -> Finding {
    Finding {
        message: format!("{key}: {}", finding.message),
        spot: finding.spot.map(|(input, _)| (input, None)),
        related: Vec::new(),
        fixes: Vec::new(),
        ..finding
    }
}
