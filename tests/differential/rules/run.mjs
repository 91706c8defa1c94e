#!/usr/bin/env node
// Tries random CEL rules on a real server and on the package, and prints where they disagree.
// Usage: tools/cluster.sh node tests/differential/rules/run.mjs [--seed N] [--rules N] [--record FILE]
//        node tests/differential/rules/run.mjs --replay FILE
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gunzipSync, gzipSync } from "node:zlib";
import * as engine from "fieldlens";
import { randomRule, randomSubject } from "../custom/expressions.mjs";
import { Random } from "../generate/random.mjs";
import { Server } from "../record/server.mjs";
import { RELEASE } from "../release.mjs";
import { batches, definitionOf, judge, STAGES, verdicts } from "./trials.mjs";
import { WRITTEN } from "./written.mjs";

const DRY_RUN = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions?dryRun=All";

async function record(seed, count) {
  const trial = (rule, n) => {
    const random = new Random(seed).at(n);
    const copies = 10 ** random.at("copies").pick([0, 3, 5, 6, 7, 7]);
    return { rule: rule ?? randomRule(random), value: randomSubject(random.at("value")), copies };
  };
  const drawn = Array.from({ length: count }, (_, n) => trial(undefined, n));
  const trials = [...drawn, ...WRITTEN.map(trial)].filter(({ rule }) => rule.trim());
  const server = new Server();
  for (const batch of batches(trials)) {
    for (const stage of STAGES) {
      const { answer } = await server.send("POST", DRY_RUN, { body: definitionOf(batch, stage) });
      for (const [n, verdict] of verdicts(answer, batch.length).entries()) batch[n][stage] = verdict;
    }
  }
  server.close();
  return { kubernetes: RELEASE.kubernetes, trials };
}

const text = (fallback) => ({ type: "string", default: fallback });
const { values: options } = parseArgs({
  options: { seed: text("1"), rules: text("1000"), record: text(""), replay: text("") },
});
const recording = options.replay
  ? JSON.parse(gunzipSync(readFileSync(options.replay)))
  : await record(Number(options.seed), Number(options.rules));
if (options.record) writeFileSync(options.record, gzipSync(JSON.stringify(recording), { level: 9 }));

const { disagreements, unchecked } = judge(engine, recording.trials, recording.kubernetes);
for (const { stage, rule, want, got, value } of disagreements) {
  const read = Object.entries(value).filter(([name]) => stage === "run" && new RegExp(`[.?]${name}\\b`).test(rule));
  console.log(`${stage}: ${rule.slice(0, 400)}  ${read.length ? JSON.stringify(Object.fromEntries(read)) : ""}`);
  console.log(`  server: ${want.slice(0, 300)}\n  engine: ${got.slice(0, 300)}`);
}
console.log(`${recording.trials.length} rules: ${disagreements.length} answers disagree, ${unchecked} are not checked`);
process.exitCode = disagreements.length ? 1 : 0;
