//! Carries out a plan on the text, from front to back.

use std::ops::Range;

use super::emit::fragment;
use super::flow::FlowStyle;
use super::outline::{Container, Node, Outline, Shape};
use super::plan::{Change, Inside, Plan};
use super::position::{BOM, BREAKS, line_end, line_start, next_line};
use super::quote::Quoting;
use super::read::Format;
use crate::value::{Map, Step, Str, Value};

pub(super) struct Splicer<'a> {
    text: &'a str,
    outline: &'a Outline,
    style: FlowStyle<'a>,
    /// Whether new strings may be literal blocks.
    literals: bool,
    out: String,
    /// How much of `text` has been dealt with, or `None` once a splice was out of order.
    done: Option<usize>,
    /// From the first change in `text` to the last.
    touched: Option<Range<usize>>,
}

/// What a node is written in.
#[derive(Clone, Copy)]
enum Parent<'m> {
    Document,
    /// With the margin of its entries.
    Block(&'m str),
    /// With the margin of its entries, if they have lines of their own.
    Flow(Option<&'m str>),
}

/// A member or an item, and what becomes of it.
struct Entry<'p> {
    node: usize,
    is_kept: bool,
    name: Option<&'p Str>,
    plan: Option<&'p Plan>,
}

impl<'a> Splicer<'a> {
    pub fn new(
        text: &'a str,
        outline: &'a Outline,
        root: usize,
        format: Format,
        literals: bool,
    ) -> Splicer<'a> {
        let first_break = line_end(text, outline[root].place.start);
        let line_break = match &text[first_break..next_line(text, first_break)] {
            "" if text[..outline[root].place.start].contains("\r\n") => "\r\n",
            "" => "\n",
            line_break => line_break,
        };
        let is_json = format == Format::Json;
        let first = outline[root]
            .container()
            .and_then(|root| root.children.first())
            .map(|first| &outline[*first]);
        let is_tight = |first: &Node| {
            first
                .place
                .indicator
                .is_some_and(|colon| colon + 1 == first.place.start)
        };
        let unit = first
            .and_then(|first| {
                margin_before(text, first.head())?
                    .strip_prefix(margin_before(text, outline[root].place.start)?)
            })
            .filter(|unit| !unit.is_empty());
        let space = if is_json && first.is_some_and(is_tight) {
            ""
        } else {
            " "
        };
        let style = FlowStyle {
            is_json,
            quotes_keys: is_json,
            space,
            unit: unit.unwrap_or("  "),
            line_break,
        };
        Splicer {
            text,
            outline,
            style,
            literals,
            out: String::with_capacity(text.len()),
            done: Some(0),
            touched: None,
        }
    }

    /// The new text, and the stretch of the old one outside which they are the same.
    pub fn apply(mut self, root: usize, plan: &Plan) -> Option<(String, Range<usize>)> {
        self.node(root, plan, Parent::Document);
        self.splice(self.text.len(), self.text.len(), "");
        self.done
            .map(|_| (self.out, self.touched.unwrap_or_default()))
    }

    fn splice(&mut self, start: usize, end: usize, new: &str) {
        let kept = self.done.and_then(|done| self.text.get(done..start));
        self.out.extend([kept.unwrap_or_default(), new]);
        self.done = kept.map(|_| end);
        if start != end || !new.is_empty() {
            self.touched.get_or_insert(start..end).end = end;
        }
    }

    fn node(&mut self, index: usize, plan: &Plan, parent: Parent) {
        let node = &self.outline[index];
        if let (Some(inside), Some(container)) = (&plan.inside, node.container())
            && let Some(entries) = self.entries(index, container, inside)
            && let Some(last_kept) = entries.iter().rposition(|entry| entry.is_kept)
        {
            let is_map = matches!(node.shape, Shape::Map(..));
            if !container.flow {
                return self.block(&entries, last_kept, inside, is_map);
            }
            // The pair in `[key: value]` has no braces to add to.
            if !is_map || self.text.as_bytes().get(node.place.start) == Some(&b'{') {
                return self.flow(&entries, last_kept, inside, is_map);
            }
        }
        self.replace(node, &plan.value, parent);
    }

    /// The fate of each child as written, or `None` if a change is to something that a merge key
    /// brings.
    fn entries<'p>(
        &self,
        index: usize,
        container: &Container,
        inside: &'p Inside,
    ) -> Option<Vec<Entry<'p>>> {
        let is_written = |child: usize| container.children.binary_search(&child).is_ok();
        if !inside
            .changes
            .iter()
            .all(|(step, _)| self.outline.child(index, step).is_some_and(is_written))
        {
            return None;
        }
        let new_name = |(_, change): &(Step, Change)| match change {
            Change::Keep { name, .. } => Some((name.clone()?, Value::Null)),
            Change::Remove => None,
        };
        let new_names: Map = inside.changes.iter().filter_map(new_name).collect();
        let entry = |(position, &node): (usize, &usize)| {
            let mut entry = Entry {
                node,
                is_kept: true,
                name: None,
                plan: None,
            };
            let step = match self.outline[node].key.as_ref().map(|key| &key.name) {
                None => Step::Index(position),
                Some(Some(name)) => Step::Key(name.clone()),
                Some(None) => return entry,
            };
            match inside.change(&step) {
                // Of a repeated key, only the value that counts is edited, and the others go.
                Some(Change::Keep { name, plan })
                    if self.outline.child(index, &step) == Some(node) =>
                {
                    (entry.name, entry.plan) = (name.as_ref(), plan.as_ref());
                }
                change => entry.is_kept = change.is_none(),
            }
            entry.is_kept &= entry.name.is_some()
                || !matches!(&step, Step::Key(key) if new_names.get(key).is_some());
            entry
        };
        Some(container.children.iter().enumerate().map(entry).collect())
    }

    fn keep(&mut self, entry: &Entry, parent: Parent) {
        if let (Some(name), Some(key)) = (entry.name, &self.outline[entry.node].key) {
            let mut spelled = String::new();
            match parent {
                Parent::Block(_) => self
                    .quoting_at(key.place.start, Quoting::of_key(name))
                    .write(&mut spelled, name),
                _ => FlowStyle {
                    quotes_keys: self.is_quoted(key.place.start),
                    ..self.style
                }
                .write_key(&mut spelled, name),
            }
            self.splice(key.place.lead, key.place.end, &spelled);
        }
        if let Some(plan) = entry.plan {
            self.node(entry.node, plan, parent);
        }
    }

    fn block(&mut self, entries: &[Entry], last_kept: usize, inside: &Inside, is_map: bool) {
        let text = self.text;
        let first = self.outline[entries[0].node].head();
        let margin = blanked(&text[line_start(text, first)..first]);
        // Where the entry after a parent's dash starts. If it goes, whatever comes next moves up to
        // that place.
        let mut after_dash = Some(first).filter(|first| margin_before(text, *first).is_none());
        for (position, entry) in entries.iter().enumerate() {
            let node = &self.outline[entry.node];
            if entry.is_kept {
                self.keep(entry, Parent::Block(&margin));
            } else if after_dash == Some(node.head()) {
                let next = text.len()
                    - text[next_line(text, node.place.end)..]
                        .trim_ascii_start()
                        .len();
                self.splice(node.head(), next, "");
                after_dash = Some(next);
            } else {
                self.splice(
                    line_start(text, node.head()),
                    next_line(text, node.place.end),
                    "",
                );
            }
            if position == last_kept && !inside.added.is_empty() {
                let added = inside.added.iter().cloned();
                let added = if is_map {
                    Value::Map(added.collect())
                } else {
                    Value::list(added.map(|(_, item)| item))
                };
                let lines = self.further_lines(&fragment(&added, self.literals), &margin);
                let next = next_line(text, node.place.end);
                self.splice(next, next, "");
                // The last line of the text may have no break.
                let (line_break, rest) = lines.split_at(if self.out.ends_with(BREAKS) {
                    self.style.line_break.len()
                } else {
                    0
                });
                self.splice(next, next, &[rest, line_break].concat());
            }
        }
    }

    fn flow(&mut self, entries: &[Entry], last_kept: usize, inside: &Inside, is_map: bool) {
        let (text, outline) = (self.text, self.outline);
        let first = &outline[entries[0].node];
        let margin = margin_before(text, first.head());
        let has_trailing_comma = entries
            .last()
            .is_some_and(|last| comma_after(text, outline[last.node].place.end).is_some());
        for (position, entry) in entries.iter().enumerate() {
            let node = &outline[entry.node];
            let comma = comma_after(text, node.place.end);
            let end = comma.map_or(node.place.end, |comma| comma + 1);
            if !entry.is_kept {
                match margin_before(text, node.head()).filter(|_| ends_line(text, end)) {
                    Some(margin) => {
                        self.splice(node.head() - margin.len(), next_line(text, end), "")
                    }
                    None => self.splice(
                        node.head(),
                        if comma.is_some() {
                            skip_spaces(text, end)
                        } else {
                            end
                        },
                        "",
                    ),
                }
                continue;
            }
            self.keep(entry, Parent::Flow(margin));
            if position != last_kept {
                continue;
            }
            let quotes_keys = self.style.is_json || is_map && self.is_quoted(first.head());
            let mut added = String::new();
            for (index, (key, value)) in inside.added.iter().enumerate() {
                added.push_str(if index > 0 { "," } else { "" });
                added.extend(margin.map_or([self.style.space, ""], |margin| {
                    [self.style.line_break, margin]
                }));
                FlowStyle {
                    quotes_keys,
                    ..self.style
                }
                .write_entry(&mut added, is_map.then_some(key), value, margin);
            }
            let needs_comma = has_trailing_comma || !added.is_empty();
            if comma.is_some() != needs_comma {
                self.splice(
                    comma.unwrap_or(end),
                    end,
                    if needs_comma { "," } else { "" },
                );
            }
            if has_trailing_comma && !added.is_empty() {
                added.push(',');
            }
            match ends_line(text, end) {
                true if margin.is_some() => {
                    self.splice(line_end(text, end), line_end(text, end), &added)
                }
                false if comma.is_some() && !has_trailing_comma => {
                    self.splice(end, skip_spaces(text, end), &added)
                }
                _ => self.splice(end, end, &added),
            }
        }
    }

    fn replace(&mut self, node: &Node, value: &Value, parent: Parent) {
        let (text, place) = (self.text, node.place);
        let is_flow = self.style.is_json
            || node
                .container()
                .is_some_and(|old| old.flow && !old.children.is_empty());
        let margin = match parent {
            Parent::Block(margin) if !is_flow => return self.replace_in_block(node, value, margin),
            Parent::Document if !is_flow => {
                let margin = margin_before(text, place.lead);
                let lines =
                    self.further_lines(&fragment(value, self.literals), margin.unwrap_or_default());
                return self.splice(
                    place.lead,
                    place.end,
                    if margin.is_some() {
                        lines.trim_ascii_start()
                    } else {
                        &lines
                    },
                );
            }
            Parent::Flow(margin) => margin,
            _ if !text[place.start..place.end].contains(BREAKS) => None,
            Parent::Block(margin) => Some(margin),
            Parent::Document => Some(margin_before(text, place.lead).unwrap_or_default()),
        };
        let mut new = String::new();
        if node.key.is_some() && place.indicator.is_none_or(|colon| colon + 1 == place.lead) {
            new.extend([
                if place.indicator.is_none() { ":" } else { "" },
                self.style.space,
            ]);
        }
        self.style.write(&mut new, value, margin);
        self.splice(place.lead, place.end, &new);
    }

    /// The new value's first line goes after the colon or dash, before any comment there. The rest
    /// go below.
    fn replace_in_block(&mut self, node: &Node, value: &Value, margin: &str) {
        let (text, place) = (self.text, node.place);
        let (wrapped, prefix) = match node.key {
            Some(_) => (Value::map([("k", value.clone())]), "k:"),
            None => (Value::list([value.clone()]), "-"),
        };
        let mut lines = fragment(&wrapped, self.literals);
        if let Some(string) = value.as_str().filter(|_| self.is_quoted(place.start)) {
            lines = format!("{prefix} ");
            self.quoting_at(place.start, Quoting::of(string))
                .write(&mut lines, string);
        }
        let (first, rest) = lines[prefix.len()..]
            .split_once('\n')
            .unwrap_or((&lines[prefix.len()..], ""));
        let Some(start) = place.indicator.map(|indicator| indicator + 1) else {
            // `? key` without a value.
            let end = line_end(text, place.end);
            return self.splice(
                end,
                end,
                &self.further_lines(&format!(":{first}\n{rest}"), margin),
            );
        };
        let first_end = line_end(text, start);
        match first.strip_prefix(' ') {
            _ if place.lead > first_end => self.splice(start, start, first),
            Some(first) if place.lead > start => {
                self.splice(place.lead, place.end.min(first_end), first)
            }
            _ => self.splice(start, place.end.min(first_end), first),
        }
        self.splice(
            first_end,
            line_end(text, place.end),
            &self.further_lines(rest, margin),
        );
    }

    /// Each line after a line break and the margin, to go at the end of a line.
    fn further_lines<'l>(&self, lines: &'l str, margin: &str) -> String {
        let indented = |line: &'l str| {
            [
                self.style.line_break,
                if line.is_empty() { "" } else { margin },
                line,
            ]
        };
        lines.split_terminator('\n').flat_map(indented).collect()
    }

    fn is_quoted(&self, start: usize) -> bool {
        matches!(self.text.as_bytes().get(start), Some(b'"' | b'\''))
    }

    /// The quotes that the user chose at `start`, where they can hold a string that needs `least`.
    fn quoting_at(&self, start: usize, least: Quoting) -> Quoting {
        match (self.text.as_bytes().get(start), least) {
            (Some(b'"'), _) => Quoting::Double,
            (Some(b'\''), Quoting::Plain) => Quoting::Single,
            _ => least,
        }
    }
}

/// The indentation before `offset`, if nothing else is before it on its line.
pub(super) fn margin_before(text: &str, offset: usize) -> Option<&str> {
    let before = text.get(..offset)?.trim_end_matches([' ', '\t']);
    let starts_line = before.ends_with(BREAKS) || before.trim_start_matches(BOM).is_empty();
    starts_line.then(|| &text[before.len()..offset])
}

fn blanked(prefix: &str) -> String {
    prefix
        .chars()
        .map(|character| {
            if matches!(character, '\t' | '>') {
                character
            } else {
                ' '
            }
        })
        .collect()
}

fn skip_spaces(text: &str, offset: usize) -> usize {
    text.len() - text[offset..].trim_start_matches([' ', '\t']).len()
}

/// Whether at most a comment follows on the line.
fn ends_line(text: &str, offset: usize) -> bool {
    text[skip_spaces(text, offset)..].starts_with(['\n', '\r', '#'])
}

fn comma_after(text: &str, mut offset: usize) -> Option<usize> {
    while ends_line(text, offset) {
        offset = next_line(text, offset);
    }
    Some(skip_spaces(text, offset)).filter(|at| text[*at..].starts_with(','))
}
