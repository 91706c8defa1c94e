//! Conflicts, and what lies behind the ones that make no sense at first sight.

use std::collections::BTreeSet;

use super::case::Case;
use super::code::{Code, ConflictCause};
use super::finding::{Finding, Fix};
use super::sets::with_ancestors;
use super::words::{brief, listed, manner, tail};
use crate::clients::{CLIENT_SIDE_APPLY, Failure};
use crate::fieldset::{Element, Path};
use crate::kinds::{Quantity, parse_duration};
use crate::ownership::{
    ANCIENT_CHANGES, BEFORE_FIRST_APPLY, Conflicts, Converter, NEVER_OWNED, Operation, Owner,
};
use crate::request::Amendment;
use crate::schema::{Origin, TypeRef};
use crate::server::Refusal;
use crate::text::TextEdit;
use crate::typed::{Found, Located, locate};
use crate::value::{Location, Quoted, Value};

/// One field in conflict.
struct Dispute<'a> {
    path: &'a Path,
    owners: Vec<Owner>,
    current: Option<&'a Found<'a>>,
    wanted: Option<&'a Value>,
    /// The wanted value once normalised, and once defaulted as well.
    decoded: Option<&'a Value>,
    defaulted: Option<&'a Value>,
    /// Whether the path is that of several items of the live list.
    is_repeated: bool,
}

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
    let place = |((finding, path), spot): ((Finding, &Path), _)| match in_live.get(path) {
        Some(found) => finding
            .at(spot)
            .see("The current value", case.in_live(&found.location)),
        None => finding.at(spot),
    };
    findings
        .into_iter()
        .zip(paths())
        .zip(spots)
        .map(place)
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

    let mut findings = Vec::with_capacity(fields.len());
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
            offer_fixes(case, &dispute, &in_body, &mut finding, leave_all.take());
            findings.push(finding);
        }
    }
    findings
}

/// Whether the server made up this owner.
pub(super) fn is_stand_in(owner: &Owner) -> bool {
    owner.manager == BEFORE_FIRST_APPLY || owner.manager == ANCIENT_CHANGES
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

fn describe(case: &Case, dispute: &Dispute) -> Finding {
    let Dispute {
        path,
        ref owners,
        wanted,
        ..
    } = *dispute;
    let current = dispute.current.map(|found| found.value);
    let holders = listed(
        owners
            .iter()
            .map(|owner| Quoted(&owner.manager).to_string()),
    );
    let (name, who, how) = (
        tail(path),
        case.who(),
        if let [only] = &owners[..] {
            manner(only)
        } else {
            String::new()
        },
    );
    let theirs = match current {
        Some(value) if owners.iter().all(is_stand_in) => {
            format!("{holders} holds {name} at {}", case.show(path, value))
        }
        Some(value) => format!("{holders} set {name} to {}{how}", case.show(path, value)),
        None => format!("{holders} wrote {name}{how}, though it is not stored"),
    };
    let ours = match (
        current.map(|value| case.show(path, value)),
        wanted.map(|value| case.show(path, value)),
    ) {
        (theirs, Some(ours)) if theirs.as_ref() != Some(&ours) => ours,
        _ => "another value".into(),
    };
    let mut message = format!(
        "{theirs}, and {who} asks for {ours}. An apply may not change what another manager owns."
    );
    let causes = value_causes(case, dispute)
        .into_iter()
        .chain(owners.iter().filter_map(|owner| owner_cause(case, owner)));
    let mut names = Vec::new();
    for (cause, sentence) in causes {
        if !names.contains(&cause) {
            names.push(cause);
            message += &format!(" {sentence}");
        }
    }
    if let Some(Err(failure)) = case.forced.map(|forced| &forced.result) {
        let why = match failure {
            Failure::Server(Refusal::Invalid(_, errors)) => {
                format!(
                    "it would then refuse {} as invalid",
                    listed(errors.iter().map(|error| error.field.clone()))
                )
            }
            _ => "it would then refuse the write for another reason".into(),
        };
        message += &format!(" Forcing does not get this past the server: {why}.");
    }
    Finding {
        owners: owners.clone(),
        current: current.cloned(),
        wanted: wanted.cloned(),
        causes: names,
        ..Finding::error(Code::Conflict, message).about(path)
    }
}

fn value_causes(case: &Case, dispute: &Dispute) -> Vec<(ConflictCause, String)> {
    let (Some(current), Some(new)) = (dispute.current, dispute.wanted) else {
        return Vec::new();
    };
    let old = current.value;
    const AS_WRITTEN: &str = "the server compares the config as written with the value as stored";
    let same_amount = || match (Quantity::of(old), Quantity::of(new)) {
        (Ok(old), Ok(new)) => old.compare(&new).is_eq(),
        _ => parse_duration(old.text()).is_some_and(|old| Some(old) == parse_duration(new.text())),
    };
    if dispute.is_repeated {
        vec![(
            ConflictCause::Duplicates,
            "The live list has this item more than once. The copies are owned as one value, and \
             an apply replaces them all."
                .into(),
        )]
    } else if dispute.decoded == Some(old) {
        vec![(
            ConflictCause::Normalized,
            format!("The two are the same value in different spellings, but {AS_WRITTEN}."),
        )]
    } else if dispute.defaulted == Some(old) {
        vec![(
            ConflictCause::Default,
            format!(
                "The two differ only by defaults that the server fills in, but {AS_WRITTEN}, \
                 defaults included."
            ),
        )]
    } else if old.is_scalar() && new.is_scalar() {
        let why = format!(
            "The two may mean the same amount, but {AS_WRITTEN}, and whoever respells a value \
             takes it over."
        );
        same_amount()
            .then_some((ConflictCause::Respelled, why))
            .into_iter()
            .collect()
    } else if current.ty.shape(old).is_leaf() && (old.as_list().is_some() || old.as_map().is_some())
    {
        let (noun, part) = if old.as_list().is_some() {
            ("list", "item")
        } else {
            ("map", "key")
        };
        let mut why = format!(
            "This {noun} is atomic: it is owned and replaced as one value, not {part} by {part}."
        );
        if current.ty.name == "__untyped_deduced_" {
            why += " Where a schema does not describe a field, maps merge key by key but every \
                    list is atomic.";
        } else if old.as_list().is_some() && !case.kind.is_builtin() {
            why += " A custom resource's list is atomic unless its schema sets \
                    x-kubernetes-list-type to map or set.";
        }
        if new.items().is_empty() && new.entries().is_empty() {
            why +=
                &format!(" An empty {noun} is a value too: to make no claim, leave the field out.");
        }
        why.extend(
            deleted_parts(case, dispute.path, old, dispute.defaulted.unwrap_or(new))
                .map(|deleted| format!(" Forcing would delete {deleted}.")),
        );
        vec![(ConflictCause::Atomic, why)]
    } else {
        Vec::new()
    }
}

/// The keys or items of an atomic value that its replacement lacks.
pub(super) fn deleted_parts(
    case: &Case,
    path: &[Element],
    old: &Value,
    new: &Value,
) -> Option<String> {
    let kept: BTreeSet<&Value> = new.items().iter().collect();
    let label = |(index, item): (usize, &Value)| match ["name", "type", "key"]
        .iter()
        .find_map(|key| Some((key, item.get(key)?)))
    {
        Some((key, value)) if item.weight() > 60 => format!("the item with {key} {}", brief(value)),
        _ if item.weight() > 60 => format!("item {}", index + 1),
        _ => case.show(path, item),
    };
    let keys = old
        .entries()
        .iter()
        .filter(|(key, _)| new.get(key).is_none())
        .map(|(key, _)| format!("the key {}", Quoted(key)));
    Some(listed(
        keys.chain(
            old.items()
                .iter()
                .enumerate()
                .filter(|(_, item)| !kept.contains(item))
                .map(label),
        ),
    ))
    .filter(|parts| !parts.is_empty())
}

fn owner_cause(case: &Case, owner: &Owner) -> Option<(ConflictCause, String)> {
    let (cause, sentence) = match owner.manager.as_str() {
        name if name == case.writer.manager.as_str() && owner.operation == Operation::Update => (
            ConflictCause::OwnUpdate,
            "The name is the same, but the server keeps what a manager created, updated or \
             patched apart from what it applied, as two owners.",
        ),
        name if name == case.writer.manager.as_str() => (
            ConflictCause::OwnSubresource,
            "The name is the same, but each subresource counts as a separate owner.",
        ),
        BEFORE_FIRST_APPLY => (
            ConflictCause::BeforeFirstApply,
            "The owner is no real writer: when an object has no managedFields, its next apply \
             gives every existing field to this name. So clearing managedFields does not end a \
             conflict.",
        ),
        ANCIENT_CHANGES => (
            ConflictCause::AncientChanges,
            "The owner is no real writer: the server keeps ten Update entries at most, and merges \
             the oldest under this name.",
        ),
        CLIENT_SIDE_APPLY => (
            ConflictCause::ClientSideApply,
            "Client-side `kubectl apply` writes under the owner's name.",
        ),
        _ if owner.subresource == "scale" => (
            ConflictCause::Scale,
            "Autoscalers and `kubectl scale` write through that subresource. If one is meant to \
             be in charge, leave the field out.",
        ),
        _ if owner.api_version != case.kind.api_version => {
            let sentence = format!(
                "The owner wrote in {}, so the server converts the object to that version, and \
                 this path is in it.",
                owner.api_version
            );
            return Some((ConflictCause::OtherVersion, sentence));
        }
        _ => return None,
    };
    Some((cause, sentence.into()))
}

fn offer_fixes(
    case: &Case,
    dispute: &Dispute,
    in_body: &Located,
    finding: &mut Finding,
    leave_all: Option<Fix>,
) {
    let short = |value: Option<&Value>, verb: &str| {
        let shown = value
            .filter(|value| value.is_scalar())
            .map(|value| case.show(dispute.path, value));
        shown
            .filter(|shown| shown.len() <= 24 && !shown.starts_with("a "))
            .map(|shown| format!(" · {verb} {shown}"))
            .unwrap_or_default()
    };
    // Tried first, so that it is known to work however many conflicts use up the trials.
    let is_unchanged = dispute.defaulted == dispute.current.map(|found| found.value);
    let force = Amendment {
        force: Some(true),
        ..Amendment::default()
    };
    case.offer(
        finding,
        Some(Fix::new(
            format!(
                "Force{}",
                short(
                    dispute.defaulted,
                    if is_unchanged {
                        "own it alone at"
                    } else {
                        "becomes"
                    }
                )
            ),
            force,
        )),
    );
    let force = finding.fixes.pop();
    case.offer(finding, leave_all);
    let leave_all = finding.fixes.pop();
    if let Some(place) = in_body
        .get(dispute.path)
        .map(|found| &found.location)
        .filter(|_| case.can_try())
    {
        let stays = short(dispute.current.map(|found| found.value), "stays");
        case.offer(
            finding,
            case.edit_body(format!("Leave it out{stays}"), &[case.omission(place)]),
        );
        let mut leave = finding.fixes.pop();
        // The value does not stay with its owner if the client first takes that owner's fields for
        // its own.
        if let Some(fix) = leave
            .as_mut()
            .filter(|fix| !case.is_scale() && case.touches(fix, dispute.path))
        {
            fix.title = "Leave it out · the live value is then removed".into();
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
        });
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
    case.offer(finding, case.fold_predecessors(&dispute.owners));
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
            case.offer(finding, case.hand_over(title, &dispute.owners));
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
                .map(|keyed| keyed.fix),
        );
        // It comes first, as the only way out in which both managers get what they ask for.
        finding.fixes.rotate_left(others);
    }
}
