import { any, fixed, flag, mutable, one, opt, rare, since, some } from "../generate/template.mjs";
import { replicaStatus } from "./apps.mjs";
import { claimSpec, conditions, count, cpu, memory, nodeSelectorTerm, protocol, time, word } from "./common.mjs";
import { podSpec, podTemplate } from "./pod.mjs";
import { sharedSources } from "./volumes.mjs";

const bytes = one("YQ==", "Yg==", "", "YWJj\nZGVm", "/+8=");
const immutable = opt(one(false, false, true), 0.15);
const capacity = any({ cpu, memory, pods: one(110, "0.11k") }, 0.7);
const references = some({ name: "a" }, { name: "b" }, { name: "c" });
const address = (ip) => ({
  ip,
  ...any({ hostname: word, nodeName: word, targetRef: { kind: "Pod", name: word } }, 0.25),
});
const subset = (net) => ({
  addresses: some(address(`${net}.9`), address(`${net}.10`), address(`${net}.2`)),
  notReadyAddresses: rare([address(`${net}.20`)]),
  ports: opt(some({ name: "web", port: one(80, 8080), protocol }, { name: "dns", port: 53, protocol }), 0.9),
});
const limit = (amount) => any({ cpu: amount, memory: amount }, 0.7);

export default [
  {
    kind: "Pod",
    weight: 4,
    body: {
      spec: fixed({
        ...podSpec(opt(one("Always", "Never", "OnFailure"), 0.4)),
        serviceAccountName: opt(word, 0.8),
        activeDeadlineSeconds: mutable(rare(one(60, 600))),
      }),
    },
    status: {
      ...any({
        phase: one("Pending", "Running"),
        conditions: conditions("Ready", "PodScheduled", "example.com/ready"),
        startTime: time,
        message: word,
        qosClass: rare("Burstable"),
        containerStatuses: [
          {
            name: "app",
            ready: flag,
            restartCount: count,
            image: "app",
            imageID: "",
            state: one({ running: { startedAt: time } }, { waiting: { reason: "Pulling" } }),
            allocatedResourcesStatus: rare([
              { name: "cpu", resources: [{ resourceID: "a", health: "Healthy", message: since(36, opt(word)) }] },
            ]),
            volumeMounts: rare([
              {
                name: "data",
                mountPath: "/data",
                volumeStatus: since(35, opt({ image: { imageRef: "app@sha256:a" } })),
              },
            ]),
          },
        ],
        allocatedResources: since(35, opt({ cpu })),
        resources: since(35, opt({ requests: { cpu } })),
        extendedResourceClaimStatus: rare({
          resourceClaimName: "claim",
          requestMappings: [{ containerName: "app", resourceName: "example.com/gpu", requestName: "gpu" }],
        }),
        nodeAllocatableResourceClaimStatuses: since(36, rare([{ resourceClaimName: "claim", containers: ["app"] }])),
        volumeHealth: since(37, rare([{ name: "data" }])),
      }),
      "...ip": opt(
        one(
          { podIP: one("192.0.2.1", "192.0.2.2") },
          { podIPs: [{ ip: "192.0.2.1" }] },
          { podIP: "192.0.2.2", podIPs: [{ ip: "192.0.2.2" }, { ip: "2001:db8::2" }] },
        ),
      ),
      "...host": rare({ hostIP: "127.0.0.1", hostIPs: opt([{ ip: "127.0.0.1" }]) }),
    },
  },
  { kind: "PodTemplate", body: { template: podTemplate() } },
  {
    kind: "ReplicationController",
    scale: true,
    body: {
      spec: {
        template: podTemplate(),
        ...any({ replicas: count, selector: { app: "web" }, minReadySeconds: count }, 0.5),
      },
    },
    status: replicaStatus,
  },
  {
    kind: "ConfigMap",
    body: {
      data: opt(any({ a: word, "b.yaml": one("x: 1\n", ""), c: word }, 0.6), 0.9),
      binaryData: opt(any({ bin: bytes, raw: bytes }), 0.3),
      immutable,
    },
  },
  {
    kind: "Secret",
    weight: 2,
    body: {
      type: fixed(opt(one("Opaque", "example.com/token", ""))),
      ...any(
        { data: any({ a: bytes, b: bytes, c: bytes }, 0.6), stringData: any({ a: word, d: one("é", "") }, 0.6) },
        0.65,
      ),
      immutable,
    },
  },
  {
    kind: "ServiceAccount",
    body: any(
      {
        secrets: some({ name: "a", namespace: rare("other") }, { name: "b" }),
        imagePullSecrets: references,
        automountServiceAccountToken: flag,
      },
      0.6,
    ),
  },
  {
    kind: "Namespace",
    clusterScoped: true,
    body: { spec: opt({ finalizers: opt(some("kubernetes", "example.com/a"), 0.7) }) },
    status: any({ phase: "Active", conditions: conditions("NamespaceContentRemaining", "Custom") }, 0.7),
  },
  {
    kind: "Node",
    clusterScoped: true,
    body: {
      spec: {
        "...": fixed({
          providerID: opt("example://a"),
          podPreemptionPolicy: since(37, rare({ disableResizePreemption: ["example.com/a"] })),
          "...": opt(
            one(
              { podCIDR: "10.1.0.0/24" },
              { podCIDRs: ["10.1.0.0/24"] },
              { podCIDR: "10.1.0.0/24", podCIDRs: ["10.1.0.0/24", "2001:db8::/64"] },
            ),
          ),
        }),
        unschedulable: opt(flag),
        taints: opt(
          some(
            { key: "a", effect: "NoSchedule", value: opt(word) },
            { key: "b", effect: "NoExecute", timeAdded: opt(time) },
          ),
        ),
      },
    },
    status: any({
      capacity,
      allocatable: capacity,
      conditions: conditions("Ready", "MemoryPressure"),
      addresses: some(
        { type: "InternalIP", address: one("127.0.0.1", "127.0.0.2") },
        { type: "Hostname", address: "localhost" },
      ),
      nodeInfo: any({ kubeletVersion: "v1.34.3", architecture: "amd64", runningInUserNamespace: since(37, flag) }),
      declaredFeatures: since(35, some("FeatureA", "FeatureB")),
      daemonEndpoints: { kubeletEndpoint: { Port: one(0, 10250) } },
      images: [{ names: some("a", "b"), sizeBytes: opt(count) }],
    }),
  },
  {
    kind: "PersistentVolumeClaim",
    weight: 2,
    body: { spec: fixed({ ...claimSpec(), volumeName: opt(word, 0.3) }) },
    status: any(
      {
        phase: one("Bound", "Pending"),
        accessModes: ["ReadWriteOnce"],
        capacity: { storage: memory },
        allocatedResources: rare({ storage: memory }),
        conditions: conditions("Resizing"),
        healthStatus: since(37, rare({})),
      },
      0.6,
    ),
  },
  {
    kind: "PersistentVolume",
    weight: 2,
    clusterScoped: true,
    body: {
      spec: {
        "...": fixed({
          "...": one(one(...sharedSources), one(...sharedSources), {
            csi: { driver: "csi.example.com", volumeHandle: word, readOnly: opt(flag) },
          }),
          volumeMode: opt(one("Filesystem", "Block"), 0.3),
          nodeAffinity: opt({ required: { nodeSelectorTerms: [nodeSelectorTerm] } }, 0.3),
        }),
        capacity: { storage: memory },
        accessModes: some("ReadWriteOnce", "ReadWriteMany"),
        ...any({
          persistentVolumeReclaimPolicy: one("Retain", "Delete"),
          storageClassName: one("", "fast"),
          claimRef: { name: word, namespace: "default" },
        }),
      },
    },
    status: any({ phase: one("Available", "Bound"), message: word, lastPhaseTransitionTime: rare(time) }, 0.7),
  },
  {
    kind: "Endpoints",
    plural: "endpoints",
    body: { subsets: opt(some(subset("192.0.2"), subset("198.51.100")), 0.9) },
  },
  {
    kind: "ResourceQuota",
    body: {
      spec: {
        hard: opt(any({ "requests.cpu": cpu, "limits.memory": memory, pods: one(10, "1000", "1k") }, 0.6), 0.9),
        scopes: fixed(rare(["NotTerminating"])),
      },
    },
    status: any({ hard: capacity, used: capacity }, 0.7),
  },
  {
    kind: "LimitRange",
    body: {
      spec: {
        limits: some(
          {
            type: "Container",
            ...any(
              {
                max: limit(one(4, "4000m")),
                default: limit(one("2", "1.5")),
                defaultRequest: limit("1000m"),
                min: limit(one("0.5", "0.0001")),
              },
              0.5,
            ),
          },
          { type: "Pod", max: limit("8") },
          { type: "PersistentVolumeClaim", min: { storage: memory } },
        ),
      },
    },
  },
];
