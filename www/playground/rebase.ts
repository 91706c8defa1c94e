// Undo as a three-way merge: a change is taken back, and what has been typed since stays.

import { later } from "./later.js";

type Members = Record<string, unknown>;
type Document = Members & { steps: Members[] };

/** Lines `from` up to `to` of a text give way to `lines`. */
interface Hunk {
  from: number;
  to: number;
  lines: string[];
}

/** Comparing takes the square of the differing lines. Past this many, or until jsdiff arrives, all count as differing. */
const MAX_EDIT_LENGTH = 1000;

function hunks(base: string[], text: string): Hunk[] {
  const lines = text.split("\n");
  const parts = later?.diffArrays(base, lines, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [{ from: 0, to: base.length, lines }];
  const all: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of parts) {
    const to = added ? at : at + value.length;
    if (added || removed) {
      const { from = at, lines = [] } = (all.at(-1)?.to === at && all.pop()) || {};
      all.push({ from, to, lines: added ? lines.concat(value) : lines });
    }
    at = to;
  }
  return all;
}

/** The text with the edits of both, or nothing if they are to the same lines. */
function mergeLines(base: string, ours: string, theirs: string): string | undefined {
  const old = base.split("\n");
  const all = [...hunks(old, theirs), ...hunks(old, ours)].sort((a, b) => a.from - b.from || a.to - b.to);
  const pieces: string[][] = [];
  let at = 0;
  for (const [index, hunk] of all.entries()) {
    if (JSON.stringify(hunk) === JSON.stringify(all[index - 1])) continue;
    if (hunk.from < at) return undefined;
    pieces.push(old.slice(at, hunk.from), hunk.lines);
    at = hunk.to;
  }
  return [...pieces, old.slice(at)].flat().join("\n");
}

function mergeMembers(base: Members, ours: Members, theirs: Members, onOverlap: () => void): Members {
  const merged = (key: string) => {
    const values = [base[key], ours[key], theirs[key]];
    const [was, own, other] = values.map((value) => JSON.stringify(value));
    if (own === was) return theirs[key];
    if (other === was || other === own) return ours[key];
    const areTexts = values.every((value) => typeof value === "string");
    const text = areTexts ? mergeLines(...(values as [string, string, string])) : undefined;
    // The page itself takes out and puts back notes, and to pick an object is no edit.
    if (text === undefined && key !== "note" && key !== "pick") onOverlap();
    return text ?? ours[key];
  };
  return Object.fromEntries(Object.keys({ ...ours, ...theirs }).map((key) => [key, merged(key)]));
}

/**
 * Makes to the document `ours` the change from `base` to `theirs`. All are JSON, and the first two have the same steps.
 * `sources` has the index among those of each step of `theirs`, or -1.
 *
 * Returns the JSON of the new document, and of how many members kept their value because both had changed it.
 */
export function rebase(baseJson: string, oursJson: string, theirsJson: string, sources: Int32Array): string {
  const [base, ours, theirs] = [baseJson, oursJson, theirsJson].map((json) => JSON.parse(json)) as [
    Document,
    Document,
    Document,
  ];
  let overlaps = 0;
  const onOverlap = () => void overlaps++;
  const steps = theirs.steps.map((step, index) => {
    const source = sources[index] ?? -1;
    const [was, own] = [base.steps[source], ours.steps[source]];
    if (!was || !own) return step;
    const merged = mergeMembers(was, own, step, onOverlap);
    // A read that was chosen since counts steps in an order that no longer holds.
    if (own.readAt !== was.readAt && typeof own.readAt === "number") {
      const earlier = Array.from({ length: own.readAt }, (_, at) => sources.indexOf(at));
      merged.readAt = Math.min((earlier.findLast((at) => at >= 0) ?? -1) + 1, index);
    }
    return merged;
  });
  const start = (document: Document) => ({ ...document, steps: [] });
  return JSON.stringify([{ ...mergeMembers(start(base), start(ours), start(theirs), onOverlap), steps }, overlaps]);
}
