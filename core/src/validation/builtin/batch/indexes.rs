//! Sets of a Job's indexes, written as in `1,3-5,7`.

use crate::validation::{Field, Report};
use crate::value::Quoted;

/// The first and the last index.
type Interval = (i64, i64);

fn out_of_order(previous: i64, current: i64) -> String {
    format!("non-increasing order, previous: {previous}, current: {current}")
}

fn interval(text: &str, completions: i64) -> Result<Interval, String> {
    let index = |text: &str| match text.parse() {
        Ok(index) if index < completions => Ok(index),
        Ok(_) => Err(format!("too large index: {}", Quoted(text))),
        Err(_) => Err(format!(
            "cannot convert string to integer for index: {}",
            Quoted(text)
        )),
    };
    match text.split_once('-') {
        None => index(text).map(|only| (only, only)),
        Some((_, rest)) if rest.contains('-') => Err(format!(
            "the fragment {} violates the requirement that an index interval can have at most two \
             parts separated by '-'",
            Quoted(text)
        )),
        Some((first, last)) => match (index(first)?, index(last)?) {
            (first, last) if first < last => Ok((first, last)),
            (first, last) => Err(out_of_order(first, last)),
        },
    }
}

fn count(text: &str, completions: i64) -> Result<i64, String> {
    let (mut total, mut previous) = (0, -1);
    for part in text.split(',').filter(|_| !text.is_empty()) {
        let (first, last) = interval(part, completions)?;
        if first <= previous {
            return Err(out_of_order(previous, first));
        }
        (total, previous) = (total + last - first + 1, last);
    }
    Ok(total)
}

/// Gives the number of indexes, or 0 for a text that is refused.
pub(super) fn check(report: &mut Report, field: &Field, name: &str, completions: i64) -> i64 {
    count(field.text(), completions).unwrap_or_else(|problem| {
        report.invalid(field, &format!("error parsing {name}: {problem}"));
        0
    })
}

/// The first index that is in both. Parts that cannot be read are passed over.
pub(super) fn overlap(a: &str, b: &str, completions: i64) -> Option<i64> {
    let [mut a, mut b] = [a, b].map(|text| {
        let parts = text.split(',');
        parts.filter_map(move |part| interval(part, completions).ok())
    });
    let (mut left, mut right) = (a.next()?, b.next()?);
    loop {
        if left.1 < right.0 {
            left = a.next()?;
        } else if right.1 < left.0 {
            right = b.next()?;
        } else {
            return Some(left.0.max(right.0));
        }
    }
}
