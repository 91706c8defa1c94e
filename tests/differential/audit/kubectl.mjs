import assert from "node:assert/strict";
import { run } from "../releases/command.mjs";

/** What a command that has to succeed prints. */
export async function succeed(running) {
  const { ok, stdout, stderr } = await running;
  assert.ok(ok, stderr);
  return stdout;
}

/** `words` is a list, or a text in which no word has a space. */
export function kubectl(words, input) {
  return succeed(run("kubectl", Array.isArray(words) ? words : words.trim().split(" "), { input }));
}
