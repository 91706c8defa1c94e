//! RFC 3339 timestamps.

use std::{fmt, str::FromStr};

use super::Quoted;

/// An instant, parsed from RFC 3339 and printed in UTC to the second, as the API server stores
/// times.
///
/// ```
/// let time: fieldlens::Time = "2025-01-01T09:00:00.5+09:00".parse()?;
/// assert_eq!(time.to_string(), "2025-01-01T00:00:00Z");
/// # Ok::<(), fieldlens::TimeError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Time {
    seconds: i64,
    micros: u32,
}

/// Text that is not an RFC 3339 timestamp. It prints in the server's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TimeError {
    text: String,
    fault: Mismatch,
    is_micro: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Mismatch {
    /// From this byte on, the text does not fit this part of Go's layout.
    Layout(usize, &'static str),
    OutOfRange(&'static str),
    Extra(usize),
}

impl Time {
    /// Go's zero time, which the server writes as `null`.
    pub(crate) const ZERO: Time = Time {
        seconds: -62_135_596_800,
        micros: 0,
    };

    /// The part of it that is less than a second.
    pub(crate) fn micros(self) -> u32 {
        self.micros
    }

    /// The instant this many seconds after 1970 began, clamped to the years 1 to 9999.
    pub fn from_unix_seconds(seconds: i64) -> Time {
        Time {
            seconds: seconds.clamp(Time::ZERO.seconds, 253_402_300_799),
            micros: 0,
        }
    }

    pub(crate) fn unix_seconds(self) -> i64 {
        self.seconds
    }

    pub(crate) fn to_micro_string(self) -> String {
        format!(
            "{}.{:06}Z",
            self.to_string().trim_end_matches('Z'),
            self.micros
        )
    }
}

fn days_in_month(year: i64, month: i64) -> i64 {
    match month {
        2 => 28 + i64::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// Days from 1970 to the start of `year`.
fn days_before(year: i64) -> i64 {
    let past = year - 1;
    365 * past + past.div_euclid(4) - past.div_euclid(100) + past.div_euclid(400) - 719_162
}

struct Scanner<'a> {
    bytes: &'a [u8],
    at: usize,
    /// Whether the seconds must have exactly six decimals.
    is_micro: bool,
}

impl Scanner<'_> {
    fn digits(&mut self, layout: &'static str) -> Result<i64, Mismatch> {
        let digits = self
            .bytes
            .get(self.at..self.at + layout.len())
            .filter(|part| part.iter().all(u8::is_ascii_digit));
        let digits = digits.ok_or(Mismatch::Layout(self.at, layout))?;
        self.at += digits.len();
        Ok(digits
            .iter()
            .fold(0, |number, digit| number * 10 + i64::from(digit - b'0')))
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.bytes.get(self.at) == Some(&byte);
        self.at += usize::from(found);
        found
    }

    /// A separator, then a number no larger than `max`.
    fn part(
        &mut self,
        separator: &'static str,
        layout: &'static str,
        name: &'static str,
        max: i64,
    ) -> Result<i64, Mismatch> {
        if !separator.bytes().all(|byte| self.take(byte)) {
            return Err(Mismatch::Layout(self.at, separator));
        }
        let number = self.digits(layout)?;
        if number > max || number == 0 && separator == "-" {
            Err(Mismatch::OutOfRange(name))
        } else {
            Ok(number)
        }
    }

    fn offset(&mut self) -> Result<i64, Mismatch> {
        let mismatch = Mismatch::Layout(self.at, "Z07:00");
        if self.take(b'Z') {
            return Ok(0);
        }
        let sign = if self.take(b'+') {
            1
        } else {
            -i64::from(self.take(b'-'))
        };
        match (
            sign,
            self.part("", "07", "", 24),
            self.part(":", "00", "", 60),
        ) {
            (1 | -1, Ok(hours), Ok(minutes)) => Ok(sign * (hours * 3600 + minutes * 60)),
            _ => Err(mismatch),
        }
    }

    fn time(&mut self) -> Result<Time, Mismatch> {
        let year = self.digits("2006")?;
        let month = self.part("-", "01", "month", 12)?;
        let day = self.part("-", "02", "day", days_in_month(year, month))?;
        let clock = self.part("T", "15", "hour", 23)? * 3600
            + self.part(":", "04", "minute", 59)? * 60
            + self.part(":", "05", "second", 59)?;
        let mut micros = 0;
        if self.is_micro {
            let mismatch = Mismatch::Layout(self.at, ".000000");
            let has_point = self.take(b'.') || self.take(b',');
            let digits = self.digits("000000").ok().filter(|_| has_point);
            micros = digits.ok_or(mismatch)? as u32;
        } else if self.bytes.get(self.at + 1).is_some_and(u8::is_ascii_digit)
            && (self.take(b'.') || self.take(b','))
        {
            let mut weight = 100_000;
            while let Ok(digit) = self.digits("0") {
                micros += digit as u32 * weight;
                weight /= 10;
            }
        }
        let offset = self.offset()?;
        if self.at < self.bytes.len() {
            return Err(Mismatch::Extra(self.at));
        }
        let days = days_before(year)
            + (1..month)
                .map(|past| days_in_month(year, past))
                .sum::<i64>()
            + day
            - 1;
        Ok(Time {
            seconds: days * 86_400 + clock - offset,
            micros,
        })
    }
}

impl Time {
    /// A `MicroTime`, as Leases and Events have, needs its six decimals.
    pub(crate) fn parse(text: &str, is_micro: bool) -> Result<Time, TimeError> {
        let mut scanner = Scanner {
            bytes: text.as_bytes(),
            at: 0,
            is_micro,
        };
        scanner.time().map_err(|fault| TimeError {
            text: text.into(),
            fault,
            is_micro,
        })
    }
}

impl FromStr for Time {
    type Err = TimeError;

    fn from_str(text: &str) -> Result<Time, TimeError> {
        Time::parse(text, false)
    }
}

impl fmt::Display for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (days, clock) = (
            self.seconds.div_euclid(86_400),
            self.seconds.rem_euclid(86_400),
        );
        let mut year = 1972 + days.div_euclid(365);
        while days_before(year) > days {
            year -= 1;
        }
        let (mut month, mut day) = (1, days - days_before(year));
        while day >= days_in_month(year, month) {
            day -= days_in_month(year, month);
            month += 1;
        }
        write!(
            f,
            "{year:04}-{month:02}-{:02}T{:02}:{:02}:{:02}Z",
            day + 1,
            clock / 3600,
            clock / 60 % 60,
            clock % 60
        )
    }
}

impl fmt::Display for TimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rest = |at: usize| Quoted(self.text.get(at..).unwrap_or_default());
        write!(f, "parsing time {}", Quoted(&self.text))?;
        match self.fault {
            Mismatch::Layout(at, part) => {
                let decimals = if self.is_micro { ".000000" } else { "" };
                write!(
                    f,
                    " as \"2006-01-02T15:04:05{decimals}Z07:00\": cannot parse {} as \"{part}\"",
                    rest(at)
                )
            }
            Mismatch::OutOfRange(name) => write!(f, ": {name} out of range"),
            Mismatch::Extra(at) => write!(f, ": extra text: {}", rest(at)),
        }
    }
}

impl std::error::Error for TimeError {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_instants() {
        for (text, seconds) in [
            ("1970-01-01T00:00:00Z", 0),
            ("2000-02-29T23:59:59Z", 951_868_799),
            ("0001-01-01T00:00:00Z", Time::ZERO.seconds),
        ] {
            assert_eq!(text.parse::<Time>().unwrap().unix_seconds(), seconds);
            assert_eq!(Time::from_unix_seconds(seconds).to_string(), text);
        }
    }

    #[test]
    fn errors_are_the_servers() {
        let error = |text: &str| text.parse::<Time>().unwrap_err().to_string();
        assert_eq!(
            error("soon"),
            r#"parsing time "soon" as "2006-01-02T15:04:05Z07:00": cannot parse "soon" as "2006""#
        );
        assert_eq!(
            error("2023-02-29T00:00:00Z"),
            r#"parsing time "2023-02-29T00:00:00Z": day out of range"#
        );
    }
}
