//! The object at one moment, and look-ups in it by path.

use crate::fieldset::Element;
use crate::kinds::Kind;
use crate::manifests::{Input, InputName, Manifest, Schema};
use crate::ownership::{Managers, OwnerIndex};
use crate::schema::TypeRef;
use crate::typed::{Items, reconcile};
use crate::value::{Location, Step, Value};

#[derive(Clone)]
pub(super) struct Subject {
    pub value: Value,
    schema: Option<Schema>,
}

impl Subject {
    pub fn new(value: &Value, schema: &Option<Schema>) -> Subject {
        Subject { value: value.clone(), schema: schema.clone() }
    }

    pub fn read(input: &Input, schema: &Option<Schema>) -> Option<Subject> {
        Some(Subject::new(&Manifest::objects(input, InputName::Live).ok()?.first()?.value, schema))
    }

    /// `Deployment web`.
    pub fn title(&self) -> String {
        format!("{} {}", self.value["kind"].text(), self.value["metadata"]["name"].text())
    }

    /// Types are deduced where the schema no longer has the object's version.
    pub fn kind(&self) -> Option<Kind<'_>> {
        let (version, name) = (self.value["apiVersion"].text(), self.value["kind"].text());
        Kind::find(self.schema.as_ref().map(Schema::catalog), version, name)
            .or_else(|_| Kind::find(None, "unknown/v1", name))
            .ok()
    }

    /// The owners as the next write will see them.
    pub fn managers(&self) -> OwnerIndex {
        let (mut managers, kind) = (Managers::of(&self.value).unwrap_or_default(), self.kind());
        for entry in &mut managers.0 {
            let kind = kind.as_ref().filter(|kind| kind.api_version == entry.owner.api_version);
            if let Some(fields) = kind.and_then(|kind| reconcile(&entry.fields, kind.ty())) {
                entry.fields = fields;
            }
        }
        OwnerIndex::new(managers)
    }
}

/// Where a path, as text, leads in a value. A key may hold dots, so each child that fits is tried.
pub(super) fn find(value: &Value, ty: TypeRef, path: &str) -> Option<Location> {
    if path.is_empty() {
        return Some(Location::default());
    }
    let within = |step: Step, child: &Value, ty: TypeRef, rest: Option<&str>| {
        let mut location = find(child, ty, rest?)?;
        location.0.insert(0, step);
        Some(location)
    };
    let items = Items::unsorted(value.items(), ty);
    let member = |(key, child): &(crate::value::Str, Value)| {
        within(Step::Key(key.clone()), child, ty.member(key), Some(path.strip_prefix('.')?.strip_prefix(key.as_str())?))
    };
    let item = |(at, item): (usize, &Value)| {
        let names =
            items.element(at).filter(|_| !ty.shape(value).is_leaf()).into_iter().chain([Element::Index(at as i64)]);
        names
            .filter_map(|name| path.strip_prefix(&name.to_string()))
            .find_map(|rest| within(Step::Index(at), item, ty.item(), Some(rest)))
    };
    value.entries().iter().find_map(member).or_else(|| value.items().iter().enumerate().find_map(item))
}

pub(super) fn type_at<'a>(ty: TypeRef<'a>, location: &[Step]) -> TypeRef<'a> {
    location.iter().fold(ty, |ty, step| match step {
        Step::Key(name) => ty.member(name),
        Step::Index(_) => ty.item(),
    })
}
