// Links, reports and scenario files, and the stored formats' frozen samples.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { contentOf, counts, linkTo, shows, startSite } from "./harness.mjs";
import { apply, conflict } from "./inputs.mjs";

const site = await startSite();
after(() => site.stop());

const fixture = (name) => readFileSync(new URL(`fixtures/${name}`, import.meta.url), "utf8").trim();
const linkOf = (app) => app.page.getByLabel("Link", { exact: true }).inputValue();

test("a document travels as a link, a report and a file", async (t) => {
  const app = await site.revisit(t, linkTo(conflict));
  await app.tab("Changes");
  await app.click("Share");
  const link = await app.copied("Copy link");
  const report = await app.copied("Copy as a Markdown report");
  const file = await app.downloaded("Download as a scenario file");
  assert.match(link, /\/some\/prefix\/#v1\.[\w-]+$/);
  assert.match(report, /^### Refused: 1 conflict\n.*\*\*conflict\*\* at `\.data\.mode`.*mode: safe/s);
  assert.ok(report.includes(link));

  const other = await site.revisit(t, link);
  await shows(other.verdict, "Refused: 1 conflict");
  await shows(other.page.getByRole("tab", { selected: true }), "Changes");
  await other.click("Examples");
  await other.upload(other.button("Open a scenario file"), file.replace("mode: safe", "mode: fast"));
  await shows(other.verdict, "Accepted: changes only owners");
  await other.click("Examples");
  await other.upload(other.button("Open a scenario file"), "version: 3\nsteps: []");
  await shows(other.alert, /could not be opened.*version 3/);
  await shows(other.verdict, "Accepted: changes only owners");
});

test("Secret values are redacted unless the user says otherwise, and the answer stays the same", async (t) => {
  const secret = (rest) => `apiVersion: v1\nkind: Secret\nmetadata: {name: db}\n${rest}\n`;
  const encoded = btoa("hunter2-value");
  const steps = [
    { op: "kubectlApply", body: secret("stringData: {password: hunter2-value}") },
    apply("vault", secret(`data: {password: ${encoded}}`)),
  ];
  const app = await site.revisit(t, linkTo({ steps }));
  await shows(app.verdict, /^Accepted.*changes only owners/);
  await app.click("Share");
  await shows(app.page.locator(".redaction"), "1 Secret value replaced");
  const link = await linkOf(app);
  const forms = [
    JSON.stringify(contentOf(link)),
    await app.copied("Copy as a Markdown report"),
    await app.downloaded("Download as a scenario file"),
  ];
  for (const form of forms) assert.ok(!form.includes("hunter2") && !form.includes(encoded), form);
  await app.page.getByLabel("Redact Secret values").uncheck();
  await shows(app.page.locator(".redaction"), "included as they are");
  assert.equal(contentOf(await linkOf(app)).document.steps[0].body, steps[0].body);

  await app.turnTo(link);
  await shows(app.editor("Applied config"), btoa("redacted-1"));
  await shows(app.verdict, /^Accepted.*changes only owners/);
});

test("the first versions of links and drafts still open", async (t) => {
  const app = await site.revisit(t, fixture("link-v1.txt"));
  const check = async () => {
    await shows(app.steps, /helm · forced apply.*schema change.*admin · update/s);
    await shows(app.verdict, "Refused: the resourceVersion does not match");
    await shows(app.page.locator(".lesson"), /Frozen.*Step 3: Reads too early/s);
    await shows(app.page.getByRole("tab", { selected: true }), "Raw");
  };
  await check();
  await app.page.evaluate((draft) => {
    localStorage.setItem("fieldlens:draft:old", draft);
    localStorage.setItem("fieldlens:draft:damaged", "{");
    localStorage.setItem("fieldlens:draft:newer", '{"version":4,"saved":9e12}');
  }, fixture("draft-v1.json"));
  await app.turnTo("");
  await check();
});

test("a link that cannot be opened says why, and the page goes on", async (t) => {
  const app = await site.visit(t, "?example=no-such-example");
  await shows(app.alert, "“no-such-example” could not be opened");
  const good = linkTo(conflict);
  const cases = [
    ["cut short", good.slice(0, -12), /damaged.*cut short/],
    ["not base64", "#v1.%%%", /damaged/],
    ["not a link", "#top", /damaged/],
    ["not a document", linkTo({ steps: 7 }, 0), /content cannot be read/],
    ["newer", good.replace("v1", "v4"), /newer fieldlens/],
    ["oversized", linkTo({ live: " ".repeat(9 << 20) }), /more than 8 MB/],
  ];
  for (const [name, fragment, message] of cases) {
    await t.test(name, async () => {
      await app.click("Dismiss this message");
      await app.follow(fragment);
      await shows(app.alert, message);
      await shows(app.verdict, "Refused: 1 conflict");
    });
  }
  await t.test("and a document too large for a link is offered as a file", async () => {
    // In base64, more than the 1,048,576 characters of Firefox's network.standard-url.max-length.
    await app.upload(app.box("Applied config").getByText("Open file"), `# ${randomBytes(800_000).toString("base64")}`);
    await shows(app.page.locator(".problem"), "Cannot use");
    await app.click("Share");
    await shows(app.alert, "too large for a link");
    await counts(app.button("Download as a scenario file"), 1);
  });
});
