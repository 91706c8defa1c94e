//! The scale subresource: a write to a `Scale` that stands for one field of its parent, and for
//! that field's owners.

use super::store::check_uid;
use super::{BadRequest, Caveat, Exchange, Refusal, Target, Verb};
use crate::fieldset::{FieldSet, Path};
use crate::kinds::Kind;
use crate::ownership::{Entry, ManagerError, Managers, Owner};
use crate::schema::{ScalePaths, group_of};
use crate::validation::validate_scale;
use crate::value::{Location, Value};

const REPLICAS: [&str; 2] = ["spec", "replicas"];
/// Stands for replicas that a custom resource does not have yet.
const UNSET: i64 = i32::MIN as i64;

/// Where an owner's API version keeps the replicas. `Err` for a version that is unknown, whose
/// owners the server drops.
fn replicas_path(kind: &Kind, api_version: &str, own: &ScalePaths) -> Result<Option<Path>, ()> {
    match kind.resource().version(api_version) {
        Some(version) => Ok(version
            .scale
            .as_ref()
            .map(|paths| Path::of_fields(&paths.spec_replicas))),
        None if kind.is_builtin() && group_of(api_version) == kind.group() => {
            Ok(Some(Path::of_fields(&own.spec_replicas)))
        }
        None => Err(()),
    }
}

/// The `Scale` that the server shows for an object.
fn scale_of(kind: &Kind, live: &Value, paths: &ScalePaths, managers: &Managers) -> Value {
    let scale_kind = Kind::scale(kind.release);
    let mut scale = Value::map([
        ("apiVersion", scale_kind.api_version.clone().into()),
        ("kind", scale_kind.name.clone().into()),
    ]);
    for key in [
        "name",
        "namespace",
        "uid",
        "resourceVersion",
        "creationTimestamp",
    ] {
        scale.copy_in(&["metadata", key], live);
    }
    let count = |keys| live.get_in(keys).and_then(Value::as_i64);
    scale.set_in(
        &REPLICAS,
        count(&paths.spec_replicas).unwrap_or(if kind.is_builtin() { 0 } else { UNSET }),
    );
    scale.set_in(
        &["status", "replicas"],
        count(&paths.status_replicas).unwrap_or(0),
    );
    if let Some(selector) = paths.selector.as_ref().and_then(|keys| live.get_in(keys)) {
        scale.set_in(&["status", "selector"], selector.clone());
    }
    let owns_replicas = |entry: &&Entry| matches!(replicas_path(kind, &entry.owner.api_version, paths), Ok(Some(path)) if entry.fields.contains(&path));
    let owners = managers.0.iter().filter(owns_replicas).map(|entry| {
        let owner = Owner {
            api_version: scale_kind.api_version.clone(),
            ..entry.owner.clone()
        };
        Entry::new(owner, FieldSet::of_path(&Path::of_fields(&REPLICAS)))
    });
    Managers(owners.collect()).write_to(&mut scale);
    scale_kind
        .codec()
        .decode(&scale, &mut Vec::new())
        .unwrap_or(scale)
}

/// The `Scale` in a response, which has no owners. The error is in the server's words.
#[cfg(feature = "http")]
pub(crate) fn shown_scale(kind: &Kind, object: &Value) -> Result<Value, String> {
    let paths = kind.version().scale.as_ref().ok_or("there is no scale")?;
    let scale = scale_of(kind, object, paths, &Managers::default());
    if scale["spec"]["replicas"].as_i64() == Some(UNSET) {
        let path = Location::of_keys(&paths.spec_replicas);
        return Err(format!(
            "the spec replicas field \".{path}\" does not exist"
        ));
    }
    Ok(scale)
}

/// The parent's owners after a write to its `Scale`.
///
/// An updater's identity includes its API version, which on the `Scale` is another. So updaters are
/// never recognised on the way back: each loses the field and, if it still has it on the `Scale`,
/// gets it again in an entry with no time.
fn parent_managers(
    kind: &Kind,
    paths: &ScalePaths,
    parent: &Managers,
    scale: Managers,
) -> Managers {
    let mut on_scale = scale.0;
    let mut entries = Vec::new();
    for entry in &parent.0 {
        let Ok(path) = replicas_path(kind, &entry.owner.api_version, paths) else {
            continue;
        };
        let mut entry = entry.clone();
        if let Some(path) = path.filter(|path| entry.fields.contains(path)) {
            match on_scale
                .iter()
                .position(|other| other.owner.is_same(&entry.owner))
            {
                Some(index) => drop(on_scale.remove(index)),
                None => entry.fields = entry.fields.difference(&FieldSet::of_path(&path)),
            }
        }
        entries.push(entry);
    }
    let mut managers = Managers(entries);
    for entry in on_scale
        .into_iter()
        .filter(|entry| entry.fields.contains(&Path::of_fields(&REPLICAS)))
    {
        let time = parent
            .get(&entry.owner)
            .and_then(|earlier| earlier.owner.time);
        managers
            .0
            .retain(|earlier| !earlier.owner.is_same(&entry.owner));
        let owner = Owner {
            api_version: kind.api_version.clone(),
            time,
            ..entry.owner
        };
        managers.0.push(Entry::new(
            owner,
            FieldSet::of_path(&Path::of_fields(&paths.spec_replicas)),
        ));
    }
    managers.drop_empty();
    managers
}

impl Exchange<'_> {
    /// The parent object that a write to its scale asks for.
    pub(super) fn scale(
        &mut self,
        kind: &Kind,
        live: &Value,
        paths: &ScalePaths,
    ) -> Result<Value, Refusal> {
        let (scale_kind, managers) = (
            Kind::scale(kind.release),
            Managers::of(live).map_err(ManagerError::Undecodable)?,
        );
        let scale = self.wanted(&scale_kind, Some(&scale_of(kind, live, paths, &managers)))?;
        if self.write.verb == Verb::Update {
            check_uid(kind, &scale, live)?;
        }
        let replicas = scale["spec"]["replicas"].as_i64().unwrap_or(0);
        if kind.is_builtin() {
            let errors = validate_scale(&scale_kind, &scale);
            if !errors.is_empty() {
                return Err(Refusal::Invalid(Target::kind(&scale_kind, &scale), errors));
            }
            // In a patch, a uid is checked here and not in storage.
            if let Err(mut refusal) = check_uid(kind, &scale, live) {
                if let Refusal::UidPrecondition { target, key, .. } = &mut refusal {
                    target.kind.push_str("/scale");
                    key.clear();
                }
                return Err(refusal);
            }
        } else if replicas == UNSET {
            return Err(
                BadRequest::MissingReplicas(Location::of_keys(&paths.spec_replicas)).into(),
            );
        }
        if self.write.verb == Verb::Apply && !kind.is_builtin() {
            let question = "whether the server can record an apply to a custom resource's scale. \
                            It answers 500 where replicas has no owner, or a conflict is forced";
            let at = Location::of_keys(&paths.spec_replicas);
            self.caveats.push(Caveat::NotChecked(at, question));
        }
        let mut parent = live.clone();
        parent.set_in(&paths.spec_replicas, replicas);
        if !scale["metadata"]["resourceVersion"].is_null() {
            parent.copy_in(&["metadata", "resourceVersion"], &scale);
        }
        parent_managers(
            kind,
            paths,
            &managers,
            Managers::of(&scale).map_err(ManagerError::Undecodable)?,
        )
        .write_to(&mut parent);
        Ok(parent)
    }
}
