//! A step that deploys a release with a tool: a rehearsal on the cluster that earlier steps left.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::Step;
use super::round::{Objects, Run, Turn, as_list};
use super::walk::Played;
use super::world::World;
use crate::batch::Sources;
use crate::clients::Tool;
use crate::cluster::ObjectKey;
use crate::manifests::{Input, InputError};
use crate::rehearsal::{Rehearsal, Row, Stage};
use crate::value::Str;

/// A tool, and what it is asked. The members mean what those of a [`Rehearsal`] do.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deploy {
    /// What deploys the step's manifests.
    pub tool: Tool,
    /// The name of the Helm release, the Argo CD application or the Flux Kustomization.
    pub release: Option<String>,
    /// What was deployed last. It defaults to what an earlier step deployed of this release.
    pub previous: Option<Input>,
    /// Whether the tool applies on the server.
    pub server_side: Option<bool>,
    /// Whether the tool's applies take fields from their owners.
    pub force_conflicts: Option<bool>,
    /// Whether Helm adopts objects that are not its own.
    pub take_ownership: Option<bool>,
    /// Whether the tool replaces each object whole.
    pub replace: Option<bool>,
    /// Whether the tool deletes what the manifests no longer have.
    pub prune: Option<bool>,
}

impl Deploy {
    /// A tool with its own defaults.
    pub fn new(tool: Tool) -> Deploy {
        Deploy {
            tool,
            release: None,
            previous: None,
            server_side: None,
            force_conflicts: None,
            take_ownership: None,
            replace: None,
            prune: None,
        }
    }
}

/// What a tool remembers of an earlier step.
pub(super) struct Deployed {
    tool: Tool,
    release: Option<Str>,
    manifests: Input,
}

impl Deployed {
    /// Helm 4 goes on from the records of Helm 3. A step that names no release means the last one.
    fn is_of(&self, deploy: &Deploy) -> bool {
        let is_named = deploy
            .release
            .as_deref()
            .is_none_or(|name| self.release.as_deref() == Some(name));
        self.tool.name() == deploy.tool.name() && is_named
    }
}

impl World {
    pub fn deploy(
        &mut self,
        step: &Step,
        deploy: &Deploy,
        objects: &mut Objects,
        explain: bool,
    ) -> Result<Run, InputError> {
        let rehearsal = self.rehearsal(step, deploy, explain);
        let (stage, rows, findings) = rehearsal.play()?;
        let after = stage
            .after
            .objects()
            .filter(|(key, _)| !self.records.contains_key(key));
        let mut after: BTreeMap<_, _> = after
            .map(|(key, object)| (key.clone(), object.clone()))
            .collect();
        for record in stage
            .deployer
            .records(&stage.after, &stage.deploy, &stage.run)
        {
            let key = ObjectKey::of(&record);
            let home = if after.contains_key(&key) {
                &mut after
            } else {
                &mut self.records
            };
            home.insert(key, record);
        }
        *objects = Arc::new(after);
        if !stage.run.has_failed {
            let (release, manifests) = (stage.deploy.release.clone(), step.body.clone());
            self.deployed.push(Deployed {
                tool: deploy.tool,
                release,
                manifests,
            });
        }
        let delivery = stage
            .run
            .steps
            .iter()
            .find_map(|step| step.action.delivery());
        Ok(Run {
            has_failed: stage.run.has_failed,
            manager: delivery.map(|delivery| delivery.manager.clone()),
            turns: rows.into_iter().map(|row| turn(&stage, row)).collect(),
            findings,
            rehearsal: Some(rehearsal),
        })
    }

    fn rehearsal(&self, step: &Step, deploy: &Deploy, explain: bool) -> Rehearsal {
        let last = self
            .deployed
            .iter()
            .rfind(|deployed| deployed.is_of(deploy));
        let last_release = || last?.release.as_ref().map(Str::to_string);
        let objects = self.objects();
        let worked_out = || {
            (!objects.is_empty())
                .then(|| as_list(objects.values().chain(self.records.values())).into())
        };
        let schema = self
            .schema
            .iter()
            .flatten()
            .flat_map(|schema| schema.inputs());
        let server = self.server.kubernetes.clone();
        Rehearsal {
            live: Vec::from_iter(self.dump.clone().or_else(worked_out)),
            previous: deploy
                .previous
                .clone()
                .or_else(|| Some(last?.manifests.clone())),
            schema: schema.cloned().collect(),
            release: deploy.release.clone().or_else(last_release),
            namespace: step.options.namespace.clone(),
            server_side: deploy.server_side,
            force_conflicts: deploy.force_conflicts,
            take_ownership: deploy.take_ownership,
            replace: deploy.replace,
            prune: deploy.prune,
            // A scenario that names no version is of 1.34, and a rehearsal of the newest.
            kubernetes: server
                .version
                .or_else(|| Some(self.server.release.to_string())),
            feature_gates: server.feature_gates,
            runtime_config: server.runtime_config,
            now: step.options.now,
            explain,
            ..Rehearsal::new(deploy.tool, step.body.clone())
        }
    }
}

fn turn(stage: &Stage, row: Row) -> Turn {
    let holds_data = row.holds_data();
    let Row {
        key,
        manifest,
        effect,
        before,
        after,
        restarts_pods,
        request,
        mut explained,
    } = row;
    let body = manifest.and_then(|index| stage.setup.manifests.get(index));
    let live = stage.live(&key);
    let workspace = &stage.setup.workspace;
    let kind = body.or(live).and_then(|object| workspace.kind(object).ok());
    // Where nothing is written, the answer shows the object as it stays, or as it was when it went.
    if let (None, Ok(object)) = (&request, &mut explained.result) {
        *object = after.or(before.clone()).unwrap_or_default();
    }
    Turn {
        named: body.map_or(key.clone(), |body| body.key()),
        key,
        effect,
        holds_data,
        restarts_pods,
        played: Played {
            release: stage.after.release,
            schema: kind.and_then(|kind| workspace.schema(&kind)),
            live: before.map(Input::from),
            request: None,
            result: Ok(explained),
        },
        body: body.cloned(),
        live: live.cloned(),
        definition: request
            .as_ref()
            .and_then(|request| Sources::of(request).schema)
            .cloned(),
    }
}
