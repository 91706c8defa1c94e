//! What the server can tell from a body's spelling, and a parsed value has forgotten.

use std::cell::LazyCell;

use crate::clients::Client;
use crate::kinds::Kind;
use crate::manifests::{Input, Manifest};
use crate::server::{PatchType, Spelling, Verb};
use crate::text::Format;
use crate::value::{Escaping, Location, Step, Trail, Value};

const JSON_PATCH: Verb = Verb::Patch(PatchType::Json);

pub(crate) fn of(body: &Manifest, client: &Client, kind: &Kind) -> Spelling {
    let mut spelling = Spelling {
        duplicates: body.duplicates.clone(),
        ..Spelling::default()
    };
    // Any other client encodes the body again.
    if let Client::Api(verb) = *client {
        spelling.respelled_tests = respelled_tests(body, verb);
        spelling.whole_floats = if kind.is_builtin() {
            Vec::new()
        } else {
            whole_floats(body, verb)
        };
    }
    spelling
}

/// JSON is sent as it is. Only kubectl sends YAML, which it first rewrites as Go's JSON.
fn json_text(body: &Manifest) -> Option<&str> {
    let Input::Text(text) = &body.input else {
        return None;
    };
    let start = text.trim_start().strip_prefix(['[', '{'])?;
    start
        .trim_start_matches(|character: char| character == '{' || character.is_whitespace())
        .starts_with('"')
        .then_some(text)
}

/// In a JSON patch with a test, the operations whose value is not spelled as Go would spell it. A parsed
/// value is taken to be written as most encoders write it, which leaves `<`, `>` and `&` as they
/// are. Keys are decoded before they are compared, so they do not count.
fn respelled_tests(body: &Manifest, verb: Verb) -> Vec<usize> {
    let is_yaml = matches!(body.input, Input::Text(_)) && body.format != Format::Json;
    if verb != JSON_PATCH || is_yaml {
        return Vec::new();
    }
    let locator = LazyCell::new(|| body.locator());
    let is_respelled = |value: &Value, location: &Location| {
        let written = locator
            .written(body, location)
            .map_or_else(|| value.to_string(), str::to_owned);
        written != value.to_json(Escaping::Html)
    };
    let operations = body.value.items();
    if !operations.iter().any(|one| one["op"].text() == "test") {
        return Vec::new();
    }
    let respelled = operations.iter().enumerate().filter(|(index, operation)| {
        let mut found = Vec::new();
        scalars(
            &operation["value"],
            &Trail::Root.index(*index).key("value"),
            &is_respelled,
            &mut found,
        );
        !found.is_empty()
    });
    respelled.map(|(index, _)| index).collect()
}

/// The places in the object for which a create, update or patch spells a whole number as a float, such as
/// `1.0`.
fn whole_floats(body: &Manifest, verb: Verb) -> Vec<Location> {
    let is_candidate = |pair: &[u8]| pair[0].is_ascii_digit() && b".eE".contains(&pair[1]);
    let mut found = Vec::new();
    if matches!(
        verb,
        Verb::Create | Verb::Update | Verb::Patch(PatchType::Merge | PatchType::Json)
    ) && json_text(body).is_some_and(|text| text.as_bytes().windows(2).any(is_candidate))
    {
        let locator = body.locator();
        let is_whole_float = |value: &Value, location: &Location| {
            value
                .as_i64()
                .and(locator.spelling(body, location))
                .is_some_and(|text| text.contains(['.', 'e', 'E']))
        };
        scalars(&body.value, &Trail::Root, &is_whole_float, &mut found);
    }
    if verb == JSON_PATCH {
        found
            .iter()
            .filter_map(|at| target(&body.value, at))
            .collect()
    } else {
        found
    }
}

/// Collects the places of the scalars that pass a test.
fn scalars(
    value: &Value,
    trail: &Trail,
    test: &dyn Fn(&Value, &Location) -> bool,
    found: &mut Vec<Location>,
) {
    if value.is_scalar() {
        found.extend(Some(trail.location()).filter(|location| test(value, location)));
    }
    for (index, item) in value.items().iter().enumerate() {
        scalars(item, &trail.index(index), test, found);
    }
    for (key, member) in value.entries() {
        scalars(member, &trail.key(key), test, found);
    }
}

/// Where a place in a JSON patch's `value` ends up.
fn target(patch: &Value, place: &[Step]) -> Option<Location> {
    let (operation, inside) = (patch.at(place.get(..1)?)?, place.get(2..)?);
    let parts = operation["path"].text().split('/').skip(1);
    let steps = parts.map(|part| {
        part.parse().map_or_else(
            |_| Step::Key(part.replace("~1", "/").replace("~0", "~").into()),
            Step::Index,
        )
    });
    matches!(operation["op"].text(), "add" | "replace")
        .then(|| Location(steps.chain(inside.iter().cloned()).collect()))
}
