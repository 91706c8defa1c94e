//! Keeps the values of Secrets out of an answer. `redact` says what they are, and this knows where
//! an answer has values.

use std::collections::HashMap;

use crate::explain::{About, Explained, is_long};
use crate::fieldset::Element;
use crate::manifests::{File, Input, InputError, Manifest};
use crate::redact::{MASK, Secrets, is_hidden, may_hold_secret};
use crate::report::{Change, Finding};
use crate::request::Amendment;
use crate::server::Status;
use crate::text::{self, ReadErrorKind};
use crate::value::Value;

const WITHHELD: &str =
    "Withheld, since it may quote the Secret's values. Add --show-secrets to see it.";

/// With no secrets, it hides nothing.
pub(super) struct Mask(Option<Secrets>);

impl Mask {
    pub fn none() -> Mask {
        Mask(None)
    }

    pub fn of(files: &[&File]) -> Mask {
        let mut secrets = Secrets::default();
        for file in files {
            match &file.input {
                Input::Text(text) => {
                    let contents = file.contents(text).as_ref().ok();
                    secrets.learn_text(text, contents.map(|read| read.documents.clone()));
                }
                Input::Value(value) => secrets.learn(value),
            }
        }
        Mask(Some(secrets))
    }

    #[cfg(feature = "http")]
    pub fn learn(&mut self, object: &Value) {
        self.0.iter_mut().for_each(|secrets| secrets.learn(object));
    }

    /// Whether nothing of an object's text may be quoted.
    pub fn covers(&self, object: &Manifest) -> bool {
        let quotes = |secrets: &Secrets| secrets.scrub(object.text()) != object.text();
        self.0.as_ref().is_some_and(|secrets| {
            secrets.concerns(&object.value) || may_hold_secret(object.text()) || quotes(secrets)
        })
    }

    pub fn object(&self, object: &Value, other: Option<&Value>, label: &str) -> Value {
        self.0.as_ref().map_or_else(
            || object.clone(),
            |secrets| secrets.mask(object, other, label),
        )
    }

    pub fn prose(&self, text: &str) -> String {
        self.0
            .as_ref()
            .map_or(text.into(), |secrets| secrets.scrub(text).into_owned())
    }

    /// `text` is that of the file at fault.
    pub fn error(&self, error: InputError, text: &str) -> InputError {
        let Some(secrets) = &self.0 else { return error };
        let message = self.prose(&error.message);
        if !may_hold_secret(text) && secrets.scrub(text) == text {
            return InputError { message, ..error };
        }
        // These messages name what they stumble on, which may be an unquoted password that starts
        // with `*` or `!`.
        let message = match text::read(text).err().map(|error| error.kind) {
            Some(ReadErrorKind::UnknownAnchor(_) | ReadErrorKind::RecursiveAnchor(_)) => {
                "YAML reads what starts with `*` as an alias, and this one cannot be resolved. Put \
                 text in quotes."
                    .into()
            }
            Some(ReadErrorKind::BadTag(_)) => {
                "YAML reads what starts with `!` as a tag. Put text in quotes.".into()
            }
            _ => message,
        };
        InputError {
            message,
            excerpt: None,
            ..error
        }
    }

    /// Hides the values in the answer to a write that involves `objects`, but for its result, which
    /// a diff still has to compare. Returns whether they have anything to hide.
    pub fn explained(&self, explained: &mut Explained, objects: &[&Value]) -> bool {
        let Some(secrets) = &self.0 else { return false };
        let hide = |path: &[Element], value: &mut Option<Value>| {
            let Some(value) = value else { return };
            let is_secret = objects.iter().any(|object| is_hidden(object, path, value));
            *value = if is_secret {
                MASK.into()
            } else {
                secrets.mask(value, None, "")
            };
        };
        let is_concerned = secrets.concerns_any(objects);
        // An edited text has all that the user's has, also in comments and in values that a
        // repeated key overwrites. Many fixes have the same text.
        let mut verdicts = HashMap::new();
        let mut has_secret = |input: &Input| match input {
            Input::Text(text) => *verdicts
                .entry(text.clone())
                .or_insert_with(|| may_hold_secret(text) || secrets.scrub(text) != **text),
            Input::Value(_) => false,
        };
        for finding in &mut explained.findings {
            for fix in &mut finding.fixes {
                let mut texts = fix.request.body().into_iter().chain(&fix.request.live);
                if is_concerned || texts.any(&mut has_secret) {
                    fix.request = Amendment {
                        config: None,
                        object: None,
                        patch: None,
                        live: None,
                        ..fix.request.clone()
                    };
                    fix.command = None;
                }
            }
        }
        if !is_concerned {
            return false;
        }
        // A sentence quotes only a part of a long text, and a part of a value is not recognised.
        if objects.iter().any(|object| has_long_copy(secrets, object)) {
            let of_findings = explained.findings.iter_mut().map(|one| &mut one.message);
            let of_changes = explained.changes.iter_mut().map(|one| &mut one.message);
            for message in of_findings
                .chain(of_changes)
                .filter(|one| one.contains('…'))
            {
                *message = WITHHELD.into();
            }
        }
        for change in &mut explained.changes {
            hide(&change.path, &mut change.before);
            hide(&change.path, &mut change.after);
        }
        for finding in &mut explained.findings {
            let path = if let Some(About::Field(path)) = &finding.about {
                &path[..]
            } else {
                &[]
            };
            hide(path, &mut finding.current);
            hide(path, &mut finding.wanted);
        }
        if let Err(status) = &mut explained.result {
            self.status(status);
        }
        true
    }

    fn status(&self, status: &mut Status) {
        // A conflict names only owners and paths.
        let is_conflict = status.code == 409;
        let shown = |message: &str| {
            if is_conflict {
                self.prose(message)
            } else {
                WITHHELD.into()
            }
        };
        status.message = shown(&status.message);
        for cause in status
            .details
            .iter_mut()
            .flat_map(|details| &mut details.causes)
        {
            (cause.message, cause.field) = (shown(&cause.message), self.prose(&cause.field));
        }
    }

    /// A value can end up in a key, and so in a path and in any sentence that names one.
    pub fn change(&self, change: Change) -> Change {
        Change {
            path: self.prose(&change.path),
            message: self.prose(&change.message),
            ..change
        }
    }

    pub fn finding(&self, mut finding: Finding) -> Finding {
        finding.message = self.prose(&finding.message);
        finding.path = finding.path.map(|path| self.prose(&path));
        for name in &mut finding.covers {
            *name = self.prose(name);
        }
        for fix in &mut finding.fixes {
            fix.title = self.prose(&fix.title);
        }
        finding
    }
}

fn has_long_copy(secrets: &Secrets, value: &Value) -> bool {
    let members = value.entries().iter().map(|(_, member)| member);
    let text = value.text();
    (is_long(text) || text.contains('\n')) && secrets.scrub(text) != text
        || members
            .chain(value.items())
            .any(|one| has_long_copy(secrets, one))
}
