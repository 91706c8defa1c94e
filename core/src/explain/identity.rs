//! Refusals of a body for what it says that it is.

use std::fmt::Display;

use super::case::Case;
use super::code::Code;
use super::finding::Finding;
use crate::value::{Location, Quoted};

/// The body names another object or type than the request's, or none.
pub(super) fn wrong(case: &Case, error: &dyn Display) -> Finding {
    let body = case.the_body();
    let types = [
        ("apiVersion", &case.kind.api_version),
        ("kind", &case.kind.name),
    ];
    // A patch need not say what it is for.
    let mut types = types.into_iter().filter(|_| !case.manner().is_patch());
    let message = match types.find(|(key, _)| case.body().value[*key].text().is_empty()) {
        Some((key, live)) => format!(
            "There is no `{key}` in {body}. Every object needs one, even if it exists already: \
             the live object has `{key}: {live}`."
        ),
        None => format!(
            "A write must keep an object's apiVersion, kind, name and namespace, and {body} does \
             not: {error}."
        ),
    };
    Finding::error(Code::WrongIdentity, message).at(case.in_body(&[]))
}

pub(super) fn other_namespace(case: &Case, own: &str, flag: &str) -> Finding {
    let message = format!(
        "The object is in the namespace {}, and kubectl refuses it because --namespace is {}. \
         Leave out the flag or `metadata.namespace`, or make them agree.",
        Quoted(own),
        Quoted(flag)
    );
    let at = Location::of_keys(&["metadata", "namespace"]);
    Finding::error(Code::WrongIdentity, message).at(case.in_body(&at))
}
