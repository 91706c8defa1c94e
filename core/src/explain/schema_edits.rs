//! Finds a list in a schema's text, and edits it to be keyed or atomic.

use super::case::Case;
use super::finding::{Finding, Fix, Spot};
use super::words::listed;
use crate::kinds::BrokenRule;
use crate::manifests::{InputName, Manifest, Schema};
use crate::request::Amendment;
use crate::schema::{LIST_KEYS, LIST_TYPE, bare_schema, is_required, version_schemas};
use crate::text::{Span, TextEdit};
use crate::value::{Location, Step, Str, Value};

/// One schema document among a schema's inputs.
#[derive(Clone, Copy)]
pub(super) struct Document<'a> {
    pub schema: &'a Schema,
    /// Its position among the documents, and that of its input among the inputs.
    pub index: usize,
    pub input: usize,
    pub manifest: &'a Manifest,
}

pub(super) struct Keyed {
    pub fix: Fix,
    pub markers: String,
}

pub(super) fn documents(schema: &Schema) -> impl Iterator<Item = Document<'_>> {
    schema
        .documents()
        .iter()
        .enumerate()
        .map(move |(index, (input, manifest))| Document {
            schema,
            index,
            input: *input,
            manifest,
        })
}

pub(super) fn is_scalar_schema(schema: &Value) -> bool {
    matches!(
        schema["type"].text(),
        "string" | "integer" | "number" | "boolean"
    ) || schema["x-kubernetes-int-or-string"].is_true()
}

/// The kubebuilder markers for a keyed list.
pub(super) fn markers(keys: &[Str]) -> String {
    listed(
        ["`// +listType=map`".to_owned()]
            .into_iter()
            .chain(keys.iter().map(|key| format!("`// +listMapKey={key}`"))),
    )
}

/// The fewest of an item's scalar fields that tell apart the items of every list in `data`.
/// Required fields and the usual names of keys are preferred. With no data to go by, only those are
/// considered.
pub(super) fn choose_keys(item: &Value, data: &[&Value]) -> Option<Vec<Str>> {
    const USUAL: [&str; 6] = ["uid", "id", "name", "type", "key", "namespace"];
    let all_items = || data.iter().flat_map(|list| list.items());
    let mut candidates: Vec<Str> = match (item["properties"].entries(), all_items().next()) {
        ([], Some(first)) => first
            .entries()
            .iter()
            .map(|(name, _)| name.clone())
            .collect(),
        (properties, _) => properties
            .iter()
            .filter(|(_, schema)| is_scalar_schema(schema))
            .map(|(name, _)| name.clone())
            .collect(),
    };
    let rank = |name: &Str| {
        (
            !is_required(item, name),
            USUAL
                .iter()
                .position(|usual| name == usual)
                .unwrap_or(USUAL.len()),
        )
    };
    candidates.sort_by_key(rank);
    candidates.truncate(16);
    candidates.retain(|name| {
        all_items().all(|item| item[name].is_scalar())
            && (!data.is_empty() || rank(name) < (true, USUAL.len()))
    });
    let is_unique = |keys: &Vec<Str>| {
        data.iter().all(|list| {
            let mut rows: Vec<Value> = list
                .items()
                .iter()
                .map(|item| Value::list(keys.iter().map(|key| item[key].clone())))
                .collect();
            rows.sort();
            rows.is_sorted_by(|a, b| a < b)
        })
    };
    let singles = candidates.iter().map(|name| vec![name.clone()]);
    singles
        .chain((2..=candidates.len().min(4)).map(|count| candidates[..count].to_vec()))
        .find(is_unique)
}

impl Document<'_> {
    pub fn fix(&self, title: impl Into<String>, edits: &[TextEdit]) -> Option<Fix> {
        let inputs = self.schema.edited(self.index, edits)?;
        Some(Fix::new(
            title,
            Amendment {
                schema: Some(inputs),
                ..Amendment::default()
            },
        ))
    }

    pub fn span(&self, at: Location) -> Option<Span> {
        self.schema.span(self.index, at)
    }

    pub fn is_crd_of(&self, case: &Case) -> bool {
        let spec = &self.manifest.value["spec"];
        spec["names"]["kind"].text() == case.kind.name.as_str()
            && spec["group"].text() == case.kind.group()
    }

    fn is_merge_schema(&self) -> bool {
        self.manifest.value.get("types").is_some()
    }

    /// A key has to be required or defaulted, so one that is neither becomes required.
    pub fn key_lists(&self, lists: &[Location], keys: &[Str]) -> Option<Fix> {
        let mut edits = Vec::new();
        let mut title = format!(
            "Key the list by {} in the schema",
            listed(keys.iter().map(Str::to_string))
        );
        let mut requires = false;
        let names = Value::list(keys.iter().cloned().map(Value::from));
        for list in lists {
            if self.is_merge_schema() {
                edits.push(TextEdit::Set(list.key("keys"), names.clone()));
                continue;
            }
            edits.extend([
                TextEdit::Set(list.key(LIST_TYPE), "map".into()),
                TextEdit::Set(list.key(LIST_KEYS), names.clone()),
            ]);
            let item = &self.manifest.value.at(list)?["items"];
            let optional = keys.iter().filter(|key| {
                !is_required(item, key) && item["properties"][key].get("default").is_none()
            });
            let required: Vec<Value> = item["required"]
                .items()
                .iter()
                .cloned()
                .chain(optional.cloned().map(Value::from))
                .collect();
            if required.len() > item["required"].items().len() {
                requires = true;
                edits.push(TextEdit::Set(
                    list.key("items").key("required"),
                    required.into(),
                ));
            }
        }
        if requires {
            title += ", and require that in each item";
        }
        self.fix(title, &edits)
    }

    pub fn make_atomic(&self, lists: &[Location]) -> Option<Fix> {
        let keyword = if self.is_merge_schema() {
            "elementRelationship"
        } else {
            LIST_TYPE
        };
        let edits = lists.iter().flat_map(|list| {
            [
                TextEdit::Set(list.key(keyword), "atomic".into()),
                TextEdit::Remove(list.key(LIST_KEYS)),
            ]
        });
        self.fix(
            "Make the list atomic in the schema",
            &edits.collect::<Vec<_>>(),
        )
    }

    /// Where the document describes the value at a place in an object of one kind: once for each
    /// version that does.
    fn describing(&self, case: &Case, location: &[Step]) -> Vec<Location> {
        let document = &self.manifest.value;
        let follow = |root: Location| {
            location.iter().try_fold(root, |at, step| {
                let places = match step {
                    Step::Key(name) => [
                        at.key("properties").key(name),
                        at.key("additionalProperties"),
                    ],
                    Step::Index(_) => [at.key("items"), at.key("items")],
                };
                places
                    .into_iter()
                    .find(|place| document.at(place).is_some())
            })
        };
        if self.is_merge_schema() {
            return self
                .in_merge_schema(&case.kind.name, location)
                .into_iter()
                .collect();
        }
        let is_own = self.is_crd_of(case);
        let roots = version_schemas(document)
            .into_iter()
            .filter(|_| is_own)
            .filter_map(|(_, place)| place);
        let mut places: Vec<Location> = roots
            .chain(bare_schema(document))
            .filter_map(follow)
            .collect();
        places.dedup();
        places
    }

    fn in_merge_schema(&self, kind: &str, location: &[Step]) -> Option<Location> {
        let (document, types) = (&self.manifest.value, Location::of_keys(&["types"]));
        let named = |is_it: &dyn Fn(&str) -> bool| {
            document["types"]
                .items()
                .iter()
                .position(|entry| is_it(entry["name"].text()))
        };
        let root = named(&|name| name.rsplit('.').next() == Some(kind)).unwrap_or(0);
        let place = location.iter().try_fold(types.index(root), |at, step| {
            let reference = match step {
                Step::Index(_) => at.key("list").key("elementType"),
                Step::Key(name) => match document.at(&at)?["map"]["fields"]
                    .items()
                    .iter()
                    .position(|field| field["name"].text() == name.as_str())
                {
                    Some(index) => at.key("map").key("fields").index(index).key("type"),
                    None => at.key("map").key("elementType"),
                },
            };
            match document.at(&reference)?["namedType"].as_str() {
                Some(target) => Some(types.index(named(&|name| name == target)?)),
                None => Some(reference),
            }
        });
        place.map(|place| place.key("list"))
    }
}

impl Case<'_> {
    fn list_schemas(&self, location: &[Step]) -> Option<(Document<'_>, Vec<Location>)> {
        let found = documents(self.resolved.parsed.schema.as_ref()?)
            .map(|document| (document, document.describing(self, location)));
        found.filter(|(_, places)| !places.is_empty()).last()
    }

    pub fn in_schema(&self, location: &[Step]) -> Spot {
        let found = self
            .can_try()
            .then(|| self.list_schemas(location))
            .flatten();
        (
            InputName::Schema,
            found.and_then(|(document, places)| document.span(places[0].key(LIST_TYPE))),
        )
    }

    /// Where the schema has a rule, in the version of the write if several have it.
    pub fn rule_in_schema(&self, rule: &BrokenRule) -> Spot {
        let found = self.can_try().then(|| self.list_schemas(&rule.subject));
        let span = found.flatten().and_then(|(document, nodes)| {
            let manifest = document.manifest;
            let is_own_version = |node: &&Location| {
                let version = node.get(..3).and_then(|steps| manifest.value.at(steps));
                let name = self.kind.api_version.rsplit('/').next();
                version.is_some_and(|version| version["name"].as_str() == name)
            };
            let node = nodes.iter().find(is_own_version).unwrap_or(&nodes[0]);
            let place = node.key("x-kubernetes-validations").index(rule.index);
            document.span(place.key("rule"))
        });
        (InputName::Schema, span)
    }

    /// The schema with the list at a place keyed by fields that are unique in `data`.
    pub fn key_list(&self, location: &[Step], data: &[&Value]) -> Option<Keyed> {
        let (document, places) = self.can_try().then(|| self.list_schemas(location))??;
        let keys = choose_keys(&document.manifest.value.at(&places[0])?["items"], data)
            .filter(|_| data.iter().all(|list| list.as_list().is_some()))?;
        Some(Keyed {
            fix: document.key_lists(&places, &keys)?,
            markers: markers(&keys),
        })
    }

    pub fn make_list_atomic(&self, location: &[Step]) -> Option<Fix> {
        let (document, places) = self.can_try().then(|| self.list_schemas(location))??;
        document.make_atomic(&places)
    }
}

/// A finding before its place has been looked up and its fixes have been tried.
pub(super) struct SchemaProblem<'a> {
    pub finding: Finding,
    pub document: Document<'a>,
    pub at: Location,
    pub remedies: Vec<Remedy>,
}

pub(super) enum Remedy {
    Key(Vec<Location>, Vec<Str>),
    Atomic(Vec<Location>),
    Edit(String, Vec<TextEdit>),
}

impl Remedy {
    pub fn fix(&self, document: Document) -> Option<Fix> {
        match self {
            Remedy::Key(lists, keys) => document.key_lists(lists, keys),
            Remedy::Atomic(lists) => document.make_atomic(lists),
            Remedy::Edit(title, edits) => document.fix(title, edits),
        }
    }
}
