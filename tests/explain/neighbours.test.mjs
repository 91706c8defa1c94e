// Refusals that no one object of a release shows. The verdicts and messages are those of the real server and tools.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { test } from "node:test";
import { rehearse } from "fieldlens";
import { applied, configMap, only, service } from "./support.mjs";

const named = (name, spec) => ({ ...service(spec), metadata: { name, namespace: "default" } });
const onPort = (name, nodePort) => named(name, { type: "NodePort", ports: [{ port: 80, nodePort }] });
const effects = ({ objects }) => objects.map(({ effect }) => effect);
const byKubectl = (manifests, live = []) =>
  rehearse({ tool: "kubectl", manifests, live: live.map((one) => applied("kubectl", one)), serverSide: true });

test("no two Services get one node port or one cluster IP", () => {
  const atAddress = (name) => named(name, { clusterIP: "10.96.0.51", ports: [{ port: 80 }] });
  const balanced = { type: "LoadBalancer", externalTrafficPolicy: "Local", ports: [{ port: 80 }] };
  for (const [manifests, path, code, message] of [
    [
      [onPort("a", 30103), onPort("b", 30103)],
      '.spec.ports[port=80,protocol="TCP"].nodePort',
      422,
      'Service "b" is invalid: spec.ports[0].nodePort: Invalid value: 30103: provided port is already allocated',
    ],
    [
      [atAddress("a"), atAddress("b")],
      ".spec.clusterIP",
      422,
      'Service "b" is invalid: spec.clusterIPs: Invalid value: ["10.96.0.51"]: failed to allocate IP 10.96.0.51: provided IP is already allocated',
    ],
    [
      [onPort("a", 30163), named("b", { ...balanced, healthCheckNodePort: 30163 })],
      ".spec.healthCheckNodePort",
      500,
      "Internal error occurred: failed to allocate requested HealthCheck NodePort 30163: provided port is already allocated",
    ],
  ]) {
    const { ok, objects } = rehearse({ tool: "kubectl", manifests, explain: true });
    assert.deepEqual([ok, objects[1].status.code, objects[1].status.message], [false, code, message]);
    const finding = only(objects[1], "already-allocated");
    assert.equal(finding.path, path);
    assert.match(finding.message, /Service default\/a/);
  }
});

test("a node port is free once its Service has let go of it, and not before", () => {
  const live = [onPort("a", 30001), onPort("b", 30002)];
  assert.deepEqual(effects(byKubectl(live, live)), ["unchanged", "unchanged"]);
  assert.deepEqual(effects(byKubectl([onPort("a", 30003), onPort("b", 30001)], live)), ["updated", "updated"]);
  assert.deepEqual(effects(byKubectl([onPort("a", 30002), onPort("b", 30001)], live)), ["refused", "refused"]);
});

test("Helm cannot rename a Service that keeps its node port", () => {
  for (const tool of ["helm3", "helm4"]) {
    const previous = onPort("a", 30121);
    const live = rehearse({ tool, release: "r", manifests: previous }).objects[0].object;
    const { ok, objects } = rehearse({ tool, release: "r", manifests: onPort("b", 30121), previous, live });
    assert.equal(ok, false);
    assert.match(objects[0].status.message, /provided port is already allocated/);
  }
});

const annotated = (object, annotations) => ({ ...object, metadata: { ...object.metadata, annotations } });

/** Argo CD's second sync, after `between` has changed what the first one left. */
function resynced(first, manifests, between = (live) => live) {
  const sync = (request) =>
    rehearse({ tool: "argocd", release: "shop", namespace: "default", prune: true, ...request });
  return sync({ manifests, live: sync({ manifests: first }).objects.map(({ object }) => between(object)) });
}

test("Argo CD frees a node port for the next wave, and not within one", () => {
  const [old, taker] = [onPort("a", 31808), onPort("b", 31808)];
  assert.deepEqual(effects(resynced(old, taker)), ["deleted", "refused"]);
  assert.deepEqual(effects(resynced(old, [onPort("a", 31809), taker])), ["updated", "refused"]);

  const later = annotated(taker, { "argocd.argoproj.io/sync-wave": "1" });
  const finalizers = ["service.kubernetes.io/load-balancer-cleanup"];
  const held = (live) => ({ ...live, metadata: { ...live.metadata, finalizers } });
  assert.deepEqual(effects(resynced(old, later, held)), ["deleted", "created"]);
  assert.deepEqual(effects(resynced(old, [onPort("a", 31809), later])), ["updated", "created"]);
  assert.deepEqual(effects(resynced(old, [old, later])), ["unchanged", "refused"]);

  const forced = annotated(old, { "argocd.argoproj.io/sync-options": "Force=true,Replace=true" });
  assert.deepEqual(effects(resynced(old, forced)), ["recreated"]);
});

test("Argo CD does not prune the hook that has taken an object's place", () => {
  const { objects } = resynced(configMap({}), annotated(configMap({}), { "argocd.argoproj.io/hook": "PreSync" }));
  assert.deepEqual(effects({ objects }), ["recreated"]);
  assert.ok(objects[0].object);
});

/** Four ConfigMaps of that many kilobytes in all, which do not compress. */
const noise = (kilobytes) =>
  ["a", "b", "c", "d"].map((name) => {
    const bytes = createHash("shake128", { outputLength: kilobytes * 250 }).update(name);
    return configMap({ noise: bytes.digest("base64") }, { name });
  });

test("Helm writes nothing of a release that is too large for its Secret, and one that may be is noted", () => {
  const deployed = (tool, manifests) => rehearse({ tool, release: "r", manifests, explain: true });
  for (const tool of ["helm3", "helm4"]) {
    const failed = deployed(tool, noise(900));
    assert.deepEqual([failed.ok, ...new Set(effects(failed))], [false, "skipped"]);
    assert.match(only(failed, "release-blocked").message, /Too long: may not be more than 1048576 bytes.*1024 KiB/);

    // Helm refuses this one if the chart's templates spell it out, and not if they make it up.
    const large = deployed(tool, noise(400));
    assert.ok(large.ok);
    assert.match(only(large, "not-checked").message, /the chart's own files/);
  }
  const repetitive = ["a", "b"].map((name) => configMap({ text: "word ".repeat(150_000) }, { name }));
  assert.deepEqual(deployed("helm4", repetitive).findings, []);
});
