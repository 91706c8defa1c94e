// Deploys with real kubectl, by one `apply` or `replace` of all the objects.

import { run } from "../command.mjs";
import { chartAt } from "../generate/objects.mjs";
import { extended, textOf } from "./gitops/manifests.mjs";

const METHODS = {
  client: [["apply"], {}],
  server: [["apply", "--server-side"], { serverSide: true }],
  forced: [["apply", "--server-side", "--force-conflicts"], { serverSide: true, forceConflicts: true }],
  replace: [["replace"], { replace: true }],
};

export function start({ random: source, namespace, group }) {
  return {
    async deploy({ objects, turn, random }) {
      const variant = chartAt(source.at("revision"), turn);
      const manifests = textOf(extended(objects, variant, { group, hasDefinition: false }));
      const [command, options] = METHODS[random.weighted({ client: 4, server: 3, forced: 2, replace: turn && 1 })];
      const { ok, stderr } = await run("kubectl", [...command, `--namespace=${namespace}`, "--filename=-"], {
        input: manifests,
      });
      return { request: { tool: "kubectl", ...options, manifests }, ok, stderr };
    },
  };
}
