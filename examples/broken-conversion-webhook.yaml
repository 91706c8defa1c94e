version: 1
title: A CRD with a broken conversion webhook
kubernetes: "1.37"
lesson: >-
  This CRD asks for a webhook to convert between its versions, and its caBundle is the placeholder Cg==, an
  encoded line break that some tool was meant to replace with a certificate.


  Kubernetes 1.22 answered writes to such a kind with "error resolving resource", and current releases never serve
  it. Neither points at the CRD. The result shown here is what the write would give once the CRD works.


  With only one version there is nothing to convert, so the cure is to set the conversion strategy to None.
schema: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: queues.example.com
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Queue, plural: queues}
    conversion:
      strategy: Webhook
      webhook:
        conversionReviewVersions: [v1]
        clientConfig:
          caBundle: Cg==
          service: {namespace: queues, name: queue-webhook, path: /convert}
    versions:
    - name: v1
      served: true
      storage: true
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                partitions: {type: integer}
steps:
  - op: apply
    note: An ordinary apply of the new kind.
    manager: installer
    config: |
      apiVersion: example.com/v1
      kind: Queue
      metadata:
        name: orders
      spec:
        partitions: 3
