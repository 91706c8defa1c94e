# Other schemas that must give the answers that the server gave with the CRD. docs/testing.md describes this format.
types:
- &string {type: string}
- &map {type: object, additionalProperties: *string}
- &keyed {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}
- &item {type: object, required: [name]}
- &kinds [{group: tree.example.com, version: v1, kind: Widget}]
scenarios:
- name: every format tells atomic, granular, set and keyed apart
  spec:
    map: *map
    whole: {<<: *map, x-kubernetes-map-type: atomic}
    list: {type: array, items: *string}
    set: {type: array, items: *string, x-kubernetes-list-type: set}
    keyed: {<<: *keyed, items: {<<: *item, properties: {name: *string, a: *string}}}
  formats: [several CRDs, bare, OpenAPI v2, OpenAPI v3]
  equivalents:
    structured-merge-diff:
      types:
      - {name: widget, map: {fields: [{name: spec, type: {namedType: spec}}]}}
      - {name: text, scalar: string}
      - {name: texts, map: {elementType: &text {namedType: text}}}
      - {name: item, map: {fields: [{name: name, type: *text}, {name: a, type: *text}]}}
      - name: spec
        map:
          fields:
          - {name: map, type: {namedType: texts}}
          - {name: whole, type: {namedType: texts, elementRelationship: atomic}}
          - {name: list, type: {list: {elementType: *text, elementRelationship: atomic}}}
          - {name: set, type: {list: {elementType: *text, elementRelationship: associative}}}
          - {name: keyed, type: {list: {elementType: {namedType: item}, elementRelationship: associative, keys: [name]}}}
  steps:
  - {by: one, apply: {spec: {map: {a: x}, whole: {a: x}, list: [p], set: [p], keyed: [{name: p, a: x}]}}}
  - {by: two, apply: &other {spec: {map: {b: x}, whole: {b: x}, list: [q], set: [q], keyed: [{name: q}]}}, refused: 409}
  - {by: two, apply: *other, force: true}
  - {by: three, merge: {spec: {map: {a: z}}}}
  - {by: one, apply: {spec: {set: [r]}}}
  - {by: one, apply: {spec: {other: x}}, refused: 500}
- name: the formats that hold the whole schema also default, prune and validate
  spec: {a: {type: string, default: d}, b: {type: string, maxLength: 2}}
  formats: [several CRDs, bare, OpenAPI v3]
  steps:
  - {by: one, create: {spec: {b: x, other: x}}}
  - {by: one, merge: {spec: {b: long}}, refused: 422}
- name: a published document knows the status subresource
  spec: {a: *string}
  status: {a: *string}
  formats: [OpenAPI v2, OpenAPI v3]
  steps:
  - {by: one, apply: {spec: {a: x}, status: {a: x}}}
  - {by: two, subresource: status, apply: {status: {a: z}}}
- name: with no schema, types are deduced as for a CRD that keeps unknown fields
  root: {type: object, x-kubernetes-preserve-unknown-fields: true}
  formats: [none, bare, OpenAPI v2, OpenAPI v3]
  steps:
  - {by: one, apply: {metadata: {finalizers: [a/p]}, spec: {map: {a: 1}, list: [{name: p}]}}}
  - {by: two, apply: {metadata: {finalizers: [a/q]}, spec: {map: {b: 1}}}}
  - {by: two, apply: {spec: {list: [{name: q}]}}, refused: 409}
  - {by: one, apply: {spec: {map: {c: 1}}}}
- name: a type that refers to itself is as good as one that is written out
  group: tree.example.com
  spec:
    name: *string
    children:
      <<: *keyed
      items: {<<: *item, properties: {name: *string, children: {<<: *keyed, items: {<<: *item, properties: {name: *string}}}}}
  equivalents:
    OpenAPI v2:
      swagger: "2.0"
      definitions:
        Node: {type: object, properties: {name: *string, children: {<<: *keyed, items: &v2 {$ref: "#/definitions/Node"}}}}
        Widget: {type: object, properties: {spec: *v2}, x-kubernetes-group-version-kind: *kinds}
    OpenAPI v3:
      openapi: 3.0.0
      components:
        schemas:
          Node:
            type: object
            properties: {name: *string, children: {<<: *keyed, items: &v3 {allOf: [{$ref: "#/components/schemas/Node"}]}}}
          Widget: {type: object, properties: {spec: *v3}, x-kubernetes-group-version-kind: *kinds}
    structured-merge-diff:
      types:
      - {name: Widget, map: {fields: [{name: spec, type: &node {namedType: Node}}]}}
      - name: Node
        map:
          fields:
          - {name: name, type: {scalar: string}}
          - {name: children, type: {list: {elementType: *node, elementRelationship: associative, keys: [name]}}}
  steps:
  - {by: one, apply: {spec: {children: [{name: p, children: [{name: q}]}]}}}
  - {by: two, apply: {spec: {children: [{name: p, children: [{name: r}]}]}}}
  - {by: one, apply: {spec: {name: root}}}
