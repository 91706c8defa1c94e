//! Kubernetes' apply and merge semantics: what the API server does with a write, and why.

mod fieldset;
mod kinds;
mod ownership;
mod patch;
mod schema;
mod text;
mod typed;
mod value;

pub use ownership::{Operation, Owner};
pub use value::{List, Map, Str, Time, TimeError, Value};
