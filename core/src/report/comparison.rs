//! One manifest, sent in each of five ways.

use serde::{Serialize, Serializer};

use super::outcome::Outcome;
use crate::explain::{listed, outline};
use crate::fieldset::{FieldSet, Path};
use crate::manifests::InputError;
use crate::ownership::{LAST_APPLIED, Managers, NEVER_OWNED};
use crate::request::{Method, Request, Resolved};
use crate::typed::{Located, compare, locate};
use crate::value::Value;

/// What each method would make of one manifest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// Server-side apply, client-side apply, strategic patch, merge patch and replace.
    pub outcomes: Vec<(Method, Outcome)>,
    /// The fields on which the accepted methods disagree, but for managedFields and the
    /// last-applied annotation.
    pub differences: Vec<Difference>,
}

/// A field that the methods leave with different values.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Difference {
    /// As the server writes paths.
    pub path: String,
    /// Which methods keep, change, add or lose it, in plain words.
    pub message: String,
    /// Its value in the live object.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    /// Its value after each method that leaves it one.
    #[serde(serialize_with = "as_map")]
    #[cfg_attr(feature = "typescript", ts(type = "Partial<Record<Method, Json>>"))]
    pub values: Vec<(Method, Value)>,
    /// The methods after which it is missing, though the live object or the manifest has it.
    #[cfg_attr(feature = "typescript", ts(type = "Method[]"))]
    pub lost_by: Vec<Method>,
}

fn as_map<S: Serializer>(values: &[(Method, Value)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(values.iter().map(|(method, value)| (method, value)))
}

/// Each method, and its name in a sentence.
pub(crate) const COMPARED: [(Method, &str); 5] = [
    (Method::Apply, "server-side apply"),
    (Method::KubectlApply, "client-side apply"),
    (Method::StrategicPatch, "strategic patch"),
    (Method::MergePatch, "merge patch"),
    (Method::KubectlReplace, "replace"),
];

impl Request {
    /// Sends the body by server-side apply, client-side apply, strategic patch, merge patch and
    /// replace, whatever the request's own method. Only the server-side apply is forced, and
    /// with no manager it goes by `kubectl`.
    pub fn compare(&self) -> Result<Comparison, InputError> {
        let mut applying = Request {
            method: Method::Apply,
            ..self.clone()
        };
        applying
            .options
            .manager
            .get_or_insert_with(|| "kubectl".into());
        let resolved = applying.resolve()?;
        let mut outcomes = Vec::new();
        for (method, _) in COMPARED {
            let mut request = if method == Method::Apply {
                applying.clone()
            } else {
                Request {
                    method,
                    ..self.clone()
                }
            };
            request.options.force &= method == Method::Apply;
            if method.client().manner().is_patch() {
                // A patch is not matched with a live object by name, so it is given the pair that
                // the apply found.
                request.body = resolved.body.value.clone().into();
                request.live = resolved.live.as_ref().map(|live| live.value.clone().into());
            }
            outcomes.push((method, request.run()?));
        }
        let results = outcomes.iter().map(|one| one.1.result.as_ref().ok());
        Ok(Comparison {
            differences: differences(&resolved, &Vec::from_iter(results), false),
            outcomes,
        })
    }
}

/// `results` has the object that each of [`COMPARED`] leaves, if it is accepted. `with_agreed` adds
/// what they all remove or change alike.
pub(crate) fn differences(
    resolved: &Resolved,
    results: &[Option<&Value>],
    with_agreed: bool,
) -> Vec<Difference> {
    let (ty, live) = (
        resolved.kind().ty(),
        resolved.stored.clone().unwrap_or_default(),
    );
    let accepted: Vec<_> = results
        .iter()
        .zip(COMPARED)
        .filter_map(|(result, names)| Some((names, (*result)?)))
        .collect();
    let bare = |object: &Value| {
        let mut object = object.clone();
        object.remove_in(&Managers::KEYS);
        if object.remove_in(&LAST_APPLIED).is_some()
            && object["metadata"]["annotations"].entries().is_empty()
        {
            object.remove_in(&LAST_APPLIED[..2]);
        }
        object
    };
    let results: Vec<Value> = accepted.iter().map(|(_, object)| bare(object)).collect();
    let deltas = results
        .iter()
        .skip(1)
        .map(|other| compare(&results[0], other, ty));
    let mut sets: Vec<FieldSet> = deltas
        .map(|delta| outline(&delta.written().union(&delta.removed)))
        .collect();
    if let Some(first) = results.first().filter(|_| with_agreed) {
        let delta = compare(&bare(&live), first, ty);
        sets.push(outline(&delta.modified.union(&delta.removed)));
    }
    let set = outline(&FieldSet::union_of(&sets)).difference(&NEVER_OWNED);
    let (before, sent) = (
        locate(&live, &set, ty),
        locate(&resolved.body.value, &set, ty),
    );
    let found: Vec<Located> = results
        .iter()
        .map(|object| locate(object, &set, ty))
        .collect();

    let mut paths = set.paths();
    paths.sort();
    let describe = |path: Path| {
        let (old, each) = (before.value(&path), || {
            accepted
                .iter()
                .zip(&found)
                .map(|((names, _), found)| (names, found.value(&path)))
        });
        let is_wanted = old.or(sent.value(&path)).is_some();
        let verb = |new: Option<&Value>| match (old, new) {
            (_, None) if is_wanted => "Lost",
            (_, None) => "Left out",
            (None, Some(_)) => "Added",
            _ if old == new => "Kept",
            _ => "Changed",
        };
        let sentences = ["Lost", "Kept", "Changed", "Added", "Left out"]
            .into_iter()
            .filter_map(|wanted| {
                let methods = listed(
                    each()
                        .filter(|(_, new)| verb(*new) == wanted)
                        .map(|(names, _)| names.1.to_owned()),
                );
                (!methods.is_empty()).then(|| format!("{wanted} by {methods}."))
            });
        Difference {
            path: path.to_string(),
            message: sentences.collect::<Vec<_>>().join(" "),
            before: old.cloned(),
            values: each()
                .filter_map(|(names, new)| Some((names.0, new?.clone())))
                .collect(),
            lost_by: each()
                .filter(|(_, new)| new.is_none() && is_wanted)
                .map(|(names, _)| names.0)
                .collect(),
        }
    };
    paths.into_iter().map(describe).collect()
}
