//! A loaded schema.

use std::sync::Arc;

use super::{Input, InputError, InputName, Manifest};
use crate::schema::{Catalog, is_schema};

/// Types, parsed once to serve many requests. A clone shares them.
///
/// The format is detected: CRDs, a bare `openAPIV3Schema`, an OpenAPI v2 or v3 document, or a structured-merge-diff schema.
///
/// ```
/// let text = "{type: object, properties: {spec: {type: object, additionalProperties: {type: string}}}}";
/// let schema = fieldlens::Schema::load([text.into()])?;
/// # Ok::<(), fieldlens::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schema(Arc<Loaded>);

#[derive(Debug)]
struct Loaded {
    catalog: Catalog,
    inputs: Vec<Input>,
    /// Each document that is a schema, with the index of its input.
    documents: Vec<(usize, Manifest)>,
}

impl Schema {
    /// Reads every schema in the inputs, and passes over other objects, such as the rest of a rendered chart.
    pub fn load(inputs: impl IntoIterator<Item = Input>) -> Result<Schema, InputError> {
        Schema::from_inputs(inputs.into_iter().collect())
    }

    fn from_inputs(inputs: Vec<Input>) -> Result<Schema, InputError> {
        let (mut catalog, mut documents, mut other) = (Catalog::new(), Vec::new(), None);
        for (index, input) in inputs.iter().enumerate() {
            for object in Manifest::objects(input, InputName::Schema)? {
                catalog
                    .add(&object.value)
                    .map_err(|error| object.error_at("invalid-schema", &error.location, format!("{error}.")))?;
                if is_schema(&object.value) {
                    documents.push((index, object));
                } else {
                    other.get_or_insert(object);
                }
            }
        }
        const FORMATS: &str = "A schema is a CRD (`kubectl get crd NAME -o yaml`), an openAPIV3Schema, a cluster's OpenAPI \
                               document or a structured-merge-diff schema. Built-in kinds need none.";
        match (documents.is_empty(), other) {
            (false, _) => Ok(Schema(Arc::new(Loaded { catalog, inputs, documents }))),
            (_, Some(object)) if !object.kind().is_empty() => {
                let message =
                    format!("This is {}, which belongs in the live object or the config. {FORMATS}", object.title());
                Err(object.error("wrong-input", &["kind"], message))
            }
            (_, Some(object)) => Err(object.error("not-a-schema", &[], format!("This is not a schema. {FORMATS}"))),
            (_, None) => Err(InputError::new(
                "empty-input",
                InputName::Schema,
                None,
                format!("There is no schema here. {FORMATS}"),
            )),
        }
    }

    pub(crate) fn catalog(&self) -> &Catalog {
        &self.0.catalog
    }

    pub(crate) fn inputs(&self) -> &[Input] {
        &self.0.inputs
    }

    /// Each document that is a schema, with the index of its input.
    pub(crate) fn documents(&self) -> &[(usize, Manifest)] {
        &self.0.documents
    }
}
