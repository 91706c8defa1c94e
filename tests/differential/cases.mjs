#!/usr/bin/env node
// Holds a real server to the expectations in core/tests/builtin/cases.yaml, and the package to the server's whole answers.
// Usage: tools/cluster.sh node tests/differential/cases.mjs
import { readFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import * as engine from "fieldlens";
import { Random } from "./generate/random.mjs";
import { isMap } from "./json.mjs";
import { replay } from "./judge/replay.mjs";
import { report } from "./judge/report.mjs";
import { builtInSubject } from "./kinds/index.mjs";
import { Server } from "./record/server.mjs";
import { objectPath, recordStep } from "./record/step.mjs";
import { RELEASE } from "./release.mjs";

const PATCHES = ["merge", "strategic", "json"];

function has(found, expected) {
  if (isMap(found) && isMap(expected) && Object.keys(expected).length)
    return Object.entries(expected).every(([key, value]) => has(found[key], value));
  if (Array.isArray(found) && Array.isArray(expected))
    return found.length === expected.length && expected.every((item, index) => has(found[index], item));
  return isDeepStrictEqual(found ?? null, expected);
}

function writeOf({ by = "a", to, force, ...rest }, apiVersion, kind) {
  const [[method, body]] = Object.entries(rest);
  const options = { manager: by, subresource: to, force };
  if (PATCHES.includes(method)) return { ...options, op: "patch", patchType: method, body };
  return { ...options, op: method, body: { apiVersion, kind, ...body, metadata: { name: "x", ...body.metadata } } };
}

async function play(server, { title, kind: type, steps: writes }, index) {
  const [apiVersion, kind] = type.split(" ");
  const subject = builtInSubject(kind, { name: "x", index, namespace: `case-${index}`, random: new Random(0) });
  const steps = [];
  for (const given of writes) {
    const write = writeOf(given, apiVersion, kind);
    const path = objectPath(subject, { apiVersion: write.body.apiVersion ?? apiVersion });
    const { step, dropped } = await recordStep(server, subject, path, await server.read(path), write);
    if (dropped) throw new Error(`${title}: ${dropped}; run this again`);
    steps.push(step);
  }
  return { name: title, ...RELEASE, namespace: subject.namespace, schemas: [], steps };
}

const { cases } = engine.read(readFileSync(new URL("../../core/tests/builtin/cases.yaml", import.meta.url))).objects[0];
const server = new Server();
const recorded = [];
let wrong = 0;
for (const [index, one] of cases.entries()) {
  recorded.push(await play(server, one, index));
  const { object, status } = recorded.at(-1).steps.at(-1).expect;
  // The expectations are written for 1.34. On another release, only the engine is held to the server.
  if (RELEASE.kubernetes !== "1.34") continue;
  if (one.refused ? status?.message.includes(one.refused) : has(object, one.stored)) continue;
  wrong++;
  console.log(`${one.title}: the server answers ${JSON.stringify(status?.message ?? object)}\n`);
}
server.close();
const results = replay(engine, recorded);
report(results, 10);
if (RELEASE.kubernetes === "1.34")
  console.log(`${cases.length - wrong} of ${cases.length} expectations are the server's`);
process.exitCode = wrong || results.failures.length ? 1 : 0;
