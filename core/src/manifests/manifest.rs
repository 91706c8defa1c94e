//! The objects in an input, and the way back from a place in one to its place in the text.

use std::sync::Arc;

use super::error::{ErrorCode, InputError};
use super::excerpt::Excerpt;
use super::fragment::sketch_of;
use super::input::{Input, InputName};
use crate::cluster::ObjectKey;
use crate::text::{
    self, Contents, Document, Duplicate, Editor, Format, Parse, Position, ReadError, ReadErrorKind,
    Source, Span, TextEdit,
};
use crate::value::{Location, MAX_DEPTH, Step, Str, Value};

/// A document of an input, or an item of a `List` in one.
#[derive(Clone, Debug)]
pub(crate) struct Manifest {
    pub value: Value,
    pub input: Input,
    pub name: InputName,
    pub duplicates: Vec<Duplicate>,
    pub format: Format,
    /// The reading of the text that it came from, unless that was a file of many.
    parse: Option<Arc<Parse>>,
    document: usize,
    /// Where the object is in its document.
    prefix: Location,
    /// That document, if it is a `List`.
    pub list: Option<Value>,
    /// For an object that was taken out of a file. Its `input` is then its own stretch of that
    /// file, or its value.
    pub origin: Option<Arc<Origin>>,
}

/// Where in a file an object was.
#[derive(Debug)]
pub(crate) struct Origin {
    pub file: String,
    /// The file's position among those that were read together.
    pub index: usize,
    /// Where the object starts, if the file is text.
    pub start: Option<Position>,
    /// The file of a chart that Helm rendered it from.
    pub template: Option<Str>,
    /// Where its own stretch of the text starts.
    offset: Option<Position>,
    /// The object as one of the whole file.
    whole: Manifest,
}

impl Origin {
    /// Where a position in the object's own text is in the file.
    pub fn in_file(&self, Position { line, column }: Position) -> Option<Position> {
        let offset = self.offset?;
        let column = if line == 1 {
            offset.column + column - 1
        } else {
            column
        };
        Some(Position {
            line: offset.line + line - 1,
            column,
        })
    }

    /// The input that the file was given as.
    pub fn input(&self) -> InputName {
        self.whole.name
    }

    /// The whole file, with the object edited to be `new`.
    pub fn file_with(&self, new: &Value) -> Option<Input> {
        self.whole
            .edited(&TextEdit::between(&self.whole.value, new))
    }
}

impl Manifest {
    /// An object that no text holds.
    pub fn of_value(value: Value, name: InputName) -> Manifest {
        let (input, prefix) = (value.clone().into(), Location::default());
        Manifest {
            value,
            input,
            name,
            duplicates: Vec::new(),
            format: Format::Yaml,
            parse: None,
            document: 0,
            prefix,
            list: None,
            origin: None,
        }
    }

    /// Each object of a file, on its own. `contents` are those of its text.
    pub(super) fn in_file(
        input: &Input,
        contents: Option<&Result<Contents, ReadError>>,
        file: &str,
        index: usize,
        name: InputName,
    ) -> Result<Vec<Manifest>, InputError> {
        let (documents, source) = match (input, contents) {
            (Input::Text(text), Some(Ok(contents))) => (
                Ok(Manifest::of_documents(
                    &contents.documents,
                    None,
                    input,
                    name,
                )),
                Some(contents.source(text)),
            ),
            (_, Some(Err(error))) => (Err(InputError::unreadable(name, error)), None),
            _ => (Manifest::documents(input, name), None),
        };
        let (objects, locator) = (Manifest::among(documents, input, name)?, Locator { source });
        let templates = if let Input::Text(text) = input {
            text::templates(text)
        } else {
            Vec::new()
        };
        let template_at = |start: Position| {
            let above = &templates[..templates.partition_point(|(line, _)| *line <= start.line)];
            above.last().map(|(_, path)| Str::from(*path))
        };
        let alone = objects.into_iter().map(|whole| {
            let (text, offset) = locator.cut(&whole).unzip();
            let mut own = Manifest {
                format: whole.format,
                list: whole.list.clone(),
                ..Manifest::of_value(whole.value.clone(), name)
            };
            own.input = text.map_or(own.input, Input::from);
            if !whole.duplicates.is_empty() {
                own.duplicates = own
                    .reread()
                    .map(|again| again.duplicates)
                    .unwrap_or_default();
            }
            let start = locator.nearest(&whole, &[]).map(|span| span.start);
            let origin = Origin {
                file: file.into(),
                index,
                start,
                template: start.and_then(template_at),
                offset,
                whole,
            };
            Manifest {
                origin: Some(Arc::new(origin)),
                ..own
            }
        });
        Ok(alone.collect())
    }

    /// The object as its input alone gives it. A stretch of a file may lean on what is around it:
    /// it may use an anchor in another item, or leave its kind to its list.
    fn reread(&self) -> Option<Manifest> {
        Manifest::objects(&self.input, self.name)
            .ok()?
            .pop()
            .filter(|again| again.value == self.value)
    }

    /// The object after a write, which its text no longer shows.
    pub fn with_value(&self, value: Value) -> Manifest {
        Manifest {
            origin: self.origin.clone(),
            ..Manifest::of_value(value, self.name)
        }
    }

    /// Each document as it is.
    pub fn documents(input: &Input, name: InputName) -> Result<Vec<Manifest>, InputError> {
        match input {
            Input::Text(text) => Parse::of(text.clone())
                .map(|parse| Manifest::of_documents(&parse.documents, Some(&parse), input, name))
                .map_err(|error| InputError::unreadable(name, &error)),
            Input::Value(Value::Null) => Ok(Vec::new()),
            Input::Value(value) if value.is_deeper_than(MAX_DEPTH) => {
                Err(InputError::unreadable(name, &ReadErrorKind::TooDeep.into()))
            }
            Input::Value(value) => Ok(vec![Manifest::of_value(value.clone(), name)]),
        }
    }

    fn of_documents(
        documents: &[Document],
        parse: Option<&Arc<Parse>>,
        input: &Input,
        name: InputName,
    ) -> Vec<Manifest> {
        let each = documents.iter().enumerate();
        each.map(|(document, read)| Manifest {
            input: input.clone(),
            duplicates: read.duplicates.clone(),
            format: read.format,
            parse: parse.cloned(),
            document,
            ..Manifest::of_value(read.value.clone(), name)
        })
        .collect()
    }

    /// Each object, with lists of objects unpacked.
    pub fn objects(input: &Input, name: InputName) -> Result<Vec<Manifest>, InputError> {
        Manifest::objects_given(None, input, name)
    }

    /// The same, for an input that may be the text of `known`, and then is not read again.
    pub fn objects_given(
        known: Option<&Arc<Parse>>,
        input: &Input,
        name: InputName,
    ) -> Result<Vec<Manifest>, InputError> {
        let documents = match known.filter(|parse| is_of(parse, input)) {
            Some(parse) => Ok(Manifest::of_documents(&parse.documents, known, input, name)),
            None => Manifest::documents(input, name),
        };
        Manifest::among(documents, input, name)
    }

    fn among(
        documents: Result<Vec<Manifest>, InputError>,
        input: &Input,
        name: InputName,
    ) -> Result<Vec<Manifest>, InputError> {
        let mut objects = Vec::new();
        let unpacked = documents.and_then(|documents| {
            // A template that has nothing to say may say `null`, which every client passes over.
            let mut documents = documents
                .into_iter()
                .filter(|document| !document.value.is_null());
            documents.try_for_each(|document| document.unpack(&mut objects))
        });
        let has_no_kind = objects.iter().all(|object| object.kind().is_empty());
        match (name == InputName::Live && has_no_kind)
            .then(|| sketch_of(input))
            .flatten()
        {
            Some(sketch) => Ok(vec![Manifest::of_value(sketch, name)]),
            None => unpacked.map(|()| objects),
        }
    }

    fn unpack(self, objects: &mut Vec<Manifest>) -> Result<(), InputError> {
        let item_kind = kind_of_items(&self.value);
        let (items, at) = match (&self.value, item_kind.and(self.value.get("items"))) {
            (Value::List(items), _) => (&items[..], self.prefix.clone()),
            (_, Some(items @ (Value::List(_) | Value::Null))) => {
                (items.items(), self.prefix.key("items"))
            }
            (Value::Map(_), _) => {
                objects.push(self);
                return Ok(());
            }
            (other, _) => {
                let message = format!(
                    "Expected an object with `apiVersion`, `kind` and `metadata`, and found only \
                     a value of type {}. Paste the YAML or JSON itself, not a file's name or a \
                     command.",
                    other.type_name()
                );
                return Err(self.error(ErrorCode::NotAnObject, &[], message));
            }
        };
        let list = self.list.as_ref().or(item_kind.map(|_| &self.value));
        let mut duplicates = vec![Vec::new(); items.len()];
        for duplicate in &self.duplicates {
            if let Some([Step::Index(index), rest @ ..]) =
                duplicate.location.strip_prefix(&at[self.prefix.len()..])
                && let Some(of_item) = duplicates.get_mut(*index)
            {
                let mut duplicate = duplicate.clone();
                duplicate.location = Location(rest.to_vec());
                of_item.push(duplicate);
            }
        }
        items
            .iter()
            .zip(duplicates)
            .enumerate()
            .try_for_each(|(index, (item, duplicates))| {
                let mut value = item.clone();
                // The items of a typed list, as the server sends one, leave their type to the list.
                if let Some(kind) = item_kind.filter(|kind| {
                    !kind.is_empty() && item.as_map().is_some() && item.get("kind").is_none()
                }) {
                    value.set("kind", kind);
                    value.copy_in(&["apiVersion"], &self.value);
                }
                Manifest {
                    value,
                    duplicates,
                    prefix: at.index(index),
                    list: list.cloned(),
                    input: self.input.clone(),
                    parse: self.parse.clone(),
                    origin: None,
                    ..self
                }
                .unpack(objects)
            })
    }

    /// Whether this is a later value of a JSON stream, and the same object as `first`.
    pub fn is_copy_of(&self, first: &Manifest) -> bool {
        self.format == Format::Json && self.prefix.is_empty() && self.key() == first.key()
    }

    /// The document that it is or is an item of.
    pub fn document(&self) -> &Value {
        self.list.as_ref().unwrap_or(&self.value)
    }

    pub fn key(&self) -> ObjectKey {
        ObjectKey::of(&self.value)
    }

    pub fn kind(&self) -> &str {
        self.value["kind"].text()
    }

    pub fn metadata(&self, key: &str) -> &str {
        self.value["metadata"][key].text()
    }

    /// Indexes the text, which costs as much as reading it: keep the result for all look-ups.
    pub fn locator(&self) -> Locator<'_> {
        let source = match (self.known_parse(), &self.input) {
            (Some(parse), _) => Some(Editor::new(parse).source(self.text())),
            (None, Input::Text(text)) => Some(Source::new(text)),
            (None, Input::Value(_)) => None,
        };
        Locator { source }
    }

    /// A locator that shares its index with the editor of this input.
    pub fn locator_with(&self, editor: Option<&Editor>) -> Locator<'_> {
        Locator {
            source: editor.map(|editor| editor.source(self.text())),
        }
    }

    /// There is none for a value, or for a text that cannot be read.
    pub fn editor(&self) -> Option<Editor> {
        let Input::Text(text) = &self.input else {
            return None;
        };
        let parse = self.known_parse().or_else(|| Parse::of(text.clone()).ok());
        parse.map(Editor::new)
    }

    fn known_parse(&self) -> Option<Arc<Parse>> {
        self.parse.clone().filter(|parse| is_of(parse, &self.input))
    }

    fn in_document(&self, steps: &[Step]) -> Location {
        Location([&self.prefix[..], steps].concat())
    }

    /// An error at a chain of keys, or as near to it as the object goes.
    pub fn error(&self, code: ErrorCode, keys: &[&str], message: impl Into<String>) -> InputError {
        self.error_at(code, &Location::of_keys(keys), message)
    }

    pub fn error_at(
        &self,
        code: ErrorCode,
        steps: &[Step],
        message: impl Into<String>,
    ) -> InputError {
        let span = self.locator().nearest(self, steps);
        let error = InputError::new(code, self.name, message);
        let Some(origin) = &self.origin else {
            return error.at(span.map(|span| span.start));
        };
        let position = span
            .and_then(|span| origin.in_file(span.start))
            .or(origin.start);
        let excerpt = span.and_then(|span| {
            Excerpt::of(
                &self.lines(),
                Span {
                    end: span.start,
                    ..span
                },
            )
        });
        InputError {
            file: Some(origin.file.clone()),
            excerpt: excerpt.map(Box::new),
            ..error.at(position)
        }
    }

    /// Its input's text, if that is text.
    pub fn text(&self) -> &str {
        match &self.input {
            Input::Text(text) => text,
            Input::Value(_) => "",
        }
    }

    pub fn lines(&self) -> Vec<&str> {
        Excerpt::lines(self.text())
    }

    /// The whole input with this object edited. Text keeps its comments and layout.
    pub fn edited(&self, edits: &[TextEdit]) -> Option<Input> {
        let (input, _) = self.edited_with(self.editor().as_ref(), edits)?;
        Some(input)
    }

    /// The same, with the editor of its input. A text comes with its reading.
    pub fn edited_with(
        &self,
        editor: Option<&Editor>,
        edits: &[TextEdit],
    ) -> Option<(Input, Option<Arc<Parse>>)> {
        let edits = edits.iter().map(|edit| match edit {
            TextEdit::Set(at, value) => TextEdit::Set(self.in_document(at), value.clone()),
            TextEdit::Remove(at) => TextEdit::Remove(self.in_document(at)),
            TextEdit::RenameKey(at, key) => TextEdit::RenameKey(self.in_document(at), key.clone()),
        });
        let edits: Vec<_> = edits.collect();
        // See `reread`.
        let stands_alone = |editor: &Editor| {
            let again = Manifest::objects_given(Some(&editor.parse), &self.input, self.name);
            again.is_ok_and(|all| all.last().is_some_and(|last| last.value == self.value))
        };
        let value = match &self.input {
            Input::Value(value) => value,
            Input::Text(_) if self.origin.is_some() && !editor.is_some_and(stands_alone) => {
                &self.value
            }
            Input::Text(_) => {
                let parse = editor?.edit(self.document, &edits)?;
                return Some((Input::Text(parse.text.clone()), Some(parse)));
            }
        };
        Some((text::apply_edits(value, &edits).into(), None))
    }
}

fn is_of(parse: &Parse, input: &Input) -> bool {
    matches!(input, Input::Text(text) if Arc::ptr_eq(text, &parse.text))
}

/// Finds places in one input's text. For a parsed value it finds none.
pub(crate) struct Locator<'a> {
    source: Option<Source<'a>>,
}

impl Locator<'_> {
    /// The place itself, or the nearest one around it.
    pub fn nearest(&self, object: &Manifest, steps: &[Step]) -> Option<Span> {
        self.source
            .as_ref()?
            .nearest(object.document, &object.in_document(steps))
    }

    /// The line on which the value ends.
    pub fn last_line(&self, object: &Manifest, steps: &[Step]) -> Option<usize> {
        self.source
            .as_ref()?
            .end_line(object.document, &object.in_document(steps))
    }

    /// The object's own stretch of the text, and where that starts.
    pub fn cut(&self, object: &Manifest) -> Option<(String, Position)> {
        self.source.as_ref()?.cut(object.document, &object.prefix)
    }

    /// A value's own text, with any quotes and escapes.
    pub fn written(&self, object: &Manifest, steps: &[Step]) -> Option<&str> {
        self.source
            .as_ref()?
            .written(object.document, &object.in_document(steps))
    }

    /// How an unquoted scalar was spelled.
    pub fn spelling(&self, object: &Manifest, steps: &[Step]) -> Option<&str> {
        self.source
            .as_ref()?
            .plain_scalar(object.document, &object.in_document(steps))
    }
}

/// For a list, the kind of its items, which is empty for a plain `List`. A custom kind may end in
/// "List" too, but its object has a name.
pub(super) fn kind_of_items(object: &Value) -> Option<&str> {
    let kind = object["kind"].text().strip_suffix("List")?;
    (kind.is_empty() || object["metadata"].get("name").is_none()).then_some(kind)
}
