// Options that a function does not have. They are no error, since a program may keep members of its own in a request.

import type { Caveat, Finding } from "./generated.js";

export const SERVER_OPTIONS = ["kubernetes", "featureGates", "runtimeConfig"];

/** Each warning is printed once. The bound is for a program that makes up its keys. */
const printed = new Set<string>();
const MAX_PRINTED = 100;

const folded = (name: string) => name.toLowerCase().replace(/[-_]/g, "");

/** Whether two names differ at most in case, in dashes, and in one letter added, dropped, changed or swapped. */
function resembles(name: string, option: string): boolean {
  const [a, b] = [folded(name), folded(option)];
  let at = 0;
  while (at < a.length && a[at] === b[at]) at++;
  const agree = (ours: number, theirs: number) => a.slice(at + ours) === b.slice(at + theirs);
  return agree(1, 0) || agree(0, 1) || agree(1, 1) || (a[at] === b[at + 1] && a[at + 1] === b[at] && agree(2, 2));
}

/** Warns on the console of each member of `given` that is not among `known`, and returns a caveat for each. */
export function warnOfUnknown(given: unknown, known: readonly string[]): Caveat[] {
  const caveats: Caveat[] = [];
  for (const name of typeof given === "object" && given !== null ? Object.keys(given) : []) {
    if (known.includes(name) || (given as Record<string, unknown>)[name] === undefined) continue;
    const meant = known.find((option) => resembles(name, option));
    const message = `The option \`${name}\` is unknown here, and was ignored.${meant ? ` Did you mean \`${meant}\`?` : ""}`;
    if (!printed.has(message) && printed.size < MAX_PRINTED) {
      printed.add(message);
      console.warn(`fieldlens: ${message}`);
    }
    caveats.push({ code: "unknown-option", message });
  }
  return caveats;
}

/** Puts such caveats into an answer, wherever it has the engine's own. */
export function withCaveats<T extends { caveats: Caveat[]; warnings?: string[]; findings?: Finding[] }>(
  report: T,
  caveats: Caveat[],
): T {
  for (const caveat of caveats) {
    report.caveats.push(caveat);
    report.warnings?.push(caveat.message);
    const firstNote = report.findings?.findIndex(({ severity }) => severity === "note") ?? -1;
    const at = firstNote < 0 ? (report.findings?.length ?? 0) : firstNote;
    report.findings?.splice(at, 0, { ...caveat, severity: "warning", fixes: [] });
  }
  return report;
}
