import { any, fixed, one } from "../generate/template.mjs";
import { word } from "./common.mjs";

export default [
  {
    kind: "RuntimeClass",
    plural: "runtimeclasses",
    clusterScoped: true,
    body: {
      "...": fixed({ handler: one("runc", "kata") }),
      ...any({
        overhead: { podFixed: any({ cpu: one("250m", "0.25", "100u"), memory: one("1Gi", "1024Mi") }) },
        scheduling: any({ nodeSelector: any({ a: word, b: word }), tolerations: [{ key: word, operator: "Exists" }] }),
      }),
    },
  },
];
