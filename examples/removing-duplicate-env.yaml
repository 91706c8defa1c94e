version: 1
title: Removing a duplicate removes both
kubernetes: "1.37"
lesson: >-
  Plain kubectl apply compares your file with the one that you applied last, and sends a patch for the
  difference. For env, the patch names items by their name.


  Dropping one of two items called LOG_LEVEL therefore sends "delete LOG_LEVEL", and the server deletes both.
  kubectl reports success, and the pods restart without the variable.


  Applying the same file once more brings it back.
open: 2
steps:
  - op: kubectlApply
    note: The manifest has LOG_LEVEL twice.
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: billing
      spec:
        selector:
          matchLabels: {app: billing}
        template:
          metadata:
            labels: {app: billing}
          spec:
            containers:
            - name: billing
              image: billing:4.1
              env:
              - name: LOG_LEVEL
                value: info
              - name: REGION
                value: north
              - name: LOG_LEVEL
                value: debug
  - op: kubectlApply
    note: The first one is tidied away, and both go.
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: billing
      spec:
        selector:
          matchLabels: {app: billing}
        template:
          metadata:
            labels: {app: billing}
          spec:
            containers:
            - name: billing
              image: billing:4.1
              env:
              - name: REGION
                value: north
              - name: LOG_LEVEL
                value: debug
  - op: kubectlApply
    note: The same file again restores it.
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: billing
      spec:
        selector:
          matchLabels: {app: billing}
        template:
          metadata:
            labels: {app: billing}
          spec:
            containers:
            - name: billing
              image: billing:4.1
              env:
              - name: REGION
                value: north
              - name: LOG_LEVEL
                value: debug
