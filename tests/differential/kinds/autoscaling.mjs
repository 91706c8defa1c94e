import { any, one, opt, rare, since, some } from "../generate/template.mjs";
import { conditions, count, cpu, memory, selector, time, word } from "./common.mjs";

const common = {
  scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: word },
  minReplicas: opt(one(1, 2)),
  maxReplicas: one(5, 10),
};
const utilization = { type: "Utilization", averageUtilization: one(50, 80) };
const average = { type: "AverageValue", averageValue: one(cpu, memory) };
const metric = { name: word, selector: rare(selector) };
const rules = any({
  stabilizationWindowSeconds: one(0, 60),
  selectPolicy: one("Min", "Max", "Disabled"),
  policies: some(
    { type: "Pods", value: one(1, 4), periodSeconds: 60 },
    { type: "Percent", value: 50, periodSeconds: 15 },
  ),
  tolerance: one("0.05", "100m"),
});
const progress = {
  desiredReplicas: count,
  ...any({ currentReplicas: count, observedGeneration: count, lastScaleTime: time }),
};

const v1 = {
  body: { spec: { ...common, targetCPUUtilizationPercentage: opt(one(50, 80), 0.7) } },
  status: { ...progress, currentCPUUtilizationPercentage: opt(one(0, 40)) },
};

const v2 = {
  body: {
    spec: {
      ...common,
      metrics: opt(
        some(
          { type: "Resource", resource: { name: "cpu", target: utilization } },
          { type: "Resource", resource: { name: "memory", target: one(utilization, average) } },
          one(
            { type: "Pods", pods: { metric, target: average } },
            { type: "External", external: { metric, target: one(average, { type: "Value", value: cpu }) } },
            {
              type: "Object",
              object: {
                metric,
                describedObject: { kind: "Service", name: word },
                target: one(average, { type: "Value", value: cpu }),
              },
            },
            { type: "ContainerResource", containerResource: { name: "cpu", container: "app", target: utilization } },
          ),
        ),
        0.75,
      ),
      behavior: opt(any({ scaleUp: rules, scaleDown: rules }, 0.6), 0.4),
    },
  },
  status: {
    ...progress,
    conditions: opt(
      one(
        conditions("AbleToScale", "ScalingActive"),
        since(37, [{ type: "AbleToScale", status: "True", observedGeneration: count }]),
      ),
    ),
    currentMetrics: opt([
      { type: "Resource", resource: { name: "cpu", current: { averageUtilization: opt(40), averageValue: cpu } } },
    ]),
  },
};

export default [{ kind: "HorizontalPodAutoscaler", weight: 3, versions: { v1, v2 } }];
