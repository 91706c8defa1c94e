import { any, flag, mutable, one, opt, rare, since, some } from "../generate/template.mjs";
import { annotations, cpu, labels, memory, nodeSelectorTerm, protocol, selector, word } from "./common.mjs";
import { volumeSource } from "./volumes.mjs";

const port = one(8080, 9090, "http");
const exec = { exec: { command: some("true", "check") } };
const httpGet = {
  httpGet: {
    port,
    protocol: since(37, opt(one("HTTP1", "HTTP2"), 0.2)),
    ...any({ path: one("/healthz", ""), scheme: "HTTPS", httpHeaders: [{ name: "X-A", value: one("b", "") }] }),
  },
};
const probe = {
  "...": one(
    exec,
    httpGet,
    httpGet,
    { tcpSocket: { port } },
    { grpc: { port: 9000, service: opt(one("", "health")), mode: since(37, opt("TLS")) } },
  ),
  ...any(
    {
      initialDelaySeconds: one(0, 5),
      periodSeconds: one(0, 10, 20),
      timeoutSeconds: 2,
      successThreshold: 1,
      failureThreshold: one(3, 5),
    },
    0.25,
  ),
};
const hook = one(exec, httpGet, { sleep: { seconds: one(0, 1) } });

const env = some(
  { name: "MODE", value: one("a", "b", "") },
  {
    name: "LEVEL",
    "...": one(
      { value: "1" },
      { value: "2" },
      { valueFrom: { configMapKeyRef: { name: word, key: "k", optional: opt(flag) } } },
    ),
  },
  { name: "POD", valueFrom: { fieldRef: { fieldPath: one("metadata.name", "status.podIP"), apiVersion: rare("v1") } } },
  {
    name: "LIMIT",
    valueFrom: { resourceFieldRef: { resource: "limits.memory", divisor: opt(one("1Mi", "1024Ki", 1)) } },
  },
  { name: "TOKEN", valueFrom: { secretKeyRef: { name: word, key: "k" } } },
  opt({ name: "MODE", value: "again" }, 0.08),
  opt({ name: "FILE", valueFrom: { fileKeyRef: { volumeName: "data", path: "env", key: "k" } } }, 0.05),
);

const resources = any(
  {
    requests: any({ cpu, memory, "ephemeral-storage": "1024Mi" }, 0.6),
    limits: any({ cpu: one(2, "2000m", "1.5"), memory: one("2Gi", "2048Mi", "1.5Gi") }, 0.6),
  },
  0.65,
);

const profile = one({ type: "RuntimeDefault" }, { type: "Localhost", localhostProfile: "p" });

const container = (name, extra) => ({
  name,
  image: mutable(
    one(
      "example.com/app:1",
      "example.com/app:2",
      "app",
      "app:latest",
      "localhost:5000/app",
      one("App", "a__b/c-d.e", "example.com/a..b", `app:latest@sha256:${"b".repeat(64)}`),
      `app@sha256:${"a".repeat(64)}`,
    ),
  ),
  ...any({ env, resources }, 0.5),
  ...any(
    {
      command: some("run", "serve"),
      args: one([], some("-v", "-q")),
      workingDir: one("", "/app"),
      imagePullPolicy: one("Always", "IfNotPresent", ""),
      envFrom: some(
        { configMapRef: { name: word }, prefix: opt("P_") },
        { secretRef: { name: word, optional: opt(flag) } },
      ),
      terminationMessagePolicy: "FallbackToLogsOnError",
      "...restart": any(
        {
          restartPolicy: one("Never", "OnFailure"),
          restartPolicyRules: [
            { action: one("Restart", "RestartAllContainers"), exitCodes: { operator: "In", values: [42] } },
          ],
        },
        0.6,
      ),
      stdin: flag,
      tty: flag,
      securityContext: any({
        runAsUser: one(0, 1000),
        runAsNonRoot: flag,
        privileged: false,
        readOnlyRootFilesystem: flag,
        capabilities: any({ add: some("NET_ADMIN", "CHOWN"), drop: ["ALL"] }),
        seccompProfile: profile,
        procMount: rare("Default"),
      }),
    },
    0.12,
  ),
  ...extra,
});

const serving = (base) => ({
  ports: opt(
    some(
      { containerPort: base, name: opt(`http${base}`), protocol },
      { containerPort: one(base + 1, base + 1, base + 2), name: opt(`admin${base}`), hostPort: rare(one(0, base + 1)) },
      opt({ containerPort: base, protocol: "UDP" }, 0.2),
    ),
  ),
  ...any(
    {
      livenessProbe: probe,
      readinessProbe: probe,
      startupProbe: opt(probe),
      lifecycle: any({ preStop: hook, postStart: hook, stopSignal: opt("SIGUSR1") }),
    },
    0.22,
  ),
  resizePolicy: opt([{ resourceName: "cpu", restartPolicy: "NotRequired" }], 0.04),
});

const podTerm = {
  topologyKey: "zone",
  labelSelector: selector,
  namespaces: rare(["other"]),
  matchLabelKeys: opt(["track"], 0.3),
  mismatchLabelKeys: rare(["example.com/team"]),
};

const scheduling = {
  nodeSelector: any({ disk: word, zone: word }, 0.6),
  tolerations: some(
    { key: "a", operator: "Exists" },
    { key: "b", value: word, effect: "NoExecute", tolerationSeconds: opt(one(0, 30)) },
  ),
  affinity: any({
    nodeAffinity: any({
      requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [nodeSelectorTerm] },
      preferredDuringSchedulingIgnoredDuringExecution: [{ weight: one(1, 50), preference: nodeSelectorTerm }],
    }),
    podAffinity: { requiredDuringSchedulingIgnoredDuringExecution: [podTerm] },
    podAntiAffinity: { preferredDuringSchedulingIgnoredDuringExecution: [{ weight: 10, podAffinityTerm: podTerm }] },
  }),
  topologySpreadConstraints: some(
    {
      topologyKey: "zone",
      whenUnsatisfiable: "DoNotSchedule",
      maxSkew: one(1, 2),
      labelSelector: selector,
      matchLabelKeys: opt(["track"]),
    },
    {
      topologyKey: one("zone", "host"),
      whenUnsatisfiable: "ScheduleAnyway",
      maxSkew: 1,
      nodeTaintsPolicy: opt("Honor"),
    },
  ),
  schedulerName: one("", "custom"),
  priorityClassName: word,
  priority: one(0, 10),
  schedulingGates: [{ name: "example.com/gate" }],
};

const settings = {
  serviceAccountName: word,
  serviceAccount: word,
  automountServiceAccountToken: flag,
  terminationGracePeriodSeconds: one(0, 30, 60, -1),
  dnsPolicy: one("ClusterFirst", "Default", ""),
  dnsConfig: any({ searches: ["example.com"], options: some({ name: "ndots", value: "2" }, { name: "edns0" }) }),
  hostNetwork: one(false, false, true),
  hostAliases: some({ ip: "127.0.0.1", hostnames: some("a", "b") }, { ip: "127.0.0.2", hostnames: ["c"] }),
  imagePullSecrets: some({ name: "a" }, { name: "b" }),
  enableServiceLinks: flag,
  shareProcessNamespace: flag,
  hostnameOverride: "other",
  hostUsers: opt(flag),
  workloadRef: since(35, { name: word, podGroup: "workers" }, 35),
  schedulingGroup: since(36, { podGroupName: word }),
  evictionResponders: since(37, [{ name: "example.com/drain", priority: one(0, 100) }]),
  readinessGates: [{ conditionType: "example.com/ready" }],
  overhead: rare({ cpu }),
  resources: one(
    { limits: { cpu: "8000m", memory: "16Gi" } },
    { limits: { cpu: 9 } },
    { requests: { cpu: 8 } },
    { requests: { memory: "8Gi" } },
    {},
  ),
  securityContext: any({
    fsGroup: one(0, 2000),
    supplementalGroups: some(1, 2),
    seccompProfile: profile,
    sysctls: [{ name: "kernel.shm_rmid_forced", value: "0" }],
  }),
};

function containers(mounts) {
  return {
    containers: [
      container("app", { ...serving(8080), volumeMounts: mounts }),
      opt(container("proxy", serving(9090)), 0.35),
    ],
    initContainers: opt(
      some(container("setup"), container("sidecar", { restartPolicy: "Always", readinessProbe: opt(probe) })),
      0.18,
    ),
  };
}

const mounts = some(
  { name: "data", mountPath: "/data", readOnly: opt(flag), bindMountOptions: since(37, rare(["noexec"])) },
  { name: "data", mountPath: one("/etc/app", "/cache"), subPath: opt(one("", "sub")), mountPropagation: rare("None") },
);
const volumes = [{ name: "data", "...": volumeSource }, opt({ name: "extra", "...": volumeSource })];

export const podSpec = (restartPolicy) => ({
  "...": (random) =>
    random.with({ frozen: true }).chance(0.55) ? { ...containers(opt(mounts, 0.7)), volumes } : containers(),
  restartPolicy,
  ...any(scheduling, 0.09),
  ...any(settings, 0.1),
});

export const podTemplate = (restartPolicy = rare("Always")) => ({
  metadata: {
    labels: { app: "web", "...": rare(labels) },
    annotations: opt({ "...": annotations, "pod.beta.kubernetes.io/init-containers": rare("[]") }, 0.3),
    creationTimestamp: rare(null),
  },
  spec: podSpec(restartPolicy),
});
