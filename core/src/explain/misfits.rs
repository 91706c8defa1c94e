//! Values that do not fit the schema: the server's conversion errors, and fields that it does not
//! know.

use super::case::Case;
use super::code::Code;
use super::finding::{Finding, Fix, Severity};
use super::trials::Trials;
use super::words::{brief, distance, listed, sort_of, tail, untracked};
use crate::fieldset::{Element, Path};
use crate::manifests::{InputName, Manifest};
use crate::schema::{Identity, Scalar, TypeRef};
use crate::text::TextEdit;
use crate::typed::{ItemFault, TypeError, TypeFault};
use crate::value::{Location, Quoted, Step, Value};

impl<'a> Case<'a> {
    /// A finding for an error in `object`, which is `source` as pasted or is shaped like it.
    pub fn misfit(
        &self,
        error: &TypeError,
        object: &Value,
        source: &'a Manifest,
        severity: Severity,
    ) -> Finding {
        let TypeError {
            path,
            location,
            fault,
        } = error;
        let (name, list) = (tail(path), object.at(location).unwrap_or(&Value::Null));
        let finding = |code, message: String, at: &Location| {
            Finding::new(code, severity, message)
                .about(path)
                .at(self.spot(source, at))
        };
        let remove = |title: &str, at: Location| self.remove_from(source, title, at);
        match fault {
            TypeFault::Undeclared => self.undeclared(
                source,
                path,
                location,
                severity,
                "An apply refuses unknown fields, whatever fieldValidation says.",
            ),
            TypeFault::ExpectedScalar(scalar, value) => {
                self.wrong_type(source, path, location, value, Expected::Scalar(*scalar))
            }
            TypeFault::ExpectedList(value) => {
                self.wrong_type(source, path, location, value, Expected::List)
            }
            TypeFault::ExpectedMap(value) => {
                self.wrong_type(source, path, location, value, Expected::Map)
            }
            TypeFault::Duplicate { key, first, index } => {
                let implied = match key {
                    Element::Key(key) => key.iter().find(|(name, _)| {
                        [*first, *index]
                            .iter()
                            .any(|at| list.items()[*at].get(name).is_none())
                    }),
                    _ => None,
                };
                let implied = implied.map(|(name, value)| {
                    format!(
                        " An item that leaves out {name} has its default, {}.",
                        brief(value)
                    )
                });
                let consequence = match severity {
                    Severity::Error => {
                        "A create or update lets that pass, but an apply cannot tell which item is \
                         meant."
                    }
                    _ => {
                        "The server stores both, but a server-side apply of this list would be \
                         refused, and a strategic patch that deletes one deletes both."
                    }
                };
                let message = format!(
                    "{name} has two items that are both {key}, and its items are told apart by \
                     that alone.{} {consequence}",
                    implied.unwrap_or_default()
                );
                let mut finding = finding(Code::DuplicateKey, message, &location.index(*index))
                    .about(&path.then(key.clone()));
                finding = finding.see(
                    "The first item with this key",
                    self.spot(source, &location.index(*first)),
                );
                self.offer(
                    &mut finding,
                    remove("Remove the first item", location.index(*first)),
                );
                self.offer(
                    &mut finding,
                    remove("Remove the second item", location.index(*index)),
                );
                finding
            }
            TypeFault::Item {
                index,
                fault: ItemFault::MapInSet | ItemFault::ListInSet,
            } => {
                let keyed = self.key_list(location, &[list]);
                let markers = keyed
                    .as_ref()
                    .map_or("`// +listType=atomic`".into(), |keyed| {
                        keyed.markers.clone()
                    });
                let item = &list.items()[*index];
                let is_atomic = self
                    .body_kind
                    .ty()
                    .at(location)
                    .item()
                    .shape(item)
                    .is_leaf();
                let as_crd = if is_atomic {
                    "accepts such a CRD, but"
                } else {
                    "refuses the CRD unless the items are atomic, and even then"
                };
                let message = format!(
                    "The schema declares {name} as a set (x-kubernetes-list-type: set), and this \
                     item is {}. The server can track only sets of strings, numbers and booleans: \
                     it {as_crd} refuses every apply that meets such an item, and \
                     an update that writes one {}. Make the list keyed or \
                     atomic in the schema; with kubebuilder, mark the field {markers}.",
                    sort_of(item),
                    untracked(self.kind.release)
                );
                let mut finding = finding(Code::SetOfObjects, message, &location.index(*index));
                finding = finding.see("The list's schema", self.in_schema(location));
                self.offer(&mut finding, keyed.map(|keyed| keyed.fix));
                self.offer(&mut finding, self.make_list_atomic(location));
                finding
            }
            TypeFault::Item { index, fault } => {
                let keys = match self
                    .body_kind
                    .ty()
                    .at(location)
                    .definition()
                    .list
                    .as_ref()
                    .map(|list| &list.identity)
                {
                    Some(Identity::Keys(keys)) => listed(keys.iter().map(|key| key.to_string())),
                    _ => "their values".into(),
                };
                let (code, what) = match fault {
                    ItemFault::NoKeyField(_) => (
                        Code::MissingKey,
                        format!("has no {keys}. Add it, and check the item's indentation"),
                    ),
                    ItemFault::NotAMapInKeyedList => (
                        Code::WrongType,
                        format!(
                            "is {}. It must be an object with {keys}",
                            sort_of(&list.items()[*index])
                        ),
                    ),
                    _ => (
                        Code::NullItem,
                        "is null, as a `-` with nothing after it is".into(),
                    ),
                };
                let message = format!(
                    "The items of {name} are told apart by {keys}, and item {} {what}.",
                    index + 1
                );
                let mut finding = finding(code, message, &location.index(*index));
                self.offer(
                    &mut finding,
                    remove("Remove the item", location.index(*index)),
                );
                finding
            }
        }
    }

    fn remove_from(&self, source: &Manifest, title: &str, at: Location) -> Option<Fix> {
        match source.name {
            InputName::Live => {
                self.patch_live(format!("{title} from the live object"), &[(at, None)])
            }
            _ => self.edit_body(title, &[TextEdit::Remove(at)]),
        }
    }

    pub fn wrong_type(
        &self,
        source: &'a Manifest,
        path: &Path,
        at: &Location,
        value: &Value,
        expected: Expected,
    ) -> Finding {
        let spelling = self
            .locator(source)
            .and_then(|locator| locator.spelling(source, at));
        let parsed = || crate::text::parse_json(value.as_str()?).ok();
        let (wanted, mended) = match expected {
            Expected::Scalar(Scalar::String) => (
                "a string",
                value.is_scalar().then(|| {
                    spelling
                        .map_or_else(|| value.to_string(), str::to_owned)
                        .into()
                }),
            ),
            Expected::Scalar(Scalar::Numeric) => (
                "a number",
                parsed().filter(|number| number.as_f64().is_some()),
            ),
            Expected::Scalar(Scalar::Boolean) => (
                "true or false",
                parsed().filter(|flag| matches!(flag, Value::Bool(_))),
            ),
            Expected::Scalar(Scalar::Any) => ("a string or a number", None),
            Expected::List => ("a list", Some(Value::list([value.clone()]))),
            Expected::Map => (
                "an object",
                if let [only @ Value::Map(_)] = value.items() {
                    Some(only.clone())
                } else {
                    None
                },
            ),
        };
        let mut message = format!(
            "{} must be {wanted}, and is {}.",
            tail(path),
            sort_of(value)
        );
        let is_public = self.show(path, value) == brief(value);
        let title = match (expected, spelling) {
            _ if source.name == InputName::Live => {
                message += " It was stored under an earlier schema. Until it is mended, every \
                            apply fails, forced or not.";
                "Mend it in the live object"
            }
            (Expected::Scalar(Scalar::String), Some(text)) if is_public => {
                message += &format!(
                    " Without quotes, YAML reads {text} as {} {value}. Write {}.",
                    sort_of(value).replace("a ", "the "),
                    Quoted(text)
                );
                "Put it in quotes"
            }
            (Expected::Scalar(Scalar::String), _) if value.is_scalar() => {
                message += " Put it in quotes.";
                "Put it in quotes"
            }
            (Expected::List, _) => "Make it a list of one item",
            (Expected::Map, _) => "Remove the list around it",
            _ => "Remove the quotes",
        };
        let mut finding = Finding::error(Code::WrongType, message)
            .about(path)
            .at(self.spot(source, at));
        let fix = mended.and_then(|mended: Value| match source.name {
            InputName::Live => self.patch_live(title.into(), &[(at.clone(), Some(mended))]),
            _ => self.edit_body(title, &[TextEdit::Set(at.clone(), mended)]),
        });
        self.offer(&mut finding, fix);
        if finding.fixes.is_empty() {
            self.offer(
                &mut finding,
                self.remove_from(
                    source,
                    &format!("Remove it{}", self.widening(at)),
                    at.clone(),
                ),
            );
        }
        Finding {
            wanted: Some(value.clone()),
            ..finding
        }
    }

    /// A field that the schema lacks, with the one that was probably meant, or the place where it
    /// belongs.
    pub fn undeclared(
        &self,
        source: &'a Manifest,
        path: &Path,
        at: &Location,
        severity: Severity,
        consequence: &str,
    ) -> Finding {
        let root = self.body_kind.ty();
        let Some((Step::Key(name), parent)) = at.split_last() else {
            return Finding::new(Code::UndeclaredField, severity, consequence);
        };
        let declared = root
            .at(parent)
            .definition()
            .map
            .as_ref()
            .map_or(&[][..], |map| &map.fields);
        let is_free = |place: &Location| source.value.at(place).is_none();
        let parent = Location(parent.to_vec());
        let searches = name.len() <= 100 && self.trials.as_ref().is_some_and(Trials::may_search);
        let near = declared.iter().take_while(|_| searches);
        let near = near.filter(|field| {
            field.name.len().abs_diff(name.len()) <= 3 && is_free(&parent.key(&field.name))
        });
        let near = near
            .map(|field| (distance(name, &field.name), &field.name))
            .min()
            .filter(|(edits, _)| *edits <= (name.len() / 4).clamp(1, 3));
        let is_bare_metadata =
            parent.last() == Some(&Step::Key("metadata".into())) && declared.is_empty();
        let home = (searches && !is_bare_metadata)
            .then(|| home_of(name, &parent, &source.value, root))
            .flatten()
            .filter(is_free);
        let advice = match (&near, &home) {
            (Some((_, meant)), _) => format!(" Did you mean {meant}?"),
            (_, Some(home)) => format!(" It belongs at {home}."),
            _ if is_bare_metadata => " Nested metadata has no fields unless the schema lists them \
                                      or marks its parent x-kubernetes-embedded-resource."
                .into(),
            _ => String::new(),
        };
        let place = if parent.is_empty() {
            "at the top level".into()
        } else {
            format!("in {}", tail(&path[..path.len().saturating_sub(1)]))
        };
        let message = format!(
            "The schema has no field {} {place}.{advice} {consequence}",
            Quoted(name)
        );
        let mut finding = Finding::new(Code::UndeclaredField, severity, message)
            .about(path)
            .at(self.spot(source, at));
        let Some(value) = source
            .value
            .at(at)
            .filter(|_| source.name != InputName::Live)
        else {
            return finding;
        };
        if let Some((_, meant)) = near {
            self.offer(
                &mut finding,
                self.edit_body(
                    format!("Rename it to {meant}"),
                    &[TextEdit::RenameKey(at.clone(), meant.clone())],
                ),
            );
        }
        if let Some(home) = home {
            self.offer(
                &mut finding,
                self.edit_body(
                    format!("Move it to {home}"),
                    &[
                        TextEdit::Remove(at.clone()),
                        TextEdit::Set(home, value.clone()),
                    ],
                ),
            );
        }
        self.offer(
            &mut finding,
            self.edit_body(
                format!("Remove it{}", self.widening(at)),
                &[TextEdit::Remove(at.clone())],
            ),
        );
        finding
    }
}

#[derive(Clone, Copy)]
pub(super) enum Expected {
    Scalar(Scalar),
    List,
    Map,
}

/// The nearest place that declares a field of this name: a search outwards from `from`, through
/// what the object has and, failing that, one level into what it could have, if that leaves no
/// choice.
fn home_of(name: &str, from: &Location, object: &Value, root: TypeRef) -> Option<Location> {
    const MAX_PLACES: usize = 400;
    let mut queue = vec![from.clone()];
    let mut absent = Vec::new();
    let mut next = 0;
    while let Some(here) = queue.get(next).filter(|_| next < MAX_PLACES).cloned() {
        next += 1;
        let (ty, value) = (root.at(&here), object.at(&here).unwrap_or(&Value::Null));
        if ty.field(name).is_some() && value.get(name).is_none() {
            return Some(here.key(name));
        }
        let fields = ty.definition().map.iter().flat_map(|map| map.fields.iter());
        let (present, missing): (Vec<_>, Vec<_>) =
            fields.partition(|field| value.get(&field.name).is_some());
        absent.extend(
            missing
                .iter()
                .filter(|field| next <= 2 && ty.to(field.id).field(name).is_some())
                .map(|field| here.key(&field.name).key(name)),
        );
        let children = present
            .iter()
            .filter(|field| !value[&field.name].is_scalar())
            .map(|field| here.key(&field.name));
        let parent = here
            .split_last()
            .map(|(_, parent)| Location(parent.to_vec()));
        for place in children
            .chain((value.items().len() == 1).then(|| here.index(0)))
            .chain(parent)
        {
            if !queue.contains(&place) {
                queue.push(place);
            }
        }
    }
    absent.pop().filter(|_| absent.is_empty())
}
