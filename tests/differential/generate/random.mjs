const mix = (seed, n) => {
  let h = Math.imul(seed ^ (seed >>> 16), 0x7feb352d) + Math.imul(n + 1, 0x9e3779b9);
  h = Math.imul(h ^ (h >>> 15), 0x846ca68b);
  return (h ^ (h >>> 16)) >>> 0;
};
const hash = (seed, key) => [...String(key)].reduce((h, letter) => mix(h, letter.charCodeAt(0)), seed);
const unit = (bits) => mix(bits, 0) / 2 ** 32;

/**
 * Seeded choices that depend on where they are made, not on what was chosen elsewhere.
 * Variants of one source agree on all but a `drift` share of their choices, as the manifests of one object do.
 */
export class Random {
  #draws = 0;

  constructor(seed, { variant = 0, drift = 0, frozen = false } = {}) {
    Object.assign(this, { seed, variant, drift, frozen });
  }

  at(key) {
    return new Random(hash(this.seed, key), { ...this, variant: hash(this.variant, key) });
  }

  with(settings) {
    return new Random(this.seed, { ...this, ...settings });
  }

  float() {
    const own = mix(this.variant, this.#draws);
    const shared = mix(this.seed, this.#draws++);
    return unit(!this.frozen && unit(own) < this.drift ? mix(own, 1) : shared);
  }

  chance(probability) {
    return this.float() < probability;
  }

  int(low, high) {
    return low + Math.floor(this.float() * (high - low + 1));
  }

  pick(items) {
    return items[this.int(0, items.length - 1)];
  }

  /** Picks a key of `{ key: weight }`. */
  weighted(weights) {
    const entries = Object.entries(weights).filter(([, weight]) => weight > 0);
    let left = this.float() * entries.reduce((sum, [, weight]) => sum + weight, 0);
    for (const [key, weight] of entries) {
      left -= weight;
      if (left < 0) return key;
    }
    return entries.at(-1)[0];
  }

  shuffled(items) {
    const ranked = items.map((item) => [this.float(), item]);
    return ranked.sort((a, b) => a[0] - b[0]).map(([, item]) => item);
  }
}
