// Deploys with real kubectl, by one `apply` or `replace` of all the objects.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../command.mjs";
import { chartAt } from "../generate/objects.mjs";
import { extended, textOf } from "./gitops/manifests.mjs";

const METHODS = {
  client: [["apply"], {}],
  server: [["apply", "--server-side"], { serverSide: true }],
  forced: [["apply", "--server-side", "--force-conflicts"], { serverSide: true, forceConflicts: true }],
  replace: [["replace"], { replace: true }],
};

export function start({ random: source, folder, namespace, group }) {
  // --namespace would refuse the objects of other namespaces, which the namespace of a context does not.
  const config = join(folder, "kubeconfig");
  const shared = readFileSync(process.env.KUBECONFIG, "utf8");
  writeFileSync(config, shared.replace("context: {", `context: {namespace: ${namespace}, `));
  const env = { KUBECONFIG: config };
  return {
    async deploy({ objects, turn, random }) {
      const variant = chartAt(source.at("revision"), turn);
      const manifests = textOf(extended(objects, variant, { group, hasDefinition: false }));
      const [command, options] = METHODS[random.weighted({ client: 4, server: 3, forced: 2, replace: turn && 1 })];
      const { ok, stderr } = await run("kubectl", [...command, "--filename=-"], { input: manifests, env });
      return { request: { tool: "kubectl", ...options, manifests }, ok, stderr };
    },
  };
}
