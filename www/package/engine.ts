// The calls into WebAssembly. web/bindings has an export for each operation.

import * as wasm from "#wasm";
import { badOption, InputError } from "./error.js";
import type { Failure, InputName } from "./generated.js";

/** Thrown when the schema that a call names has left the engine's cache. */
export class Evicted extends Error {}

/** How often the engine has had to start anew, which loses all that it held. */
export let restarts = 0;

let started = false;
let compile: (() => WebAssembly.Module) | undefined;

/** Lets the first call start the engine by itself, where a module can be had without waiting. */
export function startOnDemand(compiler: () => WebAssembly.Module): void {
  compile = compiler;
}

export async function start(module: wasm.InitInput): Promise<void> {
  await wasm.default({ module_or_path: module });
  started = true;
}

/** A report as its type describes it. It leaves the engine with `Map`s for maps and `bigint`s for integers. */
export function revive<T>(report: T): T {
  if (typeof report === "bigint") return (Number.isSafeInteger(Number(report)) ? Number(report) : report) as T;
  if (typeof report !== "object" || report === null) return report;
  if (report instanceof Map) return Object.fromEntries(Array.from(report, ([key, value]) => [key, revive(value)]));
  if (Array.isArray(report)) return report.map(revive) as T;
  for (const key of Object.keys(report) as (keyof T)[]) report[key] = revive(report[key]);
  return report;
}

function errorFor(failure: Failure, input: InputName | undefined): Error {
  if ("evicted" in failure) return new Evicted();
  if ("badOption" in failure) return badOption(failure.badOption);
  return new InputError({ ...failure.input, input: input ?? failure.input.input });
}

/** Makes a call to the engine. A fault in its input is put down to `input`, if that is given. */
export function call<T>(operation: (engine: typeof wasm) => T, input?: InputName): T {
  if (!started) {
    if (!compile) throw new Error("fieldlens is not ready: await init() before the first call.");
    wasm.initSync({ module: compile() });
    started = true;
  }
  try {
    return revive(operation(wasm));
  } catch (thrown) {
    // The engine's own failures are plain objects.
    if (!("message" in Object(thrown))) throw errorFor(revive(thrown as Failure), input);
    // Memory ran out in mid-call, which leaves the instance unusable. Schemas load again by themselves.
    wasm.__wbg_reset_state();
    restarts++;
    if (!(thrown instanceof WebAssembly.RuntimeError || thrown instanceof RangeError)) throw thrown;
    const message = `The engine stopped, most likely because the inputs need more memory than there is (${thrown.message}).`;
    throw new InputError({ code: "engine-stopped", input: "request", message });
  }
}
