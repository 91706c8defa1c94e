# Who owns what after each sort of write. docs/testing.md describes this format.
types:
- &string {type: string}
- &abc {a: *string, b: *string, c: *string}
- &entry {operation: Apply, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {"f:data": {"f:a": {}}}}
scenarios:
- name: a different value conflicts, and force takes it
  kind: ConfigMap
  steps:
  - {by: one, apply: {data: {a: x, b: x}}}
  - {by: two, apply: {data: {a: z}}, refused: 409}
  - {by: two, apply: {data: {a: z, b: z}}, force: true}
- name: conflicts are grouped by manager, with leaves before deeper paths
  spec: {a: {type: object, properties: *abc}, b: *string, c: *string}
  steps:
  - {by: two, apply: {spec: {a: {a: x}, b: x}}}
  - {by: one, merge: {spec: {c: x}}}
  - {by: three, apply: {spec: {a: {a: z}, b: z, c: z}}, refused: 409}
- name: the same value is shared, and then neither owner may change it
  kind: ConfigMap
  steps:
  - {by: one, apply: {data: {a: x}}}
  - {by: two, apply: {data: {a: x}}}
  - {by: one, apply: {data: {a: z}}, refused: 409}
- name: an update takes what it changes, without a conflict
  kind: ConfigMap
  steps:
  - {by: one, apply: {data: {a: x, b: x, c: x}}}
  - {by: two, update: {data: {a: z, b: null}}}
  - {by: three, merge: {data: {c: z}}}
- name: a manager conflicts with its own Update entry
  kind: ConfigMap
  steps:
  - {by: one, create: {data: {a: x}}}
  - {by: one, apply: {data: {a: z}}, refused: 409}
  - {by: one, apply: {data: {a: z}}, force: true}
- name: appliers come first, and then the older entry
  kind: ConfigMap
  steps:
  - {by: z, create: {data: {a: x}}}
  - {by: m, apply: {data: {b: x}}}
  - {by: a, merge: {data: {c: x}}}
  - {by: b, apply: {data: {d: x}}}
  - {by: m, apply: {data: {b: z}}}
  - {by: z, merge: {data: {a: z}}}
- name: a write that changes nothing keeps its time and is not stored
  kind: ConfigMap
  steps:
  - {by: one, apply: {data: {a: x}}}
  - {by: one, apply: {data: {a: x}}}
  - {by: two, update: {}}
- name: an apply needs a manager and may not carry managedFields
  kind: ConfigMap
  steps:
  - {apply: {data: {a: x}}, refused: 422}
  - {by: one, apply: {metadata: {managedFields: [{<<: *entry, manager: two}]}}, refused: 400}
- name: the first apply to an untracked object finds before-first-apply
  kind: ConfigMap
  steps:
  - {by: one, create: {data: {a: x, b: x}}}
  - {by: one, merge: {metadata: {managedFields: [{}]}}}
  - {by: one, merge: {data: {c: x}}}
  - {by: two, apply: {data: {a: z}}, refused: 409}
  - {by: two, apply: {data: {a: z}}, force: true}
- name: past ten updaters the oldest become ancient-changes
  kind: ConfigMap
  steps:
  - {by: applier, apply: {data: {z: x}}}
  - {by: k, merge: {data: {k: x}}}
  - {by: j, merge: {data: {j: x}}}
  - {by: i, merge: {data: {i: x}}}
  - {by: h, merge: {data: {h: x}}}
  - {by: g, merge: {data: {g: x}}}
  - {by: f, merge: {data: {f: x}}}
  - {by: e, merge: {data: {e: x}}}
  - {by: d, merge: {data: {d: x}}}
  - {by: c, merge: {data: {c: x}}}
  - {by: b, merge: {data: {b: x}}}
  - {by: a, merge: {data: {a: x}}}
  - {by: l, merge: {data: {l: x}}}
  - {by: applier, apply: {data: {k: z}}, refused: 409}
- name: an empty list resets the owners of a built-in kind
  kind: ConfigMap
  steps:
  - {by: one, apply: {data: {a: x}}}
  - {by: two, update: {metadata: {managedFields: null}}}
  - {by: two, update: {metadata: {managedFields: []}}}
- name: only a list of one empty entry resets the owners of a custom resource
  spec: *abc
  steps:
  - {by: one, apply: {spec: {a: x}}}
  - {by: two, update: {metadata: {managedFields: []}}}
  - {by: two, update: {metadata: {managedFields: [{}]}}}
- name: edited managedFields are taken if they can be read
  kind: ConfigMap
  steps:
  - {by: one, apply: {data: {a: x}}}
  - {by: two, update: {metadata: {managedFields: [{<<: *entry, manager: renamed}]}}}
  - {by: two, update: {metadata: {managedFields: [{<<: *entry, manager: odd, operation: Other}]}}}
  - {by: two, update: {metadata: {managedFields: [{<<: *entry, manager: odd, fieldsV1: {bad: {}}}]}}}
  - {by: one, apply: {data: {a: z}}, refused: 409}
- name: a subresource cannot edit managedFields
  spec: *abc
  status: *abc
  steps:
  - {by: one, apply: {spec: {a: x}}}
  - {by: two, subresource: status, update: {metadata: {managedFields: [{}]}, status: {a: x}}}
- name: owners in another version conflict and keep their version
  spec: *abc
  versions: [{name: v1}, {name: v2}]
  steps:
  - {by: one, apply: {spec: {a: x, b: x}}}
  - {by: two, version: v2, merge: {spec: {c: x}}}
  - {by: two, merge: {spec: {b: z}}}
  - {by: three, version: v2, apply: {spec: {a: z, b: x, c: z}}, refused: 409}
  - {by: one, version: v2, apply: {spec: {b: z}}}
- name: an owner in a version that was removed stops every apply
  spec: *abc
  versions: [{name: v1}, {name: v2}]
  steps:
  - {by: one, version: v2, apply: {spec: {a: x}}}
  - {revise: {versions: [{name: v1}]}}
  - {by: two, apply: {spec: {b: x}}, refused: 500}
  - {by: two, merge: {spec: {b: x}}, warns: failed to update managedFields}
- name: an apply compares a quantity as it is written
  kind: ResourceQuota
  steps:
  - {by: one, apply: {spec: {hard: {cpu: "3"}}}}
  - {by: two, apply: {spec: {hard: {cpu: 3000m}}}, refused: 409}
- name: a manager can own what is not stored
  kind: Secret
  steps:
  - {by: one, apply: {stringData: {a: x}}}
  - {by: one, apply: {stringData: {b: x}}}
- name: a patch that removes a built-in kind's apiVersion is refused
  kind: ConfigMap
  steps:
  - {by: one, create: {data: {a: x}}}
  - {by: one, merge: {apiVersion: null}, refused: 400}
  - {by: one, json: [{op: remove, path: /apiVersion}], fieldValidation: Ignore, refused: 400}
