version: 1
title: A forced apply to a FlowSchema's status
kubernetes: "1.37"
lesson: >-
  An object's status has its own endpoint, the status subresource, and the server records who set each field
  there too. Each writer is known by a name, its field manager.


  A controller that applies a condition conflicts with whoever set it last, and has no person to ask. So
  controllers apply with force, which takes the fields that differ from their owner.


  Conditions are keyed by type, so the forced apply takes only the status and reason of Dangling. The other
  condition and the spec keep their values and their owners.
steps:
  - op: apply
    note: An administrator creates the FlowSchema.
    manager: admin
    config: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata:
        name: batch-jobs
      spec:
        matchingPrecedence: 900
        priorityLevelConfiguration:
          name: batch
  - op: apply
    note: A checker reports two conditions.
    manager: checker
    subresource: status
    config: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata:
        name: batch-jobs
      status:
        conditions:
        - type: Dangling
          status: "True"
          reason: NotFound
        - type: Reviewed
          status: "True"
          reason: Approved
  - op: apply
    note: The controller reports another value for one of them, and conflicts.
    manager: flow-controller
    subresource: status
    config: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata:
        name: batch-jobs
      status:
        conditions:
        - type: Dangling
          status: "False"
          reason: Found
  - op: apply
    note: It applies again with force.
    manager: flow-controller
    subresource: status
    force: true
    config: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata:
        name: batch-jobs
      status:
        conditions:
        - type: Dangling
          status: "False"
          reason: Found
