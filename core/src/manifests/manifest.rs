//! The objects in an input, and the way back from a place in one to its place in the text.

use super::{Input, InputError, InputName};
use crate::schema::group_of;
use crate::text::{self, Duplicate, Format, Position, ReadErrorKind, Source, Span, TextEdit};
use crate::value::{Location, MAX_DEPTH, Step, Value};

/// A document of an input, or an item of a `List` in one.
#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    pub value: Value,
    pub input: Input,
    pub name: InputName,
    pub duplicates: Vec<Duplicate>,
    pub format: Format,
    document: usize,
    /// Where the object is in its document.
    prefix: Location,
}

impl Manifest {
    /// Each document as it is.
    pub fn documents(input: &Input, name: InputName) -> Result<Vec<Manifest>, InputError> {
        let pasted = |document, value, duplicates, format| Manifest {
            format,
            value,
            input: input.clone(),
            name,
            duplicates,
            document,
            prefix: Location::default(),
        };
        match input {
            Input::Text(text) => {
                let documents = text::read(text).map_err(|error| InputError::unreadable(name, &error))?;
                Ok(documents
                    .into_iter()
                    .enumerate()
                    .map(|(index, read)| pasted(index, read.value, read.duplicates, read.format))
                    .collect())
            }
            Input::Value(Value::Null) => Ok(Vec::new()),
            Input::Value(value) if value.is_deeper_than(MAX_DEPTH) => {
                Err(InputError::unreadable(name, &ReadErrorKind::TooDeep.into()))
            }
            Input::Value(value) => Ok(vec![pasted(0, value.clone(), Vec::new(), Format::Yaml)]),
        }
    }

    /// Each object, with lists of objects unpacked.
    pub fn objects(input: &Input, name: InputName) -> Result<Vec<Manifest>, InputError> {
        let mut objects = Vec::new();
        Manifest::documents(input, name)?.into_iter().try_for_each(|document| document.unpack(&mut objects))?;
        Ok(objects)
    }

    /// Each object of a text, and the way to their places.
    pub fn located(text: &str, name: InputName) -> Result<(Vec<Manifest>, Locator<'_>), InputError> {
        let (documents, source) = Source::read(text).map_err(|error| InputError::unreadable(name, &error))?;
        let (input, mut objects) = (Input::from(text), Vec::new());
        for (document, text::Document { value, duplicates, format }) in documents.into_iter().enumerate() {
            let prefix = Location::default();
            Manifest { value, input: input.clone(), name, duplicates, format, document, prefix }
                .unpack(&mut objects)?;
        }
        Ok((objects, Locator { source: Some(source) }))
    }

    fn unpack(self, objects: &mut Vec<Manifest>) -> Result<(), InputError> {
        let item_kind =
            self.value["kind"].text().strip_suffix("List").filter(|_| self.value["metadata"].get("name").is_none());
        let (items, at) = match (&self.value, item_kind.and(self.value.get("items"))) {
            (Value::List(items), _) => (&items[..], self.prefix.clone()),
            (_, Some(items @ (Value::List(_) | Value::Null))) => (items.items(), self.prefix.key("items")),
            (Value::Map(_), _) => {
                objects.push(self);
                return Ok(());
            }
            (other, _) => {
                let message = format!(
                    "Expected an object with `apiVersion`, `kind` and `metadata`, and found only a value of type {}. Paste the \
                     YAML or JSON itself, not a file's name or a command.",
                    other.type_name()
                );
                return Err(self.error("not-an-object", &[], message));
            }
        };
        let mut duplicates = vec![Vec::new(); items.len()];
        for duplicate in &self.duplicates {
            if let Some([Step::Index(index), rest @ ..]) = duplicate.location.strip_prefix(&at[self.prefix.len()..])
                && let Some(of_item) = duplicates.get_mut(*index)
            {
                let mut duplicate = duplicate.clone();
                duplicate.location = Location(rest.to_vec());
                of_item.push(duplicate);
            }
        }
        items.iter().zip(duplicates).enumerate().try_for_each(|(index, (item, duplicates))| {
            let mut value = item.clone();
            // The items of a typed list, as the server sends one, leave their type to the list.
            if let Some(kind) =
                item_kind.filter(|kind| !kind.is_empty() && item.as_map().is_some() && item.get("kind").is_none())
            {
                value.set("kind", kind);
                value.copy_in(&["apiVersion"], &self.value);
            }
            Manifest { value, duplicates, prefix: at.index(index), input: self.input.clone(), ..self }.unpack(objects)
        })
    }

    /// Whether this is a later value of a JSON stream, and the same object as `first`.
    pub fn is_copy_of(&self, first: &Manifest) -> bool {
        self.format == Format::Json
            && self.prefix.is_empty()
            && self.group() == first.group()
            && self.title() == first.title()
    }

    pub fn group(&self) -> &str {
        group_of(self.value["apiVersion"].text())
    }

    pub fn kind(&self) -> &str {
        self.value["kind"].text()
    }

    pub fn metadata(&self, key: &str) -> &str {
        self.value["metadata"][key].text()
    }

    /// `Deployment default/web`.
    pub fn title(&self) -> String {
        let kind = if self.kind().is_empty() { "an object with no kind" } else { self.kind() };
        let slash = if self.metadata("namespace").is_empty() { "" } else { "/" };
        format!("{kind} {}{slash}{}", self.metadata("namespace"), self.metadata("name")).trim_end().to_owned()
    }

    /// Indexes the text, which costs as much as reading it: keep the result for all look-ups.
    pub fn locator(&self) -> Locator<'_> {
        let source = match &self.input {
            Input::Text(text) => Some(Source::new(text)),
            Input::Value(_) => None,
        };
        Locator { source }
    }

    fn in_document(&self, steps: &[Step]) -> Location {
        Location([&self.prefix[..], steps].concat())
    }

    /// An error at a chain of keys, or as near to it as the object goes.
    pub fn error(&self, code: &str, keys: &[&str], message: impl Into<String>) -> InputError {
        self.error_at(code, &Location::of_keys(keys), message)
    }

    pub fn error_at(&self, code: &str, steps: &[Step], message: impl Into<String>) -> InputError {
        InputError::new(code, self.name, self.locator().nearest(self, steps).map(|span| span.start), message)
    }

    /// The whole input with this object edited. Text keeps its comments and layout.
    pub fn edited(&self, edits: &[TextEdit]) -> Option<Input> {
        let edits = edits.iter().map(|edit| match edit {
            TextEdit::Set(at, value) => TextEdit::Set(self.in_document(at), value.clone()),
            TextEdit::Remove(at) => TextEdit::Remove(self.in_document(at)),
            TextEdit::RenameKey(at, key) => TextEdit::RenameKey(self.in_document(at), key.clone()),
        });
        let edits: Vec<_> = edits.collect();
        match &self.input {
            Input::Text(text) => text::edit(text, self.document, &edits).map(Input::from),
            Input::Value(value) => Some(text::apply_edits(value, &edits).into()),
        }
    }
}

/// Finds places in one input's text. For a parsed value it finds none.
pub(crate) struct Locator<'a> {
    source: Option<Source<'a>>,
}

impl Locator<'_> {
    /// The place itself, or the nearest one around it.
    pub fn nearest(&self, object: &Manifest, steps: &[Step]) -> Option<Span> {
        self.source.as_ref()?.nearest(object.document, &object.in_document(steps))
    }

    /// The line on which the value ends.
    pub fn last_line(&self, object: &Manifest, steps: &[Step]) -> Option<usize> {
        self.source.as_ref()?.end_line(object.document, &object.in_document(steps))
    }

    /// The object's own stretch of the text, and where that starts.
    pub fn cut(&self, object: &Manifest) -> Option<(String, Position)> {
        self.source.as_ref()?.cut(object.document, &object.prefix)
    }

    /// A value's own text, with any quotes and escapes.
    pub fn written(&self, object: &Manifest, steps: &[Step]) -> Option<&str> {
        self.source.as_ref()?.written(object.document, &object.in_document(steps))
    }

    /// How an unquoted scalar was spelled.
    pub fn spelling(&self, object: &Manifest, steps: &[Step]) -> Option<&str> {
        self.source.as_ref()?.plain_scalar(object.document, &object.in_document(steps))
    }
}
