// Drives a stock Firefox over Marionette, its own WebDriver port. Playwright needs a patched build, or commands that the
// ESR lacks.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { PATIENCE } from "./harness.mjs";

/** Each message is its length in bytes, a colon, and that much JSON. */
async function* messages(socket) {
  let buffer = Buffer.alloc(0);
  for await (const chunk of socket) {
    buffer = Buffer.concat([buffer, chunk]);
    for (let start = buffer.indexOf(":") + 1; start > 0; start = buffer.indexOf(":") + 1) {
      const end = start + Number.parseInt(buffer.toString("latin1", 0, start), 10);
      if (buffer.length < end) break;
      yield JSON.parse(buffer.subarray(start, end));
      buffer = buffer.subarray(end);
    }
  }
}

/** Starts Firefox for as long as the test lasts. Returns a function that sends it a WebDriver command. */
export async function startFirefox(test, executable) {
  const profile = await mkdtemp(join(tmpdir(), "fieldlens-firefox-"));
  await writeFile(join(profile, "user.js"), 'user_pref("marionette.port", 0);');
  const child = spawn(executable, ["--headless", "--marionette", "--no-remote", "--profile", profile], {
    stdio: "ignore",
    env: { ...process.env, HOME: profile },
  });
  const exit = once(child, "exit");
  test.after(async () => {
    child.kill();
    await exit;
    await rm(profile, { recursive: true, maxRetries: 5 });
  });

  let port = 0;
  while (!port) {
    if (await Promise.race([exit, setTimeout(50)])) throw new Error(`${executable} ended before it listened.`);
    port = Number(await readFile(join(profile, "MarionetteActivePort"), "utf8").catch(() => 0));
  }
  const socket = connect(port, "127.0.0.1");
  const replies = messages(socket);
  await replies.next();
  const send = async (command, parameters = {}) => {
    const json = JSON.stringify([0, 1, `WebDriver:${command}`, parameters]);
    socket.write(`${Buffer.byteLength(json)}:${json}`);
    const [, , error, result] = (await replies.next()).value;
    if (error) throw new Error(`${command}: ${error.message}`);
    return result?.value;
  };
  await send("NewSession", { timeouts: { implicit: PATIENCE } });
  return send;
}
