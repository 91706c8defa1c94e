//! The refusals that come before a write reaches its object, and those of reads and deletes.

use super::Response;
use crate::kinds::FieldError;
use crate::server::{Cause, Refusal, Status, StatusDetails, Target};
use crate::value::Value;

#[derive(Clone, Debug)]
pub(super) struct Failure(pub Box<Status>);

impl Failure {
    pub fn new(code: u16, reason: &str, message: impl Into<String>) -> Failure {
        Failure(Box::new(Status::new(code, reason, message.into())))
    }

    pub fn bad_request(message: impl Into<String>) -> Failure {
        Failure::new(400, "BadRequest", message)
    }

    pub fn no_such_path() -> Failure {
        Refusal::NotFound(Target::default()).into()
    }

    pub fn no_such_method() -> Failure {
        let message = "the server does not allow this method on the requested resource";
        Failure::new(405, "MethodNotAllowed", message).about(Target::default())
    }

    /// For what a real server has and this one lacks. A client would take a 404 to mean that the
    /// object is gone.
    pub fn not_served(what: &str) -> Failure {
        let message = format!("fieldlens does not serve {what}");
        Failure::new(405, "MethodNotAllowed", message)
    }

    pub fn expired(message: impl Into<String>) -> Failure {
        Failure::new(410, "Expired", message)
    }

    pub fn conflict(target: Target, why: &str) -> Failure {
        let message = format!("Operation cannot be fulfilled on {target}: {why}");
        Failure::new(409, "Conflict", message).about(target)
    }

    pub fn forbidden(target: Target, why: &str) -> Failure {
        Failure::new(403, "Forbidden", format!("{target} is forbidden: {why}")).about(target)
    }

    /// `kind` is that of the options, such as `ListOptions`.
    pub fn check_options(kind: &str, errors: Vec<FieldError>) -> Result<(), Failure> {
        let target = Target {
            group: "meta.k8s.io".into(),
            kind: kind.into(),
            name: String::new(),
        };
        match errors.is_empty() {
            true => Ok(()),
            false => Err(Refusal::InvalidOptions(target, errors).into()),
        }
    }

    pub fn about(mut self, Target { group, kind, name }: Target) -> Failure {
        self.0.details = Some(StatusDetails {
            name,
            group,
            kind,
            causes: Vec::new(),
        });
        self
    }

    pub fn because(mut self, reason: &str, message: &str, field: &str) -> Failure {
        self.0.details.get_or_insert_default().causes.push(Cause {
            reason: reason.into(),
            message: message.into(),
            field: field.into(),
        });
        self
    }

    pub fn to_value(&self) -> Value {
        let Status {
            code,
            reason,
            message,
            details,
        } = &*self.0;
        let mut status = status("Failure", &[("reason", reason), ("message", message)]);
        status.set("code", i64::from(*code));
        if let Some(details) = details {
            status.set("details", details_of(details));
        }
        status
    }
}

/// A map of those members that are not empty.
pub(super) fn texts(members: &[(&str, &str)]) -> Value {
    let given = members.iter().filter(|(_, text)| !text.is_empty());
    Value::map(given.map(|(key, text)| (*key, Value::from(*text))))
}

/// `verdict` is `Success` or `Failure`.
pub(super) fn status(verdict: &str, members: &[(&str, &str)]) -> Value {
    let head = [
        ("apiVersion", "v1"),
        ("kind", "Status"),
        ("status", verdict),
    ];
    let mut status = texts(&[&head, members].concat());
    status.set("metadata", Value::empty_map());
    status
}

fn details_of(details: &StatusDetails) -> Value {
    let mut value = texts(&[
        ("name", &details.name),
        ("group", &details.group),
        ("kind", &details.kind),
    ]);
    let causes = details.causes.iter().map(|cause| {
        texts(&[
            ("reason", &cause.reason),
            ("message", &cause.message),
            ("field", &cause.field),
        ])
    });
    if !details.causes.is_empty() {
        value.set("causes", Value::list(causes));
    }
    value
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Failure {
        Failure(Box::new(refusal.to_status()))
    }
}

impl From<Failure> for Response {
    fn from(failure: Failure) -> Response {
        Response::json(failure.0.code, &failure.to_value())
    }
}
