// `fieldlens rehearse`, with a stand-in for kubectl. tests/differential/from-cluster.mjs runs it with the real one.

import assert from "node:assert/strict";
import { chmodSync, existsSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { configMap, custom, scratch } from "../package/support.mjs";
import { cli, report, stored } from "./harness.mjs";

const files = {
  live: [stored(configMap({ mode: "safe" })), stored(configMap({}, "same"), { manager: "kubectl" })],
  chart: [configMap({}, "new"), configMap({}, "same"), configMap({ mode: "fast" })],
};
const REHEARSE = "rehearse --tool kubectl --server-side --live live -f chart";

test("the output leads with the verdict, has a line for each object with the gravest first, and details of what matters", () => {
  const { stdout, status } = cli(REHEARSE, files);
  assert.equal(status, 1);
  assert.match(stdout, /^The deploy fails/);
  assert.match(
    stdout,
    /refused +ConfigMap default\/demo \(409 Conflict\)\n +created +ConfigMap default\/new\n +unchanged/,
  );
  assert.match(stdout, /--> chart:3:\d+.*fix: Force .*--force-conflicts/s);
  assert.doesNotMatch(stdout, /@@/);
  const forced = cli(`${REHEARSE} --force-conflicts --verbose`, files);
  assert.equal(forced.status, 0);
  assert.match(forced.stdout, /^- {2}mode: safe\n\+ {2}mode: fast$/m);
});

test("the formats are those of apply", () => {
  const { version, ok, summary, objects } = report(REHEARSE, files);
  assert.deepEqual([version, ok, summary.created, summary.refused, summary.errors], [1, false, 1, 1, 2]);
  assert.deepEqual([objects[2].object.data, objects[2].findings[0].file], [{ mode: "safe" }, "chart"]);
  const { stdout, stderr } = cli(`${REHEARSE} -o yaml`, files);
  assert.equal(stdout.match(/^kind: ConfigMap$/gm).length, 3);
  assert.match(stderr, /^The deploy fails/);
});

test("contradictory flags are refused", () => {
  for (const [words, message] of [
    ["", /--tool/],
    ["--tool kubectl --force-conflicts", /only works with --server-side/],
    ["--tool kubectl --server-side --server-side=false", /both true and false/],
    ["--tool kubectl --from-cluster --live live", /--live does not go with --from-cluster/],
    ["--tool kubectl --context prod", /--context needs --from-cluster/],
  ]) {
    const { status, stderr } = cli(`rehearse -f chart ${words}`, files);
    assert.equal(status, 2, words);
    assert.match(stderr, message);
  }
});

/** A folder for PATH with Node and, if there is a script for it, a kubectl that logs its arguments. */
function path(script) {
  const folder = scratch(script ? { kubectl: `#!/bin/sh\necho "$*" >>"$0.log"\ncase "$*" in\n${script}\nesac\n` } : {});
  symlinkSync(process.execPath, join(folder, "node"));
  if (script) chmodSync(join(folder, "kubectl"), 0o755);
  return folder;
}

const ANSWERS = `
version*) echo '{"serverVersion": {"gitVersion": "v1.34.1"}}' ;;
*ConfigMap*) echo '${JSON.stringify(files.live[0])}' ;;
*Secret*) echo 'Error from server (Forbidden): secrets "db" is forbidden' >&2; exit 1 ;;
*Box*) echo "error: the server doesn't have a resource type \\"Box\\"" >&2; exit 1 ;;
*) echo 'Error from server (NotFound): the server could not find the requested resource' >&2; exit 1 ;;`;

test("--from-cluster only reads, copes with a missing kind and a refused read, and saves a private dump", () => {
  const [folder, secret] = [path(ANSWERS), { apiVersion: "v1", kind: "Secret", metadata: { name: "db" } }];
  const [dump, chart] = [join(folder, "dump"), [configMap({ mode: "fast" }), secret, custom("Box", {})]];
  const words = `rehearse --tool kubectl -f chart --from-cluster --context prod --save-dump ${dump} -o json`;
  const { stdout, status } = cli(words, { chart }, { env: { PATH: folder } });
  const { findings, objects, kubernetes } = JSON.parse(stdout);
  assert.equal(kubernetes, "1.34");
  assert.deepEqual(
    objects.map(({ effect }) => effect),
    ["updated", "created", "refused"],
  );
  assert.deepEqual([status, findings[0].code], [1, "read-refused"]);
  for (const line of readFileSync(join(folder, "kubectl.log"), "utf8").trim().split("\n")) {
    assert.match(line, /^(get|version) --context=prod /);
  }
  assert.equal(statSync(dump).mode & 0o777, 0o600);
  const { objects: again, kubernetes: saved } = report(`rehearse --tool kubectl -f chart --live ${dump}`, { chart });
  assert.equal(saved, "1.34");
  assert.equal(report(`audit ${dump}`, {}).kubernetes, "1.34");
  assert.equal(report(`audit ${dump} --kubernetes 1.36`, {}).kubernetes, "1.36");
  assert.deepEqual([again[0].effect, again[2].effect], ["updated", "refused"]);
  assert.match(again[2].findings[0].message, /^The cluster does not serve Box in /);
  const readable = cli(
    "rehearse --tool kubectl -f chart --from-cluster",
    { chart: [secret] },
    { env: { PATH: folder } },
  );
  assert.match(readable.stdout, /^As far as can be seen, .*1 error/s);
});

test("nothing is contacted without --from-cluster, and a kubectl that is missing or fails is an error", () => {
  const folder = path(ANSWERS);
  assert.equal(cli(REHEARSE, files, { env: { PATH: folder } }).status, 1);
  assert.ok(!existsSync(join(folder, "kubectl.log")));
  for (const [script, message] of [
    ["", /needs kubectl/],
    ["*) echo 'The connection to the server was refused' >&2; exit 1 ;;", /connection to the server was refused/],
  ]) {
    const { status, stderr } = cli("rehearse --tool kubectl -f chart --from-cluster", files, {
      env: { PATH: path(script) },
    });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});

test("--from-cluster fetches an object once, as its new manifest has it", () => {
  const scaler = (version) => ({
    apiVersion: `autoscaling/${version}`,
    kind: "HorizontalPodAutoscaler",
    metadata: { name: "web" },
    spec: { scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" }, maxReplicas: 3 },
  });
  const folder = path(ANSWERS);
  const words = "rehearse --tool kubectl -f chart --previous old --from-cluster";
  assert.equal(cli(words, { chart: [scaler("v2")], old: [scaler("v1")] }, { env: { PATH: folder } }).status, 0);
  const log = readFileSync(join(folder, "kubectl.log"), "utf8");
  assert.deepEqual(log.match(/HorizontalPodAutoscaler\S*/g), ["HorizontalPodAutoscaler.v2.autoscaling"]);
});

test("kubectl's rehearsal warns of a kustomization that it passes over", () => {
  const folder = { "kustomization.yaml": "resources: [chart]\n", chart: [configMap({})] };
  const codes = (tool) =>
    report(`rehearse --tool ${tool} --release web -n shop -f chart -f kustomization.yaml`, folder)
      .findings.filter(({ file }) => file === "kustomization.yaml")
      .map(({ code }) => code);
  assert.deepEqual([codes("kubectl"), codes("helm4")], [["assumed"], []]);
});

test("an API that is down is named, and does not stop the rest", () => {
  const down = "*example.com*) echo 'Error from server (ServiceUnavailable): try later' >&2; exit 1 ;;";
  const [chart, env] = [[configMap({}), custom("Box", {})], { PATH: path(down + ANSWERS) }];
  const { stdout, status } = cli("rehearse --tool kubectl -f chart --from-cluster", { chart }, { env });
  assert.equal(status, 1);
  assert.match(stdout, /\[read-refused\].*example\.com\/v1: .*ServiceUnavailable.*updated +ConfigMap/s);
});

test("apply refuses a list whose items are null, and goes on with the other files", () => {
  const list = "apiVersion: v1\nkind: List\nitems:\n";
  assert.match(cli("apply list", { list }).stderr, /`items` is null/);
  const { stdout, status } = cli("apply list chart", { list, chart: [configMap({})] });
  assert.equal(status, 2);
  assert.match(stdout, /`items` is null.*1 created/s);
  // Only kubectl's strict validation objects to it.
  for (const mode of ["warn", "ignore"]) {
    assert.equal(cli(`apply list chart --validate=${mode}`, { list, chart: [configMap({})] }).status, 0, mode);
  }
});
