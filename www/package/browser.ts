import { start } from "./engine.js";

export * from "./api.js";

let ready: Promise<void> | undefined;

/** Starts the engine. Browsers must await it before any other call; under Node it is optional. */
export function init(): Promise<void> {
  ready ??= start(fetch(new URL("./fieldlens.wasm", import.meta.url))).catch((error: unknown) => {
    ready = undefined;
    throw error;
  });
  return ready;
}
