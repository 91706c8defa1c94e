//! JSON patch (RFC 6902), as the server's library has it.
//!
//! It is looser than the RFC: `replace` adds a missing member, a missing member tests and copies as
//! null, a missing `value` is null, indices may be negative, and whatever comes before a pointer's
//! first `/` is ignored.

use super::draft::{Draft, NodeId};
use super::{JsonFault, JsonPatchError};
use crate::value::{Escaping, Location, MAX_DEPTH, Value};

pub(crate) const MAX_OPERATIONS: usize = 10_000;
/// How much all the `copy` operations of one patch may add.
const MAX_COPIED_BYTES: usize = 3 << 20;

/// The members of operations that mean nothing to a JSON patch.
pub(crate) fn unknown_members(operations: &[Value]) -> impl Iterator<Item = Location> {
    operations
        .iter()
        .enumerate()
        .flat_map(|(index, operation)| {
            let names = operation.entries().iter().map(|(name, _)| name.as_str());
            names
                .filter(|name| !["op", "path", "from", "value"].contains(name))
                .map(move |name| Location::default().index(index).key(name))
        })
}

/// `test` compares text. `respelled` has the positions, ascending, of the operations whose value is
/// not spelled as Go would spell it.
pub(crate) fn json_patch(
    target: &Value,
    operations: &[Value],
    respelled: &[usize],
) -> Result<Value, JsonPatchError> {
    let mut draft = Draft::default();
    let mut patcher = Patcher {
        root: draft.node(target.clone(), true),
        draft,
        copied: 0,
    };
    let error = |operation, (member, fault)| JsonPatchError {
        operation,
        member,
        fault,
    };
    for (index, operation) in operations.iter().enumerate() {
        patcher
            .perform(operation, respelled.binary_search(&index).is_ok())
            .map_err(|failure| error(index, failure))?;
    }
    patcher
        .value(Some(patcher.root))
        .map_err(|failure| error(operations.len().saturating_sub(1), failure))
}

/// The member of the operation that is at fault, and why.
type Failure = (&'static str, JsonFault);

struct Patcher {
    draft: Draft,
    root: NodeId,
    copied: usize,
}

/// A place in a map or list. There need not be anything there.
struct Slot<'a> {
    parent: NodeId,
    key: String,
    pointer: &'a str,
    member: &'static str,
}

impl Slot<'_> {
    fn missing(&self) -> Failure {
        (self.member, JsonFault::Missing(self.pointer.into()))
    }
}

impl Patcher {
    fn perform(&mut self, operation: &Value, is_respelled: bool) -> Result<(), Failure> {
        let (value, is_root) = (&operation["value"], operation["path"].as_str() == Some(""));
        match operation["op"].text() {
            "add" => {
                let (slot, node) = (
                    self.slot(operation, "path")?,
                    self.draft.node(value.clone(), false),
                );
                self.add(&slot, node)?;
            }
            "remove" => {
                let slot = self.slot(operation, "path")?;
                self.take(&slot)?;
            }
            "replace" if is_root && (value.is_scalar() || value.is_null()) => {}
            "replace" if is_root => self.root = self.draft.node(value.clone(), false),
            "replace" => {
                let (slot, node) = (
                    self.slot(operation, "path")?,
                    self.draft.node(value.clone(), false),
                );
                match self.position(&slot)? {
                    Some(index) if self.draft.is_list(slot.parent) => {
                        self.draft.children(slot.parent)[index] = node
                    }
                    _ => self.add(&slot, node)?,
                }
            }
            "move" => {
                let node = self
                    .slot(operation, "from")
                    .and_then(|from| self.take(&from))?;
                let slot = self.slot(operation, "path")?;
                self.add(&slot, node)?;
            }
            "copy" => {
                let source = self
                    .slot(operation, "from")
                    .and_then(|from| self.get(&from))?;
                let (slot, value) = (self.slot(operation, "path")?, self.value(source)?);
                self.copied += if value.is_null() {
                    0
                } else {
                    value.to_json(Escaping::Html).len()
                };
                if self.copied > MAX_COPIED_BYTES {
                    return Err(("from", JsonFault::CopiedTooMuch));
                }
                let node = self.draft.node(value, true);
                self.add(&slot, node)?;
            }
            "test" if is_root => self.test(Some(self.root), operation, is_respelled)?,
            "test" => {
                let found = self
                    .slot(operation, "path")
                    .and_then(|slot| self.get(&slot))?;
                self.test(found, operation, is_respelled)?;
            }
            _ => return Err(("op", JsonFault::UnknownOperation)),
        }
        Ok(())
    }

    fn test(
        &self,
        node: Option<NodeId>,
        operation: &Value,
        is_respelled: bool,
    ) -> Result<(), Failure> {
        let found = self.value(node)?;
        if operation.get("value") != Some(&found) {
            return Err(("value", JsonFault::TestFailed(found)));
        }
        if is_respelled && node.is_some_and(|node| self.draft.is_stored(node)) {
            return Err(("value", JsonFault::TestSpelledDifferently));
        }
        Ok(())
    }

    fn value(&self, node: Option<NodeId>) -> Result<Value, Failure> {
        node.map_or(Some(Value::Null), |node| self.draft.value(node, MAX_DEPTH))
            .ok_or(("path", JsonFault::TooDeep))
    }

    /// Follows the pointer in one of the operation's members.
    fn slot<'a>(
        &mut self,
        operation: &'a Value,
        member: &'static str,
    ) -> Result<Slot<'a>, Failure> {
        let pointer = operation[member].text();
        let mut parts = pointer.split('/');
        let mut end = parts.next().map_or(0, str::len);
        let mut slot: Option<Slot> = None;
        for part in parts {
            let parent = match &slot {
                Some(slot) => self.get(slot)?.ok_or_else(|| slot.missing())?,
                None => self.root,
            };
            if !self.draft.is_map(parent) && !self.draft.is_list(parent) {
                return Err((member, JsonFault::NotAContainer(pointer[..end].into())));
            }
            end += 1 + part.len();
            let key = part.replace("~1", "/").replace("~0", "~");
            slot = Some(Slot {
                parent,
                key,
                pointer: &pointer[..end],
                member,
            });
        }
        slot.ok_or((member, JsonFault::NoPointer))
    }

    /// The slot's position among `spare` more than its list has.
    fn index(&mut self, slot: &Slot, spare: usize) -> Result<usize, Failure> {
        let length = self.draft.children(slot.parent).len();
        let places = (length + spare) as i64;
        let index = if slot.key == "-" && spare > 0 {
            Some(-1)
        } else {
            slot.key.parse::<i64>().ok()
        };
        let index = index.filter(|index| (-places..places).contains(index));
        let index = index.ok_or_else(|| {
            (
                slot.member,
                JsonFault::BadIndex(slot.pointer.into(), length),
            )
        })?;
        Ok(index.rem_euclid(places) as usize)
    }

    /// `None` for a missing member. A missing item is a failure.
    fn position(&mut self, slot: &Slot) -> Result<Option<usize>, Failure> {
        if self.draft.is_map(slot.parent) {
            Ok(self.draft.position(slot.parent, &slot.key).ok())
        } else {
            self.index(slot, 0).map(Some)
        }
    }

    fn get(&mut self, slot: &Slot) -> Result<Option<NodeId>, Failure> {
        Ok(self
            .position(slot)?
            .map(|index| self.draft.children(slot.parent)[index]))
    }

    fn take(&mut self, slot: &Slot) -> Result<NodeId, Failure> {
        let index = self.position(slot)?.ok_or_else(|| slot.missing())?;
        Ok(self.draft.children(slot.parent).remove(index))
    }

    fn add(&mut self, slot: &Slot, node: NodeId) -> Result<(), Failure> {
        if self.draft.is_map(slot.parent) {
            self.draft.set_member(slot.parent, &slot.key, node);
        } else {
            let index = self.index(slot, 1)?;
            self.draft.children(slot.parent).insert(index, node);
        }
        Ok(())
    }
}
