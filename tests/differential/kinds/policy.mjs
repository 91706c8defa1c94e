import { any, one, opt, some } from "../generate/template.mjs";
import { count, selector, standardConditions, time } from "./common.mjs";

const amount = one(0, 1, "50%");
const betaMarker = { key: "pdb.kubernetes.io/deprecated-v1beta1-empty-selector-match", operator: "Exists" };

export default [
  {
    kind: "PodDisruptionBudget",
    body: {
      spec: {
        "...": one({ minAvailable: amount }, { maxUnavailable: amount }),
        selector: opt(
          one(selector, selector, selector, { matchExpressions: some(betaMarker, { key: "app", operator: "Exists" }) }),
          0.85,
        ),
        unhealthyPodEvictionPolicy: opt(one("AlwaysAllow", "IfHealthyBudget"), 0.3),
      },
    },
    status: any(
      {
        currentHealthy: count,
        disruptionsAllowed: count,
        expectedPods: count,
        disruptedPods: any({ a: time, b: time }),
        conditions: standardConditions,
      },
      0.55,
    ),
  },
];
