// What an outcome says besides its object, and the redaction that callers can use.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { apply, patch, redact } from "fieldlens";
import { configMap, custom, ROOT, run, scratch } from "./support.mjs";

test("an outcome names its effect and its release", () => {
  const send = (mode, live, manager = "me") => apply({ manager, live, config: configMap({ mode }) });
  const created = send("fast");
  const metadata = { name: "demo", finalizers: ["example.com/hold"], deletionTimestamp: "2025-01-01T00:00:00Z" };
  const released = patch({
    live: { ...configMap({}), metadata },
    type: "merge",
    patch: { metadata: { finalizers: null } },
  });
  const outcomes = [
    created,
    send("fast", created.object),
    send("safe", created.object),
    send("safe", created.object, "you"),
    released,
  ];
  assert.deepEqual(
    outcomes.map(({ effect }) => effect),
    ["created", "unchanged", "updated", "refused", "deleted"],
  );
  assert.ok(outcomes.every(({ kubernetes }) => kubernetes === "1.34"));
});

test("caveats stand apart from the server's warnings, and among them too", () => {
  const { warnings, caveats } = apply({
    manager: "me",
    config: `${JSON.stringify(custom("Box", {})).slice(0, -1)}, "spec": {}}`,
  });
  assert.deepEqual(
    caveats.map(({ code }) => code),
    ["no-schema"],
  );
  assert.deepEqual(warnings, ['line 1: key "spec" already set in map', caveats[0].message]);
});

test("redacted inputs keep their form and their verdict", () => {
  const secret = (value) => ({
    apiVersion: "v1",
    kind: "Secret",
    metadata: { name: "db" },
    data: { key: btoa(value) },
  });
  const live = apply({ manager: "me", config: secret("hunter-old") }).object;
  const { inputs, values } = redact([live, JSON.stringify(secret("hunter-new"))]);
  assert.deepEqual([values, typeof inputs[0], typeof inputs[1]], [2, "object", "string"]);
  assert.doesNotMatch(JSON.stringify(inputs), new RegExp(btoa("hunter")));
  assert.equal(apply({ manager: "you", live: inputs[0], config: inputs[1] }).status.code, 409);
});

test("a caller that names the object's type gets at its members", () => {
  const folder = scratch({
    "tsconfig.json": JSON.stringify({
      compilerOptions: {
        ...{ strict: true, noEmit: true, module: "preserve", types: [] },
        paths: { fieldlens: [join(ROOT, "pkg/types/browser.d.ts")] },
      },
    }),
    "main.ts": `
      import { apply, type Effect, rehearse } from "fieldlens";
      interface Deployment { spec: { replicas: number } }
      const outcome = apply<Deployment>({ manager: "me", config: "" });
      export const replicas: number = outcome.ok ? outcome.object.spec.replicas : 0;
      export const facts: [Effect, string, string[]] = [outcome.effect, outcome.kubernetes, outcome.caveats.map((one) => one.code)];
      // @ts-expect-error The type has no such member.
      outcome.ok && outcome.object.spec.size;
      const rehearsal = { tool: "helm4", manifests: "" } as const;
      for (const { findings = [] } of rehearse(rehearsal).objects) rehearse({ ...rehearsal, ...findings[0]?.fixes[0]?.request });
    `,
  });
  assert.equal(run(folder, [join(ROOT, "node_modules/.bin/tsc")]), "");
});

test("an apply in another version than the last is a change if the way there and back respells a quantity", () => {
  // As on the real server.
  for (const [averageValue, time] of [
    ["128Mi", "2025-02-01T00:00:00Z"],
    ["5", "2025-01-01T00:00:00Z"],
  ]) {
    const send = (manager, version, live, spec, now = "2025-01-01T00:00:00Z") => {
      const config = {
        apiVersion: `autoscaling/${version}`,
        kind: "HorizontalPodAutoscaler",
        metadata: { name: "web" },
        spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 5, ...spec },
      };
      return apply({ manager, force: true, live, config, now }).object;
    };
    const metrics = [
      { type: "Pods", pods: { metric: { name: "load" }, target: { type: "AverageValue", averageValue } } },
    ];
    const live = send("other", "v2", send("me", "v1"), { metrics });
    const { managedFields } = send("me", "v2", live, {}, "2025-02-01T00:00:00Z").metadata;
    assert.equal(managedFields.find(({ manager }) => manager === "me").time, time);
  }
});
