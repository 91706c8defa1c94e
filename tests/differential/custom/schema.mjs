// Random structural schemas, and the changes that their authors make to them later.
import { isMap, places } from "../json.mjs";

const text = { type: "string" };
const whole = { type: "integer" };

/** Each scalar schema with values that it accepts, then values that it refuses. */
export const SCALARS = [
  [text, ["a", "b", "c", "", "<a&b>", "é\u2028"], []],
  [whole, [0, 1, 2, -3], [1.5]],
  [{ type: "boolean" }, [true, false], []],
  [{ type: "number" }, [0, 1, 2.5, -0.125], []],
  [{ "x-kubernetes-int-or-string": true }, [1, 80, "80", "50%"], [true, 1.5]],
  [{ "x-kubernetes-int-or-string": true, anyOf: [whole, text], pattern: "^\\d+(m|Gi)?$" }, [1, "500m", "2Gi"], ["x"]],
  [{ ...text, enum: ["On", "Off", "Auto"] }, ["On", "Off", "Auto"], ["on", ""]],
  [{ ...whole, enum: [1, 2, 4] }, [1, 2, 4], [3]],
  [{ ...text, pattern: "^[a-z]+(-[0-9]{1,2})?$" }, ["web", "db-1"], ["Web", "db-123"]],
  [{ ...text, minLength: 2, maxLength: 4 }, ["ab", "éééé"], ["a", "abcde"]],
  [{ ...whole, minimum: 1, maximum: 10 }, [1, 5, 10], [0, 11]],
  [{ type: "number", minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: true }, [0.25, 0.5], [0, 1]],
  [{ ...whole, multipleOf: 5 }, [0, 5, 20], [7]],
  [{ type: "number", multipleOf: 0.5 }, [1.5, 2.5], [0.3, 1]],
  [{ ...whole, format: "int32" }, [1, 2147483647], [2147483648]],
  [{ ...text, format: "date-time" }, ["2024-01-02T03:04:05Z", "2024-01-02T03:04:05.5+01:00"], ["2024-01-02", "soon"]],
  [{ ...text, format: "date" }, ["2024-02-29", "2025-01-01"], ["2025-02-29"]],
  [{ ...text, format: "duration" }, ["1h30m", "5s", "3 days"], ["long"]],
  [{ ...text, format: "byte" }, ["YQ==", "YWJj"], ["YQ", "!"]],
  [{ ...text, format: "uuid" }, ["123e4567-e89b-12d3-a456-426614174000"], ["123"]],
  [{ ...text, format: "ipv4" }, ["127.0.0.1", "127.0.0.2"], ["::1", "127.0.0.256"]],
  [{ ...text, format: "ipv6" }, ["::1", "2001:db8::2"], ["127.0.0.1"]],
  [{ ...text, format: "cidr" }, ["127.0.0.0/8", "::1/128"], ["127.0.0.1"]],
  [{ ...text, format: "hostname" }, ["localhost", "a.example"], ["-a", "a b"]],
  [{ ...text, format: "email" }, ["a@example.com"], ["a"]],
  [{ ...text, format: "uri" }, ["https://127.0.0.1/a", "/path"], ["no scheme"]],
  [{ ...text, format: "mac" }, ["00:00:5e:00:53:01"], ["00:00"]],
  [{ ...text, format: "made-up" }, ["a", "b"], []],
  [{ ...text, not: { enum: ["root"] } }, ["a", "b"], ["root"]],
  [{ ...text, allOf: [{ minLength: 2 }, { pattern: "^a" }] }, ["ab", "abc"], ["a", "bb"]],
  [{ ...whole, anyOf: [{ maximum: 0 }, { minimum: 10 }] }, [0, 10, 12], [5]],
  [{ ...whole, oneOf: [{ multipleOf: 2 }, { multipleOf: 3 }] }, [2, 3, 4], [6, 5]],
].map(([schema, good, bad], n) => ({ schema: { ...schema, description: `scalar ${n}` }, good, bad }));

export const scalarOf = (schema) => SCALARS.find((scalar) => scalar.schema.description === schema.description);

function scalar(random) {
  const { schema, good } = random.pick(random.chance(0.6) ? SCALARS.slice(0, 5) : SCALARS);
  return { ...structuredClone(schema), ...(random.chance(0.18) && { default: random.pick(good) }) };
}

function properties(random, depth, count) {
  const names = random.shuffled(["a", "b", "c", "d", "e", "f", "dotted.name", "Upper"]).slice(0, count);
  return Object.fromEntries(
    names.map((name) => {
      const schema = randomSchema(random, depth + 1);
      return [schema["x-kubernetes-list-type"] === "map" ? `keyed${name}` : name, schema];
    }),
  );
}

function struct(random, depth) {
  const schema = { type: "object", properties: properties(random, depth, random.int(2, 4)) };
  const [first, second] = Object.keys(schema.properties);
  const either = [{ required: [first] }, { required: [second] }];
  const rule = random.pick([
    { required: [first] },
    { required: [first] },
    { required: [first] },
    { oneOf: either },
    { anyOf: either },
    { not: { required: [first, second] } },
    { minProperties: 1 },
  ]);
  if (random.chance(0.2)) Object.assign(schema, rule);
  else if (random.chance(0.15)) schema.default = {};
  if (random.chance(0.22)) schema["x-kubernetes-map-type"] = random.pick(["atomic", "atomic", "granular"]);
  if (random.chance(0.1)) schema["x-kubernetes-preserve-unknown-fields"] = true;
  return schema;
}

const size = (random) => (random.chance(0.15) ? random.pick([{ maxItems: 3 }, { minItems: 1 }]) : {});

function keyedList(random, depth) {
  const keys = random.pick([
    { name: { ...text } },
    { name: { ...text } },
    { id: { ...whole } },
    { name: { ...text }, id: { ...whole } },
    { zone: { ...text, default: "a" }, id: { ...whole } },
    { name: { ...text, default: "a" } },
  ]);
  const required = Object.keys(keys).filter((key) => keys[key].default === undefined);
  const items = {
    type: "object",
    properties: { ...keys, ...properties(random, depth, random.int(1, 3)) },
    ...(required.length && { required }),
    ...(random.chance(0.1) && { "x-kubernetes-map-type": "atomic" }),
  };
  const topology = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": Object.keys(keys) };
  return { type: "array", items, ...topology, ...size(random) };
}

function setList(random) {
  const pair = {
    type: "object",
    "x-kubernetes-map-type": "atomic",
    properties: { name: { ...text }, id: { ...whole } },
  };
  const items = random.chance(0.2) ? pair : structuredClone(random.pick(SCALARS.slice(0, 4)).schema);
  return { type: "array", items, "x-kubernetes-list-type": "set", ...size(random) };
}

const SHAPES = {
  scalar,
  struct,
  keyedList,
  setList,
  atomicList: (random, depth) => ({
    type: "array",
    items: randomSchema(random, depth + 1),
    ...(random.chance(0.5) && { "x-kubernetes-list-type": "atomic" }),
    ...size(random),
  }),
  map: (random, depth) => ({
    type: "object",
    additionalProperties: random.chance(0.08) ? true : randomSchema(random, depth + 1),
    ...(random.chance(0.25) && { "x-kubernetes-map-type": "atomic" }),
    ...(random.chance(0.1) && { maxProperties: 2 }),
  }),
  free: (random) => ({ "x-kubernetes-preserve-unknown-fields": true, ...(random.chance(0.6) && { type: "object" }) }),
  embedded: (random, depth) => ({
    type: "object",
    "x-kubernetes-embedded-resource": true,
    ...(random.chance(0.6)
      ? { "x-kubernetes-preserve-unknown-fields": true }
      : { properties: { spec: { type: "object", properties: properties(random, depth + 1, 2) } } }),
  }),
};

function randomSchema(random, depth) {
  const nested = { struct: 4, keyedList: 4, setList: 2, atomicList: 1.5, map: 2.5, free: 1, embedded: 0.6 };
  const shape = depth > 3 ? "scalar" : random.weighted({ scalar: 5 * depth * depth, ...nested });
  const schema = SHAPES[shape](random, depth);
  if (random.chance(0.1)) schema.nullable = true;
  return schema;
}

export function randomRoot(random) {
  const section = (count, extra) => ({ type: "object", properties: { ...properties(random, 0, count), ...extra } });
  const replicas = { ...whole, ...(random.chance(0.3) && { default: 1 }) };
  return {
    type: "object",
    properties: {
      spec: section(random.int(3, 6), { replicas }),
      status: { ...section(2, { replicas: { ...whole } }), ...(random.chance(0.1) && { default: {} }) },
      ...(random.chance(0.2) && { extra: randomSchema(random, 2) }),
    },
    ...(random.chance(0.08) && { "x-kubernetes-preserve-unknown-fields": true }),
  };
}

/** Whether the server would accept `{}` as this struct's default, as far as our schemas go. */
const takesEmptyDefault = (schema) => !["required", "oneOf", "anyOf", "minProperties"].some((rule) => rule in schema);

function revision(parent, name, random) {
  const schema = parent.properties[name];
  const { "x-kubernetes-list-type": listType, "x-kubernetes-list-map-keys": keys, ...plain } = schema;
  const isNamed = JSON.stringify([parent.required, parent.oneOf, parent.anyOf, parent.not]).includes(`"${name}"`);
  const choice = random.weighted({ topology: 6, drop: isNamed ? 0 : 1, replace: 0.5, require: 0.7 });
  if (choice === "drop") return undefined;
  if (choice === "replace") return randomSchema(random, 2);
  if (choice === "require") {
    parent.required = [...new Set([...(parent.required ?? []), name])];
    if (!takesEmptyDefault(parent)) delete parent.default;
    return schema;
  }
  if (schema.type === "array") {
    if (random.chance(0.2)) return { ...schema, maxItems: 1 };
    if (listType === "map" || listType === "set") return plain;
    const { items } = schema;
    const itemKeys = ["name", "id", "zone"].filter((key) => items.required?.includes(key));
    if (items.nullable) return schema;
    if (itemKeys.length) return { ...plain, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": itemKeys };
    return scalarOf(items) ? { ...plain, "x-kubernetes-list-type": "set" } : schema;
  }
  if (schema.type === "object") {
    return { ...schema, "x-kubernetes-map-type": schema["x-kubernetes-map-type"] === "atomic" ? "granular" : "atomic" };
  }
  // Other rules for the same type leave stored values invalid, which the server tolerates until they change.
  const { schema: other, good } = random.pick(SCALARS.filter((candidate) => candidate.schema.type === schema.type));
  return { ...structuredClone(other), ...(random.chance(0.3) && { default: good[0] }) };
}

/** A copy of a root schema with a few fields changed in topology, type, rules or presence. */
export function revisedRoot(root, random) {
  const result = structuredClone(root);
  for (let left = random.int(2, 4); left > 0; left--) {
    const fields = places(result)
      .filter(({ value }) => isMap(value?.properties) && !value["x-kubernetes-embedded-resource"])
      .flatMap(({ value }) => Object.keys(value.properties).map((name) => [value, name]))
      .filter(([, name]) => !/^(name|id|zone|replicas)$/.test(name));
    if (!fields.length) break;
    const [parent, name] = random.pick(random.chance(0.5) ? fields.slice(0, 5) : fields);
    const schema = revision(parent, name, random);
    if (schema) parent.properties[name] = schema;
    else delete parent.properties[name];
  }
  return result;
}
