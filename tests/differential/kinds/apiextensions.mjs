import { any, fixed, flag, one, opt, rare, some } from "../generate/template.mjs";
import { word } from "./common.mjs";

const properties = any(
  {
    size: { type: "integer", ...any({ minimum: one(0, 1), maximum: 10.5, default: 2, nullable: flag }) },
    mode: { type: "string", ...any({ enum: some("a", "b"), description: one("", word), maxLength: one(1, 8) }) },
    tags: { type: "array", items: { type: "string" }, "x-kubernetes-list-type": opt("set"), uniqueItems: rare(false) },
    extra: {
      type: "object",
      "...": one(
        { additionalProperties: one(true, { type: "string" }) },
        { "x-kubernetes-preserve-unknown-fields": true },
      ),
    },
  },
  0.55,
);

const version = (name, storage) => ({
  name,
  served: one(true, true, false),
  storage,
  schema: { openAPIV3Schema: { type: "object", properties: { spec: { type: "object", properties } } } },
  ...any(
    {
      subresources: any({ status: {}, scale: { specReplicasPath: ".spec.size", statusReplicasPath: ".status.size" } }),
      additionalPrinterColumns: [{ name: "Mode", type: "string", jsonPath: ".spec.mode", priority: opt(one(0, 1)) }],
      deprecated: flag,
    },
    0.3,
  ),
});

const body = ({ name }) => ({
  spec: {
    group: `${name}.example.com`,
    scope: fixed(one("Namespaced", "Cluster")),
    names: {
      plural: "gadgets",
      kind: "Gadget",
      ...any({ singular: "gadget", listKind: "GadgetList", shortNames: some("gd", "gdg"), categories: ["toys"] }),
    },
    versions: one(
      [version("v1", true)],
      [version("v1", true), version("v2", false)],
      [version("v1", false), version("v2", true)],
    ),
    ...any({ conversion: { strategy: "None" }, preserveUnknownFields: false }, 0.2),
  },
});

/** Controllers inside the server write a CRD's status, so each step waits until they are done. */
function isSettled(live) {
  if (!live) return true;
  const { spec, status } = live;
  const isEstablished = status.conditions?.some(({ type, status }) => type === "Established" && status === "True");
  return isEstablished && JSON.stringify(spec.names) === JSON.stringify(status.acceptedNames);
}

export default [
  {
    kind: "CustomResourceDefinition",
    weight: 3,
    clusterScoped: true,
    nameOf: (name) => `gadgets.${name}.example.com`,
    body,
    isSettled,
  },
];
