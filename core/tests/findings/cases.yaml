# One scenario for each finding, titled with its code. The last step is explained; with no steps, the schema is linted.
- definitions:
  - &cm {apiVersion: v1, kind: ConfigMap, metadata: {name: demo}}
  - &secret {apiVersion: v1, kind: Secret, metadata: {name: demo}}
  - &service {apiVersion: v1, kind: Service, metadata: {name: web}}
  - &thing {apiVersion: example.com/v1, kind: Thing, metadata: {name: demo}}
  - &deployment {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
  - &pods
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
  - &helm {op: apply, manager: helm}
  - &ci {op: apply, manager: ci}
  - &fast {<<: *helm, config: {<<: *cm, data: {mode: fast}}}
  - &web {<<: *helm, config: {<<: *deployment, spec: *pods}}
  - &ref {type: object, required: [uid], properties: {uid: {type: string}, note: {type: string}}}
  - &crd {apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {name: things.example.com}}
  - &names {group: example.com, scope: Namespaced, names: {kind: Thing, plural: things}}
  - &v1
    name: v1
    storage: true
    subresources: {status: {}}
    schema: &root
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, properties: {phase: {type: string}}}
          spec:
            type: object
            properties:
              size: {type: integer, maximum: 9}
              every: {type: string}
              guarded: {type: string, x-kubernetes-validations: [{rule: "self.matches(r'\\p{Greek}')"}]}
              timer: {type: object, properties: {hour: {type: integer}}}
              refs: {type: array, x-kubernetes-list-type: set, items: {<<: *ref, x-kubernetes-map-type: atomic}}
              plain: {type: array, items: *ref}
              match: {type: object, additionalProperties: {type: string}}
              jobs:
                type: array
                x-kubernetes-list-type: map
                x-kubernetes-list-map-keys: [name]
                items: {type: object, required: [name, image], properties: {name: {type: string}, image: {type: string}, note: {type: string}}}
  - &things {<<: *crd, spec: {<<: *names, versions: [*v1]}}
  - &v2 {name: v2, schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {size: {type: integer}, tier: {type: string, default: gold}, plain: {type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [uid], items: *ref}}}}}}}
  - &webhook {strategy: Webhook, webhook: {clientConfig: {caBundle: Cg==}}}
  - &small {<<: *helm, config: {<<: *thing, spec: {size: 1}}}

- title: conflict
  steps: [*fast, {<<: *ci, config: {<<: *cm, data: {mode: safe}}}]
- title: conflict, normalized
  steps:
  - {<<: *helm, config: &quota {apiVersion: v1, kind: ResourceQuota, metadata: {name: demo}, spec: {hard: {cpu: 3000m}}}}
  - {<<: *ci, config: *quota}
- title: conflict, default
  steps:
  - {<<: *helm, config: &zero {<<: *service, spec: {ports: [{port: 80, targetPort: 0}]}}}
  - {<<: *ci, config: *zero}
- title: conflict, respelled
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {every: 2m0s}}}, {<<: *ci, config: {<<: *thing, spec: {every: 120s}}}]
- title: conflict, atomic
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {plain: [{uid: a}]}}}, {<<: *ci, config: {<<: *thing, spec: {plain: [{uid: b}]}}}]
- title: conflict, own update
  steps: [{op: create, manager: helm, object: {<<: *cm, data: {mode: safe}}}, *fast]
- title: conflict, before first apply
  live: {<<: *cm, data: {mode: safe}}
  steps: [*fast]
- title: conflict, scale
  steps:
  - &two {<<: *helm, config: {<<: *deployment, spec: {<<: *pods, replicas: 2}}}
  - {op: patch, type: merge, manager: autoscaler, subresource: scale, patch: {spec: {replicas: 7}}}
  - *two
- title: conflict, secret
  steps: [{<<: *helm, config: {<<: *secret, data: {key: b25l}}}, {<<: *ci, config: {<<: *secret, data: {key: dHdv}}}]
- title: wrong-type
  steps:
  - <<: *helm
    config: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: demo}
      data:
        country: no
- title: wrong-type, in a create
  steps: [{op: create, object: "{apiVersion: v1, kind: ConfigMap, metadata: {name: demo}, data: {version: 1.10}}"}]
- title: wrong-type, in a custom resource's create
  schema: *things
  steps: [{op: create, object: "{apiVersion: example.com/v1, kind: Thing, metadata: {name: demo}, spec: {every: 0644}}"}]
- title: undeclared-field
  steps: [{<<: *helm, config: {<<: *deployment, spec: {<<: *pods, replica: 2}}}]
- title: undeclared-field, misplaced
  steps: [{<<: *helm, config: {<<: *deployment, spec: {<<: *pods, nodeSelector: {disk: ssd}}}}]
- title: duplicate-key
  steps:
  - <<: *helm
    config: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports:
        - {port: 80}
        - {port: 80, protocol: TCP}
- title: missing-key
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {jobs: [{image: "a:1"}]}}}]
- title: null-item
  steps: [{<<: *helm, config: {<<: *cm, metadata: {name: demo, finalizers: [null]}}}]
- title: set-of-objects
  schema: *things
  steps: [{<<: *helm, config: &refs {<<: *thing, spec: {refs: [{uid: a}, {uid: b}]}}}]
- title: managed-fields-erased
  schema: *things
  steps: [*small, {op: patch, type: merge, manager: editor, patch: *refs}]
- title: update-not-tracked
  kubernetes: "1.37"
  schema: *things
  steps: [*small, {op: patch, type: merge, manager: editor, patch: *refs}]
- title: key-pruned
  schema: *things
  live:
    <<: *thing
    metadata:
      name: demo
      managedFields:
      - {manager: helm, <<: &entry {operation: Apply, apiVersion: example.com/v1, fieldsType: FieldsV1}, fieldsV1: {"f:spec": {"f:jobs": {'k:{"name":"a"}': {"f:name": {}}}}}}
      - {manager: ci, <<: *entry, fieldsV1: {"f:spec": {"f:jobs": {'k:{"name":"a"}': {".": {}, "f:image": {}}, 'k:{"name":"b"}': {".": {}, "f:name": {}, "f:image": {}}}}}}
    spec: {jobs: [{name: a, image: "a:1"}, {name: b, image: "b:1"}]}
  steps: [*small]
- title: owner-in-removed-version
  schema: *things
  steps: [*small, {op: schema, schema: {<<: *crd, spec: {<<: *names, versions: [*v1, *v2]}}}, {<<: *ci, config: {<<: *thing, apiVersion: example.com/v2, metadata: {name: demo, labels: {a: b}}}}, {op: schema, schema: *things}, *small]
- title: owner-version-misfit
  schema: {<<: *crd, spec: {<<: *names, versions: [{<<: *v1, storage: false}, {<<: *v2, storage: true}]}}
  steps: [*small, {<<: *helm, config: {<<: *thing, apiVersion: example.com/v2, spec: {size: 2}}}]
- title: invalid-managed-fields
  live: {<<: *cm, metadata: {name: demo, managedFields: [{manager: helm, operation: Apply, apiVersion: v1}]}}
  steps: [*fast]
- title: union-conflict
  steps: [*web, {<<: *helm, config: {<<: *deployment, spec: {<<: *pods, strategy: {type: Recreate}}}}]
- title: duplicate-value
  steps:
  - {op: create, manager: installer, object: {<<: *service, spec: {ports: [{name: http, port: 80}]}}}
  - {<<: *helm, config: {<<: *service, spec: {ports: [{name: http, port: 8080}]}}}
- title: leftover-item
  schema: *things
  steps:
  - {<<: *helm, config: {<<: *thing, spec: {size: 1, jobs: [{name: a, image: "a:1"}]}}}
  - {<<: *ci, config: {<<: *thing, spec: {jobs: [{name: a, note: x}]}}}
  - *small
- title: emptied-object
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {size: 1, timer: {hour: 3}}}}, {<<: *helm, config: {<<: *thing, spec: {size: 1, timer: {}}}}]
- title: immutable-field
  steps: [{<<: *helm, config: {<<: *secret, type: example.com/a}}, {<<: *helm, config: {<<: *secret, type: example.com/b}}]
- title: missing-field
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {jobs: [{name: a}]}}}]
- title: invalid-value
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {size: 10}}}]
- title: invalid-value, miscased
  steps: [{<<: *helm, config: {<<: *deployment, spec: {<<: *pods, strategy: {type: recreate}}}}]
- title: invalid-value, caused by a leftover
  steps:
  - {<<: *helm, config: {<<: *deployment, spec: {<<: *pods, progressDeadlineSeconds: 600}}}
  - {<<: *ci, config: {<<: *deployment, spec: {minReadySeconds: 90}}}
  - {<<: *helm, config: {<<: *deployment, spec: {<<: *pods, progressDeadlineSeconds: 60}}}
- title: server-warning
  steps: [{<<: *helm, config: {<<: *deployment, metadata: {name: web.v2}, spec: *pods}}]
- title: server-warning, of a leftover
  steps:
  - *web
  - {<<: *ci, config: {<<: *deployment, spec: {template: {spec: {nodeSelector: {beta.kubernetes.io/os: linux}}}}}}
  - {<<: *helm, config: {<<: *deployment, spec: {<<: *pods, replicas: 2}}}
- title: live-abridged
  live: {<<: *deployment, spec: {replicas: 1}}
  steps: [{<<: *helm, config: {<<: *deployment, spec: {paused: true}}}]
- title: stale-resource-version
  steps: [*fast, {<<: *helm, config: {<<: *cm, data: {mode: safe}}}, {<<: *helm, force: true, config: {<<: *cm, metadata: {name: demo, resourceVersion: "1"}}}]
- title: missing-resource-version
  schema: *things
  steps: [*small, {op: update, object: *thing}]
- title: invalid-resource-version
  steps: [{op: create, object: {<<: *cm, metadata: {name: demo, resourceVersion: "7"}}}]
- title: wrong-uid
  steps: [{<<: *helm, config: {<<: *cm, metadata: {name: demo, uid: "0-1"}}}]
- title: wrong-identity
  steps: [*fast, {op: patch, type: merge, patch: {metadata: {name: other}}}]
- title: not-found
  steps: [{op: update, object: *cm}]
- title: already-exists
  steps: [*fast, {op: create, object: *cm}]
- title: api-not-served
  steps: [{<<: *helm, config: {apiVersion: policy/v1beta1, kind: PodSecurityPolicy, metadata: {name: demo}}}]
- title: deprecated-api
  steps: [{<<: *helm, config: {apiVersion: v1, kind: Endpoints, metadata: {name: web}}}]
- title: not-applied, behind a gate
  steps:
  - <<: *helm
    config: {apiVersion: v1, kind: Pod, metadata: {name: web}, spec: {hostnameOverride: other, containers: [{name: web, image: "web:1"}]}}
- title: no-such-subresource
  steps: [*fast, {<<: *fast, subresource: status}]
- title: managed-fields-in-config
  steps: [{<<: *helm, config: {<<: *cm, metadata: {name: demo, managedFields: [{}]}}}]
- title: invalid-manager
  steps: [{op: apply, config: *cm}]
- title: invalid-option
  steps: [*fast, {op: patch, type: merge, force: true, patch: {}}]
- title: strategic-patch-unsupported
  schema: *things
  steps: [*small, {op: patch, type: strategic, patch: {spec: {size: 2}}}]
- title: invalid-patch
  steps: [*web, {op: patch, type: strategic, patch: {spec: {template: {spec: {containers: [{image: "web:2"}]}}}}}]
- title: patch-path-missing
  steps: [*fast, {op: patch, type: json, patch: [{op: add, path: /metadata/labels/app, value: web}]}]
- title: patch-test-failed
  steps: [*fast, {op: patch, type: json, patch: [{op: test, path: /data/mode, value: safe}]}]
- title: invalid-last-applied
  live: {<<: *cm, metadata: {name: demo, annotations: {kubectl.kubernetes.io/last-applied-configuration: "{"}}}
  steps: [{op: kubectlApply, config: *cm}]
- title: last-applied-too-large
  steps: [{op: kubectlApply, config: {<<: *cm, data: {text: PADDING}}}]
- title: too-large
  steps: [{<<: *helm, config: {<<: *thing, spec: [PADDING, PADDING, PADDING, PADDING, PADDING, PADDING]}}]
- title: field-kept
  steps: [{op: kubectlApply, config: {<<: *cm, data: {mode: fast, old: x}}}, *fast]
- title: field-kept, by another applier
  steps: [*fast, {<<: *fast, manager: ci}, {<<: *helm, config: *cm}]
- title: field-kept, under stringData
  steps: [{<<: *helm, config: {<<: *secret, stringData: {old: x}}}, {<<: *helm, config: {<<: *secret, stringData: {new: x}}}]
- title: not-applied
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, status: {phase: Ready}}}]
- title: not-applied, an empty list
  steps:
  - {op: create, manager: operator, object: {<<: *cm, metadata: {name: demo, finalizers: [example.com/sweep]}}}
  - {<<: *helm, config: {<<: *cm, metadata: {name: demo, finalizers: []}}}
- title: string-data-overwrite
  steps: [{<<: *ci, config: {<<: *secret, data: {key: b25l}}}, {<<: *helm, config: {<<: *secret, stringData: {key: two}}}]
- title: fields-taken
  steps: [*fast, {op: update, manager: editor, object: {<<: *cm, data: {mode: safe}}}]
- title: fields-taken, by leaving one out
  steps:
  - *fast
  - op: update
    manager: editor
    object: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: demo}
      data:
        other: x
- title: managed-fields-reset
  steps: [*fast, {op: patch, type: merge, patch: {metadata: {managedFields: [{}]}}}]
- title: managed-fields-missing
  live: *cm
  steps: [*fast]
- title: inputs-swapped
  live: *cm
  steps: [{<<: *helm, config: {<<: *cm, metadata: {name: demo, managedFields: [{manager: helm}]}}}]
- title: repeated-key
  steps: [{<<: *helm, config: "{apiVersion: v1, kind: ConfigMap, metadata: {name: demo}, data: {a: x, a: z}}"}]
- title: later-copies-ignored
  steps: [{<<: *helm, config: '{"apiVersion":"v1","kind":"Namespace","metadata":{"name":"a"}} {"apiVersion":"v1","kind":"Namespace","metadata":{"name":"a"}}'}]
- title: duplicate-owner-reference
  steps: [{op: create, object: {<<: *cm, metadata: {name: demo, ownerReferences: [&owner {apiVersion: v1, kind: Pod, name: a, uid: "1"}, *owner]}}}]
- title: object-deleted
  live: {<<: *cm, metadata: {name: demo, deletionTimestamp: "2025-01-01T00:00:00Z", finalizers: [example.com/sweep]}}
  steps: [{op: patch, type: merge, patch: {metadata: {finalizers: null}}}]
- title: deployed-by-tool
  live: {<<: *cm, metadata: {name: demo, annotations: {meta.helm.sh/release-name: shop}}}
  steps: [*fast]
- title: ownership-reshaped
  schema: *things
  steps:
  - {<<: *helm, config: {<<: *thing, spec: {match: {a: x}}}}
  - op: schema
    schema: {type: object, properties: {spec: {type: object, properties: {match: {type: object, x-kubernetes-map-type: atomic, additionalProperties: {type: string}}}}}}
  - {<<: *ci, config: *thing}
- title: updaters-merged
  steps:
  - {op: create, manager: m0, object: {<<: *cm, data: {k0: x}}}
  - {<<: &patch {op: patch, type: merge}, manager: m1, patch: {data: {k1: x}}}
  - {<<: *patch, manager: m2, patch: {data: {k2: x}}}
  - {<<: *patch, manager: m3, patch: {data: {k3: x}}}
  - {<<: *patch, manager: m4, patch: {data: {k4: x}}}
  - {<<: *patch, manager: m5, patch: {data: {k5: x}}}
  - {<<: *patch, manager: m6, patch: {data: {k6: x}}}
  - {<<: *patch, manager: m7, patch: {data: {k7: x}}}
  - {<<: *patch, manager: m8, patch: {data: {k8: x}}}
  - {<<: *patch, manager: m9, patch: {data: {k9: x}}}
  - {<<: *patch, manager: m10, patch: {data: {k10: x}}}
- title: no-last-applied
  steps: [*fast, {op: kubectlApply, config: *cm}]
- title: migration-failed
  schema: *things
  steps:
  - {op: kubectlApply, config: {<<: *thing, spec: {size: 1, jobs: [{name: a, image: "a:1"}]}}}
  - {<<: *ci, config: {<<: *thing, spec: {jobs: [{name: a, note: x}]}}}
  - {op: kubectlApply, serverSide: true, config: {<<: *thing, spec: {size: 1}}}
- title: lagging-cache
  cache: {lag: 1, retry: false}
  steps: [*fast, {<<: *helm, config: {<<: *cm, data: {mode: safe}}}, {<<: *ci, config: {<<: *cm, data: {mode: safe}}}]
- title: no-schema
  steps: [*small]
- title: keyed-without-schema
  live:
    <<: *thing
    metadata:
      name: demo
      managedFields:
      - {manager: ci, operation: Apply, apiVersion: example.com/v1, fieldsType: FieldsV1, fieldsV1: {f:spec: {f:tags: {'v:"a"': {}}}}}
    spec: {tags: [a]}
  steps: [*small]
- title: schema-unused
  schema: *things
  steps: [*fast]
- title: partial-schema
  schema: *root
  steps: [*small]
- title: dropped-from-live
  live: {<<: *cm, future: x}
  steps: [*fast]
- title: not-checked
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {guarded: x}}}]
- title: broken-rule
  schema: &ruled
    <<: *crd
    spec:
      <<: *names
      versions:
      - name: v1
        storage: true
        schema:
          openAPIV3Schema:
            type: object
            properties:
              spec:
                type: object
                x-kubernetes-validations:
                - {rule: "!(has(self.size) && has(self.auto))", message: size and auto exclude each other}
                properties:
                  size: {type: integer}
                  auto: {type: boolean}
                  tier: {type: string, x-kubernetes-validations: [{rule: self == oldSelf}]}
                  note: {type: string}
                  owner: {type: string, x-kubernetes-validations: [{rule: "self != 'root'"}]}
  steps: [{<<: *helm, config: {<<: *thing, spec: {size: 1, auto: true}}}]
- title: broken-rule, by a field that another manager holds
  schema: *ruled
  steps: [{<<: *ci, config: {<<: *thing, spec: {auto: true}}}, *small]
- title: broken-rule, on a transition
  schema: *ruled
  steps: [{<<: *helm, config: {<<: *thing, spec: {tier: gold}}}, {<<: *helm, config: {<<: *thing, spec: {tier: iron}}}]
- title: server-warning, of a rule that an unchanged value breaks
  schema: *ruled
  live: {<<: *thing, spec: {owner: root}}
  steps: [{<<: *helm, config: {<<: *thing, spec: {note: x}}}]
- title: not-modelled
  steps: [{<<: *helm, config: {apiVersion: storage.k8s.io/v1, kind: CSINode, metadata: {name: demo}}}]
- title: not-allocated
  steps: [{<<: *helm, config: {<<: *service, spec: {ports: [{port: 80}]}}}]
- title: conversion-not-modelled
  schema: {<<: *crd, spec: {<<: *names, conversion: *webhook, versions: [*v1, *v2]}}
  steps: [{<<: *helm, config: {<<: *thing, apiVersion: example.com/v2}}]

- title: set-of-objects, in a lint
  schema: *things
- title: set-of-objects, in a structured-merge-diff schema
  schema:
    types:
    - {name: thing, map: {fields: [{name: refs, type: {list: {elementType: {namedType: ref}, elementRelationship: associative}}}]}}
    - {name: ref, map: {fields: [{name: uid, type: {scalar: string}}]}}
- title: list-key-missing
  schema: {type: object, properties: {refs: {<<: &keyed {type: array, x-kubernetes-list-type: map}, items: *ref}}}
- title: list-key-not-scalar
  schema: {type: object, properties: {refs: {<<: *keyed, x-kubernetes-list-map-keys: [to], items: {type: object, properties: {to: *ref}}}}}
- title: list-key-optional
  schema: &optional {type: object, properties: {refs: {<<: *keyed, x-kubernetes-list-map-keys: [note], items: *ref}}}
- title: schema-refused
  schema: *optional
  steps: [{<<: *helm, config: *thing}]
- title: list-key-invalid
  schema:
    type: object
    properties:
      a: {type: array, x-kubernetes-list-map-keys: [uid], items: *ref}
      b: {<<: *keyed, x-kubernetes-list-map-keys: [uid, uid], items: *ref}
      c: {<<: *keyed, x-kubernetes-list-map-keys: [uid], items: {<<: *ref, properties: {uid: {type: string, nullable: true}}}}
      d: {type: array, x-kubernetes-list-type: set, items: {type: string, nullable: true}}
- title: atomic-by-omission
  schema: {type: object, properties: {conditions: {type: array, items: {type: object, properties: {type: {type: string}, status: {type: string}}}}}}
- title: versions-disagree
  schema: {<<: *crd, spec: {<<: *names, versions: [*v1, *v2]}}
- title: invalid-ca-bundle
  schema: &hooked {<<: *crd, spec: {<<: *names, conversion: *webhook, versions: [*v2]}}
- title: needless-webhook
  schema: *hooked
- title: invalid-ca-bundle, on a write
  schema: *hooked
  steps: [{<<: *helm, config: {<<: *thing, apiVersion: example.com/v2}}]
- title: defaults-in-atomic
  schema:
    <<: *crd
    spec:
      <<: *names
      versions:
      - name: v1
        schema: {openAPIV3Schema: {type: object, properties: {spec: {type: object, properties: {rules: {type: array, items: {type: object, properties: {to: {type: string}, weight: {type: integer, default: 1}}}}}}}}}
  steps: [{op: apply, manager: argocd-controller, config: {<<: *thing, spec: {rules: [{to: web}]}}}]
- title: manager-owns-nothing
  steps: [{<<: *helm, config: {<<: *cm, data: {a: x, b: x}}}, {<<: *ci, config: {<<: *cm, data: {a: x}}}]
- title: manager-shared
  steps: [*fast, {<<: *helm, config: {<<: *cm, data: {size: large}}}]
