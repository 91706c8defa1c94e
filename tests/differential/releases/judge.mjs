// Decides whether a rehearsal leaves the cluster that the real tool left. It needs no server.
import { isNested } from "../json.mjs";

/** Values that the server makes up. */
const INVENTED =
  /^(uid|resourceVersion|creationTimestamp|clusterIPs?|nodePort|healthCheckNodePort|last\w*Time|.*controller-uid)$/;

const keyOf = ({ apiVersion, kind, metadata, ...entry }) => {
  const { namespace = "", name } = metadata ?? entry;
  return `${kind}.${apiVersion.split("/").at(-2) ?? ""} ${namespace}/${name}`;
};

/** A deploy is several requests, so the times of managedFields, and the order that follows from them, vary. */
function comparable(object) {
  const { managedFields = [], ...metadata } = object.metadata;
  const isDefinition = object.kind === "CustomResourceDefinition";
  const entries = managedFields
    // The status of a CRD is written by controllers inside the server.
    .filter(({ subresource }) => !(isDefinition && subresource))
    .map(({ time, ...entry }) => [
      [entry.manager, entry.operation, entry.apiVersion, entry.subresource].join(" "),
      entry,
    ]);
  const status = isDefinition ? undefined : object.status;
  return { ...object, status, metadata: { ...metadata, managedFields: Object.fromEntries(entries) } };
}

function difference(real, rehearsed, path) {
  if (!isNested(real) || !isNested(rehearsed) || Array.isArray(real) !== Array.isArray(rehearsed)) {
    const print = (value) => JSON.stringify(value)?.slice(0, 300) ?? "nothing";
    return real === rehearsed ? undefined : `${path}: really ${print(real)}, rehearsed ${print(rehearsed)}`;
  }
  for (const key of Object.keys({ ...real, ...rehearsed })) {
    const found = !INVENTED.test(key) && difference(real[key], rehearsed[key], `${path}/${key}`);
    if (found) return found;
  }
  return undefined;
}

/** A tool's own record of the release is not compared. */
const isRecord = ({ kind, type }) =>
  type === "helm.sh/release.v1" || kind === "Application" || kind === "Kustomization";

const byKey = (objects) =>
  new Map(objects.filter((object) => !isRecord(object)).map((object) => [keyOf(object), object]));

/** The effects that are true of an object with these two states. */
function possibleEffects(before, after) {
  if (!after) return ["deleted", "refused", "skipped", "created", "recreated"];
  if (!before) return ["created", "refused", "recreated"];
  if (before.metadata.uid !== after.metadata.uid) return ["recreated"];
  // A tool may write an object and be refused in a later request, or undo its own write.
  if (before.metadata.resourceVersion !== after.metadata.resourceVersion) return ["updated", "refused", "unchanged"];
  return ["unchanged", "kept", "skipped", "refused"];
}

/** Why a rehearsal differs from the recorded step, or undefined. */
export function disagreement({ request, expect }, result) {
  if (result.ok !== expect.ok) {
    const refusal = result.objects.find(({ status }) => status)?.status ?? result.findings?.[0];
    return expect.ok
      ? `it really succeeds, and is rehearsed to fail: ${refusal?.message}`
      : `it really fails: ${expect.stderr}`;
  }
  const [before, real] = [byKey(request.live), byKey(expect.objects)];
  const rehearsed = new Map(before);
  for (const entry of result.objects) {
    if (entry.object) rehearsed.set(keyOf(entry), entry.object);
    else rehearsed.delete(keyOf(entry));
  }
  for (const key of new Set([...real.keys(), ...rehearsed.keys()])) {
    const [left, right] = [real.get(key), rehearsed.get(key)];
    // The dump reads each kind in one version, and the tool may have written another.
    if (left && right && left.apiVersion !== right.apiVersion) {
      const found = difference(comparable(left).metadata.labels, comparable(right).metadata.labels, key);
      if (found) return found;
      continue;
    }
    const found = difference(left && comparable(left), right && comparable(right), key);
    if (found) return found;
  }
  // An object that a tool comes back to, such as a hook, has several effects, of which one says what it came to.
  const effects = new Map();
  for (const entry of result.objects) effects.set(keyOf(entry), [...(effects.get(keyOf(entry)) ?? []), entry.effect]);
  for (const [key, all] of effects) {
    const possible = possibleEffects(before.get(key), real.get(key));
    if (!all.some((effect) => possible.includes(effect))) return `${key}: really ${possible[0]}, rehearsed ${all}`;
  }
  return undefined;
}

/** A line for each step of a recorded release on which the engine disagrees. */
export function replayRelease(engine, { name, namespace, schemas, kubernetes = "1.34", steps }) {
  return steps.flatMap((step, turn) => {
    let why;
    try {
      why = disagreement(step, engine.rehearse({ namespace, schema: schemas, kubernetes, ...step.request }));
    } catch (error) {
      why = `the engine throws ${error}`;
    }
    return why ? [`${name} step ${turn} (${step.request.tool}): ${why}`] : [];
  });
}
