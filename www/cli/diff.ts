// The difference that a write makes, as a unified diff of YAML.

import { structuredPatch } from "diff";
import type { Diff } from "./engine.js";

/** The search takes time in step with the square of this. Past it, the changed stretch is shown as replaced whole. */
const MAX_EDITS = 2000;
const CONTEXT = 3;

/** An empty range is named by the line before it. */
const range = (start: number, length: number) => `${length === 0 ? start - 1 : start},${length}`;

function replacedWhole(before: string, after: string): string[] {
  const [old, fresh] = [before.split("\n").slice(0, -1), after.split("\n").slice(0, -1)];
  const most = Math.min(old.length, fresh.length);
  let [head, tail] = [0, 0];
  while (head < most && old[head] === fresh[head]) head++;
  while (head + tail < most && old.at(-1 - tail) === fresh.at(-1 - tail)) tail++;
  const side = (lines: string[], sign: string) => lines.slice(head, lines.length - tail).map((line) => sign + line);
  const [removed, added] = [side(old, "-"), side(fresh, "+")];
  return [`@@ -${range(head + 1, removed.length)} +${range(head + 1, added.length)} @@`, ...removed, ...added];
}

/** The hunks, line by line. */
export function hunks({ before, after }: Diff): string[] {
  const options = { context: CONTEXT, maxEditLength: MAX_EDITS };
  const patch = before && after && structuredPatch("", "", before, after, "", "", options);
  if (!patch) return replacedWhole(before, after);
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}
