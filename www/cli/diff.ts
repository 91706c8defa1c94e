// The difference that a write makes, as a unified diff of YAML.

import { structuredPatch } from "diff";
import { type JsonObject, toYaml } from "./engine.js";
import { isMap } from "./objects.js";
import { maskObject } from "./secrets.js";

export interface DiffOptions {
  isMasked: boolean;
  showManagedFields: boolean;
}

/** The search takes time in step with the square of this. Past it, the changed stretch is shown as replaced whole. */
const MAX_EDITS = 2000;
const CONTEXT = 3;

/** Leaves out what the server makes up, and so cannot be predicted. */
function comparable(object: JsonObject, showManagedFields: boolean): JsonObject {
  if (!isMap(object.metadata)) return object;
  const { resourceVersion, uid, creationTimestamp, managedFields, ...metadata } = object.metadata;
  return { ...object, metadata: showManagedFields ? { ...metadata, managedFields } : metadata };
}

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

/** The hunks, line by line. There are none if nothing that is shown differs. */
export function diff(before: JsonObject | undefined, after: JsonObject, options: DiffOptions): string[] {
  const side = (object: JsonObject, other: JsonObject | undefined, label: string) =>
    toYaml(comparable(options.isMasked ? maskObject(object, other, label) : object, options.showManagedFields));
  const [old, fresh] = [before ? side(before, after, "before") : "", side(after, before, "after")];
  if (old === fresh) return [];
  const patch = old && structuredPatch("", "", old, fresh, "", "", { context: CONTEXT, maxEditLength: MAX_EDITS });
  if (!patch) return replacedWhole(old, fresh);
  return patch.hunks.flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
    `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
    ...lines,
  ]);
}
