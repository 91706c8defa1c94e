// What is live and not in the config is named with its holders on every apply, and a healthy object gets no finding.
import assert from "node:assert/strict";
import { test } from "node:test";
import { create, kubectlApply, rehearse } from "fieldlens";
import * as it from "./support.mjs";

const { applied, codes, configMap, deployment, explained, fixOf, objectOf, only, patched, service, thing, things } = it;
const string = { type: "string" };
const item = objectOf({ name: string, resources: objectOf({ cpu: string }) }, { required: ["name"] });
const atomic = { type: "array", items: item };
const keyed = { ...atomic, "x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": ["name"] };
const managers = ({ owners }) => (owners ?? []).map(({ manager }) => manager);

test("a list that a controller took by writing back an empty struct stays", () => {
  const schema = things({ setup: atomic, size: { type: "integer" } });
  const first = applied("gitops", thing({ size: 1, setup: [{ name: "a" }] }), { schema });
  const live = patched("operator", first, { spec: { setup: [{ name: "a", resources: {} }] } }, { schema });
  const finding = only(explained("gitops", thing({ size: 1 }), live, { schema }), "field-kept");
  assert.deepEqual([finding.path, managers(finding)], [".spec.setup", ["operator"]]);
  assert.match(finding.message, /atomic.*resources: \{\}/);
});

test("a Service stays headless on every later apply", () => {
  let live = applied("flux", service({ clusterIP: "None" }));
  for (const _ of [1, 2]) {
    const outcome = explained("flux", service(), live);
    assert.match(only(outcome, "field-kept").message, /^clusterIP .* stays headless/);
    live = outcome.object;
  }
});

test("an item that lost its owner when the list became keyed stays, on every apply", () => {
  const members = (...names) => thing({ members: names.map((name) => ({ name })) });
  let live = applied("team", members("a", "b"), { schema: things({ members: atomic }) });
  for (const _ of [1, 2]) {
    const outcome = explained("team", members("a"), live, { schema: things({ members: keyed }) });
    const finding = only(outcome, "field-kept");
    assert.deepEqual([finding.path, managers(finding)], ['.spec.members[name="b"]', []]);
    assert.match(finding.message, /nobody owns it/);
    live = outcome.object;
  }
});

const probe = { readinessProbe: { httpGet: { path: "/", port: 80 }, periodSeconds: 5 } };
const PROBE = '.spec.template.spec.containers[name="web"].readinessProbe';

test("a probe that stays is one finding, whoever writes", () => {
  const live = applied("ci", deployment(probe), {
    live: create({ manager: "helm", object: deployment(probe) }).object,
  });
  assert.equal(only(explained("ci", deployment(), live), "field-kept").path, PROBE);
  assert.equal(only(explained("helm", deployment(), live), "field-kept").path, PROBE);

  const edited = patched("kubectl-edit", kubectlApply({ config: deployment() }).object, deployment(probe), {
    type: "strategic",
  });
  const byKubectl = kubectlApply({ config: deployment(), live: edited, explain: true });
  const rehearsed = rehearse({ tool: "kubectl", manifests: deployment(), live: edited, explain: true }).objects[0];
  for (const finding of [byKubectl, rehearsed].map((outcome) => only(outcome, "field-kept"))) {
    assert.deepEqual([finding.path, managers(finding)], [PROBE, ["kubectl-edit"]]);
  }
});

test("many parts that stay are one finding, and a change each", () => {
  const extra = Object.fromEntries([..."bcdefgh"].map((key) => [key, "x"]));
  const live = patched("kubectl-edit", applied("ci", configMap({ a: "x" })), { data: extra });
  const outcome = explained("ci", configMap({ a: "x" }), live);
  assert.match(only(outcome, "field-kept").message, /"kubectl-edit" holds b, c, d, e, f and 2 more/);
  assert.equal(outcome.changes.filter(({ effect }) => effect === "kept").length, 7);
});

test("defaults, status and what controllers usually write give no finding", () => {
  const annotations = { "deployment.kubernetes.io/revision": "3" };
  let live = patched("kube-controller-manager", applied("ci", deployment(probe)), { metadata: { annotations } });
  live = patched("kube-controller-manager", live, { status: { replicas: 1 } }, { subresource: "status" });
  live = patched("autoscaler", live, { spec: { replicas: 4 } }, { subresource: "scale" });
  live = patched("backup", live, { metadata: { finalizers: ["example.com/a"], labels: { "example.com/a": "b" } } });
  const restart = { metadata: { annotations: { "kubectl.kubernetes.io/restartedAt": "now" } } };
  live = patched("kubectl-rollout", live, { spec: { template: restart } });
  const { findings, changes } = explained("ci", deployment(probe), live);
  assert.deepEqual([findings, changes], [[], []]);

  const exposed = applied("ci", service({ type: "NodePort" }));
  Object.assign(exposed.spec, { clusterIP: "10.0.0.7", clusterIPs: ["10.0.0.7"] });
  exposed.spec.ports[0].nodePort = 30080;
  assert.deepEqual(codes(explained("ci", service({ type: "NodePort" }), exposed)), []);
});

test("a second manager with a part of its own gets no finding", () => {
  const label = { apiVersion: "apps/v1", kind: "Deployment", metadata: { name: "web", labels: { audited: "yes" } } };
  const first = explained("auditor", label, applied("ci", deployment()));
  assert.deepEqual(codes(first), []);
  assert.deepEqual(codes(explained("auditor", label, first.object)), []);
});

test("a config under a name that owns nothing is told whose it may be", () => {
  const [config, live] = [configMap({ a: "1", b: "2" }), applied("deployer", configMap({ a: "1", b: "2", c: "3" }))];
  const finding = only(explained("pipeline", config, live), "manager-owns-nothing");
  assert.match(finding.message, /"deployer".* still holds data\.c/);
  const fix = fixOf(finding, 'Apply as "deployer" · also removes data.c');
  assert.deepEqual(explained(fix.request.manager, config, live).object.data, config.data);
  assert.deepEqual(managers(only(explained("deployr", configMap(), live), "manager-owns-nothing")), ["deployer"]);
});

test("two writers under one name are told so, and an edited config is not", () => {
  const live = applied("setup", configMap(undefined, { labels: { tier: "web" } }));
  const other = configMap(undefined, { annotations: { note: "x" } });
  const finding = only(explained("setup", other, live), "manager-shared");
  assert.match(finding.message, /removes labels\.tier/);
  assert.deepEqual(explained(finding.fixes[0].request.manager, other, live).object.metadata.labels, { tier: "web" });
  assert.deepEqual(codes(explained("ci", deployment(), applied("ci", deployment(probe)))), []);
});
