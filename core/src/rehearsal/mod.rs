//! A whole release, deployed by a tool's client to a copy of the cluster.
//!
//! `stage` reads the inputs and runs the tool. `rows` explains each of its steps, with the help of
//! that tool's file in `advice`, and `summary` says what they come to. `lookups` says what to fetch
//! from a real cluster. `upgrade` runs it all again on another release, and `divergence` finds what
//! differs.

mod advice;
mod divergence;
mod fixes;
mod lookups;
mod report;
mod rows;
mod stage;
mod summary;
mod upgrade;

pub(crate) use divergence::divergences;
pub use divergence::{Aspect, Divergence, Ending};
pub use lookups::Lookup;
pub use report::{Rehearsed, RehearsedObject};
pub use rows::DeployEffect;
pub(crate) use rows::Row;
pub(crate) use stage::Stage;
pub(crate) use upgrade::paired;
pub use upgrade::{Upgrade, UpgradeDifference};

use crate::batch::{Presentation, Presenter};
use crate::clients::{Flags, Tool};
use crate::explain::{Finding, Fix};
use crate::manifests::{File, Input, InputError};
use crate::request::Kubernetes;
use crate::value::Time;

/// A deploy to be tried. Make it with [`Rehearsal::new`], set the fields that matter, and
/// [`run`](Rehearsal::run) it.
///
/// ```
/// use fieldlens::{DeployEffect, Rehearsal, Tool};
///
/// let config_map = |name| format!("---\n{{apiVersion: v1, kind: ConfigMap, metadata: {{name: {name}}}}}\n");
/// let mut rehearsal = Rehearsal::new(Tool::Kubectl, config_map("new"));
/// rehearsal.live = vec![config_map("old").into()];
/// rehearsal.previous = Some(config_map("old").into());
/// let effects: Vec<_> = rehearsal.run()?.objects.iter().map(|object| object.effect).collect();
/// assert_eq!(effects, [DeployEffect::Created, DeployEffect::Kept]);
/// # Ok::<(), fieldlens::InputError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rehearsal {
    /// What deploys it.
    pub tool: Tool,
    /// As rendered: what the tool adds by itself is not in them.
    pub manifests: Vec<Input>,
    /// A dump of the cluster. It may hold CRDs, Helm's release Secrets, an Application or a
    /// Kustomization.
    pub live: Vec<Input>,
    /// What was deployed last, where the dump does not say.
    pub previous: Option<Input>,
    /// CRDs and other schemas, besides those in the dump and the manifests.
    pub schema: Vec<Input>,
    /// The name of the Helm release, the Argo CD application or the Flux Kustomization.
    pub release: Option<String>,
    /// For the manifests that name none. It defaults to that of their live objects.
    pub namespace: Option<String>,
    /// Whether the tool applies on the server. Like each of the next four, it defaults to what the
    /// tool's settings say.
    pub server_side: Option<bool>,
    /// Whether the tool's applies take fields from their owners.
    pub force_conflicts: Option<bool>,
    /// Whether Helm adopts objects that are not its own.
    pub take_ownership: Option<bool>,
    /// Whether the tool replaces each object whole.
    pub replace: Option<bool>,
    /// Whether the tool deletes what the manifests no longer have.
    pub prune: Option<bool>,
    /// The cluster's version, as `kubectl version` prints it. It defaults to the newest that is
    /// modelled.
    pub kubernetes: Option<String>,
    /// The value of its API server's `--feature-gates`.
    pub feature_gates: Option<String>,
    /// The value of its API server's `--runtime-config`.
    pub runtime_config: Option<String>,
    /// Another version, on which to try the same deploy to the same objects as well.
    pub upgrade_to: Option<String>,
    /// The time of the deploy. It defaults to a second after the dump's last write.
    pub now: Option<Time>,
    /// Whether to work out each object's changes, findings and fixes.
    pub explain: bool,
}

/// A rehearsal's inputs under their names.
#[derive(Clone, Default)]
pub struct Files {
    /// See [`Rehearsal::manifests`].
    pub manifests: Vec<File>,
    /// See [`Rehearsal::live`].
    pub live: Vec<File>,
    /// See [`Rehearsal::previous`].
    pub previous: Option<Vec<File>>,
    /// See [`Rehearsal::schema`].
    pub schema: Vec<File>,
}

impl Files {
    pub(crate) fn all(&self) -> impl Iterator<Item = &File> {
        self.manifests
            .iter()
            .chain(&self.live)
            .chain(self.previous.iter().flatten())
            .chain(&self.schema)
    }
}

/// `manifests`, or among several `manifests[1]`.
pub(crate) fn named(name: &str, inputs: &[Input]) -> Vec<File> {
    let name = |index| {
        if inputs.len() == 1 {
            name.to_owned()
        } else {
            format!("{name}[{index}]")
        }
    };
    inputs
        .iter()
        .enumerate()
        .map(|(index, input)| File::new(name(index), input.clone()))
        .collect()
}

impl Rehearsal {
    /// The [`file`](InputError::file) of a fault in [`previous`](Rehearsal::previous).
    #[doc(hidden)]
    pub const PREVIOUS: &str = "previous";

    /// A deploy to an empty cluster, with the tool's own defaults.
    pub fn new(tool: Tool, manifests: impl Into<Input>) -> Rehearsal {
        Rehearsal {
            tool,
            manifests: vec![manifests.into()],
            live: Vec::new(),
            previous: None,
            schema: Vec::new(),
            release: None,
            namespace: None,
            server_side: None,
            force_conflicts: None,
            take_ownership: None,
            replace: None,
            prune: None,
            kubernetes: None,
            feature_gates: None,
            runtime_config: None,
            upgrade_to: None,
            now: None,
            explain: false,
        }
    }

    /// Works out what the deploy would do. One that fails is an answer too; only input that cannot
    /// be used is an error.
    pub fn run(&self) -> Result<Rehearsed, InputError> {
        self.run_files(&self.files(), None, &mut |_, _| ())
    }

    /// The rehearsal to try again after one of its findings' fixes.
    pub fn amended(&self, fix: &Fix) -> Rehearsal {
        let (new, old) = (fix.request.clone(), self.clone());
        Rehearsal {
            manifests: new.manifests.unwrap_or(old.manifests),
            live: new.dump.unwrap_or(old.live),
            schema: new.schema.unwrap_or(old.schema),
            server_side: new.server_side.or(old.server_side),
            force_conflicts: new.force_conflicts.or(old.force_conflicts),
            take_ownership: new.take_ownership.or(old.take_ownership),
            replace: new.replace.or(old.replace),
            prune: new.prune.or(old.prune),
            kubernetes: new.kubernetes.or(old.kubernetes),
            feature_gates: new.feature_gates.or(old.feature_gates),
            runtime_config: new.runtime_config.or(old.runtime_config),
            ..old
        }
    }

    /// The same as [`run`](Rehearsal::run), on `files` in place of its own inputs. `progress` is
    /// told how many of how many objects have been explained.
    #[doc(hidden)]
    pub fn run_files(
        &self,
        files: &Files,
        presentation: Option<Presentation>,
        progress: &mut dyn FnMut(usize, usize),
    ) -> Result<Rehearsed, InputError> {
        let presenter = Presenter::new(presentation, files.all());
        let mut run = || {
            let mut stage = Stage::run(self, files)?;
            stage.setup.edits_text = presenter.shows_edits();
            stage.setup.lists_changes = !presenter.is_brief();
            let rows = rows::all(&stage, progress)?;
            let upgrade = self
                .upgrade_to
                .as_ref()
                .map(|version| Upgrade::new(self, version, files, (&stage, &rows), &presenter));
            Ok(Rehearsed {
                upgrade: upgrade.transpose()?,
                ..Rehearsed::new(&stage, rows, files, &presenter)
            })
        };
        run().map_err(|error| presenter.failure(error, files.all()))
    }

    /// The run, its rows and the findings about all of it, before they become a report.
    pub(crate) fn play(&self) -> Result<(Stage, Vec<Row>, Vec<Finding>), InputError> {
        let stage = Stage::run(self, &self.files())?;
        let rows = rows::all(&stage, &mut |_, _| ())?;
        let findings = summary::findings(&stage, &rows);
        Ok((stage, rows, findings))
    }

    pub(crate) fn files(&self) -> Files {
        Files {
            manifests: named("manifests", &self.manifests),
            live: named("live", &self.live),
            previous: self
                .previous
                .as_ref()
                .map(|previous| named(Rehearsal::PREVIOUS, std::slice::from_ref(previous))),
            schema: named("schema", &self.schema),
        }
    }

    fn server(&self) -> Kubernetes {
        Kubernetes {
            version: self.kubernetes.clone().or_else(|| Some("latest".into())),
            feature_gates: self.feature_gates.clone(),
            runtime_config: self.runtime_config.clone(),
        }
    }

    /// Sets the version and the flags together.
    #[doc(hidden)]
    pub fn set_server(&mut self, server: Kubernetes) {
        self.kubernetes = server.version;
        self.feature_gates = server.feature_gates;
        self.runtime_config = server.runtime_config;
    }

    fn flags(&self) -> Flags {
        let Rehearsal {
            server_side,
            force_conflicts,
            take_ownership,
            replace,
            prune,
            ..
        } = *self;
        Flags {
            server_side,
            force_conflicts,
            take_ownership,
            replace,
            prune,
        }
    }
}
