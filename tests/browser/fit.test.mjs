// Accessibility, the keyboard, small screens, isolation and large inputs.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import axe from "axe-core";
import { counts, eventually, hasFocus, linkTo, serve, shows, startSite } from "./harness.mjs";
import { apply, configMap, crd, gateway } from "./inputs.mjs";

const site = await startSite();
after(() => site.stop());

async function assertAccessible(page, state) {
  const { violations } = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  assert.deepEqual(
    serious.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${state}: ${id} at ${target}`)),
    [],
  );
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe-core finds nothing serious in the ${colorScheme} theme`, async (t) => {
    const app = await site.revisit(t, "", { colorScheme });
    const { page } = app;
    await page.evaluate(axe.source);
    await app.row(".spec.replicas").click();
    await shows(page.locator(".field"), "History");
    await assertAccessible(page, "a conflict");
    for (const [tab, part] of [
      ["Changes", ".change"],
      ["Compare methods", "td"],
      ["Compare releases", "td"],
    ]) {
      await app.tab(tab);
      await page.locator(part).first().waitFor();
      await assertAccessible(page, tab);
    }
    await app.tab("Raw");
    await app.paste("Applied config", "a: [");
    await assertAccessible(page, "a stale answer");
    for (const [dialog, part] of [
      ["Examples", ".gallery a"],
      ["Share", ".link"],
    ]) {
      await app.click(dialog);
      await page.locator(part).first().waitFor();
      await assertAccessible(page, dialog);
      await page.keyboard.press("Escape");
    }

    const scheme = () => page.evaluate(() => getComputedStyle(document.documentElement).colorScheme);
    await app.click("Switch between light and dark");
    assert.equal(await scheme(), colorScheme === "dark" ? "light" : "dark");
  });
}

test("the keyboard alone fixes a conflict, reads a field and uses a dialog", async (t) => {
  const app = await site.visit(t);
  const { keyboard } = app.page;
  const tabTo = async (locator) => {
    for (let presses = 0; !(await hasFocus(locator)); presses++) {
      assert.ok(presses < 60, `Tab does not reach ${locator}`);
      await keyboard.press("Tab");
    }
  };
  await tabTo(app.button("Examples"));
  await keyboard.press("Enter");
  await app.page.locator("dialog[open]").waitFor();
  await keyboard.press("Escape");
  await eventually(async () => assert.ok(await hasFocus(app.button("Examples"))));

  await tabTo(app.button(/^Force/));
  await keyboard.press("Enter");
  await shows(app.verdict, /^Accepted/);
  await shows(app.row(".spec.replicas"), "was 7");
  await tabTo(app.page.getByRole("listbox"));
  await keyboard.press("Home");
  await shows(app.page.locator(".field h3"), ".apiVersion");
  await keyboard.press("ArrowDown");
  await shows(app.page.locator(".field h3"), ".kind");
  await keyboard.press("Escape");
  await counts(app.page.locator(".field"), 0);
  await tabTo(app.page.getByRole("tab", { name: "Ownership" }));
  await keyboard.press("ArrowRight");
  await shows(app.page.getByRole("tab", { selected: true }), "Changes");
});

test("a phone has every action of the masthead, a lesson under its title, and its tabs in a row", async (t) => {
  for (const width of [320, 390]) {
    const app = await site.revisit(t, "", { viewport: { width, height: 844 } });
    for (const name of ["Paste your own", "Examples", "Embed", "Share"]) {
      const box = await app.button(name).boundingBox();
      // WCAG 2.2 asks for targets of 24 pixels.
      assert.ok(box.x >= 0 && box.x + box.width <= width && box.height >= 24, name);
    }
    const [title, text] = await Promise.all(
      ["h2", "p"].map((part) => app.page.locator(`.lesson ${part}`).first().boundingBox()),
    );
    assert.ok(text.y >= title.y + title.height);
    const tops = await app.page.getByRole("tab").evaluateAll((tabs) => tabs.map((tab) => tab.offsetTop));
    assert.equal(new Set(tops).size, 1);
  }
});

test("neither the page nor its worker can reach another origin", async (t) => {
  let hits = 0;
  const other = await serve((_, response) => response.end(String(++hits)));
  t.after(other.close);
  const app = await site.visitor(t);
  const requested = [];
  app.page.context().on("request", (request) => requested.push(request.url()));
  await app.go("");
  assert.ok(requested.some((url) => url.endsWith(".wasm")));
  assert.deepEqual(
    requested.filter((url) => !url.startsWith(site.url) && !url.startsWith("blob:")),
    [],
  );
  const attempt = (url) =>
    fetch(url, { mode: "no-cors" }).then(
      () => "sent",
      () => "blocked",
    );
  for (const scope of [app.page, app.page.workers()[0]]) {
    assert.equal(await scope.evaluate(attempt, site.url), "sent");
    assert.equal(await scope.evaluate(attempt, other.origin), "blocked");
  }
  assert.equal(hits, 0);
});

test("the engine starts afresh after a stack overflow, whatever the browser calls it", async (t) => {
  const app = await site.revisit(t, linkTo({ steps: [apply("a", configMap({ first: "one" }))] }));
  await shows(app.row(".data.first"), "one");
  await app.page.workers()[0].evaluate(() => {
    const { decode } = TextDecoder.prototype;
    TextDecoder.prototype.decode = () => {
      TextDecoder.prototype.decode = decode;
      // Firefox's error, where Chromium and Safari throw a RangeError.
      throw Object.assign(new Error("too much recursion"), { name: "InternalError" });
    };
  });
  await app.paste("Applied config", configMap({ second: "two" }));
  await shows(app.page.locator(".problem"), "The engine stopped");
  await app.paste("Applied config", configMap({ third: "three" }));
  await shows(app.row(".data.third"), "three");
});

test("a 1 MB object draws only what is visible, and shows progress while the worker is busy", async (t) => {
  const keys = Array.from({ length: 12_000 }, (_, index) => [`key-${index}`, `value-${"x".repeat(60)}`]);
  const app = await site.revisit(t, linkTo({ steps: [apply("bulk", configMap({ first: "one" }))] }));
  await app.withEngineHeld(async () => {
    await app.editor("Applied config").press("End");
    await app.page.keyboard.type(" ");
    await counts(app.page.getByRole("progressbar"), 1);
  });
  await app.upload(app.box("Applied config").getByText("Open file"), configMap(Object.fromEntries(keys)));
  await shows(app.page.locator(".legend"), "bulk 12000");
  assert.ok((await app.rows.count()) <= 200 && (await app.page.locator(".cm-line").count()) < 300);

  await app.editor("Applied config").press("ControlOrMeta+End");
  await app.page.keyboard.type("  last: typed");
  await shows(app.editor("Applied config"), "last: typed");
  await shows(app.page.locator(".legend"), "bulk 12001");
  await app.page.getByRole("listbox").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await shows(app.row(".data.last"), "last: typed");
  await counts(app.page.getByRole("progressbar"), 0);
});

test("a CRD of 900 KB is used as the user types", async (t) => {
  const field = (index) => `              f${index}: {type: string, description: ${"words ".repeat(45)}}\n`;
  const schema = crd() + Array.from({ length: 3000 }, (_, index) => field(index)).join("");
  const app = await site.revisit(t, linkTo({ schema, steps: [apply("team", gateway)] }));
  await app.editor("Applied config").press("ControlOrMeta+End");
  await app.page.keyboard.type("  f2999: typed");
  await shows(app.row(".spec.f2999"), "f2999: typed");
});
