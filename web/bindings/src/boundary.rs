//! Calls in, and reports and failures out.

use fieldlens::InputError;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;

/// What an export throws.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Failure {
    Input(Box<InputError>),
    BadOption(String),
    /// The schema with this number has left the cache, and must be loaded again.
    Evicted(u32),
}

pub type Reply = Result<JsValue, Failure>;

/// `www/package` checks the type of each option first: describing a cyclic value in an error would
/// never end.
pub fn receive<T: DeserializeOwned>(call: JsValue) -> Result<T, Failure> {
    Ok(serde_wasm_bindgen::from_value(call)?)
}

/// A user's map crosses as a `Map` and an integer as a `bigint`, which `revive` in
/// `www/package/engine.ts` undoes. Set on a plain object, the key `__proto__` would be lost, and as
/// a number so would the last digits of an integer beyond 2^53.
pub fn send(report: &impl Serialize) -> Reply {
    const EXACT: serde_wasm_bindgen::Serializer = serde_wasm_bindgen::Serializer::new()
        .serialize_missing_as_null(true)
        .serialize_large_number_types_as_bigints(true);
    Ok(report.serialize(&EXACT)?)
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> JsValue {
        send(&failure).unwrap_or_default()
    }
}

impl From<InputError> for Failure {
    fn from(error: InputError) -> Failure {
        Failure::Input(Box::new(error))
    }
}

impl From<serde_wasm_bindgen::Error> for Failure {
    fn from(error: serde_wasm_bindgen::Error) -> Failure {
        Failure::BadOption(error.to_string())
    }
}
