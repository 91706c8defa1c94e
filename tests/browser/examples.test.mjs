// Every example, opened from the gallery.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { ROOT, shows, startSite } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

/** Each step's fate, as its lesson tells it, and the verdict of the step on which the example opens. */
const EXPECTED = {
  "autoscaler-owns-replicas": ["✓✓✓✕", "Refused: 1 conflict"],
  "helm-3-to-helm-4": ["✓✓✓✓✕", "Fails: 1 of 2 objects is refused"],
  "kubectl-to-flux": ["✓✓✓", "Goes through, with warnings"],
  "helm-to-argo-cd": ["✓✓", "Goes through, with warnings"],
  "apply-with-no-schema": ["✓✓✕", "Refused: 1 conflict"],
  "flowschema-status-forced": ["✓✓✕✓", "Accepted"],
  "set-of-structs": ["✓✕✓", "Refused: set of objects"],
  "set-of-structs-fixed": ["✓✕✓✓✓", "Accepted: changes 1 field"],
  "replace-races-another-write": ["✓✓✕✓", "Refused: the resourceVersion does not match"],
  "lagging-cache": ["✓✓✕✓", "Refused: the server's cache is behind"],
  "broken-conversion-webhook": ["✓", "warning"],
  "hand-merge-drops-requests": ["✓✓✓", "Accepted with 1 warning"],
  "atomic-selector": ["✓✓✕", "Refused: 1 conflict"],
  "quantity-spelling": ["✓✕", "Refused: 1 conflict"],
  "shared-conditions": ["✓✓✕✓✓", "Refused: 1 conflict"],
  "conflict-with-itself": ["✓✕", "Refused: 1 conflict"],
  "hotfix-blocks-release": ["✓✓✕", "Refused: 1 conflict"],
  "client-side-to-server-side": ["✓✓✓✓", "Accepted with 1 warning: changes only owners"],
  "one-name-two-configs": ["✓✓✓", "changes 2 fields"],
  "string-data-never-pruned": ["✓✓", "Accepted with 1 warning"],
  "recreate-strategy": ["✓✕✓✓", "Refused: 1 invalid field"],
  "field-from-a-newer-release": ["✓", "Accepted with 1 warning"],
  "duplicate-env": ["✓✕", "Refused: duplicate key"],
  "removing-duplicate-env": ["✓✓✓", "Accepted with 1 warning"],
  "tcp-and-udp-on-one-port": ["✓✓✓", "Accepted with 1 warning"],
  "merge-patch-replaces-list": ["✓✓", "changes 3 fields"],
};

test("each example has a link, a lesson and its verdict, and fits 360 pixels", async (t) => {
  const index = JSON.parse(readFileSync(`${ROOT}examples/index.json`, "utf8"));
  assert.deepEqual(index.map(({ id }) => id).sort(), Object.keys(EXPECTED).sort());
  const app = await site.revisit(t, "", { viewport: { width: 360, height: 800 } });
  for (const { id, title } of index) {
    await t.test(id, async () => {
      await app.click("Examples");
      await app.page.getByRole("link", { name: title, exact: true }).click();
      await app.page.locator("dialog").waitFor({ state: "detached" });
      await app.settled();
      await shows(app.page.locator(".lesson h2"), title);
      assert.equal(app.page.url(), `${site.url}?example=${id}`);
      assert.equal(await app.fates(), EXPECTED[id][0]);
      await shows(app.verdict, EXPECTED[id][1]);
      assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), 360);
    });
  }
  await t.test("Back returns to the one before", async () => {
    await app.page.goBack();
    await shows(app.page.locator(".lesson h2"), index.at(-2).title);
  });
});

test("a removed field is still drawn where its whole map went with it", async (t) => {
  const app = await site.revisit(t, "?example=one-name-two-configs");
  await shows(app.row(".metadata.labels.team"), /was controller.*team: storefront.*removed/s);
});

test("the hand-written merge opens on the requests that it drops", async (t) => {
  const app = await site.revisit(t, "?example=hand-merge-drops-requests");
  await shows(app.findings, /metrics.*requests/s);
  await shows(app.page.locator(".row.gone"), /cpu: 10m.*memory: 32Mi/s);
});

test("an example's link can name a step and a view", async (t) => {
  const app = await site.visit(t, "?example=autoscaler-owns-replicas&step=3&view=changes");
  await shows(app.page.getByRole("tabpanel"), /\.spec\.replicas.*− 2\s+\+ 7/s);
});
