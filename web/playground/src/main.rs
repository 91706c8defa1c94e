//! The playground's page. It holds a document, asks the worker about it, and draws the replies.

mod app;
mod changes;
mod compare;
mod deploy;
mod editor;
mod field;
mod gallery;
mod host;
mod inputs;
mod lesson;
mod masthead;
mod navigation;
mod notes;
mod options;
mod overview;
mod ownership;
mod query;
mod raw;
mod saving;
mod server;
mod share;
mod state;
mod steps;
mod timeline;
mod undo;
mod verdict;
mod views;
mod widgets;

/// Faster than the default, and smaller.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn main() {
    yew::Renderer::<app::App>::new().render();
}
