//! All about one field.

use super::dropping;
use super::marks::span;
use super::model::{Field, Pane, Spot};
use super::rows::owners_at;
use super::stage::Stage;
use super::subject::{Subject, find, type_at};
use super::words::{brief, labels, merging};
use crate::fieldset::Path;
use crate::kinds::Kind;
use crate::manifests::{Manifest, Schema};
use crate::ownership::{NEVER_OWNED, Operation, Owner};
use crate::typed::path_of;
use crate::value::{Location, Step, Value};

/// A field's value and owners at one moment.
pub(super) fn look_up(subject: &Subject, path: &str) -> Option<(Value, Vec<Owner>)> {
    let ty = subject.kind()?.ty();
    let location = find(&subject.value, ty, path)?;
    Some((subject.value.at(&location)?.clone(), subject.managers().holders(&subject.value, &location, ty)))
}

pub(super) fn details(stage: &Stage, path: &str) -> Option<Field> {
    let subject = stage.after()?;
    let (kind, sent) = (subject.kind()?, stage.sheets.body.as_ref().map(|body| &body.value));
    let ty = kind.ty();
    // A line may show a field that the write removes, or would have added.
    let mut objects = [Some(&subject.value), stage.before().map(|before| &before.value), sent].into_iter().flatten();
    let (object, location) = objects.find_map(|object| Some((object, find(object, ty, path)?)))?;
    let (elements, owned) = path_of(object, &location, ty);
    let whole = Path::from(&elements[..owned]);
    let value = object.at(&location[..owned])?;
    let (_, rule) = merging(value, type_at(ty, &location[..owned]));
    let now = look_up(subject, path);
    let unowned = match () {
        _ if now.is_none() => "Nobody: the object does not have it at this step.",
        _ if NEVER_OWNED.contains(&elements) => "Nobody: the server never tracks this field.",
        _ if owners_at(stage, path).ends_with("default") => {
            "Nobody: it is a default, and anyone may set it without a conflict."
        }
        _ if !type_at(ty, &location[..owned]).shape(value).is_leaf() => {
            "Nobody as a whole. What is inside has its own owners."
        }
        _ => "Nobody, so anyone may set it without a conflict.",
    };
    let finder = stage.sheets.finder();
    let spots = [Pane::Body, Pane::Live].into_iter().filter_map(|pane| finder.spot(pane, ty, path));
    let in_schema = stage.current().schema.as_ref().and_then(|schema| schema_spot(schema, &kind, &location));
    Some(Field {
        path: path.into(),
        owners: now
            .iter()
            .flat_map(|(_, owners)| owners)
            .map(|owner| (stage.tag(&owner.manager), how(owner)))
            .collect(),
        unowned: unowned.into(),
        merging: if owned < elements.len() { format!("It is part of `{whole}`. {rule}") } else { rule },
        history: history(stage, path),
        dropping: now
            .filter(|_| !NEVER_OWNED.contains(&elements))
            .and_then(|(_, owners)| dropping::effect(stage, &elements, owned, &owners)),
        spots: spots.chain(in_schema).collect(),
    })
}

fn how(owner: &Owner) -> String {
    let mut words = if owner.operation == Operation::Apply { "by apply" } else { "by an update or patch" }.to_owned();
    words.extend((!owner.subresource.is_empty()).then(|| format!(" to {}", owner.subresource)));
    words += &format!(" in {}", owner.api_version);
    words.extend(owner.time.map(|time| format!(", last at {time}")));
    words
}

fn history(stage: &Stage, path: &str) -> Vec<(usize, String)> {
    let (mut history, mut last) = (Vec::new(), None);
    for (steps, subject) in stage.states.iter().enumerate() {
        let now =
            subject.as_ref().and_then(|subject| look_up(subject, path)).map(|(value, owners)| (value, labels(&owners)));
        let words = match (&last, &now) {
            _ if last == now => continue,
            (_, None) => "removed.".into(),
            (Some((old, _)), Some((value, owners))) if old == value => format!("same value, now owned by {owners}."),
            (_, Some((value, owners))) => format!("`{}`, owned by {owners}.", brief(value)),
        };
        history.push((steps, words));
        last = now;
    }
    history
}

/// Where a CRD or a bare schema declares the field.
fn schema_spot(schema: &Schema, kind: &Kind, location: &[Step]) -> Option<Spot> {
    let root = |document: &Manifest| {
        let spec = &document.value["spec"];
        if document.value.get("properties").is_some() {
            return Some(Location::default());
        }
        let is_own = spec["names"]["kind"].text() == kind.name.as_str() && spec["group"].text() == kind.group();
        let name = kind.api_version.rsplit('/').next().filter(|_| is_own)?;
        let index = spec["versions"].items().iter().position(|version| version["name"].text() == name)?;
        Some(Location::of_keys(&["spec", "versions"]).index(index).key("schema").key("openAPIV3Schema"))
    };
    let (document, root) = schema.documents().iter().find_map(|(_, document)| Some((document, root(document)?)))?;
    let place = location.iter().try_fold(root, |at, step| {
        let places = match step {
            Step::Key(name) => vec![at.key("properties").key(name), at.key("additionalProperties")],
            Step::Index(_) => vec![at.key("items")],
        };
        places.into_iter().find(|place| document.value.at(place).is_some())
    })?;
    Some(Spot { pane: Pane::Schema, span: span(document.locator().nearest(document, &place)?) })
}
