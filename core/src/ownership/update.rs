//! Ownership after a create, update or patch: the writer gets what it changed, and nothing
//! conflicts.

use super::{
    FieldManager, ManagerError, Managers, NEVER_OWNED, Operation, Owner, Role, cap::cap_updaters,
};
use crate::fieldset::FieldSet;
use crate::value::Value;

impl FieldManager<'_> {
    /// The list that an update starts from. A writer may replace it, or reset it with `[{}]`, by
    /// sending its own.
    pub fn starting_managers(&self, live: &Value, sent: &Value) -> Managers {
        let sent = Some(sent).filter(|_| self.subresource.is_empty());
        let is_blank = |entry: &Value| {
            entry
                .entries()
                .iter()
                .all(|(_, member)| member.is_null() || member.as_str() == Some(""))
        };
        if sent
            .and_then(Value::as_list)
            .is_some_and(|list| list.len() <= 1 && list.iter().all(is_blank))
        {
            return Managers::default();
        }
        let sent = sent
            .and_then(|list| Managers::decode(list).ok())
            .filter(|managers| !managers.0.is_empty());
        sent.or_else(|| Managers::decode(live).ok())
            .unwrap_or_default()
    }

    /// `live` is `None` for a new object. An existing one that has no owners stays untracked until
    /// its next apply. The `rewritten` fields count as changed whatever their values.
    pub fn update(
        &self,
        live: Option<&Value>,
        new: &Value,
        rewritten: &FieldSet,
        managers: Managers,
        manager: &str,
    ) -> Result<Managers, ManagerError> {
        match live {
            Some(_) if managers.0.is_empty() => Ok(managers),
            Some(live) => self.record_update(live, new, rewritten, managers, manager),
            None => self.record_update(&self.converter.empty(), new, rewritten, managers, manager),
        }
    }

    pub(super) fn record_update(
        &self,
        live: &Value,
        new: &Value,
        rewritten: &FieldSet,
        mut managers: Managers,
        manager: &str,
    ) -> Result<Managers, ManagerError> {
        self.check(new, Role::NewInUpdate)?;
        self.check(live, Role::LiveInUpdate)?;
        // The writer's earlier entry loses fields like any other, and then gets back those that it
        // has just written.
        let (comparison, _) = self
            .reconcile(live, &mut managers)
            .and_then(|()| self.transfer(live, new, rewritten, &mut managers, None))
            .map_err(|error| ManagerError::Unrecorded(new.clone(), Box::new(error)))?;
        let written = comparison.written().difference(&NEVER_OWNED);
        if !written.is_empty() {
            let owner = Owner {
                time: Some(self.now),
                ..self.owner(manager, Operation::Update)
            };
            let fields = managers
                .get(&owner)
                .map_or_else(|| written.clone(), |entry| entry.fields.union(&written));
            managers.put(owner, fields);
        }
        Ok(cap_updaters(managers))
    }
}
