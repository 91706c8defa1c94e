//! From a method and a URL to the handler of a request.

use std::sync::Arc;

use super::failure::Failure;
use super::message::{Query, unescape};
use super::resource::Resource;
use super::view::View;
use super::{Cluster, Request, Response};
use crate::cluster::Address;
use crate::kinds::names::path_segment;
use crate::server::{Refusal, Subresource};
use crate::value::Quoted;

/// Those that need a kubelet, a scheduler or a signer.
const UNSERVED_SUBRESOURCES: &str =
    "approval attach binding ephemeralcontainers eviction exec log portforward proxy resize token";

/// A request for a resource, or for one object of it.
pub(super) struct Call<'a> {
    pub request: &'a Request<'a>,
    pub query: Query,
    pub resource: Arc<Resource>,
    /// The key's name is empty for a collection, and so is its namespace for all namespaces.
    pub address: Address,
    pub subresource: Option<Subresource>,
    /// Also of those that `Subresource` lacks.
    pub subresource_name: Option<&'static str>,
    pub view: View,
    pub warnings: &'a mut Vec<String>,
}

impl Call<'_> {
    pub fn not_found(&self) -> Failure {
        Refusal::NotFound(self.resource.target(&self.address.key.name)).into()
    }

    pub fn manager(&self) -> String {
        match self.query.text("fieldManager") {
            "" => self.agent(),
            given => given.into(),
        }
    }

    /// The writer's name where it gives none: its program's.
    pub fn agent(&self) -> String {
        let program = self
            .request
            .user_agent
            .split('/')
            .next()
            .unwrap_or_default();
        let mut name: String = program.chars().filter(|one| !one.is_control()).collect();
        while name.len() > 128 {
            name.pop();
        }
        name
    }
}

impl Cluster {
    pub(super) fn route(
        &mut self,
        request: &Request,
        warnings: &mut Vec<String>,
    ) -> Result<Response, Failure> {
        let (path, query) = request
            .target
            .split_once('?')
            .unwrap_or((request.target, ""));
        let path = unescape(path).ok_or_else(|| Failure::bad_request("invalid URL escape"))?;
        let parts: Vec<&str> = path.trim_matches('/').split('/').collect();
        let (api_version, rest) = match parts[..] {
            ["api", version, ref rest @ ..] if !rest.is_empty() => (version.to_owned(), rest),
            ["apis", group, version, ref rest @ ..] if !rest.is_empty() => {
                (format!("{group}/{version}"), rest)
            }
            _ => {
                let response = self.describe(&parts, request.accept)?;
                return match request.method {
                    "GET" | "HEAD" => Ok(response),
                    _ => Err(Failure::no_such_method()),
                };
            }
        };
        let (is_watch, rest) = match rest {
            ["watch", rest @ ..] => (true, rest),
            _ => (false, rest),
        };
        let (namespace, rest) = match rest {
            ["namespaces", _, "status" | "finalize"] if api_version == "v1" => ("", rest),
            ["namespaces", namespace, rest @ ..] if !rest.is_empty() => (*namespace, rest),
            _ => ("", rest),
        };
        let part = |index: usize| rest.get(index).copied().unwrap_or_default();
        let (plural, name, subresource) = (part(0), part(1), part(2));
        let Some(resource) = self.resources.at(&api_version, plural).cloned() else {
            return Err(unserved(&api_version, plural));
        };
        let is_misplaced = match resource.is_namespaced {
            true => namespace.is_empty() && !name.is_empty(),
            false => !namespace.is_empty(),
        };
        if is_misplaced || parts.contains(&"") {
            return Err(Failure::no_such_path());
        }
        if let Some(fault) = path_segment(name).first() {
            let message = format!("Name parameter invalid: {}: {fault}", Quoted(name));
            return Err(Failure::bad_request(message));
        }
        let subresource_name = match subresource {
            "" => None,
            _ => Some(subresource_of(&resource, name, &rest[2..])?),
        };
        let subresource = match subresource_name {
            Some("status") => Some(Subresource::Status),
            Some("scale") => Some(Subresource::Scale),
            _ => None,
        };
        let mut address = self.address(&resource, &resource.key(namespace, name))?;
        address.kind.has_status |= subresource == Some(Subresource::Status);
        let kind = &address.kind;
        let own = kind.version().deprecation.as_deref();
        let deprecation = kind.release.deprecation(&api_version, &kind.name).or(own);
        warnings.extend(
            deprecation
                .filter(|text| !text.is_empty())
                .map(String::from),
        );

        let query = Query::parse(query);
        let is_watch = is_watch || name.is_empty() && query.flag("watch") == Some(true);
        let call = &mut Call {
            request,
            view: View::negotiate(request.accept, &query)?,
            query,
            resource,
            address,
            subresource,
            subresource_name,
            warnings,
        };
        let recorded = self.history.entries.last();
        self.dispatch(call, is_watch).inspect_err(|failure| {
            if self.history.entries.last() == recorded {
                self.record_unread(call, failure.clone());
            }
        })
    }

    fn dispatch(&mut self, call: &mut Call, is_watch: bool) -> Result<Response, Failure> {
        let (method, key, resource) = (call.request.method, &call.address.key, &call.resource);
        if call.request.body.len() > Request::MAX_BODY_BYTES {
            let limit = Request::MAX_BODY_BYTES;
            let message = format!("Request entity too large: limit is {limit}");
            return Err(Failure::new(413, "RequestEntityTooLarge", message));
        }
        if let (Some(name), None) = (call.subresource_name, call.subresource) {
            return match (name, method) {
                ("finalize", "PUT") => self.finalize(call),
                ("finalize", _) => Err(Failure::no_such_method()),
                _ => Err(Failure::not_served(&format!("{}/{name}", resource.plural))),
            };
        }
        let is_placed = !resource.is_namespaced || !key.namespace.is_empty();
        let has_delete_all = is_placed && !resource.is("", "Namespace");
        match (method, key.name.is_empty()) {
            ("GET", _) if is_watch => self.watch(call),
            ("GET" | "HEAD", true) => self.list(call),
            ("GET" | "HEAD", false) => self.get(call),
            ("POST", true) if is_placed => self.write(call),
            ("PUT" | "PATCH", false) => self.write(call),
            ("DELETE", true) if has_delete_all => self.delete_collection(call),
            ("DELETE", false) if call.subresource.is_none() => self.delete(call),
            _ => Err(Failure::no_such_method()),
        }
    }
}

/// The subresource of a real server that `rest` names, which is the path after the object's name.
fn subresource_of(resource: &Resource, name: &str, rest: &[&str]) -> Result<&'static str, Failure> {
    let unserved = UNSERVED_SUBRESOURCES
        .split(' ')
        .find(|one| resource.is_builtin && rest.first() == Some(one));
    match *rest {
        ["status"] if resource.has_status => Ok("status"),
        ["scale"] if resource.has_scale => Ok("scale"),
        ["finalize"] if resource.is("", "Namespace") => Ok("finalize"),
        [_] if !resource.is_builtin => Err(Refusal::NotFound(resource.target(name)).into()),
        _ => unserved.ok_or_else(Failure::no_such_path),
    }
}

fn unserved(api_version: &str, plural: &str) -> Failure {
    match (api_version, plural) {
        ("authentication.k8s.io/v1" | "authorization.k8s.io/v1", _)
        | ("v1", "bindings" | "componentstatuses") => Failure::not_served(plural),
        _ => Failure::no_such_path(),
    }
}
