//! What `lint` finds, in the shape in which JavaScript gets it.
//!
//! Each fix has a whole schema, which may be a megabyte. The caller has all but a few lines of that
//! already, so only those cross.

use serde::Serialize;

use super::finding::Finding;
use crate::manifests::{Input, Schema};
use crate::value::HAS_SHORTCUTS;

/// The findings about a schema.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct LintReport {
    /// The texts in the `schema` of their fixes are empty.
    findings: Vec<Finding>,
    /// One for each of those texts, in order. With none, as in browsers, the texts are whole.
    splices: Vec<Splice>,
}

/// What takes the place of a stretch of the caller's text. Offsets are in UTF-16 units.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
struct Splice {
    start: usize,
    end: usize,
    text: String,
}

impl LintReport {
    /// `findings` are those about `schema`.
    pub fn new(mut findings: Vec<Finding>, schema: &Schema) -> LintReport {
        let mut splices = Vec::new();
        let fixes = findings.iter_mut().flat_map(|finding| &mut finding.fixes);
        for fix in fixes.filter(|_| HAS_SHORTCUTS) {
            for pair in fix.request.schema.iter_mut().flatten().zip(schema.inputs()) {
                if let (Input::Text(mended), Input::Text(given)) = pair {
                    splices.push(Splice::between(given, &std::mem::take(mended)));
                }
            }
        }
        LintReport { findings, splices }
    }
}

impl Splice {
    /// It may take in a few more characters than differ.
    fn between(old: &str, new: &str) -> Splice {
        /// So many bytes are compared in one instruction.
        const BLOCK: usize = 16;
        let is_same = |(a, b): &(&[u8; BLOCK], &[u8; BLOCK])| a == b;

        let blocks = |text| str::as_bytes(text).as_chunks().0.iter();
        let mut head = BLOCK * blocks(old).zip(blocks(new)).take_while(is_same).count();
        while !old.is_char_boundary(head) {
            head -= 1;
        }
        let (before, old, new) = (&old[..head], &old[head..], &new[head..]);

        let blocks = |text| str::as_bytes(text).as_rchunks().1.iter().rev();
        let mut tail = BLOCK * blocks(old).zip(blocks(new)).take_while(is_same).count();
        while !old.is_char_boundary(old.len() - tail) {
            tail -= 1;
        }
        let start = before.encode_utf16().count();
        Splice {
            start,
            end: start + old[..old.len() - tail].encode_utf16().count(),
            text: new[..new.len() - tail].into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Splice;

    #[test]
    fn a_splice_makes_the_new_text_wherever_characters_are_cut_by_a_block() {
        let units = |text: &str| Vec::from_iter(text.encode_utf16());
        // Some of these start or end with the same bytes as another.
        let parts = ["", "a", "é", "è", "©", "’", "😀", "😁", "🐀"];
        for filler in ["a", "é", "’", "😀"] {
            for shift in 0..20 {
                let (before, after) = ("-".repeat(shift) + &filler.repeat(9), filler.repeat(shift));
                for (was, is) in parts.iter().flat_map(|was| parts.map(|is| (was, is))) {
                    let [old, new] = [was, is].map(|part| format!("{before}{part}{after}"));
                    let Splice { start, end, text } = Splice::between(&old, &new);
                    let old = units(&old);
                    assert_eq!(
                        [&old[..start], &units(&text), &old[end..]].concat(),
                        units(&new)
                    );
                    assert!(text.len() < 48, "{text}");
                }
            }
        }
    }
}
