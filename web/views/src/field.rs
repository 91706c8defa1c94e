//! All about one field.

use fieldlens::inspect::{self, About, DropEffect, DropScope, Dropping, Object, Path, Unowned};
use fieldlens::{Operation, Owner};
use fieldlens_protocol::{Field, Pane, Spot};

use crate::marks::span;
use crate::rows::line_at;
use crate::stage::Stage;
use crate::words::{brief, clip, labels, merge_rule};

/// `row` is the path of a row, as the page was given it.
pub(crate) fn details(stage: &Stage, row: &str) -> Option<Field> {
    let (object, line) = (stage.after()?, line_at(stage, row)?);
    let path = &line.path;
    let sent = stage
        .sheets
        .body
        .as_ref()
        .map(|body| Object::new(body.value().clone(), &stage.types()));
    // A line may show a field that the write removes, or would have added.
    let mut objects = [Some(object), stage.before(), sent.as_ref()]
        .into_iter()
        .flatten();
    let (holder, field) = objects.find_map(|object| Some((object, object.field(path)?)))?;
    let now = object.field(path);
    let unowned = match () {
        _ if now.is_none() => "Nobody: the object does not have it at this step.",
        _ if !field.is_tracked => "Nobody: the server never tracks this field.",
        _ if line.unowned == Some(Unowned::Default) => {
            "Nobody: it is a default, and anyone may set it without a conflict."
        }
        _ if !field.merging.is_whole() => "Nobody as a whole. What is inside has its own owners.",
        _ => "Nobody, so anyone may set it without a conflict.",
    };
    let (finder, about) = (stage.sheets.finder(), About::from(path));
    let spots = [Pane::Body, Pane::Live]
        .into_iter()
        .filter_map(|pane| finder.spot(pane, &about, object));
    // The schema in view is this step's, whichever the holder was read by.
    let declared = Object::new(holder.value().clone(), &stage.types()).declaration(path);
    let in_schema = declared.map(|place| Spot {
        pane: Pane::Schema,
        span: span(place),
    });
    let owners = now.iter().flat_map(|now| &now.owners);
    let dropping = inspect::dropping(object, path, stage.current().request.as_ref());
    let rule = merge_rule(&field.merging);
    Some(Field {
        path: row.into(),
        owners: owners
            .map(|owner| (stage.tag(&owner.manager), how(owner)))
            .collect(),
        unowned: unowned.into(),
        merging: match &field.part_of {
            Some(whole) => format!("It is part of `{whole}`. {rule}"),
            None => rule,
        },
        history: history(stage, path, object),
        dropping: dropping
            .map(|dropping| (stage.tag(&dropping.manager).name, if_dropped(&dropping))),
        spots: spots.chain(in_schema).collect(),
    })
}

fn how(owner: &Owner) -> String {
    let mut words = if owner.operation == Operation::Apply {
        "by apply"
    } else {
        "by an update or patch"
    }
    .to_owned();
    words.extend((!owner.subresource.is_empty()).then(|| format!(" to {}", owner.subresource)));
    words += &format!(" in {}", owner.api_version);
    words.extend(owner.time.map(|time| format!(", last at {time}")));
    words
}

/// Each state is read under the schema of its own time, so that what a later schema does is not
/// laid to the step before it.
fn history(stage: &Stage, path: &Path, like: &Object) -> Vec<(usize, String)> {
    let (mut history, mut last) = (Vec::new(), None);
    for (steps, stored) in stage.states.iter().enumerate() {
        let field = stored.as_ref().and_then(|stored| {
            Object::as_read(stored.value(), &stage.types_after(steps)).field_like(path, like)
        });
        let now = field.map(|field| (field.value, labels(&field.owners)));
        let words = match (&last, &now) {
            _ if last == now => continue,
            (_, None) => "removed.".into(),
            (Some((old, _)), Some((value, owners))) if old == value => {
                format!("same value, now owned by {owners}.")
            }
            (_, Some((value, owners))) => format!("`{}`, owned by {owners}.", brief(value)),
        };
        let step = steps.checked_sub(1).map(|step| &stage.document.steps[step]);
        let cause = match step {
            Some(write) if write.schema.is_some() => "under the new schema, ",
            _ => "",
        };
        history.push((steps, [cause, &words].concat()));
        last = now;
    }
    history
}

fn if_dropped(dropping: &Dropping) -> String {
    let scope = match dropping.scope {
        DropScope::Field => "",
        DropScope::Item => "That drops the whole item. ",
        DropScope::Atomic => "Taken as the whole atomic value: ",
    };
    let effect = match &dropping.effect {
        DropEffect::IsPatch => {
            "Nothing happens: a patch leaves alone what it does not mention.".into()
        }
        DropEffect::NotSent => "Nothing happens: its config does not set this field.".into(),
        DropEffect::Refused(status) => format!(
            "The server refuses the write: {}",
            clip(&status.message, 300)
        ),
        DropEffect::Removed => "It is removed.".into(),
        DropEffect::Reset(default) => format!("It goes back to its default, `{}`.", brief(default)),
        DropEffect::PartStays(part) => format!("Part of it stays: `{}`.", brief(part)),
        DropEffect::Stays(owners) if owners.is_empty() => {
            "It stays as it is, and nobody owns it.".into()
        }
        DropEffect::Stays(owners) => format!("It stays as it is, owned by {}.", labels(owners)),
    };
    format!("{scope}{effect}")
}
