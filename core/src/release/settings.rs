//! From what a caller says of their server to a [`Release`].

use std::fmt;

use super::apis::Api;
use super::{Bits, Gate, Release, listing};

/// Where the release that answers is not quite the server that was asked for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Approximation {
    Nearest {
        asked: String,
        release: Release,
    },
    /// A gate that was set against its default, and that the engine never asks about.
    GateNotModelled(String),
    /// A gate that is on by default, and that the engine asks about in only some of its places.
    GateTurnedOff(String),
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SettingError {
    Version(String),
    /// An entry of a flag that is not `NAME=true` or `NAME=false`.
    Entry(String),
    UnknownGate(String, Release),
    UnknownApi(String, Release),
}

impl Release {
    /// `version` is as `kubectl version` prints it, or `latest`. The other two are the values of
    /// the server's `--feature-gates` and `--runtime-config`, and may be empty.
    pub(crate) fn configured(
        version: &str,
        feature_gates: &str,
        runtime_config: &str,
    ) -> Result<(Release, Vec<Approximation>), SettingError> {
        let (mut release, is_exact) =
            Release::nearest(version).ok_or_else(|| SettingError::Version(version.into()))?;
        let nearest = || Approximation::Nearest {
            asked: version.trim().into(),
            release,
        };
        let mut approximations = Vec::from_iter((!is_exact).then(nearest));
        let gates = entries(feature_gates)?;
        for &(name, is_on) in &gates {
            let known = listing::gates(release.minor).find(|gate| gate.0 == name);
            let (_, default) =
                known.ok_or_else(|| SettingError::UnknownGate(name.into(), release))?;
            match Gate::named(name) {
                Some(gate) if release.is_on(gate) != is_on => {
                    release.flipped_gates ^= 1 << gate as u32;
                    if default && !is_on {
                        approximations.push(Approximation::GateTurnedOff(name.into()));
                    }
                }
                None if is_on != default
                    && !release.apis().iter().any(|api| api.gate == Some(name)) =>
                {
                    approximations.push(Approximation::GateNotModelled(name.into()))
                }
                _ => {}
            }
        }
        release.flipped_apis = release.apis_flipped_by(&entries(runtime_config)?, &gates)?;
        Ok((release, approximations))
    }

    fn apis_flipped_by(
        self,
        config: &[(&str, bool)],
        gates: &[(&str, bool)],
    ) -> Result<Bits, SettingError> {
        if config.is_empty() && gates.is_empty() {
            return Ok(0);
        }
        let is_known = |key: &str| {
            self.apis()
                .iter()
                .any(|api| keys_of(api).iter().any(|one| one == key))
        };
        if let Some((key, _)) = config.iter().find(|(key, _)| !is_known(key)) {
            return Err(SettingError::UnknownApi((*key).into(), self));
        }
        let is_on = |gate: &str| {
            let set = gates
                .iter()
                .rfind(|entry| entry.0 == gate)
                .map(|entry| entry.1);
            set.unwrap_or_else(|| listing::gates(self.minor).any(|entry| entry == (gate, true)))
        };
        let mut flipped = 0;
        for (index, api) in self.apis().iter().enumerate() {
            let set = |key: &String| {
                config
                    .iter()
                    .rfind(|entry| entry.0 == key)
                    .map(|entry| entry.1)
            };
            // A stable API that is off by default waits only for its gate.
            let is_enabled = keys_of(api)
                .iter()
                .find_map(set)
                .unwrap_or(api.is_default || api.stage() == "ga");
            let is_served = is_enabled && api.gate.is_none_or(is_on);
            flipped |= Bits::from(is_served != api.is_default) << index;
        }
        Ok(flipped)
    }

    /// The release to answer as for a version such as `1.36`, `v1.36.4-gke.100` or `latest`, and
    /// whether it is that one.
    pub(crate) fn nearest(version: &str) -> Option<(Release, bool)> {
        // `kubectl version` prints the client's version first.
        let version = version.rsplit("Server Version:").next()?.trim();
        if version == "latest" {
            return Some((Release::NEWEST, true));
        }
        let rest = version.trim_start_matches('v').strip_prefix("1.")?;
        let minor: u32 = rest.split(['.', '-', '+', '\n']).next()?.parse().ok()?;
        let nearest = Release::ALL
            .into_iter()
            .min_by_key(|release| release.minor.abs_diff(minor))?;
        Some((nearest, nearest.minor == minor))
    }
}

/// The keys of `--runtime-config` that bear on an API, each of which overrules the later ones.
fn keys_of(api: &Api) -> [String; 4] {
    [
        format!("{}/{}", api.api_version, api.plural),
        api.api_version.into(),
        format!("api/{}", api.stage()),
        "api/all".into(),
    ]
}

fn entries(flag: &str) -> Result<Vec<(&str, bool)>, SettingError> {
    let entries = flag
        .split(',')
        .map(str::trim)
        .filter(|entry| !entry.is_empty());
    entries
        .map(
            |entry| match entry.split_once('=').unwrap_or((entry, "true")) {
                (name, "true") => Ok((name, true)),
                (name, "false") => Ok((name, false)),
                _ => Err(SettingError::Entry(entry.into())),
            },
        )
        .collect()
}

impl fmt::Display for Approximation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Approximation::Nearest { asked, release } => write!(
                f,
                "Kubernetes {asked} is not modelled, so this is the answer of {release}."
            ),
            Approximation::GateNotModelled(gate) => write!(
                f,
                "What the feature gate {gate} does to a write is not modelled."
            ),
            Approximation::GateTurnedOff(gate) => write!(
                f,
                "The feature gate {gate} is on by default, and not every effect of turning it off \
                 is modelled."
            ),
        }
    }
}

impl fmt::Display for SettingError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SettingError::Version(text) => write!(
                f,
                "{text:?} is no Kubernetes version. Give one such as 1.36, v1.36.4-gke.100 or latest"
            ),
            SettingError::Entry(text) => write!(f, "{text:?} is neither NAME=true nor NAME=false"),
            SettingError::UnknownGate(name, release) => {
                write!(f, "Kubernetes {release} has no feature gate {name:?}")
            }
            SettingError::UnknownApi(name, release) => {
                write!(f, "Kubernetes {release} has no API {name:?}")
            }
        }
    }
}
