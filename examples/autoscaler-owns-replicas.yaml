version: 1
title: An autoscaler owns replicas
kubernetes: "1.37"
lesson: >-
  Kubernetes remembers who set each field. Every writer gives a name, its field manager, and a server-side apply
  is refused if it would change a field that another manager owns.


  Helm set replicas to 2, and then an autoscaler set it to 7 and became its owner. Helm's next release still
  says 2, so the whole release is refused, new image and all.


  Leave replicas out of the config: the value stays at 7 and the rest goes through. Forcing would scale the app
  down on every release.
steps:
  - op: apply
    note: Helm installs the app with two replicas.
    manager: helm
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        replicas: 2
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: web
              image: web:2.0
              args: [--verbose]
  - op: apply
    note: An injector adds a sidecar. It also names the app label, with the same value, and so shares it.
    manager: injector
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: proxy
              image: proxy:1.4
  - op: update
    note: Traffic rises, and the autoscaler scales to seven.
    manager: autoscaler
    subresource: scale
    object: |
      apiVersion: autoscaling/v1
      kind: Scale
      metadata:
        name: web
      spec:
        replicas: 7
  - op: apply
    note: Helm releases a new image and drops the args. Its chart still says two replicas.
    manager: helm
    config: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
      spec:
        replicas: 2
        selector:
          matchLabels: {app: web}
        template:
          metadata:
            labels: {app: web}
          spec:
            containers:
            - name: web
              image: web:2.1
