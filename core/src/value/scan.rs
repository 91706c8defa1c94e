//! Searches of text, eight bytes at a time.

/// The browsers' engine does without code that only saves time.
pub(crate) const HAS_SHORTCUTS: bool = !cfg!(feature = "small");

const ONES: u64 = u64::MAX / 0xFF;
const HIGH_BITS: u64 = ONES << 7;

/// Eight bytes as one number, with the first one lowest.
#[inline(always)]
pub(super) fn word_at(bytes: &[u8], at: usize) -> Option<u64> {
    let [a, b, c, d, e, f, g, h, ..] = *bytes.get(at..)? else {
        return None;
    };
    Some(u64::from_le_bytes([a, b, c, d, e, f, g, h]))
}

/// The lowest bit that this sets is in the first byte that is less than `limit`, which is ASCII.
#[inline(always)]
fn below(word: u64, limit: u8) -> u64 {
    word.wrapping_sub(ONES * u64::from(limit)) & !word & HIGH_BITS
}

#[inline(always)]
fn equal(word: u64, byte: u8) -> u64 {
    below(word ^ (ONES * u64::from(byte)), 1)
}

/// The first place from `at` on whose byte `marks` sets a bit in, or else the end.
#[inline(always)]
fn find(bytes: &[u8], mut at: usize, marks: impl Fn(u64) -> u64) -> usize {
    while HAS_SHORTCUTS && let Some(word) = word_at(bytes, at) {
        match marks(word) {
            0 => at += 8,
            marks => return at + marks.trailing_zeros() as usize / 8,
        }
    }
    while at < bytes.len() && marks(u64::from(bytes[at])) as u8 == 0 {
        at += 1;
    }
    at
}

/// Quotes, backslashes and control characters: what ends a plain run in a JSON string.
#[inline(always)]
pub(super) fn string_stops(word: u64) -> u64 {
    equal(word, b'"') | equal(word, b'\\') | below(word, b' ')
}

/// The next of those.
#[inline(always)]
pub(crate) fn find_string_stop(bytes: &[u8], from: usize) -> usize {
    find(bytes, from, string_stops)
}

/// The next `\n` or `\r`.
pub(crate) fn find_line_break(bytes: &[u8], from: usize) -> usize {
    find(
        bytes,
        from,
        #[inline(always)]
        |word| equal(word, b'\n') | equal(word, b'\r'),
    )
}

/// The next byte that is not printable ASCII.
pub(crate) fn find_unprintable(bytes: &[u8], from: usize) -> usize {
    find(
        bytes,
        from,
        #[inline(always)]
        |word| below(word, b' ') | equal(word, 0x7F) | word & HIGH_BITS,
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_byte_is_told_apart_at_each_place() {
        for (byte, at) in (0..=u8::MAX).flat_map(|byte| (0..19).map(move |at| (byte, at))) {
            let mut bytes = [b'!'; 19];
            bytes[at] = byte;
            let place = |is_found| if is_found { at } else { bytes.len() };
            let is_stop = matches!(byte, ..b' ' | b'"' | b'\\');
            assert_eq!(find_string_stop(&bytes, 0), place(is_stop));
            assert_eq!(find_line_break(&bytes, 0), place(b"\r\n".contains(&byte)));
            let is_printable = matches!(byte, b' '..=b'~');
            assert_eq!(find_unprintable(&bytes, 0), place(!is_printable));
        }
    }
}
