// The built-in kinds that scenarios write to. A file per API group lists entries of:
//   kind, and `plural` where adding an "s" is wrong; `clusterScoped`; `scale`; `weight`, how often it is played;
//   `since`, the first minor that serves it;
//   `body`, the template of a manifest or a function from `{ name, index }` to one; `status`, that subresource's template;
//   `versions`, a `{ body, status }` for each, where there are several.
import { MINOR } from "../release.mjs";
import admissionregistration from "./admissionregistration.mjs";
import apiextensions from "./apiextensions.mjs";
import apiregistration from "./apiregistration.mjs";
import apps from "./apps.mjs";
import autoscaling from "./autoscaling.mjs";
import batch from "./batch.mjs";
import { metadata } from "./common.mjs";
import coordination from "./coordination.mjs";
import core from "./core.mjs";
import discovery from "./discovery.mjs";
import flowcontrol from "./flowcontrol.mjs";
import networking from "./networking.mjs";
import node from "./node.mjs";
import policy from "./policy.mjs";
import rbac from "./rbac.mjs";
import resource from "./resource.mjs";
import scheduling from "./scheduling.mjs";
import service from "./service.mjs";
import storage from "./storage.mjs";

const GROUPS = {
  "": [...core, ...service],
  "admissionregistration.k8s.io": admissionregistration,
  "apiextensions.k8s.io": apiextensions,
  "apiregistration.k8s.io": apiregistration,
  apps,
  autoscaling,
  batch,
  "coordination.k8s.io": coordination,
  "discovery.k8s.io": discovery,
  "flowcontrol.apiserver.k8s.io": flowcontrol,
  "networking.k8s.io": networking,
  "node.k8s.io": node,
  policy,
  "rbac.authorization.k8s.io": rbac,
  "resource.k8s.io": resource,
  "scheduling.k8s.io": scheduling,
  "storage.k8s.io": storage,
};

export const KINDS = Object.entries(GROUPS)
  .flatMap(([group, kinds]) => kinds.map((entry) => ({ group, ...entry })))
  .filter(({ since = 0 }) => since <= MINOR);

export function builtInSubject(kind, { name, index, namespace, random }) {
  const entry = KINDS.find((candidate) => candidate.kind === kind);
  const all = Object.entries(entry.versions ?? { v1: entry }).map(([version, { body, status }]) => ({
    apiVersion: entry.group ? `${entry.group}/${version}` : version,
    body: typeof body === "function" ? body({ name, index }) : body,
    status,
    subresources: [status && "status", entry.scale && "scale"].filter(Boolean),
  }));
  const choices = random.at("versions");
  return {
    kind,
    plural: entry.plural ?? `${kind.toLowerCase()}s`,
    name: entry.nameOf?.(name) ?? name,
    namespace: entry.clusterScoped ? undefined : namespace,
    versions: choices.chance(0.5) ? all : [choices.pick(all)],
    isSettled: entry.isSettled,
    metadata,
    random,
  };
}
