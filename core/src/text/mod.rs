//! YAML and JSON in, with source positions kept beside the value; kubectl-style YAML out.

mod json;

pub(crate) use json::parse_json;
