// The wasm that a caller hands to `init`.

import type { InitInput } from "#wasm";

/** By tag and not by `instanceof`, which fails for what another realm has made, as under Jest. */
export const tagOf = (value: unknown): string => Object.prototype.toString.call(value).slice("[object ".length, -1);

const TAGS = ["String", "URL", "Response", "ArrayBuffer", "WebAssembly.Module"];

/** As the callback of an event or a hook, `init` gets arguments that are not meant for it. */
export function isWasm(given: unknown): given is InitInput {
  return ArrayBuffer.isView(given) || TAGS.includes(tagOf(given));
}
