//! What the server finds as it decodes a body: repeated keys, unknown fields, and values that Go
//! cannot hold.

use super::case::Case;
use super::code::Code;
use super::finding::{Finding, Severity};
use super::misfits::Expected;
use super::sets::with_ancestors;
use super::string_data;
use super::words::tail;
use crate::fieldset::FieldSet;
use crate::kinds::{DecodeError, DecodeFault};
use crate::manifests::InputName;
use crate::schema::Scalar;
use crate::server::Strictness;
use crate::text::{Duplicate, Span};
use crate::value::{Location, Step, Value};

pub(super) fn repeated_key(duplicate: &Duplicate, input: InputName, severity: Severity) -> Finding {
    let rule = if severity == Severity::Error {
        "Strict field validation refuses that"
    } else {
        "The last value wins, and the earlier one is lost"
    };
    let length = match duplicate.location.last() {
        Some(Step::Key(key)) => key.encode_utf16().count(),
        _ => 1,
    };
    let mut span = Span {
        start: duplicate.position,
        end: duplicate.position,
    };
    span.end.column += length;
    let finding = Finding::new(
        Code::RepeatedKey,
        severity,
        format!("{} is given twice. {rule}.", duplicate.location),
    );
    finding.about(&duplicate.location).at((input, Some(span)))
}

pub(super) fn repeated_keys(case: &Case) -> Vec<Finding> {
    let severity = if case.delivery.result.is_err() {
        Severity::Error
    } else {
        Severity::Warning
    };
    case.body()
        .duplicates
        .iter()
        .map(|duplicate| repeated_key(duplicate, case.body().name, severity))
        .collect()
}

/// Findings for fields that the server drops from the object that it decodes.
pub(super) fn unknown_fields(
    case: &Case,
    unknown: &[&Location],
    severity: Severity,
    consequence: &str,
) -> Vec<Finding> {
    let object = case
        .trace()
        .requested
        .as_ref()
        .unwrap_or(&case.body().value);
    let paths: Vec<_> = unknown
        .iter()
        .map(|location| case.path(object, location))
        .collect();
    let in_body = case.find_in_body(&paths.iter().cloned().collect());
    let each = paths.iter().zip(unknown).map(|(path, location)| {
        case.undeclared(
            case.body(),
            path,
            in_body.get(path).map_or(location, |found| &found.location),
            severity,
            consequence,
        )
    });
    each.collect()
}

pub(super) fn undecodable(case: &Case, why: &Strictness) -> Vec<Finding> {
    match why {
        Strictness::Always(error) => vec![bad_value(case, error)],
        Strictness::Strict {
            duplicates,
            unknown,
        } => {
            let mut findings = if duplicates.is_empty() {
                Vec::new()
            } else {
                repeated_keys(case)
            };
            findings.extend(unknown_fields(
                case,
                &unknown.iter().collect::<Vec<_>>(),
                Severity::Error,
                "Strict field validation refuses unknown fields.",
            ));
            findings
        }
    }
}

/// A value that the kind's Go type cannot hold.
pub(super) fn bad_value(case: &Case, error: &DecodeError) -> Finding {
    let path = case.path(
        case.trace()
            .requested
            .as_ref()
            .unwrap_or(&case.body().value),
        &error.location,
    );
    let in_body = case.find_in_body(&with_ancestors(&FieldSet::of_path(&path)));
    let at = Location(in_body.nearest(&path).to_vec());
    let expected = match &error.fault {
        DecodeFault::Field(_, "string" | "[]uint8")
        | DecodeFault::Custom(_, "string")
        | DecodeFault::NotAString(_) => Some(Expected::Scalar(Scalar::String)),
        DecodeFault::Field(_, "bool") => Some(Expected::Scalar(Scalar::Boolean)),
        DecodeFault::Field(_, "list") => Some(Expected::List),
        DecodeFault::Field(_, "object") => Some(Expected::Map),
        DecodeFault::Field(value, _) if value.as_f64().is_none() => {
            Some(Expected::Scalar(Scalar::Numeric))
        }
        _ => None,
    };
    if let Some((expected, value)) = expected.zip(in_body.value(&path)) {
        return case.wrong_type(case.body(), &path, &at, value, expected);
    }
    let form = match &error.fault {
        DecodeFault::Quantity(_) => "a quantity, such as 500m, 2 or 128Mi".into(),
        DecodeFault::Time(_) => "a time in RFC 3339, such as 2025-01-31T12:00:00Z".into(),
        DecodeFault::Duration(_) => "a duration, such as 90s or 1h30m".into(),
        DecodeFault::Base64(_) if string_data::has_string_data(case) => {
            "base64. Plain text goes under stringData".into()
        }
        DecodeFault::Base64(_) => "base64".into(),
        DecodeFault::Custom(_, "int32") => "a whole number of 32 bits or a string".into(),
        DecodeFault::Fraction(integer)
        | DecodeFault::Field(Value::Int(_) | Value::Float(_), integer @ ("int32" | "int64")) => {
            format!("a whole number that fits an {integer}")
        }
        _ => "of another type".to_owned(),
    };
    let mut finding = Finding::error(
        Code::InvalidValue,
        format!("{} must be {form}.", tail(&path)),
    )
    .about(&path)
    .at(case.in_body(&at));
    if in_body.get(&path).is_some() {
        case.offer(&mut finding, case.leave_out(&at));
    }
    Finding {
        wanted: in_body.value(&path).cloned(),
        ..finding
    }
}
