//! An object under its type: the value, owners and merge rule of each field.

use std::cell::OnceCell;

use crate::cluster::ObjectKey;
use crate::explain::About;
use crate::fieldset::{Element, Path};
use crate::kinds::Kind;
use crate::manifests::{Input, InputName, Manifest, Schema};
use crate::ownership::{Managers, NEVER_OWNED, Owner, OwnerIndex, is_sketch};
use crate::release::Release;
use crate::scenario::Played;
use crate::schema::{Identity, Origin, Shape, TypeRef};
use crate::typed::{Items, path_of};
use crate::value::{Location, Step, Str, Value};

/// What objects get their types from.
#[derive(Clone)]
pub struct Types {
    /// For the built-in kinds.
    pub release: Release,
    /// For any others.
    pub schema: Option<Schema>,
}

impl Types {
    /// Those in force at a step.
    pub fn at(step: &Played) -> Types {
        Types {
            release: step.release,
            schema: step.schema.clone(),
        }
    }

    /// Types are deduced where the schema no longer has the object's version.
    fn kind_of(&self, object: &Value) -> Kind {
        let (version, name) = (object["apiVersion"].text(), object["kind"].text());
        let catalog = self.schema.as_ref().map(Schema::catalog);
        match Kind::find(self.release, catalog, version, name) {
            Ok(kind) if is_sketch(object) && kind.resource().origin == Origin::Deduced => {
                kind.implied_by(&Managers::of(object).unwrap_or_default().fields())
            }
            found => found.unwrap_or_else(|_| Kind::unknown(self.release)),
        }
    }
}

/// Where an object's type comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TypeSource {
    /// The release.
    BuiltIn,
    /// A CustomResourceDefinition.
    Crd,
    /// A cluster's OpenAPI document.
    OpenApi,
    /// A schema that names no kind, and so is taken to describe any.
    Unnamed,
    /// Nothing: it is deduced from the object.
    Deduced,
}

/// How a value merges in a server-side apply.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Merging {
    /// A single value.
    Scalar,
    /// A map that is owned and replaced as one value.
    AtomicMap,
    /// A map that merges key by key.
    Map,
    /// A list that is owned and replaced as one value.
    AtomicList,
    /// A list whose items are told apart by their value.
    Set,
    /// A list whose items are told apart by these fields.
    Keyed(Vec<Str>),
}

impl Merging {
    pub(super) fn of(value: &Value, ty: TypeRef) -> Merging {
        match ty.shape(value) {
            Shape::Scalar(_) => Merging::Scalar,
            Shape::Map(map) if map.atomic => Merging::AtomicMap,
            Shape::Map(_) => Merging::Map,
            Shape::List(list) => match &list.identity {
                Identity::Atomic => Merging::AtomicList,
                Identity::Set => Merging::Set,
                Identity::Keys(keys) => Merging::Keyed(keys.to_vec()),
            },
        }
    }

    /// Whether the value is owned as one, so that nothing inside it has owners of its own.
    pub fn is_whole(&self) -> bool {
        matches!(
            self,
            Merging::Scalar | Merging::AtomicMap | Merging::AtomicList
        )
    }
}

/// A field of an object.
#[derive(Clone, Debug)]
pub struct Field {
    /// Its value.
    pub value: Value,
    /// Who owns it, or the atomic value around it.
    pub owners: Vec<Owner>,
    /// The atomic value around it, if there is one.
    pub part_of: Option<Path>,
    /// How that value merges, or else the field itself.
    pub merging: Merging,
    /// Whether the server records its owners. It never does for the likes of `metadata.name`.
    pub is_tracked: bool,
}

/// An object at one moment.
pub struct Object {
    value: Value,
    pub(super) types: Types,
    pub(super) kind: Kind,
    owners: OnceCell<OwnerIndex>,
}

impl Object {
    /// Any value will do: what it lacks of an object's identity counts as empty.
    pub fn new(value: Value, types: &Types) -> Object {
        Object {
            kind: types.kind_of(&value),
            value,
            types: types.clone(),
            owners: OnceCell::new(),
        }
    }

    /// The first object of an input, if that can be read.
    pub fn read(input: &Input, types: &Types) -> Option<Object> {
        let first = Manifest::objects(input, InputName::Live)
            .ok()?
            .into_iter()
            .next()?;
        Some(Object::new(first.value, types))
    }

    /// The object as a server reads it from storage: pruned and defaulted by its type.
    pub fn as_read(stored: &Value, types: &Types) -> Object {
        let mut object = Object::new(stored.clone(), types);
        if let Ok(read) = object.kind.codec().stored(stored, &mut Vec::new()) {
            object.value = read;
        }
        object
    }

    /// All of it, managedFields included.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// Which object it is.
    pub fn key(&self) -> ObjectKey {
        ObjectKey::of(&self.value)
    }

    /// Whether nothing is known of it but its managedFields.
    pub fn is_sketch(&self) -> bool {
        is_sketch(&self.value)
    }

    /// The version that it is shown in.
    pub fn api_version(&self) -> &str {
        self.value["apiVersion"].text()
    }

    /// Where its type comes from.
    pub fn type_source(&self) -> TypeSource {
        match self.kind.resource().origin {
            Origin::BuiltIn => TypeSource::BuiltIn,
            Origin::Crd => TypeSource::Crd,
            Origin::OpenApiV2 | Origin::OpenApiV3 => TypeSource::OpenApi,
            Origin::BareSchema | Origin::MergeSchema => TypeSource::Unnamed,
            Origin::Deduced => TypeSource::Deduced,
        }
    }

    /// Whether it is of a built-in API that the release does not serve, so that no schema helps.
    pub fn is_unserved(&self) -> bool {
        let kind = self.value["kind"].text();
        (self.types.release.absence(self.api_version(), kind)).is_some()
    }

    /// The manager of each entry of its managedFields, in their order.
    pub fn managers(&self) -> impl Iterator<Item = &str> {
        managers(&self.value)
    }

    /// The field at a path, if the object has one.
    pub fn field(&self, path: &Path) -> Option<Field> {
        self.field_like(path, self)
    }

    /// The same for a path of `like`, whose schema may tell items apart otherwise.
    pub fn field_like(&self, path: &Path, like: &Object) -> Option<Field> {
        let ty = self.kind.ty();
        let location =
            find(&self.value, like.kind.ty(), path).or_else(|| find(&self.value, ty, path))?;
        let (path, owned) = path_of(&self.value, &location, ty);
        let whole = &location[..owned];
        Some(Field {
            value: self.value.at(&location)?.clone(),
            owners: self.owners().holders(&self.value, &location, ty),
            part_of: (owned < path.len()).then(|| Path::from(&path[..owned])),
            merging: Merging::of(self.value.at(whole)?, ty.at(whole)),
            is_tracked: !NEVER_OWNED.contains(&path),
        })
    }

    /// The owners as the next write will see them.
    pub(super) fn owners(&self) -> &OwnerIndex {
        self.owners.get_or_init(|| {
            let managers = Managers::of(&self.value).unwrap_or_default();
            OwnerIndex::new(self.kind.fitted(managers))
        })
    }
}

pub(super) fn managers(object: &Value) -> impl Iterator<Item = &str> {
    let entries = object.get_in(&Managers::KEYS).map_or(&[][..], Value::items);
    entries.iter().map(|entry| entry["manager"].text())
}

/// Where a path leads in a value. Of duplicate items, it is the first that has the rest of the
/// path.
pub(super) fn find(value: &Value, ty: TypeRef, path: &[Element]) -> Option<Location> {
    let Some((first, rest)) = path.split_first() else {
        return Some(Location::default());
    };
    let within = |step: Step| {
        let steps = std::slice::from_ref(&step);
        let mut location = find(value.at(steps)?, ty.at(steps), rest)?;
        location.0.insert(0, step);
        Some(location)
    };
    match first {
        Element::Field(name) => within(Step::Key(name.clone())),
        Element::Index(index) => within(Step::Index(usize::try_from(*index).ok()?)),
        Element::Key(_) | Element::Value(_) => {
            let items = Items::unsorted(value.items(), ty);
            let is_meant = |at: &usize| items.element(*at).as_ref() == Some(first);
            (0..value.items().len())
                .filter(is_meant)
                .find_map(|at| within(Step::Index(at)))
        }
    }
}

/// Where the subject of a finding is in a value.
pub(super) fn find_about(value: &Value, ty: TypeRef, about: &About) -> Option<Location> {
    match about {
        About::Field(path) => find(value, ty, path),
        About::Place(location) => value.at(location).map(|_| location.clone()),
        About::Pattern(_) => None,
    }
}
