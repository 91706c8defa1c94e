//! The string type of values and keys.

use std::hash::{Hash, Hasher};
use std::{borrow::Borrow, cmp::Ordering, fmt, ops::Deref};

use smol_str::SmolStr;

/// An immutable string. Short ones, which nearly all keys are, need no allocation; long ones are
/// shared.
#[derive(Clone, Default, Eq)]
pub struct Str {
    /// Most comparisons are settled by this alone, which matters in WebAssembly, where `memcmp` is
    /// a loop over bytes.
    head: Head,
    text: SmolStr,
}

/// The first seven bytes of a string, padded with zeros, and then its length up to eight. Heads
/// sort as their strings do, and a string shorter than eight bytes is known by its head alone.
type Head = u64;

const LONG: u8 = 8;

#[inline(always)]
const fn head(text: &str) -> Head {
    if let [a, b, c, d, e, f, g, _, ..] = *text.as_bytes() {
        return Head::from_be_bytes([a, b, c, d, e, f, g, LONG]);
    }
    let (mut head, mut at) = (text.len() as Head, 0);
    while at < text.len() {
        head |= (text.as_bytes()[at] as Head) << (56 - 8 * at);
        at += 1;
    }
    head
}

/// A string to look for among sorted [`Str`]s.
#[derive(Clone, Copy)]
pub(crate) enum Probe<'a> {
    Plain(&'a str),
    /// This has its head ready.
    Shared(&'a Str),
}

impl<'a> From<&'a str> for Probe<'a> {
    #[inline(always)]
    fn from(text: &'a str) -> Probe<'a> {
        Probe::Plain(text)
    }
}

impl<'a> From<&'a Str> for Probe<'a> {
    #[inline(always)]
    fn from(text: &'a Str) -> Probe<'a> {
        Probe::Shared(text)
    }
}

impl Probe<'_> {
    /// The position of this string among items sorted by name, or where it would go.
    #[inline(always)]
    pub fn search<'i, T>(
        self,
        items: &'i [T],
        name: impl Fn(&'i T) -> &'i Str,
    ) -> Result<usize, usize> {
        let wanted = match self {
            Probe::Plain(text) => head(text),
            Probe::Shared(text) => text.head,
        };
        let (mut low, mut high) = (0, items.len());
        while low < high {
            let middle = (low + high) / 2;
            let name = name(&items[middle]);
            let order = match self {
                _ if name.head != wanted || wanted as u8 != LONG => name.head.cmp(&wanted),
                Probe::Plain(text) => compare_tails(name, text),
                Probe::Shared(text) => compare_long(name, text),
            };
            match order {
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
                Ordering::Equal => return Ok(middle),
            }
        }
        Err(low)
    }
}

/// The first eight bytes as one number, and the rest.
#[inline(always)]
fn word(bytes: &[u8]) -> Option<(u64, &[u8])> {
    let [a, b, c, d, e, f, g, h, ref rest @ ..] = *bytes else {
        return None;
    };
    Some((u64::from_le_bytes([a, b, c, d, e, f, g, h]), rest))
}

/// Byte order, for long strings with equal heads.
#[inline(always)]
fn compare_tails(a: &str, b: &str) -> Ordering {
    let (mut a, mut b, mut at) = (a.as_bytes(), b.as_bytes(), 0);
    // The keys of labels and of FieldsV1 mostly share a long prefix.
    while let (Some(left), Some(right)) = (word(a), word(b))
        && left.0 == right.0
    {
        (a, b) = (left.1, right.1);
    }
    while at < a.len() && at < b.len() {
        if a[at] != b[at] {
            return a[at].cmp(&b[at]);
        }
        at += 1;
    }
    a.len().cmp(&b.len())
}

#[inline(never)]
fn compare_long(a: &Str, b: &Str) -> Ordering {
    compare_tails(a, b)
}

impl Str {
    pub(crate) const fn constant(text: &'static str) -> Str {
        Str {
            head: head(text),
            text: SmolStr::new_static(text),
        }
    }

    /// The text.
    #[inline]
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// `from`, for the one caller that cannot afford a call.
    #[inline(always)]
    pub(super) fn new(text: &str) -> Str {
        Str {
            head: head(text),
            text: SmolStr::new(text),
        }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.text.len()
    }

    #[inline(always)]
    pub(crate) fn is_empty(&self) -> bool {
        self.head == 0
    }
}

impl Ord for Str {
    #[inline(always)]
    fn cmp(&self, other: &Str) -> Ordering {
        if self.head == other.head && self.head as u8 == LONG {
            compare_long(self, other)
        } else {
            self.head.cmp(&other.head)
        }
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Str) -> bool {
        self.head == other.head && (self.head as u8 != LONG || compare_long(self, other).is_eq())
    }
}

impl Hash for Str {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

impl PartialOrd for Str {
    #[inline]
    fn partial_cmp(&self, other: &Str) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}

impl AsRef<str> for Str {
    fn as_ref(&self) -> &str {
        self
    }
}

impl Borrow<str> for Str {
    fn borrow(&self) -> &str {
        self
    }
}

impl From<&str> for Str {
    fn from(text: &str) -> Str {
        Str::new(text)
    }
}

impl From<String> for Str {
    fn from(text: String) -> Str {
        Str::from(text.as_str())
    }
}

impl PartialEq<str> for Str {
    fn eq(&self, other: &str) -> bool {
        self.as_str() == other
    }
}

impl PartialEq<&str> for Str {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

impl fmt::Debug for Str {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn strings_sort_by_their_bytes(stem in "[a\0]{0,30}", a in "[\0aé]{0,3}", b in "[\0aé]{0,3}") {
            let (a, b) = (format!("{stem}{a}"), format!("{stem}{b}"));
            prop_assert_eq!(Str::from(a.as_str()).cmp(&b.as_str().into()), a.cmp(&b));
        }
    }
}
