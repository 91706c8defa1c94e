// A smoke test in Firefox.

import assert from "node:assert/strict";
import { test } from "node:test";
import { startFirefox } from "./firefox.mjs";
import { contentOf, eventually, findProgram, serveSite } from "./harness.mjs";

const executable = process.env.FIREFOX || findProgram("firefox-esr", "firefox");
const skip = !executable && "Firefox is missing: run `tools/setup.sh firefox`, or set FIREFOX to its executable";

test("Firefox answers, fixes, takes typing, and keeps a draft and a link", { skip, timeout: 600_000 }, async (t) => {
  const site = await serveSite();
  t.after(site.close);
  const send = await startFirefox(t, executable);
  const find = async (using, value) => ({ id: Object.values(await send("FindElement", { using, value }))[0] });
  const css = (selector) => find("css selector", selector);
  const click = async (label) => send("ElementClick", await find("xpath", `//button[starts-with(., "${label}")]`));
  const shows = (selector, pattern) =>
    eventually(async () => assert.match(await send("GetElementText", await css(selector)), pattern));
  const hasTyped = () => shows('.row[data-path=".spec.paused"]', /helm.*paused: true/s);

  await send("Navigate", { url: site.url });
  await shows(".verdict h2", /Refused: 1 conflict/);
  await shows('.row[data-path=".spec.replicas"]', /autoscaler.*helm wants 2/s);
  await click("Leave it out");
  await shows(".verdict h2", /^Accepted/);

  // WebDriver types at the end of an element.
  await send("ElementSendKeys", { ...(await css(".body .cm-content")), text: "  paused: true" });
  await hasTyped();
  await send("Refresh");
  await hasTyped();

  await click("Share");
  const link = await send("GetElementProperty", { ...(await css("input.link")), name: "value" });
  assert.match(contentOf(link).document.steps[3].body, /paused: true/);
  await send("Navigate", { url: `${site.url}?example=duplicate-env` });
  await shows(".verdict h2", /duplicate key/);
  await send("Navigate", { url: link });
  await hasTyped();
});
