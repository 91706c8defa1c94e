// Chooses a scenario's next request from its subject and the live object.
import { edited, editsTowards, partOf, spoiled, withDuplicateKey } from "./edits.mjs";
import { jsonPatch, mergePatch, strategicPatch } from "./patches.mjs";
import { expand } from "./template.mjs";

const OWNER = "gitops";
const MANAGERS = [OWNER, "operator", "autoscaler", "Hot fix"];
const PATCHES = { merge: mergePatch, json: jsonPatch, strategic: strategicPatch };

export function manifestOf({ subject, version, random }, withStatus = random.chance(0.06)) {
  const variant = { variant: random.int(0, 2 ** 31), drift: random.pick([0, 0.05, 0.1, 0.2, 0.35]) };
  const { apiVersion, body, status } = version;
  const { metadata, ...content } = expand(
    { metadata: subject.metadata, "...": body, status: withStatus ? status : undefined },
    subject.random.with(variant),
  );
  const identity = { name: subject.name, ...(subject.namespace && { namespace: subject.namespace }) };
  return { apiVersion, kind: subject.kind, metadata: { ...identity, ...metadata }, ...content };
}

function statusManifestOf(context) {
  const { apiVersion, kind, metadata, status, ...rest } = manifestOf(context, true);
  if (context.random.chance(0.25)) return { apiVersion, kind, metadata, ...rest, status };
  return { apiVersion, kind, metadata: { name: metadata.name, namespace: metadata.namespace }, status };
}

function editManagedFields(entries, random) {
  const [first, ...others] = random.shuffled(entries ?? []);
  if (!first) return [{}];
  return random.pick([
    [{}],
    [{}],
    [],
    undefined,
    others,
    [{ ...first, manager: "renamed" }, ...others],
    [{ ...first, operation: first.operation === "Apply" ? "Update" : "Apply" }, ...others],
    [{ ...first, time: "2020-02-03T04:05:06Z" }, ...others],
    [{ ...first, time: undefined }, ...others],
    [{ ...first, manager: "twin" }, first, ...others],
    [{ ...first, apiVersion: first.apiVersion.replace(/v\d\w*$/, "v9") }, ...others],
    [{ ...first, operation: "Bogus" }, ...others],
    [{ ...first, fieldsV1: { "f:metadata": { "f:labels": { "f:ghost": {} } } } }, ...others],
  ]);
}

function resourceVersionFor({ live, random }) {
  const { resourceVersion } = live.metadata;
  return { current: resourceVersion, stale: String(resourceVersion - 1) }[
    random.weighted({ current: 16, stale: 1, none: 2 })
  ];
}

function updateOf(context, manifest) {
  const { live, random } = context;
  const body = random.chance(0.25) ? manifest : edited(live, editsTowards(live, manifest, random));
  body.metadata.resourceVersion = resourceVersionFor(context);
  if (random.chance(0.15)) body.metadata.managedFields = editManagedFields(live.metadata.managedFields, random);
  return { op: "update", body };
}

function patchOf(context, manifest, patchType) {
  const { live, random } = context;
  const body = PATCHES[patchType](live, manifest, random);
  if (patchType !== "json" && random.chance(0.08)) {
    const precondition = { resourceVersion: resourceVersionFor(context) };
    const ownership = { managedFields: editManagedFields(live.metadata.managedFields, random) ?? null };
    body.metadata = { ...body.metadata, ...random.pick([precondition, ownership]) };
  }
  return { op: "patch", patchType, body };
}

function applyOf(context) {
  const { live, random } = context;
  const manager = random.chance(live ? 0.45 : 0.9) ? OWNER : random.pick([...MANAGERS.slice(1), "kubectl"]);
  const manifest = manifestOf(context);
  const body = !live || random.chance(manager === OWNER ? 0.9 : 0.25) ? manifest : partOf(manifest, random);
  if (live && random.chance(0.05)) body.metadata.resourceVersion = resourceVersionFor(context);
  if (live && random.chance(0.01)) body.metadata.managedFields = live.metadata.managedFields;
  return { op: "apply", manager, force: random.chance(0.5) || undefined, body };
}

function statusOf(context) {
  const { subject, live, random } = context;
  const manifest = statusManifestOf(context);
  const method = random.weighted({ apply: 5, update: 3, merge: 1, json: 1, strategic: subject.definition ? 0 : 2 });
  const subresource = "status";
  if (method === "apply") return { op: "apply", subresource, force: random.chance(0.5) || undefined, body: manifest };
  const target = random.chance(0.2) ? manifestOf(context, true) : { ...structuredClone(live), status: manifest.status };
  if (method === "update") return { ...updateOf(context, target), subresource };
  return { ...patchOf(context, method === "strategic" ? manifest : target, method), subresource };
}

function scaleOf(context) {
  const { subject, random } = context;
  const replicas = random.pick([0, 1, 2, 3, 3, 5, 5, 8, 8, -1]);
  const spec = random.chance(0.92) ? { replicas } : {};
  const scale = (metadata) => ({
    apiVersion: "autoscaling/v1",
    kind: "Scale",
    metadata: { name: subject.name, namespace: subject.namespace, ...metadata },
    spec,
  });
  const write = random.pick([
    { op: "apply", body: scale() },
    { op: "apply", force: true, body: scale() },
    { op: "update", body: scale({ resourceVersion: resourceVersionFor(context) }) },
    { op: "patch", patchType: random.pick(["merge", "merge", "strategic"]), body: { spec } },
    {
      op: "patch",
      patchType: "json",
      body: [{ op: random.pick(["add", "replace"]), path: "/spec/replicas", value: replicas }],
    },
  ]);
  return { ...write, subresource: "scale" };
}

function kubectlOf(context) {
  const { live, random } = context;
  const method = random.weighted({ client: live ? 5 : 9, server: 3, replace: live ? 1.5 : 0 });
  const common = {
    manager: random.chance(0.1) ? OWNER : undefined,
    fieldValidation: undefined,
    body: manifestOf(context),
  };
  if (method === "replace") return { op: "kubectl-replace", ...common };
  if (method === "client") return { op: "kubectl-apply", ...common };
  return { op: "kubectl-apply", serverSide: true, force: random.chance(0.4) || undefined, ...common };
}

/** A write by yet another manager, to take an object past the server's limit of ten updaters. */
function crowdOf({ random, turn }) {
  const body = { metadata: { labels: { [`crowd-${turn}`]: "here" } } };
  return { op: "patch", patchType: "merge", manager: `updater-${random.int(10, 99)}`, body };
}

const METHODS = {
  apply: applyOf,
  create: (context) => ({ op: "create", body: manifestOf(context) }),
  update: (context) => updateOf(context, manifestOf(context)),
  updateAbsent: (context) => ({ op: "update", body: manifestOf(context) }),
  merge: (context) => patchOf(context, manifestOf(context), "merge"),
  json: (context) => patchOf(context, manifestOf(context), "json"),
  strategic: (context) => patchOf(context, manifestOf(context), "strategic"),
  status: statusOf,
  scale: scaleOf,
  kubectl: kubectlOf,
  crowd: crowdOf,
};

function weightsFor({ subject, version, live, style }) {
  // kubectl's behaviour depends on its own earlier writes, so its steps are gathered in a few scenarios.
  const kubectl = style === "kubectl" ? 100 : 0;
  if (!live) return { apply: 12, create: 7, updateAbsent: 0.5, kubectl: kubectl / 2 };
  return {
    apply: 42,
    create: 0.4,
    update: 13,
    merge: 8,
    json: 7,
    strategic: subject.definition ? 0.3 : 12,
    status: version.subresources.includes("status") ? 13 : 0,
    scale: version.subresources.includes("scale") ? 9 : 0,
    kubectl,
    crowd: style === "crowd" ? 200 : 0,
  };
}

/** The request half of a step. The context is `{ subject, version, live, style, turn, random }`. */
export function nextWrite(context) {
  const { random } = context;
  const write = {
    manager: random.pick(MANAGERS),
    fieldValidation: random.chance(0.25) ? random.pick(["Ignore", "Warn", "Strict"]) : undefined,
    ...METHODS[random.weighted(weightsFor(context))](context),
  };
  if (write.patchType !== "json" && write.subresource !== "scale") {
    if (random.chance(write.fieldValidation ? 0.35 : 0.15)) write.body = spoiled(write.body, random);
    const text = random.chance(0.015) && withDuplicateKey(write.body, random);
    if (text) Object.assign(write, { text, body: undefined });
  }
  return JSON.parse(JSON.stringify(write));
}
