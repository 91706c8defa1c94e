#!/usr/bin/env node
// Records a real server's answers to cases.mjs: tools/cluster.sh node tests/patches/record.mjs
import { writeFileSync } from "node:fs";
import { established, install } from "../differential/record/definitions.mjs";
import { Server } from "../differential/record/server.mjs";
import { objectPath, recordStep } from "../differential/record/step.mjs";
import { appendRecording } from "../differential/recording.mjs";
import { CASES, DEFINITION } from "./cases.mjs";

const namespace = "patches";
const server = new Server();
await server.send("POST", "/api/v1/namespaces", { body: { metadata: { name: namespace } } });
await install(server, { definition: DEFINITION });
await established(server, { definition: DEFINITION });

let objects = 0;

/** A write during which the clock ticks is no fair test, so its case is played again on a new object. */
async function play(name, writes, tries = 3) {
  const { apiVersion, kind } = writes[0].body;
  const home = kind === "Namespace" ? undefined : namespace;
  const subject = { namespace: home, plural: `${kind.toLowerCase()}s`, name: `case-${objects++}` };
  const [path, schemas] = [objectPath(subject, { apiVersion }), kind === "Thing" ? [DEFINITION] : []];
  const steps = [];
  for (const write of structuredClone(writes)) {
    if (write.text) write.text = write.text.replace("NAME", subject.name);
    else if (write.op !== "patch") Object.assign(write.body.metadata, { name: subject.name, namespace: home });
    const { step, dropped } = await recordStep(server, subject, path, await server.read(path), write);
    if (dropped && tries === 1) throw new Error(`${name}: ${dropped}`);
    if (dropped) return play(name, writes, tries - 1);
    steps.push(schemas.length ? { ...step, schema: 0 } : step);
  }
  return { name, namespace: home, schemas, steps };
}

const recorded = [];
for (const [name, writes] of Object.entries(CASES)) recorded.push(await play(name, writes));
server.close();

const file = new URL("recorded.jsonl.gz", import.meta.url);
writeFileSync(file, "");
appendRecording(file, recorded);
