version: 1
title: Apply with no schema
kubernetes: "1.37"
lesson: >-
  A server-side apply says "these are the fields I care about", and the server records its sender, the field
  manager, as their owner. How finely it records them depends on the kind's schema.


  With no schema the types are deduced: a map is owned key by key, and a list is one value. So two teams can
  each set their own key under settings, but they cannot each add an item to targets.


  If the real CRD keys that list by name, there is no conflict on the cluster. Paste the CRD as the schema to
  find out.
steps:
  - op: apply
    note: The platform team creates the object.
    manager: platform
    config: |
      apiVersion: example.com/v1
      kind: Backup
      metadata:
        name: nightly
      spec:
        settings:
          retention: 30d
        targets:
        - name: database
  - op: apply
    note: The media team adds a key to the map. That merges.
    manager: media
    config: |
      apiVersion: example.com/v1
      kind: Backup
      metadata:
        name: nightly
      spec:
        settings:
          compression: zstd
  - op: apply
    note: The media team adds an item to the list. That would replace the whole list.
    manager: media
    config: |
      apiVersion: example.com/v1
      kind: Backup
      metadata:
        name: nightly
      spec:
        settings:
          compression: zstd
        targets:
        - name: uploads
