// A choice that is only miscased gets a fix, whatever else is wrong around it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { deployment, explained, fixOf, service, thing, things, titles } from "./support.mjs";

const object = (apiVersion, kind, spec) => ({ apiVersion, kind, metadata: { name: "web" }, spec });
const selecting = (scopeName, operator) =>
  object("v1", "ResourceQuota", { scopeSelector: { matchExpressions: [{ scopeName, operator }] } });
const requiring = (term) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms: [term] } } },
});

/** The server lists no supported values for any of these. */
const CHOICES = {
  Utilization: (type) =>
    object("autoscaling/v2", "HorizontalPodAutoscaler", {
      scaleTargetRef: { apiVersion: "apps/v1", kind: "Deployment", name: "web" },
      maxReplicas: 3,
      metrics: [{ type: "Resource", resource: { name: "cpu", target: { type, averageUtilization: 50 } } }],
    }),
  Container: (type) => object("v1", "LimitRange", { limits: [{ type, max: { cpu: "1" } }] }),
  None: (clusterIP) => service({ clusterIP }),
  NotTerminating: (scope) => object("v1", "ResourceQuota", { scopes: ["BestEffort", scope] }),
  BestEffort: (scope) => selecting(scope, "Exists"),
  Exists: (operator) => selecting("PriorityClass", operator),
  NotIn: (operator) =>
    deployment({}, {}, requiring({ matchFields: [{ key: "metadata.name", operator, values: ["a"] }] })),
  PersistentVolumeClaim: (kind) =>
    object("apps/v1", "StatefulSet", {
      ...deployment().spec,
      volumeClaimTemplates: [
        {
          metadata: { name: "data" },
          spec: {
            accessModes: ["ReadWriteOnce"],
            resources: { requests: { storage: "1Gi" } },
            dataSource: { kind, name: "old" },
          },
        },
      ],
    }),
};

for (const [choice, make] of Object.entries(CHOICES)) {
  test(`${choice.toLowerCase()} becomes ${choice}`, () => {
    const [finding] = explained("ci", make(choice.toLowerCase())).findings;
    const { config } = fixOf(finding, `Change it to "${choice}"`).request;
    assert.deepEqual(config, make(choice));
    assert.ok(explained("ci", config).ok);
  });
}

test("a key of an item is mended although the item has another error", () => {
  const make = (protocol) => deployment({ ports: [{ containerPort: 80800, protocol }] });
  const finding = explained("ci", make("tcp")).findings.find(({ path }) => path.endsWith(".protocol"));
  const fix = fixOf(finding, 'Change it to "TCP"');
  assert.deepEqual(fix.request.config, make("TCP"));
  assert.doesNotMatch(fix.title, /another error/);
});

test("an edit that only moves an error to another key is no fix of it", () => {
  const { findings } = explained("ci", deployment({ ports: [{ containerPort: 80800, protocol: "tcp" }] }));
  const finding = findings.find(({ path }) => path.endsWith(".containerPort"));
  assert.deepEqual(titles(finding), []);
});

test("a minus is no punctuation, and of several spellings none is taken to be meant", () => {
  for (const [choices, level] of [
    [["0", "1"], "-1"],
    [["mb", "MB"], "mB"],
  ]) {
    const schema = things({ level: { type: "string", enum: choices } });
    const [finding] = explained("ci", thing({ level }), undefined, { schema }).findings;
    assert.deepEqual(titles(finding), ["Leave it out"]);
  }
});
