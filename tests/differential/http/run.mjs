// Sends the same HTTP sequences to the real server and to a cluster in memory, and compares codes, bodies and events.
// Usage: tests/differential/http/run.sh [--seed N] [--sequences N] [--length N] [--kind KIND] [--record FILE]
import { rmSync } from "node:fs";
import { parseArgs } from "node:util";
import { until } from "../record/server.mjs";
import { appendRecording } from "../recording.mjs";
import { RELEASE } from "../release.mjs";
import { edgeSequences } from "./edges.mjs";
import { disagreements, play, playInMemory } from "./play.mjs";
import { encodings, protobufDisagreements } from "./protobuf.mjs";
import { senderTo } from "./real.mjs";
import { sequenceOf, widgets } from "./sequences.mjs";

const number = (value) => ({ type: "string", default: String(value) });
const { values } = parseArgs({
  options: {
    seed: number(1),
    sequences: number(44),
    length: number(80),
    kind: { type: "string" },
    record: { type: "string" },
  },
});
const [seed, count, length] = [values.seed, values.sequences, values.length].map(Number);
if (count > 80) throw new Error("one server has fixed node ports for 80 sequences at most");

const send = senderTo();
const definition = {
  method: "POST",
  headers: { "content-type": "application/json" },
  body: JSON.stringify(widgets("example.com")),
};
await send("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition);
await until("the CRD", async () => (await send("/apis/example.com/v1/widgets")).code === 200);

const [edges, found, recorded] = [edgeSequences(seed), [], []];
const waiting = [
  ...edges,
  ...Array.from({ length: count }, (_, index) => sequenceOf(seed, index, length, values.kind)),
];
const work = async () => {
  for (let sequence = waiting.shift(); sequence; sequence = waiting.shift()) {
    const answers = await play(sequence, send, true);
    found.push(...disagreements(sequence, answers, await playInMemory(sequence, RELEASE), edges.includes(sequence)));
    recorded.push({ ...RELEASE, sequence, answers });
  }
};
await Promise.all(Array.from({ length: 6 }, work));
const pairs = await encodings(send);
found.push(...(await protobufDisagreements(pairs, RELEASE)));

if (values.record) {
  rmSync(values.record, { force: true });
  const oneOfEachKind = [...new Map(pairs.map((pair) => [pair.path, pair])).values()];
  appendRecording(values.record, [{ ...RELEASE, pairs: oneOfEachKind }, ...recorded]);
}
const sum = (size) => recorded.reduce((total, one) => total + size(one), 0);
const events = sum(({ sequence, answers }) => answers.slice(sequence.steps.length).flatMap(({ body }) => body).length);
for (const one of found) console.log(`${one}\n`);
console.log(
  `${sum(({ sequence }) => sequence.steps.length)} requests, ${sum(({ sequence }) => sequence.watches.length)} watches with ${events} events,`,
  `and ${pairs.length} protobuf bodies: ${found.length} disagreements`,
);
process.exit(found.length > 0 ? 1 : 0);
