// Steps whose answer depends on something that is in neither the request nor the live object.
// Each rule says when it applies and what the hidden state could be. A step is counted apart, and not as a failure, only
// if the engine agrees with the server in full on one of those `readings`.
import { isMap, places } from "../json.mjs";

const edited = (step, edit) => {
  const copy = structuredClone(step);
  edit(copy);
  return copy;
};

/** The server's answer with the marks of "something was stored" taken from the engine's. */
function withMarksOf({ metadata: ours }, step) {
  return edited(step, ({ expect: { object } }) => {
    object.metadata.resourceVersion = ours.resourceVersion;
    if (Math.abs(object.metadata.generation - ours.generation) === 1) object.metadata.generation = ours.generation;
    const identity = ({ time, ...entry }) =>
      JSON.stringify([entry.manager, entry.operation, entry.apiVersion, entry.subresource]);
    const theirs = new Map(object.metadata.managedFields?.map((entry) => [identity(entry), entry]));
    if (theirs.size === ours.managedFields?.length)
      object.metadata.managedFields = ours.managedFields.map((entry) => ({
        ...theirs.get(identity(entry)),
        time: entry.time,
      }));
  });
}

const bothAccept = (step, outcome) => step.live && step.expect.ok && outcome.ok;
const sendsEmptyBundle = (step) => /caBundle"(:|,"value":)""/.test(step.text ?? JSON.stringify(step.body));
const versionsOf = ({ live }) => [...new Set(live?.metadata.managedFields?.map(({ apiVersion }) => apiVersion))];

/** The step and its CRD with the names of two versions exchanged, which changes only the order that the engine takes. */
function withSwapped(step, definition, pair) {
  const [a, b] = pair.map((apiVersion) => apiVersion.split("/")[1]);
  const other = (name) => ({ [a]: b, [b]: a })[name] ?? name;
  const mention = new RegExp(`(?<=${definition.spec.group.replaceAll(".", "\\.")}/)v\\w+`, "g");
  const schema = edited(definition, ({ spec }) => {
    for (const version of spec.versions) version.name = other(version.name);
  });
  return { ...JSON.parse(JSON.stringify(step).replace(mention, other)), schema };
}

/** Each map of a patch that both sets a list and deletes from it, with the directive and the items that are set. */
const deletionsIn = (patch) =>
  places(patch ?? null).flatMap(({ value: map }) =>
    Object.keys(isMap(map) ? map : {})
      .map((key) => [map, key, map[key.split("$deleteFromPrimitiveList/")[1]]])
      .filter(([, key, added]) => Array.isArray(added) && Array.isArray(map[key])),
  );

const UNDECLARED = /^\s*(\S*\.)[^.]*: field not declared in schema$/;

export const UNDECIDABLE = [
  {
    reason: "the check of a map stops at an undeclared field, in the random order of a Go map",
    applies: ({ expect }, outcome) => expect.status?.code === 500 && !outcome.ok,
    readings: (step, outcome) => [
      edited(step, ({ expect: { status } }) => {
        const lines = status.message.split("\n");
        const maps = lines.flatMap((line) => UNDECLARED.exec(line)?.[1] ?? []);
        const isSkipped = (line) =>
          maps.some((map) => line.trim().startsWith(map)) &&
          !outcome.status.message.includes(`${line.trim().split(": ")[0]}: `);
        const left = lines.filter((line) => UNDECLARED.test(line) || !isSkipped(line));
        // One error alone has no heading.
        status.message = left.length === 2 ? left[0].replace(/errors:$/, left[1].trim()) : left.join("\n");
      }),
    ],
  },
  {
    reason: "a strategic patch adds and deletes one item, in the random order of a Go map",
    applies: ({ patchType, body }) => patchType === "strategic" && deletionsIn(body).length > 0,
    readings: (step) => [
      edited(step, ({ body }) => {
        for (const [map, directive, added] of deletionsIn(body))
          map[directive] = map[directive].filter((item) => !added.includes(item));
      }),
    ],
  },
  {
    reason: "pruning visits owners' versions in the random order of a Go map",
    applies: (step) => step.schema !== undefined && step.op.endsWith("apply") && versionsOf(step).length > 1,
    readings(step, _, { schemas }) {
      const definition = schemas[step.schema];
      const all = definition.spec.versions.map(({ name }) => `${definition.spec.group}/${name}`);
      return all.flatMap((a, index) => all.slice(0, index).map((b) => withSwapped(step, definition, [a, b])));
    },
  },
  {
    reason: "an ExternalName Service stores an internalTrafficPolicy that GET hides",
    applies: ({ live }) => live?.kind === "Service" && live.spec.type === "ExternalName",
    readings: (step) =>
      ["Cluster", "Local"].map((policy) => edited(step, ({ live }) => (live.spec.internalTrafficPolicy = policy))),
  },
  {
    reason: "a webhook's empty caBundle is stored unlike none, and GET shows both alike",
    applies: (step, outcome, { steps }) =>
      bothAccept(step, outcome) &&
      step.live.kind?.endsWith("WebhookConfiguration") &&
      steps.slice(0, steps.indexOf(step) + 1).some(sendsEmptyBundle),
    readings: (step, { object }) => [withMarksOf(object, step)],
  },
  {
    reason: "the server's CRD controllers wrote before kubectl's result was read",
    applies: ({ op, live, expect }) =>
      op.startsWith("kubectl") && !live && expect.object?.kind === "CustomResourceDefinition",
    readings: (step) => [
      edited(step, ({ expect: { object } }) => {
        object.metadata.managedFields = object.metadata.managedFields.filter(
          ({ manager }) => manager !== "kube-apiserver",
        );
        Object.assign(object.status, { conditions: null, acceptedNames: { plural: "", kind: "" } });
      }),
    ],
  },
];
