#!/usr/bin/env node
// Deploys an application in each usual way beside real controllers, and audits the whole cluster: nothing may be found.
// Usage: KUBE_ADMISSION=1 tools/cluster.sh node tests/differential/audit/healthy.mjs [--record]
// With --record, the dump becomes tests/audit/healthy.json.gz.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { gzipSync } from "node:zlib";
import { read } from "fieldlens";
import { CLI } from "../../cli/harness.mjs";
import { ROOT, scratch, writeFiles } from "../../package/support.mjs";
import { run } from "../releases/command.mjs";
import { helm } from "../releases/players/helm/command.mjs";
import { kubectl, succeed } from "./kubectl.mjs";

const text = (name) => readFileSync(new URL(name, import.meta.url), "utf8");
const application = (version) => text("healthy.yaml").replaceAll("VERSION", version);
const folder = scratch({ "chart/Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n" });

const byKubectl = (flags) => (namespace, version) =>
  kubectl(`-n ${namespace} apply -f - ${flags}`, application(version));
const byHelm = (major) => (namespace, version) => {
  writeFiles(folder, { "chart/templates/all.yaml": application(version) });
  return succeed(helm(major, ["upgrade", "--install", "shop", join(folder, "chart"), "-n", namespace], folder));
};
/** By namespace: how the first version is deployed, and how the second. */
const HISTORIES = {
  "client-side": [byKubectl(""), byKubectl("")],
  "server-side": [byKubectl("--server-side"), byKubectl("--server-side")],
  migrated: [byKubectl(""), byKubectl("--server-side --force-conflicts")],
  helm3: [byHelm("helm3"), byHelm("helm3")],
  helm4: [byHelm("helm4"), byHelm("helm4")],
};

const flags = [`--kubeconfig=${process.env.KUBECONFIG}`, "--secure-port=0", "--leader-elect=false"];
const key = `--service-account-private-key-file=${join(dirname(process.env.KUBECONFIG), "account.key")}`;
const controllers = [
  spawn("kube-controller-manager", [...flags, key, `--root-ca-file=${process.env.KUBE_CA}`], { stdio: "ignore" }),
  spawn("kube-scheduler", flags, { stdio: "ignore" }),
];
process.on("exit", () => {
  for (const controller of controllers) controller.kill("SIGKILL");
});
for (const controller of controllers) controller.unref();

await kubectl("apply --server-side -f -", text("platform.yaml"));
await kubectl("wait --for=condition=Established crd/pools.example.com");
for (const [namespace, [first, second]] of Object.entries(HISTORIES)) {
  await kubectl(`create namespace ${namespace}`);
  await kubectl(`-n ${namespace} wait --for=create serviceaccount/default --timeout=120s`);
  await first(namespace, 1);
  await second(namespace, 2);
  await kubectl(`-n ${namespace} rollout restart deployment/web`);
}
await kubectl("create deployment scratch --image=scratch");
await kubectl("scale deployment scratch --replicas=2");
await kubectl("expose deployment scratch --port=80");
for (const namespace of Object.keys(HISTORIES)) {
  await kubectl(`-n ${namespace} wait --for=jsonpath={.spec.replicas}=2 deployment/web --timeout=120s`);
}
await sleep(3000);

const dump = join(folder, "dump.yaml");
const audit = await run(process.execPath, [CLI, "audit", "--from-cluster", `--save-dump=${dump}`, "-o", "json"]);
const { managers, findings } = JSON.parse(audit.stdout || assert.fail(audit.stderr));
const { objects } = read(readFileSync(dump));

if (process.argv.includes("--record")) {
  // The cluster's own roles and addresses are many and alike, and the token and certificate are of no use to anybody.
  const isKept = ({ kind, metadata }) => !/^system:/.test(metadata.name) && !["IPAddress", "APIService"].includes(kind);
  const kept = objects.filter(isKept).map((object) => {
    for (const name of Object.keys(object.data ?? {}))
      if (/^(token|ca\.crt|release)$/.test(name)) object.data[name] = "";
    return JSON.stringify(object);
  });
  writeFileSync(join(ROOT, "tests/audit/healthy.json.gz"), gzipSync(kept.join("\n"), { level: 9 }));
}
for (const name of ["kube-controller-manager", "helm", "kubectl", "kubectl-client-side-apply"]) {
  assert.ok(
    managers.some(({ manager }) => manager === name),
    `${name} has written nothing`,
  );
}
assert.deepEqual(findings, []);
console.log(`A healthy cluster of ${objects.length} objects has no finding.`);
