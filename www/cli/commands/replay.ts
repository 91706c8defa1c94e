import { type Command, count, Failure, FILE_OPTIONS, parseOptions, placeOf } from "../command.js";
import { call, type Encoded, InputError, type Kubernetes, type Presentation } from "../engine.js";
import { mainPaths } from "../files.js";
import { describeTally, faultOf, findingJson, renderFinding } from "../findings.js";
import { GATE_OPTIONS, GATE_USAGE, type Gate } from "../gate.js";
import { chosen, readRepository } from "../repository.js";
import {
  describeVerdicts,
  outcomeOf,
  presentationOf,
  printObjects,
  type Result,
  renderResult,
  resultJson,
  resultOf,
  sifted,
  summaryJson,
} from "../result.js";
import { answeredAs, SERVER_OPTIONS, serverFlags, serverOf, serverUsage } from "../server.js";
import { paint, stderr, stdout, type Terminal } from "../terminal.js";

const OPTIONS = {
  ...FILE_OPTIONS,
  ...SERVER_OPTIONS,
  ...GATE_OPTIONS,
  "show-managed-fields": { type: "boolean", default: false },
  "show-secrets": { type: "boolean", default: false },
} as const;

interface Played {
  file: string;
  title: string;
  kubernetes: string;
  steps: { op: string; manager: string; note: string; result: Result }[];
}

function play(file: Encoded, server: Kubernetes, presentation: Presentation, gate: Gate): Played {
  const { steps, ...about } = call((engine) => engine.replayFile(file, server, presentation));
  const name = file.name ?? "";
  const played = steps.map((step, index) => ({
    ...step,
    result: sifted(resultOf(step.result), gate, { label: `Step ${index + 1}`, file: name }),
  }));
  return { file: name, ...about, steps: played };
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
      --show-secrets        Do not mask the values of Secrets

${GATE_USAGE}`,

  async run(args, gate) {
    const given = parseOptions(args, OPTIONS);
    const output = gate.open(given.values, ["yaml", "json"]);
    const [server, presentation] = [serverOf(given.values), presentationOf(given.values, output)];
    const screening = { input: "scenario", needsTypes: false, presentation } as const;
    const { files, findings: ofFiles } = await readRepository(chosen(mainPaths(given), given.values), screening, gate);
    const all = files.flatMap((file) => {
      try {
        return file.isLeftOut ? [] : play(file, server, presentation, gate);
      } catch (error) {
        if (files.length === 1 || !(error instanceof InputError) || error.input === "request") throw error;
        ofFiles.push(...gate.siftFaults([faultOf(new Failure(error.detail, placeOf(error), error.code))]));
        return [];
      }
    });
    stderr.progress();
    const results = all.flatMap(({ steps }) => steps.map(({ result }) => result));
    const findings = [...ofFiles, ...results.flatMap((result) => result.findings)];
    const headline = count(results.length, "step") + (results.length > 0 ? `: ${describeVerdicts(results)}` : "");
    const named = all.flatMap(({ file, steps }) =>
      steps.map(({ result }, index): [string, Result] => [`${file}, step ${index + 1}`, result]),
    );
    const close = () => gate.close({ headline, ...outcomeOf(named) });

    if (output === "json") {
      const scenarios = all.map(({ steps, ...scenario }) => ({
        ...scenario,
        steps: steps.map(({ result, ...step }) => ({ ...step, ...resultJson(result) })),
      }));
      stdout.json({
        version: 1,
        summary: summaryJson(results, ofFiles),
        findings: ofFiles.map(findingJson),
        scenarios,
      });
      return close();
    }
    const terminal = output ? stderr : stdout;
    if (output) printObjects(results);
    if (!gate.wantsProse) return close();
    terminal.print(ofFiles.flatMap((finding) => [...renderFinding(finding, terminal), ""]));
    for (const played of all) {
      report(
        output
          ? { ...played, steps: played.steps.map((step) => ({ ...step, result: { ...step.result, diff: "" } })) }
          : played,
        terminal,
      );
    }
    terminal.print([paint("bold", `${headline}. ${describeTally(findings)}.`)]);
    return close();
  },
};
