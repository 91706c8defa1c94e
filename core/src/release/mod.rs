//! One Kubernetes minor: its types, the APIs that it serves and its feature gates.
//!
//! A [`Release`] is passed down to whatever depends on it. Only the parsing of its table is shared
//! by the process.

mod apis;
mod gate;
mod listing;
mod settings;

use std::fmt;
use std::sync::{Arc, OnceLock};

pub(crate) use apis::Absence;
pub(crate) use gate::Gate;
#[cfg(feature = "go-clients")]
pub(crate) use listing::marked_lines;
pub(crate) use settings::Approximation;

use crate::schema::{Catalog, Table, TypeId, TypeRef};

/// A minor release of Kubernetes, with the gates and APIs that its server has on. It prints as
/// `1.34`, which is also its serde form.
#[derive(Clone, Copy)]
pub struct Release {
    minor: u32,
    /// The gates that are not as in a default server.
    flipped_gates: Bits,
    /// The same for APIs, by their position in the table.
    flipped_apis: Bits,
    is_implied: bool,
}

type Bits = u128;

/// What is read from the table when it is first needed.
struct Minor {
    apis: OnceLock<Vec<apis::Api>>,
    gates: OnceLock<Bits>,
    table: OnceLock<Table>,
    deduced: OnceLock<Arc<Catalog>>,
    scale: OnceLock<Arc<Catalog>>,
}

const OLDEST_MINOR: u32 = 34;
/// `make release` moves it.
const NEWEST_MINOR: u32 = 37;
const COUNT: usize = (NEWEST_MINOR - OLDEST_MINOR + 1) as usize;

static MINORS: [Minor; COUNT] = [const { Minor::new() }; COUNT];

impl Minor {
    const fn new() -> Minor {
        Minor {
            apis: OnceLock::new(),
            gates: OnceLock::new(),
            table: OnceLock::new(),
            deduced: OnceLock::new(),
            scale: OnceLock::new(),
        }
    }
}

impl Release {
    /// What a [`Request`](crate::Request) and a [`Scenario`](crate::Scenario) are answered as.
    pub const V1_34: Release = Release::of(34);
    /// Kubernetes 1.35.
    pub const V1_35: Release = Release::of(35);
    /// Kubernetes 1.36.
    pub const V1_36: Release = Release::of(36);
    /// Kubernetes 1.37.
    pub const V1_37: Release = Release::of(37);

    /// Oldest first.
    pub(crate) const ALL: [Release; COUNT] = {
        let (mut all, mut index) = ([Release::V1_34; COUNT], 0);
        while index < COUNT {
            all[index] = Release::of(OLDEST_MINOR + index as u32);
            index += 1;
        }
        all
    };

    pub(crate) const NEWEST: Release = Release::of(NEWEST_MINOR);

    const fn of(minor: u32) -> Release {
        Release {
            minor,
            flipped_gates: 0,
            flipped_apis: 0,
            is_implied: false,
        }
    }

    /// The same release, for a caller who named none.
    pub(crate) fn implied(self) -> Release {
        Release {
            is_implied: true,
            ..self
        }
    }

    pub(crate) fn is_implied(self) -> bool {
        self.is_implied
    }

    /// The same server with one more gate on.
    pub(crate) fn with(self, gate: Gate) -> Release {
        let flipped_gates = self.flipped_gates ^ Bits::from(!self.is_on(gate)) << gate as u32;
        Release {
            flipped_gates,
            ..self
        }
    }

    pub(crate) fn minor(self) -> u32 {
        self.minor
    }

    fn shared(self) -> &'static Minor {
        &MINORS[(self.minor - OLDEST_MINOR) as usize]
    }

    pub(crate) fn is_on(self, gate: Gate) -> bool {
        let defaults = self.shared().gates.get_or_init(|| {
            let on = listing::gates(self.minor).filter(|(_, is_on)| *is_on);
            let known = on.filter_map(|(name, _)| Gate::named(name));
            known.fold(0, |bits, gate| bits | 1 << gate as u32)
        });
        (defaults ^ self.flipped_gates) >> gate as u32 & 1 == 1
    }

    /// Whether this is 1.`minor` or later.
    pub(crate) fn since(self, minor: u32) -> bool {
        self.minor >= minor
    }

    #[expect(
        clippy::expect_used,
        reason = "the table is no input, and every test of a write parses it"
    )]
    pub(crate) fn table(self) -> &'static Table {
        self.shared().table.get_or_init(|| {
            Table::parse(listing::lines(self.minor)).expect("the built-in table is sound")
        })
    }

    pub(crate) fn built_in(self) -> &'static Arc<Catalog> {
        &self.table().catalog
    }

    /// What stands in for a schema that was not given.
    pub(crate) fn deduced(self) -> &'static Arc<Catalog> {
        self.shared()
            .deduced
            .get_or_init(|| Arc::new(Catalog::deduced(self.table())))
    }

    /// The catalog whose one kind is `Scale`.
    pub(crate) fn scale(self) -> &'static Arc<Catalog> {
        self.shared()
            .scale
            .get_or_init(|| Arc::new(Catalog::scale(self.table())))
    }

    /// A struct by its name in the table.
    pub(crate) fn definition(self, name: &str) -> TypeRef<'static> {
        let id = self.table().definition(name);
        self.built_in().types.get(id.unwrap_or(TypeId::DEDUCED))
    }

    pub(crate) fn object_meta(self) -> TypeRef<'static> {
        self.built_in().types.get(self.table().object_meta())
    }
}

impl PartialEq for Release {
    fn eq(&self, other: &Release) -> bool {
        let parts = |one: &Release| (one.minor, one.flipped_gates, one.flipped_apis);
        parts(self) == parts(other)
    }
}

impl Eq for Release {}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "1.{}", self.minor)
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
