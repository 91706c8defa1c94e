// A dump with no config.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { audit } from "fieldlens";
import { applies, creates, after as written } from "../audit/support.mjs";
import { configMap } from "../package/support.mjs";
import { counts, shows, startSite } from "./harness.mjs";

const site = await startSite();
after(() => site.stop());

const [sound, moved] = ["sound", "moved"].map((name) => configMap({ mode: "fast" }, name));
const live = [written(applies("ci", sound)), written(creates("helm", moved), applies("ci", moved))]
  .map((object) => JSON.stringify(object))
  .join("\n---\n");

test("a pasted dump is audited on a phone, and a repair clears its finding", async (t) => {
  const app = await site.revisit(t, "", { viewport: { width: 360, height: 800 } });
  const objects = app.page.getByRole("region", { name: "Objects", exact: true }).getByRole("listitem");
  await app.click("Paste your own");
  await app.paste("Live object", live);
  await shows(app.verdict, "Audit: 1 finding in 2 objects");
  await shows(objects, /Warning.*moved.*stale owner.*No finding.*sound/s);

  await app.tab("Managers");
  await shows(app.page.getByRole("group", { name: "Managers" }), /ci\s+deployer\s+2\s+2.*helm\s+deployer\s+1\s+0/s);
  assert.equal(await app.page.evaluate(() => document.documentElement.scrollWidth), 360);
  await app.tab("Repair script");
  await app.editor("Repair script").waitFor();
  assert.equal(await app.copied("Copy"), audit({ live }).script);

  await app.tab("Objects");
  await objects.first().click();
  await app.click(/^Drop the entry of/);
  await counts(app.findings, 0);
  await app.click("← All objects");
  await shows(app.verdict, "Audit: no finding in 2 objects");
});
