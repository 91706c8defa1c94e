// A fix says what the live object loses by it, and a rehearsal what goes whatever is written. The real server and tools
// do the same with these objects.
import assert from "node:assert/strict";
import { test } from "node:test";
import { rehearse } from "fieldlens";
import * as it from "./support.mjs";

const { applied, configMap, deployment, explained, fixOf, only, patched, thing, things, titles } = it;
const object = (apiVersion, kind, rest) => ({ apiVersion, kind, metadata: { name: "demo" }, ...rest });

test("a fix of a write that is refused before the merge says what it removes", () => {
  const secret = (password) => object("v1", "Secret", { data: { user: btoa("me"), password } });
  const limited = (memory) => deployment({ resources: { limits: { cpu: "1", memory } } });
  const guarded = (key) => deployment({ [key]: { runAsNonRoot: true } });
  for (const [good, bad, start, said] of [
    [secret(btoa("old")), secret("not base64!"), "Leave it out", /the live value is then removed$/],
    [limited("1Gi"), limited("1GB"), "Leave it out", /the live value is then removed · restarts its Pods$/],
    [guarded("securityContext"), guarded("securityContxt"), "Remove it", /also removes \S*securityContext/],
  ]) {
    const [finding] = explained("ci", bad, applied("ci", good)).findings;
    assert.match(fixOf(finding, start).title, said);
  }
});

test("a fix that loses nothing says nothing of a restart that the config asks for", () => {
  const config = deployment({ image: "web:2", comand: ["run"] });
  const [finding] = explained("ci", config, applied("ci", deployment())).findings;
  assert.equal(fixOf(finding, "Remove it").title, "Remove it");
});

test("a policy's port in quotes is unquoted, and leaving it out is said to match more", () => {
  const policy = (port) =>
    object("networking.k8s.io/v1", "NetworkPolicy", {
      spec: { podSelector: {}, ingress: [{ ports: [{ protocol: "TCP", port }] }] },
    });
  const [finding] = explained("ci", policy("80")).findings;
  assert.deepEqual(titles(finding), ["Write it without quotes", "Leave it out · more may then match"]);
  assert.deepEqual(finding.fixes[0].request.config, policy(80));
});

test("two fields of one name are told apart", () => {
  const resources = { limits: { memory: "1Gi" } };
  const containers = [{ name: "web", resources }];
  const live = patched(
    "kubectl-set",
    applied("ci", deployment()),
    { spec: { template: { spec: { containers } } } },
    { type: "strategic" },
  );
  const finding = only(
    explained("ci", deployment({ resources: { requests: { memory: "2Gi" } } }), live),
    "union-conflict",
  );
  assert.match(finding.message, /requests\.memory: "2Gi" and \S*limits\.memory: "1Gi"/);
  assert.match(finding.fixes[0].title, /^Remove \S*limits\.memory from/);
});

test("an object that has become a hook is not offered to be kept", () => {
  const marks = {
    labels: { "app.kubernetes.io/managed-by": "Helm" },
    annotations: { "meta.helm.sh/release-name": "web", "meta.helm.sh/release-namespace": "default" },
  };
  const request = {
    tool: "helm4",
    release: "web",
    previous: configMap({}),
    live: applied("helm", configMap({}, marks)),
  };
  const fixes = (manifests) =>
    rehearse({ ...request, manifests, explain: true })
      .objects.flatMap(({ findings }) => findings)
      .filter(({ code }) => code === "object-pruned")
      .map((finding) => titles(finding).length);
  assert.deepEqual(fixes(configMap({}, { name: "other" })), [1]);
  assert.deepEqual(fixes(configMap({}, { annotations: { "helm.sh/hook": "pre-upgrade" } })), [0]);
});

const terminating = (live) => ({
  ...live,
  metadata: { ...live.metadata, deletionTimestamp: "2025-01-01T00:00:00Z", finalizers: ["example.com/hold"] },
});
const deployed = (manifests, live) => rehearse({ tool: "kubectl", serverSide: true, manifests, live, explain: true });

test("a write to an object that is being deleted is warned of", () => {
  const { ok, objects } = deployed(configMap({}), terminating(applied("kubectl", configMap({}))));
  assert.deepEqual([ok, only(objects[0], "being-deleted").severity], [true, "warning"]);
});

test("a write into a Namespace that is being deleted is warned of", () => {
  const namespace = applied("ci", { apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } });
  const manifest = configMap({}, { namespace: "shop" });
  assert.deepEqual(deployed(manifest, namespace).objects[0].findings, []);
  assert.match(only(deployed(manifest, terminating(namespace)).objects[0], "being-deleted").message, /Namespace/);
});

test("while its CRD is being deleted, an update is warned of and nothing is created", () => {
  const definition = applied("ci", things({}));
  assert.ok(deployed(thing({}), definition).ok);
  const live = [terminating(definition), applied("kubectl", thing({}), { schema: definition })];
  assert.equal(only(deployed(thing({}), live).objects[0], "being-deleted").severity, "warning");
  const [refused] = deployed(thing({}), terminating(definition)).objects;
  assert.equal(only(refused, "being-deleted").severity, "error");
  assert.deepEqual(
    [refused.status.code, refused.status.message],
    [403, 'things.example.com "demo" is forbidden: create not allowed while custom resource definition is terminating'],
  );
});

test("kubectl sends no object with items at its top, whether it is given as text or as a value", () => {
  const stray = { ...configMap({}), items: [{ key: "a", path: "a" }] };
  for (const manifests of [stray, [stray], JSON.stringify(stray), JSON.stringify([stray])]) {
    assert.throws(() => deployed(manifests), { code: "not-an-object" });
  }
});

test("kubectl applies nothing that has only a generateName", () => {
  const [refused] = deployed({ ...configMap({}), metadata: { generateName: "m-" } }).objects;
  assert.equal(refused.status.message, "from m-: cannot use generate name with apply");
});

test("a fix inside an atomic value says what goes from it, and that more may match", () => {
  const balanced = (range) => it.service({ type: "LoadBalancer", loadBalancerSourceRanges: [range] });
  const policy = (spec) => object("networking.k8s.io/v1", "NetworkPolicy", { spec: { podSelector: {}, ...spec } });
  const admitting = (key) => policy({ ingress: [{ [key]: [{ podSelector: {} }], ports: [{ port: 80 }] }] });
  const routing = (host) =>
    object("networking.k8s.io/v1", "Ingress", { spec: { rules: [{ host }, { host: "b.test" }] } });
  const pod = (spec) => deployment({}, {}, spec);
  const tolerating = (key) => pod({ tolerations: [{ key, operator: "Exists" }] });
  for (const [good, bad, said] of [
    [balanced("10.0.0.0/8"), balanced("10.0.0.1"), "the live value is then removed"],
    [admitting("from"), admitting("form"), "also removes ingress[0].from"],
    [routing("a.test"), routing("A.test"), "the live value is then removed"],
    [policy({ policyTypes: ["Egress"] }), policy({ policyTypes: ["Outbound"] }), "the live value is then reset"],
    [pod({ nodeSelector: { disk: "ssd" } }), pod({ nodeSelector: { disk: "s d" } }), "the live value is then removed"],
    [tolerating("gpu"), tolerating("g p"), "the live value is then removed"],
  ]) {
    const { title } = explained("ci", bad, applied("ci", good)).findings[0].fixes.at(-1);
    assert.ok(title.includes(" · more may then match") && title.includes(said), title);
  }
});
