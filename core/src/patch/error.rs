//! Why a patch does not apply. `Display` is the server's wording.

use std::fmt;

use crate::value::{GoValue, Location, Quoted, Str, Value};

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct JsonPatchError {
    /// The operation's index in the patch.
    pub operation: usize,
    /// The operation's member that is at fault: `op`, `path`, `from` or `value`.
    pub member: &'static str,
    pub fault: JsonFault,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum JsonFault {
    UnknownOperation,
    /// The member is missing, is not a string, or has no `/`.
    NoPointer,
    /// The pointer, as far as the first part that does not exist.
    Missing(String),
    /// The pointer to a scalar or null that the operation's pointer goes through.
    NotAContainer(String),
    /// The pointer as far as a part that is no position in its list, and that list's length.
    BadIndex(String, usize),
    /// What a `test` found instead, null for nothing.
    TestFailed(Value),
    /// The values are equal, but the server compares their JSON, and its own has `<`, `>` and `&`
    /// escaped.
    TestSpelledDifferently,
    CopiedTooMuch,
    /// The result nests deeper than this engine goes. The server has no such limit.
    TooDeep,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct StrategicError {
    /// The map, list or directive at fault, in the patch.
    pub location: Location,
    pub fault: StrategicFault,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum StrategicFault {
    /// An item, of the patch or of the live list, and the merge key that it lacks.
    NoMergeKey(Value, Str),
    /// A map whose `$patch` is neither `replace` nor `delete`.
    UnknownDirective(Value),
    /// `$patch: merge` as a list's item.
    MergeDirective,
    /// `$retainKeys` is not a list, or leaves out a field that the patch sets.
    RetainKeys,
    MalformedDeletionList,
    MalformedOrder,
    /// A list of the patch, and the `$setElementOrder` that has its items in another order or not
    /// at all.
    OrderMismatch(Value, Value),
    /// The position of an item of `$setElementOrder` that is not a map.
    OrderItemNotAMap(usize),
    /// A `$setElementOrder` for lists with no items.
    NothingToOrder,
    NotAList(Value),
    NotAMap(Value),
    ListOfLists,
    /// The live list and the patch's.
    MixedItems(Value),
    /// A directive on a list of maps that has no merge key.
    UnkeyedList,
    /// The name of the Go struct, and the field that it does not have.
    UnknownField(Str, Str),
    /// A map or list inside a Go map, where the server finds no patch strategy.
    InsideMap,
    /// So many items share a merge key that this engine gives up. The server has no such limit.
    TooRepetitive,
}

/// As `%s` prints a value's type.
fn go_type(value: &Value) -> &'static str {
    if value.is_null() {
        "%!s(<nil>)"
    } else {
        crate::value::go_type(value)
    }
}

impl fmt::Display for StrategicFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        use StrategicFault::*;
        match self {
            NoMergeKey(item, key) => write!(
                f,
                "map: {} does not contain declared merge key: {key}",
                GoValue(item)
            ),
            UnknownDirective(map) => {
                let directive = match &map["$patch"] {
                    texts @ (Value::String(_) | Value::List(_) | Value::Map(_)) => {
                        GoValue(texts).to_string()
                    }
                    Value::Null => go_type(&Value::Null).into(),
                    other => format!("%!s({}={})", go_type(other), GoValue(other)),
                };
                write!(
                    f,
                    "unknown patch type: {directive} in map: {}",
                    GoValue(map)
                )
            }
            MergeDirective => f.write_str("merging lists cannot yet be specified in the patch"),
            RetainKeys => f.write_str("invalid patch format of retainKeys"),
            MalformedDeletionList => f.write_str("invalid patch format of primitive list"),
            MalformedOrder => f.write_str("invalid patch format of setElementOrder list"),
            OrderMismatch(list, order) => write!(
                f,
                "The order in patch list:\n{}\n doesn't match $setElementOrder list:\n{}\n",
                GoValue(list),
                GoValue(order)
            ),
            OrderItemNotAMap(index) => write!(f, "value for key {index} is not a map"),
            NothingToOrder => f.write_str("no elements in any of the given slices"),
            NotAList(found) => write!(
                f,
                "expected a []interface {{}}, but received a {}",
                go_type(found)
            ),
            NotAMap(found) => write!(
                f,
                "expected a map[string]interface {{}}, but received a {}",
                go_type(found)
            ),
            ListOfLists => f.write_str("lists of lists are not supported"),
            MixedItems(lists) => write!(
                f,
                "list element types are not identical: {}",
                GoValue(lists)
            ),
            UnkeyedList => f.write_str("cannot merge lists without merge key for struct"),
            UnknownField(name, field) => {
                write!(
                    f,
                    "unable to find api field in struct {name} for the json field {}",
                    Quoted(field)
                )
            }
            InsideMap => f.write_str(
                "merging an object in json but data type is not struct, instead is: map",
            ),
            TooRepetitive => f.write_str("too many items of one list have the same merge key"),
        }
    }
}
