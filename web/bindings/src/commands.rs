//! The operations of the command line. Each hands its answers to `report` one by one, as they
//! become known.

use fieldlens::unstable::{self, Apply, Blaming, Listener, Presentation, Screening};
use fieldlens::{Finding, Input, InputName, Kubernetes, Method};
use js_sys::Function;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::audit::AuditCall;
use crate::boundary::{Failure, Reply, receive, send};
use crate::calls::{Encoded, Options, files};
use crate::large;
use crate::rehearsal::RehearseCall;

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct ApplyCall {
    method: Method,
    configs: Vec<Encoded>,
    live: Vec<Encoded>,
    schema: Vec<Encoded>,
    options: Options,
    kubernetes: Kubernetes,
    presentation: Presentation,
}

#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields = nullable))]
pub struct BlameCall {
    live: Vec<Encoded>,
    schema: Vec<Encoded>,
    kubernetes: Kubernetes,
    presentation: Presentation,
}

/// An answer that is lost must not pass for one that was never due, so `callback` throws right
/// through the engine.
fn ask<T: Serialize>(callback: &Function, argument: &T) -> JsValue {
    let reply = send(argument)
        .map_err(JsValue::from)
        .and_then(|argument| callback.call1(&JsValue::NULL, &argument));
    reply.unwrap_or_else(|error| wasm_bindgen::throw_val(error))
}

fn reporter<T: Serialize>(report: &Function) -> impl FnMut(T) {
    move |answer| drop(ask(report, &answer))
}

/// Returns how many objects the dump has.
#[wasm_bindgen(js_name = applyFiles)]
pub fn apply_files(
    #[wasm_bindgen(unchecked_param_type = "T.ApplyCall")] call: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(answer: T.Applied) => void")] report: &Function,
) -> Result<usize, Failure> {
    let call: ApplyCall = receive(call)?;
    let (options, now) = call.options.parse()?;
    let apply = Apply {
        method: call.method,
        configs: files(&call.configs, InputName::Config)?,
        live: files(&call.live, InputName::Live)?,
        schema: files(&call.schema, InputName::Schema)?,
        options,
        kubernetes: call.kubernetes,
        now,
        presentation: call.presentation,
    };
    Ok(apply.run(&mut reporter(report))?)
}

/// Returns the findings about all of the objects.
#[wasm_bindgen(js_name = blameFiles, unchecked_return_type = "T.Finding[]")]
pub fn blame_files(
    #[wasm_bindgen(unchecked_param_type = "T.BlameCall")] call: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(answer: T.Blamed) => void")] report: &Function,
) -> Reply {
    let call: BlameCall = receive(call)?;
    let (live, schema) = (
        files(&call.live, InputName::Live)?,
        files(&call.schema, InputName::Schema)?,
    );
    send(&unstable::blame(
        &Blaming {
            live,
            schema,
            kubernetes: call.kubernetes,
            presentation: call.presentation,
        },
        &mut reporter(report),
    )?)
}

/// Checks each schema among the files.
#[wasm_bindgen(js_name = lintFiles)]
pub fn lint_files(
    #[wasm_bindgen(unchecked_param_type = "T.Encoded[]")] sources: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Kubernetes")] kubernetes: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Presentation")] presentation: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(answer: T.Linted) => void")] report: &Function,
) -> Result<(), Failure> {
    let sources: Vec<Encoded> = receive(sources)?;
    Ok(unstable::lint_files(
        &receive(kubernetes)?,
        &files(&sources, InputName::Schema)?,
        receive(presentation)?,
        &mut reporter(report),
    )?)
}

/// Which of a command's main files it has to leave out. `others` are its other inputs.
#[wasm_bindgen(js_name = screenFiles, unchecked_return_type = "T.Screened")]
pub fn screen_files(
    #[wasm_bindgen(unchecked_param_type = "T.Encoded[]")] sources: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Encoded[]")] others: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Screening")] screening: JsValue,
) -> Reply {
    let read = |sources| {
        let sources: Vec<Encoded> = receive(sources)?;
        let files = files(&sources, InputName::Input)?;
        for (source, file) in sources.iter().zip(&files) {
            large::remember(&source.bytes, file);
        }
        Ok::<_, Failure>(files)
    };
    send(&receive::<Screening>(screening)?.run(&read(sources)?, &read(others)?))
}

/// The release that answers for a server, such as `1.36`.
#[wasm_bindgen]
pub fn release(
    #[wasm_bindgen(unchecked_param_type = "T.Kubernetes")] kubernetes: JsValue,
) -> Result<String, Failure> {
    Ok(receive::<Kubernetes>(kubernetes)?.release()?.to_string())
}

/// Plays one scenario file.
#[wasm_bindgen(js_name = replayFile, unchecked_return_type = "T.Replayed")]
pub fn replay_file(
    #[wasm_bindgen(unchecked_param_type = "T.Encoded")] source: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Kubernetes")] kubernetes: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Presentation")] presentation: JsValue,
) -> Reply {
    send(&unstable::replay_file(
        &receive::<Encoded>(source)?.file(InputName::Scenario)?,
        receive(kubernetes)?,
        receive(presentation)?,
    )?)
}

/// JSON as YAML.
#[wasm_bindgen(js_name = toYaml)]
pub fn to_yaml(json: &str) -> Result<String, Failure> {
    Ok(match Input::from_json(json, InputName::Input)? {
        Input::Value(value) => fieldlens::to_yaml(&value),
        _ => String::new(),
    })
}

/// A rehearsal for a terminal. `progress` is told how many of how many objects have been explained.
#[wasm_bindgen(js_name = rehearseFiles, unchecked_return_type = "T.Rehearsed")]
pub fn rehearse_files(
    #[wasm_bindgen(unchecked_param_type = "T.RehearseCall")] call: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Presentation")] presentation: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(counts: [number, number]) => void")]
    progress: &Function,
) -> Reply {
    let (rehearsal, files) = receive::<RehearseCall>(call)?.parse()?;
    let (presentation, mut report): (Presentation, _) =
        (receive(presentation)?, reporter(progress));
    send(
        &rehearsal.run_files(&files, Some(presentation), &mut |done, total| {
            report((done, total))
        })?,
    )
}

/// What to fetch from a real cluster.
#[wasm_bindgen(unchecked_return_type = "T.Lookup[]")]
pub fn lookups(
    #[wasm_bindgen(unchecked_param_type = "T.RehearseCall")] call: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Presentation")] presentation: JsValue,
) -> Reply {
    let (rehearsal, files) = receive::<RehearseCall>(call)?.parse()?;
    send(&rehearsal.lookups(&files, receive(presentation)?)?)
}

struct Callbacks<'a> {
    progress: &'a Function,
    ignores: &'a Function,
}

impl Listener for Callbacks<'_> {
    fn progress(&mut self, done: usize, total: usize) {
        reporter(self.progress)((done, total));
    }

    fn ignores(&mut self, finding: &Finding) -> bool {
        ask(self.ignores, finding).is_truthy()
    }
}

/// An audit for a terminal. The script leaves out the repairs of each finding that it `ignores`.
#[wasm_bindgen(js_name = auditFiles, unchecked_return_type = "T.Audited")]
pub fn audit_files(
    #[wasm_bindgen(unchecked_param_type = "T.AuditCall")] call: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Presentation")] presentation: JsValue,
    #[wasm_bindgen(unchecked_param_type = "(counts: [number, number]) => void")]
    progress: &Function,
    #[wasm_bindgen(unchecked_param_type = "(finding: T.Finding) => boolean")] ignores: &Function,
) -> Reply {
    let (audit, files) = receive::<AuditCall>(call)?.parse()?;
    let mut callbacks = Callbacks { progress, ignores };
    send(&audit.run_files(&files, Some(receive(presentation)?), &mut callbacks)?)
}
