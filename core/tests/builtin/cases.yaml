# Each case writes to an object named x, by manager `a` unless `by` says otherwise, and `to` a subresource if it names one.
# The last write is `refused` in these words, or gives an object with what `stored` has; null stands for an absent field.
# To hold a real server to them: tools/cluster.sh node tests/differential/cases.mjs
parts:
  - &app {name: app, image: "app:1"}
  - &labels {labels: {app: x}}
  - &template {metadata: *labels, spec: {containers: [*app]}}
  - &workload {selector: {matchLabels: {app: x}}, template: *template}
  - &job {template: {metadata: *labels, spec: {restartPolicy: Never, containers: [*app]}}}
  - &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - &target {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: x}, maxReplicas: 5}
  - &hook {name: a.example.com, sideEffects: None, admissionReviewVersions: [v1]}
  - &rule {apiGroups: [""], resources: [pods], verbs: [get]}

cases:
  # Defaults and normalisation decide conflicts.
  - title: a StatefulSet conflicts five times with the manifest that it was created from
    kind: apps/v1 StatefulSet
    steps:
      - create: &stateful
          spec:
            <<: *workload
            template:
              metadata: *labels
              spec:
                containers:
                  - <<: *app
                    env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}]
                    resources: {requests: {cpu: 0.5, memory: 1024Mi}}
                volumes: [{name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}]
            volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]
      - {by: b, apply: *stateful}
    refused: |-
      Apply failed with 5 conflicts: conflicts with "a" using apps/v1:
      - .spec.volumeClaimTemplates
      - .spec.template.spec.containers[name="app"].env[name="POD"].valueFrom.fieldRef
      - .spec.template.spec.containers[name="app"].resources.requests.cpu
      - .spec.template.spec.containers[name="app"].resources.requests.memory
      - .spec.template.spec.volumes[name="token"].projected.sources
  - title: quantities are respelled, and rounded up to thousandths
    kind: v1 ResourceQuota
    steps:
      - apply: {spec: {hard: {cpu: 3000m, limits.cpu: 0.1, requests.cpu: 100u, memory: 1024Mi, limits.memory: 0.1Gi, requests.memory: "129e6", pods: 1000}}}
    stored: {spec: {hard: {cpu: "3", limits.cpu: 100m, requests.cpu: 1m, memory: 1Gi, limits.memory: 107374182400m, requests.memory: "129e6", pods: 1k}}}
  - title: the same spelling conflicts once it has been respelled
    kind: v1 ResourceQuota
    steps: [{apply: &quota {spec: {hard: {cpu: 3000m}}}}, {by: b, apply: *quota}]
    refused: 'conflict with "a": .spec.hard.cpu'
  - title: another spelling of an amount is stored, and is no new generation
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [{<<: *app, resources: {limits: {memory: 1Gi}}}]}}}
      - apply: {template: {spec: {containers: [{<<: *app, resources: {limits: {memory: "1073741824"}}}]}}}
    stored: {metadata: {generation: 1}, template: {spec: {containers: [{resources: {limits: {memory: "1073741824"}}}]}}}
  - title: an image without a tag is always pulled, unless it cannot be parsed
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [{name: a, image: "localhost:5000/app"}, {name: b, image: "app:latest"}, *app, {name: c, image: App}]}}}
    stored: {template: {spec: {containers: [{imagePullPolicy: Always}, {imagePullPolicy: Always}, {imagePullPolicy: IfNotPresent}, {imagePullPolicy: IfNotPresent}]}}}
  - title: serviceAccount brings back a removed serviceAccountName
    kind: v1 PodTemplate
    steps: [{apply: {template: {spec: {serviceAccountName: s, containers: [*app]}}}}, {apply: {template: {spec: {containers: [*app]}}}}]
    stored: {template: {spec: {serviceAccountName: s, serviceAccount: s}}}
  - title: fields behind closed feature gates are dropped
    kind: v1 PodTemplate
    steps:
      - apply:
          template:
            spec:
              hostnameOverride: h
              volumes: [{name: v, image: {reference: data}}]
              containers: [{<<: *app, lifecycle: {stopSignal: SIGUSR1}, volumeMounts: [{name: v, mountPath: /v}]}]
    stored: {template: {spec: {hostnameOverride: null, volumes: null, containers: [{lifecycle: null, volumeMounts: null}]}}}
  - title: stringData is stored as data, and wins
    kind: v1 Secret
    steps: [{apply: {data: {a: Yg==, b: Yg==}, stringData: {a: é}}}]
    stored: {type: Opaque, stringData: null, data: {a: w6k=, b: Yg==}}
  - title: a LimitRange derives its defaults
    kind: v1 LimitRange
    steps: [{apply: {spec: {limits: [{type: Container, max: {cpu: 2}, min: {memory: 1Mi}}]}}}]
    stored: {spec: {limits: [{default: {cpu: "2"}, defaultRequest: {cpu: "2", memory: 1Mi}}]}}
  - title: a claim's data source is written twice
    kind: v1 PersistentVolumeClaim
    steps: [{apply: {spec: {<<: *claim, dataSource: &origin {kind: PersistentVolumeClaim, name: o}}}}]
    stored: {spec: {dataSourceRef: *origin, volumeMode: Filesystem}, status: {phase: Pending}}
  - title: a Namespace gets a label and a finalizer
    kind: v1 Namespace
    steps: [{apply: {}}]
    stored: {metadata: {labels: {kubernetes.io/metadata.name: x}}, spec: {finalizers: [kubernetes]}, status: {phase: Active}}
  - title: an applied whole number beyond 64 bits is 0 in an int32
    kind: apps/v1 Deployment
    steps: [{apply: {spec: {<<: *workload, replicas: 1.0e+19, revisionHistoryLimit: -1.0e+30}}}]
    stored: {spec: {replicas: 0, revisionHistoryLimit: 0}}
  - title: an applied whole number beyond 64 bits is negative in an int64, so a grace period becomes 1
    kind: v1 Pod
    steps: [{apply: {spec: {containers: [*app], terminationGracePeriodSeconds: 1.0e+19}}}]
    stored: {spec: {terminationGracePeriodSeconds: 1}}
  - title: a strategic patch overflows in the same way
    kind: apps/v1 Deployment
    steps: [{create: {spec: *workload}}, {strategic: {spec: {replicas: 1.0e+19}}}]
    stored: {spec: {replicas: 0}}
  - title: a create refuses a whole number beyond 64 bits
    kind: apps/v1 Deployment
    steps: [{create: {spec: {<<: *workload, replicas: 1.0e+19}}}]
    refused: cannot unmarshal number 10000000000000000000
  - title: an applied fraction is no integer
    kind: apps/v1 Deployment
    steps: [{apply: {spec: {<<: *workload, replicas: 1.5}}}]
    refused: cannot convert float64 to int32

  # Updates compare atomic lists in memory.
  - title: an empty list inside an atomic list takes it over
    kind: rbac.authorization.k8s.io/v1 Role
    steps: [{apply: {rules: [*rule]}}, {by: b, merge: {rules: [{<<: *rule, resourceNames: []}]}}]
    stored: {metadata: {managedFields: [{manager: b}]}}
  - title: an empty map inside an atomic struct does not
    kind: apps/v1 ReplicaSet
    steps: [{apply: {spec: *workload}}, {by: b, merge: {spec: {selector: {matchExpressions: []}}}}]
    stored: {metadata: {managedFields: [{manager: a}]}}
  - title: an empty list is a new generation of a NetworkPolicy each time
    kind: networking.k8s.io/v1 NetworkPolicy
    steps: [{apply: &closed {spec: {ingress: []}}}, {apply: *closed}]
    stored: {metadata: {generation: 2}, spec: {ingress: null, policyTypes: [Ingress]}}
  - title: empty parameters count as a change to a StorageClass
    kind: storage.k8s.io/v1 StorageClass
    steps: [{apply: &class {provisioner: p, parameters: {}}}, {apply: *class}]
    refused: "parameters: Forbidden: updates to parameters are forbidden."

  # Pods.
  - title: a Pod's requests default to its limits
    kind: v1 Pod
    steps: [{apply: {spec: {containers: [{<<: *app, resources: {limits: &both {cpu: "1", memory: 1Gi}}}]}}}]
    stored: {spec: {enableServiceLinks: true, containers: [{resources: {requests: *both}}]}, status: {qosClass: Guaranteed}}
  - title: a Pod's own requests are the most that its containers need at once
    kind: v1 Pod
    steps:
      - apply:
          spec:
            resources: {limits: {cpu: 8, memory: 8Gi}}
            initContainers:
              - {name: side, image: i, restartPolicy: Always, resources: {requests: {cpu: 250m, memory: 512Mi}}}
              - {name: setup, image: i, resources: {requests: {cpu: 2}}}
            containers: [{<<: *app, resources: {requests: {cpu: 1, memory: 1Gi}, limits: {hugepages-2Mi: 4Mi}}}]
    stored: {spec: {resources: {requests: {cpu: 2250m, memory: 1536Mi, hugepages-2Mi: 4Mi}, limits: {hugepages-2Mi: 4Mi}}}}
  - title: the AppArmor annotation becomes a field
    kind: v1 Pod
    steps: [{create: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/app: localhost/p}}, spec: {containers: [*app]}}}]
    stored: {spec: {containers: [{securityContext: {appArmorProfile: {type: Localhost, localhostProfile: p}}}]}}
  - title: matchLabelKeys become expressions
    kind: v1 Pod
    steps:
      - create:
          metadata: *labels
          spec:
            containers: [*app]
            topologySpreadConstraints: [{topologyKey: z, maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {}, matchLabelKeys: [app]}]
    stored: {spec: {topologySpreadConstraints: [{labelSelector: {matchExpressions: [{key: app, operator: In, values: [x]}]}}]}}
  - title: a Pod's image may change
    kind: v1 Pod
    steps: [{apply: &pod {spec: {containers: [*app]}}}, {apply: {spec: {containers: [{name: app, image: "app:2"}]}}}]
    stored: {metadata: {generation: 2}}
  - title: its command may not
    kind: v1 Pod
    steps: [{apply: *pod}, {apply: {spec: {containers: [{<<: *app, command: [a]}]}}}]
    refused: "spec: Forbidden: pod updates may not change fields other than `spec.containers[*].image`,`spec.initContainers[*].image`,`spec.activeDeadlineSeconds`,`spec.tolerations` (only additions to existing tolerations),`spec.terminationGracePeriodSeconds` (allow it to be set to 1 if it was previously negative)"

  # Generations, status and scale.
  - title: a Deployment's annotations count as a generation, and its labels do not
    kind: apps/v1 Deployment
    steps: [{apply: &deployment {spec: *workload}}, {merge: {metadata: {annotations: {a: b}}}}, {merge: {metadata: {labels: {a: b}}}}]
    stored: {metadata: {generation: 2}}
  - title: a write to status changes neither spec nor labels
    kind: apps/v1 Deployment
    steps: [{apply: *deployment}, {to: status, merge: {metadata: {labels: {a: b}}, spec: {replicas: 9}, status: {replicas: 2, terminatingReplicas: 1}}}]
    stored: {metadata: {labels: null, generation: 1}, spec: {replicas: 1}, status: {replicas: 2, terminatingReplicas: null}}
  - title: scaling takes replicas from an applier
    kind: apps/v1 Deployment
    steps: [{apply: &two {spec: {<<: *workload, replicas: 2}}}, {by: hpa, to: scale, merge: {spec: {replicas: 5}}}, {apply: *two}]
    refused: 'conflict with "hpa" with subresource "scale" using apps/v1: .spec.replicas'
  - title: a DaemonSet counts its templates in an annotation
    kind: apps/v1 DaemonSet
    steps: [{apply: {spec: *workload}}, {merge: {spec: {minReadySeconds: 1}}}, {merge: {spec: {template: {spec: {hostname: h}}}}}]
    stored: {metadata: {generation: 3, annotations: {deprecated.daemonset.template.generation: "2"}}}
  - title: a Job without labels shares its template's
    kind: batch/v1 Job
    steps: [{create: {spec: *job}}]
    stored: {metadata: {labels: {app: x, job-name: x}}, spec: {completions: 1, backoffLimit: 6, podReplacementPolicy: TerminatingOrFailed}}
  - title: a CronJob's template gets none of a Job's own defaults
    kind: batch/v1 CronJob
    steps: [{create: {spec: {schedule: "@daily", jobTemplate: {spec: *job}}}}]
    stored: {spec: {concurrencyPolicy: Allow, jobTemplate: {spec: {backoffLimit: null, template: {spec: {dnsPolicy: ClusterFirst}}}}}}
  - title: an update creates a Lease
    kind: coordination.k8s.io/v1 Lease
    steps: [{update: &lease {spec: {holderIdentity: h}}}]
    stored: *lease
  - title: but needs a resourceVersion to change one
    kind: coordination.k8s.io/v1 Lease
    steps: [{create: *lease}, {update: *lease}]
    refused: must be specified for an update

  # Services.
  - title: an update that leaves out the address and node port keeps them
    kind: v1 Service
    steps:
      - create: {spec: {type: NodePort, clusterIP: 10.96.0.201, ports: [{port: 80, nodePort: 30081}]}}
      - update: {spec: {type: NodePort, ports: [{port: 81}]}}
    stored: {spec: {clusterIPs: [10.96.0.201], ipFamilies: [IPv4], ports: [{nodePort: 30081, targetPort: 81}]}}
  - title: a change of type drops what only the old type allowed
    kind: v1 Service
    steps: [{create: {spec: {type: LoadBalancer, ports: [{port: 80, nodePort: 30082}]}}}, {merge: {spec: {type: ClusterIP}}}]
    stored: {spec: {externalTrafficPolicy: null, allocateLoadBalancerNodePorts: null, ports: [{port: 80, nodePort: null}]}}
  - title: a headless Service without a selector claims both families
    kind: v1 Service
    steps: [{apply: {spec: {clusterIP: None}}}]
    stored: {spec: {ipFamilyPolicy: RequireDualStack, ipFamilies: [IPv4, IPv6]}}
  - title: renumbering another manager's port leaves two of one name
    kind: v1 Service
    steps: [{create: {spec: {ports: [{name: http, port: 80}]}}}, {by: b, apply: {spec: {ports: [{name: http, port: 81}]}}}]
    refused: 'spec.ports[1].name: Duplicate value: "http"'
  - title: and with node ports, two of one node port
    kind: v1 Service
    steps: [{create: {spec: {type: NodePort, ports: [{name: http, port: 80, nodePort: 30083}]}}}, {by: b, apply: {spec: {ports: [{name: http, port: 81, nodePort: 30083}]}}}]
    refused: "duplicate nodePort: {TCP 30083}"
  - title: a cluster IP is set once
    kind: v1 Service
    steps: [{create: {spec: {clusterIP: 10.96.0.202, ports: [{port: 80}]}}}, {merge: {spec: {clusterIP: None}}}]
    refused: 'spec.clusterIPs[0]: Invalid value: ["None"]: may not change once set'

  # HorizontalPodAutoscaler's two versions.
  - title: v1 keeps what only v2 can say in annotations
    kind: autoscaling/v1 HorizontalPodAutoscaler
    steps:
      - apply:
          apiVersion: autoscaling/v2
          spec:
            <<: *target
            metrics: [{type: Pods, pods: {metric: {name: m}, target: {type: AverageValue, averageValue: 1k}}}]
            behavior: {scaleDown: {selectPolicy: Disabled}}
      - {by: b, apply: {spec: {minReplicas: 2}}}
    stored:
      spec: {targetCPUUtilizationPercentage: null}
      metadata:
        annotations:
          autoscaling.alpha.kubernetes.io/metrics: '[{"type":"Pods","pods":{"metricName":"m","targetAverageValue":"1k"}}]'
          autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp":{"StabilizationWindowSeconds":0,"SelectPolicy":"Max","Policies":[{"Type":"Pods","Value":4,"PeriodSeconds":15},{"Type":"Percent","Value":100,"PeriodSeconds":15}],"Tolerance":null},"ScaleDown":{"StabilizationWindowSeconds":null,"SelectPolicy":"Disabled","Policies":[{"Type":"Percent","Value":100,"PeriodSeconds":15}],"Tolerance":null}}'
  - title: a write in v2 conflicts with an owner in v1
    kind: autoscaling/v2 HorizontalPodAutoscaler
    steps:
      - apply: {apiVersion: autoscaling/v1, spec: {<<: *target, targetCPUUtilizationPercentage: 50}}
      - {by: b, apply: {spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]}}}
    refused: 'conflict with "a": .spec.targetCPUUtilizationPercentage'

  # Unions.
  - title: Recreate meets the defaulted rollingUpdate
    kind: apps/v1 Deployment
    steps: [{apply: *deployment}, {apply: {spec: {<<: *workload, strategy: {type: Recreate}}}}]
    refused: "spec.strategy.rollingUpdate: Forbidden: may not be specified when strategy `type` is 'Recreate'"
  - title: OnDelete meets the defaulted rollingUpdate
    kind: apps/v1 StatefulSet
    steps: [{apply: {spec: *workload}}, {apply: {spec: {<<: *workload, updateStrategy: {type: OnDelete}}}}]
    refused: "only allowed for updateStrategy 'RollingUpdate'"
  - title: maxSurge meets the defaulted maxUnavailable
    kind: apps/v1 DaemonSet
    steps: [{apply: {spec: {<<: *workload, updateStrategy: {rollingUpdate: {maxSurge: 1}}}}}]
    refused: "spec.updateStrategy.rollingUpdate.maxSurge: Invalid value: 1: may not be set when maxUnavailable is non-zero"
  - title: value meets valueFrom
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [{<<: *app, env: [{name: A, value: a}]}]}}}
      - {by: b, apply: {template: {spec: {containers: [{name: app, env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]}}}}
    refused: 'template.spec.containers[0].env[0].valueFrom: Invalid value: "": may not be specified when `value` is not empty'
  - title: two sources of one variable
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [{<<: *app, env: [{name: A, valueFrom: {configMapKeyRef: {name: s, key: k}}}]}]}}}
      - {by: b, apply: {template: {spec: {containers: [{name: app, env: [{name: A, valueFrom: {secretKeyRef: {name: s, key: k}}}]}]}}}}
    refused: 'env[0].valueFrom: Invalid value: "": may not have more than one field specified at a time'
  - title: two probe handlers
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [{<<: *app, livenessProbe: {tcpSocket: {port: 1}}}]}}}
      - {by: b, apply: {template: {spec: {containers: [{name: app, livenessProbe: {httpGet: {port: 1}}}]}}}}
    refused: "livenessProbe.tcpSocket: Forbidden: may not specify more than 1 handler type"
  - title: two volume sources, counted after a StatefulSet's claims
    kind: apps/v1 StatefulSet
    steps:
      - apply:
          spec:
            <<: *workload
            template: {metadata: *labels, spec: {containers: [*app], volumes: [{name: v}]}}
            volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]
      - {by: b, apply: {spec: {template: {spec: {volumes: [{name: v, configMap: {name: c}}]}}}}}
    refused: "spec.template.spec.volumes[1].configMap: Forbidden: may not specify more than 1 volume type"
  - title: two sources of a PersistentVolume
    kind: v1 PersistentVolume
    steps: [{apply: {spec: {accessModes: [ReadWriteOnce], capacity: {storage: 1}, hostPath: {path: /a}, nfs: {server: s, path: /a}}}}]
    refused: "spec.nfs: Forbidden: may not specify more than 1 volume type"
  - title: a seccomp file outlives its type
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [*app], securityContext: {seccompProfile: {type: Localhost, localhostProfile: p}}}}}
      - merge: {template: {spec: {securityContext: {seccompProfile: {type: RuntimeDefault}}}}}
    refused: can only be set when seccomp type is Localhost
  - title: minAvailable meets maxUnavailable
    kind: policy/v1 PodDisruptionBudget
    steps: [{apply: {spec: {minAvailable: 1}}}, {by: b, apply: {spec: {maxUnavailable: 1}}}]
    refused: minAvailable and maxUnavailable cannot be both set
  - title: a webhook's url meets a service
    kind: admissionregistration.k8s.io/v1 ValidatingWebhookConfiguration
    steps:
      - apply: {webhooks: [{<<: *hook, clientConfig: {url: "https://127.0.0.1:1/"}}]}
      - {by: b, apply: {webhooks: [{name: a.example.com, clientConfig: {service: {name: s, namespace: absent}}}]}}
    refused: "webhooks[0].clientConfig: Required value: exactly one of url or service is required"
  - title: a backend's port name meets its number
    kind: networking.k8s.io/v1 Ingress
    steps: [{apply: {spec: {defaultBackend: {service: {name: s, port: {number: 80}}}}}}, {merge: {spec: {defaultBackend: {service: {port: {name: web}}}}}}]
    refused: 'spec.defaultBackend: Invalid value: "": cannot set both port name & port number'
  - title: one manager's request exceeds another's limit
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [{<<: *app, resources: {limits: {cpu: 1}}}]}}}
      - {by: b, apply: {template: {spec: {containers: [{name: app, resources: {requests: {cpu: 2}}}]}}}}
    refused: 'resources.requests: Invalid value: "2": must be less than or equal to cpu limit of 1'
  - title: a key in both data and binaryData
    kind: v1 ConfigMap
    steps: [{apply: {data: {k: a}}}, {by: b, apply: {binaryData: {k: YQ==}}}]
    refused: 'data[k]: Invalid value: "k": duplicate of key present in binaryData'

  # Leftovers.
  - title: a container that another manager keeps alive has no image
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [*app, {name: side, image: i}]}}}
      - {by: b, apply: {template: {spec: {containers: [{name: side, tty: true}]}}}}
      - apply: {template: {spec: {containers: [*app]}}}
    refused: "template.spec.containers[1].image: Required value"
  - title: a mount outlives its volume
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [*app], volumes: [{name: v, emptyDir: {}}]}}}
      - {by: b, apply: {template: {spec: {containers: [{name: app, volumeMounts: [{name: v, mountPath: /v}]}]}}}}
      - apply: {template: {spec: {containers: [*app]}}}
    refused: 'volumeMounts[0].name: Not found: "v"'
  - title: two container ports of one name
    kind: v1 PodTemplate
    steps:
      - apply: {template: {spec: {containers: [{<<: *app, ports: [{name: http, containerPort: 80}]}]}}}
      - {by: b, apply: {template: {spec: {containers: [{name: app, ports: [{name: http, containerPort: 81}]}]}}}}
    refused: 'ports[1].name: Duplicate value: "http"'
  - title: two ports of one name in an EndpointSlice
    kind: discovery.k8s.io/v1 EndpointSlice
    steps: [{apply: {addressType: IPv4, ports: [{name: a, port: 1}, {name: a, port: 2}]}}]
    refused: 'ports[1].name: Duplicate value: "a"'
  - title: two webhooks of one name
    kind: admissionregistration.k8s.io/v1 MutatingWebhookConfiguration
    steps: [{create: {webhooks: [&twice {<<: *hook, clientConfig: {url: "https://127.0.0.1:1/"}}, *twice]}}]
    refused: 'webhooks[1].name: Duplicate value: "a.example.com"'

  # Immutable fields.
  - title: a selector
    kind: apps/v1 Deployment
    steps: [{apply: *deployment}, {merge: {spec: {selector: {matchExpressions: [{key: app, operator: Exists}]}}}}]
    refused: field is immutable
  - title: a StatefulSet's claims
    kind: apps/v1 StatefulSet
    steps: [{apply: {spec: *workload}}, {merge: {spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]}}}]
    refused: "spec: Forbidden: updates to statefulset spec for fields other than 'replicas', 'ordinals', 'template', 'updateStrategy', 'revisionHistoryLimit', 'persistentVolumeClaimRetentionPolicy' and 'minReadySeconds' are forbidden"
  - title: a Job's template
    kind: batch/v1 Job
    steps: [{apply: {spec: *job}}, {merge: &placed {spec: {template: {spec: {nodeSelector: {a: b}}}}}}]
    refused: field is immutable
  - title: but not its placement while it is suspended
    kind: batch/v1 Job
    steps: [{apply: {spec: {<<: *job, suspend: true}}}, {merge: *placed}]
    stored: *placed
  - title: the size of a claim that is not bound
    kind: v1 PersistentVolumeClaim
    steps: [{apply: {spec: *claim}}, {merge: &larger {spec: {resources: {requests: {storage: 2Gi}}}}}]
    refused: "spec: Forbidden: spec is immutable after creation except resources.requests and volumeAttributesClassName for bound claims"
  - title: but not of one that is
    kind: v1 PersistentVolumeClaim
    steps: [{apply: {spec: *claim}}, {to: status, merge: {status: {phase: Bound}}}, {merge: *larger}]
    stored: *larger
  - title: the data of a sealed ConfigMap
    kind: v1 ConfigMap
    steps: [{apply: {immutable: true, data: {a: b}}}, {merge: {data: {a: c}}}]
    refused: "data: Forbidden: field is immutable when `immutable` is set"
  - title: a binding's role
    kind: rbac.authorization.k8s.io/v1 RoleBinding
    steps: [{apply: {roleRef: {kind: Role, name: a}}}, {merge: {roleRef: {name: b}}}]
    refused: cannot change roleRef
  - title: a priority
    kind: scheduling.k8s.io/v1 PriorityClass
    steps: [{apply: {value: 1}}, {apply: {value: 2}}]
    refused: "value: Forbidden: may not be changed in an update."
  - title: an empty default of a container's limits is no change, since defaulting makes one too
    kind: v1 LimitRange
    steps: [{apply: &hollow {spec: {limits: [{type: Container, default: {}}]}}}, {by: b, merge: *hollow}]
    stored: {metadata: {managedFields: [{manager: a}]}}
  - title: an update that would create the object takes a uid as a precondition
    kind: rbac.authorization.k8s.io/v1 Role
    steps: [{update: {metadata: {uid: u}}}]
    refused: "Precondition failed: UID in precondition: u, UID in object meta: "
  - title: a uid in a patch of the scale is a precondition
    kind: apps/v1 ReplicaSet
    steps: [{apply: {spec: *workload}}, {to: scale, merge: {metadata: {uid: u}, spec: {replicas: 2}}}]
    refused: 'replicasets/scale.apps "x": Precondition failed: UID in precondition: u'
  - title: an admission policy gets the defaults of a webhook, inside one atomic field
    kind: admissionregistration.k8s.io/v1 ValidatingAdmissionPolicy
    steps:
      - apply: &policy
          spec:
            matchConstraints: {resourceRules: [{apiGroups: [absent.example.com], apiVersions: [v1], resources: [as], operations: [CREATE]}]}
            validations: [{expression: "true"}]
      - {by: b, apply: *policy}
    refused: 'conflict with "a": .spec.matchConstraints'
  - title: a CSIDriver's first generation is its first change
    kind: storage.k8s.io/v1 CSIDriver
    steps: [{apply: {spec: {}}}, {merge: {spec: {podInfoOnMount: true}}}]
    stored: {metadata: {generation: 1}, spec: {attachRequired: true, volumeLifecycleModes: [Persistent]}}
  - title: a RuntimeClass keeps its handler
    kind: node.k8s.io/v1 RuntimeClass
    steps: [{update: {handler: a}}, {merge: {handler: b}}]
    refused: 'handler: Invalid value: "b": field is immutable'
