//! Playing a scenario on a cluster, where a step may concern many objects.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::deploy::Deployed;
use super::round::{Objects, Round, Run};
use super::server::Server;
use super::walk::{Loader, is_blank};
use super::{Cache, Scenario, Step};
use crate::cluster::ObjectKey;
use crate::manifests::{File, Input, InputError, InputName, Manifest, Manifests, Schema};
use crate::value::Value;

/// What the cluster has been so far.
pub(super) struct World {
    pub server: Server,
    pub schema: Result<Option<Schema>, InputError>,
    pub cache: Cache,
    /// The scenario's own dump, until a step has changed the cluster.
    pub dump: Option<Input>,
    /// Its objects, with their texts.
    pub given: HashMap<ObjectKey, Manifest>,
    /// The cluster at the start, and after each step so far.
    pub history: Vec<Objects>,
    /// What each tool has deployed.
    pub deployed: Vec<Deployed>,
    /// The objects that tools have made to keep that in. Only a later deploy sees them.
    pub records: BTreeMap<ObjectKey, Value>,
    /// Whether a CRD in the cluster describes the objects that the schema does not.
    pub serves_crds: bool,
}

impl Scenario {
    /// Plays each step on a cluster, whichever version the scenario is of. `load` is called once
    /// for each schema, and `explain` with each step's index.
    pub(crate) fn rounds(&self, load: Loader, explain: &dyn Fn(usize) -> bool) -> Vec<Round> {
        let dump = self.live.clone().filter(|live| !is_blank(live));
        let read = objects_of(dump.as_ref(), InputName::Live);
        let given: HashMap<_, _> = read
            .iter()
            .flat_map(|all| all.iter())
            .map(|one| (one.key(), one.clone()))
            .collect();
        let start = given
            .iter()
            .map(|(key, live)| (key.clone(), live.value.clone()));
        let mut world = World {
            server: self.server(),
            schema: self.load_schema(&self.schema, load),
            cache: self.cache,
            dump,
            history: vec![Arc::new(start.collect())],
            given,
            deployed: Vec::new(),
            records: BTreeMap::new(),
            serves_crds: self.is_on_cluster(),
        };
        let play = |(index, step): (usize, &Step)| {
            if let Some(inputs) = &step.schema {
                world.schema = self.load_schema(inputs, load);
            }
            world.play(step, read.as_ref().err(), explain(index))
        };
        self.steps.iter().enumerate().map(play).collect()
    }
}

/// The objects of an input, each with its own stretch of the text.
pub(super) fn objects_of(input: Option<&Input>, name: InputName) -> Result<Manifests, InputError> {
    let files = Vec::from_iter(input.map(|input| File::new(name.as_str(), input.clone())));
    Manifests::read(&files, name)
}

impl World {
    pub fn objects(&self) -> Objects {
        self.history.last().cloned().unwrap_or_default()
    }

    fn play(&mut self, step: &Step, fault: Option<&InputError>, explain: bool) -> Round {
        self.cache = step.cache.unwrap_or(self.cache);
        let before = self.objects();
        let mut after = before.clone();
        let fault = fault.or(self.schema.as_ref().err()).cloned();
        let result = match (fault, &step.deploy, step.method) {
            (Some(fault), ..) => Err(fault),
            (None, Some(deploy), _) => self.deploy(step, deploy, &mut after, explain),
            (None, None, Some(method)) => self.send(step, method, &mut after, explain),
            (None, None, None) => Ok(Run::default()),
        };
        if !Arc::ptr_eq(&before, &after) {
            self.dump = None;
        }
        self.history.push(after.clone());
        let schema = self.schema.clone().unwrap_or_default();
        Round {
            server: self.server.clone(),
            schema,
            result,
            before,
            after,
        }
    }
}
