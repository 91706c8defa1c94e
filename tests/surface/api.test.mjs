// A program written against the JavaScript API of 0.1.0. It may grow, and what is here does not change.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import * as fieldlens from "fieldlens";
import { configMap, crd, custom, KEYED_LIST } from "../package/support.mjs";
import { has, including } from "./has.mjs";

const { annotate, apply, compare, create, extract, InputError, init, kubectlApply, kubectlReplace } = fieldlens;
const { lint, loadSchema, owners, patch, read, replay, update } = fieldlens;

const NOW = "2025-06-01T00:00:00Z";
const HELM = { manager: "helm", operation: "Apply", apiVersion: "v1", time: NOW };
const yaml = (mode) => `apiVersion: v1\nkind: ConfigMap\nmetadata: {name: demo}\ndata:\n  mode: ${mode}  # why\n`;
const stored = (config, request) => apply({ manager: "helm", now: NOW, config, ...request }).object;
const live = stored(yaml("fast"));
const safe = configMap({ mode: "safe" });
const box = crd("Box", { jobs: KEYED_LIST, free: { type: "object", "x-kubernetes-preserve-unknown-fields": true } });
const free = (free) => custom("Box", { free });
const labels = { app: "web" };
const deployment = {
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [{ name: "web", image: "web:1" }] } },
  },
};
const writtenBy = (manager, operation) => ({
  ok: true,
  warnings: Array,
  object: { data: { mode: "safe" }, metadata: { managedFields: including({ manager, operation }) } },
});

test("init is optional and may be repeated, and require has the same exports", async () => {
  await Promise.all([init(), init()]);
  const required = createRequire(import.meta.url)("fieldlens");
  has(Object.keys(required), including(...Object.keys(fieldlens)));
  has(required.apply({ schema: loadSchema(box), manager: "helm", config: free({}) }), { ok: true, warnings: [] });
});

test("each way of writing", () => {
  const by = { live, manager: "me" };
  const operations = [{ op: "replace", path: "/data/mode", value: "safe" }];
  has(apply({ ...by, config: safe, force: true }), writtenBy("me", "Apply"));
  has(create({ manager: "me", live: null, object: safe }), writtenBy("me", "Update"));
  has(update({ ...by, object: safe }), writtenBy("me", "Update"));
  has(patch({ ...by, type: "merge", patch: "data: {mode: safe}" }), writtenBy("me", "Update"));
  has(patch({ ...by, type: "strategic", patch: { data: { mode: "safe" } } }), writtenBy("me", "Update"));
  has(patch({ ...by, type: "json", patch: operations }), writtenBy("me", "Update"));
  has(kubectlApply({ live, config: safe }), writtenBy("kubectl-client-side-apply", "Update"));
  has(kubectlApply({ live, config: safe, serverSide: true, force: true }), writtenBy("kubectl", "Apply"));
  has(kubectlReplace({ live, object: safe }), writtenBy("kubectl-replace", "Update"));
});

const INPUTS = {
  YAML: yaml("safe"),
  JSON: JSON.stringify(safe),
  bytes: new TextEncoder().encode(yaml("safe")),
  "part of a buffer": Buffer.from(`}}${yaml("safe")}`).subarray(2),
  "UTF-16": Buffer.from(`\ufeff${yaml("safe")}`, "utf16le"),
  "a frozen object": Object.freeze({ ...safe }),
  "an object with undefined members": { ...safe, immutable: undefined },
  "an object with no prototype": Object.assign(Object.create(null), safe),
  "an instance of a class": Object.assign(new (class Model {})(), safe),
  "an object with toJSON": { toJSON: () => safe },
  "an array": [safe],
  "a List": { apiVersion: "v1", kind: "List", items: [safe] },
};
for (const [name, input] of Object.entries(INPUTS)) {
  test(`an input may be ${name}`, () => {
    has(read(input), { objects: [safe], findings: Array });
    has(apply({ manager: "me", config: input }), writtenBy("me", "Apply"));
    has(patch({ live: input, type: "merge", patch: {} }), { object: { data: safe.data } });
  });
}

test("the options of a request", () => {
  const metadata = (request) => stored(safe, request).metadata;
  has(metadata({}), { namespace: "default", uid: String, resourceVersion: String, creationTimestamp: NOW });
  has(metadata({ namespace: "prod", now: new Date(NOW) }), { namespace: "prod", managedFields: [{ time: NOW }] });
  has(metadata({ now: undefined }).creationTimestamp, (time) => Math.abs(Date.parse(time) - Date.now()) < 600_000);
  has(metadata({ live }).resourceVersion, (version) => version !== live.metadata.resourceVersion);
  has(stored(yaml("fast"), { live }).metadata.resourceVersion, live.metadata.resourceVersion);

  const unset = ["schema", "live", "namespace", "subresource", "fieldValidation", "force", "format", "explain"];
  for (const nothing of [undefined, null])
    has(stored(safe, Object.fromEntries(unset.map((key) => [key, nothing]))), safe);
  has(stored(safe, { notAnOption: () => {} }), safe);

  const misspelt = (fieldValidation) => create({ object: { ...safe, dta: {} }, fieldValidation });
  has(misspelt("Ignore"), { ok: true, warnings: [] });
  for (const mode of ["Warn", undefined]) has(misspelt(mode), { ok: true, warnings: including(/unknown field "dta"/) });
  has(misspelt("Strict"), { ok: false, status: { code: 400, reason: "BadRequest" } });

  const web = { live: stored(deployment), manager: "hpa" };
  const scale = { apiVersion: "autoscaling/v1", kind: "Scale", metadata: { name: "web" }, spec: { replicas: 7 } };
  const scaled = stored(scale, { ...web, subresource: "scale", force: true });
  has(scaled, { kind: "Deployment", spec: { replicas: 7 } });
  has(owners({ live: scaled }), including({ path: ".spec.replicas", owners: [{ subresource: "scale" }] }));
  const status = { status: { replicas: 2 } };
  has(patch({ ...web, subresource: "status", type: "merge", patch: status }), { object: status });
});

test("each format holds the same object, which is plain data", () => {
  const as = (format) => apply({ live, manager: "helm", now: NOW, config: safe, format });
  assert.deepEqual(JSON.parse(as("json").text), as("object").object);
  assert.deepEqual(read(as("yaml").text).objects, [as("object").object]);
  has(as("yaml"), { ok: true, text: /^apiVersion: v1\ndata:\n {2}mode: safe\nkind: ConfigMap\n/ });
});

test("a refusal, explained", () => {
  const request = { live: JSON.stringify(live, null, 2), manager: "argo", config: yaml("safe"), explain: true };
  const outcome = apply(request);
  const cause = { reason: "FieldManagerConflict", message: 'conflict with "helm"', field: ".data.mode" };
  const message = 'Apply failed with 1 conflict: conflict with "helm": .data.mode';
  has(outcome, {
    ok: false,
    warnings: [],
    status: { code: 409, reason: "Conflict", message, details: { causes: [cause] } },
  });
  has(outcome.findings[0], {
    ...{ code: "conflict", severity: "error", message: String, path: ".data.mode" },
    ...{ input: "config", line: 5, column: 3, endLine: 5, endColumn: 13 },
    ...{ owners: [HELM], current: "fast", wanted: "safe" },
    related: [{ message: String, input: "live", line: 4, column: 5, endLine: 4, endColumn: 19 }],
  });
  has(outcome.changes, [
    {
      ...{ path: ".data.mode", effect: "taken-over", reason: "forced", message: String },
      ...{ before: "fast", after: "safe", ownersBefore: [HELM], ownersAfter: [{ manager: "argo" }] },
    },
  ]);
  assert.deepEqual(JSON.parse(JSON.stringify(outcome)).findings, structuredClone(outcome).findings);

  const details = { name: "web", group: "apps", kind: "Deployment", causes: including({ field: "spec.selector" }) };
  const moved = { spec: { selector: { matchLabels: { app: "other" } } } };
  has(patch({ live: stored(deployment), type: "merge", patch: moved }).status, {
    code: 422,
    reason: "Invalid",
    details,
  });
});

const set = crd("Box", {
  refs: { ...KEYED_LIST, "x-kubernetes-list-type": "set", "x-kubernetes-list-map-keys": undefined },
});
const clientSide = kubectlApply({ config: yaml("fast") }).object;
const refs = custom("Box", { refs: [{ name: "a" }] });
const fix = (request) => ({ title: String, request });

// Each case: a function, a request that it refuses, and fixes that the first finding must have.
const RETRIES = {
  "force, or a config edited as text": [
    apply,
    { live, config: yaml("safe") },
    fix({ force: true }),
    fix({ config: yaml("fast") }),
  ],
  "a config edited as an object": [apply, { live, config: safe }, fix({ config: configMap({ mode: "fast" }) })],
  "a config that was bytes": [apply, { live, config: INPUTS.bytes }, fix({ config: yaml("fast") })],
  "an object": [create, { object: yaml("1.10") }, fix({ object: /mode: "1.10" {2}# why/ })],
  "a patch": [patch, { live, type: "json", patch: [{ op: "remove", path: "/data/gone" }] }, fix({ patch: Array })],
  "a type of patch": [
    patch,
    { schema: box, live: stored(free({}), { schema: box }), type: "strategic", patch: {} },
    fix({ type: "merge" }),
  ],
  "a manager": [apply, { config: safe, manager: undefined }, fix({ manager: String })],
  "no force": [patch, { live, type: "merge", patch: {}, force: true }, fix({ force: false })],
  "the server side": [kubectlApply, { config: configMap({ text: "x".repeat(300_000) }) }, fix({ serverSide: true })],
  "a repair": [
    apply,
    { live: clientSide, config: safe },
    { ...fix({ live: { kind: "ConfigMap" } }), command: /^kubectl patch / },
  ],
  "a schema": [apply, { schema: set, config: refs }, fix({ schema: { kind: "CustomResourceDefinition" } })],
  "one of several schemas": [apply, { schema: [crd("Jar", {}), set], config: refs }, fix({ schema: Array })],
};
for (const [name, [write, members, ...fixes]] of Object.entries(RETRIES)) {
  test(`a retry with ${name}`, () => {
    const request = { manager: "argo", explain: true, ...members };
    const { ok, findings } = write(request);
    has({ ok, fixes: findings[0].fixes }, { ok: false, fixes: including(...fixes) });
    for (const fix of findings[0].fixes) has(write({ ...request, ...fix.request }), { ok: true }, fix.title);
  });
}

test("an integer beyond 2^53 is a bigint, and any other number a number", () => {
  const numbers = { big: 2n ** 53n + 1n, least: -(2n ** 63n), safe: 2 ** 53 - 1, small: 3, half: 0.5, huge: 1e300 };
  const request = { schema: box, manager: "helm", config: free(numbers) };
  const { object } = apply(request);
  has(object.spec.free, numbers);
  has(read("a: 9007199254740993").objects, [{ a: numbers.big }]);
  has(read({ a: 3n }).objects, [{ a: 3 }]);
  has(extract({ live: object, schema: box, manager: "helm" }).spec.free, numbers);
  for (const format of ["json", "yaml"]) has(apply({ ...request, format }).text, /big"?: ?9007199254740993\b/);
  const wanted = numbers.big + 2n;
  has(apply({ ...request, live: object, manager: "argo", config: free({ big: wanted }), explain: true }), {
    findings: including({ current: numbers.big, wanted }),
    changes: including({ before: numbers.big, after: wanted }),
  });
});

test("a key named __proto__ is a key like any other", () => {
  const config = free(JSON.parse('{"__proto__": {"a": 1}, "constructor": 2}'));
  for (const object of [
    stored(config, { schema: box }),
    read(config).objects[0],
    read(JSON.stringify(config)).objects[0],
  ]) {
    assert.deepEqual(object.spec.free, config.spec.free);
  }
});

test("null is a value, in objects, findings, changes and differences", () => {
  const schema = crd("Box", { size: { type: "integer", nullable: true } });
  for (const [before, after] of [
    [null, 1],
    [1, null],
  ]) {
    const live = stored(custom("Box", { size: before }), { schema });
    const request = { schema, live, manager: "argo", config: custom("Box", { size: after }) };
    has(live.spec, { size: before });
    has(apply({ ...request, explain: true }), {
      findings: including({ current: before, wanted: after }),
      changes: including({ before, after }),
    });
  }
  const live = stored(custom("Box", { size: 1 }), { schema });
  const { differences } = compare({ schema, live, manager: "helm", config: custom("Box", { size: null }) });
  has(differences, including({ path: ".spec.size", before: 1, values: { apply: null } }));
});

test("compare", () => {
  const request = { live: stored(configMap({ mode: "fast", old: "x" })), manager: "argo", config: safe };
  const { outcomes, differences } = compare({ ...request, format: "yaml", explain: true });
  const accepted = { ok: true, text: /mode: safe/, warnings: Array, changes: Array, findings: Array };
  has(outcomes, { apply: { ok: false, status: { code: 409 } }, kubectlApply: accepted, kubectlReplace: accepted });
  has(outcomes, { strategicPatch: accepted, mergePatch: accepted });
  const values = { kubectlApply: "x", strategicPatch: "x", mergePatch: "x" };
  has(differences, [{ path: ".data.old", message: String, before: "x", values, lostBy: ["kubectlReplace"] }]);
  has(compare(request).outcomes.mergePatch.object, safe);
});

test("read", () => {
  has(read(`${yaml("fast")}---\n${yaml("safe")}  mode: last\n`), {
    objects: [{ data: { mode: "fast" } }, { data: { mode: "last" } }],
    findings: including({ code: "repeated-key", input: "input", line: 12, column: 3, fixes: Array }),
  });
});

test("a schema in each form, in every function that takes one", () => {
  const jobs = (...names) => custom("Box", { jobs: names.map((name) => ({ name })) });
  const [text, jar] = [JSON.stringify(box), crd("Jar", {})];
  const bare = box.spec.versions[0].schema.openAPIV3Schema;
  for (const schema of [
    box,
    text,
    Buffer.from(text),
    bare,
    [jar, text],
    loadSchema(box),
    loadSchema([jar, text]),
    [loadSchema(box), jar],
  ]) {
    const live = stored(jobs("b"), { schema, manager: "argo", live: stored(jobs("a"), { schema }) });
    has(live.spec, jobs("a", "b").spec);
    has(owners({ live, schema }), including({ path: '.spec.jobs[name="b"].name', owners: [{ manager: "argo" }] }));
    has(annotate({ live, schema }), /^ {2}- name: b +# argo$/m);
    has(extract({ live, schema, manager: "argo" }), jobs("b"));
    has(lint(schema), []);
  }
  has(apply({ manager: "helm", config: jobs("a") }), { ok: true, warnings: including(/no schema/) });
});

test("owners, annotate and extract with no schema", () => {
  has(owners({ live }), [{ path: ".data.mode", owners: [HELM] }]);
  has(annotate({ live: JSON.stringify(live) }), /^ {2}mode: fast {2}# helm$/m);
  assert.deepEqual(extract({ live, manager: "helm" }).data, { mode: "fast" });
});

test("lint", () => {
  const schema =
    "type: object\nproperties:\n  refs:\n    type: array\n    x-kubernetes-list-type: set\n    items: {type: object}\n";
  const [finding] = lint(schema);
  has(finding, { code: "set-of-objects", severity: "error", path: ".refs", input: "schema", line: 5, column: 5 });
  has(finding.fixes, including(fix({ schema: schema.replace("type: set", "type: atomic") })));
});

test("replay", () => {
  const steps = [
    { op: "apply", manager: "helm", config: yaml("fast") },
    { op: "apply", manager: "argo", config: safe },
  ];
  has(replay({ version: 1, steps }), [
    { ok: true, object: { data: live.data } },
    { ok: false, status: { code: 409 } },
  ]);
  has(replay(JSON.stringify({ version: 1, steps }), { explain: true, format: "yaml" }), [
    { text: /mode: fast/, changes: including({ effect: "added" }) },
    { findings: including({ code: "conflict" }) },
  ]);
});

function thrown(call) {
  try {
    call();
  } catch (error) {
    assert.ok(error instanceof InputError && error instanceof Error, error);
    return error;
  }
  assert.fail(`Nothing was thrown by ${call}`);
}

test("an InputError says which input is at fault, and where", () => {
  const bad = "a:\n\tb: c";
  const CALLS = {
    schema: () => apply({ schema: bad, config: safe }),
    live: () => apply({ live: bad, config: safe }),
    config: () => apply({ config: bad }),
    object: () => create({ object: bad }),
    patch: () => patch({ live, type: "merge", patch: bad }),
    scenario: () => replay(bad),
    input: () => read(bad),
  };
  for (const [input, call] of Object.entries(CALLS)) {
    const error = thrown(call);
    has(error, { name: "InputError", code: "bad-indentation", input, line: 2, column: 1, detail: String });
    has(error.message, `${input}, line 2, column 1: ${error.detail}`);
  }
  const cyclic = configMap({});
  cyclic.data.self = cyclic;
  has(
    thrown(() => apply({ config: cyclic })),
    { code: "not-json", input: "config", line: undefined, column: undefined },
  );
});

test("an option of the wrong name or type is a bad-option", () => {
  const OPTIONS = [{ format: "xml" }, { subresource: "log" }, { manager: 1 }, { explain: "yes" }, { now: "noon" }];
  const CALLS = [
    ...[...OPTIONS, { now: new Date(Number.NaN) }, { fieldManager: "me" }, { forceConflicts: true }, { config: 1 }].map(
      (option) => () => apply({ config: safe, ...option }),
    ),
    () => apply(),
    () => apply({ manager: "me" }),
    () => patch({ live, patch: {} }),
    () => extract({ live }),
  ];
  for (const call of CALLS) has(thrown(call), { code: "bad-option" });
});
