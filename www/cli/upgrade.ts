// Where a deploy ends differently on another release, laid out for reading.

import { stringify } from "../package/json.js";
import { count } from "./command.js";
import type { Aspect, Upgrade, UpgradeDifference } from "./engine.js";
import { labelled, renderFinding } from "./findings.js";
import { title } from "./result.js";
import { type Line, paint, type Terminal } from "./terminal.js";

/** What it means for a release to have no value. */
const ABSENT: Record<Aspect, string> = {
  verdict: "accepted",
  effect: "none",
  field: "not set",
  owners: "nobody",
  warning: "none",
};
const MAX_PER_OBJECT = 12;
const MAX_VALUE_LENGTH = 200;

function describe(aspect: Aspect, value: UpgradeDifference["before"]): string {
  if (value === undefined) return ABSENT[aspect];
  if (aspect === "verdict") return `refused: ${value}`;
  if (aspect !== "field") return [value].flat().join(", ");
  const json = stringify([value], "input").slice(1, -1);
  return json.length > MAX_VALUE_LENGTH ? `${json.slice(0, MAX_VALUE_LENGTH)}…` : json;
}

/** `own` is the rehearsal's release. Without `isFull`, only the first differences of each object are shown. */
export function renderUpgrade(upgrade: Upgrade, own: string, terminal: Terminal, isFull: boolean): Line[] {
  const { ok, kubernetes, differences, findings, caveats } = upgrade;
  const objects = new Map<string, UpgradeDifference[]>();
  for (const difference of differences) {
    const name = title(difference);
    if (!objects.get(name)?.push(difference)) objects.set(name, [difference]);
  }
  const render = ({ aspect, path, before, after }: UpgradeDifference): Line[] => [
    ["  ", paint("cyan", aspect), path ? ` ${path}` : ""],
    ...labelled(`${own}:`, "dim", describe(aspect, before), terminal, "    "),
    ...labelled(`${kubernetes}:`, "yellow", describe(aspect, after), terminal, "    "),
  ];
  const details = [...objects].flatMap(([name, all]): Line[] => {
    const shown = isFull ? all : all.slice(0, MAX_PER_OBJECT);
    const more = all.length - shown.length;
    const rest = more > 0 ? [paint("dim", `  … and ${more} more, which --verbose shows`)] : [];
    return ["", paint("bold", `${name}:`), ...shown.flatMap(render), ...rest];
  });
  const unsaid = caveats.filter(({ message }) => findings.every((finding) => finding.message !== message));
  return [
    "",
    [
      paint(ok ? "green" : "red", `On Kubernetes ${kubernetes} the deploy ${ok ? "goes through" : "fails"}`),
      objects.size > 0
        ? `, and differs from ${own} in ${count(objects.size, "object")}.`
        : `, and every object ends as on ${own}.`,
    ],
    ...findings.flatMap((finding) => renderFinding(finding, terminal)),
    ...unsaid.flatMap(({ code, message }) => labelled(`caveat[${code}]:`, "yellow", message, terminal)),
    ...details,
  ];
}
