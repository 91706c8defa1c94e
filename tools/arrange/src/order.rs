//! Puts functions with similar code side by side.

use std::collections::VecDeque;

/// The length of the runs of bytes that functions are compared by.
const RUN: usize = 6;
/// A run that more functions have is within reach wherever a function goes.
const COMMON: usize = 400;
/// Lengths in bytes, each with its weight. The first is a little under how far back gzip looks,
/// and the others reward a nearer repeat, which takes fewer bits to refer to.
const WINDOWS: [(usize, f64); 3] = [(28_000, 1.0), (4_000, 0.4), (400, 0.4)];

/// Each next function is the one that has most in common with those just before.
pub fn by_likeness(bodies: &[Vec<u8>]) -> Vec<usize> {
    let runs = Runs::of(bodies);
    let mut windows = WINDOWS.map(|(size, weight)| Window {
        size,
        weight,
        inside: VecDeque::new(),
        filled: 0,
        counts: vec![0; runs.holders.len()],
    });
    let mut scores = vec![0.0_f64; bodies.len()];
    let (mut left, mut order): (Vec<usize>, _) = ((0..bodies.len()).collect(), vec![]);
    while let Some(best) =
        (0..left.len()).max_by(|&a, &b| scores[left[a]].total_cmp(&scores[left[b]]))
    {
        let body = left.swap_remove(best);
        for window in &mut windows {
            window.push(body, &runs, &mut scores);
        }
        order.push(body);
    }
    order
}

/// The runs of bytes that functions share.
struct Runs {
    /// The functions that have each run.
    holders: Vec<Vec<usize>>,
    /// The runs that each function has.
    of_body: Vec<Vec<usize>>,
    sizes: Vec<usize>,
}

impl Runs {
    fn of(bodies: &[Vec<u8>]) -> Self {
        let number = |bytes: &[u8]| {
            bytes
                .iter()
                .fold(0, |sum, &byte| sum << 8 | u64::from(byte))
        };
        let mut all: Vec<(u64, usize)> = (bodies.iter().enumerate())
            .flat_map(|(body, code)| code.windows(RUN).map(move |bytes| (number(bytes), body)))
            .collect();
        all.sort_unstable();
        all.dedup();
        let holders: Vec<Vec<usize>> = (all.chunk_by(|a, b| a.0 == b.0))
            .filter(|same| (2..=COMMON).contains(&same.len()))
            .map(|same| same.iter().map(|&(_, body)| body).collect())
            .collect();
        let mut of_body = vec![vec![]; bodies.len()];
        for (run, holders) in holders.iter().enumerate() {
            for &body in holders {
                of_body[body].push(run);
            }
        }
        let sizes = bodies.iter().map(Vec::len).collect();
        Self {
            holders,
            of_body,
            sizes,
        }
    }
}

/// The functions that were placed last.
struct Window {
    size: usize,
    weight: f64,
    inside: VecDeque<usize>,
    filled: usize,
    /// How many of them have each run.
    counts: Vec<i32>,
}

impl Window {
    fn push(&mut self, body: usize, runs: &Runs, scores: &mut [f64]) {
        self.inside.push_back(body);
        self.filled += runs.sizes[body];
        self.count(body, 1, runs, scores);
        while let Some(&oldest) = self.inside.front()
            && self.filled - runs.sizes[oldest] > self.size
        {
            self.inside.pop_front();
            self.filled -= runs.sizes[oldest];
            self.count(oldest, -1, runs, scores);
        }
    }

    /// A function's score is the share of it that the windows hold. A rare run counts for more,
    /// since it has fewer chances to be matched.
    fn count(&mut self, body: usize, change: i32, runs: &Runs, scores: &mut [f64]) {
        for &run in &runs.of_body[body] {
            let (was_absent, holders) = (self.counts[run] == 0, &runs.holders[run]);
            self.counts[run] += change;
            if was_absent || self.counts[run] == 0 {
                let weight = self.weight * f64::from(change) / (holders.len() as f64).powf(0.25);
                for &holder in holders {
                    scores[holder] += weight / (runs.sizes[holder] + 3 * RUN) as f64;
                }
            }
        }
    }
}
