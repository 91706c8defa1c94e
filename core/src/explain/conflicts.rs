//! A finding for each field in conflict, with the ways out of it.

use super::case::Case;
use super::code::{Code, ConflictCause};
use super::dispute::{Dispute, describe};
use super::finding::{Finding, Fix};
use super::schema_edits::Keyed;
use super::sets::with_ancestors;
use super::words::{listed, place};
use crate::fieldset::{FieldSet, Path};
use crate::ownership::{Conflicts, Converter, NEVER_OWNED, Operation, Owner};
use crate::request::Amendment;
use crate::schema::{Origin, TypeRef};
use crate::text::TextEdit;
use crate::typed::{Located, locate};
use crate::value::{Location, Quoted, Value};

/// The live object and the write's stages, in the version that an owner's paths are in.
fn stages_in<'a>(case: &'a Case, version: &str) -> ([Option<Value>; 4], TypeRef<'a>) {
    let trace = case.trace();
    let mut before = case.before.clone();
    if let Some(paths) = case
        .kind
        .version()
        .scale
        .as_ref()
        .filter(|_| case.is_scale())
    {
        before = Value::map([(
            "spec",
            Value::map(
                before
                    .get_in(&paths.spec_replicas)
                    .map(|count| ("replicas", count.clone())),
            ),
        )]);
    }
    let stages = [
        Some(before),
        trace.apply.pruned.clone(),
        trace.decoded.clone(),
        trace.defaulted.clone(),
    ];
    if version == case.body_kind.api_version.as_str() {
        return (stages, case.body_kind.ty());
    }
    let converted = stages.map(|object| case.kind.convert(&object?, version).ok().flatten());
    let ty = converted
        .iter()
        .flatten()
        .next()
        .map_or(case.kind.ty(), |typed| typed.ty);
    (converted.map(|typed| typed.map(|typed| typed.value)), ty)
}

/// The owners that hold one path in one API version, each with that path.
type Holders<'a> = &'a [(&'a Owner, Path)];

pub(super) fn findings(case: &Case, conflicts: &Conflicts) -> Vec<Finding> {
    let mut pairs: Vec<(&Owner, Path)> = conflicts.each().collect();
    pairs.sort_by(|a, b| (&a.0.api_version, &a.1).cmp(&(&b.0.api_version, &b.1)));
    let fields: Vec<Holders> = pairs
        .chunk_by(|a, b| a.0.api_version == b.0.api_version && a.1 == b.1)
        .collect();
    let paths = || fields.iter().map(|holders| &holders[0].1);
    if case.trials.is_none() {
        return paths()
            .map(|path| Finding::error(Code::Conflict, "").about(path))
            .collect();
    }
    // Places come last, so that the indexes of the texts and the trials of fixes are never in
    // memory together.
    let (findings, set) = (with_fixes(case, conflicts, &fields), conflicts.fields(None));
    let in_body = case.find_in_body(&with_ancestors(&set));
    let spots: Vec<_> = paths()
        .map(|path| case.in_body(in_body.nearest(path)))
        .collect();
    drop(in_body);
    let in_live = case.find_in_live(&set);
    let placed = |((finding, path), spot): ((Finding, &Path), _)| match in_live.get(path) {
        Some(found) => finding
            .at(spot)
            .see("The current value", case.in_live(&found.location)),
        None => finding.at(spot),
    };
    findings
        .into_iter()
        .zip(paths())
        .zip(spots)
        .map(placed)
        .collect()
}

/// A finding for each of the fields.
fn with_fixes(case: &Case, conflicts: &Conflicts, fields: &[Holders]) -> Vec<Finding> {
    let in_body = case.find_in_body(&conflicts.fields(None));
    let several = fields.iter().any(|holders| holders[0].1 != fields[0][0].1);
    let omissions = || {
        in_body
            .0
            .iter()
            .map(|found| case.omission(&found.location))
            .collect::<Vec<_>>()
    };
    let mut leave_all = several
        .then(|| case.edit_body("Leave out every conflicting field", &omissions()))
        .flatten();

    let rivals = Rivals::new(case, fields);
    // With room for the write's other findings, so that these need not be copied.
    let mut findings = Vec::with_capacity(fields.len() + 8);
    for in_version in fields.chunk_by(|a, b| a[0].0.api_version == b[0].0.api_version) {
        let paths = || in_version.iter().map(|holders| &holders[0].1);
        let version = &in_version[0][0].0.api_version;
        let (([before, later @ ..], ty), set) =
            (&stages_in(case, version), conflicts.fields(Some(version)));
        let find = |object| {
            Option::as_ref(object)
                .map(|object| locate(object, &set, *ty))
                .unwrap_or_default()
        };
        let current = find(before);
        let later = later
            .each_ref()
            .map(|object| find(object).into_values(&mut paths()));
        for (at, (holders, path)) in in_version.iter().zip(paths()).enumerate() {
            let [wanted, decoded, defaulted] = later.each_ref().map(|values| values[at]);
            let owners = holders
                .iter()
                .map(|(owner, _)| on_parent(case, owner))
                .collect();
            let is_repeated = current.all(path).len() > 1;
            let dispute = Dispute {
                path,
                owners,
                current: current.get(path),
                wanted,
                decoded,
                defaulted,
                is_repeated,
            };
            let mut finding = describe(case, &dispute);
            offer_fixes(
                case,
                &dispute,
                &in_body,
                &mut finding,
                &rivals,
                leave_all.take(),
            );
            findings.push(finding);
        }
    }
    findings
}

/// An owner of a `Scale`'s replicas as the parent object records it.
fn on_parent(case: &Case, owner: &Owner) -> Owner {
    let api_version = if case.is_scale() {
        &case.kind.api_version
    } else {
        &owner.api_version
    };
    Owner {
        api_version: api_version.clone(),
        ..owner.clone()
    }
}

/// The fields in conflict. Force takes them all, whichever finding it is offered for.
struct Rivals<'a> {
    /// The first few, each with what forcing does to it.
    named: Vec<(&'a Path, String)>,
    all: &'a [Holders<'a>],
}

impl<'a> Rivals<'a> {
    const NAMED: usize = 3;

    fn new(case: &Case, fields: &'a [Holders<'a>]) -> Rivals<'a> {
        let paths = || {
            fields
                .iter()
                .take(Self::NAMED + 1)
                .map(|holders| &holders[0].1)
        };
        let set: FieldSet = paths().cloned().collect();
        let [before, after] =
            [Some(&case.before), case.after.as_ref()].map(|one| case.find(one, &set));
        let deed = |path: &'a Path| {
            let is_gone = case.after.is_some() && after.value(path).is_none_or(Value::is_null);
            let verb = if is_gone && before.get(path).is_some() {
                "deletes"
            } else {
                "overwrites"
            };
            (path, format!("{verb} {}", place(path)))
        };
        Rivals {
            named: paths().map(deed).collect(),
            all: fields,
        }
    }

    /// Completes the title of a repair that gives the writer what some owners have.
    fn after_hand_over(&self, mut fix: Fix, is_giver: &dyn Fn(&Owner) -> bool) -> Fix {
        let is_freed = |holders: &&Holders| holders.iter().all(|(owner, _)| is_giver(owner));
        let mut freed = self.all.iter().filter(is_freed);
        let named = freed.by_ref().take(Self::NAMED);
        let mut names: Vec<String> = named.map(|holders| place(&holders[0].1)).collect();
        names.extend(
            Some(freed.count())
                .filter(|more| *more > 0)
                .map(|more| format!("{more} more")),
        );
        fix.title += &format!(" · the apply then overwrites {}", listed(names));
        fix
    }

    fn besides(&self, own: &Path) -> String {
        let others = self.named.iter().filter(|(path, _)| *path != own);
        let mut deeds: Vec<String> = others
            .take(Self::NAMED)
            .map(|(_, deed)| deed.clone())
            .collect();
        match self.all.len().saturating_sub(deeds.len() + 1) {
            _ if deeds.is_empty() => return String::new(),
            0 => {}
            more => deeds.push(format!("takes {more} more")),
        }
        format!(" · also {}", listed(deeds))
    }
}

/// ` · becomes 2`, if the value is short enough for a button.
fn short(case: &Case, path: &Path, value: Option<&Value>, verb: &str) -> Option<String> {
    let shown = case.show(path, value.filter(|value| value.is_scalar())?);
    (shown.len() <= 24 && !shown.starts_with("a ")).then(|| format!(" · {verb} {shown}"))
}

fn force_title(case: &Case, dispute: &Dispute) -> String {
    let (path, real) = (dispute.path, dispute.real_changes(case));
    let deed = if dispute.is_repeated {
        Some(" · replaces all the live copies".into())
    } else if dispute.is_erased(case) {
        Some(" · deletes the live value".into())
    } else if dispute.defaulted == dispute.current.map(|found| found.value) {
        short(case, path, dispute.defaulted, "own it alone at")
    } else if real.is_empty() {
        let becomes = short(case, path, dispute.defaulted, "becomes");
        becomes.or(dispute
            .current
            .map(|_| " · overwrites the live value".into()))
    } else {
        let (lost, rest): (Vec<_>, Vec<_>) = real.iter().partition(|leaf| leaf.new.is_none());
        let each = lost.into_iter().chain(rest);
        let deeds = each.map(|leaf| format!("{}s {}", leaf.verb(), leaf.name(path)));
        Some(format!(" · {}", listed(deeds)))
    };
    format!("Force{}", deed.unwrap_or_default())
}

fn offer_fixes(
    case: &Case,
    dispute: &Dispute,
    in_body: &Located,
    finding: &mut Finding,
    rivals: &Rivals,
    leave_all: Option<Fix>,
) {
    // Tried first, so that it is known to work however many conflicts use up the trials.
    let force = Amendment {
        force: Some(true),
        ..Amendment::default()
    };
    let title = force_title(case, dispute) + &rivals.besides(dispute.path);
    case.offer(finding, Some(Fix::new(title, force)));
    let force = finding.fixes.pop();
    case.offer(finding, leave_all);
    let leave_all = finding.fixes.pop();
    if let Some(place) = in_body
        .get(dispute.path)
        .map(|found| &found.location)
        .filter(|_| case.can_try())
    {
        let current = dispute.current.map(|found| found.value);
        let stays = short(case, dispute.path, current, "stays").unwrap_or_default();
        let title = format!("Leave it out{stays}");
        case.offer(finding, case.edit_body(&title, &[case.omission(place)]));
        let mut leave = finding.fixes.pop();
        // The value does not stay with its owner if the client first takes that owner's fields for
        // its own.
        if let Some(fix) = leave
            .as_mut()
            .filter(|fix| !case.is_scale() && case.touches(fix, dispute.path))
        {
            fix.title.replace_range(
                ..title.len(),
                "Leave it out · the live value is then removed",
            );
        }
        let matching = dispute
            .current
            .map(|current| TextEdit::Set(place.clone(), current.value.clone()));
        let matching =
            matching.and_then(|edit| case.edit_body("Match it · share ownership", &[edit]));
        let is_same_value = finding.causes.iter().any(|cause| {
            matches!(
                cause,
                ConflictCause::Normalized | ConflictCause::Default | ConflictCause::Respelled
            )
        }) && dispute.real_changes(case).is_empty();
        case.offer(finding, matching);
        let position = if is_same_value {
            finding.fixes.len()
        } else {
            0
        };
        finding.fixes.splice(position..position, leave);
    }
    finding.fixes.extend(force.into_iter().chain(leave_all));
    if !case.can_try() || case.is_scale() {
        return;
    }
    let is_giver = |owner: &Owner| dispute.owners.iter().any(|one| one.is_same(owner));
    let hand_over = |fix| rivals.after_hand_over(fix, &is_giver);
    case.offer(
        finding,
        case.fold_predecessors(&dispute.owners).map(hand_over),
    );
    if let [owner] = &dispute.owners[..] {
        // An applier whose every field is in this config too is most likely the same tool under an
        // earlier name.
        let fields = case.owners_before.get(owner).map(|entry| &entry.fields);
        let is_covered = fields.is_some_and(|fields| {
            *fields == case.trace().apply.claimed.difference(&NEVER_OWNED)
                && fields.paths().len() > 2
        });
        if owner.operation == Operation::Apply
            && is_covered
            && case.owners_before.get(&case.writer).is_none()
        {
            let title = format!(
                "Rename the manager {} to {}, if they are one tool",
                Quoted(&owner.manager),
                case.who()
            );
            case.offer(
                finding,
                case.hand_over(title, &dispute.owners).map(hand_over),
            );
        }
    }
    if let (Some(current), Some(wanted), Origin::Crd | Origin::BareSchema) =
        (dispute.current, dispute.wanted, case.kind.resource().origin)
        && current.ty.shape(current.value).is_leaf()
    {
        let at: &Location = &current.location;
        let others = finding.fixes.len();
        case.offer(
            finding,
            case.key_list(at, &[current.value, wanted])
                .map(|Keyed { fix, .. }| Fix {
                    title: fix.title + " · the live items lose their owner",
                    ..fix
                }),
        );
        // It comes first, as the only way out in which both managers get what they ask for.
        finding.fixes.rotate_left(others);
    }
}
