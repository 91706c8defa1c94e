// A cluster that lasts as long as a test, and the real clients that `make test` has installed.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { createCluster } from "fieldlens/cluster";
import { PATCH } from "../differential/http/sequences.mjs";
import { ROOT, scratch } from "../package/support.mjs";

export { PATCH, widgets } from "../differential/http/sequences.mjs";

export const MAPS = "/api/v1/namespaces/default/configmaps";
export const WIDGETS = "/apis/example.com/v1/namespaces/default/widgets";
export const DEPLOYMENTS = "/apis/apps/v1/namespaces/default/deployments";

export function deployment(spec = {}, name = "web") {
  const labels = { app: name };
  const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: "app:1" }] } };
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: { name },
    spec: { selector: { matchLabels: labels }, template, ...spec },
  };
}

/** `send` gives the code and the parsed body, and `apply` a forced apply's. */
export async function clusterFor(test, options) {
  const cluster = await createCluster(options);
  test.after(cluster.close);
  const send = async (method, path, body, type = "application/json") => {
    const response = await cluster.fetch(path, {
      method,
      headers: { "content-type": type },
      body: body && JSON.stringify(body),
    });
    return { code: response.status, body: await response.json() };
  };
  const apply = (manager, collection, config) =>
    send("PATCH", `${collection}/${config.metadata.name}?fieldManager=${manager}&force=true`, config, PATCH.apply);
  const find = (kind, name) => cluster.objects().find((one) => one.kind === kind && one.metadata.name === name);
  return { ...cluster, send, apply, find };
}

/** The events of a watch, one at a time. */
export async function* eventsOf(response) {
  let rest = "";
  for await (const piece of response.body.pipeThrough(new TextDecoderStream())) {
    const lines = (rest + piece).split("\n");
    rest = lines.pop();
    yield* lines.map((line) => JSON.parse(line));
  }
}

/** A function that waits for the next line of a stream that matches. */
export function linesOf(stream) {
  const [lines, seen] = [createInterface({ input: stream })[Symbol.asyncIterator](), []];
  return async (pattern) => {
    for (let line = await lines.next(); !line.done; line = await lines.next()) {
      if (pattern.test(line.value)) return line.value;
      seen.push(line.value);
    }
    assert.fail(`No line matches ${pattern}:\n${seen.join("\n")}`);
  };
}

const TOOLS = process.env.FIELDLENS_TOOLS ?? join(ROOT, ".tools");
const PLACES = {
  kubectl: ["kube/bin/kubectl", "kubectl/bin/kubectl"],
  helm3: ["helm3/bin/helm"],
  helm4: ["helm4/bin/helm"],
};

/** Runs a client in a folder of its own, which is also its home, so that it sees no other kubeconfig. */
export function client(name, kubeconfig, files = {}) {
  const program = PLACES[name].map((place) => join(TOOLS, place)).find(existsSync);
  assert.ok(program, `${name} is missing: run tools/setup.sh kubectl helm`);
  const cwd = scratch({ kubeconfig, ...files });
  const start = (words, env) =>
    spawn(program, Array.isArray(words) ? words : words.split(" "), {
      cwd,
      env: { PATH: process.env.PATH, HOME: cwd, KUBECONFIG: join(cwd, "kubeconfig"), ...env },
    });
  /** All that it prints. It has to end with `code`. */
  const run = async (words, { code = 0, env } = {}) => {
    const child = start(words, env);
    const [stdout, stderr, [status]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, "close"),
    ]);
    assert.equal(status, code, `${name} ${words}\n${stdout}${stderr}`);
    return stdout + stderr;
  };
  return Object.assign(run, { start });
}
