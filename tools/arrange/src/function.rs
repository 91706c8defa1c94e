//! A function, as a list of instructions that can be edited.

use wasm_encoder::{Instruction, ValType};

#[derive(Clone)]
pub struct Function<'a> {
    pub type_index: u32,
    /// How many of the locals are parameters.
    pub parameters: usize,
    pub locals: Vec<ValType>,
    pub code: Vec<Instruction<'a>>,
}

impl Function<'_> {
    pub fn encode(&self) -> wasm_encoder::Function {
        let declared = self.locals[self.parameters..].iter().copied();
        let mut encoded = wasm_encoder::Function::new_with_locals_types(declared);
        for instruction in &self.code {
            encoded.instruction(instruction);
        }
        encoded
    }
}
