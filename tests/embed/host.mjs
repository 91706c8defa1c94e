// Sites that use the package, served under a path prefix on an origin of their own.

import { Playground, sendFrom, serve } from "../browser/harness.mjs";

/** Serves a folder for as long as the test lasts, and returns its address and the paths that were asked for. */
export async function publish(test, folder, prefix = "/manual/") {
  const requested = [];
  const send = sendFrom(folder, prefix);
  const { origin, close } = await serve((request, response) => {
    requested.push(request.url.split("?")[0]);
    // As GitHub Pages does. A module script from another origin needs it.
    response.setHeader("access-control-allow-origin", "*");
    send(request, response);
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
