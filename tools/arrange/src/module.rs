//! Reads a module's functions, and writes it with them in another order.

use crate::{Result, function::Function};
use std::convert::Infallible;
use wasm_encoder::reencode::{self, Reencode, utils};
use wasm_encoder::{CodeSection, FunctionSection, Instruction, MemArg, ValType};
use wasmparser::{
    CodeSectionReader, FunctionBody, FunctionSectionReader, Parser, Payload, TypeRef,
};

type Reencoded<T> = std::result::Result<T, reencode::Error>;

pub struct Module<'a> {
    wasm: &'a [u8],
    /// Imported functions are numbered before the module's own.
    imported: u32,
    pub functions: Vec<Function<'a>>,
}

impl<'a> Module<'a> {
    pub fn read(wasm: &'a [u8]) -> Result<Self> {
        let (mut imported, mut functions) = (0, vec![]);
        let (mut types, mut type_indexes) = (vec![], vec![]);
        for payload in Parser::new(0).parse_all(wasm) {
            match payload? {
                Payload::TypeSection(section) => {
                    for signature in section.into_iter_err_on_gc_types() {
                        types.push(Reader.val_types(signature?.params().to_vec())?);
                    }
                }
                Payload::ImportSection(section) => {
                    for import in section.into_imports() {
                        imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                    }
                }
                Payload::FunctionSection(section) => {
                    for type_index in section {
                        type_indexes.push(type_index?);
                    }
                }
                Payload::CodeSectionEntry(body) => {
                    let type_index = type_indexes[functions.len()];
                    functions.push(Reader.function(
                        type_index,
                        &types[type_index as usize],
                        &body,
                    )?);
                }
                _ => {}
            }
        }
        Ok(Self {
            wasm,
            imported,
            functions,
        })
    }

    /// `order` lists each of `functions` once, by its position there.
    pub fn write(&self, order: &[usize]) -> Result<Vec<u8>> {
        let mut indexes: Vec<u32> = (0..self.imported).chain(order.iter().map(|_| 0)).collect();
        for (index, &position) in (self.imported..).zip(order) {
            indexes[self.imported as usize + position] = index;
        }
        let functions = order
            .iter()
            .map(|&position| &self.functions[position])
            .collect();
        let mut written = wasm_encoder::Module::new();
        Writer { functions, indexes }.parse_core_module(&mut written, Parser::new(0), self.wasm)?;
        Ok(written.finish())
    }
}

struct Reader;

impl Reader {
    fn function<'a>(
        &mut self,
        type_index: u32,
        parameters: &[ValType],
        body: &FunctionBody<'a>,
    ) -> Result<Function<'a>> {
        let (mut locals, mut code) = (parameters.to_vec(), vec![]);
        for group in body.get_locals_reader()? {
            let (count, of_type) = group?;
            locals.extend(vec![self.val_type(of_type)?; count as usize]);
        }
        for operator in body.get_operators_reader()? {
            code.push(self.instruction(operator?)?);
        }
        Ok(Function {
            type_index,
            parameters: parameters.len(),
            locals,
            code,
        })
    }
}

impl Reencode for Reader {
    type Error = Infallible;

    /// Alignment is only a hint, and every access may give the least.
    fn mem_arg(&mut self, argument: wasmparser::MemArg) -> Reencoded<MemArg> {
        Ok(MemArg {
            align: 0,
            ..utils::mem_arg(self, argument)?
        })
    }
}

struct Writer<'m, 'a> {
    functions: Vec<&'m Function<'a>>,
    /// Each function's new index, by its old one.
    indexes: Vec<u32>,
}

impl Reencode for Writer<'_, '_> {
    type Error = Infallible;

    fn function_index(&mut self, old: u32) -> Reencoded<u32> {
        Ok(self.indexes[old as usize])
    }

    fn parse_function_section(
        &mut self,
        section: &mut FunctionSection,
        _: FunctionSectionReader,
    ) -> Reencoded<()> {
        for function in &self.functions {
            section.function(function.type_index);
        }
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        section: &mut CodeSection,
        _: CodeSectionReader,
    ) -> Reencoded<()> {
        for &function in &self.functions {
            let mut function = function.clone();
            for instruction in &mut function.code {
                if let Instruction::Call(index) | Instruction::RefFunc(index) = instruction {
                    *index = self.indexes[*index as usize];
                }
            }
            section.function(&function.encode());
        }
        Ok(())
    }
}
