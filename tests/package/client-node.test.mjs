// What @kubernetes/client-node makes of an object must give the same answer as the object itself.

import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, lint, owners, read, update } from "fieldlens";
import * as k8s from "./consumer/client-node.mjs";
import { crd, custom, KEYED_LIST } from "./support.mjs";

const now = "2025-06-01T00:00:00Z";
const modelOf = (object) => k8s.loadYaml(JSON.stringify(object));
const named = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: "demo" }, spec });
const labels = { app: "web" };

const policy = named("networking.k8s.io/v1", "NetworkPolicy", {
  podSelector: {},
  ingress: [{ from: [{ podSelector: { matchLabels: labels } }] }],
});
const box = crd("Box", {
  jobs: KEYED_LIST,
  mode: { type: "string", enum: ["fast", "safe"], default: "safe" },
  ref: { type: "string" },
  _default: { type: "string" },
});

const OBJECTS = [
  policy,
  box,
  named("v1", "LimitRange", { limits: [{ type: "Container", default: { cpu: "1" } }] }),
  named("coordination.k8s.io/v1", "Lease", { renewTime: "2025-05-01T10:00:00.123456Z" }),
  named("apps/v1", "Deployment", {
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers: [{ name: "web", image: "web:1" }] } },
  }),
];
for (const config of OBJECTS) {
  test(`a ${config.kind} model goes in as a config, a live object and an update`, () => {
    const expected = apply({ manager: "a", now, config }).object;
    assert.notEqual(Object.getPrototypeOf(modelOf(config)), Object.prototype);
    assert.deepEqual(apply({ manager: "a", now, config: modelOf(config) }).object, expected);

    const live = modelOf(expected);
    assert.ok(live.metadata.managedFields[0].time instanceof Date);
    assert.deepEqual(apply({ manager: "a", live, config }).object, expected);
    assert.deepEqual(owners({ live }), owners({ live: expected }));
    assert.deepEqual(update({ manager: "b", live, object: live }).object, expected);
  });
}

test("a CRD model is a schema, with its list keys, defaults and enums", () => {
  const schema = modelOf(box);
  const { jobs, mode } = schema.spec.versions[0].schema.openAPIV3Schema.properties.spec.properties;
  assert.deepEqual([jobs.x_kubernetes_list_type, mode._default], ["map", "safe"]);
  const live = apply({ schema, manager: "a", config: custom("Box", { jobs: [{ name: "a" }] }) }).object;
  const { object } = apply({ schema, live, manager: "b", config: custom("Box", { jobs: [{ name: "b" }], ref: "r" }) });
  assert.deepEqual(object.spec, { jobs: [{ name: "a" }, { name: "b" }], mode: "safe", ref: "r" });
  assert.equal(apply({ schema, manager: "a", config: custom("Box", { mode: "slow" }) }).status.code, 422);
  assert.deepEqual(lint(schema), lint(box));
});

test("a custom resource's Dates are read as the times that the server sent", () => {
  const config = custom("Box", { mode: "fast" });
  const stored = apply({ schema: box, manager: "a", now, config }).object;
  assert.deepEqual(apply({ schema: box, manager: "a", live: modelOf(stored), config }).object, stored);
});

test("models are found inside plain objects, and are left unchanged", () => {
  const model = modelOf(policy);
  assert.deepEqual(read({ ...model, spec: { ...model.spec } }).objects, [policy]);
  assert.deepEqual(model, modelOf(policy));
});

test("the items of a list model take their type from the list", () => {
  const { apiVersion, kind, ...item } = policy;
  const list = modelOf({ apiVersion, kind: `${kind}List`, metadata: { continue: "x" }, items: [item] });
  assert.deepEqual(read(list).objects, [policy]);
});

test("a cycle through a model is an InputError", () => {
  const model = modelOf(policy);
  model.spec.ingress[0]._from.push(model.spec.ingress[0]);
  assert.throws(() => read(model), { name: "InputError", code: "not-json" });
});

test("every field that the library renames gets its name back, even when it is the only one", () => {
  const models = Object.values(k8s).filter((value) => value?.getAttributeTypeMap);
  const fields = models.flatMap((Model) => Model.getAttributeTypeMap().map((field) => ({ Model, ...field })));
  const renamed = fields.filter(({ name, baseName }) => name !== baseName);
  assert.ok(renamed.length > 10);
  for (const { Model, name, baseName } of renamed) {
    assert.deepEqual(read(Object.assign(new Model(), { [name]: "x" })).objects, [{ [baseName]: "x" }]);
  }
});
