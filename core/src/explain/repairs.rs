//! Fixes that mend the live object, each as a `kubectl patch` command and as the object that the
//! command leaves.

use super::case::Case;
use super::command::Repair;
use super::finding::Fix;
use super::side_effects::of_repair;
use super::words::names;
use crate::clients::CLIENT_SIDE_APPLY;
use crate::fieldset::FieldSet;
use crate::ownership::{BEFORE_FIRST_APPLY, Operation, Owner};
use crate::request::Amendment;
use crate::text::TextEdit;
use crate::value::{Location, Quoted, Value};

impl Case<'_> {
    /// Each field that an owner holds may get the same repair, which is worked out once.
    fn repair(&self, title: String, repair: Repair) -> Option<Fix> {
        let mut known = self.repairs.borrow_mut();
        let index = known.iter().position(|(other, _)| *other == repair);
        let index = index.unwrap_or_else(|| {
            let fix = self.untitled(&repair);
            known.push((repair, fix));
            known.len() - 1
        });
        let fix = known[index].1.clone()?;
        Some(Fix {
            title: title + &fix.title,
            ..fix
        })
    }

    /// A fix whose title has only the repair's consequences.
    fn untitled(&self, repair: &Repair) -> Option<Fix> {
        let resolved = self.resolved;
        let (pasted, live) = (resolved.live.as_ref()?, resolved.stored.as_ref()?);
        let mut repaired = repair.result(&resolved.address, live, resolved.now)?;
        let title = of_repair(resolved, repair, [live, &repaired]);
        // What was made up for a paste that lacks it must reach neither the command nor the paste.
        let (mut known, mut before) = (live.clone(), live.clone());
        if pasted.metadata("resourceVersion").is_empty() {
            for object in [&mut known, &mut before, &mut repaired] {
                object.remove_in(&["metadata", "resourceVersion"]);
            }
        }
        let namespaces = [pasted, self.body()].map(|object| object.metadata("namespace"));
        if namespaces == ["", ""] && resolved.parsed.options.namespace.is_none() {
            known.remove_in(&["metadata", "namespace"]);
        }
        // Defaults that the pasted text leaves out stay out of it.
        if pasted.value["apiVersion"] != live["apiVersion"] {
            before = pasted.value.clone();
        }
        Some(Fix {
            title,
            request: Amendment {
                live: Some(self.edited(pasted, &TextEdit::between(&before, &repaired))?),
                ..Amendment::default()
            },
            command: Some(repair.command(self.kind, &known)?),
        })
    }

    fn rewrite_owners(
        &self,
        title: String,
        drop: &dyn Fn(&Owner) -> bool,
        replacement: Option<(Owner, FieldSet)>,
    ) -> Option<Fix> {
        let live = self.resolved.stored.as_ref().filter(|_| self.can_try())?;
        self.repair(title, Repair::of_owners(live, drop, replacement)?)
    }

    /// Whether an owner is what the applier was before it used server-side apply.
    pub fn is_predecessor(&self, owner: &Owner) -> bool {
        let is_earlier_self = owner.manager == self.writer.manager
            || owner.manager == CLIENT_SIDE_APPLY
            || owner.manager == BEFORE_FIRST_APPLY;
        is_earlier_self
            && owner.operation == Operation::Update
            && owner.subresource == self.writer.subresource
    }

    /// Gives the writer's Apply entry all that `owners` have, so that its next apply prunes what
    /// its config lacks.
    pub fn hand_over(&self, title: String, owners: &[Owner]) -> Option<Fix> {
        let is_picked = |owner: &Owner| owners.iter().any(|picked| picked.is_same(owner));
        let entries = self
            .owners_before
            .0
            .iter()
            .filter(|entry| is_picked(&entry.owner) || entry.owner.is_same(&self.writer));
        let entries: Vec<_> = entries.collect();
        let first = &entries
            .first()
            .filter(|_| !owners.is_empty() && self.manner().is_server_side_apply())?
            .owner;
        if entries
            .iter()
            .any(|entry| entry.owner.api_version != first.api_version)
        {
            return None;
        }
        let applier = Owner {
            api_version: first.api_version.clone(),
            time: first.time,
            ..self.writer.clone()
        };
        self.rewrite_owners(
            title,
            &is_picked,
            Some((
                applier,
                FieldSet::union_of(entries.iter().map(|entry| &entry.fields)),
            )),
        )
    }

    pub fn fold_predecessors(&self, owners: &[Owner]) -> Option<Fix> {
        let earlier: Vec<Owner> = owners
            .iter()
            .filter(|owner| self.is_predecessor(owner))
            .cloned()
            .collect();
        self.hand_over(
            format!(
                "Fold the updates by {} into what {} applies",
                names(&earlier),
                self.who()
            ),
            &earlier,
        )
    }

    pub fn remove_owners(&self, title: String, owners: &[Owner]) -> Option<Fix> {
        self.rewrite_owners(
            title,
            &|owner| owners.iter().any(|picked| picked.is_same(owner)),
            None,
        )
    }

    /// Records an owner's fields in the request's version, which is right as long as the paths are
    /// the same in both.
    pub fn move_owner(&self, owner: &Owner) -> Option<Fix> {
        let moved = Owner {
            api_version: self.kind.api_version.clone(),
            ..owner.clone()
        };
        let entries = self
            .owners_before
            .0
            .iter()
            .filter(|entry| entry.owner.is_same(owner) || entry.owner.is_same(&moved));
        let fields = FieldSet::union_of(entries.map(|entry| &entry.fields));
        let title = format!(
            "Record the fields of {} in {}",
            Quoted(&owner.manager),
            moved.api_version
        );
        self.rewrite_owners(title, &|other| other.is_same(owner), Some((moved, fields)))
    }

    /// Changes the live object directly, whoever owns the places. Each is given with its new value,
    /// or `None` to remove it.
    pub fn patch_live(&self, title: String, places: &[(Location, Option<Value>)]) -> Option<Fix> {
        let repair = self.can_try().then(|| Repair::of_places(self.kind, places));
        self.repair(title, repair??)
    }
}
