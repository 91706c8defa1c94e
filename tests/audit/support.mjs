// Live objects with a history, as the engine's own writes leave them.

import assert from "node:assert/strict";
import { apply, audit, create, kubectlApply, patch } from "fieldlens";

export const deployment = (container = {}, spec = {}) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web", namespace: "prod" },
  spec: {
    selector: { matchLabels: { app: "web" } },
    template: {
      metadata: { labels: { app: "web" } },
      spec: { containers: [{ name: "web", image: "web:1", ...container }] },
    },
    ...spec,
  },
});

export const applies = (manager, config, more) => (request) => apply({ ...request, manager, config, ...more });
export const creates = (manager, object) => (request) => create({ ...request, manager, object });
export const appliesClientSide = (config, manager) => (request) => kubectlApply({ ...request, config, manager });
export const patches = (manager, body, more) => (request) =>
  patch({ ...request, manager, patch: body, type: "strategic", ...more });
export const inContainer = (fields) => ({ spec: { template: { spec: { containers: [{ name: "web", ...fields }] } } } });

/** The object after some writes, a day apart. */
export function after(...writes) {
  return writes.reduce((live, write, day) => {
    const outcome = write({ live, now: `2025-06-0${day + 1}T00:00:00Z` });
    return outcome.object ?? assert.fail(outcome.status.message);
  }, undefined);
}

/** Each finding in a few words. */
export const found = (request) =>
  audit(request).findings.map(({ severity, code, path }) => [severity, code, path].filter(Boolean).join(" "));
