// Replays recorded runs of real Helm 3 and 4, so it needs no server. To record others in their place:
//   make releases ARGS="--seed 4 --releases 12 --tool helm --save tests/differential/releases/fixtures/helm.jsonl.gz"
import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { readRecording } from "../recording.mjs";
import { replayRelease } from "./judge.mjs";

/** An engine that explains, and that insists on an error finding for each failure. */
const explaining = {
  rehearse(request) {
    const answer = engine.rehearse({ ...request, explain: true });
    const hasError = ({ findings }) => findings.some(({ severity }) => severity === "error");
    assert.equal(hasError(answer), !answer.ok);
    assert.ok(answer.objects.filter(({ status }) => status).every(hasError));
    return answer;
  },
};

for (const release of readRecording(new URL("fixtures/helm.jsonl.gz", import.meta.url))) {
  test(`${release.name} is rehearsed as Helm deployed it`, () => {
    assert.deepEqual(replayRelease(engine, release), []);
    assert.deepEqual(replayRelease(explaining, release), []);
  });
}
