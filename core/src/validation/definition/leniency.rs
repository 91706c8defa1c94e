//! The rules that a stored CRD already breaks. The server does not hold an update to those, in any
//! part of it, so that a CRD from before a rule can still be changed.

use super::nodes::{any_node, schemas};
use super::{defaults, keywords, lists, structural};
use crate::validation::{Field, Report};
use crate::value::Value;

/// Each is true if the rule is waived.
#[derive(Clone, Copy, Default)]
pub(super) struct Leniency {
    pub missing_schemas: bool,
    pub unknown_types: bool,
    pub non_structural: bool,
    pub unpruned_defaults: bool,
    pub granular_set_items: bool,
    pub optional_keys: bool,
}

impl Leniency {
    /// `old` is the spec of the stored CRD, and `null` in a create.
    pub fn of(report: &Report, spec: &Value, old: &Value) -> Leniency {
        let has = |test: &dyn Fn(&Value) -> bool| schemas(old).any(|root| any_node(root, test));
        let is_structural = |root: &Value| {
            structural::unreadable(root).is_none()
                && !report.would_fail(&|trial| structural::validate(trial, &Field::root(root)))
        };
        Leniency {
            missing_schemas: schemas(old).any(Value::is_null),
            unknown_types: has(&keywords::has_unknown_type),
            non_structural: !needs_structure(spec)
                && schemas(old).any(|root| !root.is_null() && !is_structural(root)),
            unpruned_defaults: schemas(old)
                .any(|root| defaults::has_unpruned(root) && is_structural(root)),
            granular_set_items: has(&|node| lists::granular_marker(node).is_some()),
            optional_keys: has(&|node| {
                report.would_fail(&|trial| lists::validate_presence(trial, &Field::root(node)))
            }),
        }
    }
}

/// Pruning, defaults and Kubernetes' extensions work only on a structural schema.
fn needs_structure(spec: &Value) -> bool {
    let relies_on_it = |node: &Value| {
        node.entries().iter().any(|(keyword, _)| {
            keyword == "default"
                || keyword.as_str().starts_with("x-kubernetes-") && keyword != lists::MAP_TYPE
        })
    };
    !spec["preserveUnknownFields"].is_true()
        || schemas(spec).any(|root| any_node(root, &relies_on_it))
}

/// Whether the server serves the CRD's kind, so that there may be objects of it. One that is
/// being installed is established within milliseconds, and so before the next write.
pub(super) fn is_established(definition: &Value) -> bool {
    let conditions = definition["status"]["conditions"].items().iter();
    let mut named = conditions.filter(|condition| condition["type"].text() == "Established");
    named.next().is_some_and(|condition| {
        condition["status"].text() == "True" || condition["reason"].text() == "Installing"
    })
}
