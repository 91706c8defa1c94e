//! The CEL expressions in webhooks and policies.

use crate::kinds::names;
use crate::validation::{Field, Report};

/// What an expression is for, which decides what it can read and must give.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    MatchCondition,
    Variable,
    Validation,
    Message,
    AuditAnnotation,
    Patch,
}

pub(super) fn is_identifier(name: &str) -> bool {
    const RESERVED: &str = "true false null in as break const continue else for function if import \
                            let loop package namespace return var void while";
    names::is_made_of(name, b"_")
        && !name.starts_with(|first: char| first.is_ascii_digit())
        && !RESERVED.split(' ').any(|word| word == name)
}

/// For an expression that the server demands, and reads without the white space around it.
pub(super) fn trimmed(report: &mut Report, expression: &Field, purpose: Use) {
    let text = expression.text().trim().into();
    let expression = expression.with(&text);
    if report.require(&expression) {
        compile(report, &expression, purpose);
    }
}

pub(super) fn compile(report: &mut Report, expression: &Field, _: Use) {
    report.not_checked(
        expression,
        "whether this and any later CEL expressions compile",
    );
}
