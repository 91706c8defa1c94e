#!/usr/bin/env node
// Plays seeded random releases through real deploy tools and through `rehearse`, and compares the clusters they leave.
import { readdirSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { appendRecording, readRecording } from "../recording.mjs";
import { replayRelease } from "./judge.mjs";
import { recordReleases } from "./record.mjs";

const TOOLS = readdirSync(new URL("players/", import.meta.url))
  .filter((file) => file.endsWith(".mjs"))
  .map((file) => file.replace(".mjs", ""));

const USAGE = `usage: tools/cluster.sh node tests/differential/releases/run.mjs [options]
       node tests/differential/releases/run.mjs --replay FILE [--case TEXT] [--show N]
  --seed N        which releases (default 1)
  --releases N    how many for each tool (default 4)
  --tool TOOL     only this one of ${TOOLS.join(", ")}; may be repeated
  --save FILE     also save what the tools did, as .jsonl.gz
  --save-only     do not load the engine
  --replay FILE   take what the tools did from a recording, and use no server
  --case TEXT     replay only releases whose name contains TEXT
  --show N        print the first N disagreements (default 10)`;

function readOptions() {
  const text = { type: "string" };
  const flag = { type: "boolean" };
  const { values } = parseArgs({
    options: {
      seed: text,
      releases: text,
      tool: { ...text, multiple: true },
      save: text,
      "save-only": flag,
      replay: text,
      case: text,
      show: text,
      help: flag,
    },
  });
  const whole = (name, fallback) => {
    if (!/^\d{1,9}$/.test(values[name] ?? fallback)) throw new Error(`--${name} takes a whole number`);
    return Number(values[name] ?? fallback);
  };
  const tools = values.tool ?? TOOLS;
  if (tools.some((tool) => !TOOLS.includes(tool))) throw new Error(`--tool takes one of ${TOOLS.join(", ")}`);
  if (values["save-only"] && !values.save) throw new Error("--save-only needs --save FILE");
  if (values.replay && values.save) throw new Error("--replay and --save exclude each other");
  return {
    case: "",
    ...values,
    tools,
    seed: whole("seed", 1),
    releases: whole("releases", 4),
    show: whole("show", 10),
  };
}

async function main() {
  const options = readOptions();
  if (options.help) return console.log(USAGE);
  const engine = options["save-only"] ? undefined : await import("fieldlens");
  const disagreements = [];
  const deploys = [];
  const take = (release) => {
    if (options.save) appendRecording(options.save, [release]);
    if (engine) disagreements.push(...replayRelease(engine, release));
    deploys.push(...release.steps.map(({ expect }) => expect.ok));
  };
  if (options.save) writeFileSync(options.save, "");
  if (options.replay) {
    for (const release of readRecording(options.replay)) {
      if (release.name.includes(options.case)) take(release);
    }
  } else {
    await recordReleases(options, take);
  }
  for (const line of disagreements.slice(0, options.show)) console.log(line);
  const played = `${deploys.length} deploys, of which ${deploys.filter((ok) => !ok).length} fail`;
  console.log(engine ? `${played}: ${disagreements.length} disagreements` : played);
  process.exitCode = disagreements.length || !deploys.length ? 1 : 0;
}

await main().catch((error) => {
  console.error(`releases: ${error.message}\nSee --help for the options.`);
  // Releases that are still in flight would otherwise keep the process alive.
  process.exit(2);
});
