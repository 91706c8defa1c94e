//! The rules for a list's markers that a server holds a CRD to.

use crate::value::Value;

pub(crate) const LIST_TYPE: &str = "x-kubernetes-list-type";
pub(crate) const LIST_KEYS: &str = "x-kubernetes-list-map-keys";

/// Why the server refuses a CRD with this list. The text is the key at fault.
pub(crate) enum ListFault<'a> {
    NoKeys,
    KeysOfUnkeyed,
    NullableItems,
    UntypedItems,
    Undeclared(&'a str),
    NotScalar(&'a str),
    Optional(&'a str),
    Nullable(&'a str),
    Repeated(&'a str),
}

pub(crate) fn is_required(item: &Value, name: &str) -> bool {
    item["required"].items().contains(&name.into())
}

/// Whether this is the schema of a list whose items are described in place.
pub(crate) fn is_inline_list(schema: &Value) -> bool {
    let item = &schema["items"];
    schema["type"].text() == "array"
        && (item.get("type").is_some() || item.get("$ref").or(item.get("allOf")).is_none())
}

pub(crate) fn list_fault(list: &Value) -> Option<ListFault<'_>> {
    if !is_inline_list(list) {
        return None;
    }
    let (list_type, item, keys) = (
        list[LIST_TYPE].text(),
        &list["items"],
        list[LIST_KEYS].items(),
    );
    match list_type {
        "map" if keys.is_empty() => return Some(ListFault::NoKeys),
        "map" | "set" if item["nullable"].is_true() => return Some(ListFault::NullableItems),
        "map" => {}
        _ => return (!keys.is_empty()).then_some(ListFault::KeysOfUnkeyed),
    }
    let mut sorted: Vec<&str> = keys.iter().map(Value::text).collect();
    sorted.sort();
    let repeated = sorted
        .windows(2)
        .find(|pair| pair[0] == pair[1])
        .map(|pair| ListFault::Repeated(pair[0]));
    let first = keys
        .iter()
        .map(Value::text)
        .find_map(|key| match &item["properties"][key] {
            Value::Null => Some(ListFault::Undeclared(key)),
            schema if matches!(schema["type"].text(), "object" | "array") => {
                Some(ListFault::NotScalar(key))
            }
            schema if !is_required(item, key) && schema["default"].is_null() => {
                Some(ListFault::Optional(key))
            }
            schema => schema["nullable"]
                .is_true()
                .then_some(ListFault::Nullable(key)),
        });
    first
        .or(repeated)
        .or((item["type"].text() != "object").then_some(ListFault::UntypedItems))
}
