// Runs the manual's samples, in a folder that has the package and the page's titled blocks as files.
//
// A `js` block that starts with `import` is a module, and the next ones without continue it. Each `// → TEXT` in it
// is the next line that it prints. A `console` block is `$ ` commands, each with its output, where `…` is anything.

import assert from "node:assert/strict";
import { mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { delimiter, join } from "node:path";
import { test } from "node:test";
import { ROOT, run, scratch, spawn, writeFiles } from "../package/support.mjs";
import { blocksOf, filesOf } from "./samples.mjs";

function folderFor(page) {
  const folder = scratch(filesOf(page));
  mkdirSync(join(folder, "node_modules/.bin"), { recursive: true });
  symlinkSync(ROOT, join(folder, "node_modules/fieldlens"));
  symlinkSync(join(ROOT, "pkg/cli.js"), join(folder, "node_modules/.bin/fieldlens"));
  symlinkSync(join(ROOT, "examples"), join(folder, "examples"));
  return folder;
}

function assertLike(actual, shown) {
  const parts = shown.trim().split(/\s*…\s*/);
  const literal = (part) => part.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/\s+/g, "\\s+");
  assert.ok(new RegExp(`^${parts.map(literal).join(".*")}$`, "s").test(actual.trim()), `It printed:\n${actual}`);
}

function modulesOf(blocks) {
  const modules = [];
  for (const { code, line } of blocks) {
    if (modules.length === 0 || code.startsWith("import ")) modules.push({ code: "", line });
    modules.at(-1).code += code;
  }
  return modules;
}

const TASKS = readdirSync(join(ROOT, "docs/tasks")).map((name) => `docs/tasks/${name}`);

for (const page of [
  "README.md",
  "docs/javascript.md",
  "docs/cli.md",
  "docs/audit.md",
  "docs/embedding.md",
  "docs/releases.md",
  "docs/cluster.md",
  ...TASKS,
]) {
  const blocksIn = (wanted) => blocksOf(page).filter(({ language, title }) => language === wanted && !title);

  for (const { code, line } of modulesOf(blocksIn("js"))) {
    test(`${page}:${line}`, () => {
      const printed = run(writeFiles(folderFor(page), { "sample.mjs": code }), [process.execPath, "sample.mjs"]);
      const shown = [...code.matchAll(/\/\/ → (.*)/g)].map((match) => match[1]);
      if (shown.length > 0) assertLike(printed, shown.join("\n"));
    });
  }

  const sessions = blocksIn("console");
  if (sessions.length === 0) continue;
  test(`the terminal sessions of ${page}`, () => {
    const folder = folderFor(page);
    const env = { PATH: join(folder, "node_modules/.bin") + delimiter + process.env.PATH };
    for (const exchange of sessions.flatMap(({ code }) => code.split(/^\$ /m).slice(1))) {
      const [command, ...shown] = exchange.split("\n");
      assertLike(spawn(folder, ["sh", "-c", `exec 2>&1; ${command}`], { env }).stdout, shown.join("\n"));
    }
  });
}
