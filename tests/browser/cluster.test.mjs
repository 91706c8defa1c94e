// `fieldlens/cluster` in Chromium, on the engine for browsers.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { launchChromium, ROOT, sendFrom, serve } from "./harness.mjs";

/** A quick build gives browsers the whole of Node's engine. */
const isWhole = readFileSync(join(ROOT, "pkg/fieldlens.wasm")).includes("applyFiles");

test("a page writes, watches and reads the history with one engine, and is told what that engine lacks", async (t) => {
  const [files, fetched] = [sendFrom(join(ROOT, "pkg"), "/pkg/"), []];
  const site = await serve((request, response) => {
    fetched.push(request.url);
    return request.url === "/" ? response.end("<!doctype html><link rel=icon href=data:,>") : files(request, response);
  });
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), site.close()]));
  const page = await browser.newPage();
  await page.goto(site.origin);
  const { lacking, ...seen } = await page.evaluate(async () => {
    const [{ createCluster }, { owners }] = await Promise.all([import("/pkg/cluster.js"), import("/pkg/browser.js")]);
    const [cluster, path] = [await createCluster(), "/api/v1/namespaces/default/configmaps"];
    const event = (await cluster.fetch(`${path}?watch=1`)).body.getReader().read();
    const post = (type, body) =>
      cluster.fetch(path, { method: "POST", headers: { "content-type": type, "user-agent": "page/1" }, body });
    const created = await post("application/json", '{"metadata": {"name": "a"}, "data": {"a": "1"}, "odd": 1}');
    const refusals = [
      await cluster.fetch("/openapi/v3"),
      await cluster.fetch(path, { headers: { accept: "application/json;as=Table;v=v1;g=meta.k8s.io" } }),
      await post("application/vnd.kubernetes.protobuf", "k8s\0"),
    ];
    return {
      warning: created.headers.get("warning"),
      owner: owners({ live: await created.json() })[0].owners[0].manager,
      event: JSON.parse(new TextDecoder().decode((await event).value)).type,
      effect: cluster.history({ explain: true })[0].effect,
      listen: await cluster.listen().catch(({ message }) => message),
      lacking: refusals.map(({ status }) => status),
    };
  });
  assert.deepEqual(seen, {
    warning: '299 - "unknown field \\"odd\\""',
    owner: "page",
    event: "ADDED",
    effect: "created",
    listen: "`listen` needs Node. In a browser, use `fetch`.",
  });
  assert.deepEqual(lacking, isWhole ? [200, 200, 422] : [405, 406, 415]);
  assert.deepEqual(fetched.sort(), ["/", "/pkg/browser.js", "/pkg/cluster.js", "/pkg/fieldlens.wasm"]);
});
