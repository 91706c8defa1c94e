// JSON in which integers beyond 2^53 stay exact.

import { InputError } from "./error.js";
import type { InputName } from "./types.js";

/** A string prefix that `text` does not hold. */
function unusedMark(text: string): string {
  let mark = "bigint:";
  while (text.includes(mark)) mark = `bigint${Math.random()}:`;
  return mark;
}

export function parse(text: string): unknown {
  if (!/[:,[]-?\d{16}/.test(text)) return JSON.parse(text);
  const mark = unusedMark(text);
  // One token at a time: a pattern for a whole string would overflow the stack on a long one.
  let inString = false;
  const marked = text.replace(/\\.|"|-?\d[\d.e+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    return !inString && /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${mark}${token}"` : token;
  });
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(mark) ? BigInt(value.slice(mark.length)) : value,
  );
}

function stringifyWithBigints(value: object): string {
  const mark = unusedMark(JSON.stringify(value, (_, member: unknown) => (typeof member === "bigint" ? 0 : member)));
  const text = JSON.stringify(value, (_, member: unknown) => (typeof member === "bigint" ? mark + member : member));
  return text.replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
}

export function stringify(value: object, input: InputName): string {
  try {
    return JSON.stringify(value) ?? "null";
  } catch {
    // A bigint, a cycle or great depth. Only the first can be helped.
  }
  try {
    return stringifyWithBigints(value);
  } catch (error) {
    if (error instanceof RangeError) {
      throw new InputError({ code: "too-deep", input, message: "The object is nested too deeply, or is too large." });
    }
    const why = error instanceof Error ? error.message.split("\n")[0] : String(error);
    throw new InputError({ code: "not-json", input, message: `The object is cyclic, or is not JSON: ${why}.` });
  }
}
