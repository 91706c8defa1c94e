//! The `apiextensions.k8s.io` group: a CustomResourceDefinition as an object, not as a schema.

use super::rule::Rule::{In, Int, Run};
use super::rule::{edit, fill, has, include};
use super::{Before, Rules};
use crate::kinds::go::in_memory_differences;
use crate::kinds::strategy::{GENERATION, next_generation};
use crate::value::{Location, Step, Trail, Value};

pub(super) const KINDS: &[Rules] = &[Rules {
    kind: "CustomResourceDefinition",
    defaults: &[
        In(
            "spec",
            &[
                In("names", &[Run(default_names)]),
                Run(|spec| {
                    if !has(spec, "conversion") {
                        spec.set_in(&["conversion", "strategy"], "None");
                    }
                }),
                In("conversion", &[Run(drop_empty_webhook)]),
                In(
                    "conversion.webhook.clientConfig.service",
                    &[Int("port", 443)],
                ),
            ],
        ),
        Run(|definition| {
            if !has(definition, "status.storedVersions") {
                note_storage_version(definition);
            }
        }),
    ],
    unconditional_update: false,
    status_unowned: &["metadata", "spec"],
    status_unowned_since: Some((36, &["spec"])),
    // Unlike other kinds, it takes a change of metadata through its status.
    status_resets: Some(&["spec"]),
    on_create: |definition, _| note_storage_version(definition),
    on_update,
    ..Rules::COUNTED
}];

fn on_update(definition: &mut Value, before: &Before) {
    note_storage_version(definition);
    let mut found = Vec::new();
    in_memory_differences(before.sent, definition, before.ty, &Trail::Root, &mut found);
    if found.iter().any(is_of_items) {
        definition.set_in(&GENERATION, next_generation(before.old));
    }
}

/// Of what is empty in memory and absent in storage, only `items` makes two schemas unequal.
fn is_of_items(place: &Location) -> bool {
    matches!(place.last(), Some(Step::Key(key)) if key.as_str() == "items")
}

/// The server's internal form has the webhook's two fields directly in `conversion`.
fn drop_empty_webhook(conversion: &mut Value) {
    let webhook = &conversion["webhook"];
    if webhook["clientConfig"].is_null() && webhook["conversionReviewVersions"].items().is_empty() {
        conversion.remove("webhook");
    }
}

fn default_names(names: &mut Value) {
    let kind = names["kind"].text().to_owned();
    if !kind.is_empty() {
        fill(names, "singular", kind.to_ascii_lowercase());
        fill(names, "listKind", kind + "List");
    }
}

fn note_storage_version(definition: &mut Value) {
    let name = (definition["spec"]["versions"].items().iter())
        .find(|version| version["storage"].is_true())
        .map(|version| version["name"].clone());
    if let Some(name) = name {
        edit(definition, "status", &|status| {
            include(status, "storedVersions", name.clone())
        });
    }
}

/// A part that all versions have alike, such as their schema, is kept once in the server's memory,
/// as the first version spells it. Whether this place is in a later version's copy of such a part.
pub(super) fn is_in_copy(definition: &Value, place: &Location) -> bool {
    let [_, Step::Key(list), Step::Index(1..), Step::Key(part), ..] = &place[..] else {
        return false;
    };
    let versions = definition["spec"]["versions"].items();
    let is_shared = |pair: &[Value]| pair[0][part.as_str()] == pair[1][part.as_str()];
    list.as_str() == "versions" && !is_of_items(place) && versions.windows(2).all(is_shared)
}
