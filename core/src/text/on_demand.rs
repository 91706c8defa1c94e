//! The outline of a text, made when a place in it is first asked for.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use super::outline::Outline;
use super::read::{Reading, Segment, Syntax};
use crate::value::{HAS_SHORTCUTS, Step};

/// Passing over JSON costs about a tenth of outlining it. So the first few questions, which mostly
/// are all, each get an outline of only their own places.
const MAX_PASSES: usize = 6;
const MAX_PLACES: usize = 16;

#[derive(Default)]
pub(super) struct OnDemand {
    syntax: Option<Syntax>,
    whole: OnceLock<Arc<Outline>>,
    passes: AtomicUsize,
}

impl OnDemand {
    pub fn new(syntax: Option<Syntax>) -> OnDemand {
        OnDemand {
            syntax,
            ..OnDemand::default()
        }
    }

    pub fn ready(outline: Outline) -> OnDemand {
        OnDemand {
            whole: Arc::new(outline).into(),
            ..OnDemand::default()
        }
    }

    /// An outline that has at least these places and all that is beside them. `text` is always the
    /// same. For one that cannot be read, the outline is empty.
    pub fn reaching(&self, text: &str, places: &[&[Step]]) -> Arc<Outline> {
        if HAS_SHORTCUTS
            && self.syntax == Some(Syntax::Json)
            && self.whole.get().is_none()
            && places.len() <= MAX_PLACES
            && self.passes.fetch_add(1, Ordering::Relaxed) < MAX_PASSES
        {
            return Outline::reaching(text, places).into();
        }
        let outline = || {
            let segments = match self.syntax {
                Some(syntax) => vec![Segment::whole(text, syntax)],
                // The values go before the outline comes, which halves the peak of memory.
                None => Reading::of(text).map_or(Vec::new(), |reading| reading.segments),
            };
            Outline::new(&segments).into()
        };
        self.whole.get_or_init(outline).clone()
    }
}
