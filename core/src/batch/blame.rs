//! Who owns each field of each object of a dump.

use std::collections::BTreeSet;

use serde::Serialize;

use super::present::{Identity, Presentation, Presenter, Sources};
use super::workspace::{Workspace, read_some};
use crate::explain::{self, Code};
use crate::manifests::{File, InputError, InputName, Manifest};
use crate::ownership::is_sketch;
use crate::report::{Finding, Format, OwnedField, Ownership};
use crate::request::{Kubernetes, identifying};
use crate::schema::Origin;
use crate::value::Time;

/// What `fieldlens blame` is asked.
pub struct Blaming {
    /// The dump.
    pub live: Vec<File>,
    /// CRDs and other schemas.
    pub schema: Vec<File>,
    /// The server.
    pub kubernetes: Kubernetes,
    /// With YAML as its form for objects, the answers have `text`, and otherwise `fields`.
    pub presentation: Presentation,
}

/// The answer for one object.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Blamed {
    identity: Identity,
    /// The object with its owners as comments.
    #[serde(skip_serializing_if = "Option::is_none")]
    text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    fields: Option<Vec<OwnedField>>,
    /// How many objects there are in all.
    total: usize,
}

/// Hands each answer to `report` as soon as it is known, and returns the findings about all of
/// them.
pub fn blame(
    blaming: &Blaming,
    report: &mut dyn FnMut(Blamed),
) -> Result<Vec<Finding>, InputError> {
    let files = || blaming.live.iter().chain(&blaming.schema);
    let presenter = Presenter::new(Some(blaming.presentation), files());
    run(blaming, &presenter, report).map_err(|error| presenter.failure(error, files()))
}

fn run(
    blaming: &Blaming,
    presenter: &Presenter,
    report: &mut dyn FnMut(Blamed),
) -> Result<Vec<Finding>, InputError> {
    let dump = read_some(&blaming.live, InputName::Live)?;
    let (mut workspace, given) = Workspace::new(
        &blaming.kubernetes,
        Time::from_unix_seconds(0),
        &blaming.schema,
    )?;
    [&dump, &given]
        .into_iter()
        .for_each(|objects| workspace.define(objects));
    let annotates = blaming.presentation.objects == Some(Format::Yaml);

    // Some objects have no owners, such as a namespace's default ServiceAccount. A dump in which
    // none has any is suspect.
    let mut lacks_owners = dump
        .iter()
        .all(|live| live.value["metadata"]["managedFields"].is_null());
    let about_server = explain::about_server(&workspace.approximations);
    let mut findings = presenter.findings(about_server, Sources::default());
    let mut without_schema = BTreeSet::new();
    for live in dump.iter() {
        let sources = Sources {
            live: Some(live),
            ..Sources::default()
        };
        let mut own = Vec::from_iter(std::mem::take(&mut lacks_owners).then(no_owners));
        own.extend(explain::repeated_keys_in(live));
        match ownership(&workspace, presenter, live) {
            Ok((ownership, origin)) => {
                let lacks_schema = origin == Origin::Deduced && !is_sketch(&live.value);
                if annotates && lacks_schema && without_schema.insert(live.kind()) {
                    own.push(no_schema(live));
                }
                let (text, fields) = (
                    annotates.then(|| ownership.annotate()),
                    (!annotates).then(|| ownership.fields()),
                );
                report(Blamed {
                    identity: Identity::new(&live.value, live),
                    text,
                    fields,
                    total: dump.len(),
                });
                findings.extend(presenter.findings(own, sources));
            }
            Err(error) if error.input == InputName::Schema => return Err(error),
            Err(error) => {
                findings.extend(presenter.findings(own, sources));
                let message = format!("{}: {}", live.key(), error.message);
                findings.push(presenter.unusable(InputError { message, ..error }, sources));
            }
        }
    }
    Ok(findings)
}

fn ownership(
    workspace: &Workspace,
    presenter: &Presenter,
    live: &Manifest,
) -> Result<(Ownership<'static>, Origin), InputError> {
    ["apiVersion", "kind"]
        .into_iter()
        .try_for_each(|key| identifying(live, &[key]).map(drop))?;
    let (kind, mut masked) = (workspace.kind(live)?, live.clone());
    masked.value = presenter.masked(&live.value);
    let origin = kind.resource().origin;
    Ok((Ownership::of_kind(kind, masked)?, origin))
}

fn no_owners() -> explain::Finding {
    let message = "There is no metadata.managedFields here, so there are no owners to show. \
                   kubectl hides them unless asked: use `kubectl get -o yaml \
                   --show-managed-fields`.";
    explain::Finding::warning(Code::ManagedFieldsMissing, message).at((InputName::Live, None))
}

fn no_schema(live: &Manifest) -> explain::Finding {
    let message = format!(
        "There is no schema for {}, so the items of its lists may be shown without their owners. \
         Give its CRD with --schema.",
        live.kind()
    );
    explain::Finding::warning(Code::NoSchema, message).at((InputName::Live, None))
}
