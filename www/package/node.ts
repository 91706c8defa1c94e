import { readFileSync } from "node:fs";
import { call, startOnDemand } from "./engine.js";

export * from "./api.js";

startOnDemand(() => new WebAssembly.Module(readFileSync(new URL("./fieldlens-node.wasm", import.meta.url))));

/** Starts the engine. Browsers must await it before any other call; under Node it is optional. */
export async function init(): Promise<void> {
  // The glue's asynchronous start looks at `Response`, for which Node loads the whole of its HTTP client.
  call(() => undefined);
}
