// A template is a JSON value in which any part may be a function from a Random to another template.
// Parts that come out undefined are left out, and a key that starts with "..." is spread into its parent.
import { isMap } from "../json.mjs";
import { MINOR } from "../release.mjs";

export function expand(template, random) {
  if (typeof template === "function") return expand(template(random), random.at("()"));
  if (Array.isArray(template)) {
    return template.map((item, n) => expand(item, random.at(n))).filter((item) => item !== undefined);
  }
  if (!isMap(template)) return template;
  const result = {};
  for (const [key, part] of Object.entries(template)) {
    const value = expand(part, random.at(key));
    if (key.startsWith("...")) Object.assign(result, value);
    else if (value !== undefined) result[key] = value;
  }
  return result;
}

export const opt =
  (template, probability = 0.5) =>
  (random) =>
    random.chance(probability) ? template : undefined;

export const rare = (template) => opt(template, 0.12);

/** For a field that only some releases have. The others get it seldom, since they refuse it. */
export const since = (first, template, last = Number.POSITIVE_INFINITY) =>
  MINOR >= first && MINOR <= last ? template : opt(template, 0.02);

export const one =
  (...templates) =>
  (random) =>
    random.pick(templates);

/** A list of about two of the items, never empty, and sometimes in reverse. */
export const some =
  (...items) =>
  (random) => {
    const share = Math.min(0.6, 2 / items.length);
    const certain = random.int(0, items.length - 1);
    const list = items.map((item, n) => (random.chance(share) || n === certain ? item : undefined));
    const chosen = expand(list, random.at("items"));
    return random.chance(0.15) ? chosen.reverse() : chosen;
  };

/** Makes each field of a map optional. */
export const any = (fields, probability = 0.4) =>
  Object.fromEntries(Object.entries(fields).map(([key, template]) => [key, opt(template, probability)]));

/** For immutable fields: the same in nearly every variant, so that only a few writes try to change them. */
export const fixed = (template) => (random) => expand(template, random.with({ frozen: random.variant % 16 !== 0 }));

/** A mutable field inside a `fixed` one. */
export const mutable = (template) => (random) => expand(template, random.with({ frozen: false }));

export const flag = one(true, false);
