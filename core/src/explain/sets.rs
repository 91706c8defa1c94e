//! Field sets reshaped for a reader.

use crate::fieldset::{FieldSet, Node};

/// The set with every prefix of each of its paths.
pub(super) fn with_ancestors(set: &FieldSet) -> FieldSet {
    let nodes = set
        .nodes()
        .iter()
        .filter_map(|node| Node::new(node.element.clone(), true, with_ancestors(&node.children)));
    FieldSet::from_nodes(nodes.collect())
}

/// A set cut down to what is worth a line of its own: leaves, and list items that are members as a
/// whole.
pub(crate) fn outline(set: &FieldSet) -> FieldSet {
    let nodes = set.nodes().iter().filter_map(|node| {
        let whole = node.children.is_empty() || node.member && node.element.as_field().is_none();
        Node::new(
            node.element.clone(),
            whole,
            if whole {
                FieldSet::default()
            } else {
                outline(&node.children)
            },
        )
    });
    FieldSet::from_nodes(nodes.collect())
}

/// The members that a reader takes as one thing each: a probe, say, and not each field of it. A set
/// has to hold a container as well as its contents for that. The object's top level, its labels and
/// its annotations say less than what is in them.
pub(super) fn wholes(set: &FieldSet) -> FieldSet {
    fn below(set: &FieldSet, is_top: bool) -> FieldSet {
        let nodes = set.nodes().iter().filter_map(|node| {
            let name = node.element.as_field().map_or("", |name| name);
            let is_bag = is_top || matches!(name, "metadata" | "labels" | "annotations");
            let is_whole = node.children.is_empty() || node.member && !is_bag;
            let inside = (!is_whole).then(|| below(&node.children, false));
            Node::new(node.element.clone(), is_whole, inside.unwrap_or_default())
        });
        FieldSet::from_nodes(nodes.collect())
    }
    below(set, true)
}

/// The members that no other member lies within.
pub(super) fn leaves_of(set: &FieldSet) -> FieldSet {
    if set.nodes().iter().all(|node| node.children.is_empty()) {
        return set.clone();
    }
    let nodes = set.nodes().iter().filter_map(|node| {
        let is_leaf = node.children.is_empty();
        Node::new(node.element.clone(), is_leaf, leaves_of(&node.children))
    });
    FieldSet::from_nodes(nodes.collect())
}

/// How many members a set has.
pub(super) fn count(set: &FieldSet) -> usize {
    let each = set.nodes().iter();
    each.map(|node| usize::from(node.member) + count(&node.children))
        .sum()
}
