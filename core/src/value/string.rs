//! The string type of values and keys.

use std::hash::{Hash, Hasher};
use std::{borrow::Borrow, cmp::Ordering, fmt, ops::Deref};

use smol_str::SmolStr;

use super::scan::{HAS_SHORTCUTS, word_at};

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
pub(super) type Head = u64;

const LONG: u8 = 8;

#[inline(always)]
const fn head(text: &str) -> Head {
    let (bytes, length) = (text.as_bytes(), text.len());
    // Overlapping reads cover each length without a loop.
    let word = match *bytes {
        [a, b, c, d, e, f, g, h, ..] => {
            return Head::from_be_bytes([a, b, c, d, e, f, g, h]) & !0xFF | LONG as Head;
        }
        [a, b, c, d, ..] => {
            let [.., e, f, g, h] = *bytes else { return 0 };
            let (first, last) = (
                u32::from_le_bytes([a, b, c, d]),
                u32::from_le_bytes([e, f, g, h]),
            );
            first as Head | (last as Head) << (8 * (length - 4))
        }
        [first, ..] => {
            let (middle, last) = (length / 2, length - 1);
            first as Head
                | (bytes[middle] as Head) << (8 * middle)
                | (bytes[last] as Head) << (8 * last)
        }
        [] => 0,
    };
    word.swap_bytes() | length as Head
}

/// A string to look for among sorted [`Str`]s.
#[derive(Clone, Copy)]
pub(crate) struct Probe<'a> {
    pub(super) head: Head,
    pub(super) text: &'a str,
}

/// Where the text is a literal, the compiler works out its head.
impl<'a> From<&'a str> for Probe<'a> {
    #[cfg_attr(not(feature = "small"), inline(always))]
    fn from(text: &'a str) -> Probe<'a> {
        Probe {
            head: head(text),
            text,
        }
    }
}

impl<'a> From<&'a Str> for Probe<'a> {
    #[inline]
    fn from(text: &'a Str) -> Probe<'a> {
        Probe {
            head: text.head,
            text,
        }
    }
}

impl Probe<'_> {
    #[inline(always)]
    pub(super) fn is(self, other: &Str) -> bool {
        other.head == self.head
            && (self.head as u8 != LONG || compare_tails(other, self.text).is_eq())
    }

    /// The item of this name, among items sorted by name.
    #[inline(always)]
    pub fn find<'i, T>(self, items: &'i [T], name: impl Fn(&'i T) -> &'i Str) -> Option<&'i T> {
        /// Up to here, a processor loses more by the wrong guesses of a search than by a scan.
        const FEW: usize = 24;
        if !HAS_SHORTCUTS || items.len() > FEW {
            return items.get(self.search(items, name).ok()?);
        }
        let mut at = 0;
        while at < items.len() && !self.is(name(&items[at])) {
            at += 1;
        }
        items.get(at)
    }

    /// The position of this string among items sorted by name, or where it would go.
    #[inline(always)]
    pub fn search<'i, T>(
        self,
        items: &'i [T],
        name: impl Fn(&'i T) -> &'i Str,
    ) -> Result<usize, usize> {
        let (mut low, mut high) = (0, items.len());
        while low < high {
            let middle = (low + high) / 2;
            let name = name(&items[middle]);
            let order = match name.head == self.head && self.head as u8 == LONG {
                true => compare_tails(name, self.text),
                false => name.head.cmp(&self.head),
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

/// Byte order, for long strings with equal heads.
#[inline(always)]
fn compare_tails(a: &str, b: &str) -> Ordering {
    let (a, b) = (a.as_bytes(), b.as_bytes());
    if std::ptr::eq(a, b) {
        return Ordering::Equal;
    }
    // The last word overlaps the one before it.
    let (mut at, last) = (0, a.len().min(b.len()).saturating_sub(8));
    while let (Some(left), Some(right)) = (word_at(a, at), word_at(b, at)) {
        if left != right {
            let shift = (left ^ right).trailing_zeros() & !7;
            return ((left >> shift) as u8).cmp(&((right >> shift) as u8));
        }
        if at == last {
            break;
        }
        at = last.min(at + 8);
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

/// The keys of a text mostly repeat, and to copy a `Str` is quicker than to make one.
pub(super) struct RecentKeys(Vec<Str>);

impl RecentKeys {
    const BITS: u32 = 7;

    pub fn for_text(text: &str) -> RecentKeys {
        let is_worthwhile = HAS_SHORTCUTS && text.len() > 4096;
        RecentKeys(match is_worthwhile {
            true => vec![Str::default(); 1 << Self::BITS],
            false => Vec::new(),
        })
    }

    #[inline(always)]
    pub fn get(&mut self, text: &str) -> Str {
        let probe = Probe::from(text);
        let hash = (probe.head ^ text.len() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let Some(slot) = self.0.get_mut((hash >> (64 - Self::BITS)) as usize) else {
            return Str::new(text);
        };
        if !probe.is(slot) {
            *slot = Str::new(text);
        }
        slot.clone()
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
