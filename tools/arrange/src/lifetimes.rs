//! Splits a function's locals into lifetimes, and finds which of those cannot share a local.

use crate::flow::{Flow, Point};
use crate::function::Function;
use std::collections::HashSet;
use wasm_encoder::Instruction::{self, *};

/// The reads and writes of one local that a value can flow between.
#[derive(Default)]
pub struct Lifetime {
    pub local: u32,
    /// Positions in the code.
    pub mentions: Vec<usize>,
    /// The number of instructions after which its value is still to be read.
    pub length: usize,
    /// Whether it can read what the local starts with: an argument, or zero.
    pub is_from_entry: bool,
    /// The lifetimes that it overlaps, by their position in the list.
    pub rivals: Vec<usize>,
}

pub fn lifetimes(function: &Function) -> Vec<Lifetime> {
    let code = &function.code;
    let flow = Flow::of(code);
    let mut mentions = vec![vec![]; function.locals.len()];
    for (at, instruction) in code.iter().enumerate() {
        if let LocalGet(local) | LocalSet(local) | LocalTee(local) = instruction {
            mentions[*local as usize].push(at);
        }
    }

    let mut all: Vec<Lifetime> = vec![];
    let mut live_after = vec![vec![]; code.len()];
    for (local, mentions) in (0..).zip(mentions) {
        let (needed, mut traced) = (flow.needed_before(code, local, &mentions), HashSet::new());
        for &start in &mentions {
            if traced.contains(&Point::of_mention(code, start)) {
                continue;
            }
            let points = flow.connected(code, local, &needed, Point::of_mention(code, start));
            let mut lifetime = Lifetime {
                local,
                is_from_entry: points.contains(&Point::Before(0)),
                ..Default::default()
            };
            lifetime.mentions.extend(
                mentions
                    .iter()
                    .filter(|&&at| points.contains(&Point::of_mention(code, at))),
            );
            for point in &points {
                if let Point::After(at) = *point {
                    live_after[at].push(all.len());
                    lifetime.length += 1;
                }
            }
            traced.extend(points);
            all.push(lifetime);
        }
    }
    note_rivals(&mut all, code, &live_after);
    all
}

/// Two that overlap are both there at the entry, or one is written while the other is live.
fn note_rivals(all: &mut [Lifetime], code: &[Instruction], live_after: &[Vec<usize>]) {
    let at_entry: Vec<usize> = (0..all.len())
        .filter(|&one| all[one].is_from_entry)
        .collect();
    for one in 0..all.len() {
        let writes = all[one]
            .mentions
            .iter()
            .filter(|&&at| !matches!(code[at], LocalGet(_)));
        let mut others: Vec<usize> = writes.flat_map(|&at| &live_after[at]).copied().collect();
        if all[one].is_from_entry {
            others.extend(&at_entry);
        }
        for other in others.into_iter().filter(|&other| other != one) {
            all[one].rivals.push(other);
            all[other].rivals.push(one);
        }
    }
}
