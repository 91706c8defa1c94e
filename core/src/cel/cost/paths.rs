//! Where in the schema an expression's value comes from, which gives its size.
//!
//! The server keeps a path as a Go slice and extends it with `append`, so two extensions of one path
//! may share a buffer, and the later overwrites the earlier. That changes the estimates of nested
//! loops, so paths here share their buffers in the same way.

use crate::cel::Declared;
use crate::cel::typing::Tag;
use crate::release::Release;

#[derive(Clone, Copy)]
pub(super) enum Step<'t> {
    Name(&'t str),
    Element,
    Key,
    Position,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Path {
    buffer: usize,
    length: usize,
}

pub(super) struct Paths<'t> {
    root: Declared<'t>,
    release: Release,
    buffers: Vec<Vec<Step<'t>>>,
}

impl<'t> Paths<'t> {
    pub fn new(root: Declared<'t>, release: Release) -> Paths<'t> {
        Paths {
            root,
            release,
            buffers: vec![Vec::new()],
        }
    }

    pub fn append(&mut self, mut path: Path, step: Step<'t>) -> Path {
        if path.length == self.buffers[path.buffer].len() {
            let mut grown = self.buffers[path.buffer].clone();
            grown.resize((2 * path.length).max(1), step);
            path.buffer = self.buffers.len();
            self.buffers.push(grown);
        }
        self.buffers[path.buffer][path.length] = step;
        path.length += 1;
        path
    }

    /// The greatest size of the value at a path, or of its elements. The first step is taken for
    /// `self`, whatever it is.
    pub fn size(&self, path: Path, of_elements: bool) -> Option<u64> {
        let steps = self.buffers[path.buffer][..path.length].get(1..)?;
        let mut steps = steps.iter().chain(of_elements.then_some(&Step::Element));
        let mut node = self.root;
        while let Some(step) = steps.next() {
            node = match step {
                Step::Name(name) => node.field(name)?,
                Step::Element => node.element()?,
                // The server takes every key for an empty string.
                Step::Key if node.outer_tag() == Some(Tag::Map) => {
                    return steps.next().is_none().then_some(0);
                }
                _ => return None,
            };
        }
        Some(node.most_elements(self.release))
    }
}
