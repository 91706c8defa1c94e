//! The one type model that every schema format is read into: an arena of types that refer to each
//! other by index.

use std::{ops::Deref, sync::Arc};

use crate::value::{Probe, Step, Str, Value};

/// A type's index in its arena.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct TypeId(u32);

impl TypeId {
    /// Anything, owned as one value.
    pub const ATOMIC: TypeId = TypeId(0);
    /// Anything: maps merge key by key, and lists are owned as one value.
    pub const DEDUCED: TypeId = TypeId(1);
}

/// What a value may be, and how it merges. A type that allows several shapes takes the one that the
/// value has.
#[derive(Clone, Debug, Default)]
pub(crate) struct Type {
    /// The name of its definition, or empty for a type written in place.
    pub name: Str,
    pub scalar: Option<Scalar>,
    pub list: Option<ListType>,
    pub map: Option<MapType>,
    pub go: GoType,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Scalar {
    Numeric,
    String,
    Boolean,
    Any,
}

#[derive(Clone, Debug)]
pub(crate) struct ListType {
    pub item: TypeId,
    pub identity: Identity,
}

/// What tells a list's items apart.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Identity {
    /// Nothing: the list is one value.
    Atomic,
    /// Their values.
    Set,
    /// These fields, in the schema's order.
    Keys(Arc<[Str]>),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct MapType {
    /// Sorted by name.
    pub fields: Arc<[Field]>,
    /// The type of members that are not among the fields, if those are allowed.
    pub rest: Option<TypeId>,
    pub atomic: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub name: Str,
    pub id: TypeId,
    /// Stands in for the field where it is a list's key and an item leaves it out.
    pub default: Option<Value>,
    pub presence: Presence,
    pub patch: PatchStrategy,
}

/// How a strategic merge patch treats a field.
#[derive(Clone, Debug, Default)]
pub(crate) struct PatchStrategy {
    pub merge: bool,
    pub retain_keys: bool,
    pub replace: bool,
    pub merge_key: Option<Str>,
}

/// What a built-in kind's Go struct writes for a field that is unset or zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Presence {
    /// Unset is left out, and zero is kept. Also used where the Go type is unknown.
    #[default]
    Pointer,
    /// Both are left out.
    OmitZero,
    /// Unset is `null`, and zero is kept.
    Nullable,
    /// Unset becomes the zero value.
    Always,
}

/// The Go type that a built-in kind's value passes through.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum GoType {
    /// A slice or map as the shape says; any other value passes unchanged.
    #[default]
    Plain,
    Struct,
    String,
    Bool,
    Int32,
    Int64,
    Float,
    Bytes,
    Quantity,
    IntOrString,
    Time,
    MicroTime,
    Duration,
    /// JSON that is kept as written.
    Raw,
    /// Inside a CRD: a nested schema, or a list or boolean in its place.
    SchemaOr(TypeId),
}

impl PatchStrategy {
    /// From a comma-separated list such as `merge,retainKeys`.
    pub fn parse(strategies: &str, merge_key: Option<&str>) -> PatchStrategy {
        let has = |name| strategies.split(',').any(|strategy| strategy == name);
        let merge_key = merge_key.map(Str::from);
        PatchStrategy {
            merge: has("merge"),
            retain_keys: has("retainKeys"),
            replace: has("replace"),
            merge_key,
        }
    }
}

impl Field {
    pub fn new(name: &str, id: TypeId) -> Field {
        Field {
            name: name.into(),
            id,
            default: None,
            presence: Presence::default(),
            patch: PatchStrategy::default(),
        }
    }
}

impl MapType {
    /// Of fields with one name, the first counts.
    pub fn new(mut fields: Vec<Field>, rest: Option<TypeId>, atomic: bool) -> MapType {
        if !fields.is_sorted_by(|a, b| a.name < b.name) {
            fields.sort_by(|a, b| a.name.cmp(&b.name));
            fields.dedup_by(|a, b| a.name == b.name);
        }
        MapType {
            fields: fields.into(),
            rest,
            atomic,
        }
    }

    #[inline(always)]
    pub fn field<'n>(&self, name: impl Into<Probe<'n>>) -> Option<&Field> {
        self.find(name.into())
    }

    fn find(&self, name: Probe) -> Option<&Field> {
        name.find(&self.fields, |field| &field.name)
    }

    /// The type of the member `name`, declared or not.
    #[inline(always)]
    pub fn member<'n>(&self, name: impl Into<Probe<'n>>) -> Option<TypeId> {
        self.field(name).map(|field| field.id).or(self.rest)
    }
}

impl Type {
    pub fn of_scalar(scalar: Scalar) -> Type {
        Type {
            scalar: Some(scalar),
            ..Type::default()
        }
    }

    pub fn of_list(item: TypeId, identity: Identity) -> Type {
        Type {
            list: Some(ListType { item, identity }),
            ..Type::default()
        }
    }

    pub fn of_map(map: MapType) -> Type {
        Type {
            map: Some(map),
            ..Type::default()
        }
    }

    /// Any scalar, an atomic list, or a map of anything.
    pub fn untyped(atomic: bool) -> Type {
        let rest = Some(if atomic {
            TypeId::ATOMIC
        } else {
            TypeId::DEDUCED
        });
        Type {
            scalar: Some(Scalar::Any),
            map: Some(MapType {
                rest,
                atomic,
                ..MapType::default()
            }),
            ..Type::of_list(TypeId::ATOMIC, Identity::Atomic)
        }
    }
}

/// An arena. A loaded schema's types follow on from the built-in ones, so that they can refer to
/// `ObjectMeta`.
#[derive(Debug, Default)]
pub(crate) struct Types {
    base: &'static [Type],
    own: Vec<Type>,
}

impl Types {
    pub fn after(base: &'static Types) -> Types {
        Types {
            base: &base.own,
            own: Vec::new(),
        }
    }

    pub fn add(&mut self, ty: Type) -> TypeId {
        self.own.push(ty);
        TypeId((self.base.len() + self.own.len() - 1) as u32)
    }

    /// Fills a slot that was added earlier, which is how types come to refer to themselves.
    pub fn replace(&mut self, id: TypeId, ty: Type) {
        if let Some(slot) = (id.0 as usize)
            .checked_sub(self.base.len())
            .and_then(|index| self.own.get_mut(index))
        {
            *slot = ty;
        }
    }

    #[inline]
    pub fn get(&self, id: TypeId) -> TypeRef<'_> {
        let index = id.0 as usize;
        TypeRef {
            types: self,
            ty: if index < self.base.len() {
                &self.base[index]
            } else {
                &self.own.as_slice()[index - self.base.len()]
            },
        }
    }

    /// A copy of a type that merges as one value, or that does not.
    pub fn with_atomicity(&self, id: TypeId, atomic: bool) -> Type {
        let mut ty = self.get(id).ty.clone();
        match (&mut ty.map, &mut ty.list) {
            (Some(map), _) => map.atomic = atomic,
            (None, Some(list)) if atomic => list.identity = Identity::Atomic,
            (None, Some(list)) if list.identity == Identity::Atomic => {
                list.identity = Identity::Set
            }
            _ => {}
        }
        ty
    }
}

/// A type together with its arena.
#[derive(Clone, Copy)]
pub(crate) struct TypeRef<'a> {
    types: &'a Types,
    ty: &'a Type,
}

/// The part of a type that applies to one value.
#[derive(Clone, Copy)]
pub(crate) enum Shape<'a> {
    Scalar(Scalar),
    List(&'a ListType),
    Map(&'a MapType),
}

impl<'a> TypeRef<'a> {
    /// The type of the value at a place.
    pub fn at(self, location: &[Step]) -> TypeRef<'a> {
        location.iter().fold(self, |ty, step| match step {
            Step::Key(name) => ty.member(name),
            Step::Index(_) => ty.item(),
        })
    }

    /// Another type of the same arena.
    pub fn to(self, id: TypeId) -> TypeRef<'a> {
        self.types.get(id)
    }

    pub fn definition(self) -> &'a Type {
        self.ty
    }

    pub fn field<'n>(self, name: impl Into<Probe<'n>>) -> Option<&'a Field> {
        self.ty.map.as_ref()?.field(name)
    }

    /// The type of a map's member. Where there is none, anything goes.
    pub fn member<'n>(self, name: impl Into<Probe<'n>>) -> TypeRef<'a> {
        self.to(self
            .ty
            .map
            .as_ref()
            .and_then(|map| map.member(name))
            .unwrap_or(TypeId::DEDUCED))
    }

    /// The type of a list's items. Where there is none, anything goes.
    pub fn item(self) -> TypeRef<'a> {
        self.to(self
            .ty
            .list
            .as_ref()
            .map_or(TypeId::DEDUCED, |list| list.item))
    }

    /// The shape that `value` has, if the type allows it. For null and for misfits, the type's
    /// first shape.
    pub fn shape(self, value: &Value) -> Shape<'a> {
        match (value, self.ty.scalar, &self.ty.list, &self.ty.map) {
            (Value::List(_), _, Some(list), _) => Shape::List(list),
            (_, Some(scalar), _, _) if value.is_scalar() => Shape::Scalar(scalar),
            (_, _, _, Some(map)) => Shape::Map(map),
            (_, None, Some(list), _) => Shape::List(list),
            (_, scalar, _, _) => Shape::Scalar(scalar.unwrap_or(Scalar::Any)),
        }
    }
}

impl Deref for TypeRef<'_> {
    type Target = Type;

    fn deref(&self) -> &Type {
        self.ty
    }
}

impl Shape<'_> {
    /// Whether a value of this shape is owned and replaced whole.
    pub fn is_leaf(self) -> bool {
        match self {
            Shape::Scalar(_) => true,
            Shape::List(list) => list.identity == Identity::Atomic,
            Shape::Map(map) => map.atomic,
        }
    }
}
