//! What a kind does to a write just before it is stored: it resets fields, counts generations and validates.

use super::builtin::{self, Allocations, Before, Creation, keep};
use super::custom::{self, Unchecked};
use super::go::{difference, has_fraction, in_memory_differences, zero};
use super::{FieldError, Kind, metadata, names};
use crate::ownership::Managers;
use crate::schema::Origin;
use crate::value::{Location, Time, Trail, Value, zip_entries};

const GENERATION: [&str; 2] = ["metadata", "generation"];

impl Kind<'_> {
    pub fn allows_unconditional_update(&self) -> bool {
        self.rules.map_or(self.resource.origin == Origin::MergeSchema, |rules| rules.unconditional_update)
    }

    pub fn creates_on_update(&self) -> bool {
        self.rules.is_some_and(|rules| rules.create_on_update)
    }

    /// `sent` is the object before its defaults.
    pub fn prepare_create(&self, object: &mut Value, sent: &Value, now: Time) {
        match self.rules {
            Some(rules) if self.has_status && !rules.status_on_create => {
                object.set("status", zero(self.ty().member("status")));
            }
            None if self.has_status => drop(object.remove("status")),
            _ => {}
        }
        if self.rules.is_none_or(|rules| rules.generation.is_some()) {
            object.set_in(&GENERATION, 1);
        }
        if let Some(rules) = self.rules {
            rules.drop_gated(object, &Value::Null);
            (rules.on_create)(object, &Creation { sent, now });
        }
    }

    /// `sent` is the object as its writer spelled it.
    pub fn prepare_update(&self, object: &mut Value, old: &Value, sent: &Value) {
        keep(object, old, &GENERATION);
        if self.has_status {
            keep(object, old, &["status"]);
        }
        let is_new_generation = match self.rules {
            Some(rules) => {
                rules.drop_gated(object, old);
                let before = Before { old, sent, ty: self.ty() };
                (rules.on_update)(object, &before);
                let differs = if rules.compares_in_memory { Before::differs_in_memory } else { Before::differs };
                rules.generation.unwrap_or_default().iter().any(|path| differs(&before, object, path))
            }
            None => {
                zip_entries(object.entries(), old.entries()).any(|(name, new, old)| name != "metadata" && new != old)
            }
        };
        if is_new_generation {
            object.set_in(&GENERATION, old["metadata"]["generation"].as_i64().unwrap_or(0).saturating_add(1));
        }
    }

    pub fn prepare_status_update(&self, object: &mut Value, old: &Value, now: Time) {
        if let Some(rules) = self.rules {
            keep(object, old, &GENERATION);
            for path in rules.status_resets.unwrap_or(rules.status_unowned) {
                keep(object, old, &path.split('.').collect::<Vec<_>>());
            }
            rules.drop_gated(object, old);
            (rules.on_status)(object, old, now);
        } else {
            let sent = std::mem::replace(object, old.clone());
            object.copy_in(&["status"], &sent);
            object.copy_in(&Managers::KEYS, &sent);
        }
    }

    /// Whether anything holds up the object's deletion. A Namespace has a second list, in its spec.
    pub fn has_finalizers(&self, object: &Value) -> bool {
        let has = |half: &str| !object[half]["finalizers"].items().is_empty();
        has("metadata") || self.is_builtin() && has("spec")
    }

    /// Whether two objects mean the same, however their quantities are spelled.
    pub fn is_equivalent(&self, a: &Value, b: &Value) -> bool {
        if self.is_builtin() { difference(a, b, self.ty()).is_none() } else { a == b }
    }

    /// Whether the part of `sent` that an endpoint takes has a time finer than the seconds that are stored.
    pub fn has_fine_time(&self, sent: &Value, object: &Value, status_only: bool) -> bool {
        let mut found = Vec::new();
        if self.is_builtin() {
            let half = if status_only { "status" } else { "spec" };
            in_memory_differences(
                &sent[half],
                &object[half],
                self.ty().member(half),
                &Trail::Root.key(half),
                &mut found,
            );
        }
        found.iter().filter_map(|place| sent.at(place)?.as_str()).any(|text| text.contains(':') && has_fraction(text))
    }

    /// The places that the server fills from its pools in this write, and that this engine leaves empty.
    pub fn allocations(&self, new: &Value, old: &Value) -> Allocations {
        self.rules.map_or(Ok(Vec::new()), |rules| (rules.allocations)(new, old))
    }

    /// Why the server refuses the object, if it does, and what could not be checked.
    pub fn validate(
        &self,
        new: &Value,
        old: Option<&Value>,
        sent: &Value,
        status_only: bool,
    ) -> (Vec<FieldError>, Unchecked) {
        let mut errors = Vec::new();
        let name_check = match (old, self.rules) {
            (None, Some(rules)) => rules.name,
            (None, None) => names::dns_subdomain,
            (Some(_), _) => names::path_segment,
        };
        metadata::validate(&new["metadata"], name_check, &Trail::Root.key("metadata"), &mut errors);
        if let Some(old) = old {
            metadata::validate_update(&new["metadata"], &old["metadata"], &mut errors);
        }
        if let Some(rules) = self.rules {
            let checks = if status_only { rules.status_checks } else { rules.checks };
            errors.extend(builtin::validate(checks, new, old.map(|old| Before { old, sent, ty: self.ty() })));
            return (errors, Unchecked::default());
        }
        if new["kind"].text() != self.name.as_str() {
            errors.push(FieldError::invalid(
                Location::of_keys(&["kind"]),
                new["kind"].clone(),
                format!("must be {}", self.name),
            ));
        }
        if let Some(paths) = &self.version.scale {
            custom::validate_scale(new, paths, status_only, &mut errors);
        }
        let unchecked =
            self.version.structural.as_ref().map(|schema| custom::validate(new, old, schema, status_only, &mut errors));
        (errors, unchecked.unwrap_or_default())
    }
}
