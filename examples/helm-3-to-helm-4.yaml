version: 2
title: From Helm 3 to Helm 4
kubernetes: "1.37"
lesson: >-
  Helm 4 installs by server-side apply, but it upgrades a release in the way that it was last deployed. So a
  release from Helm 3 stays client-side, and Helm goes on overwriting changes made by hand without a word.


  With `--server-side=true` the same change is a conflict. Helm still writes the other objects, so the failed
  upgrade leaves a new image running beside the old configuration.


  Put the change into the chart, or pass `--force-conflicts` to overwrite it.
steps:
  - op: deploy
    note: Helm 3 installs the release.
    tool: helm3
    release: shop
    manifests: &first |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: shop
      data:
        pool-size: "10"
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: shop
      spec:
        selector:
          matchLabels: {app: shop}
        template:
          metadata:
            labels: {app: shop}
          spec:
            containers:
            - name: app
              image: shop:1.0
  - op: patch
    note: Someone on call enlarges the pool by hand.
    type: merge
    manager: kubectl-edit
    target: ConfigMap shop
    patch: &by-hand |
      data:
        pool-size: "50"
  - op: deploy
    note: Helm 4 upgrades client-side, as Helm 3 did, and the pool is small again.
    tool: helm4
    release: shop
    manifests: *first
  - op: patch
    note: The pool is enlarged once more.
    type: merge
    manager: kubectl-edit
    target: ConfigMap shop
    patch: *by-hand
  - op: deploy
    note: The next upgrade has a new image, and moves to server-side apply.
    tool: helm4
    release: shop
    serverSide: true
    manifests: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: shop
      data:
        pool-size: "10"
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: shop
      spec:
        selector:
          matchLabels: {app: shop}
        template:
          metadata:
            labels: {app: shop}
          spec:
            containers:
            - name: app
              image: shop:1.1
