//! Resource quantities such as `500m` and `1Gi`, and the spelling that the server stores for each.

use std::{cmp::Ordering, fmt};

use crate::value::{Str, Value};

/// `digits × 10^exponent`, exact to a billionth.
#[derive(Clone, Debug)]
pub(crate) struct Quantity {
    negative: bool,
    /// Decimal digits, most significant first, with no zero at either end. Empty for zero.
    digits: Vec<u8>,
    exponent: i64,
    notation: Notation,
    /// The text as given, where the server's quick test takes it for canonical. That is how
    /// `1.500` and `+1` survive.
    kept: Option<Str>,
    /// If the server holds the text as 64 bits times a power of ten, that power.
    pub short_scale: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Notation {
    Decimal,
    Binary,
    Exponent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum QuantityError {
    Format,
    Number,
    Suffix,
}

const DECIMAL_SUFFIXES: [&str; 10] = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"];
const BINARY_SUFFIXES: [&str; 7] = ["", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"];

/// The notation, and the power of 10 or of 1024.
fn parse_suffix(suffix: &str) -> Result<(Notation, i64), QuantityError> {
    let tail = suffix.trim_start_matches(|letter| "eEinumkKMGTP".contains(letter));
    if !tail
        .strip_prefix(['+', '-'])
        .unwrap_or(tail)
        .bytes()
        .all(|byte| byte.is_ascii_digit())
    {
        Err(QuantityError::Format)
    } else if let Some(index) = DECIMAL_SUFFIXES.iter().position(|known| *known == suffix) {
        Ok((Notation::Decimal, 3 * index as i64 - 9))
    } else if let Some(index) = BINARY_SUFFIXES.iter().position(|known| *known == suffix) {
        Ok((Notation::Binary, index as i64))
    } else {
        let power = suffix
            .strip_prefix(['e', 'E'])
            .and_then(|power| power.parse::<i64>().ok());
        power
            .map(|power| (Notation::Exponent, i64::from(power as i32)))
            .ok_or(QuantityError::Suffix)
    }
}

impl Quantity {
    /// From a string or a number.
    pub fn of(value: &Value) -> Result<Quantity, QuantityError> {
        match value {
            Value::String(text) => Quantity::parse(text.trim_matches(' ')),
            other => Quantity::parse(&other.to_string()),
        }
    }

    pub fn parse(text: &str) -> Result<Quantity, QuantityError> {
        fn split_digits(text: &str) -> (&str, &str) {
            text.split_at(
                text.bytes()
                    .position(|byte| !byte.is_ascii_digit())
                    .unwrap_or(text.len()),
            )
        }
        if text.is_empty() {
            return Err(QuantityError::Format);
        }
        let (written, rest) = split_digits(text.strip_prefix(['+', '-']).unwrap_or(text));
        let (fraction, suffix) = rest.strip_prefix('.').map_or(("", rest), split_digits);
        let (notation, power) = parse_suffix(suffix)?;
        let whole = written.trim_start_matches('0');
        let digits = whole
            .bytes()
            .chain(fraction.bytes())
            .map(|digit| digit - b'0')
            .collect();
        let exponent = if notation == Notation::Binary {
            0
        } else {
            power
        } - fraction.len() as i64;
        let mut quantity = Quantity {
            negative: text.starts_with('-'),
            digits,
            exponent,
            notation,
            kept: None,
            short_scale: None,
        };

        let (fits_64_bits, looks_canonical) = if notation == Notation::Binary {
            let fits = fraction.is_empty() && whole.len().max(1) as i64 + 3 * power <= 14;
            (
                fits,
                whole.parse::<u64>().is_ok_and(|number| number % 8 != 0),
            )
        } else {
            let fits = whole.len().max(1) + fraction.len() <= 18 && exponent >= -9;
            (
                fits,
                exponent % 3 == 0 && !whole.is_empty() && !quantity.digits.ends_with(&[0, 0, 0]),
            )
        };
        if !fits_64_bits && written.is_empty() && fraction.is_empty() {
            return Err(QuantityError::Number);
        }
        if notation == Notation::Binary {
            (0..power).for_each(|_| quantity.multiply_add(1024, 0));
        }
        quantity.trim();
        quantity.round_up(-9);
        if notation == Notation::Binary && quantity.whole().is_none() && quantity.magnitude() > 18 {
            quantity.digits = i64::MAX
                .to_string()
                .bytes()
                .map(|digit| digit - b'0')
                .collect();
            quantity.exponent = 0;
        }
        quantity.short_scale = fits_64_bits.then_some(exponent);
        quantity.kept = (fits_64_bits && looks_canonical).then(|| text.into());
        Ok(quantity)
    }

    fn multiply_add(&mut self, factor: u32, mut carry: u32) {
        for digit in self.digits.iter_mut().rev() {
            carry += u32::from(*digit) * factor;
            (*digit, carry) = ((carry % 10) as u8, carry / 10);
        }
        self.digits
            .splice(..0, carry.to_string().bytes().map(|digit| digit - b'0'));
    }

    fn trim(&mut self) {
        let end = self
            .digits
            .iter()
            .rposition(|&digit| digit != 0)
            .map_or(0, |last| last + 1);
        self.exponent = if end == 0 {
            0
        } else {
            self.exponent + (self.digits.len() - end) as i64
        };
        self.digits.truncate(end);
        self.digits.drain(
            ..self
                .digits
                .iter()
                .position(|&digit| digit != 0)
                .unwrap_or(0),
        );
    }

    /// Rounds away from zero to a multiple of `10^exponent`.
    pub fn round_up(&mut self, exponent: i64) {
        if self.exponent < exponent && !self.digits.is_empty() {
            self.digits
                .truncate((self.magnitude() - exponent).max(0) as usize);
            (self.exponent, self.kept) = (exponent, None);
            self.multiply_add(1, 1);
            self.trim();
        }
    }

    /// How many digits stand before the decimal point.
    fn magnitude(&self) -> i64 {
        self.digits.len() as i64 + self.exponent
    }

    /// The size, if it is a whole number of 63 bits.
    fn whole(&self) -> Option<i64> {
        let digits = self.digits.iter().try_fold(0i64, |number, &digit| {
            number.checked_mul(10)?.checked_add(digit.into())
        })?;
        digits.checked_mul(10i64.checked_pow(self.exponent.try_into().ok()?)?)
    }

    /// The amount in billionths, if that fits.
    pub fn billionths(&self) -> Option<i128> {
        let digits = self.digits.iter().try_fold(0i128, |number, &digit| {
            number.checked_mul(10)?.checked_add(digit.into())
        })?;
        let size = digits.checked_mul(10i128.checked_pow((self.exponent + 9).try_into().ok()?)?)?;
        Some(if self.negative { -size } else { size })
    }

    /// The sum, in the notation of the first that is not zero. `None` past 10^29.
    pub fn plus(&self, other: &Quantity) -> Option<Quantity> {
        let sum = Quantity::parse(&format!(
            "{}n",
            self.billionths()?.checked_add(other.billionths()?)?
        ))
        .ok()?;
        Some(Quantity {
            notation: if self.digits.is_empty() { other } else { self }.notation,
            kept: None,
            ..sum
        })
    }

    /// Whether Go holds the same struct for `sent` as for `stored`, its spelling in storage. The
    /// struct has the digits as written, and the text itself if that looks canonical.
    /// `is_printed` says that the stored one has since been written out, which fills in its
    /// text; that happens to a struct's field, and not to a map's value, which is copied.
    pub fn is_read_back(sent: &Value, stored: &str, is_printed: bool) -> bool {
        let text = sent.as_str().map_or_else(
            || sent.to_string(),
            |text| text.trim_matches(' ').to_owned(),
        );
        let has_text = |text: &str| {
            text == "0" || Quantity::parse(text).is_ok_and(|parsed| parsed.kept.is_some())
        };
        let is_bare_binary =
            |text: &str| text.ends_with('i') && !text.contains('.') && !has_text(text);
        match (text == stored, is_printed) {
            (true, true) => has_text(stored),
            (false, false) => is_bare_binary(&text) && is_bare_binary(stored),
            (is_same, _) => is_same,
        }
    }

    /// `None` unless both are quantities.
    pub fn compare_values(a: &Value, b: &Value) -> Option<Ordering> {
        Some(
            Quantity::parse(a.as_str()?)
                .ok()?
                .compare(&Quantity::parse(b.as_str()?).ok()?),
        )
    }

    /// Compares amounts, however they are spelled.
    pub fn compare(&self, other: &Quantity) -> Ordering {
        let sign = |quantity: &Quantity| {
            if quantity.digits.is_empty() {
                0
            } else {
                1 - 2 * i8::from(quantity.negative)
            }
        };
        let size = (self.magnitude(), &self.digits).cmp(&(other.magnitude(), &other.digits));
        sign(self)
            .cmp(&sign(other))
            .then(if sign(self) < 0 { size.reverse() } else { size })
    }
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(text) = &self.kept {
            return f.write_str(text);
        } else if self.digits.is_empty() {
            return f.write_str("0");
        } else if self.negative {
            f.write_str("-")?;
        }
        if let Some(size) = self
            .whole()
            .filter(|&size| self.notation == Notation::Binary && size >= 1024)
        {
            let power = size.trailing_zeros() / 10;
            return write!(
                f,
                "{}{}",
                size >> (10 * power),
                BINARY_SUFFIXES[power as usize]
            );
        }
        let padding = self.exponent.rem_euclid(3);
        self.digits
            .iter()
            .chain(&[0, 0][..padding as usize])
            .try_for_each(|digit| write!(f, "{digit}"))?;
        match (self.notation, self.exponent - padding) {
            (_, 0) => Ok(()),
            (Notation::Exponent, power) => write!(f, "e{power}"),
            // Past `E` there is no suffix, and the server writes none.
            (_, power) => f.write_str(
                DECIMAL_SUFFIXES
                    .get(((power + 9) / 3) as usize)
                    .unwrap_or(&""),
            ),
        }
    }
}

impl fmt::Display for QuantityError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            QuantityError::Format => {
                "quantities must match the regular expression \
                 '^([+-]?[0-9.]+)([eEinumkKMGTP]*[-+]?[0-9]*)$'"
            }
            QuantityError::Number => "unable to parse numeric part of quantity",
            QuantityError::Suffix => "unable to parse quantity's suffix",
        })
    }
}
