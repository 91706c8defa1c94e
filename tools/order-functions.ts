// Names the functions of a wasm file, in place, so that wasm-opt's --reorder-functions-by-name puts those with similar
// code side by side, which gzip rewards. The file must have no names yet. Usage: node - FILE
import { appendFileSync, readFileSync } from "node:fs";

const [CUSTOM_SECTION, IMPORT_SECTION, CODE_SECTION, FUNCTION_NAMES] = [0, 2, 10, 1];
/** A little under how far back gzip looks. */
const WINDOW = 28_000;
/** The length of the runs of bytes that functions are compared by. */
const RUN = 6;
/** A run that more functions have is within reach wherever a function goes. */
const COMMON = 400;

/** Reads the few shapes of the binary format that lead to the code. */
class Reader {
  constructor(private rest: Buffer) {}

  number(): number {
    const length = this.rest.findIndex((byte) => byte < 0x80) + 1;
    return this.take(length).reduceRight((sum, byte) => sum * 0x80 + (byte & 0x7f), 0);
  }

  sized(): Buffer {
    return this.take(this.number());
  }

  section(id: number): Reader {
    while (this.rest.length) {
      const [found, content] = [this.number(), this.sized()];
      if (found === id) return new Reader(content);
    }
    throw new Error(`the module has no section ${id}`);
  }

  private take(length: number): Buffer {
    const taken = this.rest.subarray(0, length);
    this.rest = this.rest.subarray(length);
    return taken;
  }
}

const number = (value: number): number[] => (value < 0x80 ? [value] : [(value & 0x7f) | 0x80, ...number(value >> 7)]);
const sized = (bytes: number[]): number[] => number(bytes.length).concat(bytes);
const text = (name: string): number[] => sized([...Buffer.from(name)]);

interface Body {
  index: number;
  size: number;
  runs: Run[];
  /** How much of it the window holds. A rare run counts for more, since it has fewer chances to be matched. */
  score: number;
}

interface Run {
  holders: Body[];
  inWindow: number;
}

function withRuns(codes: Buffer[]): Body[] {
  const runs = new Map<number, Run>();
  return codes.map((code, index) => {
    const body: Body = { index, size: code.length, runs: [], score: 0 };
    for (let start = 0; start + RUN <= code.length; start++) {
      const bytes = code.readUIntLE(start, RUN);
      const run = runs.get(bytes) ?? { holders: [], inWindow: 0 };
      if (run.holders.at(-1) === body) continue;
      runs.set(bytes, run);
      run.holders.push(body);
      body.runs.push(run);
    }
    return body;
  });
}

/** Takes a function into the window, or out of it. */
function move({ runs }: Body, change: 1 | -1): void {
  for (const run of runs) {
    run.inWindow += change;
    const cameOrWent = run.inWindow === (change === 1 ? 1 : 0);
    if (!cameOrWent || run.holders.length > COMMON) continue;
    const weight = change / Math.sqrt(run.holders.length);
    for (const holder of run.holders) holder.score += weight / (holder.size + RUN);
  }
}

/** Each next function is the one that has most in common with those just before. */
function ordered(left: Body[]): Body[] {
  const [placed, window]: [Body[], Body[]] = [[], []];
  let filled = 0;
  while (left.length) {
    const next = left.reduce((best, body) => (body.score > best.score ? body : best));
    left.splice(left.indexOf(next), 1);
    placed.push(next);
    window.push(next);
    move(next, 1);
    filled += next.size;
    while (window[0] && filled - window[0].size > WINDOW) {
      filled -= window[0].size;
      move(window[0], -1);
      window.shift();
    }
  }
  return placed;
}

const file = process.argv[2] ?? "";
const sections = new Reader(readFileSync(file).subarray(8));
// Only functions are imported. They are numbered first.
const imported = sections.section(IMPORT_SECTION).number();
const code = sections.section(CODE_SECTION);
const bodies = ordered(withRuns(Array.from({ length: code.number() }, () => code.sized())));

const names = bodies
  .map(({ index }, rank) => ({ index: imported + index, name: `f${String(rank).padStart(6, "0")}` }))
  .sort((a, b) => a.index - b.index)
  .map(({ index, name }) => [...number(index), ...text(name)]);
const section = [...text("name"), FUNCTION_NAMES].concat(sized(number(names.length).concat(names.flat())));
appendFileSync(file, Buffer.from([CUSTOM_SECTION].concat(sized(section))));
