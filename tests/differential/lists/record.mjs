#!/usr/bin/env node
// Records which of schemas.mjs a real server accepts, and fails if it refuses a CRD that `lint` has mended.
// Usage: tools/cluster.sh node tests/differential/lists/record.mjs
import { writeFileSync } from "node:fs";
import { lint } from "fieldlens";
import { Server } from "../record/server.mjs";
import { SCHEMAS } from "./schemas.mjs";

const server = new Server();
const tryOut = (body) =>
  server.send("POST", "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?dryRun=All", { body });

const accepted = [];
for (const [name, definition] of SCHEMAS) {
  if ((await tryOut(definition)).ok) accepted.push(name);
  for (const { title, request } of lint(definition).flatMap(({ fixes }) => fixes)) {
    const { ok, answer } = await tryOut([request.schema].flat()[0]);
    if (ok || lint(request.schema).some(({ severity }) => severity === "error")) continue;
    console.log(`${name}: after "${title}", ${answer.message}`);
    process.exitCode = 1;
  }
}
server.close();
writeFileSync(new URL("accepted.txt", import.meta.url), `${accepted.join("\n")}\n`);
