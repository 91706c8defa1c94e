version: 1
title: A hand-written merge drops a sidecar's requests
lesson: >-
  Many operators merge by hand: they read the object, copy over the fields that they know about, and write it
  back. This one keeps each container's live resources, so that it does not undo a user's tuning.


  A new sidecar has no live resources, so it is written with none. The server sees nothing wrong, and the pod
  runs without the requests that its manifest has.


  Step 3 sends the manifest itself by server-side apply. The server merges containers by name and records who
  set each field, so the operator needs no merge code, and a user's tuning shows up as a conflict instead of
  being lost.
open: 2
steps:
  - op: create
    note: The operator creates version 1.
    manager: operator
    object: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: api
      spec:
        selector:
          matchLabels: {app: api}
        template:
          metadata:
            labels: {app: api}
          spec:
            containers:
            - name: api
              image: api:1.0
              resources:
                requests: {cpu: 200m}
  - op: update
    note: Version 2 adds a sidecar. The operator's merge leaves out its requests.
    manager: operator
    readAt: 1
    object: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: api
      spec:
        selector:
          matchLabels: {app: api}
        template:
          metadata:
            labels: {app: api}
          spec:
            containers:
            - name: api
              image: api:2.0
              resources:
                requests: {cpu: 200m}
            - name: metrics
              image: exporter:0.9
              # The manifest has requests here. The merge copied the live ones, and there were none.
  - op: apply
    note: Applying the manifest brings them back.
    manager: operator
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: api
      spec:
        selector:
          matchLabels: {app: api}
        template:
          metadata:
            labels: {app: api}
          spec:
            containers:
            - name: api
              image: api:2.0
              resources:
                requests: {cpu: 200m}
            - name: metrics
              image: exporter:0.9
              resources:
                requests: {cpu: 10m, memory: 32Mi}
