// What `fieldlens/cluster` adds to a real server's answers, which tests/differential/http holds it to.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { InputError, replay } from "fieldlens";
import { createCluster } from "fieldlens/cluster";
import { configMap, custom } from "../package/support.mjs";
import { clusterFor, DEPLOYMENTS, deployment, eventsOf, MAPS, PATCH, WIDGETS, widgets } from "./support.mjs";

const codes = (write) => write.findings.map(({ code }) => code);

test("each cluster is separate, has its own release and clock, and is of no use once closed", async (t) => {
  const one = await clusterFor(t, { kubernetes: "1.35", now: () => new Date("2025-06-01T00:00:00Z") });
  const other = await createRequire(import.meta.url)("fieldlens/cluster").createCluster();
  assert.equal((await one.send("POST", MAPS, configMap({}))).body.metadata.creationTimestamp, "2025-06-01T00:00:00Z");
  assert.equal((await one.send("GET", "/version")).body.minor, "35");
  assert.equal((await other.fetch(new Request(`http://anywhere.invalid${MAPS}/demo`))).status, 404);
  const ended = (await other.fetch(`${MAPS}?watch=1`)).text();
  await other.close();
  await other.close();
  assert.equal(await ended, "");
  await assert.rejects(other.fetch(MAPS), /closed/);
  await assert.rejects(other.listen(), /closed/);
  assert.throws(other.objects, /closed/);
});

test("bad options and objects are errors that name their place", async () => {
  await assert.rejects(
    createCluster({ objects: ["{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}", "a: [1"] }),
    (error) => error instanceof InputError && error.file === "objects[1]",
  );
  for (const options of [
    { now: new Date() },
    { now: () => 5 },
    { kubernetes: "one" },
    { garbageCollection: 1 },
    { live: "" },
  ]) {
    await assert.rejects(createCluster(options), { code: "bad-option" });
  }
});

test("names, uids and addresses are never given twice, even within a second", async (t) => {
  const cluster = await clusterFor(t, { now: () => new Date(0) });
  const made = [];
  for (let count = 0; count < 50; count++) {
    const service = { metadata: { generateName: "a-" }, spec: { type: "NodePort", ports: [{ port: 80 }] } };
    const { metadata, spec } = (await cluster.send("POST", "/api/v1/namespaces/default/services", service)).body;
    made.push(
      metadata.name,
      spec.clusterIP,
      spec.ports[0].nodePort,
      (await cluster.send("POST", MAPS, configMap({}))).body.metadata.uid,
    );
    await cluster.send("DELETE", `${MAPS}/demo`);
  }
  assert.equal(new Set(made).size, 200);
});

test("what is not served is refused, and not as if it were missing", async (t) => {
  const cluster = await clusterFor(t);
  for (const path of [
    "/api/v1/namespaces/default/pods/a/eviction",
    "/api/v1/namespaces/default/serviceaccounts/a/token",
    "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
  ]) {
    const { code, body } = await cluster.send("POST", path, {});
    assert.deepEqual([code, /^fieldlens does not serve/.test(body.message)], [405, true], path);
  }
});

test("garbage collection is an option", async (t) => {
  const left = async (garbageCollection, propagationPolicy, finalizers) => {
    const cluster = await clusterFor(t, { garbageCollection });
    let owner;
    for (const name of ["a", "b", "c"]) {
      const ownerReferences = owner && [
        { apiVersion: "v1", kind: "ConfigMap", name: owner.name, uid: owner.uid, blockOwnerDeletion: true },
      ];
      owner = (
        await cluster.send("POST", MAPS, {
          metadata: { name, ownerReferences, finalizers: name === "c" ? finalizers : [] },
        })
      ).body.metadata;
    }
    await cluster.send("DELETE", `${MAPS}/a`, { propagationPolicy });
    const { items } = (await cluster.send("GET", MAPS)).body;
    return items.map(
      ({ metadata }) =>
        metadata.name + (metadata.deletionTimestamp ? " marked" : metadata.ownerReferences ? " owned" : ""),
    );
  };
  assert.deepEqual(await left(false, "Background"), ["b owned", "c owned"]);
  assert.deepEqual(await left(true, "Background"), []);
  assert.deepEqual(await left(true, "Foreground"), []);
  assert.deepEqual(await left(true, "Orphan"), ["b", "c owned"]);
  assert.deepEqual(await left(true, "Background", ["example.com/hold"]), ["c marked"]);
  assert.deepEqual(await left(true, "Foreground", ["example.com/hold"]), ["a marked", "b marked", "c marked"]);
});

test("with it, a Namespace takes its contents along, and an owner that a dump lacks is taken to exist", async (t) => {
  const ownerReferences = [{ apiVersion: "apps/v1", kind: "Deployment", name: "unseen", uid: "1" }];
  const objects = [
    { name: "inside", namespace: "shop" },
    { name: "owned", ownerReferences },
  ].map((metadata) => ({ ...configMap({}), metadata }));
  const cluster = await clusterFor(t, { garbageCollection: true, objects });
  await cluster.apply("one", MAPS, configMap({ a: "1" }, "owned"));
  await cluster.send("DELETE", "/api/v1/namespaces/shop");
  assert.deepEqual([cluster.find("Namespace", "shop"), cluster.find("ConfigMap", "inside")], [undefined, undefined]);
  assert.deepEqual(cluster.find("ConfigMap", "owned").data, { a: "1" });
});

test("a watch gets writes as they come, then a bookmark, and ends with its signal", async (t) => {
  const [cluster, controller] = [await clusterFor(t), new AbortController()];
  const events = eventsOf(
    await cluster.fetch(`${MAPS}?watch=1&allowWatchBookmarks=true`, { signal: controller.signal }),
  );
  const first = events.next();
  await cluster.send("POST", MAPS, configMap({}));
  assert.equal((await first).value.type, "ADDED");
  const other = await cluster.send("POST", DEPLOYMENTS, deployment());
  const { type, object } = (await events.next()).value;
  assert.deepEqual([type, object.metadata.resourceVersion], ["BOOKMARK", other.body.metadata.resourceVersion]);
  const last = events.next();
  controller.abort();
  await assert.rejects(last, { name: "AbortError" });
});

test("the history has every write, and explains it on request", async (t) => {
  const cluster = await clusterFor(t);
  await cluster.apply("helm", MAPS, configMap({ mode: "fast" }));
  await cluster.send("PATCH", `${MAPS}/demo?fieldManager=argo`, configMap({ mode: "safe" }), PATCH.apply);
  await cluster.send("PATCH", `${MAPS}/demo?dryRun=All`, { data: { mode: "slow" } }, PATCH.merge);
  await cluster.send("POST", "/api/v1/namespaces/missing/configmaps", configMap({}));
  await cluster.send("POST", MAPS, { metadata: { name: "untyped" }, data: { a: "1" } });
  await cluster.fetch(`${MAPS}/demo`, { method: "DELETE", headers: { "user-agent": "cleaner/1.0" } });
  assert.deepEqual(
    cluster
      .history()
      .map(({ sequence, manager, verb, effect, dryRun, changes }) => [
        sequence,
        manager,
        verb,
        effect,
        dryRun,
        changes,
      ]),
    [
      [1, "helm", "apply", "created", false, undefined],
      [2, "argo", "apply", "refused", false, undefined],
      [3, "fetch", "patch", "updated", true, undefined],
      [4, "fetch", "create", "refused", false, undefined],
      [5, "fetch", "create", "created", false, undefined],
      [6, "cleaner", "delete", "deleted", false, undefined],
    ],
  );
  const explained = cluster.history({ explain: true, since: 1 });
  assert.deepEqual(explained.map(codes), [["conflict"], ["fields-taken"], ["object-refused"], [], []]);
  assert.deepEqual(
    explained[1].changes.map(({ path, before, after }) => [path, before, after]),
    [[".data.mode", "fast", "slow"]],
  );
  assert.ok(explained[3].changes.length > 0);
  assert.deepEqual(
    cluster.history({ namespace: "missing" }).map(({ status }) => status.code),
    [404],
  );
});

test("it has the writes that were refused before they met an object too, and no read", async (t) => {
  const cluster = await clusterFor(t);
  await cluster.fetch(`${MAPS}/a?fieldManager=one`, { method: "PUT", body: new Blob(["{"]) });
  await cluster.send("PATCH", `${MAPS}/a`, {}, "text/plain");
  await cluster.send("PATCH", `${MAPS}/a`, configMap({ a: " ".repeat(3 << 20) }), PATCH.apply);
  await cluster.send("DELETE", `${MAPS}/a`, { propagationPolicy: "Sideways" });
  await cluster.send("POST", "/api/v1/namespaces/default/pods/a/eviction", {});
  await cluster.send("GET", `${MAPS}/a`);
  const writes = cluster.history({ explain: true });
  assert.deepEqual(
    writes.map(({ manager, verb, subresource = "", status }) =>
      `${status.code} ${manager} ${verb} ${subresource}`.trim(),
    ),
    ["400 one update", "415 fetch patch", "413 fetch apply", "422 fetch delete", "405 fetch create eviction"],
  );
  assert.ok(writes.every((write) => write.effect === "refused" && codes(write)[0] === "object-refused"));
  assert.equal(cluster.scenario({ name: "a" }), undefined);
});

test("a write to an object that was given without its owners says so", async (t) => {
  const cluster = await clusterFor(t, { objects: configMap({ a: "1" }) });
  await cluster.apply("one", MAPS, configMap({ a: "1" }));
  await cluster.apply("one", MAPS, configMap({ a: "2" }));
  assert.deepEqual(
    cluster.history().map(({ caveats }) => caveats.map(({ code }) => code)),
    [["managed-fields-missing"], []],
  );
});

test("two managers that keep taking a field are a finding, and a handover or a change that is undone is none", async (t) => {
  const cluster = await clusterFor(t);
  const scale = (replicas) =>
    cluster.send("PATCH", `${DEPLOYMENTS}/web/scale?fieldManager=autoscaler`, { spec: { replicas } }, PATCH.merge);
  for (const replicas of [5, 6]) {
    await cluster.apply("operator", DEPLOYMENTS, deployment({ replicas: 2 }));
    await scale(replicas);
  }
  for (const manager of ["a", "b", "c", "d", "e"]) await cluster.apply(manager, MAPS, configMap({ mode: manager }));
  const history = cluster.history();
  assert.deepEqual(history.map(codes), [[], [], [], ["field-fight"], [], [], [], [], []]);
  assert.equal(history[3].findings[0].path, ".spec.replicas");
  assert.match(
    history[3].findings[0].message,
    /^"autoscaler" and "operator" keep taking .spec.replicas of Deployment default\/web /,
  );
});

test("one object's history is a scenario that replays to the same effects and owners", async (t) => {
  let second = 0;
  const cluster = await clusterFor(t, { objects: widgets("example.com"), now: () => new Date(++second * 1000) });
  await cluster.apply("earlier", WIDGETS, custom("Widget", { size: 9 }));
  await cluster.send("DELETE", `${WIDGETS}/demo`);
  const { body: first } = await cluster.apply("helm", WIDGETS, custom("Widget", { size: 1 }));
  await cluster.apply("helm", MAPS, configMap({}));
  const put = (size) => cluster.send("PUT", `${WIDGETS}/demo?fieldManager=admin`, { ...first, spec: { size } });
  await put(2);
  const { code } = await put(3);
  const { metadata } = cluster.find("Widget", "demo");
  const guarded = [
    { op: "test", path: "/metadata/resourceVersion", value: metadata.resourceVersion },
    { op: "add", path: "/spec/colour", value: "blue" },
  ];
  await cluster.send("PATCH", `${WIDGETS}/demo?fieldManager=painter`, guarded, PATCH.json);
  await cluster.send("PATCH", `${WIDGETS}/demo/scale?fieldManager=autoscaler`, { spec: { replicas: 4 } }, PATCH.merge);
  await cluster.send("PATCH", `${WIDGETS}/demo/status?fieldManager=operator`, { status: { size: 4 } }, PATCH.merge);

  const outcomes = replay(cluster.scenario({ kind: "Widget", name: "demo" }));
  assert.deepEqual(
    outcomes.map(({ effect }) => effect),
    ["created", "updated", "refused", "updated", "updated", "updated"],
  );
  assert.deepEqual([outcomes[2].status.code, code], [409, 409]);
  const essence = ({ metadata, ...rest }) => ({
    ...rest,
    owners: metadata.managedFields,
    generation: metadata.generation,
  });
  assert.deepEqual(essence(outcomes.at(-1).object), essence(cluster.find("Widget", "demo")));
  assert.equal(cluster.scenario({ name: "nothing" }), undefined);
});
