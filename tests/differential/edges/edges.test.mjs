// Replays what each release's server said of the cases beside this file. record.mjs asks it again.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { test } from "node:test";
import * as engine from "fieldlens";
import { replay } from "../judge/replay.mjs";
import { readRecording } from "../recording.mjs";

for (const file of readdirSync(new URL(".", import.meta.url)).filter((name) => name.endsWith(".jsonl.gz"))) {
  test(`rare refusals and warnings are the server's: ${file}`, () => {
    const { passed, failures, disclaimed } = replay(engine, readRecording(new URL(file, import.meta.url)));
    assert.deepEqual(
      failures.map(({ name, turn, kind }) => `${name} step ${turn}: ${kind}`),
      [],
    );
    assert.ok(passed > 350 && disclaimed.length <= 10, `${passed} passed, and ${disclaimed.length} were disclaimed`);
  });
}
