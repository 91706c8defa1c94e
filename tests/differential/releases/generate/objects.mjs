// The objects of one revision of a release, with nothing in them that belongs to a deploy tool.

/** Leaves out the fields that are undefined, and the items that are false or undefined. */
export const tidy = (value) =>
  JSON.parse(
    JSON.stringify(value, (_, inner) => (Array.isArray(inner) ? inner.filter((item) => item || item === "") : inner)),
  );

const maybe = (random, probability, value) => (random.chance(probability) ? value : undefined);

/** Some of `keys`, each with one of `values`. */
function entries(random, keys, values, probability = 0.6) {
  const entry = (key) => [key, maybe(random.at(key), probability, random.at(`${key} value`).pick(values))];
  return Object.fromEntries(keys.map(entry));
}

function container(random, name) {
  const variables = Object.entries(entries(random.at("env"), ["MODE", "LEVEL", "REGION"], ["a", "b"]));
  const env = variables.map(([name, value]) => value && { name, value });
  const order = random.at("order").weighted({ plain: 30, reversed: 4, repeated: 1 });
  if (order === "reversed") env.reverse();
  if (order === "repeated") env.push({ name: "MODE", value: "override" });
  return {
    name,
    image: random.at("image").pick(["app:1", "app:2", "app:latest"]),
    args: maybe(random.at("args"), 0.4, random.at("arg").pick([["-v"], ["-v", "--fast"], []])),
    env: maybe(random.at("has env"), 0.9, env),
    ports: maybe(random.at("ports"), 0.5, [{ name: "http", containerPort: random.at("port").pick([80, 8080]) }]),
    resources: maybe(
      random.at("resources"),
      0.6,
      random.at("size").pick([{}, null, { requests: { cpu: "0.5" } }, { limits: { cpu: 1, memory: "1Gi" } }]),
    ),
    readinessProbe: maybe(
      random.at("probe"),
      0.4,
      random.at("handler").pick([{ httpGet: { path: "/", port: 80 } }, { tcpSocket: { port: 80 } }]),
    ),
  };
}

function workload(random, app) {
  const labels = { app: random.at("selector").chance(0.04) ? "renamed" : app };
  const source = random.at("volume").pick([{ emptyDir: {} }, { configMap: { name: "settings" } }]);
  const spec = {
    containers: [
      container(random.at("app"), "app"),
      maybe(random.at("has proxy"), 0.3, container(random.at("proxy"), "proxy")),
    ],
    volumes: maybe(random.at("volumes"), 0.4, [{ name: "files", ...source }]),
    nodeSelector: maybe(random.at("nodes"), 0.3, entries(random.at("node"), ["disk", "zone"], ["a", "b"])),
  };
  return { selector: { matchLabels: labels }, template: { metadata: { labels }, spec } };
}

const replicas = (random) => maybe(random.at("replicas"), 0.7, random.at("count").int(1, 3));

const settings = (random) => ({ data: entries(random.at("data"), ["base", "mode", "old"], ["1", "safe", "fast"]) });

const rules = (random) => ({
  rules: [{ apiGroups: [""], resources: ["pods"], verbs: ["get", maybe(random.at("list"), 0.5, "list")] }],
});

export function routeSpec(random) {
  const weights = Object.entries(entries(random.at("backends"), ["web", "api", "old"], [1, 2]));
  return {
    host: random.at("host").pick(["a.test", "b.test"]),
    timeout: maybe(random.at("timeout"), 0.5, random.at("seconds").pick([10, 20, 20, 10, 20, 10, null, -1])),
    tags: maybe(random.at("tags"), 0.6, ["x", maybe(random.at("tag"), 0.5, "y")]),
    headers: maybe(random.at("headers"), 0.5, entries(random.at("header"), ["a", "b"], ["1", "2"])),
    backends: weights.map(([name, weight]) => weight && { name, weight }),
  };
}

function autoscaler(random) {
  const spec = {
    scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
    maxReplicas: random.at("most").int(4, 6),
  };
  return { apiVersion: random.at("version").pick(["autoscaling/v1", "autoscaling/v2"]), spec };
}

function service(random) {
  const ports = [
    { name: "http", port: random.at("port").pick([80, 80, 8080]) },
    maybe(random.at("metrics"), 0.4, { name: "metrics", port: 9090 }),
  ];
  return { spec: { selector: { app: "web" }, ports, clusterIP: maybe(random.at("headless"), 0.05, "None") } };
}

function deployment(random) {
  const strategies = [{ type: "Recreate" }, { type: "RollingUpdate", rollingUpdate: { maxSurge: 1 } }];
  const strategy = maybe(random.at("strategy"), 0.25, random.at("type").pick(strategies));
  return { spec: { replicas: replicas(random), strategy, ...workload(random, "web") } };
}

function claim(random) {
  const storage = random.at("size").chance(0.06) ? "2Gi" : "1Gi";
  return { spec: { accessModes: ["ReadWriteOnce"], resources: { requests: { storage } } } };
}

function secret(random) {
  if (random.at("plain").chance(0.2)) return { stringData: entries(random.at("data"), ["a", "b"], ["a", "b"]) };
  return { data: entries(random.at("data"), ["a", "b"], ["YQ==", "Yg=="]) };
}

const RBAC = "rbac.authorization.k8s.io/v1";

/** Each row is an API version, a kind, part of the metadata, how often the object is there, and its content. */
const catalogue = ({ namespace, otherNamespace }) => [
  ["v1", "ConfigMap", { name: "settings" }, 0.9, settings],
  ["v1", "ConfigMap", { name: "extra", namespace }, 0.4, settings],
  ["v1", "ConfigMap", { name: "frozen" }, 0.08, (random) => ({ ...settings(random), immutable: true })],
  ["v1", "ConfigMap", { name: "settings", namespace: otherNamespace }, 0.3, settings],
  ["v1", "Secret", { name: "token" }, 0.6, secret],
  ["v1", "ServiceAccount", { name: "web" }, 0.3, () => ({})],
  ["v1", "PersistentVolumeClaim", { name: "data" }, 0.5, claim],
  ["v1", "Service", { name: "web" }, 0.6, service],
  [RBAC, "Role", { name: "reader" }, 0.3, rules],
  [RBAC, "ClusterRole", { name: `${namespace}-reader` }, 0.3, rules],
  ["apps/v1", "Deployment", { name: "web" }, 0.9, deployment],
  [
    "apps/v1",
    "StatefulSet",
    { name: "store" },
    0.2,
    (random) => ({ spec: { replicas: replicas(random), ...workload(random, "store") } }),
  ],
  ["autoscaling/v2", "HorizontalPodAutoscaler", { name: "web" }, 0.25, autoscaler],
  ["shop.example.com/v1", "Route", { name: "web" }, 0.8, (random) => ({ spec: routeSpec(random) })],
];

/** A slip that the server refuses, or only warns of. */
function spoil(random, object) {
  const slip = random.weighted({ none: 150, unknownField: 1, badLabel: 1, wrongType: 1 });
  if (slip === "unknownField") (object.spec ?? object).colour = "blue";
  if (slip === "badLabel") object.metadata.labels = { chart: "not valid" };
  if (slip === "wrongType" && object.data) object.data.port = 80;
  if (slip === "wrongType" && object.spec?.template) object.spec.replicas = "two";
}

/** The source of one revision. A variant decides which choices drift and where to, so each release needs its own. */
export function chartAt(random, turn) {
  return random.at("chart").with({ variant: random.at(`variant ${turn}`).int(1, 2 ** 30), drift: 0.25 });
}

/** Every object that a revision could hold, and whether this one does. */
export function candidates(random, place) {
  return catalogue(place).map(([apiVersion, kind, identity, probability, content], row) => {
    const own = random.at(row);
    const labels = maybe(own.at("labels"), 0.7, entries(own.at("label"), ["chart", "tier"], ["v1", "v2"]));
    const annotations = maybe(own.at("annotations"), 0.3, entries(own.at("annotation"), ["note"], ["a", "b"]));
    const object = tidy({ apiVersion, kind, metadata: { ...identity, labels, annotations }, ...content(own) });
    return { object, isPresent: own.at("present").chance(probability) };
  });
}

export function revision(random, place) {
  const objects = candidates(random, place).flatMap(({ object, isPresent }) => (isPresent ? [object] : []));
  // A slip is drawn afresh for each revision, so that most releases recover from it.
  const slips = random.at("slips").with({ drift: 1 });
  for (const object of objects) spoil(slips, object);
  return objects;
}
