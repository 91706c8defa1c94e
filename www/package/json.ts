// JSON in which integers beyond 2^53 stay exact.

import { InputError } from "./error.js";
import { MAY_BE_RENAMED, unrenamer } from "./models.js";
import type { InputName } from "./types.js";

/** A string prefix that `text` does not hold. */
function unusedMark(text: string): string {
  let mark = "bigint:";
  while (text.includes(mark)) mark = `bigint${Math.random()}:`;
  return mark;
}

/** A whole number beyond 64 bits is a float to the server, and so a `number` here. */
export const parseInt64 = (text: string): unknown =>
  parse(text, (whole) => (BigInt.asIntN(64, whole) === whole ? whole : Number(whole)));

export function parse(text: string, convert = (whole: bigint): bigint | number => whole): unknown {
  if (!/[:,[]-?\d{16}/.test(text)) return JSON.parse(text);
  const mark = unusedMark(text);
  // One token at a time: a pattern for a whole string would overflow the stack on a long one.
  let inString = false;
  const marked = text.replace(/\\.|"|-?\d[\d.e+-]*/g, (token) => {
    if (token === '"') inString = !inString;
    return !inString && /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${mark}${token}"` : token;
  });
  return JSON.parse(marked, (_, value: unknown) =>
    typeof value === "string" && value.startsWith(mark) ? convert(BigInt(value.slice(mark.length))) : value,
  );
}

/** JSON.stringify pads such a number's shortest digits with zeros, which makes it another int64. */
const isLongInteger = (member: unknown): member is number =>
  typeof member === "number" && Math.abs(member) > Number.MAX_SAFE_INTEGER && Math.abs(member) < 2 ** 63;

const MAY_BE_LONG = /[:,[]-?\d{17}/;

/** The slow way, for long integers and for models with renamed fields. */
function stringifyEach(value: object): string {
  const write = (bigint: (member: bigint) => unknown) => {
    const unrenamed = unrenamer();
    return JSON.stringify(value, (key, member: unknown) => {
      // JSON would have null here, which deletes the field.
      if (typeof member === "number" && !Number.isFinite(member)) throw new TypeError(`"${key}" is ${member}`);
      return typeof member === "bigint" || isLongInteger(member) ? bigint(BigInt(member)) : unrenamed(member);
    });
  };
  let hasBigints = false;
  const plain = write(() => {
    hasBigints = true;
    return 0;
  });
  if (!hasBigints) return plain;
  const mark = unusedMark(plain);
  return write((member) => mark + member).replace(new RegExp(`"${mark}(-?\\d+)"`, "g"), "$1");
}

function hasNonFinite(value: unknown): boolean {
  if (typeof value === "number") return !Number.isFinite(value);
  return typeof value === "object" && value !== null && Object.values(value).some(hasNonFinite);
}

export function stringify(value: object, input: InputName): string {
  try {
    const text = JSON.stringify(value) ?? "null";
    const needsCare = MAY_BE_RENAMED.test(text) || MAY_BE_LONG.test(text);
    if (!needsCare && !(text.includes("null") && hasNonFinite(value))) return text;
  } catch {
    // A bigint, a cycle or great depth. Only the first can be helped.
  }
  try {
    return stringifyEach(value);
  } catch (error) {
    if (error instanceof RangeError) {
      throw new InputError({ code: "too-deep", input, message: "The object is nested too deeply, or is too large." });
    }
    const why = error instanceof Error ? error.message.split("\n")[0] : String(error);
    throw new InputError({ code: "not-json", input, message: `The object is cyclic, or is not JSON: ${why}.` });
  }
}
