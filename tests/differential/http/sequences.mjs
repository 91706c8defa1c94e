// Seeded sequences of HTTP requests. They are made before any is sent, so both servers get the same.
//
// A step is `{ method, path, body, type, accept }`. Where a client would use an earlier answer, a step has a word that
// each side fills in from its own: see `Side` in play.mjs.
import { definitionOf } from "../../definition.mjs";
import { Random } from "../generate/random.mjs";

export const TABLE = "application/json;as=Table;v=v1;g=meta.k8s.io";
const METADATA = "application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io";
export const PATCH = {
  apply: "application/apply-patch+yaml",
  merge: "application/merge-patch+json",
  json: "application/json-patch+json",
  strategic: "application/strategic-merge-patch+json",
};

export function widgets(group) {
  const [integer, string] = [{ type: "integer" }, { type: "string" }];
  const spec = {
    type: "object",
    properties: { size: { ...integer, minimum: 0 }, colour: { ...string, default: "red" } },
  };
  const crd = definitionOf("Widget", { spec, status: { type: "object", properties: { size: integer } } }, { group });
  crd.spec.names.shortNames = ["wd"];
  Object.assign(crd.spec.versions[0], {
    subresources: { status: {}, scale: { specReplicasPath: ".spec.size", statusReplicasPath: ".status.size" } },
    selectableFields: [{ jsonPath: ".spec.colour" }],
    additionalPrinterColumns: [
      { name: "Size", type: "integer", jsonPath: ".spec.size" },
      { name: "Tier", type: "string", jsonPath: ".metadata.labels.tier", priority: 1 },
    ],
  });
  return crd;
}

const pod = (r, more) => ({ containers: [{ name: "app", image: r.pick(["app:1", "app:2"]) }], ...more });
const labels = { app: "web" };
const workload = (r) => ({ selector: { matchLabels: labels }, template: { metadata: { labels }, spec: pod(r) } });
const job = (r) => ({ template: { spec: pod(r, { restartPolicy: "Never" }) }, parallelism: r.int(1, 3) });
const scaled = { scale: true, status: (r) => ({ replicas: r.int(0, 3) }) };

function service(r, index) {
  const type = r.pick(["ClusterIP", "ClusterIP", "NodePort", "LoadBalancer", "ExternalName"]);
  if (type === "ExternalName") return { type, externalName: "example.com" };
  // The server's own choices start above these.
  const nodePort = type !== "ClusterIP" && r.chance(0.4) ? r.pick([30000 + index, 30000 + index, 80]) : undefined;
  const clusterIP = r.chance(0.3)
    ? r.pick([`10.96.0.${10 + index}`, `10.96.0.${10 + index}`, "None", "192.0.2.1"])
    : undefined;
  return { type, clusterIP, selector: labels, ports: [{ name: "http", port: r.pick([80, 81]), nodePort }] };
}

/** `content` gives all of a body but its identity, and `fields` are selectors of the kind's own. */
const KINDS = [
  { api: "v1", kind: "ConfigMap", content: (r) => ({ data: { [r.pick(["a", "b"])]: r.pick(["1", "2"]) } }) },
  { api: "v1", kind: "Secret", content: (r) => ({ stringData: { a: r.pick(["1", "2"]) } }), fields: ["type=Opaque"] },
  {
    api: "v1",
    kind: "Service",
    content: (r, index) => ({ spec: service(r, index) }),
    fields: ["spec.type!=ClusterIP"],
  },
  {
    api: "v1",
    kind: "Pod",
    content: (r) => ({ spec: pod(r, r.chance(0.5) ? { nodeName: "node" } : {}) }),
    status: (r) => ({ phase: r.pick(["Running", "Succeeded", "Failed"]) }),
    fields: ["spec.nodeName=node", "status.phase!=Running", "spec.nodeName="],
  },
  {
    api: "apps/v1",
    kind: "Deployment",
    content: (r) => ({ spec: { replicas: r.int(-1, 3), ...workload(r) } }),
    ...scaled,
  },
  {
    api: "apps/v1",
    kind: "StatefulSet",
    content: (r) => ({ spec: { replicas: r.int(0, 3), ...workload(r) } }),
    ...scaled,
  },
  { api: "apps/v1", kind: "DaemonSet", content: (r) => ({ spec: workload(r) }) },
  { api: "batch/v1", kind: "Job", content: (r) => ({ spec: job(r) }), fields: ["status.successful=0"] },
  {
    api: "batch/v1",
    kind: "CronJob",
    content: (r) => ({ spec: { schedule: "0 * * * *", jobTemplate: { spec: job(r) } } }),
  },
  { api: "coordination.k8s.io/v1", kind: "Lease", content: (r) => ({ spec: { holderIdentity: r.pick(["a", "b"]) } }) },
  {
    api: "example.com/v1",
    kind: "Widget",
    content: (r) => ({
      spec: {
        size: r.pick([undefined, -1, 1, 2, 3]),
        colour: r.pick([undefined, "blue"]),
        odd: r.pick([undefined, undefined, 1]),
      },
    }),
    scale: true,
    status: (r) => ({ size: r.int(0, 3) }),
    fields: ["spec.colour=red", "spec.colour!=red"],
  },
];

const LABEL_SELECTORS = [
  "tier=a",
  "tier!=a",
  "tier",
  "!tier",
  "tier in (a,b)",
  "tier notin (b),rank",
  "rank>1",
  "rank<3",
];
/** With the etcd of conda-forge, the server's cache cannot start a watch from the present. run.sh turns it off for these. */
const UNCACHED = ["Secret", "Pod", "Deployment"];
const HOLD = "example.com/hold";

export const queryOf = (parameters) => {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined);
  return given.length > 0
    ? `?${given.map(([key, value]) => `${key}=${encodeURIComponent(value).replaceAll("%24", "$")}`).join("&")}`
    : "";
};

export const namespaceStep = (name) => ({ method: "POST", path: "/api/v1/namespaces", body: { metadata: { name } } });

/** No two sequences of a run may share an `index`, which is below 80. */
export function sequenceOf(seed, index, length, onlyKind) {
  const r = new Random(seed).at(index);
  const {
    api,
    kind,
    content,
    status,
    scale,
    fields = [],
  } = KINDS.find(({ kind }) => kind === onlyKind) ?? KINDS[index % KINDS.length];
  const [root, plural] = [api === "v1" ? "/api/v1" : `/apis/${api}`, `${kind.toLowerCase()}s`];
  const run = `s${seed}-${index}`;
  const namespaces = [`${run}-a`, `${run}-b`];
  const sometimes = (value, chance = 0.2) => (r.chance(chance) ? value : undefined);
  const collection = () => `${root}/namespaces/${r.pick([...namespaces, namespaces[0], namespaces[0]])}/${plural}`;
  const selectors = () => ({
    labelSelector: sometimes(r.pick(LABEL_SELECTORS), 0.4),
    fieldSelector: sometimes(r.pick(["metadata.name=one", "metadata.name!=two", ...fields]), 0.3),
  });

  function requests() {
    const [name, parent] = [r.pick(["one", "two", "three"]), collection()];
    const path = `${parent}/${name}`;
    const metadata = {
      name,
      labels: { run, tier: r.pick([undefined, "a", "b"]), rank: r.pick([undefined, "1", "2", "3"]) },
      finalizers: sometimes([HOLD]),
    };
    const body = { apiVersion: api, kind, metadata, ...content(r, index) };
    const options = { fieldManager: r.pick(["alpha", "beta"]), dryRun: sometimes("All", 0.1) };
    const read = {
      ...metadata,
      resourceVersion: r.pick(["$version", "$version", "$stale", undefined]),
      uid: sometimes("$uid"),
    };
    const write = (method, to, type, sent, more) => [
      { method, path: to + queryOf({ ...options, ...more }), type, body: sent },
    ];
    const deleteOptions = {
      propagationPolicy: sometimes(r.pick(["Background", "Foreground", "Orphan"]), 0.3),
      gracePeriodSeconds: sometimes(r.pick([0, 0, 5]), 0.4),
      dryRun: options.dryRun && ["All"],
    };
    const replicas = { spec: { replicas: r.int(0, 4) } };
    const makers = {
      create: () => write("POST", parent, undefined, body),
      apply: () => write("PATCH", path, PATCH.apply, body, { force: sometimes(true, 0.5) }),
      update: () => write("PUT", path, undefined, { ...body, metadata: read }),
      label: () =>
        write("PATCH", path, r.pick([PATCH.merge, PATCH.strategic]), {
          metadata: { labels: { tier: r.pick(["a", "b", null]) } },
        }),
      release: () => write("PATCH", path, PATCH.json, [{ op: "remove", path: "/metadata/finalizers" }]),
      status: () => write("PATCH", `${path}/status`, PATCH.merge, { status: status(r) }),
      scale: () =>
        r.pick([
          write("PATCH", `${path}/scale`, PATCH.merge, replicas),
          write("PUT", `${path}/scale`, undefined, {
            apiVersion: "autoscaling/v1",
            kind: "Scale",
            metadata: { name },
            ...replicas,
          }),
          [{ method: "GET", path: `${path}/scale` }],
        ]),
      get: () => [{ method: "GET", path, accept: sometimes(TABLE) }],
      list: () => [
        { method: "GET", path: parent + queryOf(selectors()), accept: sometimes(r.pick([TABLE, METADATA]), 0.4) },
      ],
      everywhere: () => [{ method: "GET", path: `${root}/${plural}?labelSelector=run%3D${run}` }],
      // A write comes between the pages, and must not show in the second.
      pages: () => [
        { method: "GET", path: `${parent}?limit=1` },
        ...write("PATCH", path, PATCH.apply, body, { force: true }),
        { method: "GET", path: `${parent}?limit=5&continue=$continue` },
      ],
      delete: () => {
        const preconditions = sometimes(
          r.pick([{ uid: "$uid" }, { uid: "other" }, { resourceVersion: "$version" }, { resourceVersion: "$stale" }]),
        );
        const sent = { ...deleteOptions, preconditions };
        return [
          r.chance(0.7)
            ? { method: "DELETE", path, body: sent }
            : { method: "DELETE", path: path + queryOf(deleteOptions) },
        ];
      },
      deleteAll: () => [{ method: "DELETE", path: parent + queryOf(selectors()), body: deleteOptions }],
    };
    const weights = {
      create: 5,
      apply: 5,
      update: 3,
      label: 3,
      release: 2,
      get: 2,
      list: 3,
      everywhere: 1,
      pages: 1,
      delete: 4,
      deleteAll: 0.5,
    };
    return makers[r.weighted({ ...weights, status: status ? 2 : 0, scale: scale ? 3 : 0 })]();
  }

  const [steps, watches] = [namespaces.map(namespaceStep), []];
  const watch = (path, parameters, accept) =>
    watches.push({ path: path + queryOf({ watch: 1, timeoutSeconds: 1, ...parameters }), accept });
  for (let count = 0; count < length; count++) {
    if (count % Math.ceil(length / 3) === 0) {
      // Each watch is opened at the end, and resumes from the version of this list.
      const resourceVersion = `$list${steps.length}`;
      steps.push({ method: "GET", path: collection() });
      watch(collection(), { resourceVersion, ...selectors() });
      watch(`${root}/${plural}`, { resourceVersion, labelSelector: `run=${run}` });
    }
    steps.push(...requests());
  }
  const isUncached = UNCACHED.includes(kind);
  watch(collection(), { ...selectors(), resourceVersion: isUncached ? undefined : 0 });
  if (isUncached)
    watch(collection(), { sendInitialEvents: true, resourceVersionMatch: "NotOlderThan", allowWatchBookmarks: true });
  return { name: `${kind} ${run}`, steps, watches };
}
