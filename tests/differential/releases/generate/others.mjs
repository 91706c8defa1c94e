// What people and controllers do to a release's objects between two deploys.
import { pathOf } from "../objects.mjs";

const container = (fields) => ({ spec: { template: { spec: { containers: [{ name: "app", ...fields }] } } } });

const WORKLOAD_CHANGES = [
  container({ image: "app:hotfix" }),
  container({ env: [{ name: "DEBUG", value: "1" }] }),
  container({ env: [{ name: "MODE", value: "manual" }] }),
  container({ resources: { limits: { memory: "2Gi" } } }),
  { spec: { template: { spec: { containers: [{ name: "sidecar", image: "mesh:1" }] } } } },
  {
    spec: { template: { metadata: { annotations: { "kubectl.kubernetes.io/restartedAt": "2026-01-01T00:00:00Z" } } } },
  },
];

const CHANGES = {
  ConfigMap: [{ data: { mode: "manual" } }, { data: { added: "1" } }, { data: { base: null } }],
  Secret: [{ data: { a: "cm90YXRlZA==" } }, { data: { c: "Yw==" } }],
  Service: [{ spec: { ports: [{ name: "debug", port: 7000 }] } }, { spec: { sessionAffinity: "ClientIP" } }],
  Deployment: WORKLOAD_CHANGES,
  StatefulSet: WORKLOAD_CHANGES,
  Route: [
    { spec: { host: "manual.test" } },
    { spec: { timeout: 99 } },
    { spec: { tags: ["z"] } },
    { spec: { headers: { c: "3" } } },
    { spec: { backends: [{ name: "canary", weight: 5 }] } },
  ],
};

const METADATA_CHANGES = [
  { metadata: { labels: { team: "ops" } } },
  { metadata: { labels: { chart: "manual" } } },
  { metadata: { annotations: { note: "manual" } } },
];

/** Picks one request against a live object, as the arguments of `Server.send`. `marks` are a tool's own changes. */
export function otherWrite(random, live, marks = []) {
  const { apiVersion, kind, metadata } = live;
  const path = pathOf(live);
  const scales = kind === "Deployment" || kind === "StatefulSet";
  const way = random.weighted({
    apply: 3,
    patch: 3,
    edit: 3,
    scale: scales ? 3 : 0,
    delete: 1,
    mark: marks.length && 2,
  });
  if (way === "delete") return ["DELETE", path];
  if (way === "mark")
    return ["PATCH", `${path}?fieldManager=kubectl-annotate`, { body: random.pick(marks), patchType: "merge" }];
  if (way === "scale") {
    const body = { spec: { replicas: random.int(4, 6) } };
    return ["PATCH", `${path}/scale?fieldManager=kube-controller-manager`, { body, patchType: "merge" }];
  }
  const change = random.pick(kind in CHANGES && random.chance(0.8) ? CHANGES[kind] : METADATA_CHANGES);
  if (way === "apply") {
    const body = { apiVersion, kind, ...change, metadata: { name: metadata.name, ...change.metadata } };
    return [
      "PATCH",
      `${path}?fieldManager=${random.pick(["operator", "kubectl"])}&force=true`,
      { body, patchType: "apply" },
    ];
  }
  const manager = way === "edit" ? "kubectl-edit" : "tuner";
  return [
    "PATCH",
    `${path}?fieldManager=${manager}`,
    { body: change, patchType: kind === "Route" ? "merge" : "strategic" },
  ];
}

/** Picks the request by which someone else makes an object before the release does. */
export function otherCreate(random, object, namespace) {
  const path = pathOf(object, namespace);
  if (random.chance(0.4)) return ["PATCH", `${path}?fieldManager=kubectl`, { body: object, patchType: "apply" }];
  const collection = path.slice(0, path.lastIndexOf("/"));
  if (random.chance(0.5)) return ["POST", `${collection}?fieldManager=kubectl-create`, { body: object }];
  const annotations = {
    ...object.metadata.annotations,
    "kubectl.kubernetes.io/last-applied-configuration": `${JSON.stringify(object)}\n`,
  };
  const body = { ...object, metadata: { ...object.metadata, annotations } };
  return ["POST", `${collection}?fieldManager=kubectl-client-side-apply`, { body }];
}
