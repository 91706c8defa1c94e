// Drafts, and what becomes of them when storage is shared, full or switched off.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { counts, eventually, linkTo, Playground, shows, startSite } from "./harness.mjs";
import { apply, configMap, conflict } from "./inputs.mjs";

const site = await startSite();
after(() => site.stop());

const stored = (app) => app.page.evaluate(() => Object.values(localStorage).join("\n"));

async function edited(t, data) {
  const app = await site.revisit(t, linkTo(conflict));
  await app.paste("Applied config", configMap(data));
  return app;
}

test("a draft survives a reload, a link and an example, even edited ones", async (t) => {
  const app = await site.revisit(t, linkTo(conflict));
  await app.paste("Applied config", configMap({ mine: "first" }));
  assert.equal(app.page.url(), site.url);
  await app.page.reload();
  await shows(app.editor("Applied config"), "mine: first");

  await app.follow(linkTo({ title: "Linked", steps: [apply("a", configMap({ theirs: "x" }))] }));
  await shows(app.editor("Applied config"), "theirs: x");
  await app.paste("Applied config", configMap({ mine: "second" }));
  await app.click("Examples");
  await app.page.getByRole("link", { name: "An autoscaler owns replicas" }).click();
  await shows(app.editor("Applied config"), "kind: Deployment");

  await app.click("Examples");
  await counts(app.page.locator(".drafts li"), 2);
  await app.click("ConfigMap demo · 2 steps");
  await shows(app.editor("Applied config"), "mine: first");
  await app.click("Examples");
  await app.click(/^Delete the draft Linked/);
  await counts(app.button(/^Delete the draft/), 1);
});

test("two tabs that edit one draft each keep their own work", async (t) => {
  const first = await edited(t, { from: "both" });
  const second = await new Playground(await first.page.context().newPage(), site.url).go("");
  await shows(second.editor("Applied config"), "from: both");
  await second.paste("Applied config", configMap({ from: "second" }));
  await eventually(async () => assert.match(await stored(first), /from: second/));
  await first.page.bringToFront();
  await first.paste("Applied config", configMap({ from: "first" }));
  for (const [app, text] of [
    [first, "from: first"],
    [second, "from: second"],
  ]) {
    await app.page.reload();
    await shows(app.editor("Applied config"), text);
  }
});

test("a deleted draft stays deleted until it is edited again", async (t) => {
  const app = await edited(t, { mine: "private" });
  await app.click("Examples");
  await app.click(/^Delete the draft/);
  await app.click("Close");
  await app.step(1);
  assert.equal(await stored(app), "");
  await app.paste("Applied config", configMap({ mine: "again" }));
  assert.match(await stored(app), /mine: again/);
});

test("a draft that cannot be opened is not written over", async (t) => {
  const app = await edited(t, { mine: "first" });
  const newer = JSON.stringify({ version: 1, saved: 1, label: "Newer", state: { document: { steps: [{ op: "x" }] } } });
  await app.page.evaluate((draft) => localStorage.setItem("fieldlens:draft:newer", draft), newer);
  await app.click("Examples");
  await app.click("Newer");
  await shows(app.alert, "from a newer fieldlens");
  await app.paste("Applied config", configMap({ mine: "second" }));
  assert.ok((await stored(app)).includes(newer));
});

test("full storage is reported, and the draft is saved as soon as there is room", async (t) => {
  const app = await site.revisit(t, linkTo(conflict));
  await app.page.evaluate(() => {
    let padding = "";
    for (let size = 1 << 23; size >= 1; size /= 2) {
      try {
        const state = padding + "x".repeat(size);
        localStorage.setItem("fieldlens:draft:big", JSON.stringify({ version: 1, saved: 1, label: "Big", state }));
        padding = state;
      } catch {}
    }
  });
  await app.paste("Applied config", configMap({ mine: "kept" }));
  await shows(app.alert, "no room");
  await app.click("Examples");
  await app.click("Delete the draft Big");
  await app.click("Close");
  await counts(app.alert, 0);
  assert.match(await stored(app), /mine: kept/);
});

test("blocked storage is reported as such, and only once", async (t) => {
  const app = await site.visitor(t);
  // What the HTML standard has these getters do when the user blocks site data.
  await app.page.addInitScript(() => {
    const get = () => {
      throw new DOMException("Access is denied.", "SecurityError");
    };
    for (const name of ["localStorage", "sessionStorage"]) Object.defineProperty(window, name, { get });
  });
  await app.go(linkTo(conflict));
  await app.paste("Applied config", configMap({ mine: "first" }));
  await shows(app.alert, "does not let the page store drafts");
  await app.click("Dismiss this message");
  await app.paste("Applied config", configMap({ mine: "second" }));
  await shows(app.row(".data.mine"), "second");
  await counts(app.alert, 0);
});
