// Deploys as kustomize-controller does: real kustomize builds the manifests, and Flux's own library applies them.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../command.mjs";
import { chartAt, tidy } from "../generate/objects.mjs";
import { drive } from "./gitops/driver.mjs";
import { annotate, extended, mark, textOf } from "./gitops/manifests.mjs";

const GROUP = "kustomize.toolkit.fluxcd.io";

const POLICIES = [
  ["reconcile", "disabled"],
  ["ssa", "Ignore"],
  ["ssa", "IfNotPresent"],
  ["ssa", "Merge"],
  ["ssa", "merge"],
  ["ssa", "Override"],
  ["force", "enabled"],
  ["force", "Enabled"],
  ["prune", "disabled"],
].map(([key, value]) => [`${GROUP}/${key}`, value]);

const IGNORED = [
  { paths: ["/spec/replicas"], target: { kind: "Deployment|StatefulSet" } },
  { paths: ["/spec/template/spec/containers/0/image"], target: { group: "apps", name: "w.*" } },
  { paths: ["/data/mode"], target: { kind: "ConfigMap", labelSelector: "tier!=v2" } },
  { paths: ["/spec/host", "/spec/tags"], target: { kind: "Route" } },
  { paths: ["/metadata/labels/chart"] },
];

function specOf(random, targetNamespace) {
  const commonMetadata = {
    labels: { tier: "common" },
    annotations: random.at("note").pick([{ note: "c" }, undefined]),
  };
  const ignore = IGNORED.filter((_, n) => random.at(`ignored ${n}`).chance(0.5));
  return tidy({
    prune: random.at("prune").chance(0.8),
    force: random.at("force").chance(0.25) || undefined,
    targetNamespace,
    commonMetadata: random.at("common").chance(0.2) ? commonMetadata : undefined,
    ignore: random.at("ignore").chance(0.3) ? ignore : undefined,
  });
}

function build(folder, manifests, namespace) {
  writeFileSync(join(folder, "all.yaml"), manifests);
  writeFileSync(join(folder, "kustomization.yaml"), JSON.stringify({ namespace, resources: ["all.yaml"] }));
  return run("kubectl", ["kustomize", folder]);
}

export function start({ random: source, folder, name, namespace, otherNamespace, group }) {
  const firstWithDefinition = source.pick([0, 2, Infinity, Infinity, Infinity]);
  const targetNamespace = source.chance(0.4) ? namespace : undefined;
  const metadata = { name, namespace: "flux-system" };
  let inventory;

  function prepare(object, random) {
    const [key, value] = random.at("policy").pick(POLICIES);
    const place = random.at("place").weighted({ none: 16, annotations: 3, labels: 1 });
    if (place === "annotations") annotate(object, { [key]: value });
    if (place === "labels") object.metadata.labels = { ...object.metadata.labels, [key]: value };
    if (random.at("number").chance(0.02)) annotate(object, { revision: 7 });
    const isForgotten = random.at("forgotten").with({ drift: 1 }).chance(0.004);
    if (!targetNamespace && !isForgotten) object.metadata.namespace ??= namespace;
    // Under one name in the target namespace, two ConfigMaps fail the build.
    if (targetNamespace && object.metadata.namespace === otherNamespace && !random.at("twin").chance(0.1)) {
      object.metadata.name = "moved";
    }
  }

  return {
    marks: [
      ...POLICIES.flatMap(([key, value]) => [mark(key, value), mark(key, null)]),
      mark("fluxcd.io/sync-checksum", "1"),
      { metadata: { labels: { [`${GROUP}/name`]: "another" } } },
      { metadata: { labels: { "fluxcd.io/sync-gc-mark": "1" } } },
    ],
    async deploy({ objects: plain, turn, random, live }) {
      const variant = chartAt(source.at("revision"), turn);
      const objects = extended(plain, variant, { group, hasDefinition: turn >= firstWithDefinition });
      for (const object of objects) prepare(object, variant.at(`${object.kind} ${object.metadata.name}`));
      const spec = specOf(variant.at("spec"), targetNamespace);
      const status = { inventory: inventory && { entries: inventory } };
      const kustomization = tidy({ apiVersion: `${GROUP}/v1`, kind: "Kustomization", metadata, spec, status });
      const flags = random.chance(0.15) ? { prune: !spec.prune } : {};
      const manifests = textOf(objects);
      const release = random.chance(0.5) ? name : undefined;
      const request = { tool: "flux", release, namespace: null, manifests, live: [...live, kustomization], ...flags };

      const built = await build(folder, manifests, targetNamespace);
      if (!built.ok) return { request, ...built };
      const deploy = { built: built.stdout, metadata, spec: { ...spec, ...flags }, inventory };
      const { ok, stdout, stderr } = await drive("flux", deploy, folder);
      if (stdout) inventory = JSON.parse(stdout);
      return { request, ok, stderr };
    },
  };
}
