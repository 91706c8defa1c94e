import assert from "node:assert/strict";
import { join } from "node:path";
import { apply } from "fieldlens";
import { ROOT, scratch, spawn } from "../package/support.mjs";

export const CLI = join(ROOT, "pkg/cli.js");

/** Runs the command line in a new folder. A file that is not text or bytes is a list of objects, written as JSON. */
export function cli(words, files = {}, options = {}) {
  const content = (file) => (Array.isArray(file) ? file.map((object) => JSON.stringify(object)).join("\n") : file);
  const folder = scratch(Object.fromEntries(Object.entries(files).map(([name, file]) => [name, content(file)])));
  const result = spawn(folder, [CLI, ...words.split(" ").filter(Boolean)], options);
  assert.doesNotMatch(result.stderr, /This is a bug/);
  return { ...result, output: result.stdout + result.stderr };
}

export const report = (words, files) => {
  const { stdout, stderr } = cli(`${words} -o json`, files);
  return JSON.parse(stdout || assert.fail(stderr));
};

/** The object as a cluster has it after one apply. */
export function stored(config, request = {}) {
  const outcome = apply({ manager: "helm", now: "2025-06-01T00:00:00Z", config, ...request });
  return outcome.object ?? outcome.text ?? assert.fail(outcome.status.message);
}

export const inNamespace = (namespace, object) => ({ ...object, metadata: { ...object.metadata, namespace } });
