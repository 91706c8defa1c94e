// A caller's input as text for the engine.

import { call } from "./engine.js";
import { InputError } from "./error.js";
import type { Encoded } from "./generated.js";
import { tagOf } from "./given.js";
import { stringify } from "./json.js";
import type { InputName } from "./types.js";

export interface Source {
  text: string;
  /** Whether it was an object, so that positions in the text mean nothing to the caller. */
  isJson: boolean;
}

/** The engine has the same limit. Checking here as well spares it a copy that it would only refuse. */
const MAX_BYTES = 64 << 20;

function checkSize(size: number, input: InputName): void {
  if (size <= MAX_BYTES) return;
  throw new InputError({
    code: "too-large",
    input,
    message: "The text is larger than 64 MiB. Keep only the objects you need.",
  });
}

/** The same memory as an array of this realm, which is the only sort that the engine takes. */
function ownBytes({ buffer, byteOffset, byteLength }: ArrayBufferView): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function toSource(value: unknown, input: InputName): Source {
  if (ArrayBuffer.isView(value) || tagOf(value) === "ArrayBuffer") {
    const bytes = ArrayBuffer.isView(value) ? ownBytes(value) : new Uint8Array(value as ArrayBuffer);
    checkSize(bytes.length, input);
    return { text: call((engine) => engine.decode(bytes), input), isJson: false };
  }
  if (typeof value !== "string" && (typeof value !== "object" || value === null)) {
    const message = `Expected YAML or JSON text, bytes or an object, and got ${value === null ? "null" : typeof value}.`;
    throw new InputError({ code: "bad-option", input, message });
  }
  const text = typeof value === "string" ? value : stringify(value, input);
  checkSize(text.length, input);
  return { text, isJson: typeof value !== "string" };
}

const encoder = new TextEncoder();

export function encode({ text, isJson }: Source): Encoded {
  return { bytes: ownBytes(encoder.encode(text)), isJson };
}

/** A caller's input as it crosses the boundary. */
export function encoded(value: unknown, input: InputName): Encoded {
  return encode(toSource(value, input));
}
