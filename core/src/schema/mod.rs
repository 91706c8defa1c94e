//! One type model, read from a CRD, OpenAPI v2 or v3, a structured-merge-diff schema or the built-in table, or deduced.

mod crd;
mod definitions;
mod document;
mod error;
mod list_keys;
mod merge_schema;
mod openapi;
mod pattern;
mod resource;
mod structural;
mod table;
mod types;

use std::sync::LazyLock;

pub(crate) use crd::{bare_schema, version_schemas};
pub(crate) use error::SchemaError;
pub(crate) use list_keys::{LIST_KEYS, LIST_TYPE, ListFault, is_inline_list, is_required, list_fault};
pub(crate) use resource::{Catalog, Origin, Resource, ScalePaths, Version, group_of};
pub(crate) use structural::{Additional, Bound, Constraints, Count, Structural};
pub(crate) use table::builtin;
pub(crate) use types::{
    Field, GoType, Identity, MapType, PatchStrategy, Presence, Scalar, Shape, Type, TypeId, TypeRef, Types,
};

use crate::value::Value;

/// Whether a document is in one of the schema formats.
pub(crate) fn is_schema(document: &Value) -> bool {
    crd::is_crd(document)
        || document::is_document(document)
        || merge_schema::is_merge_schema(document)
        || bare_schema(document).is_some()
}

impl Catalog {
    /// A catalog with no kinds yet, whose types can refer to the built-in ones.
    pub fn new() -> Catalog {
        Catalog { types: Types::after(&builtin().catalog.types), resources: Vec::new() }
    }

    /// Adds what a document describes. One that is no schema, such as a Deployment among a chart's CRDs, adds nothing.
    pub fn add(&mut self, document: &Value) -> Result<(), SchemaError> {
        if crd::is_crd(document) {
            crd::read_crd(self, document)
        } else if merge_schema::is_merge_schema(document) {
            merge_schema::read_merge_schema(self, document)
        } else if let Some(place) = bare_schema(document) {
            crd::read_bare(self, document, &place)
        } else if document::is_document(document) {
            document::read_document(self, document)
        } else {
            Ok(())
        }
    }

    /// What stands in for a missing schema: ordinary metadata, and deduced types for the rest.
    pub fn deduced() -> &'static Catalog {
        static DEDUCED: LazyLock<Catalog> = LazyLock::new(|| {
            let mut catalog = Catalog::new();
            let root = MapType::new(openapi::resource_fields(), Some(TypeId::DEDUCED), false);
            let version = Version::new("", catalog.types.add(Type::of_map(root)));
            catalog.add_version(Resource::new(Origin::Deduced, "", "", ""), version);
            catalog
        });
        &DEDUCED
    }
}
