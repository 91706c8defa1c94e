//! Each schema among some files, checked by itself.

use serde::Serialize;

use super::present::{Presentation, Presenter, Sources};
use super::workspace::{read_some, schemas_among};
use crate::explain;
use crate::manifests::{File, InputError, InputName, Manifest, Schema};
use crate::report::Finding;
use crate::request::Kubernetes;
use crate::schema::is_schema;

/// The answer for one schema.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Linted {
    findings: Vec<Finding>,
    /// Whether it cannot be read as a schema, as its one finding says.
    is_unusable: bool,
    /// How many schemas there are in all.
    total: usize,
}

/// Hands each answer to `report` as soon as it is known. Objects that are no schemas are passed
/// over.
pub fn lint_files(
    kubernetes: &Kubernetes,
    files: &[File],
    presentation: Presentation,
    report: &mut dyn FnMut(Linted),
) -> Result<(), InputError> {
    let presenter = Presenter::new(Some(presentation), files);
    let mut run = || {
        let (release, mut approximations) = kubernetes.configure()?;
        let objects = read_some(files, InputName::Schema)?;
        // A chart need not have a CRD. A file with no object in it was meant to be a schema.
        let is_other = |object: &Manifest| !object.kind().is_empty() && !is_schema(&object.value);
        if objects.iter().all(is_other) {
            return Ok(());
        }
        let documents = schemas_among(release, &objects)?;
        for &document in &documents {
            let schema = match Schema::of_documents(release, &[document]) {
                Err(error) if files.len() > 1 => {
                    let error = presenter.failure(error, files);
                    report(Linted {
                        findings: vec![presenter.unusable(error, Sources::default())],
                        is_unusable: true,
                        total: documents.len(),
                    });
                    continue;
                }
                schema => schema?,
            };
            let mut findings = explain::lint(&schema);
            findings.extend(explain::about_server(&std::mem::take(&mut approximations)));
            let findings = presenter.findings(
                findings,
                Sources {
                    schema: Some(document),
                    ..Sources::default()
                },
            );
            report(Linted {
                findings,
                is_unusable: false,
                total: documents.len(),
            });
        }
        Ok(())
    };
    run().map_err(|error| presenter.failure(error, files))
}
