// The tarball in a Next.js app with no configuration: on the server, at build time and in the page. See `make next`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { eventually, serve, shows, startSite } from "../../browser/harness.mjs";
import { embedded } from "../../embed/host.mjs";
import { CONFLICT, pack, project, ROOT, run, VERDICT, writeFiles } from "../support.mjs";

const folder = project(pack());
// Turbopack follows no link out of the project.
cpSync(join(ROOT, "tests/package/next/node_modules"), join(folder, "node_modules"), { recursive: true });
const [next, env] = [join(folder, "node_modules/next/dist/bin/next"), { NEXT_TELEMETRY_DISABLED: "1" }];
const site = await startSite();
after(() => site.stop());

const IMPORT = 'import * as fieldlens from "fieldlens";';
writeFiles(folder, {
  "app/layout.js": "export default ({ children }) => <html><body>{children}</body></html>;",
  "app/verdict/route.js": `${IMPORT} export function GET() { ${CONFLICT} return new Response(verdict); }`,
  "app/page.js": `${IMPORT} import Client from "./client.js";
    export default function Page() { ${CONFLICT} return <><p id="server">{verdict}</p><Client /></>; }`,
  "app/client.js": `"use client"; ${IMPORT} import "fieldlens/embed"; import { useEffect, useState } from "react";
    export default function Client() {
      const [text, setText] = useState("");
      useEffect(() => { fieldlens.init().then(() => { ${CONFLICT} setText(verdict); }); }, []);
      return <><p id="client">{text}</p><fieldlens-playground example="apply-with-no-schema" /></>;
    }`,
});

async function check(t, ...args) {
  const spare = await serve(() => {});
  spare.close();
  const words = [next, ...args, "--hostname", "127.0.0.1", "--port", new URL(spare.origin).port];
  const server = spawn(process.execPath, words, { cwd: folder, env: { ...process.env, ...env }, stdio: "ignore" });
  t.after(() => server.kill());
  assert.equal(await (await eventually(() => fetch(`${spare.origin}/verdict`))).text(), VERDICT);
  const { page } = await site.visitor(t);
  await page.goto(spare.origin, { timeout: 120_000 });
  for (const id of ["#server", "#client"]) await shows(page.locator(id), VERDICT);
  await shows((await embedded(page)).steps, "media");
}

for (const bundler of ["--turbopack", "--webpack"]) {
  test(`next build ${bundler}`, (t) => {
    rmSync(join(folder, ".next"), { recursive: true, force: true });
    run(folder, [process.execPath, next, "build", bundler], { env });
    return check(t, "start");
  });
}

test("next dev", (t) => check(t, "dev"));
