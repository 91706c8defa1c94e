//! The engine behind `www/playground/worker.ts`. It is a build of its own, so that the npm package
//! carries no views.

use std::cell::RefCell;

use fieldlens::{Input, InputName};
use fieldlens_views::Session;
use wasm_bindgen::prelude::{JsError, JsValue, wasm_bindgen};

/// Faster than the default, and smaller.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

/// Answers one of the page's queries, in JSON. The query comes as an object, which spares the
/// worker a second JSON parser.
#[wasm_bindgen]
pub fn answer(query: JsValue) -> String {
    let query = serde_wasm_bindgen::from_value(query).map_err(|error| error.to_string());
    SESSION.with_borrow_mut(|session| session.answer(query))
}

/// The text of a file's bytes.
#[wasm_bindgen]
pub fn decode(bytes: &[u8]) -> Result<String, JsError> {
    match Input::from_bytes(bytes, InputName::Input)
        .map_err(|error| JsError::new(&error.message))?
    {
        Input::Text(text) => Ok(text.to_string()),
        _ => Ok(String::new()),
    }
}
