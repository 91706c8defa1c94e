// Keeps a Secret's values out of the output. The engine's own sentences never hold them; whatever else may is masked here.

import { isDeepStrictEqual } from "node:util";
import type { Change, Finding, Json, JsonObject, Outcome, Status } from "./engine.js";
import { isMap, memberAt, textAt } from "./objects.js";

const MASK = "***";
const WITHHELD = "Withheld, since it may quote the Secret's values. Add --show-secrets to see it.";

/** What is known to be harmless. The rest is masked, since a misspelt or misplaced `data` is as secret as the real one. */
const PUBLIC = ["apiVersion", "kind", "type", "immutable"];
const PUBLIC_METADATA = [
  ...["name", "generateName", "namespace", "labels", "uid", "resourceVersion", "generation", "managedFields"],
  ...["creationTimestamp", "deletionTimestamp", "deletionGracePeriodSeconds", "finalizers", "ownerReferences"],
];

/** A miswritten one counts too, such as `core/v1`. A group with a dot is a CRD's, and its Secret is another kind. */
export function isSecret(object: JsonObject | undefined): boolean {
  return textAt(object, "kind").toLowerCase() === "secret" && !textAt(object, "apiVersion").includes(".");
}

function mapMembers(map: JsonObject, change: (key: string, member: Json | undefined) => Json | undefined): JsonObject {
  return Object.fromEntries(Object.entries(map).map(([key, member]) => [key, change(key, member)]));
}

/** For a diff, a value that `other` has differently gets `label` as well. */
export function maskObject(secret: JsonObject, other?: JsonObject, label = ""): JsonObject {
  const mask = (value: Json | undefined, keys: string[]): Json | undefined => {
    const [first = "", second = ""] = keys;
    if (PUBLIC.includes(first) || (first === "metadata" && PUBLIC_METADATA.includes(second))) return value;
    if (isMap(value)) return mapMembers(value, (key, member) => mask(member, [...keys, key]));
    const theirs = memberAt(other, ...keys);
    return theirs === undefined || isDeepStrictEqual(value, theirs) ? MASK : `${MASK} (${label})`;
  };
  return mask(secret, []) as JsonObject;
}

function isPublicPath(path = ""): boolean {
  const [, first = "", second = ""] = path.split(/[.[]/);
  return PUBLIC.includes(first) || (first === "metadata" && PUBLIC_METADATA.includes(second));
}

function maskMembers<T extends Change | Finding>(about: T, names: (keyof T)[], isMiswritten: boolean): T {
  if (isPublicPath(about.path)) return about;
  const masked = names.filter((name) => about[name] !== undefined).map((name) => [name, MASK]);
  return { ...about, ...Object.fromEntries(masked), ...(isMiswritten && about.path && { message: WITHHELD }) };
}

function maskFinding(finding: Finding, isMiswritten: boolean): Finding {
  const fixes = finding.fixes.map(({ title, request: { config, object, patch, live, ...request } }) => ({
    title,
    request,
  }));
  return { ...maskMembers(finding, ["current", "wanted"], isMiswritten), fixes: isMiswritten ? [] : fixes };
}

function maskStatus(status: Status): Status {
  // A conflict names only owners and paths.
  if (status.code === 409) return status;
  const causes = status.details?.causes?.map((cause) => ({ ...cause, message: WITHHELD }));
  return { ...status, message: WITHHELD, ...(causes && { details: { ...status.details, causes } }) };
}

/** All of a write to a Secret but its object, which a diff still has to compare. The findings cover each warning. */
export function maskOutcome(outcome: Outcome): Outcome {
  const { changes = [], findings = [] } = outcome;
  // The engine then takes it for a custom resource, whose values its sentences do show.
  const isMiswritten = findings.some(({ code }) => code === "no-schema" || code === "partial-schema");
  return {
    ...(outcome.ok ? outcome : { ...outcome, status: maskStatus(outcome.status) }),
    warnings: [],
    changes: changes.map((change) => maskMembers(change, ["before", "after"], isMiswritten)),
    findings: findings.map((finding) => maskFinding(finding, isMiswritten)),
  };
}
