//! The operations of the package's API.

use fieldlens::unstable::{ComparisonReport, LintReport, OutcomeReport};
use fieldlens::{Input, InputName, Ownership, Scenario, Value};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

use crate::boundary::{Failure, Reply, receive, send};
use crate::calls::{Encoded, InspectCall, Wanted, WriteCall, inputs};
use crate::schemas;

/// One write.
#[wasm_bindgen(unchecked_return_type = "T.OutcomeReport")]
pub fn write(#[wasm_bindgen(unchecked_param_type = "T.WriteCall")] call: JsValue) -> Reply {
    let call: WriteCall = receive(call)?;
    let Wanted { format, explain } = call.wanted;
    let outcome = call.request()?.run()?;
    send(&OutcomeReport::new(outcome, format, explain))
}

/// One manifest, sent in five ways.
#[wasm_bindgen(unchecked_return_type = "T.ComparisonReport")]
pub fn compare(#[wasm_bindgen(unchecked_param_type = "T.WriteCall")] call: JsValue) -> Reply {
    let call: WriteCall = receive(call)?;
    let Wanted { format, explain } = call.wanted;
    send(&ComparisonReport::new(
        call.request()?.compare()?,
        format,
        explain,
    ))
}

/// A scenario file.
#[wasm_bindgen(unchecked_return_type = "T.OutcomeReport[]")]
pub fn replay(
    #[wasm_bindgen(unchecked_param_type = "T.Encoded")] scenario: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Wanted")] wanted: JsValue,
    #[wasm_bindgen(unchecked_param_type = "T.Kubernetes")] kubernetes: JsValue,
) -> Reply {
    let Wanted { format, explain } = receive(wanted)?;
    let mut scenario = Scenario::parse(&receive::<Encoded>(scenario)?.input(InputName::Scenario)?)?;
    scenario.kubernetes = scenario.kubernetes.overridden(receive(kubernetes)?);
    let outcomes = scenario.replay(explain)?;
    send(&Vec::from_iter(
        outcomes
            .into_iter()
            .map(|outcome| OutcomeReport::new(outcome, format, explain)),
    ))
}

/// Parses a schema, and keeps it under a number.
#[wasm_bindgen(js_name = loadSchema)]
pub fn load_schema(
    number: u32,
    #[wasm_bindgen(unchecked_param_type = "T.Encoded[]")] sources: JsValue,
) -> Result<(), Failure> {
    let sources: Vec<Encoded> = receive(sources)?;
    schemas::load(
        number,
        inputs(&sources, InputName::Schema)?,
        sources.iter().map(Encoded::size).sum(),
    )
}

/// Checks a schema that has been loaded.
#[wasm_bindgen(unchecked_return_type = "T.LintReport")]
pub fn lint(
    schema: u32,
    #[wasm_bindgen(unchecked_param_type = "T.Kubernetes")] kubernetes: JsValue,
) -> Reply {
    let schema = schemas::get(schema)?;
    let findings = fieldlens::lint_on(&receive(kubernetes)?, &schema)?;
    send(&LintReport::new(findings, &schema))
}

/// The objects of an input, as one JSON list.
#[wasm_bindgen(unchecked_return_type = "{ objects: string; findings: T.Finding[] }")]
pub fn read(#[wasm_bindgen(unchecked_param_type = "T.Encoded")] input: JsValue) -> Reply {
    #[derive(serde::Serialize)]
    struct Reading {
        objects: String,
        findings: Vec<fieldlens::Finding>,
    }
    let reading = fieldlens::read(&receive::<Encoded>(input)?.input(InputName::Input)?)?;
    send(&Reading {
        objects: Value::from(reading.objects).to_string(),
        findings: reading.findings,
    })
}

/// Inputs with placeholders for the values of Secrets.
#[wasm_bindgen(unchecked_return_type = "T.Redaction")]
pub fn redact(#[wasm_bindgen(unchecked_param_type = "T.Encoded[]")] sources: JsValue) -> Reply {
    send(&fieldlens::redact(&inputs(
        &receive::<Vec<Encoded>>(sources)?,
        InputName::Input,
    )?))
}

fn inspect<T>(call: JsValue, look: impl FnOnce(Ownership) -> T) -> Result<T, Failure> {
    let call: InspectCall = receive(call)?;
    let schema = call.schema.map(schemas::get).transpose()?;
    Ok(look(Ownership::on(
        &call.kubernetes,
        &call.live.input(InputName::Live)?,
        schema.as_ref(),
    )?))
}

/// Every owned field of a live object.
#[wasm_bindgen(unchecked_return_type = "T.OwnedField[]")]
pub fn owners(#[wasm_bindgen(unchecked_param_type = "T.InspectCall")] call: JsValue) -> Reply {
    send(&inspect(call, |ownership| ownership.fields())?)
}

/// A live object as YAML, with its owners as comments.
#[wasm_bindgen]
pub fn annotate(
    #[wasm_bindgen(unchecked_param_type = "T.InspectCall")] call: JsValue,
) -> Result<String, Failure> {
    inspect(call, |ownership| ownership.annotate())
}

/// What a manager owns, as JSON.
#[wasm_bindgen]
pub fn extract(
    #[wasm_bindgen(unchecked_param_type = "T.InspectCall")] call: JsValue,
    manager: &str,
) -> Result<String, Failure> {
    inspect(call, |ownership| ownership.extract(manager).to_string())
}

/// The text of a file's bytes.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Result<String, Failure> {
    Ok(match Input::from_bytes(bytes, InputName::Input)? {
        Input::Text(text) => text.to_string(),
        _ => String::new(),
    })
}
