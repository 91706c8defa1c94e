import { any, fixed, flag, one, some } from "../generate/template.mjs";
import { word } from "./common.mjs";

export default [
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
];
