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
