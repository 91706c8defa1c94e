//! Where one write ends differently on several releases.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::rows::{DeployEffect, Row};
use crate::explain::Explained;
use crate::fieldset::{FieldSet, Node, Path};
use crate::kinds::Kind;
use crate::ownership::{Managers, Operation};
use crate::release::Release;
use crate::request::Resolved;
use crate::server::Status;
use crate::typed::{compare, locate};
use crate::value::Value;

/// In what two releases' answers differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Aspect {
    /// Whether the write is refused, or for what. Each value is a refusal's message.
    Verdict,
    /// What else happens to the object as a whole. Each value is an effect.
    Effect,
    /// What is stored in a field.
    Field,
    /// Who owns a field whose value is the same. Each value lists the owners.
    Owners,
    /// A warning of the server's. Each value is its text.
    Warning,
}

/// What a write comes to on one release.
#[derive(Clone)]
pub struct Ending {
    /// Which.
    pub release: Release,
    /// What happens to the object as a whole.
    pub effect: DeployEffect,
    /// Why it is refused.
    pub refusal: Option<Status>,
    /// What the server stores, if it is sent anything.
    pub(super) stored: Option<(Value, Kind)>,
    pub(super) warnings: Vec<String>,
}

/// One point on which some endings differ.
pub struct Divergence {
    /// What sort of point.
    pub aspect: Aspect,
    /// The field, as the server writes paths.
    pub path: Option<String>,
    /// One for each ending.
    pub values: Vec<Option<Value>>,
}

impl Ending {
    pub(crate) fn new(request: Option<&Resolved>, answer: &Explained) -> Ending {
        let stored = answer.result.as_ref().ok().zip(request);
        Ending {
            release: answer.release,
            effect: answer.effect.into(),
            refusal: answer.result.as_ref().err().cloned(),
            stored: stored.map(|(object, request)| (object.clone(), request.kind().clone())),
            warnings: answer.warnings.clone(),
        }
    }

    pub(crate) fn of_row(row: &Row) -> Ending {
        Ending {
            effect: row.effect,
            ..Ending::new(row.request.as_ref(), &row.explained)
        }
    }

    /// For an object that nothing is sent for.
    pub(crate) fn unsent(release: Release, refusal: Option<Status>) -> Ending {
        Ending {
            release,
            effect: match refusal {
                Some(_) => DeployEffect::Refused,
                None => DeployEffect::Skipped,
            },
            refusal,
            stored: None,
            warnings: Vec::new(),
        }
    }

    /// Releases reword their messages, so a refusal is known by its code and its fields.
    fn verdict(&self) -> Option<(u16, BTreeSet<&str>)> {
        let status = self.refusal.as_ref()?;
        let causes = status.details.iter().flat_map(|details| &details.causes);
        Some((status.code, causes.map(|cause| &*cause.field).collect()))
    }
}

/// The gravest first. Fields and owners are compared among those endings that store the object.
pub(crate) fn divergences(endings: &[Ending]) -> Vec<Divergence> {
    let whole = |aspect, value: &dyn Fn(&Ending) -> Option<Value>| Divergence {
        aspect,
        path: None,
        values: endings.iter().map(value).collect(),
    };
    let vary = |differ: fn(&Ending, &Ending) -> bool| {
        endings.iter().any(|other| differ(&endings[0], other))
    };
    let mut all = Vec::new();
    if vary(|a, b| a.verdict() != b.verdict()) {
        all.push(whole(Aspect::Verdict, &|ending| {
            Some(ending.refusal.as_ref()?.message.as_str().into())
        }));
    } else if vary(|a, b| a.effect != b.effect) {
        all.push(whole(Aspect::Effect, &|ending| {
            Some(<&str>::from(ending.effect).into())
        }));
    }
    let fields = of_fields(endings, &mut all);
    of_owners(endings, &fields, &mut all);
    let warnings: Vec<BTreeSet<&str>> = endings
        .iter()
        .map(|ending| ending.warnings.iter().map(String::as_str).collect())
        .collect();
    for warning in warnings.iter().flatten().copied().collect::<BTreeSet<_>>() {
        if !warnings.iter().all(|own| own.contains(warning)) {
            let value = |own: &BTreeSet<&str>| own.contains(warning).then(|| warning.into());
            all.push(Divergence {
                aspect: Aspect::Warning,
                path: None,
                values: warnings.iter().map(value).collect(),
            });
        }
    }
    all
}

/// Returns the fields that it has added.
fn of_fields(endings: &[Ending], all: &mut Vec<Divergence>) -> FieldSet {
    let mut kinds = endings.iter().filter_map(|ending| ending.stored.as_ref());
    let Some((_, kind)) = kinds.next_back() else {
        return FieldSet::default();
    };
    let objects: Vec<Option<Value>> = endings
        .iter()
        .map(|ending| Some(without_bookkeeping(&ending.stored.as_ref()?.0)))
        .collect();
    let (mut set, stored) = (
        FieldSet::default(),
        Vec::from_iter(objects.iter().flatten()),
    );
    for pair in stored.windows(2) {
        let delta = compare(pair[0], pair[1], kind.ty());
        set = set.union(&delta.written()).union(&delta.removed);
    }
    let set = topmost(&set);
    let found: Vec<_> = objects
        .iter()
        .map(|object| locate(object.as_ref().unwrap_or(&Value::Null), &set, kind.ty()))
        .collect();
    all.extend(set.paths().iter().map(|path| Divergence {
        aspect: Aspect::Field,
        path: Some(path.to_string()),
        values: found.iter().map(|own| own.value(path).cloned()).collect(),
    }));
    set
}

/// What the server makes up depends on the writes that went before, and not on the release.
fn without_bookkeeping(object: &Value) -> Value {
    let mut object = object.clone();
    for key in ["managedFields", "name", "resourceVersion", "uid"] {
        object.remove_in(&["metadata", key]);
    }
    object
}

/// A field that appears or goes stands for all that is in it.
fn topmost(set: &FieldSet) -> FieldSet {
    let nodes = set.nodes().iter().filter_map(|node| {
        let below = match node.member {
            true => FieldSet::default(),
            false => topmost(&node.children),
        };
        Node::new(node.element.clone(), node.member, below)
    });
    FieldSet::from_nodes(nodes.collect())
}

fn of_owners(endings: &[Ending], told: &FieldSet, all: &mut Vec<Divergence>) {
    let mut owners: BTreeMap<Path, Vec<BTreeSet<String>>> = BTreeMap::new();
    let mut compared = Vec::new();
    for (index, ending) in endings.iter().enumerate() {
        let Some((object, _)) = &ending.stored else {
            continue;
        };
        compared.push(index);
        for entry in Managers::of(object).unwrap_or_default().0 {
            let mut label = entry.owner.manager.to_string();
            label.extend((entry.owner.operation == Operation::Update).then_some(" (update)"));
            for path in entry.fields.excluding(told).paths() {
                let none = || vec![BTreeSet::new(); endings.len()];
                owners.entry(path).or_insert_with(none)[index].insert(label.clone());
            }
        }
    }
    for (path, each) in owners {
        if compared.windows(2).any(|at| each[at[0]] != each[at[1]]) {
            let value = |own: &BTreeSet<String>| {
                (!own.is_empty()).then(|| Value::list(own.iter().map(|name| name.as_str().into())))
            };
            all.push(Divergence {
                aspect: Aspect::Owners,
                path: Some(path.to_string()),
                values: each.iter().map(value).collect(),
            });
        }
    }
}
