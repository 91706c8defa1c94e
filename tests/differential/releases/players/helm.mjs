// Deploys with real Helm 3 and Helm 4, by `helm upgrade --install`. Some releases move from one to the other.
import { join } from "node:path";
import { chartAt } from "../generate/objects.mjs";
import { chartOf, writeChart } from "./helm/chart.mjs";
import { flagsOf, helm } from "./helm/command.mjs";
import { leavePending } from "./helm/storage.mjs";

function optionsOf(random, tool) {
  const takeOwnership = random.chance(0.25) || undefined;
  if (tool === "helm3") return { tool, takeOwnership, replace: random.chance(0.1) || undefined };
  const method = random.weighted({
    auto: 10,
    server: 3,
    client: 3,
    forced: 4,
    autoForced: 2,
    replace: 2,
    autoReplace: 1,
  });
  const flags = {
    server: { serverSide: true },
    client: { serverSide: false },
    forced: { serverSide: true, forceConflicts: true },
    autoForced: { forceConflicts: true },
    autoReplace: { replace: true },
    replace: { serverSide: false, replace: true },
  };
  return { tool, takeOwnership, ...flags[method] };
}

export function start({ server, random: source, folder, name, namespace, group }) {
  const firstOfHelm4 = source.pick([0, 0, 0, 1, 2, 3, Infinity]);
  const definition = source.weighted({ none: 6, crds: 2, templates: 1 });
  const chart = join(folder, "chart");
  const ownership = (release) => ({
    "meta.helm.sh/release-name": release,
    "meta.helm.sh/release-namespace": namespace,
  });
  const succeed = async (tool, args) => {
    const { ok, stdout, stderr } = await helm(tool, [...args, "--namespace", namespace], folder);
    if (!ok) throw new Error(`${tool} ${args[0]}: ${stderr}`);
    return stdout;
  };
  return {
    marks: [
      { metadata: { annotations: { "helm.sh/resource-policy": "keep" } } },
      { metadata: { annotations: { "helm.sh/resource-policy": null } } },
      { metadata: { annotations: ownership("another") } },
      { metadata: { labels: { "app.kubernetes.io/managed-by": null } } },
    ],
    claim(object, random) {
      if (random.chance(0.3)) return object;
      const labels = { ...object.metadata.labels, "app.kubernetes.io/managed-by": "Helm" };
      const annotations = { ...object.metadata.annotations, ...ownership(random.chance(0.9) ? name : "another") };
      return { ...object, metadata: { ...object.metadata, labels, annotations } };
    },
    async prepare(random) {
      const tool = random.pick(["helm3", "helm4"]);
      const event = random.weighted({ none: 60, uninstall: 2, rollback: 2, interrupt: 1 });
      if (event === "uninstall")
        await helm(tool, ["uninstall", name, "--keep-history", "--namespace", namespace], folder);
      if (event === "rollback") await helm(tool, ["rollback", name, "--namespace", namespace], folder);
      if (event === "interrupt") await leavePending(server, namespace);
    },
    async deploy({ objects, turn, random }) {
      const options = optionsOf(random, turn >= firstOfHelm4 && !random.chance(0.05) ? "helm4" : "helm3");
      const variant = chartAt(source, turn);
      writeChart(chart, chartOf(objects, variant, { namespace, group, definition, isFirst: turn === 0 }));
      const manifests = await succeed(options.tool, ["template", name, chart, "--include-crds"]);
      const args = ["upgrade", name, chart, "--install", "--namespace", namespace, ...flagsOf(options)];
      const { ok, stderr } = await helm(options.tool, args, folder);
      return { request: { ...options, release: name, manifests }, ok, stderr };
    },
  };
}
