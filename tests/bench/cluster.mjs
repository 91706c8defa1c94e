#!/usr/bin/env node
// The cluster in memory beside kube-apiserver with etcd: time until ready, applies a second, and memory over many writes.
// Usage, after `make package`: node tests/bench/cluster.mjs [--quick]
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { senderTo } from "../differential/http/real.mjs";
import { ROOT } from "./paths.mjs";
import { ms, table, target, times } from "./report.mjs";
import { median } from "./timing.mjs";

const isQuick = process.argv.includes("--quick");
const [ROUNDS, APPLIES, WRITES] = isQuick ? [1, 300, 20_000] : [3, 3000, 100_000];
const [OBJECTS, CLIENTS] = [1000, 4];
/** The history is full after 5,000 writes, and the allocator's gaps settle later. The second half may add nothing. */
const WARM = WRITES / 2;

/** Each prints one line of JSON as soon as it has somewhere to listen, and ends with its standard input. */
const SERVERS = {
  real: [
    join(ROOT, "tools/cluster.sh"),
    "sh",
    "-c",
    `echo "[\\"$KUBE_SERVER\\", \\"$KUBE_TOKEN\\", \\"$KUBE_CA\\"]"; cat`,
  ],
  ours: [
    process.execPath,
    "--input-type=module",
    "--eval",
    `const start = performance.now();
    const cluster = await (await import("fieldlens/cluster")).createCluster({ kubernetes: "1.34" });
    const created = performance.now() - start;
    const { url, token, ca } = await cluster.listen();
    console.log(JSON.stringify([url, token, ca, performance.now() - start, created]));
    process.stdin.resume().on("end", cluster.close);`,
  ],
};

/** The real server is timed from when both of its processes have been started, and ours from before Node is. */
async function start(name) {
  const [spawned, [command, ...args]] = [performance.now(), SERVERS[name]];
  const child = spawn(command, args, {
    cwd: ROOT,
    // Node would read a whole bundle of certificates before it starts.
    env: { ...process.env, KUBE_NO_WAIT: "1", NODE_EXTRA_CA_CERTS: undefined },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const ended = once(child, "close");
  const { value: line } = await createInterface({ input: child.stdout })[Symbol.asyncIterator]().next();
  if (!line) throw new Error(`the server "${name}" did not start`);
  const [[url, token, ca, inProcess = 0, created], announced] = [JSON.parse(line), performance.now()];
  for (; performance.now() - spawned < 180_000; await sleep(20)) {
    try {
      const send = senderTo({ url, token, ca: name === "real" ? readFileSync(ca) : ca });
      if ((await send("/readyz")).code !== 200) continue;
      const ready = performance.now() - (name === "real" ? announced : spawned);
      return {
        send,
        ready,
        created,
        withoutNode: inProcess + performance.now() - announced,
        stop: () => child.stdin.end() && ended,
      };
    } catch {
      // It has no certificate yet, or is not listening.
    }
  }
  throw new Error(`the server "${name}" did not become ready`);
}

/** The apply with this number, which creates or changes one of the Deployments. */
function applyOf(number) {
  const [name, labels] = [`web-${number % OBJECTS}`, { app: "web" }];
  const containers = [
    { name: "app", image: `app:${number}`, ports: [{ containerPort: 80 }], env: [{ name: "MODE", value: "fast" }] },
  ];
  const spec = {
    replicas: 2,
    selector: { matchLabels: labels },
    template: { metadata: { labels }, spec: { containers } },
  };
  const body = JSON.stringify({ apiVersion: "apps/v1", kind: "Deployment", metadata: { name }, spec });
  const headers = { "content-type": "application/apply-patch+yaml" };
  return [
    `/apis/apps/v1/namespaces/default/deployments/${name}?fieldManager=bench`,
    { method: "PATCH", headers, body },
  ];
}

async function appliesPerSecond(send, from, count, clients) {
  const start = performance.now();
  let next = from;
  const work = async () => {
    while (next < from + count) {
      const { code, text } = await send(...applyOf(next++));
      if (code > 201) throw new Error(text);
    }
  };
  await Promise.all(Array.from({ length: clients }, work));
  return (count / (performance.now() - start)) * 1000;
}

const rounds = { real: [], ours: [] };
for (let round = 0; round < ROUNDS; round++) {
  for (const name of Object.keys(SERVERS)) {
    const { send, stop, ...times } = await start(name);
    await appliesPerSecond(send, 0, Math.min(OBJECTS, APPLIES), 1);
    const [one, several] = [
      await appliesPerSecond(send, OBJECTS, APPLIES, 1),
      await appliesPerSecond(send, OBJECTS + APPLIES, APPLIES, CLIENTS),
    ];
    rounds[name].push({ ...times, one, several });
    await stop();
  }
}

// The engine's memory never shrinks, so its size is the most that has been needed.
let memory;
const { Instance } = WebAssembly;
WebAssembly.Instance = new Proxy(Instance, {
  construct(_, given) {
    const instance = new Instance(...given);
    memory ??= instance.exports.memory;
    return instance;
  },
});
const cluster = await (await import("fieldlens/cluster")).createCluster({ kubernetes: "1.34" });
const viaFetch = async (path, init) => {
  const response = await cluster.fetch(path, init);
  return { code: response.status, text: await response.text() };
};
const [rates, sizes] = [[], []];
for (let done = 0; done < WRITES; done += WRITES / 10) {
  rates.push(await appliesPerSecond(viaFetch, done, WRITES / 10, 1));
  sizes.push([memory.buffer.byteLength, process.memoryUsage.rss()]);
}

const of = (name, key) => median(rounds[name].map((one) => one[key]));
const comparisons = [
  ["Ready in the process, from the first import", "ready", of("ours", "created")],
  ["Ready over HTTPS, from a new Node process", "ready", of("ours", "ready")],
  ["Ready over HTTPS, from the first import", "ready", of("ours", "withoutNode")],
  ["Applies a second over HTTPS, one client", "one", of("ours", "one")],
  [`Applies a second over HTTPS, ${CLIENTS} clients`, "several", of("ours", "several")],
  ["Applies a second through `fetch`", "one", median(rates)],
].map(([what, key, ours]) => {
  const real = of("real", key);
  return key === "ready"
    ? { cells: [what, ms(real), ms(ours)], verdict: target(what, real / ours, 20, times, true) }
    : { cells: [what, Math.round(real), Math.round(ours)], verdict: target(what, ours / real, 5, times, true) };
});
const warm = sizes[WARM / (WRITES / 10) - 1];
const growth = (whose, index, limit) =>
  target(
    `${whose} memory after ${WRITES} writes, against that after ${WARM}`,
    sizes.at(-1)[index] / warm[index],
    limit,
    times,
  );

table(
  "The cluster in memory",
  ["", "kube-apiserver with etcd", "fieldlens"],
  comparisons.map(({ cells }) => cells),
);
table(
  `MB after so many writes to ${OBJECTS} Deployments`,
  ["", ...sizes.map((_, index) => ((index + 1) * WRITES) / 10)],
  ["The engine", "The process"].map((whose, index) => [whose, ...sizes.map((size) => Math.round(size[index] / 1e6))]),
);
// The size of a process also depends on when its garbage was last collected.
table(
  "The cluster's targets",
  ["Target", "Limit", "Measured", "Result"],
  [...comparisons.map(({ verdict }) => verdict), growth("The engine's", 0, 1.05), growth("The process's", 1, 1.25)],
);
