//! The keywords that restrict numbers.

use super::values::Validator;
use crate::kinds::{FieldError, Reason, to_int64};
use crate::schema::{Bound, Structural};
use crate::value::{GoValue, Trail, Value};

impl Validator {
    pub fn number(&mut self, value: &Value, schema: &Structural, at: &Trail) {
        self.fits_type(value, "Checked", schema, at);
        let Some(constraints) = &schema.constraints else {
            return;
        };
        if let Some(factor) = constraints.multiple_of {
            let factor = self.limit(factor, "MultipleOf", value, schema, at);
            self.multiple(value, factor, at);
        }
        for (bound, name, word, good) in [
            (constraints.minimum, "Minimum boundary", "greater", 1),
            (constraints.maximum, "Maximum boundary", "less", -1),
        ] {
            let Some(Bound { limit, exclusive }) = bound else {
                continue;
            };
            let limit = self.limit(limit, name, value, schema, at);
            let or_equal = if exclusive { "" } else { " or equal to" };
            let is_met =
                |value: &Value| value.cmp(&limit) as i8 == good || !exclusive && *value == limit;
            let compared = match limit {
                Value::Float(_) => &Value::Float(value.as_f64().unwrap_or_default()),
                _ => value,
            };
            if !is_met(compared) {
                let complaint = format_args!("should be {word} than{or_equal} {}", GoValue(&limit));
                self.fail(Reason::Invalid, at, compared, complaint);
            }
        }
    }

    /// For a whole number, the server cuts the keyword's own value to a whole number first. Before
    /// 1.36 that can overflow, so nothing meets `maximum: 9223372036854775807`.
    fn limit(
        &mut self,
        limit: f64,
        name: &str,
        value: &Value,
        schema: &Structural,
        at: &Trail,
    ) -> Value {
        if self.fits_type(&Value::Float(limit), name, schema, at) && value.as_i64().is_some() {
            Value::Int(to_int64(limit))
        } else {
            Value::Float(limit)
        }
    }

    /// From 1.36, a number and each of its limits must fit the schema's type and format.
    fn fits_type(&mut self, number: &Value, name: &str, schema: &Structural, at: &Trail) -> bool {
        if !self.release.since(36) {
            return true;
        }
        let (type_name, format) = (schema.type_name.as_str(), self.format(schema));
        let real = number.as_f64().unwrap_or_default();
        let is_whole =
            number.as_i64().is_some() || real.fract() == 0.0 && real.abs() < i64::MAX as f64;
        let fits = match (type_name, format) {
            ("integer", "int32") => is_whole && (i32::MIN.into()..=i32::MAX.into()).contains(&real),
            ("integer", _) => is_whole,
            ("number", "float") => (real as f32).is_finite(),
            _ => true,
        };
        if !fits {
            let format = match format {
                "" => "(default format)".into(),
                _ => format!("with format {format}"),
            };
            let place = self.name(at);
            self.fail_at_base(
                at,
                format!("{name} value must be of type {type_name} {format} in {place}"),
            );
        }
        fits
    }

    fn multiple(&mut self, value: &Value, factor: Value, at: &Trail) {
        let number = value.as_f64().unwrap_or_default();
        let step = factor.as_f64().unwrap_or_default();
        let times = if step < 1.0 {
            1.0 / step * number
        } else {
            number / step
        };
        let is_multiple = match value.as_i64().zip(factor.as_i64()) {
            Some((number, step)) => number.checked_rem(step) == Some(0),
            None => is_nearly_whole(times),
        };
        if step <= 0.0 {
            let (place, shown) = (self.name(at), GoValue(&factor));
            let detail =
                format!("factor MultipleOf declared for {place} must be positive: {shown}");
            self.errors
                .push(FieldError::invalid(at.location(), factor, detail));
        } else if !is_multiple {
            let complaint = format_args!("should be a multiple of {}", GoValue(&factor));
            self.fail(Reason::Invalid, at, value, complaint);
        }
    }
}

/// What the server takes for an integer. It forgives a tiny excess, in a positive number only.
pub(super) fn is_nearly_whole(number: f64) -> bool {
    let whole = number.trunc();
    number.abs() < (1u64 << 53) as f64
        && (number == whole || whole > 0.0 && number - whole < 1e-9 * (number + whole))
}
