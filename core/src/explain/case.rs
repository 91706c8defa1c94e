//! One write and its answer, laid out for the code that explains them.

use std::cell::OnceCell;

use super::fixes::Trials;
use super::ownership::fitted;
use super::words::brief;
use crate::fieldset::{Element, FieldSet, Node, Path};
use crate::kinds::Kind;
use crate::manifests::{InputName, Locator, Manifest};
use crate::ownership::{Managers, Operation, Owner, OwnerIndex};
use crate::request::{Method, Resolved};
use crate::server::{Answer, Refusal, Subresource, Trace};
use crate::text::Span;
use crate::typed::{Located, locate, path_of};
use crate::value::{Quoted, Step, Value};

/// An input, and a place in its text if it is text.
pub(super) type Spot = (InputName, Option<Span>);

pub(super) struct Case<'a> {
    pub resolved: &'a Resolved<'a>,
    pub answer: &'a Answer,
    /// For a write that conflicts, what forcing it would do.
    pub forced: Option<&'a Answer>,
    pub kind: &'a Kind<'a>,
    /// The kind of the body, which for a scale write is not the object's.
    pub body_kind: Kind<'a>,
    /// The live object without its managedFields; empty if there is none.
    pub before: Value,
    /// What the write leaves, or would have left had it not been refused, if it got far enough to tell.
    pub after: Option<Value>,
    pub owners_before: OwnerIndex,
    pub owners_after: OwnerIndex,
    pub writer: Owner,
    /// `None` while only the codes and paths of findings are wanted, as when a fix is being tried.
    pub trials: Option<Trials>,
    locators: [OnceCell<Locator<'a>>; 2],
}

impl<'a> Case<'a> {
    pub fn new(resolved: &'a Resolved<'a>, answer: &'a Answer, forced: Option<&'a Answer>) -> Case<'a> {
        let (request, kind) = (resolved.request, &resolved.endpoint.kind);
        let is_scale = request.options.subresource == Some(Subresource::Scale);

        let Answer { result, trace, .. } = forced.unwrap_or(answer);
        let wanted = trace.defaulted.as_ref().filter(|_| !is_scale);
        let is_moot = matches!(result, Err(Refusal::AlreadyExists { .. } | Refusal::NotFound(_)));
        let left = result.as_ref().ok().or(trace.validated.as_ref()).or(wanted).filter(|_| !is_moot);
        let (after, list_after) = left.map(Managers::split).unzip();
        let (before, list) = Managers::split(resolved.endpoint.live.as_ref().unwrap_or(&Value::empty_map()));
        let met = trace.kubectl.first_apply.as_ref().unwrap_or(&trace.apply).managers.clone().filter(|_| !is_scale);
        let owners_before = met.unwrap_or_else(|| fitted(kind, Managers::decode(&list).unwrap_or_default()));
        let writer = Owner {
            manager: resolved.manager().into(),
            operation: if request.method.is_server_side_apply() { Operation::Apply } else { Operation::Update },
            api_version: kind.api_version.clone(),
            subresource: request.options.subresource.map_or("", Subresource::as_str).into(),
            time: None,
        };
        let body_kind = if is_scale { Kind::scale() } else { kind.clone() };
        let owners_after = OwnerIndex::new(Managers::decode(&list_after.unwrap_or_default()).unwrap_or_default());
        Case {
            resolved,
            answer,
            forced,
            kind,
            body_kind,
            before,
            after,
            owners_before: OwnerIndex::new(owners_before),
            owners_after,
            writer,
            trials: None,
            locators: Default::default(),
        }
    }

    pub fn method(&self) -> Method {
        self.resolved.request.method
    }

    pub fn is_scale(&self) -> bool {
        self.resolved.request.options.subresource == Some(Subresource::Scale)
    }

    /// The stages of the write that `after` came from.
    pub fn trace(&self) -> &Trace {
        &self.forced.unwrap_or(self.answer).trace
    }

    pub fn body(&self) -> &'a Manifest {
        &self.resolved.body
    }

    /// `the config`, `the object sent` or `the patch`.
    pub fn the_body(&self) -> String {
        format!("the {}{}", self.body().name.as_str(), if self.body().name == InputName::Object { " sent" } else { "" })
    }

    /// The writer's name, in quotes.
    pub fn who(&self) -> String {
        Quoted(&self.writer.manager).to_string()
    }

    pub fn others(&self, owners: Vec<Owner>) -> Vec<Owner> {
        owners.into_iter().filter(|owner| !owner.is_same(&self.writer)).collect()
    }

    /// A value for a sentence. A Secret's are never shown, so that messages can be logged and shared.
    pub fn show(&self, path: &[Element], value: &Value) -> String {
        let is_payload =
            path.first().and_then(Element::as_field).is_none_or(|name| matches!(name.as_str(), "data" | "stringData"));
        let is_annotation = path.get(1).and_then(Element::as_field).is_some_and(|name| name == "annotations");
        let is_secret = self.kind.name == "Secret" && self.kind.group().is_empty() && (is_payload || is_annotation);
        if is_secret { "a secret value".into() } else { brief(value) }
    }

    /// The members of a set in one of the write's objects, if it got as far as that object.
    pub fn find<'v>(&'v self, object: Option<&'v Value>, set: &FieldSet) -> Located<'v> {
        object.map(|object| locate(object, set, self.kind.ty())).unwrap_or_default()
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
        Some(self.locators[usize::from(object.name == InputName::Live)].get_or_init(|| object.locator()))
    }

    /// Frees the indexes of the texts, which are larger than the objects.
    pub fn forget_places(&mut self) {
        self.locators = Default::default();
    }

    pub fn spot(&self, object: &'a Manifest, location: &[Step]) -> Spot {
        (object.name, self.locator(object).and_then(|locator| locator.nearest(object, location)))
    }

    pub fn in_body(&self, location: &[Step]) -> Spot {
        self.spot(self.body(), location)
    }

    pub fn in_live(&self, location: &[Step]) -> Spot {
        self.resolved.live.as_ref().map_or((InputName::Live, None), |live| self.spot(live, location))
    }

    /// The members of a set in the live object as it was pasted.
    pub fn find_in_live(&self, set: &FieldSet) -> Located<'_> {
        self.find(self.resolved.live.as_ref().map(|live| &live.value), set)
    }
}

/// The set with every prefix of each of its paths.
pub(super) fn with_ancestors(set: &FieldSet) -> FieldSet {
    let nodes =
        set.nodes().iter().filter_map(|node| Node::new(node.element.clone(), true, with_ancestors(&node.children)));
    FieldSet::from_nodes(nodes.collect())
}

/// A set cut down to what is worth a line of its own: leaves, and list items that are members as a whole.
pub(crate) fn outline(set: &FieldSet) -> FieldSet {
    let nodes = set.nodes().iter().filter_map(|node| {
        let whole = node.children.is_empty() || node.member && node.element.as_field().is_none();
        Node::new(node.element.clone(), whole, if whole { FieldSet::default() } else { outline(&node.children) })
    });
    FieldSet::from_nodes(nodes.collect())
}
