//! Finds a path's owners without asking each manager, which for every field in turn would be
//! quadratic.

use std::collections::HashSet;
use std::{ops::Deref, sync::OnceLock};

use super::{Entry, Managers, Owner};
use crate::fieldset::{Element, Node};
use crate::schema::TypeRef;
use crate::typed::path_of;
use crate::value::{Step, Value};

/// Managers that will not change any more.
#[derive(Default)]
pub(crate) struct OwnerIndex {
    managers: Managers,
    by_identity: Vec<usize>,
    root: Vec<Branch>,
}

/// All that the entries have at one path. What lies below is gathered when it is first asked for.
struct Branch {
    /// Each with the position of its entry. There is at least one.
    nodes: Vec<(usize, Node)>,
    children: OnceLock<Vec<Branch>>,
}

fn branches(parents: &mut dyn Iterator<Item = (usize, &[Node])>) -> Vec<Branch> {
    let mut all: Vec<(usize, Node)> = Vec::new();
    for (entry, nodes) in parents {
        all.extend(nodes.iter().map(|node| (entry, node.clone())));
    }
    all.sort_by(|a, b| a.1.element.cmp(&b.1.element));
    let same = all.chunk_by(|a, b| a.1.element == b.1.element);
    same.map(|nodes| Branch {
        nodes: nodes.to_vec(),
        children: OnceLock::new(),
    })
    .collect()
}

/// So few entries are asked one by one, which spares the usual object an index as large as its
/// sets.
const FEW: usize = 8;

/// The branch at the end of a path or the first with few entries, and the rest of the path from
/// there.
fn descend<'a, 'p>(
    branches: &'a [Branch],
    path: &'p [Element],
) -> Option<(&'a Branch, &'p [Element])> {
    let (first, rest) = path.split_first()?;
    let branch = &branches[branches
        .binary_search_by(|branch| branch.nodes[0].1.element.cmp(first))
        .ok()?];
    if rest.is_empty() || branch.nodes.len() <= FEW {
        Some((branch, rest))
    } else {
        descend(branch.children(), rest)
    }
}

impl Branch {
    fn children(&self) -> &[Branch] {
        self.children.get_or_init(|| {
            branches(
                &mut self
                    .nodes
                    .iter()
                    .map(|(entry, node)| (*entry, node.children.nodes())),
            )
        })
    }
}

impl OwnerIndex {
    pub fn new(managers: Managers) -> OwnerIndex {
        let mut by_identity: Vec<usize> = (0..managers.0.len()).collect();
        by_identity.sort_by(|&a, &b| {
            managers.0[a]
                .owner
                .identity()
                .cmp(&managers.0[b].owner.identity())
        });
        let root = branches(
            &mut managers
                .0
                .iter()
                .map(|entry| entry.fields.nodes())
                .enumerate(),
        );
        OwnerIndex {
            managers,
            by_identity,
            root,
        }
    }

    pub fn get(&self, owner: &Owner) -> Option<&Entry> {
        let found = self
            .by_identity
            .binary_search_by(|&at| self.managers.0[at].owner.identity().cmp(&owner.identity()));
        Some(&self.managers.0[self.by_identity[found.ok()?]])
    }

    /// The owners that have something at or below a path, and whose node there passes a test, in
    /// the list's order.
    pub fn owners_where(&self, path: &[Element], test: fn(&Node) -> bool) -> Vec<Owner> {
        let Some((branch, rest)) = descend(&self.root, path) else {
            return Vec::new();
        };
        let passes = |node: &Node| {
            if rest.is_empty() {
                test(node)
            } else {
                node.children.node_at(rest).is_some_and(test)
            }
        };
        let entries: Vec<usize> = branch
            .nodes
            .iter()
            .filter(|(_, node)| passes(node))
            .map(|(entry, _)| *entry)
            .collect();
        // Collected in two steps, so that a list that is kept for each field has no spare room.
        entries
            .iter()
            .map(|entry| self.managers.0[*entry].owner.clone())
            .collect()
    }

    /// The owners of exactly this path.
    pub fn owners_of(&self, path: &[Element]) -> Vec<Owner> {
        self.owners_where(path, |node| node.member)
    }
}

impl Deref for OwnerIndex {
    type Target = Managers;

    fn deref(&self) -> &Managers {
        &self.managers
    }
}

/// Those of `owners` that are not among `others`.
pub(crate) fn missing_from(owners: &[Owner], others: &[Owner]) -> Vec<Owner> {
    let others: HashSet<_> = others.iter().map(Owner::identity).collect();
    owners
        .iter()
        .filter(|owner| !others.contains(&owner.identity()))
        .cloned()
        .collect()
}

impl OwnerIndex {
    /// Who owns the value at a location, or the atomic value around it.
    pub fn holders(&self, object: &Value, location: &[Step], ty: TypeRef) -> Vec<Owner> {
        let (path, owned) = path_of(object, location, ty);
        let owners = self.owners_of(&path[..owned]);
        if !owners.is_empty() {
            return owners;
        }
        // Duplicate items are owned as one leaf: an entry has the item and nothing in it.
        let is_item = |length: &usize| path[*length - 1].as_field().is_none();
        let items = (1..owned).filter(is_item);
        items
            .flat_map(|length| self.owners_where(&path[..length], |node| node.children.is_empty()))
            .collect()
    }
}
