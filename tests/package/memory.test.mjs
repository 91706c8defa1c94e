// Each case runs in a process of its own, where V8 refuses to let the heap or the engine's memory pass a cap.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ROOT, run } from "./support.mjs";

// 256 MiB each: a page of wasm memory is 64 KiB.
const CAPS = ["--max-old-space-size=256", "--wasm-max-mem-pages=4096"];

function measure(script, flags = CAPS) {
  const prelude = `
    import { apply, loadSchema, read } from "fieldlens";
    import { configMap, crd, custom } from "./tests/package/support.mjs";
    const codeOf = (call) => { try { call(); } catch (error) { return error.name + " " + error.code; } };`;
  const module = `${prelude}\nconsole.log(JSON.stringify((() => { ${script} })()));`;
  return JSON.parse(run(ROOT, [process.execPath, ...flags, "--expose-gc", "--input-type=module", "--eval", module]));
}

const LIMITS = {
  "65 MiB of text": ['"a: " + "x".repeat(65 << 20)', "too-large"],
  "65 MiB of bytes": ["new Uint8Array(65 << 20).fill(97)", "too-large"],
  "66 MiB of UTF-8 in fewer characters": ['"a: " + "€".repeat(22 << 20)', "too-large"],
  "a million open brackets": ['"[".repeat(1e6)', "too-deep"],
  "a million nested items": ['"- ".repeat(1e6)', "too-deep"],
  "aliases of aliases": [
    'Array.from({ length: 40 }, (_, n) => "k" + n + ": &a" + n + (n ? " [*a" + (n - 1) + ", *a" + (n - 1) + "]" : " x")).join("\\n")',
    "alias-budget",
  ],
  "a few aliases of a long string": [
    '"a: &a " + "x".repeat(1 << 20) + "\\nb: [" + "*a,".repeat(900) + "]"',
    "alias-budget",
  ],
};
for (const [name, [input, code]] of Object.entries(LIMITS)) {
  test(`${name} is refused within 512 MiB, and the module answers afterwards`, () => {
    const answer = measure(`return [codeOf(() => read(${input})), read("a: 1").objects];`);
    assert.deepEqual(answer, [`InputError ${code}`, [{ a: 1 }]]);
  });
}

test("when memory runs out, the call is an InputError and schemas go on working", () => {
  const script = `
    const schema = loadSchema(crd("Box", { size: { type: "integer", default: 3 } }));
    const code = codeOf(() => read("a: [" + "{a: b},".repeat(2e6) + "]"));
    return [code, apply({ schema, manager: "a", config: custom("Box", {}) }).object.spec];`;
  assert.deepEqual(measure(script, ["--wasm-max-mem-pages=512"]), ["InputError engine-stopped", { size: 3 }]);
});

test("memory stays flat over 100,000 calls, new schemas and errors among them", () => {
  const [early, late] = measure(`
    const used = () => { gc(); gc(); const { heapUsed, external } = process.memoryUsage(); return heapUsed + external; };
    const rounds = (from, to) => {
      for (let n = from; n < to; n++) {
        const schema = loadSchema(crd("Box", { ["size" + n]: { type: "integer" } }));
        const live = apply({ schema, manager: "a" + n, config: custom("Box", { ["size" + n]: n }) }).object;
        apply({ schema, live, manager: "b", config: custom("Box", { ["size" + n]: -1 }), explain: n % 50 === 0 });
        codeOf(() => read("a: [" + n));
      }
      return used();
    };
    return [rounds(0, 2500), rounds(2500, 25000)];`);
  // One small allocation lost in each of the last 90,000 calls would come to more than this.
  assert.ok(late - early < 1 << 20, `It grew from ${early} to ${late} bytes.`);
});
