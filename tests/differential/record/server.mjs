// Talks to the throw-away server that tools/cluster.sh describes in the environment.
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { Agent, request } from "node:https";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const PATCH_TYPES = {
  apply: "application/apply-patch+yaml",
  merge: "application/merge-patch+json",
  json: "application/json-patch+json",
  strategic: "application/strategic-merge-patch+json",
};

const warningsIn = (response) =>
  (response.headersDistinct.warning ?? []).map((header) =>
    // Node reads headers as Latin-1, and the server writes UTF-8.
    Buffer.from(header, "latin1")
      .toString()
      .replace(/^299 - "|"$/g, "")
      .replace(/\\(.)/g, "$1"),
  );

export class Server {
  #agent;
  #free;
  #waiting = [];
  #documents = new Map();

  constructor(concurrency = 3) {
    const { KUBE_SERVER, KUBE_CA } = process.env;
    if (!KUBE_SERVER || !KUBE_CA)
      throw new Error("there is no server: run this under tools/cluster.sh, or pass --replay");
    // An idle connection is closed here first, so that no request meets the server closing it.
    this.#agent = new Agent({ keepAlive: true, timeout: 30_000, ca: readFileSync(KUBE_CA) });
    this.#free = concurrency;
  }

  close() {
    this.#agent.destroy();
  }

  /** Runs a task in its turn. Scenarios queue here, which spreads each one's writes over several seconds. */
  async inTurn(task) {
    if (this.#free-- <= 0) await new Promise((resume) => this.#waiting.push(resume));
    try {
      return await task();
    } finally {
      this.#free++;
      this.#waiting.shift()?.();
    }
  }

  async send(method, path, { body, patchType, accept = "application/json" } = {}) {
    const headers = {
      authorization: `Bearer ${process.env.KUBE_TOKEN}`,
      "content-type": PATCH_TYPES[patchType] ?? "application/json",
      accept,
    };
    for (let attempt = 0; ; attempt++) {
      const response = await new Promise((resolve, reject) => {
        request(process.env.KUBE_SERVER + path, { method, headers, agent: this.#agent }, resolve)
          .on("error", reject)
          .end(typeof body === "object" ? JSON.stringify(body) : body);
      });
      const [code, text] = [response.statusCode, await readText(response)];
      const answer = response.headers["content-type"]?.includes("json") ? JSON.parse(text) : { code, message: text };
      // 429 means that a custom resource's storage is still starting.
      if (code !== 429 || attempt === 100) return { ok: code < 300, code, answer, warnings: warningsIn(response) };
      await sleep(100);
    }
  }

  /** The object at a path, or null. */
  async read(path) {
    const { ok, code, answer } = await this.send("GET", path);
    if (!ok && code !== 404) throw new Error(`GET ${path}: ${answer.message}`);
    return ok ? answer : null;
  }

  /** The same, for a large document that does not change. */
  readOnce(path) {
    if (!this.#documents.has(path)) this.#documents.set(path, this.read(path));
    return this.#documents.get(path);
  }

  kubectl(args, input) {
    return new Promise((resolve, reject) => {
      const child = execFile("kubectl", [...args, "--filename=-"], (error, _, stderr) =>
        error && typeof error.code !== "number" ? reject(error) : resolve({ ok: !error, stderr }),
      );
      child.stdin.end(input);
    });
  }
}

export async function until(what, condition) {
  for (const deadline = Date.now() + 120_000; !(await condition()); await sleep(100)) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
  }
}
