// The difference that a write makes, as a unified diff of YAML.

import { type StructuredPatchHunk, structuredPatch } from "diff";
import type { Diff } from "./engine.js";

/** The search takes time in step with the square of this. Past it, the changed stretch is shown as replaced whole. */
const MAX_EDITS = 2000;
const CONTEXT = 3;
const MAX_PLAIN_EDITS = 20;

/** An empty range is named by the line before it. */
const range = (start: number, length: number) => `${length === 0 ? start - 1 : start},${length}`;

const header = ({ oldStart, oldLines, newStart, newLines }: Omit<StructuredPatchHunk, "lines">) =>
  `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n`;

const signed = (sign: string, lines: string[]) => (lines.length > 0 ? `${sign}${lines.join(`\n${sign}`)}\n` : "");

function replacedWhole(old: string[], fresh: string[]): string {
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const [removed, added] = [old.slice(head, old.length - tail), fresh.slice(head, fresh.length - tail)];
  const ranges = { oldStart: head + 1, oldLines: removed.length, newStart: head + 1, newLines: added.length };
  return header(ranges) + signed("-", removed) + signed("+", added);
}

/**
 * The hunks that a search would find, where none is needed because each line that differs is nowhere on the other side.
 * That holds for most writes, which give a few fields new values.
 */
function withoutSearch(old: string[], fresh: string[]): StructuredPatchHunk[] | undefined {
  const found: StructuredPatchHunk[] = [];
  const addContext = (start: number, end: number) =>
    found.at(-1)?.lines.push(...old.slice(start, end).map((line) => ` ${line}`));
  // `shown` is the old line after the last edit.
  let [from, to, shown] = [0, 0, 0];
  for (let edits = 0; edits <= MAX_PLAIN_EDITS; edits++) {
    for (; from < old.length && old[from] === fresh[to]; from++) to++;
    const [was, is] = [old[from], fresh[to]];
    if (was === undefined && is === undefined) {
      addContext(shown, shown + CONTEXT);
      const count = (lines: string[], other: string) => lines.filter((line) => line[0] !== other).length;
      return found.map((hunk) => ({ ...hunk, oldLines: count(hunk.lines, "+"), newLines: count(hunk.lines, "-") }));
    }
    if (edits === 0 || from - shown > 2 * CONTEXT) {
      addContext(shown, shown + CONTEXT);
      shown = Math.max(from - CONTEXT, 0);
      found.push({ oldStart: shown + 1, oldLines: 0, newStart: shown + 1 + to - from, newLines: 0, lines: [] });
    }
    addContext(shown, from);
    if (was !== undefined && !fresh.includes(was)) found.at(-1)?.lines.push(`-${old[from++]}`);
    else if (is !== undefined && !old.includes(is)) found.at(-1)?.lines.push(`+${fresh[to++]}`);
    else break;
    shown = from;
  }
  return undefined;
}

/** The hunks as one text, since a dump's diffs may have a million lines. Each line ends with a break. */
export function hunks(diff: Diff | undefined): string {
  if (!diff) return "";
  const { before, after } = diff;
  const [old, fresh] = [before.split("\n").slice(0, -1), after.split("\n").slice(0, -1)];
  const options = { context: CONTEXT, maxEditLength: MAX_EDITS };
  const search = () => structuredPatch("", "", before, after, "", "", options)?.hunks;
  const found = before && after && (withoutSearch(old, fresh) ?? search());
  return found ? found.map((hunk) => header(hunk) + signed("", hunk.lines)).join("") : replacedWhole(old, fresh);
}
