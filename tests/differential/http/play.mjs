// Plays a sequence against one server, and gives its answers in a form that is the same for any.
import { setTimeout as sleep } from "node:timers/promises";
import { createCluster } from "fieldlens/cluster";
import { causesOf } from "../judge/causes.mjs";
import { widgets } from "./sequences.mjs";

/** Served by a real server alone. */
const UNSERVED = /^(bindings|componentstatuses)$|\/(?!status$|scale$|finalize$)/;
const AGE = /^(\d+[smhdy])+$/;

/** What one server has made up so far. Equal values get equal names, in the order in which they are met. */
class Side {
  #names = new Map();
  #seen = new Map();
  #lists = [];
  #token = "";

  #name(sort, value) {
    const key = `${sort} ${value}`;
    if (!this.#names.has(key)) this.#names.set(key, `${sort}-${this.#names.size}`);
    return this.#names.get(key);
  }

  /** Fills in `$uid`, `$version` and `$stale` of the object at a path, the last `$continue`, and `$listN`. */
  fill(text, path) {
    const { uid = "none", versions = [] } = this.#seen.get(path.split("?")[0]) ?? {};
    const words = { uid, version: versions.at(-1) ?? "1", stale: versions.at(-2) ?? "1", continue: this.#token };
    return text.replace(/\$list(\d+)|\$(\w+)/g, (all, step, word) => (step ? this.#lists[step] : (words[word] ?? all)));
  }

  learn({ method, path }, index, { metadata, kind }) {
    if (!metadata || kind === "Status") return;
    this.#lists[index] = metadata.resourceVersion;
    if (path.endsWith("limit=1")) this.#token = metadata.continue ?? "";
    if (!metadata.uid || path.includes("dryRun")) return;
    const key = path.split("?")[0].replace(/\/(status|scale)$/, "") + (method === "POST" ? `/${metadata.name}` : "");
    const versions = this.#seen.get(key)?.versions ?? [];
    this.#seen.set(key, { uid: metadata.uid, versions: [...new Set([...versions, metadata.resourceVersion])] });
  }

  #text(text) {
    return text
      .replace(/[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g, (uid) => this.#name("uid", uid))
      .replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, "time")
      .replace(/\b10\.96\.(?!0\.)\d+\.\d+/g, "address")
      .replace(/\b3(?!00[0-7]\d|0000|2767)[0-2]\d{3}\b/g, "port")
      .replace(/^made-\w{5}$/, "made")
      .replace(/(precondition|record|version:) \(?\d+\)?( \(\d+\))?/g, "$1 version");
  }

  plain(value, key, parent) {
    // As in the other comparisons, the order and repetition of causes and Go's dumps of values are left out.
    if (value?.kind === "Status" && value.details?.causes) {
      const causes = [...new Set(causesOf(value).map(({ text }) => this.#text(text)))].sort();
      const message = value.message.split(/(?<= is invalid| conflicts?):/)[0];
      return { ...value, message: this.#text(message), details: { ...value.details, causes } };
    }
    if (Array.isArray(value)) {
      const items = value.map((item) => this.plain(item, key));
      // These are in the order of their times, or of a Go map.
      const isUnordered = ["managedFields", "resources", "verbs", "conditions"].includes(key);
      const served = key === "resources" ? items.filter(({ name }) => !UNSERVED.test(name)) : items;
      return isUnordered ? served.sort((a, b) => (JSON.stringify(a) < JSON.stringify(b) ? -1 : 1)) : items;
    }
    if (typeof value === "object" && value !== null) {
      const keys = Object.keys(value).filter((name) => !["description", "storageVersionHash"].includes(name));
      return Object.fromEntries(keys.sort().map((name) => [name, this.plain(value[name], name, value)]));
    }
    // A list's version counts the writes to other objects too.
    if (key === "resourceVersion") return parent.uid ? this.#name("version", value) : "version";
    if (key === "continue") return value && "token";
    if (key === "cells" && AGE.test(value)) return "age";
    if (key === "nodePort" && value >= 30080) return "port";
    return typeof value === "string" ? this.#text(value) : value;
  }
}

/** `send(path, init)` gives `{ code, warnings, text }`. A real server `waits` where a step says so. */
export async function play({ steps, watches }, send, waits) {
  const [side, answers] = [new Side(), []];
  const ask = ({ method = "GET", path, body, type = "application/json", accept = "application/json" }) => {
    const text = typeof body === "object" ? JSON.stringify(body) : body;
    const headers = { "content-type": type, accept, "user-agent": "differential/1" };
    return send(side.fill(path, path), { method, headers, body: text && side.fill(text, path) });
  };
  for (const [index, step] of steps.entries()) {
    if (waits && step.wait) await sleep(step.wait);
    const { code, warnings, text } = await ask(step);
    const body = text.startsWith("{") ? JSON.parse(text) : { text };
    side.learn(step, index, body);
    answers.push({ code, warnings, body: side.plain(step.only ? body[step.only] : body) });
  }
  // A watch from version 0 starts from the server's cache, which may be a moment behind.
  if (waits) await sleep(1000);
  for (const { code, warnings, text } of await Promise.all(watches.map(ask))) {
    const events = text.split("\n").flatMap((line) => (line ? [JSON.parse(line)] : []));
    // When a plain bookmark comes is up to the server.
    const told = events.filter(({ type, object }) => type !== "BOOKMARK" || object.metadata.annotations);
    // The rest of a bookmark is the zero value of a Go type.
    const bare = ({ apiVersion, kind, metadata }) => ({ apiVersion, kind, metadata });
    for (const event of told) if (event.type === "BOOKMARK") event.object = bare(event.object);
    answers.push({ code, warnings, body: side.plain(told) });
  }
  return answers;
}

/** Like the real server, it has a past that no watch can go back to. */
export async function playInMemory(sequence, release) {
  const old = { apiVersion: "v1", kind: "Namespace", metadata: { name: "default", resourceVersion: "100" } };
  const cluster = await createCluster({ ...release, objects: [old, widgets("example.com")] });
  const send = async (path, init) => {
    const response = await cluster.fetch(path, init);
    return { code: response.status, warnings: response.headers.get("warning") ?? "", text: await response.text() };
  };
  return play(sequence, send, false).finally(cluster.close);
}

/** Each place at which two answers differ, as a line. */
export function differences(server, ours, path = "") {
  if (typeof server !== "object" || typeof ours !== "object" || !server || !ours) {
    const show = (value) => JSON.stringify(value)?.slice(0, 400);
    return server === ours ? [] : [`${path}: the server has ${show(server)}, and we have ${show(ours)}`];
  }
  return Object.keys({ ...server, ...ours }).flatMap((key) => differences(server[key], ours[key], `${path}/${key}`));
}

/** The first answer that differs, since the later ones follow from it. With `all`, each one. */
export function disagreements({ name, steps, watches }, server, ours, all = false) {
  const found = [...steps, ...watches].flatMap(({ method = "GET", path, body }, index) => {
    const lines = differences(server[index], ours[index]).slice(0, 5);
    const request = `${method} ${path} ${JSON.stringify(body)?.slice(0, 300) ?? ""}`;
    return lines.length > 0 ? [`${name}, step ${index}: ${request}\n  ${lines.join("\n  ")}`] : [];
  });
  return all ? found : found.slice(0, 1);
}
