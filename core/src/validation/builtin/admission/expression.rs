//! The CEL expressions in webhooks and policies.

use crate::cel::{Environment, Output, PolicyScope, Rejection, is_reserved};
use crate::kinds::names;
use crate::validation::{Field, Report};

/// The types that an expression may give. With none, any will do.
pub(super) type Wanted = &'static [&'static str];

pub(super) fn is_identifier(name: &str) -> bool {
    names::is_made_of(name, b"_")
        && !name.starts_with(|first: char| first.is_ascii_digit())
        && !is_reserved(name)
}

/// For an expression that the server demands, and reads without the white space around it.
pub(super) fn trimmed(report: &mut Report, expression: &Field, scope: PolicyScope, wanted: Wanted) {
    let text = expression.text().trim().into();
    let expression = expression.with(&text);
    if report.require(&expression) {
        check(report, &expression, scope, wanted);
    }
}

pub(super) fn check(report: &mut Report, expression: &Field, scope: PolicyScope, wanted: Wanted) {
    let output = compile(report, expression.text(), scope);
    judge(report, expression, &output, wanted);
}

/// An expression that is stored already may use newer libraries than one that is not. In an update,
/// one that needs them is left open.
pub(super) fn compile(
    report: &Report,
    source: &str,
    scope: PolicyScope,
) -> Result<Output, Rejection> {
    let attempt = |is_new| {
        let release = report.release();
        Output::of(source, scope, Environment { release, is_new })
    };
    match attempt(true) {
        Err(_) if report.candidate.old.is_some() && attempt(false).is_ok() => {
            Err(Rejection::Unknown)
        }
        output => output,
    }
}

pub(super) fn judge(
    report: &mut Report,
    expression: &Field,
    output: &Result<Output, Rejection>,
    wanted: Wanted,
) {
    let detail = match (output.as_ref().map(Output::name), wanted) {
        (Ok(found), _) if wanted.is_empty() || wanted.contains(&found.as_str()) => return,
        (Ok(found), [only]) => format!("must evaluate to {only} but got {found}"),
        (Ok(found), _) => format!(
            "must evaluate to one of [{}] but got {found}",
            wanted.join(" ")
        ),
        (Err(Rejection::Compilation(errors)), _) => format!("compilation failed: {errors}"),
        (Err(_), _) => {
            let question = "whether the CEL expression compiles, beyond its syntax";
            return report.not_checked(expression, question);
        }
    };
    report.invalid(expression, &detail);
}
