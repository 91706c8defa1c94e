// The real kubectl, unmodified, against a cluster in memory.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { configMap, custom } from "../package/support.mjs";
import { client, clusterFor, deployment, linesOf, MAPS, widgets } from "./support.mjs";

async function setUp(t, manifests = {}, options = {}) {
  const cluster = await clusterFor(t, { kubernetes: "1.34", ...options });
  const files = Object.fromEntries(Object.entries(manifests).map(([name, object]) => [name, JSON.stringify(object)]));
  const editor = {
    "editor.mjs": `import fs from "node:fs"; const file = process.argv[2]; fs.writeFileSync(file, fs.readFileSync(file, "utf8").replaceAll("app:1", "app:3"));`,
  };
  return [cluster, client("kubectl", (await cluster.listen()).kubeconfig, { ...files, ...editor })];
}

describe("kubectl", { concurrency: 2 }, () => {
  test("apply, diff, edit, scale, patch and delete", async (t) => {
    const second = deployment();
    second.spec.template.spec.containers.push({ name: "proxy", image: "proxy:1" });
    const [cluster, kubectl] = await setUp(t, { "one.json": deployment({ minReadySeconds: 5 }), "two.json": second });
    const spec = () => cluster.find("Deployment", "web").spec;
    assert.equal(await kubectl("apply -f one.json"), "deployment.apps/web created\n");
    assert.match(await kubectl("diff -f two.json", { code: 1 }), /^- {2}minReadySeconds: 5$.*^\+ +- image: proxy:1$/ms);
    assert.equal(spec().minReadySeconds, 5);
    assert.equal(await kubectl("apply -f two.json"), "deployment.apps/web configured\n");
    assert.equal(spec().minReadySeconds, undefined);
    assert.equal(
      await kubectl("edit deploy web", { env: { KUBE_EDITOR: "node editor.mjs" } }),
      "deployment.apps/web edited\n",
    );
    assert.deepEqual(
      spec().template.spec.containers.map(({ image }) => image),
      ["app:3", "proxy:1"],
    );
    await kubectl("scale deploy web --current-replicas=1 --replicas=4");
    await kubectl('patch deploy web --subresource=status --type=merge -p {"status":{"replicas":4,"readyReplicas":3}}');
    assert.match(
      await kubectl("get all"),
      /^NAME +READY +UP-TO-DATE +AVAILABLE +AGE\ndeployment.apps\/web +3\/4 +0 +0 +\d+s\n$/,
    );
    assert.match(
      await kubectl("apply --server-side --field-manager=ci -f one.json", { code: 1 }),
      /conflict with "kubectl-edit"/,
    );
    assert.match(await kubectl("delete -f two.json"), /"web" deleted/);
    assert.equal(cluster.find("Deployment", "web"), undefined);
    const managers = cluster.history().flatMap(({ manager, dryRun, status }) => (dryRun || status ? [] : manager));
    assert.deepEqual([...new Set(managers)], ["kubectl-client-side-apply", "kubectl-edit", "kubectl", "kubectl-patch"]);
  });

  test("create, whose bodies are protobuf, and get -w", async (t) => {
    const [cluster, kubectl] = await setUp(t, {}, { objects: configMap({ a: "1" }, "first") });
    const watcher = kubectl.start("get cm -w --output-watch-events");
    t.after(() => watcher.kill());
    const line = linesOf(watcher.stdout);
    await line(/^ADDED +first +1 /);
    await kubectl("create configmap second --from-literal=a=ä --from-literal=b=2");
    await line(/^ADDED +second +2 /);
    assert.deepEqual(cluster.find("ConfigMap", "second").data, { a: "ä", b: "2" });
    await cluster.send("DELETE", `${MAPS}/first`);
    await line(/^DELETED +first /);
    await kubectl("create service nodeport web --tcp=80:8080");
    assert.match(
      await kubectl("get svc web --no-headers"),
      /^web +NodePort +10\.96\.\d+\.\d+ +<none> +80:3\d{4}\/TCP /,
    );
    assert.match(await kubectl("create cm lost -n missing", { code: 1 }), /namespaces "missing" not found/);
  });

  test("a CRD is served once written, and OpenAPI tells kubectl what it needs", async (t) => {
    const list = (data) => ({ apiVersion: "v1", kind: "List", items: [{ ...configMap({}), ...data }, deployment()] });
    const [, kubectl] = await setUp(t, {
      "crd.json": widgets("example.com"),
      "widget.json": custom("Widget", { size: 2 }),
      "odd.json": custom("Widget", { sise: 2 }),
      "list.json": list({}),
      "odd-list.json": list({ date: {} }),
    });
    await kubectl("create -f crd.json");
    await kubectl("apply -f widget.json");
    assert.match(await kubectl("get wd"), /^NAME +SIZE\ndemo +2\n$/);
    assert.match(await kubectl("apply -f odd.json", { code: 1 }), /strict decoding error: unknown field "spec.sise"/);
    assert.match(await kubectl("explain deployment.spec.template.spec.containers"), /^ +image\t<string>$/m);
    // kubectl checks a List itself, by the protobuf of OpenAPI v2.
    await kubectl("apply -f list.json");
    assert.match(
      await kubectl("apply -f odd-list.json", { code: 1 }),
      /unknown field "date" in io.k8s.api.core.v1.ConfigMap/,
    );
  });
});
