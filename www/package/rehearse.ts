// A whole release, deployed by a tool.

import { call } from "./engine.js";
import type { Encoded, RehearseCall } from "./generated.js";
import { parse } from "./json.js";
import { checkTypes, oneOf, server, timestamp } from "./options.js";
import { Schema } from "./schema.js";
import { encode, type Source, toSource } from "./source.js";
import type { InputName, KubernetesObject, Rehearsal, Rehearsed, Tool } from "./types.js";
import { SERVER_OPTIONS, warnOfUnknown, withCaveats } from "./unknown.js";
import { nameFixes } from "./write.js";

export const TOOLS: readonly Tool[] = ["helm3", "helm4", "argocd", "flux", "kubectl"];

const TYPES = {
  release: "string",
  namespace: "string",
  upgradeTo: "string",
  serverSide: "boolean",
  forceConflicts: "boolean",
  takeOwnership: "boolean",
  replace: "boolean",
  prune: "boolean",
  explain: "boolean",
} as const;

const OPTIONS = ["tool", "manifests", "live", "previous", "schema", "now", ...Object.keys(TYPES), ...SERVER_OPTIONS];

const MISNAMED = { force: "forceConflicts", config: "manifests" };

/** Findings and errors name an input `manifests`, or among several `manifests[1]`. */
export function named(name: string, sources: readonly Source[]): Encoded[] {
  return sources.map((source, index) => ({ ...encode(source), name: sources.length > 1 ? `${name}[${index}]` : name }));
}

export function inputs(name: string, given: unknown, input: InputName): Encoded[] {
  return named(
    name,
    (Array.isArray(given) ? given : [given]).map((one) => toSource(one, input)),
  );
}

/** Deploys a release to a copy of the cluster as a tool would, and says what becomes of each object. */
export function rehearse(rehearsal: Rehearsal): Rehearsed {
  checkTypes(rehearsal, TYPES, MISNAMED);
  const { live, previous, schema, release = null, namespace = null, upgradeTo = null } = rehearsal;
  const { serverSide = null, forceConflicts = null, takeOwnership = null, replace = null, prune = null } = rehearsal;
  const request: RehearseCall = {
    tool: oneOf("tool", rehearsal.tool, TOOLS),
    manifests: inputs("manifests", rehearsal.manifests, "config"),
    live: inputs("live", live ?? [], "live"),
    previous: previous == null ? null : inputs("previous", previous, "config"),
    schema: named("schema", Schema.sourcesOf(schema ?? [])),
    ...{ release, namespace, upgradeTo, serverSide, forceConflicts, takeOwnership, replace, prune },
    kubernetes: server(rehearsal),
    now: timestamp(rehearsal.now),
    explain: rehearsal.explain ?? false,
  };
  const report = call((engine) => engine.rehearse(request));
  withCaveats(report, warnOfUnknown(rehearsal, OPTIONS));
  const objects = report.objects.map(({ text, ...rest }) => {
    nameFixes(rest.findings ?? []);
    return text === undefined ? rest : { ...rest, object: parse(text) as KubernetesObject };
  });
  nameFixes(report.upgrade?.findings ?? []);
  return { ...report, objects, findings: nameFixes(report.findings) };
}
