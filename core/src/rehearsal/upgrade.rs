//! The same deploy to the same objects on another release, and where it ends differently.

use std::collections::{BTreeSet, HashMap};

use serde::Serialize;

use super::divergence::{Aspect, Divergence, Ending, divergences};
use super::rows::{self, Row};
use super::stage::Stage;
use super::{Files, Rehearsal, report, summary};
use crate::batch::{Presenter, Sources};
use crate::cluster::ObjectKey;
use crate::explain::{Code, Finding};
use crate::manifests::InputError;
use crate::release::Release;
use crate::report::{self as reported, Caveat};
use crate::value::Value;

/// What a deploy would do otherwise on another release.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Upgrade {
    /// Whether the tool would report success there.
    pub ok: bool,
    /// That release.
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub kubernetes: Release,
    /// Object by object, and for each the gravest first.
    pub differences: Vec<UpgradeDifference>,
    /// The findings about the run as a whole that only that release has.
    pub findings: Vec<reported::Finding>,
    /// The caveats that only that release has.
    pub caveats: Vec<Caveat>,
}

/// One point on which an object ends differently on another release.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct UpgradeDifference {
    /// The object's kind.
    pub kind: String,
    /// None for a kind that is not namespaced.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub namespace: Option<String>,
    /// The object's name.
    pub name: String,
    /// What differs, and so what the two values are.
    pub aspect: Aspect,
    /// The field, as the server writes paths.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub path: Option<String>,
    /// The value on the rehearsal's own release, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    /// The value on the other release, if it has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

impl Rehearsal {
    /// The same deploy on another release, and the entries of its server's flags that had to go.
    pub(crate) fn moved_to(&self, version: &str) -> (Rehearsal, Vec<String>) {
        let (server, left_out) = self.server().moved_to(version);
        let mut moved = Rehearsal {
            upgrade_to: None,
            explain: false,
            ..self.clone()
        };
        moved.set_server(server);
        (moved, left_out)
    }
}

impl Upgrade {
    /// `stage` and `rows` are the run on the rehearsal's own release.
    pub(super) fn new(
        rehearsal: &Rehearsal,
        version: &str,
        files: &Files,
        (stage, rows): (&Stage, &[Row]),
        presenter: &Presenter,
    ) -> Result<Upgrade, InputError> {
        let (moved, left_out) = rehearsal.moved_to(version);
        let other = Stage::run(&moved, files)?;
        let other_rows = rows::all(&other, &mut |_, _| ())?;
        let release = other.after.release;

        let mut differences = Vec::new();
        for (key, [before, after]) in paired(rows, &other_rows) {
            let endings = [
                ending(stage, before, presenter),
                ending(&other, after, presenter),
            ];
            let each = divergences(&endings).into_iter();
            differences.extend(each.map(|divergence| UpgradeDifference::new(key, divergence)));
        }

        let unknown = left_out.iter().map(|entry| {
            let message = format!(
                "Kubernetes {release} does not know {entry}, so it is rehearsed without that. Take \
                 it out of the API server's flags when you upgrade."
            );
            Finding::warning(Code::OtherRelease, message)
        });
        let mut findings = summary::findings(&other, &other_rows);
        let known = summary::findings(stage, rows);
        findings.retain(|finding| known.iter().all(|known| known.message != finding.message));
        findings.extend(unknown);
        let mut caveats = report::caveats(&other, &other_rows, presenter);
        let known = report::caveats(stage, rows, presenter);
        let known: BTreeSet<&str> = known.iter().map(|caveat| &*caveat.message).collect();
        caveats.retain(|caveat| !known.contains(&*caveat.message));
        Ok(Upgrade {
            ok: !other.run.has_failed,
            kubernetes: release,
            differences,
            findings: presenter.findings(findings, Sources::default()),
            caveats,
        })
    }
}

impl UpgradeDifference {
    fn new(key: &ObjectKey, divergence: Divergence) -> UpgradeDifference {
        let mut values = divergence.values.into_iter();
        UpgradeDifference {
            kind: key.kind.to_string(),
            namespace: (!key.namespace.is_empty()).then(|| key.namespace.to_string()),
            name: key.name.to_string(),
            aspect: divergence.aspect,
            path: divergence.path,
            before: values.next().flatten(),
            after: values.next().flatten(),
        }
    }
}

/// Each row of two runs with its counterpart. A manifest's rows go by its position, since the
/// server may choose its name, and a tool that comes back to an object does so in both runs.
pub(crate) fn paired<'a>(
    first: &'a [Row],
    second: &'a [Row],
) -> Vec<(&'a ObjectKey, [Option<&'a Row>; 2])> {
    let subject = |row: &'a Row| row.manifest.ok_or(&row.key);
    let mut waiting: HashMap<_, Vec<usize>> = HashMap::new();
    let mut pairs = Vec::from_iter(first.iter().map(|row| (&row.key, [Some(row), None])));
    for (index, row) in first.iter().enumerate().rev() {
        waiting.entry(subject(row)).or_default().push(index);
    }
    for row in second {
        match waiting.get_mut(&subject(row)).and_then(Vec::pop) {
            Some(index) => pairs[index].1[1] = Some(row),
            None => pairs.push((&row.key, [None, Some(row)])),
        }
    }
    pairs
}

/// Masked before it is compared, so that no difference can show a Secret's value.
fn ending(stage: &Stage, row: Option<&Row>, presenter: &Presenter) -> Ending {
    let Some(row) = row else {
        return Ending::unsent(stage.after.release, None);
    };
    let mut ending = Ending::of_row(row);
    if ending.refusal.is_some() {
        let sources = Sources {
            body: row.manifest.and_then(|at| stage.setup.manifests.get(at)),
            live: stage.live(&row.key),
            schema: None,
        };
        let written = presenter.written(row.explained.clone(), row.before.as_ref(), sources);
        ending.refusal = written.status;
    }
    if let Some((object, _)) = &mut ending.stored {
        *object = presenter.masked(object);
    }
    for warning in &mut ending.warnings {
        *warning = presenter.prose(warning);
    }
    ending
}
