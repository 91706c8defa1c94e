version: 1
title: A hand-written merge drops a sidecar's requests
kubernetes: "1.37"
lesson: >-
  Many operators merge by hand: they read the object, copy over the fields that they know about, and write it
  back. This one copies the resources of the containers that it has seen before, so a new sidecar is written
  with none.


  An update replaces the whole object and never conflicts. The server accepts it, and the pod runs without the
  requests that its manifest has.


  Step 3 sends the manifest itself by server-side apply. The server merges containers by name and records who
  set each field, so the operator needs no merge code, and a value that somebody else has changed shows up as a
  conflict instead of being lost.
open: 2
steps:
  - op: apply
    note: The installer applies version 2, which has a new sidecar.
    manager: installer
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
  - op: update
    note: The operator adds an annotation. Its merge leaves out the sidecar's requests.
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
            annotations: {config-hash: 9f2c}
          spec:
            containers:
            - name: api
              image: api:2.0
              resources:
                requests: {cpu: 200m}
            - name: metrics
              image: exporter:0.9
              # The manifest has requests here. The merge knew of none to copy.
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
            annotations: {config-hash: 9f2c}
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
