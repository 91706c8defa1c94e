//! Creates, updates and patches. `server` answers each against its one object, and this adds what
//! depends on the others: namespaces, free names, addresses and ports, and room.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::failure::Failure;
use super::history::{Entry, word_for};
use super::resource::Resource;
use super::route::Call;
use super::storage::RESOURCE_VERSION;
use super::{Cluster, Response};
use crate::clients::Client;
use crate::cluster::{Address, ObjectKey, is_terminating};
use crate::kinds::{FieldError, Kind};
use crate::manifests::{InputName, Manifest};
use crate::request::{WriteOptions, spelling_of};
use crate::server::{
    self, Answer, BadRequest, Caveat, Context, PatchType, Refusal, Subresource, Target, Verb,
    Warning, WriteEffect, generated_name,
};
use crate::value::{Location, Value};

/// A write, whoever makes it.
pub(super) struct Sent {
    pub verb: Verb,
    pub body: Manifest,
    pub options: WriteOptions,
}

/// `kind` is that of the options that have the values.
pub(super) fn is_dry_run(values: Vec<Value>, kind: &str) -> Result<bool, Failure> {
    let (at, supported) = (Location::of_keys(&["dryRun"]), ["All".into()]);
    let is_wrong = values.iter().any(|value| value.text() != "All");
    let is_given = !values.is_empty();
    let error = is_wrong.then(|| FieldError::not_supported(at, &values.into(), &supported));
    Failure::check_options(kind, Vec::from_iter(error)).map(|()| is_given)
}

impl Cluster {
    /// A number that looks random, and repeats from run to run.
    pub(super) fn random(&mut self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.nonce += 1;
        (self.nonce, self.store.now.unix_seconds()).hash(&mut hasher);
        hasher.finish()
    }

    pub(super) fn write(&mut self, call: &mut Call) -> Result<Response, Failure> {
        let (verb, query) = (call.verb()?, &call.query);
        let options_kind = match verb {
            Verb::Create => "CreateOptions",
            Verb::Update => "UpdateOptions",
            Verb::Apply | Verb::Patch(_) => "PatchOptions",
        };
        let is_dry_run = is_dry_run(query.all("dryRun").map(Value::from).collect(), options_kind)?;
        let (mut body, mut address) = (call.body(verb)?, call.address.clone());
        if verb == Verb::Create {
            self.name(&mut address.key, &mut body);
        }
        // An apply has to name its manager.
        let manager = match verb {
            Verb::Apply => query.text("fieldManager").into(),
            _ => call.manager(),
        };
        let options = WriteOptions {
            manager: Some(manager),
            subresource: call.subresource,
            field_validation: query.all("fieldValidation").next().map(Into::into),
            force: match query.flag("force") {
                // Another patch is refused for having the parameter at all.
                Some(force) => force && verb == Verb::Apply || matches!(verb, Verb::Patch(_)),
                None => false,
            },
            ..WriteOptions::default()
        };
        let sent = Sent {
            verb,
            body,
            options,
        };
        let entry = self.submit(&call.resource, address, sent, is_dry_run);
        call.warnings.extend(entry.warnings.iter().cloned());
        let result = entry.result.clone();
        let code = match entry.effect {
            WriteEffect::Created => 201,
            _ => 200,
        };
        self.record(entry);
        self.respond(call, code, result?)
    }

    /// Gives a create's key its name. One that is generated goes into the body, so that the write
    /// can be played again.
    fn name(&mut self, key: &mut ObjectKey, body: &mut Manifest) {
        let prefix = body.metadata("generateName").to_owned();
        key.name = body.metadata("name").into();
        if key.name.is_empty() && !prefix.is_empty() {
            while key.name.is_empty() || self.store.stored(key).is_some() {
                key.name = generated_name(&prefix, self.random()).into();
            }
            body.value.set_in(&["metadata", "name"], key.name.clone());
            body.input = body.value.clone().into();
        }
    }

    /// A merge patch by the control plane itself.
    pub(super) fn patch_as(
        &mut self,
        manager: &str,
        key: &ObjectKey,
        subresource: Option<Subresource>,
        patch: Value,
    ) -> Option<Entry> {
        let resource = self.resources.of(self.store.stored(key)?)?.clone();
        let sent = Sent {
            verb: Verb::Patch(PatchType::Merge),
            body: Manifest::of_value(patch, InputName::Patch),
            options: WriteOptions {
                manager: Some(manager.into()),
                subresource,
                ..WriteOptions::default()
            },
        };
        Some(self.submit(&resource, self.address(&resource, key).ok()?, sent, false))
    }

    fn submit(
        &mut self,
        resource: &Arc<Resource>,
        address: Address,
        sent: Sent,
        is_dry_run: bool,
    ) -> Entry {
        let manager = sent.options.manager.as_deref().unwrap_or_default();
        let mut entry = self.entry(resource, &address, manager, word_for(sent.verb), is_dry_run);
        entry.subresource = sent.options.subresource.map(Subresource::as_str);
        entry.result = self.attempt(&address, &sent, &mut entry);
        if entry.result.is_err() {
            entry.effect = WriteEffect::Refused;
        }
        entry.sent = Some(sent);
        entry
    }

    fn attempt(
        &mut self,
        address: &Address,
        sent: &Sent,
        entry: &mut Entry,
    ) -> Result<Value, Failure> {
        let Address { kind, key } = address;
        let Sent {
            verb,
            body,
            options,
        } = sent;
        let live = self.store.get(address)?;
        entry.before = live.clone().map(|live| kind.codec().shown(live));
        let write = server::Write {
            spelling: spelling_of(body, &Client::Api(*verb), kind),
            subresource: options.subresource,
            field_validation: options.field_validation.clone().unwrap_or_default(),
            force: options.force,
            ..server::Write::new(
                *verb,
                options.manager.as_deref().unwrap_or_default(),
                body.value.clone(),
            )
        };
        let context = Context {
            kind,
            namespace: &key.namespace,
            now: self.store.now,
            revision: self.revision() + 1,
            cache: None,
            entropy: live.is_none().then(|| self.random()),
        };
        let Answer {
            mut result,
            effect,
            warnings,
            caveats,
            trace,
        } = server::write(&context, live.as_ref(), &write);
        entry.caveats = caveats;
        entry.caveats.extend(Caveat::of_schema(kind, live.as_ref()));
        entry.caveats.extend(Caveat::of_writes(kind, live.as_ref()));

        // These come after the body is decoded, and before it is validated.
        let is_missing = matches!(result, Err(Refusal::NotFound(_)));
        let name = body.metadata("name");
        if live.is_none()
            && name != key.name.as_str()
            && (trace.validated.is_some() || is_missing && *verb == Verb::Update)
        {
            return Err(Refusal::from(BadRequest::WrongName(name.into(), key.name.clone())).into());
        }
        if trace.validated.is_some() && (live.is_none() || *verb == Verb::Create) {
            self.admit(&entry.resource, key)?;
        }
        entry.effect = effect;
        let allocated = match key.is_of("", "Service") {
            true => self.allocate(kind, &mut result, trace.validated, live.as_ref(), entry),
            false => Ok(()),
        };
        // Addresses and ports come before validation, and so before its advice.
        let is_sent = |one: &&Warning| allocated.is_ok() || !matches!(one, Warning::Advice(_));
        entry.warnings = warnings
            .iter()
            .filter(is_sent)
            .map(ToString::to_string)
            .collect();
        allocated?;
        let mut object = result.map_err(|mut refusal| {
            // A dry run never reaches etcd, whose keys have the prefix.
            if let (Refusal::UidPrecondition { key, .. }, true) = (&mut refusal, entry.is_dry_run) {
                *key = key.replacen("/registry", "", 1);
            }
            entry.can_replay = !is_missing;
            if is_missing {
                Refusal::NotFound(entry.resource.target(&key.name))
            } else {
                refusal
            }
        })?;
        if effect != WriteEffect::Unchanged {
            self.check_room(address, &object)?;
        }
        entry.can_replay = true;
        match effect {
            _ if entry.is_dry_run => {
                // An update that would create the object gets back the version that it sent.
                let has_version = !body.metadata("resourceVersion").is_empty();
                let origin = live.as_ref().or(has_version.then_some(&body.value));
                object.copy_in(&RESOURCE_VERSION, origin.unwrap_or(&Value::Null))
            }
            WriteEffect::Created | WriteEffect::Updated => object = self.commit(address, object),
            WriteEffect::Deleted => self.remove(key),
            _ => {}
        }
        let hides = options.subresource.is_none() && effect != WriteEffect::Deleted;
        Ok(if hides {
            kind.codec().shown(object)
        } else {
            object
        })
    }

    /// Gives a Service its address and ports. That they are taken is found out before it is found
    /// to be invalid, or its name to be taken.
    fn allocate(
        &mut self,
        kind: &Kind,
        result: &mut Result<Value, Refusal>,
        validated: Option<Value>,
        live: Option<&Value>,
        entry: &Entry,
    ) -> Result<(), Failure> {
        let old = live.unwrap_or(&Value::Null);
        match (result, validated) {
            (Ok(_), _) if entry.effect == WriteEffect::Unchanged => Ok(()),
            (Ok(service), validated) => {
                // An ExternalName Service stores this too, though its endpoint hides it.
                service.copy_in(
                    &["spec", "internalTrafficPolicy"],
                    &validated.unwrap_or_default(),
                );
                self.pools.allocate(kind, service, old, entry.is_dry_run)
            }
            (Err(Refusal::AlreadyExists { .. } | Refusal::Invalid(..)), Some(mut service)) => {
                let old = if entry.verb == "create" {
                    &Value::Null
                } else {
                    old
                };
                self.pools
                    .allocate(kind, &mut service, old, entry.is_dry_run)
            }
            _ => Ok(()),
        }
    }

    /// Whether a new object may go where it is meant to.
    fn admit(&self, resource: &Resource, key: &ObjectKey) -> Result<(), Failure> {
        let forbid = |why: &str| Failure::forbidden(resource.target(&key.name), why);
        if is_terminating(&resource.definition) {
            return Err(Refusal::DefinitionTerminating(resource.target(&key.name)).into());
        }
        let name = &key.namespace;
        match self.store.namespace_of(key) {
            _ if name.is_empty() => Ok(()),
            None => Err(Refusal::NotFound(Target {
                kind: "namespaces".into(),
                name: name.to_string(),
                ..Target::default()
            })
            .into()),
            Some(namespace) if namespace["status"]["phase"].text() == "Terminating" => {
                let why = format!(
                    "unable to create new content in namespace {name} because it is being terminated"
                );
                let cause = format!("namespace {name} is being terminated");
                Err(forbid(&why).because("NamespaceTerminating", &cause, "metadata.namespace"))
            }
            Some(_) => Ok(()),
        }
    }
}
