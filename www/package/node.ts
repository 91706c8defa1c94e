import { readFileSync } from "node:fs";
import { binary } from "#binary";
import { call, startOnDemand } from "./engine.js";
import { isWasm, tagOf } from "./given.js";
import { mustBe } from "./options.js";
import type { Wasm } from "./types.js";

export * from "./api.js";

startOnDemand(() => new WebAssembly.Module(binary()));

async function moduleOf(wasm: Wasm): Promise<WebAssembly.Module> {
  if (typeof wasm === "string" || tagOf(wasm) === "URL") {
    const place = String(wasm);
    return WebAssembly.compile(readFileSync(place.startsWith("file:") ? new URL(place) : place));
  }
  if (tagOf(wasm) === "Response") return WebAssembly.compile(await (wasm as Response).arrayBuffer());
  return tagOf(wasm) === "WebAssembly.Module" ? wasm : WebAssembly.compile(wasm as BufferSource);
}

/**
 * See browser.ts, which the published types come from. The rest parameter keeps `init.length` at 0: Jest would wait
 * for `beforeAll(init)` to call its argument.
 */
export async function init(...[given]: [wasm?: Wasm]): Promise<void> {
  const wasm = await given;
  if (isWasm(wasm)) {
    const module = await moduleOf(wasm);
    // The browsers' engine lacks the commands, and needs other glue.
    if (!WebAssembly.Module.exports(module).some(({ name }) => name === "applyFiles")) {
      throw mustBe("wasm", "the engine for Node: pkg/fieldlens-node.wasm, which `fieldlens/wasm` is under Node");
    }
    startOnDemand(() => module);
  }
  // The glue's asynchronous start looks at `Response`, for which Node loads the whole of its HTTP client.
  call(() => undefined);
}
