// Steps that concern several objects: the overview, the deploy tools, and their stored forms.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import axe from "axe-core";
import { contentOf, counts, eventually, linkTo, shows, startSite } from "./harness.mjs";
import { apply, configMap } from "./inputs.mjs";

const site = await startSite();
after(() => site.stop());

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();
const objects = (app) => app.page.getByRole("region", { name: "Objects", exact: true }).getByRole("listitem");
const strip = (app) => app.page.getByRole("region", { name: "The whole step" });
const joined = (texts) => texts.join("---\n");
const claim = `apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
`;
const byHelm = (name, mode) => `apiVersion: v1
kind: ConfigMap
metadata:
  name: ${name}
  namespace: prod
  labels: {app.kubernetes.io/managed-by: Helm}
  annotations: {meta.helm.sh/release-name: shop, meta.helm.sh/release-namespace: prod}
data: {mode: ${mode}}
`;

test("a chart with refused objects is never green", async (t) => {
  const chart = joined(
    Array.from({ length: 12 }, (_, at) => configMap({ mode: at % 4 === 3 ? "[1]" : "x" }, `c${at}`)),
  );
  const app = await site.revisit(t, linkTo({ steps: [apply("me", chart)] }));
  for (const method of ["apply", "create", "kubectl apply", "kubectl deploy", "Helm 4 deploy"]) {
    await app.choose("Method", method);
    await shows(app.verdict, "Fails: 3 of 12 objects are refused");
    await shows(objects(app).first(), /Refused.*c3/s);
    await counts(objects(app), 12);
    await objects(app).last().click();
    await shows(app.verdict, /^Accepted/);
    await shows(strip(app), "Fails: 3 of 12");
    await counts(app.page.locator(".verdict.good"), 0);
    assert.equal(await app.fates(), "✕");
    await app.click("← All objects");
  }
});

test("the dump's tool is suggested in place of the manager me", async (t) => {
  const app = await site.revisit(t);
  await app.click("Paste your own");
  await app.paste("Live object", joined([byHelm("a", "old"), byHelm("b", "old")]));
  await app.paste("Applied config", joined([configMap({ mode: "new" }, "a"), configMap({ mode: "new" }, "c")]));
  await app.click("Rehearse as Helm 3");
  assert.equal(await app.page.getByLabel("Release name").inputValue(), "shop");
  await shows(objects(app), /Updated.*prod\/a.*Created.*prod\/c.*matches nothing live/s);

  await app.click(/Last manifests/);
  await app.paste("Last manifests", "a: [");
  await shows(app.page.locator(".problem"), "Cannot use the last manifests");
  await app.paste("Last manifests", joined([configMap({ mode: "old" }, "a"), configMap({ mode: "old" }, "b")]));
  await shows(app.verdict, "Goes through, and destroys 1 object");
  await shows(objects(app).first(), /Deleted.*prod\/b/s);
});

test("each step meets what the one before left, Helm's record included", async (t) => {
  const helm = (op, ...texts) => ({ op, release: "shop", body: joined(texts) });
  const first = configMap({ mode: "x" }, "a");
  const steps = [helm("helm3", first, claim), helm("helm4", first)];
  const app = await site.revisit(t, linkTo({ steps }).replace("v1", "v2"));
  await shows(app.verdict, "Goes through, and destroys 1 object");
  await shows(objects(app).first(), /Deleted.*PersistentVolumeClaim default\/data.*holds data/s);
  await objects(app).first().click();
  await shows(app.verdict, "Deleted");
  await shows(app.row(".spec.resources.requests.storage"), "1Gi");

  await app.click("← All objects");
  await objects(app).last().click();
  await app.click("+ Step");
  await app.choose("Method", "merge patch");
  await app.page.getByLabel("Field manager").fill("admin");
  await app.paste("Patch", "data: {mode: mine}");
  await shows(app.verdict, "changes 1 field");
  await shows(app.row(".data.mode"), "admin");
});

test("a version 2 link and draft open as they always have, and a row's fix works", async (t) => {
  const app = await site.revisit(t, fixture("link-v2.txt"));
  await shows(app.verdict, "Fails: 1 of 2 objects is refused");
  assert.equal(await app.fates(), "✓✓✕");
  await objects(app).first().click();
  await shows(app.verdict, "Refused: 1 conflict");
  await app.click(/--force-conflicts/);
  await shows(strip(app), "Goes through");
  assert.ok(await app.page.getByLabel("--force-conflicts").isChecked());

  const versions = () => app.page.evaluate(() => Object.values(localStorage).map((text) => JSON.parse(text).version));
  await eventually(async () => assert.deepEqual(await versions(), [2]));
  await app.turnTo("");
  await shows(strip(app), "Goes through");

  const other = await site.revisit(t);
  await other.page.evaluate((draft) => localStorage.setItem("fieldlens:draft:a", draft), fixture("draft-v2.json"));
  await other.turnTo("");
  await shows(other.verdict, "Fails: 1 of 2 objects is refused");
});

test("a deploy is shared as version 2 in a link, a file and an embed", async (t) => {
  const app = await site.revisit(t, fixture("link-v2.txt"));
  await app.click("Share");
  const link = await app.copied("Copy link");
  assert.match(link, /#v2\./);
  assert.deepEqual(contentOf(link).document.steps[2].flags, { serverSide: true });
  assert.match(await app.copied("Copy as a Markdown report"), /### Fails.*- Refused `ConfigMap default\/a`/s);
  const file = await app.downloaded("Download as a scenario file");
  assert.match(file, /^version: 2\n.*tool: helm4/s);

  const other = await site.revisit(t);
  await other.click("Examples");
  await other.upload(other.button("Open a scenario file"), file);
  await shows(other.verdict, "Fails: 1 of 2 objects is refused");
  const embed = await site.visit(t, link.replace("#", "?embed=1&readonly=1#"));
  await objects(embed).first().click();
  await shows(embed.verdict, "Refused: 1 conflict");
});

for (const colorScheme of ["light", "dark"]) {
  test(`the overview is accessible and fits a phone in the ${colorScheme} theme`, async (t) => {
    const app = await site.revisit(t, fixture("link-v2.txt"), { colorScheme, viewport: { width: 360, height: 800 } });
    await app.page.evaluate(axe.source);
    for (const next of [objects(app).first(), app.button("← All objects")]) {
      await next.waitFor();
      const { violations } = await app.page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      assert.deepEqual(
        serious.map(({ id }) => id),
        [],
      );
      assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), 360);
      await next.click();
    }
  });
}

test("a release of 500 objects leaves the page responsive", async (t) => {
  const deployment = (at, tag) => `apiVersion: apps/v1
kind: Deployment
metadata: {name: app-${at}}
spec:
  selector: {matchLabels: {app: app-${at}}}
  template:
    metadata: {labels: {app: app-${at}}}
    spec: {containers: [{name: app, image: "app:${tag}"}]}
`;
  const release = (tag) => joined(Array.from({ length: 500 }, (_, at) => deployment(at, tag)));
  const steps = [1, 2].map((tag) => ({ op: "helm4", release: "big", body: release(tag) }));
  const app = await site.revisit(t, linkTo({ steps }).replace("v1", "v2"));
  await shows(app.verdict, "writes 500 objects");
  await counts(objects(app), 100);

  // Clicks and keys are drawn while the worker is at it.
  await app.withEngineHeld(async () => {
    await app.editor("Manifests").press("ControlOrMeta+Home");
    await app.page.keyboard.type("# a\n");
    await app.page.locator('main[aria-busy="true"]').waitFor();
    await app.page.getByLabel("Search objects").fill("app-499");
    await counts(objects(app), 1);
  });
  await objects(app).first().click();
  await app.settled();
  await shows(app.row('.spec.template.spec.containers[name="app"].image'), /app:2.*was app:1/s);
});
