version: 1
title: An older release drops a field
kubernetes: "1.34"
lesson: >-
  A new field starts behind a feature gate. While the gate is off, the server knows the field, so even strict
  validation lets it pass, and then drops it without a warning.


  This autoscaler is meant to scale up once the load is 1% over its target. Kubernetes 1.34 accepts it, stores no
  tolerance, and goes on using the cluster's, which is 10% by default.


  The gate, HPAConfigurableTolerance, is on from 1.35. Compare releases shows what each one stores.
steps:
  - op: kubectlApply
    note: The apply succeeds, and the tolerance is gone.
    serverSide: true
    config: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata:
        name: shop
      spec:
        scaleTargetRef:
          apiVersion: apps/v1
          kind: Deployment
          name: shop
        maxReplicas: 200
        behavior:
          scaleUp:
            tolerance: 10m
