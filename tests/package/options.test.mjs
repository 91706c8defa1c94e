// What a program may get wrong or mix up around a call.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { apply, compare, create, InputError, owners, read, rehearse } from "fieldlens";
import { configMap } from "./support.mjs";

const config = configMap({ mode: "fast" });
const live = apply({ manager: "helm", config }).object;

test("an unknown option is ignored with a warning, which the console gets once", (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const request = { manager: "me", config, Live: live, explain: true };
  const message = "The option `Live` is unknown here, and was ignored. Did you mean `live`?";
  for (const outcome of [apply(request), compare(request).outcomes.apply]) {
    assert.equal(outcome.effect, "created");
    assert.deepEqual([outcome.caveats, outcome.warnings], [[{ code: "unknown-option", message }], [message]]);
    assert.equal(outcome.findings[0].message, message);
  }
  assert.match(rehearse({ tool: "kubectl", manifests: config, namspace: "a" }).caveats.at(-1).message, /`namespace`/);
  owners({ live, shcema: {} });
  const meant = warn.mock.calls.map(({ arguments: [line] }) => /mean `(\w+)`/.exec(line)[1]);
  assert.deepEqual(meant, ["live", "namespace", "schema"]);
});

test("one request serves several functions without a warning", (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const request = { live, manager: "helm", config, object: config, kubernetes: "1.36", mine: undefined };
  assert.deepEqual(apply(request).caveats, []);
  owners(request);
  assert.equal(warn.mock.callCount(), 0);
});

test("an InputError is one to both import and require", () => {
  const required = createRequire(import.meta.url)("fieldlens");
  class Mine extends InputError {}
  assert.throws(() => required.read("a: b: c"), InputError);
  assert.throws(
    () => read("a: b: c"),
    (error) => error instanceof required.InputError && !(error instanceof Mine),
  );
  assert.ok(![new Error(), null, "text"].some((other) => other instanceof InputError));
});

test("each create gets a generated name of its own, unless it is given the same time", () => {
  const object = { ...config, metadata: { generateName: "job-" } };
  const name = (now) => create({ manager: "me", object, now }).object.metadata.name;
  assert.equal(new Set(Array.from({ length: 20 }, () => name())).size, 20);
  assert.equal(name("2025-06-01T00:00:00Z"), name("2025-06-01T00:00:00Z"));
});
