//! What a writer should know and the server does not say: above all, where this engine may differ
//! from it.

use std::fmt;

use crate::fieldset::Path;
use crate::kinds::{FieldError, Kind, ca_bundle_fault};
use crate::ownership::{ManagerError, Managers};
use crate::release::Release;
use crate::schema::Origin;
use crate::value::{Escaping, Location, Quoted, Step, Str, Trail, Value};

const MAX_REQUEST_BYTES: usize = 3 << 20;
const MAX_KEY_BYTES: usize = 1022;
/// etcd's default limit.
const MAX_OBJECT_BYTES: usize = 3 << 19;

#[derive(Clone, Debug)]
pub(crate) enum Caveat {
    /// The update succeeded, and could not be recorded.
    ManagedFieldsErased(ManagerError),
    /// The same from 1.37, which keeps the old managedFields.
    UpdateNotTracked(ManagerError),
    /// The update removed the last finalizer of an object that is being deleted.
    Deleted,
    /// The kind, and its CRD's likely name.
    NoSchema(Str, String),
    /// A list that deduced types take as one value, although its items have owners.
    KeyedWithoutSchema(Path),
    /// A list's markers are such that the server refuses the CRD.
    SchemaRefused,
    /// The schema's format leaves out part of what a CRD says.
    PartialSchema(Origin),
    /// The answer may turn on what a CRD says and its OpenAPI v3 document does not.
    CrdNeeded,
    InvalidCaBundle(Release),
    /// A built-in kind whose defaults and validation are unknown.
    NotModelled(Str),
    /// A part of a built-in kind, and the question that is left open there.
    NotChecked(Location, &'static str),
    /// Where the server puts addresses or ports of its own choice.
    NotAllocated(Vec<Location>),
    RulesNotChecked(Location),
    PatternNotChecked(Location, Str),
    /// Another version that the write passes through, and whether it is a built-in kind's.
    BlindConversion(Str, bool),
    /// The first fault that was forgiven because the live object has it too, and how many more were.
    LiveAbridged(Box<FieldError>, usize),
    RequestTooLarge(usize),
    ObjectTooLarge(usize),
    /// The write is sound, and fails against the older object in the server's cache.
    LaggingCache {
        retried: bool,
    },
}

impl Caveat {
    /// What is not known of a kind's schema. It holds for a read too.
    pub fn of_schema(kind: &Kind, live: Option<&Value>) -> Vec<Caveat> {
        let (resource, structural) = (kind.resource(), kind.version().structural.as_ref());
        let mut caveats = Vec::new();
        match resource.origin {
            _ if kind.absence.is_some() => {}
            Origin::Deduced => {
                caveats.push(match kind.group().contains('.') {
                    true => Caveat::NoSchema(kind.name.clone(), likely_crd_name(kind)),
                    false => Caveat::NotModelled(kind.name.clone()),
                });
                caveats.extend(
                    live.and_then(associative_list)
                        .map(Caveat::KeyedWithoutSchema),
                );
            }
            Origin::Crd | Origin::BareSchema
                if structural.is_some_and(|root| root.has_list_fault) =>
            {
                caveats.push(Caveat::SchemaRefused);
            }
            origin @ (Origin::BareSchema | Origin::MergeSchema) => {
                caveats.push(Caveat::PartialSchema(origin))
            }
            origin @ (Origin::OpenApiV2 | Origin::OpenApiV3)
                if !kind.is_builtin() && structural.is_none() =>
            {
                caveats.push(Caveat::PartialSchema(origin));
            }
            _ => {}
        }
        if resource.webhook && ca_bundle_fault(&resource.ca_bundle).is_some() {
            caveats.push(Caveat::InvalidCaBundle(kind.release));
        }
        caveats
    }

    /// What is not modelled of any write to `live`, which is in the version in which it was found.
    pub fn of_writes(kind: &Kind, live: Option<&Value>) -> Vec<Caveat> {
        let mut caveats = Vec::from_iter(
            (kind.is_unmodelled() && kind.absence.is_none())
                .then(|| Caveat::NotModelled(kind.name.clone())),
        );
        if kind.codec().converts_blindly() {
            let storage = kind
                .resource()
                .versions
                .iter()
                .filter(|version| version.storage);
            let owners = live
                .into_iter()
                .flat_map(|live| live["metadata"]["managedFields"].items());
            let written = owners.chain(live).map(|object| object["apiVersion"].text());
            let mut versions = storage
                .map(|version| version.api_version.as_str())
                .chain(written);
            let is_other = |name: &&str| {
                *name != kind.api_version.as_str() && kind.resource().version(name).is_some()
            };
            caveats.extend(
                versions
                    .find(is_other)
                    .map(|name| Caveat::BlindConversion(name.into(), kind.is_builtin())),
            );
        }
        caveats
    }

    /// The server reads an apply as YAML, in which the limit on a key depends on how it is spelled.
    pub fn of_long_key(config: &Value, at: &Trail) -> Option<Caveat> {
        let in_map = config.entries().iter().find_map(|(key, member)| {
            if key.len() > MAX_KEY_BYTES {
                let question = "whether the server can read so long a key. In an apply that is \
                                sent as JSON, it refuses one of over 1,022 characters";
                return Some(Caveat::NotChecked(at.location(), question));
            }
            (!member.is_scalar()).then(|| Caveat::of_long_key(member, &at.key(key)))?
        });
        let mut items = config.items().iter().enumerate();
        in_map
            .or_else(|| items.find_map(|(index, item)| Caveat::of_long_key(item, &at.index(index))))
    }

    /// The server compares a JSON patch's `test` with a value that the patch has added as two texts.
    pub fn of_own_test(operations: &[Value], respelled: &[usize]) -> Option<Caveat> {
        let is = |operation: &Value, names: &[&str]| names.contains(&operation["op"].text());
        let first = (operations.iter()).position(|one| is(one, &["add", "replace"]))?;
        let last = operations.iter().rposition(|one| is(one, &["test"]))?;
        let question = "whether a value that the patch both adds and tests is spelled alike each \
                        time. The server compares the two as text";
        (respelled.iter().any(|index| (first..=last).contains(index)) && first < last)
            .then(|| Caveat::NotChecked(Location::default().index(last), question))
    }

    /// What a custom resource's validation leaves open, beyond its schema's own rules.
    pub fn of_custom(
        kind: &Kind,
        object: &Value,
        is_new: bool,
        whole_floats: &[Location],
    ) -> Vec<Caveat> {
        let Some(root) = &kind.version().structural else {
            return Vec::new();
        };
        let mut caveats = Vec::new();
        if is_new && kind.resource().origin == Origin::OpenApiV3 {
            let question = "whether the CRD has rules for the name, which its OpenAPI document \
                            leaves out";
            let name = Location::of_keys(&["metadata", "name"]);
            caveats.push(Caveat::NotChecked(name, question));
        }
        let is_doubtful = |place: &&Location| {
            let schema = place.iter().try_fold(root, |schema, step| match step {
                Step::Key(key) => schema.member(key),
                Step::Index(_) => schema.items.as_deref(),
            });
            let has_fraction =
                (schema.and_then(|schema| schema.constraints.as_ref())).is_some_and(|rules| {
                    let bounds = [rules.minimum, rules.maximum].map(|bound| Some(bound?.limit));
                    let mut limits = bounds.into_iter().chain([rules.multiple_of]).flatten();
                    limits.any(|limit| limit.fract() != 0.0)
                });
            let number = object.at(place).and_then(Value::as_i64);
            number.is_some_and(|number| has_fraction || number.unsigned_abs() >= 1 << 53)
        };
        caveats.extend(whole_floats.iter().find(is_doubtful).map(|place| {
            let question = "how the number fares as the float that its spelling makes it. It was \
                            validated as an integer";
            Caveat::NotChecked(place.clone(), question)
        }));
        caveats
    }

    /// The limits depend on the encoding and on etcd's settings, so passing one is a caveat and no
    /// refusal.
    pub fn of_sizes(kind: &Kind, body: &Value, stored: Option<&Value>) -> Vec<Caveat> {
        let size_over = |limit: usize, value: &Value, is_json: bool| {
            let mut bytes = value.weight();
            // Go's JSON spells each `<`, `>` and `&` in six bytes.
            if is_json && bytes > limit / 6 {
                bytes = value.to_json(Escaping::Html).len();
            }
            (bytes > limit).then_some(bytes)
        };
        let request = size_over(MAX_REQUEST_BYTES, body, true);
        // Built-in kinds are stored as protobuf.
        let object = stored.and_then(|it| size_over(MAX_OBJECT_BYTES, it, !kind.is_builtin()));
        request
            .map(Caveat::RequestTooLarge)
            .into_iter()
            .chain(object.map(Caveat::ObjectTooLarge))
            .collect()
    }
}

/// The first list outside `metadata` whose items the object's managedFields tell apart.
fn associative_list(live: &Value) -> Option<Path> {
    let paths = Managers::of(live)
        .ok()?
        .0
        .into_iter()
        .flat_map(|entry| entry.fields.paths());
    paths
        .filter(|path| !path.starts_with(&Path::of_fields(&["metadata"])))
        .find_map(|path| {
            path.iter()
                .position(|element| element.as_field().is_none())
                .map(|length| Path::from(&path[..length]))
        })
}

impl fmt::Display for Caveat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mebibytes =
            |bytes: &usize| format!("{}.{} MiB", bytes >> 20, (bytes % (1 << 20) * 10) >> 20);
        match self {
            Caveat::ManagedFieldsErased(error) => write!(
                f,
                "[SHOULD NOT HAPPEN] failed to update managedFields: {error}"
            ),
            Caveat::UpdateNotTracked(error) => write!(
                f,
                "[SHOULD NOT HAPPEN] failed to update managedFields (restored previous managedFields from live object): {error}"
            ),
            Caveat::Deleted => f.write_str(
                "The object is being deleted and has no finalizers left, so the server deletes it \
                 now.",
            ),
            Caveat::LiveAbridged(first, others) => write!(
                f,
                "The live object looks abridged, so faults that it has too were not held against \
                 this write: {} ({}){}. The server refuses the write if they are real.",
                first.field,
                first.reason.words().1,
                match others {
                    0 => String::new(),
                    _ => format!(" and {others} more"),
                }
            ),
            Caveat::KeyedWithoutSchema(path) => write!(
                f,
                "The live object's managedFields show that {path} merges item by item. With no \
                 schema it was taken as one value, so this answer is wrong about such lists. Give \
                 the CRD as the schema."
            ),
            Caveat::SchemaRefused => f.write_str(
                "The server would refuse this schema for a list's keys, and this answer assumes \
                 that it is served. Lint the schema to see where.",
            ),
            Caveat::NoSchema(kind, name) => write!(
                f,
                "There is no schema for {kind}, so types were deduced: every map merges key by \
                 key and every list is one value. The server may differ on keyed lists, atomic \
                 maps, defaults, pruning, validation and status. Fetch the CRD with `kubectl get \
                 crd {name} -o yaml` and give it as the schema. `kubectl api-resources` has the \
                 kind's plural."
            ),
            Caveat::PartialSchema(origin) => f.write_str(match origin {
                Origin::BareSchema => {
                    "The schema came without its CRD, so its scope and subresources are inferred \
                     from the objects. Give the whole CRD to be sure of them."
                }
                Origin::MergeSchema => {
                    "A structured-merge-diff schema holds only merge rules: nothing was defaulted, \
                     pruned or validated."
                }
                _ => {
                    "This OpenAPI document does not hold the kind's whole schema, so nothing was \
                     defaulted, pruned or validated, and defaulted list keys are unknown. Give the \
                     CRD for the server's exact answer."
                }
            }),
            Caveat::CrdNeeded => f.write_str(
                "This OpenAPI document does not hold the storage version, conversion or the paths \
                 of scale, and it adds an anyOf to int-or-string. Give the CRD for the server's \
                 exact answer.",
            ),
            Caveat::NotModelled(kind) => write!(
                f,
                "The defaults and validation of {kind} are not modelled. The server may refuse the \
                 write, or add fields, and that can change what conflicts."
            ),
            Caveat::NotChecked(location, question) => {
                write!(f, "At {location}, this was not checked: {question}.")
            }
            Caveat::NotAllocated(locations) => {
                const LISTED: usize = 5;
                let mut places: Vec<String> = locations
                    .iter()
                    .take(LISTED)
                    .map(Location::to_string)
                    .collect();
                places.extend(
                    (locations.len() > LISTED)
                        .then(|| format!("and {} more", locations.len() - LISTED)),
                );
                write!(
                    f,
                    "The server also allocates {}. Its choice cannot be predicted, and is left \
                     out.",
                    places.join(", ")
                )
            }
            Caveat::RulesNotChecked(location) => {
                let place = if location.is_empty() {
                    "the object".into()
                } else {
                    location.to_string()
                };
                write!(
                    f,
                    "A CEL rule on {place} was not checked, and there may be others. It needs what \
                     is not modelled, such as a time zone's name or a Unicode script."
                )
            }
            Caveat::PatternNotChecked(location, pattern) => {
                write!(
                    f,
                    "{location} was not checked against the pattern or format {}.",
                    Quoted(pattern)
                )
            }
            Caveat::BlindConversion(version, false) => write!(
                f,
                "This write needs the CRD's conversion webhook, for {version}. The object was \
                 converted as `strategy: None` does, by changing only its apiVersion."
            ),
            Caveat::BlindConversion(version, true) => {
                write!(
                    f,
                    "Conversion to and from {version} is not modelled: only the object's \
                     apiVersion was changed."
                )
            }
            Caveat::RequestTooLarge(bytes) => {
                write!(
                    f,
                    "The request is about {} as JSON. The server refuses one over 3 MiB with a \
                     413.",
                    mebibytes(bytes)
                )
            }
            Caveat::ObjectTooLarge(bytes) => write!(
                f,
                "The object is about {} as JSON, and etcd stores about 1.5 MiB unless configured \
                 otherwise. The server may refuse it, or store it without its managedFields.",
                mebibytes(bytes)
            ),
            Caveat::LaggingCache { retried: false } => f.write_str(
                "This refusal is spurious: the write fits the live object, but the server tried \
                 it against an older copy in its cache and gave up. The cure is for the server to \
                 retry against the live object, as current ones do. A client of an old server can \
                 only send the write again.",
            ),
            Caveat::LaggingCache { retried: true } => f.write_str(
                "The write failed against an older copy in the server's cache. The server retried \
                 it against the live object, so the client never saw that failure.",
            ),
            Caveat::InvalidCaBundle(release) => write!(
                f,
                "The caBundle of the CRD's conversion webhook is a placeholder, or is not PEM. \
                 Unless something replaces it, a {release} server never establishes the CRD and \
                 refuses every request for the kind. This answer assumes that it is served.",
            ),
        }
    }
}

/// With a placeholder where English has more than one way to form the plural.
fn likely_crd_name(kind: &Kind) -> String {
    let is_regular = !kind
        .name
        .ends_with(['a', 'f', 'h', 'i', 'o', 's', 'x', 'y', 'z']);
    let name = kind.qualified(&kind.plural());
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b".-".contains(&byte);
    match (name.bytes().all(is_word), is_regular) {
        (true, true) => name,
        (true, false) => kind.qualified("PLURAL"),
        (false, _) => "PLURAL.GROUP".into(),
    }
}
