// Turns the short forms of core/tests/scenarios into CRDs and writes. docs/testing.md describes them.
import { isMap } from "../json.mjs";

const NAMESPACE = "default";

const objectOf = (properties) => properties && { type: "object", properties };

/** RFC 7386. */
function merged(target, patch) {
  if (!isMap(patch)) return patch;
  const result = isMap(target) ? { ...target } : {};
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else result[key] = merged(result[key], value);
  }
  return result;
}

function definitionOf({ spec, status, root, scale, versions = [{ name: "v1" }] }, group, revision) {
  const paths = { specReplicasPath: ".spec.replicas", statusReplicasPath: ".status.replicas" };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `widgets.${group}` },
    spec: {
      group,
      scope: "Namespaced",
      names: { kind: "Widget", plural: "widgets" },
      versions: versions.map((version, index) => ({
        name: version.name,
        served: true,
        storage: index === 0,
        subresources: status && { status: {}, scale: scale && paths },
        // `revise` waits for this column.
        additionalPrinterColumns: revision ? [{ name: `r${revision}`, type: "string", jsonPath: ".r" }] : undefined,
        schema: {
          openAPIV3Schema: root ?? objectOf({ spec: objectOf(version.spec ?? spec), status: objectOf(status) }),
        },
      })),
    },
  };
}

/** The object that a scenario writes to: a built-in `kind` of the core group, or else a Widget with a CRD of its own. */
export function subjectOf(scenario, name, revision = 0) {
  const { kind = "Widget", group = `${name}.example.com` } = scenario;
  const prefix = scenario.kind ? "" : `${group}/`;
  return {
    name,
    kind,
    namespace: NAMESPACE,
    plural: `${kind.toLowerCase()}s`,
    version: (version = "v1") => ({ apiVersion: prefix + version }),
    versions: [{ apiVersion: `${prefix}v1` }],
    definition: scenario.kind ? undefined : definitionOf(scenario, group, revision),
  };
}

/** A step in the form that `recordStep` sends. */
export function writeOf(step, { name, kind, version }, live) {
  const { by: manager, force, subresource, fieldValidation } = step;
  const whole = (body) => ({ ...version(step.version), kind, ...body, metadata: { name, ...body.metadata } });
  const options = { manager, force, subresource, fieldValidation };
  if (step.apply) return { op: "apply", ...options, body: whole(step.apply) };
  if (step.kubectl) return { op: "kubectl-apply", ...options, body: whole(step.kubectl) };
  if (step.create) return { op: "create", ...options, body: whole(step.create) };
  if (step.update) return { op: "update", ...options, body: merged(live ?? whole({}), step.update) };
  const patchType = ["merge", "json", "strategic"].find((type) => step[type]);
  return { op: "patch", patchType, ...options, body: step[patchType] };
}
