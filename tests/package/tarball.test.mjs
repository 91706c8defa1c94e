import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { checkInstalled } from "./installed.mjs";
import { pack, project, ROOT, run, tool, writeFiles } from "./support.mjs";

const tarball = pack();
const folder = project(tarball);

test("the tarball installs with no network and nothing to build, and works", (t) => checkInstalled(t, folder));

test("publint passes", () => {
  run(folder, [tool("publint"), "run", tarball, "--strict"]);
});

test("the types are right under every module resolution", () => {
  run(folder, [tool("attw"), tarball, "--no-definitely-typed"]);
});

test("the types have no any", () => {
  const types = join(folder, "node_modules/fieldlens/pkg/types");
  for (const name of readdirSync(types)) {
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
  for (const name of ["package-lock.json", "tests/package/consumer/package-lock.json"]) {
    assert.doesNotMatch(
      readFileSync(join(ROOT, name), "utf8"),
      /"resolved"/,
      `Remove the "resolved" lines of ${name}.`,
    );
  }
});
