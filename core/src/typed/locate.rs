//! Translates between paths, which name items by identity, and locations, which name them by
//! position.

use super::Items;
use crate::fieldset::{Element, FieldSet, Node, Path};
use crate::schema::{Shape, TypeRef};
use crate::value::{Location, Step, Value};

/// A member of a set, found in a value.
#[derive(Clone)]
pub(crate) struct Found<'a> {
    pub path: Path,
    pub location: Location,
    pub value: &'a Value,
    pub ty: TypeRef<'a>,
}

/// What [`locate`] found, sorted by path.
#[derive(Default)]
pub(crate) struct Located<'a>(pub Vec<Found<'a>>);

impl<'a> Located<'a> {
    /// More than one where a list has duplicate items.
    pub fn all(&self, path: &[Element]) -> &[Found<'a>] {
        let rest = &self.0[self.0.partition_point(|found| found.path[..] < *path)..];
        &rest[..rest.partition_point(|found| found.path[..] == *path)]
    }

    pub fn get(&self, path: &[Element]) -> Option<&Found<'a>> {
        self.0
            .get(self.0.partition_point(|found| found.path[..] < *path))
            .filter(|found| found.path[..] == *path)
    }

    pub fn value(&self, path: &[Element]) -> Option<&'a Value> {
        self.get(path).map(|found| found.value)
    }

    /// The value at each path, which takes a fraction of the memory.
    pub fn into_values(self, paths: &mut dyn Iterator<Item = &Path>) -> Vec<Option<&'a Value>> {
        paths.map(|path| self.value(path)).collect()
    }

    /// The location of a path, or else of its longest prefix that was found.
    pub fn nearest(&self, path: &[Element]) -> &[Step] {
        (1..=path.len())
            .rev()
            .find_map(|length| self.get(&path[..length]))
            .map_or(&[], |found| &found.location)
    }
}

/// Those members of `set` that `value` has. Of duplicate items, each is found.
pub(crate) fn locate<'a>(value: &'a Value, set: &FieldSet, ty: TypeRef<'a>) -> Located<'a> {
    let mut search = Search::default();
    search.walk(value, ty, set);
    let mut found = search.found;
    found.sort_by(|a, b| a.path.cmp(&b.path));
    Located(found)
}

#[derive(Default)]
struct Search<'a> {
    path: Path,
    location: Location,
    found: Vec<Found<'a>>,
}

impl<'a> Search<'a> {
    fn walk(&mut self, value: &'a Value, ty: TypeRef<'a>, set: &FieldSet) {
        if set.is_empty() {
            return;
        }
        for (name, child) in value.entries() {
            if let Some(node) = set.field(name) {
                let (element, step) = (Element::Field(name.clone()), Step::Key(name.clone()));
                self.visit(node, element, step, child, ty.member(name));
            }
        }
        if value.items().is_empty() {
            return;
        }
        let items = (!ty.shape(value).is_leaf()).then(|| Items::unsorted(value.items(), ty));
        for (at, item) in value.items().iter().enumerate() {
            // Making an item's element costs more than the rest, and most are not wanted.
            if items
                .as_ref()
                .is_some_and(|items| items.is_missing(at, set))
            {
                continue;
            }
            let element = items.as_ref().and_then(|items| items.element(at));
            let element = element.unwrap_or(Element::Index(at as i64));
            if let Some(node) = set.node(&element) {
                self.visit(node, element, Step::Index(at), item, ty.item());
            }
        }
    }

    fn visit(
        &mut self,
        node: &Node,
        element: Element,
        step: Step,
        value: &'a Value,
        ty: TypeRef<'a>,
    ) {
        self.path.0.push(element);
        self.location.0.push(step);
        self.walk(value, ty, &node.children);
        if node.member {
            self.found.push(Found {
                path: self.path.clone(),
                location: self.location.clone(),
                value,
                ty,
            });
        }
        self.path.0.pop();
        self.location.0.pop();
    }
}

/// The path of a location, and how many of its elements lead to the field that is owned: fewer than
/// all when the location lies inside an atomic value.
pub(crate) fn path_of(mut value: &Value, location: &[Step], mut ty: TypeRef) -> (Path, usize) {
    let (mut path, mut owned) = (Path::default(), None);
    for step in location {
        let shape = ty.shape(value);
        if shape.is_leaf() {
            owned.get_or_insert(path.len());
        }
        value = value.at(std::slice::from_ref(step)).unwrap_or(&Value::Null);
        path.0.push(match step {
            Step::Key(name) => Element::Field(name.clone()),
            Step::Index(at) => {
                let associative = matches!(shape, Shape::List(_)) && !shape.is_leaf();
                let element = Items::unsorted(std::slice::from_ref(value), ty)
                    .element(0)
                    .filter(|_| associative);
                element.unwrap_or(Element::Index(*at as i64))
            }
        });
        ty = match step {
            Step::Key(name) => ty.member(name),
            Step::Index(_) => ty.item(),
        };
    }
    let owned = owned.unwrap_or(path.len());
    (path, owned)
}
