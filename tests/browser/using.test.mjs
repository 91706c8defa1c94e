// Dropping, searching, notes and links, and the layout in small windows.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { counts, eventually, hasFocus, linkTo, shows, startSite } from "./harness.mjs";
import { apply, configMap, conflict, crd, gateway } from "./inputs.mjs";

const site = await startSite();
after(() => site.stop());

const keys = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`key-${1000 + at}`, "x"]));
const heightOf = async (locator) => (await locator.boundingBox()).height;

test("using the page", async (t) => {
  const app = await site.visit(t, `${linkTo(conflict)}).`);
  const { page } = app;

  await t.test("a link that ends a sentence opens", async () => {
    await shows(app.verdict, "Refused: 1 conflict");
    await counts(app.alert, 0);
  });

  await t.test("an empty box takes a file at its foot, and a closed one on its title", async () => {
    await app.click("Paste your own");
    const drop = async (title, text) => {
      const { x, y, width, height } = await app.box(title).boundingBox();
      const send = ([x, y, text]) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "dropped.yaml"));
        const options = { dataTransfer, bubbles: true, cancelable: true };
        const target = document.elementFromPoint(x, y);
        return ["dragover", "drop"].map((type) => target.dispatchEvent(new DragEvent(type, options)));
      };
      // A browser drops only where `dragover` is cancelled, and opens the file unless `drop` is.
      assert.deepEqual(await page.evaluate(send, [x + width / 2, y + height - 4, text]), [false, false]);
    };
    await drop("Applied config", gateway);
    await shows(app.verdict, "creates the object");
    await app.click("Schema");
    await drop("Schema", crd());
    await shows(app.row(".spec.listeners"), "keyed by name");
  });

  await t.test("a long run names its owner, a search starts at the top, and a filter outlasts its tab", async () => {
    await app.open({ steps: [apply("bulk", configMap(keys(300)))] });
    const [list, search] = [page.getByRole("listbox"), page.getByLabel("Search by path")];
    await list.evaluate((list) => list.scrollTo(0, 4000));
    await shows(app.row(".data.key-1205").locator(".owners"), "bulk");
    assert.ok(await app.row(".data.key-1205").locator(".owners").isVisible());
    await search.fill("data.key-11");
    await counts(app.rows, 101);
    await eventually(async () => assert.equal(await list.evaluate((list) => list.scrollTop), 0));
    await app.click(/^bulk \d/);
    for (const tab of ["Changes", "Ownership"]) await app.tab(tab);
    await counts(app.rows, 101);
    assert.equal(await search.inputValue(), "data.key-11");
    assert.equal(await app.button(/^bulk \d/).getAttribute("aria-pressed"), "true");
  });

  const [first, second] = conflict.steps;
  const taught = { lesson: "Two managers.", steps: [first, { ...second, note: "This is refused." }] };
  const lesson = page.locator(".lesson");

  await t.test("a note goes with an edit to its step or an earlier one, and returns with Undo", async () => {
    await app.open(taught);
    await app.click(/^Force/);
    await shows(lesson, "the step's note is left out");
    await app.click("Undo");
    await shows(lesson, "This is refused.");
    await app.step(1);
    await app.paste("Applied config", configMap({ mode: "safe" }));
    await app.step(2);
    assert.doesNotMatch(await lesson.innerText(), /This is refused/);
    assert.doesNotMatch(await page.evaluate(() => Object.values(localStorage).join()), /This is refused/);
    await app.click("Keep the notes");
    await shows(lesson, "This is refused.");
  });

  await t.test("a hidden lesson can be brought back", async () => {
    await app.click("Hide the lesson");
    await counts(lesson, 0);
    await app.click("Show the lesson");
    await shows(lesson, "Two managers.");
  });

  const manager = "a-very-long-name-of-a-field-manager-".repeat(3);
  const crowded = { steps: Array.from({ length: 30 }, (_, at) => apply(manager + at, configMap(keys(40)))) };
  const isCut = (locator) => locator.evaluate((element) => element.scrollWidth > element.clientWidth);

  await t.test("on a laptop, many steps and long names leave room for the editors and a selected field", async () => {
    await page.setViewportSize({ width: 1366, height: 650 });
    await app.open({ ...taught, ...crowded });
    assert.ok((await heightOf(page.locator(".timeline"))) < 70);
    assert.ok((await heightOf(app.box("Applied config").locator(".editor"))) >= 6 * 19);
    await eventually(async () => {
      const { x, width } = await page.locator(".step[aria-current]").boundingBox();
      assert.ok(x >= 0 && x + width <= 1366);
    });

    await app.click("Examples");
    await page.getByRole("link", { name: "An autoscaler owns replicas" }).click();
    await app.row(".spec.replicas").click();
    const { y, height } = await app.box("Applied config").boundingBox();
    assert.ok(y + height <= 650);
    await shows(page.locator(".field"), "History");
    assert.ok((await heightOf(page.getByRole("listbox"))) >= 8 * 20);
  });

  await t.test("and an object of a deploy opens with its fixes in view", async () => {
    await app.turnTo("?example=helm-3-to-helm-4");
    await page.locator("button.object").first().click();
    const fix = await page.locator(".fixes button").first().boundingBox();
    const verdict = await page.locator(".verdict").boundingBox();
    assert.ok(fix.y + fix.height <= verdict.y + verdict.height);
    await app.turnTo("?example=autoscaler-owns-replicas");
  });

  await t.test("on a phone, nothing is cut off, and controls take a finger", async () => {
    await page.setViewportSize({ width: 360, height: 740 });
    await app.choose("Method", "kubectl apply --server-side");
    const spare = await page.getByLabel("Method").evaluate((select) => {
      const pen = Object.assign(new OffscreenCanvas(1, 1).getContext("2d"), { font: getComputedStyle(select).font });
      return select.clientWidth - pen.measureText(select.value).width;
    });
    assert.ok(spare >= 16, `${spare} pixels are left for the arrow`);
    const low = await page
      .locator("button:not(.textual, .skip), select, input:not([type=checkbox]), summary")
      .evaluateAll((all) =>
        all.filter((one) => one.checkVisibility() && one.offsetHeight < 44).map((one) => one.outerHTML),
      );
    assert.deepEqual(low, []);

    await app.tab("Compare methods");
    const caption = page.locator("caption p");
    const { x, width } = await caption.boundingBox();
    assert.ok(x + width <= 360 && !(await isCut(caption)));
    await app.open(crowded);
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
    assert.ok((await heightOf(page.locator(".timeline"))) < 130);
  });

  await t.test("and Tab goes down the page", async () => {
    await app.open(conflict);
    await app.button("+ Step").focus();
    let last = 0;
    for (let presses = 0; !(await hasFocus(app.editor("Applied config"))); presses++) {
      await page.keyboard.press("Tab");
      const [top, bottom] = await page.evaluate(() => {
        const { top, bottom } = document.activeElement.getBoundingClientRect();
        return [top + scrollY, bottom + scrollY];
      });
      assert.ok(presses < 60 && bottom > last, `press ${presses} goes up the page`);
      last = top;
    }
  });
});

test("the first answer needs no CodeMirror, which then takes over what has been typed", async (t) => {
  const { page } = await site.visitor(t);
  const held = new Promise((resolve) => page.route("**/editor-*.js", resolve));
  await page.goto(`${site.url}?example=autoscaler-owns-replicas).`);
  const config = page.getByRole("textbox", { name: "Applied config" });
  await shows(page.locator(".verdict h2"), "Refused: 1 conflict");
  await config.fill((await config.inputValue()).replace("replicas: 2", "replicas: 7"));
  await shows(page.locator(".verdict h2"), /^Accepted/);

  await (await held).continue();
  await counts(page.locator("textarea"), 0);
  await page.keyboard.insertText("# here");
  await shows(page.locator(".cm-focused"), /replicas: 7.*# here\s*$/s);
});
