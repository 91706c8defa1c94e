//! Changes with reasons, findings with fixes, schema lint and repairs. It reads what `server` did and merges nothing itself.

mod finding;
mod ownership;

pub use finding::{Amendment, Change, Effect, Finding, Fix, Place, Severity};
pub use ownership::{OwnedField, Ownership};
