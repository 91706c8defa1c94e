// The element from the published site's embed.js, in a page on another origin.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after, test } from "node:test";
import { counts, eventually, Playground, serve, shows, startSite } from "../browser/harness.mjs";
import { filesOf } from "../docs/samples.mjs";
import { configMap, ROOT, scratch } from "../package/support.mjs";
import { embedded, publish } from "./host.mjs";

const site = await startSite();
after(() => site.stop());
const published = await publish({ after }, join(ROOT, "dist"), "/fieldlens/");

const sample = (name) => filesOf("docs/embedding.md")[name].replaceAll("https://example.com/fieldlens/", published.url);
const SCRIPT = `<script type="module" src="${published.url}embed.js"></script>`;
const scenario = (manager) =>
  JSON.stringify({ version: 1, steps: [{ op: "apply", manager, config: configMap({ a: "b" }) }] });

async function open(t, html, files = {}) {
  const { page } = await site.visitor(t);
  const host = await publish(t, scratch({ "index.html": `<!doctype html><meta charset="utf-8">${html}`, ...files }));
  await page.goto(host.url);
  return { page, host };
}

test("the manual's two elements work side by side, whatever the host's styles", async (t) => {
  const { page, host } = await open(
    t,
    `<style>iframe, div, h2 { display: none !important }</style>${sample("element.html")}`,
  );
  const entries = await page.evaluate(() => history.length);
  const [first, second] = [await embedded(page, 0), await embedded(page, 1)];
  await shows(first.findings, ".spec.replicas");
  await shows(second.findings, ".data.mode");
  assert.equal(await first.page.locator("html").getAttribute("data-theme"), "dark");
  await shows(first.page.getByRole("tab", { selected: true }), /ownership/i);
  await counts(first.button(/^Force/).and(first.page.locator(":enabled")), 0);

  await second.click(/^Force/);
  await counts(second.page.locator(".finding.error"), 0);
  await shows(first.findings, ".spec.replicas");
  for (const { element, page } of [first, second]) {
    const height = async (locator) => (await locator.boundingBox()).height;
    await eventually(async () => assert.equal(await height(element), Math.ceil(await height(page.locator("body")))));
  }
  assert.deepEqual([page.url(), await page.evaluate(() => history.length)], [host.url, entries]);
  assert.deepEqual(await second.page.locator("html").evaluate(() => Object.keys(localStorage)), []);
});

test("nothing is loaded until the element is scrolled into view", async (t) => {
  const element = '<fieldlens-playground src="a.yaml" style="margin-top: 5000px"></fieldlens-playground>';
  const { page, host } = await open(t, SCRIPT + element, { "a.yaml": scenario("from-a-url") });
  await page.locator("fieldlens-playground div").waitFor();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  assert.deepEqual([page.frames().length, host.requested.includes("/manual/a.yaml")], [1, false]);
  await shows((await embedded(page)).steps, "from-a-url");
});

test("a scenario that cannot be fetched is named, and a new src is followed", async (t) => {
  const element = '<fieldlens-playground src="absent.yaml"></fieldlens-playground>';
  const { page } = await open(t, SCRIPT + SCRIPT.replace(".js", ".js?again") + element, {
    "b.yaml": scenario("second"),
  });
  await shows(page.getByRole("alert"), /absent\.yaml.*404/);
  await page.locator("fieldlens-playground").evaluate((element) => element.setAttribute("src", "b.yaml"));
  await shows((await embedded(page)).steps, "second");
});

test("an inline scenario is waited for while the host page is still arriving", async (t) => {
  const { page } = await site.visitor(t);
  let finish;
  const rest = new Promise((resolve) => {
    finish = resolve;
  });
  const host = await serve(async (_, response) => {
    response.writeHead(200, { "content-type": "text/html; charset=utf-8" });
    response.write(`<!doctype html>${SCRIPT.replace("<script", "<script async")}<fieldlens-playground>`);
    await rest;
    response.end(`<pre>${scenario("late")}</pre></fieldlens-playground>`);
  });
  t.after(host.close);
  await page.goto(host.origin, { waitUntil: "commit" });
  await page.locator("fieldlens-playground div").waitFor();
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  finish();
  await shows((await embedded(page)).steps, "late");
});

test("a base that is not a web address is refused", async (t) => {
  const { page } = await open(t, `${SCRIPT}<fieldlens-playground base="file:///site/"></fieldlens-playground>`);
  await shows(page.getByRole("alert"), "HTTP");
  assert.equal(page.frames().length, 1);
});

test("the manual's plain iframe works", async (t) => {
  const { page } = await open(t, sample("iframe.html"));
  await shows(new Playground(page.frameLocator("iframe")).findings, ".spec.replicas");
});

test("a sandboxed iframe works with the manual's tokens, and says which one it lacks", async (t) => {
  const sandboxed = (tokens) => sample("iframe.html").replace("<iframe", `<iframe sandbox="${tokens}"`);
  const { page } = await open(t, sandboxed("allow-scripts allow-same-origin") + sandboxed("allow-scripts"));
  await shows(new Playground(page.frameLocator("iframe").first()).findings, ".spec.replicas");
  await shows(page.frameLocator("iframe").last().getByRole("status"), "needs allow-same-origin");
});

test("attributes choose the release and its gates, in place of the example's", async (t) => {
  const element = (attributes) =>
    `<fieldlens-playground example="field-from-a-newer-release" readonly ${attributes}></fieldlens-playground>`;
  const gated = element('feature-gates="HPAConfigurableTolerance=true"');
  const { page } = await open(t, SCRIPT + element('kubernetes="v1.36.4"') + gated);
  for (const [index, release] of ["1.36", "1.34"].entries()) {
    const app = await embedded(page, index);
    await shows(app.page.locator(".masthead"), `Kubernetes ${release}`);
    await shows(app.row(".spec.behavior.scaleUp.tolerance"), "10m");
  }
});
