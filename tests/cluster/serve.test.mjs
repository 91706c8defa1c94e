// `fieldlens serve`, with the real kubectl and Helm beside it.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { CLI, cli, inNamespace, stored } from "../cli/harness.mjs";
import { configMap, scratch } from "../package/support.mjs";
import { client, deployment, linesOf } from "./support.mjs";

const [OLD, NEW] = ["made-up-old-password", "made-up-new-password"];
const secret = { apiVersion: "v1", kind: "Secret", metadata: { name: "db" }, stringData: { password: OLD } };
const DUMP = [deployment({ replicas: 2 }), secret, configMap({ url: `db://user:${OLD}@db` })].map((one) =>
  stored(inNamespace("shop", one)),
);

async function serve(t, words) {
  const cwd = scratch({
    "dump.json": JSON.stringify({ apiVersion: "v1", kind: "List", items: DUMP }),
    ".kube/config": "mine",
  });
  const child = spawn(process.execPath, [CLI, "serve", "--live", "dump.json", ...words], {
    cwd,
    env: { ...process.env, HOME: cwd },
  });
  t.after(() => child.kill());
  const printed = { stdout: "", stderr: "" };
  for (const name of Object.keys(printed))
    child[name].on("data", (piece) => {
      printed[name] += piece;
    });
  const line = linesOf(words.includes("-o") ? child.stderr : child.stdout);
  const path = (await line(/export KUBECONFIG=/)).split("=")[1];
  const stop = async () => {
    child.kill("SIGINT");
    const [code] = await once(child, "close");
    assert.equal(readFileSync(join(cwd, ".kube/config"), "utf8"), "mine");
    assert.ok(!existsSync(path));
    return { code, ...printed };
  };
  return {
    path,
    line,
    stop,
    kubectl: client("kubectl", readFileSync(path), { "web.json": JSON.stringify(deployment({ replicas: 3 })) }),
  };
}

test("each write is explained as it arrives, with no Secret's value, and the report follows", async (t) => {
  const { path, line, stop, kubectl } = await serve(t, ["--verbose"]);
  assert.deepEqual(
    [path, dirname(path)].map((one) => statSync(one).mode & 0o777),
    [0o600, 0o700],
  );
  await kubectl("apply -n shop --server-side -f web.json", { code: 1 });
  await line(/^1\. kubectl: apply Deployment shop\/web: refused \(409 Conflict\)$/);
  await kubectl(`patch -n shop secret db -p {"stringData":{"password":"${NEW}"}}`);
  await line(/^2\. kubectl-patch: patch Secret shop\/db: configured$/);
  await kubectl(`patch -n shop cm demo -p {"data":{"url":"db://user:${NEW}@db"}}`);
  await kubectl(`patch -n shop secret db -p {"data":{"password":"${NEW}"}}`, { code: 1 });
  await kubectl("delete -n shop secret db");
  const { code, stdout, stderr } = await stop();
  assert.deepEqual([code, stderr], [1, ""]);
  assert.match(
    stdout,
    /^The deploy fails on Kubernetes.*^ {2}deleted +Secret shop\/db.*^ {2}refused +Deployment shop\/web \(409 Conflict\)$.*^ {2}updated +ConfigMap shop\/demo$/ms,
  );
  for (const value of [OLD, NEW, btoa(OLD), btoa(NEW)]) assert.ok(!stdout.includes(value), stdout);
});

test("a refusal that its writer overcomes does not fail the report", async (t) => {
  const { stop, kubectl } = await serve(t, ["-o", "json", "--kubeconfig", "copy.yaml"]);
  await kubectl("apply -n shop --server-side -f web.json", { code: 1 });
  await kubectl("apply -n shop --server-side --force-conflicts -f web.json");
  await kubectl("set image -n shop deploy/web app=app:2");
  await kubectl("create cm tried --dry-run=server");
  const { code, stdout } = await stop();
  const { ok, objects, findings } = JSON.parse(stdout);
  assert.deepEqual([code, ok, findings.map((finding) => finding.code)], [0, true, ["fields-taken", "pods-restart"]]);
  assert.deepEqual(
    objects.map(({ name, effect, object }) => [name, effect, object.spec.replicas]),
    [["web", "updated", 3]],
  );
});

test("neither a dry run nor another manager's success hides a refusal", async (t) => {
  const { stop, kubectl } = await serve(t, ["-o", "json"]);
  const apply = "apply -n shop --server-side -f web.json --field-manager";
  await kubectl(`${apply} one`, { code: 1 });
  await kubectl(`${apply} one --force-conflicts --dry-run=server`);
  await kubectl(`${apply} two`, { code: 1 });
  await kubectl(`${apply} two --force-conflicts`);
  await kubectl("delete namespace default", { code: 1 });
  const { code, stdout } = await stop();
  const rows = JSON.parse(stdout).objects.map(({ name, effect, status }) => `${name} ${effect} ${status.code}`);
  assert.deepEqual([code, rows], [1, ["web refused 409", "default refused 403"]]);
});

test("a deploy that Helm rolls back has failed, until a later one goes through", async (t) => {
  const chart = {
    "chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
    "chart/templates/map.yaml": "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: map}\ndata: { {{ .Values.key }}: a}",
  };
  const reportAfter = async (...keys) => {
    const { path, stop } = await serve(t, ["-o", "json"]);
    const helm = client("helm4", readFileSync(path), chart);
    await helm("install shop chart --set key=first");
    for (const key of keys)
      await helm(`upgrade shop chart --rollback-on-failure --set key=${key}`, { code: key === "b/ad" ? 1 : 0 });
    const { code, stdout } = await stop();
    return [code, ...JSON.parse(stdout).findings.map(({ code, severity }) => `${severity} ${code}`)];
  };
  assert.deepEqual(await Promise.all([reportAfter("b/ad"), reportAfter("b/ad", "good")]), [
    [1, "error release-partial", "warning object-refused"],
    [0, "warning object-refused"],
  ]);
});

test("with no write, it does not say that a deploy goes through", async (t) => {
  const { stdout } = await (await serve(t, [])).stop();
  assert.match(stdout, /No write has arrived, so there is nothing to report\.\n$/);
});

test("it overwrites no kubeconfig, starts no command and serves no dump that it cannot read", () => {
  const files = { config: "mine", "bad.yaml": "a: [1" };
  const refusals = {
    "--kubeconfig config": /overwrites no kubeconfig/,
    "-- helm install": /starts no command/,
    "--live bad.yaml": /bad\.yaml/,
    "--port x": /--port must/,
  };
  for (const [words, message] of Object.entries(refusals)) {
    const { status, stderr } = cli(`serve ${words}`, files, { timeout: 20_000 });
    assert.equal(status, 2);
    assert.match(stderr, message);
  }
});
