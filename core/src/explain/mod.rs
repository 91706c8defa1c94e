//! Changes with reasons, findings with fixes, schema lint and repairs. It reads what a client did
//! and merges nothing itself.
//!
//! Each file that makes findings takes a [`Case`], and offers fixes through `Case::offer`, which
//! tries them.

mod atomic_defaults;
mod body_edits;
mod case;
mod caveats;
mod change;
mod changes;
mod code;
mod command;
mod conflicts;
mod decoding;
mod difference;
mod dispute;
mod field_manager;
mod finding;
mod identity;
mod invalid;
mod kept;
mod kept_findings;
mod leaf_words;
mod lint;
mod manager_names;
mod misfits;
mod not_applied;
mod notices;
mod owner_changes;
mod patches;
mod refusals;
mod refused_definition;
mod releases;
mod repairs;
mod schema_edits;
mod sets;
mod side_effects;
mod staying;
mod string_data;
mod trials;
mod usual;
mod webhook;
mod words;
mod workloads;

pub use change::{Change, Effect};
pub use code::{ChangeReason, Code, ConflictCause};
pub(crate) use command::{Repair, annotate, kubectl};
pub use difference::first_difference;
pub(crate) use difference::is_long;
pub use finding::{About, Finding, Fix, Severity};
pub(crate) use lint::lint;
pub(crate) use notices::{about_objects, about_server, repeated_keys_in};
pub(crate) use sets::outline;
pub(crate) use staying::staying;
pub(crate) use usual::{is_system, is_usual, speaks_for_a_person};
pub(crate) use words::listed;
pub(crate) use workloads::{data_in, restarts_pods};

use crate::clients::helm::HelmError;
use crate::clients::{Delivery, Failure};
use crate::fieldset::RecentTrees;
use crate::manifests::InputError;
use crate::ownership::ManagerError;
use crate::redact::Secrets;
use crate::release::Release;
use crate::request::{InputCaveat, Request, Resolved};
use crate::server::{Caveat, Refusal, Status, Trace, WriteEffect};
use crate::value::Value;
use case::Case;
use trials::{Judge, Trials};

/// All that is known of one write. `report` turns it into an [`Outcome`](crate::Outcome).
#[derive(Clone, Debug)]
#[doc(hidden)]
pub struct Explained {
    pub release: Release,
    pub result: Result<Value, Status>,
    pub effect: WriteEffect,
    /// The server's own.
    pub warnings: Vec<String>,
    pub caveats: Vec<(Code, String)>,
    pub changes: Vec<Change>,
    pub findings: Vec<Finding>,
}

impl Explained {
    pub(crate) fn run(request: &Request) -> Result<Explained, InputError> {
        let _trees = request.explain.then(RecentTrees::keep);
        let resolved = request.resolve()?;
        Explained::new(&resolved, resolved.execute(), request.explain)
    }

    /// Changes and findings are worked out only if it `explains`.
    pub(crate) fn new(
        resolved: &Resolved,
        mut delivery: Delivery,
        explains: bool,
    ) -> Result<Explained, InputError> {
        resolved.check_limits(&delivery)?;
        let (changes, findings) = if explains {
            explain(resolved, &mut delivery)
        } else {
            Default::default()
        };
        let caveats = caveats::all(
            &delivery.caveats,
            &delivery.client_caveats,
            &resolved.caveats,
        );
        Ok(Explained {
            release: resolved.kind().release,
            result: delivery.result.map_err(|failure| failure.to_status()),
            effect: delivery.effect,
            warnings: crate::server::Warning::as_sent(&delivery.warnings),
            caveats,
            changes,
            findings,
        })
    }

    /// The answer to a read, which changes nothing.
    pub(crate) fn read(
        release: Release,
        result: Result<Value, Status>,
        schema: &[Caveat],
        inputs: &[InputCaveat],
    ) -> Explained {
        let effect = if result.is_ok() {
            WriteEffect::Unchanged
        } else {
            WriteEffect::Refused
        };
        let (warnings, changes, findings) = Default::default();
        Explained {
            release,
            result,
            effect,
            warnings,
            caveats: caveats::all(schema, &[], inputs),
            changes,
            findings,
        }
    }
}

/// The trace of a write that conflicts is used up: that of the same write when forced has all of
/// its stages and more.
fn explain(resolved: &Resolved, delivery: &mut Delivery) -> (Vec<Change>, Vec<Finding>) {
    let _trees = RecentTrees::keep();
    let conflicts = matches!(
        delivery.refusal(),
        Some(Refusal::FieldManager(ManagerError::Conflicts(_)))
    );
    let forced = conflicts.then(|| {
        delivery.trace = Trace::default();
        let mut forced = resolved.clone();
        forced.parsed.options.force = true;
        forced.execute()
    });
    let mut case = Case::new(resolved, delivery, forced.as_ref());
    // A fix is judged against the errors that there are without it, so a refusal's are worked out
    // first.
    let known = if delivery.result.is_err() {
        findings(&case)
    } else {
        Vec::new()
    };
    // A conflict hides all that an accepted write would bring, so its fixes are spared that work.
    let judge: Judge = match conflicts {
        true => |resolved, delivery| faults(&Case::new(resolved, delivery, None)),
        false => |resolved, delivery| findings(&Case::new(resolved, delivery, None)),
    };
    case.trials = Some(Trials::new(resolved, case.furthest(), known, judge));
    let mut findings = findings(&case);
    case.forget_places();
    let mut changes = match resolved.lists_changes {
        true => changes::changes(&case),
        false => Vec::new(),
    };
    // A Secret's value may also stand where nothing marks it as one: in an annotation, in a URL, or
    // in a key.
    if !(findings.is_empty() && changes.is_empty()) && case.may_quote_secret() {
        let mut secrets = Secrets::default();
        case.with_secrets()
            .iter()
            .for_each(|object| secrets.learn(object));
        let of_findings = findings
            .iter_mut()
            .flat_map(|Finding { message, fixes, .. }| {
                fixes.iter_mut().map(|fix| &mut fix.title).chain([message])
            });
        for sentence in of_findings.chain(changes.iter_mut().map(|change| &mut change.message)) {
            *sentence = secrets.scrub(sentence).into_owned();
        }
    }
    (changes, findings)
}

/// The gravest come first, and so get the first tries at a fix.
fn findings(case: &Case) -> Vec<Finding> {
    let mut findings = faults(case);
    if case.delivery.result.is_err() && case.kind.absence.is_some() {
        return findings;
    }
    if let (Ok(_), Some(result)) = (&case.delivery.result, &case.after) {
        findings.extend(string_data::overwrites(case));
        findings.extend(not_applied::findings(case, result));
        findings.extend(kept_findings::findings(case));
        findings.extend(owner_changes::findings(case, result));
        findings.extend(atomic_defaults::findings(case, result));
    }
    releases::point_elsewhere(case, &mut findings);
    // A plain stable sort would ask for room for a copy of every finding.
    findings.sort_by_cached_key(|finding| finding.severity);
    findings
}

/// What may be said of a write whether or not it is accepted.
fn faults(case: &Case) -> Vec<Finding> {
    let is_spurious = |caveat: &Caveat| matches!(caveat, Caveat::LaggingCache { retried: false });
    let mut findings = match &case.delivery.result {
        // The refusal is about an older object, so its usual causes and fixes would mislead.
        Err(_) if case.delivery.caveats.iter().any(is_spurious) => Vec::new(),
        Err(_) if case.kind.absence.is_some() => return vec![releases::not_served(case)],
        Err(Failure::Server(refusal)) => refusals::findings(case, refusal),
        Err(Failure::Kubectl(error)) => vec![patches::kubectl(case, error)],
        Err(Failure::Helm(HelmError::NoPatch(error))) => vec![patches::strategic(case, error)],
        // A rehearsal explains what a deploy tool refuses by itself.
        Err(_) | Ok(_) => Vec::new(),
    };
    findings.extend(notices::findings(case));
    findings.extend(owner_changes::reshaped(case));
    findings.extend(notices::deployed_by_tool(case));
    findings.extend(manager_names::finding(case));
    findings
}
