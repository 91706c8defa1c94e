//! Fixes that mend the live object, each as a `kubectl patch` command and as the object that the
//! command leaves.

use super::case::Case;
use super::finding::Fix;
use super::words::names;
use crate::clients::{CLIENT_SIDE_APPLY, Pointer};
use crate::cluster::Cluster;
use crate::fieldset::FieldSet;
use crate::ownership::{BEFORE_FIRST_APPLY, Managers, Operation, Owner};
use crate::request::Amendment;
use crate::server::{PatchType, Subresource, Verb, Write};
use crate::text::TextEdit;
use crate::value::{Escaping, Location, Quoted, Step, Value};

/// One word for a POSIX shell.
pub(crate) fn shell_word(text: &str) -> String {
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

fn operation(op: &str, location: &[Step], value: Option<Value>) -> Value {
    let members = [
        ("op", op.into()),
        ("path", Pointer::to(location).to_string().into()),
    ];
    Value::map(
        members
            .into_iter()
            .chain(value.map(|value| ("value", value))),
    )
}

impl Case<'_> {
    /// The operations are guarded by a test of `resourceVersion`, since they name list items by
    /// position.
    fn repair(
        &self,
        title: String,
        operations: Vec<Value>,
        subresource: Option<Subresource>,
    ) -> Option<Fix> {
        let (pasted, live) = self
            .resolved
            .live
            .as_ref()
            .zip(self.resolved.stored.as_ref())
            .filter(|_| self.can_try())?;
        let version = Location::of_keys(&["metadata", "resourceVersion"]);
        let patch = Value::list(
            [operation("test", &version, live.at(&version).cloned())]
                .into_iter()
                .chain(operations),
        );
        let write = Write {
            subresource,
            ..Write::new(Verb::Patch(PatchType::Json), "kubectl-patch", patch.clone())
        };
        let mut cluster = Cluster::of_one(
            &self.resolved.address,
            Some(live.clone()),
            self.resolved.now,
        );
        let repaired = cluster.write(&self.resolved.address, &write).result.ok()?;
        // Defaults that the pasted text leaves out stay out of it.
        let is_same_version = pasted.value["apiVersion"] == live["apiVersion"];
        let edits = TextEdit::between(
            if is_same_version { live } else { &pasted.value },
            &repaired,
        );

        let (plural, name) = (self.kind.plural(), live["metadata"]["name"].text());
        let resource = match self.kind.api_version.split_once('/') {
            Some((group, version)) => format!("{plural}.{version}.{group}/{name}"),
            None => format!("{plural}/{name}"),
        };
        let mut words = vec!["kubectl".into(), "patch".into(), resource];
        words.extend(
            live["metadata"]["namespace"]
                .as_str()
                .map(|namespace| format!("--namespace={namespace}")),
        );
        words.extend(
            subresource.map(|subresource| format!("--subresource={}", subresource.as_str())),
        );
        words.extend(["--type=json".into(), "-p".into(), ascii_json(&patch)]);
        if words[2].starts_with('-')
            || !words
                .iter()
                .all(|word| word.chars().all(Quoted::is_printable))
        {
            return None;
        }
        let command = words
            .iter()
            .map(|word| shell_word(word))
            .collect::<Vec<_>>()
            .join(" ");
        Some(Fix {
            title,
            request: Amendment {
                live: Some(pasted.edited(&edits)?),
                ..Amendment::default()
            },
            command: Some(command),
        })
    }

    /// Drops the entries that `drop` picks from managedFields, and then puts in `replacement`.
    fn rewrite_owners(
        &self,
        title: String,
        drop: &dyn Fn(&Owner) -> bool,
        replacement: Option<(Owner, FieldSet)>,
    ) -> Option<Fix> {
        let (at, live) = (
            Location::of_keys(&Managers::KEYS),
            self.resolved.stored.as_ref().filter(|_| self.can_try())?,
        );
        let entries = live.at(&at)?.items();
        let goes = |entry: &Value| {
            let owner = Managers::decode(&Value::list([entry.clone()]))
                .ok()
                .and_then(|managers| managers.0.into_iter().next());
            owner.is_none_or(|entry| {
                drop(&entry.owner)
                    || replacement
                        .as_ref()
                        .is_some_and(|new| new.0.is_same(&entry.owner))
            })
        };
        let gone = (0..entries.len())
            .rev()
            .filter(|&index| goes(&entries[index]));
        let mut operations: Vec<Value> = gone
            .map(|index| operation("remove", &at.index(index), None))
            .collect();
        if let Some((owner, fields)) = replacement.clone() {
            let mut added = Managers::default();
            added.put(owner, fields);
            operations.push(operation(
                "add",
                &at.key("-"),
                added.encode().items().first().cloned(),
            ));
        } else if operations.len() == entries.len() {
            // The server reads an empty list as "no change" on a custom resource.
            operations = vec![operation(
                "replace",
                &at,
                Some(Value::list([Value::empty_map()])),
            )];
        }
        self.repair(title, operations, None)
    }

    /// Whether an owner is what the applier was before it used server-side apply.
    pub fn is_predecessor(&self, owner: &Owner) -> bool {
        let is_earlier_self = owner.manager == self.writer.manager
            || owner.manager == CLIENT_SIDE_APPLY
            || owner.manager == BEFORE_FIRST_APPLY;
        is_earlier_self
            && owner.operation == Operation::Update
            && owner.subresource == self.writer.subresource
    }

    /// Gives the writer's Apply entry all that `owners` have, so that its next apply prunes what
    /// its config lacks.
    pub fn hand_over(&self, title: String, owners: &[Owner]) -> Option<Fix> {
        let is_picked = |owner: &Owner| owners.iter().any(|picked| picked.is_same(owner));
        let entries = self
            .owners_before
            .0
            .iter()
            .filter(|entry| is_picked(&entry.owner) || entry.owner.is_same(&self.writer));
        let entries: Vec<_> = entries.collect();
        let first = &entries
            .first()
            .filter(|_| !owners.is_empty() && self.manner().is_server_side_apply())?
            .owner;
        if entries
            .iter()
            .any(|entry| entry.owner.api_version != first.api_version)
        {
            return None;
        }
        let applier = Owner {
            api_version: first.api_version.clone(),
            time: first.time,
            ..self.writer.clone()
        };
        self.rewrite_owners(
            title,
            &is_picked,
            Some((
                applier,
                FieldSet::union_of(entries.iter().map(|entry| &entry.fields)),
            )),
        )
    }

    pub fn fold_predecessors(&self, owners: &[Owner]) -> Option<Fix> {
        let earlier: Vec<Owner> = owners
            .iter()
            .filter(|owner| self.is_predecessor(owner))
            .cloned()
            .collect();
        self.hand_over(
            format!(
                "Fold the updates by {} into what {} applies",
                names(&earlier),
                self.who()
            ),
            &earlier,
        )
    }

    pub fn remove_owners(&self, title: String, owners: &[Owner]) -> Option<Fix> {
        self.rewrite_owners(
            title,
            &|owner| owners.iter().any(|picked| picked.is_same(owner)),
            None,
        )
    }

    /// Records an owner's fields in the request's version, which is right as long as the paths are
    /// the same in both.
    pub fn move_owner(&self, owner: &Owner) -> Option<Fix> {
        let moved = Owner {
            api_version: self.kind.api_version.clone(),
            ..owner.clone()
        };
        let entries = self
            .owners_before
            .0
            .iter()
            .filter(|entry| entry.owner.is_same(owner) || entry.owner.is_same(&moved));
        let fields = FieldSet::union_of(entries.map(|entry| &entry.fields));
        let title = format!(
            "Record the fields of {} in {}",
            Quoted(&owner.manager),
            moved.api_version
        );
        self.rewrite_owners(title, &|other| other.is_same(owner), Some((moved, fields)))
    }

    /// Changes the live object directly, whoever owns the places. Each is given with its new value,
    /// or `None` to remove it.
    pub fn patch_live(&self, title: String, places: &[(Location, Option<Value>)]) -> Option<Fix> {
        let in_status =
            self.kind.has_status && places.first()?.0.first() == Some(&Step::Key("status".into()));
        let mut places: Vec<_> = places.iter().collect();
        // Later items go first, so that positions stay true.
        places.sort_by(|a, b| b.0.cmp(&a.0));
        let operations = places.iter().map(|(at, value)| {
            operation(
                if value.is_some() { "add" } else { "remove" },
                at,
                value.clone(),
            )
        });
        self.repair(
            title,
            operations.collect(),
            in_status.then_some(Subresource::Status),
        )
    }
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
