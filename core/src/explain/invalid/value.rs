//! A value that breaks a rule.

use super::{NO_FORCE, Refused};
use crate::explain::code::Code;
use crate::explain::finding::Finding;
use crate::explain::misfits::Expected;
use crate::explain::words::tail;
use crate::fieldset::Path;
use crate::kinds::{FieldError, Nature, Reason};
use crate::schema::Scalar;
use crate::text::TextEdit;
use crate::value::Value;

impl Refused<'_, '_> {
    pub(super) fn plain(&self, error: &FieldError, path: &Path, value: Option<&Value>) -> Finding {
        let (case, sent) = (self.case, self.in_body.get(path));
        if let Some(sent) = sent.filter(|sent| {
            error.reason == Reason::TypeInvalid
                && sent.ty.scalar == Some(Scalar::String)
                && sent.value.is_scalar()
                && sent.value.as_str().is_none()
        }) {
            return case.wrong_type(
                case.body(),
                path,
                &sent.location,
                sent.value,
                Expected::Scalar(Scalar::String),
            );
        }
        let subject = if path.is_empty() {
            "the object".into()
        } else {
            tail(path)
        };
        let verdict = if case.may_quote_secret() {
            FieldError {
                value: None,
                ..error.clone()
            }
            .body()
        } else {
            error.body()
        };
        let mut message = format!(
            "The server refuses {subject}. {}.",
            verdict.trim_end_matches('.')
        );
        let mut owners = Vec::new();
        if value.is_some_and(Value::is_null) && case.manner().is_server_side_apply() {
            message += " In an apply, null is a value and deletes nothing: to remove a field, \
                        leave it out.";
        } else if self.is_leftover(path) {
            owners = self.holders(path);
            message += &format!(
                " It is not in {}: the server validates the merged object, and {}. {NO_FORCE}",
                case.the_body(),
                self.why_it_stays(&owners)
            );
        } else if sent.is_some_and(|sent| Some(sent.value) != value && !sent.value.is_scalar()) {
            message += &format!(
                " The server validates the merged object, which has more here than {}.",
                case.the_body()
            );
        }
        let mut finding = Finding {
            owners,
            wanted: value.cloned(),
            ..self.start(Code::InvalidValue, message, path)
        };
        self.respell(&mut finding, error, path);
        if !self.is_leftover(path) {
            self.blame_leftover(&mut finding, error, path);
        }
        if let Some(sent) = sent.filter(|_| !path.is_empty()) {
            case.offer(
                &mut finding,
                case.edit_body("Leave it out", &[case.omission(&sent.location)]),
            );
        } else if self.is_leftover(path) {
            self.offer_removal(&mut finding, std::slice::from_ref(path), &[]);
        }
        finding
    }

    /// Offers the choice that differs from the body's only in case or punctuation.
    fn respell(&self, finding: &mut Finding, error: &FieldError, path: &Path) {
        let (Nature::Choice(choices), Some(sent)) = (&error.nature, self.in_body.get(path)) else {
            return;
        };
        let letters = |value: &Value| {
            value
                .text()
                .replace(['-', '_', ' '], "")
                .to_ascii_lowercase()
        };
        let written = letters(sent.value);
        let Some(meant) =
            (choices.iter()).find(|one| !written.is_empty() && letters(one) == written)
        else {
            return;
        };
        let shown = self.case.show(path, meant);
        finding.message += &format!(" The spelling must be exact: {shown}.");
        let edit = TextEdit::Set(sent.location.clone(), meant.clone());
        let fix = self
            .case
            .edit_body(format!("Change it to {shown}"), &[edit]);
        self.case.offer(finding, fix);
    }
}
