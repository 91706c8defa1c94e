// The `kubernetes` option and the server's flags on every function, and upgrade rehearsal. What each release does
// with these objects is what its real server does.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { apply, compare, create, extract, lint, loadSchema, owners, rehearse, replay } from "fieldlens";
import { autoscaler, configMap, crd, custom, GANG_POD, ROOT } from "./support.mjs";

const NEWEST = "1.37";
const GATE = "HPAConfigurableTolerance";
const tolerance = ({ object }) => object.spec.behavior.scaleUp.tolerance;
const codes = (all) => all.map(({ code }) => code);
const scenario = (head) => ({ version: 1, ...head, steps: [{ op: "create", object: autoscaler() }] });

test("a version is taken as kubectl prints it, and one that is not modelled gets the nearest", () => {
  for (const [kubernetes, release, caveats] of [
    [undefined, "1.34", []],
    ["1.35", "1.35", []],
    ["v1.36.4-gke.100", "1.36", []],
    ["Client Version: v1.34.3\nKustomize Version: v5.7.1\nServer Version: v1.36.8\n", "1.36", []],
    ["latest", NEWEST, []],
    ["1.29", "1.34", ["other-release"]],
    ["1.99", NEWEST, ["other-release"]],
  ]) {
    const outcome = create({ object: configMap({}), kubernetes });
    assert.deepEqual([outcome.kubernetes, codes(outcome.caveats)], [release, caveats]);
  }
});

test("every function refuses a server that cannot be", () => {
  const live = create({ object: configMap({}) }).object;
  const calls = [
    (server) => apply({ manager: "me", config: live, ...server }),
    (server) => compare({ live, config: configMap({}), ...server }),
    (server) => owners({ live, ...server }),
    (server) => extract({ live, manager: "me", ...server }),
    (server) => lint(crd("Box", {}), server),
    (server) => rehearse({ tool: "kubectl", manifests: configMap({}), ...server }),
    (server) => replay({ version: 1 }, server),
  ];
  for (const [server, message] of [
    [{ kubernetes: "new" }, /no Kubernetes version/],
    [{ kubernetes: 1.36 }, /must be a string/],
    [{ featureGates: "NoSuchGate=true" }, /no feature gate "NoSuchGate"/],
    [{ runtimeConfig: "apps/v1=perhaps" }, /neither/],
  ]) {
    for (const call of calls) assert.throws(() => call(server), { code: "bad-option", input: "request", message });
  }
});

test("a release and a gate each decide whether a field is kept", () => {
  const kept = (server) => tolerance(create({ object: autoscaler(), ...server }));
  assert.equal(kept({}), undefined);
  assert.equal(kept({ kubernetes: "1.35" }), "10m");
  assert.equal(kept({ featureGates: `${GATE}=true` }), "10m");
  assert.equal(kept({ kubernetes: "1.35", featureGates: `${GATE}=false` }), undefined);
  const live = create({ object: autoscaler({}) }).object;
  const { outcomes } = compare({ live, config: autoscaler(), force: true, kubernetes: "1.35" });
  assert.deepEqual(Object.values(outcomes).map(tolerance), Array(5).fill("10m"));
});

test("one loaded schema serves every release", () => {
  const schema = loadSchema(crd("Box", { size: { type: "integer", default: 3 } }));
  for (const kubernetes of ["1.37", "1.34", "1.35", "1.37"]) {
    const config = { ...custom("Box", {}), metadata: { name: "demo", finalizers: ["example.com/a"] } };
    const { object } = apply({ schema, manager: "me", config, kubernetes });
    assert.deepEqual(object.spec, { size: 3 });
    const paths = owners({ schema, live: object, kubernetes }).map(({ path }) => path);
    assert.ok(paths.includes('.metadata.finalizers[="example.com/a"]'), paths.join());
  }
  assert.deepEqual([crd("Box", {})].map(lint), [[]]);
});

test("a fix switches to a server that keeps the field, for a write and for a rehearsal", () => {
  const switching = ({ findings }) =>
    findings.flatMap(({ fixes }) => fixes).filter(({ request }) => request.kubernetes || request.featureGates);
  const request = { object: autoscaler(), explain: true };
  const rehearsal = { tool: "kubectl", manifests: autoscaler(), kubernetes: "1.34", explain: true };
  const ofWrite = switching(create(request)).map((fix) => create({ ...request, ...fix.request }));
  const ofRun = switching(rehearse(rehearsal).objects[0]).map(
    (fix) => rehearse({ ...rehearsal, ...fix.request }).objects[0],
  );
  for (const retries of [ofWrite, ofRun]) assert.deepEqual([...new Set(retries.map(tolerance))], ["10m"]);
});

test("a scenario names its server, and the caller's outranks it", () => {
  const play = (head, options) => {
    const [outcome] = replay(scenario(head), options);
    return [outcome.kubernetes, tolerance(outcome)];
  };
  assert.deepEqual(play({}), ["1.34", undefined]);
  assert.deepEqual(play({ kubernetes: "1.35" }), ["1.35", "10m"]);
  assert.deepEqual(play({ kubernetes: 1.35 }), ["1.35", "10m"]);
  assert.deepEqual(play({ featureGates: `${GATE}=true` }), ["1.34", "10m"]);
  assert.deepEqual(play({ kubernetes: "1.35" }, { kubernetes: "1.34" }), ["1.34", undefined]);
  assert.throws(() => replay("version: 1\nkubernetes: 1.40"), { code: "invalid-scenario", line: 2 });
});

test("a deploy step is answered as its scenario is, and not as the newest release", () => {
  const steps = [{ op: "deploy", tool: "kubectl", manifests: autoscaler() }];
  const play = (head) => replay({ version: 2, ...head, steps })[0];
  const kept = (head) => tolerance({ object: play(head).object.items[0] });
  assert.deepEqual([{}, { kubernetes: "1.36" }, { featureGates: `${GATE}=true` }].map(kept), [undefined, "10m", "10m"]);
  assert.deepEqual(codes(play({ kubernetes: "1.99" }).caveats), ["other-release"]);
  for (const version of [1, 2]) {
    const outcomes = replay(readFileSync(`${ROOT}/core/src/scenario/version-${version}.yaml`));
    assert.deepEqual([...new Set(outcomes.map(({ kubernetes }) => kubernetes))], ["1.34"]);
  }
  assert.equal(rehearse({ tool: "kubectl", manifests: configMap({}) }).kubernetes, NEWEST);
});

const upgraded = (manifests, kubernetes, upgradeTo, rest) =>
  rehearse({ tool: "kubectl", manifests, kubernetes, upgradeTo, ...rest }).upgrade;
const aspects = ({ differences }) => differences.map(({ aspect }) => aspect);

test("an upgrade shows the fields that end differently, and nothing of the other objects", () => {
  const { ok, kubernetes, differences } = upgraded([configMap({}), autoscaler()], "1.34", "v1.35.2");
  assert.deepEqual([ok, kubernetes], [true, "1.35"]);
  const path = ".spec.behavior.scaleUp.tolerance";
  const object = { kind: "HorizontalPodAutoscaler", namespace: "default", name: "demo" };
  assert.deepEqual(differences, [{ ...object, aspect: "field", path, after: "10m" }]);
  assert.deepEqual(upgraded(autoscaler(), "1.35", "1.36").differences, []);
  assert.equal(upgraded(autoscaler(), "1.35", undefined), undefined);
});

test("an upgrade shows another verdict, effect, warning or owner", () => {
  const gang = upgraded(GANG_POD, "1.35", "1.36");
  assert.deepEqual([gang.ok, aspects(gang), codes(gang.findings)], [false, ["verdict"], ["object-refused"]]);
  assert.match(gang.differences[0].after, /unknown field "spec.workloadRef"/);

  const live = apply({ manager: "kubectl", config: autoscaler() }).object;
  const [effect] = upgraded(autoscaler(), "1.34", "1.35", { live, serverSide: true }).differences;
  assert.deepEqual([effect.aspect, effect.before, effect.after], ["effect", "unchanged", "updated"]);

  const spec = { ports: [{ port: 80 }], externalIPs: ["192.0.2.1"] };
  const external = upgraded({ apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec }, "1.35", "1.36");
  assert.deepEqual(aspects(external), ["warning"]);
  assert.match(external.differences[0].after, /externalIPs/);

  // Up to 1.36, an update that cannot be tracked erases all owners.
  const refs = { type: "array", "x-kubernetes-list-type": "set" };
  refs.items = { type: "object", "x-kubernetes-map-type": "atomic", properties: { name: { type: "string" } } };
  const schema = crd("Box", { size: { type: "integer" }, refs });
  const box = apply({ schema, manager: "maker", config: custom("Box", { size: 1 }) }).object;
  const untracked = upgraded(custom("Box", { size: 1, refs: [{ name: "a" }] }), "1.36", "1.37", { schema, live: box });
  const size = untracked.differences.find(({ path }) => path === ".spec.size");
  assert.deepEqual([size.aspect, size.before, size.after], ["owners", undefined, ["maker"]]);
});

test("an upgrade keeps the server's flags, but for those that the other release does not know", () => {
  assert.deepEqual(upgraded(autoscaler(), "1.34", "1.35", { featureGates: `${GATE}=true` }).differences, []);
  const { findings } = upgraded(configMap({}), "1.35", "1.34", { featureGates: "GenericWorkload=false" });
  assert.match(findings[0].message, /1\.34 does not know GenericWorkload=false/);
  assert.deepEqual(codes(upgraded(configMap({}), "1.34", "1.99").caveats), ["other-release"]);
  assert.throws(() => upgraded(configMap({}), "1.34", "next"), { code: "bad-option" });
});
