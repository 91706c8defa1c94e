import assert from "node:assert/strict";
import { inspect } from "node:util";

/**
 * Asserts that a value has at least what a pattern has, since a later release may add members. In a pattern, a list
 * matches item by item, a regular expression a string, `String` any text that is not empty, and a function whatever it
 * accepts without throwing or returning false.
 */
export function has(actual, pattern, path = "value") {
  const check = (holds) => holds || assert.fail(`${path} should match ${inspect(pattern)}, and is ${inspect(actual)}`);
  if (pattern === String) check(typeof actual === "string" && actual !== "");
  else if (pattern === Array) check(Array.isArray(actual));
  else if (pattern instanceof RegExp) check(typeof actual === "string" && pattern.test(actual));
  else if (typeof pattern === "function") check(pattern(actual, path) !== false);
  else if (typeof pattern !== "object" || pattern === null) check(Object.is(actual, pattern));
  else {
    check(typeof actual === "object" && actual !== null);
    if (Array.isArray(pattern)) check(Array.isArray(actual) && actual.length === pattern.length);
    for (const [key, member] of Object.entries(pattern)) has(actual[key], member, `${path}.${key}`);
  }
}

/** A pattern for a list in which each of these patterns matches some item. */
export const including =
  (...patterns) =>
  (list, path) => {
    has(list, Array, path);
    for (const pattern of patterns) {
      const faults = list.flatMap((item, index) => {
        try {
          has(item, pattern, `${path}.${index}`);
          return [];
        } catch (error) {
          return [error.message];
        }
      });
      if (faults.length < list.length) continue;
      assert.fail([`Nothing in ${path} matches ${inspect(pattern)}`, ...faults].join("\n  "));
    }
  };
