version: 1
title: Two controllers, one list of conditions
kubernetes: "1.37"
lesson: >-
  The server records who owns each field, but a custom resource's list counts as one field unless the CRD says
  how to tell its items apart.


  So a controller that reports its own condition is asking to replace the whole list. It conflicts, and if it
  forced, the two controllers would erase each other's conditions forever.


  Step 4 keys the list by type in the CRD. After that, each controller owns its own condition.
open: 3
schema: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: databases.example.com
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Database, plural: databases}
    versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema:
          type: object
          properties:
            spec:
              type: object
              properties:
                engine: {type: string}
            status:
              type: object
              properties:
                conditions:
                  type: array
                  items:
                    type: object
                    required: [type]
                    properties:
                      type: {type: string}
                      status: {type: string}
steps:
  - op: apply
    note: A user creates the database.
    manager: user
    config: |
      apiVersion: example.com/v1
      kind: Database
      metadata:
        name: orders
      spec:
        engine: postgres
  - op: apply
    note: One controller reports Ready.
    manager: provisioner
    subresource: status
    config: |
      apiVersion: example.com/v1
      kind: Database
      metadata:
        name: orders
      status:
        conditions:
        - type: Ready
          status: "True"
  - op: apply
    note: Another reports BackedUp, and conflicts.
    manager: backups
    subresource: status
    config: |
      apiVersion: example.com/v1
      kind: Database
      metadata:
        name: orders
      status:
        conditions:
        - type: BackedUp
          status: "True"
  - op: schema
    note: The CRD now keys conditions by type.
    schema: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: databases.example.com
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Database, plural: databases}
        versions:
        - name: v1
          served: true
          storage: true
          subresources: {status: {}}
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties:
                    engine: {type: string}
                status:
                  type: object
                  properties:
                    conditions:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [type]
                      items:
                        type: object
                        required: [type]
                        properties:
                          type: {type: string}
                          status: {type: string}
  - op: apply
    note: The same apply now merges.
    manager: backups
    subresource: status
    config: |
      apiVersion: example.com/v1
      kind: Database
      metadata:
        name: orders
      status:
        conditions:
        - type: BackedUp
          status: "True"
