// The benchmark's objects. Each input's `manifest(revision)` differs between revisions in one value.
import { definitionOf } from "../definition.mjs";

const times = (count, make) => Array.from({ length: count }, (_, n) => make(n));

/** Distinct names in no order: multiplying by an odd number permutes the 32-bit integers. */
const unsorted = (n) => (Math.imul(n + 1, 0x9e3779b1) >>> 0).toString(36);

const metadata = (name) => ({ name, namespace: "shop", labels: { app: name, tier: "backend", team: "checkout" } });

function container(name, port, revision) {
  const probe = (path) => ({ httpGet: { path, port, scheme: "HTTP" }, initialDelaySeconds: 5, periodSeconds: 10 });
  return {
    name,
    image: `example.com/shop/${name}:1.${revision}`,
    args: [`--port=${port}`, "--log-format=json", "--config=/etc/shop/settings.yaml"],
    ports: times(2, (n) => ({ name: `${name}-${n}`, containerPort: port + n, protocol: "TCP" })),
    env: [
      ...times(9, (n) => ({ name: `SETTING_${unsorted(n).toUpperCase()}`, value: `value-of-setting-${n}` })),
      { name: "POD_NAME", valueFrom: { fieldRef: { apiVersion: "v1", fieldPath: "metadata.name" } } },
      { name: "TOKEN", valueFrom: { secretKeyRef: { name: "credentials", key: "token" } } },
    ],
    resources: { requests: { cpu: "250m", memory: "128Mi" }, limits: { cpu: "1", memory: "512Mi" } },
    volumeMounts: times(3, (n) => ({ name: `settings-${n}`, mountPath: `/etc/shop/${n}`, readOnly: true })),
    livenessProbe: probe("/healthz"),
    readinessProbe: probe("/ready"),
    securityContext: { runAsNonRoot: true, allowPrivilegeEscalation: false, capabilities: { drop: ["ALL"] } },
  };
}

const podSpec = (revision) => ({
  containers: [container("api", 8080, revision), container("proxy", 9090, 0), container("metrics", 9100, 0)],
  volumes: times(3, (n) => ({ name: `settings-${n}`, configMap: { name: `shop-${n}`, defaultMode: 420 } })),
  tolerations: [{ key: "dedicated", operator: "Equal", value: "shop", effect: "NoSchedule" }],
  serviceAccountName: "shop",
});

const pod = (revision) => ({ apiVersion: "v1", kind: "Pod", metadata: metadata("api"), spec: podSpec(revision) });

export function deployment(spec = podSpec(0)) {
  const { labels } = metadata("api");
  return {
    apiVersion: "apps/v1",
    kind: "Deployment",
    metadata: metadata("api"),
    spec: { replicas: 3, selector: { matchLabels: labels }, template: { metadata: { labels }, spec } },
  };
}

/** An apply cannot change a Node's status, so the bulk is in feature labels, annotations and taints. */
const node = (revision) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: {
    name: "worker-1",
    labels: Object.fromEntries(times(180, (n) => [`feature.node.example.com/cpu-${unsorted(n)}`, "true"])),
    annotations: Object.fromEntries(
      times(50, (n) => [`example.com/inventory-${unsorted(n)}`, `rack ${n}, checked in round ${n ? 0 : revision}`]),
    ),
  },
  spec: {
    providerID: "example://zone-a/worker-1",
    taints: times(30, (n) => ({ key: `example.com/pool-${n}`, value: "reserved", effect: "NoSchedule" })),
  },
});

const endpoints = (revision) => ({
  apiVersion: "v1",
  kind: "Endpoints",
  metadata: metadata("api"),
  subsets: [
    {
      addresses: times(1000, (n) => ({
        ip: `10.0.${100 + Math.floor(n / 100)}.${100 + (n % 100)}`,
        nodeName: `worker-${n ? n % 50 : revision}`,
        targetRef: {
          kind: "Pod",
          namespace: "shop",
          name: `api-7d4b9c8f6-${unsorted(n)}`,
          uid: `00000000-0000-4000-8000-${String(n).padStart(12, "0")}`,
        },
      })),
      ports: [{ name: "http", port: 8080, protocol: "TCP" }],
    },
  ],
});

const text = { type: "string" };
const struct = (properties) => ({ type: "object", properties });
const keyed = (properties) => ({
  type: "array",
  "x-kubernetes-list-type": "map",
  "x-kubernetes-list-map-keys": ["name"],
  items: { ...struct({ name: text, ...properties }), required: ["name"] },
});

function custom(kind, properties, spec) {
  return {
    definition: definitionOf(kind, { spec: struct(properties) }),
    manifest: (revision) => ({ apiVersion: "example.com/v1", kind, metadata: metadata("main"), spec: spec(revision) }),
  };
}

const router = custom(
  "Router",
  {
    routes: keyed({
      hosts: { type: "array", items: text, "x-kubernetes-list-type": "set" },
      matches: { type: "array", items: struct({ path: text, method: { ...text, enum: ["GET", "POST"] } }) },
      headers: { type: "object", additionalProperties: text },
      retry: struct({ attempts: { type: "integer", minimum: 0 }, backoff: text }),
      backends: keyed({ port: { type: "integer" }, weight: { type: "integer" } }),
    }),
  },
  (revision) => ({
    routes: times(200, (n) => ({
      name: `route-${unsorted(n)}`,
      hosts: times(2, (host) => `${unsorted(n + host)}.example.com`),
      matches: ["GET", "POST"].map((method) => ({ path: `/api/v1/${unsorted(n)}`, method })),
      headers: { "x-route": `route-${n}`, "x-team": "checkout", "cache-control": "no-store" },
      retry: { attempts: n ? 3 : revision, backoff: "250ms" },
      backends: times(3, (backend) => ({ name: `service-${unsorted(n + backend)}`, port: 8080, weight: 10 })),
    })),
  }),
);

/** Keyed items in which the first `changed` have a value that depends on the revision. */
export const items = (count, revision, changed = 1) =>
  times(count, (n) => ({ name: `item_${unsorted(n)}`, value: `value-${n < changed ? revision : 0}` }));

export const list = (count, changed) =>
  custom("Catalog", { items: keyed({ value: text }) }, (revision) => ({ items: items(count, revision, changed) }));

export const LIST_SIZES = [100, 1000, 10000];

export const INPUTS = [
  { name: "pod", manifest: pod },
  { name: "node", manifest: node },
  { name: "endpoints", manifest: endpoints },
  { name: "custom", ...router },
  ...LIST_SIZES.map((count) => ({ name: `list-${count}`, ...list(count) })),
];
