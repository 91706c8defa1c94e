// The three boxes, and the timeline over them.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { counts, linkTo, shows, startSite } from "./harness.mjs";
import { apply, configMap, conflict, crd, gateway, liveGateway } from "./inputs.mjs";

const site = await startSite();
after(() => site.stop());

test("editors", async (t) => {
  const app = await site.revisit(t, linkTo(conflict));
  const config = app.box("Applied config");

  await t.test("highlight YAML, and fold managedFields until asked", async () => {
    await shows(config.locator(".yaml-key"), "apiVersion");
    const live = app.box("Live object");
    await shows(live.locator(".fold"), /^1 manager, \d+ lines folded$/);
    assert.doesNotMatch(await live.innerText(), /fieldsType/);
    await live.locator(".fold").click();
    await shows(live, "fieldsType");
  });

  await t.test("undo what was typed, and no further", async () => {
    await app.editor("Applied config").press("ControlOrMeta+End");
    await app.page.keyboard.type("x");
    for (const _ of [1, 2]) await app.page.keyboard.press("ControlOrMeta+z");
    await app.settled();
    await shows(app.editor("Applied config"), /mode: safe\s*$/);
  });

  await t.test("put the squiggle and its hover on the field, after text in any script", async () => {
    await app.paste("Applied config", `${configMap({}).trimEnd()} {a: "😀日本語é שלום", mode: safe}`);
    const squiggle = config.locator(".cm-lintRange-error");
    await shows(squiggle, /^mode\n?: safe$/);
    await squiggle.first().hover();
    await shows(app.page.locator(".cm-tooltip"), '"helm" set mode to "fast"');
  });

  await t.test("keep the last answer, marked as stale, while the text cannot be read", async () => {
    await app.paste("Applied config", configMap({ mode: "safe", other: "[unclosed" }));
    await shows(app.page.locator(".problem"), "Cannot use the config");
    await shows(app.page.locator(".verdict.stale"), /Stale.*Refused: 1 conflict/s);
    await shows(app.row(".data.mode"), "mode: fast");
    assert.ok(await app.button(/^Force/).isDisabled());
    await counts(config.locator(".line-error"), 1);
    await app.paste("Applied config", configMap({ mode: "fast" }));
    await shows(app.verdict, "Accepted: changes only owners");
    await counts(app.page.locator(".stale"), 0);
  });

  await t.test("answer as the user types", async () => {
    await app.editor("Applied config").press("ControlOrMeta+End");
    await app.page.keyboard.type("  typed: by-hand");
    await shows(app.row(".data.typed"), /flux.*typed: by-hand/s);
  });

  await t.test("open a file, in UTF-16 too", async () => {
    await app.upload(config.getByText("Open file"), Buffer.from(`\ufeff${configMap({ opened: "é" })}`, "utf16le"));
    await shows(app.row(".data.opened"), "opened: é");
  });

  await t.test("take a dropped file in place of their text", async () => {
    const dataTransfer = await app.page.evaluateHandle(
      (text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "dropped.yaml"));
        return transfer;
      },
      configMap({ dropped: "here" }),
    );
    await app.editor("Applied config").dispatchEvent("drop", { dataTransfer });
    await shows(app.row(".data.dropped"), "dropped: here");
    assert.doesNotMatch(await config.innerText(), /opened/);
  });

  await t.test("offer a picker for several objects, and a fix leaves the others alone", async () => {
    await app.paste(
      "Applied config",
      `# first\n${configMap({ other: "one" }, "other")}---\n${configMap({ mode: "safe", x: "z" })}`,
    );
    await shows(app.verdict, "Fails: 1 of 2 objects is refused");
    await app.click(/ConfigMap other/);
    await shows(app.verdict, "Accepted: creates the object");
    await app.choose("Object to work on", "ConfigMap demo");
    await shows(app.findings, "config, line 14");
    await shows(config.locator(".line-error"), "mode: safe");
    await app.click(/^Match it/);
    await shows(app.verdict, /^Accepted/);
    await shows(app.editor("Applied config"), /# first.*other: one.*---.*mode: fast/s);
  });
});

test("the timeline", async (t) => {
  const app = await site.revisit(t, linkTo({ schema: crd(), live: liveGateway, steps: [apply("team", gateway)] }));

  await t.test("rehearses a hand-over", async () => {
    assert.equal(await app.fates(), "✕");
    await app.click("+ Step");
    await app.choose("Method", "merge patch");
    await app.page.getByLabel("Field manager").fill("admin");
    await app.paste("Patch", "spec: {listeners: [{name: http, port: 8080}]}");
    assert.equal(await app.fates(), "✕✓");
    await app.click("Move this step earlier");
    await shows(app.steps, /admin · merge patch.*team · apply/s);
    assert.equal(await app.fates(), "✓✓");
    await app.step(2);
    await shows(app.row('.spec.listeners[name="http"].port'), "admin · update, team");
  });

  await t.test("sends to a subresource", async () => {
    await app.choose("Sent to", "status");
    await shows(app.verdict, "Refused: not found");
    await app.choose("Sent to", "object");
  });

  await t.test("makes a stale read", async () => {
    await app.choose("Method", "update");
    await app.click("More options");
    await app.choose("Read", "at the start");
    await shows(app.verdict, "Refused: the resourceVersion does not match");
    await app.choose("Read", "after step 1");
    await shows(app.verdict, /^Accepted/);
  });

  await t.test("changes the schema for later steps only", async () => {
    await app.click("+ Step");
    await app.choose("Method", "schema change");
    await app.paste("Schema", crd("atomic"));
    await shows(app.row(".spec.listeners"), "atomic");
    await app.step(2);
    await shows(app.row(".spec.listeners"), "keyed by name");
  });

  await t.test("deletes a step, and a read after it falls back to the one before", async () => {
    await app.step(1);
    await app.click("Delete this step");
    await counts(app.steps, 2);
    assert.equal(await app.page.getByLabel("Read", { exact: true }).inputValue(), "at the start");
    await app.click("Undo");
    await counts(app.steps, 3);
  });

  await t.test("leads to an earlier step that cannot be read", async () => {
    await app.paste("Patch", "spec: [");
    await app.step(2);
    await shows(app.page.locator(".problem"), "Cannot use the patch of step 1");
    await app.click(/^Go to line/);
    await shows(app.page.locator(".step[aria-current]"), "merge patch");
    await counts(app.editor("Patch").and(app.page.locator(":focus")), 1);
  });
});

test("a step's namespace and time can be set, mistyped and cleared", async (t) => {
  const app = await site.revisit(t, linkTo({ steps: [apply("helm", configMap({ a: "b" }), { namespace: "old" })] }));
  const [namespace, time] = ["Namespace", "Time"].map((name) => app.page.getByRole("textbox", { name, exact: true }));
  await namespace.fill("");
  await app.page.keyboard.type("shop");
  await shows(app.row(".metadata.namespace"), "namespace: shop");

  // The example of RFC 3339, section 5.8, and what that gives as the same instant in UTC.
  await time.fill("1996-12-19T16:39:57-08:00");
  await shows(app.row(".metadata.creationTimestamp"), "1996-12-20T00:39:57Z");
  await app.click("Share");
  assert.match(await app.downloaded("Download as a scenario file"), /namespace: shop\n +now: "1996-12-20T00:39:57Z"/);
  await app.click("Close");

  await time.fill("yesterday");
  await shows(app.page.locator(".problem"), /Cannot use the options.*RFC 3339/s);
  await time.fill("");
  await counts(app.page.locator(".problem"), 0);
});
