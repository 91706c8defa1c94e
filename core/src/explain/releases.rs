//! What is refused or dropped only because of the release, its gates, or the APIs that it has on.

use super::case::Case;
use super::code::Code;
use super::finding::{About, Finding, Fix};
use super::words::{distance, listed};
use crate::clients::Delivery;
use crate::fieldset::Path;
use crate::kinds::Kind;
use crate::release::{Absence, Gate, Release};
use crate::request::{Amendment, Resolved};
use crate::schema::GoType;
use crate::text::TextEdit;
use crate::value::{Location, Value};

/// Each one costs a write on every other release.
const MOST_FINDINGS: usize = 20;

fn switch_to(release: Release) -> Fix {
    let amendment = Amendment {
        kubernetes: Some(release.to_string()),
        ..Amendment::default()
    };
    Fix::new(format!("Answer as Kubernetes {release}"), amendment)
}

/// The fix, on a server that also has these gates on.
fn with_gates(case: &Case, mut fix: Fix, gates: &[&str]) -> Fix {
    for gate in gates {
        let server = case.resolved.parsed.kubernetes.amended(&fix.request);
        fix.request.feature_gates = server.setting_gate(gate, true).feature_gates;
        fix.title += &format!(", with {gate} on");
    }
    fix
}

fn this_release(case: &Case) -> Fix {
    Fix {
        request: Amendment::default(),
        ..switch_to(case.kind.release)
    }
}

pub(super) fn not_served(case: &Case) -> Finding {
    let (kind, release) = (case.kind, case.kind.release);
    let is_typo = kind.absence == Some(Absence::Unknown);
    let mut message = kind.why_absent().unwrap_or_default();
    if is_typo {
        message += " Check the spelling of both. If a CRD does define it, give that as the schema.";
    }
    let at = |key| Location::of_keys(&[key]);
    let spot = case.in_body(&at(if is_typo { "kind" } else { "apiVersion" }));
    let mut finding = Finding::error(Code::ApiNotServed, message).at(spot);

    let is_alike = |name: &str| {
        name.eq_ignore_ascii_case(&kind.name) || is_typo && distance(name, &kind.name) <= 2
    };
    if let Some(api) = release.served().filter(|api| is_alike(api.kind)).last() {
        let edits = [("apiVersion", api.api_version), ("kind", api.kind)];
        let edits = edits.map(|(key, name)| TextEdit::Set(at(key), name.into()));
        let title = format!(
            "Send it as {} in {}, with its fields as they are",
            api.kind, api.api_version
        );
        case.offer(&mut finding, case.edit_body(title, &edits));
    }
    if let Some(Absence::Off(api)) = kind.absence {
        let amendment = case.resolved.parsed.kubernetes.serving(api.api_version);
        let fix = Fix::new(
            format!("Answer as a server that has {} on", api.api_version),
            amendment,
        );
        case.offer(
            &mut finding,
            Some(with_gates(case, fix, api.gate.as_slice())),
        );
    }
    let serving = Release::ALL
        .into_iter()
        .filter(|other| other.absence(&kind.api_version, &kind.name).is_none());
    case.offer(&mut finding, nearest(release, serving).map(switch_to));
    finding
}

fn nearest(release: Release, others: impl Iterator<Item = Release>) -> Option<Release> {
    others.min_by_key(|other| other.minor().abs_diff(release.minor()))
}

/// The gates for which the server has dropped part of a write.
pub(super) fn closed_gates(resolved: &Resolved, delivery: &Delivery) -> Vec<&'static str> {
    let old = resolved.stored.as_ref().unwrap_or(&Value::Null);
    let new = delivery.trace.defaulted.iter();
    new.flat_map(|new| resolved.kind().gates_against(new, old))
        .map(Gate::name)
        .collect()
}

/// Adds to each finding about a field that another release or a gate would let through.
pub(super) fn point_elsewhere(case: &Case, findings: &mut [Finding]) {
    if findings.is_empty() || !case.can_try() || !case.kind.is_builtin() {
        return;
    }
    let is_about_content = |finding: &&mut Finding| {
        use Code::{ImmutableField, InvalidValue, MissingField, NotApplied, UndeclaredField};
        matches!(
            finding.code,
            UndeclaredField | NotApplied | InvalidValue | MissingField | ImmutableField
        )
    };
    let gates = std::cell::LazyCell::new(|| closed_gates(case.resolved, case.furthest()));
    for finding in findings
        .iter_mut()
        .filter(is_about_content)
        .take(MOST_FINDINGS)
    {
        let others = candidates(case, finding);
        let having: Vec<Release> = others
            .iter()
            .copied()
            .filter(|other| mends(case, finding, &switch_to(*other)))
            .collect();
        let gated = gated_fix(case, finding, this_release(case), &gates).or_else(|| {
            let other = others
                .last()
                .filter(|_| having.is_empty() && finding.code == Code::UndeclaredField)?;
            let there = case
                .resolved
                .amended(&switch_to(*other).request, None)
                .ok()?;
            let (gate, fix) = gated_fix(
                case,
                finding,
                switch_to(*other),
                &closed_gates(&there, &there.execute()),
            )?;
            finding.message += &format!(" Kubernetes {} has this field.", other);
            Some((gate, fix))
        });
        if let Some(other) = nearest(case.kind.release, having.iter().copied()) {
            let names = listed(having.iter().map(Release::to_string));
            finding.message += &format!(
                " That is because this is Kubernetes {}: it goes through on {names}.",
                case.kind.release
            );
            case.offer(finding, Some(switch_to(other)));
        }
        if let Some((gate, fix)) = gated {
            finding.message += &format!(" It needs the feature gate {gate}, which is off.");
            case.offer(finding, Some(fix));
        }
    }
}

/// The releases that are worth a try. Rules only loosen with time, so a value that the newest
/// refuses too is simply wrong.
fn candidates(case: &Case, finding: &Finding) -> Vec<Release> {
    let (kind, all) = (case.kind, Release::ALL.into_iter());
    match (&finding.about, finding.code) {
        (Some(About::Field(path)), Code::UndeclaredField) => all
            .filter(|other| other.minor() != kind.release.minor())
            .filter(|other| declares(*other, kind, path))
            .collect(),
        _ if kind.release.since(Release::NEWEST.minor())
            || !mends(case, finding, &switch_to(Release::NEWEST)) =>
        {
            Vec::new()
        }
        _ => all
            .filter(|other| other.minor() > kind.release.minor())
            .collect(),
    }
}

fn declares(release: Release, kind: &Kind, path: &Path) -> bool {
    let Ok(there) = Kind::find(release, None, &kind.api_version, &kind.name) else {
        return false;
    };
    let found = path
        .iter()
        .try_fold(there.ty(), |ty, element| match element.as_field() {
            Some(name) if ty.go == GoType::Struct && ty.field(name).is_none() => None,
            Some(name) => Some(ty.member(name)),
            None => Some(ty.item()),
        });
    there.absence.is_none() && found.is_some()
}

/// The first of the gates with which `base` lets the field through.
fn gated_fix(
    case: &Case,
    finding: &Finding,
    base: Fix,
    gates: &[&'static str],
) -> Option<(&'static str, Fix)> {
    let mut fixes = gates
        .iter()
        .map(|gate| (*gate, with_gates(case, base.clone(), &[gate])));
    fixes.find(|(_, fix)| mends(case, finding, fix))
}

/// Whether the field gets through after a fix. One that is no longer unknown may still be dropped.
fn mends(case: &Case, finding: &Finding, fix: &Fix) -> bool {
    let mut trial = Finding {
        about: finding.about.clone(),
        ..Finding::error(finding.code, "")
    };
    case.offer(&mut trial, Some(fix.clone()));
    let cleared = case.trials.as_ref().zip(finding.about.as_ref());
    cleared.is_some_and(|(trials, about)| trials.clears(&fix.request, about))
}
