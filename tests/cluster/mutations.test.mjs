// A quick and seeded stand-in for the fuzz targets `http` and `protobuf`: no request stops the engine.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Random } from "../differential/generate/random.mjs";
import { readRecording } from "../differential/recording.mjs";
import { clusterFor, widgets } from "./support.mjs";

const [{ pairs }, ...played] = readRecording(new URL("../differential/http/recorded.jsonl.gz", import.meta.url));
const BYTES = [0, 1, 0x7f, 0x80, 0xff, ...Buffer.from('%&=,!()\\/"[{:-9')];
const NUMBERS = ["-1", "0", "9223372036854775807", "-9223372036854775808", "18446744073709551615", "1e400"];

function mutated(r, original) {
  const bytes = [...Buffer.from(original)];
  for (let left = r.int(1, 3); left > 0; left--) {
    const [at, from] = [r.int(0, bytes.length), r.int(0, bytes.length)];
    bytes.splice(
      at,
      r.pick([0, 1, 1, 1, 8]),
      ...r.pick([[r.int(0, 255)], [r.pick(BYTES)], [], bytes.slice(from, from + 12)]),
    );
  }
  return Buffer.from(bytes);
}

async function assertAnswers(cluster, path, init) {
  const response = await cluster.fetch(`https://cluster.invalid/${path.slice(1)}`, init);
  if (response.status < 400) await response.body.cancel();
  else assert.equal((await response.json()).code, response.status, path);
  return response.status;
}

test("damaged protobuf", async (t) => {
  const [cluster, r, codes] = [await clusterFor(t), new Random(1), new Set()];
  const headers = { "content-type": "application/vnd.kubernetes.protobuf" };
  for (let count = 0; count < 1000; count++) {
    const { path, protobuf } = r.pick(pairs);
    codes.add(
      await assertAnswers(cluster, path, {
        method: "POST",
        headers,
        body: mutated(r, Buffer.from(protobuf, "base64")),
      }),
    );
  }
  assert.ok([201, 400, 422].every((code) => codes.has(code)));
});

test("damaged URLs and bodies, which are then explained", async (t) => {
  const [cluster, r] = [
    await clusterFor(t, { objects: widgets("example.com"), garbageCollection: true }),
    new Random(2),
  ];
  const steps = played.flatMap(({ sequence }) => [...sequence.steps, ...sequence.watches]);
  const damaged = (text) =>
    r.chance(0.7) ? mutated(r, text).toString() : text.replace(/(?<=[=:])(\d+|\$\w+)/g, () => r.pick(NUMBERS));
  for (const { method = "GET", path, body, type = "application/json", accept = "*/*" } of steps) {
    const [text, headers] = [typeof body === "object" ? JSON.stringify(body) : body, { "content-type": type, accept }];
    await assertAnswers(cluster, path, { method, headers, body: text });
    await assertAnswers(cluster, damaged(path), { method, headers, body: text });
    if (text) await assertAnswers(cluster, path, { method, headers, body: damaged(text) });
  }
  const refused = cluster.history({ explain: true }).filter(({ effect }) => effect === "refused");
  assert.ok(refused.length > 100);
  assert.deepEqual(
    refused.filter(({ findings }) => findings[0]?.severity !== "error"),
    [],
  );
});
