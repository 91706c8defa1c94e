#!/usr/bin/env node
// Measures the package beside its native build, upstream's Go implementation and the cost of JSON alone.
import { mkdirSync } from "node:fs";
import { parseArgs } from "node:util";
import { measureAudit } from "./audit.mjs";
import { checkAgreement, floor, inWasm, native } from "./contenders.mjs";
import { measureDumps } from "./dumps.mjs";
import { inFreshProcess, measureFootprint } from "./footprint.mjs";
import { INPUTS, LIST_SIZES } from "./inputs.mjs";
import { reapplyJob, runnerOf, SCALING_JOBS } from "./jobs.mjs";
import { WORK } from "./paths.mjs";
import { startPeers } from "./peers.mjs";
import { measureRefusals } from "./refusal.mjs";
import { measureRelease } from "./release.mjs";
import { FLOOR, NATIVE, report, WASM } from "./report.mjs";
import { interleaved, timeOf } from "./timing.mjs";
import { measureValidation } from "./validation.mjs";

const PARTS = [
  ...INPUTS.map(({ name }) => name),
  "validation",
  "scaling",
  "release",
  "refusal",
  "audit",
  "dumps",
  "footprint",
];
const USAGE = `usage: node tests/bench/run.mjs [--quick] [--only PART] [--crd FILE] [--no-go] [--no-native]
  --quick       fewer and shorter rounds, and no Go wasm on inputs of over a megabyte
  --only PART   one of ${PARTS.join(", ")}
  --crd FILE    the large CRD to lint, in place of a generated one
  --no-go       leave out upstream's Go implementation, and kubeconform
  --no-native   leave out the native Rust build`;

const timerOf = (engine, job) => {
  const runner = runnerOf(engine, job);
  return (slice) => timeOf(runner, slice);
};

async function measureSpeed(engine, input, contenders, effort) {
  const job = reapplyJob(engine, input);
  const { live, config } = job.request;
  const results = {};
  const timer = (name) => async (slice) => {
    const { milliseconds, result } = await contenders[name].run(job, slice);
    if (result && !results[name]) {
      results[name] = result;
      checkAgreement(input.name, config, results);
    }
    return milliseconds;
  };
  const isTooSlow = (name) => effort.quick && live.length + config.length > 1e6 && /^(Go|v7) wasm$/.test(name);
  const names = Object.keys(contenders).filter((name) => !isTooSlow(name));
  const timers = Object.fromEntries(names.map((name) => [name, timer(name)]));
  timers.explained = timerOf(engine, { ...job, request: { ...job.request, explain: true } });
  const { explained, ...time } = await interleaved(timers, effort);
  return { name: input.name, configBytes: config.length, liveBytes: live.length, time, explained };
}

async function measureScaling(engine, name, effort) {
  const jobs = LIST_SIZES.map((count) => SCALING_JOBS[name](engine, count));
  const time = await interleaved({ ...jobs.map((job) => timerOf(engine, job)) }, effort);
  return { name, time: Object.values(time), memory: jobs.map((job) => inFreshProcess(job).bytes) };
}

async function main() {
  const flag = { type: "boolean" };
  const { values: options } = parseArgs({
    options: {
      quick: flag,
      only: { type: "string" },
      crd: { type: "string" },
      "no-go": flag,
      "no-native": flag,
      help: flag,
    },
  });
  if (options.help) return console.log(USAGE);
  if (options.only && !PARTS.includes(options.only)) throw new Error(`--only takes one of ${PARTS.join(", ")}`);
  const isWanted = (part) => (options.only ?? part) === part;
  const effort = options.quick ? { quick: true, rounds: 3, slice: 60 } : { rounds: 15, slice: 100 };
  const inputs = INPUTS.filter(({ name }) => isWanted(name));

  mkdirSync(WORK, { recursive: true });
  const engine = await import("fieldlens");
  const peers =
    options["no-go"] || !inputs.length ? {} : startPeers(inputs.flatMap(({ definition }) => definition ?? []));
  const contenders = {
    [WASM]: inWasm(engine),
    ...(!options["no-native"] && { [NATIVE]: native }),
    ...peers,
    [FLOOR]: floor,
  };
  const results = { speeds: [], scaling: [] };
  try {
    for (const input of inputs) {
      console.error(`bench: ${input.name}`);
      results.speeds.push(await measureSpeed(engine, input, contenders, effort));
    }
  } finally {
    for (const peer of Object.values(peers)) peer.stop();
  }
  for (const name of isWanted("scaling") ? Object.keys(SCALING_JOBS) : []) {
    console.error(`bench: scaling of ${name}`);
    results.scaling.push(await measureScaling(engine, name, effort));
  }
  if (isWanted("validation")) results.validation = measureValidation();
  results.releases = isWanted("release") ? await measureRelease(engine, effort) : [];
  results.refusals = isWanted("refusal") ? await measureRefusals(engine, effort) : [];
  if (isWanted("audit")) results.audit = await measureAudit(engine, effort);
  results.dumps = isWanted("dumps") ? await measureDumps(engine, effort, options) : [];
  if (isWanted("footprint")) results.footprint = measureFootprint(engine, effort);
  report(results);
}

await main().catch((error) => {
  console.error(`bench: ${error.message}`);
  process.exitCode = 1;
});
