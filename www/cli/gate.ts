// What a command's findings come to in a pipeline: which are ignored, how the rest are reported, and the exit code.

import { count, Exit, type Failure, oneOf } from "./command.js";
import { type Finding, nameFixes, type Rehearsed, type RehearsedObject } from "./engine.js";
import { describeTally, faultOf, renderFailure, renderFinding } from "./findings.js";
import { annotations } from "./formats/github.js";
import { markdown } from "./formats/markdown.js";
import type { Entry, Report, Subject, Summary } from "./formats/report.js";
import { sarif } from "./formats/sarif.js";
import { ignoreRule, type Rule } from "./patterns.js";
import { title } from "./result.js";
import { type Line, paint, stderr, stdout } from "./terminal.js";

export const GATE_OPTIONS = {
  "fail-on": { type: "string" },
  "detailed-exitcode": { type: "boolean", default: false },
  ignore: { type: "string", multiple: true, default: [] as string[] },
  exclude: { type: "string", multiple: true, default: [] as string[] },
  quiet: { type: "boolean", short: "q", default: false },
} as const;

export const GATE_USAGE = `For CI:
  -o, --output FORMAT       sarif, github for annotations, or markdown for a pull request
      --fail-on LEVEL       Exit with 1 from this severity up: error, warning, note or never. Default: error
      --detailed-exitcode   Exit with 3 if all is fine and something would change
      --ignore CODE[:PATH]  Drop findings by code, and by field, file or Kind/namespace/name. * is anything
      --exclude GLOB        Do not read these files or folders
  -q, --quiet               Print only the findings that fail the command`;

const FORMATS = { sarif, github: annotations, markdown } satisfies Record<string, (report: Report) => string[]>;
type Format = keyof typeof FORMATS;

/** The severities that fail a command, for each value of `--fail-on`. */
const FAILING = { error: ["error"], warning: ["error", "warning"], note: ["error", "warning", "note"], never: [] };
type Level = keyof typeof FAILING;

interface Flags {
  output?: string | undefined;
  "fail-on"?: string | undefined;
  "detailed-exitcode": boolean;
  ignore: string[];
  quiet: boolean;
}

export class Gate {
  readonly #entries: Entry[] = [];
  readonly #ignored: Finding[] = [];
  /** The findings about input that could not be used. */
  readonly #faults = new Set<Finding>();
  #flags: Flags = { "detailed-exitcode": false, ignore: [], quiet: false };
  #format: Format | undefined;
  #level: Level = "error";
  #rules: Rule[] = [];
  /** Where a finding that has no file of its own is shown. */
  firstFile: string | undefined;

  constructor(readonly command: string) {}

  /** Reads the flags, and returns the format if it is one of the command's own. */
  open<const T extends string>(flags: Flags, formats: T[]): T | undefined {
    const output = oneOf("-o", flags.output, [...formats, ...(Object.keys(FORMATS) as Format[])]);
    this.#flags = flags;
    this.#level = oneOf("--fail-on", flags["fail-on"], Object.keys(FAILING) as Level[]) ?? "error";
    this.#rules = flags.ignore.map(ignoreRule);
    this.#format = (Object.keys(FORMATS) as Format[]).find((format) => format === output);
    if (flags.quiet) stderr.stopProgress();
    return formats.find((format) => format === output);
  }

  /** Whether the command prints its own report for reading. */
  get wantsProse(): boolean {
    return !this.#format && !this.#flags.quiet;
  }

  ignores(finding: Finding, object: Subject["object"]): boolean {
    const isIgnored = (one: Finding) => this.#rules.some((matches) => matches(one, object));
    // A rule for one field must not hide what a finding says of the others.
    if (finding.path && finding.covers) return finding.covers.every((path) => isIgnored({ ...finding, path }));
    return isIgnored(finding);
  }

  /** Takes note of some findings, and returns those that are not ignored. */
  sift(findings: Finding[], subject?: Subject): Finding[] {
    return findings.filter((finding) => {
      const isIgnored = this.ignores(finding, subject?.object);
      if (isIgnored) this.#ignored.push(finding);
      else this.#entries.push({ finding, ...subject });
      return !isIgnored;
    });
  }

  /** Sifts a deploy in place. A finding that sums up some objects goes if it is ignored for each of them. */
  siftRun(run: Pick<Rehearsed, "findings" | "objects">): void {
    const byName = new Map<string, RehearsedObject[]>();
    for (const one of run.objects) byName.set(title(one), [...(byName.get(title(one)) ?? []), one]);
    const isSettled = (sum: Finding, object: RehearsedObject) => {
      const isBehind = ({ code, severity }: Finding) =>
        sum.severity === "error" ? severity === "error" : code === sum.code;
      const behind = object.findings?.filter(isBehind) ?? [];
      return this.ignores(sum, object) || (behind.length > 0 && behind.every((one) => this.ignores(one, object)));
    };
    const isMoot = (sum: Finding) =>
      !sum.path && sum.covers?.every((name) => byName.get(name)?.every((object) => isSettled(sum, object)));
    this.#ignored.push(...run.findings.filter(isMoot));
    run.findings = this.sift(nameFixes(run.findings.filter((sum) => !isMoot(sum))));
    for (const one of run.objects) one.findings &&= this.sift(nameFixes(one.findings), about(one));
  }

  /** As `sift`, where each error is about input that could not be used. */
  siftFaults(findings: Finding[], subject?: Subject): Finding[] {
    const kept = this.sift(findings, subject);
    for (const finding of kept) if (finding.severity === "error") this.#faults.add(finding);
    return kept;
  }

  /** Prints what the command has not, and gives its exit code. */
  close(summary: Summary): Exit {
    const failing = this.#entries.filter(({ finding }) => this.#fails(finding));
    // Whoever ignores the error that explains a refusal does not want to be stopped by that refusal.
    const isExcused = this.#level === "never" || this.#ignored.some(({ severity }) => severity === "error");
    const hasFailed = failing.length > 0 || (summary.isRefused === true && !isExcused);
    const { quiet, output } = this.#flags;
    const terminal = output ? stderr : stdout;
    if (this.#format) this.#print(summary, quiet && this.#format !== "sarif" ? failing : this.#entries, hasFailed);
    else if (quiet && output !== "json") {
      const heading = ({ label }: Entry): Line[] => (label ? [paint("bold", `${label}:`)] : []);
      terminal.print(failing.flatMap((entry) => [...heading(entry), ...renderFinding(entry.finding, terminal)]));
    } else if (this.#ignored.length > 0 && output !== "json" && this.command !== "blame") {
      terminal.print([paint("dim", `--ignore has dropped ${count(this.#ignored.length, "finding")}.`)]);
    }
    if (this.#faults.size > 0) return Exit.badInput;
    if (hasFailed) return Exit.refused;
    return this.#flags["detailed-exitcode"] && summary.wouldChange ? Exit.wouldChange : Exit.fine;
  }

  /** Reports what has ended the command early. A pipeline still gets a report that it can read. */
  abort(failure: Failure): void {
    stderr.print([...this.#faults].flatMap((finding) => renderFinding(finding, stderr)));
    stderr.print(renderFailure(failure, stderr));
    if (!this.#format) return;
    const finding = faultOf(failure);
    this.#faults.add(finding);
    this.#print({ headline: "The input cannot be used" }, [...this.#entries, { finding }], true);
  }

  #fails(finding: Finding): boolean {
    return this.#faults.has(finding) || (FAILING[this.#level] as string[]).includes(finding.severity);
  }

  #print(summary: Summary, entries: Entry[], hasFailed: boolean): void {
    if (!this.#format || (this.#flags.quiet && this.#format !== "sarif" && !hasFailed)) return;
    const order: string[] = FAILING.note;
    const report: Report = {
      ...summary,
      command: this.command,
      entries: entries.toSorted((a, b) => order.indexOf(a.finding.severity) - order.indexOf(b.finding.severity)),
      tally: describeTally(entries.map(({ finding }) => finding)),
      ignored: this.#ignored.length,
      hasFailed,
      isComplete: this.#faults.size === 0,
      firstFile: this.firstFile,
    };
    stdout.print(FORMATS[this.#format](report));
  }
}

/** The subject of the findings about one object. */
export function about(object: NonNullable<Subject["object"]>): Subject {
  return { object, label: title(object) };
}
