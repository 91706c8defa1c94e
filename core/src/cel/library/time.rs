//! Timestamps, and the parts of timestamps and durations.

use std::fmt;

use super::{Answer, Call, Evaluated, F, Fault, Meter, Val};
use crate::value::{Time, TimeError};

const SECOND: i64 = 1_000_000_000;
const DAY: i64 = 86_400;

#[derive(Clone, Copy, Debug, Default)]
pub(in crate::cel) struct Timestamp {
    pub seconds: i64,
    pub nanos: u32,
    /// Seconds east of UTC, as written. It shows only in the text.
    offset: i32,
}

impl Timestamp {
    pub fn parse(text: &str) -> Result<Timestamp, TimeError> {
        let seconds = text.parse::<Time>()?.unix_seconds();
        // The text has proved to be ASCII, with a clock that ends here.
        let (clock, rest) = text.split_at("2006-01-02T15:04:05".len());
        let digits = rest.strip_prefix(['.', ',']).unwrap_or_default().bytes();
        let digits = digits
            .take_while(u8::is_ascii_digit)
            .chain([b'0'; 9])
            .take(9);
        let local = format!("{clock}Z").parse::<Time>()?.unix_seconds();
        Ok(Timestamp {
            seconds,
            nanos: digits.fold(0, |nanos, digit| nanos * 10 + u32::from(digit - b'0')),
            offset: (local - seconds) as i32,
        })
    }

    pub fn in_nanos(&self) -> i128 {
        i128::from(self.seconds) * i128::from(SECOND) + i128::from(self.nanos)
    }

    /// Another instant in the same zone, which must lie in the years 1 to 9999.
    pub fn moved_to<'a>(&self, nanos: i128) -> Evaluated<'a> {
        let seconds = nanos.div_euclid(SECOND.into()) as i64;
        if Time::from_unix_seconds(seconds).unix_seconds() != seconds {
            return Err(Fault::new("timestamp overflow"));
        }
        Ok(Val::Timestamp(Timestamp {
            seconds,
            nanos: nanos.rem_euclid(SECOND.into()) as u32,
            ..*self
        }))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let local = Time::from_unix_seconds(self.seconds + i64::from(self.offset)).to_string();
        let fraction = format!(".{:09}", self.nanos);
        f.write_str(local.trim_end_matches('Z'))?;
        f.write_str(fraction.trim_end_matches('0').trim_end_matches('.'))?;
        let (sign, minutes) = (
            if self.offset < 0 { '-' } else { '+' },
            self.offset.abs() / 60,
        );
        match minutes {
            0 => f.write_str("Z"),
            _ => write!(f, "{sign}{:02}:{:02}", minutes / 60, minutes % 60),
        }
    }
}

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], _: &mut Meter) -> Answer<'a> {
    let name = call.name.as_str();
    Ok(Some(Val::Int(match (call.function, operands) {
        (F::ClockPart, [Val::Duration(nanos)]) => match name {
            "getHours" => nanos / (3600 * SECOND),
            "getMinutes" => nanos / (60 * SECOND),
            "getSeconds" => nanos / SECOND,
            _ => nanos / 1_000_000,
        },
        (F::DatePart | F::ClockPart, [Val::Timestamp(time)]) => part(name, time, 0)?,
        (F::DatePart | F::ClockPart, [Val::Timestamp(time), Val::String(zone)]) => {
            part(name, time, offset(zone)?)?
        }
        _ => return Ok(None),
    })))
}

/// A zone's name needs the time zone database, which is larger than all of CEL.
fn offset(zone: &str) -> Result<i64, Fault> {
    if matches!(zone, "" | "UTC") {
        return Ok(0);
    }
    let number = |text: &str| match text.parse::<i32>() {
        Ok(number) => Ok(i64::from(number)),
        Err(_) => Err(Fault::Unknown),
    };
    let (hours, minutes) = zone.split_once(':').ok_or(Fault::Unknown)?;
    let sign = if zone.starts_with('-') { -1 } else { 1 };
    Ok(number(hours)? * 3600 + sign * number(minutes)? * 60)
}

fn part(name: &str, time: &Timestamp, offset: i64) -> Result<i64, Fault> {
    let seconds = time.seconds + offset;
    let local = Time::from_unix_seconds(seconds);
    if local.unix_seconds() != seconds {
        return Err(Fault::Unknown);
    }
    let text = local.to_string();
    let digits = |from: usize, length: usize| text[from..][..length].parse().unwrap_or(0);
    Ok(match name {
        "getFullYear" => digits(0, 4),
        "getMonth" => digits(5, 2) - 1,
        "getDate" => digits(8, 2),
        "getDayOfMonth" => digits(8, 2) - 1,
        "getHours" => digits(11, 2),
        "getMinutes" => digits(14, 2),
        "getSeconds" => digits(17, 2),
        // 1970 began on a Thursday.
        "getDayOfWeek" => (seconds.div_euclid(DAY) + 4).rem_euclid(7),
        "getDayOfYear" => {
            let new_year = format!("{}-01-01T00:00:00Z", &text[..4]).parse::<Time>();
            (seconds - new_year.unwrap_or(local).unix_seconds()) / DAY
        }
        _ => (time.nanos / 1_000_000).into(),
    })
}
