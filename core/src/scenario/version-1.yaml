# Frozen: every later fieldlens must read this file and play it alike. It has each key of version 1.
version: 1
title: Every key
lesson: |-
  One paragraph.

  Another.
open: 2
cache: {lag: 0, retry: false}
schema:
- type: object
  properties:
    spec: {type: object, additionalProperties: {type: integer}}
    status: {type: object, additionalProperties: {type: integer}}
live: |
  # Kept as text.
  apiVersion: example.com/v1
  kind: Thing
  metadata: {name: a, namespace: demo, resourceVersion: "7"}
  spec: {first: 1}
steps:
- op: create
  note: It exists already.
  object: &thing {apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, spec: {first: 2}}
- {op: apply, manager: m, force: true, namespace: demo, now: "2030-01-02T03:04:05Z", config: *thing}
- {op: update, manager: m, readAt: 0, object: *thing}
- {op: update, manager: m, edits: {spec: {second: 2}}}
- {op: patch, type: merge, subresource: status, patch: "status: {seen: 1}"}
- {op: patch, type: json, fieldValidation: Strict, patch: [{op: add, path: /extra, value: 1}]}
- {op: patch, type: strategic, patch: {}}
- {op: kubectlApply, config: *thing}
- {op: kubectlApply, serverSide: true, config: *thing}
- {op: kubectlReplace, cache: {lag: 1, retry: false}, object: *thing}
- op: schema
  schema: "{type: object, properties: {spec: {type: object, properties: {first: {type: integer}}}}}"
- schema: []
