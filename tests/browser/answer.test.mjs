// The verdict, its fixes, and the views under it.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { counts, linkTo, shows, startSite } from "./harness.mjs";
import { apply, crd, gateway, liveGateway } from "./inputs.mjs";

const site = await startSite();
after(() => site.stop());

const PORT = '.spec.listeners[name="http"].port';

test("a pasted CRD, live object and config conflict, and forcing changes the owner", async (t) => {
  const app = await site.revisit(t);
  await app.click("Paste your own");
  await shows(app.verdict, "Paste something to begin");
  await shows(app.box("Schema"), "kubectl get crd");
  await shows(app.box("Live object"), "--show-managed-fields");
  await shows(app.box("Applied config"), "kubectl kustomize");

  await app.paste("Schema", crd());
  await shows(app.verdict, "The schema has no known problem");
  await app.paste("Live object", liveGateway);
  await shows(app.verdict, "Who owns what in Gateway edge");
  await app.row(PORT).click();
  await shows(app.page.locator(".field"), /If platform drops it\s+It is removed/);
  await shows(app.box("Schema").locator(".line-selected"), "port: {type: integer}");

  await app.paste("Applied config", gateway);
  await app.page.getByLabel("Field manager").fill("team");
  await shows(app.verdict, "Refused: 1 conflict");
  await shows(app.row(PORT), /platform.*port: 80.*team wants 8080/s);
  await shows(app.box("Applied config").locator(".line-error"), "port: 8080");
  await app.page.getByText("The API server's message").click();
  await shows(app.page.locator(".verdict pre"), `Apply failed with 1 conflict: conflict with "platform": ${PORT}`);

  await app.page.getByLabel("force", { exact: true }).check();
  await shows(app.verdict, /^Accepted/);
  await shows(app.row(PORT).locator(".owners"), /^team$/);
  await shows(app.row(PORT), "port: 8080");
});

test("a set of objects is marked on the user's own line, and its fix mends the schema", async (t) => {
  const app = await site.revisit(t, linkTo({ schema: crd("set"), steps: [apply("team", gateway)] }));
  await shows(app.verdict, "Refused: set of objects");
  await shows(app.box("Applied config").locator(".line-error"), /^\s*- name: http/);
  await shows(app.findings, "config, line 7");
  await app.page.getByText("The API server's message").click();
  await shows(app.page.locator(".verdict pre"), "associative list without keys has an element that's a map type");
  await app.click(/^Key the list by name/);
  await shows(app.verdict, "Accepted: creates the object");
});

test("the first visit opens on a worked conflict", async (t) => {
  const app = await site.revisit(t);
  const config = app.editor("Applied config");
  await shows(app.verdict, "Refused: 1 conflict");

  await t.test("a fix takes one click, and one more takes it back", async () => {
    await app.click(/^Leave it out/);
    await shows(app.verdict, /^Accepted/);
    assert.doesNotMatch(await config.innerText(), /replicas/);
    await shows(app.row(".spec.replicas"), /autoscaler.*replicas: 7/s);
    await shows(app.row('.spec.template.spec.containers[name="web"].args'), "removed: helm no longer sets it");
    await app.click("Undo");
    await shows(app.verdict, "Refused: 1 conflict");
    await shows(config, "replicas: 2");
  });

  await t.test("ownership names shared, unowned, atomic and keyed fields", async () => {
    await shows(app.row(".spec.template.metadata.labels.app"), "helm, injector");
    await shows(app.row(".spec.revisionHistoryLimit"), "nobody · default");
    await shows(app.row(".spec.selector"), "atomic");
    await shows(app.row(".spec.template.spec.containers"), "keyed by name");
    const colours = await app.page
      .locator(".legend .tag")
      .evaluateAll((tags) => tags.map((tag) => getComputedStyle(tag, "::before").backgroundColor));
    assert.equal(new Set(colours).size, 3);
  });

  await t.test("a manager or a path filters the lines, and keeps those around them", async () => {
    const lines = app.rows.locator("code");
    await app.click(/^autoscaler \d/);
    await shows(lines, /^spec:\n {2}replicas: 7$/);
    await app.click(/^autoscaler \d/);
    await app.page.getByLabel("Search by path").fill("MAXSURGE");
    await shows(lines, /^spec:\n +strategy:\n +rollingUpdate:\n +maxSurge: 25%$/);
    await app.page.getByLabel("Search by path").fill("no such path");
    await shows(app.page.getByRole("tabpanel"), "No field matches");
    await app.page.getByLabel("Search by path").fill("");
  });

  await t.test("a selected field has owners, a rule, a history and a future, and shows in each input", async () => {
    const details = app.page.locator(".field");
    await app.row(".spec.replicas").click();
    await shows(details, /Owned by\s+autoscaler by an update or patch to scale/);
    await shows(details, /Merges\s+A single value/);
    await shows(details, /Step 1: 2, owned by helm.\s+Step 3: 7, owned by autoscaler/);
    await shows(details, /If helm drops it\s+It stays as it is, owned by autoscaler/);
    await shows(app.box("Applied config").locator(".line-selected"), "replicas: 2");
    await shows(app.box("Live object").locator(".line-selected"), "replicas: 7");
    await app.click("Close the field's details");
    await counts(app.page.locator(".line-selected"), 0);
  });

  await t.test("Changes lists what the refused write would have done", async () => {
    await app.tab("Changes");
    await shows(app.page.getByRole("tabpanel"), /Nothing is written.*Removed.*args.*− web:2.0\s+\+ web:2.1/s);
  });

  await t.test("Compare methods shows what a merge patch loses", async () => {
    await app.tab("Compare methods");
    const cells = (heading) =>
      app.page.locator("tbody", { has: app.page.getByText(heading, { exact: true }) }).locator("td");
    await shows(cells("Verdict").first(), "Refused: 1 conflict");
    await shows(cells('.spec.template.spec.containers[name="proxy"]').nth(2), "kept");
    await shows(cells('.spec.template.spec.containers[name="proxy"]').nth(3), "lost");
  });

  await t.test("Raw copies and downloads the reply as YAML or JSON", async () => {
    await app.tab("Raw");
    assert.match(await app.copied("Copy"), /^apiVersion: v1\ncode: 409\n/);
    await app.step(3);
    await app.choose("Format", "JSON");
    await shows(app.editor("Raw result"), '"kind": "Deployment"');
    assert.equal(JSON.parse(await app.downloaded("Download")).spec.replicas, 7);
  });
});

test("a repair has a command to copy, and becomes a step of its own", async (t) => {
  const app = await site.revisit(t, "?example=recreate-strategy");
  await app.page.getByText(/kubectl command/).click();
  assert.match(await app.copied("Copy command"), /^kubectl patch .*rollingUpdate/s);
  await app.click(/^Remove rollingUpdate/);
  await shows(app.steps.nth(1), "kubectl-patch · merge patch");
  await counts(app.steps, 5);
});

test("markup in names, keys, values and lessons stays text", async (t) => {
  const markup = "<img src=x onerror=alert(1)>";
  const odd = (value) => `apiVersion: example.com/v1\nkind: Odd\nmetadata: {name: a}\nspec: {"${markup}": "${value}"}`;
  const steps = [apply(markup, odd(markup)), apply(`<b>${markup}`, odd(`</pre>${markup}`), { note: markup })];
  const app = await site.revisit(t, linkTo({ title: markup, lesson: `\`${markup}\``, steps }));
  await shows(app.verdict, "Refused: 1 conflict");
  await app.page.locator(".row.error").click();
  for (const part of [".step", ".lesson", ".finding", ".legend", ".row.error", ".field dl"]) {
    await shows(app.page.locator(part), markup);
  }
  for (const tab of ["Ownership", "Changes", "Compare methods", "Raw"]) {
    await app.tab(tab);
    await shows(app.page.getByRole("tabpanel"), tab === "Compare methods" ? "Verdict" : "img src");
    assert.equal(await app.page.locator("img:not(.cm-widgetBuffer)").count(), 0);
  }
});
