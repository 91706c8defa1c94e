//! One field in conflict, and what lies behind a conflict that makes no sense at first sight.

use std::collections::BTreeSet;

use super::case::Case;
use super::code::{Code, ConflictCause};
use super::finding::Finding;
use super::words::{brief, listed, manner, tail};
use crate::clients::{CLIENT_SIDE_APPLY, Failure};
use crate::fieldset::{Element, Path};
use crate::kinds::{Quantity, parse_duration};
use crate::ownership::{ANCIENT_CHANGES, BEFORE_FIRST_APPLY, Operation, Owner};
use crate::server::Refusal;
use crate::typed::Found;
use crate::value::{Quoted, Value};

/// One field in conflict.
pub(super) struct Dispute<'a> {
    pub path: &'a Path,
    pub owners: Vec<Owner>,
    pub current: Option<&'a Found<'a>>,
    pub wanted: Option<&'a Value>,
    /// The wanted value once normalised, and once defaulted as well.
    pub decoded: Option<&'a Value>,
    pub defaulted: Option<&'a Value>,
    /// Whether the path is that of several items of the live list.
    pub is_repeated: bool,
}

/// Whether the server made up this owner.
pub(super) fn is_stand_in(owner: &Owner) -> bool {
    owner.manager == BEFORE_FIRST_APPLY || owner.manager == ANCIENT_CHANGES
}

pub(super) fn describe(case: &Case, dispute: &Dispute) -> Finding {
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
