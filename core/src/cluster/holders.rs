//! Which Service has each cluster IP and node port.

use std::collections::{HashMap, HashSet};

use super::ObjectKey;
use crate::server::{Claim, Denial};
use crate::value::Value;

#[derive(Clone, Default)]
pub(super) struct Holders {
    by_value: HashMap<Value, ObjectKey>,
    /// While requests race, each object as it was before a change. What it gave up is not free yet.
    pub racing: Option<Vec<(ObjectKey, Value)>>,
}

fn claims<'a>(key: &ObjectKey, object: Option<&'a Value>) -> Vec<(Claim, &'a Value)> {
    let service = object.filter(|_| key.is_of("", "Service"));
    service.map(Claim::all).unwrap_or_default()
}

impl Holders {
    /// Takes note that an object of any kind has come, changed or gone.
    pub fn exchange(&mut self, key: &ObjectKey, before: Option<&Value>, after: Option<&Value>) {
        match &mut self.racing {
            Some(changed) => changed.extend(before.map(|old| (key.clone(), old.clone()))),
            None => {
                for (_, value) in claims(key, before) {
                    if self.by_value.get(value) == Some(key) {
                        self.by_value.remove(value);
                    }
                }
            }
        }
        for (_, value) in claims(key, after) {
            self.by_value.insert(value.clone(), key.clone());
        }
    }

    /// The first address or port that a Service newly asks for and another one has. A dry run does
    /// not ask whether an address is free.
    pub fn denial(
        &self,
        key: &ObjectKey,
        before: Option<&Value>,
        after: &Value,
        is_dry_run: bool,
    ) -> Option<Denial> {
        let own: HashSet<&Value> = claims(key, before).iter().map(|claim| claim.1).collect();
        let asked = claims(key, Some(after)).into_iter();
        let (claim, holder) = asked
            .filter(|(claim, _)| !is_dry_run || *claim != Claim::ClusterIp)
            .filter(|(_, value)| !own.contains(value))
            .find_map(|(claim, value)| {
                let holder = self.by_value.get(value).filter(|holder| *holder != key)?;
                Some((claim, holder))
            })?;
        let mut denial = Denial::new(after, claim, claim.taken());
        denial.holder = Some(holder.to_string());
        Some(denial)
    }
}
