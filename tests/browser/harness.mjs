// Serves dist/ under a path prefix on loopback, and drives it in Chromium as a user would.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { deflateSync, inflateSync } from "node:zlib";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const PREFIX = "/some/prefix/";
/** Milliseconds by which each file and each job of the engine is late, so that a test which does not wait for one fails. */
const LAG = Number(process.env.LAG ?? 0);
/** How many milliseconds anything may take, on a machine that is also compiling. */
export const PATIENCE = 60_000;
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".mjs": "text/javascript",
  ".css": "text/css",
  ".wasm": "application/wasm",
  ".svg": "image/svg+xml",
};

/** The first of these programs that is on PATH. */
export function findProgram(...names) {
  const folders = process.env.PATH.split(delimiter);
  return names.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

/** The headless shell comes first, since a whole browser also draws its own controls for each visitor. */
const CHROMIUMS = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Runs in each page. A job waits for `lag` milliseconds, and for the promise `held` if a test has set one. */
function delayWorkers(lag) {
  const { postMessage } = Worker.prototype;
  Worker.prototype.postMessage = async function (message) {
    if (lag) await new Promise((resolve) => setTimeout(resolve, lag));
    await window.held;
    postMessage.call(this, message);
  };
}

export function launchChromium() {
  const executablePath = process.env.CHROMIUM || findProgram(...CHROMIUMS);
  assert.ok(executablePath, "Install Chromium, or set CHROMIUM to its executable.");
  // Where there is no GPU, emulating one takes nearly a third of a test's time.
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-software-rasterizer"] });
}

/** A server on a port of its own, and so an origin of its own. */
export async function serve(handler) {
  const server = createServer(handler);
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  const close = () => server.close().closeAllConnections();
  return { origin: `http://127.0.0.1:${server.address().port}`, close };
}

/** A handler that serves a folder's files under a path prefix. */
export function sendFrom(folder, prefix) {
  return async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    const name = pathname.slice(prefix.length) || "index.html";
    const body = pathname.startsWith(prefix) && (await readFile(join(folder, name)).catch(() => undefined));
    await sleep(LAG);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body || "");
  };
}

export async function serveSite() {
  assert.ok(existsSync(join(ROOT, "dist/index.html")), "Run `make site` first.");
  const { origin, close } = await serve(sendFrom(join(ROOT, "dist"), PREFIX));
  return { url: origin + PREFIX, close };
}

export async function startSite() {
  const [{ url, close }, browser] = await Promise.all([serveSite(), launchChromium()]);
  const viewport = { width: 1440, height: 900 };
  const arrive = async (errors, options) => {
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await browser.newContext({ viewport, permissions, ...options });
    context.setDefaultTimeout(PATIENCE);
    await context.addInitScript(delayWorkers, LAG);
    context.on("weberror", (error) => errors.push(error.error().message));
    return new Playground(await context.newPage(), url);
  };
  const regular = { errors: [], app: undefined };
  return {
    url,
    /** A new visitor, with no drafts. An uncaught error on any of their pages fails the test. */
    async visitor(test, options = {}) {
      const errors = [];
      const app = await arrive(errors, options);
      test.after(async () => {
        await app.page.context().close();
        assert.deepEqual(errors, []);
      });
      return app;
    },
    async visit(test, address = "", options = {}) {
      return (await this.visitor(test, options)).go(address);
    },
    /** The same in a page that the file's tests share, for a test that is not about loading. */
    async revisit(test, address = "", { colorScheme = "light", viewport: size = viewport } = {}) {
      test.after(() => assert.deepEqual(regular.errors.splice(0), []));
      const isFirst = !regular.app;
      regular.app ??= await arrive(regular.errors);
      const { app } = regular;
      await Promise.all([app.page.setViewportSize(size), app.page.emulateMedia({ colorScheme })]);
      if (isFirst) return app.go(address);
      await app.page.evaluate(() => {
        // A large draft is saved only now.
        dispatchEvent(new Event("pagehide"));
        localStorage.clear();
        document.documentElement.dataset.theme = "";
      });
      return app.turnTo(address);
    },
    async stop() {
      await browser.close();
      close();
    },
  };
}

/** The fragment of a link to a document, open at its last step. */
export function linkTo(document, step = (document.steps?.length ?? 1) - 1) {
  return `#v1.${deflateSync(JSON.stringify({ document, step })).toString("base64url")}`;
}

export function contentOf(link) {
  return JSON.parse(inflateSync(Buffer.from(link.split(/#v\d+\./)[1], "base64url")));
}

/** Retries an assertion until the page has caught up with it. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(25);
    }
  }
}

/** Waits until an element's text matches a pattern, or holds a string. */
export function shows(locator, expected) {
  return eventually(async () => {
    const text = (await locator.allInnerTexts()).join("\n");
    if (expected instanceof RegExp) assert.match(text, expected);
    else assert.ok(text.includes(expected), `${JSON.stringify(expected)} is not in:\n${text}`);
  });
}

export function counts(locator, expected) {
  return eventually(async () => assert.equal(await locator.count(), expected, `${locator}`));
}

export function hasFocus(locator) {
  return locator.evaluate((element) => element === document.activeElement);
}

/** A page or a frame that holds the playground. */
export class Playground {
  constructor(page, url) {
    Object.assign(this, { page, url });
    this.verdict = page.locator(".verdict h2");
    this.findings = page.locator(".finding");
    this.steps = page.locator(".step");
    this.rows = page.getByRole("listbox").getByRole("option");
    this.alert = page.getByRole("alert");
  }

  async go(address) {
    await this.page.goto("about:blank");
    await this.page.goto(address.startsWith("http") ? address : this.url + address);
    return this.settled();
  }

  /** Goes to a fragment without loading the page again. */
  follow(fragment) {
    return this.page.evaluate((fragment) => void location.assign(fragment), fragment);
  }

  /** Goes to an address as Back and Forward do, in a fraction of the time that loading the page takes. */
  async turnTo(address) {
    const last = await this.page.locator("#answer").elementHandle();
    await this.page.evaluate((url) => {
      history.pushState(null, "", url);
      dispatchEvent(new PopStateEvent("popstate"));
    }, new URL(address, this.url).href);
    await this.page.waitForFunction((last) => !last.isConnected, last);
    return this.settled();
  }

  open(document, step) {
    return this.turnTo(linkTo(document, step));
  }

  async settled() {
    await this.page.locator('main[aria-busy="false"]:not(:has(.editor > textarea))').waitFor();
    return this;
  }

  /** Does something while the engine gives no answer. */
  async withEngineHeld(action) {
    await this.page.evaluate(() => {
      window.held = new Promise((resolve) => Object.assign(window, { release: resolve }));
    });
    try {
      await action();
    } finally {
      await this.page.evaluate(() => window.release());
    }
    await this.settled();
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: typeof name === "string" });
  }

  async click(name) {
    await this.button(name).first().click();
    await this.settled();
  }

  async choose(label, option) {
    await this.page.getByRole("combobox", { name: label, exact: true }).selectOption({ label: option });
    await this.settled();
  }

  async step(number) {
    await this.steps.nth(number - 1).click();
    await this.settled();
  }

  /** Each step's sign, such as `✓✕`. */
  async fates() {
    return (await this.steps.locator(".sign").allInnerTexts()).join("");
  }

  tab(name) {
    return this.page.getByRole("tab", { name }).click();
  }

  box(title) {
    return this.page.getByRole("region", { name: `${title} box` });
  }

  editor(title) {
    return this.page.getByRole("textbox", { name: title, exact: true });
  }

  row(path) {
    return this.page.locator(`.row[data-path=${JSON.stringify(path)}]`);
  }

  /** Replaces a box's text by way of the clipboard. */
  async paste(title, text) {
    await this.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await this.editor(title).press("ControlOrMeta+a");
    await this.page.keyboard.press("ControlOrMeta+v");
    await this.settled();
  }

  /** Clicks a button, and returns what it put on the clipboard. */
  async copied(name) {
    await this.page.evaluate(() => navigator.clipboard.writeText(""));
    await this.button(name).first().click();
    return eventually(
      async () => (await this.page.evaluate(() => navigator.clipboard.readText())) || assert.fail(name),
    );
  }

  async downloaded(name) {
    const [download] = await Promise.all([this.page.waitForEvent("download"), this.button(name).click()]);
    return readFile(await download.path(), "utf8");
  }

  async upload(button, content) {
    const [chooser] = await Promise.all([this.page.waitForEvent("filechooser"), button.click()]);
    await chooser.setFiles({ name: "file.yaml", mimeType: "text/plain", buffer: Buffer.from(content) });
  }
}
