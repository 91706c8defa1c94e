version: 1
title: A merge patch replaces the whole list
kubernetes: "1.37"
lesson: >-
  A JSON merge patch merges maps key by key, and replaces every list whole. This one means to change one image.
  It also deletes the sidecar and the main container's ports, with no warning.


  A strategic merge patch, which is what kubectl patch sends by default, merges containers by name. So does a
  server-side apply.
steps:
  - op: apply
    note: The Deployment has two containers.
    manager: pipeline
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: search
      spec:
        selector:
          matchLabels: {app: search}
        template:
          metadata:
            labels: {app: search}
          spec:
            containers:
            - name: search
              image: search:7.0
              ports:
              - containerPort: 9200
            - name: logs
              image: shipper:2.3
  - op: patch
    note: A script changes one image with a merge patch.
    type: merge
    manager: script
    patch: |
      spec:
        template:
          spec:
            containers:
            - name: search
              image: search:7.1
