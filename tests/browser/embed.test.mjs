// The playground in another site's iframe.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { counts, eventually, linkTo, Playground, serve, shows, startSite } from "./harness.mjs";
import { apply, configMap, conflict } from "./inputs.mjs";

const site = await startSite();
let markup = "";
const host = await serve((_, response) => {
  const listen = "<script>messages = []; addEventListener('message', ({ data }) => messages.push(data))</script>";
  response.writeHead(200, { "content-type": "text/html" }).end(`<!doctype html>${listen}${markup}`);
});
after(() => Promise.all([host.close(), site.stop()]));

async function embed(page, html) {
  markup = html;
  await page.goto(host.origin);
  return new Playground(page.frameLocator("iframe").first(), site.url).settled();
}
const iframe = (query) => `<iframe width="1000" height="800" src="${site.url}?embed=1${query}"></iframe>`;

test("an embed follows its address, reports its height, and takes a scenario from its parent only", async (t) => {
  const { page } = await site.visitor(t);
  const app = await embed(page, iframe("&example=atomic-selector&step=2&view=changes&theme=dark"));
  const [frame] = page.mainFrame().childFrames();
  await shows(app.page.locator(".step[aria-current]"), "merge patch");
  await shows(app.page.getByRole("tab", { selected: true }), "Changes");
  await counts(app.button("Share"), 0);
  assert.equal(await frame.evaluate(() => getComputedStyle(document.documentElement).colorScheme), "dark");
  await eventually(async () => {
    const messages = await page.evaluate(() => window.messages);
    const height = await frame.evaluate(() => Math.ceil(document.body.getBoundingClientRect().height));
    assert.deepEqual(
      [messages[0], messages.at(-1)],
      [{ type: "fieldlens:ready" }, { type: "fieldlens:height", height }],
    );
  });

  const message = (name) => {
    const text = JSON.stringify({ version: 1, steps: [{ op: "apply", manager: name, config: configMap({ a: "b" }) }] });
    return { type: "fieldlens:scenario", text };
  };
  await page.evaluate((data) => frames[0].postMessage(data, "*"), message("parent"));
  await shows(app.steps, "parent");
  await frame.evaluate((data) => postMessage(data, "*"), message("stranger"));
  const address = frame.url();
  await app.click("+ Step");
  await shows(app.steps.nth(1), "parent");

  const link = app.page.getByRole("link", { name: /Open in the playground/ });
  const href = await eventually(async () => (await link.getAttribute("href")) ?? assert.fail());
  await frame.evaluate(() => dispatchEvent(new Event("pagehide")));
  assert.deepEqual([frame.url(), await frame.evaluate(() => localStorage.length)], [address, 0]);
  const full = await new Playground(page, site.url).go(href);
  await shows(full.steps, /parent.*parent/s);
});

test("a scenario from the parent is not replaced by an example that arrives later", async (t) => {
  const { page } = await site.visitor(t);
  const example = new Promise((resolve) => page.route("**/examples/*.yaml", resolve));
  const text = JSON.stringify({
    version: 1,
    steps: [{ op: "apply", manager: "parent", config: configMap({ a: "b" }) }],
  });
  const send = `<script>onmessage = ({ data, source }) => data.type === "fieldlens:ready" &&
    source.postMessage(${JSON.stringify({ type: "fieldlens:scenario", text })}, "*")</script>`;
  const app = await embed(page, send + iframe("&example=atomic-selector"));
  await shows(app.steps, "parent");
  await Promise.all([page.waitForEvent("requestfinished"), (await example).continue()]);
  // The worker answers in order, so by the second answer it has read the example.
  await app.click("+ Step");
  await app.click("+ Step");
  await shows(app.steps, /parent.*parent.*parent/s);
});

test("an embed says that its example is unknown, and shows no other", async (t) => {
  const { page } = await site.visitor(t);
  const app = await embed(page, iframe("&example=no-such-example"));
  await shows(app.alert, "“no-such-example” could not be opened");
  await counts(app.steps.or(app.verdict), 0);
});

test("an embed that is taller than the window has its Undo in view", async (t) => {
  const { page } = await site.visitor(t, { viewport: { width: 400, height: 600 } });
  const app = await embed(page, iframe("").replace('"1000" height="800"', '"360" height="2400"'));
  await app.click(/^Leave it out/);
  await eventually(async () => {
    const { y, height } = await app.page.locator(".toast").getByRole("button", { name: "Undo" }).boundingBox();
    assert.ok(y >= 0 && y + height <= 600, `${y}`);
  });
});

test("the Embed button writes an element, and an iframe that works", async (t) => {
  const steps = [...conflict.steps, apply("x", configMap({ page: "</script><b>" }))];
  const app = await site.visit(t, linkTo({ steps }, 1));
  await app.click("Embed");
  await app.page.getByLabel("Read-only").check();
  await app.choose("Theme", "Light");
  const element = await app.copied("Copy element");
  const parsed = await app.page.evaluate((html) => {
    const [script, tag] = new DOMParser().parseFromString(`<body>${html}`, "text/html").body.children;
    return [script.src, tag.localName, tag.getAttributeNames().join(), tag.querySelector("[type='text/yaml']").text];
  }, element);
  assert.deepEqual(parsed.slice(0, 3), [`${site.url}embed.js`, "fieldlens-playground", "view,step,theme,readonly"]);
  assert.equal(JSON.parse(parsed[3]).steps[2].config, steps[2].body);

  const embedded = await embed(app.page, await app.copied("Copy iframe"));
  await shows(embedded.verdict, "Refused: 1 conflict");
  assert.equal(await embedded.editor("Applied config").getAttribute("aria-readonly"), "true");
  assert.ok(await embedded.button(/^Force/).isDisabled());
  await counts(embedded.button("+ Step"), 0);
  await embedded.step(1);
  await shows(embedded.verdict, "Accepted");

  await app.go("?example=duplicate-env");
  await app.click("Embed");
  assert.match(
    await app.copied("Copy element"),
    /<fieldlens-playground example="duplicate-env"[^>]*><\/fieldlens-playground>$/,
  );
});
