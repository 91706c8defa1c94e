// Inputs that are large, deep or odd. Each case makes a call of size `n`, and says what must come of it.
const range = (n, make) => Array.from({ length: n }, (_, index) => make(index));
const keyed = (n, value) => Object.fromEntries(range(n, (index) => [`k${(index * 7919) % n}`, value]));
const nest = (n, wrap, core) => range(n, () => 0).reduce((inner) => wrap(inner), core);
const deep = (n, core) => nest(n, (a) => ({ a }), core);

const string = { type: "string" };
const objectOf = (properties, more) => ({ type: "object", properties, ...more });
const specOf = (spec) => objectOf({ spec });
const named = { "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };
const item = objectOf({ name: string, a: string }, { required: ["name"] });
const keyedList = specOf({ type: "array", ...named, items: item });

const widget = (spec, metadata) => ({
  apiVersion: "a.io/v1",
  kind: "Widget",
  metadata: { name: "a", ...metadata },
  spec,
});
const core = (kind, rest, metadata) => ({ apiVersion: "v1", kind, metadata: { name: "a", ...metadata }, ...rest });
const configMap = (data, metadata) => core("ConfigMap", { data }, metadata);
const template = (env) => core("PodTemplate", { template: { spec: { containers: [{ name: "c", image: "i", env }] } } });
const entry = (manager, operation, fieldsV1, apiVersion = "v1") => ({
  manager,
  operation,
  apiVersion,
  fieldsType: "FieldsV1",
  fieldsV1,
});
const crowd = (n, operation, field, apiVersion = () => "v1") =>
  configMap(keyed(n, "x"), {
    managedFields: range(n, (i) => entry(`m${i}`, operation, { "f:data": { [`f:k${field(i)}`]: {} } }, apiVersion(i))),
  });

/** `first` is applied by the manager "one" to make the live object. `code` is the refusal's, or "InputError". */
export const CASES = {
  "a deep conflict": (n = 248) => ({ first: widget(deep(n, 1)), body: widget(deep(n, 2)), code: 409 }),
  "a deep prune": (n = 248) => ({ first: widget(deep(n, 1)), body: widget({ b: 1 }), manager: "one" }),
  "deep lists": (n = 254) => ({ first: widget(1), body: widget(nest(n, (a) => [a], 1)), code: 409 }),
  "a deep merge patch": (n = 254) => ({ first: widget(1), type: "merge", body: { spec: deep(n, 1) } }),
  "a deep client-side apply": (n = 248) => ({
    first: widget(deep(n, 1)),
    call: "kubectlApply",
    body: widget(deep(n, 2)),
  }),
  "a config past the limit": (n = 257) => ({ body: widget(deep(n, 1)), code: "InputError" }),
  "a live object past the limit": (n = 257) => ({ live: widget(deep(n, 1)), body: widget(1), code: "InputError" }),
  "a schema past the limit": (n = 130) => ({
    schema: nest(n, specOf, string),
    body: widget({}),
    code: "InputError",
  }),
  "a JSON patch that nests past the limit": (n = 300) => ({
    first: widget({ a: {} }),
    type: "json",
    body: range(n, (i) => ({ op: "add", path: `/spec${"/a".repeat(i + 1)}`, value: {} })),
    code: "InputError",
  }),
  "a JSON patch that doubles the object again and again": (n = 60) => ({
    first: widget({ a: "x" }),
    type: "json",
    body: range(n, (i) => ({ op: "copy", from: "/spec", path: `/spec/k${i}` })),
    code: 422,
  }),
  "a deep schema with an error at the bottom": (n = 120) => ({
    schema: specOf(nest(n, (a) => objectOf({ a }), { ...string, maxLength: 1 })),
    body: widget(deep(n, "long")),
    code: 422,
  }),
  "defaults inside defaults": (n = 120) => ({
    schema: specOf(nest(n, (a) => objectOf({ a }, { default: {} }), string)),
    body: widget({}),
  }),
  "defaults that double at each level": (n = 40) => ({
    schema: specOf(
      objectOf({ a: nest(n, (a) => ({ type: "array", default: [{}, {}], items: objectOf({ a }) }), string) }),
    ),
    body: widget({}),
  }),
  "allOf, anyOf and not inside each other": (n = 48) => ({
    schema: specOf({
      ...string,
      ...nest(n, (a) => ({ allOf: [{ anyOf: [{ not: a }, { minLength: 9 }] }] }), { maxLength: 1 }),
    }),
    body: widget("long"),
    code: 422,
  }),
  "calls inside each other in a CEL rule": (n = 190) => ({
    schema: specOf({
      ...string,
      "x-kubernetes-validations": [{ rule: `${nest(n, (a) => `dyn(${a})`, "self")} == ''` }],
    }),
    body: widget("a"),
    code: 422,
  }),
  "references that double at each level": (n = 60) => ({
    schema: {
      openapi: "3.0.0",
      components: {
        schemas: Object.fromEntries(
          range(n, (i) => {
            const next = { $ref: `#/components/schemas/t${(i + 1) % n}` };
            const kinds = i ? [] : [{ group: "a.io", version: "v1", kind: "Widget" }];
            return [`t${i}`, objectOf({ spec: next, a: next }, { "x-kubernetes-group-version-kind": kinds })];
          }),
        ),
      },
    },
    body: widget(deep(n, {})),
  }),
  "a pattern that backtracks": (n = 10_000) => ({
    schema: specOf({ ...string, pattern: "^(a+)+$" }),
    body: widget(`${"a".repeat(n)}b`),
    code: 422,
  }),
  "many appliers of a field each": (n = 10_000) => ({
    live: crowd(n, "Apply", (i) => i),
    body: configMap(keyed(n, "z")),
    code: 409,
  }),
  "many appliers of one field": (n = 10_000) => ({
    live: crowd(n, "Apply", () => 0),
    body: configMap({ k0: "z" }),
    code: 409,
  }),
  "many appliers, all forced": (n = 10_000) => ({
    live: crowd(n, "Apply", (i) => i),
    body: configMap(keyed(n, "z")),
    force: true,
  }),
  "many updaters": (n = 10_000) => ({ live: crowd(n, "Update", (i) => i), type: "merge", body: { data: { a: "x" } } }),
  "owners in many versions": (n = 10_000) => ({
    live: crowd(n, "Apply", Number, (i) => `v${i + 2}`),
    body: configMap({ a: "x" }),
  }),
  "many keys, all in conflict": (n = 10_000) => ({ first: widget(keyed(n, 1)), body: widget(keyed(n, 2)), code: 409 }),
  "many keys, all pruned": (n = 30_000) => ({ first: widget(keyed(n, 1)), body: widget({ a: 1 }), manager: "one" }),
  "many keys, by client-side apply": (n = 10_000) => ({
    first: widget(keyed(n, 1)),
    call: "kubectlApply",
    body: widget(keyed(n, 2)),
  }),
  "many unknown fields": (n = 10_000) => ({ schema: specOf(item), body: widget(keyed(n, 1)), code: 500 }),
  "many unknown fields among many known": (n = 10_000) => ({
    schema: specOf(objectOf(Object.fromEntries(range(n, (i) => [`known${i}`, string])))),
    call: "create",
    body: widget(keyed(n, 1)),
  }),
  "many type errors": (n = 10_000) => ({ body: configMap(keyed(n, 1)), code: 500 }),
  "many invalid values": (n = 10_000) => ({
    schema: specOf({ type: "array", ...named, items: objectOf({ name: string, a: { ...string, maxLength: 1 } }) }),
    body: widget(range(n, (i) => ({ name: `n${i}`, a: "long" }))),
    code: 422,
  }),
  "many duplicates in a config": (n = 10_000) => ({
    schema: keyedList,
    body: widget(range(n, () => ({ name: "a" }))),
    code: 500,
  }),
  "many pairs of duplicates in a create": (n = 10_000) => ({
    schema: keyedList,
    call: "create",
    body: widget(range(n, (i) => ({ name: `n${i >> 1}` }))),
    code: 422,
  }),
  "many duplicates in a live list": (n = 10_000) => ({
    live: template(range(n, (i) => ({ name: "A", value: `${i}` }))),
    body: template([{ name: "A", value: "z" }]),
    code: 409,
  }),
  "many objects in a set": (n = 10_000) => ({
    schema: specOf({ type: "array", "x-kubernetes-list-type": "set", items: item }),
    body: widget(range(n, (i) => ({ name: `n${i}` }))),
    code: 500,
  }),
  "many items, reversed and in conflict": (n = 2000) => ({
    schema: keyedList,
    first: widget(range(n, (i) => ({ name: `n${i}`, a: "x" }))),
    body: widget(range(n, (i) => ({ name: `n${n - i}`, a: "z" }))),
    code: 409,
  }),
  "many items, reversed by a strategic patch": (n = 10_000) => ({
    first: template(range(n, (i) => ({ name: `N${i}` }))),
    type: "strategic",
    body: template(range(n, (i) => ({ name: `N${n - i}` }))),
  }),
  "many values that are not stored": (n = 10_000) => ({
    first: core("Secret", { data: keyed(n, "YQ==") }),
    body: core("Secret", { stringData: keyed(n, "b") }),
  }),
  "a huge string in conflict": (n = 1_000_000) => ({
    first: configMap({ a: "x\n".repeat(n / 2) }),
    body: configMap({ a: "é".repeat(n) }),
    code: 409,
  }),
  "a huge unknown key": (n = 1_000_000) => ({ schema: specOf(item), body: widget({ ["k".repeat(n)]: 1 }), code: 500 }),
  "a long key above many conflicts": (n = 2000) => ({
    first: widget({ ["k".repeat(n / 10)]: keyed(n, 1) }),
    body: widget({ ["k".repeat(n / 10)]: keyed(n, 2) }),
    code: 409,
  }),
  "a huge quantity": (n = 1_000_000) => ({
    body: core("ResourceQuota", { spec: { hard: { cpu: "7".repeat(n), memory: "1e2000000000" } } }),
  }),
};

/** Returns a function that makes the case's call. Every input is text, so that places and edits are worked out too. */
export function prepare(
  engine,
  { schema, first, live, body, type, call = type ? "patch" : "apply", code, ...options },
) {
  const text = (value) => value && JSON.stringify(value, null, JSON.stringify(value).length < 20_000 ? 0 : 1);
  const stored = first && engine.apply({ schema, config: first, manager: "one", format: "yaml" }).text;
  const bodyName = { patch: "patch", create: "object" }[call] ?? "config";
  const request = { schema: text(schema), live: stored ?? text(live), [bodyName]: text(body), type, manager: "two" };
  return (explain) => engine[call]({ ...request, ...options, now: "2030-01-01T00:00:00Z", format: "json", explain });
}
