//! Follows a local's value through a function's control flow. It knows the branches of
//! WebAssembly 2.0, and `main` refuses a module that needs more.

use std::collections::HashSet;
use wasm_encoder::Instruction::{self, *};

/// A place next to the instruction at a position.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Point {
    Before(usize),
    After(usize),
}

impl Point {
    /// Where the local holds the value that an instruction reads or writes.
    pub fn of_mention(code: &[Instruction], at: usize) -> Self {
        match code[at] {
            LocalGet(_) => Self::Before(at),
            _ => Self::After(at),
        }
    }
}

fn writes(instruction: &Instruction, local: u32) -> bool {
    matches!(instruction, LocalSet(written) | LocalTee(written) if *written == local)
}

/// Which instructions can run just after and just before each.
pub struct Flow {
    next: Vec<Vec<usize>>,
    previous: Vec<Vec<usize>>,
}

impl Flow {
    pub fn of(code: &[Instruction]) -> Self {
        let mut next: Vec<Vec<usize>> = vec![vec![]; code.len()];
        // Backwards, a block's end is known before the branches to it. A loop's start is not.
        let mut enclosing: Vec<Enclosing> = vec![];
        for (at, instruction) in code.iter().enumerate().rev() {
            let labels = match instruction {
                Br(label) | BrIf(label) => vec![*label],
                BrTable(labels, default) => [labels, &[*default][..]].concat(),
                Else => vec![0],
                _ => vec![],
            };
            for label in labels {
                let target = enclosing.len() - 1 - label as usize;
                enclosing[target].branches.push(at);
            }
            let leaves = matches!(
                instruction,
                Br(_) | BrTable(..) | Else | Return | Unreachable
            );
            if !leaves && at + 1 < code.len() {
                next[at].push(at + 1);
            }
            match (instruction, enclosing.last_mut()) {
                (End, _) => enclosing.push(Enclosing {
                    end: at,
                    otherwise: at,
                    branches: vec![],
                }),
                (Else, Some(block)) => block.otherwise = at + 1,
                (Block(_) | Loop(_) | If(_), Some(block)) => {
                    let target = if matches!(instruction, Loop(_)) {
                        at
                    } else {
                        block.end
                    };
                    for &branch in &block.branches {
                        next[branch].push(target);
                    }
                    if matches!(instruction, If(_)) {
                        next[at].push(block.otherwise);
                    }
                    enclosing.pop();
                }
                _ => {}
            }
        }
        let mut previous = vec![vec![]; code.len()];
        for (at, targets) in next.iter().enumerate() {
            for &target in targets {
                previous[target].push(at);
            }
        }
        Self { next, previous }
    }

    /// The instructions from which a read of the local can be reached with no write between.
    pub fn needed_before(
        &self,
        code: &[Instruction],
        local: u32,
        mentions: &[usize],
    ) -> HashSet<usize> {
        let (mut needed, mut pending) = (HashSet::new(), mentions.to_vec());
        while let Some(at) = pending.pop() {
            if !writes(&code[at], local) && needed.insert(at) {
                pending.extend(&self.previous[at]);
            }
        }
        needed
    }

    /// The points that the local's value at `start` can come from or go to, and so on from those.
    pub fn connected(
        &self,
        code: &[Instruction],
        local: u32,
        needed: &HashSet<usize>,
        start: Point,
    ) -> HashSet<Point> {
        let (mut points, mut pending) = (HashSet::new(), vec![start]);
        while let Some(point) = pending.pop() {
            if !points.insert(point) {
                continue;
            }
            match point {
                Point::Before(at) => {
                    pending.extend(self.previous[at].iter().copied().map(Point::After));
                    if self.next[at].iter().any(|next| needed.contains(next)) {
                        pending.push(Point::After(at));
                    }
                }
                Point::After(at) => {
                    let next = self.next[at].iter().filter(|next| needed.contains(next));
                    pending.extend(next.copied().map(Point::Before));
                    if !writes(&code[at], local) {
                        pending.push(Point::Before(at));
                    }
                }
            }
        }
        points
    }
}

/// A block, loop or `if` whose start is yet to be met.
struct Enclosing {
    end: usize,
    /// Where an `if` goes on when its condition is false.
    otherwise: usize,
    branches: Vec<usize>,
}
