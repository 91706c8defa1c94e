// A rehearsal, laid out for reading: the verdict, what it comes to, a line for each object, and the details that matter.

import { count } from "./command.js";
import { hunks } from "./diff.js";
import type { DeployEffect, Finding, Rehearsed, RehearsedObject } from "./engine.js";
import { describeTally, renderFinding } from "./findings.js";
import type { Summary } from "./formats/report.js";
import { renderDetails, title } from "./result.js";
import { serverFlags } from "./server.js";
import { type Colour, type Line, paint, type Terminal } from "./terminal.js";

/** The gravest first. */
const EFFECTS: Record<DeployEffect, Colour> = {
  deleted: "red",
  recreated: "red",
  refused: "red",
  kept: "yellow",
  skipped: "yellow",
  updated: "yellow",
  created: "green",
  unchanged: "dim",
};

export function countEffects(objects: RehearsedObject[]): [DeployEffect, number][] {
  const effects = Object.keys(EFFECTS) as DeployEffect[];
  return effects.map((name) => [name, objects.filter(({ effect }) => effect === name).length]);
}

function describeEffects(objects: RehearsedObject[]): string {
  const counts = countEffects(objects).flatMap(([effect, number]) => (number > 0 ? `${number} ${effect}` : []));
  return `${count(objects.length, "object")}: ${counts.join(", ")}`;
}

function gravestFirst(objects: RehearsedObject[]): RehearsedObject[] {
  const order = Object.keys(EFFECTS);
  return objects.toSorted((a, b) => order.indexOf(a.effect) - order.indexOf(b.effect));
}

export function summaryOf({ ok, kubernetes, objects, upgrade }: Rehearsed): Summary {
  const verb = (goesThrough: boolean) => (goesThrough ? "goes through" : "fails");
  const later = upgrade ? `, and on Kubernetes ${upgrade.kubernetes} it ${verb(upgrade.ok)}` : "";
  const rest = gravestFirst(objects).filter(({ effect }) => effect !== "unchanged");
  return {
    headline: `The deploy ${verb(ok)}${later}. ${describeEffects(objects)}`,
    kubernetes,
    rows: rest.map((object) => ({
      name: title(object),
      remark: object.effect + (object.restartsPods ? " (Pods restart)" : ""),
      diff: hunks(object.diff),
    })),
    isRefused: !ok || upgrade?.ok === false,
    wouldChange: rest.some(({ effect }) => effect !== "kept" && effect !== "skipped"),
  };
}

function row(object: RehearsedObject): Line {
  const { effect, status, restartsPods } = object;
  const remark = status ? ` (${[status.code, status.reason].join(" ").trim()})` : restartsPods ? " (Pods restart)" : "";
  return ["  ", paint(EFFECTS[effect], effect.padEnd(10)), title(object), remark];
}

/** With `isFull`, every diff and note is shown. Otherwise only errors and warnings are, and each about a schema once. */
export function renderRehearsed(
  { ok, kubernetes, objects, findings }: Rehearsed,
  terminal: Terminal,
  isFull: boolean,
): Line[] {
  const byGravity = gravestFirst(objects);
  const said = new Set<string>();
  const matters = ({ input, severity, message }: Finding) =>
    (isFull || severity !== "note") && (input !== "schema" || (!said.has(message) && said.add(message)));
  let hidden = 0;
  const details = byGravity.flatMap((object): Line[] => {
    const { status, diff, changes = [], findings: all = [] } = object;
    const shown = all.filter(matters);
    hidden += isFull ? 0 : all.filter(({ severity }) => severity === "note").length;
    if (shown.length === 0 && !status && !(isFull && diff)) return [];
    const result = { status, findings: shown, diff: isFull ? hunks(diff) : "", changes: isFull ? changes : [] };
    return [paint("bold", `${title(object)}:`), ...renderDetails(result, terminal, serverFlags), ""];
  });
  const tally = describeTally([...findings, ...objects.flatMap((object) => object.findings ?? [])]);
  const success = findings.some(({ severity }) => severity === "error")
    ? paint("yellow", "As far as can be seen, the deploy goes through")
    : paint("green", "The deploy goes through");
  return [
    [
      ok ? success : paint("red", "The deploy fails"),
      ` on Kubernetes ${kubernetes}, unless admission or a webhook ${ok ? "refuses it" : "changes that"}.`,
    ],
    ...findings.flatMap((finding) => renderFinding(finding, terminal)),
    "",
    ...byGravity.map(row),
    "",
    ...details,
    paint("bold", `${describeEffects(objects)}. ${tally}.`),
    ...(hidden > 0 ? [paint("dim", "--verbose shows the notes, and each object's diff.")] : []),
  ];
}
