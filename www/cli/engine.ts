// The operations of the engine that only the command line uses.

import { call } from "../package/engine.js";
import type { Encoded } from "../package/generated.js";
import { stringify } from "../package/json.js";
import { encode, toSource } from "../package/source.js";

export { call, revive } from "../package/engine.js";
export type * from "../package/generated.js";
export { InputError, init } from "../package/node.js";
export { nameFixes } from "../package/write.js";

/** A file as the engine takes it. */
export function fileOf(name: string, bytes: Uint8Array): Encoded {
  return { ...encode(toSource(bytes, "input")), name };
}

export function toYaml(value: object): string {
  const json = stringify(value, "input");
  return call((engine) => engine.toYaml(json));
}
