import { any, fixed, flag, one, since, some } from "../generate/template.mjs";
import { word } from "./common.mjs";

export default [
  {
    kind: "CSIDriver",
    clusterScoped: true,
    body: {
      spec: {
        "...": fixed(any({ attachRequired: flag, volumeLifecycleModes: some("Persistent", "Ephemeral") })),
        ...any({
          fsGroupPolicy: one("File", "None"),
          nodeAllocatableUpdatePeriodSeconds: 60,
          podInfoOnMount: flag,
          preventPodSchedulingIfMissing: since(37, flag),
          serviceAccountTokenInSecrets: since(35, flag),
          requiresRepublish: flag,
          seLinuxMount: flag,
          storageCapacity: flag,
          tokenRequests: [{ audience: word }],
        }),
      },
    },
  },
  {
    kind: "StorageClass",
    plural: "storageclasses",
    clusterScoped: true,
    body: {
      "...": fixed({
        provisioner: one("example.com/a", "example.com/b"),
        ...any({
          parameters: any({ a: word, b: word }),
          reclaimPolicy: one("Retain", "Delete"),
          volumeBindingMode: one("Immediate", "WaitForFirstConsumer"),
        }),
      }),
      ...any({
        allowVolumeExpansion: flag,
        mountOptions: some("ro", "soft"),
        allowedTopologies: [{ matchLabelExpressions: [{ key: "zone", values: some("a", "b") }] }],
      }),
    },
  },
  {
    kind: "VolumeAttributesClass",
    plural: "volumeattributesclasses",
    clusterScoped: true,
    body: {
      "...": fixed({
        driverName: one("a.example.com", "b.example.com"),
        parameters: { iops: word, ...any({ b: word }) },
      }),
    },
  },
];
