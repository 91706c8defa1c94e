//! The strategy of a built-in kind, and of its status subresource. Both follow the kind's
//! [`Rules`].

use super::{Before, Creation, Rules};
use crate::fieldset::FieldSet;
use crate::kinds::go::zero;
use crate::kinds::strategy::{GENERATION, field_set, keep, next_generation};
use crate::kinds::{Allocations, Kind, Strategy, UpdateStrategy};
use crate::value::{Time, Value};

pub(in crate::kinds) struct BuiltIn<'a> {
    pub kind: &'a Kind,
    pub rules: &'static Rules,
}

pub(in crate::kinds) struct BuiltInStatus<'a>(pub BuiltIn<'a>);

impl Strategy for BuiltIn<'_> {
    fn allows_unconditional_update(&self) -> bool {
        self.rules.unconditional_update
    }

    fn allows_create_on_update(&self) -> bool {
        self.rules.create_on_update
    }

    fn prepare_for_create(&self, object: &mut Value, sent: &Value, now: Time) {
        let BuiltIn { kind, rules } = self;
        if kind.has_status && !rules.status_on_create {
            object.set("status", zero(kind.ty().member("status")));
        }
        if rules.generation.is_some() {
            object.set_in(&GENERATION, 1);
        }
        rules.drop_gated(kind.release, object, &Value::Null);
        (rules.on_create)(
            object,
            &Creation {
                sent,
                now,
                release: kind.release,
            },
        );
    }

    fn storage_prefix(&self) -> String {
        let plural = self.kind.plural();
        match (self.kind.group(), plural.as_str()) {
            ("", "services") => "services/specs".into(),
            ("", "endpoints") => "services/endpoints".into(),
            ("", "nodes") => "minions".into(),
            ("", "replicationcontrollers") => "controllers".into(),
            ("networking.k8s.io", "ingresses") => "ingress".into(),
            (group @ ("apiextensions.k8s.io" | "apiregistration.k8s.io"), _) => {
                format!("{group}/{plural}")
            }
            _ => plural,
        }
    }

    /// A Namespace has a second list, in its spec.
    fn has_finalizers(&self, object: &Value) -> bool {
        ["metadata", "spec"]
            .into_iter()
            .any(|part| !object[part]["finalizers"].items().is_empty())
    }

    fn allocations(&self, new: &Value, old: &Value) -> Allocations {
        (self.rules.allocations)(new, old)
    }
}

impl UpdateStrategy for BuiltIn<'_> {
    fn reset_fields(&self, _: &str) -> FieldSet {
        field_set(if self.kind.has_status {
            &["status"]
        } else {
            &[]
        })
    }

    fn prepare_for_update(&self, object: &mut Value, old: &Value, sent: &Value, _: Time) {
        let BuiltIn { kind, rules } = self;
        keep(object, old, &GENERATION);
        if kind.has_status {
            keep(object, old, &["status"]);
        }
        rules.drop_gated(kind.release, object, old);
        let before = Before {
            old,
            sent,
            ty: kind.ty(),
            release: kind.release,
        };
        (rules.on_update)(object, &before);
        let differs = if rules.compares_in_memory {
            Before::differs_in_memory
        } else {
            Before::differs
        };
        if rules
            .generation
            .unwrap_or_default()
            .iter()
            .any(|path| differs(&before, object, path))
        {
            object.set_in(&GENERATION, next_generation(old));
        }
    }
}

impl UpdateStrategy for BuiltInStatus<'_> {
    fn reset_fields(&self, _: &str) -> FieldSet {
        let BuiltIn { kind, rules } = self.0;
        let later = rules
            .status_unowned_since
            .filter(|(minor, _)| kind.release.since(*minor));
        field_set(later.map_or(rules.status_unowned, |(_, paths)| paths))
    }

    fn prepare_for_update(&self, object: &mut Value, old: &Value, _: &Value, now: Time) {
        let BuiltIn { kind, rules } = self.0;
        keep(object, old, &GENERATION);
        for path in rules.status_resets.unwrap_or(rules.status_unowned) {
            keep(object, old, &path.split('.').collect::<Vec<_>>());
        }
        if rules.gates_status {
            rules.drop_gated(kind.release, object, old);
        }
        (rules.on_status)(object, old, now, kind.release);
    }
}
