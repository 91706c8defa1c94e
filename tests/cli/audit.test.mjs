// `fieldlens audit`, with a stand-in for kubectl. tests/differential/audit runs it with the real one.

import assert from "node:assert/strict";
import { chmodSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { after, applies, creates, patches } from "../audit/support.mjs";
import { configMap, scratch } from "../package/support.mjs";
import { cli, report } from "./harness.mjs";

const config = configMap({ mode: "fast" });
const stale = after(creates("helm", config), applies("argocd-controller", config));
const edited = after(
  applies("ci", configMap({ a: "1", b: "1" }, "edited")),
  patches("kubectl-edit", { data: { b: "2" } }),
);
const files = { live: [stale, edited], chart: [configMap({ a: "1" }, "edited")] };

test("it prints the managers, then the findings by harm", () => {
  const { stdout, status } = cli("audit live", files);
  assert.match(stdout, /^MANAGER +ROLE .*\nargocd-controller +deployer +1 +1 +1 +0\n/);
  assert.match(stdout, /\[changed-by-hand\]: ConfigMap default\/edited: .*--> live:2:.*\[stale-owner\]/s);
  assert.doesNotMatch(stdout, /kubectl patch/);
  assert.deepEqual([status, cli("audit live --fail-on warning", files).status], [0, 1]);
  assert.match(cli("audit live -v", files).stdout, /\$ kubectl patch/);
});

test("beside --live, -f is the manifests", () => {
  assert.deepEqual(report("audit --live live -f chart", files).summary, {
    objects: 2,
    errors: 0,
    warnings: 1,
    notes: 1,
  });
  assert.equal(cli("audit --live live chart", files).status, 2);
});

test("the script is alone on standard output, and lacks what is ignored", () => {
  assert.match(
    cli("audit live -o script", files).stdout,
    /^#!\/bin\/sh\n.*^kubectl patch configmaps\/demo .*exit \$failed\n$/ms,
  );
  assert.doesNotMatch(cli("audit live -o script --ignore *:ConfigMap/default/demo", files).stdout, /demo/);
});

test("a Secret is repaired without being shown", () => {
  const secret = { ...config, kind: "Secret", data: { password: btoa("hunter-two") } };
  const { output } = cli("audit live -o json", { live: [after(creates("helm", secret), applies("ci", secret))] });
  assert.match(output, /kubectl patch secrets\/demo/);
  assert.doesNotMatch(output, new RegExp(`hunter|${btoa("hunter")}`));
});

test("--from-cluster reads every kind that it can, and reports the one that it cannot", () => {
  const resource = (name, kind, verbs = ["list", "patch"]) => ({ name, kind, verbs, namespaced: true });
  const resources = [
    resource("configmaps", "ConfigMap"),
    resource("secrets", "Secret"),
    resource("events", "Event"),
    resource("bindings", "Binding", ["create"]),
  ];
  const folder = scratch({
    kubectl: `#!/bin/sh
echo "$*" >>"$0.log"
case "$*" in
version*) echo '{"serverVersion": {"gitVersion": "v1.35.2"}}' ;;
*--raw=/apis) echo '{"groups": []}' ;;
*--raw=/api/v1) echo '${JSON.stringify({ resources })}' ;;
*configmaps*) echo '${JSON.stringify(stale)}' ;;
*) echo 'Error from server (Forbidden): no' >&2; exit 1 ;;
esac
`,
  });
  symlinkSync(process.execPath, join(folder, "node"));
  chmodSync(join(folder, "kubectl"), 0o755);
  const { stdout, status } = cli("audit --from-cluster --context prod -o json", {}, { env: { PATH: folder } });
  const { kubernetes, findings, script } = JSON.parse(stdout);
  assert.deepEqual(
    [kubernetes, findings.map(({ code }) => code), status],
    ["1.35", ["read-refused", "stale-owner"], 1],
  );
  assert.match(script, /^kubectl\(\) { command kubectl --context='prod' "\$@"; }$/m);
  const calls = readFileSync(join(folder, "kubectl.log"), "utf8").trim().split("\n");
  assert.equal(calls.length, 5);
  for (const call of calls) assert.match(call, /^(get|version) --context=prod /);
});
