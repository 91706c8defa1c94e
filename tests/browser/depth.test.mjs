// A worker has the smallest stack that the engine meets, and the engine for browsers has the largest frames.
import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { CASES } from "../explain/large.mjs";
import { launchChromium, ROOT, sendFrom, serve } from "./harness.mjs";

const DEEP = Object.keys(CASES).filter((name) => /deep|inside|limit|each level/.test(name));

const WORKER = `
  import * as engine from "/pkg/browser.js";
  import { CASES, prepare } from "/explain/large.mjs";
  await engine.init();
  const endOf = (name) => {
    try {
      return prepare(engine, CASES[name]())(true).status?.code;
    } catch (error) {
      return error.name;
    }
  };
  postMessage(${JSON.stringify(DEEP)}.map((name) => [name, endOf(name)]));`;

test("the deepest inputs are explained in a worker", async (t) => {
  const [pkg, cases] = [sendFrom(join(ROOT, "pkg"), "/pkg/"), sendFrom(join(ROOT, "tests/explain"), "/explain/")];
  const site = await serve((request, response) => {
    if (request.url === "/") return response.end("<!doctype html><link rel=icon href=data:,>");
    if (request.url === "/worker.js") return response.setHeader("content-type", "text/javascript").end(WORKER);
    return (request.url.startsWith("/pkg/") ? pkg : cases)(request, response);
  });
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), site.close()]));
  const page = await browser.newPage();
  await page.goto(site.origin);
  const ends = await page.evaluate(
    () =>
      new Promise((resolve, reject) => {
        const worker = new Worker("/worker.js", { type: "module" });
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message));
      }),
  );
  assert.ok(DEEP.length > 10);
  assert.deepEqual(
    ends,
    DEEP.map((name) => [name, CASES[name]().code]),
  );
});
