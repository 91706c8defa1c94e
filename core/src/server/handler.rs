//! From a request to the object that its writer wants, managedFields included.

use std::collections::HashSet;

use super::store::check_uid;
use super::{
    BadRequest, Caveat, Exchange, FieldValidation, PatchType, Refusal, Strictness, Subresource,
    Target, Verb, Warning,
};
use crate::fieldset::FieldSet;
use crate::kinds::{FieldError, Kind, reported};
use crate::ownership::{Converter, FieldManager, ManagerError, Managers, VersionError};
use crate::patch::{MAX_OPERATIONS, json_patch, merge_patch, strategic_patch, unknown_members};
use crate::value::{Location, Str, Trail, Value};

/// What a patch leaves with a kind and no version is decoded as the server's internal type, which
/// has none of its fields, and so no name.
fn is_read_as_internal(kind: &Kind, verb: Verb, object: &Value) -> bool {
    matches!(verb, Verb::Patch(PatchType::Json | PatchType::Merge))
        && kind.is_builtin()
        && object["apiVersion"].text().is_empty()
        && object["kind"].text() == kind.name.as_str()
}

impl Exchange<'_> {
    pub(super) fn wanted(&mut self, kind: &Kind, live: Option<&Value>) -> Result<Value, Refusal> {
        let write = self.write;
        let subresource = write.subresource.map_or("", Subresource::as_str);
        let manager = FieldManager {
            converter: kind,
            ty: kind.ty(),
            api_version: &kind.api_version,
            subresource,
            now: self.context.now,
        };
        let mut object = match (write.verb, live) {
            (Verb::Apply, _) => self.apply(kind, live, &manager)?,
            (Verb::Patch(patch_type), Some(live)) => self
                .patch(kind, live, patch_type)
                .and_then(|patched| self.decode(kind, Some(live), &patched))?,
            _ => self.decode(kind, live, &write.body)?,
        };
        self.check_identity(kind, &mut object, live)?;
        if write.verb == Verb::Create {
            for key in [
                "creationTimestamp",
                "uid",
                "deletionTimestamp",
                "deletionGracePeriodSeconds",
                "selfLink",
            ] {
                object.remove_in(&["metadata", key]);
            }
        }
        let sent = self
            .trace
            .requested
            .as_ref()
            .filter(|_| live.is_some() && write.verb != Verb::Apply);
        let rewritten = sent
            .map(|sent| kind.codec().rewritten_fields(sent, &object))
            .unwrap_or_default();
        if matches!(write.verb, Verb::Create | Verb::Update) {
            self.drop_repeated_owners(&mut object);
        }
        if write.verb != Verb::Apply {
            object = self.record_update(&object, &rewritten, live, &manager);
        }
        self.drop_repeated_owners(&mut object);
        Ok(object)
    }

    fn apply(
        &mut self,
        kind: &Kind,
        live: Option<&Value>,
        manager: &FieldManager,
    ) -> Result<Value, Refusal> {
        let (write, config) = (self.write, &self.write.body);
        if config["apiVersion"].text() != kind.api_version.as_str()
            || config["kind"].text() != kind.name.as_str()
        {
            return Err(BadRequest::WrongType(
                config["apiVersion"].text().into(),
                config["kind"].text().into(),
            )
            .into());
        }
        if config["metadata"]["managedFields"]
            .as_list()
            .is_some_and(|list| list.iter().all(|entry| entry.as_map().is_some()))
        {
            return Err(BadRequest::ManagedFieldsInApply.into());
        }
        self.caveats
            .extend(Caveat::of_long_key(config, &Trail::Root));
        let (current, list) = live.map_or_else(|| (kind.empty(), Value::Null), Managers::split);
        let managers = Managers::decode(&list).map_err(ManagerError::Undecodable)?;
        let applied = manager.apply(
            &current,
            config,
            managers,
            &write.manager,
            write.force,
            &mut self.trace.apply,
        );
        self.trace.requested = self.trace.apply.pruned.clone();
        let (mut object, codec) = (current, kind.codec_over(live));
        if let Err(ManagerError::Version(step, VersionError::Undecodable(_))) = &applied
            && let Some(merged) = &self.trace.apply.merged
            && let Err(error) = codec.decode_merged(merged, &mut Vec::new())
        {
            return Err(Refusal::unconvertible(config, Some(step), error));
        }
        let applied = applied?;
        self.is_as_stored = applied.object.is_none();
        if let Some(merged) = &applied.object {
            object = codec
                .decode_merged(merged, &mut Vec::new())
                .map_err(|error| Refusal::unconvertible(config, None, error))?;
        }
        self.trace.decoded = Some(object.clone());
        if applied.object.is_some() {
            object = codec.defaulted(object);
        }
        self.trace.defaulted = Some(object.clone());
        FieldManager::refresh_last_applied(&mut object, config, &write.manager);
        applied.managers.write_to(&mut object);

        match write.field_validation {
            FieldValidation::Warn => self.warnings.extend(
                write
                    .spelling
                    .duplicates
                    .iter()
                    .cloned()
                    .map(Warning::DuplicateKey),
            ),
            FieldValidation::Strict if !write.spelling.duplicates.is_empty() => {
                let keys = write
                    .spelling
                    .duplicates
                    .iter()
                    .map(|key| key.yaml_warning());
                return Err(BadRequest::DuplicateKeys {
                    minor: self.context.kind.release.minor(),
                    keys: keys.collect(),
                }
                .into());
            }
            _ => {}
        }
        match object["metadata"]["uid"].text() {
            uid if live.is_none() && !uid.is_empty() => Err(Refusal::UidOfMissingObject(
                Target::resource(kind, config),
                uid.into(),
            )),
            _ => Ok(object),
        }
    }

    fn patch(
        &mut self,
        kind: &Kind,
        live: &Value,
        patch_type: PatchType,
    ) -> Result<Value, Refusal> {
        let (patch, respelled_tests) = (&self.write.body, &self.write.spelling.respelled_tests);
        let malformed = |found: &Value, target| {
            Err(BadRequest::MalformedPatch(found.type_name(), target).into())
        };
        // Only field validation makes the server decode a JSON or merge patch before its library
        // does.
        let is_checked = self.write.field_validation != FieldValidation::Ignore;
        match (patch_type, patch) {
            (PatchType::Json | PatchType::Strategic, Value::Null) => Ok(live.clone()),
            (PatchType::Merge, Value::Map(_)) => Ok(merge_patch(live, patch)),
            (PatchType::Merge, Value::List(_)) if !is_checked => Ok(merge_patch(live, patch)),
            (PatchType::Strategic, Value::Map(_)) => {
                strategic_patch(live, patch, kind.ty()).map_err(Refusal::StrategicPatch)
            }
            (PatchType::Merge | PatchType::Strategic, _) => {
                malformed(patch, "map[string]interface {}")
            }
            (PatchType::Json, Value::List(operations)) => {
                for operation in operations.iter().filter(|operation| !operation.is_null()) {
                    let mut texts = ["op", "path", "from"]
                        .into_iter()
                        .map(|name| &operation[name]);
                    match texts.find(|text| !text.is_null() && text.as_str().is_none()) {
                        _ if operation.as_map().is_none() => {
                            return malformed(operation, "handlers.jsonPatchOp");
                        }
                        Some(misfit) if is_checked => return malformed(misfit, "string"),
                        _ => {}
                    }
                }
                if operations.len() > MAX_OPERATIONS {
                    return Err(Refusal::TooManyOperations(operations.len()));
                }
                self.caveats
                    .extend(Caveat::of_own_test(operations, respelled_tests));
                json_patch(live, operations, respelled_tests).map_err(Refusal::JsonPatch)
            }
            (PatchType::Json, _) => malformed(patch, "[]handlers.jsonPatchOp"),
        }
    }

    /// Reads a whole object as the server does: unknown fields go, and defaults come.
    pub(super) fn decode(
        &mut self,
        kind: &Kind,
        live: Option<&Value>,
        object: &Value,
    ) -> Result<Value, Refusal> {
        let write = self.write;
        let refuse = |why| match write.verb {
            Verb::Patch(_) => Refusal::InvalidPatchResult(object.clone().into(), why),
            _ => BadRequest::Undecodable(
                kind.api_version.as_str().into(),
                kind.name.as_str().into(),
                why,
            )
            .into(),
        };
        // A patch and its result are decoded apart, so its repeated keys are not the result's.
        let is_patch = matches!(write.verb, Verb::Patch(_));
        let repeated = if is_patch {
            &[][..]
        } else {
            &write.spelling.duplicates
        };
        let (codec, mut duplicates) = (kind.codec_over(live), reported(&write.spelling.duplicates));
        let object = &codec.with_overwritten(object, repeated);
        self.trace.requested = Some(object.clone());
        let mut unknown = Vec::new();
        if write.verb == Verb::Patch(PatchType::Json) {
            unknown.extend(unknown_members(write.body.items()));
        }
        if let Some(live) = live.filter(|_| is_read_as_internal(kind, write.verb, object)) {
            let members = object
                .entries()
                .iter()
                .filter(|(name, _)| !matches!(name.as_str(), "apiVersion" | "kind"));
            let unknown: Vec<Location> = members
                .map(|(name, _)| Location::of_keys(&[name]))
                .collect();
            match write.field_validation {
                FieldValidation::Strict => {
                    return Err(refuse(Strictness::Strict {
                        duplicates: Vec::new(),
                        unknown,
                    }));
                }
                FieldValidation::Warn => self
                    .warnings
                    .extend(unknown.into_iter().map(Warning::UnknownField)),
                _ => {}
            }
            let url = live["metadata"]["name"].text();
            return Err(BadRequest::WrongName(Str::default(), url.into()).into());
        }
        let decoded = match write.verb {
            Verb::Patch(PatchType::Strategic) => codec.decode_strategic(object, &mut unknown),
            _ => codec.decode_sent(object, repeated, &mut unknown),
        };
        let decoded = decoded.map_err(|error| refuse(Strictness::Always(error)))?;
        if decoded["apiVersion"].text() != kind.api_version.as_str()
            || !codec.takes_kind(decoded["kind"].text())
        {
            return Err(self.wrong_type(kind, &decoded));
        }
        if kind.is_builtin() && !is_patch {
            // A struct's decoder skips an unknown field, and sees no repeat of it or within it.
            duplicates.retain(|one| !unknown.iter().any(|at| one.location.starts_with(at)));
        }
        match write.field_validation {
            FieldValidation::Warn => {
                self.warnings
                    .extend(duplicates.into_iter().cloned().map(Warning::DuplicateField));
                self.warnings
                    .extend(unknown.into_iter().map(Warning::UnknownField));
            }
            FieldValidation::Strict if !unknown.is_empty() || !duplicates.is_empty() => {
                let duplicates = duplicates
                    .iter()
                    .map(|duplicate| duplicate.location.clone())
                    .collect();
                return Err(refuse(Strictness::Strict {
                    duplicates,
                    unknown,
                }));
            }
            _ => {}
        }
        self.trace.decoded = Some(decoded.clone());
        let defaulted = codec.defaulted(decoded);
        self.trace.defaulted = Some(defaulted.clone());
        Ok(defaulted)
    }

    /// A body of another type is a bad request. A patch that makes it one is invalid.
    fn wrong_type(&self, kind: &Kind, object: &Value) -> Refusal {
        let (api_version, name) = (object["apiVersion"].text(), object["kind"].text());
        let fault = BadRequest::WrongType(api_version.into(), name.into());
        let invalid = |target, key, value: &str, why: String| {
            Refusal::Invalid(
                target,
                vec![FieldError::invalid(Location::of_keys(&[key]), value, why)],
            )
        };
        match self.write.verb {
            Verb::Patch(_) if kind.is_builtin() || name.is_empty() => invalid(
                Target::default(),
                "patch",
                &object.to_string(),
                fault.to_string(),
            ),
            Verb::Patch(_) => invalid(
                Target::kind(kind, object),
                "apiVersion",
                api_version,
                format!("must be {}", kind.api_version),
            ),
            _ => fault.into(),
        }
    }

    /// Holds the object to the name and namespace in the URL.
    fn check_identity(
        &self,
        kind: &Kind,
        object: &mut Value,
        live: Option<&Value>,
    ) -> Result<(), Refusal> {
        match (
            object["metadata"]["namespace"].text(),
            self.context.namespace,
        ) {
            (sent, url) if sent == url => {}
            (_, "") => drop(object.remove_in(&["metadata", "namespace"])),
            ("", url) => object.set_in(&["metadata", "namespace"], url),
            _ => return Err(BadRequest::WrongNamespace.into()),
        }
        let live = live.unwrap_or(&Value::Null);
        let (sent, url) = (
            object["metadata"]["name"].text(),
            live["metadata"]["name"].text(),
        );
        if sent != url && !live.is_null() {
            return Err(BadRequest::WrongName(sent.into(), url.into()).into());
        }
        if self.write.verb == Verb::Update && self.write.subresource != Some(Subresource::Scale) {
            check_uid(kind, object, live)
        } else {
            Ok(())
        }
    }

    /// An update that cannot be recorded still succeeds. It leaves the object without any owners,
    /// or from 1.37 with those that it had.
    fn record_update(
        &mut self,
        object: &Value,
        rewritten: &FieldSet,
        live: Option<&Value>,
        manager: &FieldManager,
    ) -> Value {
        let (mut object, sent) = Managers::split(object);
        let (live, list) = live.map(Managers::split).unzip();
        let list = list.unwrap_or_default();
        let managers = manager.starting_managers(&list, &sent);
        match manager.update(
            live.as_ref(),
            &object,
            rewritten,
            managers,
            &self.write.manager,
        ) {
            Ok(managers) => managers.write_to(&mut object),
            Err(error) if self.context.kind.release.since(37) => {
                if !list.items().is_empty() {
                    object.set_in(&Managers::KEYS, list);
                }
                self.caveats.push(Caveat::UpdateNotTracked(error));
            }
            Err(error) => self.caveats.push(Caveat::ManagedFieldsErased(error)),
        }
        object
    }

    pub(super) fn drop_repeated_owners(&mut self, object: &mut Value) {
        let references = object["metadata"]["ownerReferences"].items();
        let mut seen = HashSet::new();
        let (distinct, mut repeated): (Vec<&Value>, Vec<&Value>) =
            references.iter().partition(|one| seen.insert(*one));
        if !repeated.is_empty() {
            repeated.sort();
            let uids = repeated
                .iter()
                .map(|reference| reference["uid"].text().into())
                .collect();
            object.set_in(
                &["metadata", "ownerReferences"],
                Value::list(distinct.into_iter().cloned()),
            );
            self.warnings.push(Warning::DuplicateOwnerReferences {
                uids,
                is_late: !matches!(self.write.verb, Verb::Create | Verb::Update),
            });
        }
    }
}
