//! Deletes. An object that finalizers or a grace period hold up is only marked.

use std::sync::Arc;

use super::crds::{CLEANUP, set_condition};
use super::failure::{Failure, status, texts};
use super::history::Entry;
use super::resource::Resource;
use super::route::Call;
use super::storage::{RESOURCE_VERSION, blank};
use super::write::is_dry_run;
use super::{Cluster, Response};
use crate::cluster::{Address, ObjectKey, is_terminating};
use crate::kinds::{FieldError, next_generation};
use crate::schema::is_crd;
use crate::server::{Refusal, Target, Verb, WriteEffect};
use crate::value::{Location, Time, Value};

pub(super) const ORPHAN: &str = "orphan";
pub(super) const FOREGROUND: &str = "foregroundDeletion";
pub(super) const FINALIZERS: [&str; 2] = ["metadata", "finalizers"];
const TIMESTAMP: [&str; 2] = ["metadata", "deletionTimestamp"];
const GRACE: [&str; 2] = ["metadata", "deletionGracePeriodSeconds"];

/// The kinds whose delete answers with the object, and not with a `Status`.
const RETURNED: &str = "CSIDriver CSINode DeviceClass PersistentVolume PersistentVolumeClaim Pod \
    PodTemplate ResourceClaim ResourceClaimTemplate ResourcePoolStatusRequest ResourceQuota \
    ResourceSlice Service ServiceAccount StorageClass VolumeAttachment VolumeAttributesClass";

#[derive(Default)]
pub(super) struct Deletion {
    pub manager: String,
    /// `Background`, `Foreground`, `Orphan`, or empty.
    pub policy: String,
    pub grace_period: Option<i64>,
    pub preconditions: Value,
    pub is_dry_run: bool,
}

impl Deletion {
    /// A body outranks the whole of the query.
    fn of(call: &mut Call) -> Result<Deletion, Failure> {
        let (mut options, query) = (call.delete_options()?, &call.query);
        if call.request.body.is_empty() {
            options = texts(&[("propagationPolicy", query.text("propagationPolicy"))]);
            options.set("dryRun", Value::list(query.all("dryRun").map(Value::from)));
            options.set(
                "orphanDependents",
                query
                    .flag("orphanDependents")
                    .map_or(Value::Null, Value::from),
            );
            options.set(
                "gracePeriodSeconds",
                query
                    .number("gracePeriodSeconds")?
                    .map_or(Value::Null, Value::from),
            );
            options.set(
                "preconditions",
                texts(&[
                    ("uid", query.text("uid")),
                    ("resourceVersion", query.text("resourceVersion")),
                ]),
            );
        }
        // Read as unset, a misspelt dry run or precondition would delete the object.
        let (policy, orphans) = (&options["propagationPolicy"], &options["orphanDependents"]);
        let preconditions = &options["preconditions"];
        let is_unset_or =
            |value: &Value, like: Value| value.is_null() || value.type_name() == like.type_name();
        let is_well_typed = is_unset_or(&options, Value::empty_map())
            && is_unset_or(&options["dryRun"], Value::list([]))
            && is_unset_or(&options["gracePeriodSeconds"], 0.into())
            && is_unset_or(orphans, true.into())
            && is_unset_or(preconditions, Value::empty_map())
            && [
                policy,
                &preconditions["uid"],
                &preconditions["resourceVersion"],
            ]
            .iter()
            .all(|text| is_unset_or(text, "".into()));
        if !is_well_typed {
            return Err(Failure::bad_request(
                "the body cannot be handled as DeleteOptions: a field has the wrong type",
            ));
        }
        let (at, mut errors) = (Location::of_keys(&["propagationPolicy"]), Vec::new());
        if !policy.is_null() && !orphans.is_null() {
            let why = "orphanDependents and deletionPropagation cannot be both set";
            errors.push(FieldError::invalid(at.clone(), policy.clone(), why));
        }
        let supported = ["Foreground", "Background", "Orphan", "nil"].map(Value::from);
        if !policy.is_null() && !supported[..3].contains(policy) {
            errors.push(FieldError::not_supported(at, policy, &supported));
        }
        Failure::check_options("DeleteOptions", errors)?;
        if call.resource.is("batch", "Job") && policy.is_null() && orphans.is_null() {
            call.warnings.push(
                "child pods are preserved by default when jobs are deleted; set \
                 propagationPolicy=Background to remove them or set propagationPolicy=Orphan to \
                 suppress this warning"
                    .into(),
            );
        }
        Ok(Deletion {
            manager: call.agent(),
            policy: match orphans {
                Value::Bool(true) => "Orphan",
                Value::Bool(false) => "Background",
                _ => policy.text(),
            }
            .into(),
            grace_period: options["gracePeriodSeconds"].as_i64(),
            preconditions: preconditions.clone(),
            is_dry_run: is_dry_run(options["dryRun"].items().to_vec(), "DeleteOptions")?,
        })
    }

    fn check_preconditions(&self, resource: &Resource, live: &Value) -> Result<(), Failure> {
        let checks = [
            ("uid", "UID", "deleted and then recreated"),
            ("resourceVersion", "ResourceVersion", "modified"),
        ];
        for (field, word, fate) in checks {
            let stored = live["metadata"][field].text();
            let Some(sent) = self.preconditions[field]
                .as_str()
                .filter(|sent| *sent != stored)
            else {
                continue;
            };
            let target = resource.target(live["metadata"]["name"].text());
            return Err(if resource.is("", "Namespace") || is_crd(live) {
                let why = format!(
                    "Precondition failed: {word} in precondition: {sent}, {word} in object meta: {stored}"
                );
                Failure::conflict(target, &why)
            } else {
                let why = format!(
                    "the {word} in the precondition ({sent}) does not match the {word} in record \
                     ({stored}). The object might have been {fate}"
                );
                Failure::conflict(
                    Target {
                        kind: resource.kind.to_string(),
                        ..target
                    },
                    &why,
                )
            });
        }
        Ok(())
    }

    /// Puts in the finalizer by which the garbage collector learns what to do with the dependents.
    fn set_finalizers(&self, resource: &Resource, object: &mut Value) {
        let given = object["metadata"]["finalizers"].items();
        let is_policy = |one: &&Value| [ORPHAN, FOREGROUND].contains(&one.text());
        let wanted = match (self.policy.as_str(), given.iter().find(is_policy)) {
            _ if resource.kind == "Event" && resource.is_builtin => return,
            ("Orphan", _) => Some(ORPHAN),
            ("Foreground", _) => Some(FOREGROUND),
            ("", Some(own)) => Some(own.text()),
            ("", None)
                if resource.is("batch", "Job") || resource.is("", "ReplicationController") =>
            {
                Some(ORPHAN)
            }
            _ => None,
        };
        if !given.iter().filter(is_policy).map(Value::text).eq(wanted) {
            let others = given.iter().filter(|one| !is_policy(one)).cloned();
            set_finalizers(object, others.chain(wanted.map(Value::from)).collect());
        }
    }

    /// Marks an object, and says whether it may go at once.
    fn mark(&self, resource: &Resource, object: &mut Value, now: Time) -> bool {
        let is_first = !is_terminating(object);
        let has_finalizers =
            |object: &Value, part: &str| !object[part]["finalizers"].items().is_empty();
        if is_first && is_crd(object) {
            let own = object["metadata"]["finalizers"]
                .items()
                .iter()
                .filter(|one| one.text() != CLEANUP);
            set_finalizers(object, own.cloned().chain([CLEANUP.into()]).collect());
            object.set_in(&TIMESTAMP, now.to_string());
            let message = "CustomResourceDefinition marked for deletion; CustomResource deletion will begin soon";
            let mut status = object["status"].clone();
            set_condition(
                &mut status,
                ["Terminating", "True", "InstanceDeletionPending", message],
                now,
            );
            object.set("status", status);
            return false;
        }
        if resource.is("", "Namespace") && (is_first || has_finalizers(object, "spec")) {
            if is_first {
                self.set_finalizers(resource, object);
                object.set_in(&TIMESTAMP, now.to_string());
                object.set_in(&["status", "phase"], "Terminating");
            }
            return false;
        }
        let is_pod = resource.is("", "Pod");
        let running = object
            .get_in(&GRACE)
            .and_then(Value::as_i64)
            .filter(|_| is_pod)
            .unwrap_or(0);
        let grace = if is_pod {
            self.pod_grace_period(object)
        } else {
            0
        };
        if running > 0 && self.grace_period.is_none_or(|asked| asked >= running) {
            return false;
        }
        self.set_finalizers(resource, object);
        if !is_pod && !has_finalizers(object, "metadata") {
            return true;
        }
        if is_first && object["metadata"]["generation"].as_i64() > Some(0) {
            object.set_in(&["metadata", "generation"], next_generation(object));
        }
        if is_first || running > 0 {
            let end =
                Time::from_unix_seconds(now.unix_seconds().saturating_add(grace.min(1 << 32)));
            object.set_in(&TIMESTAMP, end.to_string());
            object.set_in(&GRACE, grace);
        } else {
            object.set_in(&GRACE, 0);
        }
        object["metadata"]["deletionGracePeriodSeconds"] == 0.into()
            && !has_finalizers(object, "metadata")
    }

    /// Only a Pod that runs on a node is given time.
    fn pod_grace_period(&self, pod: &Value) -> i64 {
        let has_ended = matches!(pod["status"]["phase"].text(), "Failed" | "Succeeded");
        match self
            .grace_period
            .or(pod["spec"]["terminationGracePeriodSeconds"].as_i64())
        {
            _ if has_ended || pod["spec"]["nodeName"].is_null() => 0,
            Some(..0) => 1,
            seconds => seconds.unwrap_or(0),
        }
    }
}

/// Whether only finalizers hold an object up, with no grace period to begin or to shorten.
fn waits_for_finalizers(resource: &Resource, live: &Value) -> bool {
    !live["metadata"]["finalizers"].items().is_empty()
        && (!resource.is("", "Pod") || live.get_in(&GRACE) == Some(&0.into()))
}

fn set_finalizers(object: &mut Value, finalizers: Vec<Value>) {
    if finalizers.is_empty() {
        object.remove_in(&FINALIZERS);
    } else {
        object.set_in(&FINALIZERS, finalizers);
    }
}

impl Cluster {
    pub(super) fn delete(&mut self, call: &mut Call) -> Result<Response, Failure> {
        let (deletion, resource) = (Deletion::of(call)?, &call.resource);
        let (effect, object) = self.delete_one(resource, &call.address, &deletion)?;
        // A dry run that would take off the last finalizer answers with an object never filled in.
        let live = self.store.stored(&call.address.key);
        let is_held = |live| waits_for_finalizers(resource, live);
        if effect == WriteEffect::Deleted && deletion.is_dry_run && live.is_some_and(is_held) {
            return self.respond(call, 200, blank(&call.address.kind));
        }
        // One that is only marked comes back as it is stored, with what its endpoint hides.
        if effect != WriteEffect::Deleted {
            return self.respond(call, 200, object);
        }
        if resource.is_builtin && RETURNED.split(' ').any(|kind| resource.kind == kind) {
            return self.respond(call, 200, call.address.kind.codec().shown(object));
        }
        let mut answer = status("Success", &[]);
        let details = texts(&[
            ("name", &call.address.key.name),
            ("group", resource.group()),
            ("kind", &resource.plural),
            ("uid", object["metadata"]["uid"].text()),
        ]);
        answer.set("details", details);
        Ok(call.view.respond(200, &answer))
    }

    /// The answer has the objects as they were before.
    pub(super) fn delete_collection(&mut self, call: &mut Call) -> Result<Response, Failure> {
        let (items, metadata) = self.page(call)?;
        let deletion = Deletion::of(call)?;
        for item in &items {
            let address = Address {
                key: ObjectKey::of(item),
                ..call.address.clone()
            };
            self.delete_one(&call.resource, &address, &deletion)?;
        }
        let list = call
            .view
            .list(&call.resource, items, metadata, self.store.now);
        Ok(call.view.respond(200, &list))
    }

    /// A delete by the control plane itself.
    pub(super) fn delete_as(&mut self, key: &ObjectKey, deletion: &Deletion) {
        let resource = self
            .store
            .stored(key)
            .and_then(|object| self.resources.of(object))
            .cloned();
        match resource.and_then(|resource| Some((self.address(&resource, key).ok()?, resource))) {
            Some((address, resource)) => drop(self.delete_one(&resource, &address, deletion)),
            // No version of its kind is served, so nobody could take a finalizer off it.
            None if self.store.stored(key).is_some() => self.remove(key),
            None => {}
        }
    }

    fn delete_one(
        &mut self,
        resource: &Arc<Resource>,
        address: &Address,
        deletion: &Deletion,
    ) -> Result<(WriteEffect, Value), Failure> {
        let mut entry = self.entry(
            resource,
            address,
            &deletion.manager,
            "delete",
            deletion.is_dry_run,
        );
        entry.result = self.attempt_delete(address, deletion, &mut entry);
        let answer = entry.result.clone().map(|object| (entry.effect, object));
        self.record(entry);
        answer
    }

    fn attempt_delete(
        &mut self,
        address: &Address,
        deletion: &Deletion,
        entry: &mut Entry,
    ) -> Result<Value, Failure> {
        let (key, resource) = (&address.key, &entry.resource);
        let target = resource.target(&key.name);
        if resource.is("", "Namespace")
            && ["default", "kube-system", "kube-public"].contains(&key.name())
        {
            return Err(Failure::forbidden(
                target,
                "this namespace may not be deleted",
            ));
        }
        let live = self.store.get(address)?.ok_or(Refusal::NotFound(target))?;
        entry.before = Some(address.kind.codec().shown(live.clone()));
        deletion.check_preconditions(resource, &live)?;
        let mut object = live.clone();
        let is_due = deletion.mark(resource, &mut object, self.store.now);
        entry.effect = match is_due {
            true => WriteEffect::Deleted,
            false if object == live => WriteEffect::Unchanged,
            false => WriteEffect::Updated,
        };
        if deletion.is_dry_run {
            return Ok(object);
        }
        if is_due && waits_for_finalizers(resource, &live) {
            // It goes as it is stored, with the finalizer that this delete overrules.
            object = live;
        } else if object != live && (!is_due || resource.is("", "Pod")) {
            // Watchers see a Pod marked even when it goes at once.
            object = self.commit(address, object);
        }
        if is_due {
            self.remove(key);
            object.set_in(&RESOURCE_VERSION, self.revision().to_string());
        }
        Ok(object)
    }

    /// The subresource through which a Namespace's own finalizers are written.
    pub(super) fn finalize(&mut self, call: &mut Call) -> Result<Response, Failure> {
        let is_dry_run = is_dry_run(
            call.query.all("dryRun").map(Value::from).collect(),
            "UpdateOptions",
        )?;
        let body = call
            .address
            .kind
            .codec()
            .decode(&call.body(Verb::Update)?.value, &mut Vec::new());
        let body = body.map_err(|error| Failure::bad_request(error.to_string()))?;
        let mut object = self
            .store
            .get(&call.address)?
            .ok_or_else(|| call.not_found())?;
        if body
            .get_in(&RESOURCE_VERSION)
            .is_some_and(|sent| Some(sent) != object.get_in(&RESOURCE_VERSION))
        {
            return Err(Refusal::StaleResourceVersion(
                call.resource.target(&call.address.key.name),
            )
            .into());
        }
        let mut entry = self.entry(
            &call.resource,
            &call.address,
            &call.manager(),
            "update",
            is_dry_run,
        );
        entry.before = Some(object.clone());
        object.copy_in(&["spec", "finalizers"], &body);
        let object = self.finalize_namespace(&call.address, object, entry);
        self.respond(call, 200, object)
    }

    pub(super) fn finalize_namespace(
        &mut self,
        address: &Address,
        mut object: Value,
        mut entry: Entry,
    ) -> Value {
        entry.subresource = Some("finalize");
        entry.effect =
            if is_terminating(&object) && !address.kind.strategy().has_finalizers(&object) {
                WriteEffect::Deleted
            } else if entry.before.as_ref() == Some(&object) {
                WriteEffect::Unchanged
            } else {
                WriteEffect::Updated
            };
        match entry.effect {
            WriteEffect::Deleted if !entry.is_dry_run => self.remove(&address.key),
            WriteEffect::Updated if !entry.is_dry_run => object = self.commit(address, object),
            _ => {}
        }
        entry.result = Ok(object.clone());
        self.record(entry);
        object
    }
}
