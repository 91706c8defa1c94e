// The template of values for a generated schema: nearly always valid, now and then not.
import { any, one, opt, rare, some } from "../generate/template.mjs";
import { scalarOf } from "./schema.mjs";

const leaf = one("a", "b", 1, 2.5, true, null);
const freeMap = any({ x: leaf, y: one(leaf, any({ p: leaf, q: [leaf] }, 0.6)), z: some({ name: "a" }, "b", 3) }, 0.55);
const resource = {
  apiVersion: one("v1", "example.com/v1"),
  kind: opt("Inner", 0.98),
  metadata: opt(
    any({
      name: one("a", "b"),
      labels: any({ a: one("1", "2"), b: "1" }),
      finalizers: some("a/b", "a/c"),
      stray: rare(1),
    }),
    0.8,
  ),
};

/** Mistakes follow the variant rather than the shared seed, so that one does not spoil a whole scenario. */
const slips = (random, probability) => random.with({ drift: 1 }).at("slip").chance(probability);

function scalarValues(schema) {
  const { good, bad } = scalarOf(schema) ?? { good: schema.type === "string" ? ["a", "b"] : [0, 1, 2, 3], bad: [] };
  return (random) => random.pick(bad.length && slips(random, 0.05) ? bad : good);
}

const KEYS = [
  { name: "a", id: 1, zone: "a" },
  { name: "b", id: 2, zone: "a" },
  { name: "<c>", id: 10, zone: "b" },
  { name: "d", id: 0, zone: "b" },
];

function listValues(schema) {
  const { items } = schema;
  const keys = ["name", "id", "zone"].filter((key) => items.properties?.[key]);
  const keyOf = (row) =>
    Object.fromEntries(keys.map((key) => [key, items.properties[key].default === row[key] ? opt(row[key]) : row[key]]));
  if (keys.length) return some(...KEYS.map((row) => ({ "...": valuesOf(items), ...keyOf(row) })));
  if (schema["x-kubernetes-list-type"] === "set") return some(...scalarOf(items).good);
  return some(valuesOf(items), valuesOf(items), valuesOf(items));
}

function structValues(schema) {
  const exclusive = schema.oneOf?.map(({ required }) => required[0]) ?? schema.not?.required ?? [];
  const needed = [...(schema.required ?? []), ...(schema.anyOf?.[0].required ?? [])];
  const field = (name) => ({ [name]: valuesOf(schema.properties[name]) });
  const ordinary = Object.keys(schema.properties).filter(
    (name) => !exclusive.includes(name) && !/^(name|id|zone)$/.test(name),
  );
  return {
    ...Object.fromEntries(ordinary.map((name) => [name, opt(field(name)[name], needed.includes(name) ? 1 : 0.65)])),
    "...union": exclusive.length ? one(...exclusive.map(field)) : undefined,
    "...unknown": schema["x-kubernetes-preserve-unknown-fields"] ? freeMap : undefined,
  };
}

function shapeValues(schema) {
  if (schema.type === "array") return opt(listValues(schema), 0.97);
  if (schema.properties) return structValues(schema);
  if (schema.additionalProperties) {
    const value = schema.additionalProperties === true ? leaf : valuesOf(schema.additionalProperties);
    return any({ k1: value, k2: value, "example.com/k": value }, schema.maxProperties ? 0.4 : 0.55);
  }
  if (schema["x-kubernetes-preserve-unknown-fields"])
    return schema.type ? freeMap : one(freeMap, freeMap, leaf, [leaf]);
  return scalarValues(schema);
}

export function valuesOf(schema) {
  const shape = shapeValues(schema);
  const values = schema["x-kubernetes-embedded-resource"] ? { ...resource, "...": shape } : shape;
  return schema.nullable ? one(values, values, values, null) : values;
}
