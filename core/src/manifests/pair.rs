//! Picks the live object and the body that belong together.

use super::error::{ErrorCode, InputError};
use super::input::InputName;
use super::manifest::Manifest;
use crate::schema::is_schema;

fn titles<'a>(objects: impl ExactSizeIterator<Item = &'a Manifest>) -> String {
    const SHOWN: usize = 8;
    let more = objects.len().saturating_sub(SHOWN);
    let titles = objects
        .take(SHOWN)
        .map(|object| object.key().to_string())
        .chain((more > 0).then(|| format!("and {more} more")));
    titles.collect::<Vec<_>>().join(", ")
}

/// The only object of an input.
pub(crate) fn single(mut objects: Vec<Manifest>, name: InputName) -> Result<Manifest, InputError> {
    if let Some(second) = objects.get(1) {
        let message = format!(
            "There are {} objects here: {}. Keep the one that you mean.",
            objects.len(),
            titles(objects.iter())
        );
        return Err(second.error(ErrorCode::SeveralObjects, &[], message));
    }
    objects.pop().ok_or_else(|| {
        InputError::new(
            ErrorCode::EmptyInput,
            name,
            "There is no object here. Paste one as YAML or JSON.",
        )
    })
}

/// Whether a body could be meant for a live object. What either leaves out matches anything.
fn belongs(live: &Manifest, body: &Manifest, is_scale: bool) -> bool {
    let (live, mut meant) = (live.key(), body.key());
    if is_scale && !["Scale", ""].contains(&body.kind()) {
        return false;
    }
    if is_scale || body.value["apiVersion"].text().is_empty() {
        meant.group = live.group.clone();
    }
    if is_scale || meant.kind.is_empty() || live.kind.is_empty() {
        meant.kind = live.kind.clone();
    }
    if meant.name.is_empty() || live.name.is_empty() {
        meant.name = live.name.clone();
    }
    meant.may_be(&live)
}

/// The one pair of the same group, kind and name. A scale write's body is a `Scale`, so there only
/// the names must agree.
pub(crate) fn pair(
    mut lives: Vec<Manifest>,
    bodies: Vec<Manifest>,
    name: InputName,
    is_scale: bool,
) -> Result<(Option<Manifest>, Manifest), InputError> {
    if lives.is_empty() || bodies.is_empty() {
        return Ok((None, single(bodies, name)?));
    }
    const ENOUGH: usize = 9;
    lives.sort_by(|a, b| (a.metadata("name"), a.kind()).cmp(&(b.metadata("name"), b.kind())));
    let candidates = |body: &Manifest| match body.metadata("name") {
        "" if bodies.len() == 1 || lives.len() == 1 => &lives[..],
        name => {
            let named = &lives[lives.partition_point(|live| live.metadata("name") < name)..];
            &named[..named.partition_point(|live| live.metadata("name") == name)]
        }
    };
    let pairs = bodies.iter().flat_map(|body| {
        candidates(body)
            .iter()
            .filter(move |live| belongs(live, body, is_scale))
            .map(move |live| (live, body))
    });
    match pairs.take(ENOUGH).collect::<Vec<_>>().as_slice() {
        [(live, body)] => Ok((Some((*live).clone()), (*body).clone())),
        [] => Err(mismatch(&lives, &bodies, is_scale)),
        several => {
            let matched = titles(several.iter().map(|pair| pair.0));
            let message = format!(
                "Several objects match a live object: {matched}. Keep the one that you mean in \
                 either input."
            );
            Err(several[1].1.error(ErrorCode::SeveralObjects, &[], message))
        }
    }
}

fn mismatch(lives: &[Manifest], bodies: &[Manifest], is_scale: bool) -> InputError {
    let (live, body) = (&lives[0], &bodies[0]);
    let all_schemas = |objects: &[Manifest]| objects.iter().all(|object| is_schema(&object.value));
    if all_schemas(lives) != all_schemas(bodies) {
        let misplaced = if all_schemas(lives) { live } else { body };
        return misplaced.error(
            ErrorCode::WrongInput,
            &["kind"],
            "This is a schema, not the object that is written to. Give it as the schema.",
        );
    }
    if live.kind().is_empty() {
        let message = "The live object has no `kind`. Paste it as `kubectl get -o yaml \
                       --show-managed-fields` prints it, or leave it out to create the object.";
        return live.error(ErrorCode::MissingIdentity, &[], message);
    }
    let (keys, remedy): (&[&str], _) = match () {
        _ if is_scale && body.kind() != "Scale" => (
            &["kind"],
            "A write to the scale subresource sends an autoscaling/v1 Scale.",
        ),
        _ if !is_scale && body.kind() == "Scale" => {
            (&["kind"], "To send a Scale, choose the scale subresource.")
        }
        _ if !is_scale && body.kind() != live.kind() => (
            &["kind"],
            "Both must be the same object. To create one, give no live object.",
        ),
        _ if !is_scale && body.key().group != live.key().group => {
            (&["apiVersion"], "Their API groups differ.")
        }
        _ if body.metadata("name") == live.metadata("name") => (
            &["metadata", "namespace"],
            "Both must be in the same namespace.",
        ),
        _ => (
            &["metadata", "name"],
            "Both must have the same name. To create an object, give no live object.",
        ),
    };
    let (theirs, ours) = (titles(lives.iter()), titles(bodies.iter()));
    body.error(
        ErrorCode::DifferentObjects,
        keys,
        format!("The live object is {theirs}, but this is {ours}. {remedy}"),
    )
}
