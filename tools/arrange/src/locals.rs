//! Numbers locals alike in all functions. A compiler numbers them from the last parameter on, so
//! the same code has other bytes in a function that takes one more.

use crate::{frame::Frame, function::Function, lifetimes::lifetimes};
use std::cmp::Reverse;
use wasm_encoder::{Instruction::*, ValType};

/// The least number of a local that is no parameter. Few functions have more parameters.
const FIRST: usize = 8;
/// Locals are declared this many at a time, so that most functions declare the same.
const DECLARED: usize = 16;

pub fn renumber(function: &mut Function, frame: &Frame) {
    let (parameters, all) = (function.parameters, lifetimes(function));
    let (first, pinned) = (FIRST.max(parameters), [frame.top, frame.bottom]);
    let mut types: Vec<_> = function.locals[..parameters]
        .iter()
        .copied()
        .map(Some)
        .collect();

    // Short and busy lifetimes choose first, and so have the same numbers everywhere.
    let mut turns: Vec<_> = all.iter().enumerate().collect();
    turns.sort_by_key(|(_, lifetime)| {
        let is_usual = function.locals[lifetime.local as usize] == ValType::I32;
        Reverse((
            is_usual,
            1000 * lifetime.mentions.len() / (lifetime.length + 1),
        ))
    });

    let mut numbers = vec![None; all.len()];
    for (one, lifetime) in turns {
        let local = lifetime.local as usize;
        let of_type = function.locals[local];
        let is_free = |number: usize| {
            types
                .get(number)
                .copied()
                .flatten()
                .is_none_or(|held| held == of_type)
                && lifetime
                    .rivals
                    .iter()
                    .all(|&rival| numbers[rival] != Some(number))
        };
        let is_pinned = |at: &Option<usize>| at.is_some_and(|at| lifetime.mentions.contains(&at));
        let mut number = first + pinned.len();
        if lifetime.is_from_entry && local < parameters {
            number = local;
        } else if let Some(rank) = pinned.iter().position(is_pinned) {
            number = first + rank;
        } else {
            while !is_free(number) {
                number += 1;
            }
        }

        numbers[one] = Some(number);
        types.resize(types.len().max(number + 1), None);
        types[number] = Some(of_type);
        for &at in &lifetime.mentions {
            if let LocalGet(index) | LocalSet(index) | LocalTee(index) = &mut function.code[at] {
                *index = number as u32;
            }
        }
    }

    function.locals = types
        .iter()
        .map(|held| held.unwrap_or(ValType::I32))
        .collect();
    let declared = &function.locals[parameters..];
    if declared.iter().all(|&one| one == ValType::I32) {
        let count = declared.len().max(1).next_multiple_of(DECLARED);
        function.locals.resize(parameters + count, ValType::I32);
    }
}
