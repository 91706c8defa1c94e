import { type Command, count, Failure, FILE_OPTIONS, oneOf, parseOptions } from "../command.js";
import { type Finding, InputError, read, replay as replayScenario } from "../engine.js";
import { type File, mainPaths, readFiles } from "../files.js";
import { describeTally, locate, tally } from "../findings.js";
import { memberAt, objectsIn, textAt } from "../objects.js";
import { failureInFile } from "../place.js";
import {
  countVerdicts,
  describeVerdicts,
  exitFor,
  printObjects,
  type Result,
  renderResult,
  resultJson,
  resultOf,
} from "../result.js";
import { isSecret } from "../secrets.js";
import { paint, stderr, stdout, type Terminal } from "../terminal.js";

const OPTIONS = {
  ...FILE_OPTIONS,
  "show-managed-fields": { type: "boolean", default: false },
  "show-secrets": { type: "boolean", default: false },
} as const;

interface Played {
  file: string;
  title: string;
  steps: { op: string; manager: string; note: string; result: Result }[];
}

function outcomesOf(file: File, showSecrets: boolean) {
  try {
    return replayScenario(file.text, { explain: true });
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    if (error.input === "scenario") throw failureInFile(error, file, showSecrets);
    // The position is in the input's own text, inside the file.
    const where = error.line ? ` (line ${error.line} of that ${error.input})` : "";
    throw new Failure(failureInFile(error, file, showSecrets).message + where, { file: file.name }, error.code);
  }
}

function play(file: File, showSecrets: boolean, showManagedFields: boolean): Played {
  const outcomes = outcomesOf(file, showSecrets);
  const [scenario] = read(file.text).objects;
  const written = Array.isArray(scenario?.steps) ? scenario.steps : [];
  const lives = objectsIn(scenario?.live);
  const bodies = written.flatMap((step) => ["config", "object"].flatMap((key) => objectsIn(memberAt(step, key))));
  const options = { isMasked: !showSecrets && [...lives, ...bodies].some(isSecret), showManagedFields };
  let [before] = lives;
  const steps = outcomes.map((outcome, index) => {
    const result = resultOf(outcome, before, (finding: Finding) => locate(finding, {}, showSecrets), options);
    if (outcome.ok) before = outcome.object;
    const member = (key: string) => textAt(written[index], key);
    // A step that only changes the schema reads the object, and is not refused if there is none yet.
    const idle: Result = { verdict: "unchanged", diff: [], changes: [], findings: [] };
    return {
      op: member("op"),
      manager: member("manager"),
      note: member("note"),
      result: member("op") || outcome.ok ? result : idle,
    };
  });
  return { file: file.name, title: textAt(scenario, "title"), steps };
}

function report({ file, title, steps }: Played, terminal: Terminal): void {
  terminal.print([paint("bold", title ? `${title} (${file})` : file), ""]);
  for (const [index, { op, manager, note, result }] of steps.entries()) {
    const heading = `Step ${index + 1}, ${op || "no write"}${manager && ` by ${manager}`}`;
    const [first = "", ...rest] = renderResult(heading, result, terminal);
    const notes = note.trim() ? note.trim().split("\n") : [];
    terminal.print([first, ...notes.map((line) => paint("dim", `# ${line}`)), ...rest]);
  }
}

export const replay: Command = {
  summary: "Play scenario files, step by step",
  usage: `Usage: fieldlens replay [-f] FILE [OPTION...]

A FILE may be a folder, or - for standard input, and may be given more than once.

  -f, --filename FILE       The scenarios. Default: standard input
  -R, --recursive           Read the folders within a folder too
  -o, --output FORMAT       yaml for the object after each accepted step, json for the whole report
      --show-managed-fields Include managedFields in diffs
      --show-secrets        Do not mask the values of Secrets`,

  async run(args) {
    const given = parseOptions(args, OPTIONS);
    const output = oneOf("-o", given.values.output, ["yaml", "json"]);
    const all: Played[] = [];
    for await (const file of readFiles(mainPaths(given), given.values.recursive)) {
      all.push(play(file, given.values["show-secrets"], given.values["show-managed-fields"]));
    }
    stderr.progress();
    const results = all.flatMap(({ steps }) => steps.map(({ result }) => result));
    const findings = results.flatMap((result) => result.findings);

    if (output === "json") {
      const scenarios = all.map(({ steps, ...scenario }) => ({
        ...scenario,
        steps: steps.map(({ result, ...step }) => ({ ...step, ...resultJson(result) })),
      }));
      stdout.json({ version: 1, summary: { ...countVerdicts(results), ...tally(findings) }, scenarios });
      return exitFor(results);
    }
    const terminal = output ? stderr : stdout;
    if (output) printObjects(results);
    for (const played of all) {
      report(
        output
          ? { ...played, steps: played.steps.map((step) => ({ ...step, result: { ...step.result, diff: [] } })) }
          : played,
        terminal,
      );
    }
    const verdicts = results.length > 0 ? `: ${describeVerdicts(results)}` : "";
    terminal.print([paint("bold", `${count(results.length, "step")}${verdicts}. ${describeTally(findings)}.`)]);
    return exitFor(results);
  },
};
