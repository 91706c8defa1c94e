// Every released code, cause and reason, each produced from an input. released.json only ever grows.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { apply, InputError, lint, loadSchema, owners, read, replay } from "fieldlens";
import { configMap, crd, custom, ROOT, run } from "../package/support.mjs";
import { has, including } from "./has.mjs";

const text = (path) => readFileSync(join(ROOT, path), "utf8");
const released = JSON.parse(text("tests/surface/released.json"));
const casesIn = (path) => read(text(path).replaceAll("PADDING", "x".repeat(300_000))).objects.slice(1);
const lastOutcome = (scenario) => replay({ version: 1, ...scenario }, { explain: true }).at(-1);

const FINDINGS = casesIn("core/tests/findings/cases.yaml");
for (const code of released.findings) {
  test(`the finding ${code}`, () => {
    const scenario = FINDINGS.find(({ title }) => title === code) ?? assert.fail("It has no case.");
    const findings = scenario.steps ? lastOutcome(scenario).findings : lint(scenario.schema);
    has(findings, including({ code, severity: /^(error|warning|note)$/, message: String, fixes: Array }));
  });
}

const CASES = casesIn("tests/surface/cases.yaml");
for (const { cause, change, ...scenario } of CASES) {
  test(cause ? `the cause ${cause}` : `the change ${change}`, () => {
    const { findings, changes } = lastOutcome(scenario);
    const [effect, reason] = change?.split(" ") ?? [];
    if (cause) has(findings, including({ code: "conflict", causes: including(cause) }));
    else has(changes, including({ effect, reason }));
  });
}

const send = (request) => () => apply({ manager: "helm", config: configMap({}), ...request });
const config = (config) => send({ config });
const withMetadata = (metadata) => ({ ...configMap({}), metadata: { name: "demo", ...metadata } });
const doubling = Array.from({ length: 40 }, (_, n) => `k${n}: &a${n} ${n ? `[*a${n - 1}, *a${n - 1}]` : "x"}`);
const box = crd("Box", {});

// Each code: the input that is blamed, and a call that throws it.
const ERRORS = {
  "alias-budget": ["config", config(doubling.join("\n"))],
  "bad-alias": ["config", config("a: *b")],
  "bad-encoding": ["config", config(Uint8Array.of(97, 58, 32, 0xff))],
  "bad-indentation": ["config", config("a:\n\tb: c")],
  "bad-key": ["config", config("[a]: b")],
  "bad-merge": ["config", config("<<: a")],
  "bad-number": ["config", config("a: .inf")],
  "bad-option": ["request", send({ force: "yes" })],
  "bad-tag": ["config", config("a: !!int 1.5")],
  "control-character": ["config", config("a: \u001b[31mb")],
  "describe-output": [
    "live",
    send({ live: "Name:  demo\nNamespace:  default\nLabels:  <none>\nAnnotations:  <none>\n" }),
  ],
  "different-objects": ["config", send({ live: configMap({}, "other") })],
  "empty-input": ["config", config("# nothing")],
  "invalid-live-object": ["live", send({ live: configMap("text") })],
  "invalid-managed-fields": ["live", () => owners({ live: withMetadata({ managedFields: [{ manager: "helm" }] }) })],
  "invalid-scenario": ["scenario", () => replay("version: 1\nstep: []")],
  "invalid-schema": ["schema", () => loadSchema({ ...box, spec: {} })],
  "kind-not-in-schema": ["config", send({ schema: box, config: custom("Jar", {}) })],
  "missing-identity": ["config", config("data: {a: b}")],
  "newer-version": ["scenario", () => replay("version: 999")],
  "not-a-schema": ["schema", () => loadSchema("a: b")],
  "not-an-object": ["config", config("just words")],
  "not-json": ["config", config(configMap({ a: Number.NaN }))],
  "several-objects": ["config", config([configMap({}, "a"), configMap({}, "b")])],
  "syntax-error": ["input", () => read("a: b: c")],
  "table-output": ["live", send({ live: "NAME   DATA   AGE\ndemo   1      5m\n" })],
  "too-deep": ["config", config("[".repeat(300))],
  "too-large": ["config", () => config(new Uint8Array(65 << 20).fill(97))()],
  "unrendered-template": ["config", config("metadata:\n  name: {{ .Release.Name }}\n")],
  "version-not-in-schema": [
    "config",
    send({ schema: box, config: { ...custom("Box", {}), apiVersion: "example.com/v9" } }),
  ],
  "wrong-input": ["schema", send({ schema: configMap({}) })],
};
for (const [code, [input, call]] of Object.entries(ERRORS)) {
  test(`the error ${code}`, () => {
    assert.throws(call, (error) => {
      has(error, { name: "InputError", code, input, message: String, detail: String });
      return error instanceof InputError;
    });
  });
}

test("the error engine-stopped, after which the next call works", () => {
  const program = `
    import { read } from "fieldlens";
    try { read("a: [" + "{a: b},".repeat(2e6) + "]"); } catch (error) { console.log(error.name, error.code, error.input); }
    console.log(read("a: b").objects[0].a);`;
  const words = [process.execPath, "--wasm-max-mem-pages=512", "--input-type=module", "--eval", program];
  assert.equal(run(ROOT, words), "InputError engine-stopped request\nb\n");
});

test("every released error, cause and reason has a case", () => {
  has(["engine-stopped", ...Object.keys(ERRORS)], including(...released.errors));
  const [causes, reasons] = [CASES.map(({ cause }) => cause), CASES.map(({ change }) => change?.split(" ")[1])];
  has({ causes, reasons }, { causes: including(...released.causes), reasons: including(...released.reasons) });
});

test("the manual has every released word", () => {
  const manual = ["findings", "input", "javascript", "scenarios"].map((page) => text(`docs/${page}.md`)).join("");
  for (const word of Object.values(released).flat()) assert.ok(manual.includes(`\`${word}\``), word);
});
