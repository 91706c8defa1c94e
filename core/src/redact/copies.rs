//! Finds and replaces the copies of known values in a text.
//!
//! The cost of a search grows with the text, and only by a logarithm with the number of values.

use std::collections::{BTreeMap, HashSet};
use std::ops::Bound;
use std::sync::OnceLock;

use super::base64::{self, is_base64};
use super::forms::{self, MIN_LENGTH};
use crate::kinds::encode_base64;
use crate::text::gzip;

/// Kubernetes' own words: its enums, and what it fills in. To rewrite one would change a verdict.
const VOCABULARY: &str = include_str!("vocabulary.txt");
const FILTER_BITS: u32 = 19;

/// One spelling of a known value.
#[derive(Clone, Copy)]
struct Form {
    /// The value's.
    number: usize,
    is_encoded: bool,
}

/// What a copy becomes.
pub(super) enum Replacement<'a> {
    Mask(&'a str),
    /// The stand-in for its value, whose number is added to the set.
    StandIn(&'a mut HashSet<usize>),
}

#[derive(Default)]
pub(super) struct Copies {
    forms: BTreeMap<Vec<u8>, Form>,
    /// A bit for the hash of each form's first bytes, which rules out most places in a text.
    filter: Vec<u64>,
    /// The keys, names and labels of the objects.
    words: HashSet<Box<str>>,
    /// The forms that are part of a word. Words are never rewritten, so such a form is in plain
    /// sight already, and replacing it elsewhere would part references from what they name.
    public: OnceLock<HashSet<Vec<u8>>>,
}

/// The word and the bit of the filter for a text that starts so.
fn filter_slot(start: &[u8; MIN_LENGTH]) -> (usize, u64) {
    let packed = start
        .iter()
        .fold(0, |packed, byte| packed << 8 | u64::from(*byte));
    let hash = packed.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - FILTER_BITS);
    ((hash / 64) as usize, 1 << (hash % 64))
}

impl Copies {
    pub fn seek(&mut self, value: &[u8], number: usize) {
        if value.trim_ascii().len() < MIN_LENGTH || forms::is_like_stand_in(value) {
            return;
        }
        for text in forms::plain(value) {
            self.add(
                text,
                Form {
                    number,
                    is_encoded: false,
                },
            );
        }
        for text in forms::encoded(value) {
            self.add(
                text,
                Form {
                    number,
                    is_encoded: true,
                },
            );
        }
    }

    fn add(&mut self, text: Vec<u8>, form: Form) {
        let Some((word, bit)) = text.first_chunk().map(filter_slot) else {
            return;
        };
        self.filter.resize(1 << (FILTER_BITS - 6), 0);
        self.filter[word] |= bit;
        self.forms.entry(text).or_insert(form);
        self.public.take();
    }

    pub fn spare(&mut self, word: &str) {
        if word.len() >= MIN_LENGTH && !self.words.contains(word) {
            self.words.insert(word.into());
            self.public.take();
        }
    }

    /// The forms that `text` starts with, longest first.
    fn at_start<'a>(&'a self, mut text: &'a [u8]) -> impl Iterator<Item = (&'a [u8], Form)> {
        std::iter::from_fn(move || {
            loop {
                let (word, bit) = filter_slot(text.first_chunk()?);
                if self.filter.get(word)? & bit == 0 {
                    return None;
                }
                // The nearest form below the text is a prefix of it, or shares any that there is.
                let below = (Bound::Unbounded, Bound::Included(text));
                let (nearest, form) = self.forms.range::<[u8], _>(below).next_back()?;
                let shared = nearest.iter().zip(text).take_while(|(a, b)| a == b).count();
                if shared == nearest.len() {
                    text = &text[..shared - 1];
                    return Some((&nearest[..], *form));
                }
                text = &text[..shared];
            }
        })
    }

    fn public(&self) -> &HashSet<Vec<u8>> {
        self.public.get_or_init(|| {
            let words = self
                .words
                .iter()
                .map(|word| &**word)
                .chain(VOCABULARY.split_whitespace());
            let tails = words.flat_map(|word| (0..word.len()).map(|at| &word.as_bytes()[at..]));
            tails
                .flat_map(|tail| self.at_start(tail))
                .map(|(text, _)| text.to_vec())
                .collect()
        })
    }

    pub fn is_empty(&self) -> bool {
        self.forms.is_empty()
    }

    pub fn is_in(&self, text: &str) -> bool {
        self.replace(text, &mut Replacement::Mask("")).is_some()
    }

    /// `None` if the text holds no copy.
    pub fn replace(&self, text: &str, with: &mut Replacement) -> Option<String> {
        if self.is_empty() || text.len() < MIN_LENGTH {
            return None;
        }
        let decoded = self.replace_in_runs(text, with);
        let spelled = self.replace_forms(decoded.as_deref().unwrap_or(text).as_bytes(), with);
        spelled
            .map(|bytes| String::from_utf8_lossy(&bytes).into())
            .or(decoded)
    }

    fn replace_forms(&self, text: &[u8], with: &mut Replacement) -> Option<Vec<u8>> {
        let public = self.public();
        let (mut out, mut done, mut at) = (Vec::new(), 0, 0);
        while at < text.len() {
            let found = self
                .at_start(&text[at..])
                .find(|(copy, _)| !public.contains(*copy));
            let Some((copy, form)) = found else {
                at += 1;
                continue;
            };
            out.extend(&text[done..at]);
            out.extend(with.of(copy, form).bytes());
            at += copy.len();
            if form.is_encoded {
                at += text[at..]
                    .iter()
                    .take(2)
                    .take_while(|byte| **byte == b'=')
                    .count();
            }
            done = at;
        }
        (done > 0).then(|| [&out, &text[done..]].concat())
    }

    /// Looks inside each run of base64, where a value may be a part, as in `user:password`.
    fn replace_in_runs(&self, text: &str, with: &mut Replacement) -> Option<String> {
        if text.trim_end().contains('\n')
            && let Some(unwrapped) = self.replace_in_base64(text, with)
        {
            return Some(unwrapped);
        }
        let (mut out, mut done, mut at) = (String::new(), 0, 0);
        for run in text.as_bytes().split(|byte| !is_base64(*byte)) {
            let (start, end) = (at, at + run.len());
            at = end + 1;
            if run.len() < MIN_LENGTH * 4 / 3 || !run.iter().any(u8::is_ascii_uppercase) {
                continue;
            }
            if let Some(new) = self.replace_in_base64(&text[start..end], with) {
                out.extend([&text[done..start], &new]);
                done = end
                    + text[end..]
                        .bytes()
                        .take(2)
                        .take_while(|byte| *byte == b'=')
                        .count();
            }
        }
        (done > 0).then(|| out + &text[done..])
    }

    /// Base64 stays base64, since a field such as `binaryData` takes nothing else.
    fn replace_in_base64(&self, text: &str, with: &mut Replacement) -> Option<String> {
        let bytes = base64::decode_unpadded(text)?;
        let is_gzip = gzip::is_gzip(&bytes);
        let content = if is_gzip {
            gzip::inflate(&bytes).ok()?
        } else {
            bytes
        };
        let new = self.replace_forms(&content, with)?;
        Some(match with {
            Replacement::Mask(mask) => (*mask).into(),
            Replacement::StandIn(_) if is_gzip => encode_base64(&gzip::deflate(&new)),
            Replacement::StandIn(_) => encode_base64(&new),
        })
    }
}

impl Replacement<'_> {
    fn of(&mut self, copy: &[u8], Form { number, is_encoded }: Form) -> String {
        match self {
            Replacement::Mask(mask) => return (*mask).into(),
            Replacement::StandIn(used) => used.insert(number),
        };
        if copy.iter().all(u8::is_ascii_digit) {
            // Digits stay digits, since the place may take only a number.
            format!("1{number:0width$}", width = copy.len().min(18) - 1)
        } else if is_encoded {
            encode_base64(forms::stand_in(number).as_bytes())
        } else {
            forms::stand_in(number)
        }
    }
}
