version: 1
title: Switching to Recreate is refused
kubernetes: "1.37"
lesson: >-
  A server-side apply removes only fields that its sender owns, which are those that it sent before. Defaults
  are filled in by the server and belong to nobody.


  This Deployment got a default rollingUpdate block. Switching to Recreate leaves the block in place, and the
  two together are invalid. Force does not help, because there is no owner to overrule.


  Remove the block with a patch that also sets the type, as step 3 does. After that the manifest applies.
open: 2
steps:
  - op: apply
    note: The Deployment is created with no strategy.
    manager: pipeline
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ledger
      spec:
        selector:
          matchLabels: {app: ledger}
        template:
          metadata:
            labels: {app: ledger}
          spec:
            containers:
            - name: ledger
              image: ledger:1.8
  - op: apply
    note: The manifest switches to Recreate.
    manager: pipeline
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ledger
      spec:
        strategy:
          type: Recreate
        selector:
          matchLabels: {app: ledger}
        template:
          metadata:
            labels: {app: ledger}
          spec:
            containers:
            - name: ledger
              image: ledger:1.8
  - op: patch
    note: A one-off patch removes the default.
    type: merge
    manager: admin
    patch: |
      spec:
        strategy:
          type: Recreate
          rollingUpdate: null
  - op: apply
    note: The same manifest now applies.
    manager: pipeline
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: ledger
      spec:
        strategy:
          type: Recreate
        selector:
          matchLabels: {app: ledger}
        template:
          metadata:
            labels: {app: ledger}
          spec:
            containers:
            - name: ledger
              image: ledger:1.8
