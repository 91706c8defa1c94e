//! A document without its Secret values.

use fieldlens::inspect::{Player, patched_kind_in, redact_with};
use fieldlens::{Input, Redaction};
use fieldlens_protocol::Document;

use crate::convert;
use crate::pick::Choice;
use crate::words::count;

/// Takes the Secret values out of a document, and says in words what was done.
pub(crate) fn redact(document: &mut Document, player: &mut Player) -> String {
    let patched = patched_kind(document, player);
    let mut texts = vec![&mut document.schema, &mut document.live];
    let mut notes = vec![
        &mut document.title,
        &mut document.lesson,
        &mut document.pick,
    ];
    for write in &mut document.steps {
        texts.extend(
            write
                .schema
                .as_mut()
                .into_iter()
                .chain([&mut write.body, &mut write.previous]),
        );
        notes.extend([&mut write.note, &mut write.target, &mut write.release]);
    }
    let inputs: Vec<Input> = texts.iter().map(|text| text.as_str().into()).collect();
    let redaction = redact_with(&inputs, patched.as_deref(), &mut notes);
    for (text, input) in texts.into_iter().zip(&redaction.inputs) {
        *text = convert::text(input);
    }
    describe(&redaction)
}

/// The kind that the document's patches are for, where its texts hold several.
fn patched_kind(document: &Document, player: &mut Player) -> Option<String> {
    if !document.is_on_cluster() {
        return Choice::of(document).key.map(|key| key.kind().into());
    }
    let scenario = convert::scenario(document);
    patched_kind_in(&scenario, &player.rounds(&scenario, usize::MAX))
}

fn describe(redaction: &Redaction) -> String {
    let mut note = match redaction.values {
        0 => "No Secret values were found.".into(),
        values => {
            let values = count(values, "Secret value");
            format!("{values} replaced, with their copies, equal ones alike.")
        }
    };
    note += " All else is shared as it is, so check it for credentials.";
    if redaction.comments_left_out {
        note += " Comments and commands near a Secret are left out.";
    }
    if redaction.withheld > 0 {
        let texts = count(redaction.withheld, "text");
        note += &format!(" Left out, for being unreadable and perhaps secret: {texts}.");
    }
    note
}
