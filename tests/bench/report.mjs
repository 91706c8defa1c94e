// Prints the measurements as Markdown, with each target met or missed.
import { cpus } from "node:os";
import { DUMP_SIZES } from "./audit.mjs";
import { LIST_SIZES } from "./inputs.mjs";
import { REFUSED } from "./refusal.mjs";
import { RELEASE_SIZE } from "./release.mjs";
import { median, ratio } from "./timing.mjs";

export const [WASM, NATIVE, FLOOR] = ["fieldlens wasm", "fieldlens native", "Floor"];

const round = (number) => Number(number.toPrecision(3)).toLocaleString("en", { maximumFractionDigits: 4 });
const inUnit = (unit, size) => (number) => (Number.isFinite(number) ? `${round(number / size)}${unit}` : "–");
export const [ms, times, kb, mb] = [inUnit(" ms", 1), inUnit("×", 1), inUnit(" KB", 1e3), inUnit(" MB", 1e6)];

export function table(title, header, rows) {
  const line = (cells) => `| ${cells.join(" | ")} |`;
  console.log([`\n## ${title}\n`, line(header), line(header.map(() => "---")), ...rows.map(line)].join("\n"));
}

function leadOverGo({ time }) {
  const leads = ["Go native", "v7 native"].flatMap((name) => (time[name] ? ratio(time[name], time[WASM]) : []));
  return Math.min(...leads);
}

const overFloor = ({ time }) => ratio(time[WASM], time[FLOOR]);
const worstGrowth = (costs, divide) => Math.max(...costs.slice(1).map((cost, n) => divide(cost, costs[n])));

export function target(what, measured, limit, show, atLeast = false) {
  const isMet = atLeast ? measured >= limit : measured <= limit;
  const verdict = Number.isFinite(measured) ? (isMet ? "met" : "**missed**") : "not measured";
  return [what, `${atLeast ? "≥" : "≤"} ${show(limit)}`, show(measured), verdict];
}

function targets({ speeds, validation, scaling, releases, refusals, audit, dumps, footprint }) {
  return [
    ...speeds.map((row) => target(`${row.name}: speed against the faster native Go`, leadOverGo(row), 3, times, true)),
    ...speeds.map((row) => target(`${row.name}: time against the floor`, overFloor(row), 3, times)),
    ...(validation ? [target("pod: what validation adds", validation, 0.3, inUnit("%", 0.01))] : []),
    ...speeds.map(({ name, time, explained }) =>
      target(`${name}: cost of \`explain\``, ratio(explained, time[WASM]), 4, times),
    ),
    ...scaling.flatMap(({ name, time, memory }) => [
      target(`${name}: time for ten times the items`, worstGrowth(time, ratio), 13, times),
      target(
        `${name}: memory for ten times the items`,
        worstGrowth(memory, (a, b) => a / b),
        13,
        times,
      ),
    ]),
    ...releases.map(({ name, whole, oneByOne }) =>
      target(`${RELEASE_SIZE} objects by ${name}: time against single writes`, ratio(whole, oneByOne), 2, times),
    ),
    ...refusals.map(({ name, refused, forced }) =>
      target(`${REFUSED} refused ${name}: time against the forced write`, ratio(refused, forced), 3, times),
    ),
    ...(audit ? [target("An audit: time for ten times the objects", worstGrowth(audit, ratio), 11, times)] : []),
    ...dumps.map((row) => target(row.what, row.ratio, row.limit, times)),
    ...(footprint
      ? [
          ...footprint.megabyteMemory.map(([name, bytes]) => target(`${name}: wasm memory for 1 MB`, bytes, 64e6, mb)),
          target("First Deployment result in a new process", footprint.firstResult, 100, ms),
          target("The engine for browsers, gzipped", footprint.engineSize, 900e3, kb),
          target("Playground, gzipped (after `make site`)", footprint.siteSize, 1.3e6, kb),
        ]
      : []),
  ];
}

export function report(results) {
  const { speeds, scaling, audit, dumps, footprint } = results;
  console.log(
    `${cpus()[0]?.model}, ${cpus().length} cores, ${process.platform} ${process.arch}, Node ${process.version}`,
  );
  if (speeds.length) {
    const names = [...new Set(speeds.flatMap(({ time }) => Object.keys(time)))];
    const row = (speed) => [
      speed.name,
      `${kb(speed.configBytes)} + ${kb(speed.liveBytes)}`,
      ...names.map((name) => ms(median(speed.time[name] ?? []))),
      times(leadOverGo(speed)),
      times(overFloor(speed)),
    ];
    table("One apply", ["Input", "Config + live", ...names, "Native Go ÷ wasm", "Wasm ÷ floor"], speeds.map(row));
  }
  if (scaling.length) {
    const row = ({ name, time, memory }) => [name, ...time.map((cost, n) => `${ms(median(cost))}, ${mb(memory[n])}`)];
    table(
      "Time and wasm memory by size",
      ["Job", ...LIST_SIZES.map((count) => `${round(count)} items`)],
      scaling.map(row),
    );
  }
  if (audit) {
    table(
      "An audit",
      ["Objects", "Time"],
      DUMP_SIZES.map((size, n) => [round(size), ms(median(audit[n]))]),
    );
  }
  if (dumps.length) {
    const timed = dumps.filter((row) => row.times.length).map((row) => [row.what, ...row.times.map(ms)]);
    table("Whole dumps", ["Job", "Time", "Against"], timed);
  }
  const rows = targets(results);
  table("Targets", ["Target", "Limit", "Measured", "Result"], rows);
  if (footprint?.goSize) console.log(`\nGo's wasm is ${mb(footprint.goSize)} gzipped.`);
  console.log(`\n${rows.filter((row) => row.at(-1) === "met").length} of ${rows.length} targets met`);
}
