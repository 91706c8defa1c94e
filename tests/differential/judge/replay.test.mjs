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
  status: {
    code,
    message,
    details: { causes: fields.map((field) => ({ field, reason: "FieldValueInvalid", message })) },
  },
});
const live = stored({ resourceVersion: "7" }, {});
const invalid = refused(422, "is invalid", "spec.a", "spec.b");
const cause = (field, message = "is invalid") => `${field}: ${message} (FieldValueInvalid)`;
const saying = (message) => refused(422, message, "spec.a");
function unchecked(field, outcome) {
  const message = `${field} was not checked.`;
  return { ...outcome, warnings: [message], caveats: [{ code: "not-checked", message }] };
}
const byKubectl = { ok: false, stderr: 'The Pod "x" is invalid: \n* spec.a: Forbidden: no\n* spec.b: Required value' };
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
  [
    "a missed warning",
    { ...accepted(), warnings: ['unknown field "b"'] },
    accepted(),
    'warning missed: unknown field "…"',
  ],
  ["an invented warning", accepted(), { ...accepted(), warnings: ["old"] }, "warning invented: old"],
  ["a caveat among the warnings", accepted(), unchecked("spec.a", accepted()), "passed"],
  ["a missed warning on a refusal", { ...invalid, warnings: ["old"] }, invalid, "warning missed: old"],
  ["a needless refusal", accepted(), invalid, `false refusal: ${cause("spec.a")}`],
  ["a missed conflict", refused(409, "conflict"), accepted(), "false acceptance: 409 conflict"],
  ["another conflict", refused(409, "conflict", ".a"), refused(409, "conflict", ".b"), "409 causes"],
  ["another dump of a value", refused(500, "expected map, got &{1}"), refused(500, "expected map, got 1"), "passed"],
  ["another error", refused(500, "expected map"), refused(500, "expected list"), "500 message"],
  ["a refusal let through", invalid, accepted(), `false acceptance: ${cause("spec.a")}`],
  ["some of a refusal", invalid, refused(422, "is invalid", "spec.b"), `cause missed: ${cause("spec.a")}`],
  ["more than a refusal", saying("is invalid"), invalid, `cause invented: ${cause("spec.b")}`],
  ["other words", saying("too big"), saying("too large"), `cause missed: ${cause("spec.a", "too big")}`],
  ["another dump of a struct", saying('Invalid value: core.A{B:"}: "}: no'), saying("Invalid value: {}: no"), "passed"],
  [
    "other words after a dump",
    saying("Invalid value: []: not [a]: no"),
    saying("Invalid value: []: not [b]: no"),
    `cause missed: ${cause("spec.a", "Invalid value: …: not [a]: no")}`,
  ],
  [
    "another scalar",
    saying("Invalid value: 1: no"),
    saying('Invalid value: "1": no'),
    `cause missed: ${cause("spec.a", "Invalid value: N: no")}`,
  ],
  ["a refusal of what was said to be unchecked", saying("no"), unchecked("spec.a", accepted()), "disclaimed"],
  ["a refusal of more than that", invalid, unchecked("spec.a", accepted()), `false acceptance: ${cause("spec.a")}`],
  ["kubectl's refusal", byKubectl, invalid, "passed", kubectl],
  ["kubectl's refusal let through", byKubectl, accepted(), "false acceptance: spec.a", kubectl],
  ["some of kubectl's refusal", byKubectl, saying("no"), "cause missed: spec.b", kubectl],
];

for (const [name, expect, outcome, verdict, more] of CASES) {
  test(`${name}: ${verdict}`, () => {
    const engine = { apply: () => outcome, kubectlApply: () => outcome, loadSchema: (schema) => schema };
    const steps = [{ op: "apply", body: {}, live, expect, ...more }];
    const { passed, failures } = replay(engine, [{ name, schemas: [{}], steps }]);
    assert.equal(failures[0]?.kind ?? (passed ? "passed" : "disclaimed"), verdict);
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
