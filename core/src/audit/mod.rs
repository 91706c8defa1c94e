//! What is wrong with the ownership of a whole dump, and what a new CRD would do to it.
//!
//! `dump` reads the inputs, and `auditor` takes each object as a `subject`, with a `role` for each
//! of its owners. The findings come from `records`, `deployers`, `by_hand`, `unowned` and `stored`,
//! and those about a CRD from `definition`. Each may have ways to `mend` it, which `script` puts
//! together. `report` ranks them, and `present` words them for a caller.

mod auditor;
mod by_hand;
mod definition;
mod deployers;
mod dump;
mod mend;
mod present;
mod records;
mod report;
mod role;
mod script;
mod stored;
mod subject;
mod unowned;

pub use present::Listener;
pub use report::{AuditFinding, AuditResult, Audited, ManagerSummary};
pub use role::ManagerRole;

use crate::batch::{Presentation, Presenter};
use crate::manifests::{Input, InputError};
use crate::rehearsal::{Files, named};
use crate::request::Kubernetes;
use dump::Dump;

/// A dump to be audited. Make it with [`Audit::new`], set the fields that matter, and
/// [`run`](Audit::run) it.
///
/// ```
/// let live = "
/// apiVersion: v1
/// kind: ConfigMap
/// metadata:
///   name: demo
///   managedFields:
///   - {manager: argocd-controller, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {f:data: {f:mode: {}}}}
///   - {manager: helm, operation: Update, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {f:data: {f:mode: {}}}}
/// data: {mode: fast}";
/// let audited = fieldlens::Audit::new(live).run()?;
/// assert_eq!(audited.findings[0].code, "stale-owner");
/// # Ok::<(), fieldlens::InputError>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Audit {
    /// The objects, with their managedFields. The CRDs among them are those that are installed.
    pub live: Vec<Input>,
    /// What is deployed next. They tell a change that a deploy will undo from one that it will
    /// leave.
    pub manifests: Vec<Input>,
    /// CRDs and other schemas. A CRD here or in the manifests is about to replace the dump's.
    pub schema: Vec<Input>,
    /// For the manifests that name none. It defaults to that of their live objects.
    pub namespace: Option<String>,
    /// The cluster's server. Its version defaults to the newest that is modelled.
    pub kubernetes: Kubernetes,
}

/// An audit of a dump that comes with the `schema` of its objects, as in the playground. A CRD there
/// is a new one only if the dump has the one that it replaces.
pub(crate) fn with_installed_schema(
    live: &Input,
    schema: &[Input],
    server: &Kubernetes,
) -> Result<AuditResult, InputError> {
    let files = Files {
        live: named("live", std::slice::from_ref(live)),
        schema: named("schema", schema),
        manifests: Vec::new(),
        previous: None,
    };
    let mut dump = Dump::read(&files, server, Some(""))?;
    dump.install_missing_crds();
    auditor::run(&dump, &mut ())
}

impl Audit {
    /// An audit of one input, with no manifests.
    pub fn new(live: impl Into<Input>) -> Audit {
        Audit {
            live: vec![live.into()],
            manifests: Vec::new(),
            schema: Vec::new(),
            namespace: None,
            kubernetes: Kubernetes::default(),
        }
    }

    /// Works out the findings. Only input that cannot be used is an error.
    pub fn run(&self) -> Result<Audited, InputError> {
        let files = Files {
            manifests: named("manifests", &self.manifests),
            live: named("live", &self.live),
            previous: None,
            schema: named("schema", &self.schema),
        };
        self.run_files(&files, None, &mut ())
    }

    /// The same as [`run`](Audit::run), on `files` in place of its own inputs.
    #[doc(hidden)]
    pub fn run_files(
        &self,
        files: &Files,
        presentation: Option<Presentation>,
        listener: &mut dyn Listener,
    ) -> Result<Audited, InputError> {
        let presenter = Presenter::new(presentation, files.all());
        let mut server = self.kubernetes.clone();
        server.version.get_or_insert_with(|| "latest".into());
        Dump::read(files, &server, self.namespace.as_deref())
            .and_then(|dump| present::audited(&dump, &presenter, listener))
            .map_err(|error| presenter.failure(error, files.all()))
    }
}
