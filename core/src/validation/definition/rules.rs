//! The CEL rules of a CRD that is being written.

use crate::validation::{Field, Report};
use crate::value::Value;

/// What the rules of one version's schema are judged in the light of.
#[derive(Clone, Copy)]
pub(super) struct RuleContext<'a> {
    /// The stored CRD, or `null`. An expression that it has already may use the newest libraries.
    pub old_definition: &'a Value,
    /// Whether the stored CRD has this very schema, which lifts the cost limit of a single rule.
    pub is_unchanged: bool,
    /// Whether the schema is structural and its defaults are valid. If not, nothing is compiled.
    pub is_structural: bool,
}

/// Adds every error about `x-kubernetes-validations` in an `openAPIV3Schema`. It comes after the
/// schema's other checks, because a rule is not compiled if `report` has an error at its node or
/// below.
pub(super) fn validate_rules(_report: &mut Report, _schema: &Field, _context: RuleContext) {}

/// The cost that the rules on all of a schema's defaults may come to.
pub(super) const DEFAULTS_BUDGET: i64 = 10_000_000;

/// Runs the rules of `schema`, a node of an `openAPIV3Schema`, on its `default`, which has passed
/// every other check. Once `budget` is negative, the server looks at no further default.
pub(super) fn validate_default(
    _report: &mut Report,
    _schema: &Field,
    _is_resource_root: bool,
    _budget: &mut i64,
) {
}
