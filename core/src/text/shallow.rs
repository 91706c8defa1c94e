//! Where the objects of a text are, without where their fields are.
//!
//! An outline of every node of a dump takes a second parse, and more memory than its values. So the
//! few events that place its objects are kept as the loader takes them, and outlined afterwards.

use super::error::OffsetError;
use super::event::{Event, Events, Kind, Place, Scalar, Style, Tag};
use super::load::is_merge_key;

/// Passes events on, and keeps those of each document, of lists of objects and of their items. Any
/// other list or map is kept as a scalar in its place.
pub(super) struct Shallow<'a, 'e> {
    pub events: &'e mut dyn Events<'a>,
    kept: Vec<Event<'a>>,
    /// The lists and maps that have not ended.
    open: Vec<Open>,
    /// Where the last scalar, alias or closing bracket ended.
    end: usize,
    /// An alias or a merge key among the kept events may lead to a node that is not.
    is_whole: bool,
}

#[derive(Clone, Copy)]
struct Open {
    is_list: bool,
    flow: bool,
    /// Whether its children are.
    is_kept: bool,
}

impl<'a, 'e> Shallow<'a, 'e> {
    pub fn new(events: &'e mut dyn Events<'a>) -> Shallow<'a, 'e> {
        Shallow {
            events,
            kept: Vec::new(),
            open: Vec::new(),
            end: 0,
            is_whole: true,
        }
    }

    /// The kept events, after any that nobody has asked for. `None` if they do not stand alone.
    pub fn finish(mut self) -> Option<std::vec::IntoIter<Event<'a>>> {
        loop {
            let is_between_documents = self.open.is_empty();
            if self.open.last().is_some_and(|open| !open.is_kept) {
                self.events.skip_children();
            }
            if matches!(self.next().ok()?.kind, Kind::End) && is_between_documents {
                return self.is_whole.then(|| self.kept.into_iter());
            }
        }
    }

    fn enter(&mut self, event: &Event<'a>, is_list: bool, flow: bool) {
        let follows_items =
            |last: &Event| matches!(&last.kind, Kind::Scalar(key) if key.text == "items");
        let parent = self.open.last().copied();
        let is_seen = parent.is_none_or(|parent| parent.is_kept);
        let is_kept = is_seen
            && (parent.is_none_or(|parent| parent.is_list)
                || is_list && self.kept.last().is_some_and(follows_items));
        self.open.push(Open {
            is_list,
            flow,
            is_kept,
        });
        if is_kept {
            self.kept.push(event.clone());
        } else if is_seen {
            let scalar = Scalar {
                text: "".into(),
                style: Style::Quoted,
                tag: Tag::None,
            };
            self.kept.push(Event {
                kind: Kind::Scalar(scalar),
                ..*event
            });
        }
    }

    fn leave(&mut self, event: &Event<'a>) {
        let Some(ended) = self.open.pop() else { return };
        if ended.flow {
            self.end = event.place.end;
        }
        if ended.is_kept {
            self.kept.push(event.clone());
        } else if self.open.last().is_some_and(|parent| parent.is_kept)
            && let Some(stand_in) = self.kept.last_mut()
        {
            stand_in.place.end = self.end;
        }
    }
}

impl<'a> Events<'a> for Shallow<'a, '_> {
    fn next(&mut self) -> Result<Event<'a>, OffsetError> {
        let event = self.events.next()?;
        match &event.kind {
            Kind::List { flow } => self.enter(&event, true, *flow),
            Kind::Map { flow } => self.enter(&event, false, *flow),
            Kind::End => self.leave(&event),
            kind => {
                self.end = event.place.end;
                if self.open.last().is_none_or(|parent| parent.is_kept) {
                    self.is_whole &= matches!(kind, Kind::Scalar(scalar) if !is_merge_key(scalar));
                    self.kept.push(event.clone());
                }
            }
        }
        Ok(event)
    }
}

impl<'a> Events<'a> for std::vec::IntoIter<Event<'a>> {
    fn next(&mut self) -> Result<Event<'a>, OffsetError> {
        Ok(Iterator::next(self).unwrap_or(Event {
            kind: Kind::End,
            anchor: 0,
            place: Place::default(),
        }))
    }
}
