//! A set of paths, as a shared, sorted trie.

use std::{cmp::Ordering, sync::Arc};

use super::{Element, Path};
use crate::value::Str;

/// An immutable set of paths. Holding `.a.b` does not imply holding `.a`, nor the reverse.
#[derive(Clone, Debug, Default, Eq)]
pub(crate) struct FieldSet(Option<Arc<[Node]>>);

/// All paths of a set that start with one element. A node is a member, has children, or both.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Node {
    pub element: Element,
    pub member: bool,
    pub children: FieldSet,
}

#[derive(Clone, Copy, PartialEq)]
enum Operation {
    Union,
    Intersection,
    Difference,
    /// A difference in which each member of the right side also takes all paths below it.
    Exclusion,
}

/// Below this many nodes, sharing saves too little to pay for the comparisons.
const LONG: usize = 1000;

impl Node {
    /// The node, unless it would hold no path.
    pub fn new(element: Element, member: bool, children: FieldSet) -> Option<Node> {
        (member || !children.is_empty()).then_some(Node {
            element,
            member,
            children,
        })
    }
}

impl FieldSet {
    /// A set of nodes in any order. Nodes with equal elements are united.
    pub fn from_nodes(mut nodes: Vec<Node>) -> FieldSet {
        if !nodes.is_sorted_by(|a, b| a.element < b.element) {
            nodes.sort_by(|a, b| a.element.cmp(&b.element));
            let united = nodes
                .chunk_by(|a, b| a.element == b.element)
                .map(|equal| match equal {
                    [only] => only.clone(),
                    _ => Node {
                        element: equal[0].element.clone(),
                        member: equal.iter().any(|node| node.member),
                        children: FieldSet::union_of(equal.iter().map(|node| &node.children)),
                    },
                });
            nodes = united.collect();
        }
        FieldSet::from_sorted(nodes)
    }

    fn from_sorted(mut nodes: Vec<Node>) -> FieldSet {
        // The items of a long list mostly have the same fields, and can share one set.
        for at in LONG..nodes.len() {
            if nodes[at].children == nodes[at - 1].children {
                nodes[at].children = nodes[at - 1].children.clone();
            }
        }
        FieldSet((!nodes.is_empty()).then(|| nodes.into()))
    }

    /// The union of any number of sets, without the cost of uniting them one by one.
    pub fn union_of<'a>(sets: impl IntoIterator<Item = &'a FieldSet>) -> FieldSet {
        FieldSet::from_nodes(
            sets.into_iter()
                .flat_map(FieldSet::nodes)
                .cloned()
                .collect(),
        )
    }

    fn of_paths(mut paths: Vec<Path>) -> FieldSet {
        /// `paths` are sorted, and share their first `depth` elements.
        fn below(paths: &[Path], depth: usize) -> FieldSet {
            let longer = &paths[paths.partition_point(|path| path.len() == depth)..];
            let groups = longer.chunk_by(|a, b| a[depth] == b[depth]);
            let nodes = groups.map(|group| Node {
                element: group[0][depth].clone(),
                member: group[0].len() == depth + 1,
                children: below(group, depth + 1),
            });
            FieldSet::from_sorted(nodes.collect())
        }
        paths.sort();
        below(&paths, 0)
    }

    pub fn of_path(path: &[Element]) -> FieldSet {
        path.iter()
            .rev()
            .fold(FieldSet::default(), |children, element| {
                FieldSet::from_sorted(vec![Node {
                    element: element.clone(),
                    member: children.is_empty(),
                    children,
                }])
            })
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn nodes(&self) -> &[Node] {
        self.0.as_deref().unwrap_or_default()
    }

    pub fn node(&self, element: &Element) -> Option<&Node> {
        let nodes = self.nodes();
        nodes
            .binary_search_by(|node| node.element.cmp(element))
            .ok()
            .map(|index| &nodes[index])
    }

    pub fn field(&self, name: &Str) -> Option<&Node> {
        let nodes = self.nodes();
        let order = |node: &Node| match &node.element {
            Element::Field(other) => other.cmp(name),
            _ => Ordering::Greater,
        };
        nodes.binary_search_by(order).ok().map(|at| &nodes[at])
    }

    pub fn node_at(&self, path: &[Element]) -> Option<&Node> {
        let (first, rest) = path.split_first()?;
        rest.iter().try_fold(self.node(first)?, |node, element| {
            node.children.node(element)
        })
    }

    pub fn contains(&self, path: &[Element]) -> bool {
        self.node_at(path).is_some_and(|node| node.member)
    }

    /// The members in the server's order: at each level, those that end there come before deeper
    /// ones.
    pub fn paths(&self) -> Vec<Path> {
        fn collect(set: &FieldSet, prefix: &Path, paths: &mut Vec<Path>) {
            paths.extend(
                set.nodes()
                    .iter()
                    .filter(|node| node.member)
                    .map(|node| prefix.then(node.element.clone())),
            );
            for node in set.nodes().iter().filter(|node| !node.children.is_empty()) {
                collect(&node.children, &prefix.then(node.element.clone()), paths);
            }
        }
        let mut paths = Vec::new();
        collect(self, &Path::default(), &mut paths);
        paths
    }

    pub fn union(&self, other: &FieldSet) -> FieldSet {
        self.combine(other, Operation::Union)
    }

    pub fn intersection(&self, other: &FieldSet) -> FieldSet {
        self.combine(other, Operation::Intersection)
    }

    pub fn difference(&self, other: &FieldSet) -> FieldSet {
        self.combine(other, Operation::Difference)
    }

    /// The paths that neither are members of `roots` nor lie below one.
    pub fn excluding(&self, roots: &FieldSet) -> FieldSet {
        self.combine(roots, Operation::Exclusion)
    }

    fn is_same(&self, other: &FieldSet) -> bool {
        std::ptr::eq(self.nodes(), other.nodes())
    }

    fn combine(&self, other: &FieldSet, operation: Operation) -> FieldSet {
        let (keeps_left, keeps_right) = (
            operation != Operation::Intersection,
            operation == Operation::Union,
        );
        if self.is_empty() || other.is_empty() {
            let survivor = if other.is_empty() {
                keeps_left.then_some(self)
            } else {
                keeps_right.then_some(other)
            };
            return survivor.cloned().unwrap_or_default();
        }
        if self.is_same(other) {
            let is_kept = matches!(operation, Operation::Union | Operation::Intersection);
            return if is_kept {
                self.clone()
            } else {
                FieldSet::default()
            };
        }
        let (mut left, mut right) = (self.nodes(), other.nodes());
        let mut nodes = Vec::new();
        while let (Some(a), Some(b)) = (left.first(), right.first()) {
            let order = a.element.cmp(&b.element);
            match order {
                // A small set passes over a large one by halves, as when each of many managers
                // meets one big change.
                Ordering::Greater if !keeps_right && right.len() > 16 * left.len() => {
                    right = &right[right.partition_point(|node| node.element < a.element)..];
                    continue;
                }
                Ordering::Less => nodes.extend(keeps_left.then(|| a.clone())),
                Ordering::Greater => nodes.extend(keeps_right.then(|| b.clone())),
                Ordering::Equal if operation == Operation::Exclusion && b.member => {}
                Ordering::Equal => {
                    let member = match operation {
                        Operation::Union => a.member || b.member,
                        Operation::Intersection => a.member && b.member,
                        Operation::Difference | Operation::Exclusion => a.member && !b.member,
                    };
                    let children = a.children.combine(&b.children, operation);
                    if member || !children.is_empty() {
                        nodes.push(Node {
                            element: a.element.clone(),
                            member,
                            children,
                        });
                    }
                }
            }
            left = &left[usize::from(order.is_le())..];
            right = &right[usize::from(order.is_ge())..];
        }
        nodes.extend_from_slice(if keeps_left { left } else { &[] });
        nodes.extend_from_slice(if keeps_right { right } else { &[] });
        FieldSet::from_sorted(nodes)
    }
}

impl PartialEq for FieldSet {
    fn eq(&self, other: &FieldSet) -> bool {
        self.is_same(other) || self.nodes() == other.nodes()
    }
}

impl FromIterator<Path> for FieldSet {
    fn from_iter<I: IntoIterator<Item = Path>>(paths: I) -> FieldSet {
        FieldSet::of_paths(crate::value::gather(paths))
    }
}
