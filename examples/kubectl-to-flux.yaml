version: 2
title: From kubectl to Flux
kubernetes: "1.37"
lesson: >-
  Flux takes over the fields of every manager whose name starts with `kubectl`, and then applies what is in Git.
  Whatever was added with `kubectl set`, `edit` or `patch` and never committed is removed, with no conflict.


  Here that is an environment variable, so the first reconciliation also restarts the Pods, although Git has just
  the manifests that kubectl applied.


  Commit the variable first. To keep such changes for good, annotate the manifest with
  `kustomize.toolkit.fluxcd.io/ssa: Merge`.
steps:
  - op: deploy
    note: The manifests are applied from a laptop.
    tool: kubectl
    manifests: &manifests |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: mailer
        namespace: default
      spec:
        selector:
          matchLabels: {app: mailer}
        template:
          metadata:
            labels: {app: mailer}
          spec:
            containers:
            - name: app
              image: mailer:2.3
      ---
      apiVersion: v1
      kind: ServiceAccount
      metadata:
        name: mailer
        namespace: default
  - op: patch
    note: Someone points it at another relay with kubectl set env.
    type: strategic
    manager: kubectl-set
    target: Deployment mailer
    patch: |
      spec:
        template:
          spec:
            containers:
            - name: app
              env:
              - {name: RELAY, value: backup.example.com}
  - op: deploy
    note: The same manifests are committed, and Flux reconciles them.
    tool: flux
    release: apps
    manifests: *manifests
