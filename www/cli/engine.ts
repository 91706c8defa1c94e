// The package, and the two operations of the engine that only the command line uses.

import { call } from "../package/engine.js";
import { toSource } from "../package/source.js";
import type { JsonObject } from "../package/types.js";

export * from "../package/node.js";

/** One object of a file: see core/src/input/split.rs. */
export interface Piece {
  value: JsonObject;
  line: number;
  column: number;
  cut: [text: string, line: number, column: number] | null;
  isSchema: boolean;
  isBuiltIn: boolean;
  hasRepeatedKeys: boolean;
}

export function decode(bytes: Uint8Array): string {
  return toSource(bytes, "input").text;
}

export function split(text: string): Piece[] {
  return call("split", {}, undefined, toSource(text, "input")).value as Piece[];
}

export function toYaml(value: object): string {
  return call("yaml", {}, undefined, toSource(value, "input")).texts.join("");
}
