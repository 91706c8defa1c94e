//! What www/playground/main.ts provides.

use wasm_bindgen::prelude::*;
use web_sys::js_sys::JSON;

#[wasm_bindgen(js_namespace = fieldlensHost)]
extern "C" {
    #[wasm_bindgen(catch)]
    pub async fn ask(channel: &str, query: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = createEditor)]
    pub fn create_editor(parent: &web_sys::Element, on_change: &Listener) -> CodeMirror;
    #[wasm_bindgen(js_name = upgradeEditors)]
    pub fn upgrade_editors();
    pub fn rebase(base: &str, ours: &str, theirs: &str, sources: &[i32]) -> String;

    #[wasm_bindgen(js_name = chooseFile)]
    pub async fn choose_file() -> JsValue;
    #[wasm_bindgen(js_name = droppedFile)]
    pub fn dropped_file(event: &web_sys::Event) -> JsValue;
    #[wasm_bindgen(catch, js_name = readFile)]
    pub async fn read_file(file: JsValue) -> Result<JsValue, JsValue>;
    pub fn download(name: &str, text: &str);
    #[wasm_bindgen(catch)]
    pub async fn copy(text: &str) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = fetchText)]
    pub async fn fetch_text(path: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(catch, js_name = packLink)]
    pub async fn pack_link(json: &str, version: u32) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(catch, js_name = unpackLink)]
    pub async fn unpack_link(fragment: &str) -> Result<JsValue, JsValue>;

    #[wasm_bindgen(js_name = listDrafts)]
    pub fn list_drafts() -> String;
    #[wasm_bindgen(js_name = lastDraft)]
    pub fn last_draft() -> Option<String>;
    #[wasm_bindgen(js_name = readDraft)]
    pub fn read_draft(id: &str) -> Option<String>;
    #[wasm_bindgen(js_name = newDraft)]
    pub fn new_draft() -> String;
    #[wasm_bindgen(catch, js_name = saveDraft)]
    pub fn save_draft(
        id: &str,
        label: &str,
        state: &str,
        version: u32,
        is_edited: bool,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(js_name = deleteDraft)]
    pub fn delete_draft(id: &str);
    #[wasm_bindgen(js_name = restoreDraft)]
    pub fn restore_draft(id: &str) -> Option<String>;
    #[wasm_bindgen(js_name = forgetDeleted)]
    pub fn forget_deleted();
    #[wasm_bindgen(js_name = onLeave)]
    pub fn on_leave(listener: &Listener);

    pub fn parameter(name: &str) -> Option<String>;
    pub fn fragment() -> String;
    #[wasm_bindgen(js_name = acceptEntry)]
    pub fn accept_entry();
    #[wasm_bindgen(js_name = baseUrl)]
    pub fn base_url() -> String;
    #[wasm_bindgen(js_name = pushEntry)]
    pub fn push_entry(suffix: &str);
    #[wasm_bindgen(js_name = markEntry)]
    pub fn mark_entry(source: &str, id: &str, step: usize, view: &str, pick: &str);
    pub fn recall(name: &str) -> Option<String>;
    #[wasm_bindgen(js_name = onNavigate)]
    pub fn on_navigate(listener: &Listener);
    #[wasm_bindgen(js_name = connectParent)]
    pub fn connect_parent(on_scenario: &Listener);

    #[wasm_bindgen(js_name = toggleTheme)]
    pub fn toggle_theme();
    #[wasm_bindgen(js_name = focusSoon)]
    pub fn focus_soon(selector: &str);
    #[wasm_bindgen(js_name = showSoon)]
    pub fn show_soon(selector: &str);
    #[wasm_bindgen(js_name = showStep)]
    pub fn show_step();
    #[wasm_bindgen(js_name = watchWidth)]
    pub fn watch_width(listener: &Listener);
    #[wasm_bindgen(js_name = messageOf)]
    fn message_of(error: &JsValue) -> String;
}

#[wasm_bindgen]
extern "C" {
    pub type CodeMirror;
    #[wasm_bindgen(method)]
    pub fn configure(this: &CodeMirror, label: &str, hint: &str, is_read_only: bool);
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &CodeMirror, text: &str);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &CodeMirror, json: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &CodeMirror, json: &str, takes_focus: bool);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &CodeMirror);
}

pub type Listener = Closure<dyn Fn(String)>;

/// A promise's text, nothing if it was called off, or a message for the user.
pub fn text(settled: Result<JsValue, JsValue>) -> Result<Option<String>, String> {
    settled
        .map(|value| value.as_string())
        .map_err(|error| message_of(&error))
}

/// The browser prints and parses JSON, which spares the page the code for both.
pub fn json(value: &impl serde::Serialize) -> String {
    let value = value.serialize(&serde_wasm_bindgen::Serializer::json_compatible());
    let text = value.ok().and_then(|value| JSON::stringify(&value).ok());
    text.map(String::from).unwrap_or_default()
}

pub fn from_json<T: serde::de::DeserializeOwned>(text: &str) -> Result<T, String> {
    let parsed = JSON::parse(text).map_err(|error| message_of(&error))?;
    serde_wasm_bindgen::from_value(parsed).map_err(|error| error.to_string())
}
