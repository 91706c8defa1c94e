// The tarball under dev servers, with no configuration of theirs.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { stripVTControlCharacters } from "node:util";
import { shows, startSite } from "../browser/harness.mjs";
import { filesOf } from "../docs/samples.mjs";
import { CONFLICT, CONSUMER_MODULES, pack, project, tool, VERDICT, vite, writeFiles } from "../package/support.mjs";
import { embedded } from "./host.mjs";

const folder = project(pack());
const site = await startSite();
after(() => site.stop());

/** Starts a dev server in the project's root for as long as the test lasts, and opens its first page. */
async function open(t, script, ...args) {
  const server = spawn(process.execPath, [script, ...args, "--host", "127.0.0.1", "--port", "0"], { cwd: folder });
  t.after(() => server.kill());
  let output = "";
  const url = await new Promise((resolve, reject) => {
    const listen = (chunk) => {
      output += stripVTControlCharacters(String(chunk));
      const found = /(http:\/\/127\.0\.0\.1:\d+\S*)\s/.exec(output);
      if (found) resolve(found[1]);
    };
    for (const stream of [server.stdout, server.stderr]) stream.on("data", listen);
    server.on("exit", () => reject(new Error(output)));
  });
  const { page } = await site.visitor(t);
  await page.goto(url);
  return page;
}

const using = (wasm, use) =>
  `import * as fieldlens from "fieldlens"; fieldlens.init(${wasm}).then(() => { ${CONFLICT}\n${use} });`;
const SHOW = 'document.querySelector("#page").textContent = verdict;';

for (const major of [5, 7, 8]) {
  test(`the dev server of Vite ${major} runs the engine in the page and in workers, and the embed`, async (t) => {
    writeFiles(folder, {
      "index.html": `<!doctype html><p id="page"></p><p id="found"></p><p id="given"></p>
        <fieldlens-playground example="apply-with-no-schema"></fieldlens-playground>
        <script type="module" src="/main.js"></script>`,
      "main.js": `import "fieldlens/embed"; ${using("", SHOW)}
        const show = (id) => ({ data }) => { document.getElementById(id).textContent = data; };
        new Worker(new URL("./found.js", import.meta.url), { type: "module" }).onmessage = show("found");
        new Worker(new URL("./given.js", import.meta.url), { type: "module" }).onmessage = show("given");`,
      "found.js": using("", "postMessage(verdict);"),
      "given.js": `import wasm from "fieldlens/wasm?url"; ${using("wasm", "postMessage(verdict);")}`,
    });
    const page = await open(t, vite(major), "--force");
    for (const id of ["#page", "#found", "#given"]) await shows(page.locator(id), VERDICT);
    await shows((await embedded(page)).steps, "media");
  });
}

test("the dev server of the manual's VitePress site runs the embed and the engine", async (t) => {
  const files = filesOf("docs/embedding.md");
  files["index.md"] += `\n<script setup>\n${using("", "globalThis.verdict = verdict;")}\n</script>\n`;
  // VitePress would take the playground's page for one of its own only inside its root.
  writeFiles(folder, files);
  for (const name of ["vitepress", "vue"])
    symlinkSync(join(CONSUMER_MODULES, name), join(folder, "node_modules", name));
  const page = await open(t, tool("vitepress"), "dev");
  await shows((await embedded(page)).findings, ".spec.replicas");
  assert.equal(await (await page.waitForFunction("globalThis.verdict")).jsonValue(), VERDICT);
});
