//! What only kubectl and Go's other clients need: protobuf bodies, OpenAPI documents, tables and
//! short names. Without the feature `go-clients`, `no_go.rs` stands in for this module.

mod columns;
mod gnostic;
mod openapi;
mod protobuf;
mod table;
mod wire;

pub(super) use protobuf::{delete_options, object};
pub(super) use table::table;

use super::Cluster;
use super::resource::Resource;

pub(super) const IS_SERVED: bool = true;

impl Cluster {
    pub(super) fn git_version(&self) -> String {
        wire::git_version(self.store.release).into()
    }

    /// Its short names and its categories, each with commas between them.
    pub(super) fn built_in_names(&self, resource: &Resource) -> (&'static str, &'static str) {
        let api = format!("{} {}", resource.api_version, resource.kind);
        wire::names(self.store.release, &api).unwrap_or_default()
    }
}
