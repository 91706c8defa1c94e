//! One live object, with what each of its owners is and what each has a say in.

use super::mend::Edit;
use super::role::Role;
use crate::cluster::Address;
use crate::explain::{is_usual, listed};
use crate::fieldset::{Element, FieldSet, Node, Path};
use crate::kinds::Kind;
use crate::ownership::{KUBECTL, LAST_APPLIED, Managers, Operation, Owner, OwnerIndex};
use crate::schema::{Origin, TypeId, TypeRef, Types};
use crate::text::parse_json;
use crate::typed::{fields, implied_type, locate};
use crate::value::{Quoted, Value};

pub(super) struct Subject {
    pub address: Address,
    /// As the server reads it from storage.
    pub object: Value,
    /// The owners as they are recorded, but each in a version that exists.
    pub recorded: Managers,
    /// Whether that differs from the object's own list.
    pub has_moved: bool,
    /// The recorded owners, fitted to the schema.
    pub owners: OwnerIndex,
    /// In the order of their last writes.
    pub writers: Vec<Writer>,
    /// Its manifest, if one was given.
    pub manifest: Option<Value>,
    pub last_applied: Option<Value>,
    /// Where there is no schema, what managedFields say about the type.
    implied: Option<(Types, TypeId)>,
}

pub(super) struct Writer {
    pub owner: Owner,
    pub role: Role,
    pub fields: FieldSet,
    /// Those of its fields that say something: no containers, list keys, status or tools' marks.
    pub values: FieldSet,
}

/// Keys that a tool or the server adds, and that say nothing of what the object is to be.
const MARKS: [&str; 4] = [
    LAST_APPLIED[2],
    "argocd.argoproj.io/refresh",
    "kubernetes.io/metadata.name",
    "reconcile.fluxcd.io/requestedAt",
];

impl Writer {
    pub fn applies(&self) -> bool {
        self.owner.operation == Operation::Apply
    }

    pub fn name(&self) -> String {
        Quoted(&self.owner.manager).to_string()
    }

    /// An applier with no time has changed nothing yet, so it came after the others.
    fn recency(&self) -> (i64, bool) {
        let unknown = if self.applies() { i64::MAX } else { 0 };
        let time = self.owner.time.map_or(unknown, |time| time.unix_seconds());
        (time, self.applies())
    }

    /// Its values outside the metadata, in which many writers have a hand.
    pub fn body(&self) -> FieldSet {
        without_metadata(&self.values)
    }

    /// Whether it has the `earlier` values' object in its config, and not only an addition to it.
    pub fn succeeds(&self, earlier: &FieldSet) -> bool {
        let own = self.body();
        !own.intersection(earlier).is_empty() || count(&own) >= count(earlier)
    }
}

impl Subject {
    pub fn new(
        address: Address,
        object: Value,
        recorded: Managers,
        manifest: Option<&Value>,
    ) -> Subject {
        let kind = &address.kind;
        let implied = (kind.resource().origin == Origin::Deduced).then(|| {
            let mut types = Types::after(&kind.release.built_in().types);
            let all = FieldSet::union_of(recorded.0.iter().map(|entry| &entry.fields));
            let root = implied_type(&all, &mut types);
            (types, root)
        });
        let is_comparable =
            |config: &Value| config["apiVersion"].text() == kind.api_version.as_str();
        // An operator may copy the annotation to the objects that it makes.
        let is_own = |config: &Value| {
            config["kind"] == object["kind"]
                && config["metadata"]["name"] == object["metadata"]["name"]
        };
        let last_applied = object.get_in(&LAST_APPLIED);
        let last_applied = last_applied.and_then(|text| parse_json(text.text()).ok());
        let mut subject = Subject {
            owners: OwnerIndex::new(kind.fitted(recorded.clone())),
            writers: Vec::new(),
            has_moved: false,
            manifest: manifest.filter(|config| is_comparable(config)).cloned(),
            last_applied: last_applied.filter(|config| is_own(config) && is_comparable(config)),
            address,
            object,
            recorded,
            implied,
        };
        subject.writers = subject.writers();
        subject
    }

    fn writers(&self) -> Vec<Writer> {
        let annotation = Path::of_fields(&LAST_APPLIED);
        let mut writers: Vec<Writer> = Vec::new();
        for entry in &self.owners.0 {
            let wrote_last_applied =
                self.last_applied.is_some() && entry.fields.contains(&annotation);
            let role = Role::of(&entry.owner, wrote_last_applied);
            let writer = Writer {
                values: match role {
                    Role::System => FieldSet::default(),
                    _ => self.values(&entry.owner, &entry.fields),
                },
                owner: entry.owner.clone(),
                fields: entry.fields.clone(),
                role,
            };
            let place = writers.partition_point(|other| other.recency() <= writer.recency());
            writers.insert(place, writer);
        }
        for index in 0..writers.len() {
            if !self.is_pipeline(&writers[index], &writers) {
                continue;
            }
            let writer = &mut writers[index];
            writer.role = Role::Applier;
            // Its updates are from before it took to applying.
            let name = writer.owner.manager.clone();
            for earlier in &mut writers[..index] {
                if earlier.role == Role::Other && earlier.owner.manager == name {
                    earlier.role = Role::Creator;
                }
            }
        }
        writers
    }

    /// A pipeline applies under any name, and so does a controller that fills in a part. In a small
    /// object that part may be the larger one, so beside a tool, size alone proves nothing.
    fn is_pipeline(&self, writer: &Writer, all: &[Writer]) -> bool {
        if writer.role != Role::Other || !writer.applies() {
            return false;
        }
        let (mut deployed, mut has_tool) = (FieldSet::default(), false);
        for other in all {
            let is_tool = matches!(other.role, Role::Tool(_));
            has_tool |= is_tool;
            if is_tool || other.role == Role::Creator {
                deployed = deployed.union(&other.values);
            }
        }
        let overlaps = |fields: &FieldSet| !writer.values.intersection(fields).is_empty();
        let mut configs = self.manifest.iter().chain(&self.last_applied);
        let is_needed = || self.repair(&[&Edit::Remove(writer.body())]).is_none();
        writer.succeeds(&without_metadata(&deployed))
            && (!has_tool && !writer.body().is_empty()
                || overlaps(&deployed)
                || configs.any(|config| overlaps(&self.wanted_by(config)))
                || !writer.body().is_empty() && is_needed())
    }

    /// See [`Writer::values`]. An item that has none of them counts as one itself.
    pub fn values(&self, owner: &Owner, fields: &FieldSet) -> FieldSet {
        let person = [Owner {
            manager: KUBECTL.into(),
            subresource: "".into(),
            ..owner.clone()
        }];
        let mut kept: Vec<Path> = Vec::new();
        for found in locate(&self.object, fields, self.ty()).0.into_iter().rev() {
            let says_something = match &found.path[..] {
                [.., Element::Key(key), Element::Field(name)] if key.get(name).is_some() => false,
                [.., Element::Field(name)] => {
                    found.ty.shape(found.value).is_leaf() && !MARKS.contains(&name.as_str())
                }
                item => !kept.last().is_some_and(|last| last.starts_with(item)),
            };
            let none = FieldSet::default();
            if says_something && !is_usual(self.kind(), &found.path, found.value, &person, &none) {
                kept.push(found.path);
            }
        }
        kept.into_iter().collect()
    }

    pub fn kind(&self) -> &Kind {
        &self.address.kind
    }

    pub fn has_schema(&self) -> bool {
        self.implied.is_none()
    }

    pub fn ty(&self) -> TypeRef<'_> {
        match &self.implied {
            Some((types, root)) if *root != TypeId::ATOMIC => types.get(*root),
            _ => self.kind().ty(),
        }
    }

    /// The one that has deployed it last.
    pub fn deployer(&self) -> Option<&Writer> {
        self.writers.iter().rfind(|writer| writer.role.deploys())
    }

    /// The fields that a config asks for.
    pub fn wanted_by(&self, config: &Value) -> FieldSet {
        self.with_data(&fields(config, self.ty()))
    }

    /// Whoever has a key of a Secret's `stringData` means that of `data`, where it is stored.
    pub fn with_data(&self, fields: &FieldSet) -> FieldSet {
        let written = fields.node_at(&Path::dotted("stringData"));
        let written = written.filter(|_| self.address.key.is_of("", "Secret"));
        let stored = written.and_then(|node| {
            Node::new(Element::Field("data".into()), false, node.children.clone())
        });
        fields.union(&FieldSet::from_nodes(stored.into_iter().collect()))
    }
}

/// How many paths of a set have nothing below them.
pub(super) fn count(set: &FieldSet) -> usize {
    let each = set.nodes().iter().map(|node| count(&node.children).max(1));
    each.sum()
}

/// Some `values`, each as the outermost subtree that is `owned` as a whole and that `others` have
/// no part in. A probe is then one thing, and not six.
pub(super) fn subtrees(values: &FieldSet, owned: &FieldSet, others: &FieldSet) -> FieldSet {
    let root = |path: Path| {
        let is_root = |prefix: &&[Element]| {
            let last = prefix
                .last()
                .and_then(Element::as_field)
                .map(|name| name.as_str());
            !matches!(last, Some("labels" | "annotations"))
                && owned.contains(prefix)
                && others.node_at(prefix).is_none()
        };
        let prefix = (2..path.len()).map(|length| &path[..length]).find(is_root);
        prefix.map_or_else(|| path.clone(), Path::from)
    };
    let roots: Vec<Path> = values.paths().into_iter().map(root).collect();
    roots.into_iter().collect()
}

/// The paths of `set` that are among `roots`, or below one.
pub(super) fn within(set: &FieldSet, roots: &FieldSet) -> FieldSet {
    set.difference(&set.excluding(roots))
}

/// The paths of a set, with the metadata last, since it tells the least.
pub(super) fn for_reading(set: &FieldSet) -> Vec<Path> {
    let body = without_metadata(set);
    [body.paths(), set.difference(&body).paths()].concat()
}

fn without_metadata(set: &FieldSet) -> FieldSet {
    set.excluding(&FieldSet::of_path(&Path::dotted("metadata")))
}

pub(super) fn named(set: &FieldSet) -> String {
    listed(for_reading(set).iter().map(Path::to_string))
}
