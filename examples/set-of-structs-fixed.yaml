version: 1
title: A set of structs, fixed with a key
kubernetes: "1.37"
lesson: >-
  A list of objects that the CRD declares as a set cannot be applied, because the server has no way to name an
  item and record who owns it.


  Step 3 changes the CRD to list type map, keyed by uid, which must be required or have a default. In Go, the
  markers are +listType=map and +listMapKey=uid.


  Now each scheduler applies only its own item. The server merges the two, and each scheduler owns the one that
  it sent.
schema: |
  apiVersion: apiextensions.k8s.io/v1
  kind: CustomResourceDefinition
  metadata:
    name: volumes.example.com
  spec:
    group: example.com
    scope: Namespaced
    names: {kind: Volume, plural: volumes}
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
                size: {type: string}
            status:
              type: object
              properties:
                usedBy:
                  type: array
                  x-kubernetes-list-type: set
                  items:
                    type: object
                    x-kubernetes-map-type: atomic
                    properties:
                      name: {type: string}
                      uid: {type: string}
steps:
  - op: apply
    note: A user creates the volume.
    manager: user
    config: |
      apiVersion: example.com/v1
      kind: Volume
      metadata:
        name: cache
      spec:
        size: 10Gi
  - op: apply
    note: While the list is a set, the apply fails.
    manager: scheduler-a
    subresource: status
    config: |
      apiVersion: example.com/v1
      kind: Volume
      metadata:
        name: cache
      status:
        usedBy:
        - name: web-0
          uid: uid-0
  - op: schema
    note: The CRD now keys the list by uid.
    schema: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: volumes.example.com
      spec:
        group: example.com
        scope: Namespaced
        names: {kind: Volume, plural: volumes}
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
                    size: {type: string}
                status:
                  type: object
                  properties:
                    usedBy:
                      type: array
                      x-kubernetes-list-type: map
                      x-kubernetes-list-map-keys: [uid]
                      items:
                        type: object
                        required: [uid]
                        properties:
                          name: {type: string}
                          uid: {type: string}
  - op: apply
    note: The same apply succeeds.
    manager: scheduler-a
    subresource: status
    config: |
      apiVersion: example.com/v1
      kind: Volume
      metadata:
        name: cache
      status:
        usedBy:
        - name: web-0
          uid: uid-0
  - op: apply
    note: A second scheduler adds its own item, and the first stays.
    manager: scheduler-b
    subresource: status
    config: |
      apiVersion: example.com/v1
      kind: Volume
      metadata:
        name: cache
      status:
        usedBy:
        - name: web-1
          uid: uid-1
