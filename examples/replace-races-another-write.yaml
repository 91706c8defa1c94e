version: 1
title: A replace races another write
kubernetes: "1.37"
lesson: >-
  Every stored change gives an object a new resourceVersion. A replace sends back the version that it read, and
  the server refuses it if anything has been written since, even to a field that the replace does not touch.


  This 409 is not about who owns a field, so force cannot cure it. Read the object again and retry, or send only
  your change as a patch or an apply, as step 4 does.
open: 3
steps:
  - op: create
    note: The node registers, and an administrator reads it.
    manager: kubelet
    object: |
      apiVersion: v1
      kind: Node
      metadata:
        name: worker-1
        labels:
          rack: a1
  - op: patch
    note: Meanwhile a controller writes its status.
    type: strategic
    manager: volume-controller
    subresource: status
    patch: |
      status:
        volumesInUse: [disk-7]
  - op: kubectlReplace
    note: The administrator sends back the copy from step 1 with a new label.
    readAt: 1
    object: |
      apiVersion: v1
      kind: Node
      metadata:
        name: worker-1
        labels:
          rack: b2
  - op: patch
    note: A patch carries no version, so it cannot lose this race.
    type: merge
    manager: admin
    patch: |
      metadata:
        labels:
          rack: b2
