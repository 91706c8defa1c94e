// The promises that the JavaScript API makes, whatever the write.

import assert from "node:assert/strict";
import { test } from "node:test";
import * as fieldlens from "fieldlens";
import { configMap, crd, custom, KEYED_LIST } from "./support.mjs";

const { apply, InputError, loadSchema, read } = fieldlens;
const now = "2025-06-01T00:00:00Z";
const live = apply({ manager: "helm", config: configMap({ mode: "fast" }), now }).object;
const open = crd("Box", { any: { "x-kubernetes-preserve-unknown-fields": true }, size: { type: "integer" } });

function frozen(value) {
  if (typeof value === "object" && value !== null) Object.values(Object.freeze(value)).forEach(frozen);
  return value;
}

const request = { live, manager: "argo", now, explain: true };
const body = configMap({ mode: "safe" });
const CALLS = {
  read: live,
  apply: { ...request, config: body },
  create: { ...request, live: undefined, object: body },
  update: { ...request, object: body },
  patch: { ...request, type: "json", patch: [{ op: "remove", path: "/data" }] },
  kubectlApply: { ...request, config: body },
  kubectlReplace: { ...request, object: body },
  compare: { ...request, config: body },
  owners: { live },
  annotate: { live },
  extract: { live, manager: "helm" },
  lint: crd("Box", { refs: { type: "array", "x-kubernetes-list-type": "set", items: { type: "object" } } }),
  replay: { version: 1, steps: [{ op: "apply", manager: "helm", config: body, now }] },
};
for (const [name, argument] of Object.entries(CALLS)) {
  test(`${name} is synchronous, and leaves its argument unchanged`, () => {
    const [call, copy] = [Reflect.get(fieldlens, name), structuredClone(argument)];
    const answer = call(copy);
    assert.ok(!(answer instanceof Promise));
    assert.deepEqual(copy, argument);
    assert.deepEqual(call(frozen(copy)), answer);
  });
}

test("text, bytes and objects give one answer, in each format", () => {
  const json = JSON.stringify(configMap({ mode: "ünï" }));
  const padded = Buffer.from(`xx${json}xx`).subarray(2, -2);
  const expected = apply({ manager: "a", now, config: JSON.parse(json) }).object;
  assert.equal(expected.data.mode, "ünï");
  for (const config of [json, padded, Buffer.from(`\ufeff${json}`, "utf16le"), new TextEncoder().encode(json).buffer]) {
    assert.deepEqual(apply({ manager: "a", now: new Date(now), config }).object, expected);
  }
  assert.deepEqual(JSON.parse(apply({ manager: "a", now, config: json, format: "json" }).text), expected);
  assert.deepEqual(read(apply({ manager: "a", now, config: json, format: "yaml" }).text).objects, [expected]);
});

test("only a write that changes something gets a new resourceVersion", () => {
  const version = (mode) =>
    apply({ live, manager: "helm", config: configMap({ mode }) }).object.metadata.resourceVersion;
  assert.equal(version("fast"), live.metadata.resourceVersion);
  assert.notEqual(version("safe"), live.metadata.resourceVersion);
});

test("each fix of a conflict is a request that succeeds", () => {
  const [{ fixes }] = apply(CALLS.apply).findings;
  assert.ok(fixes.length >= 2);
  for (const fix of fixes) assert.ok(apply({ ...CALLS.apply, ...fix.request }).ok, fix.title);
});

test("integers beyond 2^53 stay exact, and strings that look like them stay strings", () => {
  const any = [-9223372036854775808n, 9007199254740991, 1.5, "bigint:1", 'a":12345678901234567890', "\\"];
  const config = custom("Box", { size: 9007199254740993n, any });
  assert.deepEqual(apply({ schema: open, manager: "a", config }).object.spec, config.spec);
  assert.match(apply({ schema: open, manager: "a", config, format: "yaml" }).text, /size: 9007199254740993\n/);
  assert.equal(read("size: 9007199254740993").objects[0].size, 9007199254740993n);
  assert.equal(read("size: 1e19").objects[0].size, 1e19);
});

for (const [name, more] of [
  ["alone", 1],
  ["beside a bigint", 2n ** 60n],
]) {
  test(`__proto__ and constructor are ordinary keys, ${name}`, () => {
    const any = Object.assign(JSON.parse('{"__proto__": {"polluted": true}, "constructor": "x", "_from": 1}'), {
      more,
    });
    const { object } = apply({ schema: open, manager: "a", config: custom("Box", { any }) });
    assert.deepEqual(object.spec.any, any);
    assert.deepEqual(Object.getOwnPropertyDescriptor(object.spec.any, "__proto__").value, { polluted: true });
    assert.equal({}.polluted, undefined);
  });
}

test("a Schema still works after hundreds of others have pushed it out of the cache", () => {
  const sized = (size) => loadSchema(crd("Box", { size: { type: "integer", default: size }, jobs: KEYED_LIST }));
  const schemas = Array.from({ length: 300 }, (_, size) => sized(size));
  for (const size of [0, 299, 1, 150, 0]) {
    assert.equal(apply({ schema: schemas[size], manager: "a", config: custom("Box", {}) }).object.spec.size, size);
  }
});

test("a schema object that its owner changes is read again, and a loaded one is not", () => {
  const schema = crd("Box", { size: { type: "integer", default: 1 } });
  const loaded = loadSchema(schema);
  const size = (schema) => apply({ schema, manager: "a", config: custom("Box", {}) }).object.spec.size;
  assert.equal(size(schema), 1);
  schema.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties.size.default = 2;
  assert.deepEqual([size(schema), size(loaded)], [2, 1]);
});

const cyclic = configMap({});
cyclic.data.self = cyclic;
const nested = (depth) => Array.from({ length: depth }).reduce((inner) => ({ inner }), {});
const withConfig = (config) => () => apply({ manager: "a", config });
const withOption = (option) => () => apply({ manager: "a", config: body, ...option });

const BAD = [
  [
    "a syntax error",
    withConfig("kind: A\nspec: a: b\n"),
    { code: "syntax-error", input: "config", line: 2, column: 8 },
  ],
  ["a tab", withOption({ live: "spec:\n\ta: 1\n" }), { code: "bad-indentation", input: "live", line: 2, column: 1 }],
  ["a cyclic object", withConfig(cyclic), { code: "not-json", input: "config", line: undefined }],
  ["a cyclic object with a bigint", withConfig({ size: 1n, cyclic }), { code: "not-json", input: "config" }],
  ["300 levels", withConfig(nested(300)), { code: "too-deep", input: "config", line: undefined }],
  ["100,000 levels", withConfig(nested(100_000)), { code: "too-deep", input: "config" }],
  ["bytes of no encoding", withConfig(new Uint8Array([97, 58, 32, 0xff])), { code: "bad-encoding", input: "config" }],
  ["no config", withConfig(undefined), { code: "bad-option", input: "config" }],
  ["a number as the config", withConfig(7), { code: "bad-option", input: "config" }],
  ["an empty config", withConfig(""), { code: "empty-input", input: "config" }],
  ["no request", () => apply(), { code: "bad-option", input: "request" }],
  ["a word as force", withOption({ force: "yes" }), { code: "bad-option", input: "request" }],
  ["kubectl's name for an option", withOption({ forceConflicts: true }), { code: "bad-option", input: "request" }],
  ["NaN", withConfig({ spec: { replicas: Number.NaN } }), { code: "not-json", input: "config" }],
  ["no manager to extract for", () => fieldlens.extract({ live }), { code: "bad-option", input: "request" }],
  ["an unknown format", withOption({ format: "xml" }), { code: "bad-option", input: "request" }],
  ["an unknown subresource", withOption({ subresource: "log" }), { code: "bad-option", input: "request" }],
  ["a word as the time", withOption({ now: "today" }), { code: "bad-option", input: "request" }],
  ["an invalid Date", withOption({ now: new Date(Number.NaN) }), { code: "bad-option", input: "request" }],
  ["a patch of no type", () => fieldlens.patch({ live, patch: {} }), { code: "bad-option", input: "request" }],
  ["another object", withOption({ live: configMap({}, "other") }), { code: "different-objects", input: "config" }],
  ["an object as the schema", () => loadSchema(body), { code: "wrong-input", input: "schema" }],
  ["a scenario's typo", () => fieldlens.replay("version: 1\nstep: []"), { input: "scenario", line: 2, column: 1 }],
];
for (const [name, call, expected] of BAD) {
  test(`${name} is an InputError, and the module answers as before`, () => {
    const before = apply(CALLS.apply);
    assert.throws(call, InputError);
    assert.throws(call, { name: "InputError", message: new RegExp(`^${expected.input}\\b`), ...expected });
    assert.deepEqual(apply(CALLS.apply), before);
  });
}

test("a loaded schema counts among other schemas", () => {
  const [first, second] = ["Box", "Bag"].map((kind) => crd(kind, { size: { type: "integer", default: 3 } }));
  const outcome = apply({ schema: [loadSchema(first), second], manager: "helm", config: custom("Box", {}) });
  assert.equal(outcome.object.spec.size, 3);
});
