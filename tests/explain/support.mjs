// Small objects, and short ways to write them and to read the explanation.
import assert from "node:assert/strict";
import { apply, patch } from "fieldlens";

export const configMap = (data, metadata) => ({
  apiVersion: "v1",
  kind: "ConfigMap",
  metadata: { name: "demo", ...metadata },
  data,
});

export const service = (spec) => ({
  apiVersion: "v1",
  kind: "Service",
  metadata: { name: "web" },
  spec: { selector: { app: "web" }, ports: [{ port: 80 }], ...spec },
});

export const deployment = (container, spec, pod) => ({
  apiVersion: "apps/v1",
  kind: "Deployment",
  metadata: { name: "web" },
  spec: {
    selector: { matchLabels: { app: "web" } },
    template: {
      metadata: { labels: { app: "web" } },
      spec: { containers: [{ name: "web", image: "web:1", ...container }], ...pod },
    },
    ...spec,
  },
});

export const thing = (spec) => ({ apiVersion: "example.com/v1", kind: "Thing", metadata: { name: "demo" }, spec });

export const objectOf = (properties, rest) => ({ type: "object", properties, ...rest });

/** The CRD of a Thing whose spec has these properties. */
export const things = (properties, rest) => ({
  apiVersion: "apiextensions.k8s.io/v1",
  kind: "CustomResourceDefinition",
  metadata: { name: "things.example.com" },
  spec: {
    group: "example.com",
    scope: "Namespaced",
    names: { kind: "Thing", plural: "things" },
    versions: [
      {
        name: "v1",
        served: true,
        storage: true,
        schema: { openAPIV3Schema: objectOf({ spec: objectOf(properties, rest) }) },
      },
    ],
  },
});

function stored(outcome) {
  assert.ok(outcome.ok, outcome.status?.message);
  return outcome.object;
}

export const applied = (manager, config, rest) => stored(apply({ manager, config, ...rest }));
export const patched = (manager, live, body, rest) =>
  stored(patch({ manager, live, patch: body, type: "merge", ...rest }));

export const explained = (manager, config, live, rest) => apply({ manager, config, live, explain: true, ...rest });

/** The one finding with a code. */
export function only({ findings }, code) {
  const found = findings.filter((finding) => finding.code === code);
  assert.equal(found.length, 1, JSON.stringify(findings.map(({ code, message }) => `${code}: ${message}`)));
  return found[0];
}

export const titles = ({ fixes }) => fixes.map(({ title }) => title);

export function fixOf(finding, start) {
  const fix = finding.fixes.find(({ title }) => title.startsWith(start));
  assert.ok(fix, `no "${start}" among ${JSON.stringify(titles(finding))}`);
  return fix;
}

export const codes = ({ findings }) => findings.map(({ code }) => code).filter((code) => code !== "not-allocated");
