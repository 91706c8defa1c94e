version: 1
title: From client-side to server-side apply
kubernetes: "1.37"
lesson: >-
  A server-side apply removes a field that you stop sending, but only if nobody else owns it. The server keeps a
  list of owners, called field managers, for each field.


  Plain kubectl apply left its own name on every field. After the move to another tool both own them, so
  dropping legacy-login from the manifest in step 3 removes nothing.


  Step 4 runs kubectl apply --server-side once under the new tool's name. kubectl hands the old owner's fields
  to that name, and the key goes. Argo CD and Flux do this hand-over by themselves.
open: 3
steps:
  - op: kubectlApply
    note: The object is created with plain kubectl apply.
    config: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: features
      data:
        search: "on"
        legacy-login: "on"
  - op: apply
    note: A tool that uses server-side apply takes over, with the same file.
    manager: pipeline
    config: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: features
      data:
        search: "on"
        legacy-login: "on"
  - op: apply
    note: A key is dropped from the file, and stays in the cluster.
    manager: pipeline
    config: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: features
      data:
        search: "on"
  - op: kubectlApply
    note: kubectl migrates the old owner.
    serverSide: true
    manager: pipeline
    config: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: features
      data:
        search: "on"
