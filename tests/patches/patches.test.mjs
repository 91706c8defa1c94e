import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { replay } from "../differential/judge/replay.mjs";
import { readRecording } from "../differential/recording.mjs";
import { CASES } from "./cases.mjs";

const recorded = [...readRecording(new URL("recorded.jsonl.gz", import.meta.url))];

test("every case has been recorded", () => {
  const sizes = Object.entries(CASES).map(([name, writes]) => [name, writes.length]);
  assert.deepEqual(
    recorded.map(({ name, steps }) => [name, steps.length]),
    sizes,
  );
});

for (const one of recorded) {
  test(one.name, () => {
    const { failures, unpredicted } = replay(engine, [one]);
    assert.deepEqual([...failures.map(({ request, ...failure }) => failure), ...unpredicted], []);
  });
}
