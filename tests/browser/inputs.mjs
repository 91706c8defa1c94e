// Texts that several test files paste.

export function crd(listType = "map") {
  return `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: gateways.example.com}
spec:
  group: example.com
  scope: Namespaced
  names: {kind: Gateway, plural: gateways}
  versions:
  - name: v1
    served: true
    storage: true
    schema:
      openAPIV3Schema:
        type: object
        properties:
          spec:
            type: object
            properties:
              listeners:
                type: array
                x-kubernetes-list-type: ${listType}
                ${listType === "map" ? "x-kubernetes-list-map-keys: [name]" : "maxItems: 8"}
                items:
                  type: object
                  required: [name]
                  ${listType === "map" ? "maxProperties: 8" : "x-kubernetes-map-type: atomic"}
                  properties:
                    name: {type: string}
                    port: {type: integer}
`;
}

export const liveGateway = `apiVersion: example.com/v1
kind: Gateway
metadata:
  name: edge
  namespace: default
  managedFields:
  - manager: platform
    operation: Apply
    apiVersion: example.com/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:listeners:
          k:{"name":"http"}: {.: {}, f:name: {}, f:port: {}}
spec:
  listeners:
  - name: http
    port: 80
`;

export const gateway = `apiVersion: example.com/v1
kind: Gateway
metadata:
  name: edge
spec:
  listeners:
  - name: http
    port: 8080
`;

export function configMap(data, name = "demo") {
  const lines = Object.entries(data).map(([key, value]) => `  ${key}: ${value}\n`);
  return `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\ndata:\n${lines.join("")}`;
}

export function apply(manager, body, options = {}) {
  return { op: "apply", manager, body, ...options };
}

/** Two managers, one key. */
export const conflict = {
  steps: [apply("helm", configMap({ mode: "fast" })), apply("flux", configMap({ mode: "safe" }))],
};
