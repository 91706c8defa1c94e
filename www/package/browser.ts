import { start } from "./engine.js";
import { isWasm } from "./given.js";
import type { Wasm } from "./types.js";

export * from "./api.js";

let ready: Promise<void> | undefined;

async function load(given: Wasm | undefined): Promise<void> {
  const wasm = await given;
  await start(isWasm(wasm) ? wasm : new URL("./fieldlens.wasm", import.meta.url));
}

/**
 * Starts the engine. Browsers must await it before any other call; under Node it is optional.
 * `wasm` is the file `fieldlens/wasm`, for a host that does not find it by itself. A running engine ignores it.
 */
export function init(...[wasm]: [wasm?: Wasm]): Promise<void> {
  ready ??= load(wasm).catch((error: unknown) => {
    ready = undefined;
    throw error;
  });
  return ready;
}
