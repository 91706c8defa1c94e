cases:
  - type: v1 ConfigMap
    object: {immutable: true, data: {a: b}}
    create:
      - data: {a: {$repeat: [1048574, x]}}
        binaryData: {b: YWJj}
      - data: {..a: b, .: c, "a b": d}
        binaryData: {.: YQ==}
      - metadata: {finalizers: [mine]}
    update: [{immutable: false}, {data: {a: c}}, {binaryData: {}}, {metadata: {labels: {a: b}}}]
  - type: v1 Secret
    object: {immutable: true}
    create:
      - stringData: {a: {$repeat: [1048577, x]}}
      - {type: kubernetes.io/service-account-token}
      - {type: kubernetes.io/basic-auth}
      - {type: kubernetes.io/basic-auth, stringData: {password: ""}}
      - {type: kubernetes.io/ssh-auth, stringData: {ssh-privatekey: ""}}
      - {type: kubernetes.io/dockercfg}
    update: [{data: {}}, {stringData: {a: b}}, {type: other}]
  - type: v1 Secret
    object: {type: kubernetes.io/dockerconfigjson}
    create:
      - stringData: {.dockerconfigjson: ' {"a": [1.5e+3, -0, true, null, {}, [], "\u00e9\n"], "b": {"c": false}} '}
      - stringData: {.dockerconfigjson: ""}
      - stringData: {.dockerconfigjson: "null"}
      - stringData: {.dockerconfigjson: "[]"}
      - stringData: {.dockerconfigjson: "1"}
      - stringData: {.dockerconfigjson: eyJhIjoxfQ==}
      - stringData: {.dockerconfigjson: "{'a': 1}"}
      - stringData: {.dockerconfigjson: '{"a" "b"}'}
      - stringData: {.dockerconfigjson: '{"a": 1,}'}
      - stringData: {.dockerconfigjson: '{"a": 01}'}
      - stringData: {.dockerconfigjson: '{"a": [1 2]}'}
      - stringData: {.dockerconfigjson: '{"a": tru'}
      - stringData: {.dockerconfigjson: '{"a": 1.}'}
      - stringData: {.dockerconfigjson: '{"a": "b'}
      - stringData: {.dockerconfigjson: '{"a": "\q"}'}
      - stringData: {.dockerconfigjson: '{"a": "\u12"}'}
      - stringData: {.dockerconfigjson: "{\"a\": \"\n\"}"}
      - stringData: {.dockerconfigjson: "{} é"}
  - type: v1 Secret
    object: {type: kubernetes.io/tls, stringData: {tls.crt: a, tls.key: b}}
    create:
      - {}
      - stringData: null
      - stringData: {tls.crt: &key "-----BEGIN EC PRIVATE KEY-----\nYQ==\n-----END EC PRIVATE KEY-----\n"}
      - stringData: {tls.crt: &other "-----BEGIN PUBLIC KEY-----\r\nYQ==\r\n-----END PUBLIC KEY-----"}
      - stringData: {tls.crt: "-----BEGIN CERTIFICATE-----\n...\n-----END CERTIFICATE-----\n"}
      - stringData: {tls.crt: &certificate "-----BEGIN CERTIFICATE-----\nYQ==\n-----END CERTIFICATE-----\n"}
      - stringData: {tls.crt: *certificate, tls.key: *certificate}
      - stringData: {tls.crt: *certificate, tls.key: *other}
      - stringData: {tls.crt: *key, tls.key: *certificate}
  - type: v1 ServiceAccount
    object: {}
    create: [&enforce {metadata: {annotations: {kubernetes.io/enforce-mountable-secrets: "true"}}}]
    update: [*enforce]
  - type: v1 Namespace
    object: {}
    create: [{spec: {finalizers: [mine, a/b/c]}}]
    status: [{phase: Terminating}]
  - type: v1 Endpoints
    object: {}
    create:
      - subsets: [{addresses: [{ip: 0.0.0.0}, {ip: "::1"}, {ip: 169.254.1.1}, {ip: 224.0.0.1}, {ip: "ff12::1"}, {ip: x}]}]
      - subsets: [{notReadyAddresses: [{ip: 010.0.0.1}, {ip: "2001:DB8::1"}]}]
      - subsets: [{ports: [{port: 1}, {port: 0}]}]
  - type: v1 LimitRange
    object: {}
    create:
      - spec: {limits: [{type: Container, min: {cpu: 4}, defaultRequest: {cpu: 3}, default: {cpu: 2}, max: {cpu: 1}}]}
      - spec: {limits: [{type: Pod, min: {cpu: 3}, max: {cpu: 5}, maxLimitRequestRatio: {cpu: 2, memory: 0.5}, default: {x: 1}}]}
      - spec: {limits: [{type: Container, default: {a.io/gpu: 2}, defaultRequest: {a.io/gpu: 1, storage: 1}}]}
      - spec: {limits: [{type: PersistentVolumeClaim}, {type: Node}, {type: a.io/b, max: {x: 1}}, {type: Node}]}
  - type: v1 ResourceQuota
    object: {spec: {hard: {pods: 1}, scopes: [BestEffort]}}
    create:
      - spec: {hard: {cpu: 1, storage: 1, pods: 0.5}, scopes: [BestEffort, NotBestEffort, Other]}
      - spec: {scopes: null, hard: {cpu: 2, limits.cpu: 1, requests.memory: 2Gi, limits.memory: 1Gi}}
      - spec:
          scopes: null
          scopeSelector:
            matchExpressions:
              - {scopeName: Terminating, operator: In}
              - {scopeName: NotTerminating, operator: Exists, values: [a]}
              - {scopeName: VolumeAttributesClass, operator: Is}
    update: [{spec: {scopes: []}}, {spec: {scopes: null}}, {spec: {scopes: [BestEffort, BestEffort]}}]
    status: [{used: {pods: -1, x: 1}}]
  - type: v1 Node
    object: {spec: {providerID: a, podCIDR: 10.0.0.0/24}}
    create:
      - spec: {podCIDRs: [10.0.0.0/24, 10.1.0.0/24]}
      - spec: {podCIDRs: [10.0.0.0/24, x]}
      - spec: {podCIDR: 10.0.0.1/24, externalID: a}
      - spec: {taints: [{key: a, effect: NoSchedule}, {key: a, value: "b c", effect: NoSchedule}, {key: b}]}
      - metadata: {annotations: {scheduler.alpha.kubernetes.io/taints: "[", scheduler.alpha.kubernetes.io/preferAvoidPods: x}}
      - status: {capacity: {pods: 0.5}, nodeInfo: {swap: {capacity: 0}}}
    update:
      - spec: {providerID: b, externalID: c}
      - spec: {providerID: null, podCIDR: 10.1.0.0/24}
    status:
      - addresses: [{type: Hostname, address: a}, {type: Hostname, address: a}]
      - declaredFeatures: [B, B, A/b, a]
  - type: v1 PersistentVolumeClaim
    object:
      metadata: {annotations: {volume.beta.kubernetes.io/storage-class: fast}}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 3Gi}}, volumeAttributesClassName: a}
    state: {phase: Bound, capacity: {storage: 1Gi}, currentVolumeAttributesClassName: a}
    create:
      - spec: {accessModes: [ReadWriteOncePod, ReadOnlyMany]}
      - spec: {resources: {requests: {storage: 100m}, limits: {storage: 0.1Gi}}}
      - spec: {dataSource: {kind: PersistentVolumeClaim, name: a}, dataSourceRef: {kind: Other, name: b}}
    update:
      - spec: {resources: {requests: {storage: 2Gi}}, volumeName: v, volumeAttributesClassName: b}
      - spec: {resources: {requests: {storage: 1Gi}}}
      - spec: {resources: {requests: {storage: null}}}
      - spec: {volumeAttributesClassName: null}
      - spec: {volumeAttributesClassName: ""}
      - spec: {volumeMode: Block}
      - spec: {storageClassName: slow}
      - {spec: {storageClassName: fast}, metadata: {annotations: null}}
      - metadata: {annotations: null}
    status:
      - capacity: {storage: -1.5}
      - {allocatedResourceStatuses: {cpu: Done, a.io/b: NodeResizePending}, allocatedResources: {"a b": 1, storage: -1}}
  - type: v1 PersistentVolume
    object:
      spec:
        accessModes: [ReadWriteOnce]
        capacity: {storage: 1Gi}
        csi: {driver: a.io, volumeHandle: a}
        volumeAttributesClassName: a
        nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: beta.kubernetes.io/os, operator: Exists}]}]}}
    create:
      - spec: {capacity: {storage: null}}
      - spec: {capacity: null}
      - spec: {capacity: {storage: -1, cpu: 0}}
      - spec: {csi: null, hostPath: {path: /a/..}, persistentVolumeReclaimPolicy: Recycle}
      - spec: {hostPath: {path: /a}, cephfs: {monitors: [a]}, flexVolume: {driver: ""}}
      - spec: {csi: null, local: {path: a/..}, nodeAffinity: null, volumeAttributesClassName: ""}
      - spec: {csi: null, iscsi: {targetPortal: {$repeat: [60, a]}, iqn: a, lun: 0, initiatorName: b, secretRef: {}}}
      - spec: {csi: null, volumeAttributesClassName: null, rbd: {monitors: [a], image: a}, persistentVolumeReclaimPolicy: Recycle}
        metadata: &mounted {annotations: {volume.beta.kubernetes.io/mount-options: ro}}
      - metadata: *mounted
    update:
      - spec: {csi: {controllerExpandSecretRef: {name: a, namespace: b}}}
      - spec: {csi: {volumeHandle: b}, volumeMode: Block, volumeAttributesClassName: null}
      - spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: Exists}]}]}}}
      - spec: {nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: zone, operator: Exists}]}]}}}
      - spec: {nodeAffinity: null}
