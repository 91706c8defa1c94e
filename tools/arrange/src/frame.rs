//! Makes the code that opens and closes a stack frame the same in most functions.

use crate::{function::Function, lifetimes::lifetimes};
use wasm_encoder::{Instruction::*, ValType};

const STACK_POINTER: u32 = 0;
/// Most frames are enlarged to one of these sizes. The stack has room for that many times over.
const SIZES: [i32; 2] = [48, 256];

/// The positions of the instructions that put the two ends of a frame in locals.
#[derive(Default)]
pub struct Frame {
    pub top: Option<usize>,
    pub bottom: Option<usize>,
}

/// The compiler closes a frame by adding its size back. This keeps the caller's stack pointer
/// instead, so that the size is written once and can be rounded up.
pub fn regularise(function: &mut Function) -> Frame {
    let opening = function
        .code
        .windows(4)
        .enumerate()
        .find_map(|(at, code)| match code {
            [
                GlobalGet(STACK_POINTER),
                I32Const(size),
                I32Sub,
                LocalTee(_) | LocalSet(_),
            ] => Some((at, *size)),
            _ => None,
        });
    let Some((start, size)) = opening else {
        return Frame::default();
    };
    let Some(closings) = closings(function, start + 3, size) else {
        return Frame {
            top: None,
            bottom: Some(start + 3),
        };
    };

    let top = function.locals.len() as u32;
    function.locals.push(ValType::I32);
    for &at in closings.iter().rev() {
        function.code.splice(at..at + 3, [LocalGet(top)]);
    }
    let rounded = SIZES
        .into_iter()
        .find(|&usual| usual >= size)
        .unwrap_or(size);
    function
        .code
        .splice(start + 1..start + 2, [LocalTee(top), I32Const(rounded)]);
    Frame {
        top: Some(start + 1),
        bottom: Some(start + 4),
    }
}

/// Where the frame that is put in a local at `bottom` is closed. `None` if the function moves the
/// stack pointer or that local in any other way.
fn closings(function: &Function, bottom: usize, size: i32) -> Option<Vec<usize>> {
    let code = &function.code;
    let frame = lifetimes(function)
        .into_iter()
        .find(|one| one.mentions[0] == bottom)?;
    let reads = &frame.mentions[1..];
    let closings: Vec<usize> = (reads.iter().copied())
        .filter(|&at| matches!(code[at + 1..], [I32Const(added), I32Add, GlobalSet(STACK_POINTER), ..] if added == size))
        .collect();
    let moves = code
        .iter()
        .filter(|one| matches!(one, GlobalSet(STACK_POINTER)))
        .count();
    let is_constant =
        !frame.is_from_entry && reads.iter().all(|&at| matches!(code[at], LocalGet(_)));
    let is_opened = matches!(code[bottom..], [LocalTee(_), GlobalSet(STACK_POINTER), ..]);
    (is_constant && is_opened && moves == closings.len() + 1).then_some(closings)
}
