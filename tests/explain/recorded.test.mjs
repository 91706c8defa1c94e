// What must hold of every explanation, checked over a sample of recorded requests with commented YAML as inputs.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { committedCases } from "../differential/fixtures.mjs";
import { isNested } from "../differential/json.mjs";
import { callOf, send } from "../differential/judge/replay.mjs";

const SAMPLE = 300;
const TEXTS = ["config", "object", "patch", "live", "schema"];
const COMMENTS = ["# first", "# of the version", "# last"];

/** Block YAML, written here so that the test does not depend on our own emitter. */
function block(value, indent) {
  const entries = isNested(value) ? Object.entries(value) : [];
  if (!entries.length) return ` ${JSON.stringify(value).replace(/[\u007f-\u009f\u2028\u2029\ufeff]/g, escaped)}`;
  const lead = (key) => (Array.isArray(value) ? "-" : `${block(key).trim()}:`);
  return entries.map(([key, member]) => `\n${indent}${lead(key)}${block(member, `${indent}  `)}`).join("");
}

const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;

function commented(value) {
  if (!isNested(value)) return value;
  const [first, version, last] = COMMENTS;
  const text = block(value, "").replace(/^"apiVersion": .*/m, `$& ${version}`);
  return `${first}\n${text.trim()}\n${last}\n`;
}

function sample() {
  const all = committedCases().flatMap((recorded) => recorded.steps.map((step, turn) => ({ recorded, step, turn })));
  const stride = Math.ceil(all.length / SAMPLE);
  return all
    .filter((_, index) => index % stride === 0)
    .flatMap(({ recorded, step, turn }) => {
      const { call, request } = callOf(step, recorded);
      for (const name of TEXTS) if (name in request) request[name] = commented(request[name]);
      const name = `${recorded.name}, step ${turn}`;
      try {
        return { name, call, request, plain: send(engine, call, request) };
      } catch (error) {
        assert.ok(error.name === "InputError" && !step.expect.ok, `${name}: ${error}`);
        return [];
      }
    })
    .map((run) => ({ ...run, explained: send(engine, run.call, { ...run.request, explain: true }) }));
}

const runs = sample();
const fixes = runs.flatMap((run) =>
  run.explained.findings.flatMap((finding) => finding.fixes.map((fix) => ({ ...run, finding, fix }))),
);

test("explaining never changes an outcome", () => {
  assert.ok(runs.length > SAMPLE / 2);
  for (const { name, plain, explained } of runs) {
    const { changes, findings, ...outcome } = explained;
    assert.deepEqual(outcome, plain, name);
  }
});

test("every refusal has an error finding", () => {
  const refusals = runs.filter(({ plain }) => !plain.ok);
  assert.ok(refusals.length > 20);
  for (const { name, explained } of refusals) {
    assert.ok(
      explained.findings.some(({ severity }) => severity === "error"),
      name,
    );
  }
});

test("every fix removes its finding", () => {
  assert.ok(fixes.length > 50);
  const retries = new Map();
  for (const { name, call, request, finding, fix } of fixes) {
    const key = name + JSON.stringify(fix.request);
    if (!retries.has(key)) retries.set(key, send(engine, call, { ...request, ...fix.request, explain: true }).findings);
    const isLeft = retries.get(key).some(({ code, path }) => code === finding.code && path === finding.path);
    assert.ok(!isLeft, `${name}: "${fix.title}" leaves ${finding.code} at ${finding.path}`);
  }
});

test("every fix keeps the comments of the text that it edits", () => {
  const edits = fixes.flatMap((run) => TEXTS.filter((input) => run.fix.request[input]).map((input) => [run, input]));
  assert.ok(edits.length > 50);
  for (const [{ name, request, fix }, input] of edits) {
    const edited = [fix.request[input]].flat().join("");
    const lost = COMMENTS.filter((comment) => request[input].includes(comment) && !edited.includes(comment));
    assert.deepEqual(lost, [], `${name}: "${fix.title}"`);
  }
});
