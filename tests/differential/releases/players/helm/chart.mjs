// Makes a chart of a revision's objects, and adds what only Helm knows: hooks, resource policies and crds/.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { routeDefinition } from "../../generate/definition.mjs";
import { routeSpec, tidy } from "../../generate/objects.mjs";
import { toYaml } from "../../yaml.mjs";

const EVENTS = [
  "pre-install,pre-upgrade",
  "post-install, post-upgrade",
  "pre-upgrade",
  "post-upgrade",
  "pre-install",
  "pre-upgrade,post-upgrade",
  "Pre-Upgrade,pre-delete",
  "test",
  "pre-upgrade,crd-install",
];

const POLICIES = [
  undefined,
  undefined,
  "before-hook-creation",
  "hook-succeeded",
  "hook-failed",
  "before-hook-creation,hook-succeeded",
  "before-hook-creation, hook-failed",
  "hook-succeeded,hook-failed",
];

const ODDITIES = { none: 600, twice: 4, nullLabel: 6, numberLabel: 1, twoNames: 1, namespace: 20, misspelledKeep: 10 };

function annotate(object, annotations) {
  object.metadata.annotations = { ...object.metadata.annotations, ...annotations };
}

const hookAnnotations = (random) => ({
  "helm.sh/hook": random.at("events").pick(EVENTS),
  "helm.sh/hook-weight": random.at("weight").pick([undefined, "-5", "0", "5", "heavy"]),
  "helm.sh/hook-delete-policy": random.at("policy").pick(POLICIES),
});

function hook(random, kind, name) {
  const labels = { run: random.at("label").weighted({ a: 10, b: 10, "not valid": 1 }) };
  const content = kind === "ConfigMap" ? { data: { run: random.at("run").pick(["1", "2"]) } } : {};
  return { apiVersion: "v1", kind, metadata: { name, labels, annotations: hookAnnotations(random) }, ...content };
}

/** `random` is a variant of one source for each revision. `definition` is where the chart keeps its own CRD. */
export function chartOf(objects, random, { namespace, group, definition, isFirst }) {
  const templates = structuredClone(objects);
  const repeated = [];
  for (const object of templates) {
    const own = random.at(`${object.kind} ${object.metadata.name}`);
    if (own.at("keep").chance(0.15)) annotate(object, { "helm.sh/resource-policy": "keep" });
    if (own.at("hook").chance(0.02) && object.kind === "ConfigMap") annotate(object, hookAnnotations(own));
    const oddity = own.at("oddity").with({ drift: 1 }).weighted(ODDITIES);
    if (oddity === "twice") repeated.push(object);
    if (oddity.endsWith("Label")) object.metadata.labels = { tier: oddity === "nullLabel" ? null : 1 };
    if (oddity === "twoNames") object.metadata.generateName = "shop-";
    if (oddity === "namespace") object.metadata.namespace ??= namespace;
    if (oddity === "misspelledKeep") annotate(object, { "helm.sh/resource-policy": "Keep" });
    if (own.at("managed").chance(0.1)) {
      const manager = own.at("manager").pick(["Helm", "Helm", "kustomize"]);
      object.metadata.labels = { ...object.metadata.labels, "app.kubernetes.io/managed-by": manager };
    }
  }
  for (const [kind, name] of [
    ["ConfigMap", "migrate"],
    ["ServiceAccount", "migrate"],
    ["ConfigMap", "check"],
  ]) {
    const own = random.at(`hook ${kind} ${name}`);
    if (own.chance(0.3)) templates.push(hook(own, kind, name));
  }
  if (random.at("generated").with({ drift: 1 }).chance(0.02)) {
    // Its delete policy needs a name, so it is never created under one that could not be foretold.
    const metadata = { generateName: "run-", annotations: { "helm.sh/hook": "post-install,post-upgrade" } };
    templates.push({ apiVersion: "v1", kind: "ConfigMap", metadata });
  }
  const crds = [];
  if (definition !== "none") {
    const crd = routeDefinition(group);
    crd.metadata.labels = { chart: random.at("definition").with({ drift: 1 }).pick(["v1", "v2"]) };
    (definition === "crds" ? crds : templates).push(crd);
    if (random.at("own route").chance(definition === "crds" || !isFirst ? 0.7 : 0.1)) {
      const spec = routeSpec(random.at("route"));
      templates.push({ apiVersion: `${group}/v1`, kind: "Route", metadata: { name: "own" }, spec });
    }
  }
  // Helm sends the objects of one kind at once, so a repeated one is a copy: whichever comes first, it is the same.
  return tidy({ templates: [...templates, ...repeated], crds });
}

export function writeChart(folder, { templates, crds }) {
  rmSync(folder, { recursive: true, force: true });
  for (const [part, objects] of Object.entries({ templates, crds })) {
    mkdirSync(join(folder, part), { recursive: true });
    for (const [number, object] of objects.entries()) {
      const file = `${object.metadata.name ?? "run"}-${object.kind}-${number}.yaml`.toLowerCase();
      writeFileSync(join(folder, part, file), toYaml(object));
    }
  }
  writeFileSync(join(folder, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
}
