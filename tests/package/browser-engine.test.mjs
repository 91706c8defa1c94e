// The engine for browsers is compiled with other settings than Node's, and tools/arrange rewrites its code. So it also
// replays what real servers and tools did, and its explanations are held against those of Node's engine.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import * as forNode from "fieldlens";
import * as engine from "../../pkg/browser.js";
import { callOf, replay } from "../differential/judge/replay.mjs";
import { readRecording } from "../differential/recording.mjs";
import { replayRelease } from "../differential/releases/judge.mjs";
import { judge } from "../differential/rules/trials.mjs";

await engine.init(readFileSync(new URL("../../pkg/fieldlens.wasm", import.meta.url)));
const file = (name) => new URL(`../differential/${name}`, import.meta.url);
const cases = [...readRecording(file("fixtures/server.jsonl.gz")), ...readRecording(file("rare.jsonl.gz"))];

test("writes end as on the real server", () => {
  const { passed, failures } = replay(engine, cases);
  assert.deepEqual(
    failures.map(({ name, turn, kind }) => `${name} step ${turn}: ${kind}`),
    [],
  );
  assert.ok(passed > 1700);
});

test("CEL rules compile, cost and run as on the real server", () => {
  const { kubernetes, trials } = JSON.parse(gunzipSync(readFileSync(file("rules/1.37.json.gz"))));
  assert.deepEqual(judge(engine, trials, kubernetes).disagreements, []);
});

test("releases are rehearsed as they were deployed", () => {
  const releases = [...readRecording(file("releases/fixtures/recorded.jsonl.gz"))];
  assert.ok(releases.length > 0);
  for (const release of releases) assert.deepEqual(replayRelease(engine, release), [], release.name);
});

test("a float is read as ECMAScript reads it, to the nearest double", () => {
  const halfway = ["9007199254740993.0", "1.00000000000000011102230246251565404236316680908203125"];
  const texts = [...halfway, "0.0", "0.1", "5e-324", "2.4e-324", "2.2250738585072011e-308", "1.7976931348623157e308"];
  for (let seed = 0; seed < 2000; seed++) {
    const digits = BigInt(`0x${createHash("sha256").update(`${seed}`).digest("hex")}`).toString();
    texts.push(`0.${digits.slice(0, 1 + (seed % 40))}e${(seed % 620) - 320}`);
  }
  const [{ floats }] = engine.read(`{"floats": [${texts}]}`).objects;
  assert.deepEqual(floats.map(Number), texts.map(Number));
});

test("each case's last write is explained as under Node", () => {
  const answer = (of, { call, request }) => {
    try {
      return of[call]({ ...request, explain: true });
    } catch ({ name, message }) {
      return { name, message };
    }
  };
  for (const recorded of cases.filter(({ steps }) => steps.length)) {
    const call = callOf(recorded.steps.at(-1), recorded);
    assert.deepEqual(answer(engine, call), answer(forNode, call), recorded.name);
  }
});
