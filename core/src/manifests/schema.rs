//! A loaded schema.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use super::error::{ErrorCode, InputError};
use super::input::{Input, InputName};
use super::manifest::{Locator, Manifest};
use super::memo::Memo;
use crate::release::Release;
use crate::schema::{Catalog, SchemaError, Table, is_schema};
use crate::text::{Editor, Parse, Span, TextEdit};
use crate::value::Location;

/// Types, parsed once to serve many requests. A clone shares them.
///
/// The format is detected: CRDs, a bare `openAPIV3Schema`, an OpenAPI v2 or v3 document, or a
/// structured-merge-diff schema.
///
/// ```
/// let text = "{type: object, properties: {spec: {type: object, additionalProperties: {type: string}}}}";
/// let schema = fieldlens::Schema::load([text.into()])?;
/// # Ok::<(), fieldlens::InputError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schema {
    loaded: Arc<Loaded>,
    release: Release,
    catalog: Arc<Catalog>,
}

#[derive(Debug)]
struct Loaded {
    /// A schema borrows `ObjectMeta` from the built-in types, and an OpenAPI document also what Go
    /// makes of its own. So it is read once for each release that it is used on.
    catalogs: Mutex<Vec<(Release, Arc<Catalog>)>>,
    inputs: Vec<Input>,
    /// Each document that is a schema, with the index of its input.
    documents: Vec<(usize, Manifest)>,
    /// Each object of a kind gets the same fixes and points at the same places. Working one out
    /// reads a whole CRD, which can cost a hundred times as much as the write.
    edits: Memo<(usize, Vec<TextEdit>), Option<Vec<Input>>>,
    mended: Memo<Vec<Input>, Result<Schema, InputError>>,
    /// The reading of the text that was edited last, which is tried next.
    last_edited: Mutex<Option<Arc<Parse>>>,
    spans: Memo<(usize, Location), Option<Span>>,
    /// One for each input.
    editors: Vec<OnceLock<Option<Editor>>>,
}

impl Schema {
    /// Reads every schema in the inputs, and passes over other objects, such as the rest of a
    /// rendered chart.
    pub fn load(inputs: impl IntoIterator<Item = Input>) -> Result<Schema, InputError> {
        Schema::load_with(inputs.into_iter().collect(), None)
    }

    /// `known` is the reading of an input that need not be read again.
    fn load_with(inputs: Vec<Input>, known: Option<&Arc<Parse>>) -> Result<Schema, InputError> {
        let objects = objects_of(&inputs, known)?;
        Schema::from_objects(Release::V1_34, inputs, objects)
    }

    /// The schema of some documents among many objects. Each is an input of its own.
    pub(crate) fn of_documents(
        release: Release,
        documents: &[&Manifest],
    ) -> Result<Schema, InputError> {
        let (inputs, documents) = Schema::as_inputs(documents);
        Schema::from_objects(release, inputs, documents)
    }

    /// The same, for documents that have been read into `catalog` already.
    pub(crate) fn of_catalog(
        release: Release,
        catalog: Arc<Catalog>,
        documents: &[&Manifest],
    ) -> Schema {
        let (inputs, documents) = Schema::as_inputs(documents);
        Schema::new(release, catalog, inputs, documents)
    }

    fn new(
        release: Release,
        catalog: Arc<Catalog>,
        inputs: Vec<Input>,
        documents: Vec<(usize, Manifest)>,
    ) -> Schema {
        let catalogs = Mutex::new(vec![(release, catalog.clone())]);
        Schema {
            loaded: Arc::new(Loaded {
                catalogs,
                editors: inputs.iter().map(|_| OnceLock::new()).collect(),
                inputs,
                documents,
                edits: Memo::default(),
                mended: Memo::default(),
                last_edited: Mutex::default(),
                spans: Memo::default(),
            }),
            release,
            catalog,
        }
    }

    /// The same documents, as a server of some release reads them.
    pub(crate) fn on(&self, release: Release) -> Schema {
        let table = release.table();
        let mut catalogs = self
            .loaded
            .catalogs
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        let known = catalogs
            .iter()
            .find(|(other, _)| std::ptr::eq(other.table(), table));
        let catalog = match known {
            Some((_, catalog)) => catalog.clone(),
            None => {
                // The table only lends types, so what one release has read no other refuses.
                let catalog =
                    read(table, self.documents()).unwrap_or_else(|_| self.catalog.clone());
                catalogs.push((release, catalog.clone()));
                catalog
            }
        };
        Schema {
            loaded: self.loaded.clone(),
            release,
            catalog,
        }
    }

    /// All the inputs, with the document at an index edited.
    pub(crate) fn edited(&self, document: usize, edits: &[TextEdit]) -> Option<Vec<Input>> {
        self.loaded.edits.get((document, edits.to_vec()), &|| {
            let (input, manifest) = self.documents().get(document)?;
            let mut inputs = self.inputs().to_vec();
            let (edited, parse) = manifest.edited_with(self.editor(document), edits)?;
            *inputs.get_mut(*input)? = edited;
            *self.last_edited() = parse;
            Some(inputs)
        })
    }

    fn last_edited(&self) -> MutexGuard<'_, Option<Arc<Parse>>> {
        (self.loaded.last_edited.lock()).unwrap_or_else(PoisonError::into_inner)
    }

    /// That of the input of the document at an index.
    fn editor(&self, document: usize) -> Option<&Editor> {
        let (input, manifest) = self.documents().get(document)?;
        let editor = self.loaded.editors.get(*input)?;
        editor.get_or_init(|| manifest.editor()).as_ref()
    }

    /// Finds places in the input of the document at an index.
    pub(crate) fn locator(&self, document: usize) -> Option<Locator<'_>> {
        let (_, manifest) = self.documents().get(document)?;
        Some(manifest.locator_with(self.editor(document)))
    }

    /// A copy that takes along, when it goes, whatever is worked out for its fixes.
    pub(crate) fn detached(&self) -> Schema {
        let (inputs, documents) = (self.inputs().to_vec(), self.documents().to_vec());
        Schema::new(self.release, self.catalog.clone(), inputs, documents)
    }

    /// The schema of inputs that a fix has made of this one's.
    pub(crate) fn mended(&self, inputs: &[Input]) -> Result<Schema, InputError> {
        let known = self.last_edited().take();
        let load = || Schema::load_with(inputs.to_vec(), known.as_ref());
        self.loaded.mended.get(inputs.to_vec(), &load)
    }

    /// The same with this one's types, for a check that reads only the documents.
    pub(crate) fn with_documents_of(&self, inputs: &[Input]) -> Result<Schema, InputError> {
        let mut documents = objects_of(inputs, self.last_edited().take().as_ref())?;
        documents.retain(|(_, object)| is_schema(&object.value));
        let (catalog, inputs) = (self.catalog.clone(), inputs.to_vec());
        Ok(Schema::new(self.release, catalog, inputs, documents))
    }

    /// A place in the document at an index, or the nearest one around it.
    pub(crate) fn span(&self, document: usize, at: Location) -> Option<Span> {
        self.loaded.spans.get((document, at.clone()), &|| {
            let (_, manifest) = self.documents().get(document)?;
            self.locator(document)?.nearest(manifest, &at)
        })
    }

    fn as_inputs(documents: &[&Manifest]) -> (Vec<Input>, Vec<(usize, Manifest)>) {
        let each = documents.iter().enumerate().map(|(index, &document)| {
            let mut document = document.clone();
            document.name = InputName::Schema;
            (document.input.clone(), (index, document))
        });
        each.unzip()
    }

    fn from_objects(
        release: Release,
        inputs: Vec<Input>,
        objects: Vec<(usize, Manifest)>,
    ) -> Result<Schema, InputError> {
        let catalog = read(release.table(), &objects)?;
        let (documents, others): (Vec<_>, Vec<_>) = objects
            .into_iter()
            .partition(|(_, object)| is_schema(&object.value));
        let other = others.first().map(|(_, object)| object);
        const FORMATS: &str = "A schema is a CRD (`kubectl get crd NAME -o yaml`), an \
                               openAPIV3Schema, a cluster's OpenAPI document or a \
                               structured-merge-diff schema. Built-in kinds need none.";
        match (documents.is_empty(), other) {
            (false, _) => Ok(Schema::new(release, catalog, inputs, documents)),
            (_, Some(object)) if !object.kind().is_empty() => {
                let message = format!(
                    "This is {}, which belongs in the live object or the config. {FORMATS}",
                    object.key()
                );
                Err(object.error(ErrorCode::WrongInput, &["kind"], message))
            }
            (_, Some(object)) => Err(object.error(
                ErrorCode::NotASchema,
                &[],
                format!("This is not a schema. {FORMATS}"),
            )),
            (_, None) => Err(InputError::new(
                ErrorCode::EmptyInput,
                InputName::Schema,
                format!("There is no schema here. {FORMATS}"),
            )),
        }
    }

    pub(crate) fn error(document: &Manifest, error: &SchemaError) -> InputError {
        document.error_at(
            ErrorCode::InvalidSchema,
            &error.location,
            format!("{error}."),
        )
    }

    pub(crate) fn release(&self) -> Release {
        self.release
    }

    pub(crate) fn catalog(&self) -> &Arc<Catalog> {
        &self.catalog
    }

    pub(crate) fn inputs(&self) -> &[Input] {
        &self.loaded.inputs
    }

    /// Each document that is a schema, with the index of its input.
    pub(crate) fn documents(&self) -> &[(usize, Manifest)] {
        &self.loaded.documents
    }
}

/// Each object, with the index of its input.
fn objects_of(
    inputs: &[Input],
    known: Option<&Arc<Parse>>,
) -> Result<Vec<(usize, Manifest)>, InputError> {
    let mut objects = Vec::new();
    for (index, input) in inputs.iter().enumerate() {
        let own = Manifest::objects_given(known, input, InputName::Schema)?;
        objects.extend(own.into_iter().map(|object| (index, object)));
    }
    Ok(objects)
}

fn read(table: &'static Table, objects: &[(usize, Manifest)]) -> Result<Arc<Catalog>, InputError> {
    let mut catalog = Catalog::new(table);
    for (_, object) in objects {
        catalog
            .add(table, &object.value)
            .map_err(|error| Schema::error(object, &error))?;
    }
    Ok(Arc::new(catalog))
}
