version: 1
title: A selector is one value
kubernetes: "1.37"
lesson: >-
  The server records an owner for each field, and most maps are owned key by key. A Service's selector is
  atomic: it is a single value with a single owner.


  When a rollout controller adds one label, it takes the whole selector. The next apply of the unchanged
  manifest conflicts, and forcing it would delete that label and send traffic to every version.


  Leave the selector out of the manifest and let the controller own it.
steps:
  - op: apply
    note: The Service is deployed.
    manager: pipeline
    config: |
      apiVersion: v1
      kind: Service
      metadata:
        name: shop
      spec:
        selector:
          app: shop
        ports:
        - port: 80
  - op: patch
    note: A rollout controller pins it to one version.
    type: merge
    manager: rollouts
    patch: |
      spec:
        selector:
          version: blue
  - op: apply
    note: The same manifest is applied again.
    manager: pipeline
    config: |
      apiVersion: v1
      kind: Service
      metadata:
        name: shop
      spec:
        selector:
          app: shop
        ports:
        - port: 80
