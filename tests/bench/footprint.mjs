// Start-up time, memory and download sizes.
import { execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { deployment, list } from "./inputs.mjs";
import { MANAGER, reapplyJob } from "./jobs.mjs";
import { HERE, ROOT, WORK } from "./paths.mjs";
import { median } from "./timing.mjs";

/** `{ milliseconds, bytes }` of a job in a new Node process. */
export function inFreshProcess(job) {
  const file = join(WORK, "fresh-job.json");
  writeFileSync(file, JSON.stringify(job));
  return JSON.parse(execFileSync(process.execPath, [join(HERE, "fresh.mjs"), file]));
}

/** The gzipped size of a folder's matching files, or undefined if there are none. */
function gzippedSize(folder, pattern) {
  const names = existsSync(folder) ? readdirSync(folder, { recursive: true }) : [];
  const files = names.map((name) => join(folder, name)).filter((file) => pattern.test(file) && statSync(file).isFile());
  return files.length
    ? files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0)
    : undefined;
}

export function measureFootprint(engine, { rounds }) {
  const first = { call: "apply", request: { config: JSON.stringify(deployment()), manager: MANAGER } };
  const bytesPerItem = reapplyJob(engine, list(1000)).request.live.length / 1000;
  return {
    firstResult: median(Array.from({ length: rounds }, () => inFreshProcess(first).milliseconds)),
    megabyteMemory: inFreshProcess(reapplyJob(engine, list(Math.ceil(2 ** 20 / bytesPerItem)))).bytes,
    engineSize: gzippedSize(join(ROOT, "pkg"), /\.wasm$/),
    // Every file that a page can load is counted, which is at least what a first visit needs.
    siteSize: gzippedSize(join(ROOT, "dist"), /\.(html|css|m?js|wasm|svg|woff2)$/),
    goSize: gzippedSize(WORK, /peer\.wasm$/),
  };
}
