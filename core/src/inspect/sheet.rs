//! Objects and their fields as places in a text.

use std::collections::BTreeSet;
use std::ops::{ControlFlow, Range};

use super::object::{Merging, Object, find, find_about, managers};
use crate::cluster::ObjectKey;
use crate::explain::About;
use crate::fieldset::Path;
use crate::kinds::Kind;
use crate::manifests::{Input, InputName, Locator, Manifest};
use crate::ownership::Managers;
use crate::schema::TypeRef;
use crate::text::{Span, TextEdit};
use crate::value::{Location, Step, Value};

/// One object of a text.
#[derive(Clone)]
pub struct Sheet(Manifest);

/// The lines that an object has to itself.
#[derive(Clone, Debug)]
pub struct Stretch {
    /// How many lines come before them.
    pub lines_before: usize,
    /// Their place in the text.
    pub bytes: Range<usize>,
}

/// Finds places in a sheet's text. Making one costs as much as reading the text.
pub struct Places<'a> {
    sheet: &'a Manifest,
    locator: Locator<'a>,
}

/// Where an object's managedFields are written.
#[derive(Clone, Copy, Debug)]
pub struct ManagedFields {
    /// The line of the key.
    pub first_line: usize,
    /// The line on which the list ends.
    pub last_line: usize,
    /// How many managers it names.
    pub managers: usize,
}

impl ManagedFields {
    /// Those of each object of a text.
    pub fn all(text: &str) -> Vec<ManagedFields> {
        let sheets = Sheet::all(text);
        let locator = sheets.first().map(|first| first.0.locator());
        let of = |sheet: &Sheet| ManagedFields::of(&sheet.0, locator.as_ref()?);
        sheets.iter().filter_map(of).collect()
    }

    fn of(object: &Manifest, locator: &Locator) -> Option<ManagedFields> {
        let at = Location::of_keys(&Managers::KEYS);
        object.value.at(&at)?;
        Some(ManagedFields {
            first_line: locator.nearest(object, &at)?.start.line,
            last_line: locator.last_line(object, &at)?,
            managers: managers(&object.value).collect::<BTreeSet<_>>().len(),
        })
    }
}

impl Sheet {
    /// The objects of a text, with each `List` unpacked. A text that cannot be read has none.
    pub fn all(text: &str) -> Vec<Sheet> {
        let objects = Manifest::objects(&text.into(), InputName::Input);
        objects.into_iter().flatten().map(Sheet).collect()
    }

    /// The object.
    pub fn value(&self) -> &Value {
        &self.0.value
    }

    /// Which object it is, as far as it says.
    pub fn key(&self) -> ObjectKey {
        self.0.key()
    }

    /// `None` if the object shares a line or an anchor with another.
    pub fn stretch(&self) -> Option<Stretch> {
        let Input::Text(text) = &self.0.input else {
            return None;
        };
        let locator = self.0.locator();
        let lines_before = locator.nearest(&self.0, &[])?.start.line - 1;
        let offset = |lines| {
            text.split_inclusive('\n')
                .take(lines)
                .map(str::len)
                .sum::<usize>()
        };
        let start = offset(lines_before);
        let mut end = offset(locator.last_line(&self.0, &[])?);
        // An item of a JSON list ends in a comma.
        if let Some(bare) = text.get(start..end)?.trim_end().strip_suffix("},") {
            end = start + bare.len() + 1;
        }
        let stands_alone =
            matches!(&Sheet::all(&text[start..end])[..], [only] if only.value() == self.value());
        stands_alone.then_some(Stretch {
            lines_before,
            bytes: start..end,
        })
    }

    /// The whole text, with another object in place of this one.
    pub fn replaced(&self, object: Value) -> Option<Input> {
        self.0.edited(&[TextEdit::Set(Location::default(), object)])
    }

    /// The way to places in the object.
    pub fn places(&self) -> Places<'_> {
        Places {
            sheet: &self.0,
            locator: self.0.locator(),
        }
    }
}

impl Places<'_> {
    /// Where a field is. It is looked up by the type of `like`, since a patch names no kind.
    pub fn of(&self, about: &About, like: &Object) -> Option<Span> {
        let location = find_about(&self.sheet.value, like.kind.ty(), about)?;
        self.locator.nearest(self.sheet, &location)
    }

    /// `None` if the object has no managedFields.
    pub fn managed_fields(&self) -> Option<ManagedFields> {
        ManagedFields::of(self.sheet, &self.locator)
    }

    /// The first line of each list and atomic map, in the type of `like`, up to a number of them.
    /// A field comes before those inside it.
    pub fn merge_rules(&self, like: &Object, limit: usize) -> Vec<(usize, Merging)> {
        let mut rules = Vec::new();
        let mut add = |location: &[Step], merging| {
            let span = self.locator.nearest(self.sheet, location);
            rules.extend(span.map(|span| (span.start.line, merging)));
            if rules.len() < limit {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        };
        let _ = visit_rules(
            &self.sheet.value,
            like.kind.ty(),
            &Location::default(),
            &mut add,
        );
        rules
    }
}

fn visit_rules(
    value: &Value,
    ty: TypeRef,
    at: &Location,
    visit: &mut dyn FnMut(&[Step], Merging) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if value.is_scalar() || value.is_null() || *at == Location::of_keys(&Managers::KEYS) {
        return ControlFlow::Continue(());
    }
    let merging = Merging::of(value, ty);
    let is_whole = merging.is_whole();
    if !matches!(merging, Merging::Scalar | Merging::Map) {
        visit(at, merging)?;
    }
    if !is_whole {
        for (key, member) in value.entries() {
            visit_rules(member, ty.member(key), &at.key(key), visit)?;
        }
        for (index, item) in value.items().iter().enumerate() {
            visit_rules(item, ty.item(), &at.index(index), visit)?;
        }
    }
    ControlFlow::Continue(())
}

impl Object {
    /// Where in its text a CRD or a bare schema declares one of the object's fields.
    pub fn declaration(&self, path: &Path) -> Option<Span> {
        let mut documents = self.types.schema.as_ref()?.documents().iter();
        let (document, mut place) = documents.find_map(|(_, document)| {
            Some((document, schema_root(&document.value, &self.kind)?))
        })?;
        for step in find(self.value(), self.kind.ty(), path)?.iter() {
            let places = match step {
                Step::Key(name) => vec![
                    place.key("properties").key(name),
                    place.key("additionalProperties"),
                ],
                Step::Index(_) => vec![place.key("items")],
            };
            place = places
                .into_iter()
                .find(|place| document.value.at(place).is_some())?;
        }
        document.locator().nearest(document, &place)
    }
}

/// Where a document has the `openAPIV3Schema` of a kind.
fn schema_root(document: &Value, kind: &Kind) -> Option<Location> {
    if document.get("properties").is_some() {
        return Some(Location::default());
    }
    let spec = &document["spec"];
    if spec["names"]["kind"].text() != kind.name.as_str() || spec["group"].text() != kind.group() {
        return None;
    }
    let name = kind.api_version.rsplit('/').next()?;
    let index = spec["versions"]
        .items()
        .iter()
        .position(|version| version["name"].text() == name)?;
    Some(
        Location::of_keys(&["spec", "versions"])
            .index(index)
            .key("schema")
            .key("openAPIV3Schema"),
    )
}
