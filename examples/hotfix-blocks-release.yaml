version: 1
title: A hotfix blocks the next release
kubernetes: "1.37"
lesson: >-
  The server records who last set each field. A patch or kubectl edit never conflicts: it simply takes the
  field.


  The conflict comes later, when the pipeline applies a different value to a field that it no longer owns.
  That is the server's way of saying that someone changed this by hand. Argo CD and Flux always force, so they
  would overwrite the hotfix without a word.


  If the release includes the hotfix, force it. If not, put the hotfix's image in the manifest.
steps:
  - op: apply
    note: The release is deployed.
    manager: pipeline
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: checkout
      spec:
        selector:
          matchLabels: {app: checkout}
        template:
          metadata:
            labels: {app: checkout}
          spec:
            containers:
            - name: app
              image: checkout:5.0
  - op: patch
    note: Someone on call changes the image by hand.
    type: strategic
    manager: kubectl-set
    patch: |
      spec:
        template:
          spec:
            containers:
            - name: app
              image: checkout:5.0-hotfix
  - op: apply
    note: The next release has a new image.
    manager: pipeline
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: checkout
      spec:
        selector:
          matchLabels: {app: checkout}
        template:
          metadata:
            labels: {app: checkout}
          spec:
            containers:
            - name: app
              image: checkout:5.1
