// One write, ready to be shown: judged, diffed and masked.

import { Exit } from "./command.js";
import { type DiffOptions, diff } from "./diff.js";
import { type Change, type Finding, type Fix, type JsonObject, type Outcome, type Status, toYaml } from "./engine.js";
import { findingJson, type Located, labelled, renderFinding } from "./findings.js";
import { textAt } from "./objects.js";
import { maskObject, maskOutcome } from "./secrets.js";
import { type Colour, type Line, paint, stdout, type Terminal } from "./terminal.js";

/** `unusable` is for input about which no server is asked. */
export const VERDICTS = ["created", "configured", "unchanged", "refused", "unusable"] as const;
export type Verdict = (typeof VERDICTS)[number];

export interface Result {
  verdict: Verdict;
  object?: JsonObject;
  status?: Status;
  diff: string[];
  changes: Change[];
  findings: Located[];
}

const VERDICT_COLOURS: Record<Verdict, Colour> = {
  created: "green",
  configured: "yellow",
  unchanged: "dim",
  refused: "red",
  unusable: "red",
};
const DIFF_COLOURS: Record<string, Colour> = { "+": "green", "-": "red", "@": "cyan" };

/** The changes that a diff shows without their reason, or not at all. */
const EXPLAINED = ["removed", "reset", "taken-over"];
const MAX_EXPLAINED = 12;

export function resultOf(
  whole: Outcome,
  before: JsonObject | undefined,
  place: (finding: Finding) => Located,
  options: DiffOptions,
): Result {
  const outcome = options.isMasked ? maskOutcome(whole) : whole;
  const explanation = { changes: outcome.changes ?? [], findings: (outcome.findings ?? []).map(place) };
  if (!outcome.ok) return { verdict: "refused", status: outcome.status, diff: [], ...explanation };
  const { object } = outcome;
  // The engine gives a live object that has no resourceVersion the first one.
  const isSame = (textAt(before, "metadata", "resourceVersion") || "1") === object.metadata.resourceVersion;
  const verdict = !before ? "created" : isSame ? "unchanged" : "configured";
  return {
    verdict,
    object: options.isMasked ? maskObject(object) : object,
    diff: verdict === "unchanged" ? [] : diff(before, object, options),
    ...explanation,
  };
}

export function unusable(finding: Located): Result {
  return { verdict: "unusable", diff: [], changes: [], findings: [finding] };
}

export function exitFor(results: Result[]): Exit {
  if (results.some(({ verdict }) => verdict === "unusable")) return Exit.badInput;
  const isBad = ({ status, findings }: Result) => status || findings.some(({ severity }) => severity === "error");
  return results.some(isBad) ? Exit.refused : Exit.fine;
}

export function countVerdicts(results: Result[]): Record<Verdict, number> {
  const counts = VERDICTS.map((name) => [name, results.filter(({ verdict }) => verdict === name).length]);
  return Object.fromEntries(counts);
}

/** `2 created, 1 refused`. */
export function describeVerdicts(results: Result[]): string {
  const counts = Object.entries(countVerdicts(results)).filter(([, number]) => number > 0);
  return counts.map(([verdict, number]) => `${number} ${verdict}`).join(", ");
}

export function resultJson({ diff, findings, ...rest }: Result): object {
  return { ...rest, diff: diff.map((line) => `${line}\n`).join(""), findings: findings.map(findingJson) };
}

function renderChanges(changes: Change[], terminal: Terminal): Line[] {
  const explained = changes.filter(({ effect }) => EXPLAINED.includes(effect));
  const lines = explained
    .slice(0, MAX_EXPLAINED)
    .flatMap(({ effect, path, message }) => labelled(effect, "cyan", `${path}: ${message}`, terminal));
  const more = explained.length - MAX_EXPLAINED;
  return more > 0 ? [...lines, paint("dim", `… and ${more} more, which -o json lists`)] : lines;
}

export function renderResult(
  heading: string,
  result: Result,
  terminal: Terminal,
  flagsFor?: (fix: Fix) => string,
): Line[] {
  const { verdict, status, diff, changes, findings } = result;
  const remark = status ? ` (${[status.code, status.reason].join(" ").trim()})` : "";
  const isOnlyOwners = changes.every(({ effect }) => ["shared", "taken-over", "kept"].includes(effect));
  const onlyOwners = verdict === "configured" && diff.length === 0 && isOnlyOwners ? " (only its owners change)" : "";
  const diffLine = (line: string) => {
    const colour = DIFF_COLOURS[line.charAt(0)];
    return colour ? paint(colour, line) : line;
  };
  return [
    [paint("bold", `${heading}:`), " ", paint(VERDICT_COLOURS[verdict], verdict + remark), onlyOwners],
    ...diff.map(diffLine),
    ...(status ? [] : renderChanges(changes, terminal)),
    ...findings.flatMap((finding) => renderFinding(finding, terminal, flagsFor)),
    ...(status?.message.split("\n") ?? []).flatMap((line) => labelled("server:", "dim", line, terminal)),
    "",
  ];
}

/** For `-o yaml`: what each accepted write leaves, as one document each. */
export function printObjects(results: Result[]): void {
  for (const [index, object] of results.flatMap(({ object }) => (object ? [object] : [])).entries()) {
    stdout.print([...(index > 0 ? ["---"] : []), ...toYaml(object).split("\n").slice(0, -1)]);
  }
}
