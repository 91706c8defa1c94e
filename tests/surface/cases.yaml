# Scenarios whose last step has a conflict with this cause, or a change with this effect and reason.
- definitions:
  - &cm {apiVersion: v1, kind: ConfigMap, metadata: {name: demo}}
  - &secret {apiVersion: v1, kind: Secret, metadata: {name: demo}}
  - &service {apiVersion: v1, kind: Service, metadata: {name: web}}
  - &thing {apiVersion: example.com/v1, kind: Thing, metadata: {name: demo}}
  - &deployment {apiVersion: apps/v1, kind: Deployment, metadata: {name: web}}
  - &quota {apiVersion: v1, kind: ResourceQuota, metadata: {name: demo}, spec: {hard: {cpu: 3000m}}}
  - &pods
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: {containers: [{name: web, image: "web:1"}]}}
  - &fast {<<: *cm, data: {mode: fast}}
  - &safe {<<: *cm, data: {mode: safe}}
  - &more {<<: *cm, data: {mode: fast, old: x}}
  - &helm {op: apply, manager: helm}
  - &argo {op: apply, manager: argo}
  - &edit {op: patch, type: merge, manager: editor}
  - &web {<<: *helm, config: {<<: *deployment, spec: *pods}}
  - &two {<<: *helm, config: {<<: *deployment, spec: {<<: *pods, replicas: 2}}}
  - &v1
    name: v1
    storage: true
    subresources: {status: {}}
    schema:
      openAPIV3Schema:
        type: object
        properties:
          status: {type: object, properties: {phase: {type: string}}}
          spec:
            type: object
            properties:
              every: {type: string}
              args: {type: array, items: {type: string}}
              tags: {type: array, x-kubernetes-list-type: set, items: {type: string}}
              timer: {type: object, nullable: true, properties: {hour: {type: integer}, zone: {type: string}}}
              free: {type: object, x-kubernetes-preserve-unknown-fields: true}
  - &things
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: things.example.com}
    spec:
      group: example.com
      scope: Namespaced
      names: {kind: Thing, plural: things}
      versions: [*v1, {<<: *v1, name: v2, storage: false}]
  - &entry {operation: Update, apiVersion: v1, fieldsType: FieldsV1, fieldsV1: {f:data: {f:mode: {}}}}

- cause: ancient-changes
  live: {<<: *safe, metadata: {name: demo, managedFields: [{<<: *entry, manager: ancient-changes}]}}
  steps: [{<<: *helm, config: *fast}]
- cause: atomic
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {args: [a]}}}, {<<: *argo, config: {<<: *thing, spec: {args: [b]}}}]
- cause: before-first-apply
  live: *safe
  steps: [{<<: *helm, config: *fast}]
- cause: client-side-apply
  steps: [{op: kubectlApply, config: *safe}, {<<: *helm, config: *fast}]
- cause: default
  steps:
  - {<<: *helm, config: &zero {<<: *service, spec: {ports: [{port: 80, targetPort: 0}]}}}
  - {<<: *argo, config: *zero}
- cause: duplicates
  steps:
  - {op: create, manager: editor, object: {<<: *cm, metadata: {name: demo, finalizers: [example.com/a, example.com/a]}}}
  - {<<: *helm, config: {<<: *cm, metadata: {name: demo, finalizers: [example.com/a]}}}
- cause: normalized
  steps: [{<<: *helm, config: *quota}, {<<: *argo, config: *quota}]
- cause: other-version
  schema: *things
  steps:
  - {<<: *helm, config: {<<: *thing, spec: {every: day}}}
  - {<<: *argo, config: {<<: *thing, apiVersion: example.com/v2, spec: {every: week}}}
- cause: own-subresource
  steps:
  - *web
  - {<<: *helm, subresource: scale, force: true, config: {apiVersion: autoscaling/v1, kind: Scale, metadata: {name: web}, spec: {replicas: 7}}}
  - *two
- cause: own-update
  steps: [{op: create, manager: helm, object: *safe}, {<<: *helm, config: *fast}]
- cause: respelled
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {every: 2m0s}}}, {<<: *argo, config: {<<: *thing, spec: {every: 120s}}}]
- cause: scale
  steps: [*two, {<<: *edit, subresource: scale, patch: {spec: {replicas: 7}}}, *two]

- change: added written
  steps: [{<<: *helm, config: *fast}, {<<: *helm, config: *more}]
- change: changed written
  steps: [{<<: *helm, config: *fast}, {<<: *helm, config: *safe}]
- change: changed normalized
  steps: [{<<: *helm, config: {<<: *quota, spec: {hard: {cpu: "1"}}}}, {<<: *helm, config: *quota}]
- change: added default
  steps: [*web]
- change: added server
  steps: [{<<: *helm, config: {apiVersion: v1, kind: Namespace, metadata: {name: demo}}}]
- change: changed string-data
  steps: [{<<: *helm, config: {<<: *secret, stringData: {key: one}}}, {<<: *helm, config: {<<: *secret, stringData: {key: two}}}]
- change: changed last-applied
  steps: [{op: kubectlApply, config: *fast}, {op: kubectlApply, config: *safe}]
- change: changed emptied
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {timer: {hour: 3}}}}, {<<: *helm, config: {<<: *thing, spec: {timer: {}}}}]
- change: changed reordered
  schema: *things
  steps: [{<<: *helm, config: {<<: *thing, spec: {tags: [a, b]}}}, {<<: *helm, config: {<<: *thing, spec: {tags: [b, a]}}}]
- change: reset default
  steps: [*two, *web]
- change: removed pruned
  steps: [{<<: *helm, config: *more}, {<<: *helm, config: *fast}]
- change: removed parent-pruned
  schema: *things
  live:
    <<: *thing
    metadata:
      name: demo
      managedFields:
      - {<<: *entry, manager: helm, operation: Apply, apiVersion: example.com/v1, fieldsV1: {f:spec: {f:every: {}, f:timer: {f:hour: {}}}}}
    spec: {every: day, timer: {hour: 3, zone: utc}}
  steps: [{<<: *helm, config: {<<: *thing, spec: {every: day}}}]
- change: removed migrated
  steps: [{op: kubectlApply, config: *more}, {op: kubectlApply, serverSide: true, config: *fast}]
- change: removed omitted
  steps: [{<<: *helm, config: *more}, {op: update, object: *fast}]
- change: removed patched
  steps: [{<<: *helm, config: *more}, {<<: *edit, patch: {data: {old: null}}}]
- change: removed last-applied
  steps: [{op: kubectlApply, config: *more}, {op: kubectlApply, config: *fast}]
- change: removed replaced
  schema: *things
  steps:
  - {<<: *helm, config: {<<: *thing, spec: {free: {a: {b: c}}}}}
  - {<<: *argo, force: true, config: {<<: *thing, spec: {free: {a: flat}}}}
- change: removed zero-value
  steps: [{<<: *helm, config: {<<: *deployment, spec: {<<: *pods, paused: true}}}, {<<: *edit, patch: {spec: {paused: false}}}]
- change: taken-over forced
  steps: [{<<: *helm, config: *fast}, {<<: *argo, force: true, config: *safe}]
- change: taken-over overwritten
  steps: [{<<: *helm, config: *fast}, {op: update, manager: editor, object: *safe}]
- change: taken-over last-applied
  steps: [{op: kubectlApply, config: *fast}, {op: kubectlApply, serverSide: true, config: *safe}]
- change: taken-over adopted
  steps: [*web, {<<: *helm, config: {<<: *deployment, spec: {<<: *pods, replicas: 1}}}]
- change: taken-over handed-over
  steps: [{op: kubectlApply, config: *fast}, {op: kubectlApply, serverSide: true, config: *fast}]
- change: shared same-value
  steps: [{<<: *helm, config: *fast}, {<<: *argo, config: *fast}]
- change: kept other-owner
  steps: [{<<: *helm, config: *more}, {<<: *argo, config: *more}, {<<: *helm, config: *fast}]
- change: kept own-update
  steps: [{op: create, manager: helm, object: *more}, {<<: *helm, config: *fast}]
- change: kept client-side-owner
  steps: [{op: kubectlApply, config: *more}, {<<: *helm, config: *fast}]
- change: kept before-first-apply
  live: *more
  steps: [{<<: *helm, config: *more}, {<<: *helm, config: *fast}]
- change: kept default
  steps: [{<<: *helm, config: {<<: *deployment, spec: {<<: *pods, replicas: 1}}}, *web]
- change: kept not-pruned
  schema: *things
  live:
    <<: *thing
    metadata:
      name: demo
      managedFields:
      - {<<: *entry, manager: helm, operation: Apply, apiVersion: example.com/v1, fieldsV1: {f:spec: {f:every: {}, f:tags: {}}}}
    spec: {every: day, tags: []}
  steps: [{<<: *helm, config: {<<: *thing, spec: {every: day}}}]
- change: kept string-data
  steps: [{<<: *helm, config: {<<: *secret, stringData: {old: x}}}, {<<: *helm, config: {<<: *secret, stringData: {new: x}}}]
