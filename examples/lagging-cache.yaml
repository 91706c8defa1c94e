version: 1
title: A lagging cache invents a conflict
kubernetes: "1.37"
lesson: >-
  A replace carries the resourceVersion that the client read, and is refused if the object has changed since. In
  step 3 it has not: the client read the newest version.


  But the server first tries each write against a copy in its cache, and here that copy is one write behind. Old
  servers stopped there and answered 409, which made for rare failures that nobody could reproduce.


  The cure is in the server, and current ones have it: when a write fails against the cached copy, retry against
  the live object. Step 4 turns that on.
open: 3
cache: { lag: 1, retry: false }
steps:
  - op: create
    note: The node registers.
    manager: kubelet
    object: |
      apiVersion: v1
      kind: Node
      metadata:
        name: worker-1
        labels:
          rack: a1
  - op: patch
    note: A controller writes its status. The cache has not seen this yet.
    type: strategic
    manager: volume-controller
    subresource: status
    patch: |
      status:
        volumesInUse: [disk-7]
  - op: kubectlReplace
    note: An administrator replaces the newest version, and is refused all the same.
    readAt: 2
    object: |
      apiVersion: v1
      kind: Node
      metadata:
        name: worker-1
        labels:
          rack: b2
  - op: kubectlReplace
    note: The same request succeeds on a server that retries.
    readAt: 2
    cache: { lag: 1, retry: true }
    object: |
      apiVersion: v1
      kind: Node
      metadata:
        name: worker-1
        labels:
          rack: b2
