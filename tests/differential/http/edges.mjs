// Sequences that chance would not come up with: discovery, malformed requests, and the lives of a Namespace and a CRD.
import { otherKinds } from "./others.mjs";
import { namespaceStep, PATCH, queryOf, TABLE, widgets } from "./sequences.mjs";

const get = (path, accept) => ({ method: "GET", path, accept });
const send = (method, path, body, type) => ({ method, path, body, type });
/** A real server does some things a moment after its answer. */
const later = (step) => ({ ...step, wait: 1500 });
const named = (name, more) => ({ metadata: { name, ...more } });

const GROUPS = `admissionregistration.k8s.io apiextensions.k8s.io apiregistration.k8s.io apps batch coordination.k8s.io
  discovery.k8s.io events.k8s.io flowcontrol.apiserver.k8s.io networking.k8s.io node.k8s.io policy resource.k8s.io
  rbac.authorization.k8s.io scheduling.k8s.io storage.k8s.io autoscaling certificates.k8s.io example.com`.split(/\s+/);

const discovery = [
  "/api/v1",
  "/apis/autoscaling/v2",
  ...GROUPS.flatMap((group) => [`/apis/${group}`, `/apis/${group}/v1`]),
];

const BAD_LISTS = [
  ...[
    "a=b=c",
    "a in b",
    "a in (b",
    "a in ()",
    "a in (,b)",
    "=b",
    "a,",
    "!",
    "a b",
    "a>b",
    "-a=b",
    "a=-",
    "a==b,!c",
    "(a)",
  ].map((labelSelector) => ({ labelSelector })),
  ...[
    "a",
    "a=b",
    "metadata.name==a",
    "metadata.name=a=b",
    "metadata.name=a\\b",
    "metadata.name=a\\,b",
    "metadata.namespace!=x",
  ].map((fieldSelector) => ({ fieldSelector })),
  { limit: "x" },
  { limit: -1 },
  { resourceVersion: "x" },
  { resourceVersion: 0, limit: 1 },
  { resourceVersionMatch: "Exact" },
  { resourceVersionMatch: "Exact", resourceVersion: 0 },
  { resourceVersionMatch: "Other", resourceVersion: 1 },
  { sendInitialEvents: true },
  { watch: true, sendInitialEvents: true },
  { watch: true, resourceVersionMatch: "NotOlderThan" },
];

function malformed(namespace) {
  const maps = `/api/v1/namespaces/${namespace}/configmaps`;
  const customs = `/apis/example.com/v1/namespaces/${namespace}/widgets`;
  const widget = (name) => ({ apiVersion: "example.com/v1", kind: "Widget", ...named(name) });
  const steps = [
    namespaceStep(namespace),
    ...["a", "b"].map((name) => send("POST", maps, named(name))),
    send("POST", customs, widget("a")),
    ...BAD_LISTS.map((parameters) => get(maps + queryOf(parameters))),
    ...["pods", "secrets", "services"].map((plural) =>
      get(`/api/v1/namespaces/${namespace}/${plural}?fieldSelector=a%3Db`),
    ),
    get(`${customs}?fieldSelector=spec.size%3D1`),
    ...[
      `${maps}/a/status`,
      `${maps}/none`,
      `${customs}/a/other`,
      `${customs}/a/scale`,
      "/api/v1/configmaps/a",
      "/api/v1/things",
    ].map((path) => get(path)),
    get(`${maps}/a%25b`),
    send("POST", `${maps}/a`, named("a")),
    send("PUT", maps, named("a")),
    send("POST", "/api/v1/configmaps", named("c")),
    send("DELETE", "/api/v1/namespaces"),
    send("DELETE", "/api/v1/namespaces/default"),
    send("POST", maps, {}),
    send("POST", maps, named("c", { namespace: "other" })),
    send("POST", maps, named("c", { resourceVersion: "5" })),
    send("POST", maps, named(undefined, { generateName: "made-" })),
    send("POST", maps, named("c"), "text/plain"),
    send("POST", maps, "metadata: {name: yaml}", "application/yaml"),
    send("POST", maps, '{"metadata": {"name": "twice"}, "data": {"a": "1", "a": "2"}, "ödd": 1}'),
    send("POST", `${maps}?fieldValidation=Strict`, { ...named("c"), odd: 1 }),
    send("POST", `${maps}?dryRun=Some`, named("c")),
    send("POST", `/api/v1/namespaces/${namespace}-missing/configmaps`, named("c")),
    send("PUT", `${maps}/a`, named("b")),
    send("PUT", `${maps}/none`, named("none")),
    send("PUT", `${maps}/none`, named("other")),
    send("PATCH", `${maps}/a`, {}),
    send("PATCH", `${maps}/none`, {}, PATCH.merge),
    send("PATCH", `${maps}/a?force=false`, {}, PATCH.merge),
    send("PATCH", `${maps}/a`, { apiVersion: "v1", kind: "ConfigMap" }, PATCH.apply),
    send("PATCH", `${maps}/c?fieldManager=m`, { apiVersion: "v1", kind: "ConfigMap", ...named("d") }, PATCH.apply),
    send("PATCH", `${customs}/a`, {}, PATCH.strategic),
    send("DELETE", `${maps}/a`, { propagationPolicy: "Sideways" }),
    send("DELETE", `${maps}/a`, { propagationPolicy: "Orphan", orphanDependents: true }),
    send("DELETE", `${maps}/a?dryRun=Some`),
    send("DELETE", `${maps}/b`, { orphanDependents: true }),
    get(`/api/v1/namespaces/${namespace}/endpoints`),
  ];
  const watches = [
    { path: `${customs}?watch=1&timeoutSeconds=1&resourceVersion=1` },
    { path: `${maps}?watch=1&timeoutSeconds=1&resourceVersion=0&fieldSelector=metadata.name%3Da`, accept: TABLE },
    { path: `/api/v1/watch/namespaces/${namespace}/configmaps/a?timeoutSeconds=1&resourceVersion=0` },
  ];
  return { name: "malformed requests", steps, watches };
}

/** What the seeded sequences come upon too seldom. */
function rarities(namespace) {
  const at = (root, plural) => `${root}/namespaces/${namespace}/${plural}`;
  const [pods, services] = [at("/api/v1", "pods"), at("/api/v1", "services")];
  const [labels, spec] = [{ app: "web" }, { containers: [{ name: "app", image: "app:1" }] }];
  const workload = { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } };
  const dryDeletes = [
    [at("/api/v1", "configmaps")],
    [at("/apis/coordination.k8s.io/v1", "leases")],
    [at("/apis/example.com/v1", "widgets"), { apiVersion: "example.com/v1", kind: "Widget" }],
    ...["deployments", "statefulsets", "daemonsets"].map((plural) => [at("/apis/apps/v1", plural), { spec: workload }]),
    [at("/apis/batch/v1", "jobs"), { spec: { template: { spec: { ...spec, restartPolicy: "Never" } } } }],
    [services, { spec: { clusterIP: "None" } }],
    [services, { spec: { type: "ExternalName", externalName: "a.example" } }],
    [pods, { spec }],
  ].flatMap(([all, content]) => {
    const tried = send("DELETE", `${all}/held`, { propagationPolicy: "Background", dryRun: ["All"] });
    return [
      send("POST", all, { ...named("held", { finalizers: ["orphan"] }), ...content }),
      tried,
      send("DELETE", `${all}/held`),
      tried,
      send("DELETE", `${all}/held`, { propagationPolicy: "Background" }),
    ];
  });
  const ended = ["Succeeded", "Failed"].flatMap((phase) => [
    send("POST", pods, { ...named(phase.toLowerCase()), spec }),
    send("PATCH", `${pods}/${phase.toLowerCase()}/status`, { status: { phase } }, PATCH.merge),
  ]);
  // The seeded sequences have no use for this address and this port.
  const [clusterIP, ports] = ["10.96.0.200", [{ port: 80, nodePort: 30085 }]];
  const invalid = { selector: labels, sessionAffinity: "Odd" };
  const wishes = [
    { clusterIP, ports: [{ port: 80 }] },
    { clusterIP: "192.0.2.1", ports: [{ port: 80 }] },
    { type: "NodePort", ports },
    { type: "NodePort", ports: [{ port: 80, nodePort: 80 }] },
    { type: "ClusterIP", ports },
    { type: "NodePort", ports: [{ port: 80, nodePort: 70000 }] },
    { type: "LoadBalancer", ports: [{ port: 80 }], healthCheckNodePort: 30085 },
  ];
  const taken = [
    send("POST", services, { ...named("first"), spec: { type: "NodePort", clusterIP, ports } }),
    send("POST", services, { ...named("second"), spec: { ports: [{ port: 80 }] } }),
    send("POST", services, {
      ...named("third"),
      spec: { clusterIP, ports: [{ port: 80 }], externalName: "a.example" },
    }),
    send("PUT", `${services}/third?dryRun=All`, {
      ...named("third", { resourceVersion: "5" }),
      spec: { clusterIP: "None" },
    }),
    ...wishes.flatMap((wish) => [
      send("POST", `${services}?dryRun=All`, { ...named("third"), spec: wish }),
      send("POST", services, { ...named("third"), spec: { ...invalid, ...wish } }),
      send("PATCH", `${services}/second`, { spec: { ...invalid, ...wish } }, PATCH.merge),
    ]),
  ];
  // It keeps an `internalTrafficPolicy` that only some answers show.
  const alias = `${services}/alias`;
  const hidden = [
    send("POST", services, {
      ...named("alias", { finalizers: ["example.com/hold"] }),
      spec: { ports: [{ port: 80 }] },
    }),
    send("PATCH", alias, { spec: { type: "ExternalName", externalName: "a.example" } }, PATCH.merge),
    get(`${services}?fieldSelector=metadata.name%3Dalias`),
    send("DELETE", alias),
    send("PATCH", `${alias}?dryRun=All`, { spec: { type: "ClusterIP", externalName: null } }, PATCH.merge),
    send("PATCH", alias, { metadata: { finalizers: null } }, PATCH.merge),
  ];
  const steps = [namespaceStep(namespace), ...dryDeletes, ...ended, get(pods, TABLE), ...taken, ...hidden];
  return { name: "rarities", steps, watches: [] };
}

function namespaceLife(name) {
  const path = `/api/v1/namespaces/${name}`;
  const steps = [
    namespaceStep(name),
    send("POST", `${path}/configmaps`, named("a")),
    get(path, TABLE),
    send("DELETE", path, { preconditions: { uid: "other" } }),
    send("DELETE", path),
    send("DELETE", path),
    later(send("POST", `${path}/configmaps`, named("b"))),
    send("PATCH", `${path}/configmaps/a`, { data: { a: "1" } }, PATCH.merge),
    send("DELETE", `${path}/configmaps/a`),
    send("PUT", `${path}/finalize`, { ...named(name), spec: {} }),
    get(path),
  ];
  return { name: "a Namespace's life", steps, watches: [] };
}

function definitionLife(group) {
  const all = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
  const [path, objects] = [`${all}/widgets.${group}`, `/apis/${group}/v1/namespaces/default/widgets`];
  const widget = (name, more) => ({ apiVersion: `${group}/v1`, kind: "Widget", ...named(name, more) });
  const rival = widgets(group);
  [rival.metadata.name, rival.spec.names.plural] = [`rivals.${group}`, "rivals"];
  // A real server writes a CRD's status in several steps, so the versions and owners of the CRD itself differ.
  const status = (step) => ({ ...step, only: "status" });
  const steps = [
    send("POST", all, widgets(group)),
    later(status(get(path))),
    get(`/apis/${group}/v1`),
    send("POST", objects, widget("free")),
    send("POST", objects, widget("held", { finalizers: ["example.com/hold"] })),
    send("POST", all, rival),
    later(status(get(`${all}/rivals.${group}`))),
    status(send("DELETE", `${all}/rivals.${group}`)),
    status(send("DELETE", path)),
    later(get(objects)),
    send("POST", objects, widget("late")),
    send("PATCH", `${objects}/held`, { metadata: { finalizers: null } }, PATCH.merge),
    { ...get(path), wait: 7000 },
  ];
  return { name: "a CRD's life", steps, watches: [] };
}

export function edgeSequences(seed) {
  const described = { name: "discovery", steps: discovery.map((path) => get(path)), watches: [] };
  return [
    described,
    malformed(`s${seed}-edges`),
    namespaceLife(`s${seed}-life`),
    definitionLife(`s${seed}.example.com`),
    rarities(`s${seed}-rare`),
    ...otherKinds(`s${seed}-others`),
  ];
}
