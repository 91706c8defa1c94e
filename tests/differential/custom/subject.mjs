import { opt } from "../generate/template.mjs";
import { metadata } from "../kinds/common.mjs";
import { withRules } from "./rules.mjs";
import { randomRoot, revisedRoot } from "./schema.mjs";
import { valuesOf } from "./values.mjs";

const SUBRESOURCES = {
  status: {},
  scale: { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" },
};

function describe(base, versions, revision) {
  const { name, namespace, random } = base;
  const ruled = random.at("rules");
  const dress = (root) => (ruled.at("any").chance(0.5) ? withRules(root, ruled.at(revision)) : root);
  const group = `${name}.example.com`;
  const definition = {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: namespace ? "Namespaced" : "Cluster",
      names: { plural: "widgets", singular: "widget", kind: "Widget" },
      versions: versions.map(({ name, storage, root, subresources }) => ({
        name,
        served: true,
        storage,
        schema: { openAPIV3Schema: dress(root) },
        subresources: Object.fromEntries(subresources.map((key) => [key, SUBRESOURCES[key]])),
        additionalPrinterColumns: [{ name: `Revision ${revision}`, type: "string", jsonPath: ".metadata.name" }],
      })),
    },
  };
  const endpoint = ({ name, root: { properties }, subresources }) => {
    const status = valuesOf(properties.status);
    const body = {
      spec: opt(valuesOf(properties.spec), 0.98),
      extra: properties.extra && opt(valuesOf(properties.extra)),
      status: subresources.includes("status") ? undefined : opt(status, 0.3),
    };
    return { apiVersion: `${group}/${name}`, body: { "...": body }, status, subresources };
  };
  const revised = () => {
    const next = versions.map((version) => ({
      ...version,
      root: revisedRoot(version.root, random.at(`revision ${revision}`)),
    }));
    return describe(base, next, revision + 1);
  };
  const evolves = random.at("evolves").chance(0.3);
  return { ...base, definition, versions: versions.map(endpoint), revised: evolves ? revised : undefined };
}

/** An object of a kind with a random CRD. `revised`, where present, gives the subject after a change of schema. */
export function customSubject({ name, namespace, random }) {
  const choices = random.at("definition");
  const root = randomRoot(choices);
  const subresources = choices.pick([[], ["status"], ["status"], ["status", "scale"], ["status", "scale"], ["scale"]]);
  const names = choices.pick([["v1"], ["v1"], ["v1"], ["v1"], ["v1", "v2"], ["v1beta1", "v1", "v2"]]);
  const stored = choices.pick(names);
  const versions = names.map((version, n) => ({
    name: version,
    storage: version === stored,
    root: n > 0 && choices.chance(0.7) ? revisedRoot(root, choices) : root,
    subresources: n > 0 && choices.chance(0.1) ? [] : subresources,
  }));
  const scope = choices.chance(0.85) ? namespace : undefined;
  return describe({ kind: "Widget", plural: "widgets", name, namespace: scope, metadata, random }, versions, 0);
}
