//! The causes of a 422, and above all those that the merge itself brought about, and the
//! server's warnings.

mod clash;
mod immutable;
mod knock_on;
mod leftovers;
mod missing;
mod rule;
mod value;

use super::case::Case;
use super::code::Code;
use super::finding::{Finding, Fix, Severity};
use super::sets::with_ancestors;
use super::words::{names, tail};
use crate::clients::Manner;
use crate::fieldset::{FieldSet, Path};
use crate::kinds::{FieldError, Nature, Reason};
use crate::ownership::LAST_APPLIED;
use crate::typed::Located;
use crate::validation::Advice;
use crate::value::{Location, Step, Value};

const NO_FORCE: &str = "Force cannot help: it settles conflicts, and this is not one.";

/// The object that was validated, and its places in the inputs.
struct Refused<'a, 'c> {
    case: &'a Case<'c>,
    object: &'a Value,
    in_body: Located<'a>,
    in_live: Located<'a>,
}

pub(super) fn findings(case: &Case, errors: &[FieldError]) -> Vec<Finding> {
    let mut places = errors
        .iter()
        .flat_map(|error| [&error.location].into_iter().chain(members(error)));
    let refused = Refused::around(case, &mut places);
    // The remark that CEL rules were skipped is no fault of its own.
    let is_remark = |error: &&FieldError| {
        error.location.is_empty() && error.value == Some(Value::Null) && errors.len() > 1
    };
    let errors: Vec<&FieldError> = errors.iter().filter(|error| !is_remark(error)).collect();
    let findings = errors.iter().map(|error| refused.finding(error)).collect();
    // A fix is judged by every error that it leaves, also by one that follows from another.
    match case.trials {
        Some(_) => refused.fold(&errors, findings),
        None => findings,
    }
}

/// The server's warnings about an object, each at its field.
pub(super) fn warnings(case: &Case, warnings: &[&Advice]) -> Vec<Finding> {
    if warnings.is_empty() {
        return Vec::new();
    }
    let places = Refused::around(case, &mut warnings.iter().map(|advice| &advice.location));
    warnings
        .iter()
        .map(|advice| places.warning(advice))
        .collect()
}

fn members(error: &FieldError) -> &[Location] {
    match &error.nature {
        Nature::Clash(members) => members,
        _ => &[],
    }
}

impl<'a, 'c> Refused<'a, 'c> {
    fn around(case: &'a Case<'c>, places: &mut dyn Iterator<Item = &Location>) -> Self {
        let validated = case.trace().validated.as_ref();
        let object = validated.filter(|_| !case.is_scale());
        let object = object.unwrap_or(&case.body().value);
        let paths = places.map(|location| case.path(object, location)).collect();
        Refused::new(case, object, &paths)
    }

    fn new(case: &'a Case<'c>, object: &'a Value, paths: &FieldSet) -> Self {
        let set = with_ancestors(paths);
        Refused {
            case,
            object,
            in_body: case.find_in_body(&set),
            in_live: case.find(case.resolved.stored.as_ref(), &set),
        }
    }

    fn path(&self, location: &[Step]) -> Path {
        self.case.path(self.object, location)
    }

    fn start(&self, code: Code, message: String, path: &Path) -> Finding {
        let spot = match (self.in_body.get(path), self.in_live.get(path)) {
            (None, Some(found)) if self.is_leftover(path) => self.case.in_live(&found.location),
            _ => self.case.in_body(self.in_body.nearest(path)),
        };
        Finding::error(code, message).about(path).at(spot)
    }

    fn warning(&self, advice: &Advice) -> Finding {
        let path = self.path(&advice.location);
        let mut message = format!("The server warns: {}.", advice.text.trim_end_matches('.'));
        let mut owners = Vec::new();
        if !path.is_empty() && self.is_leftover(&path) {
            owners = self.holders(&path);
            message += &format!(" {} is not in {}", tail(&path), self.case.the_body());
            message += &match owners[..] {
                [] => ".".into(),
                _ => format!(": it is owned by {}.", names(&owners)),
            };
        }
        Finding {
            severity: Severity::Warning,
            owners,
            ..self.start(Code::ServerWarning, message, &path)
        }
    }

    fn finding(&self, error: &FieldError) -> Finding {
        let (case, path) = (self.case, self.path(&error.location));
        let value = self.object.at(&error.location);
        let parent = Path::from(&path[..path.len().saturating_sub(1)]);
        let was_emptied = value.is_some_and(Value::is_null)
            && self.in_body.value(&path).is_none_or(|sent| !sent.is_null());
        match (&error.nature, error.reason) {
            (Nature::Clash(_), Reason::Duplicate) if self.in_body.all(&path).len() > 1 => {
                self.repeated(&path)
            }
            (Nature::Clash(members), _) => self.clash(error, members),
            (Nature::Rule(rule), _) => self.broken_rule(error, rule, &path),
            (Nature::Immutable, _) => self.immutable(error, &path),
            (_, Reason::TypeInvalid | Reason::NotSupported)
                if was_emptied
                    && case.manner().is_server_side_apply()
                    && self.in_live.get(&path).is_some() =>
            {
                self.emptied(&path)
            }
            (_, Reason::Required) => self.missing(error, &path, &parent),
            (_, Reason::TooLong)
                if case.manner() == Manner::ClientSideApply
                    && error.location == Location::of_keys(&LAST_APPLIED[..2]) =>
            {
                let message = "Client-side apply copies the whole config into an annotation, and \
                               annotations may hold 256 KiB in all. Server-side apply (`kubectl \
                               apply --server-side`) needs no such copy.";
                let mut finding = self.start(Code::LastAppliedTooLarge, message.into(), &path);
                case.offer(&mut finding, Some(Fix::server_side()));
                finding
            }
            _ => self.plain(error, &path, value),
        }
    }
}
