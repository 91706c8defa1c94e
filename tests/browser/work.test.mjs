// Nothing that the user has typed or chosen is lost to Undo, to a change of steps, or to the browser's history.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { counts, eventually, hasFocus, linkTo, Playground, shows, startSite } from "./harness.mjs";
import { apply, configMap, conflict, crd, gateway, liveGateway } from "./inputs.mjs";

const site = await startSite();
after(() => site.stop());

const UNDO = "Undo the last fix or change of steps";
const drafts = (app) => app.page.evaluate(() => Object.keys(localStorage).sort());
const option = (app, label) => app.page.getByRole("combobox", { name: label, exact: true }).inputValue();

test("changes of steps", async (t) => {
  const app = await site.revisit(t, linkTo(conflict));
  const config = app.editor("Applied config");
  const type = async (text) => {
    await config.press("ControlOrMeta+End");
    await app.page.keyboard.insertText(text);
    await app.settled();
  };

  await t.test("Undo takes back an added step, and not a later edit, in the draft too", async () => {
    await app.click("+ Step");
    await app.step(1);
    await type("  mine: kept");
    await app.click(UNDO);
    await counts(app.steps, 2);
    await app.page.reload();
    await counts(app.steps, 2);
    await app.step(1);
    await shows(config, "mine: kept");
  });

  await t.test("Undo and Redo of a fix leave what was typed after it in the same box", async () => {
    await app.open(conflict);
    await app.click(/^Match it/);
    await type("  mine: kept");
    await app.click(UNDO);
    await shows(config, /mode: safe\s+mine: kept/);
    await app.click("Redo");
    await shows(config, /mode: fast\s+mine: kept/);
  });

  await t.test("what was typed over a fix stays, and the page says so", async () => {
    await app.paste("Applied config", configMap({ mode: "mine" }));
    await app.click(UNDO);
    await shows(app.alert, "what you typed stays");
    await shows(config, "mode: mine");
  });

  await t.test("a fix that is on its way shows progress, and a double click makes it once", async () => {
    await app.open(conflict);
    await app.withEngineHeld(async () => {
      await app.button(/^Match it/).dblclick();
      await counts(app.page.getByRole("progressbar"), 1);
    });
    await shows(config, "mode: fast");
    await counts(app.alert, 0);
    await app.click(UNDO);
    await shows(config, "mode: safe");
    assert.ok(await app.button(UNDO).isDisabled());
  });

  await t.test("typing overtakes a fix that is on its way, and the page says so", async () => {
    await app.withEngineHeld(async () => {
      await app.button(/^Match it/).click();
      await config.press("ControlOrMeta+End");
      await app.page.keyboard.insertText("  mine: kept");
    });
    await shows(app.alert, "The fix was not made");
    await shows(config, /mode: safe\s+mine: kept/);
  });

  await t.test("Ctrl+Z never brings another step's text", async () => {
    for (const [change, text] of [
      ["Delete this step", "mode: safe"],
      ["Move this step later", "mode: fast"],
    ]) {
      await app.open(conflict, 0);
      await app.click(change);
      await config.press("ControlOrMeta+z");
      await type("#");
      await shows(config, new RegExp(`${text}\\s+#`));
    }
  });

  const update = { op: "update", manager: "admin", body: configMap({ mode: "late" }), readAt: 1 };

  await t.test("a step that is moved and moved back reads when it did", async () => {
    await app.open({ steps: [conflict.steps[0], apply("flux", configMap({ b: "c" })), { ...update, readAt: 2 }] });
    await app.button("Move this step earlier").dblclick();
    await shows(app.steps.first(), "admin");
    assert.equal(await option(app, "Read"), "at the start");
    for (const _ of [1, 2]) await app.click("Move this step later");
    assert.deepEqual([await option(app, "Read"), await app.fates()], ["after step 2", "✓✓✓"]);

    await app.step(2);
    for (const move of ["later", "earlier"]) await app.click(`Move this step ${move}`);
    await app.step(3);
    assert.equal(await option(app, "Read"), "after step 2");
  });

  await t.test("+ Step keeps Read and force, and does not go to scale", async () => {
    await app.open({ steps: [conflict.steps[0], { ...conflict.steps[1], force: true, readAt: 1 }] });
    await app.click("+ Step");
    await shows(app.steps.nth(2), "flux · forced apply");
    assert.equal(await option(app, "Read"), "after step 1");

    const scale = "{apiVersion: autoscaling/v1, kind: Scale, metadata: {name: demo}, spec: {replicas: 2}}";
    for (const [op, body, copy] of [
      ["mergePatch", "spec: {replicas: 2}", "admin · merge patch"],
      ["update", scale, "helm · apply"],
    ]) {
      await app.open({ steps: [conflict.steps[0], { op, manager: "admin", body, subresource: "scale" }] });
      await app.click("+ Step");
      await shows(app.steps.nth(2), copy);
      assert.equal(await option(app, "Sent to"), "object");
    }
  });

  await t.test("a change of method and back keeps a step's CRD, options and focus", async () => {
    const change = { op: "schema", schema: crd("atomic") };
    await app.open({ schema: crd(), live: liveGateway, steps: [apply("team", gateway, { force: true }), change] });
    const method = app.page.getByLabel("Method");
    await method.focus();
    for (const label of ["apply", "schema change"]) {
      await app.choose("Method", label);
      assert.ok(await hasFocus(method), label);
    }
    await shows(app.row(".spec.listeners"), "atomic");

    await app.open({ steps: [conflict.steps[0], { ...update, edits: true, body: "data: {mode: late}" }] });
    for (const label of ["Helm 4 deploy", "schema change", "update"]) await app.choose("Method", label);
    await shows(app.editor("Edits"), "data: {mode: late}");
    await shows(app.row(".data.mode"), /admin.*late/s);
  });
});

test("drafts and the browser's history", async (t) => {
  const app = await site.revisit(t, linkTo({ ...conflict, title: "One" }));
  const { page } = app;
  const config = app.editor("Applied config");
  await app.paste("Applied config", configMap({ draft: "one" }));
  await app.open({ ...conflict, title: "Two" });
  await app.paste("Applied config", configMap({ draft: "two" }));

  await t.test("Back and Forward show each entry's own draft, and empty boxes are an entry", async () => {
    await app.click("Paste your own");
    await shows(app.verdict, "Paste something");
    for (const [move, locator, text] of [
      ["goBack", config, "draft: two"],
      ["goBack", config, "draft: one"],
      ["goForward", config, "draft: two"],
      ["goForward", app.verdict, "Paste something"],
      ["goBack", config, "draft: two"],
    ]) {
      await page[move]();
      await shows(locator, text);
    }
  });

  await t.test("an update that is still queued does not write over the entry that Back has reached", async () => {
    await page.locator("#tab-raw").evaluate((tab) => {
      tab.click();
      history.pushState({ blank: "" }, "");
      dispatchEvent(new PopStateEvent("popstate"));
    });
    await shows(app.verdict, "Paste something");
    await page.goBack();
    await shows(config, "draft: two");
  });

  await t.test("looking at a draft in two tabs makes no copy", async () => {
    const before = await drafts(app);
    const other = await new Playground(await page.context().newPage(), site.url).go("");
    await shows(other.editor("Applied config"), "draft: two");
    await other.step(1);
    await other.tab("Raw");
    await other.page.close({ runBeforeUnload: true });
    await app.step(1);
    await app.step(2);
    await app.paste("Applied config", configMap({ draft: "two", still: "mine" }));
    assert.deepEqual(await drafts(app), before);
  });

  await t.test("a double click deletes one draft, and Undo brings it back", async () => {
    const before = await drafts(app);
    await app.click("Examples");
    await app.button(/^Delete the draft Two/).dblclick();
    await shows(page.locator(".drafts"), /Deleted Two.*One/s);
    assert.equal((await drafts(app)).length, 1);
    await page.locator(".drafts").getByRole("button", { name: "Undo" }).click();
    await eventually(async () => assert.deepEqual(await drafts(app), before));
  });

  await t.test("a slow example does not replace a later choice", async () => {
    const slow = new Promise((resolve) => page.route("**/duplicate-env.yaml", resolve));
    await page.locator('a[href="?example=duplicate-env"]').click();
    await counts(page.locator('main[aria-busy="true"]'), 1);
    await page.locator('a[href="?example=atomic-selector"]').click();
    await page.waitForURL(/atomic-selector/);
    await Promise.all([page.waitForEvent("requestfinished"), (await slow).continue()]);
    // The worker answers in order, so by the second answer it has read the slow one.
    await app.step(1);
    await app.step(2);
    await shows(config.or(app.editor("Patch")), "selector");
    assert.match(page.url(), /atomic-selector/);
  });

  await t.test("a reload keeps the step and the view, of an example and of a draft", async () => {
    for (const [step, tab] of [
      [2, "Changes"],
      [1, "Raw"],
    ]) {
      await app.step(step);
      await app.tab(tab);
      await page.reload();
      await shows(page.locator(".step[aria-current]"), new RegExp(`^${step}`));
      await shows(page.getByRole("tab", { selected: true }), tab);
      await app.click("+ Step");
    }
  });

  await t.test("a scenario file of live objects alone reopens as that", async () => {
    const live = `${configMap({ a: "b" }, "first")}---\n${configMap({ c: "d" }, "second")}`;
    await app.click("Paste your own");
    await app.paste("Live object", live);
    await app.click("Share");
    const file = await app.downloaded("Download as a scenario file");
    await app.click("Close");
    await app.click("Examples");
    await app.upload(app.button("Open a scenario file"), file);
    await counts(page.locator("dialog"), 0);
    await app.settled();
    await shows(app.verdict, /^Audit: .* in 2 objects/);
    await shows(app.editor("Live object"), /first.*second/s);
    assert.equal(await option(app, "Method"), "apply");
  });
});
