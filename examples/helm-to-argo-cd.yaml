version: 2
title: From Helm to Argo CD
kubernetes: "1.37"
lesson: >-
  Argo CD renders a chart and applies the result itself. It never reads Helm's record of the release, and its
  server-side sync leaves the manager `helm` with the fields that it has.


  So what Helm deployed and the chart has since dropped stays: the environment variable because `helm` still owns
  it, and the ConfigMap because it has no tracking annotation, without which Argo CD does not prune.


  Make the last upgrade with Helm before the move, or remove the leftovers by hand.
steps:
  - op: deploy
    note: Helm installs the chart.
    tool: helm3
    release: wiki
    manifests: &helm |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: wiki-legacy-login
      data:
        realm: staff
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: wiki
      spec:
        selector:
          matchLabels: {app: wiki}
        template:
          metadata:
            labels: {app: wiki}
          spec:
            containers:
            - name: app
              image: wiki:7.0
              env:
              - {name: LEGACY_LOGIN, value: "true"}
  - op: deploy
    note: Argo CD syncs the chart's next version, without the old login. Open the Deployment to see its variable stay.
    tool: argocd
    release: wiki
    serverSide: true
    prune: true
    previous: *helm
    manifests: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: wiki
      spec:
        selector:
          matchLabels: {app: wiki}
        template:
          metadata:
            labels: {app: wiki}
          spec:
            containers:
            - name: app
              image: wiki:7.0
