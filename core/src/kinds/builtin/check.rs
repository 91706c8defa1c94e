//! The refusals that merging tends to cause, as data, and the walk that looks for them.

use std::collections::{BTreeMap, HashSet};

use super::Before;
use super::rule::{alternatives, at, first_step, is_blank};
use crate::kinds::{FieldError, Nature, Reason};
use crate::value::{Location, Trail, Value};

/// A demand on a map that has its defaults. The last text of each is the server's explanation.
pub(crate) enum Check {
    /// Checks whatever is at a path.
    In(&'static str, &'static [Check]),
    /// Checks the map itself if a field has this text.
    If(&'static str, &'static str, &'static [Check]),
    /// Each of the fields `a|b` must be set.
    Required(&'static str, &'static str),
    /// A field must have one of the texts `a|b`.
    Among(&'static str, &'static str),
    /// No two items of a list may have the same value in a field.
    Unique(&'static str, &'static str),
    /// At most one of these fields may be set, and only the first that is set gets its checks.
    Union(&'static [(&'static str, &'static [Check])], &'static str),
    /// One of the fields `a|b` must be set.
    AnyOf(&'static str, &'static str),
    /// An update may not change what is at a plain path from the root.
    Immutable(&'static str),
    /// The same, where the server says "Forbidden".
    Frozen(&'static str, &'static str),
    Run(fn(&mut Report, &Value, &Trail)),
    /// Runs on updates only, and takes the whole new object.
    Update(fn(&mut Report, &Value, &Before)),
}

pub(crate) struct Report<'a> {
    pub errors: Vec<FieldError>,
    pub object: &'a Value,
    pub before: Option<Before<'a>>,
}

/// The location of a plain path.
pub(super) fn place(path: &str) -> Location {
    Location::of_keys(&path.split('.').collect::<Vec<_>>())
}

pub(crate) fn validate(checks: &[Check], new: &Value, before: Option<Before>) -> Vec<FieldError> {
    let run = |object, before| {
        let mut report = Report {
            errors: Vec::new(),
            object,
            before,
        };
        report.check(checks, object, &Trail::Root);
        report.errors
    };
    let mut errors = run(new, before);
    // A fault that the live object has too is not this write's: the server has let it stand, or the
    // paste is abridged.
    if let Some(before) = before.filter(|_| !errors.is_empty()) {
        let known = run(
            before.old,
            Some(Before {
                sent: &Value::Null,
                ..before
            }),
        );
        let known: HashSet<String> = known.iter().map(FieldError::to_string).collect();
        errors.retain(|error| !known.contains(&error.to_string()));
    }
    errors
}

/// Each position whose key an earlier one has, with the first such. Positions with a blank key are
/// passed over.
pub(super) fn repeats(keys: &[Value]) -> Vec<(usize, usize)> {
    let mut firsts = BTreeMap::new();
    let keyed = keys.iter().enumerate().filter(|(_, key)| !is_blank(key));
    let with_first = keyed.map(|(index, key)| (index, *firsts.entry(key).or_insert(index)));
    with_first.filter(|(index, first)| index != first).collect()
}

/// The places of those among the fields `a|b` that are set.
pub(super) fn members(value: &Value, names: &str, here: &Trail) -> Vec<Location> {
    alternatives(names)
        .filter(|name| !value[*name].is_null())
        .map(|name| here.key(name).location())
        .collect()
}

impl Report<'_> {
    pub fn check(&mut self, checks: &[Check], value: &Value, here: &Trail) {
        for check in checks {
            match (check, self.before) {
                (Check::In(path, checks), _) => self.descend(path, checks, value, here),
                (Check::If(key, text, checks), _) if value[*key].text() == *text => {
                    self.check(checks, value, here)
                }
                (Check::Required(keys, detail), _) => {
                    for key in alternatives(keys).filter(|key| is_blank(&value[*key])) {
                        self.required(&here.key(key), detail);
                    }
                }
                (Check::Among(key, texts), _)
                    if alternatives(texts).all(|text| text != value[*key].text()) =>
                {
                    let supported: Vec<Value> = alternatives(texts).map(Value::from).collect();
                    let given = value[*key].text().into();
                    self.add(FieldError::not_supported(
                        here.key(key).location(),
                        &given,
                        &supported,
                    ));
                }
                (Check::Unique(list, key), _) if value[*list].items().len() > 1 => {
                    let keys: Vec<Value> = value[*list]
                        .items()
                        .iter()
                        .map(|item| item[*key].clone())
                        .collect();
                    for (index, first) in repeats(&keys) {
                        let of = |index| here.key(list).index(index).key(key).location();
                        self.add(FieldError::duplicate(
                            of(index),
                            keys[index].clone(),
                            of(first),
                        ));
                    }
                }
                (Check::Union(union, detail), _) => self.union(union, detail, value, here),
                (Check::AnyOf(keys, detail), _)
                    if alternatives(keys).all(|key| is_blank(&value[key])) =>
                {
                    self.required(here, detail);
                }
                (Check::Immutable(path), _) => self.immutable(path, path, "field is immutable"),
                (Check::Frozen(path, detail), Some(before))
                    if before.differs(self.object, path) =>
                {
                    self.frozen(place(path), path, detail);
                }
                (Check::Run(run), _) => run(self, value, here),
                (Check::Update(run), Some(before)) => run(self, self.object, &before),
                _ => {}
            }
        }
    }

    fn descend(&mut self, path: &str, checks: &[Check], value: &Value, here: &Trail) {
        match value {
            Value::Null => {}
            Value::List(list) => {
                list.iter()
                    .enumerate()
                    .for_each(|(index, item)| self.descend(path, checks, item, &here.index(index)));
            }
            _ if path.is_empty() => self.check(checks, value, here),
            _ => {
                let (keys, rest) = first_step(path);
                keys.for_each(|key| self.descend(rest, checks, &value[key], &here.key(key)));
            }
        }
    }

    fn union(&mut self, union: &[(&str, &[Check])], detail: &str, value: &Value, here: &Trail) {
        let mut set = union.iter().filter(|(key, _)| !value[*key].is_null());
        let Some((first, checks)) = set.next() else {
            return;
        };
        self.check(checks, &value[*first], &here.key(first));
        for (key, _) in set {
            // The server misspells these two.
            let name = match *key {
                "downwardAPI" if detail.ends_with("volume type") => "downwarAPI",
                "cephfs" => "cephFS",
                key => key,
            };
            let location = here.key(key).location();
            let clash = Nature::Clash(vec![here.key(first).location(), location.clone()]);
            self.add(
                FieldError::forbidden(location, detail)
                    .named(here.key(name).location().to_string())
                    .of(clash),
            );
        }
    }

    pub fn add(&mut self, error: FieldError) {
        self.errors.push(error);
    }

    pub fn required(&mut self, here: &Trail, detail: &str) {
        self.add(FieldError::required(here.location(), detail));
    }

    pub fn invalid(&mut self, here: &Trail, value: &Value, detail: &str) {
        self.add(FieldError::invalid(here.location(), value.clone(), detail));
    }

    /// Blames the value at `here` because `members` cannot stand together. The server shows no
    /// value with "Forbidden".
    pub fn clash(
        &mut self,
        here: &Trail,
        shown: Option<&Value>,
        detail: &str,
        members: Vec<Location>,
    ) {
        let reason = if shown.is_some() {
            Reason::Invalid
        } else {
            Reason::Forbidden
        };
        self.add(
            FieldError::new(reason, here.location(), shown.cloned(), detail)
                .of(Nature::Clash(members)),
        );
    }

    /// Refuses any change at a plain path, which the server calls `field`.
    pub fn immutable(&mut self, path: &str, field: &str, detail: &str) {
        if self
            .before
            .is_some_and(|before| before.differs(self.object, path))
        {
            let error = FieldError::invalid(place(path), at(self.object, path).clone(), detail);
            self.add(error.named(field).of(Nature::Immutable));
        }
    }

    /// Refuses a change at `location`, for which the server blames `field`.
    pub fn frozen(&mut self, location: Location, field: &str, detail: &str) {
        self.add(
            FieldError::forbidden(location, detail)
                .named(field)
                .of(Nature::Immutable),
        );
    }

    /// Refuses a change to any field of the spec but those in `a|b`, and points at the first.
    pub fn frozen_spec(&mut self, before: &Before, mutable: &str, field: &str, detail: &str) {
        let mut new = self.object.clone();
        alternatives(mutable)
            .for_each(|key| super::rule::keep(&mut new, before.old, &["spec", key]));
        if let Some(mut location) = before.change(&new, "spec") {
            location.0.truncate(2);
            self.frozen(location, field, detail);
        }
    }
}
