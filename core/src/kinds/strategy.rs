//! What a kind does to a write just before it is stored: it resets fields, counts generations and validates.

use super::custom::{self, Unchecked};
use super::go::zero;
use super::{FieldError, Kind, metadata, names};
use crate::ownership::Managers;
use crate::schema::Origin;
use crate::value::{Location, Trail, Value, zip_entries};

const GENERATION: [&str; 2] = ["metadata", "generation"];

fn keys(dotted: &str) -> Vec<&str> {
    dotted.split('.').collect()
}

impl Kind<'_> {
    pub fn allows_unconditional_update(&self) -> bool {
        self.rules.map_or(self.resource.origin == Origin::MergeSchema, |rules| rules.unconditional_update)
    }

    pub fn creates_on_update(&self) -> bool {
        self.rules.is_some_and(|rules| rules.create_on_update)
    }

    pub fn prepare_create(&self, object: &mut Value) {
        match (self.has_status, self.rules) {
            (true, Some(_)) => object.set("status", zero(self.ty().member("status"))),
            (true, None) => drop(object.remove("status")),
            (false, _) => {}
        }
        if self.rules.is_none_or(|rules| !rules.generation.is_empty()) {
            object.set_in(&GENERATION, 1);
        }
        if let Some(rules) = self.rules {
            (rules.on_create)(object);
        }
    }

    pub fn prepare_update(&self, object: &mut Value, old: &Value) {
        object.copy_in(&GENERATION, old);
        if self.has_status {
            object.copy_in(&["status"], old);
        }
        let is_new_generation = match self.rules {
            Some(rules) => {
                (rules.on_update)(object, old);
                rules.generation.iter().any(|path| object.get_in(&keys(path)) != old.get_in(&keys(path)))
            }
            None => {
                zip_entries(object.entries(), old.entries()).any(|(name, new, old)| name != "metadata" && new != old)
            }
        };
        if is_new_generation {
            object.set_in(&GENERATION, old["metadata"]["generation"].as_i64().unwrap_or(0).saturating_add(1));
        }
    }

    pub fn prepare_status_update(&self, object: &mut Value, old: &Value) {
        if let Some(rules) = self.rules {
            object.copy_in(&GENERATION, old);
            rules.status_resets.iter().for_each(|path| object.copy_in(&keys(path), old));
        } else {
            let sent = std::mem::replace(object, old.clone());
            object.copy_in(&["status"], &sent);
            object.copy_in(&Managers::KEYS, &sent);
        }
    }

    /// Why the server refuses the object, if it does, and what could not be checked.
    pub fn validate(&self, new: &Value, old: Option<&Value>, status_only: bool) -> (Vec<FieldError>, Unchecked) {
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
            if !status_only {
                (rules.validate)(new, old, &mut errors);
            }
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
