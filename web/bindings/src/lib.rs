//! The engine behind `www/package/engine.ts`, which is its only caller: one export for each
//! operation.
//!
//! Options and reports cross through serde-wasm-bindgen, under the TypeScript types that
//! `typescript` generates from the Rust ones. Whole objects cross as JSON text, which is twice as
//! fast.

mod api;
mod audit;
mod boundary;
mod calls;
#[cfg(feature = "cluster")]
mod cluster;
#[cfg(feature = "commands")]
mod commands;
mod large;
mod rehearsal;
mod schemas;
#[cfg(test)]
mod typescript;

use wasm_bindgen::prelude::wasm_bindgen;

/// Faster than the default, and smaller.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r##"import type * as T from "#generated";"##;
