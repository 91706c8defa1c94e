// `audit()` on the owners of live objects. tests/differential/audit runs its repairs on a real server.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { apply, audit } from "fieldlens";
import { configMap, custom } from "../package/support.mjs";
import { after, applies, appliesClientSide, creates, deployment, found, inContainer, patches } from "./support.mjs";

const WEB = '.spec.template.spec.containers[name="web"]';
const [plain, probed] = [deployment(), deployment({ livenessProbe: { httpGet: { port: 80 } } })];
const hotfix = patches("kubectl-edit", inContainer({ image: "web:2" }));
const debug = patches("kubectl-patch", inContainer({ env: [{ name: "DEBUG", value: "1" }] }));
const annotation = (key) => ({ metadata: { annotations: { [key]: "x" } } });
const restart = patches("kubectl-rollout", { spec: { template: annotation("kubectl.kubernetes.io/restartedAt") } });
const scales = (manager) => patches(manager, { spec: { replicas: 4 } }, { subresource: "scale", type: "merge" });
const partial = (spec) => ({ ...plain, spec });

const labelled = (object) => ({ ...object, metadata: { ...object.metadata, labels: { app: "web" } } });

function withOwners(live, change) {
  return { ...live, metadata: { ...live.metadata, managedFields: change(live.metadata.managedFields) } };
}
const without = (name, live) => withOwners(live, (all) => all.filter(({ manager }) => manager !== name));

test("a cluster in which real controllers have run has no finding", () => {
  const live = gunzipSync(readFileSync(new URL("healthy.json.gz", import.meta.url)));
  const { managers, findings, script, objects } = audit({ live, kubernetes: "1.34" });
  assert.deepEqual([findings, script], [[], ""]);
  assert.ok(objects > 150);
  const roles = Object.fromEntries(managers.map(({ manager, role }) => [manager, role]));
  assert.deepEqual(
    [roles.helm, roles["kubectl-create"], roles["kube-controller-manager"]],
    ["deployer", "person", "controller"],
  );
});

const HEALTHY = {
  "a restart and an autoscaler": () => after(applies("helm", plain), restart, scales("keda")),
  "a controller's annotation": () =>
    after(appliesClientSide(plain), patches("operator", annotation("example.com/seen"))),
  "a controller that applies one field": () =>
    after(creates("helm", plain), applies("tuner", partial({ minReadySeconds: 5 }))),
  "a controller that fills in an empty object": () =>
    after(creates("helm", labelled(configMap())), applies("injector", configMap({ ca: "1" }))),
  "a controller that adds as much as the tool has": () =>
    after(appliesClientSide(configMap({ a: "1" })), applies("injector", configMap({ ca: "1" }))),
  "a pull policy that was the default for an earlier tag": () =>
    after(applies("ci", deployment({ image: "web:latest" })), applies("ci", plain)),
  "two appliers that divide an object": () =>
    after(applies("a", configMap({ a: "1" })), applies("b", configMap({ b: "1" }))),
  "a change by hand to what was made by hand": () => after(creates("kubectl-create", plain), hotfix),
  "a Secret with both data and stringData": () =>
    after(applies("ci", { ...configMap({ a: "eA==" }), kind: "Secret", stringData: { b: "y" } })),
};
for (const [name, live] of Object.entries(HEALTHY)) {
  test(`${name}: no finding`, () => assert.deepEqual(found({ live: live() }), []));
}

/** The live object, its findings, and its manifests. */
const FAULTY = {
  "Helm's entry after Argo CD": [
    () => after(creates("helm", plain), applies("argocd-controller", plain)),
    ["warning stale-owner .spec.selector"],
  ],
  "client-side apply's entry, with a probe that the applier has dropped": [
    () => after(appliesClientSide(probed), applies("ci", plain)),
    [`warning stale-owner ${WEB}.livenessProbe`],
  ],
  "client-side apply under another name": [
    () => after(appliesClientSide(probed, "jenkins"), applies("ci", plain)),
    [`warning stale-owner ${WEB}.livenessProbe`],
  ],
  "Helm's entry, with a probe that the next manifest drops": [
    () => after(creates("helm", probed), applies("argocd-controller", probed)),
    [`warning stale-owner ${WEB}.livenessProbe`],
    plain,
  ],
  "a pipeline that has changed all that it took from client-side apply": [
    () =>
      after(appliesClientSide(configMap({ a: "1", b: "1" })), applies("ci", configMap({ a: "2" }), { force: true })),
    ["warning stale-owner .data.b"],
  ],
  "a pipeline that shares only a label with Helm": [
    () => after(creates("helm", labelled(configMap())), applies("ci", labelled(configMap()))),
    ["warning stale-owner .metadata.labels.app"],
  ],
  "a hotfix that the manifest has caught up with": [
    () => after(applies("ci", plain), hotfix, applies("ci", deployment({ image: "web:2" }))),
    [`warning stale-owner ${WEB}.image`],
  ],
  "Flux and Argo CD": [
    () => after(applies("kustomize-controller", plain), applies("argocd-controller", plain)),
    ["warning two-deployers .spec.selector"],
  ],
  "kubectl over Helm 4": [
    () => after(applies("helm", plain), appliesClientSide(deployment({ image: "web:2" }))),
    ["warning two-deployers"],
  ],
  "Helm over a pipeline": [
    () => after(applies("ci", plain), patches("helm", inContainer({ image: "web:2" }))),
    ["warning two-deployers"],
  ],
  "two pipelines on one field": [
    () => after(applies("a", configMap({ a: "1", x: "1" })), applies("b", configMap({ b: "1", x: "1" }))),
    ["warning two-deployers .data.x"],
  ],
  "Flux, with a patch of what Helm deploys": [
    () => after(creates("helm", plain), applies("kustomize-controller", partial({ minReadySeconds: 5 }))),
    ["warning two-deployers"],
  ],
  "a hotfix, with no manifest": [() => after(applies("helm", plain), hotfix), [`warning changed-by-hand ${WEB}.image`]],
  "a hotfix and an addition, with the manifest": [
    () => after(applies("helm", plain), hotfix, debug),
    [`warning changed-by-hand ${WEB}.image`, `note changed-by-hand ${WEB}.env`],
    plain,
  ],
  "an addition, with the last-applied annotation": [
    () => after(appliesClientSide(plain), debug),
    [`note changed-by-hand ${WEB}.env`],
  ],
  "kubectl scale": [
    () => after(applies("helm", deployment({}, { replicas: 2 })), scales("kubectl")),
    ["warning changed-by-hand .spec.replicas"],
  ],
  "a variable whose owner is gone": [
    () => without("kubectl-patch", after(applies("ci", plain), debug)),
    [`note unowned-field ${WEB}.env[name="DEBUG"]`],
  ],
  "an owner in a built-in version that is gone": [
    () =>
      withOwners(after(applies("ci", plain)), (all) =>
        all.map((one) => ({ ...one, apiVersion: "extensions/v1beta1" })),
      ),
    ["warning owner-in-removed-version .metadata.managedFields"],
  ],
};
for (const [name, [make, expected, manifests]] of Object.entries(FAULTY)) {
  test(`${name}: it is found, and each fix removes its finding`, () => {
    const live = make();
    assert.deepEqual(found({ live, manifests }), expected);
    for (const [index, { fixes }] of audit({ live, manifests }).findings.entries()) {
      assert.ok(fixes.length > 0);
      for (const { request } of fixes) assert.deepEqual(found({ manifests, ...request }), expected.toSpliced(index, 1));
    }
  });
}

test("a fix says what the next apply then removes, and that apply removes no more", () => {
  const live = after(creates("helm", probed), applies("ci", plain));
  const [{ title, request }] = audit({ live }).findings[0].fixes;
  assert.equal(
    title,
    `Drop the entry of "helm", and give the rest to "ci" · its next apply removes ${WEB}.livenessProbe, and so restarts its Pods`,
  );
  assert.deepEqual(request.live.spec, live.spec);
  assert.deepEqual(
    apply({ live: request.live, manager: "ci", config: plain }).object.spec,
    after(applies("ci", plain)).spec,
  );
});

test("an object that another tool has taken from a Helm release is still in that release", () => {
  const released = { ...plain, metadata: { ...plain.metadata, ...annotation("meta.helm.sh/release-name").metadata } };
  const codes = (heir) =>
    audit({ live: after(creates("helm", released), applies(heir, plain)) }).findings.map(({ code }) => code);
  assert.deepEqual([codes("argocd-controller"), codes("helm")], [["two-deployers", "stale-owner"], ["stale-owner"]]);
  const { script } = audit({ live: after(creates("helm", released), applies("ci", plain)) });
  assert.match(script, /does not take it out of the Helm release "x"\nkubectl patch/);
});

test("a hotfix that the manifest now has is no finding, however it is spelled", () => {
  const limit = (cpu) => ({ resources: { limits: { cpu } } });
  const live = after(creates("helm", plain), patches("kubectl-edit", inContainer(limit("1"))));
  assert.deepEqual(found({ live, manifests: deployment(limit("1000m")) }), []);
});

test("the script has one guarded patch for an object, and comments out what needs a decision", () => {
  const live = after(creates("helm", plain), appliesClientSide(probed), applies("argocd-controller", plain), debug);
  const { script, findings, managers } = audit({ live });
  assert.deepEqual(
    findings.map(({ code }) => code),
    ["changed-by-hand", "stale-owner", "stale-owner"],
  );
  const guard = `[{"op":"test","path":"/metadata/resourceVersion","value":"${live.metadata.resourceVersion}"}`;
  const commands = script.split("\n").filter((line) => line.includes("kubectl patch"));
  assert.deepEqual(
    commands.map((line) => [line[0], line.includes(guard)]),
    [
      ["k", true],
      ["#", true],
    ],
  );
  assert.deepEqual(findings[0].object, { apiVersion: "apps/v1", kind: "Deployment", namespace: "prod", name: "web" });
  const { fields, ...helm } = managers.find(({ manager }) => manager === "helm");
  assert.deepEqual(helm, {
    manager: "helm",
    role: "deployer",
    objects: 1,
    applied: 0,
    findings: 1,
    lastWrite: "2025-06-01T00:00:00Z",
  });

  const { resourceVersion, ...metadata } = live.metadata;
  assert.doesNotMatch(audit({ live: { ...live, metadata } }).script, /kubectl patch/);
});

test("the script leaves a Secret's keys to a decision", () => {
  const secret = (data) => ({ ...configMap(data), kind: "Secret" });
  const live = after(creates("helm", secret({ a: "eA==", generated: "eQ==" })), applies("ci", secret({ a: "eA==" })));
  assert.match(audit({ live }).script, /removes \.data\.generated\n# kubectl patch/);
});

test("the script hands values only to an applier that shares more than it lacks", () => {
  const runs = (data) => {
    const live = after(creates("helm", configMap({ a: "1", b: "1", c: "1" })), applies("kubectl", configMap(data)));
    return /^kubectl patch/m.test(audit({ live }).script);
  };
  assert.deepEqual([runs({ a: "1" }), runs({ a: "1", b: "1" })], [false, true]);
});

test("a name or a key cannot add a line to the script", () => {
  const thing = (spec) => custom("Thing", spec);
  const live = after(
    creates("helm", thing({ a: 1, b: 1, "x\ntouch pwned\n'": 1 })),
    applies("ci", thing({ a: 1, b: 1 })),
  );
  const lines = audit({ live })
    .script.split("\n")
    .filter((line) => line && !line.startsWith("#"));
  assert.deepEqual(
    lines.map((line) => line.split(" ")[0]),
    ["failed=0", "kubectl", "exit"],
  );
});

test("missing managedFields are one finding for a dump, or one for each object that should have them", () => {
  const erased = withOwners(after(creates("helm", plain)), () => undefined);
  const account = { apiVersion: "v1", kind: "ServiceAccount", metadata: { name: "default", resourceVersion: "1" } };
  assert.deepEqual(found({ live: [erased, account] }), ["warning managed-fields-missing"]);
  const live = [erased, account, after(applies("ci", configMap({ a: "1" })))];
  assert.deepEqual(found({ live }), ["warning managed-fields-missing .metadata.managedFields"]);
});

test("oversized and unreadable managedFields are findings", () => {
  const live = after(applies("ci", configMap({ a: "1" })));
  const crowded = withOwners(live, ([one]) =>
    Array.from({ length: 3000 }, (_, n) => ({ ...one, manager: `run-${n}` })),
  );
  assert.deepEqual(found({ live: crowded }), ["warning managed-fields-oversized .metadata.managedFields"]);
  const damaged = withOwners(live, ([one]) => [{ ...one, operation: "Guess" }]);
  assert.deepEqual(found({ live: damaged }), ["warning invalid-managed-fields"]);
});

test("what cannot be audited is said", () => {
  const things = ["a", "b"].map((name) => after(applies("ci", custom("Thing", { a: 1 }, name))));
  assert.deepEqual(found({ live: things }), ["note no-schema"]);
  const live = after(applies("ci", plain));
  assert.deepEqual(found({ live: { ...live, apiVersion: "apps/v1beta2" } }), ["warning api-not-served"]);
  assert.deepEqual(found({ live: [live, live, { ...live, status: { replicas: 1 } }] }), ["warning defined-twice"]);
  assert.throws(() => audit({ live: "" }), { code: "empty-input" });
  assert.throws(() => audit({ live: "a: b" }), { code: "missing-identity" });
});

test("a fix names the map that the next apply prunes whole, with what nobody owns in it", () => {
  const annotations = { "meta.helm.sh/release-name": "web", "example.com/team": "shop" };
  const live = after(creates("helm", { ...plain, metadata: { ...plain.metadata, annotations } }), applies("ci", plain));
  const [{ title, request }] = audit({ live }).findings.find(({ code }) => code === "stale-owner").fixes;
  assert.match(title, /its next apply removes \.metadata\.annotations( |$)/);
  assert.equal(apply({ live: request.live, manager: "ci", config: plain }).object.metadata.annotations, undefined);
});
