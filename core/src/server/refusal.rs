//! Each way in which the server refuses a write. `Display` is the server's message.

use std::collections::HashSet;
use std::fmt;

use super::Subresource;
use super::claim::Denial;
use crate::kinds::{DecodeError, FieldError, Kind};
use crate::ownership::{ManagerError, Named};
use crate::patch::{JsonPatchError, MAX_OPERATIONS, StrategicError, StrategicFault};
use crate::schema::group_of;
use crate::value::{Location, Quoted, Step, Str, Value};

#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    /// 409 for conflicts, and 500 for the rest.
    FieldManager(ManagerError),
    BadRequest(BadRequest),
    /// The merged object does not fit the kind's Go type. The value is the config, to be named.
    Unconvertible(Box<Conversion>, DecodeError),
    Invalid(Target, Vec<FieldError>),
    InvalidOptions(Target, Vec<FieldError>),
    /// The patched object, and why it cannot be decoded.
    InvalidPatchResult(Box<Value>, Strictness),
    MissingResourceVersion(Target),
    StaleResourceVersion(Target),
    MalformedResourceVersion(Str),
    ResourceVersionOnCreate,
    /// A 500 that comes before validation. Its message is the error's detail.
    Unallocatable(Box<FieldError>),
    /// A Service may not have an address or a port that it asks for.
    Denied(Box<Denial>),
    /// The body's uid, on an apply that would create the object.
    UidOfMissingObject(Target, Str),
    UidPrecondition {
        target: Box<Target>,
        /// The object's key in etcd. Empty if the write was refused before it reached storage.
        key: String,
        sent: Str,
        stored: Str,
    },
    NotFound(Target),
    /// With the object, for a custom resource, whose handler answers as if that were missing.
    NoSuchSubresource(Subresource, Option<Target>),
    AlreadyExists {
        target: Target,
        terminating: bool,
        /// Whether the object has a `generateName`, which the server blames even when a name was
        /// given.
        generated: bool,
    },
    /// 403. The CRD of a new object is being deleted.
    DefinitionTerminating(Target),
    StrategicPatchOfCustomResource,
    /// 422, with a message that says nothing of the cause.
    JsonPatch(JsonPatchError),
    /// 413. The number of operations in the JSON patch.
    TooManyOperations(usize),
    /// 400 for a malformed directive, 422 for a list of lists, and 500 for the rest.
    StrategicPatch(StrategicError),
    /// The stored object does not fit its kind, which no real server can have let happen.
    Unreadable(DecodeError),
}

#[derive(Clone, Debug)]
pub(crate) enum BadRequest {
    ManagedFieldsInApply,
    /// The `apiVersion` and `kind` of a body that is not the endpoint's.
    WrongType(Str, Str),
    /// The body's name, and the URL's.
    WrongName(Str, Str),
    WrongNamespace,
    /// The body's `apiVersion` and `kind`, and what is wrong with it.
    Undecodable(Box<str>, Box<str>, Strictness),
    /// The server's words for each duplicate key in a strict apply.
    DuplicateKeys {
        minor: u32,
        keys: Box<[String]>,
    },
    /// What the patch is, and the Go type that it should have decoded to.
    MalformedPatch(&'static str, &'static str),
    MissingReplicas(Location),
}

/// Why a body was not decoded.
#[derive(Clone, Debug)]
pub(crate) enum Strictness {
    Always(DecodeError),
    /// Only because `fieldValidation` is `Strict`.
    Strict {
        duplicates: Vec<Location>,
        unknown: Vec<Location>,
    },
}

/// What a message is about: `deployments.apps "web"`, or `Deployment.apps "web"`.
#[derive(Clone, Debug, Default)]
pub(crate) struct Target {
    pub group: String,
    pub kind: String,
    pub name: String,
}

impl Target {
    pub fn kind(kind: &Kind, object: &Value) -> Target {
        Target {
            group: kind.group().into(),
            kind: kind.name.to_string(),
            name: object["metadata"]["name"].text().into(),
        }
    }

    pub fn resource(kind: &Kind, object: &Value) -> Target {
        Target::named(kind, object["metadata"]["name"].text())
    }

    pub fn named(kind: &Kind, name: &str) -> Target {
        Target {
            group: kind.group().into(),
            kind: kind.plural(),
            name: name.into(),
        }
    }
}

impl Refusal {
    /// The causes, if this is a 422.
    pub fn field_errors(&self) -> Option<(Target, Vec<FieldError>)> {
        let at = Location::of_keys;
        Some(match self {
            Refusal::Invalid(target, errors) | Refusal::InvalidOptions(target, errors) => {
                (target.clone(), errors.clone())
            }
            Refusal::InvalidPatchResult(patched, why) => (
                Target::default(),
                vec![FieldError::invalid(
                    at(&["patch"][..]),
                    patched.to_string(),
                    why.to_string(),
                )],
            ),
            Refusal::Denied(denial) => {
                let target = Target {
                    kind: "Service".into(),
                    name: denial.service["metadata"]["name"].text().into(),
                    ..Target::default()
                };
                (target, vec![denial.error()])
            }
            Refusal::MissingResourceVersion(target) => (
                target.clone(),
                vec![FieldError::invalid(
                    at(&["metadata", "resourceVersion"]),
                    0,
                    "must be specified for an update",
                )],
            ),
            _ => return None,
        })
    }
}

impl From<ManagerError> for Refusal {
    fn from(error: ManagerError) -> Refusal {
        Refusal::FieldManager(error)
    }
}

impl From<Denial> for Refusal {
    fn from(denial: Denial) -> Refusal {
        Refusal::Denied(Box::new(denial))
    }
}

impl From<BadRequest> for Refusal {
    fn from(error: BadRequest) -> Refusal {
        Refusal::BadRequest(error)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}{} {}",
            self.kind,
            if self.group.is_empty() { "" } else { "." },
            self.group,
            Quoted(&self.name)
        )
    }
}

/// The errors in order, each wording once, in brackets if there are several.
fn aggregate(errors: &[FieldError]) -> String {
    let texts: Vec<String> = errors.iter().map(FieldError::to_string).collect();
    let mut seen = HashSet::new();
    let distinct: Vec<&str> = texts
        .iter()
        .map(String::as_str)
        .filter(|text| seen.insert(*text))
        .collect();
    let joined = distinct.join(", ");
    if distinct.len() > 1 {
        format!("[{joined}]")
    } else {
        joined
    }
}

/// `apps/v1, Kind=Deployment`.
fn group_version_kind(api_version: &str, kind: &str) -> String {
    format!(
        "{}{api_version}, Kind={kind}",
        if group_of(api_version).is_empty() {
            "/"
        } else {
            ""
        }
    )
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const UNFULFILLED: &str = "Operation cannot be fulfilled on";
        match self {
            Refusal::FieldManager(error) => error.fmt(f),
            Refusal::BadRequest(error) => error.fmt(f),
            Refusal::Unconvertible(conversion, error) => {
                let Conversion { object, step } = &**conversion;
                match step {
                    Some(step) => f.write_str(step)?,
                    None => write!(
                        f,
                        "failed to convert new object ({}) to proper version: ",
                        Named(object)
                    )?,
                }
                let target = group_version_kind(object["apiVersion"].text(), object["kind"].text());
                write!(
                    f,
                    "unable to convert unstructured object to {target}: {error}"
                )
            }
            Refusal::Denied(denial) if denial.is_internal() => {
                write!(f, "Internal error occurred: {}", denial.error().detail)
            }
            Refusal::Invalid(..)
            | Refusal::Denied(_)
            | Refusal::InvalidOptions(..)
            | Refusal::InvalidPatchResult(..)
            | Refusal::MissingResourceVersion(_) => {
                let (target, errors) = self.field_errors().unwrap_or_default();
                write!(f, "{target} is invalid: {}", aggregate(&errors))
            }
            Refusal::StaleResourceVersion(target) => write!(
                f,
                "{UNFULFILLED} {target}: the object has been modified; please apply your changes \
                 to the latest version and try again"
            ),
            Refusal::MalformedResourceVersion(text) => {
                let fault = if text.bytes().all(|byte| byte.is_ascii_digit()) {
                    "value out of range"
                } else {
                    "invalid syntax"
                };
                write!(f, "strconv.ParseUint: parsing {}: {fault}", Quoted(text))
            }
            Refusal::Unallocatable(error) => f.write_str(&error.detail),
            Refusal::ResourceVersionOnCreate => {
                f.write_str("resourceVersion should not be set on objects to be created")
            }
            Refusal::UidOfMissingObject(target, uid) => write!(
                f,
                "{UNFULFILLED} {target}: uid mismatch: the provided object specified uid {uid}, \
                 and no existing object was found"
            ),
            Refusal::UidPrecondition {
                target,
                key,
                sent,
                stored,
            } => {
                write!(f, "{UNFULFILLED} {target}: ")?;
                if !key.is_empty() {
                    write!(
                        f,
                        "StorageError: invalid object, Code: 4, Key: {key}, ResourceVersion: 0, \
                         AdditionalErrorMsg: "
                    )?;
                }
                write!(
                    f,
                    "Precondition failed: UID in precondition: {sent}, UID in object meta: \
                     {stored}"
                )
            }
            Refusal::NotFound(target) | Refusal::NoSuchSubresource(_, Some(target))
                if !target.name.is_empty() =>
            {
                write!(f, "{target} not found")
            }
            // A patch need not name its object. These are the server's words for a 404 that names
            // none.
            Refusal::NotFound(_) | Refusal::NoSuchSubresource(..) => {
                f.write_str("the server could not find the requested resource")
            }
            Refusal::AlreadyExists {
                target,
                terminating,
                generated,
            } => {
                let why = if *generated {
                    ", the server was not able to generate a unique name for the object"
                } else {
                    ""
                };
                write!(
                    f,
                    "{}{target} already exists{why}",
                    if *terminating {
                        "object is being deleted: "
                    } else {
                        ""
                    }
                )
            }
            Refusal::DefinitionTerminating(target) => write!(
                f,
                "{target} is forbidden: create not allowed while custom resource definition is \
                 terminating"
            ),
            Refusal::StrategicPatchOfCustomResource => f.write_str(
                "the body of the request was in an unknown format - accepted media types include: \
                 application/json-patch+json, application/merge-patch+json, \
                 application/apply-patch+yaml",
            ),
            Refusal::JsonPatch(_)
            | Refusal::StrategicPatch(StrategicError {
                fault: StrategicFault::ListOfLists,
                ..
            }) => f.write_str("the server rejected our request due to an error in our request"),
            Refusal::TooManyOperations(count) => write!(
                f,
                "Request entity too large: The allowed maximum operations in a JSON patch is \
                 {MAX_OPERATIONS}, got {count}"
            ),
            Refusal::StrategicPatch(error) => error.fault.fmt(f),
            Refusal::Unreadable(error) => error.fmt(f),
        }
    }
}

/// What comes before `unknown field` or `duplicate field`. Only a JSON patch has places that begin
/// with an index.
pub(super) fn source(at: &Location) -> &'static str {
    if matches!(at.first(), Some(Step::Index(_))) {
        "json patch "
    } else {
        ""
    }
}

impl fmt::Display for BadRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            BadRequest::ManagedFieldsInApply => f.write_str("metadata.managedFields must be nil"),
            BadRequest::WrongType(api_version, kind) => {
                write!(
                    f,
                    "invalid object type: {}",
                    group_version_kind(api_version, kind)
                )
            }
            BadRequest::WrongName(sent, url) if sent.is_empty() => {
                write!(
                    f,
                    "the name of the object ({url} based on URL) was undeterminable: name must be \
                     provided"
                )
            }
            BadRequest::WrongName(sent, url) => {
                write!(
                    f,
                    "the name of the object ({sent}) does not match the name on the URL ({url})"
                )
            }
            BadRequest::WrongNamespace => f.write_str(
                "the namespace of the provided object does not match the namespace sent on the \
                 request",
            ),
            BadRequest::Undecodable(api_version, kind, why) => {
                let version = api_version.rsplit('/').next().unwrap_or_default();
                write!(
                    f,
                    "{kind} in version {} cannot be handled as a {kind}: {why}",
                    Quoted(version)
                )
            }
            BadRequest::DuplicateKeys { minor, keys } => {
                let what = if *minor >= 37 { "patch" } else { "YAML" };
                write!(
                    f,
                    "error strict decoding {what}: error converting YAML to JSON: yaml: unmarshal \
                     errors:\n  {}",
                    keys.join("\n  ")
                )
            }
            BadRequest::MalformedPatch(found, target) => {
                write!(
                    f,
                    "error decoding patch: json: cannot unmarshal {found} into Go value of type \
                     {target}"
                )
            }
            BadRequest::MissingReplicas(path) => {
                write!(f, "the spec replicas field \".{path}\" cannot be empty")
            }
        }
    }
}

impl fmt::Display for Strictness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Strictness::Always(error) => error.fmt(f),
            Strictness::Strict {
                duplicates,
                unknown,
            } => {
                let complaints = duplicates
                    .iter()
                    .map(|at| ("duplicate", at))
                    .chain(unknown.iter().map(|at| ("unknown", at)));
                let complaints: Vec<_> = complaints
                    .map(|(what, at)| {
                        format!("{}{what} field {}", source(at), Quoted(&at.to_string()))
                    })
                    .collect();
                write!(f, "strict decoding error: {}", complaints.join(", "))
            }
        }
    }
}

/// An attempt to turn a merged object into its Go type.
#[derive(Clone, Debug)]
pub(crate) struct Conversion {
    /// It is there to be named.
    object: Value,
    /// The server's name for the step that failed, if that came before the merge's end.
    step: Option<String>,
}

impl Refusal {
    pub(super) fn unconvertible(object: &Value, step: Option<&String>, error: DecodeError) -> Self {
        let (object, step) = (object.clone(), step.cloned());
        Refusal::Unconvertible(Box::new(Conversion { object, step }), error)
    }
}
