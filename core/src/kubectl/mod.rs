//! What kubectl adds: client-side apply, its migration to server-side, and replace.
//!
//! A command may send several requests. Its [`Answer`] has the object after the last and the trace of the decisive one.

mod client_side;
mod migrate;
mod server_side;

pub(crate) use migrate::fold_into_applier;

use crate::kinds::Kind;
use crate::ownership::{KUBECTL, LAST_APPLIED, as_texts, last_applied_text};
use crate::server::{self, Answer, KubectlError, Refusal, Trace, Verb, Write};
use crate::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Command {
    ClientSideApply,
    ServerSideApply,
    Replace,
}

impl Command {
    pub fn default_manager(self) -> &'static str {
        match self {
            Command::ClientSideApply => "kubectl-client-side-apply",
            Command::ServerSideApply => KUBECTL,
            Command::Replace => "kubectl-replace",
        }
    }
}

/// Runs a command on the file in `write.body`. The command decides the verb.
pub(crate) fn run(command: Command, kind: &Kind, live: Option<&Value>, write: &Write) -> Answer {
    let manager = if write.manager.is_empty() { command.default_manager() } else { write.manager };
    // kubectl sends what it has parsed, so the server never sees a repeated key.
    let mut write = Write { manager, duplicates: &[], ..write.clone() };
    let metadata = Value::map([("metadata", write.body["metadata"].clone())]);
    if let Err(error) = Kind::scale().decode(&metadata, &mut Vec::new()) {
        return refuse(KubectlError::Metadata(error));
    }
    if write.namespace.is_empty() {
        write.body.remove_in(&["metadata", "namespace"]);
    } else if write.body["metadata"]["namespace"].text().is_empty() {
        write.body.set_in(&["metadata", "namespace"], write.namespace);
    }
    match command {
        Command::ClientSideApply => client_side::apply(kind, live, write),
        Command::ServerSideApply => server_side::apply(kind, live, write),
        Command::Replace => replace(kind, live, write),
    }
}

fn refuse(error: KubectlError) -> Answer {
    Answer { result: Err(Refusal::Kubectl(error)), warnings: Vec::new(), trace: Trace::default() }
}

/// The object with a record of itself in the last-applied annotation.
fn annotated(object: &Value) -> Value {
    let annotations = as_texts(&object["metadata"]["annotations"]);
    let mut object = object.clone();
    object.set_in(&LAST_APPLIED[..2], annotations);
    object.set_in(&LAST_APPLIED, last_applied_text(&object));
    object
}

fn replace(kind: &Kind, live: Option<&Value>, mut write: Write) -> Answer {
    if write.body.get_in(&LAST_APPLIED).is_some_and(|text| !text.text().is_empty()) {
        write.body = annotated(&write.body);
    }
    if let Some(live) = live.filter(|_| write.body["metadata"]["resourceVersion"].text().is_empty()) {
        write.body.copy_in(&["metadata", "resourceVersion"], live);
    }
    server::write(kind, live, &Write { verb: Verb::Update, ..write })
}
