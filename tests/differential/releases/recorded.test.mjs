// Replays recorded releases of Argo CD, Flux and kubectl. To record others in their place:
// make releases ARGS="--seed 3 --releases 5 --tool argocd --tool flux --tool kubectl --save FILE"

import assert from "node:assert/strict";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import * as engine from "fieldlens";
import { readRecording } from "../recording.mjs";
import { replayRelease } from "./judge.mjs";

/** An engine that explains, and that insists on an error finding for each refusal. */
const explaining = {
  rehearse(request) {
    const answer = engine.rehearse({ ...request, explain: true });
    for (const { name, findings } of answer.objects.filter(({ status }) => status)) {
      assert.ok(
        findings.some(({ severity }) => severity === "error"),
        `nothing says why ${name} is refused`,
      );
    }
    return answer;
  },
};

for (const release of readRecording(fileURLToPath(new URL("fixtures/recorded.jsonl.gz", import.meta.url)))) {
  test(`${release.name} is rehearsed as it was deployed`, () => {
    assert.deepEqual(replayRelease(engine, release), []);
    assert.deepEqual(replayRelease(explaining, release), []);
  });
}
