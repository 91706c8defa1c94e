//! Defaults as data, and the walk that applies them. An object that has all its defaults is never
//! copied.

use crate::kinds::Quantity;
pub(super) use crate::kinds::strategy::keep;
use crate::release::{Gate, Release};
use crate::value::{Edit, Location, Map, Str, Value, zip_entries};

/// A change to a normalised map. Normalising has removed the zero values that count as unset.
pub(crate) enum Rule {
    /// Applies rules to whatever is at a path.
    In(&'static str, &'static [Rule]),
    /// Applies rules if a field has this text.
    If(&'static str, &'static str, &'static [Rule]),
    /// These four give an unset field a value: text, a number, a boolean, or `{}`.
    Text(&'static str, &'static str),
    Int(&'static str, i32),
    Bool(&'static str, bool),
    Empty(&'static str),
    Remove(&'static str),
    /// Rounds the quantities of the resource list at a path up to thousandths.
    Round(&'static str),
    Run(fn(&mut Value)),
    /// Applies rules while a gate is on.
    Gated(Gate, &'static [Rule]),
    /// For code that depends on the release.
    RunAs(fn(&mut Value, Release)),
}

/// Fields that are dropped while their gate is off, unless the old object uses one of them.
pub(crate) type GatedFields = (Gate, &'static [&'static str]);

pub(crate) fn apply(rules: &[Rule], value: &mut Value, release: Release) {
    for rule in rules {
        match *rule {
            Rule::In(path, rules) => edit(value, path, &|inner| apply(rules, inner, release)),
            Rule::If(key, text, rules) if value[key].text() == text => apply(rules, value, release),
            Rule::Text(key, text) if value[key].is_null() => value.set(key, Str::constant(text)),
            Rule::Int(key, number) if value[key].is_null() => value.set(key, number),
            Rule::Bool(key, flag) if value[key].is_null() => value.set(key, flag),
            Rule::Empty(key) if value[key].is_null() => value.set(key, Value::empty_map()),
            Rule::Remove(key) => drop(value.remove(key)),
            Rule::Round(path) => edit(value, path, &round),
            Rule::Run(run) => run(value),
            Rule::Gated(gate, rules) if release.is_on(gate) => apply(rules, value, release),
            Rule::RunAs(run) => run(value, release),
            _ => {}
        }
    }
}

/// The text before and after the first `separator`. On names this short, a plain loop beats
/// `str::split`.
#[inline]
fn cut(text: &str, separator: u8) -> (&str, &str) {
    text.bytes()
        .position(|byte| byte == separator)
        .map_or((text, ""), |at| (&text[..at], &text[at + 1..]))
}

/// The names in `a|b|c`.
pub(super) fn alternatives(mut names: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let name;
        (name, names) = cut(names, b'|');
        (!name.is_empty()).then_some(name)
    })
}

/// The names that a path's first step allows, and the rest of the path.
pub(super) fn first_step(path: &str) -> (impl Iterator<Item = &str>, &str) {
    let (step, rest) = cut(path, b'.');
    (alternatives(step), rest)
}

/// Calls `change` on each value at a path. Only what it changes is copied.
pub(super) fn edit(value: &mut Value, path: &str, change: &dyn Fn(&mut Value)) {
    let edited = |child: &Value, path| {
        let mut copy = child.clone();
        edit(&mut copy, path, change);
        (!copy.is_same(child)).then_some(copy)
    };
    match value {
        Value::Null => {}
        Value::List(list) => {
            if let Some(changed) = list.rewrite(|_, item| edited(item, path)) {
                *list = changed;
            }
        }
        _ if path.is_empty() => change(value),
        _ => {
            let (keys, rest) = first_step(path);
            for key in keys {
                if let Some(changed) = value.get(key).and_then(|child| edited(child, rest)) {
                    value.set(key, changed);
                }
            }
        }
    }
}

/// Whether there is anything at a path.
pub(super) fn has(value: &Value, path: &str) -> bool {
    let (mut keys, rest) = first_step(path);
    match value {
        Value::Null => false,
        Value::List(list) => list.iter().any(|item| has(item, path)),
        _ => path.is_empty() || keys.any(|key| has(&value[key], rest)),
    }
}

/// The value at a path that has no lists or alternatives.
pub(super) fn at<'a>(value: &'a Value, path: &str) -> &'a Value {
    let (key, rest) = cut(path, b'.');
    if rest.is_empty() {
        &value[key]
    } else {
        at(&value[key], rest)
    }
}

pub(super) fn drop_gated(gated: &[GatedFields], release: Release, new: &mut Value, old: &Value) {
    for (_, paths) in gated.iter().filter(|(gate, _)| !release.is_on(*gate)) {
        let is_used = |object: &Value| paths.iter().any(|path| has(object, path));
        if is_used(new) && !is_used(old) {
            paths.iter().for_each(|path| remove(new, path));
        }
    }
}

pub(super) fn remove(value: &mut Value, path: &str) {
    let (parents, keys) = path.rsplit_once('.').unwrap_or(("", path));
    edit(value, parents, &|parent| {
        alternatives(keys).for_each(|key| drop(parent.remove(key)))
    });
}

/// Gives a field this value, or removes it for `null`.
pub(super) fn put(parent: &mut Value, key: &str, value: impl Into<Value>) {
    match value.into() {
        Value::Null => drop(parent.remove(key)),
        value if parent[key] != value => parent.set(key, value),
        _ => {}
    }
}

/// Gives a field this value if it is unset, or is one of those that Go writes even when they are
/// zero.
pub(super) fn fill(parent: &mut Value, key: &str, value: impl Into<Value>) {
    if is_blank(&parent[key]) {
        put(parent, key, value);
    }
}

pub(super) fn is_blank(value: &Value) -> bool {
    match value {
        Value::Null | Value::Int(0) => true,
        Value::String(text) => text.is_empty(),
        Value::List(list) => list.is_empty(),
        _ => false,
    }
}

/// Adds to the map in a field those members of `source` that it lacks.
pub(super) fn inherit(parent: &mut Value, key: &str, source: &Value) {
    let own = &parent[key];
    if zip_entries(own.entries(), source.entries()).any(|(_, own, _)| own.is_none()) {
        let all = source
            .entries()
            .iter()
            .chain(own.entries())
            .cloned()
            .collect::<Map>();
        parent.set(key, all);
    }
}

/// Adds an item to the list in a field, unless it is there.
pub(super) fn include(parent: &mut Value, key: &str, item: Value) {
    if !parent[key].items().contains(&item) {
        let list = Value::list(parent[key].items().iter().cloned().chain([item]));
        parent.set(key, list);
    }
}

/// Keeps a field and the list that has superseded it in step. Where they disagree, the single field
/// wins.
pub(super) fn pair_with_list(parent: &mut Value, single: &str, list: &str) {
    match (&parent[single], parent[list].items().first()) {
        (Value::Null, Some(first)) => {
            let first = first.get("ip").unwrap_or(first).clone();
            fill(
                parent,
                single,
                Some(first)
                    .filter(|first| !is_blank(first))
                    .unwrap_or_default(),
            );
        }
        (Value::Null, None) => {}
        (one, Some(first)) if one == first.get("ip").unwrap_or(first) => {}
        (one, _) => {
            let item = if single.ends_with("IP") {
                Value::map([("ip", one.clone())])
            } else {
                one.clone()
            };
            parent.set(list, Value::list([item]));
        }
    }
}

fn round(resources: &mut Value) {
    let rounded = |amount: &Value| {
        // Without one of these characters, no spelling is finer than a thousandth.
        let text = amount
            .as_str()
            .filter(|text| text.bytes().any(|byte| b"nu.-".contains(&byte)))?;
        let mut quantity = Quantity::parse(text).ok()?;
        quantity.round_up(-3);
        Some(Value::from(quantity.to_string())).filter(|rounded| rounded != amount)
    };
    if let Some(changed) = resources
        .as_map()
        .and_then(|map| map.rewrite(|_, amount| Edit::from(rounded(amount))))
    {
        *resources = changed.into();
    }
}

/// Keeps some items of the list in a field.
pub(super) fn retain(parent: &mut Value, list: &str, stays: &dyn Fn(&Value) -> bool) {
    let items: Vec<Value> = parent[list]
        .items()
        .iter()
        .filter(|item| stays(item))
        .cloned()
        .collect();
    put(
        parent,
        list,
        if items.is_empty() {
            Value::Null
        } else {
            items.into()
        },
    );
}

/// The location of a plain path.
pub(super) fn place(path: &str) -> Location {
    Location::of_keys(&path.split('.').collect::<Vec<_>>())
}
