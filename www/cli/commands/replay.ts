import { type Command, count, FILE_OPTIONS, oneOf, parseOptions } from "../command.js";
import { call, type Encoded, type Kubernetes, type Presentation } from "../engine.js";
import { mainPaths, readFiles } from "../files.js";
import { describeTally } from "../findings.js";
import {
  describeVerdicts,
  exitFor,
  presentationOf,
  printObjects,
  type Result,
  renderResult,
  resultJson,
  resultOf,
  summaryJson,
} from "../result.js";
import { answeredAs, SERVER_OPTIONS, serverFlags, serverOf, serverUsage } from "../server.js";
import { paint, stderr, stdout, type Terminal } from "../terminal.js";

const OPTIONS = {
  ...FILE_OPTIONS,
  ...SERVER_OPTIONS,
  "show-managed-fields": { type: "boolean", default: false },
  "show-secrets": { type: "boolean", default: false },
} as const;

interface Played {
  file: string;
  title: string;
  kubernetes: string;
  steps: { op: string; manager: string; note: string; result: Result }[];
}

function play(file: Encoded, server: Kubernetes, presentation: Presentation): Played {
  const { steps, ...about } = call((engine) => engine.replayFile(file, server, presentation));
  return { file: file.name ?? "", ...about, steps: steps.map((step) => ({ ...step, result: resultOf(step.result) })) };
}

function report({ file, title, kubernetes, steps }: Played, terminal: Terminal): void {
  terminal.print([paint("bold", title ? `${title} (${file})` : file), answeredAs(kubernetes), ""]);
  for (const [index, { op, manager, note, result }] of steps.entries()) {
    const heading = `Step ${index + 1}, ${op || "no write"}${manager && ` by ${manager}`}`;
    const [first = "", ...rest] = renderResult(heading, result, terminal, serverFlags);
    const notes = note.trim() ? note.trim().split("\n") : [];
    terminal.print([first, ...notes.map((line) => paint("dim", `# ${line}`)), ...rest]);
  }
}

export const replay: Command = {
  summary: "Play scenario files, step by step",
  usage: `Usage: fieldlens replay [-f] FILE [OPTION...]

A FILE may be a folder, or - for standard input, and may be given more than once.

  -f, --filename FILE       The scenarios. Default: standard input
${serverUsage(28, "the file's, or 1.34")}
  -R, --recursive           Read the folders within a folder too
  -o, --output FORMAT       yaml for the object after each accepted step, json for the whole report
      --show-managed-fields Include managedFields in diffs
      --show-secrets        Do not mask the values of Secrets`,

  async run(args) {
    const given = parseOptions(args, OPTIONS);
    const output = oneOf("-o", given.values.output, ["yaml", "json"]);
    const files = await readFiles(mainPaths(given), given.values.recursive);
    const all = files.map((file) => play(file, serverOf(given.values), presentationOf(given.values, output)));
    stderr.progress();
    const results = all.flatMap(({ steps }) => steps.map(({ result }) => result));
    const findings = results.flatMap((result) => result.findings);

    if (output === "json") {
      const scenarios = all.map(({ steps, ...scenario }) => ({
        ...scenario,
        steps: steps.map(({ result, ...step }) => ({ ...step, ...resultJson(result) })),
      }));
      stdout.json({ version: 1, summary: summaryJson(results), scenarios });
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
