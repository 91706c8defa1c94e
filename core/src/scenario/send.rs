//! A write on a cluster: each of its objects is sent to its twin, as in a scenario of its own.

use std::collections::HashMap;
use std::sync::Arc;

use super::Step;
use super::round::{Objects, Run, Turn, look_up, namesakes};
use super::walk::Timeline;
use super::world::{World, objects_of};
use crate::cluster::{Definitions, ObjectKey};
use crate::explain::{Code, Explained, Finding};
use crate::manifests::{ErrorCode, Input, InputError, InputName, Manifest, Schema};
use crate::rehearsal::DeployEffect;
use crate::request::Method;
use crate::server::WriteEffect;
use crate::value::Value;

/// The schema of each CRD in the cluster that a step has needed, by the least key of its kind.
type Served = HashMap<ObjectKey, Option<Schema>>;

impl World {
    pub fn send(
        &self,
        step: &Step,
        method: Method,
        objects: &mut Objects,
        explain: bool,
    ) -> Result<Run, InputError> {
        let (mut run, mut served) = (Run::default(), Served::new());
        if step.needs_target() {
            let key = target(step, objects)?;
            run.turns
                .push(self.turn(step, key, None, objects, &mut served, explain));
        } else {
            let bodies = objects_of(Some(&step.body), method.body_name())?;
            if bodies.is_empty() {
                let message = "There is no object here. Paste one as YAML or JSON.";
                return Err(InputError::new(
                    ErrorCode::EmptyInput,
                    method.body_name(),
                    message,
                ));
            }
            for body in bodies.iter() {
                let key = twin(step, body, objects)?;
                // One object keeps its whole text, in which a fix can do more than change values.
                let own = (bodies.len() > 1).then_some(body);
                let turn = self.turn(step, key, own, objects, &mut served, explain);
                run.turns.push(Turn {
                    named: body.key(),
                    ..turn
                });
            }
            run.findings
                .extend(self.nothing_live(&run).filter(|_| explain));
        }
        run.has_failed = run
            .turns
            .iter()
            .any(|turn| turn.effect == DeployEffect::Refused);
        Ok(run)
    }

    /// Sends `body`, or else the step's whole body, to the object at a key.
    fn turn(
        &self,
        step: &Step,
        mut key: ObjectKey,
        body: Option<&Manifest>,
        objects: &mut Objects,
        served: &mut Served,
        explain: bool,
    ) -> Turn {
        let stored = objects.get(&key);
        let live = self
            .given
            .get(&key)
            .filter(|given| stored.is_some_and(|now| now.is_same(&given.value)));
        let mut timeline = Timeline {
            server: self.server.clone(),
            schema: Ok(self.schema_for(&key, objects, served)),
            cache: self.cache,
            after: self
                .history
                .iter()
                .map(|past| look_up(past, &key).cloned().map(Input::from))
                .collect(),
            versions: self.versions(&key, stored),
            is_written: live.is_none(),
        };
        if let Some((newest, live)) = timeline.versions.last_mut().zip(live) {
            *newest = alone(live);
        }
        let mut played = match body {
            Some(body) => timeline.play(&step.with_body(alone(body)), explain),
            None => timeline.play(step, explain),
        };
        if let Err(error) = &mut played.result {
            let source = if error.input == InputName::Live {
                live
            } else {
                body
            };
            if let Some(origin) = source.and_then(|source| source.origin.as_ref()) {
                let position = error
                    .position()
                    .and_then(|position| origin.in_file(position));
                *error = error.clone().at(position.or(origin.start));
            }
        }
        if let Ok(Explained {
            result: Ok(object),
            effect,
            ..
        }) = &played.result
        {
            let objects = Arc::make_mut(objects);
            objects.remove(&key);
            key = ObjectKey::of(object);
            if *effect != WriteEffect::Deleted {
                objects.insert(key.clone(), object.clone());
            }
        }
        Turn {
            named: key.clone(),
            key,
            effect: played
                .result
                .as_ref()
                .map_or(DeployEffect::Refused, |answer| answer.effect.into()),
            holds_data: false,
            restarts_pods: false,
            played,
            body: body.cloned(),
            live: live.cloned(),
            definition: None,
        }
    }

    /// Each version that has been stored of an object since it was last created, oldest first.
    fn versions(&self, key: &ObjectKey, now: Option<&Value>) -> Vec<Input> {
        let past = self.history.iter().rev().map(|past| look_up(past, key));
        let mut versions: Vec<&Value> = [now]
            .into_iter()
            .chain(past)
            .map_while(|object| object)
            .collect();
        versions.dedup_by_key(|object| {
            object["metadata"]["resourceVersion"]
                .as_str()
                .unwrap_or("1")
        });
        versions
            .into_iter()
            .rev()
            .cloned()
            .map(Input::from)
            .collect()
    }

    fn schema_for(
        &self,
        key: &ObjectKey,
        objects: &Objects,
        served: &mut Served,
    ) -> Option<Schema> {
        let given = self.schema.clone().unwrap_or_default();
        if !self.serves_crds {
            return given;
        }
        let kind = ObjectKey::first_of(&key.group, &key.kind);
        let is_built_in = self
            .server
            .release
            .built_in()
            .resource(&key.group, &key.kind)
            .is_some();
        let describes =
            |schema: &Schema| schema.catalog().position(&key.group, &key.kind).is_some();
        let of_crd = || {
            let mut crds = objects
                .range(ObjectKey::first_of("apiextensions.k8s.io", "CustomResourceDefinition")..);
            let (_, crd) =
                crds.find(|(_, crd)| Definitions::defined_by(crd).as_ref() == Some(&kind))?;
            let schema = Schema::load([crd.clone().into()]).ok()?;
            Some(schema.on(self.server.release))
        };
        match given.filter(describes) {
            None if !is_built_in => served.entry(kind.clone()).or_insert_with(of_crd).clone(),
            given => given,
        }
    }

    /// Right for new objects, and just what a failed or mistaken export would look like.
    fn nothing_live(&self, run: &Run) -> Option<Finding> {
        let has_twin = run.turns.iter().any(|turn| turn.played.live.is_some());
        let message = "No live object has the kind, name and namespace of any of these, so all \
                       are taken as new. If they exist already, check the live objects and the \
                       namespace.";
        (!has_twin && !self.given.is_empty()).then(|| Finding::warning(Code::NothingLive, message))
    }
}

/// An object's own stretch of text, unless that leans on what is around it in its file.
fn alone(object: &Manifest) -> Input {
    let again = Manifest::objects(&object.input, object.name).unwrap_or_default();
    match &again[..] {
        [only] if only.value == object.value => object.input.clone(),
        _ => object.value.clone().into(),
    }
}

/// The key of the object that a manifest is for. If there is none yet, it is the manifest's own.
fn twin(step: &Step, body: &Manifest, objects: &Objects) -> Result<ObjectKey, InputError> {
    let key = body.key();
    let usual = key.in_namespace(step.options.namespace.as_deref().unwrap_or("default"));
    if objects.contains_key(&key) {
        return Ok(key);
    }
    if key.namespace.is_empty() && objects.contains_key(&usual) {
        return Ok(usual);
    }
    match namesakes(objects, &key).take(2).collect::<Vec<_>>()[..] {
        [(first, _), (second, _)] => {
            let message =
                format!("This could be {first} or {second}. Give it or the step a namespace.");
            Err(body.error(ErrorCode::SeveralObjects, &[], message))
        }
        [(only, _)] => Ok(only.clone()),
        _ => Ok(key),
    }
}

/// The key of the object that a patch, edits or a `Scale` are for. One that is missing gets a 404.
fn target(step: &Step, objects: &Objects) -> Result<ObjectKey, InputError> {
    let keys: Vec<&ObjectKey> = match &step.target {
        Some(title) => {
            let exact = objects.keys().find(|key| key.to_string() == *title);
            exact.map_or_else(
                || objects.keys().filter(|key| is_titled(key, title)).collect(),
                |key| vec![key],
            )
        }
        None => objects.keys().collect(),
    };
    match keys[..] {
        [] => Ok(ObjectKey::default()),
        [only] => Ok(only.clone()),
        [first, second, ..] => {
            let message =
                format!("This could be for {first} or {second}. Name one as the step's target.");
            Err(InputError::new(
                ErrorCode::SeveralObjects,
                InputName::Scenario,
                message,
            ))
        }
    }
}

/// Whether a title fits a key: `Deployment web`, where either may lack the namespace, or with the
/// group after it, as in `Gateway prod/web (example.com)`.
fn is_titled(key: &ObjectKey, title: &str) -> bool {
    let group = if key.group.is_empty() {
        "core"
    } else {
        &key.group
    };
    let title = title.strip_suffix(&format!(" ({group})")).unwrap_or(title);
    let Some(name) = title.strip_prefix(&format!("{} ", key.kind)) else {
        return false;
    };
    let (namespace, name) = name.split_once('/').unwrap_or(("", name));
    key.may_be(&ObjectKey {
        name: name.into(),
        namespace: namespace.into(),
        ..key.clone()
    })
}
