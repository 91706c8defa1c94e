/** A CRD of one version, v1, with these properties at its root. */
export function definitionOf(kind, properties, { group = "example.com", scope = "Namespaced" } = {}) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", properties } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.${group}` },
    spec: { group, scope, names: { kind, plural }, versions: [{ name: "v1", served: true, storage: true, schema }] },
  };
}
