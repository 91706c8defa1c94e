version: 1
title: TCP and UDP on one port
kubernetes: "1.37"
lesson: >-
  Plain kubectl apply sends a patch in which a Service's ports are told apart by their number alone. Adding UDP
  on a number that already has TCP is taken for a change to that one port. kubectl reports success, and the
  Service still has a single port.


  Server-side apply tells ports apart by number and protocol, so step 3 gives the two that the file has.
open: 2
steps:
  - op: kubectlApply
    note: The Service starts with TCP.
    config: |
      apiVersion: v1
      kind: Service
      metadata:
        name: dns
      spec:
        selector:
          app: dns
        ports:
        - name: dns-tcp
          port: 53
          protocol: TCP
  - op: kubectlApply
    note: UDP is added on the same number, and one port is left.
    config: |
      apiVersion: v1
      kind: Service
      metadata:
        name: dns
      spec:
        selector:
          app: dns
        ports:
        - name: dns-tcp
          port: 53
          protocol: TCP
        - name: dns-udp
          port: 53
          protocol: UDP
  - op: kubectlApply
    note: The same file with --server-side gives both.
    serverSide: true
    config: |
      apiVersion: v1
      kind: Service
      metadata:
        name: dns
      spec:
        selector:
          app: dns
        ports:
        - name: dns-tcp
          port: 53
          protocol: TCP
        - name: dns-udp
          port: 53
          protocol: UDP
