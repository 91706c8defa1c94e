// Start-up time, memory and download sizes.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { deployment, list } from "./inputs.mjs";
import { MANAGER, reapplyJob, SCALING_JOBS } from "./jobs.mjs";
import { HERE, WORK } from "./paths.mjs";
import { engineSize, gzippedSize, siteSize } from "./sizes.mjs";
import { median } from "./timing.mjs";

/** `{ milliseconds, bytes }` of a job in a new Node process. */
export function inFreshProcess(job) {
  const file = join(WORK, "fresh-job.json");
  writeFileSync(file, JSON.stringify(job));
  return JSON.parse(execFileSync(process.execPath, [join(HERE, "fresh.mjs"), file]));
}

export function measureFootprint(engine, { rounds }) {
  const first = { call: "apply", request: { config: JSON.stringify(deployment()), manager: MANAGER } };
  const bytesPerItem = reapplyJob(engine, list(1000)).request.live.length / 1000;
  const count = Math.ceil(2 ** 20 / bytesPerItem);
  const memoryOf = ([name, job]) => [name, inFreshProcess(job(engine, count)).bytes];
  return {
    firstResult: median(Array.from({ length: rounds }, () => inFreshProcess(first).milliseconds)),
    megabyteMemory: Object.entries(SCALING_JOBS).map(memoryOf),
    engineSize: engineSize(),
    siteSize: siteSize(),
    goSize: gzippedSize(WORK, /peer\.wasm$/),
  };
}
