//! One Kubernetes minor: its types, the APIs that it serves and its feature gates.
//!
//! A [`Release`] is passed down to whatever depends on it. Only the parsing of its table is shared
//! by the process.

mod gate;
mod listing;
mod settings;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub(crate) use gate::Gate;
pub(crate) use settings::{Approximation, SettingError};

use crate::schema::{Catalog, Table, TypeRef};

/// A minor release of Kubernetes, with the gates and APIs that its server has on. It prints as
/// `1.34`, which is also its serde form.
#[derive(Clone, Copy)]
pub struct Release {
    minor: &'static Minor,
    /// The gates that are not as in a default server.
    flipped_gates: Bits,
    /// The same for APIs, by their position in the table.
    flipped_apis: Bits,
}

type Bits = u128;

struct Minor {
    number: u32,
    gates: OnceLock<Bits>,
    table: OnceLock<Table>,
    deduced: OnceLock<Arc<Catalog>>,
    scale: OnceLock<Arc<Catalog>>,
}

static MINORS: [Minor; 4] = [
    Minor::new(34),
    Minor::new(35),
    Minor::new(36),
    Minor::new(37),
];

impl Minor {
    const fn new(number: u32) -> Minor {
        Minor {
            number,
            gates: OnceLock::new(),
            table: OnceLock::new(),
            deduced: OnceLock::new(),
            scale: OnceLock::new(),
        }
    }
}

impl Release {
    /// What a [`Request`](crate::Request) and a [`Scenario`](crate::Scenario) are answered as.
    pub const V1_34: Release = Release::of(&MINORS[0]);
    /// Kubernetes 1.35.
    pub const V1_35: Release = Release::of(&MINORS[1]);
    /// Kubernetes 1.36.
    pub const V1_36: Release = Release::of(&MINORS[2]);
    /// Kubernetes 1.37.
    pub const V1_37: Release = Release::of(&MINORS[3]);

    /// Oldest first.
    pub(crate) const ALL: [Release; 4] = [
        Release::V1_34,
        Release::V1_35,
        Release::V1_36,
        Release::V1_37,
    ];

    pub(crate) const NEWEST: Release = Release::ALL[Release::ALL.len() - 1];

    const fn of(minor: &'static Minor) -> Release {
        Release {
            minor,
            flipped_gates: 0,
            flipped_apis: 0,
        }
    }

    pub(crate) fn is_on(self, gate: Gate) -> bool {
        let defaults = self.minor.gates.get_or_init(|| {
            let on = listing::gates(self.minor.number).filter(|(_, is_on)| *is_on);
            let known = on.filter_map(|(name, _)| Gate::named(name));
            known.fold(0, |bits, gate| bits | 1 << gate as u32)
        });
        (defaults ^ self.flipped_gates) >> gate as u32 & 1 == 1
    }

    /// Whether this is 1.`minor` or later.
    pub(crate) fn since(self, minor: u32) -> bool {
        self.minor.number >= minor
    }

    #[expect(
        clippy::expect_used,
        reason = "the table is no input, and every test of a write parses it"
    )]
    pub(crate) fn table(self) -> &'static Table {
        self.minor.table.get_or_init(|| {
            Table::parse(listing::lines(self.minor.number)).expect("the built-in table is sound")
        })
    }

    pub(crate) fn built_in(self) -> &'static Arc<Catalog> {
        &self.table().catalog
    }

    /// What stands in for a schema that was not given.
    pub(crate) fn deduced(self) -> &'static Arc<Catalog> {
        self.minor
            .deduced
            .get_or_init(|| Arc::new(Catalog::deduced(self.table())))
    }

    /// The catalog whose one kind is `Scale`.
    pub(crate) fn scale(self) -> &'static Arc<Catalog> {
        self.minor
            .scale
            .get_or_init(|| Arc::new(Catalog::scale(self.table())))
    }

    pub(crate) fn object_meta(self) -> TypeRef<'static> {
        self.built_in().types.get(self.table().object_meta())
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Release) -> bool {
        let parts = |one: &Release| (one.minor.number, one.flipped_gates, one.flipped_apis);
        parts(self) == parts(other)
    }
}

impl Eq for Release {}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor.number)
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
