// `fieldlens rehearse --from-cluster` with the real kubectl and Helm: each run is rehearsed as the manual says to, and then made.
// Usage: tools/cluster.sh node tests/differential/from-cluster.mjs
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { CLI } from "../cli/harness.mjs";
import { run } from "./releases/command.mjs";
import { helm } from "./releases/players/helm/command.mjs";

const folder = mkdtempSync(join(tmpdir(), "from-cluster-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const chart = join(folder, "chart");
const PASSWORD = "correct-horse-battery";

const named = (apiVersion, kind, name, rest) => ({ apiVersion, kind, metadata: { name }, ...rest });
const settings = (mode) => named("v1", "ConfigMap", "settings", { data: { mode } });
const login = named("v1", "Secret", "login", { stringData: { password: PASSWORD } });
const role = named("rbac.authorization.k8s.io/v1", "ClusterRole", "shop:reader", { rules: [] });
const claim = named("v1", "PersistentVolumeClaim", "data", {
  spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage: "1Gi" } } },
});
const goose = (size) => named("farm.example/v1", "Goose", "one", { spec: { size } });
// The plural cannot be guessed from the kind.
const geese = named("apiextensions.k8s.io/v1", "CustomResourceDefinition", "geese.farm.example", {
  spec: {
    group: "farm.example",
    scope: "Namespaced",
    names: { kind: "Goose", plural: "geese" },
    versions: [
      {
        ...{ name: "v1", served: true, storage: true },
        schema: {
          openAPIV3Schema: {
            type: "object",
            properties: { spec: { type: "object", properties: { size: { type: "integer", maximum: 9 } } } },
          },
        },
      },
    ],
  },
});

const stream = (objects) => objects.map((object) => `---\n${JSON.stringify(object)}\n`).join("");

async function succeed(running) {
  const { ok, stdout, stderr } = await running;
  assert.ok(ok, stderr);
  return stdout;
}
const kubectl = (words, input) => succeed(run("kubectl", ["--namespace=shop", ...words.split(" ")], { input }));

/** Returns the verdict and each object's effect. */
async function rehearse(flags, input) {
  const { stdout, stderr } = await run(process.execPath, [CLI, "rehearse", "-o", "json", ...flags], { input });
  assert.ok(stdout, stderr);
  assert.ok(![PASSWORD, btoa(PASSWORD)].some((value) => (stdout + stderr).includes(value)), "a Secret is shown");
  const { ok, objects } = JSON.parse(stdout);
  return { ok, ...Object.fromEntries(objects.map(({ kind, effect }) => [kind, effect])) };
}

async function upgrade(objects, flags, expected) {
  writeFileSync(join(chart, "templates/all.yaml"), stream(objects));
  const command = ["upgrade", "shop", chart, "--install", "--namespace=shop", ...flags];
  const dryRun = await succeed(helm("helm4", [...command, "--dry-run=server"], folder));
  const [dump, tool] = [join(folder, "dump.yaml"), ["--tool=helm4", ...flags]];
  const answer = await rehearse([...tool, "--from-cluster", "--context=local", `--save-dump=${dump}`], dryRun);
  assert.deepEqual(answer, expected);
  assert.deepEqual(await rehearse([...tool, `--live=${dump}`], dryRun), answer, "the saved dump gives another answer");
  assert.equal((await helm("helm4", command, folder)).ok, answer.ok);
}

await kubectl("create namespace shop");

const flags = ["--tool=kubectl", "--server-side", "--namespace=shop", "--from-cluster"];
const uninstalled = await rehearse(flags, stream([geese, goose(1)]));
assert.equal(uninstalled.CustomResourceDefinition, "created");
await kubectl("apply --server-side -f -", stream([geese]));
await kubectl("wait --for=condition=Established crd/geese.farm.example");
assert.deepEqual(await rehearse(flags, stream([goose(10)])), { ok: false, Goose: "refused" });

mkdirSync(join(chart, "templates"), { recursive: true });
writeFileSync(join(chart, "Chart.yaml"), "apiVersion: v2\nname: shop\nversion: 1.0.0\n");
await upgrade([settings("fast"), login, role, claim, goose(1)], [], {
  ...{ ok: true, ConfigMap: "created", Secret: "created", ClusterRole: "created" },
  ...{ PersistentVolumeClaim: "created", Goose: "created" },
});

await kubectl('patch configmap settings --type=merge -p {"data":{"mode":"safe"}}');
const next = [settings("fast"), login, role, goose(2)];
const rest = { Secret: "unchanged", ClusterRole: "unchanged" };
await upgrade(next, ["--force-conflicts"], {
  ...{ ok: true, ...rest, ConfigMap: "updated", Goose: "updated", PersistentVolumeClaim: "deleted" },
});
assert.equal(await kubectl("get persistentvolumeclaims -o name"), "");
assert.equal(await kubectl("get configmap settings -o jsonpath={.data.mode}"), "fast");

await kubectl('patch configmap settings --type=merge -p {"data":{"mode":"safe"}}');
await upgrade(next, [], { ok: false, ...rest, ConfigMap: "refused", Goose: "unchanged" });

// An object that changes its API version is fetched once.
const scaler = (version) =>
  named(`autoscaling/${version}`, "HorizontalPodAutoscaler", "web", {
    spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 3 },
  });
const safe = [settings("safe"), login, role];
const settled = { ok: true, ...rest, ConfigMap: "unchanged", Goose: "unchanged" };
await upgrade([...safe, goose(2), scaler("v1")], [], {
  ...settled,
  ConfigMap: "updated",
  HorizontalPodAutoscaler: "created",
});
await upgrade([...safe, goose(2), scaler("v2")], [], { ...settled, HorizontalPodAutoscaler: "updated" });

/** Holds a rehearsal of `kubectl apply --server-side` to the real one's refusal. */
async function refused(object, complaint) {
  const input = stream([object]);
  assert.deepEqual(await rehearse(flags, input), { ok: false, [object.kind]: "refused" });
  const { stderr } = await run("kubectl", ["apply", "--namespace=shop", "--server-side", "-f", "-"], { input });
  assert.match(stderr, complaint);
}

for (const other of [{ apiVersion: "farm.example/v1alpha1" }, { apiVersion: "fram.example/v1" }, { kind: "Gosse" }]) {
  await refused({ ...goose(1), ...other }, /no matches for kind/);
}
await refused({ ...settings("fast"), metadata: { generateName: "settings-" } }, /cannot use generate name with apply/);

await kubectl('patch goose one --type=merge -p {"metadata":{"finalizers":["farm.example/hold"]}}');
await kubectl("delete crd geese.farm.example --wait=false");
await refused({ ...goose(1), metadata: { name: "two" } }, /custom resource definition is terminating/);
await kubectl('patch goose one --type=merge -p {"metadata":{"finalizers":null}}');
await kubectl("wait --for=delete crd/geese.farm.example");

// Helm reads the last release first, which still has the Goose.
writeFileSync(join(chart, "templates/all.yaml"), stream(safe));
const blocked = await rehearse(["--tool=helm4", "--release=shop", "--namespace=shop", "--from-cluster"], stream(safe));
assert.deepEqual([blocked.ok, blocked.Goose], [false, "refused"]);
assert.match(
  (await helm("helm4", ["upgrade", "shop", chart, "--namespace=shop"], folder)).stderr,
  /no matches for kind/,
);

console.log("from-cluster: every rehearsal held");
