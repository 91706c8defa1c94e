// Adds to a revision's objects what tests a tool's order and its handling of RBAC.
import { routeDefinition } from "../../generate/definition.mjs";
import { routeSpec, tidy } from "../../generate/objects.mjs";
import { toYaml } from "../../yaml.mjs";

export function annotate(object, annotations) {
  object.metadata.annotations = { ...object.metadata.annotations, ...annotations };
}

/** A merge patch for `marks`. */
export const mark = (key, value) => ({ metadata: { annotations: { [key]: value } } });

export const textOf = (objects) => objects.map(toYaml).join("---\n");

function binding(random) {
  const apiGroup = "rbac.authorization.k8s.io";
  const roleRef = { apiGroup, kind: "Role", name: random.at("role").weighted({ reader: 3, writer: 1 }) };
  const account = { name: random.pick(["web", "default", "robot"]), namespace: random.pick(["default", "tools"]) };
  const subjects = [
    { apiGroup: random.at("group").pick([apiGroup, undefined]), kind: "User", name: "ann" },
    random.at("robot").chance(0.5) && { kind: "ServiceAccount", ...account },
  ];
  return { apiVersion: `${apiGroup}/v1`, kind: "RoleBinding", metadata: { name: "reader" }, roleRef, subjects };
}

/**
 * `random` is a variant of one source for each revision. A CRD stays once it has come, because the server removes
 * the objects of a deleted one in its own time. No object comes without its CRD: a dump cannot show that one is missing.
 */
export function extended(objects, random, { group, hasDefinition }) {
  const all = structuredClone(objects);
  const oddities = random.at("oddities").with({ drift: 1 });
  for (const object of all) {
    const oddity = oddities.weighted({ none: 300, nullLabel: 2, numberLabel: 1 });
    if (oddity !== "none") object.metadata.labels = { chart: "v1", tier: oddity === "nullLabel" ? null : 1 };
  }
  if (random.at("binding").chance(0.35)) all.push(binding(random.at("subjects")));
  if (hasDefinition) {
    const definition = routeDefinition(group);
    definition.metadata.labels = { chart: random.at("definition").pick(["v1", "v2"]) };
    all.push(definition);
  }
  if (hasDefinition && random.at("own route").chance(0.8)) {
    all.push({
      apiVersion: `${group}/v1`,
      kind: "Route",
      metadata: { name: "own" },
      spec: routeSpec(random.at("own")),
    });
  }
  return tidy(all);
}
