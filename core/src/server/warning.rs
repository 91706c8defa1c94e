//! What a writer should know besides the verdict: the server's warnings, and where this engine may differ from it.

use std::fmt;

use super::refusal::{Refusal, source};
use crate::fieldset::Path;
use crate::ownership::ManagerError;
use crate::schema::Origin;
use crate::text::Duplicate;
use crate::value::{Location, Quoted, Str};

#[derive(Clone, Debug)]
pub(crate) enum Warning {
    UnknownField(Location),
    /// In an apply, which the server reads as YAML.
    DuplicateKey(Duplicate),
    DuplicateField(Duplicate),
    DuplicateOwnerReferences(Vec<Str>),
    /// The update succeeded, and could not be recorded.
    ManagedFieldsErased(ManagerError),
    ManagedFieldsMissing,
    /// The update removed the last finalizer of an object that is being deleted.
    Deleted,
    /// A field of the pasted live object that the schema does not have.
    DroppedFromLive(Location),
    /// The kind, and its CRD's likely name unless no CRD can be in its group.
    NoSchema(Str, Option<String>),
    /// A list that deduced types take as one value, although its items have owners.
    KeyedWithoutSchema(Path),
    /// A list's markers are such that the server refuses the CRD.
    SchemaRefused,
    /// A schema was given, and the built-in type was used.
    SchemaUnused(Str),
    /// The schema's format leaves out part of what a CRD says.
    PartialSchema(Origin),
    /// The answer may turn on what a CRD says and its OpenAPI v3 document does not.
    CrdNeeded,
    /// A built-in kind whose defaults are unknown.
    NotModelled(Str),
    /// A long list in which kubectl pairs the items of one key in the order of Go's unstable sort.
    PairingNotModelled(Location),
    /// Where the server puts addresses or ports of its own choice.
    NotAllocated(Vec<Location>),
    RulesNotChecked(Location),
    PatternNotChecked(Location, Str),
    /// Another version that the write passes through, and whether it is a built-in kind's.
    BlindConversion(Str, bool),
    RequestTooLarge(usize),
    ObjectTooLarge(usize),
    InvalidCaBundle,
    InputsSwapped,
    /// An apply's text is several JSON values that are all the same object.
    LaterCopiesIgnored,
    /// Client-side apply found no record of an earlier config.
    NoLastApplied,
    /// The write is sound, and fails against the older object in the server's cache.
    LaggingCache {
        retried: bool,
    },
    /// A request that kubectl sends after a successful server-side apply was refused.
    MigrationFailed(Box<Refusal>),
}

impl Warning {
    pub const MAX_REQUEST_BYTES: usize = 3 << 20;
    /// etcd's default limit.
    pub const MAX_OBJECT_BYTES: usize = 3 << 19;

    /// Whether this only suspects that the live object was not pasted whole, or not with its own schema.
    pub fn doubts_live(&self) -> bool {
        matches!(self, Warning::ManagedFieldsMissing | Warning::DroppedFromLive(_))
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mebibytes = |bytes: &usize| format!("{}.{} MiB", bytes >> 20, (bytes % (1 << 20) * 10) >> 20);
        match self {
            Warning::UnknownField(location) => write!(f, "{}unknown field {}", source(location), Quoted(&location.to_string())),
            Warning::DuplicateKey(duplicate) => f.write_str(&duplicate.yaml_warning()),
            Warning::DuplicateField(duplicate) => write!(f, "{}{}", source(&duplicate.location), duplicate.json_warning()),
            Warning::DuplicateOwnerReferences(uids) => write!(
                f,
                ".metadata.ownerReferences contains duplicate entries; API server dedups owner references in 1.20+, and may \
                 reject such requests as early as 1.24; please fix your requests; duplicate UID(s) observed: {}",
                uids.join(", ")
            ),
            Warning::ManagedFieldsErased(error) => write!(f, "[SHOULD NOT HAPPEN] failed to update managedFields: {error}"),
            Warning::ManagedFieldsMissing => f.write_str(
                "The live object has no metadata.managedFields, so it is treated as having no owners. kubectl hides them \
                 unless asked: fetch the object again with `kubectl get -o yaml --show-managed-fields`.",
            ),
            Warning::Deleted => f.write_str("The object is being deleted and has no finalizers left, so the server deletes it now."),
            Warning::DroppedFromLive(location) => write!(
                f,
                "The live object has {location}, which the schema does not declare, so it was left out. If your cluster \
                 has this field, use the cluster's own CRD or OpenAPI document as the schema."
            ),
            Warning::KeyedWithoutSchema(path) => write!(
                f,
                "The live object's managedFields show that {path} merges item by item. With no schema it was taken as one \
                 value, so this answer is wrong about such lists. Give the CRD as the schema."
            ),
            Warning::SchemaRefused => f.write_str(
                "The server would refuse this schema for a list's keys, and this answer assumes that it is served. Lint the \
                 schema to see where.",
            ),
            Warning::NoSchema(kind, None) => write!(
                f,
                "There is no schema for {kind}, so types were deduced. Kubernetes 1.34 has no such kind, and a CRD's group \
                 must have a dot in it, so the server most likely answers 404. Check the apiVersion and the kind."
            ),
            Warning::NoSchema(kind, Some(name)) => write!(
                f,
                "There is no schema for {kind}, so types were deduced: every map merges key by key and every list is one \
                 value. The server may differ on keyed lists, atomic maps, defaults, pruning, validation and status. \
                 Fetch the CRD with `kubectl get crd {name} -o yaml` and give it as the schema."
            ),
            Warning::SchemaUnused(kind) => write!(f, "The schema does not describe {kind}, so the built-in type was used."),
            Warning::PartialSchema(origin) => f.write_str(match origin {
                Origin::BareSchema => {
                    "The schema came without its CRD, so its scope and subresources are inferred from the objects. \
                     Give the whole CRD to be sure of them."
                }
                Origin::MergeSchema => "A structured-merge-diff schema holds only merge rules: nothing was defaulted, pruned or validated.",
                _ => {
                    "This OpenAPI document does not hold the kind's whole schema, so nothing was defaulted, pruned or \
                     validated, and defaulted list keys are unknown. Give the CRD for the server's exact answer."
                }
            }),
            Warning::CrdNeeded => f.write_str(
                "This OpenAPI document does not hold the storage version, conversion or the paths of scale, and it adds \
                 an anyOf to int-or-string. Give the CRD for the server's exact answer.",
            ),
            Warning::PairingNotModelled(list) => write!(
                f,
                ".{list} has more than 12 items and a repeated key. The order in which kubectl pairs them is not modelled: \
                 the server may keep other values, or refuse the patch."
            ),
            Warning::NotModelled(kind) => write!(
                f,
                "The defaults of {kind} are not modelled. The server may add fields, and that can change what conflicts."
            ),
            Warning::NotAllocated(locations) => {
                const LISTED: usize = 5;
                let mut places: Vec<String> = locations.iter().take(LISTED).map(Location::to_string).collect();
                places.extend((locations.len() > LISTED).then(|| format!("and {} more", locations.len() - LISTED)));
                write!(f, "The server also allocates {}. Its choice cannot be predicted, and is left out.", places.join(", "))
            }
            Warning::RulesNotChecked(location) => {
                let place = if location.is_empty() { "the object".into() } else { location.to_string() };
                write!(f, "The schema has CEL rules (x-kubernetes-validations), the first on {place}. They were not checked.")
            }
            Warning::PatternNotChecked(location, pattern) => {
                write!(f, "{location} was not checked against the pattern or format {}.", Quoted(pattern))
            }
            Warning::BlindConversion(version, false) => write!(
                f,
                "This write needs the CRD's conversion webhook, for {version}. The object was converted as \
                 `strategy: None` does, by changing only its apiVersion."
            ),
            Warning::BlindConversion(version, true) => {
                write!(f, "Conversion to and from {version} is not modelled: only the object's apiVersion was changed.")
            }
            Warning::RequestTooLarge(bytes) => {
                write!(f, "The request is about {} as JSON. The server refuses one over 3 MiB with a 413.", mebibytes(bytes))
            }
            Warning::ObjectTooLarge(bytes) => write!(
                f,
                "The object is about {} as JSON, and etcd stores about 1.5 MiB unless configured otherwise. The server \
                 may refuse it, or store it without its managedFields.",
                mebibytes(bytes)
            ),
            Warning::LaggingCache { retried: false } => f.write_str(
                "This refusal is spurious: the write fits the live object, but the server tried it against an older copy \
                 in its cache and gave up. The cure is for the server to retry against the live object, as current ones \
                 do. A client of an old server can only send the write again.",
            ),
            Warning::LaggingCache { retried: true } => f.write_str(
                "The write failed against an older copy in the server's cache. The server retried it against the live \
                 object, so the client never saw that failure.",
            ),
            Warning::NoLastApplied => f.write_str(
                "The live object has no kubectl.kubernetes.io/last-applied-configuration annotation, so kubectl cannot \
                 tell which fields earlier configs had, and removes none. It adds the annotation now.",
            ),
            Warning::MigrationFailed(refusal) => write!(
                f,
                "The apply succeeded, but kubectl could not finish taking over the fields of client-side apply: {refusal}"
            ),
            Warning::LaterCopiesIgnored => {
                f.write_str("The config is the same object several times over. The server reads the first and ignores the rest.")
            }
            Warning::InvalidCaBundle => f.write_str(
                "The caBundle of the CRD's conversion webhook is a placeholder, or is not PEM. Unless something replaces it, a 1.34 \
                 server never establishes the CRD and refuses every request for the kind. This answer assumes that it is served.",
            ),
            Warning::InputsSwapped => f.write_str(
                "The config has metadata.managedFields and the live object has not: the two may be in each other's place.",
            ),
        }
    }
}
