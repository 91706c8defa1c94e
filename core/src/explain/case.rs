//! One write and its answer, laid out for the code that explains them.

use std::cell::{LazyCell, OnceCell, RefCell};

use super::change::{Change, Effect, Kept};
use super::code::ChangeReason;
use super::command::Repair;
use super::finding::{Finding, Fix, Spot};

use super::trials::Trials;
use super::words::brief;
use crate::clients::{Delivery, Manner};
use crate::fieldset::{Element, FieldSet, Path};
use crate::kinds::Kind;
use crate::manifests::{Input, InputName, Locator, Manifest};
use crate::ownership::{Managers, Operation, Owner, OwnerIndex};
use crate::redact::{holding_secrets, is_hidden};
use crate::request::Resolved;
use crate::server::{Refusal, Subresource, Trace};
use crate::text::{Editor, TextEdit, apply_edits};
use crate::typed::{Located, locate, path_of};
use crate::value::{Quoted, Step, Value};

pub(super) struct Case<'a> {
    pub resolved: &'a Resolved,
    pub delivery: &'a Delivery,
    /// For a write that conflicts, what forcing it would do.
    pub forced: Option<&'a Delivery>,
    pub kind: &'a Kind,
    /// The kind of the body, which for a scale write is not the object's.
    pub body_kind: Kind,
    /// The live object without its managedFields; empty if there is none.
    pub before: Value,
    /// What the write leaves, or would have left had it not been refused, if it got far enough to
    /// tell.
    pub after: Option<Value>,
    pub owners_before: OwnerIndex,
    pub owners_after: LazyCell<OwnerIndex, Box<dyn FnOnce() -> OwnerIndex>>,
    pub writer: Owner,
    /// `None` while only the codes and paths of findings are wanted, as when a fix is being tried.
    pub trials: Option<Trials>,
    /// Those of the write's objects that may be or hold a Secret.
    with_secrets: OnceCell<Vec<Value>>,
    /// Worked out once, for the findings and the changes.
    pub kept: OnceCell<Vec<Kept>>,
    /// The repairs so far, each with its fix if it has one.
    pub repairs: RefCell<Vec<(Repair, Option<Fix>)>>,
    /// These two are for the body and the live object.
    editors: [OnceCell<Option<Editor>>; 2],
    locators: [OnceCell<Locator<'a>>; 2],
}

impl<'a> Case<'a> {
    pub fn new(
        resolved: &'a Resolved,
        delivery: &'a Delivery,
        forced: Option<&'a Delivery>,
    ) -> Case<'a> {
        let (kind, subresource) = (resolved.kind(), resolved.parsed.options.subresource);
        let is_scale = subresource == Some(Subresource::Scale);

        let furthest @ Delivery {
            result,
            trace,
            handover,
            ..
        } = forced.unwrap_or(delivery);
        let wanted = trace.defaulted.as_ref().filter(|_| !is_scale);
        let is_moot = matches!(
            furthest.refusal(),
            Some(Refusal::AlreadyExists { .. } | Refusal::NotFound(_))
        );
        let left = result
            .as_ref()
            .ok()
            .or(trace.validated.as_ref())
            .or(wanted)
            .filter(|_| !is_moot);
        let (after, list_after) = left.map(Managers::split).unzip();
        let (before, list) =
            Managers::split(resolved.stored.as_ref().unwrap_or(&Value::empty_map()));
        let met = handover
            .managers_before
            .as_ref()
            .or(trace.apply.managers.as_ref())
            .filter(|_| !is_scale);
        let owners_before = met
            .cloned()
            .unwrap_or_else(|| kind.fitted(Managers::decode(&list).unwrap_or_default()));
        let writer = Owner {
            manager: if delivery.manager.is_empty() {
                "unknown".into()
            } else {
                delivery.manager.clone()
            },
            operation: if delivery.manner.is_server_side_apply() {
                Operation::Apply
            } else {
                Operation::Update
            },
            api_version: kind.api_version.clone(),
            subresource: subresource.map_or("", Subresource::as_str).into(),
            time: None,
        };
        let body_kind = if is_scale {
            Kind::scale(kind.release)
        } else {
            kind.clone()
        };
        let owners_after = || {
            OwnerIndex::new(Managers::decode(&list_after.unwrap_or_default()).unwrap_or_default())
        };
        Case {
            resolved,
            delivery,
            forced,
            kind,
            body_kind,
            before,
            after,
            owners_before: OwnerIndex::new(owners_before),
            owners_after: LazyCell::new(Box::new(owners_after)),
            writer,
            trials: None,
            with_secrets: OnceCell::new(),
            kept: OnceCell::new(),
            repairs: RefCell::default(),
            editors: Default::default(),
            locators: Default::default(),
        }
    }

    pub fn manner(&self) -> Manner {
        self.delivery.manner
    }

    pub fn is_scale(&self) -> bool {
        self.resolved.parsed.options.subresource == Some(Subresource::Scale)
    }

    /// The delivery that `after` came from.
    pub fn furthest(&self) -> &'a Delivery {
        self.forced.unwrap_or(self.delivery)
    }

    pub fn trace(&self) -> &'a Trace {
        &self.furthest().trace
    }

    pub fn with_secrets(&self) -> &[Value] {
        self.with_secrets.get_or_init(|| {
            // A patch does not say what it is for, and the objects do.
            let body = Some(&self.body().value).filter(|_| !self.manner().is_patch());
            let mut objects = self.resolved.stored.iter().chain(&self.after).chain(body);
            holding_secrets(&mut objects)
        })
    }

    /// Whether the server's own words about the object must not be quoted.
    pub fn may_quote_secret(&self) -> bool {
        !self.with_secrets().is_empty()
    }

    /// Whether it is worth building another fix.
    pub fn can_try(&self) -> bool {
        self.trials.as_ref().is_some_and(Trials::has_room)
    }

    /// Adds the fix to the finding if retrying with it removes the finding, and brings no new error
    /// in its place.
    pub fn offer(&self, finding: &mut Finding, fix: Option<Fix>) {
        if let Some(trials) = &self.trials {
            trials.offer(self.resolved, self.delivery, self.forced, finding, fix);
        }
    }

    /// Whether a fix that has been offered changes or removes the live value at a path.
    pub fn touches(&self, fix: &Fix, path: &Path) -> bool {
        self.trials
            .as_ref()
            .is_some_and(|trials| trials.touches(&fix.request, path))
    }

    /// Whether a fix that has been offered also ends another finding.
    pub fn cures(&self, fix: &Fix, finding: &Finding) -> bool {
        let trials = self.trials.as_ref();
        trials.is_some_and(|trials| trials.cures(&fix.request, finding))
    }

    pub fn change(
        &self,
        path: &Path,
        effect: Effect,
        reason: ChangeReason,
        message: String,
        values: [Option<&Value>; 2],
    ) -> Change {
        let [before, after] = values.map(Option::<&Value>::cloned);
        let (owners_before, owners_after) = (
            self.owners_before.owners_of(path),
            self.owners_after.owners_of(path),
        );
        Change {
            path: path.clone(),
            effect,
            reason,
            message,
            before,
            after,
            owners_before,
            owners_after,
        }
    }

    pub fn body(&self) -> &'a Manifest {
        &self.resolved.body
    }

    /// `the config`, `the object sent` or `the patch`.
    pub fn the_body(&self) -> String {
        format!(
            "the {}{}",
            self.body().name.as_str(),
            if self.body().name == InputName::Object {
                " sent"
            } else {
                ""
            }
        )
    }

    /// The writer's name, in quotes.
    pub fn who(&self) -> String {
        Quoted(&self.writer.manager).to_string()
    }

    pub fn others(&self, owners: Vec<Owner>) -> Vec<Owner> {
        owners
            .into_iter()
            .filter(|owner| !owner.is_same(&self.writer))
            .collect()
    }

    /// A value for a sentence. A Secret's are never shown, so that messages can be logged and
    /// shared.
    pub fn show(&self, path: &[Element], value: &Value) -> String {
        let is_secret = self
            .with_secrets()
            .iter()
            .any(|object| is_hidden(object, path, value));
        if is_secret {
            "a secret value".into()
        } else {
            brief(value)
        }
    }

    /// The members of a set in one of the write's objects, if it got as far as that object.
    pub fn find<'v>(&'v self, object: Option<&'v Value>, set: &FieldSet) -> Located<'v> {
        object
            .map(|object| locate(object, set, self.kind.ty()))
            .unwrap_or_default()
    }

    /// The members of a set in the body. A JSON patch is not shaped like the object, and has none.
    pub fn find_in_body(&self, set: &FieldSet) -> Located<'_> {
        locate(&self.body().value, set, self.body_kind.ty())
    }

    pub fn path(&self, object: &Value, location: &[Step]) -> Path {
        path_of(object, location, self.body_kind.ty()).0
    }

    pub(super) fn locator(&self, object: &'a Manifest) -> Option<&Locator<'a>> {
        self.trials.as_ref()?;
        Some(
            self.locators[usize::from(object.name == InputName::Live)]
                .get_or_init(|| object.locator_with(self.editor(object))),
        )
    }

    fn editor(&self, object: &Manifest) -> Option<&Editor> {
        let editor = &self.editors[usize::from(object.name == InputName::Live)];
        editor.get_or_init(|| object.editor()).as_ref()
    }

    /// The body or the live object as a fix leaves it.
    pub fn edited(&self, object: &Manifest, edits: &[TextEdit]) -> Option<Input> {
        // Only the text has a repeated key, which the server may refuse.
        if !self.resolved.edits_text && object.duplicates.is_empty() {
            return Some(apply_edits(&object.value, edits).into());
        }
        let (input, parse) = object.edited_with(self.editor(object), edits)?;
        if let (Some(trials), InputName::Live) = (&self.trials, object.name) {
            trials.edited.set(parse);
        }
        Some(input)
    }

    /// Frees the indexes of the texts, which are larger than the objects.
    pub fn forget_places(&mut self) {
        (self.editors, self.locators) = Default::default();
    }

    pub fn spot(&self, object: &'a Manifest, location: &[Step]) -> Spot {
        (
            object.name,
            self.locator(object)
                .and_then(|locator| locator.nearest(object, location)),
        )
    }

    pub fn in_body(&self, location: &[Step]) -> Spot {
        self.spot(self.body(), location)
    }

    pub fn in_live(&self, location: &[Step]) -> Spot {
        self.resolved
            .live
            .as_ref()
            .map_or((InputName::Live, None), |live| self.spot(live, location))
    }

    /// The members of a set in the live object as it was pasted.
    pub fn find_in_live(&self, set: &FieldSet) -> Located<'_> {
        self.find(self.resolved.live.as_ref().map(|live| &live.value), set)
    }
}
