// The command line on objects that all conflict: the refusal with its fixes, beside the forced write.
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { toYaml } from "../differential/releases/yaml.mjs";
import { deployment } from "./inputs.mjs";
import { WORK } from "./paths.mjs";
import { interleaved, timeOf } from "./timing.mjs";

export const REFUSED = 200;
const CLI = fileURLToPath(new URL("../../pkg/cli.js", import.meta.url));

const objectOf = (properties, rest) => ({ type: "object", properties, ...rest });
const text = { type: "string", maxLength: 63, description: "What a published CRD says about a field. ".repeat(20) };
const option = objectOf({ a: text, b: text }, { "x-kubernetes-validations": [{ rule: "has(self.a) || has(self.b)" }] });
const options = Object.fromEntries(Array.from({ length: 200 }, (_, number) => [`option${number}`, option]));
const rules = { type: "array", maxItems: 16, items: objectOf({ name: text, backend: text, ...options }) };

/** About as large as the HTTPRoute's, and with an atomic list of objects as that has. */
const DEFINITION = {
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "routes.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Route", plural: "routes" },
    versions: [
      { name: "v1", served: true, storage: true, schema: { openAPIV3Schema: objectOf({ spec: objectOf({ rules }) }) } },
    ],
  },
};

const KINDS = {
  Deployments: { manifest: (version) => deployment({ containers: [{ name: "api", image: `api:${version}` }] }) },
  "custom resources": {
    definition: DEFINITION,
    manifest: (version) => ({
      apiVersion: "example.com/v1",
      kind: "Route",
      spec: { rules: [{ name: "main", backend: `api-${version}` }] },
    }),
  },
};

export async function measureRefusals(engine, effort) {
  const [rows, cwd] = [[], join(WORK, "refusal")];
  mkdirSync(cwd, { recursive: true });
  const write = (name, objects) => writeFileSync(join(cwd, name), objects.map(toYaml).join("\n---\n"));
  for (const [name, { definition, manifest }] of Object.entries(KINDS)) {
    const all = (version) =>
      Array.from({ length: REFUSED }, (_, number) => ({ ...manifest(version), metadata: { name: `api-${number}` } }));
    const schema = definition && engine.loadSchema(definition);
    const live = all(1).map((config) => engine.apply({ config, schema, manager: "owner" }).object);
    write("live.yaml", live.concat(definition ?? []));
    write("chart.yaml", all(2));
    const run = (code, ...flags) => {
      const words = [CLI, "apply", "--live", "live.yaml", "-f", "chart.yaml", ...flags];
      const { status } = spawnSync(process.execPath, words, { cwd, stdio: "ignore" });
      if (status !== code) throw new Error(`${name}: the command line exits with ${status}`);
    };
    const timers = {
      refused: (slice) => timeOf(() => run(1), slice),
      forced: (slice) => timeOf(() => run(0, "--force-conflicts"), slice),
    };
    rows.push({ name, ...(await interleaved(timers, effort)) });
  }
  return rows;
}
