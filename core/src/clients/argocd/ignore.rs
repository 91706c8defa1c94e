//! `ignoreDifferences` under `RespectIgnoreDifferences=true`, which puts live values into a
//! manifest.

use super::jq::Query;
use crate::clients::pointer::Pointer;
use crate::cluster::ObjectKey;
use crate::kinds::Kind;
use crate::ownership::Managers;
use crate::patch::{
    StrategicError, merge_patch, strategic_patch, three_way_merge_patch, three_way_strategic_patch,
};
use crate::schema::{Pattern, TypeRef};
use crate::typed::{Duplicates, check, compare, remove};
use crate::value::{Str, Value, zip_entries};

pub(super) struct IgnoreRule {
    group: Pattern,
    kind: Pattern,
    name: Str,
    namespace: Str,
    pointers: Vec<Pointer>,
    queries: Vec<Query>,
    managers: Vec<Str>,
}

/// A glob, with `*`, `?`, `[abc]` and `{a,b}`.
fn glob(text: &str) -> Pattern {
    let translate = |symbol| match symbol {
        '*' => ".*".into(),
        '?' => ".".into(),
        '.' => r"\.".into(),
        '{' => "(?:".into(),
        ',' => "|".into(),
        '}' => ")".into(),
        '!' => "^".into(),
        _ => String::from(symbol),
    };
    Pattern::new(format!("^(?:{})$", text.chars().map(translate).collect::<String>()).into())
}

impl IgnoreRule {
    /// The jq expressions that are beyond this engine are added to `unread`.
    pub fn read(rule: &Value, unread: &mut Vec<Str>) -> IgnoreRule {
        let texts = |member: &str| rule[member].items().iter().map(Value::text);
        let mut queries = Vec::new();
        for text in texts("jqPathExpressions") {
            match Query::parse(text) {
                Some(query) => queries.push(query),
                None => unread.push(text.into()),
            }
        }
        IgnoreRule {
            group: glob(rule["group"].text()),
            kind: glob(rule["kind"].text()),
            name: rule["name"].text().into(),
            namespace: rule["namespace"].text().into(),
            pointers: texts("jsonPointers").map(Pointer::new).collect(),
            queries,
            managers: texts("managedFieldsManagers").map(Str::from).collect(),
        }
    }

    fn selects(&self, key: &ObjectKey) -> bool {
        let allows = |wanted: &Str, part: &Str| wanted.is_empty() || wanted == part;
        allows(&self.name, &key.name)
            && allows(&self.namespace, &key.namespace)
            && self.group.matches(&key.group) == Some(true)
            && self.kind.matches(&key.kind) == Some(true)
    }

    fn remove_from(&self, object: &mut Value) {
        self.pointers
            .iter()
            .for_each(|pointer| pointer.remove_from(object));
        self.queries
            .iter()
            .for_each(|query| query.remove_from(object));
    }
}

/// The ignored fields are taken out of both objects. The patch that would give the live object its
/// own back then goes to the manifest. In a list that a patch cannot merge, one ignored field thus
/// brings the whole live list along.
pub(super) fn respect(
    rules: &[IgnoreRule],
    manifest: &Value,
    live: &Value,
    kind: &Kind,
) -> Result<Value, StrategicError> {
    let key = ObjectKey::of(manifest);
    let rules: Vec<_> = rules.iter().filter(|rule| rule.selects(&key)).collect();
    if rules.is_empty() {
        return Ok(manifest.clone());
    }
    let managers: Vec<_> = rules.iter().flat_map(|rule| &rule.managers).collect();
    let [mut bare_manifest, mut bare_live] = without_managers(manifest, live, &managers, kind.ty());
    for rule in rules {
        rule.remove_from(&mut bare_manifest);
        rule.remove_from(&mut bare_live);
    }
    let [from, to] = [&bare_live, live].map(|object| {
        let mut object = object.clone();
        object.remove("status");
        object
    });
    let patched = if kind.is_in_client_go() {
        let patch = three_way_strategic_patch(&to, &to, &from, kind.ty(), &mut None)?;
        strategic_patch(&bare_manifest, &patch, kind.ty())?
    } else {
        merge_patch(&bare_manifest, &three_way_merge_patch(&from, &to, &from))
    };
    Ok(restored(&patched, manifest, &bare_manifest, &bare_live))
}

/// Of a manager's fields, only those are ignored to which the manifest gives another value.
fn without_managers(manifest: &Value, live: &Value, managers: &[&Str], ty: TypeRef) -> [Value; 2] {
    let mut objects = [manifest.clone(), live.clone()];
    if managers.is_empty()
        || objects
            .iter()
            .any(|object| check(object, ty, Duplicates::Refused).is_err())
    {
        return objects;
    }
    let modified = compare(live, manifest, ty).modified;
    for entry in Managers::of(live).unwrap_or_default().0 {
        let ignored = entry.fields.intersection(&modified);
        if managers.contains(&&entry.owner.manager) && !ignored.is_empty() {
            objects = objects.map(|object| remove(&object, &ignored, ty));
        }
    }
    objects
}

/// A member that no rule touched is as in the manifest, and one that the manifest lacks stays only
/// if it is ignored as a whole. Lists are not looked into.
fn restored(patched: &Value, manifest: &Value, bare_manifest: &Value, bare_live: &Value) -> Value {
    let members =
        zip_entries(patched.entries(), manifest.entries()).filter_map(|(key, patched, written)| {
            let member = match (patched, written, bare_manifest.get(key)) {
                (_, None, _) if bare_live.get(key).is_some() => None,
                (
                    Some(patched @ Value::Map(_)),
                    Some(written @ Value::Map(_)),
                    Some(bare @ Value::Map(_)),
                ) => Some(restored(patched, written, bare, &bare_live[key.as_str()])),
                (_, Some(written), Some(bare)) if written == bare => Some(written.clone()),
                _ => patched.cloned(),
            };
            Some((key.clone(), member?))
        });
    Value::Map(members.collect())
}
