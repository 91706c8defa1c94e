// Replays recorded cases through the engine. It needs no server.
import { disagreement, kindValidationCauses } from "./compare.mjs";

const CALLS = {
  apply: ["apply", "config"],
  create: ["create", "object"],
  update: ["update", "object"],
  patch: ["patch", "patch"],
  "kubectl-apply": ["kubectlApply", "config"],
  "kubectl-replace": ["kubectlReplace", "object"],
};

/** The package's function and argument for a step. */
function callOf(step, { namespace, schemas }) {
  const { op, body, text, patchType: type, schema, live, expect, ...options } = step;
  const [call, bodyName] = CALLS[op];
  const request = {
    ...options,
    type,
    namespace,
    [bodyName]: text ?? body,
    live: live ?? undefined,
    schema: schemas[schema],
  };
  return { call, request: Object.fromEntries(Object.entries(request).filter(([, value]) => value !== undefined)) };
}

function judge(step, run) {
  let outcome;
  try {
    outcome = run();
  } catch (error) {
    const { ok, status, stderr } = step.expect;
    if (error.name === "InputError" && !ok && (!status || status.code === 400)) return {};
    return {
      failure: {
        kind: `the engine throws ${error.name}`,
        server: status?.message ?? stderr ?? "accepted",
        engine: error.message,
      },
    };
  }
  const unpredicted = outcome.ok && kindValidationCauses(step);
  return unpredicted ? { unpredicted } : { failure: disagreement(step, outcome) };
}

export const emptyResults = () => ({ passed: 0, failures: [], unpredicted: [] });

/**
 * Adds to `results` what the engine makes of each step of `cases`, and returns them:
 * - `passed`, a count;
 * - `failures`, each `{ name, turn, kind, path?, server, engine, call, request }`;
 * - `unpredicted`, the causes of each refusal by a built-in kind's own validation that the engine let through.
 */
export function replay(engine, cases, results = emptyResults()) {
  for (const recorded of cases) {
    const loaded = new Map();
    const load = (schema) => loaded.get(schema) ?? loaded.set(schema, engine.loadSchema(schema)).get(schema);
    for (const [turn, step] of recorded.steps.entries()) {
      const { call, request } = callOf(step, recorded);
      const run = () => engine[call](request.schema ? { ...request, schema: load(request.schema) } : request);
      const { failure, unpredicted } = judge(step, run);
      if (failure) results.failures.push({ name: recorded.name, turn, ...failure, call, request });
      else if (unpredicted) results.unpredicted.push(unpredicted);
      else results.passed++;
    }
  }
  return results;
}
