//! What differs between two values, as sets of fields.

use super::Items;
use crate::fieldset::{Element, FieldSet, Node};
use crate::schema::{Shape, TypeRef};
use crate::value::{Value, zip_entries};

/// A container that appears or disappears is listed along with all that is in it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Comparison {
    pub added: FieldSet,
    pub modified: FieldSet,
    pub removed: FieldSet,
}

impl Comparison {
    /// The fields that have a value now that they did not have before.
    pub fn written(&self) -> FieldSet {
        self.added.union(&self.modified)
    }

    pub fn excluding(&self, roots: &FieldSet) -> Comparison {
        Comparison {
            added: self.added.excluding(roots),
            modified: self.modified.excluding(roots),
            removed: self.removed.excluding(roots),
        }
    }
}

pub(crate) fn compare(old: &Value, new: &Value, ty: TypeRef) -> Comparison {
    let mut children = Children::default();
    children.visit(Some(old), Some(new), ty);
    children.finish()
}

/// The fields of `old` that `new` lacks or has differently, without the cost of listing the added.
pub(crate) fn losses(old: &Value, new: &Value, ty: TypeRef) -> FieldSet {
    let mut children = Children {
        ignores_added: true,
        ..Children::default()
    };
    children.visit(Some(old), Some(new), ty);
    let delta = children.finish();
    delta.removed.union(&delta.modified)
}

/// The differences among one container's children, while they are being collected.
#[derive(Default)]
struct Children {
    ignores_added: bool,
    added: Vec<Node>,
    modified: Vec<Node>,
    removed: Vec<Node>,
}

impl Children {
    fn is_empty(&self) -> bool {
        self.added.is_empty() && self.modified.is_empty() && self.removed.is_empty()
    }

    fn finish(self) -> Comparison {
        let [added, modified, removed] =
            [self.added, self.modified, self.removed].map(FieldSet::from_nodes);
        Comparison {
            added,
            modified,
            removed,
        }
    }

    /// Collects the differences inside two values, and tells whether they differ as leaves.
    fn visit(&mut self, old: Option<&Value>, new: Option<&Value>, ty: TypeRef) -> bool {
        let shapes = [
            old.map(|value| ty.shape(value)),
            new.map(|value| ty.shape(value)),
        ];
        let same_shape = matches!(shapes, [Some(a), Some(b)] if std::mem::discriminant(&a) == std::mem::discriminant(&b));
        let (before, after) = (old.unwrap_or(&Value::Null), new.unwrap_or(&Value::Null));
        let mut is_leaf = false;
        // A free-form value can change shape. It is then looked at once as each.
        for shape in shapes
            .into_iter()
            .flatten()
            .take(if same_shape { 1 } else { 2 })
        {
            match shape {
                _ if shape.is_leaf() => is_leaf = true,
                Shape::Map(_) if !(before.entries().is_empty() && after.entries().is_empty()) => {
                    self.map(before, after, ty)
                }
                Shape::List(_) if !(before.items().is_empty() && after.items().is_empty()) => {
                    self.list(before, after, ty)
                }
                _ => is_leaf = true,
            }
        }
        is_leaf && old.is_some() && new.is_some() && old != new
    }

    fn child(
        &mut self,
        element: &dyn Fn() -> Option<Element>,
        old: Option<&Value>,
        new: Option<&Value>,
        ty: TypeRef,
    ) {
        if self.ignores_added && old.is_none() {
            return;
        }
        let mut inner = Children {
            ignores_added: self.ignores_added,
            ..Children::default()
        };
        let modified = inner.visit(old, new, ty);
        if modified || old.is_none() || new.is_none() || !inner.is_empty() {
            self.record(
                element(),
                [old.is_none(), modified, new.is_none()],
                inner.finish(),
            );
        }
    }

    fn record(
        &mut self,
        element: Option<Element>,
        [added, modified, removed]: [bool; 3],
        below: Comparison,
    ) {
        let Some(element) = element else { return };
        self.added
            .extend(Node::new(element.clone(), added, below.added));
        self.modified
            .extend(Node::new(element.clone(), modified, below.modified));
        self.removed
            .extend(Node::new(element, removed, below.removed));
    }

    fn map(&mut self, old: &Value, new: &Value, ty: TypeRef) {
        for (name, old, new) in zip_entries(old.entries(), new.entries()) {
            let unchanged = match (old, new) {
                // Looking inside maps here as well would compare a deep tree once per level.
                (Some(Value::Map(old)), Some(Value::Map(new))) => old.is_same(new),
                _ => old == new,
            };
            if !unchanged {
                self.child(
                    &|| Some(Element::Field(name.clone())),
                    old,
                    new,
                    ty.member(name),
                );
            }
        }
    }

    fn list(&mut self, old: &Value, new: &Value, ty: TypeRef) {
        let (old, new) = (old.items(), new.items());
        let (old_items, new_items) = (Items::unsorted(old, ty), Items::unsorted(new, ty));
        if old_items.is_aligned(&new_items) {
            /// Each changed item costs a scan for its duplicates. Beyond this many, sorting is
            /// cheaper.
            const FEW: usize = 4;
            let changed: Vec<usize> = (0..old.len())
                .filter(|&at| old[at] != new[at])
                .take(FEW + 1)
                .collect();
            if changed.len() <= FEW && changed.iter().all(|&at| old_items.is_unique(at)) {
                return changed.iter().for_each(|&at| {
                    self.child(
                        &|| old_items.element(at),
                        Some(&old[at]),
                        Some(&new[at]),
                        ty.item(),
                    )
                });
            }
        }
        let (old_items, new_items) = old_items.sorted_with(new_items);
        for (before, after) in old_items.join(&new_items) {
            if before
                .iter()
                .map(|&at| &old[at])
                .eq(after.iter().map(|&at| &new[at]))
            {
                continue;
            }
            let element = || {
                before
                    .first()
                    .map_or_else(|| new_items.element(after[0]), |&at| old_items.element(at))
            };
            // Duplicates are one leaf, which a single item replaces or is replaced by.
            let (were_many, are_many) = (before.len() > 1, after.len() > 1);
            let single_old = before.first().filter(|_| !were_many).map(|&at| &old[at]);
            let single_new = after.first().filter(|_| !are_many).map(|&at| &new[at]);
            if single_old.or(single_new).is_some() {
                self.child(&element, single_old, single_new, ty.item());
            }
            if were_many || are_many {
                self.record(
                    element(),
                    [!were_many, were_many && are_many, !are_many],
                    Comparison::default(),
                );
            }
        }
    }
}
