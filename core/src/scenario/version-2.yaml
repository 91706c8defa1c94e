# A frozen sample of the format. Later releases must play it as it is.
version: 2
title: Every key of a cluster
live: |
  apiVersion: v1
  kind: List
  items:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: a, namespace: prod}, data: {mode: old}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: gone, namespace: prod}}
steps:
- op: deploy
  tool: kubectl
  release: shop
  namespace: prod
  serverSide: true
  forceConflicts: true
  takeOwnership: false
  replace: false
  prune: false
  now: "2030-01-02T03:04:05Z"
  previous: {apiVersion: v1, kind: ConfigMap, metadata: {name: gone}}
  manifests: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {mode: fast}}
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {mode: fast}}
- {op: patch, type: merge, manager: admin, target: ConfigMap prod/a, patch: {data: {mode: safe}}}
- op: deploy
  tool: kubectl
  serverSide: true
  manifests:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {mode: fast}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: c}}
- {op: update, target: ConfigMap a, readAt: 1, edits: {data: {more: x}}}
- op: apply
  manager: other
  config:
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: b}, data: {more: x}}
  - {apiVersion: v1, kind: ConfigMap, metadata: {name: c}, data: {more: x}}
