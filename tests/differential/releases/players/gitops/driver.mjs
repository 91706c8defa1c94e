// Runs the Go program in drivers/, which `make drivers` builds.
import { existsSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { run } from "../../command.mjs";

const PROGRAM = fileURLToPath(new URL("../../../../../target/drivers", import.meta.url));

export async function drive(tool, deploy, folder) {
  if (!existsSync(PROGRAM)) throw new Error("run `make drivers` first");
  // A cache of discovery that others share could lack a CRD which this release has just brought.
  const env = { KUBECACHEDIR: folder, GOGC: "400" };
  const result = await run(PROGRAM, [tool], { input: JSON.stringify(deploy), env });
  if (/^panic: /m.test(result.stderr)) throw new Error(`${tool}: ${result.stderr}`);
  return result;
}
