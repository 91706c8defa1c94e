//! One step's body, sent by each of five methods.

use crate::explain::Explained;
use crate::kinds::Kind;
use crate::manifests::InputError;
use crate::ownership::Managers;
use crate::report::{COMPARED, Difference, differences};
use crate::request::{History, Method, Request, Resolved};
use crate::server::{Status, Subresource};
use crate::value::Value;

const IDENTITY: [&[&str]; 3] = [&["apiVersion"], &["kind"], &["metadata", "name"]];
const INVALID: u16 = 422;

/// Unlike [`Request::compare`], this sends the request itself in its own method's place, and fits
/// its body to each of the others.
pub struct AcrossMethods {
    /// In the order of a [`Comparison`](crate::Comparison).
    pub attempts: Vec<Attempt>,
    /// The fields that the accepted ones disagree on, or that any of them removes or changes.
    pub differences: Vec<Difference>,
}

/// How one method ends.
pub struct Attempt {
    /// The method that a [`Difference`] names it by.
    pub method: Method,
    /// Whether it is the request itself, whose method may be a variant of that one.
    pub is_own: bool,
    /// The server's answer, unless that would say nothing about the method.
    pub result: Result<Result<Value, Status>, Unsuited>,
}

/// Why a body is not for a method.
pub enum Unsuited {
    /// It is only a part of an object.
    Partial,
    /// It has a strategic patch's directives.
    Directives,
    /// It is sent to a subresource.
    Subresource,
    /// The client cannot read it.
    Unreadable(InputError),
}

impl Attempt {
    fn accepted(&self) -> Option<&Value> {
        self.result.as_ref().ok()?.as_ref().ok()
    }

    fn is_invalid(&self) -> bool {
        matches!(&self.result, Ok(Err(status)) if status.code == INVALID)
    }
}

impl AcrossMethods {
    /// Fails only where the request itself does.
    pub fn of(request: &Request) -> Result<AcrossMethods, InputError> {
        let resolved = request.resolve()?;
        let mut attempts = COMPARED.map(|(method, _)| attempt(request, &resolved, method));
        let is_patched = |one: &Attempt| is_patch(one.method) && one.accepted().is_some();
        // A config may name its object, and still hold only one manager's share of it.
        let is_partial = lacks_identity(&resolved.body.value)
            || attempts.iter().any(Attempt::is_invalid)
                && attempts.iter().any(is_patched)
                && cannot_stand_alone(request, &resolved);
        for one in &mut attempts {
            let needs_all = one.method == Method::KubectlReplace || one.is_invalid();
            if is_partial && needs_all && !one.is_own && !is_patch(one.method) {
                one.result = Err(Unsuited::Partial);
            }
        }
        let results = attempts.each_ref().map(Attempt::accepted);
        Ok(AcrossMethods {
            differences: differences(&resolved, &results, true),
            attempts: attempts.into(),
        })
    }
}

fn is_patch(method: Method) -> bool {
    method.client().manner().is_patch()
}

fn lacks_identity(body: &Value) -> bool {
    IDENTITY.iter().any(|keys| body.get_in(keys).is_none())
}

fn has_directives(value: &Value) -> bool {
    const DIRECTIVES: [&str; 4] = [
        "$patch",
        "$retainKeys",
        "$setElementOrder/",
        "$deleteFromPrimitiveList/",
    ];
    let is_directive = |key: &str| DIRECTIVES.iter().any(|start| key.starts_with(start));
    let mut members = value.entries().iter();
    members.any(|(key, member)| is_directive(key) || has_directives(member))
        || value.items().iter().any(has_directives)
}

fn attempt(request: &Request, resolved: &Resolved, method: Method) -> Attempt {
    let is_own = match request.method {
        Method::KubectlServerSideApply => method == Method::Apply,
        Method::Update => method == Method::KubectlReplace,
        own => method == own,
    };
    let result = match method {
        _ if is_own => send(request.clone()),
        _ if request.method == Method::StrategicPatch && has_directives(&resolved.body.value) => {
            Err(Unsuited::Directives)
        }
        Method::KubectlApply if request.options.subresource.is_some() => Err(Unsuited::Subresource),
        _ => send(fitted(request, resolved, method)),
    };
    Attempt {
        method,
        is_own,
        result,
    }
}

fn send(mut request: Request) -> Result<Result<Value, Status>, Unsuited> {
    request.explain = false;
    let answer = Explained::run(&request).map_err(Unsuited::Unreadable)?;
    Ok(answer.result)
}

/// The request as a user of another method would make it.
fn fitted(request: &Request, resolved: &Resolved, method: Method) -> Request {
    let mut fitted = Request {
        method,
        ..request.clone()
    };
    let mut body = resolved.body.value.clone();
    // An object that was read has these, and an apply refuses them.
    body.remove_in(&Managers::KEYS);
    let live = resolved.live.as_ref().map(|live| &live.value);
    if is_patch(method) {
        // A patch is not matched with a live object by name.
        fitted.live = live.map(|live| live.clone().into());
    } else if let Some(mut named) = live.cloned() {
        if request.options.subresource == Some(Subresource::Scale) {
            let scale = Kind::scale(resolved.kind().release);
            named.set("apiVersion", scale.api_version);
            named.set("kind", scale.name);
        }
        for keys in IDENTITY {
            if body.get_in(keys).is_none() {
                body.copy_in(keys, &named);
            }
        }
    }
    if is_patch(method) || body != resolved.body.value {
        fitted.body = body.into();
    }
    fitted.options.force &= method == Method::Apply;
    if method == Method::Apply && fitted.options.manager.is_none() {
        // Whoever leaves the manager to kubectl gets its hand-over from client-side apply too.
        fitted.method = Method::KubectlServerSideApply;
    }
    fitted
}

/// Whether the body would be invalid as a new object.
fn cannot_stand_alone(request: &Request, resolved: &Resolved) -> bool {
    let mut body = resolved.body.value.clone();
    body.remove_in(&["metadata", "resourceVersion"]);
    let create = Request {
        body: body.into(),
        live: None,
        history: History::default(),
        ..fitted(request, resolved, Method::Create)
    };
    request.options.subresource.is_none()
        && matches!(send(create), Ok(Err(status)) if status.code == INVALID)
}
