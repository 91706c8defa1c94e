// One write, as the terminal and `-o json` show it.

import { parse } from "../package/json.js";
import { hunks } from "./diff.js";
import {
  type Change,
  type Finding,
  type Fix,
  type Identity,
  nameFixes,
  type Presentation,
  type Status,
  type Written,
} from "./engine.js";
import { findingJson, labelled, renderFinding, tally } from "./findings.js";
import type { Subject, Summary } from "./formats/report.js";
import type { Gate } from "./gate.js";
import { type Colour, type Line, paint, stdout, type Terminal } from "./terminal.js";

/** Effects in kubectl's words. `unusable` is for input about which no server is asked. */
const VERDICT_COLOURS = {
  created: "green",
  configured: "yellow",
  unchanged: "dim",
  refused: "red",
  unusable: "red",
  deleted: "red",
} satisfies Record<string, Colour>;
type Verdict = keyof typeof VERDICT_COLOURS;

export interface Result extends Omit<Written, "effect" | "diff"> {
  verdict: Verdict;
  diff: string;
}

/** The changes that a diff shows without their reason, or not at all. */
const EXPLAINED = ["removed", "reset", "taken-over"];
const MAX_EXPLAINED = 12;

export function presentationOf(
  flags: { "show-secrets": boolean; "show-managed-fields"?: boolean },
  output: "json" | "yaml" | undefined,
): Presentation {
  const { "show-secrets": showSecrets, "show-managed-fields": showManagedFields = false } = flags;
  return { showSecrets, showManagedFields, ...(output && { objects: output }) };
}

export function resultOf({ effect, diff, ...rest }: Written): Result {
  nameFixes(rest.findings);
  return {
    verdict: effect === "updated" ? "configured" : (effect ?? "unusable"),
    diff: hunks(diff),
    ...rest,
  };
}

/** `Deployment prod/web`. */
export function title({ kind, namespace, name }: Pick<Identity, "kind" | "name"> & { namespace?: string }): string {
  return `${kind || "(no kind)"} ${namespace ? `${namespace}/` : ""}${name || "(no name)"}`;
}

/** The result without the findings that are ignored. */
export function sifted(result: Result, gate: Gate, subject: Subject): Result {
  const { verdict, findings } = result;
  return {
    ...result,
    findings: verdict === "unusable" ? gate.siftFaults(findings, subject) : gate.sift(findings, subject),
  };
}

/** What some results, each with its name, come to. */
export function outcomeOf(named: [string, Result][]): Pick<Summary, "rows" | "isRefused" | "wouldChange"> {
  const rest = named.filter(([, { verdict }]) => verdict !== "unchanged");
  return {
    rows: rest.map(([name, { verdict, diff }]) => ({ name, remark: verdict, diff })),
    isRefused: rest.some(([, { status }]) => status),
    wouldChange: rest.some(([, { verdict }]) => verdict !== "unusable"),
  };
}

function countVerdicts(results: Result[]): Record<Verdict, number> {
  const counts = Object.keys(VERDICT_COLOURS).map((name) => [
    name,
    results.filter(({ verdict }) => verdict === name).length,
  ]);
  return Object.fromEntries(counts);
}

/** `others` are the findings about no one result. */
export function summaryJson(results: Result[], others: Finding[]): object {
  const { deleted, ...verdicts } = countVerdicts(results);
  return { ...verdicts, ...tally([...others, ...results.flatMap(({ findings }) => findings)]), deleted };
}

/** `2 created, 1 refused`. */
export function describeVerdicts(results: Result[]): string {
  const counts = Object.entries(countVerdicts(results)).filter(([, number]) => number > 0);
  return counts.map(([verdict, number]) => `${number} ${verdict}`).join(", ");
}

export function resultJson({ verdict, text, status, diff, changes, findings }: Result): object {
  return { verdict, object: text && parse(text), status, changes, diff, findings: findings.map(findingJson) };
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
  const { verdict, status, diff, changes } = result;
  const remark = status ? ` (${[status.code, status.reason].join(" ").trim()})` : "";
  const isOnlyOwners = changes.every(({ effect }) => ["shared", "taken-over", "kept"].includes(effect));
  const onlyOwners = verdict === "configured" && !diff && isOnlyOwners ? " (only its owners change)" : "";
  return [
    [paint("bold", `${heading}:`), " ", paint(VERDICT_COLOURS[verdict], verdict + remark), onlyOwners],
    ...renderDetails(result, terminal, flagsFor),
    "",
  ];
}

export function renderDetails(
  { status, diff, changes, findings }: Pick<Result, "diff" | "changes" | "findings"> & { status?: Status | undefined },
  terminal: Terminal,
  flagsFor?: (fix: Fix) => string,
): Line[] {
  return [
    { diff },
    ...(status ? [] : renderChanges(changes, terminal)),
    ...findings.flatMap((finding) => renderFinding(finding, terminal, flagsFor)),
    ...(status?.message.split("\n") ?? []).flatMap((line) => labelled("server:", "dim", line, terminal)),
  ];
}

/** For `-o yaml`: each resulting object, as one document. */
export function printObjects(results: Pick<Result, "text">[]): void {
  for (const [index, text] of results.flatMap(({ text }) => text ?? []).entries()) {
    stdout.print([...(index > 0 ? ["---"] : []), ...text.split("\n").slice(0, -1)]);
  }
}
