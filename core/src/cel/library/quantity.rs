//! Resource quantities.

use std::sync::Arc;

use super::{Answer, Call, F, Fault, Meter, Val};
use crate::kinds::Quantity;

#[derive(Clone, Copy, Debug)]
pub(in crate::cel) struct Amount {
    pub billionths: i128,
    /// The server holds a short quantity as 64 bits times this power of ten. It takes no other for
    /// an integer, and none whose power is negative, such as `1.0` or `1000m`.
    scale: Option<i64>,
    /// The server cannot find a sum on the right of `==`.
    pub is_sum: bool,
}

impl Amount {
    /// The 64 bits at a scale, if they fit.
    fn digits(self, scale: i64) -> Option<i64> {
        let unit = 10i128.checked_pow((scale + 9).try_into().ok()?)?;
        (self.billionths / unit).try_into().ok()
    }

    fn integer(self) -> Option<i64> {
        self.scale.filter(|scale| *scale >= 0)?;
        self.digits(0)
    }

    fn approximate(self) -> f64 {
        let scale = self.scale.unwrap_or(-9);
        let digits = self
            .digits(scale)
            .map_or(self.billionths as f64, |short| short as f64);
        let power = (0..scale.abs().min(40)).fold(1.0, |power, _| power * 10.0);
        digits * if scale < 0 { 1.0 / power } else { power }
    }

    fn plus(self, other: Amount, sign: i128) -> Option<Amount> {
        let mut sum = Amount {
            billionths: (self.billionths).checked_add(other.billionths.checked_mul(sign)?)?,
            scale: None,
            is_sum: true,
        };
        if let (Some(own), Some(others)) = (self.scale, other.scale) {
            let scale = match (self.billionths, other.billionths) {
                (_, 0) => own,
                (0, _) => others,
                _ => own.min(others),
            };
            let fits = [self, other, sum]
                .iter()
                .all(|one| one.digits(scale).is_some());
            sum.scale = fits.then_some(scale);
        }
        Some(sum)
    }
}

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], _: &mut Meter) -> Answer<'a> {
    let wrap = |amount| Val::Quantity(Arc::new(amount));
    Ok(Some(match (call.function, operands) {
        (F::IsQuantity, [Val::String(text)]) => Val::Bool(Quantity::parse(text).is_ok()),
        (F::Quantity, [Val::String(text)]) => {
            let parsed = Quantity::parse(text).map_err(|fault| fault.to_string())?;
            wrap(Amount {
                billionths: parsed.billionths().ok_or(Fault::Unknown)?,
                scale: parsed.short_scale,
                is_sum: false,
            })
        }
        (F::Sign, [Val::Quantity(amount)]) => Val::Int(amount.billionths.signum() as i64),
        (F::AsFloat, [Val::Quantity(amount)]) => Val::Double(amount.approximate()),
        (F::IsInteger, [Val::Quantity(amount)]) => Val::Bool(amount.integer().is_some()),
        (F::AsInteger, [Val::Quantity(amount)]) => match amount.integer() {
            Some(number) => Val::Int(number),
            None => return Err(Fault::new("cannot convert value to integer")),
        },
        (F::Plus | F::Minus, [Val::Quantity(amount), other]) => {
            let other = match *other {
                Val::Quantity(ref other) => **other,
                Val::Int(number) => Amount {
                    billionths: i128::from(number) * 1_000_000_000,
                    scale: Some(0),
                    is_sum: false,
                },
                _ => return Ok(None),
            };
            let sign = if call.function == F::Plus { 1 } else { -1 };
            // In 64 bits, the least integer is its own negative.
            let is_least = other.scale == Some(0) && other.integer() == Some(i64::MIN);
            let wrapped = amount
                .plus(other, 1)
                .filter(|sum| is_least && sum.scale.is_some());
            wrap(wrapped.or(amount.plus(other, sign)).ok_or(Fault::Unknown)?)
        }
        (function, [Val::Quantity(a), Val::Quantity(b)]) => {
            return Ok(super::semver::ranked(
                function,
                a.billionths.cmp(&b.billionths),
            ));
        }
        _ => return Ok(None),
    }))
}
