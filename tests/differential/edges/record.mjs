#!/usr/bin/env node
// Records the running server's answers to the YAML files beside this one, in a file for its release.
// Usage: KUBERNETES=1.37 tools/cluster.sh node tests/differential/edges/record.mjs
//
// A case has an `object`, and lists of merge patches to it: `create` is sent before it is stored, and `update` and
// `status` after. Each is a dry run. `state` is written to the status first. `$repeat: [count, item]` is a long list or,
// for a text, a long text. These reach the rules that random slips hardly ever do.
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { read } from "fieldlens";
import { isMap } from "../json.mjs";
import { KINDS } from "../kinds/index.mjs";
import { Server, until } from "../record/server.mjs";
import { objectPath, recordStep } from "../record/step.mjs";
import { appendRecording } from "../recording.mjs";
import { RELEASE } from "../release.mjs";

function expanded(value) {
  if (Array.isArray(value)) return value.map(expanded);
  if (!isMap(value)) return value;
  if (!value.$repeat) return Object.fromEntries(Object.entries(value).map(([key, part]) => [key, expanded(part)]));
  const [count, item] = value.$repeat;
  return typeof item === "string" ? item.repeat(count) : Array(count).fill(expanded(item));
}

function merged(base, patch) {
  if (!isMap(patch)) return patch;
  const keys = Object.keys({ ...(isMap(base) && base), ...patch }).filter((key) => patch[key] !== null);
  return Object.fromEntries(keys.map((key) => [key, key in patch ? merged(base?.[key], patch[key]) : base[key]]));
}

async function play(server, { type, object, state, create = [], update = [], status = [] }, index) {
  const [apiVersion, kind] = type.split(" ");
  const entry = KINDS.find((candidate) => candidate.kind === kind);
  if (!entry) return [];
  const base = merged({ apiVersion, kind, metadata: { name: `edge-${index}` } }, object);
  const subject = {
    name: base.metadata.name,
    plural: entry.plural ?? `${kind.toLowerCase()}s`,
    namespace: entry.clusterScoped ? undefined : "default",
  };
  const path = objectPath(subject, { apiVersion });
  const steps = [];
  const send = async (live, write) => {
    const { step, dropped } = await recordStep(server, subject, path, live, { manager: "a", ...write });
    if (dropped) throw new Error(`${type}: ${dropped}; run this again`);
    steps.push(step);
  };
  for (const patch of create) await send(null, { op: "create", dryRun: true, body: merged(base, patch) });
  if (update.length + status.length) {
    // An object that every server has is taken as it is.
    if (!(await server.read(path))) await send(null, { op: "create", body: base });
    await until(`${type} to settle`, async () => entry.isSettled?.(await server.read(path)) ?? true);
    if (state) await server.send("PATCH", `${path}/status`, { body: { status: state }, patchType: "merge" });
    const live = await server.read(path);
    if (!live) throw new Error(`${type}: ${steps.at(-1).expect.status.message}`);
    const write = { op: "patch", patchType: "merge", dryRun: true };
    for (const body of update) await send(live, { ...write, body });
    for (const patch of status) await send(live, { ...write, subresource: "status", body: { status: patch } });
  }
  return [{ name: `${kind.toLowerCase()}-${index}`, ...RELEASE, namespace: subject.namespace, schemas: [], steps }];
}

const here = (name) => new URL(name, import.meta.url);
const files = readdirSync(here(".")).filter((name) => name.endsWith(".yaml"));
const cases = files.flatMap((name) => expanded(read(readFileSync(here(name))).objects[0].cases));
const server = new Server();
const recorded = [];
try {
  for (const [index, one] of cases.entries()) recorded.push(...(await play(server, one, index)));
} finally {
  server.close();
}
const file = here(`${RELEASE.kubernetes}.jsonl.gz`);
writeFileSync(file, "");
appendRecording(file, recorded);
