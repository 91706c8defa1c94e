// What validation adds to one apply of the Pod. It cannot be turned off, so a profile tells its time from the rest.
import { execFileSync } from "node:child_process";
import { Session } from "node:inspector/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { INPUTS } from "./inputs.mjs";
import { reapplyJob, runnerOf } from "./jobs.mjs";
import { ROOT, WORK } from "./paths.mjs";
import { timeOf } from "./timing.mjs";

const SELF = fileURLToPath(import.meta.url);

/** Validation's time over that of the rest of the engine's work. */
export function measureValidation() {
  // The package's wasm has no names. This is the same build from before they were taken out.
  const built = join(ROOT, "target/bindgen/node.input");
  const flags = ["--target=web", "--omit-default-module-path", "--experimental-reset-state-function"];
  execFileSync("wasm-bindgen", [built, ...flags, `--out-dir=${join(WORK, "named")}`, "--out-name=node"]);
  return Number(execFileSync(process.execPath, [SELF, join(WORK, "named/node_bg.wasm")]));
}

/** How many samples fall within a function whose name passes a test. */
function samplesIn({ nodes }, isWanted) {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const count = ({ callFrame, hitCount, children = [] }, isInside) => {
    const counts = isInside || isWanted(callFrame.functionName);
    return children.reduce((sum, id) => sum + count(byId.get(id), counts), counts ? hitCount : 0);
  };
  return count(nodes[0], false);
}

async function profile(wasm) {
  const engine = await import("fieldlens");
  await engine.init(wasm);
  const pod = INPUTS.find(({ name }) => name === "pod");
  const run = runnerOf(engine, reapplyJob(engine, pod));
  timeOf(run, 2000);
  const session = new Session();
  session.connect();
  await session.post("Profiler.enable");
  await session.post("Profiler.start");
  timeOf(run, 4000);
  const { profile } = await session.post("Profiler.stop");
  const validation = samplesIn(profile, (name) => name.includes("fieldlens::validation::"));
  if (validation === 0) throw new Error("the profile does not show validation");
  // A frame of JavaScript may be missing from a profile, so the whole is the time in the engine.
  return validation / (samplesIn(profile, (name) => name.includes("fieldlens")) - validation);
}

if (process.argv[1] === SELF) console.log(await profile(process.argv[2]));
