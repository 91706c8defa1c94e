import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { create } from "fieldlens";

const recording = readFileSync(new URL("../../core/tests/scenarios/formats.jsonl", import.meta.url), "utf8");
const scenarios = recording.trim().split("\n").map(JSON.parse);
const { documents, steps } = scenarios.find(({ scenario }) => scenario.name.includes("default, prune and validate"));

test("an OpenAPI v3 document is said to hold less than the CRD only where that can show", () => {
  const [schema, { body }] = [documents["OpenAPI v3"], steps[0]];
  const otherVersion = JSON.parse(JSON.stringify(schema).replaceAll('"version":"v1"', '"version":"v2"'));
  const warns = (schema, spec) =>
    create({ schema, object: { ...body, spec } })
      .warnings.join()
      .includes("Give the CRD");
  assert.equal(warns(schema, { b: "x" }), false);
  assert.equal(warns(schema, { b: "long" }), true);
  assert.equal(warns([schema, otherVersion], { b: "x" }), true);
});
