// One object's life for each of the kinds that the seeded sequences leave out.
import { namespaceStep, PATCH, TABLE } from "./sequences.mjs";

const labels = { app: "web" };
const template = { metadata: { labels }, spec: { containers: [{ name: "app", image: "app:1" }] } };
const storage = { accessModes: ["ReadWriteOnce"] };
const roleRef = { apiGroup: "rbac.authorization.k8s.io", kind: "ClusterRole", name: "view" };
const backend = { service: { name: "web", port: { number: 80 } } };
const scaleTargetRef = { apiVersion: "apps/v1", kind: "Deployment", name: "web" };

/** By `apiVersion` and plural, all of a body but its identity. */
const NAMESPACED = {
  "v1 serviceaccounts": {},
  "v1 endpoints": {},
  "v1 limitranges": { spec: { limits: [] } },
  "v1 podtemplates": { template },
  "v1 resourcequotas": { spec: { hard: { pods: "1" } } },
  "v1 replicationcontrollers": { spec: { template } },
  "v1 persistentvolumeclaims": { spec: { ...storage, resources: { requests: { storage: "1Gi" } } } },
  "apps/v1 replicasets": { spec: { selector: { matchLabels: labels }, template } },
  "apps/v1 controllerrevisions": { revision: 1, data: {} },
  "autoscaling/v1 horizontalpodautoscalers": { spec: { scaleTargetRef, maxReplicas: 3 } },
  "autoscaling/v2 horizontalpodautoscalers": { spec: { scaleTargetRef, maxReplicas: 3 } },
  "discovery.k8s.io/v1 endpointslices": { addressType: "IPv4" },
  "networking.k8s.io/v1 ingresses": { spec: { defaultBackend: backend } },
  "networking.k8s.io/v1 networkpolicies": { spec: { podSelector: {} } },
  "policy/v1 poddisruptionbudgets": { spec: { minAvailable: 1 } },
  "rbac.authorization.k8s.io/v1 roles": {},
  "rbac.authorization.k8s.io/v1 rolebindings": { roleRef },
};
const CLUSTER_WIDE = {
  "v1 nodes": {},
  "v1 persistentvolumes": { spec: { ...storage, capacity: { storage: "1Gi" }, hostPath: { path: "/data" } } },
  "admissionregistration.k8s.io/v1 validatingwebhookconfigurations": {},
  "admissionregistration.k8s.io/v1 mutatingwebhookconfigurations": {},
  "networking.k8s.io/v1 ingressclasses": { spec: { controller: "example.com/ingress" } },
  "node.k8s.io/v1 runtimeclasses": { handler: "runc" },
  "rbac.authorization.k8s.io/v1 clusterroles": {},
  "rbac.authorization.k8s.io/v1 clusterrolebindings": { roleRef },
  "scheduling.k8s.io/v1 priorityclasses": { value: 1 },
  "storage.k8s.io/v1 csidrivers": { spec: {} },
  "storage.k8s.io/v1 storageclasses": { provisioner: "example.com/disk" },
};

/** The rest have only a name and an age in memory, or lack their wide columns. */
const WITH_COLUMNS = /^(limit|replica|ingresses|network|poddisruption)|(claims|roles)$/;

function life(api, content, run, scope) {
  const [version, plural] = api.split(" ");
  const all = `/${version === "v1" ? "api" : "apis"}/${version}${scope}/${plural}`;
  const [path, own] = [`${all}/${run}`, `${all}?labelSelector=run%3D${run}`];
  const body = (name) => ({ metadata: { name, labels: { run } }, ...content });
  const annotated = { metadata: { annotations: { a: "1" } } };
  return [
    { method: "POST", path: all, body: body(run) },
    // Some kinds are created by an update, and some want a `resourceVersion` in one.
    { method: "PUT", path: `${path}-new`, body: body(`${run}-new`) },
    { method: "PATCH", path, body: annotated, type: PATCH.strategic },
    { method: "PUT", path, body: body(run) },
    { method: "PATCH", path: `${path}/status`, body: { status: {} }, type: PATCH.merge },
    { path: `${path}/scale` },
    { path, accept: WITH_COLUMNS.test(plural) ? TABLE : undefined },
    { path: own },
    { method: "DELETE", path },
    { method: "DELETE", path: own },
  ];
}

export function otherKinds(run) {
  const lives = (kinds, scope) => Object.entries(kinds).flatMap(([api, content]) => life(api, content, run, scope));
  return [
    { name: "other kinds", steps: [namespaceStep(run), ...lives(NAMESPACED, `/namespaces/${run}`)], watches: [] },
    { name: "kinds with no namespace", steps: lives(CLUSTER_WIDE, ""), watches: [] },
  ];
}
