//! An audit for a caller: each finding names its object, is placed in its file, and is masked.

use super::auditor::{self, Reader};
use super::dump::Dump;
use super::report::{AuditFinding, Audited};
use crate::batch::{Presenter, Sources};
use crate::explain;
use crate::manifests::{InputError, Manifest};
use crate::report::{Finding, ObjectName};

/// A front end's part in a running audit.
pub trait Listener {
    /// `done` of `total` objects have been audited.
    fn progress(&mut self, _done: usize, _total: usize) {}

    /// Whether a finding's repairs are to stay out of the script.
    fn ignores(&mut self, _finding: &Finding) -> bool {
        false
    }
}

impl Listener for () {}

struct Caller<'a> {
    presenter: &'a Presenter,
    listener: &'a mut dyn Listener,
}

impl Reader for Caller<'_> {
    fn progress(&mut self, done: usize, total: usize) {
        self.listener.progress(done, total);
    }

    fn ignores(&mut self, finding: &explain::Finding, object: &Manifest) -> bool {
        presented(self.presenter, finding.clone(), Some(object))
            .is_some_and(|finding| self.listener.ignores(&finding))
    }

    fn masked(&self, text: &str) -> String {
        self.presenter.prose(text)
    }

    fn wants_objects(&self) -> bool {
        self.presenter.is_for_program()
    }
}

pub(super) fn audited(
    dump: &Dump,
    presenter: &Presenter,
    listener: &mut dyn Listener,
) -> Result<Audited, InputError> {
    let result = auditor::run(
        dump,
        &mut Caller {
            presenter,
            listener,
        },
    )?;
    let present = |AuditFinding { finding, object }| presented(presenter, finding, object.as_ref());
    Ok(Audited {
        managers: result.managers,
        findings: result.findings.into_iter().filter_map(present).collect(),
        script: result.script,
        objects: result.keys.len(),
        kubernetes: result.release,
    })
}

fn presented(
    presenter: &Presenter,
    mut finding: explain::Finding,
    object: Option<&Manifest>,
) -> Option<Finding> {
    if let Some(object) = object {
        finding.message = format!("{}: {}", object.key(), finding.message);
    }
    let sources = Sources {
        body: object,
        live: object,
        schema: object,
    };
    let mut finding = presenter.findings(vec![finding], sources).pop()?;
    finding.object = object.map(|object| Box::new(ObjectName::of(&object.value)));
    Some(finding)
}
