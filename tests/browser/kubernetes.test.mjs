// Choosing the release and its flags, and comparing releases.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { autoscaler } from "../package/support.mjs";
import { contentOf, counts, eventually, linkTo, shows, startSite } from "./harness.mjs";
import { apply } from "./inputs.mjs";

const site = await startSite();
after(() => site.stop());

const GATE = "HPAConfigurableTolerance=true";
const TOLERANCE = ".spec.behavior.scaleUp.tolerance";
const body = JSON.stringify(autoscaler());
const unnamed = { steps: [apply("me", body)] };
const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();
const answersAs = (app, release) =>
  eventually(async () =>
    assert.equal(await app.page.getByLabel("Kubernetes release").inputValue(), `Kubernetes ${release}`),
  );

test("a stored document that names no release is of 1.34, and a new one of the newest", async (t) => {
  const app = await site.revisit(t);
  for (const link of ["link-v1.txt", "link-v2.txt"]) await answersAs(await app.turnTo(fixture(link)), "1.34");
  await app.click("Paste your own");
  await answersAs(app, "1.37");
});

test("the chosen release answers, can be undone, and travels in a draft, a link, a report and a file", async (t) => {
  const app = await site.revisit(t, linkTo(unnamed));
  await shows(app.row(".spec.maxReplicas"), "5");
  await counts(app.row(TOLERANCE), 0);
  await app.choose("Kubernetes release", "Kubernetes 1.36");
  await shows(app.row(TOLERANCE), "10m");
  await app.click("Undo the last fix or change of steps");
  await answersAs(app, "1.34");
  await app.click("Redo");
  await answersAs(await app.turnTo(""), "1.36");
  await app.click("Share");
  const link = await app.copied("Copy link");
  assert.match(link, /#v3\./);
  assert.equal(contentOf(link).document.kubernetes, "1.36");
  assert.match(await app.copied("Copy as a Markdown report"), /for Kubernetes 1\.36\n/);
  assert.match(await app.downloaded("Download as a scenario file"), /^kubernetes: "1\.36"$/m);
});

test("gates are among the options, and one that does not exist is a fault of the options", async (t) => {
  const app = await site.revisit(t, linkTo(unnamed));
  await app.click("More options");
  await app.page.getByLabel("Feature gates").fill("NoSuchGate=true");
  await shows(app.page.locator(".problem"), /Cannot use the options.*no feature gate/s);
  await app.page.getByLabel("Feature gates").fill(GATE);
  await shows(app.row(TOLERANCE), "10m");
  await app.click("Share");
  assert.ok((await app.copied("Copy as a Markdown report")).includes(`1.34 \`--feature-gates=${GATE}\``));
});

test("the third versions of links and drafts open with their server", async (t) => {
  const app = await site.revisit(t, fixture("link-v3.txt"));
  const check = async () => {
    await answersAs(app, "1.35");
    assert.equal(await app.page.getByLabel("Runtime config").inputValue(), "resource.k8s.io/v1beta2=true");
    await shows(app.row(".spec.maxReplicas"), "5");
    await counts(app.row(TOLERANCE), 0);
  };
  await check();
  await app.page.evaluate((draft) => localStorage.setItem("fieldlens:draft:old", draft), fixture("draft-v3.json"));
  await app.turnTo("");
  await check();
});

test("a fix switches the release", async (t) => {
  const app = await site.revisit(t, "?example=field-from-a-newer-release");
  await app.click(/Kubernetes 1\.3[5-7]/);
  await shows(app.row(TOLERANCE), "10m");
  await counts(app.findings, 0);
});

test("Compare releases shows what each one stores, for a write, an object of a deploy and a whole deploy", async (t) => {
  const deploy = { pick: "HorizontalPodAutoscaler default/demo", steps: [{ op: "helm4", release: "shop", body }] };
  const app = await site.revisit(t);
  for (const document of [unnamed, deploy, { ...deploy, pick: "" }]) {
    await app.open(document);
    await app.tab("Compare releases");
    await shows(app.page.locator("thead"), /1\.34 \(chosen\)\s+1\.35\s+1\.36\s+1\.37/);
    await shows(app.page.locator("tbody", { hasText: TOLERANCE }), /not set\s+10m\s+10m\s+10m/);
    await shows(app.page.locator("tbody", { hasText: ".metadata.generation" }), /(not set\s+){3}1/);
  }
});

test("an address outranks its example's release, and its link keeps that", async (t) => {
  const app = await site.revisit(t, "?example=field-from-a-newer-release&kubernetes=1.35");
  await shows(app.row(TOLERANCE), "10m");
  await app.click("Share");
  await answersAs(await app.turnTo(await app.copied("Copy link")), "1.35");
});

test("an example's note is left out when the address chooses another release", async (t) => {
  const lesson = (app) => app.page.getByRole("region", { name: "Lesson" });
  const app = await site.revisit(t, "?example=field-from-a-newer-release");
  await shows(lesson(app), "Step 1:");
  await app.turnTo("?example=field-from-a-newer-release&kubernetes=1.37");
  await shows(lesson(app), "the step's note is left out");
  assert.doesNotMatch(await lesson(app).innerText(), /Step 1:/);
});

test("a version that cannot be read is blamed on no one step", async (t) => {
  const app = await site.revisit(t, "?example=atomic-selector&step=2&kubernetes=banana");
  const problem = app.page.getByRole("region", { name: "Problem with the input" });
  await shows(problem, "banana");
  assert.doesNotMatch(await problem.innerText(), /step 1/);
});

test("no CRD is asked for in place of an API that was removed", async (t) => {
  const budget = { apiVersion: "policy/v1beta1", kind: "PodDisruptionBudget", metadata: { name: "web" } };
  const app = await site.revisit(t, linkTo({ steps: [apply("me", JSON.stringify(budget))] }));
  await shows(app.page.locator("body"), "removed in 1.25");
  assert.doesNotMatch(await app.page.locator("body").innerText(), /paste its CRD/);
});
