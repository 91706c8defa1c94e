//! A document under many small edits.
//!
//! A [`Value`] copies a container whenever a member comes or goes. Here a container is opened once,
//! into a list of node numbers, so that an edit moves a few bytes for each sibling and what no edit
//! reaches stays shared.

use crate::value::{Map, Str, Value};

pub(super) type NodeId = u32;

struct Node {
    /// Its name, while its parent is a map.
    key: Str,
    /// Once open, this only tells a map from a list.
    value: Value,
    children: Option<Vec<NodeId>>,
    is_stored: bool,
}

#[derive(Default)]
pub(super) struct Draft(Vec<Node>);

impl Draft {
    /// A node that is nobody's child yet. `is_stored` is whether the value comes from the stored
    /// object.
    pub fn node(&mut self, value: Value, is_stored: bool) -> NodeId {
        self.0.push(Node {
            key: Str::default(),
            value,
            children: None,
            is_stored,
        });
        (self.0.len() - 1) as NodeId
    }

    pub fn is_stored(&self, id: NodeId) -> bool {
        self.0[id as usize].is_stored
    }

    pub fn is_map(&self, id: NodeId) -> bool {
        self.0[id as usize].value.as_map().is_some()
    }

    pub fn is_list(&self, id: NodeId) -> bool {
        self.0[id as usize].value.as_list().is_some()
    }

    /// A list's items, or a map's members in key order.
    pub fn children(&mut self, id: NodeId) -> &mut Vec<NodeId> {
        let Node {
            value,
            children,
            is_stored,
            ..
        } = &self.0[id as usize];
        let (first, is_stored) = (self.0.len() as NodeId, *is_stored);
        if children.is_none() {
            let value = value.clone();
            let items = value
                .items()
                .iter()
                .map(|item| (Str::default(), item.clone()));
            let members = value.entries().iter().cloned().chain(items);
            self.0.extend(members.map(|(key, value)| Node {
                key,
                value,
                children: None,
                is_stored,
            }));
        }
        let end = self.0.len() as NodeId;
        self.0[id as usize]
            .children
            .get_or_insert_with(|| (first..end).collect())
    }

    /// Where a map's member is among its children, or where it would go.
    pub fn position(&mut self, map: NodeId, key: &str) -> Result<usize, usize> {
        self.children(map);
        let children = self.0[map as usize].children.as_deref().unwrap_or_default();
        children.binary_search_by(|&child| self.0[child as usize].key.as_str().cmp(key))
    }

    pub fn set_member(&mut self, map: NodeId, key: &str, child: NodeId) {
        self.0[child as usize].key = key.into();
        match self.position(map, key) {
            Ok(index) => self.children(map)[index] = child,
            Err(index) => self.children(map).insert(index, child),
        }
    }

    /// The node's value, or `None` if it nests more than `levels` deep.
    pub fn value(&self, id: NodeId, levels: usize) -> Option<Value> {
        let node = &self.0[id as usize];
        let Some(children) = &node.children else {
            return (!node.value.is_deeper_than(levels)).then(|| node.value.clone());
        };
        let levels = levels.checked_sub(1)?;
        let mut members = Vec::with_capacity(children.len());
        for &child in children {
            members.push((
                self.0[child as usize].key.clone(),
                self.value(child, levels)?,
            ));
        }
        Some(match node.value {
            Value::Map(_) => Map::from_sorted(members).into(),
            _ => Value::list(members.into_iter().map(|(_, item)| item)),
        })
    }
}
