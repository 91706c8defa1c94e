version: 1
title: The same quantity, spelled differently
kubernetes: "1.37"
lesson: >-
  Two writers that apply the same value share the field. Only a different value is a conflict.


  But the server stores quantities in their shortest form, so 2048Mi becomes 2Gi, and it compares a new config
  as written with what is stored. The second tool sends the very same file and conflicts.


  Write the quantity as the server does.
steps:
  - op: apply
    note: A pipeline deploys the worker.
    manager: pipeline
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: worker
      spec:
        selector:
          matchLabels: {app: worker}
        template:
          metadata:
            labels: {app: worker}
          spec:
            containers:
            - name: worker
              image: worker:3.2
              resources:
                limits:
                  memory: 2048Mi
  - op: apply
    note: A new tool takes over, with the same file.
    manager: new-tool
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: worker
      spec:
        selector:
          matchLabels: {app: worker}
        template:
          metadata:
            labels: {app: worker}
          spec:
            containers:
            - name: worker
              image: worker:3.2
              resources:
                limits:
                  memory: 2048Mi
