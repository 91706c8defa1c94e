//! What would happen if a manager stopped sending a field. The answer comes from making that write.

use super::object::{Field, Object, find};
use super::writes::default_manager;
use crate::fieldset::{Element, Path};
use crate::manifests::{InputName, Manifest};
use crate::ownership::{Operation, Owner};
use crate::report::Ownership;
use crate::request::{Method, Request, WriteOptions};
use crate::server::{Status, Subresource};
use crate::text::{TextEdit, apply_edits};
use crate::value::Value;

/// A manager's next write, without one field.
#[derive(Clone, Debug)]
pub struct Dropping {
    /// Who writes.
    pub manager: String,
    /// How much has to be left out.
    pub scope: DropScope,
    /// What becomes of that.
    pub effect: DropEffect,
}

/// What is left out in order to leave out a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropScope {
    /// The field alone.
    Field,
    /// The item of which it is a key.
    Item,
    /// The atomic value around it.
    Atomic,
}

/// What becomes of a field that is left out.
#[derive(Clone, Debug)]
pub enum DropEffect {
    /// Nothing, since a patch leaves alone what it does not mention.
    IsPatch,
    /// Nothing, since the manager does not send it.
    NotSent,
    /// The server refuses the write.
    Refused(Status),
    /// It is gone.
    Removed,
    /// It goes back to this default.
    Reset(Value),
    /// This much of it stays.
    PartStays(Value),
    /// It stays as it is, with these owners.
    Stays(Vec<Owner>),
}

/// What the writer of `request` would do to `object` by leaving a field out. With no request, the
/// writer is a manager that owns the field by applying. `None` where the question has no answer.
pub fn dropping(object: &Object, path: &Path, request: Option<&Request>) -> Option<Dropping> {
    let field = object.field(path).filter(|field| field.is_tracked)?;
    let sent = request.cloned().or_else(|| last_apply(object, &field))?;
    if sent.options.subresource == Some(Subresource::Scale) {
        return None;
    }
    let named = sent
        .options
        .manager
        .as_deref()
        .filter(|name| !name.is_empty());
    let manager = named
        .or(default_manager(sent.method))
        .unwrap_or_default()
        .to_owned();
    let at_once = |effect| {
        Some(Dropping {
            manager: manager.clone(),
            scope: DropScope::Field,
            effect,
        })
    };
    let (method, body) = match sent.method.body_name() {
        InputName::Patch => return at_once(DropEffect::IsPatch),
        InputName::Object => (Method::Update, object.value().clone()),
        _ => {
            let configs = Manifest::objects(&sent.body, InputName::Config).ok()?;
            (sent.method, configs.into_iter().next()?.value)
        }
    };
    let (target, scope) = target(path, &field);
    let Some(location) = find(&body, object.kind.ty(), &target) else {
        return at_once(DropEffect::NotSent);
    };
    let request = Request {
        schema: object.types.schema.clone(),
        live: Some(object.value().clone().into()),
        options: WriteOptions {
            manager: Some(manager.clone()),
            subresource: sent.options.subresource,
            force: method.client().manner().is_server_side_apply(),
            ..WriteOptions::default()
        },
        ..Request::new(method, apply_edits(&body, &[TextEdit::Remove(location)]))
    };
    let effect = match request.run().ok()?.result {
        Ok(after) => effect(
            object.field(&target)?,
            Object::new(after, &object.types).field(&target),
        ),
        Err(status) => DropEffect::Refused(status),
    };
    Some(Dropping {
        manager,
        scope,
        effect,
    })
}

/// The apply of one of a field's owners, as far as managedFields tell it.
fn last_apply(object: &Object, field: &Field) -> Option<Request> {
    let applies =
        |owner: &&Owner| owner.operation == Operation::Apply && owner.subresource.is_empty();
    let manager = &field.owners.iter().find(applies)?.manager;
    let live = Manifest::of_value(object.value().clone(), InputName::Live);
    let config = Ownership::of_kind(object.kind.clone(), live)
        .ok()?
        .extract(manager);
    let mut request = Request::new(Method::Apply, config);
    request.options.manager = Some(manager.to_string());
    Some(request)
}

fn target(path: &Path, field: &Field) -> (Path, DropScope) {
    let whole = field.part_of.as_ref().unwrap_or(path);
    // An item cannot do without its key, so to drop that is to drop the item.
    if let [.., Element::Key(key), Element::Field(name)] = &whole[..]
        && key.get(name).is_some()
    {
        return (Path::from(&whole[..whole.len() - 1]), DropScope::Item);
    }
    let scope = if field.part_of.is_some() {
        DropScope::Atomic
    } else {
        DropScope::Field
    };
    (whole.clone(), scope)
}

fn effect(before: Field, after: Option<Field>) -> DropEffect {
    match after {
        None => DropEffect::Removed,
        Some(after) if after.value == before.value => DropEffect::Stays(after.owners),
        Some(after) if after.value.is_scalar() => DropEffect::Reset(after.value),
        Some(after) => DropEffect::PartStays(after.value),
    }
}
