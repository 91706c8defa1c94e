//! The JSONPath of printer columns: fields, indexes, wildcards, and filters that compare a field
//! with a constant. Anything else finds nothing.

use crate::value::Value;

pub(super) fn find<'a>(root: &'a Value, path: &str) -> Vec<&'a Value> {
    let (mut found, mut rest) = (vec![root], path);
    while !rest.is_empty() && !found.is_empty() {
        let (step, after) = split(rest);
        found = found
            .into_iter()
            .flat_map(|value| follow(value, step))
            .collect();
        rest = after;
    }
    found.retain(|value| !value.is_null());
    found
}

/// A string as it is, and anything else as JSON.
pub(super) fn print(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// The first step, which is never empty, and the rest.
fn split(path: &str) -> (&str, &str) {
    let end = if path.starts_with("[?(") {
        path.find(")]").map(|at| at + 2)
    } else if path.starts_with('[') {
        path.find(']').map(|at| at + 1)
    } else {
        let ends =
            |(at, mark): &(usize, &str)| *at > 0 && (*mark == "[" || !path[..*at].ends_with('\\'));
        path.match_indices(['.', '[']).find(ends).map(|(at, _)| at)
    };
    path.split_at(end.unwrap_or(path.len()))
}

fn unquote(text: &str) -> &str {
    text.trim().trim_matches(['"', '\''])
}

fn follow<'a>(value: &'a Value, step: &str) -> Vec<&'a Value> {
    let (items, inner) = (
        value.items(),
        step.trim_start_matches('[').trim_end_matches(']'),
    );
    if matches!(step, ".*" | "[*]" | "[:]") {
        let members = value.entries().iter().map(|(_, member)| member);
        items.iter().chain(members).collect()
    } else if let Some(name) = step.strip_prefix('.') {
        Vec::from_iter(value.get(&name.replace('\\', "")))
    } else if let Some(filter) = inner.strip_prefix("?(@") {
        let filter = filter.trim_end_matches(')');
        items.iter().filter(|item| passes(item, filter)).collect()
    } else if let Ok(index) = if inner.is_empty() {
        Ok(0)
    } else {
        inner.trim_end_matches(':').parse::<isize>()
    } {
        let index = if index < 0 {
            index + items.len() as isize
        } else {
            index
        };
        Vec::from_iter(
            usize::try_from(index)
                .ok()
                .and_then(|index| items.get(index)),
        )
    } else {
        Vec::from_iter(value.get(&unquote(inner).replace('\\', "")))
    }
}

/// Each filter takes `find` one level into the value, which bounds the recursion.
fn passes(item: &Value, filter: &str) -> bool {
    let first = |path: &str| find(item, path.trim()).first().map(|value| print(value));
    match (filter.split_once("=="), filter.split_once("!=")) {
        (Some((path, constant)), _) => first(path).is_some_and(|text| text == unquote(constant)),
        (_, Some((path, constant))) => first(path).is_some_and(|text| text != unquote(constant)),
        _ => first(filter).is_some(),
    }
}
