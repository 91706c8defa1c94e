//! Each object of a chart, applied to its twin in a dump.

use serde::Serialize;

use super::present::{Identity, Presentation, Presenter, Sources, Written};
use super::workspace::{Workspace, read_some};
use crate::clients::Client;
use crate::explain::{self, Explained};
use crate::fieldset::RecentTrees;
use crate::manifests::{File, InputError, InputName, Manifest, Manifests};
use crate::request::{Kubernetes, Method, WriteOptions};
use crate::server::FieldValidation;
use crate::value::Time;

/// What `fieldlens apply` is asked.
pub struct Apply {
    /// One of the three ways to apply.
    pub method: Method,
    /// The objects to apply, in order.
    pub configs: Vec<File>,
    /// The dump.
    pub live: Vec<File>,
    /// CRDs and other schemas.
    pub schema: Vec<File>,
    /// With no namespace, it is that of the configs' twins.
    pub options: WriteOptions,
    /// The server.
    pub kubernetes: Kubernetes,
    /// The time of every write.
    pub now: Time,
    /// How the answers are wanted.
    pub presentation: Presentation,
}

/// The answer for one config.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Applied {
    identity: Identity,
    result: Written,
    /// How many configs there are in all.
    total: usize,
}

impl Apply {
    /// Hands each answer to `report` as soon as it is known, and returns how many objects the dump
    /// has.
    pub fn run(&self, report: &mut dyn FnMut(Applied)) -> Result<usize, InputError> {
        let files = || self.configs.iter().chain(&self.live).chain(&self.schema);
        let presenter = Presenter::new(Some(self.presentation), files());
        self.run_with(&presenter, report)
            .map_err(|error| presenter.failure(error, files()))
    }

    fn run_with(
        &self,
        presenter: &Presenter,
        report: &mut dyn FnMut(Applied),
    ) -> Result<usize, InputError> {
        let configs = File::split_by(&self.configs, self.method.client().splitter())?;
        if let (Client::Kubectl(_), None | Some(FieldValidation::Strict)) =
            (self.method.client(), &self.options.field_validation)
        {
            configs.iter().try_for_each(File::check_lists)?;
        }
        let configs = read_some(&configs, InputName::Config)?;
        let dump = Manifests::read(&self.live, InputName::Live)?;
        let (mut workspace, given) = Workspace::new(&self.kubernetes, self.now, &self.schema)?;
        workspace.load(&dump)?;
        // A CRD among the configs is applied along with them, so it outranks what the cluster has
        // now.
        [&dump, &given, &configs]
            .into_iter()
            .for_each(|objects| workspace.define(objects));
        let mut options = self.options.clone();
        options.is_namespace_flag = options
            .namespace
            .as_ref()
            .is_some_and(|name| !name.is_empty());
        if !options.is_namespace_flag {
            options.namespace = Some(workspace.implied_namespace(&configs)?);
        }
        for config in configs.iter() {
            let (identity, result) = match self.send(&mut workspace, presenter, &options, config) {
                Ok(sent) => sent,
                Err(error) if error.input == InputName::Schema => return Err(error),
                Err(error) => {
                    let live = workspace.live(&workspace.cluster.key_of(
                        &config.value,
                        options.namespace.as_deref().unwrap_or_default(),
                    ));
                    let sources = Sources {
                        body: Some(config),
                        live: live.as_ref(),
                        schema: None,
                    };
                    let findings = vec![presenter.unusable(error, sources)];
                    (
                        Identity::new(&live.as_ref().unwrap_or(config).value, config),
                        Written {
                            findings,
                            ..Written::default()
                        },
                    )
                }
            };
            report(Applied {
                identity,
                result,
                total: configs.len(),
            });
        }
        Ok(dump.len())
    }

    fn send(
        &self,
        workspace: &mut Workspace,
        presenter: &Presenter,
        options: &WriteOptions,
        config: &Manifest,
    ) -> Result<(Identity, Written), InputError> {
        let _trees = RecentTrees::keep();
        let mut resolved = workspace.resolve(self.method.client(), options, config)?;
        resolved.edits_text = presenter.shows_edits();
        // All that a create changes is in its diff, so only the whole report lists it as well.
        resolved.lists_changes = resolved.stored.is_some() || presenter.shows_edits();
        resolved.lists_new_values = presenter.shows_edits();
        let mut explained = Explained::new(&resolved, resolved.send(&mut workspace.cluster), true)?;
        // kubectl drops a repeated key without a word, so the server has nothing to say about it.
        if let Client::Kubectl(_) = resolved.parsed.client {
            explained.findings.extend(explain::repeated_keys_in(config));
        }
        let before = resolved.live.as_ref().map(|live| &live.value);
        let identity = Identity::new(
            explained
                .result
                .as_ref()
                .ok()
                .or(before)
                .unwrap_or(&config.value),
            config,
        );
        Ok((
            identity,
            presenter.written(explained, before, Sources::of(&resolved)),
        ))
    }
}
