// Replays what `run.sh --sequences 11 --length 40 --record` kept of a real server's answers.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { readRecording } from "../recording.mjs";
import { releaseOf } from "../release.mjs";
import { disagreements, playInMemory } from "./play.mjs";
import { protobufDisagreements } from "./protobuf.mjs";

const [encoded, ...played] = readRecording(new URL("recorded.jsonl.gz", import.meta.url));

// Each watch lasts a second.
describe("a cluster answers as the real server did", { concurrency: true }, () => {
  for (const one of played) {
    test(one.sequence.name, async () => {
      assert.deepEqual(disagreements(one.sequence, one.answers, await playInMemory(one.sequence, releaseOf(one))), []);
    });
  }
});

test("each kind's protobuf comes to the same object as its JSON", async () => {
  assert.ok(encoded.pairs.length > 20);
  assert.deepEqual(await protobufDisagreements(encoded.pairs, releaseOf(encoded)), []);
});
