// A contender's `run(job, milliseconds)` repeats a job for about that long and gives `{ milliseconds, result? }`.
import { execFileSync } from "node:child_process";
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { runnerOf } from "./jobs.mjs";
import { ROOT, WORK } from "./paths.mjs";
import { timeOf } from "./timing.mjs";

export const inWasm = (engine) => ({
  run(job, slice) {
    const runner = runnerOf(engine, job);
    return { milliseconds: timeOf(runner, slice), result: JSON.parse(runner().text) };
  },
});

/** The example program chooses its own number of repeats. */
export const native = {
  run({ definition, request }) {
    const folder = join(WORK, "job");
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(folder);
    writeFileSync(join(folder, "live.json"), request.live);
    writeFileSync(join(folder, "config.json"), request.config);
    if (definition) writeFileSync(join(folder, "schema.json"), JSON.stringify(definition));
    const program = join(ROOT, "target/release/examples/bench");
    const line = execFileSync(program, [folder], { maxBuffer: 2 ** 28, stdio: ["ignore", "pipe", "inherit"] });
    const { nanoseconds, result } = JSON.parse(line);
    return { milliseconds: nanoseconds / 1e6, result };
  },
};

/** What any engine must do: read both texts and write one of the live object's size. */
export const floor = {
  run: ({ request: { live, config } }, slice) => ({
    milliseconds: timeOf(() => [JSON.parse(config), JSON.stringify(JSON.parse(live))], slice),
  }),
};

const ownersOf = ({ metadata }) =>
  Object.fromEntries(
    metadata.managedFields.map(({ manager, operation, fieldsV1 }) => [`${manager} ${operation}`, fieldsV1]),
  );

/** Whether every value of the config is in the result, which may hold defaults besides. */
const holds = (result, config) =>
  typeof config === "object"
    ? Object.entries(config).every(([key, value]) => holds(result?.[key], value))
    : result === config;

/** Throws unless each of `{ name: result }` took the config in and agrees with the others on ownership. */
export function checkAgreement(input, config, results) {
  const [[firstName, first], ...others] = Object.entries(results);
  for (const [name, result] of [[firstName, first], ...others]) {
    if (!holds(result, JSON.parse(config))) throw new Error(`${input}: ${name} did not apply the config`);
    if (!isDeepStrictEqual(ownersOf(result), ownersOf(first))) {
      throw new Error(`${input}: ${name} and ${firstName} disagree on ownership`);
    }
  }
}
