//! What each built-in kind's own code does to an object, a file per API group.
//!
//! A path here is field names joined by dots. It passes through lists to each item, and `a|b`
//! stands for either field.

mod admissionregistration;
mod apiextensions;
mod apiregistration;
mod apps;
mod autoscaling;
mod batch;
mod codec;
mod coordination;
mod core;
mod discovery;
mod flowcontrol;
mod networking;
mod node;
mod pod;
mod policy;
mod rbac;
mod resource;
mod rule;
mod scheduling;
mod service;
mod storage;
mod strategy;
#[cfg(test)]
mod tests;
mod volume;

pub(super) use codec::BuiltInCodec;
pub(crate) use pod::container_total;
pub(super) use strategy::{BuiltIn, BuiltInStatus};

use super::go::{difference, in_memory_differences};
use super::{Allocations, names};
use crate::release::{Gate, Release};
use crate::schema::TypeRef;
use crate::value::{Location, Time, Trail, Value};
use rule::{GatedFields, Rule};

/// One kind's rules, in the order in which a write meets them.
pub(crate) struct Rules {
    pub kind: &'static str,
    /// Defaults, and whatever the trip through the server's internal type rewrites.
    pub defaults: &'static [Rule],
    /// Converts to another version of the kind, where versions differ in more than their name.
    pub convert: Option<fn(&Value, &str, Release) -> Value>,
    /// Whether an update may leave out `resourceVersion`.
    pub unconditional_update: bool,
    /// Whether an update of a missing object creates it.
    pub create_on_update: bool,
    /// Whether a create may set the status.
    pub status_on_create: bool,
    /// What a write to the status subresource never owns.
    pub status_unowned: &'static [&'static str],
    /// The same from some minor on, where a release has changed it.
    pub status_unowned_since: Option<(u32, &'static [&'static str])>,
    /// What such a write cannot change, where that is not the same.
    pub status_resets: Option<&'static [&'static str]>,
    pub gated: &'static [GatedFields],
    /// Whether a write to the status drops them too.
    pub gates_status: bool,
    /// Where the kind has a pod spec, which has gated fields of its own.
    pub pod_spec: Option<&'static str>,
    pub on_create: fn(&mut Value, &Creation),
    pub on_update: fn(&mut Value, &Before),
    /// Takes the new object and the old one.
    pub on_status: fn(&mut Value, &Value, Time, Release),
    /// A change to any of these counts as a new generation. `None` for a kind that has no
    /// generations.
    pub generation: Option<&'static [&'static str]>,
    /// Whether the server looks for that change in memory, where an empty list is not the same as
    /// none.
    pub compares_in_memory: bool,
    pub name: names::NameCheck,
    /// The check that a gate puts in its place.
    pub relaxed_name: Option<(Gate, names::NameCheck)>,
    /// The places that the server fills from its pools. Takes the new object, and the old one or
    /// `null`.
    pub allocations: fn(&Value, &Value) -> Allocations,
    /// What reading an object from storage does to it, after its defaults.
    pub on_read: &'static [Rule],
    /// What the main endpoint takes out of its answers, although it is stored.
    pub hides: &'static [Rule],
}

pub(crate) struct Creation<'a> {
    /// The object before its defaults.
    pub sent: &'a Value,
    pub now: Time,
    pub release: Release,
}

/// What an update is measured against.
#[derive(Clone, Copy)]
pub(crate) struct Before<'a> {
    pub old: &'a Value,
    /// The new object as its writer spelled it, or `null`.
    pub sent: &'a Value,
    pub ty: TypeRef<'a>,
    pub release: Release,
}

impl Before<'_> {
    /// The first place under a plain path at which `new` means something else.
    fn change(&self, new: &Value, path: &str) -> Option<Location> {
        let (new, old, ty) = path
            .split('.')
            .fold((new, self.old, self.ty), |(new, old, ty), key| {
                (&new[key], &old[key], ty.member(key))
            });
        let steps = difference(new, old, ty)?;
        let mut location = rule::place(path);
        location.0.extend(steps.into_iter().rev());
        Some(location)
    }

    pub fn differs(&self, new: &Value, path: &str) -> bool {
        self.change(new, path).is_some()
    }

    /// Whether a top-level field differs as `reflect.DeepEqual` sees it.
    pub fn differs_in_memory(&self, new: &Value, key: &str) -> bool {
        let mut found = Vec::new();
        let only = |object: &Value| Value::map(object.get(key).map(|value| (key, value.clone())));
        in_memory_differences(
            &only(self.sent),
            &only(new),
            self.ty,
            &Trail::Root,
            &mut found,
        );
        !found.is_empty() || new[key] != self.old[key]
    }
}

impl Rules {
    /// What is assumed of a kind with no rules.
    pub const PLAIN: Rules = Rules {
        kind: "",
        defaults: &[],
        convert: None,
        unconditional_update: true,
        create_on_update: false,
        status_on_create: false,
        status_unowned: &["spec"],
        status_unowned_since: None,
        status_resets: None,
        gated: &[],
        gates_status: true,
        pod_spec: None,
        on_create: |_, _| (),
        on_update: |_, _| (),
        on_status: |_, _, _, _| (),
        generation: None,
        compares_in_memory: false,
        name: names::path_segment,
        relaxed_name: None,
        allocations: |_, _| Ok(Vec::new()),
        on_read: &[],
        hides: &[],
    };

    /// What most kinds start from.
    const USUAL: Rules = Rules {
        name: names::dns_subdomain,
        ..Rules::PLAIN
    };

    /// The same, for a kind whose generation counts changes to its spec.
    const COUNTED: Rules = Rules {
        generation: Some(&["spec"]),
        ..Rules::USUAL
    };

    /// `old` is `null` for a new object.
    pub(super) fn drop_gated(&self, release: Release, object: &mut Value, old: &Value) {
        rule::drop_gated(self.gated, release, object, old);
        if let Some(path) = self.pod_spec {
            rule::edit(object, path, &|spec| {
                pod::drop_gated(release, spec, rule::at(old, path))
            });
            if release.since(37) {
                let template = path.strip_suffix("spec").unwrap_or(path);
                rule::edit(object, template, &|pod| {
                    pod::drop_init_annotations(pod, release)
                });
            }
        }
    }
}

/// The kinds whose rules are modelled, by API group.
const GROUPS: [(&str, &[Rules]); 17] = [
    ("", core::KINDS),
    ("admissionregistration.k8s.io", admissionregistration::KINDS),
    ("apiextensions.k8s.io", apiextensions::KINDS),
    ("apiregistration.k8s.io", apiregistration::KINDS),
    ("apps", apps::KINDS),
    ("autoscaling", autoscaling::KINDS),
    ("batch", batch::KINDS),
    ("coordination.k8s.io", coordination::KINDS),
    ("discovery.k8s.io", discovery::KINDS),
    ("flowcontrol.apiserver.k8s.io", flowcontrol::KINDS),
    ("networking.k8s.io", networking::KINDS),
    ("node.k8s.io", node::KINDS),
    ("policy", policy::KINDS),
    ("rbac.authorization.k8s.io", rbac::KINDS),
    ("resource.k8s.io", resource::KINDS),
    ("scheduling.k8s.io", scheduling::KINDS),
    ("storage.k8s.io", storage::KINDS),
];

pub(super) fn rules(group: &str, kind: &str) -> Option<&'static Rules> {
    let (_, kinds) = GROUPS.iter().find(|(name, _)| *name == group)?;
    kinds.iter().find(|rules| rules.kind == kind)
}
