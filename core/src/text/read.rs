//! Documents from text.

use std::{borrow::Cow, ops::Range, sync::Arc};

use super::adapt::{Restored, with_masks, with_ordinary_breaks};
use super::error::OffsetError;
use super::event::Events;
use super::json::{self, JsonEvents};
use super::load::{Loader, Repeat, Spent};
use super::outline::Outline;
use super::position::{BOM, LineIndex, Position, line_end, next_line};
use super::shallow::Shallow;
use super::simple::SimpleEvents;
use super::yaml::YamlEvents;
use super::{MAX_BYTES, ReadError, ReadErrorKind, diagnose, paste, refuse};
use crate::value::{Escaping, HAS_SHORTCUTS, Location, Quoted, Value};

/// One YAML document, or one value of a JSON stream.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Document {
    pub value: Value,
    pub format: Format,
    /// In the order in which the server reports them.
    pub duplicates: Vec<Duplicate>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Json,
    Yaml,
}

/// A key that its map already had. The later value has won.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Duplicate {
    pub location: Location,
    /// The line that the server names: that of the value, counted from the start of the fence or
    /// heredoc, if any.
    pub line: usize,
    /// Where the repeated key is in the user's text.
    pub position: Position,
    /// The value that lost, if the server gets to see it: YAML is made into JSON first, which
    /// drops it.
    pub earlier: Option<Value>,
    /// The key in Go's syntax: `"a"`, `true` or `80`.
    key: String,
}

impl Duplicate {
    /// The server's words when it decodes the body as YAML, which it does for every apply.
    pub fn yaml_warning(&self) -> String {
        format!("line {}: key {} already set in map", self.line, self.key)
    }

    /// The server's words when it decodes the body as JSON.
    pub fn json_warning(&self) -> String {
        format!("duplicate field {}", Quoted(&self.location.to_string()))
    }
}

/// Reads every document that is not empty.
pub(crate) fn read(text: &str) -> Result<Vec<Document>, ReadError> {
    Reading::of(text).map(|reading| reading.documents)
}

/// A text with its documents, from which it can be outlined and edited without being read again.
#[derive(Debug)]
pub(crate) struct Parse {
    pub text: Arc<str>,
    pub documents: Vec<Document>,
    pub(super) syntax: Option<Syntax>,
}

/// The parser that takes the whole of a text as it stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Syntax {
    Json,
    SimpleYaml,
    Yaml,
}

impl Parse {
    pub fn of(text: Arc<str>) -> Result<Arc<Parse>, ReadError> {
        let reading = Reading::of(&text)?;
        let syntax = match &reading.segments[..] {
            [only] if std::ptr::eq(&*only.text, &*text) && only.masked.is_none() => {
                Some(match (only.format, only.is_simple) {
                    (Format::Json, _) => Syntax::Json,
                    (Format::Yaml, true) => Syntax::SimpleYaml,
                    (Format::Yaml, false) => Syntax::Yaml,
                })
            }
            _ => None,
        };
        let documents = reading.documents;
        Ok(Arc::new(Parse {
            text,
            documents,
            syntax,
        }))
    }
}

/// What the server reads when a client such as kubectl sends this value as the JSON body of an
/// apply. The server takes that JSON for YAML, so it refuses the control characters that JSON
/// leaves unescaped, and folds U+0085 to a space.
pub(crate) fn through_apply_body(value: &Value) -> Result<Value, ReadError> {
    let json = value.to_json(Escaping::Html);
    if !json
        .contains(|character| matches!(character, '\u{7f}'..='\u{9f}' | '\u{fffe}' | '\u{ffff}'))
    {
        return Ok(value.clone());
    }
    let mut documents = read(&format!("--- {json}")).map_err(|error| error.kind)?;
    Ok(documents
        .pop()
        .map(|document| document.value)
        .unwrap_or_default())
}

/// A stretch of the user's text, as a parser has accepted it.
pub(super) struct Segment<'a> {
    pub offset: usize,
    original: &'a str,
    /// The same, adapted for the parser.
    text: Cow<'a, str>,
    /// `text` with masks, if the parser has refused it without.
    masked: Option<String>,
    /// Whether `simple` can read it.
    is_simple: bool,
    format: Format,
}

impl Segment<'_> {
    pub fn whole(text: &str, syntax: Syntax) -> Segment<'_> {
        Segment {
            offset: 0,
            original: text,
            text: text.into(),
            masked: None,
            is_simple: syntax == Syntax::SimpleYaml,
            format: match syntax {
                Syntax::Json => Format::Json,
                _ => Format::Yaml,
            },
        }
    }

    /// Where it is in the user's text.
    pub fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.original.len()
    }

    pub fn events(&self) -> Box<dyn Events<'_> + '_> {
        if self.format == Format::Json {
            return Box::new(JsonEvents::new(&self.text));
        }
        if HAS_SHORTCUTS && self.is_simple {
            return Box::new(SimpleEvents::new(self.original));
        }
        let parsed = self.masked.as_deref().unwrap_or(&self.text);
        let events = YamlEvents::new(&self.text, parsed);
        if std::ptr::eq(parsed, self.original) {
            Box::new(events)
        } else {
            Box::new(Restored::new(events, parsed, self.original))
        }
    }
}

/// The documents of a text, and the segments that they came from.
pub(super) struct Reading<'a> {
    pub documents: Vec<Document>,
    pub segments: Vec<Segment<'a>>,
    /// Where the objects are, if that was asked for.
    pub outline: Option<Outline>,
    text: &'a str,
    /// Made for the first repeated key.
    index: Option<LineIndex<'a>>,
    spent: Spent,
}

/// Whether the second attempt got no further than the line after the one where the first failed.
fn is_near(text: &str, first: &OffsetError, second: &OffsetError) -> bool {
    first.kind == ReadErrorKind::BadIndentation('\t')
        && second.offset <= line_end(text, next_line(text, first.offset))
}

type Loaded = Vec<(Value, Vec<Repeat>)>;

impl<'a> Reading<'a> {
    pub fn of(text: &'a str) -> Result<Reading<'a>, ReadError> {
        Reading::new(text, false)
    }

    pub fn new(text: &'a str, is_outlined: bool) -> Result<Reading<'a>, ReadError> {
        if text.len() > MAX_BYTES {
            return Err(ReadErrorKind::TooLarge.into());
        }
        // Text that reads as it stands is never searched for wrappers, so no guess can spoil an
        // ordinary file.
        let whole = Reading::of_ranges(text, std::slice::from_ref(&(0..text.len())), is_outlined);
        let is_settled = match &whole {
            Ok(reading) => !reading
                .documents
                .iter()
                .any(|document| document.value.is_scalar() && !document.value.is_null()),
            Err(fault) => fault.kind.is_limit(),
        };
        let unwrapped = if is_settled {
            None
        } else {
            paste::unwrap(text)
        };
        match unwrapped.map(|ranges| Reading::of_ranges(text, &ranges, is_outlined)) {
            Some(Ok(reading))
                if reading
                    .documents
                    .iter()
                    .all(|document| document.value.is_scalar()) =>
            {
                whole
            }
            Some(result) => result,
            None => whole,
        }
        .map_err(|fault| fault.in_text(text))
    }

    fn of_ranges(
        text: &'a str,
        ranges: &[Range<usize>],
        is_outlined: bool,
    ) -> Result<Reading<'a>, OffsetError> {
        let mut reading = Reading {
            documents: Vec::new(),
            segments: Vec::new(),
            outline: is_outlined.then(Outline::default),
            text,
            index: None,
            spent: Spent::default(),
        };
        for range in ranges
            .iter()
            .flat_map(|range| paste::without_notices(text, range.clone()))
            .flat_map(|range| paste::at_marks(text, range))
        {
            let part = text[range.clone()].trim_start_matches(BOM);
            let offset = range.end - part.len();
            reading.add(part, offset).map_err(|fault| OffsetError {
                offset: offset + fault.offset,
                ..fault
            })?;
        }
        Ok(reading)
    }

    fn add(&mut self, text: &'a str, offset: usize) -> Result<(), OffsetError> {
        if !text.trim_ascii_start().starts_with(['{', '[']) {
            return diagnose::summary(text).map_or_else(|| self.add_yaml(text, offset), Err);
        }
        let (mut json, stream) = (Cow::Borrowed(text), json::read_stream(text));
        if let Some(json_fault) = stream.fault {
            if json_fault.kind.is_limit() {
                return Err(json_fault);
            }
            let Err(yaml_fault) = self.add_yaml(text, offset) else {
                return Ok(());
            };
            // The server stops reading after the first value. So can we, where what follows holds
            // no data.
            if stream.values.is_empty() || text[stream.end..].contains(['{', '[', ':', '"']) {
                let is_syntax = matches!(yaml_fault.kind, ReadErrorKind::Syntax { .. });
                let looks_like_json = text
                    .trim_start_matches(['{', '[', ' ', '\t', '\r', '\n'])
                    .starts_with('"');
                let is_cut_short = json_fault.offset >= text.trim_ascii_end().len();
                let is_json =
                    is_syntax && looks_like_json && (is_cut_short || !text.contains("---"));
                return Err(if is_json {
                    diagnose::explain(text, json_fault)
                } else {
                    yaml_fault
                });
            }
            json = Cow::Borrowed(&text[..stream.end]);
        }
        let segment = Segment {
            offset,
            original: text,
            text: json,
            masked: None,
            is_simple: false,
            format: Format::Json,
        };
        let repeats = if stream.has_duplicates {
            self.load(&segment)?
        } else {
            self.add_outline(&segment, Shallow::new(&mut *segment.events()));
            Vec::new()
        };
        let mut repeats = repeats.into_iter().map(|(_, repeats)| repeats);
        self.keep(
            segment,
            stream
                .values
                .into_iter()
                .map(|value| (value, repeats.next().unwrap_or_default()))
                .collect(),
        );
        Ok(())
    }

    fn add_yaml(&mut self, text: &'a str, offset: usize) -> Result<(), OffsetError> {
        refuse::check_characters(text)?;
        let adapted = paste::without_margin(text).map_or(Cow::Borrowed(text), Cow::Owned);
        let adapted = with_ordinary_breaks(&adapted).map_or(adapted, Cow::Owned);
        let mut segment = Segment {
            offset,
            original: text,
            is_simple: HAS_SHORTCUTS && matches!(adapted, Cow::Borrowed(_)),
            text: adapted,
            masked: None,
            format: Format::Yaml,
        };
        let mut loaded = self.load(&segment);
        if loaded.is_err() && std::mem::take(&mut segment.is_simple) {
            loaded = self.load(&segment);
        }
        if loaded.as_ref().is_err_and(|fault| {
            matches!(
                fault.kind,
                ReadErrorKind::Syntax { .. } | ReadErrorKind::BadIndentation('\t')
            )
        }) && let Some(masked) = with_masks(&segment.text)
        {
            segment.masked = Some(masked);
            // A tab that is real indentation misleads the parser once it is masked, and the first
            // fault says it better.
            loaded = match (loaded, self.load(&segment)) {
                (Err(first), Err(second)) if is_near(&segment.text, &first, &second) => Err(first),
                (_, second) => second,
            };
        }
        let loaded = loaded.map_err(|fault| {
            let fault = diagnose::explain(&segment.text, fault);
            diagnose::unclosed_quote(&segment.text, &fault).unwrap_or(fault)
        })?;
        self.keep(segment, loaded);
        Ok(())
    }

    fn load(&mut self, segment: &Segment) -> Result<Loaded, OffsetError> {
        let mut events = segment.events();
        // An attempt that fails spends none of the budget.
        let mut spent = self.spent;
        let mut shallow = Shallow::new(&mut *events);
        let mut loader = match self.outline {
            Some(_) => Loader::new(&mut shallow, &mut spent),
            None => Loader::new(shallow.events, &mut spent),
        };
        let loaded =
            std::iter::from_fn(|| loader.document().transpose()).collect::<Result<_, _>>()?;
        self.spent = spent;
        self.add_outline(segment, shallow);
        Ok(loaded)
    }

    fn add_outline(&mut self, segment: &Segment, shallow: Shallow) {
        let Some(outline) = &mut self.outline else {
            return;
        };
        match shallow.finish() {
            Some(mut events) => outline.add(&mut events, segment.offset),
            None => outline.add(&mut *segment.events(), segment.offset),
        }
    }

    fn keep(&mut self, segment: Segment<'a>, loaded: Loaded) {
        // Go's YAML reader also ends a line at these. Each keeps its length in bytes.
        let as_go_breaks = || {
            let text = segment.text.replace(['\u{2028}', '\u{2029}'], "  \n");
            text.replace('\u{85}', " \n")
        };
        let (server_text, mut server_lines) = (std::cell::OnceCell::new(), None);
        for (value, repeats) in loaded {
            let duplicate = |repeat: Repeat| {
                let index = self.index.get_or_insert_with(|| LineIndex::new(self.text));
                let server_lines: &LineIndex = server_lines
                    .get_or_insert_with(|| LineIndex::new(server_text.get_or_init(as_go_breaks)));
                Duplicate {
                    location: repeat.location,
                    line: server_lines.position(repeat.value_offset).line,
                    position: index.position(segment.offset + repeat.key_offset),
                    earlier: (segment.format == Format::Json).then_some(repeat.earlier),
                    key: repeat.key.go_syntax(),
                }
            };
            let duplicates = repeats.into_iter().map(duplicate).collect();
            self.documents.push(Document {
                value,
                format: segment.format,
                duplicates,
            });
        }
        self.segments.push(segment);
    }
}
