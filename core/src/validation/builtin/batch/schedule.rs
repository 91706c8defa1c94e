//! A CronJob's schedule and time zone. The errors are those of the server's cron library.

use crate::kinds::{parse_duration, parse_integer};
use crate::value::Quoted;

/// The names in the IANA database: on each line a folder, and then the zones in it.
const TIME_ZONES: &str = include_str!("time_zones.txt");

const DESCRIPTORS: [&str; 7] = [
    "yearly", "annually", "monthly", "weekly", "daily", "midnight", "hourly",
];

/// One of the five fields. Its names stand for the numbers from `min` on.
struct Unit {
    min: i64,
    max: i64,
    names: &'static str,
}

const fn unit(min: i64, max: i64, names: &'static str) -> Unit {
    Unit { min, max, names }
}

const UNITS: [Unit; 5] = [
    unit(0, 59, ""),
    unit(0, 23, ""),
    unit(1, 31, ""),
    unit(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
    unit(0, 6, "sun mon tue wed thu fri sat"),
];

/// Whether Go can load the zone, which it also does for the server's own.
pub(super) fn is_time_zone(name: &str) -> bool {
    let (folder, zone) = name.rsplit_once('/').unwrap_or((".", name));
    let mut lines = TIME_ZONES.lines().filter_map(|line| line.split_once(' '));
    name == "Local"
        || !name.starts_with('.')
            && lines
                .any(|(known, zones)| known == folder && zones.split(' ').any(|one| one == zone))
}

pub(super) fn parse(mut text: &str) -> Result<(), String> {
    if let Some(rest) = text.strip_prefix("TZ=").or(text.strip_prefix("CRON_TZ=")) {
        let (zone, rest) = rest
            .split_once(' ')
            .ok_or("invalid schedule format: runtime error: slice bounds out of range [:-1]")?;
        if zone.contains("..") || zone.starts_with(['/', '\\']) {
            return Err(format!(
                "provided bad location {zone}: time: invalid location name"
            ));
        } else if !zone.is_empty() && !is_time_zone(zone) {
            return Err(format!(
                "provided bad location {zone}: unknown time zone {zone}"
            ));
        }
        text = rest.trim();
    }
    if let Some(interval) = text.strip_prefix("@every ") {
        return match parse_duration(interval) {
            Some(_) => Ok(()),
            None => Err(format!(
                "failed to parse duration {text}: time: {}duration {}",
                duration_fault(interval),
                Quoted(interval)
            )),
        };
    }
    match text.strip_prefix('@') {
        Some(name) if DESCRIPTORS.contains(&name) => return Ok(()),
        Some(_) => return Err(format!("unrecognized descriptor: {text}")),
        None => {}
    }
    let fields: Vec<&str> = text.split_whitespace().collect();
    if fields.len() != UNITS.len() {
        let (count, found) = (fields.len(), fields.join(" "));
        return Err(format!(
            "expected exactly 5 fields, found {count}: [{found}]"
        ));
    }
    for (field, unit) in fields.iter().zip(&UNITS) {
        for part in field.split(',').filter(|part| !part.is_empty()) {
            unit.range(part)?;
        }
    }
    Ok(())
}

/// The start of Go's complaint about a text that is no duration.
fn duration_fault(text: &str) -> String {
    let is_number = |one: char| one.is_ascii_digit() || one == '.';
    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    loop {
        let (number, tail) = rest.split_at(rest.find(|one| !is_number(one)).unwrap_or(rest.len()));
        let (unit, tail) = tail.split_at(tail.find(is_number).unwrap_or(tail.len()));
        if number.is_empty() || number == "." {
            return "invalid ".into();
        } else if unit.is_empty() || number.matches('.').count() > 1 {
            return "missing unit in ".into();
        } else if parse_duration(&format!("1{unit}")).is_none() {
            return format!("unknown unit {} in ", Quoted(unit));
        }
        rest = tail;
    }
}

impl Unit {
    /// One item of a field's list: `*`, `a`, or `a-b`, and perhaps `/step`.
    fn range(&self, text: &str) -> Result<(), String> {
        let (span, step) = split(text, '/');
        let (start, end) = match split(span, '-') {
            ("*" | "?", _) => (self.min, self.max),
            (start, None) if step.is_some() => (self.value(start)?, self.max),
            (start, None) => (self.value(start)?, self.value(start)?),
            (start, Some(end)) => match self.value(start)? {
                _ if end.contains('-') => return Err(format!("too many hyphens: {text}")),
                start => (start, self.value(end)?),
            },
        };
        let step = match step {
            Some(step) if step.contains('/') => return Err(format!("too many slashes: {text}")),
            Some(step) => number(step)?,
            None => 1,
        };
        let Unit { min, max, .. } = *self;
        let problem = if start < min {
            format!("beginning of range ({start}) below minimum ({min})")
        } else if end > max {
            format!("end of range ({end}) above maximum ({max})")
        } else if start > end {
            format!("beginning of range ({start}) beyond end of range ({end})")
        } else if step == 0 {
            "step of range should be a positive number".into()
        } else {
            return Ok(());
        };
        Err(format!("{problem}: {text}"))
    }

    fn value(&self, text: &str) -> Result<i64, String> {
        let mut names = self.names.split_terminator(' ');
        match names.position(|name| name.eq_ignore_ascii_case(text)) {
            Some(position) => Ok(self.min + position as i64),
            None => number(text),
        }
    }
}

fn split(text: &str, separator: char) -> (&str, Option<&str>) {
    let parts = text.split_once(separator);
    parts.map_or((text, None), |(first, rest)| (first, Some(rest)))
}

fn number(text: &str) -> Result<i64, String> {
    match parse_integer(text, "Atoi") {
        Ok(number @ ..0) => Err(format!("negative number ({number}) not allowed: {text}")),
        Ok(number) => Ok(number),
        Err(problem) => Err(format!("failed to parse int from {text}: {problem}")),
    }
}
