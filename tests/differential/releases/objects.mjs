// Where the objects of a release are on the server, and a dump of them.

const CLUSTER_SCOPED = new Set(["ClusterRole", "CustomResourceDefinition"]);

const NAMESPACED = [
  ["v1", "ConfigMap"],
  ["v1", "Secret"],
  ["v1", "ServiceAccount"],
  ["v1", "PersistentVolumeClaim"],
  ["v1", "Service"],
  ["rbac.authorization.k8s.io/v1", "Role"],
  ["rbac.authorization.k8s.io/v1", "RoleBinding"],
  ["apps/v1", "Deployment"],
  ["apps/v1", "StatefulSet"],
  ["autoscaling/v2", "HorizontalPodAutoscaler"],
  ["shop.example.com/v1", "Route"],
];

function collectionOf(apiVersion, kind, namespace) {
  const root = apiVersion.includes("/") ? "apis" : "api";
  const scope = CLUSTER_SCOPED.has(kind) ? "" : `/namespaces/${namespace}`;
  return `/${root}/${apiVersion}${scope}/${kind.toLowerCase()}s`;
}

export const pathOf = ({ apiVersion, kind, metadata }, namespace) =>
  `${collectionOf(apiVersion, kind, metadata.namespace ?? namespace)}/${metadata.name}`;

async function list(server, apiVersion, kind, namespace) {
  const answer = await server.read(collectionOf(apiVersion, kind, namespace));
  return (answer?.items ?? []).map((item) => ({ apiVersion, kind, ...item }));
}

/** All that a release can have touched, with managedFields. `group` is that of the CRD which it may bring. */
export async function dump(server, { namespace, otherNamespace, group }) {
  const named = (apiVersion, kind, name) => server.read(pathOf({ apiVersion, kind, metadata: { name } }));
  const found = await Promise.all([
    named("apiextensions.k8s.io/v1", "CustomResourceDefinition", `routes.${group}`),
    named("rbac.authorization.k8s.io/v1", "ClusterRole", `${namespace}-reader`),
    ...NAMESPACED.map(([apiVersion, kind]) => list(server, apiVersion, kind, namespace)),
    list(server, `${group}/v1`, "Route", namespace),
    list(server, "v1", "ConfigMap", otherNamespace),
  ]);
  return found.flat().filter(Boolean);
}
