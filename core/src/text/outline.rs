//! Where each node of each document is written.

use super::event::{Event, Events, Kind, Place, Style, Tag};
use super::json::JsonEvents;
use super::load::is_merge_key;
use super::read::Segment;
use super::scalar::Resolved;
use crate::value::{HAS_SHORTCUTS, Probe, Step, Str};

/// The nodes of a text that has been read. They refer to each other by index, and their offsets are
/// the user's.
#[derive(Default)]
pub(super) struct Outline {
    /// Boxed, because one block of them all would need new memory each time that it doubled.
    #[expect(clippy::vec_box)]
    nodes: Vec<Box<Node>>,
    roots: Vec<usize>,
}

pub(super) struct Node {
    pub place: Place,
    /// The key, if this is the value of a member.
    pub key: Option<Box<Key>>,
    pub shape: Shape,
}

pub(super) struct Key {
    pub place: Place,
    /// `None` for a merge key.
    pub name: Option<Str>,
}

pub(super) enum Shape {
    /// `is_bare` is for a plain scalar without a tag, whose spelling decides its type.
    Scalar {
        is_bare: bool,
    },
    Alias(usize),
    List(Container),
    /// With the node that each key ends up with, merged keys included, in key order.
    Map(Container, Box<[usize]>),
}

pub(super) struct Container {
    pub flow: bool,
    /// Items or values, as written.
    pub children: Vec<usize>,
}

impl Node {
    /// Where the member or item starts, with its key or dash.
    pub fn head(&self) -> usize {
        let place = self.key.as_ref().map_or(&self.place, |key| &key.place);
        place.indicator.unwrap_or(place.lead)
    }

    pub fn container(&self) -> Option<&Container> {
        match &self.shape {
            Shape::List(container) | Shape::Map(container, _) => Some(container),
            _ => None,
        }
    }
}

impl std::ops::Index<usize> for Outline {
    type Output = Node;

    fn index(&self, index: usize) -> &Node {
        &self.nodes[index]
    }
}

impl Outline {
    pub fn new(segments: &[Segment]) -> Outline {
        let mut outline = Outline::default();
        for segment in segments {
            outline.add(&mut *segment.events(), segment.offset);
        }
        outline
    }

    /// An outline of JSON in which a list or map is empty unless one of the places is inside it, and
    /// only the members on the way to a place can be found by name.
    pub fn reaching(json: &str, places: &[&[Step]]) -> Outline {
        let mut outline = Outline::default();
        outline.add_along(&mut JsonEvents::new(json), 0, Some(places));
        outline
    }

    /// Adds the documents of a segment that starts at `offset`.
    pub fn add(&mut self, events: &mut dyn Events, offset: usize) {
        self.add_along(events, offset, None);
    }

    fn add_along(&mut self, events: &mut dyn Events, offset: usize, places: Places) {
        let mut builder = Builder {
            outline: self,
            events,
            offset,
            anchors: Vec::new(),
        };
        while let Some(event) = builder.child() {
            if !event.is_absent() {
                let root = builder.node(event, places);
                builder.outline.roots.push(root);
            }
        }
    }

    pub fn root(&self, document: usize) -> Option<usize> {
        self.roots.get(document).copied()
    }

    /// The node, or the one that it is an alias of.
    pub fn resolve(&self, node: usize) -> &Node {
        match self[node].shape {
            Shape::Alias(target) => &self[target],
            _ => &self[node],
        }
    }

    pub fn child(&self, node: usize, step: &Step) -> Option<usize> {
        match (&self.resolve(node).shape, step) {
            (Shape::List(list), Step::Index(index)) => list.children.get(*index).copied(),
            (Shape::Map(_, by_name), Step::Key(key)) => Probe::from(key)
                .search(by_name, |node| self.name(*node))
                .ok()
                .map(|at| by_name[at]),
            _ => None,
        }
    }

    fn name(&self, node: usize) -> &Str {
        static NONE: Str = Str::constant("");
        self[node]
            .key
            .as_ref()
            .and_then(|key| key.name.as_ref())
            .unwrap_or(&NONE)
    }

    /// Members in key order. Of those with one key, the last wins.
    fn sorted(&self, mut members: Vec<usize>) -> Box<[usize]> {
        members.reverse();
        members.sort_by(|&a, &b| self.name(a).cmp(self.name(b)));
        members.dedup_by(|a, b| self.name(*a) == self.name(*b));
        members.into()
    }

    /// Adds what the value of a merge key brings.
    fn merge_into(&self, by_name: &mut Vec<usize>, node: usize) {
        match &self.resolve(node).shape {
            Shape::Map(_, merged) => by_name.extend_from_slice(merged),
            Shape::List(list) => list
                .children
                .iter()
                .rev()
                .for_each(|item| self.merge_into(by_name, *item)),
            _ => {}
        }
    }
}

/// The ways from a node to the places that are wanted, unless all are.
type Places<'p> = Option<&'p [&'p [Step]]>;

fn is_off_the_way(places: Places, name: &Str) -> bool {
    let leads_there = |steps: &&[Step]| matches!(steps, [Step::Key(key), ..] if key == name);
    places.is_some_and(|places| !places.iter().any(leads_there))
}

/// Follows events that the loader has accepted, so it meets no errors and stays within the limits.
struct Builder<'a, 'e> {
    outline: &'e mut Outline,
    events: &'e mut dyn Events<'a>,
    offset: usize,
    /// By number: the node, and its name as a key.
    anchors: Vec<(usize, Option<Str>)>,
}

impl<'a> Builder<'a, '_> {
    fn next(&mut self) -> Event<'a> {
        let mut event = self.events.next().unwrap_or(Event {
            kind: Kind::End,
            anchor: 0,
            place: Place::default(),
        });
        event.place.shift(self.offset);
        event
    }

    fn child(&mut self) -> Option<Event<'a>> {
        Some(self.next()).filter(|event| !matches!(event.kind, Kind::End))
    }

    fn name(&self, event: &Event) -> Option<Str> {
        match &event.kind {
            Kind::Scalar(scalar) if !is_merge_key(scalar) => Resolved::of(scalar).ok()?.key().ok(),
            Kind::Alias { anchor, .. } => self.anchors.get(*anchor)?.1.clone(),
            _ => None,
        }
    }

    /// A member or an item, which is looked into only if a place lies in it.
    fn entry(&mut self, event: Event<'a>, places: Places, step: &dyn Fn() -> Step) -> usize {
        let is_container = matches!(event.kind, Kind::List { .. } | Kind::Map { .. });
        let Some(places) = places.filter(|_| HAS_SHORTCUTS && is_container) else {
            return self.node(event, None);
        };
        let step = [step()];
        let inside = places.iter().filter_map(|steps| steps.strip_prefix(&step));
        let inside: Vec<&[Step]> = inside.collect();
        if inside.iter().all(|steps| steps.is_empty()) {
            self.events.skip_children();
        }
        self.node(event, Some(&inside))
    }

    fn node(&mut self, event: Event<'a>, places: Places) -> usize {
        let mut place = event.place;
        let shape = match &event.kind {
            Kind::Scalar(scalar) => Shape::Scalar {
                is_bare: scalar.style == Style::Plain && scalar.tag == Tag::None,
            },
            Kind::Alias { anchor, .. } => {
                Shape::Alias(self.anchors.get(*anchor).map_or(0, |(node, _)| *node))
            }
            Kind::List { flow } => Shape::List(self.container(*flow, None, &mut place, places)),
            Kind::Map { flow } => {
                let mut by_name = Vec::new();
                let container = self.container(*flow, Some(&mut by_name), &mut place, places);
                Shape::Map(container, self.outline.sorted(by_name))
            }
            Kind::End => Shape::Scalar { is_bare: false },
        };
        let index = self.outline.nodes.len();
        self.outline.nodes.push(Box::new(Node {
            place,
            key: None,
            shape,
        }));
        if event.anchor != 0 {
            self.anchors
                .resize(self.anchors.len().max(event.anchor + 1), (0, None));
            self.anchors[event.anchor] = (index, self.name(&event));
        }
        index
    }

    /// Reads the children of a list, or with `by_name` those of a map, and extends `place` over
    /// them.
    fn container(
        &mut self,
        flow: bool,
        mut by_name: Option<&mut Vec<usize>>,
        place: &mut Place,
        places: Places,
    ) -> Container {
        let mut children = Vec::new();
        loop {
            let event = self.next();
            if matches!(event.kind, Kind::End) {
                let last = children.last().filter(|_| !flow);
                place.end = last.map_or(event.place.end, |last| self.outline[*last].place.end);
                return Container { flow, children };
            }
            let Some(by_name) = &mut by_name else {
                let index = children.len();
                children.push(self.entry(event, places, &|| Step::Index(index)));
                continue;
            };
            let key = Key {
                place: event.place,
                name: self.name(&event),
            };
            if event.anchor != 0 {
                self.node(event, None);
            }
            let event = self.next();
            let step = || Step::Key(key.name.clone().unwrap_or_default());
            let value = self.entry(event, places, &step);
            match &key.name {
                Some(name) if HAS_SHORTCUTS && is_off_the_way(places, name) => {}
                Some(_) => by_name.push(value),
                None => self.outline.merge_into(by_name, value),
            }
            self.outline.nodes[value].key = Some(Box::new(key));
            children.push(value);
        }
    }
}
