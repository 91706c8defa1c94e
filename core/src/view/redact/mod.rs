//! Takes Secret values out of a document before it is shared.
//!
//! Each distinct value gets one placeholder, encoded or not as its place demands, so that the same writes still
//! conflict and the same ones do not. Whatever cannot be shown to be safe is left out.

mod layout;
#[cfg(test)]
mod tests;

use super::model::Document;
use super::words::count;
use crate::kinds::{decode_base64, encode_base64};
use crate::manifests::{InputName, Manifest};
use crate::text::{TextEdit, apply_edits, read};
use crate::value::{Location, Step, Value};

const WITHHELD: &str = "# Left out: this text could not be read, and may have held Secret values.\n";
/// The members of a Secret that hold no value. Any other is redacted, so that a misspelt `stringData` is too.
const HARMLESS: [&str; 5] = ["apiVersion", "kind", "metadata", "type", "immutable"];
/// Looking for more values than this in a text costs more than its comments are worth.
const MAX_SOUGHT: usize = 200;

#[derive(Default)]
struct Redactor {
    /// The plain values. A first pass collects them, and their order then numbers the placeholders.
    values: Vec<Vec<u8>>,
    /// Sorted by value, with each one's number. Empty in the first pass.
    numbers: Vec<(Vec<u8>, usize)>,
    /// Whether a text that names no kind, as a patch does not, may be about a Secret.
    suspects_all: bool,
    withheld: usize,
}

/// Returns what was done, in words.
pub(super) fn redact(document: &mut Document) -> String {
    let mut texts = vec![&mut document.schema, &mut document.live];
    for write in &mut document.steps {
        texts.extend(write.schema.as_mut().into_iter().chain([&mut write.body]));
    }
    let read_all = texts.iter().map(|text| objects(text).filter(|objects| !may_hide_secret(text, objects)));
    let objects: Vec<Option<Vec<Manifest>>> = read_all.collect();
    let kinds = || objects.iter().flatten().flatten().map(Manifest::kind).filter(|kind| !kind.is_empty());
    let is_named = |(text, objects): (&&mut String, &Option<_>)| objects.is_none() && mentions_secret(text);
    let suspects_all = kinds().any(is_secret) || kinds().next().is_none() || texts.iter().zip(&objects).any(is_named);

    let mut redactor = Redactor { suspects_all, ..Redactor::default() };
    objects.iter().flatten().flatten().for_each(|object| drop(redactor.edits(&object.value)));
    redactor.numbers = std::mem::take(&mut redactor.values).into_iter().zip(1..).collect();
    redactor.numbers.sort_by(|a, b| a.0.cmp(&b.0));
    redactor.numbers.dedup_by(|later, first| later.0 == first.0);
    for (text, objects) in texts.iter_mut().zip(&objects) {
        match objects {
            Some(objects) => redactor.rewrite(text, objects),
            None if suspects_all => (**text, redactor.withheld) = (WITHHELD.into(), redactor.withheld + 1),
            None => {}
        }
    }
    let mut note = match redactor.numbers.len() {
        0 => "No Secret values were found. Other objects are shared as they are, so check them for credentials.".into(),
        found => format!(
            "{} replaced, equal ones alike. Other objects are shared as they are.",
            count(found, "Secret value")
        ),
    };
    if texts.iter().any(|text| text.contains(layout::LEFT_OUT)) {
        note += " Comments and commands near a Secret are left out.";
    }
    if redactor.withheld > 0 {
        note += &format!(" Left out, for being unreadable and perhaps secret: {}.", count(redactor.withheld, "text"));
    }
    note
}

fn objects(text: &str) -> Option<Vec<Manifest>> {
    Manifest::objects(&text.into(), InputName::Input).ok()
}

/// With no `---` after it, a Secret runs into the next object, whose `kind` wins.
fn may_hide_secret(text: &str, objects: &[Manifest]) -> bool {
    let kind = Location::of_keys(&["kind"]);
    let has_two_kinds = |object: &Manifest| object.duplicates.iter().any(|duplicate| duplicate.location == kind);
    objects.iter().any(|object| has_two_kinds(object) && !is_secret(object.kind())) && mentions_secret(text)
}

/// A Secret that is commented out, or a command that makes one, is in no object.
fn has_secret_beside_objects(text: &str) -> bool {
    text.lines().any(|line| {
        let comment = line.split_once('#').map_or("", |(_, comment)| comment);
        comment.contains("kind") && mentions_secret(comment) || line.contains("create secret")
    })
}

fn is_secret(kind: &str) -> bool {
    kind.eq_ignore_ascii_case("secret")
}

fn mentions_secret(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    text.split(|character: char| !character.is_ascii_alphabetic())
        .any(|word| matches!(word, "secret" | "secretlist" | "stringdata"))
}

impl Redactor {
    fn rewrite(&mut self, text: &mut String, objects: &[Manifest]) {
        let edits = |object: &Manifest| {
            Some(self.edits(&object.value)).filter(|edits| !edits.is_empty() || is_secret(object.kind()))
        };
        let edits: Vec<layout::Edits> = objects.iter().map(edits).collect();
        let is_beside = has_secret_beside_objects(text);
        if is_beside || edits.iter().any(Option::is_some) {
            *text = layout::rewrite(text, objects, &edits, &|text| is_beside || self.may_quote(text));
        }
    }

    fn may_quote(&self, text: &str) -> bool {
        let quotes = |value| text.contains(&*String::from_utf8_lossy(value)) || text.contains(&encode_base64(value));
        self.numbers.len() > MAX_SOUGHT || self.numbers.iter().any(|(value, _)| quotes(value))
    }

    /// For an object, a merge patch, or one operation of a JSON patch.
    fn edits(&mut self, object: &Value) -> Vec<TextEdit> {
        let (mut edits, kind) = (Vec::new(), object["kind"].text());
        if object.get("op").is_some() && kind.is_empty() && self.suspects_all {
            let keys = object["path"].text().split('/').skip(1).map(|key| key.replace("~1", "/").replace("~0", "~"));
            let place = Location(keys.map(|key| Step::Key(key.as_str().into())).collect());
            self.walk(&object["value"], &place, &Location::of_keys(&["value"]), &mut edits);
        } else if is_secret(kind) || kind.is_empty() && self.suspects_all && !crate::schema::is_schema(object) {
            self.walk(object, &Location::default(), &Location::default(), &mut edits);
        }
        edits
    }

    /// `place` is where the value is in a Secret, and `at` where it is in the text's object.
    fn walk(&mut self, value: &Value, place: &Location, at: &Location, edits: &mut Vec<TextEdit>) {
        for (key, member) in value.entries().iter().filter(|(key, _)| !matches!(key.as_str(), "$patch" | "$retainKeys"))
        {
            self.walk(member, &place.key(key), &at.key(key), edits);
        }
        for (index, item) in value.items().iter().enumerate() {
            self.walk(item, &place.index(index), &at.index(index), edits);
        }
        let key = |depth: usize| if let Some(Step::Key(key)) = place.get(depth) { key.as_str() } else { "" };
        let replacement = match (key(0), key(1)) {
            _ if !value.is_scalar() || value.as_str() == Some("") => None,
            ("metadata", "annotations") => self.annotation(value.text()),
            (first, _) if HARMLESS.contains(&first) || first.starts_with("$setElementOrder") => None,
            // A patch that names no kind may as well be for a Deployment.
            ("spec" | "status", _) => None,
            (first, _) => Some(self.placeholder(value, first == "data")),
        };
        edits.extend(replacement.map(|replacement| TextEdit::Set(at.clone(), replacement)));
    }

    /// kubectl and several deployment tools keep a copy of the whole object in an annotation.
    fn annotation(&mut self, text: &str) -> Option<Value> {
        let lower = text.to_ascii_lowercase();
        if !text.trim_start().starts_with('{') && !lower.contains("data:") {
            return None;
        }
        let copy = read(text)
            .ok()
            .filter(|read| read.len() == 1 && read[0].duplicates.is_empty())
            .and_then(|mut read| read.pop());
        let Some(copy) = copy.map(|copy| copy.value) else { return Some(self.placeholder(&text.into(), false)) };
        let mut edits = Vec::new();
        self.walk(&copy, &Location::default(), &Location::default(), &mut edits);
        let json = apply_edits(&copy, &edits).to_json(crate::value::Escaping::Html);
        (!edits.is_empty()).then(|| (json + if text.ends_with('\n') { "\n" } else { "" }).into())
    }

    /// It keeps the value's type, and base64 that is broken stays broken, so that the server's verdict is the same.
    fn placeholder(&mut self, value: &Value, is_encoded: bool) -> Value {
        let text = value.as_str().map_or_else(|| value.to_string(), String::from);
        let decoded = decode_base64(&text).ok().filter(|_| is_encoded && value.as_str().is_some());
        let plain = decoded.clone().unwrap_or(text.into_bytes());
        let number = self.numbers.get(self.numbers.partition_point(|known| known.0 < plain)).map_or(0, |known| known.1);
        let stand_in =
            if plain.starts_with(b"{") { format!("{{\"redacted\":{number}}}") } else { format!("redacted-{number}") };
        self.values.push(plain);
        match (value, decoded) {
            (Value::String(_), Some(_)) => encode_base64(stand_in.as_bytes()).into(),
            (Value::String(_), None) => stand_in.into(),
            _ => Value::Int(number as i64),
        }
    }
}
