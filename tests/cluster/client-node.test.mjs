// @kubernetes/client-node, unmodified, against a cluster in memory.
import assert from "node:assert/strict";
import { test } from "node:test";
import * as k8s from "../package/consumer/client-node.mjs";
import { configMap } from "../package/support.mjs";
import { clusterFor, deployment, MAPS } from "./support.mjs";

test("typed calls, server-side apply and an informer", async (t) => {
  const cluster = await clusterFor(t, { objects: configMap({}, "first") });
  const config = new k8s.KubeConfig();
  config.loadFromString((await cluster.listen()).kubeconfig);
  const [core, namespace] = [config.makeApiClient(k8s.CoreV1Api), "default"];
  assert.equal((await config.makeApiClient(k8s.VersionApi).getCode()).major, "1");

  const informer = k8s.makeInformer(config, MAPS, () => core.listNamespacedConfigMap({ namespace }));
  const seen = [];
  const deleted = new Promise((resolve) => informer.on("delete", resolve));
  for (const verb of ["add", "update", "delete"])
    informer.on(verb, ({ metadata }) => seen.push(`${verb} ${metadata.name}`));
  await informer.start();
  const body = await core.createNamespacedConfigMap({ namespace, body: { metadata: { name: "second" } } });
  const replace = () =>
    core.replaceNamespacedConfigMap({ namespace, name: "second", body: { ...body, data: { a: "1" } } });
  await replace();
  await assert.rejects(replace, { code: 409 });
  await core.deleteNamespacedConfigMap({ namespace, name: "first" });
  await deleted;
  assert.deepEqual(seen, ["add first", "add second", "update second", "delete first"]);
  assert.deepEqual(
    informer.list().map(({ data }) => data),
    [{ a: "1" }],
  );
  informer.on("error", () => {});
  await informer.stop();

  const objects = k8s.KubernetesObjectApi.makeApiClient(config);
  const apply = (manager, replicas) =>
    objects.patch(deployment({ replicas }), undefined, undefined, manager, false, k8s.PatchStrategy.ServerSideApply);
  assert.equal((await apply("one", 2)).spec.replicas, 2);
  await assert.rejects(apply("two", 3), { code: 409 });
});
