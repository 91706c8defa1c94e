// The real Helm 3 and 4, unmodified, against a cluster in memory.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { custom } from "../package/support.mjs";
import { client, clusterFor, deployment, widgets } from "./support.mjs";

const service = { apiVersion: "v1", kind: "Service", metadata: { name: "web" }, spec: { ports: [{ port: 80 }] } };
const CHART = {
  "chart/Chart.yaml": "{apiVersion: v2, name: shop, version: 1.0.0}",
  "chart/values.yaml": "{image: 'app:1', widget: true}",
  "chart/crds/widgets.yaml": JSON.stringify(widgets("example.com")),
  "chart/templates/web.yaml": JSON.stringify(deployment(), null, 1).replace("app:1", "{{ .Values.image }}"),
  "chart/templates/service.yaml": JSON.stringify(service, null, 1),
  "chart/templates/widget.yaml": `{{ if .Values.widget }}\n${JSON.stringify(custom("Widget", { size: 1 }), null, 1)}\n{{ end }}`,
  "chart/templates/hook.yaml":
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: hook, annotations: {helm.sh/hook: pre-upgrade, helm.sh/hook-delete-policy: hook-succeeded} } }",
};

describe("install, upgrade, rollback and uninstall", { concurrency: 2 }, () => {
  for (const [name, operation] of [
    ["helm3", "Update"],
    ["helm4", "Apply"],
  ]) {
    test(name, async (t) => {
      const cluster = await clusterFor(t);
      const helm = client(name, (await cluster.listen()).kubeconfig, CHART);
      const state = () => [
        cluster.find("Deployment", "web")?.spec.template.spec.containers[0].image,
        cluster.find("Widget", "demo")?.spec.size,
      ];
      assert.match(await helm("install shop chart -n shop --create-namespace"), /STATUS: deployed/);
      assert.deepEqual(state(), ["app:1", 1]);
      const { metadata, spec } = cluster.find("Service", "web");
      assert.deepEqual(
        metadata.managedFields.map((entry) => [entry.manager, entry.operation]),
        [["helm", operation]],
      );
      await helm("upgrade shop chart -n shop --set image=app:2,widget=false");
      assert.deepEqual(state(), ["app:2", undefined]);
      assert.equal(cluster.find("Service", "web").spec.clusterIP, spec.clusterIP);
      assert.deepEqual(
        cluster
          .history({ name: "hook" })
          .slice(-2)
          .map(({ effect }) => effect),
        ["created", "deleted"],
      );
      await helm("rollback shop 1 -n shop");
      assert.deepEqual(state(), ["app:1", 1]);
      await helm("uninstall shop -n shop");
      assert.deepEqual(
        cluster.objects().filter((object) => object.metadata.namespace),
        [],
      );
    });
  }
});
