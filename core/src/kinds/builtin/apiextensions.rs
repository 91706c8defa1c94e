//! The `apiextensions.k8s.io` group: a CustomResourceDefinition as an object, not as a schema.

use std::collections::BTreeSet;

use super::check::{Check, Report, place};
use super::rule::Rule::{In, Int, Run};
use super::rule::{edit, fill, has, include};
use super::{Before, Rules};
use crate::kinds::FieldError;
use crate::release::Gate;
use crate::value::{Trail, Value};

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
    status_unowned_since: Some((37, &["spec"])),
    gated: &[(
        Gate::CRDObservedGenerationTracking,
        &[
            "status.observedGeneration",
            "status.conditions.observedGeneration",
        ],
    )],
    status_resets: Some(&[
        "spec",
        "metadata.labels",
        "metadata.annotations",
        "metadata.finalizers",
        "metadata.ownerReferences",
    ]),
    on_create: |definition, _| note_storage_version(definition),
    on_update: |definition, _| note_storage_version(definition),
    checks: &[Check::Run(check_versions), Check::Update(check_update)],
    ..Rules::COUNTED
}];

fn default_names(names: &mut Value) {
    let kind = names["kind"].text().to_owned();
    if !kind.is_empty() {
        fill(names, "singular", kind.to_ascii_lowercase());
        fill(names, "listKind", kind + "List");
    }
}

fn storage_versions(definition: &Value) -> impl Iterator<Item = &Value> {
    definition["spec"]["versions"]
        .items()
        .iter()
        .filter(|version| version["storage"].is_true())
}

fn note_storage_version(definition: &mut Value) {
    let name = storage_versions(definition)
        .next()
        .map(|version| version["name"].clone());
    if let Some(name) = name {
        edit(definition, "status", &|status| {
            include(status, "storedVersions", name.clone())
        });
    }
}

fn check_versions(report: &mut Report, definition: &Value, _: &Trail) {
    let versions = &definition["spec"]["versions"];
    if storage_versions(definition).count() != 1 {
        let detail = "must have exactly one version marked as storage version";
        report.add(FieldError::invalid(
            place("spec.versions"),
            versions.clone(),
            detail,
        ));
    }
    let names: BTreeSet<&Value> = versions
        .items()
        .iter()
        .map(|version| &version["name"])
        .collect();
    for (index, stored) in definition["status"]["storedVersions"]
        .items()
        .iter()
        .enumerate()
    {
        if !names.contains(stored) {
            let name = stored.text();
            let detail = format!(
                "missing from spec.versions; {name} was previously a storage version, and must \
                 remain in spec.versions until a storage migration ensures no data remains \
                 persisted in {name} and removes {name} from status.storedVersions"
            );
            report.add(FieldError::invalid(
                place("status.storedVersions").index(index),
                name,
                detail,
            ));
        }
    }
}

fn check_update(report: &mut Report, new: &Value, before: &Before) {
    let is_established = |condition: &Value| {
        condition["type"].text() == "Established" && condition["status"].text() == "True"
    };
    if before.old["status"]["conditions"]
        .items()
        .iter()
        .any(is_established)
    {
        report.check(
            &[
                Check::Immutable("spec.scope"),
                Check::Immutable("spec.names.kind"),
            ],
            new,
            &Trail::Root,
        );
    }
}
