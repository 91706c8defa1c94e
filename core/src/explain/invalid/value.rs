//! A value that breaks a rule.

use super::{NO_FORCE, Refused};
use crate::explain::code::Code;
use crate::explain::finding::Finding;
use crate::explain::misfits::Expected;
use crate::explain::words::{tail, verdict};
use crate::fieldset::Path;
use crate::kinds::{FieldError, Nature, Reason};
use crate::schema::{GoType, Scalar};
use crate::text::TextEdit;
use crate::value::{Location, Value};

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
        // The server may print the whole struct around a value, as it does for a CEL rule.
        let shown = match (&error.value, value) {
            (Some(Value::Map(_)), Some(own)) if own.is_scalar() => Some(own),
            (printed, _) => printed.as_ref(),
        };
        let verdict = verdict(error, shown.filter(|_| !case.may_quote_secret()));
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
        // A port in quotes is taken for a name.
        if let Some(sent) = sent.filter(|sent| sent.ty.go == GoType::IntOrString)
            && let Ok(number) = sent.value.text().parse::<i64>()
        {
            let edit = TextEdit::Set(sent.location.clone(), number.into());
            case.offer(
                &mut finding,
                case.edit_body("Write it without quotes", &[edit]),
            );
        }
        if !self.is_leftover(path) {
            self.blame_leftover(&mut finding, error, path);
        }
        if let Some(sent) = sent.filter(|_| !path.is_empty()) {
            case.offer(&mut finding, case.leave_out(&sent.location));
        } else if self.is_leftover(path) {
            self.offer_removal(&mut finding, std::slice::from_ref(path), &[]);
        }
        finding
    }

    /// Offers the one choice that differs from the body's only in case or punctuation.
    fn respell(&self, finding: &mut Finding, error: &FieldError, path: &Path) {
        let Nature::Choice(choices) = &error.nature else {
            return;
        };
        let letters = |value: &Value| {
            let text = value.text().to_ascii_lowercase();
            // Before a digit, a dash may be a minus or a range.
            match text.contains(|one: char| one.is_ascii_digit()) {
                true => text,
                false => text.replace(['-', '_', ' '], ""),
            }
        };
        let misspelt = |(at, sent): (Location, &Value)| {
            let written = letters(sent);
            let mut alike =
                (choices.iter()).filter(|one| !written.is_empty() && letters(one) == written);
            let meant = alike.next()?;
            (meant != sent && alike.next().is_none()).then_some((at, meant))
        };
        let Some((at, meant)) = self.written_for(error, path).into_iter().find_map(misspelt) else {
            return;
        };
        let shown = self.case.show(path, meant);
        finding.message += &format!(" The spelling must be exact: {shown}.");
        let edit = TextEdit::Set(at, meant.clone());
        let fix = self
            .case
            .edit_body(format!("Change it to {shown}"), &[edit]);
        self.case.offer(finding, fix);
    }

    /// The places in the body that an error may be about: its own, the items of a list that is
    /// refused as a whole, or the field that the server has copied there, as it does `clusterIP`.
    fn written_for(&self, error: &FieldError, path: &Path) -> Vec<(Location, &Value)> {
        let at = Location(self.in_body.nearest(path).to_vec());
        match (self.in_body.get(path), self.case.body().value.at(&at)) {
            (Some(_), Some(Value::List(items))) => {
                let each = items.iter().enumerate();
                each.map(|(index, item)| (at.index(index), item)).collect()
            }
            (Some(sent), _) => vec![(at, sent.value)],
            (None, above) => {
                let members = above.into_iter().flat_map(Value::entries);
                let copied = members.filter(|(_, member)| Some(member) == error.value.as_ref());
                copied.map(|(key, member)| (at.key(key), member)).collect()
            }
        }
    }
}
