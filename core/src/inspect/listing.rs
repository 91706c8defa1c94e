//! An object as lines of YAML, each with its owners.

use std::collections::BTreeSet;

use super::object::{Merging, Object, find, find_about};
use crate::explain::About;
use crate::fieldset::Path;
use crate::ownership::{Managers, NEVER_OWNED, Owner};
use crate::text::{TextEdit, apply_edits, yaml_lines};
use crate::typed::path_of;
use crate::value::{Location, Step, Value};

/// An object without its managedFields, and with any ghosts: fields that are listed although it
/// does not have them, since a write removed them or would have added them.
pub struct Listing<'a> {
    object: &'a Object,
    shown: Value,
    ghosts: BTreeSet<Path>,
}

/// One line of YAML.
#[derive(Clone, Debug)]
pub struct Line {
    /// With its indentation.
    pub text: String,
    /// The innermost field on the line.
    pub path: Path,
    /// How many of the fields around it began on earlier lines.
    pub inherited: usize,
    /// The others, outermost first.
    pub begun: Vec<Node>,
    /// Who owns it. For a ghost, who did.
    pub owners: Vec<Owner>,
    /// Set if it is a value that could have an owner, and has none.
    pub unowned: Option<Unowned>,
    /// Whether it is a ghost, or inside one.
    pub is_ghost: bool,
}

/// A field or an item that begins on a line.
#[derive(Clone, Debug)]
pub struct Node {
    /// Its path.
    pub path: Path,
    /// How it merges, or `None` inside an atomic value.
    pub merging: Option<Merging>,
}

/// A value that nobody owns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unowned {
    /// The server would put it back if it were removed.
    Default,
    /// Any other.
    Other,
}

impl<'a> Listing<'a> {
    /// A listing with no ghosts.
    pub fn new(object: &'a Object) -> Listing<'a> {
        let mut shown = object.value().clone();
        shown.remove_in(&Managers::KEYS);
        Listing {
            object,
            shown,
            ghosts: BTreeSet::new(),
        }
    }

    /// Lists a field of `source` that the object lacks, with any parents that went with it.
    /// Each call searches the lists on the path.
    pub fn add_ghost(&mut self, source: &Value, path: &Path) {
        if let Some(edit) = self.graft(source, path) {
            self.shown = apply_edits(&self.shown, &[edit]);
            self.ghosts.insert(path.clone());
        }
    }

    fn graft(&self, source: &Value, path: &Path) -> Option<TextEdit> {
        let ty = self.object.kind.ty();
        let location = find(source, ty, path)?;
        let ancestor = |depth| Some((depth, find(&self.shown, ty, &path[..depth])?));
        let (depth, mut place) = (0..=path.len()).rev().find_map(ancestor)?;
        if depth == path.len() {
            return None;
        }
        for step in &location[depth..] {
            place = match step {
                Step::Key(key) => place.key(key),
                Step::Index(_) => {
                    place.index(self.shown.at(&place).map_or(0, |list| list.items().len()))
                }
            };
        }
        Some(TextEdit::Set(place, source.at(&location)?.clone()))
    }

    /// The path that the lines give to the subject of a finding, which may name items by position.
    pub fn path_of(&self, about: &About) -> Option<Path> {
        let ty = self.object.kind.ty();
        match about {
            About::Field(path) => Some(path.clone()),
            _ => Some(path_of(&self.shown, &find_about(&self.shown, ty, about)?, ty).0),
        }
    }

    /// The lines. Ghosts have the owners that they had in `earlier`.
    pub fn lines(&self, earlier: Option<&Object>) -> Vec<Line> {
        let mut lines: Vec<(Location, Line)> = Vec::new();
        // The depth of the ghost that the line is in.
        let mut ghost: Option<usize> = None;
        for yaml in yaml_lines(&self.shown) {
            let previous = lines.last().map_or(&[][..], |(location, _)| location);
            let inherited = previous
                .iter()
                .zip(yaml.location.iter())
                .take_while(|(a, b)| a == b)
                .count();
            let (mut line, is_whole) = self.line(yaml.text, &yaml.location, inherited);
            let begun = line
                .begun
                .iter()
                .find(|node| self.ghosts.contains(&node.path));
            ghost = ghost
                .filter(|depth| *depth <= inherited)
                .or(begun.map(|node| node.path.len()));
            line.is_ghost = ghost.is_some();
            if let Some(object) = if line.is_ghost {
                earlier
            } else {
                Some(self.object)
            } {
                line.owners =
                    object
                        .owners()
                        .holders(&self.shown, &yaml.location, self.object.kind.ty());
            }
            if line.owners.is_empty()
                && is_whole
                && !line.is_ghost
                && !NEVER_OWNED.contains(&line.path)
            {
                line.unowned = Some(Unowned::Other);
            }
            lines.push((yaml.location, line));
        }
        self.mark_defaults(&mut lines);
        lines.into_iter().map(|(_, line)| line).collect()
    }

    /// A line without its owners, and whether its field is owned as one value or as part of one.
    fn line(&self, text: String, location: &[Step], inherited: usize) -> (Line, bool) {
        let ty = self.object.kind.ty();
        let (path, owned) = path_of(&self.shown, location, ty);
        let merging = |depth: usize| {
            let at = &location[..depth];
            (depth <= owned)
                .then(|| Merging::of(self.shown.at(at).unwrap_or(&Value::Null), ty.at(at)))
        };
        let node = |depth| Node {
            path: Path::from(&path[..depth]),
            merging: merging(depth),
        };
        let begun = (inherited + 1..=location.len()).map(node).collect();
        let is_whole = merging(location.len()).is_none_or(|merging| merging.is_whole());
        let line = Line {
            text,
            path,
            inherited,
            begun,
            owners: Vec::new(),
            unowned: None,
            is_ghost: false,
        };
        (line, is_whole)
    }

    fn mark_defaults(&self, lines: &mut [(Location, Line)]) {
        let unowned = lines.iter().filter(|(_, line)| line.unowned.is_some());
        let members = unowned.filter(|(location, _)| matches!(location.last(), Some(Step::Key(_))));
        let removals: Vec<_> = members
            .map(|(location, _)| TextEdit::Remove(location.clone()))
            .collect();
        let restored = self
            .object
            .kind
            .codec()
            .defaulted(apply_edits(&self.shown, &removals));
        for (location, line) in lines {
            if line.unowned.is_some() && restored.at(location) == self.shown.at(location) {
                line.unowned = Some(Unowned::Default);
            }
        }
    }
}
