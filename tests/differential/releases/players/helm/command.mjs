// Runs the Helm 3 or 4 that tools/setup.sh installed, with none of the user's own settings.
import { join } from "node:path";
import { run } from "../../command.mjs";

export function helm(tool, args, home) {
  const env = { HELM_CACHE_HOME: home, HELM_CONFIG_HOME: home, HELM_DATA_HOME: home, HELM_DRIVER: "secret" };
  return run(join(process.env.FIELDLENS_TOOLS, tool, "bin/helm"), args, { env });
}

/** Helm's flags for the options of `rehearse`. */
export function flagsOf({ tool, serverSide, forceConflicts, takeOwnership, replace }) {
  return [
    serverSide !== undefined && `--server-side=${serverSide}`,
    forceConflicts && "--force-conflicts",
    takeOwnership && "--take-ownership",
    replace && (tool === "helm3" ? "--force" : "--force-replace"),
  ].filter(Boolean);
}
