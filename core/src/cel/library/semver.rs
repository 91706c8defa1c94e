//! Semantic versions.

use std::cmp::Ordering;
use std::sync::Arc;

use super::{Answer, Call, F, Meter, Val};
use crate::value::Quoted;

const PARTS: [(&str, &str); 3] = [("major", "Major"), ("minor", "Minor"), ("patch", "Patch")];

#[derive(Debug)]
pub(in crate::cel) struct Version {
    numbers: [u64; 3],
    /// Identifiers joined by dots. Empty for a release.
    pub prerelease: String,
}

pub(super) fn call<'a>(call: &Call, operands: &[Val<'a>], _: &mut Meter) -> Answer<'a> {
    Ok(match (call.function, operands) {
        (F::Semver | F::IsSemver, [Val::String(text), flag @ ..]) => {
            let parsed = match flag {
                [] | [Val::Bool(false)] => Version::parse(text),
                [Val::Bool(true)] => normalized(text).and_then(|text| Version::parse(&text)),
                _ => return Ok(None),
            };
            Some(match call.function {
                F::Semver => Val::Semver(Arc::new(parsed?)),
                _ => Val::Bool(parsed.is_ok()),
            })
        }
        (F::VersionPart, [Val::Semver(version)]) => {
            let index = PARTS.iter().position(|(name, _)| call.name == *name);
            index.map(|index| Val::Int(version.numbers[index] as i64))
        }
        (function, [Val::Semver(a), Val::Semver(b)]) => ranked(function, a.compare(b)),
        _ => None,
    })
}

/// The three comparisons that versions share with quantities.
pub(super) fn ranked<'a>(function: F, order: Ordering) -> Option<Val<'a>> {
    match function {
        F::IsGreaterThan => Some(Val::Bool(order.is_gt())),
        F::IsLessThan => Some(Val::Bool(order.is_lt())),
        F::CompareTo => Some(Val::Int(order as i64)),
        _ => None,
    }
}

fn is_numeric(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

fn number(digits: &str, subject: &str) -> Result<u64, String> {
    let shown = Quoted(digits);
    if digits.len() > 1 && digits.starts_with('0') {
        return Err(format!("{subject} must not contain leading zeroes {shown}"));
    }
    let fault = if digits.is_empty() {
        "invalid syntax"
    } else {
        "value out of range"
    };
    (digits.parse()).map_err(|_| format!("strconv.ParseUint: parsing {shown}: {fault}"))
}

fn stray(text: &str, place: &str) -> String {
    format!("Invalid character(s) found in {place} {}", Quoted(text))
}

fn identifier(text: &str, place: &str, if_empty: &str) -> Result<(), String> {
    match text
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
    {
        true if text.is_empty() => Err(if_empty.into()),
        true => Ok(()),
        false => Err(stray(text, place)),
    }
}

/// Without a leading `v` or leading zeros, and with all three numbers.
fn normalized(text: &str) -> Result<String, String> {
    let mut parts = Vec::new();
    for part in text.strip_prefix('v').unwrap_or(text).splitn(3, '.') {
        let bare = part.trim_start_matches('0');
        parts.push(
            match bare.starts_with(|first: char| first.is_ascii_digit()) {
                _ if part.len() < 2 => part.to_owned(),
                true => bare.to_owned(),
                false => format!("0{bare}"),
            },
        );
    }
    if parts.len() < 3 && parts.last().is_some_and(|last| last.contains(['+', '-'])) {
        return Err("short version cannot contain PreRelease/Build meta data".into());
    }
    Ok(parts.join(".") + &".0".repeat(3 - parts.len()))
}

impl Version {
    fn parse(text: &str) -> Result<Version, String> {
        let mut parts = text.splitn(3, '.');
        let (Some(major), Some(minor), Some(rest)) = (parts.next(), parts.next(), parts.next())
        else {
            return Err(match text {
                "" => "Version string empty".into(),
                _ => "No Major.Minor.Patch elements found".into(),
            });
        };
        let (rest, build) = rest
            .split_once('+')
            .map_or((rest, None), |(a, b)| (a, Some(b)));
        let (patch, prerelease) = rest
            .split_once('-')
            .map_or((rest, None), |(a, b)| (a, Some(b)));
        let mut numbers = [0; 3];
        for (index, digits) in [major, minor, patch].into_iter().enumerate() {
            let (name, title) = PARTS[index];
            if !is_numeric(digits) {
                return Err(stray(digits, &format!("{name} number")));
            }
            numbers[index] = number(digits, &format!("{title} number"))?;
        }
        for part in prerelease.iter().flat_map(|all| all.split('.')) {
            identifier(part, "prerelease", "Prerelease is empty")?;
            if is_numeric(part) {
                number(part, "Numeric PreRelease version")?;
            }
        }
        for part in build.iter().flat_map(|all| all.split('.')) {
            identifier(part, "build meta data", "Build meta data is empty")?;
        }
        Ok(Version {
            numbers,
            prerelease: prerelease.unwrap_or_default().into(),
        })
    }

    pub fn compare(&self, other: &Version) -> Ordering {
        /// Numbers come before words, and the longer of two numbers is the greater.
        fn rank(identifier: &str) -> (usize, &str) {
            let length = Some(identifier.len()).filter(|_| is_numeric(identifier));
            (length.unwrap_or(usize::MAX), identifier)
        }
        let (own, others) = (&self.prerelease, &other.prerelease);
        (self.numbers.cmp(&other.numbers))
            .then(own.is_empty().cmp(&others.is_empty()))
            .then_with(|| own.split('.').map(rank).cmp(others.split('.').map(rank)))
    }
}
