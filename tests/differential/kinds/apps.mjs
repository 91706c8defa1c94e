import { any, fixed, flag, one, opt, rare, some } from "../generate/template.mjs";
import { claimSpec, conditions, count, labels, word } from "./common.mjs";
import { podTemplate } from "./pod.mjs";

const workload = {
  selector: fixed({ matchLabels: { app: "web" }, matchExpressions: rare([{ key: "app", operator: "Exists" }]) }),
  template: podTemplate(),
  minReadySeconds: rare(one(0, 5)),
};
const replicas = opt(count, 0.65);
const revisionHistoryLimit = opt(one(0, 3, 10), 0.25);
const rolling = (rollingUpdate) => ({ type: opt("RollingUpdate", 0.7), rollingUpdate: opt(rollingUpdate, 0.7) });

export const replicaStatus = {
  replicas: one(3, 4),
  ...any(
    {
      readyReplicas: one(2, 3),
      availableReplicas: rare(0),
      observedGeneration: count,
      conditions: conditions("Available", "Progressing"),
    },
    0.6,
  ),
};

const claim = (name) => ({
  "...": opt({ apiVersion: "v1", kind: "PersistentVolumeClaim" }, 0.3),
  metadata: { name, labels: rare(labels) },
  spec: claimSpec(),
});

export default [
  {
    kind: "Deployment",
    weight: 5,
    scale: true,
    body: {
      spec: {
        ...workload,
        replicas,
        revisionHistoryLimit,
        strategy: opt(
          one(
            { type: "Recreate" },
            rolling(any({ maxSurge: one(1, "25%", "50%"), maxUnavailable: one(0, 1, "10%") }, 0.6)),
          ),
        ),
        ...any({ paused: flag, progressDeadlineSeconds: one(600, 120) }, 0.2),
      },
    },
    status: { ...replicaStatus, ...any({ updatedReplicas: count, collisionCount: 0, terminatingReplicas: 1 }) },
  },
  {
    kind: "StatefulSet",
    weight: 3,
    scale: true,
    body: {
      spec: {
        ...workload,
        replicas,
        "...": fixed({
          revisionHistoryLimit,
          serviceName: opt(word, 0.8),
          podManagementPolicy: opt(one("Parallel", "OrderedReady"), 0.3),
          volumeClaimTemplates: opt(some(claim("store"), claim("logs"))),
        }),
        updateStrategy: opt(
          one(
            { type: "OnDelete" },
            { type: "RollingUpdate", rollingUpdate: opt(any({ partition: count, maxUnavailable: 1 })) },
            {},
          ),
        ),
        persistentVolumeClaimRetentionPolicy: opt(
          any({ whenDeleted: one("Delete", "Retain"), whenScaled: "Delete" }),
          0.25,
        ),
        ordinals: rare({ start: count }),
      },
    },
    status: { ...replicaStatus, ...any({ currentRevision: word, currentReplicas: count }) },
  },
  {
    kind: "DaemonSet",
    weight: 2,
    body: {
      spec: {
        ...workload,
        revisionHistoryLimit,
        updateStrategy: opt(
          one(
            { type: "OnDelete" },
            rolling(one({ maxUnavailable: one(2, "10%") }, { maxSurge: 1, maxUnavailable: 0 }, {})),
          ),
        ),
      },
    },
    status: any(
      {
        currentNumberScheduled: count,
        desiredNumberScheduled: count,
        numberReady: count,
        numberAvailable: count,
        conditions: conditions("Ready"),
      },
      0.6,
    ),
  },
  { kind: "ReplicaSet", scale: true, body: { spec: { ...workload, replicas } }, status: replicaStatus },
];
