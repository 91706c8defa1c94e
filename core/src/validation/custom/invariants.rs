//! What Kubernetes' own extensions demand: unique items in sets and keyed lists, and well-formed
//! embedded resources.

use super::ratchet::identity;
use crate::kinds::{FieldError, names};
use crate::release::Release;
use crate::schema::{Identity, Structural};
use crate::validation::metadata::validate_embedded;
use crate::value::{Step, Trail, Value};

pub(crate) struct Violations {
    release: Release,
    pub lists: Vec<FieldError>,
    pub embedded: Vec<FieldError>,
}

pub(crate) fn check(object: &Value, schema: &Structural, release: Release) -> Violations {
    let mut found = Violations {
        release,
        lists: Vec::new(),
        embedded: Vec::new(),
    };
    found.value(object, schema, &Trail::Root);
    for error in found.lists.iter_mut().chain(&mut found.embedded) {
        // An error about a label is located at its key, and named after the map.
        let has_key = error.field != error.location.to_string();
        let named = error.location.len().saturating_sub(has_key.into());
        error.field = field_name(&error.location[..named], schema);
    }
    found
}

/// These checks write the key of a free-form map in brackets.
fn field_name(location: &[Step], root: &Structural) -> String {
    let (mut schema, mut name) = (Some(root), String::new());
    for step in location.iter() {
        let (part, next) = match step {
            Step::Index(index) => (
                format!("[{index}]"),
                schema.and_then(|schema| schema.items.as_deref()),
            ),
            Step::Key(key) => match schema
                .filter(|schema| schema.property(key).is_none())
                .and_then(Structural::values)
            {
                Some(values) => (format!("[{key}]"), Some(values)),
                None => (
                    format!(".{key}"),
                    schema.and_then(|schema| schema.property(key)),
                ),
            },
        };
        name.push_str(&part);
        schema = next;
    }
    name.strip_prefix('.').unwrap_or(&name).to_owned()
}

impl Violations {
    fn value(&mut self, value: &Value, schema: &Structural, at: &Trail) {
        if schema.embedded_resource && value.as_map().is_some() {
            self.resource(value, at);
        }
        for (name, member) in value
            .entries()
            .iter()
            .filter(|(_, member)| !member.is_scalar())
        {
            if let Some(schema) = schema.member(name) {
                self.value(member, schema, &at.key(name));
            }
        }
        if schema.identity.is_some() {
            self.unique(value.items(), schema, at);
        }
        if let Some(schema) = &schema.items {
            value
                .items()
                .iter()
                .enumerate()
                .for_each(|(index, item)| self.value(item, schema, &at.index(index)));
        }
    }

    fn unique(&mut self, items: &[Value], schema: &Structural, at: &Trail) {
        let keys = match &schema.identity {
            Some(Identity::Keys(keys)) => &keys[..],
            _ => &[],
        };
        if let Some(index) = items
            .iter()
            .position(|item| !keys.is_empty() && !item.is_null() && item.as_map().is_none())
        {
            let detail = "must be an object for an array of list-type map";
            return self.lists.push(FieldError::invalid(
                at.index(index).location(),
                items[index].clone(),
                detail,
            ));
        }
        if items.len() < 2 {
            return;
        }
        let cells: Vec<Option<&Value>> = match keys {
            [] => items.iter().map(Some).collect(),
            _ => items
                .iter()
                .flat_map(|item| keys.iter().map(|key| item.get(key)))
                .collect(),
        };
        let row = |index: usize| &cells[index * keys.len().max(1)..][..keys.len().max(1)];
        let mut order: Vec<usize> = (0..items.len()).collect();
        order.sort_by(|&a, &b| row(a).cmp(row(b)));
        let mut repeats: Vec<&[usize]> = order
            .chunk_by(|&a, &b| row(a) == row(b))
            .filter(|group| group.len() > 1)
            .collect();
        repeats.sort_by(|a, b| a[1].cmp(&b[1]));
        self.lists.extend(repeats.iter().map(|group| {
            FieldError::duplicate(
                at.index(group[1]).location(),
                identity(&items[group[1]], schema),
                at.index(group[0]).location(),
            )
        }));
    }

    fn resource(&mut self, resource: &Value, at: &Trail) {
        for key in ["apiVersion", "kind"] {
            let location = at.key(key).location();
            let Some(value) = resource.get(key) else {
                self.embedded.push(FieldError::required(location, ""));
                continue;
            };
            let detail = match value.as_str() {
                None => "must be a string".to_owned(),
                Some("") => "must not be empty".to_owned(),
                Some(text) if key == "apiVersion" && text.matches('/').count() > 1 => {
                    format!("unexpected GroupVersion string: {text}")
                }
                Some(_) if key == "apiVersion" => continue,
                Some(kind) => match names::dns_1035_label(&kind.to_ascii_lowercase()).join(",") {
                    complaints if complaints.is_empty() => continue,
                    complaints => {
                        format!("may have mixed case, but should otherwise match: {complaints}")
                    }
                },
            };
            self.embedded
                .push(FieldError::invalid(location, value.clone(), detail));
        }
        if let Some(metadata) = resource.get("metadata") {
            validate_embedded(
                self.release,
                metadata,
                &at.key("metadata"),
                &mut self.embedded,
            );
        }
    }
}
