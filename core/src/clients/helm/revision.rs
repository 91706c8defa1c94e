//! The revision that a deploy adds to its release, from which the next deploy goes on.

use super::history::{Basis, History, next_revision};
use super::{Helm, record};
use crate::clients::deploy::{Deploy, Item, Run};
use crate::cluster::Cluster;
use crate::text::to_yaml;
use crate::value::Value;

impl Helm {
    /// The Secrets that hold all that a later deploy reads of this one.
    pub(super) fn revisions(&self, cluster: &Cluster, deploy: &Deploy, run: &Run) -> Vec<Value> {
        // Helm records a revision once its checks have passed, which is after it writes `crds/`.
        let mut writes = run
            .steps
            .iter()
            .filter(|step| step.action.delivery().is_some());
        if run.has_failed && writes.all(|step| self.crds.contains(&step.key)) {
            return Vec::new();
        }
        let mut number = next_revision(cluster, &self.release, &deploy.namespace);
        let mut secrets = Vec::new();
        // After a failure Helm goes back to the last deployed revision, which the dump may not
        // have.
        match self.history {
            History::Upgrade {
                basis: Basis::Unknown,
                ..
            } if run.has_failed => return secrets,
            History::Upgrade {
                basis: Basis::Given,
                current_was_applied,
                ..
            } if run.has_failed => {
                let previous = deploy.previous.iter().flatten();
                secrets.push(self.secret(
                    deploy,
                    number,
                    "deployed",
                    current_was_applied,
                    previous,
                ));
                number = number.saturating_add(1);
            }
            _ => {}
        }
        let status = if run.has_failed { "failed" } else { "deployed" };
        let resources = self
            .chart(&deploy.manifests)
            .resources
            .into_iter()
            .map(|(_, item)| item);
        secrets.push(self.secret(
            deploy,
            number,
            status,
            self.is_server_side(deploy.flags),
            resources,
        ));
        secrets
    }

    fn secret<'a>(
        &self,
        deploy: &Deploy,
        number: u64,
        status: &str,
        is_applied: bool,
        manifests: impl Iterator<Item = &'a Item>,
    ) -> Value {
        let manifest: String = manifests
            .map(|item| format!("---\n{}", to_yaml(&item.body)))
            .collect();
        let release = Value::map([
            ("name", self.release.clone().into()),
            ("info", Value::map([("status", status.into())])),
            (
                "apply_method",
                if is_applied { "ssa" } else { "csa" }.into(),
            ),
            ("manifest", manifest.into()),
        ]);
        let metadata = Value::map([
            (
                "name",
                format!("{}{number}", record::name_prefix(&self.release)).into(),
            ),
            ("namespace", deploy.namespace.clone().into()),
        ]);
        record::secret(metadata, &release)
    }
}
