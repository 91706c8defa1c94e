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
    pub view: View,
    pub warnings: &'a mut Vec<String>,
}

impl Call<'_> {
    pub fn not_found(&self) -> Failure {
        Refusal::NotFound(self.resource.target(&self.address.key.name)).into()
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
        if request.body.len() > Request::MAX_BODY_BYTES {
            let message = format!(
                "Request entity too large: limit is {}",
                Request::MAX_BODY_BYTES
            );
            return Err(Failure::new(413, "RequestEntityTooLarge", message));
        }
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
        let is_finalize = subresource == "finalize" && resource.is("", "Namespace");
        let subresource = match subresource {
            _ if resource.is_builtin
                && UNSERVED_SUBRESOURCES
                    .split(' ')
                    .any(|one| one == subresource) =>
            {
                return Err(Failure::not_served(&format!("{plural}/{subresource}")));
            }
            _ if rest.len() > 3 => return Err(Failure::no_such_path()),
            "status" if resource.has_status => Some(Subresource::Status),
            "scale" if resource.has_scale => Some(Subresource::Scale),
            _ if subresource.is_empty() || is_finalize => None,
            _ if resource.is_builtin => return Err(Failure::no_such_path()),
            _ => return Err(Refusal::NotFound(resource.target(name)).into()),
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
        let is_placed = !resource.is_namespaced || !namespace.is_empty();
        let has_delete_all = is_placed && !resource.is("", "Namespace");
        let call = &mut Call {
            request,
            view: View::negotiate(request.accept, &query)?,
            query,
            resource,
            address,
            subresource,
            warnings,
        };
        match (request.method, name.is_empty()) {
            ("PUT", _) if is_finalize => self.finalize(call),
            _ if is_finalize => Err(Failure::no_such_method()),
            ("GET", _) if is_watch => self.watch(call),
            ("GET" | "HEAD", true) => self.list(call),
            ("GET" | "HEAD", false) => self.get(call),
            ("POST", true) if is_placed => self.write(call),
            ("PUT" | "PATCH", false) => self.write(call),
            ("DELETE", true) if has_delete_all => self.delete_collection(call),
            ("DELETE", false) if subresource.is_none() => self.delete(call),
            _ => Err(Failure::no_such_method()),
        }
    }
}

fn unserved(api_version: &str, plural: &str) -> Failure {
    match (api_version, plural) {
        ("authentication.k8s.io/v1" | "authorization.k8s.io/v1", _)
        | ("v1", "bindings" | "componentstatuses") => Failure::not_served(plural),
        _ => Failure::no_such_path(),
    }
}
