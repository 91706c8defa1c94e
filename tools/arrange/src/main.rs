//! Rearranges a wasm file in place, so that gzip finds more repeats in it. What the module
//! computes stays the same. Usage: fieldlens-arrange FILE

mod flow;
mod frame;
mod function;
mod lifetimes;
mod locals;
mod module;
mod order;

use std::{env, error::Error, fs};
use wasmparser::{Validator, WasmFeatures};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let file = env::args().nth(1).ok_or("usage: fieldlens-arrange FILE")?;
    let wasm = fs::read(&file)?;
    let mut module = module::Module::read(&wasm)?;
    for function in &mut module.functions {
        let frame = frame::regularise(function);
        locals::renumber(function, &frame);
    }
    let bodies: Vec<_> = (module.functions.iter())
        .map(|function| function.encode().into_raw_body())
        .collect();
    let arranged = module.write(&order::by_likeness(&bodies))?;
    Validator::new_with_features(WasmFeatures::WASM2).validate_all(&arranged)?;
    Ok(fs::write(file, arranged)?)
}
