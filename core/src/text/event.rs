//! What the YAML and JSON parsers report, in one form.

use std::borrow::Cow;

use super::error::OffsetError;

/// The nodes of a stream of documents, in the order of the text.
pub(super) trait Events<'a> {
    /// The next event. At the end of the stream, as at the end of a list or map, that is
    /// [`Kind::End`].
    fn next(&mut self) -> Result<Event<'a>, OffsetError>;

    /// Goes to the end of the innermost list or map, if that is quicker than reading it. Otherwise
    /// its children still come.
    fn skip_children(&mut self) {}
}

#[derive(Clone)]
pub(super) struct Event<'a> {
    pub kind: Kind<'a>,
    /// The number of the node's anchor, or 0.
    pub anchor: usize,
    pub place: Place,
}

#[derive(Clone)]
pub(super) enum Kind<'a> {
    Scalar(Scalar<'a>),
    Alias { anchor: usize, name: &'a str },
    List { flow: bool },
    Map { flow: bool },
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Scalar<'a> {
    pub text: Cow<'a, str>,
    pub style: Style,
    pub tag: Tag,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Style {
    Plain,
    Quoted,
    Block,
}

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Tag {
    None,
    /// One of the `!!` tags that change how a scalar is read, without the `!!`.
    Known(&'static str),
    Other,
}

/// Byte offsets in `- &anchor value`, in ascending order.
#[derive(Clone, Copy, Default, Debug)]
pub(super) struct Place {
    /// The `-`, `?` or `:` that introduces the node, if one does.
    pub indicator: Option<usize>,
    /// The anchor or tag, or else the same as `start`.
    pub lead: usize,
    pub start: usize,
    /// For a list or map, its `End` event has the true end.
    pub end: usize,
}

impl Place {
    /// Moves it from a stretch of a text that starts at `offset` to the whole.
    pub fn shift(&mut self, offset: usize) {
        self.indicator = self.indicator.map(|at| at + offset);
        self.lead += offset;
        self.start += offset;
        self.end += offset;
    }
}

impl Event<'_> {
    /// Whether nothing at all is written for this node.
    pub fn is_absent(&self) -> bool {
        matches!(self.kind, Kind::Scalar(_)) && self.place.lead == self.place.end
    }
}
