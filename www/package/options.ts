// Checks of a caller's options. Whatever reaches the engine has been found to be a string or a boolean.

import { badOption } from "./error.js";
import type { Kubernetes } from "./generated.js";
import type { Server } from "./types.js";

export function mustBe(name: string, expected: string): Error {
  return badOption(`\`${name}\` must be ${expected}.`);
}

/** An option's value, which must be one of a few words. */
export function oneOf<T extends string>(name: string, value: unknown, allowed: readonly T[]): T {
  const found = allowed.find((word) => word === value);
  if (found !== undefined) return found;
  throw mustBe(name, `one of ${allowed.map((word) => `"${word}"`).join(", ")}`);
}

/** `misnamed` has what other tools call some options. Ignored, those would change the answer in silence. */
export function checkTypes(
  request: unknown,
  types: Record<string, "string" | "boolean">,
  misnamed: Record<string, string> = {},
): void {
  if (typeof request !== "object" || request === null) throw mustBe("request", "an object");
  const given = request as Record<string, unknown>;
  for (const [option, type] of Object.entries(types)) {
    if (given[option] != null && typeof given[option] !== type) throw mustBe(option, `a ${type}`);
  }
  for (const [wrong, right] of Object.entries(misnamed)) {
    if (given[wrong] != null && !(right in given)) throw mustBe(wrong, `given as \`${right}\``);
  }
}

export function server(request: Server): Kubernetes {
  checkTypes(request, { kubernetes: "string", featureGates: "string", runtimeConfig: "string" });
  const { kubernetes: version = null, featureGates = null, runtimeConfig = null } = request;
  return { version, featureGates, runtimeConfig };
}

/** For a last argument, which is an index when its function is the callback of `map`. */
export function optionalServer(options: Server | number | null | undefined): Kubernetes {
  return server(typeof options === "number" ? {} : (options ?? {}));
}

let readings = 0;

/**
 * The time. Its microseconds count the readings, so that no two in a row are equal: the engine derives generated
 * names from it.
 */
function clock(): string {
  return new Date().toISOString().replace("Z", `${String(readings++ % 1000).padStart(3, "0")}Z`);
}

export function timestamp(given: string | Date | undefined): string {
  const now = given ?? clock();
  if (typeof now === "string") return now;
  if (typeof now.getTime !== "function" || Number.isNaN(now.getTime())) {
    throw mustBe("now", "an RFC 3339 time or a valid Date");
  }
  return now.toISOString();
}
