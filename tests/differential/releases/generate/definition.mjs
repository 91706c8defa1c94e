// The CRD of the custom resource in every release, which a release can also bring under a group of its own.

export function routeDefinition(group = "shop.example.com") {
  const text = { type: "string" };
  const backend = { type: "object", required: ["name"], properties: { name: text, weight: { type: "integer" } } };
  const properties = {
    host: text,
    timeout: { type: "integer", minimum: 0 },
    retries: { type: "integer", default: 2 },
    tags: { type: "array", items: text },
    headers: { type: "object", additionalProperties: text },
    backends: {
      type: "array",
      items: backend,
      "x-kubernetes-list-type": "map",
      "x-kubernetes-list-map-keys": ["name"],
    },
  };
  const openAPIV3Schema = { type: "object", properties: { spec: { type: "object", properties } } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `routes.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { plural: "routes", kind: "Route" },
      versions: [{ name: "v1", served: true, storage: true, schema: { openAPIV3Schema } }],
    },
  };
}
