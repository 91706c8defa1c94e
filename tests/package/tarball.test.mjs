import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { checkInstalled } from "./installed.mjs";
import {
  CONFLICT,
  CONSUMER_MODULES,
  pack,
  project,
  ROOT,
  run,
  scratch,
  tool,
  VERDICT,
  writeFiles,
} from "./support.mjs";

const tarball = pack();
const folder = project(tarball);

test("the tarball installs with no network and nothing to build, and works", (t) => checkInstalled(t, folder));

test("neither engine names a folder of the machine that built it", () => {
  for (const name of ["fieldlens.wasm", "fieldlens-node.wasm"]) {
    const wasm = readFileSync(join(folder, "node_modules/fieldlens/pkg", name));
    for (const path of [ROOT, "/registry/src/"]) assert.ok(!wasm.includes(path), `${name} has ${path}`);
  }
});

const script = (load) => `${load}${CONFLICT}\nconsole.log(verdict);`;

test("esbuild's bundles for Node run far from the package", () => {
  writeFiles(folder, {
    "bundled.mjs": script('import * as fieldlens from "fieldlens";'),
    "bundled.cjs": script('const fieldlens = require("fieldlens");'),
  });
  const away = scratch();
  for (const [entry, format, name] of [
    ["bundled.mjs", "esm", "a.mjs"],
    ["bundled.mjs", "cjs", "b.cjs"],
    ["bundled.cjs", "cjs", "c.cjs"],
  ]) {
    const options = { bundle: true, platform: "node", format, outfile: join(away, name) };
    assert.deepEqual(buildSync({ entryPoints: [join(folder, entry)], ...options }).warnings, []);
    assert.equal(run(away, [process.execPath, name]), `${VERDICT}\n`);
  }
});

test("a bundle for browsers gets the browsers' engine from require too", () => {
  const stdin = { contents: 'require("fieldlens").init();', resolveDir: folder };
  const { outputFiles } = buildSync({ stdin, bundle: true, format: "esm", write: false });
  assert.match(outputFiles[0].text, /"\.\/fieldlens\.wasm"/);
});

test("under Node, init takes the wasm as a path, a URL, a response, bytes or a module", () => {
  // A copy of the script that has no wasm beside it.
  const away = scratch({ "node.mjs": readFileSync(join(folder, "node_modules/fieldlens/pkg/node.js")) });
  const program = `
    import { readFileSync } from "node:fs";
    import { fileURLToPath } from "node:url";
    const url = new URL(import.meta.resolve("fieldlens/wasm"));
    const bytes = readFileSync(url);
    const sources = [fileURLToPath(url), url, Promise.resolve(new Response(bytes)), bytes, new WebAssembly.Module(bytes)];
    for (const [copy, wasm] of sources.entries()) {
      const { init, read } = await import(${JSON.stringify(join(away, "node.mjs"))} + "?" + copy);
      const [missing, other] = [init(), init(Uint8Array.of(0, 97, 115, 109, 1, 0, 0, 0))];
      const codes = await Promise.all([missing, other].map((started) => started.catch((error) => error.code)));
      await init(wasm);
      console.log(...codes, read("kind: Pod").objects[0].kind);
    }`;
  const output = run(folder, [process.execPath, "--input-type=module", "--eval", program]);
  assert.equal(output, "ENOENT bad-option Pod\n".repeat(5));
});

test("Jest runs it with jsdom and without", () => {
  const suite = (environment) => `/** @jest-environment ${environment} */
    const fieldlens = require("fieldlens");
    require("fieldlens/embed");
    beforeAll(fieldlens.init);
    test("a conflict", () => { ${CONFLICT}\nexpect(verdict).toBe(${JSON.stringify(VERDICT)}); });
    test("bytes", () => {
      const bytes = Buffer.from("kind: Pod");
      for (const input of [bytes, bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length)]) {
        expect(fieldlens.read(input).objects).toEqual([{ kind: "Pod" }]);
      }
    });
    test("an error", () => expect(() => fieldlens.read("a: b: c")).toThrow(fieldlens.InputError));`;
  const root = writeFiles(join(folder, "jest"), {
    "package.json": "{}",
    "dom.test.js": suite(join(CONSUMER_MODULES, "jest-environment-jsdom")),
    "node.test.js": suite("node"),
  });
  const report = JSON.parse(run(root, [tool("jest"), "--runInBand", "--json", `--cacheDirectory=${scratch()}`]));
  assert.equal(report.numPassedTests, 6);
});

test("publint passes", () => {
  run(folder, [tool("publint"), "run", tarball, "--strict"]);
});

test("the types are right under every module resolution", () => {
  run(folder, [tool("attw"), tarball, "--no-definitely-typed", "--exclude-entrypoints", "wasm"]);
});

test("the types have no any", () => {
  const types = join(folder, "node_modules/fieldlens/pkg/types");
  for (const name of readdirSync(types, { recursive: true }).filter((name) => name.endsWith(".ts"))) {
    assert.doesNotMatch(
      readFileSync(join(types, name), "utf8").replace(/\/\*.*?\*\/|\/\/[^\n]*/gs, ""),
      /\bany\b/,
      name,
    );
  }
});

test("the types accept right calls and refuse wrong ones, from import and from require", () => {
  const usage = `
    import { apply, compare, InputError, loadSchema, patch, type Schema } from "fieldlens";
    import "fieldlens/embed";
    const schema: Schema = loadSchema(["", {}]);
    const request = { schema, manager: "a", config: "", explain: true };
    const outcome = apply(request);
    export const told: string | number | undefined = outcome.ok ? outcome.object.metadata.name : outcome.status.code;
    export const retried = apply({ ...request, ...outcome.findings?.[0]?.fixes[0]?.request }).ok;
    const yaml = apply({ ...request, format: "yaml" });
    export const text: string = yaml.ok ? yaml.text : "";
    export const merged: boolean = compare(request).outcomes.mergePatch.ok;
    export const line = (error: unknown): number | undefined => (error instanceof InputError ? error.line : 0);
    export const element: HTMLElement = document.createElement("fieldlens-playground");
    // @ts-expect-error A refusal has no object.
    outcome.object;
    // @ts-expect-error Nor has text.
    yaml.ok && yaml.object;
    // @ts-expect-error
    patch({ live: "", patch: "", type: "apply" });
    // @ts-expect-error
    apply({ manager: "a" });`;
  const compilerOptions = {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: "nodenext",
    noEmit: true,
    types: [],
  };
  writeFiles(folder, { "usage.mts": usage, "usage.cts": usage, "tsconfig.json": JSON.stringify({ compilerOptions }) });
  run(folder, [join(ROOT, "node_modules/.bin/tsc")]);
});

test("no lock file records a registry", () => {
  for (const name of [
    "package-lock.json",
    "tests/package/consumer/package-lock.json",
    "tests/package/next/package-lock.json",
  ]) {
    assert.doesNotMatch(
      readFileSync(join(ROOT, name), "utf8"),
      /"resolved"/,
      `Remove the "resolved" lines of ${name}.`,
    );
  }
});
