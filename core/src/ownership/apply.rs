//! Server-side apply: merge, prune, and settle ownership.

use super::{
    BEFORE_FIRST_APPLY, Conflicts, Entry, FieldManager, KUBECTL, ManagerError, Managers,
    NEVER_OWNED, Operation, Role,
};
use crate::fieldset::FieldSet;
use crate::typed::{Duplicates, TypeErrors, TypeFault, check, fields, merge};
use crate::value::Value;

pub(crate) struct Applied {
    /// The merged and pruned object, before defaults. `None` if no value changed.
    pub object: Option<Value>,
    pub managers: Managers,
}

/// The stages of an apply, as far as it got. They share their parts, so keeping them costs nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct ApplyTrace {
    /// The owners that the apply met: fitted to the schema, and with `before-first-apply` if there
    /// were none.
    pub managers: Option<Managers>,
    /// The applier's own entry among them.
    pub previous: Option<Entry>,
    /// The fields that the config claims.
    pub claimed: FieldSet,
    pub merged: Option<Value>,
    pub pruned: Option<Value>,
    /// The fields that others own and the apply changes, whether or not it was allowed to.
    pub conflicts: Conflicts,
}

impl FieldManager<'_> {
    pub fn apply(
        &self,
        live: &Value,
        config: &Value,
        mut managers: Managers,
        manager: &str,
        force: bool,
        trace: &mut ApplyTrace,
    ) -> Result<Applied, ManagerError> {
        if managers.0.is_empty() {
            let adopted = self.record_update(
                &self.converter.empty(),
                live,
                &FieldSet::default(),
                managers,
                BEFORE_FIRST_APPLY,
            );
            managers = adopted.map_err(|error| ManagerError::Untracked(Box::new(error)))?;
        }
        self.check(config, Role::Config)?;
        self.check(live, Role::LiveInApply)?;
        self.reconcile(live, &mut managers)?;

        let mut owner = self.owner(manager, Operation::Apply);
        let claimed = fields(config, self.ty).excluding(
            &self
                .converter
                .reset_fields(self.api_version, self.subresource),
        );
        let merged = merge(live, config, self.ty);
        trace.previous = managers.get(&owner).cloned();
        (trace.managers, trace.claimed, trace.merged) = (
            Some(managers.clone()),
            claimed.clone(),
            Some(merged.clone()),
        );

        managers.put(owner.clone(), claimed.clone());
        let pruned = match &trace.previous {
            Some(last) => self.prune(&merged, last, &claimed, &managers)?,
            None => merged.clone(),
        };
        if pruned != merged {
            self.check_keys(&pruned)?;
        }
        trace.pruned = Some(pruned.clone());
        let rewritten = (trace.previous.as_ref())
            .filter(|last| !last.fields.is_empty())
            .map(|last| {
                self.converter
                    .rewritten_by(&last.owner.api_version, &pruned)
            })
            .unwrap_or_default();
        let is_alone = managers.0.len() == 1;
        trace.conflicts = match is_alone {
            true => Conflicts::default(),
            false => {
                self.transfer(live, &pruned, &rewritten, &mut managers, Some(&owner))?
                    .1
            }
        };
        if !force && !trace.conflicts.0.is_empty() {
            let excused = if manager == KUBECTL {
                self.still_as_last_applied(live)
            } else {
                FieldSet::default()
            };
            let remaining = Conflicts::new(
                trace
                    .conflicts
                    .0
                    .iter()
                    .map(|(owner, fields)| (owner.clone(), fields.difference(&excused))),
            );
            if !remaining.0.is_empty() {
                return Err(ManagerError::Conflicts(remaining));
            }
        }

        let changed = pruned != *live || !rewritten.is_empty();
        owner.time = if changed {
            Some(self.now)
        } else {
            trace.previous.as_ref().and_then(|last| last.owner.time)
        };
        managers.put(owner, claimed.difference(&NEVER_OWNED));
        managers.drop_empty();
        Ok(Applied {
            object: changed.then_some(pruned),
            managers,
        })
    }

    fn check_keys(&self, pruned: &Value) -> Result<(), ManagerError> {
        let mut errors = check(pruned, self.ty, Duplicates::Allowed)
            .err()
            .map(|errors| errors.0)
            .unwrap_or_default();
        errors.retain(|error| matches!(error.fault, TypeFault::Item { .. }));
        if errors.is_empty() {
            Ok(())
        } else {
            Err(ManagerError::LostKey(TypeErrors(errors)))
        }
    }
}
