#!/usr/bin/env node
// Runs each kind of command that a fix prints through a shell and kubectl, against a real server: those of single
// writes in repairs.yaml, and those of rehearsals.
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

/** The script goes in as input, since a large patch is too long for an argument. */
const shell = (command) =>
  new Promise((resolve) => execFile("sh", (error, _, stderr) => resolve({ ok: !error, stderr })).stdin.end(command));

/** The engine never sees the clock or the counter that the server had. */
function withoutStamps({ metadata: { resourceVersion, managedFields, ...metadata }, ...rest }) {
  const entries = managedFields?.map(({ time, ...entry }) => entry);
  const name = ({ manager, operation, subresource }) => [manager, operation, subresource].join();
  return { ...rest, metadata, owners: Object.fromEntries(entries?.map((entry) => [name(entry), entry]) ?? []) };
}

function pasted(live, { without }) {
  const { resourceVersion, ...metadata } = live.metadata;
  return without === "resourceVersion" ? { ...live, metadata } : live;
}

/** Plays all but the last step on a new object, and finds the repair that the engine offers for the last. */
async function prepare(server, scenario, name) {
  const written = scenario.steps.at(-1);
  const { subject } = await playWritten(server, { ...scenario, steps: scenario.steps.slice(0, -1) }, name);
  const [path, write] = [objectPath(subject, subject.version()), writeOf(written, subject)];
  const explain = (live) => {
    const schemas = scenario.without === "schema" ? [] : [subject.definition];
    const { call, request } = callOf({ ...write, live: pasted(live, scenario), schema: 0 }, { ...RELEASE, schemas });
    return send(engine, call, { ...request, explain: true });
  };
  const { findings, status } = explain(await server.read(path));
  if (!written.kubectl) assert.equal(status?.code, written.refused);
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
  const body = scenario.stale ?? [{ op: "add", path: "/metadata/labels", value: { touched: "x" } }];
  const touched = await server.send("PATCH", `${path}?fieldManager=zz`, { body, patchType: "json" });
  assert.ok(touched.ok, touched.answer.message);
  const { ok, stderr } = await server.inTurn(() => shell(fix.command));
  assert.ok(!ok && /rejected our request|test.* failed/.test(stderr), `a stale command gives: ${stderr}`);
  assert.deepEqual(await server.read(path), touched.answer, "a stale command has changed the object");
}

const MANY = Object.fromEntries(Array.from({ length: 700 }, (_, index) => [`${"k".repeat(200)}${index}`, "x"]));
const LARGE = {
  name: "fold an entry that is too large for an argument",
  kind: "ConfigMap",
  fix: "Fold",
  gone: ["data", Object.keys(MANY)[0]],
  steps: [
    { by: "one", create: { data: { ...MANY, a: "x" } } },
    { by: "one", apply: { data: { a: "z" } }, refused: 409 },
  ],
};

/** A rehearsal of no manifests, or of the one object, gets a finding about a ConfigMap that the tool has `deployed`. */
const REHEARSALS = [
  { tool: "helm3", finding: "not-adopted", effect: "unchanged" },
  { tool: "helm4", deployed: true, finding: "object-pruned", effect: "kept" },
  { tool: "argocd", deployed: true, finding: "object-pruned", effect: "kept" },
  { tool: "flux", deployed: true, finding: "object-pruned", effect: "kept" },
];

async function rehearsalIsMended(server, { tool, deployed, finding: code, effect }, name) {
  const configMap = (name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data: { a: "x" } });
  const [own, common] = [configMap(name), { ...RELEASE, tool, release: name, namespace: "default", explain: true }];
  const { resourceVersion, uid, ...metadata } = deployed
    ? engine.rehearse({ ...common, manifests: own }).objects[0].object.metadata
    : own.metadata;
  const path = "/api/v1/namespaces/default/configmaps";
  assert.ok((await server.send("POST", path, { body: { ...own, metadata } })).ok);
  const pruning = { manifests: configMap("other"), previous: own, ...(tool !== "helm4" && { prune: true }) };
  const rehearsed = async () => {
    const live = await server.read(`${path}/${name}`);
    const { objects } = engine.rehearse({ ...common, ...(deployed ? pruning : { manifests: own }), live });
    return objects.find((object) => object.name === name);
  };
  const isMeant = (finding) => finding.code === code;
  const { command } = (await rehearsed()).findings.find(isMeant).fixes.find((fix) => fix.command);
  const { ok, stderr } = await server.inTurn(() => shell(command));
  assert.ok(ok, `${command}\n${stderr}`);
  const after = await rehearsed();
  assert.deepEqual([after.findings.filter(isMeant), after.effect], [[], effect]);
}

const [{ scenarios: written }] = engine.read(readFileSync(new URL("repairs.yaml", import.meta.url))).objects;
const scenarios = [...written, LARGE];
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
  const rehearsals = REHEARSALS.map((one) => ({
    check: rehearsalIsMended,
    scenario: { ...one, name: `${one.tool}, ${one.finding}` },
    name: `repair-${one.tool}`,
  }));
  await allOrFail([...runs, ...rehearsals].map(run));
  console.log(`${REHEARSALS.length} commands of rehearsals cure their findings.`);
  console.log(`${scenarios.length} repair commands cure their findings, and each is refused once it is stale.`);
} finally {
  server.close();
}
