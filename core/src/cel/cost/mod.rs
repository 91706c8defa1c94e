//! What an expression costs: at most, by its schema, and in fact, call by call.

mod actual;
mod calls;
mod estimate;
mod paths;

pub(super) use actual::of_call;
pub(super) use estimate::estimate;

pub(super) const LIST: u64 = 10;
pub(super) const MAP: u64 = 30;

/// The server multiplies in floating point and rounds up, which decides the last digit.
fn scaled(size: u64, factor: f64) -> u64 {
    (size as f64 * factor).ceil() as u64
}

/// One pass over a string.
fn traversal(size: u64) -> u64 {
    scaled(size, 0.1)
}

fn matching(text: u64, pattern: u64) -> u64 {
    traversal(text.saturating_add(1)).saturating_mul(scaled(pattern, 0.25))
}

/// A call that does this much work, and makes a list.
fn allocating(work: u64) -> u64 {
    work.saturating_add(1 + LIST)
}
