// How Argo CD and Flux find their settings, what they say cannot be known, and their fixes. What they write is held to
// recordings in tests/differential/releases.

import assert from "node:assert/strict";
import { test } from "node:test";
import { create, kubectlApply, patch, rehearse } from "fieldlens";
import { configMap } from "./support.mjs";

const application = (spec, name = "shop") => ({
  apiVersion: "argoproj.io/v1alpha1",
  kind: "Application",
  metadata: { name, namespace: "argocd" },
  spec: { destination: { namespace: "default" }, ...spec },
});
const kustomization = (spec, name = "shop") => ({
  apiVersion: "kustomize.toolkit.fluxcd.io/v1",
  kind: "Kustomization",
  metadata: { name, namespace: "flux-system" },
  spec: { targetNamespace: "default", ...spec },
});
const SETTINGS = { argocd: application, flux: kustomization };
const withOptions = (...syncOptions) => application({ syncPolicy: { syncOptions } });

const deployed = (tool, manifests, settings = SETTINGS[tool]()) =>
  rehearse({ tool, manifests, live: [settings] }).objects.map(({ object }) => object);
const edited = (live, data) => patch({ live, type: "merge", patch: { data }, manager: "kubectl-edit" }).object;
const effects = ({ objects }) => objects.map(({ name, effect }) => `${name} ${effect}`);
const assumed = ({ findings }) => findings.flatMap(({ code, message }) => (code === "assumed" ? [message] : []));

/** The rehearsal after each fix of a finding, by the fix's title. */
function afterFixes(request, code) {
  const findings = rehearse({ ...request, explain: true }).objects.flatMap(({ findings }) => findings);
  const { fixes } = findings.find((finding) => finding.code === code);
  return fixes.map(({ title, request: change, command }) => ({
    title,
    command,
    answer: rehearse({ ...request, ...change }),
  }));
}
const afterFix = (request, code, title) =>
  afterFixes(request, code).find((fix) => title.test(fix.title)) ?? assert.fail(`${code} has no fix ${title}`);

for (const [tool, settings] of Object.entries(SETTINGS)) {
  test(`${tool}: of several settings, the name or the live objects choose, and otherwise it is an error`, () => {
    const [manifests, both] = [configMap({}), [settings(), settings({}, "other")]];
    const owner = (request) => JSON.stringify(rehearse({ tool, manifests, ...request }).objects[0].object.metadata);
    assert.throws(() => owner({ live: both }), /more than one \w+, such as .*other.*shop/);
    assert.match(owner({ live: both, release: "other" }), /"other/);
    assert.match(owner({ live: [...both, ...deployed(tool, manifests)] }), /"shop/);
  });

  test(`${tool}: settings among the manifests are read and not deployed, and none are said to be missing`, () => {
    const answer = rehearse({ tool, manifests: [settings(), configMap({})] });
    assert.deepEqual([effects(answer), assumed(answer)], [["shop skipped", "demo created"], []]);
    assert.match(assumed(rehearse({ tool, manifests: configMap({}) }))[0], /^No \w+ is among the inputs/);
  });

  test(`${tool}: pruning is started by the flag, and held off by an annotation`, () => {
    const live = [settings(), ...deployed(tool, [configMap({}), configMap({}, "old")])];
    const request = { tool, manifests: configMap({}), live };
    assert.ok(effects(afterFix(request, "object-left-behind", /^Delete it/).answer).includes("old deleted"));
    const { answer, command } = afterFix({ ...request, prune: true }, "object-pruned", /^Keep it/);
    assert.ok(effects(answer).includes("old kept"));
    assert.match(
      command,
      /^kubectl annotate --overwrite configmap\/old --namespace=default \S+=(disabled|Prune=false)$/,
    );
  });

  test(`${tool}: an immutable field is mended by re-creating the object`, () => {
    const frozen = (mode) => ({ ...configMap({ mode }), immutable: true });
    const request = { tool, manifests: frozen("safe"), live: [settings(), ...deployed(tool, frozen("fast"))] };
    assert.deepEqual(effects(afterFix(request, "immutable-field", /^Delete it/).answer), ["demo recreated"]);
  });

  test(`${tool}: a hotfix is overwritten with no conflict, unless the settings ignore it`, () => {
    const manifests = configMap({ mode: "fast" });
    const live = patch({
      live: deployed(tool, manifests)[0],
      type: "merge",
      patch: { data: { mode: "hot" } },
      manager: "ops",
    });
    const request = { tool, manifests, serverSide: true, live: [settings(), live.object] };
    assert.equal(rehearse(request).objects[0].object.data.mode, "fast");
    assert.equal(afterFix(request, "fields-taken", /`ignore/).answer.objects[0].object.data.mode, "hot");
  });
}

test("flags that a tool cannot follow, and settings of the wrong type, are errors", () => {
  const cases = [
    [{ tool: "flux", serverSide: false }, /always applies on the server/],
    [{ tool: "flux", forceConflicts: false }, /always forces/],
    [{ tool: "flux", replace: true }, /never replaces/],
    [{ tool: "flux", live: kustomization({ prune: "yes" }) }, /spec\.prune must be/],
    [{ tool: "argocd", serverSide: true, replace: true }, /does not go with/],
    [{ tool: "argocd", forceConflicts: true }, /Only a server-side apply/],
    [{ tool: "argocd", forceConflicts: false, live: withOptions("ServerSideApply=true") }, /always forces/],
    [{ tool: "argocd", takeOwnership: true }, /option of Helm's/],
  ];
  for (const [request, message] of cases)
    assert.throws(() => rehearse({ manifests: configMap({}), ...request }), message);
});

test("Flux removes what kubectl added, unless the manifest asks for a merge", () => {
  const manifests = configMap({ mode: "fast" });
  const request = { tool: "flux", manifests, live: edited(kubectlApply({ config: manifests }).object, { debug: "1" }) };
  assert.deepEqual(rehearse(request).objects[0].object.data, { mode: "fast" });
  const { answer } = afterFix(request, "fields-taken", /ssa: Merge/);
  assert.deepEqual(answer.objects[0].object.data, { debug: "1", mode: "fast" });
});

test("Flux says what its inventory has and the dump lacks", () => {
  const entries = [{ id: "_system__reader_rbac.authorization.k8s.io_ClusterRole", v: "v1" }];
  const live = { ...kustomization({ prune: true }), status: { inventory: { entries } } };
  assert.match(assumed(rehearse({ tool: "flux", manifests: configMap({}), live }))[0], /ClusterRole system:reader/);
});

test("Argo CD leaves Helm's fields, unless the Application names Helm as the manager to migrate", () => {
  const [manifests, settings] = [configMap({ mode: "fast" }), withOptions("ServerSideApply=true")];
  const ofHelm = create({ object: configMap({ mode: "fast", old: "1" }), manager: "helm" }).object;
  const synced = rehearse({
    tool: "argocd",
    manifests: configMap({ mode: "fast", old: "1" }),
    live: [settings, ofHelm],
  });
  const request = { tool: "argocd", manifests, live: [settings, synced.objects[0].object] };
  assert.equal(rehearse(request).objects[0].object.data.old, "1");
  assert.deepEqual(afterFix(request, "field-kept", /migration-manager/).answer.objects[0].object.data, {
    mode: "fast",
  });
});

test("Argo CD's annotation is too large for a client-side sync, and a sync option gets past that", () => {
  const request = { tool: "argocd", manifests: configMap({ big: "x".repeat(300_000) }), live: application() };
  assert.ok(afterFix(request, "last-applied-too-large", /sync-options: ServerSideApply=true/).answer.ok);
});

test("Argo CD says which jq expressions it cannot follow, and creates a missing destination", () => {
  const ignoreDifferences = [
    { kind: "ConfigMap", jqPathExpressions: [".data.a", '.data | with_entries(.key == "b")'] },
  ];
  const syncPolicy = { syncOptions: ["RespectIgnoreDifferences=true", "CreateNamespace=true"] };
  const live = application({ ignoreDifferences, syncPolicy, destination: { namespace: "shop" } });
  const answer = rehearse({ tool: "argocd", manifests: configMap({}), live });
  assert.deepEqual(effects(answer), ["shop created", "demo created"]);
  assert.match(assumed(answer).join("\n"), /^What the jq expression `.data \| with_entries.*\n.*Namespace shop/);
});
