//! What a caller says of their API server.

use serde::{Deserialize, Serialize};

use super::amendment::Amendment;
use crate::manifests::{ErrorCode, InputError, InputName};
use crate::release::{Approximation, Release};

/// The API server to answer as. The default is Kubernetes 1.34 with no flags.
///
/// ```
/// use fieldlens::{Method, Release, Request};
///
/// let mut request = Request::new(Method::Create, "{apiVersion: v1, kind: ConfigMap, metadata: {name: demo}}");
/// request.kubernetes = "v1.36.4-gke.100".into();
/// assert_eq!(request.run()?.kubernetes, Release::V1_36);
/// # Ok::<(), fieldlens::InputError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields = nullable))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Kubernetes {
    /// As `kubectl version` prints it, or `latest`. One that is not modelled is answered as the
    /// nearest, with a caveat.
    pub version: Option<String>,
    /// The value of the server's `--feature-gates`, such as `ImageVolume=true`.
    pub feature_gates: Option<String>,
    /// The value of the server's `--runtime-config`, such as `resource.k8s.io/v1beta2=true`.
    pub runtime_config: Option<String>,
}

impl From<&str> for Kubernetes {
    fn from(version: &str) -> Kubernetes {
        Kubernetes {
            version: Some(version.into()),
            ..Kubernetes::default()
        }
    }
}

impl Kubernetes {
    /// The release that answers for this server.
    pub fn release(&self) -> Result<Release, InputError> {
        self.configure().map(|(release, _)| release)
    }

    pub(crate) fn configure(&self) -> Result<(Release, Vec<Approximation>), InputError> {
        Release::configured(
            self.version.as_deref().unwrap_or("1.34"),
            self.feature_gates.as_deref().unwrap_or_default(),
            self.runtime_config.as_deref().unwrap_or_default(),
        )
        .map_err(|error| {
            InputError::new(
                ErrorCode::BadOption,
                InputName::Request,
                format!("{error}."),
            )
        })
    }

    /// The server after a fix.
    #[doc(hidden)]
    pub fn amended(&self, amendment: &Amendment) -> Kubernetes {
        let either = |new: &Option<String>, old: &Option<String>| new.clone().or(old.clone());
        Kubernetes {
            version: either(&amendment.kubernetes, &self.version),
            feature_gates: either(&amendment.feature_gates, &self.feature_gates),
            runtime_config: either(&amendment.runtime_config, &self.runtime_config),
        }
    }

    /// The amendment that sets one gate, and leaves the caller's others as they are.
    pub(crate) fn setting_gate(&self, gate: &str, is_on: bool) -> Amendment {
        Amendment {
            feature_gates: Some(with_entry(self.feature_gates.as_deref(), gate, is_on)),
            ..Amendment::default()
        }
    }

    /// The amendment that turns on one entry of `--runtime-config`, such as a group and version.
    pub(crate) fn serving(&self, api: &str) -> Amendment {
        Amendment {
            runtime_config: Some(with_entry(self.runtime_config.as_deref(), api, true)),
            ..Amendment::default()
        }
    }
}

fn with_entry(flag: Option<&str>, name: &str, is_on: bool) -> String {
    let mut text = String::new();
    for entry in flag.unwrap_or_default().split(',').map(str::trim) {
        if !entry.is_empty() && entry.split('=').next() != Some(name) {
            text.extend([entry, ","]);
        }
    }
    format!("{text}{name}={is_on}")
}
