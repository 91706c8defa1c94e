version: 1
title: A manager conflicts with itself
kubernetes: "1.37"
lesson: >-
  The server records who set each field, by the writer's name and by how it wrote. Creating or updating and
  applying count as two different owners, even under one name.


  So a tool that moves to server-side apply conflicts with its own earlier writes. Force once, or fold the old
  entry into the new one, which also lets later applies remove the old fields.
steps:
  - op: create
    note: An old release of the operator creates the object.
    manager: operator
    object: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: tuning
      data:
        workers: "4"
  - op: apply
    note: A new release uses apply, and changes the value.
    manager: operator
    config: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: tuning
      data:
        workers: "8"
