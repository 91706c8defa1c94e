version: 1
title: An environment variable given twice
kubernetes: "1.37"
lesson: >-
  Charts often append a user's variables to their own, and rely on the last one winning. A create or update
  accepts that.


  A server-side apply does not. It records an owner for each item of env by its name, and two items with one
  name cannot be told apart, so it fails with a 500.


  Keep only the last one, which is the one that the container sees.
steps:
  - op: create
    note: A create accepts the repeated name.
    manager: helm
    object: |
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
  - op: apply
    note: A server-side apply of the same manifest does not.
    manager: helm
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
