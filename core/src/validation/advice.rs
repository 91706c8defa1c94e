//! The server's warnings about an object, and how many of them reach the writer.

use crate::value::Location;

/// In characters. Past this the server shortens each warning, and then sends no more.
const MAX_TOTAL: usize = 4096;
const MAX_EACH: usize = 256;

/// What a kind says of an object that it accepts, such as a deprecation.
#[derive(Clone, Debug)]
pub(crate) struct Advice {
    /// In the server's words.
    pub text: String,
    /// The value that it is about. Empty for the object as a whole.
    pub location: Location,
    /// Whether the server gives it before it validates, and so with a refusal too.
    pub precedes_validation: bool,
}

impl From<String> for Advice {
    fn from(text: String) -> Advice {
        Advice {
            text,
            location: Location::default(),
            precedes_validation: false,
        }
    }
}

/// The warnings of a write as its answer's headers have them.
pub(crate) fn as_sent(all: Vec<Advice>, is_refused: bool) -> Vec<Advice> {
    let mut sent: Vec<Advice> = Vec::new();
    let (mut total, mut is_short) = (0, false);
    for advice in all {
        let is_due = advice.precedes_validation || !is_refused;
        // No header can hold a control character.
        let is_fit = !advice.text.contains(char::is_control);
        if !is_due || !is_fit || sent.iter().any(|other| other.text == advice.text) {
            continue;
        }
        total += advice
            .text
            .chars()
            .count()
            .min(if is_short { MAX_EACH } else { usize::MAX });
        sent.push(advice);
        if !is_short && total > MAX_TOTAL {
            is_short = true;
            total = sent
                .iter()
                .map(|one| one.text.chars().take(MAX_EACH).count())
                .sum();
        }
        if is_short && total >= MAX_TOTAL {
            break;
        }
    }
    for advice in sent.iter_mut().filter(|_| is_short) {
        advice.text = advice.text.chars().take(MAX_EACH).collect();
    }
    sent
}
