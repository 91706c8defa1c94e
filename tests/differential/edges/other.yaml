cases:
  - type: apiregistration.k8s.io/v1 APIService
    object:
      metadata: {name: v1.edge.example.com}
      spec: {group: edge.example.com, version: v1, groupPriorityMinimum: 100, versionPriority: 100}
    create:
      - spec: {group: null, version: v2, caBundle: YQ==, insecureSkipTLSVerify: true, versionPriority: 1001}
      - spec: {service: {port: 0}, caBundle: YQ==, insecureSkipTLSVerify: true}
      - metadata: {generateName: ..}
    update: [{spec: {version: v2}}]
    status: [{conditions: [{type: Available, status: Maybe}]}]
  - type: autoscaling/v1 HorizontalPodAutoscaler
    object: {spec: &scaled {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}, maxReplicas: 2}}
    create:
      - spec: {targetCPUUtilizationPercentage: 0, minReplicas: 0, maxReplicas: 0}
      - spec: {scaleTargetRef: {apiVersion: v1}}
      - spec: {scaleTargetRef: {apiVersion: v1, kind: ReplicationController}}
      - metadata: {annotations: {autoscaling.alpha.kubernetes.io/metrics: '[{"type": "Pods"}]'}}
      - metadata: {annotations: {autoscaling.alpha.kubernetes.io/behavior: '{"ScaleUp": {"SelectPolicy": "Most"}}'}}
  - type: autoscaling/v2 HorizontalPodAutoscaler
    object: {spec: *scaled}
    create:
      - spec: {metrics: [{type: Pods, resource: {name: cpu, target: {type: Value}}, external: {metric: {name: a/b}, target: {}}}]}
      - spec: {metrics: [{type: Object, object: {describedObject: {apiVersion: a/b/c}, target: {type: Value, value: 0}}}]}
      - spec: {metrics: [{type: ContainerResource, containerResource: {name: gpu, target: {averageValue: 1, averageUtilization: 1}}}]}
      - spec: {minReplicas: 0, metrics: [{type: External, external: {metric: {name: a}, target: {type: Value, value: 1}}}]}
      - spec: {behavior: {scaleUp: {policies: [], tolerance: -1}, scaleDown: {policies: [{type: Pods, value: 0, periodSeconds: 1801}]}}}
  - type: flowcontrol.apiserver.k8s.io/v1 FlowSchema
    object: {metadata: {name: catch-all}}
    update: [{metadata: {labels: {a: b}}}, {spec: {matchingPrecedence: 1}}]
  - type: flowcontrol.apiserver.k8s.io/v1 FlowSchema
    object: {metadata: {name: exempt}}
    update:
      - metadata: {labels: {a: b}}
      - spec:
          distinguisherMethod: {type: ByGroup}
          rules:
            - subjects: [{kind: User, group: {name: a}}, {kind: ServiceAccount, serviceAccount: {name: "*"}}]
              resourceRules: [{verbs: [fetch], apiGroups: ["*", a], namespaces: [A]}]
              nonResourceRules: [{verbs: ["*", get], nonResourceURLs: ["", a, "/a b", //a, "/a*", "/a/*", "/*/*"]}]
  - type: flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration
    object: {metadata: {name: catch-all}}
    update: [{metadata: {labels: {a: b}}}, {spec: {limited: {lendablePercent: 1}}}]
  - type: flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration
    object: {metadata: {name: exempt}}
    update: [{spec: {exempt: {lendablePercent: 1}}}, {spec: {limited: {limitResponse: {type: Reject}}}}, {spec: {type: Limited}}]
  - type: flowcontrol.apiserver.k8s.io/v1 PriorityLevelConfiguration
    object: {spec: {type: Limited, limited: {limitResponse: {type: Queue, queuing: {}}}}}
    create:
      - metadata: {annotations: {flowcontrol.k8s.io/v1beta3-preserve-zero-concurrency-shares: ""}}
      - spec: {limited: {limitResponse: {queuing: {queues: 1024, handSize: 6}}}}
      - spec: {limited: {limitResponse: {queuing: {queues: 1025, handSize: 6}}}}
      - spec: {limited: {limitResponse: {queuing: {queues: -1}}}}
      - spec: {limited: {limitResponse: {type: Reject}}}
      - spec: {limited: {limitResponse: {queuing: null}}}
      - spec: {type: null}
      - spec: {type: Other}
  - type: scheduling.k8s.io/v1 PriorityClass
    object: {value: 1}
    create:
      - metadata: {name: system-mine}
      - metadata: {name: system-node-critical}
      - {metadata: {name: system-cluster-critical}, value: 2000000000, globalDefault: true}
      - {value: 1000000001, preemptionPolicy: ""}
    update: [{value: 1000000001, preemptionPolicy: Other}]
  - type: policy/v1 PodDisruptionBudget
    object: {spec: {minAvailable: 1}}
    create: [{metadata: {labels: {a: "b c"}}, spec: {maxUnavailable: 101%}}, {metadata: {name: A_b, finalizers: [mine]}}]
  - type: rbac.authorization.k8s.io/v1 ClusterRole
    object: {}
    create:
      - aggregationRule: {}
      - metadata: {generateName: .}
      - aggregationRule: {clusterRoleSelectors: [{matchLabels: {a: "b c"}}]}
      - rules: [{nonResourceURLs: [/a], resources: [a]}]
  - type: storage.k8s.io/v1 StorageClass
    object: {provisioner: A.io/b}
    create:
      - {provisioner: "A b", parameters: {"": a, b: {$repeat: [262144, a]}}}
      - allowedTopologies: [{}]
      - allowedTopologies:
          - matchLabelExpressions: [{key: a, values: [b, c]}]
          - matchLabelExpressions: [{key: a, values: [c, b, b]}]
      - allowedTopologies: [{matchLabelExpressions: [{key: beta.kubernetes.io/os, values: [a]}]}]
    update: [{parameters: {}}, {parameters: {a: b}, provisioner: null, reclaimPolicy: Retain, volumeBindingMode: WaitForFirstConsumer}]
  - type: storage.k8s.io/v1 CSIDriver
    object: {spec: {tokenRequests: [{audience: a}]}}
    create:
      - metadata: {name: A_b}
      - spec: {tokenRequests: [{audience: a, expirationSeconds: 599}, {audience: a}, {audience: b, expirationSeconds: 4294967297}]}
    update: [{spec: {podInfoOnMount: true}}, {spec: {attachRequired: false, volumeLifecycleModes: [Ephemeral]}}]
  - type: node.k8s.io/v1 RuntimeClass
    object: {handler: a}
    create:
      - handler: {$repeat: [64, a]}
      - {handler: "", overhead: {podFixed: {hugepages-2Mi: 3Mi, gpu: -1}}}
      - scheduling: {tolerations: [{key: a, operator: Lt}, {key: b}, {key: b, tolerationSeconds: 1}]}
      - scheduling: {nodeSelector: {beta.kubernetes.io/os: a}}
    update: [{handler: B}]
  - type: resource.k8s.io/v1 DeviceClass
    object: {spec: {}}
    create:
      - spec: {selectors: {$repeat: [33, {}]}}
      - spec: {selectors: [{cel: {expression: "device.driver =="}}]}
      - spec: {config: [{}, {opaque: {driver: A_b, parameters: [1]}}, {opaque: {driver: {$repeat: [64, a]}}}]}
      - spec: {extendedResourceName: requests.gpu}
      - metadata: {generateName: a/b}
      - metadata: {name: {$repeat: [254, a]}}
    update: [{metadata: {generateName: a%}}, {metadata: {generateName: A}}]
