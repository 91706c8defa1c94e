version: 1
title: A key under stringData is never removed
kubernetes: "1.37"
lesson: >-
  A server-side apply removes the fields that you sent last time and leave out now.


  But stringData is never stored: the server moves each key into data. You own a path under stringData, and
  nobody owns the copy under data, so renaming the key leaves the old secret in the cluster.


  Write Secrets with data. To remove a leftover key, patch it away.
steps:
  - op: apply
    note: The Secret is created.
    manager: pipeline
    config: |
      apiVersion: v1
      kind: Secret
      metadata:
        name: mailer
      stringData:
        password: not-a-real-password
  - op: apply
    note: The key is renamed, and the old one stays.
    manager: pipeline
    config: |
      apiVersion: v1
      kind: Secret
      metadata:
        name: mailer
      stringData:
        smtp-password: not-a-real-password
