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

export const methodOf = ({ op, patchType, subresource, serverSide, dryRun }) =>
  [subresource ?? [patchType, op], serverSide && "--server-side", dryRun && "(dry run)"]
    .flat()
    .filter(Boolean)
    .join(" ");

export function answerOf(step) {
  const { ok, object, status } = step.expect;
  if (ok && step.dryRun) return "accepted";
  if (ok)
    return object.metadata.resourceVersion === step.live?.metadata.resourceVersion ? "accepted, no change" : "accepted";
  return status ? `${status.code} ${status.reason ?? ""}` : "refused by kubectl";
}

function printTally(title, labels) {
  const tally = new Tally();
  for (const label of labels) tally.add(label);
  tally.print(title);
}

function printGroup(kind, group, withRequest) {
  const [{ name, turn, path, slip, server, engine, call, request }] = group;
  const kinds = [...new Set(group.map((failure) => failure.name.split("-")[0]))];
  console.log(`\n${group.length} × ${kind} [${kinds.slice(0, 4).join(", ")}${kinds.length > 4 ? ", …" : ""}]`);
  const write = [call, request.subresource].filter(Boolean).join(" ");
  console.log(`  ${name} step ${turn} (${write})${path ? `, at ${path}` : ""}${slip ? `, with ${slip}` : ""}`);
  console.log(`  server: ${brief(server)}\n  engine: ${brief(engine)}`);
  if (withRequest) console.log(`  fieldlens.${call}(${json(request)})`);
}

/** Prints each kind of disagreement with its smallest case, the whole request for the `show` commonest, and the totals. */
export function report({ passed, failures, disclaimed, undecidable }, show) {
  printTally("Refusals that the engine missed, with a caveat that it did not check the field", disclaimed);
  printTally("Steps that their inputs do not decide", undecidable);

  const sized = failures.map((failure) => ({ ...failure, size: json(failure.request).length }));
  const groups = new Map();
  for (const failure of sized.sort((a, b) => a.size - b.size)) {
    if (!groups.has(failure.kind)) groups.set(failure.kind, []);
    groups.get(failure.kind).push(failure);
  }
  if (groups.size)
    console.log("\nDisagreements. Of causes and warnings, only those that the other side lacks are shown");
  const commonestFirst = [...groups].sort((a, b) => b[1].length - a[1].length || a[0].localeCompare(b[0]));
  for (const [rank, [kind, group]] of commonestFirst.entries()) printGroup(kind, group, rank < show);

  const count = (sort) => failures.filter((failure) => failure.sort === sort).length;
  console.log(`\n${disclaimed.length} disclaimed and ${undecidable.length} undecidable steps counted apart`);
  console.log(
    `${count("false acceptance")} false acceptances, ${count("false refusal")} false refusals, ${count(undefined)} other disagreements`,
  );
  console.log(`${passed} passed, ${failures.length} failed`);
}
