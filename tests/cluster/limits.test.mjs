// Who gets in, the stated limits, and clients that are slow or gone.
import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:https";
import { test } from "node:test";
import { connect } from "node:tls";
import { senderTo } from "../differential/http/real.mjs";
import { configMap, custom, ROOT, run } from "../package/support.mjs";
import { clusterFor, eventsOf, MAPS, WIDGETS, widgets } from "./support.mjs";

const JSON_BODY = { "content-type": "application/json" };
const large = (mark, name) => configMap({ text: String(mark).padEnd(900_000) }, name);

test("a listener takes only its own token, and nothing from a web page", async (t) => {
  const cluster = await clusterFor(t);
  const [{ url, token, ca }, other] = [await cluster.listen(), await cluster.listen()];
  assert.match(url, /^https:\/\/127\.0\.0\.1:\d+$/);
  const codeOf = async (headers, method = "GET") => {
    const [response] = await once(
      request(`${url}/version`, { ca, headers, method, servername: "localhost", agent: false }).end(),
      "response",
    );
    assert.equal(response.resume().headers["access-control-allow-origin"], undefined);
    return response.statusCode;
  };
  const authorization = `Bearer ${token}`;
  assert.equal(await codeOf({ authorization }), 200);
  for (const wrong of ["", "Bearer ", `Bearer ${other.token}`, `Bearer ${token}0`, token])
    assert.equal(await codeOf({ authorization: wrong }), 401);
  for (const header of [
    { origin: "https://example.com" },
    { "sec-fetch-site": "cross-site" },
    { host: "example.com" },
  ]) {
    assert.equal(await codeOf({ authorization, ...header }), 403);
    assert.equal(await codeOf(header, "OPTIONS"), 403);
  }
  await cluster.close();
  await assert.rejects(codeOf({ authorization }), { code: "ECONNREFUSED" });
});

test("a body past 3 MiB is refused, even one that never ends", async (t) => {
  const cluster = await clusterFor(t);
  const listener = await cluster.listen();
  const body = new ReadableStream({ pull: (controller) => controller.enqueue(new Uint8Array(1 << 16)) });
  assert.equal((await cluster.fetch(MAPS, { method: "POST", body, duplex: "half" })).status, 413);
  assert.equal(
    (await senderTo(listener)(MAPS, { method: "POST", headers: JSON_BODY, body: " ".repeat(4 << 20) })).code,
    413,
  );
  const endless = request(listener.url + MAPS, {
    method: "POST",
    ca: listener.ca,
    headers: { authorization: `Bearer ${listener.token}` },
  });
  endless.write(Buffer.alloc(4 << 20));
  assert.equal((await once(endless, "response"))[0].statusCode, 413);
  endless.on("error", () => {}).destroy();
});

test("an object that etcd would not take is refused, and the stored one stays", async (t) => {
  const cluster = await clusterFor(t, { objects: widgets("example.com") });
  const put = (size) => cluster.apply("one", WIDGETS, custom("Widget", { colour: "a".repeat(size) }));
  assert.equal((await put(1_500_000)).code, 201);
  const { code, body } = await put(1_600_000);
  assert.deepEqual([code, body.message], [500, "etcdserver: request is too large"]);
  assert.equal(cluster.find("Widget", "demo").spec.colour.length, 1_500_000);
});

test("there are at most 1,000 watches, and one that is cancelled or whose client has gone frees its place", async (t) => {
  const cluster = await clusterFor(t);
  const { url, token, ca } = await cluster.listen();
  const watch = () => cluster.fetch(`${MAPS}?watch=1`);
  const remote = request(`${url}${MAPS}?watch=1`, { ca, headers: { authorization: `Bearer ${token}` } }).end();
  await once(remote, "response");
  const open = await Promise.all(Array.from({ length: 999 }, watch));
  assert.deepEqual([open.at(-1).status, (await watch()).status], [200, 429]);
  await open[0].body.cancel();
  assert.deepEqual([(await watch()).status, (await watch()).status], [200, 429]);
  remote.on("error", () => {}).destroy();
  while ((await watch()).status === 429) await new Promise(setImmediate);
});

test("the past is bounded, and a client that reads or sends nothing holds up no other", async (t) => {
  const cluster = await clusterFor(t);
  const listener = await cluster.listen();
  const stall = (text) =>
    connect({ host: "127.0.0.1", port: new URL(listener.url).port, ca: listener.ca })
      .on("error", () => {})
      .write(text);
  const head = `HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${listener.token}\r\n`;
  stall(`GET ${MAPS}?watch=1 ${head}\r\n`);
  stall(`POST ${MAPS} ${head}Content-Length: 100\r\n\r\n{`);
  for (const name of ["a", "b"]) await cluster.send("POST", MAPS, configMap({}, name));
  const { metadata } = (await cluster.send("GET", `${MAPS}?limit=1`)).body;
  const idle = await cluster.fetch(`${MAPS}?watch=1&resourceVersion=${metadata.resourceVersion}`);
  const [send, keen] = [
    senderTo(listener),
    eventsOf(await cluster.fetch(`${MAPS}?watch=1&resourceVersion=${metadata.resourceVersion}`)),
  ];
  for (let count = 0; count < 40; count++) {
    assert.equal(
      (await send(`${MAPS}/a`, { method: "PUT", headers: JSON_BODY, body: JSON.stringify(large(count, "a")) })).code,
      200,
    );
    assert.equal((await keen.next()).value.object.data.text.trim(), String(count));
  }
  const { type, object } = JSON.parse(await idle.text());
  assert.deepEqual([type, object.code], ["ERROR", 410]);
  assert.equal((await cluster.send("GET", `${MAPS}?limit=1&continue=${metadata.continue}`)).code, 410);
  const sequences = cluster.history().map(({ sequence }) => sequence);
  assert.ok(sequences[0] > 20 && sequences.at(-1) === 42, String(sequences));
});

test("the memory of a cluster that is closed or dropped is used again", () => {
  const script = `
    import { setTimeout as sleep } from "node:timers/promises";
    import { createCluster } from "fieldlens/cluster";
    let memory;
    const { Instance } = WebAssembly;
    WebAssembly.Instance = function (...given) { const instance = new Instance(...given); memory = instance.exports.memory; return instance; };
    const objects = [..."abcd"].map((name) => ({ apiVersion: "v1", kind: "ConfigMap", metadata: { name }, data: { text: name.repeat(900_000) } }));
    const sizes = [];
    for (let round = 0; round < 16; round++) {
      await createCluster({ objects }).then((cluster) => (round < 8 ? cluster.close() : undefined));
      if (round >= 8) { await sleep(1); gc(); await sleep(1); }
      sizes.push(memory.buffer.byteLength);
    }
    console.log(JSON.stringify(sizes));`;
  const sizes = JSON.parse(run(ROOT, [process.execPath, "--expose-gc", "--input-type=module", "--eval", script]));
  assert.ok(sizes.at(-1) - sizes[1] < 10e6, String(sizes));
});
