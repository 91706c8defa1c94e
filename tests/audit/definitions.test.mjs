// `audit()` with a new CRD as its schema.

import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, audit } from "fieldlens";
import { crd, custom } from "../package/support.mjs";
import { after, applies, found } from "./support.mjs";

const [INTEGER, STRING] = [{ type: "integer" }, { type: "string" }];
const ATOMIC = {
  type: "array",
  items: { type: "object", required: ["name"], properties: { name: STRING, zone: { ...STRING, default: "a" } } },
};
const keyedBy = (...keys) => ({ ...ATOMIC, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys });
const pools = (properties) => crd("Pool", properties);
const members = (...names) => custom("Pool", { members: names.map((name) => ({ name })) });

/** An audit of a Pool that `writes` made under the `old` CRD, each as a manager and a config. */
function change(old, schema, ...writes) {
  return {
    live: [old, after(...writes.map(([manager, config]) => applies(manager, config, { schema: old })))],
    schema,
  };
}

test("the same CRD, or one more field, has no finding", () => {
  for (const properties of [{ members: ATOMIC }, { members: ATOMIC, size: { ...INTEGER, default: 1 } }]) {
    assert.deepEqual(found(change(pools({ members: ATOMIC }), pools(properties), ["ci", members("a")])), []);
  }
});

test("an object that would lose a field, or break a rule", () => {
  const old = pools({ size: INTEGER, legacy: STRING });
  const request = change(old, pools({ size: { ...INTEGER, maximum: 3 } }), [
    "ci",
    custom("Pool", { size: 5, legacy: "x" }),
  ]);
  assert.deepEqual(found(request), [
    "error stored-field-pruned .spec.legacy",
    "error stored-object-invalid .spec.size",
    "warning breaking-crd-change .spec.legacy",
  ]);
  assert.match(audit(request).findings[1].message, /less than or equal to 3\. It stays stored, and a write passes/);
});

test("a value of the old type stops every apply", () => {
  const request = change(pools({ size: STRING }), pools({ size: INTEGER }), ["ci", custom("Pool", { size: "5" })]);
  assert.deepEqual(found(request), [
    "error stored-object-invalid .spec.size",
    "warning breaking-crd-change .spec.size",
  ]);
  assert.match(audit(request).findings[0].message, /Every apply fails/);
});

for (const [name, old] of Object.entries({ atomic: ATOMIC, "keyed by other fields": keyedBy("name", "zone") })) {
  test(`the items of a list that was ${name} lose their owner, and the fix gives them back`, () => {
    const request = change(pools({ members: old }), pools({ members: keyedBy("name") }), ["ci", members("a", "b")]);
    assert.deepEqual(found(request), [
      'warning owners-lost .spec.members[name="a"]',
      "warning breaking-crd-change .spec.members",
    ]);
    const { findings, script } = audit(request);
    assert.match(script, /once the new CRD is installed.*\n# kubectl patch/);
    const left = (live) =>
      apply({ live, schema: request.schema, manager: "ci", config: members("a") }).object.spec.members.length;
    assert.deepEqual([left(request.live[1]), left(findings[0].fixes[0].request.live)], [2, 1]);
  });
}

test("items that come to have one key stop their manifest", () => {
  const request = change(pools({ members: ATOMIC }), pools({ members: keyedBy("name") }), ["ci", members("a", "a")]);
  assert.match(audit(request).findings[0].message, /Duplicate value.*an apply that has those duplicates is refused/);
  assert.ok(apply({ live: request.live[1], schema: request.schema, manager: "ci", config: members("a", "a") }).status);
});

test("the owners of a list that becomes atomic share all of it", () => {
  const request = change(
    pools({ members: keyedBy("name") }),
    pools({ members: ATOMIC }),
    ["a", members("a")],
    ["b", members("b")],
  );
  assert.deepEqual(found(request), [
    "warning ownership-reshaped .spec.members",
    "warning breaking-crd-change .spec.members",
  ]);
});

test("a removed version strands its owners, and the server keeps one that has been stored", () => {
  const [old, next] = [pools({ size: INTEGER }), pools({ size: INTEGER })];
  next.spec.versions[0].name = "v2";
  const request = change({ ...old, status: { storedVersions: ["v1"] } }, next, ["ci", custom("Pool", { size: 1 })]);
  const { findings } = audit(request);
  assert.deepEqual(
    findings.map(({ code }) => code),
    ["invalid-definition", "owner-in-removed-version", "breaking-crd-change"],
  );
  assert.match(findings[0].message, /status\.storedVersions\[0\]/);
  assert.deepEqual(found({ live: findings[1].fixes[0].request.live, schema: next }), []);
});

test("the old CRD may be an earlier schema, and the new one among the manifests", () => {
  const [old, next] = [pools({ size: INTEGER, legacy: STRING }), pools({ size: INTEGER })];
  const [, live] = change(old, next, ["ci", custom("Pool", { size: 1 })]).live;
  for (const request of [{ schema: [old, next] }, { schema: old, manifests: next }]) {
    assert.deepEqual(found({ live, ...request }), ["warning breaking-crd-change .spec.legacy"]);
  }
});
