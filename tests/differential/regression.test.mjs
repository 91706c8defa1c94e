// Replays a recording of the real server, so it needs none. To make a new one:
//   tools/cluster.sh node tests/differential/run.mjs --seed 4 --steps 1800 --record tests/differential/fixtures/server.jsonl.gz
import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { replay } from "./judge/replay.mjs";
import { readRecording } from "./recording.mjs";

const cases = [...readRecording(new URL("fixtures/server.jsonl.gz", import.meta.url))];
const kindOf = ({ name }) => name.split("-")[0];

for (const kind of new Set(cases.map(kindOf))) {
  test(`the engine answers as the server did: ${kind}`, () => {
    const { passed, failures } = replay(
      engine,
      cases.filter((recorded) => kindOf(recorded) === kind),
    );
    assert.deepEqual(
      failures.map(({ name, turn, kind }) => `${name} step ${turn}: ${kind}`),
      [],
    );
    assert.ok(passed > 0);
  });
}

// Steps of long runs in which the engine once differed. `run.mjs --keep FILE` adds to them.
test("the engine answers rare steps as the server did", () => {
  const { passed, failures } = replay(engine, readRecording(new URL("rare.jsonl.gz", import.meta.url)));
  assert.deepEqual(
    failures.map(({ name, turn, kind }) => `${name} step ${turn}: ${kind}`),
    [],
  );
  assert.ok(passed > 0);
});

test("hardly any step is set apart", () => {
  const { passed, disclaimed, undecidable } = replay(engine, cases);
  assert.ok(passed >= 1700 && disclaimed.length + undecidable.length <= 30, `${passed} passed`);
});
