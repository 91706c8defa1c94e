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
        let (release, approximations) = Release::configured(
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
        })?;
        let is_named = self.version.is_some();
        Ok((
            if is_named { release } else { release.implied() },
            approximations,
        ))
    }

    /// This server, but for what `other` says.
    #[doc(hidden)]
    pub fn overridden(&self, other: Kubernetes) -> Kubernetes {
        Kubernetes {
            version: other.version.or(self.version.clone()),
            feature_gates: other.feature_gates.or(self.feature_gates.clone()),
            runtime_config: other.runtime_config.or(self.runtime_config.clone()),
        }
    }

    /// This server on another release, and the entries of its flags that are left out because that
    /// release does not know them.
    pub(crate) fn moved_to(&self, version: &str) -> (Kubernetes, Vec<String>) {
        let mut left_out = Vec::new();
        let mut known = |flag: &Option<String>, is_known: &dyn Fn(&str) -> bool| {
            let (kept, rest): (Vec<&str>, Vec<&str>) =
                entries(flag.as_deref()).partition(|entry| is_known(entry));
            left_out.extend(rest.into_iter().map(String::from));
            Some(kept.join(","))
        };
        let moved = Kubernetes {
            version: Some(version.into()),
            feature_gates: known(&self.feature_gates, &|gate| {
                Release::configured(version, gate, "").is_ok()
            }),
            runtime_config: known(&self.runtime_config, &|api| {
                Release::configured(version, "", api).is_ok()
            }),
        };
        (moved, left_out)
    }

    /// The server after a fix.
    pub(crate) fn amended(&self, amendment: &Amendment) -> Kubernetes {
        self.overridden(Kubernetes {
            version: amendment.kubernetes.clone(),
            feature_gates: amendment.feature_gates.clone(),
            runtime_config: amendment.runtime_config.clone(),
        })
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

fn entries(flag: Option<&str>) -> impl Iterator<Item = &str> {
    let entries = flag.unwrap_or_default().split(',').map(str::trim);
    entries.filter(|entry| !entry.is_empty())
}

fn with_entry(flag: Option<&str>, name: &str, is_on: bool) -> String {
    let others = entries(flag).filter(|entry| entry.split('=').next() != Some(name));
    let others: String = others.flat_map(|entry| [entry, ","]).collect();
    format!("{others}{name}={is_on}")
}
