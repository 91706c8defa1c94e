//! From what a caller says of their server to a [`Release`].

use std::fmt;

use super::{Gate, Release, listing};

/// Where the release that answers is not quite the server that was asked for.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Approximation {
    Nearest {
        asked: String,
        release: Release,
    },
    /// A gate that was set against its default, and that the engine never asks about.
    GateNotModelled(String),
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
        for (name, is_on) in entries(feature_gates)? {
            let known = listing::gates(release.minor.number).find(|gate| gate.0 == name);
            let (_, default) =
                known.ok_or_else(|| SettingError::UnknownGate(name.into(), release))?;
            match Gate::named(name) {
                Some(gate) if release.is_on(gate) != is_on => {
                    release.flipped_gates ^= 1 << gate as u32
                }
                None if is_on != default => {
                    approximations.push(Approximation::GateNotModelled(name.into()))
                }
                _ => {}
            }
        }
        entries(runtime_config)?;
        Ok((release, approximations))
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
            .min_by_key(|release| release.minor.number.abs_diff(minor))?;
        Some((nearest, nearest.minor.number == minor))
    }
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
