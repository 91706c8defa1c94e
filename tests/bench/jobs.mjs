// Turns inputs into calls of the package, as JSON text.
import { deployment, items, list } from "./inputs.mjs";

export const MANAGER = "owner";
const [CREATED, NOW] = ["2025-01-01T00:00:00Z", "2025-01-02T00:00:00Z"];

function accepted(outcome) {
  if (!outcome.ok) throw new Error(`a benchmark write was refused: ${outcome.status.message.slice(0, 500)}`);
  return outcome;
}

/** The object as stored once its owner has applied it and a second manager has added a label. */
function liveOf(engine, manifest, schema) {
  const {
    apiVersion,
    kind,
    metadata: { name, namespace },
  } = manifest;
  const label = { apiVersion, kind, metadata: { name, namespace, labels: { audited: "yes" } } };
  const apply = (request) => accepted(engine.apply({ schema, now: CREATED, format: "json", ...request })).text;
  // Whatever the package's layout of JSON, every contender reads the same compact text.
  return JSON.stringify(
    JSON.parse(apply({ live: apply({ config: manifest, manager: MANAGER }), config: label, manager: "auditor" })),
  );
}

/** A job is plain data, so that another process can run it: `{ call, definition?, request, conflicts? }`. */
export function reapplyJob(engine, { manifest, definition }, options) {
  const live = liveOf(engine, manifest(0), definition);
  return {
    call: "apply",
    definition,
    request: { live, config: JSON.stringify(manifest(1)), manager: MANAGER, ...options },
  };
}

function conflictJob(engine, count, options) {
  return { ...reapplyJob(engine, list(count, count), { manager: "rival", ...options }), conflicts: count };
}

/** A patch of the sort that kubectl makes, which here changes every item and reverses their order. */
function strategicJob(engine, count) {
  const withContainer = (fields) => ({ containers: [{ name: "api", ...fields }] });
  const live = liveOf(engine, deployment(withContainer({ image: "api:1", env: items(count, 0) })));
  const env = items(count, 1, count).reverse();
  const spec = withContainer({ env, "$setElementOrder/env": env.map(({ name }) => ({ name })) });
  const patch = JSON.stringify({ spec: { template: { spec } } });
  return { call: "patch", request: { live, patch, type: "strategic", manager: MANAGER } };
}

/** The jobs whose cost must grow in step with their number of items. */
export const SCALING_JOBS = {
  apply: (engine, count) => reapplyJob(engine, list(count)),
  "apply, explained": (engine, count) => reapplyJob(engine, list(count), { explain: true }),
  "every item in conflict": conflictJob,
  "every item in conflict, explained": (engine, count) => conflictJob(engine, count, { explain: true }),
  "strategic patch": strategicJob,
};

/** Loads a job's schema and returns the function to time, which throws unless the write ends as the job intends. */
export function runnerOf(engine, { call, definition, request, conflicts }) {
  const full = { ...request, schema: definition && engine.loadSchema(definition), now: NOW, format: "json" };
  return () => {
    const outcome = engine[call](full);
    if (!conflicts) return accepted(outcome);
    if (outcome.status?.details?.causes?.length !== conflicts) throw new Error(`expected ${conflicts} conflicts`);
    return outcome;
  };
}
