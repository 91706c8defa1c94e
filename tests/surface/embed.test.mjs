import assert from "node:assert/strict";
import { test } from "node:test";

test("the embed has its attributes", async () => {
  const defined = new Map();
  Object.assign(globalThis, {
    HTMLElement: class {},
    CSSStyleSheet: class {
      replaceSync() {}
    },
    customElements: { get: (name) => defined.get(name), define: (name, element) => defined.set(name, element) },
  });
  await import("fieldlens/embed");
  const { observedAttributes } = defined.get("fieldlens-playground");
  for (const name of [
    "base",
    "example",
    "feature-gates",
    "kubernetes",
    "runtime-config",
    "readonly",
    "src",
    "step",
    "theme",
    "title",
    "view",
  ]) {
    assert.ok(observedAttributes.includes(name), name);
  }
});
