// The command line finds most diffs without a search. They must be those that the search finds.

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { structuredPatch } from "diff";
import { buildSync } from "esbuild";

const entry = fileURLToPath(new URL("../../www/cli/diff.ts", import.meta.url));
const [bundle] = buildSync({ entryPoints: [entry], bundle: true, format: "esm", write: false }).outputFiles;
const { hunks } = await import(`data:text/javascript;base64,${Buffer.from(bundle.contents).toString("base64")}`);

test("the hunks are jsdiff's", () => {
  let seed = 1;
  const below = (limit) => {
    seed = (seed * 48271) % 2147483647;
    return seed % limit;
  };
  for (let round = 0; round < 3000; round++) {
    // Few different lines make many repeats.
    const variety = [3, 30, 3000][round % 3];
    const old = Array.from({ length: 1 + below(40) }, () => `old ${below(variety)}\n`);
    const edits = [(line) => [line, `new ${below(5)}\n`], () => [], () => [`new ${below(5)}\n`], () => [old[0]]];
    const fresh = old.flatMap((line) => edits[below(30)]?.(line) ?? [line]);
    const [before, after] = [old.join(""), fresh.join("")];
    if (!after) continue;
    const expected = structuredPatch("", "", before, after, "", "", { context: 3 }).hunks.flatMap((hunk) => [
      `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
      ...hunk.lines,
    ]);
    assert.deepEqual(hunks({ before, after }).split("\n"), [...expected, ""], JSON.stringify({ before, after }));
  }
});
