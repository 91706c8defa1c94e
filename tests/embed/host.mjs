// Sites that use the package, served under a path prefix on an origin of their own.

import { readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import { Playground, serve } from "../browser/harness.mjs";

const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };

/** Serves a folder for as long as the test lasts, and returns its address and the paths that were asked for. */
export async function publish(test, folder, prefix = "/manual/") {
  const requested = [];
  const { origin, close } = await serve(async (request, response) => {
    const { pathname } = new URL(request.url, "http://localhost");
    requested.push(pathname);
    const name = pathname.slice(prefix.length) || "index.html";
    const body = pathname.startsWith(prefix) && (await readFile(join(folder, name)).catch(() => undefined));
    // As GitHub Pages does. A module script from another origin needs it.
    response.setHeader("access-control-allow-origin", "*");
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(name)] ?? "text/plain" }).end(body || "");
  });
  test.after(close);
  return { url: origin + prefix, requested };
}

/** Scrolls to the page's nth element, and waits for its playground. */
export async function embedded(page, index = 0) {
  const element = page.locator("fieldlens-playground").nth(index);
  await element.evaluate((element) => element.scrollIntoView());
  return Object.assign(await new Playground(element.frameLocator("iframe")).settled(), { element });
}
