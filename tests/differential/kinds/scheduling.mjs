import { any, fixed, one, opt } from "../generate/template.mjs";
import { word } from "./common.mjs";

export default [
  {
    kind: "PriorityClass",
    plural: "priorityclasses",
    clusterScoped: true,
    body: {
      "...": fixed({ value: opt(one(0, 100, -5), 0.9), preemptionPolicy: opt(one("Never", "PreemptLowerPriority")) }),
      ...any({ description: word, globalDefault: one(false, true) }, 0.6),
    },
  },
];
