#!/usr/bin/env node
// Records the server's answers to core/tests/scenarios/NAME.yaml in NAME.jsonl beside it.
// Usage: tools/cluster.sh node tests/differential/record-scenarios.mjs NAME...
import { readFileSync, writeFileSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { read } from "fieldlens";
import { allOrFail, installAll, playWritten } from "./record/play.mjs";
import { excerpt, published } from "./record/published.mjs";
import { Server } from "./record/server.mjs";
import { subjectOf } from "./record/written.mjs";

/** The server keeps times to the second, and they decide the order of managedFields. */
const PAUSE_MILLISECONDS = 1100;

const fileOf = (name) => new URL(`../../core/tests/scenarios/${name}`, import.meta.url);

/** Leaves out a step's `live` and `definition` where they are what the steps before it left. */
function shortened(steps) {
  let last = { live: null };
  return steps.map(({ live, definition, ...step }) => {
    const news = Object.entries({ live, definition }).filter(([key, value]) => !isDeepStrictEqual(value, last[key]));
    last = { live: step.expect.object ?? live, definition };
    return { ...step, ...Object.fromEntries(news) };
  });
}

async function recordScenario(server, scenario, name) {
  const { steps, subject } = await playWritten(server, scenario, name, PAUSE_MILLISECONDS);
  const { apiVersion } = subject.version();
  const documents = {};
  for (const format of scenario.formats?.filter((format) => format.startsWith("OpenAPI")) ?? []) {
    documents[format] = excerpt(await published(server, format, apiVersion), apiVersion);
  }
  return `${JSON.stringify({ scenario, documents, steps: shortened(steps) })}\n`;
}

async function recordFile(server, file) {
  const [{ scenarios }] = read(readFileSync(fileOf(`${file}.yaml`))).objects;
  const nameOf = (index) => `${file}-${index}`;
  await installAll(
    server,
    scenarios.map((scenario, index) => subjectOf(scenario, nameOf(index))),
  );
  const lines = await allOrFail(scenarios.map((scenario, index) => recordScenario(server, scenario, nameOf(index))));
  writeFileSync(fileOf(`${file}.jsonl`), lines.join(""));
}

const server = new Server();
await allOrFail(process.argv.slice(2).map((file) => recordFile(server, file))).finally(() => server.close());
