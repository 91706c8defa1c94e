//! Any text is parsed or refused, a stored spelling parses again, and order and sums are symmetric.
#![no_main]

use std::cmp::Ordering;

use fieldlens::fuzzing::{quantities, quantity};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (a, b) = text.split_once(' ').unwrap_or((text, "1"));
    if let Some(stored) = quantity(a) {
        assert!(
            quantity(&stored).is_some(),
            "{a} is stored as {stored}, which is refused"
        );
        assert_eq!(
            quantities(a, a).map(|(order, _)| order),
            Some(Ordering::Equal)
        );
    }
    if let (Some((order, sum)), Some((reverse, other_sum))) = (quantities(a, b), quantities(b, a)) {
        assert_eq!(order, reverse.reverse());
        assert_eq!(sum.is_some(), other_sum.is_some());
    }
});
