//! Which built-in APIs a server has on, and why it lacks the others.

use std::fmt;

use super::{Bits, NEWEST_MINOR, Release, listing};
use crate::schema::group_of;

/// One version of one built-in kind.
#[derive(Debug, PartialEq)]
pub(crate) struct Api {
    pub api_version: &'static str,
    pub kind: &'static str,
    pub plural: &'static str,
    /// Whether a default server serves it.
    pub is_default: bool,
    /// The gate without which it is never served.
    pub gate: Option<&'static str>,
    deprecation: Option<&'static str>,
}

impl Api {
    /// `alpha`, `beta` or `ga`, as `--runtime-config` has them.
    pub fn stage(&self) -> &'static str {
        let version = self.api_version.rsplit('/').next().unwrap_or_default();
        ["alpha", "beta"]
            .into_iter()
            .find(|stage| version.contains(stage))
            .unwrap_or("ga")
    }
}

/// Why a server has no endpoint for a kind that no CRD can stand for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Absence {
    /// The release has it, and it is not turned on.
    Off(&'static Api),
    /// With the minor that removed it.
    Removed(u32),
    /// With the minor that brings it.
    Later(u32),
    Unknown,
}

/// The rest of a record, if it starts with an API's two names.
fn about(record: &'static str, api_version: &str, kind: &str) -> Option<&'static str> {
    let mut words = record
        .strip_prefix(api_version)?
        .strip_prefix(' ')?
        .splitn(2, ' ');
    (words.next()? == kind).then(|| words.next().unwrap_or_default())
}

fn read(minor: u32) -> Vec<Api> {
    let warnings: Vec<&str> = listing::records(minor, "deprecated").collect();
    let api = |record: &'static str| {
        let mut words = record.split(' ');
        let (api_version, kind) = (words.next()?, words.next()?);
        Some(Api {
            api_version,
            kind,
            plural: words.next()?,
            is_default: words.clone().all(|word| word != "off"),
            gate: words.find_map(|word| word.strip_prefix("gate=")),
            deprecation: warnings
                .iter()
                .find_map(|record| about(record, api_version, kind)),
        })
    };
    listing::records(minor, "kind").filter_map(api).collect()
}

impl Release {
    /// Those that are off too.
    pub(super) fn apis(self) -> &'static [Api] {
        self.shared().apis.get_or_init(|| read(self.minor))
    }

    pub(crate) fn served(self) -> impl Iterator<Item = &'static Api> {
        let is_flipped = move |index: usize| self.flipped_apis & (1 as Bits) << index != 0;
        let all = self.apis().iter().enumerate();
        all.filter(move |(index, api)| api.is_default != is_flipped(*index))
            .map(|(_, api)| api)
    }

    /// `None` for a kind that is served, or that may be a custom resource.
    pub(crate) fn absence(self, api_version: &str, kind: &str) -> Option<Absence> {
        let group = group_of(api_version);
        let is_it = |api: &Api| api.kind == kind && api.api_version == api_version;
        // A CRD's group has a dot in it.
        let may_be_custom = group.contains('.');
        if may_be_custom && !group.ends_with(".k8s.io") || self.served().any(is_it) {
            return None;
        }
        if let Some(api) = self.apis().iter().find(|api| is_it(api)) {
            return Some(Absence::Off(api));
        }
        let record =
            |word| listing::records(self.minor, word).find_map(|one| about(one, api_version, kind));
        if let Some(minor) = record("removed") {
            return minor.parse().ok().map(Absence::Removed);
        }
        if let Some(minor) =
            (self.minor..=NEWEST_MINOR).find(|minor| Release::of(*minor).apis().iter().any(is_it))
        {
            return Some(Absence::Later(minor));
        }
        let is_built_in = !may_be_custom
            || self
                .apis()
                .iter()
                .any(|api| group_of(api.api_version) == group);
        (is_built_in && record("unstored").is_none()).then_some(Absence::Unknown)
    }

    /// The warning that every request to a deprecated API gets.
    pub(crate) fn deprecation(self, api_version: &str, kind: &str) -> Option<&'static str> {
        let is_it = |api: &&Api| api.kind == kind && api.api_version == api_version;
        self.apis().iter().find(is_it)?.deprecation
    }
}

/// What follows "Kubernetes 1.36 does not serve Kind in group/version".
impl fmt::Display for Absence {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Absence::Off(api) => {
                write!(
                    f,
                    " unless the server runs with --runtime-config={}=true",
                    api.api_version
                )?;
                api.gate
                    .map_or(Ok(()), |gate| write!(f, " and --feature-gates={gate}=true"))
            }
            Absence::Removed(minor) => write!(f, ", which was removed in 1.{minor}"),
            Absence::Later(minor) => write!(f, ", which comes with 1.{minor}"),
            Absence::Unknown => Ok(()),
        }
    }
}
