# How each sort of type merges, and what an apply prunes. docs/testing.md describes this format.
types:
- &string {type: string}
- &integer {type: integer}
- &pair {type: object, properties: {a: *string, b: *string}}
- &atomicPair {<<: *pair, x-kubernetes-map-type: atomic}
- &map {type: object, additionalProperties: *string}
- &atomicMap {<<: *map, x-kubernetes-map-type: atomic}
- &list {type: array, items: *string}
- &set {<<: *list, x-kubernetes-list-type: set}
- &items {type: array, items: {type: object, required: [name], properties: {name: *string, a: *string, b: *string}}}
- &keyed {<<: *items, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [name]}
- &ports
  type: array
  x-kubernetes-list-type: map
  x-kubernetes-list-map-keys: [port, protocol]
  items:
    type: object
    required: [port]
    properties: {port: *integer, protocol: {type: string, default: TCP}, a: *string}
scenarios:
- name: a granular map merges key by key
  spec: {map: *map}
  steps:
  - {by: one, apply: {spec: {map: {a: x}}}}
  - {by: two, apply: {spec: {map: {b: x}}}}
  - {by: one, apply: {spec: {map: {c: x}}}}
- name: an atomic map is one value
  spec: {map: *atomicMap}
  steps:
  - {by: one, apply: {spec: {map: {a: x}}}}
  - {by: two, apply: {spec: {map: {b: x}}}, refused: 409}
  - {by: two, apply: {spec: {map: {b: x}}}, force: true}
- name: an atomic struct is one value
  spec: {pair: *atomicPair}
  steps:
  - {by: one, apply: {spec: {pair: {a: x, b: x}}}}
  - {by: two, apply: {spec: {pair: {a: x}}}, refused: 409}
  - {by: two, merge: {spec: {pair: {b: z}}}}
- name: a list is atomic unless declared otherwise
  spec: {list: *items}
  steps:
  - {by: one, apply: {spec: {list: [{name: p}]}}}
  - {by: two, apply: {spec: {list: [{name: p}, {name: q}]}}, refused: 409}
  - {by: two, apply: {spec: {list: [{name: p}]}}}
- name: a set merges by value
  spec: {set: *set}
  steps:
  - {by: one, apply: {spec: {set: [p, q]}}}
  - {by: two, apply: {spec: {set: [q, r]}}}
  - {by: one, apply: {spec: {set: []}}}
- name: a keyed list merges item by item and field by field
  spec: {list: *keyed}
  steps:
  - {by: one, apply: {spec: {list: [{name: p, a: x}]}}}
  - {by: two, apply: {spec: {list: [{name: p, b: x}, {name: q}]}}}
  - {by: two, apply: {spec: {list: [{name: p, a: z}]}}, refused: 409}
- name: a key that is left out counts as its default
  spec: {ports: *ports}
  steps:
  - {by: one, apply: {spec: {ports: [{port: 53, a: x}]}}}
  - {by: two, apply: {spec: {ports: [{port: 53, protocol: TCP, a: z}]}}, refused: 409}
  - {by: two, apply: {spec: {ports: [{port: 53, protocol: UDP, a: z}]}}}
- name: an item with only some of its keys is named by those
  spec: {ports: *ports}
  steps:
  - {by: one, apply: {spec: {ports: [{protocol: UDP}]}}, refused: 422}
- name: a built-in item is stored under a partial key
  kind: ServiceAccount
  steps:
  - {by: one, apply: {secrets: [{name: p}]}}
  - {by: one, apply: {secrets: [{namespace: q}]}, refused: 500}
- name: FieldsV1 escapes keys and values but not field names
  spec: {map: *map, set: *set, list: *keyed, ports: *ports}
  steps:
  - {by: one, apply: {spec: {map: {"<&>": x}, set: ["<&>\u2028"], list: [{name: "\"é<"}], ports: [{port: 12345678}]}}}
  - {by: two, apply: {spec: {ports: [{port: 12345678, a: x}]}}}
  - {by: one, apply: {spec: {ports: [{port: 12345678, a: z}]}}, refused: 409}
- name: the config decides the order of its items, and the others keep their places
  spec: {list: *keyed, set: *set}
  steps:
  - {by: one, apply: {spec: {list: [{name: p}, {name: q}, {name: r}, {name: s}], set: [p, q, r, s]}}}
  - {by: two, apply: {spec: {list: [{name: s}, {name: t}, {name: q}], set: [t, r, p]}}}
  - {by: one, apply: {spec: {list: [{name: r}, {name: p}], set: [s, q]}}}
- name: duplicates in a live list are owned as one, and stay until an apply names their key
  kind: PodTemplate
  steps:
  - {by: one, create: {template: {spec: {containers: [{name: c, image: i, env: [{name: A, value: p}, {name: A, value: q}]}]}}}}
  - {by: two, apply: {template: {spec: {containers: [{name: c, env: [{name: B, value: p}]}]}}}}
  - {by: two, apply: &named {template: {spec: {containers: [{name: c, env: [{name: A, value: q}]}]}}}, refused: 409}
  - {by: two, apply: *named, force: true}
- name: a field that leaves the config is pruned
  spec: {pair: *pair, list: *keyed}
  steps:
  - {by: one, apply: {spec: {pair: {a: x, b: x}, list: [{name: p, a: x}, {name: q}]}}}
  - {by: one, apply: {spec: {pair: {a: x}, list: [{name: p}]}}}
  - {by: one, apply: {}}
- name: a field is pruned only when its last owner lets go
  spec: {a: *string, b: *string}
  steps:
  - {by: one, apply: {spec: {a: x, b: x}}}
  - {by: two, apply: {spec: {a: x, b: x}}}
  - {by: one, apply: {spec: {b: x}}}
  - {by: two, apply: {spec: {b: x}}}
- name: a pruned item takes along the fields that others own in it
  spec: {list: *keyed}
  steps:
  - {by: one, apply: {spec: {list: [{name: p}, {name: q}]}}}
  - {by: two, json: [{op: add, path: /spec/list/0/a, value: x}]}
  - {by: one, apply: {spec: {list: [{name: q}]}}}
- name: a pruned field with a default is reset
  spec: {a: {type: string, default: d}, b: *string}
  steps:
  - {by: one, apply: {spec: {a: x, b: x}}}
  - {by: one, apply: {spec: {b: x}}}
- name: pruning an object's last field leaves null
  spec: {pair: *pair}
  steps:
  - {by: one, apply: {spec: {pair: {a: x}}}}
  - {by: one, apply: {spec: {pair: {}}}, refused: 422}
- name: owners of parts own the whole once a list turns atomic
  spec: {list: *keyed}
  steps:
  - {by: one, apply: {spec: {list: [{name: p}]}}}
  - {by: two, apply: {spec: {list: [{name: q}]}}}
  - {revise: {spec: {list: *items}}}
  - {by: one, apply: {spec: {list: [{name: p}]}}, refused: 409}
  - {by: three, merge: {metadata: {labels: {a: x}}}}
- name: owners of parts own the whole once a map turns atomic
  spec: {map: *map, pair: *pair}
  steps:
  - {by: one, apply: {spec: {map: {a: x}, pair: {a: x}}}}
  - {revise: {spec: {map: *atomicMap, pair: *atomicPair}}}
  - {by: two, apply: {spec: {map: {b: x}, pair: {b: x}}}, refused: 409}
- name: the owner of a whole owns no parts once it turns granular
  spec: {map: *atomicMap, list: *items}
  steps:
  - {by: one, apply: {spec: {map: {a: x}, list: [{name: p, a: x}]}}}
  - {revise: {spec: {map: *map, list: *keyed}}}
  - {by: two, apply: {spec: {map: {a: z}, list: [{name: p, a: z}]}}}
- name: a field that leaves the schema is dropped from the object
  spec: {a: *string, b: *string}
  steps:
  - {by: one, apply: {spec: {a: x, b: x}}}
  - {revise: {spec: {a: *string}}}
  - {by: two, apply: {spec: {a: x}}}
- name: a set of objects cannot be applied, and an update with one erases the owners
  spec: {a: *string, set: {type: array, x-kubernetes-list-type: set, items: *atomicPair}}
  steps:
  - {by: one, apply: {spec: {a: x}}}
  - {by: one, apply: {spec: {set: [{a: x}]}}, refused: 500}
  - {by: two, update: {spec: {set: [{a: x}]}}, warns: "associative list without keys has an element that's a map type"}
  - {by: one, apply: {spec: {a: x}}, refused: 500}
  - {by: two, update: {spec: {set: null}}}
  - {by: one, apply: {spec: {a: z}}, refused: 409}
- name: each way in which a config does not fit its type
  spec:
    text: *string
    count: *integer
    flag: {type: boolean}
    pair: *pair
    set: *set
    list: *keyed
    lists: {type: array, x-kubernetes-list-type: set, items: {<<: *list, x-kubernetes-list-type: atomic}}
  steps:
  - {by: one, apply: {spec: {text: 1}}, refused: 500}
  - {by: one, apply: {spec: {count: x}}, refused: 500}
  - {by: one, apply: {spec: {flag: x}}, refused: 500}
  - {by: one, apply: {spec: {pair: x}}, refused: 500}
  - {by: one, apply: {spec: {set: x}}, refused: 500}
  - {by: one, apply: {spec: {other: x}}, refused: 500}
  - {by: one, apply: {spec: {set: [p, p]}}, refused: 500}
  - {by: one, apply: {spec: {set: [null]}}, refused: 500}
  - {by: one, apply: {spec: {lists: [[p]]}}, refused: 500}
  - {by: one, apply: {spec: {list: [{name: p}, {name: p}]}}, refused: 500}
  - {by: one, apply: {spec: {list: [{a: x}]}}, refused: 500}
  - {by: one, apply: {spec: {list: [p]}}, refused: 500}
  - {by: one, apply: {spec: {list: [null]}}, refused: 500}
  - {by: one, apply: {spec: {text: 1, count: x}}, refused: 500}
- name: a live object that no longer fits its type stops every apply
  spec: {a: *string, b: *string}
  steps:
  - {by: one, apply: {spec: {a: x}}}
  - {revise: {spec: {a: *integer, b: *string}}}
  - {by: one, apply: {spec: {a: 1}}, refused: 500}
  - {by: two, merge: {spec: {a: 1}}, warns: failed to update managedFields}
