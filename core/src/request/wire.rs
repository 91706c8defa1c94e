//! What the server can tell from a body's spelling, and a parsed value has forgotten.

use super::Method;
use crate::input::{Input, Locator, Pasted};
use crate::patch::Spelling;
use crate::value::{Location, Step, Trail, Value};

/// JSON is sent as it is. Only kubectl sends YAML, which it first rewrites as Go's JSON.
fn json_text(body: &Pasted) -> Option<&str> {
    let Input::Text(text) = &body.input else { return None };
    let start = text.trim_start().strip_prefix(['[', '{'])?;
    start
        .trim_start_matches(|character: char| character == '{' || character.is_whitespace())
        .starts_with('"')
        .then_some(text)
}

/// A parsed value is taken to be written as most encoders write it, which is not Go's way.
pub(super) fn spelling(body: &Pasted, method: Method) -> Spelling {
    let has_literals = |text: &str| text.contains(['<', '>', '&', '\u{2028}', '\u{2029}']);
    match &body.input {
        Input::Text(_) if method == Method::JsonPatch && !json_text(body).is_some_and(has_literals) => {
            Spelling::Escaped
        }
        _ => Spelling::Literal,
    }
}

/// The places in the object for which an update or patch spells a whole number as a float, such as `1.0`.
pub(super) fn whole_floats(body: &Pasted, method: Method) -> Vec<Location> {
    let is_candidate = |pair: &[u8]| pair[0].is_ascii_digit() && b".eE".contains(&pair[1]);
    let mut found = Vec::new();
    if matches!(method, Method::Update | Method::MergePatch | Method::JsonPatch)
        && json_text(body).is_some_and(|text| text.as_bytes().windows(2).any(is_candidate))
    {
        collect(&body.value, &Trail::Root, body, &body.locator(), &mut found);
    }
    if method == Method::JsonPatch { found.iter().filter_map(|at| target(&body.value, at)).collect() } else { found }
}

fn collect(value: &Value, trail: &Trail, body: &Pasted, locator: &Locator, found: &mut Vec<Location>) {
    if value.as_i64().is_some() {
        let location = trail.location();
        found.extend(locator.spelling(body, &location).filter(|text| text.contains(['.', 'e', 'E'])).map(|_| location));
    }
    for (index, item) in value.items().iter().enumerate() {
        collect(item, &trail.index(index), body, locator, found);
    }
    for (key, member) in value.entries() {
        collect(member, &trail.key(key), body, locator, found);
    }
}

/// Where a place in a JSON patch's `value` ends up.
fn target(patch: &Value, place: &[Step]) -> Option<Location> {
    let (operation, inside) = (patch.at(place.get(..1)?)?, place.get(2..)?);
    let parts = operation["path"].text().split('/').skip(1);
    let steps = parts.map(|part| {
        part.parse().map_or_else(|_| Step::Key(part.replace("~1", "/").replace("~0", "~").into()), Step::Index)
    });
    matches!(operation["op"].text(), "add" | "replace").then(|| Location(steps.chain(inside.iter().cloned()).collect()))
}
