//! Which Service has each cluster IP and node port.

use std::collections::{HashMap, HashSet};

use super::ObjectKey;
use crate::server::{Claim, Denial};
use crate::value::Value;

#[derive(Clone, Default)]
pub(super) struct Holders(HashMap<Value, ObjectKey>);

fn claims<'a>(key: &ObjectKey, object: Option<&'a Value>) -> Vec<(Claim, &'a Value)> {
    let service = object.filter(|_| key.is_of("", "Service"));
    service.map(Claim::all).unwrap_or_default()
}

impl Holders {
    /// Takes note that an object of any kind has come, changed or gone.
    pub fn exchange(&mut self, key: &ObjectKey, before: Option<&Value>, after: Option<&Value>) {
        for (_, value) in claims(key, before) {
            self.0.remove(value);
        }
        for (_, value) in claims(key, after) {
            self.0.insert(value.clone(), key.clone());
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
            .find_map(|(claim, value)| Some((claim, self.0.get(value)?)))?;
        let mut denial = Denial::new(after, claim, claim.taken());
        denial.holder = Some(holder.to_string());
        Some(denial)
    }
}
