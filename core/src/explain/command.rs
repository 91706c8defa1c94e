//! Commands that mend a live object, for a POSIX shell.

use crate::clients::Pointer;
use crate::cluster::{Address, Cluster, ObjectKey};
use crate::fieldset::{Element, FieldSet};
use crate::kinds::Kind;
use crate::ownership::{Managers, Owner};
use crate::server::{PatchType, Subresource, Verb, Write};
use crate::typed::path_of;
use crate::value::{Escaping, Location, Quoted, Step, Time, Value};

/// A longer patch is piped in. Linux refuses an argument of 128 KiB, and Windows a whole command
/// of 32 KiB.
const MAX_ARGUMENT_BYTES: usize = 30_000;

/// One word for a POSIX shell.
fn shell_word(text: &str) -> String {
    let is_plain = !text.is_empty()
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || b"-_./=:".contains(&byte));
    if is_plain {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// `kubectl VERB TYPE/NAME --namespace=… ARGUMENTS`, for an object as its user gave it. `None` if
/// a word would not survive a terminal.
pub(crate) fn kubectl(
    verb: &str,
    kind: &Kind,
    object: &Value,
    arguments: &[&str],
) -> Option<String> {
    // kubectl also takes the kind itself, so a plural is never guessed.
    let name = match &kind.resource().plural {
        plural if plural.is_empty() => &kind.name,
        plural => plural,
    };
    let resource = match kind.api_version.split_once('/') {
        Some((group, version)) => format!("{name}.{version}.{group}"),
        None => name.to_string(),
    };
    command(&[verb], &resource, object, arguments)
}

/// Sets an annotation. That needs no version, so the kind and its group name the type.
pub(crate) fn annotate(key: &ObjectKey, object: &Value, name: &str, value: &str) -> Option<String> {
    let resource = format!("{}.{}", key.kind.to_ascii_lowercase(), key.group);
    let (verb, setting) = (["annotate", "--overwrite"], format!("{name}={value}"));
    command(&verb, resource.trim_end_matches('.'), object, &[&setting])
}

fn command(verb: &[&str], resource: &str, object: &Value, arguments: &[&str]) -> Option<String> {
    let metadata = &object["metadata"];
    let target = format!("{resource}/{}", metadata["name"].text());
    let namespace = format!("--namespace={}", metadata["namespace"].text());
    let mut words = [&["kubectl"], verb, &[&target]].concat();
    words.extend((!metadata["namespace"].text().is_empty()).then_some(namespace.as_str()));
    words.extend(arguments);
    let is_printable = |word: &&str| word.chars().all(Quoted::is_printable);
    let is_safe = !target.starts_with('-') && words.iter().all(is_printable);
    let words: Vec<String> = words.into_iter().map(shell_word).collect();
    is_safe.then(|| words.join(" "))
}

/// JSON in printable ASCII, so that no terminal or clipboard can alter it. kubectl reads a JSON
/// patch as YAML, which refuses surrogate pairs and has `\U` in their place.
fn ascii_json(value: &Value) -> String {
    let mut ascii = String::new();
    for character in value.to_json(Escaping::Minimal).chars() {
        match u32::from(character) {
            ..0x7F => ascii.push(character),
            code @ 0x7F..0x10000 => ascii.push_str(&format!("\\u{code:04x}")),
            code => ascii.push_str(&format!("\\U{code:08x}")),
        }
    }
    ascii
}

/// A JSON patch of a live object.
#[derive(PartialEq)]
pub(crate) struct Repair {
    /// Each an `op`, a place and a value.
    operations: Vec<(&'static str, Location, Option<Value>)>,
    subresource: Option<Subresource>,
}

impl Repair {
    /// Changes values, whoever owns them. Each place is given with its new value, or `None` to
    /// remove it.
    pub fn of_places(kind: &Kind, places: &[(Location, Option<Value>)]) -> Option<Repair> {
        let in_status =
            places.first()?.0.first() == Some(&Step::Key("status".into())) && kind.has_status;
        let mut places: Vec<_> = places.iter().collect();
        // Later items go first, so that positions stay true.
        places.sort_by(|a, b| b.0.cmp(&a.0));
        let operations = places.into_iter().map(|(at, value)| {
            let op = if value.is_some() { "add" } else { "remove" };
            (op, at.clone(), value.clone())
        });
        Some(Repair {
            operations: operations.collect(),
            subresource: in_status.then_some(Subresource::Status),
        })
    }

    /// Drops from managedFields the entries that `drop` picks and any that are damaged, and then
    /// puts in `replacement`.
    pub fn of_owners(
        live: &Value,
        drop: &dyn Fn(&Owner) -> bool,
        replacement: Option<(Owner, FieldSet)>,
    ) -> Option<Repair> {
        let at = Location::of_keys(&Managers::KEYS);
        let entries = live.at(&at)?.items();
        let goes = |entry: &Value| {
            let decoded = Managers::decode(&Value::list([entry.clone()])).unwrap_or_default();
            decoded.0.first().is_none_or(|entry| {
                let is_replaced = |new: &(Owner, FieldSet)| new.0.is_same(&entry.owner);
                drop(&entry.owner) || replacement.as_ref().is_some_and(is_replaced)
            })
        };
        let gone = (0..entries.len()).rev().filter(|&at| goes(&entries[at]));
        let mut operations: Vec<_> = gone
            .map(|index| ("remove", at.index(index), None))
            .collect();
        if let Some((owner, fields)) = replacement {
            let mut added = Managers::default();
            added.put(owner, fields);
            operations.push(("add", at.key("-"), added.encode().items().first().cloned()));
        } else if operations.len() == entries.len() {
            // The server reads an empty list as "no change" on a custom resource.
            operations = vec![("replace", at, Some(Value::list([Value::empty_map()])))];
        }
        Some(Repair {
            operations,
            subresource: None,
        })
    }

    /// Makes managedFields what `wanted` has, and leaves alone the entries that are so already.
    pub fn of_managers(live: &Value, wanted: &Managers) -> Option<Repair> {
        let at = Location::of_keys(&Managers::KEYS);
        let (mut missing, mut operations) = (wanted.clone(), Vec::new());
        for (index, entry) in live.at(&at)?.items().iter().enumerate().rev() {
            let old = Managers::decode(&Value::list([entry.clone()]))
                .ok()?
                .0
                .pop()?;
            let count = missing.0.len();
            (missing.0).retain(|new| new.owner != old.owner || new.fields != old.fields);
            if missing.0.len() == count {
                operations.push(("remove", at.index(index), None));
            }
        }
        for entry in missing.encode().items() {
            operations.push(("add", at.key("-"), Some(entry.clone())));
        }
        Some(Repair {
            operations,
            subresource: None,
        })
    }

    pub fn places(&self) -> impl Iterator<Item = &Location> {
        self.operations.iter().map(|(_, at, _)| at)
    }

    pub fn removals(&self) -> impl Iterator<Item = &Location> {
        let each = self.operations.iter();
        each.filter_map(|(_, at, value)| value.is_none().then_some(at))
    }

    /// The object that the patch leaves, if the server takes it. `live` is as the server stores it.
    pub fn result(&self, address: &Address, live: &Value, now: Time) -> Option<Value> {
        let patch = self.patch(Vec::new());
        let write = Write {
            subresource: self.subresource,
            ..Write::new(Verb::Patch(PatchType::Json), "kubectl-patch", patch)
        };
        let mut cluster = Cluster::of_one(address, Some(live.clone()), now);
        cluster.write(address, &write).result.ok()
    }

    /// The command, for the object as its user gave it. The patch names list items by position, so
    /// it first tests the resourceVersion, or without one that each of those items is in its place.
    pub fn command(&self, kind: &Kind, live: &Value) -> Option<String> {
        let version = Location::of_keys(&["metadata", "resourceVersion"]);
        let guards = match live.at(&version).map_or("", Value::text) {
            "" => self.identities(kind, live),
            _ => vec![version],
        };
        let tests =
            (guards.iter()).filter_map(|at| Some(operation("test", at, Some(live.at(at)?))));
        let patch = ascii_json(&self.patch(tests.collect()));
        let subresource = (self.subresource).map(|one| format!("--subresource={}", one.as_str()));
        let mut arguments: Vec<&str> = subresource.as_deref().into_iter().collect();
        if patch.len() <= MAX_ARGUMENT_BYTES {
            arguments.extend(["--type=json", "-p", &patch]);
            return kubectl("patch", kind, live, &arguments);
        }
        arguments.extend(["--type=json", "--patch-file=/dev/stdin"]);
        // printf is built into the shell, so the limit does not hold for it.
        let command = kubectl("patch", kind, live, &arguments)?;
        Some(format!("printf %s {} | {command}", shell_word(&patch)))
    }

    fn patch(&self, mut tests: Vec<Value>) -> Value {
        let each = self.operations.iter();
        tests.extend(each.map(|(op, at, value)| operation(op, at, value.as_ref())));
        tests.into()
    }

    /// The places that tell apart the items which the operations name by position, and any list
    /// that they replace whole.
    fn identities(&self, kind: &Kind, live: &Value) -> Vec<Location> {
        let mut places = Vec::new();
        for (op, at, _) in &self.operations {
            places.extend((*op == "replace").then(|| at.clone()));
            for (depth, element) in path_of(live, at, kind.ty()).0.iter().enumerate() {
                let item = Location(at[..=depth].to_vec());
                match element {
                    Element::Field(_) => {}
                    Element::Key(key) => places.extend(key.iter().map(|(name, _)| item.key(name))),
                    _ if at.starts_with(&Location::of_keys(&Managers::KEYS)) => {
                        let identity = ["manager", "operation", "apiVersion", "subresource"];
                        places.extend(identity.map(|name| item.key(name)));
                    }
                    _ => places.push(item),
                }
            }
        }
        places.sort();
        places.dedup();
        places
    }
}

fn operation(op: &str, location: &[Step], value: Option<&Value>) -> Value {
    let path = Pointer::to(location).to_string();
    let members = [("op", op.into()), ("path", path.into())];
    let value = value.map(|value| ("value", value.clone()));
    Value::map(members.into_iter().chain(value))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_holds_any_text_as_text() {
        assert_eq!(shell_word("a b'$(c)"), r"'a b'\''$(c)'");
        assert_eq!(
            ascii_json(&"é\u{7f}😀\n".into()),
            r#""\u00e9\u007f\U0001f600\n""#
        );
    }
}
