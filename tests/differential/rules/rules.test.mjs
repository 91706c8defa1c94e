// Replays what real servers said of random CEL rules. To record it again, for each release:
//   KUBERNETES=1.37 tools/cluster.sh node tests/differential/rules/run.mjs --record tests/differential/rules/1.37.json.gz
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import * as engine from "fieldlens";
import { judge } from "./trials.mjs";

const folder = new URL(".", import.meta.url);

for (const file of readdirSync(folder).filter((name) => name.endsWith(".json.gz"))) {
  const { kubernetes, trials } = JSON.parse(gunzipSync(readFileSync(new URL(file, folder))));
  test(`rules compile, cost and run as on ${kubernetes}`, () => {
    const { disagreements, unchecked } = judge(engine, trials, kubernetes);
    assert.deepEqual(disagreements, []);
    assert.ok(trials.length > 1000 && unchecked < trials.length / 100, `${unchecked} are not checked`);
  });
}
