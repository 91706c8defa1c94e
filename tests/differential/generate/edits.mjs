// Ways to derive one body from another: parts, small edits and mistakes.
import { isDeepStrictEqual } from "node:util";
import { isMap, places, put, valueAt } from "../json.mjs";

/** Maps that are replaced whole or are invalid in part. */
const INDIVISIBLE =
  /^(selector|roleRef|\w+Ref|\w+Probe|lifecycle|affinity|nodeAffinity|strategy|updateStrategy|names)$/;
const DIVISIBLE_LISTS = /^(containers|initContainers|webhooks|keyed\w*)$/;
const ITEM_KEYS = /^(name|id|zone)$/;
const IDENTITY = /^(apiVersion|kind|metadata(\.(name|namespace))?)$/;
const SERVER_OWNED = /^metadata\.(uid|resourceVersion|creationTimestamp|generation|managedFields)/;

const isContent = ({ path }) => !IDENTITY.test(path.join(".")) && !SERVER_OWNED.test(path.join("."));

export const contentOf = (object) => places(object).filter(isContent);

/** A random part of a manifest, such as a second manager would send. */
export function partOf(manifest, random) {
  const share = random.pick([0.3, 0.5, 0.8]);
  const walk = (value, path) => {
    const name = String(path.at(-1));
    if (Array.isArray(value)) {
      const items = value.filter(() => random.chance(0.75));
      const kept = items.length ? items : value;
      return DIVISIBLE_LISTS.test(name) ? kept.map((item, n) => walk(item, [...path, n])) : kept;
    }
    if (!isMap(value) || INDIVISIBLE.test(name)) return value;
    const stays = (key) =>
      IDENTITY.test([...path, key].join(".")) ||
      (typeof path.at(-1) === "number" && ITEM_KEYS.test(key)) ||
      random.chance(/^(spec|template|jobTemplate|containers|status)$/.test(key) ? 0.85 : share);
    const keys = Object.keys(value).filter(stays);
    return Object.fromEntries(keys.map((key) => [key, walk(value[key], [...path, key])]));
  };
  return walk(manifest, []);
}

function changes(from, to, path) {
  if (isDeepStrictEqual(from, to)) return [];
  if (isMap(from) && isMap(to) && !INDIVISIBLE.test(path.at(-1))) {
    return Object.keys({ ...from, ...to }).flatMap((key) => changes(from[key], to[key], [...path, key]));
  }
  const aligned = Array.isArray(from) && Array.isArray(to) && from.length === to.length;
  if (aligned && from.every((item, n) => item?.name !== undefined && item.name === to[n]?.name)) {
    return from.flatMap((item, n) => changes(item, to[n], [...path, n]));
  }
  return [{ path, value: to }];
}

/** A few `{ path, value }` steps from the live object towards a manifest. An undefined value is a removal. */
export function editsTowards(live, manifest, random) {
  const all = random.shuffled(changes(live, manifest, []).filter(isContent));
  // Most removals only take away a default, so they are thinned out.
  const telling = all.filter(({ value }) => value !== undefined || random.chance(0.25));
  return (telling.length ? telling : all).slice(0, random.int(1, 4));
}

export function edited(live, edits) {
  const result = structuredClone(live);
  for (const { path, value } of edits) put(result, path, value);
  return result;
}

const zeroOf = (value) => {
  if (Array.isArray(value)) return [];
  return isMap(value) ? {} : { string: "", number: 0, boolean: false }[typeof value];
};

const MISTAKES = {
  null: { weight: 5, make: () => null },
  zero: { weight: 6, make: zeroOf },
  missing: { weight: 2, make: () => undefined },
  unknown: {
    weight: 4,
    fits: isMap,
    make: (map, random) => ({ ...map, bogus: random.pick([1, "x", { a: 1 }, null]) }),
  },
  duplicate: {
    weight: 3,
    fits: (value) => Array.isArray(value) && value.length > 0,
    make: (list, random) => [...list, structuredClone(random.pick(list))],
  },
  mistyped: { weight: 1, make: (_, random) => random.pick(["text", 7, 1.5, true, ["x"], { a: "b" }]) },
};

/** A copy of the body with one oddity or mistake in it. */
export function spoiled(body, random) {
  const weights = Object.fromEntries(Object.entries(MISTAKES).map(([name, { weight }]) => [name, weight]));
  const { fits = () => true, make } = MISTAKES[random.weighted(weights)];
  const place = random.pick(contentOf(body).filter(({ value }) => fits(value)));
  return place ? edited(body, [{ path: place.path, value: make(valueAt(body, place.path), random) }]) : body;
}

/** The body as JSON text in which one key is given twice. */
export function withDuplicateKey(body, random) {
  const leaves = contentOf(body).filter(
    ({ path, value }) => typeof path.at(-1) === "string" && typeof value === "string",
  );
  if (!leaves.length) return undefined;
  const { path, value } = random.pick(leaves);
  const twice = `"earlier",${JSON.stringify(path.at(-1))}:${JSON.stringify(value)}`;
  return JSON.stringify(edited(body, [{ path, value: "<twice>" }])).replace('"<twice>"', () => twice);
}
