//! The engine behind `www/package/engine.ts`, which is its only caller.
//!
//! Only strings cross the boundary: text is twice as fast as walking JS objects, and cannot be cyclic. A reply is
//! JSON, and beside it the text of each object, which thus needs no second round of escaping.

mod options;
mod reply;
mod schemas;

use fieldlens::{Input, InputName, Ownership, Scenario};
use wasm_bindgen::prelude::wasm_bindgen;

use options::Options;
use reply::{Failure, Reply};

/// Faster than the default, and smaller.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Runs one operation. `options` is JSON, and says for each input whether it is the user's text or a program's JSON.
#[wasm_bindgen]
pub fn call(operation: &str, options: &str, live: Option<Vec<u8>>, body: Option<Vec<u8>>) -> Vec<String> {
    Reply::finish(dispatch(operation, options, live, body))
}

/// The text is what `TextEncoder` made of a string, which is faster than wasm-bindgen's own copying.
fn utf8(bytes: &[u8]) -> &str {
    std::str::from_utf8(bytes).unwrap_or_default()
}

fn dispatch(operation: &str, options: &str, live: Option<Vec<u8>>, body: Option<Vec<u8>>) -> Result<Reply, Failure> {
    let options = Options::parse(options)?;
    let schema = options.schema.map(schemas::get).transpose()?;
    let live = live.map(|text| options::input(utf8(&text), options.live_is_json, InputName::Live)).transpose()?;
    let body = options::input(utf8(&body.unwrap_or_default()), options.body_is_json, options.body_name(operation))?;
    let ownership = || Ownership::of(live.as_ref().unwrap_or(&body), schema.as_ref());
    Ok(match operation {
        "write" => Reply::outcome(&options.request(schema, live, body).run()?, &options)?,
        "replay" => Reply::outcomes(&Scenario::parse(&body)?.replay(options.explain)?, &(), &options)?,
        "compare" => {
            let comparison = options.request(schema, live, body).compare()?;
            let (methods, outcomes): (Vec<_>, Vec<_>) = comparison.outcomes.into_iter().unzip();
            Reply::outcomes(&outcomes, &(methods, comparison.differences), &options)?
        }
        "lint" => Reply::json(&schema.as_ref().map(fieldlens::lint))?,
        "read" => Reply::json(&fieldlens::read(&body)?)?,
        "split" => match &body {
            Input::Text(text) => Reply::json(&fieldlens::split(text)?)?,
            _ => return Err(Failure::Options("only text can be split".into())),
        },
        "yaml" => match &body {
            Input::Value(value) => Reply::text(fieldlens::to_yaml(value))?,
            _ => return Err(Failure::Options("only a parsed value can be written as YAML".into())),
        },
        "owners" => Reply::json(&ownership()?.fields())?,
        "annotate" => Reply::json(&ownership()?.annotate())?,
        "extract" => Reply::json(&ownership()?.extract(options.write.manager.as_deref().unwrap_or_default()))?,
        _ => return Err(Failure::Options(format!("there is no operation {operation}"))),
    })
}

/// Parses a schema and keeps it under `id`. Each character of `forms` is `j` where that source is a program's JSON.
#[wasm_bindgen(js_name = loadSchema)]
pub fn load_schema(id: f64, sources: Vec<String>, forms: &str) -> Vec<String> {
    Reply::finish(schemas::load(id as u64, sources, forms).and_then(|()| Reply::json(&())))
}

/// The text of a file's bytes.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Vec<String> {
    Reply::finish(match Input::from_bytes(bytes, InputName::Input) {
        Ok(Input::Text(text)) => Reply::text(text.to_string()),
        Ok(_) => Reply::text(String::new()),
        Err(error) => Err(error.into()),
    })
}
