//! Drops what the schema does not declare, and nulls that it does not allow.

use crate::kinds::Unchanged;
use crate::kinds::go::{DecodeError, DecodeFault, Decoder, normalize};
use crate::schema::{Additional, Structural, TypeRef};
use crate::value::{Edit, Location, Map, Step, Trail, Value};

/// What to do about metadata of the wrong type.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Malformed {
    /// In a request.
    Refuse,
    /// In a stored object, which has to stay readable.
    Drop,
}

/// The object as the server decodes it. With no schema, only its metadata is touched.
pub(crate) fn coerce(
    object: &Value,
    unchanged: Unchanged,
    schema: Option<&Structural>,
    object_meta: TypeRef,
    malformed: Malformed,
    unknown: &mut Vec<Location>,
) -> Result<Value, DecodeError> {
    let mut pruner = Pruner {
        root: schema,
        object_meta,
        malformed,
        unknown,
        error: None,
    };
    let pruned = object
        .as_map()
        .and_then(|map| pruner.map(map, unchanged, schema, schema.is_none(), true, &Trail::Root));
    pruner
        .error
        .map_or_else(|| Ok(pruned.unwrap_or_else(|| object.clone())), Err)
}

/// On the way to an embedded resource's metadata, and only there, the server writes a map's key as
/// `map[key]`.
fn bracket_map_keys(location: &mut Location, mut schema: Option<&Structural>) {
    for step in std::mem::take(&mut location.0) {
        let parent = schema;
        schema = parent.and_then(|parent| match &step {
            Step::Key(name) => parent.member(name),
            Step::Index(_) => parent.items.as_deref(),
        });
        match (&step, location.0.last_mut()) {
            (Step::Key(key), Some(Step::Key(map)))
                if schema.is_some()
                    && parent.is_some_and(|parent| parent.property(key).is_none()) =>
            {
                *map = format!("{map}[{key}]").into();
            }
            _ => location.0.push(step),
        }
    }
}

/// Each step returns `None` for a value that it leaves as it is.
struct Pruner<'a> {
    root: Option<&'a Structural>,
    object_meta: TypeRef<'a>,
    malformed: Malformed,
    unknown: &'a mut Vec<Location>,
    error: Option<DecodeError>,
}

impl Pruner<'_> {
    /// `preserve` reaches from a list into its items, and no further.
    fn value(
        &mut self,
        value: &Value,
        unchanged: Unchanged,
        schema: Option<&Structural>,
        preserve: bool,
        at: &Trail,
    ) -> Option<Value> {
        let preserve = preserve || schema.is_some_and(|schema| schema.preserve_unknown_fields);
        match value {
            _ if value.is_scalar() || preserve && schema.is_none() || unchanged.covers(value) => {
                None
            }
            Value::Map(map) => self.map(
                map,
                unchanged,
                schema,
                preserve,
                schema.is_some_and(|schema| schema.embedded_resource),
                at,
            ),
            Value::List(list) => {
                let items = schema.and_then(|schema| schema.items.as_deref());
                list.rewrite(|index, item| {
                    self.value(
                        item,
                        unchanged.item(index),
                        items,
                        preserve,
                        &at.index(index),
                    )
                })
                .map(Value::List)
            }
            _ => None,
        }
    }

    fn map(
        &mut self,
        map: &Map,
        unchanged: Unchanged,
        schema: Option<&Structural>,
        preserve: bool,
        resource: bool,
        at: &Trail,
    ) -> Option<Value> {
        let preserve = preserve || schema.is_some_and(|schema| schema.preserve_unknown_fields);
        let edited = map.rewrite(|name, value| {
            let (member, at) = (schema.and_then(|schema| schema.member(name)), at.key(name));
            if value.is_null()
                && member.is_some_and(|member| !member.nullable && member.default.is_none())
            {
                return Edit::Remove;
            }
            match (name.as_str(), member) {
                ("metadata", _) if resource => {
                    let (from, root) = (self.unknown.len(), self.root);
                    let edit = self.metadata(value, unchanged.member(name), &at);
                    self.unknown[from..]
                        .iter_mut()
                        .for_each(|location| bracket_map_keys(location, root));
                    edit
                }
                ("apiVersion" | "kind", _) if resource && value.as_str().is_none() => {
                    self.refuse(DecodeError {
                        location: at.location(),
                        fault: DecodeFault::NotAString(value.clone()),
                    })
                }
                ("apiVersion" | "kind", _) if resource => Edit::Keep,
                (_, Some(_)) => self
                    .value(value, unchanged.member(name), member, false, &at)
                    .into(),
                _ if schema
                    .is_some_and(|schema| matches!(schema.additional, Additional::Allowed(_))) =>
                {
                    self.value(value, unchanged.member(name), None, false, &at)
                        .into()
                }
                _ if preserve => Edit::Keep,
                _ => {
                    self.unknown.push(at.location());
                    Edit::Remove
                }
            }
        });
        edited.map(Value::Map)
    }

    fn refuse(&mut self, error: DecodeError) -> Edit {
        if self.malformed == Malformed::Refuse {
            self.error.get_or_insert(error);
        }
        Edit::Remove
    }

    fn metadata(&mut self, metadata: &Value, unchanged: Unchanged, at: &Trail) -> Edit {
        let ty = self.object_meta;
        let mut decode =
            |metadata: &Value| normalize(metadata, unchanged, ty, Decoder::Json, at, self.unknown);
        match (decode(metadata), metadata) {
            (Ok(normal), _) => (normal != *metadata).then_some(normal).into(),
            (Err(_), Value::Map(members)) if self.malformed == Malformed::Drop => {
                let alone = members
                    .iter()
                    .filter_map(|(name, value)| decode(&Value::map([(name, value.clone())])).ok());
                Edit::Replace(Value::Map(
                    alone
                        .flat_map(|decoded| decoded.entries().to_vec())
                        .collect(),
                ))
            }
            (Err(error), _) => self.refuse(error),
        }
    }
}
