//! The same write on another server: another release, or this one with other flags.

use super::case::Case;
use super::finding::Fix;
use crate::clients::Delivery;
use crate::release::Release;
use crate::request::Amendment;

impl Case<'_> {
    /// What the write comes to after a fix, or `None` if its inputs cannot be used there. It costs
    /// a write, and is run even while a fix is being tried.
    pub fn delivery_after(&self, fix: &Fix) -> Option<Delivery> {
        Some(self.resolved.amended(&fix.request).ok()?.execute())
    }

    /// The fix that answers as another release.
    pub fn switch_to(&self, release: Release) -> Fix {
        let amendment = Amendment {
            kubernetes: Some(release.to_string()),
            ..Amendment::default()
        };
        Fix::new(format!("Answer as Kubernetes {release}"), amendment)
    }

    /// The fix that answers as a server on which a feature gate is set.
    pub fn set_gate(&self, gate: &str, is_on: bool) -> Fix {
        Fix::new(
            format!("Answer as a server with the feature gate {gate}={is_on}"),
            self.resolved.parsed.kubernetes.setting_gate(gate, is_on),
        )
    }

    /// The fix that answers as a server on which an API is turned on.
    pub fn serve(&self, api: &str) -> Fix {
        Fix::new(
            format!("Answer as a server with the runtime config {api}=true"),
            self.resolved.parsed.kubernetes.serving(api),
        )
    }
}
