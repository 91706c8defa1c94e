//! Go's `time.Duration`, in nanoseconds.

const UNITS: [(&str, i128); 8] = [
    ("ns", 1),
    ("us", 1_000),
    ("µs", 1_000),
    ("μs", 1_000),
    ("ms", 1_000_000),
    ("s", SECOND),
    ("m", 60 * SECOND),
    ("h", 3600 * SECOND),
];
const SECOND: i128 = 1_000_000_000;

/// Reads `1h30m`, `1.5s` and the like.
pub(crate) fn parse_duration(text: &str) -> Option<i64> {
    let mut rest = text.strip_prefix(['-', '+']).unwrap_or(text);
    if rest == "0" {
        return Some(0);
    }
    let is_number = |character: char| character.is_ascii_digit() || character == '.';
    let mut total: i128 = 0;
    loop {
        let (number, tail) = rest.split_at(rest.find(|character| !is_number(character))?);
        let (unit, tail) = tail.split_at(tail.find(is_number).unwrap_or(tail.len()));
        let unit = UNITS.iter().find(|known| known.0 == unit)?.1;
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let fraction = &fraction[..fraction.len().min(18)];
        let digits: i128 = format!("{whole}{fraction}").parse().ok()?;
        total = total.checked_add(digits.checked_mul(unit)? / 10i128.pow(fraction.len() as u32))?;
        rest = tail;
        if rest.is_empty() {
            return i64::try_from(if text.starts_with('-') { -total } else { total }).ok();
        }
    }
}

pub(super) fn format_duration(nanoseconds: i64) -> String {
    let decimal = |amount: u64, places: u32| {
        let text = format!(
            "{}.{:0width$}",
            amount / 10u64.pow(places),
            amount % 10u64.pow(places),
            width = places as usize
        );
        text.trim_end_matches('0').trim_end_matches('.').to_owned()
    };
    const MINUTE: u64 = 60_000_000_000;
    let text = match nanoseconds.unsigned_abs() {
        0 => "0s".to_owned(),
        size @ ..1_000 => format!("{size}ns"),
        size @ ..1_000_000 => decimal(size, 3) + "µs",
        size @ ..1_000_000_000 => decimal(size, 6) + "ms",
        size @ ..MINUTE => decimal(size, 9) + "s",
        size if size < 60 * MINUTE => format!("{}m{}s", size / MINUTE, decimal(size % MINUTE, 9)),
        size => format!(
            "{}h{}m{}s",
            size / MINUTE / 60,
            size / MINUTE % 60,
            decimal(size % MINUTE, 9)
        ),
    };
    if nanoseconds < 0 {
        format!("-{text}")
    } else {
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_respelled_as_go_does() {
        for (text, stored) in [
            ("90m", "1h30m0s"),
            ("1.5s", "1.5s"),
            ("0", "0s"),
            ("-1500us", "-1.5ms"),
            (".5m", "30s"),
        ] {
            assert_eq!(
                parse_duration(text).map(format_duration).as_deref(),
                Some(stored)
            );
        }
        for text in ["", "1", "s", "1d", "1.2.3s", "9999999h"] {
            assert_eq!(parse_duration(text), None, "{text}");
        }
    }
}
