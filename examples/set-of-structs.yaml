version: 1
title: A set of structs cannot be applied
kubernetes: "1.36"
lesson: >-
  To let several writers share a list, the server must be able to name each item and record who owns it. A list
  of type set names an item by its value, which works only for strings, numbers and booleans.


  This CRD declares a list of objects as a set. The server accepts the CRD, and then fails with a 500 on every
  apply that fills the list. A plain update does get through, but up to Kubernetes 1.36 it erases the record of
  who owns what for the whole object. 1.37 leaves that record as it was, without the update.


  The cure is in the CRD: make the list a map, keyed by a field that is unique, such as uid.
open: 2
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
    note: A scheduler applies an item to the set.
    manager: scheduler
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
  - op: update
    note: It falls back to a plain update, which succeeds and erases every owner.
    manager: scheduler
    subresource: status
    edits: |
      status:
        usedBy:
        - name: web-0
          uid: uid-0
