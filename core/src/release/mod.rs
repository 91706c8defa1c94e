//! One Kubernetes minor: its types, the APIs that it serves and its feature gates.
//!
//! A [`Release`] is passed down to whatever depends on it. Only the parsing of its table is shared
//! by the process.

mod gate;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub(crate) use gate::Gate;

use crate::schema::{Catalog, Table, TypeRef};

/// A minor release of Kubernetes. It prints as `1.34`, which is also its serde form.
#[derive(Clone, Copy)]
pub struct Release(&'static Minor);

struct Minor {
    number: u32,
    /// The output of `make table`.
    source: &'static str,
    /// The gates that a server has on unless told otherwise.
    gates: &'static [Gate],
    table: OnceLock<Table>,
    deduced: OnceLock<Arc<Catalog>>,
    scale: OnceLock<Arc<Catalog>>,
}

static V1_34: Minor = Minor::new(34, include_str!("builtin.table"), &[]);

impl Minor {
    const fn new(number: u32, source: &'static str, gates: &'static [Gate]) -> Minor {
        Minor {
            number,
            source,
            gates,
            table: OnceLock::new(),
            deduced: OnceLock::new(),
            scale: OnceLock::new(),
        }
    }
}

impl Release {
    /// What a [`Request`](crate::Request) and a [`Scenario`](crate::Scenario) are answered as.
    pub const V1_34: Release = Release(&V1_34);

    /// Oldest first.
    pub(crate) const ALL: [Release; 1] = [Release::V1_34];

    /// The release to answer as for a version such as `1.36`, `v1.36.4-gke.100` or `latest`, and
    /// whether it is that one.
    pub(crate) fn nearest(version: &str) -> Option<(Release, bool)> {
        let newest = Release::ALL
            .into_iter()
            .max_by_key(|release| release.0.number)?;
        if version == "latest" {
            return Some((newest, true));
        }
        let rest = version.trim().trim_start_matches('v').strip_prefix("1.")?;
        let minor: u32 = rest.split(['.', '-', '+']).next()?.parse().ok()?;
        let nearest = Release::ALL
            .into_iter()
            .min_by_key(|release| release.0.number.abs_diff(minor))?;
        Some((nearest, nearest.0.number == minor))
    }

    pub(crate) fn is_on(self, gate: Gate) -> bool {
        self.0.gates.contains(&gate)
    }

    #[expect(
        clippy::expect_used,
        reason = "the table is no input, and every test of a write parses it"
    )]
    pub(crate) fn table(self) -> &'static Table {
        self.0
            .table
            .get_or_init(|| Table::parse(self.0.source).expect("the built-in table is sound"))
    }

    pub(crate) fn built_in(self) -> &'static Arc<Catalog> {
        &self.table().catalog
    }

    /// What stands in for a schema that was not given.
    pub(crate) fn deduced(self) -> &'static Arc<Catalog> {
        self.0
            .deduced
            .get_or_init(|| Arc::new(Catalog::deduced(self.table())))
    }

    /// The catalog whose one kind is `Scale`.
    pub(crate) fn scale(self) -> &'static Arc<Catalog> {
        self.0
            .scale
            .get_or_init(|| Arc::new(Catalog::scale(self.table())))
    }

    pub(crate) fn object_meta(self) -> TypeRef<'static> {
        self.built_in().types.get(self.table().object_meta())
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Release) -> bool {
        self.0.number == other.0.number
    }
}

impl Eq for Release {}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.0.number)
    }
}

impl fmt::Debug for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl serde::Serialize for Release {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
