// What a release lacks. Which release has which field, gate and API is from the real servers' tables.
import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, kubectlApply, lint, rehearse } from "fieldlens";
import { objectOf, thing, things } from "./support.mjs";

const object = (apiVersion, kind, rest) => ({ apiVersion, kind, metadata: { name: "x" }, ...rest });
const pod = (spec) => object("v1", "Pod", { spec: { containers: [{ name: "app", image: "app:1" }], ...spec } });
const send = (request) => apply({ manager: "a", explain: true, ...request });

function only(code, request) {
  const found = send(request).findings.filter((finding) => finding.code === code);
  assert.equal(found.length, 1);
  return { message: found[0].message, fixes: found[0].fixes.map((fix) => fix.request) };
}

test("a dropped field names the releases that keep it, and its gate", () => {
  const request = { config: pod({ hostnameOverride: "other" }), kubernetes: "1.34" };
  const { message, fixes } = only("not-applied", request);
  assert.match(message, /1\.35, 1\.36 and 1\.37.*HostnameOverride/);
  assert.deepEqual(fixes, [{ kubernetes: "1.35" }, { featureGates: "HostnameOverride=true" }]);
  for (const fix of fixes) assert.equal(send({ ...request, ...fix }).object.spec.hostnameOverride, "other");
});

test("a field that a later release has behind a gate needs both", () => {
  const config = pod({ volumes: [{ name: "data", emptyDir: { mode: 448 } }] });
  const { fixes } = only("undeclared-field", { config, kubernetes: "1.35" });
  assert.deepEqual(fixes.at(-1), { kubernetes: "1.37", featureGates: "EmptyDirVolumeMode=true" });
  assert.equal(send({ config, ...fixes.at(-1) }).object.spec.volumes[0].emptyDir.mode, 448);
});

test("a value that only a later release takes says so", () => {
  const config = object("v1", "Service", { metadata: { name: "1st" }, spec: { ports: [{ port: 80 }] } });
  const { message, fixes } = only("invalid-value", { config, kubernetes: "1.34" });
  assert.match(message, /1\.36 and 1\.37/);
  assert.deepEqual(fixes.at(-1), { kubernetes: "1.36" });
});

test("a field that no release has is blamed on none", () => {
  const { message, fixes } = only("undeclared-field", { config: pod({ hostnam: "a" }), kubernetes: "1.34" });
  assert.doesNotMatch(message, /Kubernetes 1\./);
  assert.ok(fixes.every((fix) => !fix.kubernetes));
});

test("an API that is not served is a 404 that says why", () => {
  for (const [apiVersion, kind, why] of [
    ["policy/v1beta1", "PodSecurityPolicy", /removed in 1\.25/],
    ["batch/v1beta1", "CronJob", /removed in 1\.25\. It has CronJob in batch\/v1\./],
    ["resource.k8s.io/v1beta1", "DeviceClass", /--runtime-config=resource\.k8s\.io\/v1beta1=true/],
    ["certificates.k8s.io/v1beta1", "ClusterTrustBundle", /--feature-gates=ClusterTrustBundle=true/],
    ["admissionregistration.k8s.io/v1", "MutatingAdmissionPolicy", /comes with 1\.36/],
    ["apps/v1", "Deploymnet", /spelling/],
  ]) {
    const request = { config: object(apiVersion, kind), kubernetes: "1.34" };
    const { status } = send(request);
    assert.deepEqual([status.code, status.reason], [404, "NotFound"], kind);
    assert.match(only("api-not-served", request).message, why);
    assert.match(kubectlApply(request).status.message, new RegExp(`no matches for kind "${kind}" in version`));
  }
});

test("each fix of such a 404 gets past it", () => {
  for (const [apiVersion, kind, count] of [
    ["resource.k8s.io/v1beta1", "DeviceClass", 2],
    ["certificates.k8s.io/v1beta1", "ClusterTrustBundle", 1],
    ["v1", "ConfigMpa", 1],
  ]) {
    const request = { config: object(apiVersion, kind, kind === "ConfigMpa" ? {} : { spec: {} }), kubernetes: "1.34" };
    const { fixes } = only("api-not-served", request);
    assert.equal(fixes.length, count, kind);
    for (const fix of fixes) assert.ok(send({ ...request, ...fix }).ok, kind);
  }
});

test("the most specific entry of the runtime config decides", () => {
  const config = object("resource.k8s.io/v1beta2", "DeviceClass", { spec: {} });
  const isServed = (runtimeConfig) => send({ config, runtimeConfig }).ok;
  assert.equal(isServed("api/beta=true"), true);
  assert.equal(isServed("resource.k8s.io/v1beta2=false,api/all=true"), false);
  assert.equal(isServed("resource.k8s.io/v1beta2=false,resource.k8s.io/v1beta2/deviceclasses=true"), true);
  assert.throws(() => isServed("resource.k8s.io/v9=true"), { code: "bad-option" });
});

test("a rehearsal has the fixes of a write for an API that is not served", () => {
  const budget = (apiVersion, kind) => object(apiVersion, kind, { spec: { minAvailable: 1 } });
  const cases = [
    [budget("policy/v1beta1", "PodDisruptionBudget"), /removed in 1\.25/, 1],
    [budget("policy/v1", "PodDisruptionBugdet"), /Check the spelling/, 1],
    [object("resource.k8s.io/v1beta2", "DeviceClass", { spec: {} }), /--runtime-config/, 2],
  ];
  for (const tool of ["kubectl", "helm3", "helm4", "argocd", "flux"]) {
    for (const [manifest, reason, count] of cases) {
      const request = { tool, release: "web", manifests: JSON.stringify(manifest), kubernetes: "1.36", explain: true };
      const { message, fixes } = rehearse(request).objects[0].findings.find(({ code }) => code === "object-refused");
      assert.match(message, reason, tool);
      assert.equal(fixes.length, count, tool);
      for (const fix of fixes) assert.ok(rehearse({ ...request, ...fix.request }).ok, `${tool}: ${fix.title}`);
    }
  }
});

test("a set of objects erases managedFields only before 1.37", () => {
  const item = objectOf({ name: { type: "string" } }, { "x-kubernetes-map-type": "atomic" });
  const schema = things({ refs: { type: "array", "x-kubernetes-list-type": "set", items: item } });
  for (const [kubernetes, erases] of Object.entries({ 1.36: true, 1.37: false })) {
    const ofWrite = only("set-of-objects", { schema, config: thing({ refs: [{ name: "a" }] }), kubernetes });
    for (const { message } of [ofWrite, ...lint(schema, { kubernetes })]) assert.equal(/erases/.test(message), erases);
  }
});
