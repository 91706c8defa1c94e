//! The identities of a list's items, sorted once so that every walk can match and group them in O(n
//! log n).

use std::{cmp::Ordering, fmt, sync::Arc};

use crate::fieldset::{Element, FieldSet, Node, compare_identity};
use crate::schema::{Identity, TypeRef};
use crate::value::{Digests, Map, Quoted, Str, Value};

/// Why an item has no identity.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum ItemFault {
    NullInKeyedList,
    NotAMapInKeyedList,
    NoKeyField(Arc<[Str]>),
    MapInSet,
    ListInSet,
    NullInSet,
}

/// The items of a set or keyed list.
pub(crate) struct Items<'a> {
    /// The key fields in name order; none for a set.
    names: Vec<&'a Str>,
    /// One row per item: its value in a set, or what it has for each key field.
    cells: Vec<Option<&'a Value>>,
    /// The positions of the items that have an identity, in order of identity and then position.
    order: Vec<usize>,
}

/// What keeps `item` from having an identity in a list of type `list`.
pub(super) fn item_fault(item: &Value, list: TypeRef) -> Option<ItemFault> {
    match (&list.list.as_ref()?.identity, item) {
        (Identity::Atomic, _) => None,
        (Identity::Set, Value::Null) => Some(ItemFault::NullInSet),
        (Identity::Set, Value::List(_)) => Some(ItemFault::ListInSet),
        (Identity::Set, Value::Map(_)) => Some(ItemFault::MapInSet),
        (Identity::Set, _) => None,
        (Identity::Keys(_), Value::Null) => Some(ItemFault::NullInKeyedList),
        (Identity::Keys(keys), Value::Map(_)) => {
            let has_any = keys
                .iter()
                .any(|key| key_cell(item, key, list.item()).is_some());
            (!has_any).then(|| ItemFault::NoKeyField(keys.clone()))
        }
        (Identity::Keys(_), _) => Some(ItemFault::NotAMapInKeyedList),
    }
}

fn key_cell<'a>(item: &'a Value, key: &Str, ty: TypeRef<'a>) -> Option<&'a Value> {
    item.as_map()?
        .find(key.into())
        .or_else(|| ty.field(key)?.default.as_ref())
}

impl<'a> Items<'a> {
    pub fn new(items: &'a [Value], list: TypeRef<'a>) -> Items<'a> {
        Items::unsorted(items, list).sorted()
    }

    pub fn sorted(mut self) -> Items<'a> {
        let mut order: Vec<usize> = (0..self.len())
            .filter(|&at| self.has_identity(at))
            .collect();
        let compare = |a, b| compare_rows(self.row(a), self.row(b));
        if order.len() > 16 {
            // A missing key sorts last, as null does.
            let first_keys: Vec<&Value> = (0..self.len())
                .map(|at| self.row(at)[0].unwrap_or(&Value::Null))
                .collect();
            Digests::new(&first_keys).sort(&mut order, &compare);
        } else if order.len() > 1 {
            order.sort_by(|&a, &b| compare(a, b));
        }
        self.order = order;
        self
    }

    /// Sorts two lists, for the price of one if they are aligned.
    pub fn sorted_with(self, other: Items<'a>) -> (Items<'a>, Items<'a>) {
        let sorted = self.sorted();
        let other = if sorted.is_aligned(&other) {
            Items {
                order: sorted.order.clone(),
                ..other
            }
        } else {
            other.sorted()
        };
        (sorted, other)
    }

    fn len(&self) -> usize {
        self.cells.len() / self.names.len().max(1)
    }

    fn has_identity(&self, at: usize) -> bool {
        self.row(at).iter().any(Option::is_some)
    }

    /// Whether both lists have the same identity at each position. They mostly do, and then need no
    /// sorting.
    pub fn is_aligned(&self, other: &Items) -> bool {
        self.cells.len() == other.cells.len() && compare_rows(&self.cells, &other.cells).is_eq()
    }

    /// The same for one position, which both lists have.
    pub fn is_aligned_at(&self, other: &Items, at: usize) -> bool {
        compare_rows(self.row(at), other.row(at)).is_eq()
    }

    /// Whether the item at a position has an identity that no other has.
    pub fn is_unique(&self, at: usize) -> bool {
        self.has_identity(at)
            && (0..self.len())
                .all(|other| other == at || compare_rows(self.row(at), self.row(other)).is_ne())
    }

    /// Enough for [`Items::element`] alone.
    pub fn unsorted(items: &'a [Value], list: TypeRef<'a>) -> Items<'a> {
        let Some(Identity::Keys(keys)) = list.definition().list.as_ref().map(|list| &list.identity)
        else {
            let cells = items
                .iter()
                .map(|item| item.is_scalar().then_some(item))
                .collect();
            return Items {
                names: Vec::new(),
                cells,
                order: Vec::new(),
            };
        };
        let mut names: Vec<&Str> = keys.iter().collect();
        if !names.is_sorted_by(|a, b| a < b) {
            names.sort();
            names.dedup();
        }
        let (ty, mut cells) = (list.item(), Vec::with_capacity(items.len() * names.len()));
        for item in items {
            cells.extend(names.iter().map(|name| key_cell(item, name, ty)));
        }
        Items {
            names,
            cells,
            order: Vec::new(),
        }
    }

    fn row(&self, at: usize) -> &[Option<&'a Value>] {
        let width = self.names.len().max(1);
        &self.cells[at * width..][..width]
    }

    /// The path element of the item at a position, if it has an identity.
    pub fn element(&self, at: usize) -> Option<Element> {
        if self.names.is_empty() {
            return self.cells[at].cloned().map(Element::Value);
        }
        let present = self
            .names
            .iter()
            .zip(self.row(at))
            .filter_map(|(&name, &cell)| Some((name.clone(), cell?.clone())));
        Some(Map::from_sorted(present.collect()))
            .filter(|key| !key.is_empty())
            .map(Element::Key)
    }

    /// Whether it is plain without a search that a set lacks the keyed item at a position.
    pub fn is_missing(&self, at: usize, set: &FieldSet) -> bool {
        let (Some(name), Some(Value::String(key))) = (self.names.first(), self.row(at)[0]) else {
            return false;
        };
        let is_other = |node: &Node| match &node.element {
            Element::Key(other) => {
                !matches!(other.find((*name).into()), Some(Value::String(other)) if other == key)
            }
            _ => true,
        };
        set.nodes().len() <= 4 && set.nodes().iter().all(is_other)
    }

    /// The positions of each identity's items. More than one means duplicates.
    pub fn groups(&self) -> impl Iterator<Item = &[usize]> {
        self.order
            .chunk_by(|&a, &b| compare_rows(self.row(a), self.row(b)).is_eq())
    }

    /// For each identity in either list, its positions in each.
    pub fn join<'s>(
        &'s self,
        other: &'s Items,
    ) -> impl Iterator<Item = (&'s [usize], &'s [usize])> {
        let (mut left, mut right) = (self.groups().peekable(), other.groups().peekable());
        std::iter::from_fn(move || {
            let order = match (left.peek(), right.peek()) {
                (Some(a), Some(b)) => compare_rows(self.row(a[0]), other.row(b[0])),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return None,
            };
            Some((
                left.next_if(|_| order.is_le()).unwrap_or_default(),
                right.next_if(|_| order.is_ge()).unwrap_or_default(),
            ))
        })
    }
}

fn compare_rows(a: &[Option<&Value>], b: &[Option<&Value>]) -> Ordering {
    for cells in a.iter().zip(b) {
        let order = match cells {
            (Some(Value::String(a)), Some(Value::String(b))) => a.cmp(b),
            (Some(a), Some(b)) => compare_identity(a, b),
            (a, b) => a.is_none().cmp(&b.is_none()),
        };
        if order.is_ne() {
            return order;
        }
    }
    Ordering::Equal
}

impl fmt::Display for ItemFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = match self {
            ItemFault::NullInKeyedList => "associative list with keys may not have a null element",
            ItemFault::NotAMapInKeyedList => {
                "associative list with keys may not have non-map elements"
            }
            ItemFault::MapInSet => "associative list without keys has an element that's a map type",
            ItemFault::ListInSet => "not supported: associative list with lists as elements",
            ItemFault::NullInSet => {
                "associative list without keys has an element that's an explicit null"
            }
            ItemFault::NoKeyField(keys) => {
                let keys: Vec<String> = keys.iter().map(|key| Quoted(key).to_string()).collect();
                write!(
                    f,
                    "associative list with keys has an element that omits all key fields [{}]",
                    keys.join(" ")
                )?;
                " (and doesn't have default values for any key fields)"
            }
        };
        f.write_str(text)
    }
}
