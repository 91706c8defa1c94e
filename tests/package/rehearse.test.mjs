// What a rehearsal says, whatever the tool. Each tool's own rules are held to recordings of the real one.

import assert from "node:assert/strict";
import { test } from "node:test";
import { apply, InputError, kubectlApply, patch, rehearse } from "fieldlens";
import { configMap, crd, custom } from "./support.mjs";

const deployment = (image, spec) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    selector: { matchLabels: { app: "web" } },
    template: { metadata: { labels: { app: "web" } }, spec: { containers: [{ name: "web", image }] } },
    ...spec,
  },
});
const applied = (config) => kubectlApply({ config, serverSide: true }).object;
const edited = (live, data) => patch({ live, type: "merge", patch: { data }, manager: "kubectl-edit" }).object;
const effects = ({ objects }) => objects.map(({ name, effect }) => `${name} ${effect}`);
const codes = ({ findings }) => findings.map(({ code }) => code);
const yaml = (name, mode) =>
  `---\napiVersion: v1\nkind: ConfigMap\nmetadata: {name: ${name}}\ndata:\n  mode: ${mode} # why\n`;

test("the findings lead with what is overwritten, then what is refused, what restarts and what stays", () => {
  const [old, gone] = [configMap({ mode: "fast" }), configMap({}, "gone")];
  const answer = rehearse({
    tool: "kubectl",
    manifests: [deployment("web:2"), configMap({ mode: 1 }, "bad"), old],
    previous: [deployment("web:1"), old, gone],
    live: [applied(deployment("web:1")), edited(applied(old), { mode: "safe" }), applied(gone)],
    explain: true,
  });
  assert.equal(answer.ok, false);
  assert.deepEqual(effects(answer), ["web updated", "bad refused", "demo updated", "gone kept"]);
  assert.deepEqual(codes(answer), ["fields-taken", "object-refused", "pods-restart", "object-left-behind"]);
  assert.deepEqual(
    answer.objects.map(({ object, restartsPods }) => [object?.metadata.name, restartsPods]),
    [
      ["web", true],
      [undefined, false],
      ["demo", false],
      ["gone", false],
    ],
  );
});

test("Pods restart only for a new template that the controller is free to roll out", () => {
  const restarts = (config) =>
    rehearse({ tool: "kubectl", manifests: config, live: applied(deployment("web:1")) }).objects[0].restartsPods;
  const configs = [deployment("web:2"), deployment("web:1", { replicas: 5 }), deployment("web:2", { paused: true })];
  assert.deepEqual(configs.map(restarts), [true, false, false]);
});

for (const serverSide of [true, false]) {
  test(`a field of the last manifest that another tool's deploy leaves is named, with serverSide ${serverSide}`, () => {
    const previous = [configMap({ mode: "fast", legacy: "yes" }), deployment("web:1", { replicas: 1 })];
    const manifests = [configMap({ mode: "fast" }), deployment("web:1")];
    const live = rehearse({ tool: "helm3", release: "web", manifests: previous }).objects.map(({ object }) => object);
    const kept = (tool, options) =>
      rehearse({ tool, release: "web", live, previous, manifests, explain: true, ...options })
        .objects.flatMap(({ findings }) => findings)
        .filter(({ code }) => code === "field-kept")
        .map(({ path }) => path);
    assert.deepEqual(kept("argocd", { serverSide }), [".data.legacy"]);
    assert.deepEqual(kept("helm3"), []);
  });
}

for (const serverSide of [true, false]) {
  test(`each fix removes its finding when it is spread over the rehearsal, with serverSide ${serverSide}`, () => {
    const rehearsal = {
      tool: "kubectl",
      serverSide,
      manifests: [yaml("a", "x"), yaml("b", "x") + yaml("demo", "fast")],
      live: [edited(applied(configMap({ mode: "fast" })), { mode: "safe" })],
      explain: true,
    };
    const [finding] = rehearse(rehearsal).objects[2].findings;
    assert.deepEqual(
      [finding.code, finding.file, finding.line],
      [serverSide ? "conflict" : "fields-taken", "manifests[1]", 12],
    );
    assert.ok(finding.fixes.length > 0);
    for (const { title, request } of finding.fixes) {
      const again = rehearse({ ...rehearsal, ...request });
      assert.ok(again.ok && !codes(again.objects[2]).includes(finding.code), title);
      assert.equal(title.includes("--force-conflicts"), request.forceConflicts === true, title);
      if (request.manifests) assert.ok(request.manifests[1].startsWith(yaml("b", "x")), title);
    }
  });
}

test("a dump that matches nothing, a kind with no schema and another release are each said", () => {
  const answer = rehearse({
    tool: "kubectl",
    manifests: [custom("Box", {}, "a"), custom("Box", {}, "b")],
    live: applied(configMap({})),
    kubernetes: "v1.29.4-gke.100",
  });
  assert.deepEqual(codes(answer), ["nothing-live", "other-release"]);
  assert.deepEqual(codes({ findings: answer.caveats }), ["other-release", "no-schema"]);
  assert.equal(answer.kubernetes, "1.34");
});

test("an API that is not served is refused, and the other objects go on", () => {
  const manifests = [{ ...deployment("web:1"), apiVersion: "apps/v1beta2" }, configMap({})];
  const answer = rehearse({ tool: "kubectl", manifests, explain: true });
  assert.deepEqual(effects(answer), ["web refused", "demo created"]);
  assert.match(answer.objects[0].findings[0].message, /does not serve Deployment in apps\/v1beta2/);
});

test("kubectl cannot write a custom resource in the run that installs its CRD", () => {
  const manifests = [crd("Box", { size: { type: "integer", default: 3 } }), custom("Box", {})];
  const first = rehearse({ tool: "kubectl", manifests });
  assert.deepEqual(effects(first).at(-1), "demo refused");
  const second = rehearse({ tool: "kubectl", manifests, live: first.objects[0].object });
  assert.deepEqual(second.objects[1].object.spec, { size: 3 });
});

test("bad options and inputs are errors that name the cause", () => {
  const cases = [
    [{ tool: "helm" }, /`tool` must be one of/],
    [{ forceConflicts: true }, /only works with --server-side/],
    [{ force: true }, /given as `forceConflicts`/],
    [{ kubernetes: "new" }, /no Kubernetes version/],
    [{ manifests: "" }, /no object in manifests/],
    [{ manifests: [yaml("a", "x"), "a: b: c"] }, /^manifests\[1\], line 1, column 5/],
  ];
  for (const [members, message] of cases) {
    const run = () => rehearse({ tool: "kubectl", manifests: configMap({}), ...members });
    assert.throws(run, (error) => error instanceof InputError && message.test(error.message), String(message));
  }
});

test("a single write points to rehearse, and no fix of it strips the tool's metadata", () => {
  const metadata = {
    name: "demo",
    labels: { "app.kubernetes.io/managed-by": "Helm" },
    annotations: { "meta.helm.sh/release-name": "shop", "meta.helm.sh/release-namespace": "default" },
  };
  const installed = apply({ manager: "helm", config: { ...configMap({ mode: "fast" }), metadata } }).object;
  const request = { live: edited(installed, { mode: "safe" }), config: configMap({ mode: "fast" }), explain: true };
  const fixesAs = (manager) => apply({ ...request, manager }).findings.flatMap(({ fixes }) => fixes);
  assert.match(apply({ ...request, manager: "helm" }).findings.at(-1).message, /rehearse --tool helm4/);
  assert.deepEqual(fixesAs("helm"), []);
  assert.ok(fixesAs("me").length > 0);
});
