version: 1
title: One manager name, two configs
kubernetes: "1.37"
lesson: >-
  A server-side apply is not a patch. It is the whole list of fields that its sender, the field manager, wants,
  and whatever that manager sent before and leaves out now is removed.


  Two parts of one controller apply under the same name, so each undoes the other. Send both parts in one
  config, or give each part its own manager name.
steps:
  - op: apply
    note: A user creates the object.
    manager: user
    config: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: site
      data:
        theme: dark
  - op: apply
    note: One part of a controller adds a label.
    manager: controller
    config: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: site
        labels:
          team: storefront
  - op: apply
    note: Another part adds an annotation, and the label goes.
    manager: controller
    config: |
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: site
        annotations:
          example.com/scanned: "yes"
