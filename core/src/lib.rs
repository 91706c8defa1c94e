//! Kubernetes' apply and merge semantics: what the API server does with a write, and why.

mod text;
mod value;

pub use value::{List, Map, Str, Value};
