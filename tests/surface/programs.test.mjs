// Runs the programs that are not JavaScript.

import { copyFileSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { ROOT, run, scratch } from "../package/support.mjs";

const HERE = join(ROOT, "tests/surface");

for (const exact of [false, true]) {
  test(`consumer.ts compiles as ESM and as CommonJS, ${exact ? "with" : "without"} exactOptionalPropertyTypes`, () => {
    const files = ["consumer.mts", "consumer.cts"];
    const compilerOptions = {
      strict: true,
      exactOptionalPropertyTypes: exact,
      module: "nodenext",
      target: "es2022",
      types: [],
      noEmit: true,
    };
    const folder = scratch({ "tsconfig.json": JSON.stringify({ compilerOptions, files }) });
    for (const file of files) copyFileSync(join(HERE, "consumer.ts"), join(folder, file));
    mkdirSync(join(folder, "node_modules"));
    symlinkSync(ROOT, join(folder, "node_modules/fieldlens"));
    run(folder, [join(ROOT, "node_modules/.bin/tsc")]);
  });
}

test("pipeline.sh passes", () => {
  // Loading certificates slows each of some forty starts of Node, and none needs them.
  const env = { NODE_EXTRA_CA_CERTS: undefined };
  run(scratch(), ["bash", join(HERE, "pipeline.sh"), join(ROOT, "pkg/cli.js")], { input: "", env });
});
