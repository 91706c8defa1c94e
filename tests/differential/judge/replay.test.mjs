// The judge must fail on each sort of difference, and only on those: a lenient one would pass any engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { replay } from "./replay.mjs";

const entry = (manager, fields = { "f:data": {} }, time = "2025-01-01T00:00:00Z") => ({
  manager,
  operation: "Apply",
  time,
  fieldsV1: fields,
});
const stored = (metadata, data = { a: "1" }) => ({
  metadata: { name: "x", uid: "kept", resourceVersion: "8", managedFields: [entry("a"), entry("b")], ...metadata },
  data,
});
const accepted = (metadata, data) => ({ ok: true, object: stored(metadata, data) });
const refused = (code, message, ...fields) => ({
  ok: false,
  status: { code, message, details: { causes: fields.map((field) => ({ field, reason: "FieldValueInvalid" })) } },
});
const live = stored({ resourceVersion: "7" }, {});
const invalid = refused(422, "is invalid", "spec.a", "spec.b");
const custom = { schema: 0 };
const kubectl = { op: "kubectl-apply" };

// Name, the server's answer, the engine's, the verdict or kind of disagreement, and what else is in the step.
const CASES = [
  ["the same answer", accepted(), accepted(), "passed"],
  ["another new resourceVersion", accepted(), accepted({ resourceVersion: "99" }), "passed"],
  ["an invented uid", accepted({ uid: "new" }), accepted({ uid: undefined }), "passed"],
  ["a lost uid", accepted(), accepted({ uid: "other" }), "object differs at metadata.uid"],
  ["a missing field", accepted(), accepted({}, {}), "object lacks data.a"],
  ["an extra null", accepted(), accepted({}, { a: "1", b: null }), "object has extra data.b"],
  ["a list for a map", accepted({}, {}), accepted({}, []), "object differs at data"],
  ["a missed write", accepted(), accepted({ resourceVersion: "7" }), "whether the object was written"],
  ["a lost manager", accepted(), accepted({ managedFields: [entry("a")] }), "managedFields has other managers"],
  [
    "managers swapped",
    accepted(),
    accepted({ managedFields: [entry("b"), entry("a")] }),
    "managedFields is in another order",
  ],
  ["managers swapped by kubectl", accepted(), accepted({ managedFields: [entry("b"), entry("a")] }), "passed", kubectl],
  ["a lost field", accepted(), accepted({ managedFields: [entry("a", {}), entry("b")] }), "managedFields lacks f:data"],
  ["a missed warning", { ...accepted(), warnings: ['unknown field "b"'] }, accepted(), "warnings"],
  ["a needless refusal", accepted(), invalid, "accepted, but the engine refuses with 422"],
  ["a missed conflict", refused(409, "conflict"), accepted(), "refused with 409, but the engine accepts"],
  ["another conflict", refused(409, "conflict", ".a"), refused(409, "conflict", ".b"), "409 causes"],
  ["another dump of a value", refused(500, "expected map, got &{1}"), refused(500, "expected map, got 1"), "passed"],
  ["another error", refused(500, "expected map"), refused(500, "expected list"), "500 message"],
  ["a built-in refusal let through", invalid, accepted(), "unpredicted"],
  ["some of a built-in refusal", invalid, refused(422, "no", "spec.b"), "passed"],
  [
    "more than a built-in refusal",
    invalid,
    refused(422, "no", "spec.c"),
    "422 with a cause that the server lacks: spec.c FieldValueInvalid",
  ],
  ["a custom refusal let through", invalid, accepted(), "refused with 422, but the engine accepts", custom],
  ["some of a custom refusal", invalid, refused(422, "no", "spec.b"), "422 causes", custom],
  [
    "kubectl's built-in refusal let through",
    { ok: false, stderr: 'The Pod "x" is invalid: spec: Forbidden: no' },
    accepted(),
    "unpredicted",
    kubectl,
  ],
];

for (const [name, expect, outcome, verdict, more] of CASES) {
  test(`${name}: ${verdict}`, () => {
    const engine = { apply: () => outcome, kubectlApply: () => outcome, loadSchema: (schema) => schema };
    const steps = [{ op: "apply", body: {}, live, expect, ...more }];
    const { passed, failures } = replay(engine, [{ name, schemas: [{}], steps }]);
    assert.equal(failures[0]?.kind ?? (passed ? "passed" : "unpredicted"), verdict);
  });
}

const service = (spec) => ({ ...stored(), kind: "Service", spec: { type: "ExternalName", ...spec } });

// Name, what the server's object has that the live one lacks, and the number of steps set apart.
for (const [name, spec, apart] of [
  ["a hidden policy that explains the answer", { internalTrafficPolicy: "Local" }, 1],
  ["a hidden policy beside another difference", { internalTrafficPolicy: "Local", externalName: "a" }, 0],
]) {
  test(`${name}: ${apart ? "undecidable" : "a failure"}`, () => {
    const engine = { apply: ({ live }) => ({ ok: true, object: live }) };
    const steps = [{ op: "apply", body: {}, live: service(), expect: { ok: true, object: service(spec) } }];
    const { failures, undecidable } = replay(engine, [{ name, schemas: [], steps }]);
    assert.deepEqual([undecidable.length, failures.length], [apart, 1 - apart]);
  });
}
