//! Every answer as callers see it. Inside the engine codes and paths are typed, and here they
//! become text.

mod boundary;
mod comparison;
mod finding;
mod lint;
mod outcome;
mod ownership;
#[cfg(feature = "typescript")]
mod typescript;

pub use boundary::{ComparisonReport, Format, OutcomeReport};
pub(crate) use comparison::{COMPARED, differences};
pub use comparison::{Comparison, Difference};
pub use finding::{Change, Finding, ObjectName, Place};
pub use lint::LintReport;
pub use outcome::{Caveat, Outcome};
pub use ownership::{OwnedField, Ownership};

use crate::explain;
use crate::manifests::{Input, InputError, InputName, Manifest, Schema};
use crate::request::Kubernetes;
use crate::value::Value;

/// The objects of an input.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Reading {
    /// In the order of the text, with each `List` unpacked.
    pub objects: Vec<Value>,
    /// Repeated keys, and live objects that lack their managedFields.
    pub findings: Vec<Finding>,
}

/// Reads YAML or JSON as people paste it. See [`Input`] for an example.
pub fn read(input: &Input) -> Result<Reading, InputError> {
    let objects = Manifest::objects(input, InputName::Input)?;
    let findings = Finding::all(explain::about_objects(&objects));
    Ok(Reading {
        findings,
        objects: objects.into_iter().map(|object| object.value).collect(),
    })
}

/// Checks a schema's lists and its conversion webhook. Each fix carries the mended schema, which no
/// longer has the finding.
///
/// ```
/// let text = "{type: object, properties: {refs: {type: array, x-kubernetes-list-type: set, items: {type: object}}}}";
/// let findings = fieldlens::lint(&fieldlens::Schema::load([text.into()])?);
/// assert_eq!(findings[0].code, "set-of-objects");
/// # Ok::<(), fieldlens::InputError>(())
/// ```
pub fn lint(schema: &Schema) -> Vec<Finding> {
    Finding::all(explain::lint(schema))
}

/// The same as [`lint`], for another server than the default.
pub fn lint_on(kubernetes: &Kubernetes, schema: &Schema) -> Result<Vec<Finding>, InputError> {
    let (release, approximations) = kubernetes.configure()?;
    let mut findings = explain::lint(&schema.on(release));
    findings.extend(explain::about_server(&approximations));
    Ok(Finding::all(findings))
}
