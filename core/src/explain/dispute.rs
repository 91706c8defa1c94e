//! One field in conflict, and what lies behind a conflict that makes no sense at first sight.

use super::case::Case;
use super::code::{Code, ConflictCause};
use super::difference::Leaf;
use super::finding::Finding;
use super::leaf_words::{deeds, entries, spellings};
use super::words::{listed, manner, tail};
use crate::clients::{CLIENT_SIDE_APPLY, Failure};
use crate::fieldset::Path;
use crate::ownership::{ANCIENT_CHANGES, BEFORE_FIRST_APPLY, Owner};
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

impl<'a> Dispute<'a> {
    /// What forcing would do inside a list or map. Another spelling, or an empty field more or
    /// less, is left out.
    pub fn real_changes(&self, case: &Case) -> Vec<Leaf<'a>> {
        let mut all = self.stored_changes(case);
        all.retain(|leaf| !leaf.is_respelled() && !leaf.is_blank());
        all
    }

    fn stored_changes(&self, case: &Case) -> Vec<Leaf<'a>> {
        let both = self.current.zip(self.defaulted.or(self.wanted));
        both.map(|(old, new)| case.inside(self.path, old.value, new))
            .unwrap_or_default()
    }

    /// Whether the config asks for a value that the server does not store.
    pub fn is_erased(&self, case: &Case) -> bool {
        let is_gone = self.defaulted.is_none_or(Value::is_null);
        self.current.is_some() && is_gone && case.trace().defaulted.is_some()
    }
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
    let [old, new] = match current.zip(wanted) {
        Some((old, new)) => case.show_both(path, old, new).map(Some),
        None => [current, wanted].map(|value| value.map(|value| case.show(path, value))),
    };
    let theirs = match &old {
        Some(old) if owners.iter().all(is_stand_in) => format!("{holders} holds {name} at {old}"),
        Some(old) => format!("{holders} set {name} to {old}{how}"),
        None => format!("{holders} wrote {name}{how}, though it is not stored"),
    };
    let ours = new.filter(|new| old.as_ref() != Some(new));
    let ours = ours.unwrap_or_else(|| "another value".into());
    let mut message = format!(
        "{theirs}, and {who} asks for {ours}. An apply may not change what another manager owns."
    );
    let causes = value_causes(case, dispute)
        .into_iter()
        .chain(owners.iter().filter_map(|owner| scale_cause(case, owner)))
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

const AS_WRITTEN: &str = "the server compares the config as written with the value as stored";

fn value_causes(case: &Case, dispute: &Dispute) -> Vec<(ConflictCause, String)> {
    let (Some(current), Some(new)) = (dispute.current, dispute.wanted) else {
        return Vec::new();
    };
    let (old, path) = (current.value, dispute.path);
    let whole = Leaf {
        path: Path::default(),
        old: Some(old),
        new: Some(new),
    };
    let aside = |words: String| match words.as_str() {
        "" => words,
        _ => format!(" ({words})"),
    };
    let cause = if dispute.is_repeated {
        let why = "The live list has this item more than once. The copies are owned as one value, \
                   and an apply replaces them all.";
        (ConflictCause::Duplicates, why.into())
    } else if dispute.decoded == Some(old) {
        let mut leaves = case.inside(path, old, new);
        leaves.retain(|leaf| leaf.verb() == "change");
        let which = aside(spellings(path, &leaves));
        let why =
            format!("The two are the same value in different spellings{which}, but {AS_WRITTEN}.");
        (ConflictCause::Normalized, why)
    } else if dispute.defaulted == Some(old) {
        let which = aside(entries(
            path,
            &case.inside(path, dispute.decoded.unwrap_or(new), old),
        ));
        let why = format!(
            "The two differ only by defaults that the server fills in{which}, but {AS_WRITTEN}, \
             defaults included."
        );
        (ConflictCause::Default, why)
    } else if old.is_scalar() && dispute.is_erased(case) {
        let why = "An empty value is a claim too, and the server does not store it, so forcing \
                   would delete the field. To make no claim, leave it out.";
        (ConflictCause::EmptyValue, why.into())
    } else if whole.is_respelled() {
        let why = format!(
            "The two may mean the same amount, but {AS_WRITTEN}, and whoever respells a value \
             takes it over."
        );
        (ConflictCause::Respelled, why)
    } else if current.ty.shape(old).is_leaf() && (old.as_list().is_some() || old.as_map().is_some())
    {
        let atomic = (ConflictCause::Atomic, atomic(case, dispute, current, new));
        return [atomic]
            .into_iter()
            .chain(respelled_inside(case, dispute))
            .collect();
    } else {
        return Vec::new();
    };
    vec![cause]
}

fn atomic(case: &Case, dispute: &Dispute, current: &Found, new: &Value) -> String {
    let (old, path) = (current.value, dispute.path);
    let (noun, part) = match old.as_list() {
        Some(_) => ("list", "item"),
        None => ("map", "key"),
    };
    let mut why = format!(
        "This {noun} is atomic: it is owned and replaced as one value, not {part} by {part}."
    );
    if current.ty.name == "__untyped_deduced_" {
        why += " Where a schema does not describe a field, maps merge key by key but every list is \
                atomic.";
    } else if old.as_list().is_some() && !case.kind.is_builtin() {
        why += " A custom resource's list is atomic unless its schema sets x-kubernetes-list-type \
                to map or set.";
    }
    if new.items().is_empty() && new.entries().is_empty() {
        why += &format!(" An empty {noun} is a value too: to make no claim, leave the field out.");
    }
    let real = dispute.real_changes(case);
    if !real.is_empty() {
        why += &format!(" Forcing would {}.", deeds(path, &real, ""));
    } else if dispute.is_erased(case) {
        why += " Forcing would delete all of it.";
    }
    let mut blanks = dispute.stored_changes(case);
    blanks.retain(|leaf| leaf.is_blank() && leaf.new.is_none());
    if !blanks.is_empty() {
        why += &format!(
            " The live {noun} has {}, which a controller adds by only writing it back, and that \
             is enough to take it over.",
            entries(path, &blanks)
        );
    }
    let mut filled = case.inside(path, new, dispute.defaulted.unwrap_or(new));
    filled.retain(|leaf| leaf.old.is_none() && !leaf.is_blank());
    if !filled.is_empty() {
        why += &format!(
            " The config also leaves out defaults ({}), and that counts as a difference.",
            entries(path, &filled)
        );
    }
    why
}

fn respelled_inside(case: &Case, dispute: &Dispute) -> Option<(ConflictCause, String)> {
    let mut leaves = case.inside(dispute.path, dispute.current?.value, dispute.wanted?);
    leaves.retain(Leaf::is_respelled);
    let why = format!(
        "{}, which may mean the same amount, but {AS_WRITTEN}. Whoever respells a part takes over \
         the whole, also after a forced apply, so use the stored spelling.",
        spellings(dispute.path, &leaves)
    );
    (!leaves.is_empty()).then_some((ConflictCause::Respelled, why))
}

fn scale_cause(case: &Case, owner: &Owner) -> Option<(ConflictCause, String)> {
    let is_own = case.is_scale() && owner.manager == case.writer.manager;
    let why = "Autoscalers and `kubectl scale` write through that subresource. If one is meant to \
               be in charge, leave the field out.";
    (owner.subresource == "scale" && !is_own).then(|| (ConflictCause::Scale, why.into()))
}

fn owner_cause(case: &Case, owner: &Owner) -> Option<(ConflictCause, String)> {
    let (cause, sentence) = match owner.manager.as_str() {
        name if name == case.writer.manager.as_str() => {
            match owner.subresource == case.writer.subresource {
                true => (
                    ConflictCause::OwnUpdate,
                    "The name is the same, but the server keeps what a manager created, updated or \
                 patched apart from what it applied, as two owners.",
                ),
                false => (
                    ConflictCause::OwnSubresource,
                    "The name is the same, but each subresource counts as a separate owner.",
                ),
            }
        }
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
        _ if owner.api_version != case.kind.api_version && owner.subresource != "scale" => {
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
