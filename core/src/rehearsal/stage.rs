//! Reads a rehearsal's inputs into a cluster and a release, and has the tool deploy the one to the
//! other.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::{Files, Rehearsal};
use crate::batch::{Workspace, read_some};
use crate::clients::{
    Client, Deploy, Deployer, Flags, Item, Run, SetupError, Step, Tool, ToolClient,
};
use crate::cluster::{Cluster, ObjectKey};
use crate::manifests::{ErrorCode, File, Input, InputError, InputName, Manifest, Manifests};
use crate::request::{InputCaveat, Resolved, WriteOptions, identifying, just_after};
use crate::server::Verb;
use crate::text::Printout;
use crate::value::{Str, Value};

/// All that is known before the tool writes anything.
pub(crate) struct Setup {
    pub tool: Tool,
    /// Its cluster stays as it was before the run.
    pub workspace: Workspace,
    pub manifests: Manifests,
    pub dump: Manifests,
    pub printout: Printout,
    pub explains: bool,
    /// See [`Resolved::edits_text`].
    pub edits_text: bool,
    /// See [`Resolved::lists_changes`].
    pub lists_changes: bool,
}

pub(crate) struct Stage {
    pub setup: Setup,
    /// For each manifest, a request to send it to its live object. One of a kind that is not
    /// served has none.
    pub requests: Vec<Option<Resolved>>,
    pub deploy: Deploy,
    pub deployer: Arc<dyn Deployer>,
    pub run: Run,
    /// The cluster that the run leaves.
    pub after: Cluster,
    previous: HashMap<ObjectKey, Item>,
    /// The position of the tool's settings, if they are among the manifests.
    settings: Option<usize>,
    /// For each set of flags that a fix has, the objects that are refused because of them.
    pub(super) refused_under: RefCell<Vec<(Flags, String)>>,
}

fn bad_option(message: String) -> InputError {
    InputError::new(ErrorCode::BadOption, InputName::Request, message)
}

/// The kinds that the comments at the top of a dump say its cluster lacks, each as in
/// `# Not served: example.com/v1 Widget`.
fn unlisted(dumps: &[File]) -> Vec<(Str, Str)> {
    let mut kinds = Vec::new();
    for dump in dumps {
        let Input::Text(text) = &dump.input else {
            continue;
        };
        for line in text.lines().take_while(|line| line.starts_with('#')) {
            let named = (line.strip_prefix("# Not served: ")).and_then(|rest| rest.split_once(' '));
            kinds.extend(named.map(|(api_version, kind)| (api_version.into(), kind.into())));
        }
    }
    kinds
}

impl Setup {
    pub fn read(rehearsal: &Rehearsal, files: &Files) -> Result<Setup, InputError> {
        let manifests = File::split_by(&files.manifests, rehearsal.tool.splitter())?;
        if rehearsal.tool.validates_files() {
            manifests.iter().try_for_each(File::check_lists)?;
        }
        let manifests = read_some(&manifests, InputName::Config)?;
        let dump = Manifests::read(&files.live, InputName::Live)?;
        let last_write = dump.iter().map(|live| just_after(Some(&live.value))).max();
        let now = rehearsal
            .now
            .or(last_write)
            .unwrap_or_else(|| just_after(None));
        let (mut workspace, given) = Workspace::new(&rehearsal.server(), now, &files.schema)?;
        workspace.load(&dump)?;
        [&dump, &given]
            .into_iter()
            .for_each(|objects| workspace.define(objects));
        workspace.expect(&manifests);
        workspace.cluster.definitions.unlisted = unlisted(&files.live);
        let texts = files.manifests.iter().filter_map(|file| match &file.input {
            Input::Text(text) => Some(&**text),
            Input::Value(_) => None,
        });
        let printout = Printout::of(texts);
        Ok(Setup {
            tool: rehearsal.tool,
            workspace,
            manifests,
            dump,
            printout,
            explains: rehearsal.explain,
            edits_text: true,
            lists_changes: true,
        })
    }

    /// The namespace that the user gave, or else the one that Helm has printed.
    pub fn named_namespace(&self, rehearsal: &Rehearsal) -> Option<String> {
        let given = rehearsal.namespace.clone().filter(|name| !name.is_empty());
        given.or_else(|| self.printout.namespace.as_ref().map(ToString::to_string))
    }

    /// The release as the user gave it, and the tool, which has filled in the rest.
    pub fn load(
        &self,
        rehearsal: &Rehearsal,
        files: &Files,
        namespace: &str,
    ) -> Result<(Deploy, Arc<dyn Deployer>), InputError> {
        let cluster = &self.workspace.cluster;
        let item = |manifest: &Manifest| Item {
            template: manifest
                .origin
                .as_ref()
                .and_then(|origin| origin.template.clone()),
            list: manifest.list.clone(),
            ..Item::new(cluster, namespace, manifest.value.clone())
        };
        let items = |manifests: &Manifests| -> Vec<Item> { manifests.iter().map(item).collect() };
        let previous = files
            .previous
            .as_ref()
            .map(|files| {
                Manifests::read(
                    &File::split_by(files, self.tool.splitter())?,
                    InputName::Config,
                )
            })
            .transpose()?;
        let mut deploy = Deploy {
            release: rehearsal
                .release
                .as_deref()
                .filter(|name| !name.is_empty())
                .map(Into::into),
            namespace: namespace.into(),
            is_namespace_given: rehearsal
                .namespace
                .as_ref()
                .is_some_and(|name| !name.is_empty()),
            manifests: items(&self.manifests),
            previous: previous.as_ref().map(items),
            flags: rehearsal.flags(),
            printout: self.printout.clone(),
        };
        let deployer = self
            .tool
            .load(cluster, &mut deploy)
            .map_err(|error| self.error(error))?;
        Ok((deploy, deployer))
    }

    /// The dump may fit several namespaces, which does no harm if the tool's settings choose one.
    pub fn implied_namespace(
        &self,
        rehearsal: &Rehearsal,
        files: &Files,
    ) -> Result<String, InputError> {
        self.workspace
            .implied_namespace(&self.manifests)
            .or_else(|error| {
                let (deploy, _) = self.load(rehearsal, files, "default")?;
                if deploy.is_namespace_given {
                    Ok("default".into())
                } else {
                    Err(error)
                }
            })
    }

    fn error(&self, error: SetupError) -> InputError {
        match error {
            SetupError::Flags(message) => bad_option(message),
            SetupError::Record(key, message) => {
                let message = format!("{key} cannot be used. {message}");
                match self
                    .dump
                    .iter()
                    .chain(self.manifests.iter())
                    .find(|object| object.key().may_be(&key))
                {
                    Some(record) => record.error(ErrorCode::InvalidRecord, &[], message),
                    None => InputError::new(ErrorCode::InvalidRecord, InputName::Live, message),
                }
            }
        }
    }

    /// Pairs each manifest with its live object, in the namespace in which the tool is going to
    /// look for it.
    fn resolve(&mut self, deploy: &mut Deploy) -> Result<Vec<Option<Resolved>>, InputError> {
        let each = self
            .manifests
            .iter()
            .zip(&mut deploy.manifests)
            .map(|(manifest, item)| {
                ["apiVersion", "kind"]
                    .into_iter()
                    .try_for_each(|key| identifying(manifest, &[key]).map(drop))?;
                match self.workspace.kind(manifest) {
                    Err(error) if error.input == InputName::Schema => return Err(error),
                    // What that means for the run is for the tool to say.
                    Err(_) => return Ok(None),
                    Ok(_) => {}
                }
                let namespace = if item.key.namespace.is_empty() {
                    &deploy.namespace
                } else {
                    &item.key.namespace
                };
                let options = WriteOptions {
                    namespace: Some(namespace.to_string()),
                    ..WriteOptions::default()
                };
                // Only a create can do without a name.
                let verb = if manifest.metadata("generateName").is_empty() {
                    Verb::Apply
                } else {
                    Verb::Create
                };
                let resolved = self.workspace.resolve(
                    Client::Api(verb),
                    &options,
                    &placed(manifest, &item.key),
                )?;
                item.key = resolved.address.key.clone();
                Ok(Some(resolved))
            });
        each.collect()
    }
}

/// A tool may put an object into another namespace than its manifest names.
fn placed(manifest: &Manifest, key: &ObjectKey) -> Manifest {
    let mut manifest = manifest.clone();
    if !manifest.key().shares_namespace(key) {
        manifest
            .value
            .set_in(&["metadata", "namespace"], key.namespace.clone());
    }
    manifest
}

impl Stage {
    pub fn run(rehearsal: &Rehearsal, files: &Files) -> Result<Stage, InputError> {
        let mut setup = Setup::read(rehearsal, files)?;
        let namespace = match setup.named_namespace(rehearsal) {
            Some(given) => given,
            None => setup.implied_namespace(rehearsal, files)?,
        };
        setup.workspace.place_in(&namespace, &setup.manifests);
        let (mut deploy, deployer) = setup.load(rehearsal, files, &namespace)?;
        let requests = setup.resolve(&mut deploy)?;
        let mut after = setup.workspace.cluster.clone();
        let run = deployer.run(&mut after, &deploy);
        let previous = deploy
            .previous
            .iter()
            .flatten()
            .map(|item| (item.key.clone(), item.clone()))
            .collect();
        let settings = deploy
            .manifests
            .iter()
            .rposition(|item| Some(&item.key) == deployer.settings());
        Ok(Stage {
            setup,
            requests,
            deploy,
            deployer,
            run,
            after,
            previous,
            settings,
            refused_under: RefCell::default(),
        })
    }

    pub fn manifest(&self, step: &Step) -> Option<&Manifest> {
        self.setup.manifests.get(step.manifest?)
    }

    /// The object as the dump has it, with its text.
    pub fn live(&self, key: &ObjectKey) -> Option<&Manifest> {
        self.setup.workspace.given(key)
    }

    /// The Application or the Kustomization, with its text.
    pub fn settings(&self) -> Option<&Manifest> {
        self.settings
            .and_then(|index| self.setup.manifests.get(index))
            .or_else(|| self.live(self.deployer.settings()?))
    }

    /// The objects that the last deploy had, and this one does not.
    pub fn dropped(&self) -> HashSet<&ObjectKey> {
        let kept: HashSet<_> = self.deploy.manifests.iter().map(|item| &item.key).collect();
        (self.previous.keys())
            .filter(|key| !kept.contains(key))
            .collect()
    }

    /// The release, cut down to what concerns one object besides its manifest.
    pub fn deploy_of(&self, key: &ObjectKey) -> Deploy {
        let Deploy {
            release,
            namespace,
            is_namespace_given,
            previous,
            flags,
            ..
        } = &self.deploy;
        let previous = previous
            .as_ref()
            .map(|_| Vec::from_iter(self.previous.get(key).cloned()));
        Deploy {
            release: release.clone(),
            namespace: namespace.clone(),
            is_namespace_given: *is_namespace_given,
            manifests: Vec::new(),
            previous,
            flags: *flags,
            ..Deploy::default()
        }
    }

    /// The request that a step's write answers, with the tool as its client. It meets `before`.
    pub fn request(
        &self,
        step: &Step,
        before: Option<&Value>,
    ) -> Result<Option<Resolved>, InputError> {
        let Some(first) = step
            .manifest
            .and_then(|index| self.requests.get(index)?.as_ref())
        else {
            return Ok(None);
        };
        let is_first = match (&first.stored, before) {
            (Some(stored), Some(before)) => stored.is_same(before),
            (stored, before) => stored.is_none() && before.is_none(),
        };
        let mut resolved = first.clone();
        if !is_first {
            let live = before.map(|before| Manifest::of_value(before.clone(), InputName::Live));
            resolved = self.setup.workspace.request(
                first.parsed.client.clone(),
                &first.parsed.options,
                &first.body,
                live,
            )?;
        }
        resolved.edits_text = self.setup.edits_text;
        resolved.lists_changes = self.setup.lists_changes;
        resolved.lists_new_values = self.setup.edits_text;
        // These hold for the whole run, and are said once.
        resolved
            .caveats
            .retain(|caveat| !matches!(caveat, InputCaveat::Approximated(_)));
        let client = ToolClient {
            tool: self.setup.tool,
            deployer: self.deployer.clone(),
            deploy: self.deploy_of(&step.key),
        };
        resolved.parsed.client = Client::Tool(Box::new(client));
        Ok(Some(resolved))
    }

    /// The whole run once more, on a copy of the cluster, after a change to the release such as
    /// another flag.
    pub fn rerun(&self, change: impl FnOnce(&mut Deploy)) -> Run {
        let mut deploy = self.deploy.clone();
        change(&mut deploy);
        self.deployer
            .run(&mut self.setup.workspace.cluster.clone(), &deploy)
    }

    /// One step once more, on a cluster that has only its object, after a change to the release or
    /// to that object.
    pub fn rerun_step(
        &self,
        step: &Step,
        change: impl FnOnce(&mut Deploy, &mut Option<Value>),
    ) -> Run {
        let (mut deploy, mut live) = (self.deploy_of(&step.key), step.before.clone());
        deploy.manifests.extend(
            step.manifest
                .and_then(|index| self.deploy.manifests.get(index))
                .cloned(),
        );
        change(&mut deploy, &mut live);
        let before = &self.setup.workspace.cluster;
        let mut cluster = Cluster::new(before.release, self.after.definitions.clone(), before.now);
        live.into_iter().for_each(|live| cluster.insert(live));
        self.deployer.run(&mut cluster, &deploy)
    }
}
