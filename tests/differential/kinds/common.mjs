// Template parts that several API groups share.
import { any, flag, one, opt, rare, some } from "../generate/template.mjs";

export const count = one(0, 1, 2, 3);
export const word = one("alpha", "beta", "gamma");
export const protocol = opt(one("TCP", "TCP", "UDP", "SCTP"), 0.4);
export const time = one("2024-01-02T03:04:05Z", "2024-06-07T10:09:10+02:00", "2024-03-04T05:06:07.891Z");
export const cpu = one("100m", "0.1", 0.25, "500m", "1000m", 1, "1e-1", "0.0001", "250000u");
export const memory = one("128Mi", "0.5Gi", "1024Mi", "1Gi", "129e6", 134217728, "1000k", "0.1Gi", "64M");
export const labels = any({ tier: word, "example.com/team": word, track: one("", "stable") }, 0.5);
export const annotations = any({ note: one("a <b> & c", "two\nlines", ""), "example.com/rev": one("1", "2") }, 0.5);

export const selector = any(
  {
    matchLabels: { tier: opt(word, 0.9), track: opt("stable") },
    matchExpressions: some(
      { key: "tier", operator: "In", values: some("a", "b") },
      { key: "zone", operator: "Exists", values: rare([]) },
    ),
  },
  0.55,
);

export const nodeSelectorTerm = {
  matchExpressions: some(
    { key: "disk", operator: "In", values: some("ssd", "hdd") },
    { key: "gpu", operator: "DoesNotExist" },
  ),
};

const owner = (name) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  name,
  uid: `uid-${name}`,
  blockOwnerDeletion: opt(flag),
});

export const metadata = {
  labels: opt(labels, 0.75),
  annotations: opt(annotations),
  finalizers: opt(some("example.com/a", "example.com/b", "example.com/c"), 0.2),
  ownerReferences: rare(some(owner("first"), owner("second"))),
  creationTimestamp: opt(null, 0.05),
  generateName: opt("prefix-", 0.02),
};

const condition = (type, extra) => ({ type, status: one("True", "False"), ...extra });

/** The older, per-kind conditions, in which nearly everything is optional. */
export const conditions = (...types) =>
  some(...types.map((type) => condition(type, any({ reason: "Seen", message: word, lastTransitionTime: time }, 0.6))));

/** A list of metav1.Condition. */
export const standardConditions = some(
  ...["Ready", "Synced"].map((type) =>
    condition(type, { reason: "Seen", message: word, lastTransitionTime: time, observedGeneration: opt(count) }),
  ),
);

export const claimSpec = (storage = memory) => ({
  accessModes: some("ReadWriteOnce", "ReadOnlyMany"),
  resources: { requests: { storage }, limits: rare({ storage: "2048Mi" }) },
  ...any({ storageClassName: one("fast", ""), volumeMode: one("Filesystem", "Block"), selector }, 0.3),
  "...source": opt(
    one(
      { dataSource: { kind: "PersistentVolumeClaim", name: "origin" } },
      { dataSource: { apiGroup: "snapshot.storage.k8s.io", kind: "VolumeSnapshot", name: "nightly" } },
      { dataSource: { apiGroup: "example.com", kind: "Backup", name: "nightly" } },
      { dataSourceRef: { apiGroup: "example.com", kind: "Backup", name: "nightly" } },
    ),
    0.25,
  ),
});
