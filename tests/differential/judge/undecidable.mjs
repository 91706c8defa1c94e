// Steps whose answer depends on something that is in neither the request nor the live object.
// Each rule says when it applies and what the hidden state could be. A step is counted apart, and not as a failure, only
// if the engine agrees with the server in full on one of those `readings`.
import { isMap, places } from "../json.mjs";
import { causesOf, fieldsIn, isDisclaimed } from "./causes.mjs";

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

/** The errors of a type check, the words before them, and the maps in which it stopped at an undeclared field. */
function typeErrorsOf({ message }) {
  const [, preface = "", rest = ""] = /^(.*?: )(?:errors:\n\s*|(?=\.))(.*)$/s.exec(message) ?? [];
  const errors = rest.split(/\n\s*/);
  const stops = errors.flatMap((error) => /^(\S*\.)[^.]*: field not declared in schema$/.exec(error)?.[1] ?? []);
  return { preface, errors, stops };
}

const OF_THE_CLUSTER = /not configured (on this cluster|for dual-stack)|not in the valid range|failed to allocate IP/;

/** Whether a Service was refused for the cluster's families or ranges alone, in fields that the engine disclaims. */
function isRefusedByAllocator({ status, stderr }, outcome) {
  const causes = status ? causesOf(status) : fieldsIn(stderr);
  const texts = status ? causes.map(({ text }) => text) : [stderr];
  return (
    causes.length > 0 &&
    texts.every((text) => OF_THE_CLUSTER.test(text)) &&
    causes.every((cause) => isDisclaimed(cause, outcome))
  );
}

/** Whether a cause is about the repeat of a node port that the request does not name. */
const repeatsAllocated = ({ field, message }, { body }) =>
  field.endsWith(".nodePort") &&
  /^Duplicate value: \d+$/.test(message) &&
  !body.spec.ports.some(({ nodePort }) => message.endsWith(` ${nodePort}`));

const INCOMPARABLE = /listSet operations are only supported|hash of unhashable type|invalid data, expected/;

const equalitiesIn = (definition) =>
  places(definition).flatMap(({ value }) => (value?.rule === "self == oldSelf" ? [value] : []));

/** The CRD with one rule `self == oldSelf`, or with two, finding a difference before anything else. */
function withDifferenceFirst(definition) {
  const indexes = [...equalitiesIn(definition).keys()];
  const choices = indexes.flatMap((a) => indexes.slice(a).map((b) => [a, b]));
  return choices.map((chosen) =>
    edited(definition, (copy) => {
      for (const one of equalitiesIn(copy).filter((_, index) => chosen.includes(index)))
        Object.assign(one, { rule: `false && ${one.rule}`, message: one.message ?? `failed rule: ${one.rule}` });
    }),
  );
}

/** Whether an autoscaler of v2 has a metric for the use of CPU in any place but the last, where v1 puts it back. */
const hasEarlyCpu = (autoscaler) =>
  autoscaler?.spec?.metrics
    ?.slice(0, -1)
    .some(({ resource }) => resource?.name === "cpu" && resource.target.averageUtilization !== undefined);

export const UNDECIDABLE = [
  {
    reason: "a CEL rule meets a difference or a value that it cannot compare, in the random order of a Go map",
    applies: ({ schema, expect }, { status }) =>
      schema !== undefined && !expect.ok && INCOMPARABLE.test(status?.message),
    readings: (step, _, { schemas }) =>
      withDifferenceFirst(schemas[step.schema]).map((schema) => ({ ...step, schema })),
  },
  {
    reason: "an autoscaler stores its metrics in an order that a GET of v1 hides",
    applies: (step, outcome, { steps }) =>
      bothAccept(step, outcome) &&
      step.live.apiVersion === "autoscaling/v1" &&
      steps.slice(0, steps.indexOf(step)).some(({ expect }) => hasEarlyCpu(expect.object)),
    readings: (step, { object }) => [withMarksOf(object, step)],
  },
  {
    // The allocators come before validation and have the only word, so no answer shows what else the server would say.
    reason: "both refuse a Service, and the server stopped at the cluster's own families or ranges",
    applies: ({ expect }, outcome) => !expect.ok && !outcome.ok && isRefusedByAllocator(expect, outcome),
    readings: (step, { status }) => [edited(step, ({ expect }) => (expect.status = status))],
  },
  {
    reason: "two ports of one number share the node port that the server allocates, and a cause names it",
    applies: ({ op, live, body, expect }) =>
      (op === "create" || !live) && body?.kind === "Service" && expect.status?.code === 422,
    readings: (step) => [
      edited(step, ({ expect: { status } }) => {
        status.details.causes = status.details.causes.filter((cause) => !repeatsAllocated(cause, step));
      }),
    ],
  },
  {
    reason: "the check of a map stops at an undeclared field, in the random order of a Go map",
    applies: ({ expect }, outcome) => expect.status?.code === 500 && !outcome.ok,
    readings: (step, outcome) => [
      edited(step, ({ expect: { status } }) => {
        const [theirs, ours] = [status, outcome.status].map(typeErrorsOf);
        const maps = theirs.stops.filter((map) => ours.stops.includes(map));
        const isSkippable = (error) => maps.some((map) => error.startsWith(map));
        const errors = [...theirs.errors.filter((error) => !isSkippable(error)), ...ours.errors.filter(isSkippable)];
        // One error alone has no heading.
        if (maps.length)
          status.message = theirs.preface + (errors.length > 1 ? ["errors:", ...errors] : errors).join("\n");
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
    reason: "the server's own controllers wrote before kubectl's result was read",
    applies: ({ op, live, expect }) =>
      op.startsWith("kubectl") && !live && ["CustomResourceDefinition", "APIService"].includes(expect.object?.kind),
    readings: (step) => [
      edited(step, ({ expect: { object } }) => {
        object.metadata.managedFields = object.metadata.managedFields.filter(
          ({ manager }) => manager !== "kube-apiserver",
        );
        if (object.kind === "APIService") object.status = {};
        else Object.assign(object.status, { conditions: null, acceptedNames: { plural: "", kind: "" } });
      }),
    ],
  },
];
