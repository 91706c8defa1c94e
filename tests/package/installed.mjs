// What has to work in any project that has installed the package.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { CONFLICT, configMap, run, VERDICT, writeFiles } from "./support.mjs";

/** Starts `fieldlens playground` for as long as the test lasts, and returns its address. */
export async function startPlayground(test, folder) {
  const child = spawn(join(folder, "node_modules/.bin/fieldlens"), ["playground", "--port", "0"]);
  test.after(() => child.kill());
  const [output] = await Promise.race([once(child.stdout, "data"), once(child.stderr, "data")]);
  return /http:\/\/127\.0\.0\.1:\d+\//.exec(output)?.[0] ?? assert.fail(String(output));
}

export async function checkInstalled(test, folder) {
  const script = (load) => `${load}${CONFLICT}\nconsole.log(verdict);`;
  writeFiles(folder, {
    "import.mjs": script('import * as fieldlens from "fieldlens"; import "fieldlens/embed";'),
    "init.mjs": script('import * as fieldlens from "fieldlens"; await fieldlens.init();'),
    "require.cjs": script('const fieldlens = require("fieldlens"); require("fieldlens/embed");'),
    "config.json": JSON.stringify(configMap({ mode: "fast" })),
  });
  for (const name of ["import.mjs", "init.mjs", "require.cjs"]) {
    assert.equal(run(folder, [process.execPath, name]), `${VERDICT}\n`, name);
  }
  assert.match(run(folder, ["npx", "--no", "fieldlens", "apply", "-f", "config.json"]), /^\+ {2}mode: fast$/m);

  const installed = readdirSync(join(folder, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, ["fieldlens"]);
  assert.ok(existsSync(join(folder, "node_modules/fieldlens/pkg/playground.html")));
  const page = await fetch(await startPlayground(test, folder));
  assert.match(await page.text(), /<title>fieldlens/);
}
