//! The answer to a rehearsal, as callers see it.

use std::collections::HashSet;

use serde::Serialize;

use super::fixes::Editor;
use super::rows::{DeployEffect, Row};
use super::stage::Stage;
use super::{Files, Upgrade, summary};
use crate::batch::{Diff, Presenter, Sources, Written};
use crate::explain::about_server;
use crate::release::Release;
use crate::report::{Caveat, Change, Finding};
use crate::server::Status;
use crate::value::Value;

/// What a deploy would do.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Rehearsed {
    /// Whether the tool would report success.
    pub ok: bool,
    /// The release of Kubernetes that this is the answer of.
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub kubernetes: Release,
    /// In the order in which the tool takes them. An object that it comes back to, such as a hook,
    /// is here each time.
    pub objects: Vec<RehearsedObject>,
    /// About the run as a whole: why it stops, what is destroyed, what is refused, which Pods
    /// restart, what stays behind, and what cannot be known. Fields that are overwritten or
    /// stay are known only with `explain`.
    pub findings: Vec<Finding>,
    /// Each point on which the answer for some object may differ from the server's.
    pub caveats: Vec<Caveat>,
    /// With `upgradeTo`: where the deploy ends differently on that release.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub upgrade: Option<Upgrade>,
}

/// What a deploy would do to one object.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RehearsedObject {
    /// As its manifest has it, or else as the dump does.
    pub api_version: String,
    /// Its kind.
    pub kind: String,
    /// None for a kind that is not namespaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// Its name.
    pub name: String,
    /// What happens to it.
    pub effect: DeployEffect,
    /// Whether it is a workload whose controller then replaces its Pods.
    pub restarts_pods: bool,
    /// The object as the cluster has it after the run, if it is there.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional, type = "KubernetesObject"))]
    pub object: Option<Value>,
    /// Why it is refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub status: Option<Status>,
    /// With `explain`: what the write changes, or would have changed had it not been refused.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changes: Option<Vec<Change>>,
    /// With `explain`: what went wrong or may surprise, the gravest first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub findings: Option<Vec<Finding>>,
    /// @internal
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub text: Option<String>,
    /// @internal
    #[doc(hidden)]
    #[serde(skip_serializing_if = "Option::is_none")]
    pub diff: Option<Diff>,
}

impl Rehearsed {
    pub(super) fn new(
        stage: &Stage,
        rows: Vec<Row>,
        files: &Files,
        presenter: &Presenter,
    ) -> Rehearsed {
        let findings = summary::findings(stage, &rows);
        let caveats = caveats(stage, &rows, presenter);
        // A person reads a fix's title and edits the chart. A program needs the inputs to try again
        // with.
        let editor = presenter
            .is_for_program()
            .then(|| Editor::new(files, stage.settings()));
        Rehearsed {
            ok: !stage.run.has_failed,
            kubernetes: stage.after.release,
            objects: rows
                .into_iter()
                .map(|row| RehearsedObject::new(stage, row, presenter, editor.as_ref()))
                .collect(),
            findings: presenter.findings(findings, Sources::default()),
            caveats,
            upgrade: None,
        }
    }
}

/// Those of the server and of every object, each once.
pub(super) fn caveats(stage: &Stage, rows: &[Row], presenter: &Presenter) -> Vec<Caveat> {
    let of_server: Vec<_> = about_server(&stage.setup.workspace.approximations)
        .into_iter()
        .map(|finding| (finding.code, finding.message))
        .collect();
    let mut said = HashSet::new();
    let all = of_server
        .iter()
        .chain(rows.iter().flat_map(|row| &row.explained.caveats));
    all.filter(|caveat| said.insert(*caveat))
        .map(|(code, message)| Caveat::new(*code, presenter.prose(message)))
        .collect()
}

impl RehearsedObject {
    fn new(
        stage: &Stage,
        row: Row,
        presenter: &Presenter,
        editor: Option<&Editor>,
    ) -> RehearsedObject {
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
        let mut sources = request.as_ref().map_or(
            Sources {
                body,
                ..Sources::default()
            },
            Sources::of,
        );
        sources.live = sources
            .live
            .filter(|live| live.origin.is_some())
            .or(stage.live(&key));
        if let Some(editor) = editor {
            explained
                .findings
                .iter_mut()
                .for_each(|finding| editor.widen(finding, sources));
        }
        let Written {
            status,
            diff,
            changes,
            findings,
            ..
        } = presenter.written(explained, before.as_ref(), sources);
        let typed = body
            .map(|body| &body.value)
            .or(before.as_ref())
            .unwrap_or(&Value::Null);
        RehearsedObject {
            api_version: typed["apiVersion"].text().into(),
            kind: key.kind.to_string(),
            namespace: Some(key.namespace.to_string()).filter(|namespace| !namespace.is_empty()),
            name: key.name.to_string(),
            effect,
            restarts_pods,
            text: after.as_ref().and_then(|object| presenter.text(object)),
            object: after.filter(|_| presenter.is_for_program()),
            status,
            changes: stage.setup.explains.then_some(changes),
            findings: stage.setup.explains.then_some(findings),
            diff,
        }
    }
}
