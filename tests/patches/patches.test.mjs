import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { callOf, replay, send } from "../differential/judge/replay.mjs";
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

/** Listed in docs/fidelity.md. The refusal itself agrees. */
const NOT_MODELLED = { "json: another version": ['warning missed: unknown field "…"'] };

for (const one of recorded) {
  test(one.name, () => {
    const failures = replay(engine, [one]).failures.map(({ request, ...failure }) => failure);
    assert.deepEqual(
      failures.map(({ kind }) => kind),
      NOT_MODELLED[one.name] ?? [],
      JSON.stringify(failures),
    );
  });
}

test("kubectl's order is said to be unknown for a long list with a repeated key, and for no other", () => {
  const caveats = (title) => {
    const one = recorded.find(({ name }) => name === `client-side: ${title}`);
    const { call, request } = callOf(one.steps[1], one);
    return send(engine, call, request)
      .caveats.map(({ message }) => message)
      .join();
  };
  assert.match(
    caveats("repeated keys in a long list"),
    /^\.spec\.template\.spec\.containers\[0\]\.env has more than 12/,
  );
  assert.equal(caveats("repeated keys"), "");
});

test("a patch of nothing names no object in its 404", () => {
  for (const patch of [{}, { apiVersion: "v1", kind: "ConfigMap" }]) {
    const { status } = engine.patch({ patch, type: "merge" });
    assert.deepEqual([status.code, status.message], [404, "the server could not find the requested resource"]);
  }
});
