//! Who owns what in a live object, with no write involved.

use std::marker::PhantomData;

use serde::Serialize;

use crate::fieldset::{FieldSet, Path};
use crate::kinds::Kind;
use crate::manifests::{ErrorCode, Input, InputError, InputName, Manifest, Schema, single};
use crate::ownership::{Entry, Managers, Operation, Owner, OwnerIndex};
use crate::request::{Endpoint, Kubernetes};
use crate::schema::{Origin, TypeId, TypeRef, Types};
use crate::text::yaml_lines;
use crate::typed::{extract, implied_type};
use crate::value::{Quoted, Value};

/// A live object and its owners.
///
/// ```
/// let live = "
/// apiVersion: v1
/// kind: ConfigMap
/// metadata:
///   name: demo
///   managedFields:
///   - {manager: helm, operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {f:data: {f:mode: {}}}}
/// data: {mode: fast}";
/// let ownership = fieldlens::Ownership::of(&live.into(), None)?;
/// assert_eq!(ownership.fields()[0].path, ".data.mode");
/// assert!(ownership.annotate().contains("mode: fast  # helm"));
/// # Ok::<(), fieldlens::InputError>(())
/// ```
pub struct Ownership<'a> {
    kind: Kind,
    live: Manifest,
    managers: OwnerIndex,
    /// Where there is no schema, what managedFields say about the type.
    implied: Option<(Types, TypeId)>,
    /// The type was released with a lifetime, which programs name.
    schema: PhantomData<&'a Schema>,
}

/// A field that somebody owns.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct OwnedField {
    /// As the server writes paths.
    pub path: String,
    /// In the order of managedFields.
    pub owners: Vec<Owner>,
}

/// An owner in a word or three: `helm`, `kubectl-edit (update)`, `autoscaler (update scale)`.
fn label(owner: &Owner) -> String {
    let is_plain = !owner.manager.is_empty()
        && owner
            .manager
            .chars()
            .chain(owner.subresource.chars())
            .all(Quoted::is_printable);
    let text = |text: &str| {
        if is_plain {
            text.to_owned()
        } else {
            Quoted(text).to_string()
        }
    };
    match (owner.operation, owner.subresource.as_str()) {
        (Operation::Apply, "") => text(&owner.manager),
        (Operation::Update, "") => format!("{} (update)", text(&owner.manager)),
        (Operation::Apply, subresource) => {
            format!("{} ({})", text(&owner.manager), text(subresource))
        }
        (Operation::Update, subresource) => {
            format!("{} (update {})", text(&owner.manager), text(subresource))
        }
    }
}

impl<'a> Ownership<'a> {
    /// Reads one object. Built-in kinds need no schema. Without one, list items are told apart as
    /// managedFields do it.
    pub fn of(live: &Input, schema: Option<&'a Schema>) -> Result<Ownership<'a>, InputError> {
        Ownership::on(&Kubernetes::default(), live, schema)
    }

    /// The same, with the built-in types of another release than the default.
    pub fn on(
        kubernetes: &Kubernetes,
        live: &Input,
        schema: Option<&'a Schema>,
    ) -> Result<Ownership<'a>, InputError> {
        let live = single(Manifest::objects(live, InputName::Live)?, InputName::Live)?;
        let kind = Endpoint::new(kubernetes.release()?, schema, &live)?.kind;
        Ownership::of_kind(kind, live)
    }

    pub(crate) fn of_kind(kind: Kind, live: Manifest) -> Result<Ownership<'a>, InputError> {
        let managers = Managers::of(&live.value).map_err(|error| {
            live.error(
                ErrorCode::InvalidManagedFields,
                &Managers::KEYS,
                format!("The server could not read these managedFields: {error}."),
            )
        })?;
        let implied = (kind.resource().origin == Origin::Deduced).then(|| {
            let mut types = Types::after(&kind.release.built_in().types);
            let root = implied_type(&managers.fields(), &mut types);
            (types, root)
        });
        Ok(Ownership {
            managers: OwnerIndex::new(kind.fitted(managers)),
            kind,
            live,
            implied,
            schema: PhantomData,
        })
    }

    fn ty(&self) -> TypeRef<'_> {
        let implied = self
            .implied
            .as_ref()
            .filter(|(_, root)| *root != TypeId::ATOMIC);
        implied.map_or(self.kind.ty(), |(types, root)| types.get(*root))
    }

    /// Every owned field, sorted by path. An owner may hold a field that is not stored, such as a
    /// Secret's `stringData`.
    pub fn fields(&self) -> Vec<OwnedField> {
        let owned = self.managers.0.iter().flat_map(|entry| {
            entry
                .fields
                .paths()
                .into_iter()
                .map(|path| (path, &entry.owner))
        });
        let mut owned: Vec<(Path, &Owner)> = owned.collect();
        owned.sort_by(|a, b| a.0.cmp(&b.0));
        let fields = owned.chunk_by(|a, b| a.0 == b.0).map(|same| OwnedField {
            path: same[0].0.to_string(),
            owners: same.iter().map(|(_, owner)| (*owner).clone()).collect(),
        });
        fields.collect()
    }

    /// The object as YAML, with a comment on each owned line in place of its managedFields.
    pub fn annotate(&self) -> String {
        /// Comments line up, unless one long line would push them all far to the right.
        const MAX_COLUMN: usize = 56;
        let mut object = self.live.value.clone();
        object.remove_in(&Managers::KEYS);
        let lines = yaml_lines(&object).into_iter().map(|line| {
            let owners = (!line.continuation)
                .then(|| self.managers.holders(&object, &line.location, self.ty()));
            (
                line.text,
                owners
                    .iter()
                    .flatten()
                    .map(label)
                    .collect::<Vec<_>>()
                    .join(", "),
            )
        });
        let lines: Vec<(String, String)> = lines.collect();
        let widths = lines
            .iter()
            .filter(|(_, owners)| !owners.is_empty())
            .map(|(text, _)| text.chars().count());
        let column = widths
            .filter(|width| *width <= MAX_COLUMN)
            .max()
            .unwrap_or(0);
        let lines = lines.iter().map(|(text, owners)| {
            if owners.is_empty() {
                format!("{text}\n")
            } else {
                format!("{text:column$}  # {owners}\n")
            }
        });
        let notice = self.managers.0.is_empty().then(|| {
            "# No managedFields: kubectl shows them only with --show-managed-fields.\n".into()
        });
        notice.into_iter().chain(lines).collect()
    }

    /// The config that would apply again what a manager owns: its Apply entry, or else what it owns
    /// in any other way. It is in the version that the manager wrote, and holds only the
    /// object's name if the manager owns nothing.
    pub fn extract(&self, manager: &str) -> Value {
        let rank = |entry: &Entry| (!entry.owner.subresource.is_empty(), entry.owner.operation);
        let own = || {
            self.managers
                .0
                .iter()
                .filter(|entry| entry.owner.manager == manager)
        };
        let best = own().map(rank).min();
        let chosen = || own().filter(|entry| Some(rank(entry)) == best);
        let fields = FieldSet::union_of(chosen().map(|entry| &entry.fields));
        let written = chosen().next().filter(|entry| {
            entry.owner.api_version != self.kind.api_version && self.implied.is_none()
        });
        let written = written.and_then(|entry| self.kind.in_version(&entry.owner.api_version));
        let live = written.as_ref().map_or_else(
            || self.live.value.clone(),
            |kind| kind.codec().converted(&self.live.value),
        );
        let mut config = extract(&live, &fields, written.as_ref().map_or(self.ty(), Kind::ty));
        for keys in [
            &["apiVersion"][..],
            &["kind"],
            &["metadata", "name"],
            &["metadata", "namespace"],
        ] {
            config.copy_in(keys, &live);
        }
        config
    }
}
