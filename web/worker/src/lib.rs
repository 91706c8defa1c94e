//! The engine behind `www/playground/worker.ts`. It is a build of its own, so that the npm package
//! carries no views.

use std::cell::RefCell;

use fieldlens::{Input, InputName};
use fieldlens_views::Session;
use wasm_bindgen::prelude::{JsError, wasm_bindgen};

thread_local! {
    static SESSION: RefCell<Session> = RefCell::default();
}

/// Answers one of the page's queries. Both are JSON.
#[wasm_bindgen]
pub fn answer(query: &str) -> String {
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
