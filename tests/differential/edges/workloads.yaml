shared:
  - &c {name: a, image: i}
  - &pod {containers: [*c]}
  - &web
    selector: {matchLabels: {app: web}}
    template: {metadata: {labels: {app: web}}, spec: *pod}
  - &once {template: {spec: {<<: *pod, restartPolicy: Never}}}
  - &claim {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1500m}}}
  - &zone {key: zone, operator: In, values: [a]}
  - &spread {maxSkew: 1, topologyKey: zone, whenUnsatisfiable: DoNotSchedule}
  - &ended {name: a, image: i, imageID: "", ready: false, restartCount: 0, state: {terminated: {exitCode: 1}}}
  - &running {<<: *ended, state: {running: {}}}
  - &then "2024-01-01T00:00:00Z"
  - &later "2024-01-02T00:00:00Z"
  - &met {type: SuccessCriteriaMet, status: "True"}
  - &complete {type: Complete, status: "True"}
  - &failed {type: Failed, status: "True"}
  - &target {type: FailureTarget, status: "True"}
cases:
  - type: v1 Pod
    object: {spec: *pod}
    create:
      - metadata: {name: a.b}
      - status: {qosClass: Guaranteed}
      - spec: {volumes: [{name: v, ephemeral: {volumeClaimTemplate: {metadata: {finalizers: []}, spec: *claim}}}]}
      - metadata: {ownerReferences: [{apiVersion: a/b/c, kind: K, name: a, uid: u}, {apiVersion: v1, kind: Event, name: a, uid: v}]}
      - metadata: {annotations: {kubernetes.io/config.mirror: x}}
        spec: {resourceClaims: [{name: a, resourceClaimName: b}]}
      - metadata: {annotations: {controller.kubernetes.io/pod-deletion-cost: "007"}}
      - metadata: {annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"Key": "a b", "effect": "x"}]'}}
      - metadata: {annotations: {scheduler.alpha.kubernetes.io/tolerations: '[{"key": 1}]'}}
      - metadata: {annotations: {scheduler.alpha.kubernetes.io/tolerations: "{}"}}
      - metadata: {annotations: {scheduler.alpha.kubernetes.io/critical-pod: "", seccomp.security.alpha.kubernetes.io/pod: docker/default, container.seccomp.security.alpha.kubernetes.io/a: unconfined, container.apparmor.security.beta.kubernetes.io/a: localhost/p}}
      - metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost/../p, container.seccomp.security.alpha.kubernetes.io/a: x, container.apparmor.security.beta.kubernetes.io/a: x, container.apparmor.security.beta.kubernetes.io/b: ""}}
      - metadata: {annotations: {seccomp.security.alpha.kubernetes.io/pod: localhost/p, container.apparmor.security.beta.kubernetes.io/a: unconfined}}
        spec: {securityContext: {seccompProfile: {type: Localhost, localhostProfile: q}}, containers: [{<<: *c, securityContext: {appArmorProfile: {type: RuntimeDefault}}}]}
      - spec: {hostNetwork: true, hostIPC: true, hostPID: true, hostUsers: false, shareProcessNamespace: true, securityContext: {sysctls: [{name: net/a.b, value: "1"}, {name: kernel.shmmax, value: "1"}, {name: fs.mqueue.a, value: "1"}, {name: A, value: "1"}]}}
      - spec: {os: {name: windows}, hostPID: true, resources: {limits: {cpu: "1"}}, securityContext: {runAsUser: 0}, containers: [{<<: *c, securityContext: {capabilities: {}, windowsOptions: {hostProcess: true, runAsUserName: '.a:\. '}}}, {name: b, image: i}]}
      - spec: {containers: [{<<: *c, securityContext: {privileged: true, allowPrivilegeEscalation: false, capabilities: {add: [CAP_SYS_ADMIN]}, procMount: Unmasked}}]}
      - spec: {resources: {requests: {cpu: 100m, example.com/a: "1"}, limits: {cpu: 200m, hugepages-2Mi: 2Mi}}, containers: [{<<: *c, resources: {limits: {cpu: "1", hugepages-2Mi: 4Mi}}}]}
      - spec: {overhead: {hugepages-2Mi: 3Mi}, containers: [{<<: *c, resources: {requests: {example.com/a: 500m, pods: "1", hugepages-1Gi: 1Gi}, limits: {example.com/a: "1"}}}]}
      - spec: {resourceClaims: [{name: x, resourceClaimName: x}], containers: [{<<: *c, resources: {claims: [{name: x, request: r}, {name: x, request: r}, {name: x}, {name: x, request: q}, {name: z}]}}]}
      - spec: {restartPolicy: Never, initContainers: [{name: b, image: i, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}, {resourceName: cpu, restartPolicy: NotRequired}], ports: [{containerPort: 1, hostPort: 1}, {containerPort: 2, hostPort: 1}]}]}
      - spec: {initContainers: [{name: b, image: i, restartPolicy: Always, restartPolicyRules: {$repeat: [21, {action: RestartAllContainers, exitCodes: {operator: In, values: [1]}}]}}, {name: c, image: i, restartPolicyRules: [{action: x}]}]}
      - spec: {containers: [{<<: *c, ports: [{name: p, containerPort: 80}, {containerPort: 80}, {containerPort: 80, hostPort: 80}, {containerPort: 80, hostPort: 80, hostIP: 10.0.0.1}, {containerPort: 81, hostIP: 10.0.0.1}]}, {name: b, image: i, ports: [{name: p, containerPort: 82}]}]}
      - spec: {containers: [{<<: *c, ports: {$repeat: [20, {containerPort: 80}]}}]}
      - spec: {containers: [{<<: *c, resources: {limits: {memory: 100m}}, env: [{name: A, value: a}, {name: A, value: "$(A):b"}, {name: A, value: "$(A)"}]}], imagePullSecrets: [{name: ""}, {name: ""}], hostAliases: [{ip: "2001:DB8::1"}, {ip: "2001:DB8::1"}]}
      - spec: {dnsConfig: {nameservers: [010.0.0.1, "::ffff:1.2.3.4"]}}
      - spec: {dnsConfig: {searches: [., _a.b_c., a.., __a]}}
      - spec:
          containers:
            - <<: *c
              envFrom: [{configMapRef: {name: a-}}, {}]
              env:
                - {name: A, valueFrom: {fieldRef: {fieldPath: "metadata.labels['a b']"}}}
                - {name: B, valueFrom: {fieldRef: {fieldPath: "spec.nodeName['a']"}}}
                - {name: C, valueFrom: {fieldRef: {fieldPath: status.phase}}}
                - {name: D, valueFrom: {resourceFieldRef: {resource: limits.hugepages-2Mi, divisor: 2Mi}}}
                - {name: E, valueFrom: {fileKeyRef: {volumeName: v, path: p, key: k}}}
      - spec:
          volumes: [{name: v, emptyDir: {}}, {name: e, ephemeral: {volumeClaimTemplate: {spec: *claim}}}, {name: p, persistentVolumeClaim: {claimName: edge-e}}]
          containers: [{<<: *c, volumeMounts: [{name: v, mountPath: /a, subPath: ../a, mountPropagation: Bidirectional, recursiveReadOnly: Enabled}], volumeDevices: [{name: v, devicePath: /a}, {name: e, devicePath: ../a}]}]
        metadata: {name: edge}
      - spec: {volumes: [{name: v, ephemeral: {volumeClaimTemplate: {metadata: {name: a, uid: b}, spec: *claim}}}, {name: w, emptyDir: {}, cephfs: {monitors: [a]}, downwardAPI: {}}]}
      - spec: {volumes: [{name: v, iscsi: {targetPortal: {$repeat: [63, a]}, iqn: "iqn.2001-04.com.example", lun: 0, initiatorName: eui.0123456789abcdef}}, {name: w, quobyte: {registry: "a:1,b", volume: v}}]}
      - spec:
          serviceAccountName: a
          volumes:
            - {name: a, configMap: {name: m, items: [{key: a, path: x/}, {key: b, path: x/y}]}}
            - {name: b, projected: {sources: [{}, {secret: {name: s, items: [{key: a, path: t}]}}, {serviceAccountToken: {path: t/u}}]}}
            - {name: c, gitRepo: {repository: r}}
            - {name: d, storageos: {volumeName: v}}
            - {name: e, ephemeral: {volumeClaimTemplate: {spec: *claim}}}
      - spec: {volumes: [{name: b, projected: {sources: [{secret: {name: s, items: [{key: a, path: t}, {key: b, path: t}]}, serviceAccountToken: {path: ..t}}]}}]}
      - spec: {nodeSelector: {beta.kubernetes.io/os: linux}, topologySpreadConstraints: [*spread], affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: beta.kubernetes.io/arch, operator: In, values: [a b]}]}}]}}}
      - metadata: {labels: {a: b}}
        spec: {topologySpreadConstraints: [{<<: *spread, matchLabelKeys: [a], labelSelector: {matchLabels: {a: b}}}, {<<: *spread, matchLabelKeys: [a]}], affinity: {podAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: z, namespaces: [A], labelSelector: {}, matchLabelKeys: [a], mismatchLabelKeys: [a]}]}}}
      - spec: {tolerations: [{key: a, operator: Lt, value: "1"}, {value: a b, tolerationSeconds: 1}]}
  - type: v1 Pod
    object:
      spec:
        <<: *pod
        restartPolicy: Never
        activeDeadlineSeconds: 10
        tolerations: [{key: a, operator: Exists}]
        schedulingGates: [{name: a}]
        nodeSelector: {a: b}
        affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [*zone]}]}}}
    state: {containerStatuses: [*ended]}
    update:
      - spec: {activeDeadlineSeconds: 11, hostname: a}
      - spec: {activeDeadlineSeconds: -1}
      - spec: {activeDeadlineSeconds: null, tolerations: [], schedulingGates: [{name: b}]}
      - spec: {nodeSelector: {c: d}, containers: [{name: a, image: j}], schedulingGates: []}
      - spec: {nodeSelector: null, affinity: null}
      - spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [*zone, *zone]}]}}}}
      - spec: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{}]}}}}
      - spec: {ephemeralContainers: [{name: a, image: i, targetContainerName: b, ports: [{containerPort: 1}]}]}
      - metadata: {generateName: A, annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}
    status:
      - containerStatuses: [*running]
      - {podIP: 10.0.0.1, podIPs: [{ip: 10.0.0.1}, {ip: 10.0.0.2}], hostIP: 10.0.0.3, hostIPs: [{ip: 10.0.0.4}, {ip: x}]}
      - {podIP: "2001:DB8::1", podIPs: [{ip: "2001:DB8::1"}]}
      - {qosClass: Guaranteed, conditions: [{type: a b, status: "True"}], resourceClaimStatuses: [{name: a, resourceClaimName: A}]}
      - containerStatuses: [{<<: *ended, user: {linux: {uid: 4294967295, gid: -1}}, allocatedResourcesStatus: [{name: "claim:a", resources: [{resourceID: a, health: x}, {resourceID: a, health: Healthy}]}]}]
  - type: v1 ReplicationController
    object: {spec: {template: {metadata: {labels: {app: web}}, spec: {<<: *pod, imagePullSecrets: [{name: ""}]}}}}
    create: [{metadata: {generateName: A}}, {metadata: {generateName: a/b}}, {metadata: {name: {$repeat: [254, a]}}}, {spec: {selector: {a: b}}}, {spec: {template: null}}]
    update: [{spec: {template: {spec: {imagePullSecrets: null}}}}, {metadata: {generateName: a/b}}]
  - type: apps/v1 Deployment
    object: {spec: *web}
    create:
      - metadata: {name: a.b, annotations: {deprecated.deployment.rollback.to: "1"}}
      - metadata: {annotations: {deprecated.deployment.rollback.to: "-1"}}
      - spec: {template: {metadata: {labels: {app: null}}}}
      - spec: {minReadySeconds: 600, strategy: {rollingUpdate: {maxSurge: 0%, maxUnavailable: "0"}}}
      - spec: {template: {metadata: {annotations: {container.apparmor.security.beta.kubernetes.io/a: unconfined}}, spec: {terminationGracePeriodSeconds: -1}}}
      - spec: {template: {spec: {volumes: [{name: v, image: {pullPolicy: Never}}]}}}
  - type: apps/v1 StatefulSet
    object: {spec: {<<: *web, volumeClaimTemplates: [{metadata: {name: data}, spec: *claim}]}}
    create:
      - spec: {revisionHistoryLimit: -1, template: {spec: {hostname: A, volumes: [{name: data, nfs: {server: "", path: ""}}], containers: [{<<: *c, volumeDevices: [{name: data, devicePath: /a}]}]}}}
      - spec: {template: {spec: {volumes: [{name: data, emptyDir: {}}, {name: B, emptyDir: {}}, {name: C, emptyDir: {}}]}}}
      - spec: {volumeClaimTemplates: [{spec: *claim}], updateStrategy: {type: Recreate}}
    update: [{spec: {replicas: 2}}, {spec: {serviceName: A, volumeClaimTemplates: null}}]
  - type: batch/v1 Job
    object: {spec: {<<: *once, suspend: true}}
    create:
      - spec: {completionMode: Indexed, completions: 100001, parallelism: 10001}
      - spec: {completionMode: Indexed, completions: 100001, parallelism: 10001, backoffLimitPerIndex: 1}
      - spec: {completionMode: Indexed, completions: 5, successPolicy: {rules: [{succeededIndexes: "0-2,2", succeededCount: 1}, {succeededIndexes: 1-2-3}, {succeededIndexes: "0,3-5"}, {succeededIndexes: "0,3-4", succeededCount: 4}]}}
      - metadata: {name: a.b}
        spec: {completionMode: Indexed, completions: 1, managedBy: a/b c}
      - spec: {podReplacementPolicy: TerminatingOrFailed, podFailurePolicy: {rules: [{action: FailIndex, onExitCodes: {operator: In, values: [2, 0, 2]}, onPodConditions: [{type: A}]}, {action: ""}]}}
      - spec: {selector: {matchLabels: {a: b}}}
    update:
      - spec: {template: {spec: {nodeSelector: {a: b}, affinity: {nodeAffinity: {}}}}}
      - spec: {template: {spec: {containers: [{<<: *c, resources: {limits: {cpu: "1"}}}]}}}
      - spec: {template: {spec: {hostname: a}}, managedBy: a.b/c, completions: 2}
      - spec: {template: {metadata: {labels: {job-name: null}}}}
  - type: batch/v1 Job
    object: {spec: {<<: *once, completionMode: Indexed, completions: 5, backoffLimitPerIndex: 1}}
    state: {startTime: *later, failed: 1, succeeded: 1, active: 1}
    status:
      - {conditions: [*complete, *failed, *target], terminating: 1, uncountedTerminatedPods: {failed: [a, ""], succeeded: [a]}}
      - {conditions: [*met, *complete], active: 0, completionTime: *then}
      - {conditions: [*met, *complete], active: 0, completionTime: *later}
      - {conditions: [*failed, *met], startTime: null, completionTime: *later}
      - {failed: 0, succeeded: 0, ready: 2, startTime: *then}
      - {completedIndexes: "0-2,x", failedIndexes: "2,9"}
  - type: batch/v1 CronJob
    object: {spec: {schedule: "@daily", jobTemplate: {spec: *once}}}
    create:
      - spec: {schedule: "? */5 1-31/2,, JAN-dec sun", timeZone: America/Argentina/Buenos_Aires}
      - spec: {schedule: "5/2 * * * 7", timeZone: local}
      - spec: {schedule: "* * 0 * *", timeZone: Local}
      - spec: {schedule: "1-2-3 * * * *", timeZone: Europe/Atlantis}
      - spec: {schedule: "*/0 * * * *", timeZone: ../UTC}
      - spec: {schedule: "*/-1 * * * *", timeZone: ""}
      - spec: {schedule: "1/2/3 * * * *"}
      - spec: {schedule: "9-1 * * * *"}
      - spec: {schedule: "99999999999999999999 * * * *"}
      - spec: {schedule: "0 0 * * * *"}
      - spec: {schedule: "@every 1h30m", timeZone: Etc/GMT+5}
      - spec: {schedule: "@every 1d"}
      - spec: {schedule: "@every 5"}
      - spec: {schedule: "@every h"}
      - spec: {schedule: "@reboot"}
      - spec: {schedule: "CRON_TZ=UTC 0 0 * * *"}
      - spec: {schedule: "TZ=Mars 0 0 * * *"}
      - metadata: {name: {$repeat: [53, a]}}
        spec: {jobTemplate: {spec: {manualSelector: true, selector: {}}}}
  - type: node.k8s.io/v1 RuntimeClass
    object: {handler: a}
    create:
      - {handler: A, overhead: {podFixed: {a: "-1", hugepages-2Mi: 3Mi}}, scheduling: {tolerations: [{key: a}, {key: a}]}}
      - scheduling: {nodeSelector: {beta.kubernetes.io/os: linux}}
    update: [{handler: B}, {handler: ""}]
