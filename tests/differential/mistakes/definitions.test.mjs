// Replays the real server's answers to faulty CRDs. To record those of one release again:
//   KUBERNETES=1.37 tools/cluster.sh node tests/differential/run.mjs --mistakes --kind CustomResourceDefinition \
//     --seed 7 --steps 900 --record tests/differential/mistakes/fixtures/definitions-1.37.jsonl.gz
import assert from "node:assert/strict";
import { test } from "node:test";
import * as engine from "fieldlens";
import { replay } from "../judge/replay.mjs";
import { readRecording } from "../recording.mjs";

/** This one is an error for a CRD that the server stores and then does not serve. */
const isRefusal = ({ severity, code, message }) =>
  severity === "error" && code !== "invalid-ca-bundle" && !message.includes("accepts the CRD");

for (const kubernetes of ["1.34", "1.37"]) {
  const cases = [...readRecording(new URL(`fixtures/definitions-${kubernetes}.jsonl.gz`, import.meta.url))];

  test(`a write of a faulty CRD is answered as by ${kubernetes}`, () => {
    const { passed, failures } = replay(engine, cases);
    assert.deepEqual(
      failures.map(({ name, turn, kind }) => `${name} step ${turn}: ${kind}`),
      [],
    );
    assert.ok(passed > 800);
  });

  test(`lint finds fault with just the CRDs that ${kubernetes} refuses to create`, () => {
    const creates = cases.flatMap(({ steps }) => steps.filter(({ op }) => op === "create"));
    const isRefused = (definition) => {
      try {
        return engine.lint(definition, { kubernetes }).some(isRefusal);
      } catch (error) {
        if (error.name !== "InputError") throw error;
        return true;
      }
    };
    const wrong = creates.filter(({ body, expect }) => isRefused(body) === expect.ok);
    assert.deepEqual(
      wrong.map(({ slip }) => slip),
      [],
    );
    assert.ok(creates.filter(({ expect }) => !expect.ok).length > 100);
  });
}

const FAULTY = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: pool.example.com
spec:
  group: example.com
  scope: namespaced
  names: {plural: pools, kind: Pool}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            properties:
              members:
                type: array
                x-kubernetes-list-type: map
                items: {type: object}
`;

test("lint places each refusal once, and its fixes mend them", () => {
  const found = engine.lint(FAULTY);
  assert.deepEqual(found.map(({ code, line }) => `${code} ${line}`).sort(), [
    "invalid-definition 17",
    "invalid-definition 4",
    "invalid-definition 7",
    "list-key-missing 19",
  ]);
  let mended = FAULTY;
  for (const _ of found) [mended] = [engine.lint(mended)[0].fixes[0].request.schema].flat();
  assert.deepEqual(engine.lint(mended), []);
  assert.equal(engine.create({ object: mended }).ok, true);
});

for (const [how, conversion] of [
  ["turns its webhook off", { strategy: "None" }],
  ["leaves out its conversion", undefined],
]) {
  test(`an injector's caBundle is named, and can be removed, when a CRD ${how}`, () => {
    const schema = { openAPIV3Schema: { type: "object" } };
    const definition = (conversion) => ({
      apiVersion: "apiextensions.k8s.io/v1",
      kind: "CustomResourceDefinition",
      metadata: { name: "pools.example.com" },
      spec: {
        group: "example.com",
        scope: "Cluster",
        names: { plural: "pools", kind: "Pool" },
        versions: [{ name: "v1", served: true, storage: true, schema }],
        ...(conversion && { conversion }),
      },
    });
    const webhook = { conversionReviewVersions: ["v1"], clientConfig: { service: { name: "a", namespace: "a" } } };
    const installed = engine.apply({ manager: "helm", config: definition({ strategy: "Webhook", webhook }) }).object;
    const patch = { spec: { conversion: { webhook: { clientConfig: { caBundle: "Cg==" } } } } };
    const live = engine.patch({ live: installed, manager: "injector", type: "merge", patch }).object;
    const request = { live, manager: "helm", config: definition(conversion), explain: true };
    const { ok, findings } = engine.apply(request);
    const [finding] = findings.filter(({ fixes }) => fixes.length);
    assert.equal(ok, false);
    assert.match(finding.message, /owned by "injector"/);
    assert.equal(engine.apply({ ...request, ...finding.fixes[0].request }).ok, true);
  });
}
