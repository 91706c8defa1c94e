export const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** The median milliseconds of one call, over calls made for about `slice` milliseconds. */
export function timeOf(run, slice) {
  const samples = [];
  const deadline = performance.now() + slice;
  do {
    const start = performance.now();
    run();
    samples.push(performance.now() - start);
  } while (performance.now() < deadline);
  return median(samples);
}

/** Unless a caller says otherwise, a call this slow is not repeated: upstream takes up to a minute on long lists. */
const SLOW_MILLISECONDS = 2000;

/**
 * Takes `{ name: async (slice) => milliseconds }` and gives `{ name: each round's milliseconds }`.
 * The entries take turns, so that a busy moment on the machine falls on all alike. The first round only warms up.
 */
export async function interleaved(timers, { rounds, slice, slow = SLOW_MILLISECONDS }) {
  const entries = Object.entries(timers).map(([name, timer]) => ({ name, timer, samples: [] }));
  for (let round = 0; round <= rounds; round++) {
    for (const { timer, samples } of entries) {
      if (samples[0] > slow) continue;
      const milliseconds = await timer(slice);
      if (round > 0 || milliseconds > slow) samples.push(milliseconds);
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, samples]));
}

/**
 * How many times as long `a` takes as `b`, from the rounds of each. A shared machine changes speed from second to second,
 * so each round is held against its own: two medians may come from a fast and a slow stretch.
 */
export const ratio = (a, b) =>
  a.length === b.length ? median(a.map((time, round) => time / b[round])) : median(a) / median(b);
