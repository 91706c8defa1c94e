//! An answer about an object from a file, made ready to be shown: placed in that file, masked, and
//! with both sides of its diff.

use std::cell::LazyCell;

use serde::{Deserialize, Serialize};

use super::mask::Mask;
use crate::explain::{self, Explained, Fix, Severity};
use crate::manifests::{Excerpt, File, Input, InputError, InputName, Manifest};
use crate::report::{Change, Finding, Format, Place};
use crate::request::Resolved;
use crate::server::{Status, WriteEffect};
use crate::text::{Position, Span, to_yaml};
use crate::value::Value;

/// How the command line wants an answer.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Presentation {
    /// Whether the values of Secrets are left as they are.
    pub show_secrets: bool,
    /// Whether diffs have managedFields.
    pub show_managed_fields: bool,
    /// The form in which each resulting object is wanted, if at all.
    pub objects: Option<Format>,
    /// Whether neither diffs nor changes are shown, so that they need not be worked out.
    pub is_brief: Option<bool>,
}

/// Which object something is about, and where its manifest starts. What the object leaves out is
/// empty.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Identity {
    api_version: String,
    kind: String,
    namespace: String,
    name: String,
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    column: Option<usize>,
}

impl Identity {
    pub(super) fn new(object: &Value, manifest: &Manifest) -> Identity {
        let origin = manifest.origin.as_ref();
        let (line, column) = origin
            .and_then(|origin| origin.start)
            .map(|start| (start.line, start.column))
            .unzip();
        Identity {
            api_version: object["apiVersion"].text().into(),
            kind: object["kind"].text().into(),
            namespace: object["metadata"]["namespace"].text().into(),
            name: object["metadata"]["name"].text().into(),
            file: origin.map(|origin| origin.file.clone()).unwrap_or_default(),
            line,
            column,
        }
    }
}

/// An object as YAML before and after a write, without what the server makes up. A side on which it
/// is missing is empty.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Diff {
    before: String,
    after: String,
}

/// One write.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(optional_fields))]
pub struct Written {
    /// There is none for input about which no server is asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) effect: Option<WriteEffect>,
    /// The resulting object, if it was asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) text: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) status: Option<Status>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) diff: Option<Diff>,
    pub(crate) changes: Vec<Change>,
    pub(crate) findings: Vec<Finding>,
}

/// The objects that a write's inputs were.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sources<'a> {
    pub body: Option<&'a Manifest>,
    pub live: Option<&'a Manifest>,
    pub schema: Option<&'a Manifest>,
}

impl<'a> Sources<'a> {
    /// A finding about a schema does not say in which of several documents it is.
    pub fn of(resolved: &'a Resolved) -> Sources<'a> {
        let schema = match resolved
            .parsed
            .schema
            .as_ref()
            .map(|schema| schema.documents())
        {
            Some([(_, only)]) => Some(only),
            _ => None,
        };
        Sources {
            body: Some(&resolved.body),
            live: resolved.live.as_ref(),
            schema,
        }
    }

    pub fn get(&self, input: InputName) -> Option<&'a Manifest> {
        match input {
            InputName::Live => self.live,
            InputName::Schema => self.schema,
            InputName::Request | InputName::Scenario => None,
            _ => self.body,
        }
    }

    fn objects(&self) -> impl Iterator<Item = &'a Manifest> {
        self.body.into_iter().chain(self.live)
    }
}

pub(crate) struct Presenter {
    /// With none, the answer is for a program: it has no excerpts or diffs, and nothing is masked.
    presentation: Option<Presentation>,
    mask: Mask,
}

impl Presenter {
    /// `files` are all of the inputs, since any may hold a copy of a Secret's value that is in
    /// another.
    pub fn new<'a>(
        presentation: Option<Presentation>,
        files: impl IntoIterator<Item = &'a File>,
    ) -> Presenter {
        let masks = presentation.is_some_and(|presentation| !presentation.show_secrets);
        let files: Vec<&File> = files.into_iter().collect();
        Presenter {
            presentation,
            mask: if masks {
                Mask::of(&files)
            } else {
                Mask::none()
            },
        }
    }

    /// From now on, the values of a Secret that was in no file are masked too.
    #[cfg(feature = "http")]
    pub fn learn(&mut self, object: &Value) {
        self.mask.learn(object);
    }

    /// Whether the texts that fixes edit are wanted, or only titles and commands.
    pub fn shows_edits(&self) -> bool {
        let is_json = |wanted: Presentation| wanted.objects == Some(Format::Json);
        self.presentation.is_none_or(is_json)
    }

    pub fn is_brief(&self) -> bool {
        self.presentation
            .is_some_and(|wanted| wanted.is_brief == Some(true))
    }

    pub fn is_for_program(&self) -> bool {
        self.presentation.is_none()
    }

    /// An error that ends the run, with an excerpt where that is safe.
    pub fn failure<'a>(
        &self,
        mut error: InputError,
        files: impl IntoIterator<Item = &'a File>,
    ) -> InputError {
        let file = files
            .into_iter()
            .find(|file| error.file.as_ref() == Some(&file.name));
        let Some(Input::Text(text)) = file
            .map(|file| &file.input)
            .filter(|_| self.presentation.is_some())
        else {
            return InputError {
                excerpt: None,
                ..error
            };
        };
        if let Some(start) = error.position() {
            error.excerpt =
                Excerpt::of(&Excerpt::lines(text), Span { start, end: start }).map(Box::new);
        }
        self.mask.error(error, text)
    }

    /// An error that ends only one object's part in the run.
    pub fn unusable(&self, error: InputError, sources: Sources) -> Finding {
        let is_secret = sources.objects().any(|object| self.mask.covers(object));
        let InputError {
            code,
            message,
            input,
            line,
            column,
            file,
            excerpt,
        } = error;
        Finding {
            input: Some(input),
            file,
            line,
            column,
            excerpt: excerpt.filter(|_| !is_secret),
            ..Finding::plain(code, Severity::Error, self.mask.prose(&message))
        }
    }

    /// `before` is the object that the write met.
    pub fn written(
        &self,
        mut explained: Explained,
        before: Option<&Value>,
        sources: Sources,
    ) -> Written {
        let after = explained.result.as_ref().ok().cloned();
        let mut objects: Vec<&Value> = sources
            .objects()
            .map(|object| &object.value)
            .chain(before)
            .chain(&after)
            .collect();
        objects.dedup_by(|a, b| a.is_same(b));
        let says_nothing =
            after.is_some() && explained.changes.is_empty() && explained.findings.is_empty();
        let may_be_secret = says_nothing || self.mask.explained(&mut explained, &objects);
        let mask = if may_be_secret {
            &self.mask
        } else {
            &Mask::none()
        };
        let Explained {
            result,
            effect,
            changes,
            findings,
            ..
        } = explained;
        let after = after.as_ref();
        let diff = match effect {
            WriteEffect::Unchanged | WriteEffect::Refused => None,
            WriteEffect::Deleted => self.diff_under(mask, before, None),
            _ => self.diff_under(mask, before, after),
        };
        let changes = changes.into_iter().map(Change::of);
        Written {
            effect: Some(effect),
            text: after.and_then(|object| self.text(object)),
            status: result.err(),
            diff,
            changes: changes.map(|change| mask.change(change)).collect(),
            findings: self.findings(findings, sources),
        }
    }

    /// An error in a text that stands within a file.
    pub fn in_text(&self, error: InputError, input: &Input) -> InputError {
        match input {
            Input::Text(text) => self.mask.error(error, text),
            Input::Value(_) => error,
        }
    }

    pub fn prose(&self, text: &str) -> String {
        self.mask.prose(text)
    }

    pub fn masked(&self, object: &Value) -> Value {
        self.mask.object(object, None, "")
    }

    /// An object in the form that was asked for.
    pub fn text(&self, object: &Value) -> Option<String> {
        Some(self.presentation?.objects?.write(&self.masked(object)))
    }

    #[cfg(feature = "http")]
    pub fn diff(&self, before: Option<&Value>, after: Option<&Value>) -> Option<Diff> {
        self.diff_under(&self.mask, before, after)
    }

    fn diff_under(
        &self,
        mask: &Mask,
        before: Option<&Value>,
        after: Option<&Value>,
    ) -> Option<Diff> {
        let wanted = self.presentation.filter(|_| !self.is_brief())?;
        let owners = (!wanted.show_managed_fields).then_some("managedFields");
        let side = |object: Option<&Value>, other, label| {
            let mut object = object?.clone();
            for key in ["resourceVersion", "uid", "creationTimestamp"]
                .into_iter()
                .chain(owners)
            {
                object.remove_in(&["metadata", key]);
            }
            Some(to_yaml(&mask.object(&object, other, label)))
        };
        let (before, after) = (side(before, after, "before"), side(after, before, "after"));
        (before != after).then(|| Diff {
            before: before.unwrap_or_default(),
            after: after.unwrap_or_default(),
        })
    }

    /// Findings with their places in the files. One that has no place of its own points at the
    /// start of its object.
    pub fn findings(&self, findings: Vec<explain::Finding>, sources: Sources) -> Vec<Finding> {
        let quotable = |manifest: Option<&'_ Manifest>| -> bool {
            self.presentation.is_some()
                && manifest.is_some_and(|manifest| !self.mask.covers(manifest))
        };
        let lines = [sources.body, sources.live, sources.schema].map(|manifest| {
            LazyCell::new(move || {
                manifest
                    .filter(|_| quotable(manifest))
                    .map(Manifest::lines)
                    .unwrap_or_default()
            })
        });
        let place = |input: InputName, span: Option<Span>| {
            let origin = sources.get(input)?.origin.as_ref()?;
            let in_file = |span: Span| origin.in_file(span.start).zip(origin.in_file(span.end));
            let (start, end) = span.and_then(in_file).unzip();
            let lines = &lines[[InputName::Live, InputName::Schema]
                .iter()
                .position(|one| *one == input)
                .map_or(0, |at| at + 1)];
            let excerpt = span.and_then(|span| Excerpt::of(lines, span)).map(Box::new);
            Some(InFile {
                file: origin.file.clone(),
                start: start.or(origin.start),
                end,
                excerpt,
            })
        };
        let each = findings.into_iter().map(|mut finding| {
            let related = std::mem::take(&mut finding.related);
            let own = finding
                .spot
                .as_mut()
                .and_then(|(input, span)| place(*input, span.take()));
            if !self.shows_edits() {
                for Fix { request, .. } in &mut finding.fixes {
                    (request.config, request.live) = (None, None);
                    // That it is in the schema is still said.
                    request.schema.iter_mut().for_each(Vec::clear);
                }
            }
            // Only the command line ignores findings.
            let covers = self
                .presentation
                .map(|_| std::mem::take(&mut finding.covers));
            let mut finding = self.mask.finding(Finding {
                covers: covers.unwrap_or_default(),
                ..Finding::of(finding)
            });
            if let Some(InFile {
                file,
                start,
                end,
                excerpt,
            }) = own
            {
                (finding.line, finding.column) =
                    start.map(|start| (start.line, start.column)).unzip();
                (finding.end_line, finding.end_column) =
                    end.map(|end| (end.line, end.column)).unzip();
                (finding.file, finding.excerpt) = (Some(file), excerpt);
            }
            finding
                .related
                .extend(related.into_iter().filter_map(|(message, input, span)| {
                    let InFile {
                        file,
                        start,
                        end,
                        excerpt,
                    } = place(input, Some(span))?;
                    let span = Span {
                        start: start?,
                        end: end?,
                    };
                    Some(Place {
                        file: Some(file),
                        excerpt,
                        ..Place::new(message, input, span)
                    })
                }));
            finding
        });
        each.collect()
    }
}

struct InFile {
    file: String,
    start: Option<Position>,
    end: Option<Position>,
    excerpt: Option<Box<Excerpt>>,
}
