//! Values from events: anchors, merge keys and repeated keys, within the limits.

use std::rc::Rc;

use super::ReadErrorKind;
use super::error::OffsetError;
use super::event::{Event, Events, Kind, Scalar, Style, Tag};
use super::scalar::Resolved;
use crate::value::{FIELDS_DEPTH, FIELDS_KEY, Location, MAX_DEPTH, Map, Step, Str, Value};

/// How many values all the aliases of a text may stand for. Aliases share memory, but every later
/// walk pays in full.
pub(super) const MAX_ALIAS_NODES: usize = 1_000_000;
/// How many bytes of keys and strings they may stand for.
pub(super) const MAX_ALIAS_BYTES: usize = 16 << 20;
/// How many repeated keys of a text are listed.
const MAX_DUPLICATES: usize = 1000;

/// What the documents of one text have used of the limits that they share.
#[derive(Clone, Copy, Default)]
pub(super) struct Spent {
    aliased: Size,
    repeats: usize,
}

/// An amount of value, with aliases expanded.
#[derive(Clone, Copy, Default)]
struct Size {
    nodes: usize,
    bytes: usize,
}

/// A key that was set again.
pub(super) struct Repeat {
    pub location: Location,
    pub key: Resolved,
    pub earlier: Value,
    pub key_offset: usize,
    pub value_offset: usize,
    /// go-yaml complains when it has read the value, so inner keys come before outer ones.
    order: usize,
}

#[derive(Clone)]
struct Member {
    name: Str,
    key: Resolved,
    value: Value,
    key_offset: usize,
    value_offset: usize,
    order: usize,
}

#[derive(Clone, Default)]
struct Node {
    value: Value,
    /// Levels of lists and maps.
    height: usize,
    /// What merging this node sets, in order. Only kept where a merge may need it.
    members: Option<Rc<[Member]>>,
}

#[derive(Clone)]
struct Anchored {
    node: Node,
    scalar: Option<Resolved>,
    size: Size,
}

pub(super) struct Loader<'a, 'e> {
    events: &'e mut dyn Events<'a>,
    /// By number. An anchor whose node has not ended yet is `None`.
    anchors: Vec<Option<Anchored>>,
    spent: &'e mut Spent,
    /// The document so far, and how many of its nodes came through aliases.
    size: Size,
    aliased_nodes: usize,
    path: Vec<Step>,
    repeats: Vec<Repeat>,
    // Shared by all containers, so that each is allocated once, at its final size.
    items: Vec<Value>,
    members: Vec<Member>,
    entries: Vec<(Str, Value)>,
}

pub(super) fn is_merge_key(scalar: &Scalar) -> bool {
    scalar.text == "<<"
        && (scalar.tag == Tag::Known("merge")
            || scalar.tag == Tag::None && scalar.style == Style::Plain)
}

impl<'a, 'e> Loader<'a, 'e> {
    pub fn new(events: &'e mut dyn Events<'a>, spent: &'e mut Spent) -> Loader<'a, 'e> {
        Loader {
            events,
            anchors: Vec::new(),
            spent,
            size: Size::default(),
            aliased_nodes: 0,
            path: Vec::new(),
            repeats: Vec::new(),
            items: Vec::new(),
            members: Vec::new(),
            entries: Vec::new(),
        }
    }

    /// The next document that is not empty.
    pub fn document(&mut self) -> Result<Option<(Value, Vec<Repeat>)>, OffsetError> {
        while let Some(event) = self.child()? {
            if !event.is_absent() {
                (self.size, self.aliased_nodes) = (Size::default(), 0);
                let value = self.node(event, 0, false)?.value;
                self.spent.repeats += self.repeats.len();
                return Ok(Some((value, std::mem::take(&mut self.repeats))));
            }
        }
        Ok(None)
    }

    fn child(&mut self) -> Result<Option<Event<'a>>, OffsetError> {
        self.events
            .next()
            .map(|event| Some(event).filter(|event| !matches!(event.kind, Kind::End)))
    }

    fn node(
        &mut self,
        event: Event<'a>,
        depth: usize,
        is_merged: bool,
    ) -> Result<Node, OffsetError> {
        let (before, at) = (self.size, event.place.start);
        let node = match &event.kind {
            Kind::Scalar(scalar) => Node {
                value: self.scalar(scalar, &event)?.value(),
                ..Node::default()
            },
            Kind::Alias { anchor, name } => self.alias(*anchor, name, at)?.node,
            _ if self.is_too_deep(depth + 1) => return Err(ReadErrorKind::TooDeep.at(at)),
            Kind::List { .. } => self.list(depth, is_merged)?,
            _ => self.map(depth, is_merged, is_merged || event.anchor != 0)?,
        };
        match (&event.kind, &node.value) {
            (Kind::Scalar(_) | Kind::Alias { .. }, Value::Float(number)) if !number.is_finite() => {
                let spelling = Resolved::Float(*number).key().unwrap_or_default();
                return Err(ReadErrorKind::NotFinite(spelling).at(at));
            }
            (Kind::Alias { .. }, _) if self.is_too_deep(depth + node.height) => {
                return Err(ReadErrorKind::TooDeep.at(at));
            }
            (Kind::List { .. } | Kind::Map { .. }, _) => {
                self.size.nodes += 1;
                if event.anchor != 0 {
                    let size = Size {
                        nodes: self.size.nodes - before.nodes,
                        bytes: self.size.bytes - before.bytes,
                    };
                    let members = node
                        .members
                        .clone()
                        .filter(|_| node.value.as_map().is_some());
                    self.remember(
                        event.anchor,
                        Anchored {
                            node: Node {
                                members,
                                ..node.clone()
                            },
                            scalar: None,
                            size,
                        },
                    );
                }
            }
            _ => {}
        }
        Ok(node)
    }

    fn is_too_deep(&self, levels: usize) -> bool {
        let is_in_fields = || self.path.contains(&Step::Key(FIELDS_KEY.into()));
        levels > MAX_DEPTH && (levels > MAX_DEPTH + FIELDS_DEPTH || !is_in_fields())
    }

    fn remember(&mut self, anchor: usize, anchored: Anchored) {
        if self.anchors.len() <= anchor {
            self.anchors.resize(anchor + 1, None);
        }
        self.anchors[anchor] = Some(anchored);
    }

    fn scalar(&mut self, scalar: &Scalar, event: &Event) -> Result<Resolved, OffsetError> {
        let resolved = Resolved::of(scalar).map_err(|kind| kind.at(event.place.lead))?;
        let size = Size {
            nodes: 1,
            bytes: scalar.text.len(),
        };
        self.size.add(size);
        if event.anchor != 0 {
            let node = Node {
                value: resolved.clone().value(),
                ..Node::default()
            };
            self.remember(
                event.anchor,
                Anchored {
                    node,
                    scalar: Some(resolved.clone()),
                    size,
                },
            );
        }
        Ok(resolved)
    }

    fn alias(&mut self, anchor: usize, name: &str, at: usize) -> Result<Anchored, OffsetError> {
        let Some(Some(anchored)) = self.anchors.get(anchor) else {
            return Err(ReadErrorKind::RecursiveAnchor(name.into()).at(at));
        };
        self.size.add(anchored.size);
        self.size.nodes += 1;
        self.spent.aliased.add(anchored.size);
        self.aliased_nodes += anchored.size.nodes;
        // The server's own rule.
        let is_mostly_aliases =
            self.size.nodes > 1000 && self.aliased_nodes * 100 > self.size.nodes * 99;
        if is_mostly_aliases
            || self.spent.aliased.nodes > MAX_ALIAS_NODES
            || self.spent.aliased.bytes > MAX_ALIAS_BYTES
        {
            return Err(ReadErrorKind::AliasBudget.at(at));
        }
        Ok(anchored.clone())
    }

    fn list(&mut self, depth: usize, is_merged: bool) -> Result<Node, OffsetError> {
        let (start, mut height) = (self.items.len(), 0);
        let mut merged: Vec<Rc<[Member]>> = Vec::new();
        while let Some(event) = self.child()? {
            let at = event.place.start;
            let item = if is_merged {
                let item = self.node(event, depth + 1, true)?;
                let members = item
                    .members
                    .clone()
                    .filter(|_| item.value.as_map().is_some());
                merged.push(members.ok_or(ReadErrorKind::BadMerge.at(at))?);
                item
            } else {
                self.path.push(Step::Index(self.items.len() - start));
                let item = self.node(event, depth + 1, false)?;
                self.path.pop();
                item
            };
            height = height.max(item.height);
            self.items.push(item.value);
        }
        // Earlier maps win, so they are set last.
        let members = is_merged.then(|| {
            merged
                .iter()
                .rev()
                .flat_map(|members| members.iter().cloned())
                .collect()
        });
        Ok(Node {
            value: self.items.split_off(start).into(),
            height: height + 1,
            members,
        })
    }

    fn map(
        &mut self,
        depth: usize,
        is_merged: bool,
        keep_members: bool,
    ) -> Result<Node, OffsetError> {
        let (start, mut height) = (self.members.len(), 0);
        while let Some(event) = self.child()? {
            let key_offset = event.place.start;
            let key = match &event.kind {
                Kind::Scalar(scalar) if is_merge_key(scalar) => {
                    height = height.max(self.merge(depth)?);
                    continue;
                }
                Kind::Scalar(scalar) => Some(self.scalar(scalar, &event)?),
                Kind::Alias { anchor, name } => self.alias(*anchor, name, key_offset)?.scalar,
                _ => None,
            };
            let key = key.ok_or_else(|| ReadErrorKind::BadKey("a list or a map").at(key_offset))?;
            let name = key.key().map_err(|kind| kind.at(key_offset))?;
            let event = self.events.next()?;
            let value_offset = event.place.lead;
            self.path.push(Step::Key(name.clone()));
            let node = self.node(event, depth + 1, false)?;
            self.path.pop();
            height = height.max(node.height);
            self.members.push(Member {
                name,
                key,
                value: node.value,
                key_offset,
                value_offset,
                order: self.size.nodes,
            });
        }
        self.entries.extend(
            self.members[start..]
                .iter()
                .map(|member| (member.name.clone(), member.value.clone())),
        );
        let map = Map::from_stack(&mut self.entries, 0, &mut |_| ());
        // The map that a merged one goes into reports for both.
        if map.len() < self.members.len() - start && !is_merged {
            self.note_repeats(&map, start);
        }
        let members = keep_members.then(|| self.members[start..].into());
        self.members.truncate(start);
        Ok(Node {
            value: Value::Map(map),
            height: height + 1,
            members,
        })
    }

    /// Adds the members that the value of a `<<` brings, and returns their height.
    fn merge(&mut self, depth: usize) -> Result<usize, OffsetError> {
        let event = self.events.next()?;
        let at = event.place.start;
        // The depth counts the text's nesting too, because this recursion follows it.
        let node = self.node(event, depth + 1, true)?;
        let members = node.members.ok_or(ReadErrorKind::BadMerge.at(at))?;
        let order = self.size.nodes;
        self.members.extend(members.iter().map(|member| Member {
            order,
            ..member.clone()
        }));
        Ok(node
            .height
            .saturating_sub(if node.value.as_list().is_some() { 2 } else { 1 }))
    }

    fn note_repeats(&mut self, map: &Map, start: usize) {
        // One bit for each Go type under which a name was set: go-yaml sees no repeat in `1` and
        // `"1"`.
        let mut seen = vec![(0u8, &Value::Null); map.len()];
        let room = MAX_DUPLICATES - self.spent.repeats;
        for member in &self.members[start..] {
            let bit = match member.key {
                Resolved::String(_) => 1,
                Resolved::Float(number) if number.is_nan() => 0,
                Resolved::Float(_) => 2,
                _ => 4,
            };
            let (types, last) = &mut seen[map
                .entries()
                .partition_point(|(name, _)| *name < member.name)];
            let rank = self
                .repeats
                .partition_point(|repeat| repeat.order <= member.order);
            if *types & bit != 0 && rank < room {
                let location = Location(self.path.clone()).key(&member.name);
                let Member {
                    key_offset,
                    value_offset,
                    order,
                    ..
                } = *member;
                self.repeats.insert(
                    rank,
                    Repeat {
                        location,
                        key: member.key.clone(),
                        earlier: last.clone(),
                        key_offset,
                        value_offset,
                        order,
                    },
                );
                self.repeats.truncate(room);
            }
            (*types, *last) = (*types | bit, &member.value);
        }
    }
}

impl Size {
    fn add(&mut self, other: Size) {
        self.nodes += other.nodes;
        self.bytes += other.bytes;
    }
}
