#!/usr/bin/env node
// Plays seeded random scenarios through a real kube-apiserver and through the package, and compares the answers.
import { writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { emptyResults, replay } from "./judge/replay.mjs";
import { answerOf, methodOf, report, Tally } from "./judge/report.mjs";
import { record } from "./record/scenarios.mjs";
import { appendRecording, readRecording } from "./recording.mjs";

const USAGE = `usage: tools/cluster.sh node tests/differential/run.mjs [options]
       node tests/differential/run.mjs --replay FILE [--kind KINDS] [--case TEXT] [--show N]
  --seed N        which scenarios (default 1)
  --steps N       about how many writes (default 2000)
  --kind KINDS    only these, with commas between: built-in kinds, and "custom"
  --mistakes      only slips in the fields of built-in kinds, which are otherwise half of the steps
  --case TEXT     only cases whose name contains TEXT
  --record FILE   also save the server's answers, as .jsonl.gz
  --record-only   do not load the engine
  --replay FILE   take the answers from a recording, and use no server
  --keep FILE     add each step that disagrees to this recording, such as tests/differential/rare.jsonl.gz
  --show N        print the whole request for the N commonest kinds of disagreement (default 3)`;

function readOptions() {
  const text = { type: "string" };
  const flag = { type: "boolean" };
  const { values } = parseArgs({
    options: {
      seed: text,
      steps: text,
      kind: text,
      case: text,
      record: text,
      replay: text,
      keep: text,
      show: text,
      "record-only": flag,
      mistakes: flag,
      help: flag,
    },
  });
  const whole = (name, fallback) => {
    if (!/^\d{1,9}$/.test(values[name] ?? fallback)) throw new Error(`--${name} takes a whole number`);
    return Number(values[name] ?? fallback);
  };
  if (values["record-only"] && !values.record) throw new Error("--record-only needs --record FILE");
  if (values.replay && values.record) throw new Error("--replay and --record exclude each other");
  return { case: "", ...values, seed: whole("seed", 1), steps: whole("steps", 2000), show: whole("show", 3) };
}

async function playAgainstServer(options, onCases) {
  const [methods, answers, dropped] = [new Tally(), new Tally(), new Tally()];
  let recorded = 0;
  if (options.record) writeFileSync(options.record, "");
  for await (const cases of record(options, (reason) => dropped.add(reason))) {
    if (options.record) appendRecording(options.record, cases);
    for (const step of cases.flatMap(({ steps }) => steps)) {
      methods.add(methodOf(step));
      answers.add(answerOf(step));
      recorded++;
    }
    onCases(cases);
    console.error(`seed ${options.seed}: ${recorded} of about ${options.steps} steps`);
  }
  methods.print("Requests");
  answers.print("The server's answers");
  dropped.print("Steps left out");
}

async function main() {
  const options = readOptions();
  if (options.help) return console.log(USAGE);
  if (options["record-only"]) return playAgainstServer(options, () => {});
  const engine = await import("fieldlens");
  const results = emptyResults();
  const judge = (recorded) => {
    const known = results.failures.length;
    replay(engine, [recorded], results);
    const steps = results.failures.slice(known).map(({ turn }) => recorded.steps[turn]);
    if (options.keep && steps.length) appendRecording(options.keep, [{ ...recorded, steps }]);
  };
  if (options.replay) {
    const kinds = options.kind?.toLowerCase().split(",");
    const isChosen = ({ name }) => name.includes(options.case) && (kinds?.includes(name.split("-")[0]) ?? true);
    for (const recorded of readRecording(options.replay)) {
      if (isChosen(recorded)) judge(recorded);
    }
  } else {
    await playAgainstServer(options, (cases) => cases.forEach(judge));
  }
  report(results, options.show);
  process.exitCode = results.failures.length || !results.passed ? 1 : 0;
}

await main().catch((error) => {
  console.error(`differential: ${error.message}\nSee --help for the options.`);
  // Scenarios that are still in flight would otherwise keep the process alive.
  process.exit(2);
});
