// The tarball, installed outside the checkout and used in a browser in each way that the manual promises.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { counts, eventually, Playground, shows, startSite } from "../browser/harness.mjs";
import { filesOf } from "../docs/samples.mjs";
import { startPlayground } from "../package/installed.mjs";
import {
  CONFLICT,
  CONSUMER_MODULES,
  pack,
  project,
  run,
  tool,
  VERDICT,
  vite,
  writeFiles,
} from "../package/support.mjs";
import { embedded, publish } from "./host.mjs";

const folder = project(pack());
const site = await startSite();
after(() => site.stop());

async function open(t, served, name = "") {
  const [{ page }, host] = [await site.visitor(t), await publish(t, served)];
  await page.goto(host.url + name);
  return { page, host };
}

const using = (from, use) =>
  `import * as fieldlens from "${from}"; fieldlens.init().then(() => { ${CONFLICT}\n${use} });`;
const START_WORKER = `new Worker(new URL("./worker.js", import.meta.url), { type: "module" }).onmessage =
  ({ data }) => { document.querySelector("#worker").textContent = data; };`;

test("a Vite build with no configuration runs the engine in the page and in a worker", async (t) => {
  const root = writeFiles(join(folder, "vite"), {
    "index.html": '<p id="page"></p><p id="worker"></p><script type="module" src="/main.js"></script>',
    "main.js": using("fieldlens", 'document.querySelector("#page").textContent = verdict;') + START_WORKER,
    "worker.js": using("fieldlens", "postMessage(verdict);"),
  });
  assert.doesNotMatch(run(root, [vite(8), "build", "--base=/manual/"]), /playground/);
  const { page } = await open(t, join(root, "dist"));
  await shows(page.locator("#page"), VERDICT);
  await shows(page.locator("#worker"), VERDICT);
});

test("a plain module script and a plain worker load the engine and nothing else", async (t) => {
  writeFiles(folder, {
    ...filesOf("docs/javascript.md"),
    "worker.html": `<p id="worker"></p><script type="module">${START_WORKER}</script>`,
    "worker.js": using("./node_modules/fieldlens/pkg/browser.js", "postMessage(verdict);"),
  });
  const { page, host } = await open(t, folder, "plain.html");
  await shows(page.locator("body"), "ConfigMap");
  const loaded = host.requested.flatMap((path) => path.split("/node_modules/fieldlens/")[1] ?? []);
  assert.deepEqual(loaded, ["pkg/browser.js", "pkg/fieldlens.wasm"]);
  await page.goto(`${host.url}worker.html`);
  await shows(page.locator("#worker"), VERDICT);
});

test("init takes the wasm as a URL, a response, bytes or a module, and may be tried again", async (t) => {
  writeFiles(folder, { "empty.html": "<!doctype html>" });
  symlinkSync(join(folder, "node_modules/fieldlens/pkg/fieldlens.wasm"), join(folder, "given.wasm"));
  const { page, host } = await open(t, folder, "empty.html");
  const kinds = await page.evaluate(async () => {
    const url = "./given.wasm";
    const bytes = await (await fetch(url)).arrayBuffer();
    const kinds = [];
    for (const wasm of [url, fetch(url), bytes, await WebAssembly.compile(bytes)]) {
      const { init, read } = await import(`./node_modules/fieldlens/pkg/browser.js?copy=${kinds.length}`);
      const failure = await init("./missing.wasm").catch((error) => error.message);
      await init(wasm);
      kinds.push(failure.includes("404") && read("kind: Pod").objects[0].kind);
    }
    return kinds;
  });
  assert.deepEqual(kinds, ["Pod", "Pod", "Pod", "Pod"]);
  assert.ok(!host.requested.some((path) => path.endsWith("fieldlens.wasm")));
});

test("two embeds work in a VitePress site under a path prefix, and open the full page", async (t) => {
  const root = writeFiles(join(folder, "docs"), filesOf("docs/embedding.md"));
  for (const name of ["vitepress", "vue"])
    symlinkSync(join(CONSUMER_MODULES, name), join(folder, "node_modules", name));
  run(root, [tool("vitepress"), "build"]);
  const { page, host } = await open(t, join(root, ".vitepress/dist"));
  const [first, second] = [await embedded(page, 0), await embedded(page, 1)];
  await shows(first.findings, ".spec.replicas");
  await shows(second.steps, "pipeline");
  assert.equal(page.url(), host.url);

  const link = second.page.getByRole("link", { name: /Open in the playground/ });
  const address = await eventually(async () => (await link.getAttribute("href")) ?? assert.fail("It has no address."));
  const full = await new Playground(page).go(address);
  await shows(full.steps, "pipeline");
  await full.click("Embed");
  await counts(full.button("Copy iframe"), 1);
  await counts(full.button("Copy element"), 0);
});

test("the embed works from the package's own files, with and without a base", async (t) => {
  writeFiles(folder, {
    "embed.html": `<!doctype html><script type="module" src="node_modules/fieldlens/pkg/embed.js"></script>
      <fieldlens-playground example="apply-with-no-schema"></fieldlens-playground>
      <fieldlens-playground example="apply-with-no-schema" base="node_modules/fieldlens/dist"></fieldlens-playground>`,
  });
  const { page } = await open(t, folder, "embed.html");
  for (const [index, file] of ["pkg/playground.html", "dist/index.html"].entries()) {
    const { steps, element } = await embedded(page, index);
    await shows(steps, "media");
    assert.ok((await element.locator("iframe").getAttribute("src")).includes(file));
  }
});

test("fieldlens playground serves a working page, and no other file", async (t) => {
  const url = await startPlayground(t, folder);
  await shows((await site.visit(t, url)).findings, ".spec.replicas");
  assert.equal((await fetch(`${url}..%2fpackage.json`)).status, 404);
  assert.equal((await fetch(url, { method: "POST" })).status, 405);
});
