//! One type model, read from a CRD, OpenAPI v2 or v3, a structured-merge-diff schema or the
//! built-in table, or deduced.

mod cache;
mod categories;
mod crd;
mod definitions;
mod document;
mod error;
mod keywords;
mod list_keys;
mod merge_schema;
mod openapi;
mod pattern;
mod pattern_syntax;
mod resource;
mod structural;
mod table;
mod types;

pub(crate) use crd::{bare_schema, is_crd, version_schemas};
pub(crate) use document::is_document as is_openapi_document;
pub(crate) use error::SchemaError;
pub(crate) use list_keys::{
    LIST_KEYS, LIST_TYPE, ListFault, is_inline_list, is_required, list_fault,
};
pub(crate) use pattern::Pattern;
pub(crate) use pattern_syntax::{may_be_too_large, pattern_fault};
pub(crate) use resource::{Catalog, Origin, Resource, ScalePaths, Version, group_of};
pub(crate) use structural::{Additional, Bound, Constraints, Count, Structural};
pub(crate) use table::Table;
pub(crate) use types::{
    Field, GoType, Identity, MapType, PatchStrategy, Presence, Scalar, Shape, Type, TypeId,
    TypeRef, Types,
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
    pub fn new(table: &'static Table) -> Catalog {
        Catalog {
            types: Types::after(&table.catalog.types),
            resources: Vec::new(),
        }
    }

    /// Adds what a document describes. One that is no schema, such as a Deployment among a chart's
    /// CRDs, adds nothing. `table` is the one that the catalog was made with.
    pub fn add(&mut self, table: &Table, document: &Value) -> Result<(), SchemaError> {
        if crd::is_crd(document) {
            crd::read_crd(self, table, document)
        } else if merge_schema::is_merge_schema(document) {
            merge_schema::read_merge_schema(self, table, document)
        } else if let Some(place) = bare_schema(document) {
            crd::read_bare(self, table, document, &place)
        } else if document::is_document(document) {
            document::read_document(self, table, document)
        } else {
            Ok(())
        }
    }

    /// What stands in for a missing schema: ordinary metadata, and deduced types for the rest.
    pub fn deduced(table: &'static Table) -> Catalog {
        let mut catalog = Catalog::new(table);
        let root = MapType::new(
            openapi::resource_fields(table),
            Some(TypeId::DEDUCED),
            false,
        );
        let version = Version::new("", catalog.types.add(Type::of_map(root)));
        catalog.add_version(Resource::new(Origin::Deduced, "", "", ""), version);
        catalog
    }

    /// The body of the scale subresource, which is no resource of its own.
    pub fn scale(table: &'static Table) -> Catalog {
        const API_VERSION: &str = "autoscaling/v1";
        let mut catalog = Catalog::new(table);
        let resource = Resource::new(Origin::BuiltIn, API_VERSION, "Scale", "");
        catalog.add_version(resource, Version::new(API_VERSION, table.scale()));
        catalog
    }
}
