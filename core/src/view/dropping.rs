//! What would happen if a manager stopped sending a field. The answer comes from making that write.

use super::field::look_up;
use super::stage::Stage;
use super::subject::{Subject, find};
use super::words::{brief, clip, labels};
use crate::explain::Ownership;
use crate::fieldset::{Element, Path};
use crate::manifests::{InputName, Manifest};
use crate::ownership::{Operation, Owner};
use crate::request::{Method, Request, WriteOptions};
use crate::server::Subresource;
use crate::text::{TextEdit, apply_edits};

/// The manager, and the effect. `owned` is how many elements lead to the value that is owned as one.
pub(super) fn effect(stage: &Stage, path: &[Element], owned: usize, owners: &[Owner]) -> Option<(String, String)> {
    let (subject, schema) = (stage.after()?, &stage.current().schema);
    let live = subject.value.clone().into();
    let (manager, method, body, subresource) = match &stage.current().request {
        Some(request) => (stage.writer(), request.method, request.body.clone(), request.options.subresource),
        None => {
            let applier =
                owners.iter().find(|owner| owner.operation == Operation::Apply && owner.subresource.is_empty())?;
            let config = Ownership::of(&live, schema.as_ref()).ok()?.extract(&applier.manager);
            (applier.manager.as_str(), Method::Apply, config.into(), None)
        }
    };
    let answer = |words: String| Some((stage.tag(manager).name, words));
    let (method, body) = match method.body_name() {
        _ if subresource == Some(Subresource::Scale) => return None,
        InputName::Patch => return answer("Nothing happens: a patch leaves alone what it does not mention.".into()),
        InputName::Object => (Method::Update, subject.value.clone()),
        _ => (method, Manifest::objects(&body, InputName::Config).ok()?.into_iter().next()?.value),
    };
    // An item cannot do without its key, so to drop that is to drop the item.
    let (target, prefix) = match &path[..owned] {
        [item @ .., Element::Field(name)] if matches!(item.last(), Some(Element::Key(key)) if key.get(name).is_some()) => {
            (item, "That drops the whole item. ")
        }
        whole if owned < path.len() => (whole, "Taken as the whole atomic value: "),
        whole => (whole, ""),
    };
    let target = Path::from(target).to_string();
    let Some(location) = find(&body, subject.kind()?.ty(), &target) else {
        return answer("Nothing happens: its config does not set this field.".into());
    };
    let request = Request {
        schema: schema.clone(),
        live: Some(live),
        options: WriteOptions {
            manager: Some(manager.into()),
            subresource,
            force: method.is_server_side_apply(),
            ..WriteOptions::default()
        },
        ..Request::new(method, apply_edits(&body, &[TextEdit::Remove(location)]))
    };
    let words = match request.run().ok()?.result {
        Err(status) => format!("The server refuses the write: {}", clip(&status.message, 300)),
        Ok(object) => match (look_up(subject, &target)?.0, look_up(&Subject::new(&object, schema), &target)) {
            (_, None) => "It is removed.".into(),
            (old, Some((new, _))) if old != new && new.is_scalar() => {
                format!("It goes back to its default, `{}`.", brief(&new))
            }
            (old, Some((new, _))) if old != new => format!("Part of it stays: `{}`.", brief(&new)),
            (_, Some((_, owners))) if owners.is_empty() => "It stays as it is, and nobody owns it.".into(),
            (_, Some((_, owners))) => format!("It stays as it is, owned by {}.", labels(&owners)),
        },
    };
    answer(format!("{prefix}{words}"))
}
