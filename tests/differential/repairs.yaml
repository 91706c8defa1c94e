# Scenarios whose last write gets a finding with a repair command. `fix` matches the start of the fix's title, and
# `gone` is a path that the retried write must not leave. The engine is asked `without` the schema or the
# resourceVersion if that is set, and `stale` is a patch after which the command must refuse to run.
# docs/testing.md describes the rest of the format.
types:
  - &string { type: string }
  - &ab { a: *string, b: *string }
  - &map { type: object, additionalProperties: *string }
  - &odd "o'clock \"$(false)\" `false` \\ !! é😀 *"
scenarios:
  - name: fold the Update entry that a manager conflicts with
    kind: ConfigMap
    finding: conflict
    fix: Fold
    gone: [data, b]
    steps:
      - { by: *odd, create: { data: { a: x, b: x } } }
      - { by: *odd, apply: { data: { a: z } }, refused: 409 }
  - name: fold client-side apply, which keeps a field
    spec: { map: *map }
    finding: field-kept
    fix: Fold
    gone: [spec, map, *odd]
    steps:
      - { by: kubectl-client-side-apply, create: { spec: { map: { a: x, *odd : x } } } }
      - { by: one, apply: { spec: { map: { a: x, *odd : x } } } }
      - { by: one, apply: { spec: { map: { a: x } } } }
  - name: fold an Update entry of the status
    spec: *ab
    status: *ab
    finding: conflict
    fix: Fold
    gone: [status, b]
    steps:
      - { by: one, apply: { spec: { a: x } } }
      - { by: two, subresource: status, merge: { status: { a: x, b: x } } }
      - { by: two, subresource: status, apply: { status: { a: z } }, refused: 409 }
  - name: rename a manager
    kind: ConfigMap
    finding: conflict
    fix: Rename
    steps:
      - { by: *odd, apply: { data: { a: x, b: x, c: x } } }
      - { by: "-n ';'", apply: { data: { a: z, b: x, c: x } }, refused: 409 }
  - name: remove a manager
    spec: *ab
    finding: field-kept
    fix: Remove the manager
    gone: [spec, b]
    steps:
      - { by: one, apply: { spec: { a: x, b: x } } }
      - { by: *odd, apply: { spec: { b: x } } }
      - { by: one, apply: { spec: { a: x } } }
  - name: remove a kept field with an awkward key
    spec: { map: *map }
    finding: field-kept
    fix: Remove .* from the live
    gone: [spec, map, &key "~0/~1 '$HOME'\n\t😀-"]
    steps:
      - { by: one, apply: { spec: { map: { a: x, *key : x } } } }
      - { by: two, apply: { spec: { map: { *key : x } } } }
      - { by: one, apply: { spec: { map: { a: x } } } }
  - name: remove a kept field of the status
    spec: *ab
    status: *ab
    finding: field-kept
    fix: Remove .* from the live
    gone: [status, b]
    steps:
      - { by: one, apply: { spec: { a: x } } }
      - { by: one, subresource: status, apply: { status: { a: x, b: x } } }
      - { by: two, subresource: status, apply: { status: { b: x } } }
      - { by: one, subresource: status, apply: { status: { a: x } } }
  - name: remove what an empty list does not
    spec: { set: { type: array, items: *string, x-kubernetes-list-type: set } }
    finding: not-applied
    fix: Remove .* from the live
    gone: [spec, set, 0]
    steps:
      - { by: one, apply: { spec: { set: [p] } } }
      - { by: two, apply: { spec: { set: [] } } }
  - name: drop the only owner, which is in a dead version
    spec: *ab
    versions: [{ name: v1 }, { name: v2 }]
    finding: owner-in-removed-version
    fix: Drop
    steps:
      - { by: *odd, version: v2, apply: { spec: { a: x } } }
      - { revise: { versions: [{ name: v1 }] } }
      - { by: two, apply: { spec: { b: x } }, refused: 500 }
  - name: drop two of three owners, which are in a dead version
    spec: *ab
    versions: [{ name: v1 }, { name: v2 }]
    finding: owner-in-removed-version
    fix: Drop
    steps:
      - { by: a, version: v2, apply: { spec: { a: x } } }
      - { by: b, apply: { spec: { a: x } } }
      - { by: c, version: v2, merge: { spec: { b: x } } }
      - { revise: { versions: [{ name: v1 }] } }
      - { by: b, apply: { spec: { a: z } }, refused: 500 }
  - name: move an owner out of a dead version
    spec: *ab
    versions: [{ name: v1 }, { name: v2 }]
    finding: owner-in-removed-version
    fix: Record
    gone: [spec, a]
    steps:
      - { by: *odd, version: v2, apply: { spec: { a: x } } }
      - { revise: { versions: [{ name: v1 }] } }
      - { by: *odd, apply: { spec: { b: x } }, refused: 500 }
  - name: remove the other member of a union
    spec: { union: { type: object, properties: *ab, oneOf: [{ required: [a] }, { required: [b] }] } }
    finding: union-conflict
    fix: Remove .* from the live
    gone: [spec, union, a]
    steps:
      - { by: one, apply: { spec: { union: { a: x } } } }
      - { by: two, apply: { spec: { union: { b: *odd } } }, refused: 422 }
  - name: replace the last item of a list
    kind: Service
    fix: Replace
    gone: [spec, ports, 1]
    steps:
      - { by: one, create: { spec: { ports: [{ name: web, port: 80 }], selector: { a: x } } } }
      - { by: two, apply: { spec: { ports: [{ name: web, port: 81 }] } }, refused: 422 }
  - name: empty an object that pruning would turn into null
    spec: { pair: { type: object, properties: *ab } }
    finding: emptied-object
    fix: Empty
    gone: [spec, pair, a]
    steps:
      - { by: one, apply: { spec: { pair: { a: x } } } }
      - { by: one, apply: { spec: { pair: {} } }, refused: 422 }
  - name: mend a live value of the wrong type
    spec: *ab
    finding: wrong-type
    fix: Mend
    steps:
      - { by: one, apply: { spec: { a: "1" } } }
      - { revise: { spec: { a: { type: integer } } } }
      - { by: one, apply: { spec: { a: 1 } }, refused: 500 }
  - name: fold an entry of a kind whose CRD was not given
    spec: *ab
    without: schema
    finding: conflict
    fix: Fold
    gone: [spec, b]
    steps:
      - { by: one, create: { spec: { a: x, b: x } } }
      - { by: one, apply: { spec: { a: z } }, refused: 409 }
  - name: remove an item that another manager added, by a paste with no resourceVersion
    spec: &members
      members:
        type: array
        items: { type: object, required: [a], properties: *ab }
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [a]
    without: resourceVersion
    stale: [{ op: add, path: /spec/members/0, value: { a: first } }]
    finding: field-kept
    fix: Remove .* from the live
    gone: [spec, members, 1]
    steps:
      - { by: one, apply: { spec: { members: [{ a: p }] } } }
      - { by: two, merge: { spec: { members: [{ a: p }, { a: *odd }] } } }
      - { by: one, apply: { spec: { members: [{ a: p }] } } }
  - name: fold an entry, by a paste with no resourceVersion
    kind: ConfigMap
    without: resourceVersion
    stale: [{ op: replace, path: /metadata/managedFields/0/manager, value: another }]
    finding: conflict
    fix: Fold
    steps:
      - { by: one, create: { data: { a: x } } }
      - { by: one, apply: { data: { a: z } }, refused: 409 }
  - name: remove an item that lost its owner when the list became keyed
    spec: { members: { type: array, items: { type: object, required: [a], properties: *ab } } }
    finding: field-kept
    fix: Remove .* from the live
    gone: [spec, members, 1]
    steps:
      - { by: one, apply: { spec: { members: [{ a: p }, { a: q }] } } }
      - { revise: { spec: *members } }
      - { by: one, apply: { spec: { members: [{ a: p }] } } }
  - name: take over from a manager whose item cannot be removed alone
    kind: Service
    finding: field-kept
    fix: Give
    gone: [spec, ports, 1]
    steps:
      - { by: *odd, create: { spec: { ports: [{ name: old, port: 80 }], selector: { a: x } } } }
      - { by: two, apply: { spec: { ports: [{ name: new, port: 81 }], selector: { a: x } } } }
  - name: remove what is left of an item
    spec:
      jobs:
        type: array
        items: { type: object, required: [name, a], properties: { name: *string, <<: *ab } }
        x-kubernetes-list-type: map
        x-kubernetes-list-map-keys: [name]
    finding: leftover-item
    fix: Remove .* from the live
    gone: [spec, jobs, 1]
    steps:
      - { by: one, apply: { spec: { jobs: [{ name: p, a: x }, { name: q, a: x }] } } }
      - { by: two, apply: { spec: { jobs: [{ name: q, b: x }] } } }
      - { by: one, apply: { spec: { jobs: [{ name: p, a: x }] } }, refused: 422 }
  - name: remove a field that breaks a rule
    spec:
      pair: { type: object, properties: *ab, x-kubernetes-validations: [{ rule: "!(has(self.a) && has(self.b))" }] }
    finding: broken-rule
    fix: Remove .* from the live
    gone: [spec, pair, a]
    steps:
      - { by: one, apply: { spec: { pair: { a: x } } } }
      - { by: two, apply: { spec: { pair: { b: x } } }, refused: 422 }
  - name: remove an annotation that kubectl cannot read
    kind: ConfigMap
    finding: invalid-last-applied
    fix: Remove the annotation
    steps:
      - { by: one, create: { metadata: { annotations: { kubectl.kubernetes.io/last-applied-configuration: "[" } } } }
      - { kubectl: { data: { a: x } } }
