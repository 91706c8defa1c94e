import { kindValidationCauses } from "./compare.mjs";

const json = (value) =>
  JSON.stringify(value, (_, part) => (typeof part === "bigint" ? Number(part) : part)) ?? "nothing";
const brief = (value) => json(value).replace(/^(.{600}).+/s, "$1…");

/** Counts of labels, printed from the commonest down. */
export class Tally extends Map {
  add(label) {
    this.set(label, (this.get(label) ?? 0) + 1);
  }

  print(title) {
    if (this.size) console.log(`\n${title}`);
    for (const [label, count] of [...this].sort((a, b) => b[1] - a[1]))
      console.log(`${String(count).padStart(7)}  ${label}`);
  }
}

export const methodOf = ({ op, patchType, subresource, serverSide }) =>
  subresource ?? [patchType, op, serverSide && "--server-side"].filter(Boolean).join(" ");

export function answerOf(step) {
  const { ok, object, status } = step.expect;
  if (ok)
    return object.metadata.resourceVersion === step.live?.metadata.resourceVersion ? "accepted, no change" : "accepted";
  if (kindValidationCauses(step)) return "422 from a built-in kind's own validation";
  return status ? `${status.code} ${status.reason ?? ""}` : "refused by kubectl";
}

function printFailure({ name, turn, path, server, engine, call, request }) {
  console.log(`  ${name} step ${turn}${path ? `, at ${path}` : ""}`);
  console.log(`  server: ${brief(server)}\n  engine: ${brief(engine)}\n  fieldlens.${call}(${json(request)})`);
}

/** Prints each kind of disagreement, the `show` commonest with their smallest case, and then the totals. */
export function report({ passed, failures, unpredicted, undecidable }, show) {
  const causes = new Tally();
  for (const refusal of unpredicted) {
    const general = refusal.map((cause) =>
      cause.replace(/\[.*?\]/g, "[]").replace(/^(spec\.)?(jobTemplate\.spec\.)?template\./, "…"),
    );
    for (const cause of new Set(general)) causes.add(cause);
  }
  causes.print("Refusals by built-in kinds' own validation that the engine did not predict");
  const reasons = new Tally();
  for (const reason of undecidable) reasons.add(reason);
  reasons.print("Steps that their inputs do not decide");

  const groups = new Map();
  for (const failure of failures) {
    if (!groups.has(failure.kind)) groups.set(failure.kind, []);
    groups.get(failure.kind).push({ ...failure, size: json(failure.request).length });
  }
  if (groups.size) console.log("\nDisagreements (a case is named kind-seed-index)");
  for (const [rank, [kind, group]] of [...groups].sort((a, b) => b[1].length - a[1].length).entries()) {
    group.sort((a, b) => a.size - b.size);
    const examples = group.slice(0, 3).map(({ name, turn }) => `${name} step ${turn}`);
    console.log(`${rank < show ? "\n" : ""}${group.length} × ${kind} (${examples.join(", ")})`);
    if (rank < show) printFailure(group[0]);
  }
  console.log(`\n${unpredicted.length} unpredicted refusals and ${undecidable.length} undecidable steps counted apart`);
  console.log(`${passed} passed, ${failures.length} failed`);
}
