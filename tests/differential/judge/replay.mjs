// Replays recorded cases through the engine. It needs no server.
import { disagreement, kindValidationCauses } from "./compare.mjs";
import { UNDECIDABLE } from "./undecidable.mjs";

const CALLS = {
  apply: ["apply", "config"],
  create: ["create", "object"],
  update: ["update", "object"],
  patch: ["patch", "patch"],
  "kubectl-apply": ["kubectlApply", "config"],
  "kubectl-replace": ["kubectlReplace", "object"],
};

/** The package's function and argument for a step. */
export function callOf(step, { namespace, schemas }) {
  const { op, body, text, patchType: type, schema, live, expect, ...options } = step;
  const [call, bodyName] = CALLS[op];
  const request = {
    ...options,
    type,
    namespace,
    [bodyName]: text ?? body,
    live: live ?? undefined,
    schema: typeof schema === "object" ? schema : schemas[schema],
  };
  return { call, request: Object.fromEntries(Object.entries(request).filter(([, value]) => value !== undefined)) };
}

export const send = (engine, call, request) => engine[call](request);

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
  // The server finds that an object exists only after it has validated the new one.
  const passedValidation = outcome.ok || outcome.status.reason === "AlreadyExists";
  const unpredicted = passedValidation && kindValidationCauses(step);
  return unpredicted ? { unpredicted } : { outcome, failure: disagreement(step, outcome) };
}

export const emptyResults = () => ({ passed: 0, failures: [], unpredicted: [], undecidable: [] });

/**
 * Adds to `results` what the engine makes of each step of `cases`, and returns them:
 * - `passed`, a count;
 * - `failures`, each `{ name, turn, kind, path?, server, engine, call, request }`;
 * - `unpredicted`, the causes of each refusal by a built-in kind's own validation that the engine let through;
 * - `undecidable`, the reason for each step that one of the rules in undecidable.mjs accounts for.
 */
export function replay(engine, cases, results = emptyResults()) {
  for (const recorded of cases) {
    const loaded = new Map();
    const load = (schema) => loaded.get(schema) ?? loaded.set(schema, engine.loadSchema(schema)).get(schema);
    const play = (step) => {
      const { call, request } = callOf(step, recorded);
      return judge(step, () => engine[call](request.schema ? { ...request, schema: load(request.schema) } : request));
    };
    for (const [turn, step] of recorded.steps.entries()) {
      const { outcome, failure, unpredicted } = play(step);
      const explains = ({ applies, readings }) =>
        applies(step, outcome, recorded) && readings(step, outcome, recorded).some((reading) => !play(reading).failure);
      const rule = failure && outcome && UNDECIDABLE.find(explains);
      if (rule) results.undecidable.push(rule.reason);
      else if (failure) results.failures.push({ name: recorded.name, turn, ...failure, ...callOf(step, recorded) });
      else if (unpredicted) results.unpredicted.push(unpredicted);
      else results.passed++;
    }
  }
  return results;
}
