// Steps whose answer depends on something that is in neither the request nor the live object.
// Each rule says when it applies and what the hidden state could be. A step is counted apart, and not as a failure, only
// if the engine agrees with the server in full on one of those `readings`.

const edited = (step, edit) => {
  const copy = structuredClone(step);
  edit(copy);
  return copy;
};

/** The server's answer with the marks of "something was stored" taken from the engine's. */
function withMarksOf({ metadata: ours }, step, { generation }) {
  return edited(step, ({ expect: { object } }) => {
    object.metadata.resourceVersion = ours.resourceVersion;
    if (generation && Math.abs(object.metadata.generation - ours.generation) === 1)
      object.metadata.generation = ours.generation;
    const identity = ({ time, ...entry }) => JSON.stringify([entry.manager, entry.operation, entry.apiVersion, entry.subresource]);
    const theirs = new Map(object.metadata.managedFields?.map((entry) => [identity(entry), entry]));
    if (theirs.size === ours.managedFields?.length)
      object.metadata.managedFields = ours.managedFields.map((entry) => ({ ...theirs.get(identity(entry)), time: entry.time }));
  });
}

const bothAccept = (step, outcome) => step.live && step.expect.ok && outcome.ok;
const sends = (step, text) => (step.text ?? JSON.stringify(step.body)).includes(text);

export const UNDECIDABLE = [
  {
    reason: "an ExternalName Service stores an internalTrafficPolicy that GET hides",
    applies: ({ live }) => live?.kind === "Service" && live.spec.type === "ExternalName",
    readings: (step) =>
      ["Cluster", "Local"].map((policy) => edited(step, ({ live }) => (live.spec.internalTrafficPolicy = policy))),
  },
  {
    reason: "a webhook's empty caBundle is stored unlike none, and GET shows both alike",
    applies: (step, outcome, earlier) =>
      bothAccept(step, outcome) &&
      step.live.kind.endsWith("WebhookConfiguration") &&
      [...earlier, step].some((one) => sends(one, '"caBundle":""')),
    readings: (step, { object }) => [withMarksOf(object, step, { generation: true })],
  },
  {
    reason: "autoscaling/v1 shows different stored metrics alike",
    applies: (step, outcome) =>
      bothAccept(step, outcome) &&
      step.live.apiVersion === "autoscaling/v1" &&
      Object.keys(step.live.metadata.annotations ?? {}).some((key) => key.endsWith("metrics")),
    readings: (step, { object }) => [withMarksOf(object, step, { generation: false })],
  },
  {
    reason: "the server's CRD controllers wrote before kubectl's result was read",
    applies: ({ op, live, expect }) =>
      op.startsWith("kubectl") && !live && expect.object?.kind === "CustomResourceDefinition",
    readings: (step) => [
      edited(step, ({ expect: { object } }) => {
        object.metadata.managedFields = object.metadata.managedFields.filter(({ manager }) => manager !== "kube-apiserver");
        Object.assign(object.status, { conditions: null, acceptedNames: { plural: "", kind: "" } });
      }),
    ],
  },
];
