#!/usr/bin/env node
// Runs the repair commands that `explain` offers for repairs.yaml through a shell and kubectl, against a real server.
// Usage: tools/cluster.sh node tests/differential/repairs.mjs
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import * as engine from "fieldlens";
import { valueAt } from "./json.mjs";
import { callOf, send } from "./judge/replay.mjs";
import { allOrFail, installAll, playWritten } from "./record/play.mjs";
import { Server } from "./record/server.mjs";
import { objectPath, recordStep } from "./record/step.mjs";
import { subjectOf, writeOf } from "./record/written.mjs";
import { RELEASE } from "./release.mjs";

const shell = (command) =>
  new Promise((resolve) => execFile("sh", ["-c", command], (error, _, stderr) => resolve({ ok: !error, stderr })));

/** The engine never sees the clock or the counter that the server had. */
function withoutStamps({ metadata: { resourceVersion, managedFields, ...metadata }, ...rest }) {
  const entries = managedFields?.map(({ time, ...entry }) => entry);
  const name = ({ manager, operation, subresource }) => [manager, operation, subresource].join();
  return { ...rest, metadata, owners: Object.fromEntries(entries?.map((entry) => [name(entry), entry]) ?? []) };
}

/** Plays all but the last step on a new object, and finds the repair that the engine offers for the last. */
async function prepare(server, scenario, name) {
  const written = scenario.steps.at(-1);
  const { subject } = await playWritten(server, { ...scenario, steps: scenario.steps.slice(0, -1) }, name);
  const [path, write] = [objectPath(subject, subject.version()), writeOf(written, subject)];
  const explain = (live) => {
    const { call, request } = callOf({ ...write, live, schema: 0 }, { ...RELEASE, schemas: [subject.definition] });
    return send(engine, call, { ...request, explain: true });
  };
  const { findings, status } = explain(await server.read(path));
  assert.equal(status?.code, written.refused);
  const all = findings.flatMap((finding) => finding.fixes.map((fix) => ({ finding, fix })));
  const isMeant = ({ finding, fix }) =>
    finding.code === (scenario.finding ?? finding.code) &&
    fix.command &&
    new RegExp(`^${scenario.fix}`, "s").test(fix.title);
  const found = all.find(isMeant);
  assert.ok(found, `the fix is not among: ${all.map(({ finding, fix }) => `${finding.code}: ${fix.title}`)}`);
  return { ...found, subject, path, write, explain };
}

async function commandCures(server, scenario, name) {
  const { finding, fix, subject, path, write, explain } = await prepare(server, scenario, name);
  const { ok, stderr } = await server.inTurn(() => shell(fix.command));
  assert.ok(ok, `${fix.command}\n${stderr}`);
  const repaired = await server.read(path);
  assert.deepEqual(withoutStamps(fix.request.live), withoutStamps(repaired));
  const isLeft = explain(repaired).findings.some(({ code, path }) => code === finding.code && path === finding.path);
  assert.ok(!isLeft, "the finding is still there");
  const { expect } = (await recordStep(server, subject, path, repaired, write)).step;
  assert.ok(expect.ok, `the retry is refused: ${expect.status?.message}`);
  if (scenario.gone) assert.equal(valueAt(expect.object, scenario.gone), undefined, "the field is still there");
}

async function staleCommandIsRefused(server, scenario, name) {
  const { fix, path } = await prepare(server, scenario, name);
  // Nothing but the test of the resourceVersion can mind this write by a bystander.
  const body = [{ op: "add", path: "/metadata/labels", value: { touched: "x" } }];
  const touched = await server.send("PATCH", `${path}?fieldManager=zz`, { body, patchType: "json" });
  assert.ok(touched.ok, touched.answer.message);
  const { ok, stderr } = await server.inTurn(() => shell(fix.command));
  assert.ok(!ok && /rejected our request|test.* failed/.test(stderr), `a stale command gives: ${stderr}`);
  assert.deepEqual(await server.read(path), touched.answer, "a stale command has changed the object");
}

const [{ scenarios }] = engine.read(readFileSync(new URL("repairs.yaml", import.meta.url))).objects;
const runs = [commandCures, staleCommandIsRefused].flatMap((check, round) =>
  scenarios.map((scenario, index) => ({ check, scenario, name: `repair-${round}-${index}` })),
);
const server = new Server();
try {
  await installAll(
    server,
    runs.map(({ scenario, name }) => subjectOf(scenario, name)),
  );
  const run = ({ check, scenario, name }) =>
    check(server, scenario, name).catch((error) => {
      throw new Error(`${scenario.name} (${check.name}): ${error.message}`);
    });
  await allOrFail(runs.map(run));
  console.log(`${scenarios.length} repair commands cure their findings, and each is refused once it is stale.`);
} finally {
  server.close();
}
