//! A first look at the files of a repository: which of them a command has to leave out, and which
//! objects they define twice.

use std::cell::LazyCell;
use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::present::{Presentation, Presenter, Sources};
use crate::clients::Tool;
use crate::clients::helm::is_hook;
use crate::cluster::{Cluster, Definitions, ObjectKey};
use crate::explain::{self, Code, listed, outline};
use crate::manifests::{ErrorCode, File, InputError, InputName, Manifest, Manifests};
use crate::release::Release;
use crate::report::{Finding, Place};
use crate::schema::{group_of, is_crd};
use crate::text::Span;
use crate::typed::compare;
use crate::value::Time;

/// What a command takes its files for.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(rename_all = "camelCase")]
pub struct Screening {
    input: InputName,
    /// What cuts the files into documents, if any tool does.
    tool: Option<Tool>,
    /// Whether an object that does not say what it is would end the command.
    needs_types: bool,
    /// Whether the command reports objects that are defined twice by itself.
    allows_copies: Option<bool>,
    /// Whether kubectl is told not to validate strictly.
    is_lenient: Option<bool>,
    /// For the objects that name none.
    namespace: Option<String>,
    presentation: Presentation,
}

/// What was seen.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Screened {
    /// The positions of the files that cannot be read, or that are no manifests.
    left_out: Vec<usize>,
    /// Why each of the former cannot.
    faults: Vec<Finding>,
    /// The objects that are defined twice, and the files that kubectl would not pass over.
    findings: Vec<Finding>,
}

impl Screening {
    /// `others` are the command's other inputs, whose Secrets must not be quoted either.
    pub fn run(&self, files: &[File], others: &[File]) -> Screened {
        let presenter =
            LazyCell::new(|| Presenter::new(Some(self.presentation), files.iter().chain(others)));
        let (mut screened, mut objects) = (Screened::default(), Vec::new());
        for (index, file) in files.iter().enumerate() {
            let split = File::split_by(
                std::slice::from_ref(file),
                self.tool.and_then(Tool::splitter),
            );
            let read = split.and_then(|split| {
                if self.tool.is_some_and(Tool::validates_files) && self.is_lenient != Some(true) {
                    split.iter().try_for_each(File::check_lists)?;
                }
                Manifests::read(&split, self.input)
            });
            if is_tool_settings(&file.name, read.as_deref().unwrap_or_default(), files) {
                screened.left_out.push(index);
                if self.needs_types && self.tool == Some(Tool::Kubectl) {
                    screened.findings.push(passed_over(file));
                }
                continue;
            }
            match read.and_then(|read| self.with_types(read)) {
                Ok(read) => objects.extend_from_slice(&read),
                Err(error) => {
                    let error = presenter.failure(error, [file]);
                    let fault = presenter.unusable(error, Sources::default());
                    screened.faults.push(fault);
                    screened.left_out.push(index);
                }
            }
        }
        if self.allows_copies != Some(true) {
            (screened.findings).extend(self.defined_twice(&objects, &|| &presenter));
        }
        screened
    }

    fn with_types(&self, objects: Manifests) -> Result<Manifests, InputError> {
        let lacks_type = |object: &&Manifest| {
            object.kind().is_empty() || object.value["apiVersion"].text().is_empty()
        };
        match objects.iter().find(lacks_type).filter(|_| self.needs_types) {
            Some(object) => Err(object.error(
                ErrorCode::MissingIdentity,
                &[],
                "A Kubernetes object needs `apiVersion` and `kind`, each a string. If this file \
                 is no manifest, leave it out with --exclude.",
            )),
            None => Ok(objects),
        }
    }

    fn defined_twice<'a>(
        &self,
        objects: &[Manifest],
        presenter: &dyn Fn() -> &'a Presenter,
    ) -> Vec<Finding> {
        let mut cluster = Cluster::new(
            Release::V1_34,
            Definitions::default(),
            Time::from_unix_seconds(0),
        );
        for object in objects {
            cluster.definitions.learn(&object.value);
        }
        let namespace = self.namespace.as_deref().unwrap_or("default");
        // A chart may run one Job at several stages, and of schemas only a CRD is an object.
        let counts = |object: &&Manifest| {
            !object.metadata("name").is_empty()
                && !is_hook(&object.value)
                && (self.input != InputName::Schema || is_crd(&object.value))
        };
        let mut firsts: HashMap<ObjectKey, (&Manifest, _)> = HashMap::new();
        let mut findings = Vec::new();
        for object in objects.iter().filter(counts) {
            let key = cluster.key_of(&object.value, namespace);
            let mut value = object.value.clone();
            value.remove_in(&["metadata", "namespace"]);
            let (first, first_value) = firsts.entry(key.clone()).or_insert((object, value.clone()));
            if *first_value == value {
                continue;
            }
            let kind = cluster.address(&key, value["apiVersion"].text());
            let paths = kind.ok().map(|address| {
                let delta = compare(first_value, &value, address.kind.ty());
                outline(&delta.written().union(&delta.removed)).paths()
            });
            let places = match paths.unwrap_or_default() {
                paths if paths.is_empty() => String::new(),
                paths => format!(" in {}", listed(paths.iter().map(ToString::to_string))),
            };
            let message = format!(
                "{key} is defined twice, and the two differ{places}. Which of them counts depends \
                 on the tool and on the order of the files. Keep one."
            );
            let finding = explain::Finding::warning(Code::DefinedTwice, message);
            findings.extend(self.placed(finding, [object, first], presenter()));
        }
        findings
    }

    /// At the later definition, with the first as its related place.
    fn placed(
        &self,
        finding: explain::Finding,
        [later, first]: [&Manifest; 2],
        presenter: &Presenter,
    ) -> Option<Finding> {
        let sources = Sources {
            body: Some(later),
            ..Sources::default()
        };
        let finding = finding.at((InputName::Config, None));
        let mut finding = presenter.findings(vec![finding], sources).pop()?;
        finding.input = Some(self.input);
        let origin = first.origin.as_ref()?;
        finding.related.extend(origin.start.map(|start| Place {
            file: Some(origin.file.clone()),
            ..Place::new(
                "the first definition",
                self.input,
                Span { start, end: start },
            )
        }));
        Some(finding)
    }
}

fn passed_over(file: &File) -> Finding {
    let message = "This file is for Kustomize or Helm, and is left out. `kubectl apply -f` would \
                   fail on it: render the folder first, or --exclude the file if kubectl never gets it.";
    Finding {
        file: Some(file.name.clone()),
        ..Finding::of(explain::Finding::warning(Code::Assumed, message))
    }
}

/// Whether a file tells Kustomize or Helm what to render, and is never sent to a cluster. Its name
/// does not settle that: a Flux Kustomization, which is an object, is often in such a file too.
fn is_tool_settings(path: &str, objects: &[Manifest], files: &[File]) -> bool {
    let (folder, name) = path.split_at(path.rfind(['/', '\\']).map_or(0, |at| at + 1));
    let is_for_kustomize = |object: &Manifest| {
        group_of(object.value["apiVersion"].text()) == "kustomize.config.k8s.io"
    };
    let is_object = |object: &Manifest| !object.kind().is_empty() && !is_for_kustomize(object);
    let is_in_chart = || {
        let chart = |file: &File| file.name.strip_prefix(folder) == Some("Chart.yaml");
        files.iter().any(chart)
    };
    match name {
        _ if objects.iter().any(is_object) => false,
        "kustomization.yaml" | "kustomization.yml" | "Kustomization" | "Chart.yaml" => true,
        _ if name.starts_with("values") => is_in_chart(),
        _ => !objects.is_empty() && objects.iter().all(is_for_kustomize),
    }
}
