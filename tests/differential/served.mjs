// Asks the server for every API that any release has or had, and holds the engine to its 404s and its warnings.
import { readFileSync } from "node:fs";
import { create } from "fieldlens";
import { Server } from "./record/server.mjs";
import { RELEASE } from "./release.mjs";

const table = readFileSync(new URL("../../core/src/release/builtin.table", import.meta.url), "utf8");
const names = [...table.matchAll(/^(?:kind|removed) (\S+ \S+)/gm)].map(([, name]) => name);
const apis = [...new Set(names), "apps/v1 Deploymnet", "v1 Deployment", "networking.k8s.io/v2 Ingress"];

const server = new Server();

/** Whether the server has the API, and how it warns of it. */
async function ask(apiVersion, kind) {
  const path = `/${apiVersion.includes("/") ? "apis" : "api"}/${apiVersion}`;
  const { answer } = await server.send("GET", path);
  const resource = answer.resources?.find((one) => one.kind === kind && !one.name.includes("/"));
  if (!resource) return { isServed: false, warnings: [] };
  return { isServed: true, warnings: (await server.send("GET", `${path}/${resource.name}?limit=1`)).warnings };
}

let wrong = 0;
for (const api of apis) {
  const [apiVersion, kind] = api.split(" ");
  const outcome = create({ ...RELEASE, object: { apiVersion, kind, metadata: { name: "x" } } });
  const warnings = outcome.warnings.filter((text) => text.startsWith(`${api} is deprecated`));
  const [ours, theirs] = [{ isServed: outcome.status?.code !== 404, warnings }, await ask(apiVersion, kind)];
  if (JSON.stringify(ours) === JSON.stringify(theirs)) continue;
  wrong++;
  console.log(`${api}: the server has ${JSON.stringify(theirs)}, and the engine ${JSON.stringify(ours)}`);
}
server.close();
console.log(`${apis.length - wrong} of ${apis.length} APIs are served as on ${RELEASE.kubernetes}`);
process.exitCode = wrong ? 1 : 0;
