import { readFileSync } from "node:fs";
import { start, startOnDemand } from "./engine.js";

export * from "./api.js";

const compile = () => new WebAssembly.Module(readFileSync(new URL("./fieldlens-node.wasm", import.meta.url)));
let ready: Promise<void> | undefined;
startOnDemand(compile);

/** Starts the engine. Browsers must await it before any other call; under Node it is optional. */
export async function init(): Promise<void> {
  ready ??= start(compile());
  return ready;
}
