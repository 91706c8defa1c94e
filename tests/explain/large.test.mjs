// Nothing here is timed. A step that is quadratic or worse shows at these sizes as a test that does not end.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { CASES, prepare } from "./large.mjs";

for (const [name, make] of Object.entries(CASES)) {
  test(name, () => {
    const call = make();
    const run = prepare(engine, call);
    if (call.code === "InputError") {
      for (const explain of [false, true]) assert.throws(() => run(explain), { name: "InputError", code: "too-deep" });
      return assert.ok(prepare(engine, CASES["deep lists"](1))(false).status, "the module still answers");
    }
    const [plain, { findings, changes, ...explained }] = [run(false), run(true)];
    assert.equal(plain.status?.code, call.code);
    assert.ok(plain.text === explained.text && plain.status?.message === explained.status?.message);
    assert.ok(plain.ok ? changes.length > 0 : findings.some(({ severity }) => severity === "error"));
  });
}

test("the owners of a crowded object are listed, annotated and extracted", () => {
  const { live } = CASES["many appliers of a field each"]();
  assert.equal(engine.owners({ live }).length, 10_000);
  assert.match(engine.annotate({ live }), /^ {2}k9999: x +# m9999$/m);
  assert.deepEqual(engine.extract({ live, manager: "m7" }).data, { k7: "x" });
});
