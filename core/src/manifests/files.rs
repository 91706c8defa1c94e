//! The objects of several files, such as a rendered chart or a dump.

use std::sync::{Arc, OnceLock};

use super::error::{ErrorCode, InputError};
use super::input::{Input, InputName};
use super::manifest::{Manifest, kind_of_items};
use crate::text::{Contents, ReadError, Splitter};
use crate::value::Value;

/// One of several inputs, with a name by which findings and errors tell it from the others.
#[derive(Clone)]
pub struct File {
    /// Usually a path.
    pub name: String,
    /// What it holds.
    pub(crate) input: Input,
    /// Whether its objects do not count. The values of its Secrets are still masked elsewhere.
    pub is_left_out: bool,
    /// The search for Secrets and the reading of objects share one parse.
    contents: Arc<OnceLock<Result<Contents, ReadError>>>,
}

impl File {
    /// An input under a name.
    pub fn new(name: impl Into<String>, input: impl Into<Input>) -> File {
        File {
            name: name.into(),
            input: input.into(),
            is_left_out: false,
            contents: Arc::default(),
        }
    }

    /// What its text holds. `text` is that of its input.
    pub(crate) fn contents(&self, text: &str) -> &Result<Contents, ReadError> {
        self.contents.get_or_init(|| Contents::of(text))
    }

    /// Manifests as their client reads them. One with no splitter takes YAML as it is.
    pub(crate) fn split_by(
        files: &[File],
        splitter: Option<Splitter>,
    ) -> Result<Vec<File>, InputError> {
        let mut files = files.to_vec();
        for file in files.iter_mut().filter(|file| !file.is_left_out) {
            let Some(splitter) = splitter else { break };
            let split = file.input.split_by(splitter, InputName::Config);
            if let Some(input) = split.map_err(|error| file.blamed(error))? {
                *file = File::new(&file.name, input);
            }
        }
        Ok(files)
    }

    /// An error for `items` that kubectl and Helm cannot use.
    pub(crate) fn check_lists(&self) -> Result<(), InputError> {
        let fault = match &self.input {
            _ if self.is_left_out => None,
            Input::Value(value) => fault_of_items(value).map(|message| (message, None)),
            Input::Text(text) => self.contents(text).as_ref().ok().and_then(|contents| {
                let mut documents = contents.documents.iter().enumerate();
                documents.find_map(|(index, document)| {
                    let message = fault_of_items(&document.value)?;
                    Some((message, contents.source(text).nearest(index, &[])))
                })
            }),
        };
        let Some((message, span)) = fault else {
            return Ok(());
        };
        let error = InputError::new(ErrorCode::NotAnObject, InputName::Config, message);
        Err(self.blamed(error.at(span.map(|span| span.start))))
    }

    fn blamed(&self, error: InputError) -> InputError {
        InputError {
            file: Some(self.name.clone()),
            ..error
        }
    }
}

/// A template with an empty `range` leaves a list's `items` null.
fn fault_of_items(object: &Value) -> Option<&'static str> {
    if let Value::List(objects) = object {
        return objects.iter().find_map(fault_of_items);
    }
    let items = object.get("kind").and(object.get("items"))?;
    if kind_of_items(object).is_none() {
        return Some(
            "kubectl and Helm take any object with `items` at its top for a list, so this one is \
             never sent.",
        );
    }
    if items.is_null() {
        return Some(
            "This list's `items` is null, which kubectl and Helm refuse. Write `items: []`, or \
             leave the list out.",
        );
    }
    fault_of_items(items)
}

/// Objects in the order of their files. Each has its own stretch of text, so that looking up a
/// place in one, or editing it, costs nothing for the thousands around it.
#[derive(Clone, Default)]
pub(crate) struct Manifests(Vec<Manifest>);

impl Manifests {
    /// An error's position is in its file, which is named.
    pub fn read(files: &[File], name: InputName) -> Result<Manifests, InputError> {
        let mut all = Vec::new();
        for (index, file) in files
            .iter()
            .enumerate()
            .filter(|(_, file)| !file.is_left_out)
        {
            let contents = match &file.input {
                Input::Text(text) => Some(file.contents(text)),
                Input::Value(_) => None,
            };
            let objects = Manifest::in_file(&file.input, contents, &file.name, index, name);
            all.extend(objects.map_err(|error| file.blamed(error))?);
        }
        Ok(Manifests(all))
    }
}

impl std::ops::Deref for Manifests {
    type Target = [Manifest];

    fn deref(&self) -> &[Manifest] {
        &self.0
    }
}
