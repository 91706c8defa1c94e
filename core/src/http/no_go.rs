//! Stands in for `go` in a build without the feature `go-clients`, such as the engine for browsers.

use super::failure::Failure;
use super::resource::Resource;
use super::view::View;
use super::{Cluster, Response};
use crate::kinds::Kind;
use crate::value::{Time, Value};

pub(super) const IS_SERVED: bool = false;

const NO_PROTOBUF: &str = "this build of fieldlens reads no protobuf";

pub(super) fn object(_: &[u8], _: &Kind) -> Result<Value, String> {
    Err(NO_PROTOBUF.into())
}

pub(super) fn delete_options(_: &[u8]) -> Result<Value, String> {
    Err(NO_PROTOBUF.into())
}

/// No request is granted a table, so nothing comes here.
pub(super) fn table(_: View, _: &Resource, _: &[Value], _: Value, _: Time) -> Value {
    Value::Null
}

impl Cluster {
    pub(super) fn openapi(&self, _: &[&str], _: &str) -> Result<Response, Failure> {
        Err(Failure::not_served(
            "OpenAPI documents in this build, which is not for Go's clients",
        ))
    }

    pub(super) fn git_version(&self) -> String {
        format!("v{}.0", self.store.release)
    }

    pub(super) fn built_in_names(&self, _: &Resource) -> (&'static str, &'static str) {
        ("", "")
    }
}
