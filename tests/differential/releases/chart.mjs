#!/usr/bin/env node
// Records real Helm's runs of two versions of any chart, with other writers in between, for `run.mjs --replay`.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Server } from "../record/server.mjs";
import { appendRecording } from "../recording.mjs";
import { run } from "./command.mjs";
import { flagsOf, helm } from "./players/helm/command.mjs";

const USAGE = "usage: tools/cluster.sh node tests/differential/releases/chart.mjs FILE NAME OLD NEW [HELM FLAG]...";

const KINDS = `customresourcedefinitions,configmaps,secrets,serviceaccounts,persistentvolumeclaims,services,roles,
  rolebindings,clusterroles,clusterrolebindings,deployments,statefulsets,daemonsets,jobs,cronjobs,ingresses,
  ingressclasses,horizontalpodautoscalers,poddisruptionbudgets,networkpolicies,mutatingwebhookconfigurations,
  validatingwebhookconfigurations`.replace(/\s/g, "");

const [file, name, older, newer, ...extra] = process.argv.slice(2);
if (!newer) {
  console.error(USAGE);
  process.exit(2);
}

const DEPLOYS = [
  [older, { tool: "helm3" }],
  [newer, { tool: "helm3" }],
  [older, { tool: "helm4" }],
  [newer, { tool: "helm4", serverSide: true }],
  [newer, { tool: "helm4", serverSide: true, forceConflicts: true }],
  [older, { tool: "helm4" }],
  [newer, { tool: "helm4", serverSide: false }],
];

const server = new Server();
const home = mkdtempSync(join(tmpdir(), "chart-"));
const kubectl = (...args) => run("kubectl", [...args, "--namespace", name]);

async function dump() {
  const { stdout } = await kubectl("get", KINDS, "--all-namespaces", "--show-managed-fields", "--output=json");
  return JSON.parse(stdout).items;
}

/** There are no controllers, so a hook's Job would never end. */
async function completeJobs() {
  const jobs = `/apis/batch/v1/namespaces/${name}/jobs`;
  const time = `${new Date().toISOString().slice(0, 19)}Z`;
  const conditions = ["SuccessCriteriaMet", "Complete"].map((type) => ({ type, status: "True" }));
  const body = { status: { startTime: time, completionTime: time, succeeded: 1, conditions } };
  for (const job of (await server.read(jobs)).items.filter(({ status }) => !status.succeeded)) {
    await server.send("PATCH", `${jobs}/${job.metadata.name}/status`, { body, patchType: "merge" });
  }
}

async function interfere(turn) {
  await kubectl("scale", "deployments", "--all", `--replicas=${turn + 2}`);
  await kubectl("set", "env", "deployments", "--all", `DEBUG=${turn}`);
  await kubectl("annotate", "services", "--all", "--overwrite", `example.com/turn=${turn}`);
  if (turn % 2) await kubectl("set", "image", "deployments", "--all", `*=example.com/hotfix:${turn}`);
  if (turn % 3 === 0) await kubectl("label", "serviceaccounts", "--all", "--overwrite", "helm.sh/chart=edited");
  if (turn === 2) await kubectl("delete", "rolebindings", "--all");
}

async function deploy(chart, options) {
  const args = ["upgrade", name, chart, "--install", "--namespace", name, ...flagsOf(options), ...extra];
  const preview = await helm(options.tool, [...args, "--dry-run=server"], home);
  if (!preview.ok) throw new Error(preview.stderr);
  const live = await dump();
  const running = helm(options.tool, args, home);
  while (!(await Promise.race([running, sleep(300)]))) await completeJobs();
  const { ok, stderr } = await running;
  console.log(`${options.tool} ${flagsOf(options).join(" ")} ${chart}: ${ok ? "succeeds" : "fails"}`);
  return { request: { ...options, manifests: preview.stdout, live }, expect: { ok, stderr, objects: await dump() } };
}

await kubectl("create", "namespace", name);
const steps = [];
for (const [turn, [chart, options]] of DEPLOYS.entries()) {
  await interfere(turn);
  steps.push(await deploy(chart, options));
}
writeFileSync(file, "");
appendRecording(file, [{ name, namespace: name, schemas: [], steps }]);
server.close();
rmSync(home, { recursive: true });
