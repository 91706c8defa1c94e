//! Decides whether a patch, which names no kind, is meant for a Secret.

use std::collections::HashSet;

use super::detect::may_be_secret;
use super::pieces::Piece;
use super::place::{Target, path_keys};
use super::suspect::{has_kind, is_secret_list};
use crate::schema::is_schema;
use crate::value::Value;

/// What is known of the Secrets, or of the other objects, that a patch could be for.
#[derive(Default)]
struct Candidates {
    is_present: bool,
    /// Whether one has an input to itself, as the object that is written to has.
    is_alone: bool,
    names: HashSet<String>,
    data_keys: HashSet<String>,
}

#[derive(Default)]
pub(super) struct Targets {
    secrets: Candidates,
    others: Candidates,
    picked: Option<Target>,
}

/// The target that the evidence points to, if it points to only one.
fn verdict(for_secret: bool, for_other: bool) -> Option<Target> {
    match (for_secret, for_other) {
        (true, false) => Some(Target::Secret),
        (false, true) => Some(Target::Other),
        _ => None,
    }
}

fn data_keys(object: &Value) -> impl Iterator<Item = String> {
    let entries = ["data", "stringData"]
        .into_iter()
        .flat_map(|key| object[key].entries());
    entries.map(|(key, _)| key.to_string())
}

impl Targets {
    /// `picked` is the kind of the object that the user has chosen among several.
    pub fn new(picked: Option<&str>) -> Targets {
        let target = |kind: &str| match may_be_secret(&Value::map([("kind", kind.into())])) {
            true => Target::Secret,
            false => Target::Other,
        };
        Targets {
            picked: picked.map(target),
            ..Targets::default()
        }
    }

    /// Adds the objects of one text.
    pub fn add_text(&mut self, pieces: &[Piece]) {
        let documents = pieces
            .iter()
            .flat_map(|piece| piece.documents.iter().flatten());
        self.add(documents.map(|document| &document.value), pieces.len() == 1);
        if pieces.iter().any(|piece| piece.is_suspect(Target::Other)) {
            self.secrets.is_present = true;
            self.secrets.is_alone |= pieces.len() == 1;
        }
    }

    /// Adds the objects of one input. `is_whole` says that it has no others.
    pub fn add<'a>(&mut self, documents: impl Iterator<Item = &'a Value>, is_whole: bool) {
        let mut objects = Vec::new();
        for document in documents {
            let kind = document["kind"].text();
            if kind.ends_with("List") && kind != "List" {
                let is_secret = is_secret_list(document);
                objects.extend(
                    document["items"]
                        .items()
                        .iter()
                        .map(|item| (item, is_secret)),
                );
                continue;
            }
            let listed = if kind == "List" {
                document["items"].items()
            } else {
                document.items()
            };
            let own = if listed.is_empty() {
                std::slice::from_ref(document)
            } else {
                listed
            };
            let written = own
                .iter()
                .filter(|object| has_kind(object) && !is_schema(object));
            objects.extend(written.map(|object| (object, may_be_secret(object))));
        }
        for (object, is_secret) in &objects {
            let candidates = if *is_secret {
                &mut self.secrets
            } else {
                &mut self.others
            };
            candidates.is_present = true;
            candidates.is_alone |= is_whole && objects.len() == 1;
            candidates
                .names
                .extend(object["metadata"]["name"].as_str().map(String::from));
            candidates.data_keys.extend(data_keys(object));
        }
    }

    /// What a patch is for if nothing in it tells. In doubt, it is for a Secret.
    pub fn usual(&self) -> Target {
        let (secrets, others) = (&self.secrets, &self.others);
        self.picked
            .or(verdict(secrets.is_alone, others.is_alone))
            .or(verdict(secrets.is_present, others.is_present))
            .unwrap_or(Target::Secret)
    }

    /// What a document is for, should it name no kind.
    pub fn of(&self, document: &Value) -> Target {
        let (secrets, others) = (&self.secrets, &self.others);
        let name = document["metadata"]["name"].text();
        let by_name = verdict(secrets.names.contains(name), others.names.contains(name));

        let operations = document.items().iter();
        let paths = operations.filter(|operation| operation["path"].text().starts_with("/data/"));
        let keys = paths.filter_map(|operation| path_keys(operation).nth(1));
        let keys: Vec<String> = keys.chain(data_keys(document)).collect();
        let has_key = |side: &Candidates| keys.iter().any(|key| side.data_keys.contains(key));
        let by_key = verdict(has_key(secrets), has_key(others));
        // A key that a ConfigMap has may be new to the Secret, where the user has chosen that.
        let by_key = by_key.filter(|_| self.picked != Some(Target::Secret) && !secrets.is_alone);

        let target = by_name.or(by_key).unwrap_or(self.usual());
        // This is a manifest that has lost its kind, rather than a patch.
        let mut objects = document.items().iter().chain([document]);
        let is_manifest = objects.any(|object| object.get("apiVersion").is_some());
        if is_manifest && target == Target::Other {
            Target::Unknown
        } else {
            target
        }
    }
}
